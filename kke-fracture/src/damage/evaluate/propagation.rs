//! Cracks running through a network of bonds.

use super::evaluation::{Evaluation, break_springs};
use crate::damage::Fragment;
use crate::damage::grading::GradedNetwork;
use crate::damage::stress::{Network, NodeLoads, Spring};
use crate::{Bond, Islands};
use kke_core::Vec3;

/// Once no island has this share of the mass, the load has no path left.
const PARTED: f32 = 0.8;

/// Breaks the springs that the loads overstress, worst first while `energy` lasts, and solves again without those that
/// opened, so that a crack runs on until the fragment parts or sheds the load.
///
/// `scale` turns the network's compliance into the factor on the loads at each spring.
pub(super) fn propagate<Scale: Fn(&Spring) -> f32>(
    fragment: &Fragment,
    graded: &GradedNetwork,
    loads: &NodeLoads,
    rounds: usize,
    mut energy: f32,
    mut scale: impl FnMut(f32) -> Scale,
) -> Evaluation {
    let intact = &*graded.network;
    let (springs, crack_tip) = (intact.springs(), fragment.main_chunk().fracture_model().crack_tip);
    let (mut broken, mut open) = (vec![false; springs.len()], vec![false; springs.len()]);
    let (mut cracked, mut crushed, mut evaluation) = (None, Vec::new(), Evaluation::holds(0.0));
    for round in 0..rounds {
        let network = cracked.as_ref().unwrap_or(intact);
        let response = network.solve(loads.clone());
        let scale = scale(response.work);
        let stresses = network.stresses(&response).zip(springs);
        let stresses = stresses.map(|(stress, spring)| (stress.utilization * scale(spring), stress.opens));
        let mut stresses: Vec<_> = stresses.enumerate().filter(|&(index, _)| !broken[index]).collect();
        if round == 0 && energy.is_finite() && graded.has_lumps() {
            crushed = graded.crushed_bonds(&Vec::from_iter(stresses.iter().map(|(_, (utilization, _))| *utilization)));
        }
        let worst = stresses.iter().fold(0.0, |worst: f32, (_, (utilization, _))| worst.max(*utilization));
        let limit = if round == 0 { 1.0 } else { crack_tip };
        // A lasting load rises slowly, so only the worst place fails, and that relieves the others.
        let limit = if energy.is_finite() { limit } else { limit.max(crack_tip * worst) };
        stresses.retain(|(_, (utilization, _))| *utilization > limit);
        stresses.sort_by(|(_, a), (_, b)| b.0.total_cmp(&a.0));
        if round == 0 {
            evaluation.utilization = worst;
            evaluation.point = stresses.first().map_or(Vec3::ZERO, |&(index, _)| springs[index].face.centroid);
        }

        let mut any_opened = false;
        for (index, (_, opens)) in stresses {
            if springs[index].face.toughness() <= energy {
                energy -= springs[index].face.toughness();
                broken[index] = true;
                open[index] = opens || energy.is_infinite();
                any_opened |= open[index];
            }
        }
        if !any_opened || round + 1 == rounds || has_parted(intact, &open, fragment.mass_properties().mass) {
            break;
        }
        cracked = Some(intact.opened(|spring| open[spring]));
    }
    let cracks = springs.iter().zip(&broken).filter(|(_, is_broken)| **is_broken);
    evaluation.absorbed = cracks.map(|(spring, _)| spring.face.toughness()).sum();
    let mut broken = graded.ungraded(broken);
    for bond in crushed {
        let Bond { area, fracture_energy, .. } = fragment.graph().bonds[bond];
        if area * fracture_energy <= energy {
            (energy, broken[bond]) = (energy - area * fracture_energy, true);
            evaluation.absorbed += area * fracture_energy;
        }
    }
    evaluation.commands = break_springs(fragment.graph(), broken);
    evaluation
}

fn has_parted(network: &Network, open: &[bool], whole_mass: f32) -> bool {
    let (nodes, ground) = (network.nodes(), network.nodes().len());
    let closed = network.springs().iter().zip(open).filter(|(_, open)| !**open);
    let ends = closed.map(|(spring, _)| [spring.from as u32, spring.to.unwrap_or(ground) as u32]);
    let mass = |members: &[u32]| -> f32 {
        members.iter().filter_map(|&node| nodes.get(node as usize)).map(|node| node.mass).sum()
    };
    Islands::of(ground + 1, ends).iter().all(|members| mass(members) < PARTED * whole_mass)
}
