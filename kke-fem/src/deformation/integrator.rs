//! The order of a deformation's step, and the choice of its tier.

use super::linear;
use super::newton::Newton;
use super::problem::{Buffers, Problem, StepContext};
use super::safeguards::Safeguards;
use super::state::Deformation;
use crate::node_vectors::NodeVectors;
use crate::scratch::Scratch;
use kke_core::simd::{Quatx8, Simd, Vec3x8};
use kke_core::{Quat, Vec3, dispatch, math};

/// How the frame moves, in its own axes.
pub(crate) struct FrameMotion {
    /// Gravity, less the frame's acceleration.
    pub apparent_gravity: Vec3,
    pub spin: Vec3,
    pub spin_rate: Vec3,
}

/// A step is [`begin`](Self::begin), then any number of rounds of [`add_impulse`](Self::add_impulse) and
/// [`solve`](Self::solve), then [`finish`](Self::finish).
#[derive(Clone, Debug, Default)]
pub(crate) struct Integrator {
    pub safeguards: Safeguards,
    buffers: Scratch<Buffers>,
    newton: Scratch<Newton>,
}

impl Integrator {
    /// Sets up the step from the last one's motion and the forces of a moving frame.
    pub fn begin(&mut self, state: &mut Deformation, step: &StepContext, frame: &FrameMotion) {
        dispatch!(step.simd, simd => free_momentum(simd, state, step, frame, &mut self.buffers.0.momentum));
        self.newton.0.begin();
        self.safeguards.start_velocity.assign(&state.velocity);
        if needs_newton(state, step) {
            state.enter_corotational_tier(step.solid);
        }
    }

    /// Gives a node an impulse, which the next [`solve`](Self::solve) takes into account.
    #[inline]
    pub fn add_impulse(&mut self, node: u32, impulse: Vec3) {
        self.buffers.0.momentum.add_at(node, impulse);
        self.newton.0.add_impulse(node, impulse);
    }

    /// Solves for the velocity at the end of the step.
    pub fn solve(&mut self, state: &mut Deformation, step: &StepContext) {
        let mut problem = Problem { step: *step, state, buffers: &mut self.buffers.0 };
        if !problem.state.is_corotational() {
            linear::solve(&mut problem);
            if linear::is_valid(&mut problem) {
                return;
            }
            problem.state.enter_corotational_tier(step.solid);
        }
        self.newton.0.solve(&mut problem, &mut self.safeguards.line_search_steps);
    }

    /// Moves the nodes. Returns the rotation by which the frame must turn to stay with the body.
    pub fn finish(&mut self, state: &mut Deformation, step: &StepContext) -> Quat {
        if !state.is_corotational() {
            dispatch!(step.simd, simd => state.displacement.add_scaled(simd, &state.velocity, step.dt));
            state.update_arms(step.solid, step.simd);
            return Quat::IDENTITY;
        }
        let mut problem = Problem { step: *step, state, buffers: &mut self.buffers.0 };
        self.safeguards.move_nodes(&mut problem, self.newton.0.has_gone_far);
        state.update_arms(step.solid, step.simd);
        let becomes_linear = linear::can_resume(&state.summary) && !needs_newton(state, step);
        let turn = state.realign(step.solid, step.simd, if becomes_linear { 0.0 } else { 1e-3 });
        if becomes_linear {
            state.rotations.clear();
            state.node_rotations.clear();
            self.safeguards.reset(state);
            state.summarise(step.solid, step.simd);
        }
        turn
    }

    pub fn bytes(&self) -> usize {
        let Buffers { momentum, temporary, solve } = &self.buffers.0;
        momentum.bytes() + temporary.bytes() + solve.bytes() + self.newton.0.bytes() + self.safeguards.bytes()
    }
}

/// Whether the linear tier is of no use, however small the strain. It needs an exact factor.
fn needs_newton(state: &Deformation, step: &StepContext) -> bool {
    step.solid.is_bulky || state.needs_corotational_tier()
}

/// Writes the momentum that each node would have after the step if no stress acted.
#[inline(always)]
fn free_momentum<S: Simd>(
    simd: S,
    state: &mut Deformation,
    step: &StepContext,
    frame: &FrameMotion,
    momentum: &mut NodeVectors,
) {
    // The Coriolis force is applied as the rotation that it is, so that it does no work.
    let coriolis = Quatx8::splat(simd, math::exp(frame.spin * (-2.0 * step.dt)));
    let (gravity, spin) = (Vec3x8::splat(simd, frame.apparent_gravity), Vec3x8::splat(simd, frame.spin));
    let spin_rate = Vec3x8::splat(simd, frame.spin_rate);
    momentum.reset(step.solid.panels());
    for panel in 0..step.solid.free_panels() {
        let arm = Vec3x8::load(simd, &state.arms[panel]);
        let velocity = coriolis.rotate(Vec3x8::load(simd, &state.velocity[panel]));
        let acceleration = gravity - spin_rate.cross(arm) - spin.cross(spin.cross(arm));
        velocity.store(&mut state.velocity[panel]);
        ((velocity + acceleration * step.dt) * step.solid.masses[panel].load(simd)).store(&mut momentum[panel]);
    }
}
