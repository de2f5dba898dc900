//! The tier for large deformation: Newton's method on the step's energy.
//!
//! Each linear system is solved by conjugate gradients, preconditioned with the rest shape's factor
//! turned node by node. One linearisation serves a step unless the body moves far from it.

use super::problem::{NEGLIGIBLE_MOTION, Problem};
use crate::node_vectors::NodeVectors;
use crate::solid::{ElementState, RigidModes, Rotations, Solid, kernels};
use kke_core::simd::{Quatx8, Simd, Vec3x8};
use kke_core::{Mat3, Vec3, dispatch};

const MOST_LINEARISATIONS: usize = 4;
const MOST_HALVINGS: usize = 5;
const MOST_ITERATIONS: usize = 24;
/// Iteration stops when the next one would add less than this share to the energy gained.
const TOLERANCE: f32 = 0.01;
/// It also stops if the next is only foreseen to, but then by this factor.
const CAUTION: f32 = 2.0;
/// A residual with this share of the elastic energy is rounding noise.
const NOISE: f32 = 1e-7;
/// The preconditioner's rotations may lag by this many radians.
const WARP_TOLERANCE: f32 = 0.005;
/// An update has overshot if the forces at its end undo this share of the work that those at its start did.
const OVERSHOOT: f32 = 0.15;
/// After an overshoot, updates are checked against the true forces for this many steps.
const LINE_SEARCH_STEPS: u32 = 30;

#[derive(Debug, Default)]
pub(super) struct Newton {
    is_linearised: bool,
    /// Whether this step has moved too far for its first linearisation to hold.
    pub has_gone_far: bool,
    /// The share of the residual's norm that the step's last iteration left.
    contraction: f32,
    /// The velocity at the start of the present update.
    origin: NodeVectors,
    /// The velocity at the end of the full update, while shorter ones are tried.
    full_update: NodeVectors,
    residual: NodeVectors,
    direction: NodeVectors,
}

impl Newton {
    pub fn begin(&mut self) {
        (self.is_linearised, self.has_gone_far, self.contraction) = (false, false, 1.0);
    }

    #[inline]
    pub fn add_impulse(&mut self, node: u32, impulse: Vec3) {
        if self.is_linearised {
            self.residual.add_at(node, impulse);
        }
    }

    pub fn bytes(&self) -> usize {
        [&self.origin, &self.full_update, &self.residual, &self.direction].map(NodeVectors::bytes).iter().sum()
    }

    /// Updates are checked for overshoot while `line_search_steps` is above zero. Finding one raises it.
    pub fn solve(&mut self, problem: &mut Problem, line_search_steps: &mut u32) {
        let step = problem.step;
        if !self.is_linearised {
            let state = &mut *problem.state;
            if let Some(modes) = rigid_modes(step.solid, &state.arms, state.inverse_inertia) {
                dispatch!(step.simd, simd => modes.remove(simd, &mut state.velocity));
            }
            self.linearise(problem);
            self.origin.assign(&problem.state.velocity);
        }
        // A linearisation sees a rotation as a stretch of half its square, which must stay below what can crack.
        let trusted = step.solid.cell_size * (0.3 / step.solid.load_per_strain.sqrt()).min(0.1);
        for _ in 0..MOST_LINEARISATIONS {
            let gained = self.conjugate_gradients(problem);
            let moved = dispatch!(step.simd, simd => problem.state.velocity.farthest_from(simd, &self.origin));
            let mut is_done = false;
            if moved * step.dt > trusted {
                self.backtrack(problem);
            } else if *line_search_steps == 0 || gained <= 0.0 {
                return;
            } else if self.shorten_overshoot(problem, gained) {
                *line_search_steps = LINE_SEARCH_STEPS;
            } else {
                is_done = true;
            }
            self.origin.assign(&problem.state.velocity);
            if is_done {
                return;
            }
        }
    }

    /// Halves a long update until it lowers the energy, and linearises where it then ends.
    fn backtrack(&mut self, problem: &mut Problem) {
        self.has_gone_far = true;
        let before = objective(problem, &self.origin);
        self.linearise(problem);
        if objective(problem, &problem.state.velocity) <= before {
            return;
        }
        // A stiff part that swings along its tangent stretches. One more solve may take that out and keep the swing.
        self.full_update.assign(&problem.state.velocity);
        self.conjugate_gradients(problem);
        for halvings in 0..=MOST_HALVINGS {
            if halvings > 0 {
                problem.state.velocity.assign(&self.full_update);
                self.scale_update(problem, 1.0 / (1 << halvings) as f32);
            }
            self.linearise(problem);
            if objective(problem, &problem.state.velocity) <= before {
                return;
            }
        }
    }

    /// The stiffness leaves out what tension adds, so a taut body overshoots. This takes one secant step back, from
    /// `gained`, which is the work of the old forces along the update. Returns whether it had overshot.
    fn shorten_overshoot(&mut self, problem: &mut Problem, gained: f32) -> bool {
        self.linearise(problem);
        let update = &mut self.full_update;
        update.assign(&problem.state.velocity);
        let undone = dispatch!(problem.step.simd, simd => {
            update.add_scaled(simd, &self.origin, -1.0);
            -update.dot(simd, &self.residual)
        });
        let has_overshot = undone > OVERSHOOT * gained;
        if has_overshot {
            self.scale_update(problem, gained / (gained + undone));
            self.linearise(problem);
        }
        has_overshot
    }

    fn scale_update(&self, Problem { step, state, .. }: &mut Problem, share: f32) {
        dispatch!(step.simd, simd => {
            state.velocity.scale(simd, share);
            state.velocity.add_scaled(simd, &self.origin, 1.0 - share);
        });
    }

