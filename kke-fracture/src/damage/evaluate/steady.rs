//! Loads that last.

use super::evaluation::Evaluation;
use super::metal;
use super::propagation::propagate;
use crate::Hit;
use crate::damage::grading::{GradedNetwork, MOST_BONDS};
use crate::damage::stress::Spring;
use crate::damage::{Conditions, FractureCommand, Fragment, PatchForce, load};
use kke_core::Vec3;

/// How often the stress is solved again as cracks run.
const ROUNDS: usize = 8;
/// The worst stress among chunks may be this many times that between their lumps.
const HIDDEN_PEAK: f32 = 2.5;
/// A pane that is this many times as long as it is wide bends as a beam, and not as a plate.
const STRIP: f32 = 2.0;

pub(super) fn evaluate(fragment: &Fragment, forces: &[PatchForce], conditions: &Conditions) -> Evaluation {
    let forces = &load::bear_directly(forces, fragment.graph());
    if fragment.main_chunk().is_ductile() {
        return in_bonds(fragment, forces, conditions).and(metal::steady(fragment, forces, conditions));
    }
    let as_beam = as_beam(fragment, forces, conditions);
    let (size, is_uncut) = (fragment.bounds().size(), fragment.chunks().len() == 1);
    let is_strip = is_uncut && fragment.size() > STRIP * (size.element_sum() - fragment.size() - size.min_element());
    match as_beam {
        // The bonds between a board's splinters are far weaker than the board is along its grain.
        Some(beam) if !beam.commands.is_empty() || fragment.is_board() || is_strip && fragment.is_uncut() => beam,
        _ => {
            let in_bonds = in_bonds(fragment, forces, conditions).and(as_beam.unwrap_or_default());
            if in_bonds.commands.is_empty() { in_chunks(fragment, forces, conditions).and(in_bonds) } else { in_bonds }
        }
    }
}

/// By its sections along its length, if it is all of one kind.
fn as_beam(fragment: &Fragment, forces: &[PatchForce], conditions: &Conditions) -> Option<Evaluation> {
    let beam = fragment.long_beam(conditions.anchors)?;
    let worst = beam.bend(load::on_beam(forces, conditions.gravity, fragment.graph(), &beam));
    let (chunk, direction) =
        (fragment.graph().chunk_at(worst.point), forces.first().map_or(conditions.gravity, |force| force.normal));
    let command = match fragment.chunks()[chunk].fracture_model().is_cut_at_the_hit {
        true => shatter(chunk, worst.point, direction, worst.utilization, conditions),
        false => FractureCommand::Sever(worst.point, beam.axis()),
    };
    Some(Evaluation::of(Vec::from_iter((worst.utilization > 1.0).then_some(command)), worst.utilization, worst.point))
}

/// A large fragment is looked at closely under its heaviest force, and then where that finds it giving.
fn in_bonds(fragment: &Fragment, forces: &[PatchForce], conditions: &Conditions) -> Evaluation {
    let solve = |network: &GradedNetwork, rounds: usize, scale: f32| {
        let loads = network.loads(forces, conditions.gravity);
        propagate(fragment, network, &loads, rounds, f32::INFINITY, |_| move |_: &Spring| scale)
    };
    let heaviest = forces.iter().max_by(|a, b| a.force.length().total_cmp(&b.force.length()));
    let focus = heaviest.map_or(fragment.mass_properties().center, |force| force.point);
    let network = match GradedNetwork::around(fragment, focus, MOST_BONDS) {
        Some(network) if network.has_lumps() => {
            let Evaluation { utilization, point, .. } = solve(&network, 1, HIDDEN_PEAK);
            if utilization <= 1.0 {
                return Evaluation::holds(utilization);
            }
            GradedNetwork::around(fragment, point, MOST_BONDS)
        }
        network => network,
    };
    network.map_or(Evaluation::holds(0.0), |network| solve(&network, ROUNDS, 1.0))
}

/// Inside a pane, an uncut prop or a loose shard, which have no bonds to be evaluated by.
fn in_chunks(fragment: &Fragment, forces: &[PatchForce], conditions: &Conditions) -> Evaluation {
    let graph = fragment.graph();
    let is_shard = fragment.asset().is_none() && !graph.holds(0);
    let under_forces = forces.iter().filter_map(|force| {
        let chunk = graph.chunk_at(force.point);
        let is_pane = graph.chunks[chunk].fracture_model().is_cut_at_the_hit && graph.holds(chunk);
        let capacity = if is_shard { fragment.crushing_force() } else { graph.slab(chunk).capacity() };
        (is_pane || is_shard).then(|| (force.force.length() / capacity, force.point, force.normal))
    });
    match under_forces.chain(in_uncut(fragment, forces, conditions)).max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((utilization, point, direction)) if utilization > 1.0 => {
            let command = shatter(graph.chunk_at(point), point, direction, utilization, conditions);
            Evaluation::of(vec![command], utilization, point)
        }
        worst => Evaluation::holds(worst.map_or(0.0, |(utilization, ..)| utilization)),
    }
}

/// The utilization inside an uncut prop, where it is worst, and the way in which the prop is pushed.
fn in_uncut(fragment: &Fragment, forces: &[PatchForce], conditions: &Conditions) -> Option<(f32, Vec3, Vec3)> {
    let continuum = conditions.continuum.filter(|_| fragment.is_uncut())?;
    let peak = continuum.under_forces(forces, fragment.graph(), conditions.gravity)?;
    let direction = forces.first().map_or(conditions.gravity, |force| force.normal);
    Some((peak.tension / fragment.material().strength, peak.point, direction))
}

fn shatter(chunk: usize, point: Vec3, direction: Vec3, utilization: f32, conditions: &Conditions) -> FractureCommand {
    // A slow load stores no more than what just breaks it, however heavy it is.
    let hit = Hit::new(point, direction).with_severity(utilization.min(3.0)).with_seed(conditions.seed);
    FractureCommand::Punch(chunk as u32, hit, f32::INFINITY)
}
