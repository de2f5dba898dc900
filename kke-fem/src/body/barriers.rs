//! Keeping a strongly strained body out of what cannot move.
//!
//! When an element buckles, the contact solver's rounds run out before they agree with Newton's method, and a node can end
//! the step far inside the ground. Such a node is put back. A body that is strained so far takes no harm from that.

use super::state::SoftBody;
use crate::solid::MaterialPoint;
use kke_core::{SimdLevel, Vec3};

/// Below this strain the rounds converge, and moving a node by itself could crack the material.
const LEAST_STRAIN: f32 = 0.1;
/// A point that is under this share of a cell deep is left to the solver.
const SLOP: f32 = 0.01;

/// A plane that a point of a body must end the step in front of.
pub(crate) struct Barrier {
    pub point: MaterialPoint,
    /// In world axes.
    pub normal: Vec3,
    /// Along that, from where the body's centre began the step, in metres.
    pub height: f32,
}

/// Moves each point that is behind its barrier. `travel` is how far the centre has gone in the step.
pub(super) fn enforce(body: &mut SoftBody, barriers: impl Iterator<Item = Barrier>, travel: Vec3, level: SimdLevel) {
    let (solid, state, pose) = (&body.asset.solid, &mut body.deformation, &mut body.frame.pose);
    if state.summary.strain < LEAST_STRAIN {
        return;
    }
    let mut moment = Vec3::ZERO;
    for Barrier { point, normal, height } in barriers {
        let (least, normal) = (height - travel.dot(normal), pose.local_vector(normal));
        let depth = least - point.sample(&state.arms).dot(normal);
        if depth > SLOP * solid.cell_size {
            let spread: f32 = point.terms().map(|(_, weight)| weight * weight).sum();
            for (node, weight) in point.terms().filter(|&(node, _)| solid.node_inverse_mass[node as usize] > 0.0) {
                let shift = normal * (depth * weight / spread);
                state.displacement.add_at(node, shift);
                state.arms.add_at(node, shift);
                moment += shift * solid.node_mass(node);
            }
        }
    }
    if moment == Vec3::ZERO {
        return;
    }
    if !solid.pinned {
        pose.position = pose.point(moment / solid.mass.mass);
        state.recenter(solid, moment / solid.mass.mass);
    }
    state.update_arms(solid, level);
    state.known_energy = None;
}