    /// Takes forces and stiffness where the present velocity leads.
    fn linearise(&mut self, Problem { step, state, buffers }: &mut Problem) {
        let (solid, residual, next) = (step.solid, &mut self.residual, &mut buffers.temporary);
        next.assign(&state.displacement);
        residual.assign(&buffers.momentum);
        dispatch!(step.simd, simd => {
            next.add_scaled(simd, &state.velocity, step.dt);
            residual.add_weighted(simd, &state.velocity, &solid.masses, -1.0);
        });
        let (batches, memory) = (&solid.batches, &mut state.kernels.0);
        let elements =
            ElementState { rotations: &mut state.rotations, plastic: &state.plastic, frozen: state.rotations_frozen };
        state.summary = kernels::linearise(batches, step.simd, next, elements, memory, (-step.dt, residual));
        if solid.def.damping > 0.0 {
            let viscous = (-step.dt * solid.def.damping, &mut residual[..]);
            kernels::add_stiffness(batches, step.simd, &state.velocity, &state.rotations, memory, viscous);
        }
        state.warp_error += state.summary.correction;
        if state.warp_error > WARP_TOLERANCE {
            state.warp_error = 0.0;
            let (elements, nodes) = (&state.rotations, &mut state.node_rotations);
            dispatch!(step.simd, simd => kernels::node_rotations(batches, simd, elements, memory, nodes));
        }
        self.is_linearised = true;
    }

    /// Solves the linearised step. Returns the work that the residual did along the update.
    fn conjugate_gradients(&mut self, problem: &mut Problem) -> f32 {
        dispatch!(problem.step.simd, simd => self.conjugate_gradients_wide(simd, problem))
    }

    #[inline(always)]
    fn conjugate_gradients_wide<S: Simd>(&mut self, simd: S, Problem { step, state, buffers }: &mut Problem) -> f32 {
        let (solid, Self { residual, direction, contraction, has_gone_far, .. }, product) =
            (step.solid, self, &mut buffers.temporary);
        let modes = rigid_modes(solid, &state.arms, state.inverse_inertia);
        let least_speed = NEGLIGIBLE_MOTION.sqrt() * solid.cell_size / step.dt;
        let noise = NOISE * state.summary.energy + 1e-6 * solid.mass.mass * least_speed * least_speed;
        let (mut gained, mut last_norm, mut expected_length) = (0.0, f32::INFINITY, 1.0);
        let enough = |gained: f32| noise.max(TOLERANCE * gained);
        direction.reset(solid.panels());
        for _ in 0..MOST_ITERATIONS {
            if let Some(modes) = modes {
                modes.relieve(simd, residual);
            }
            product.assign(residual);
            warp(simd, &state.node_rotations, product, -1.0);
            step.factor.apply(solid, (simd, step.simd), product, &mut buffers.solve);
            warp(simd, &state.node_rotations, product, 1.0);
            if let Some(modes) = modes {
                modes.remove(simd, product);
            }
            let norm = residual.dot(simd, product);
            if gained > 0.0 {
                *contraction = norm / last_norm;
            }
            if norm.is_nan() || expected_length * norm <= enough(gained) {
                break;
            }
            direction.scale(simd, norm / last_norm);
            direction.add_scaled(simd, product, 1.0);
            product.reset(solid.panels());
            product.add_weighted(simd, direction, &solid.masses, 1.0);
            let stiffness = (step.dt * (step.dt + solid.def.damping), &mut product[..]);
            let memory = &mut state.kernels.0;
            kernels::add_stiffness(&solid.batches, step.simd, direction, &state.rotations, memory, stiffness);
            let length = norm / direction.dot(simd, product);
            if !(length > 0.0 && length.is_finite()) {
                break;
            }
            state.velocity.add_scaled(simd, direction, length);
            residual.add_scaled(simd, product, -length);
            // A short length means that the preconditioner is poor, and then the next may well be longer.
            (gained, last_norm, expected_length) = (gained + length * norm, norm, length.max(0.5));
            // That the next iteration is not needed is foreseen, since finding out would take half of it.
            if !*has_gone_far && CAUTION * *contraction * expected_length * norm <= enough(gained) {
                break;
            }
        }
        gained
    }
}

/// What the step minimises, if the last linearisation was at `velocity`.
fn objective(Problem { step, state, buffers }: &Problem, velocity: &NodeVectors) -> f32 {
    let (masses, momentum) = (&step.solid.masses, &buffers.momentum);
    dispatch!(step.simd, simd => 0.5 * velocity.weighted_square(simd, masses) - velocity.dot(simd, momentum))
        + state.summary.energy
}

/// The rigid modes of the deformed body, unless it is pinned.
#[inline(always)]
fn rigid_modes<'a>(solid: &'a Solid, arms: &'a NodeVectors, inverse_inertia: Mat3) -> Option<RigidModes<'a>> {
    solid.rigid_modes().map(|at_rest| RigidModes { arms, inverse_inertia, ..at_rest })
}

/// Turns each node's vector by its rotation, or back if `sign` is -1.
#[inline(always)]
fn warp<S: Simd>(simd: S, rotations: &[Rotations], vectors: &mut NodeVectors, sign: f32) {
    for (panel, rotation) in vectors.iter_mut().zip(rotations) {
        let Quatx8 { xyz, w } = Quatx8::load(simd, rotation);
        Quatx8 { xyz, w: w * sign }.rotate(Vec3x8::load(simd, panel)).store(panel);
    }
}
