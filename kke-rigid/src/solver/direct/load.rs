//! A contact between a body of a chain and a much heavier one, which is solved with the chain's joints.
//!
//! Alone, the iterative solver would stop the load only by the mass of the plank under it. It still sees to the contact's
//! friction, bounce and report, from the impulses that the chain leaves in its bundle.

use super::equations::{Equation, Role};
use super::triple::Triple;
use crate::body::Slot;
use crate::solver::bundle::LanePoints;
use crate::solver::rows::Response;
use kke_core::Vec3;
use kke_core::simd::Lanes;

#[derive(Clone, Copy, Debug, Default)]
pub(in crate::solver) struct Load {
    /// The first of the chain's joints that holds the lighter body. The contact's equations follow that joint's.
    pub joint: usize,
    pub slots: [Slot; 2],
    /// The node, the bundle and the lane of the manifold, and how many points it has.
    pub place: [usize; 3],
    pub len: usize,
    pub points: LanePoints,
    /// What the chain has just given at each point, beside the impulses that are repeated.
    pub given_once: [f32; 4],
    /// Indices into the chain's bodies and equations.
    pub(super) bodies: [usize; 2],
    pub(super) first_equation: usize,
}

impl Load {
    pub fn new(joint: usize, slots: [Slot; 2], place: [usize; 3], len: usize) -> Self {
        Self { joint, slots, place, len, ..Self::default() }
    }

    /// `error_for` gives the error that an equation must have to ask for an allowance.
    pub(super) fn append(&mut self, equations: &mut Vec<Equation>, error_for: impl Fn(f32) -> f32) {
        let LanePoints { normal, jacobians, allowances, .. } = self.points;
        self.first_equation = equations.len();
        for ([a, b], allowance) in jacobians.into_iter().zip(allowances).take(self.len) {
            let jacobian = [[normal, a], [-normal, -b]].map(|side| side.map(Triple::of));
            let (role, error) = (Role::Contact, error_for(allowance));
            equations.push(Equation {
                role,
                is_one_sided: true,
                jacobian,
                error,
                ..Equation::padding(self.joint, self.bodies)
            });
        }
        Equation::pad(equations);
    }

    /// Takes what the repeated impulses do in a substep from each body's row of `motions`.
    pub(super) fn take_repeated(&self, rows: [usize; 2], responses: &[Response], motions: &mut [Lanes]) {
        let LanePoints { normal, jacobians, impulses, .. } = self.points;
        for (side, (row, sign)) in rows.into_iter().zip([-1.0, 1.0]).enumerate() {
            let linear = normal * responses[row].inverse_mass * impulses.iter().sum::<f32>();
            let angular: Vec3 =
                jacobians.iter().zip(impulses).map(|(jacobian, impulse)| jacobian[side] * impulse).sum();
            let change = [linear.to_array(), angular.to_array()];
            motions[row].0.iter_mut().zip(change.as_flattened()).for_each(|(motion, change)| *motion -= sign * change);
        }
    }
}
