//! Explosions. The chunks are pushed unevenly, which bends the whole; and suddenly, which sends a wave through each bond.

use super::evaluation::{Evaluation, break_springs};
use super::metal;
use super::propagation::propagate;
use crate::Hit;
use crate::damage::grading::{GradedNetwork, MOST_BONDS};
use crate::damage::stress::{Slab, Spring, Striker};
use crate::damage::{Charge, Conditions, FractureCommand, Fragment, Strike};
use kke_core::{Blast, Vec3};

/// The stress in a wall that is suddenly given a speed, over that of a plane wave: in a block, and in a thin wall, whose
/// bending takes all of the energy at √3 times that stress.
const SHOCK: [f32; 2] = [1.0, 1.73];
/// The share of a charge's uneven push that bends the whole, and is not spent by the waves in each chunk.
const BENDING: f32 = 0.5;

/// The velocities that an explosion gives a fragment.
struct Push<'a> {
    center: Vec3,
    reach: f32,
    /// Of a point of a chunk.
    kick: &'a dyn Fn(usize, Vec3) -> Vec3,
    /// Of the whole, if it is free.
    drift: Vec3,
    /// The share of it that bends the whole, and the stress of its wave over that of a plane one.
    couplings: &'a dyn Fn(&Slab) -> [f32; 2],
}

pub(super) fn of_blast(fragment: &Fragment, blast: &Blast, conditions: &Conditions) -> Evaluation {
    let kick = &|_, point: Vec3| blast.kick(point, conditions.gravity).unwrap_or_default();
    let drift = if fragment.graph().is_held() { Vec3::ZERO } else { kick(0, fragment.mass_properties().center) };
    let couplings = &|slab: &Slab| [slab.model.blast_coupling, slab.model.shock_coupling[usize::from(slab.is_thin())]];
    evaluate(fragment, &Push { center: blast.center, reach: blast.radius, kick, drift, couplings }, conditions.seed)
}

pub(super) fn of_charge(fragment: &Fragment, charge: &Charge, conditions: &Conditions) -> Evaluation {
    // Only the energy beyond that of a harmless knock counts.
    let beyond_damping = |chunk: usize, kick: Vec3| {
        let damped = 2.0 * fragment.chunks()[chunk].fracture_model().damping_energy;
        kick.normalize_or_zero() * (kick.length_squared() - damped).max(0.0).sqrt()
    };
    let kick = &|chunk: usize, point: Vec3| beyond_damping(chunk, fragment.kick(charge, chunk, point));
    let couplings = &|slab: &Slab| [BENDING, SHOCK[usize::from(slab.is_thin())]];
    let push = Push { center: charge.center, reach: charge.reach(), kick, drift: Vec3::ZERO, couplings };
    evaluate(fragment, &push, conditions.seed).and(on_metal(fragment, &push, conditions))
}

fn evaluate(fragment: &Fragment, push: &Push, seed: u64) -> Evaluation {
    let graph = fragment.graph();
    let network = GradedNetwork::around(fragment, push.center, MOST_BONDS);
    let mut evaluation = network.map_or(Evaluation::holds(0.0), |network| {
        let (mut loads, mut energy) = (network.network.no_loads(), 0.0);
        for (index, chunk) in graph.chunks.iter().enumerate() {
            let (mass, uneven) =
                (chunk.mass_properties().mass, (push.kick)(index, chunk.mass_properties().center) - push.drift);
            network.add_load(&mut loads, index, uneven * mass, Vec3::ZERO);
            energy += (push.couplings)(&graph.slab(index))[0] * 0.5 * mass * uneven.length_squared();
        }
        let within_reach = |work: f32| {
            let scale = if work > 0.0 { (2.0 * energy / work).sqrt() } else { 0.0 };
            move |spring: &Spring| if spring.face.centroid.distance(push.center) < push.reach { scale } else { 0.0 }
        };
        propagate(fragment, &network, &loads, 1, energy, within_reach)
    });

    let jolt = |chunk: usize, point: Vec3| ((push.kick)(chunk, point) - push.drift * 0.5).length();
    let stress_per_speed = |slab: Slab| (push.couplings)(&slab)[1] * slab.wave_impedance();
    let of_chunks = Vec::from_iter((0..graph.chunks.len()).map(|chunk| stress_per_speed(graph.slab(chunk))));
    let spalls = |Spring { from, face, .. }| of_chunks[from] * jolt(from, face.centroid) > face.strength;
    evaluation.commands.extend(break_springs(graph, graph.springs().map(spalls)));

    let is_shard = fragment.asset().is_none() && !graph.holds(0);
    for chunk in if is_shard { vec![0] } else { graph.uncut_panes().collect() } {
        let (point, slab) = (graph.chunks[chunk].bounds().nearest(push.center), graph.slab(chunk));
        let (speed, coupling) = (jolt(chunk, point), (push.couplings)(&slab)[1].max(1.0));
        let severity = coupling * speed * slab.wave_impedance() / slab.material.strength;
        if severity > 1.0 && !(is_shard && 0.5 * speed * speed < slab.breaking_energy(false)) {
            let severity = if is_shard { 1.0 } else { severity };
            let hit = Hit::new(point, (push.kick)(chunk, point)).with_severity(severity).with_seed(seed);
            evaluation.commands.push(FractureCommand::Punch(chunk as u32, hit, f32::INFINITY));
            evaluation.utilization = evaluation.utilization.max(severity);
        }
    }
    Evaluation { point: fragment.bounds().nearest(push.center), ..evaluation }
}

/// The nearest wall is set going over a patch about as wide as it is far, and strikes the rest.
fn on_metal(fragment: &Fragment, push: &Push, conditions: &Conditions) -> Evaluation {
    let point = fragment.bounds().nearest(push.center);
    let index = fragment.graph().chunk_at(point);
    let (chunk, kick) = (&fragment.chunks()[index], (push.kick)(index, point));
    let Some(direction) = kick.try_normalize().filter(|_| chunk.is_ductile()) else { return Evaluation::default() };
    let radius = point.distance(push.center).clamp(0.05 * fragment.size(), 0.5 * fragment.size());
    let mass = chunk.material().density * chunk.thickness() * std::f32::consts::PI * radius * radius;
    let energy = 0.5 * mass.min(0.5 * chunk.mass_properties().mass) * kick.length_squared();
    let striker = Striker { energy, speed: kick.length(), radius, young: chunk.material().young };
    metal::strike(fragment, &Strike::by(striker, point, direction), conditions).0
}
