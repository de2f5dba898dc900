//! Loads on metal. It dents under the load until the force there is enough to fold the whole.

use super::denting::Indentation;
use super::evaluation::Evaluation;
use super::folding::Mechanism;
use crate::damage::{Conditions, FractureCommand, Fragment, PatchForce, Strike};
use kke_core::Vec3;

/// How far a lasting load folds a beam before it is looked at again in its new shape, in radians: at least, for each
/// share of overload, and at most.
const SAG: [f32; 3] = [0.04, 0.25, 0.3];
/// A lasting load is taken to press with a surface of this radius, in metres, or that of its patch.
const BLUNT: f32 = 0.05;

/// Also returns the force that the metal puts up, in N.
pub(super) fn strike(fragment: &Fragment, strike: &Strike, conditions: &Conditions) -> (Evaluation, f32) {
    let place =
        Indentation::new(fragment, strike.point, strike.direction, strike.striker.radius, strike.patch_radius());
    let energy = strike.striker.energy;
    let mechanism = Mechanism::find(fragment, &strike.forces, Vec3::ZERO, place.most_force(energy), conditions);
    let folding_force = mechanism.as_ref().map_or(f32::INFINITY, Mechanism::factor);
    let deeper = place.depth_by_energy(energy).min(place.depth_by_force(folding_force));
    let dent = Evaluation::of(Vec::from_iter(place.dent(deeper).map(FractureCommand::Dent)), 0.0, strike.point);

    let spent = place.work(deeper) + mechanism.as_ref().map_or(f32::INFINITY, Mechanism::elastic_energy);
    let force = folding_force.min(place.force(deeper));
    match mechanism.filter(|_| energy > spent) {
        Some(mechanism) => {
            let fold = mechanism.fold_by_energy(energy - spent);
            let (absorbed, point) = (spent + fold.absorbed, strike.point);
            (Evaluation { absorbed, point, ..dent.and(fold) }, folding_force)
        }
        None => (Evaluation { absorbed: energy, ..dent }, force),
    }
}

pub(super) fn steady(fragment: &Fragment, forces: &[PatchForce], conditions: &Conditions) -> Evaluation {
    let mechanism = Mechanism::find(fragment, forces, conditions.gravity, f32::INFINITY, conditions);
    let bending = mechanism.as_ref().map_or(0.0, |mechanism| 1.0 / mechanism.factor());
    if let Some(mechanism) = mechanism.filter(|_| bending > 1.0) {
        return Evaluation {
            utilization: bending,
            ..mechanism.fold_by_angle((SAG[1] * (bending - 1.0)).clamp(SAG[0], SAG[2]))
        };
    }
    // What lies on top crushes it, and not the floor that pushes back.
    let on_top =
        forces.iter().filter(|force| force.normal.dot(conditions.gravity) >= -0.5 * conditions.gravity.length());
    let Some(hardest) = on_top.clone().max_by(|a, b| a.force.length().total_cmp(&b.force.length())) else {
        return Evaluation::holds(bending);
    };
    // A flat thing may touch in several patches.
    let alike = || on_top.clone().filter(|force| force.normal.dot(hardest.normal) > 0.9);
    let force: f32 = alike().map(|force| force.force.dot(hardest.normal)).sum();
    let point = alike().map(|other| other.point * other.force.dot(hardest.normal)).sum::<Vec3>() / force;
    let patch = alike().map(|other| other.point.distance(point) + other.radius).fold(0.0, f32::max);
    let place = Indentation::new(fragment, point, hardest.normal, patch.max(BLUNT), patch);
    let dent = place.dent(place.depth_by_force(force)).map(FractureCommand::Dent);
    Evaluation::of(Vec::from_iter(dent), bending.max((force / place.onset()).min(1.0)), point)
}
