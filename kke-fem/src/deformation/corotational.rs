//! The tier for large deformation: Newton's method on the step's energy.
//!
//! Each linear system is solved by conjugate gradients, preconditioned with the rest shape's factor
//! turned node by node. One linearisation serves a step unless the body moves far from it.

use super::{Deformation, Step};
use crate::field::Field;
use crate::solid::{ElementState, RigidModes, Rotations};
use kke_core::simd::{Quatx8, Simd, Vec3x8};
use kke_core::{Vec3, dispatch};

const MOST_LINEARISATIONS: usize = 4;
const MOST_HALVINGS: usize = 5;
const MOST_ITERATIONS: usize = 24;
/// Iteration stops when the next one would add less than this share to the energy gained.
const TOLERANCE: f32 = 0.01;
/// A residual with this share of the elastic energy is rounding noise.
const NOISE: f32 = 1e-7;
/// The preconditioner's rotations may lag by this many radians.
const WARP_TOLERANCE: f32 = 0.005;

#[derive(Debug, Default)]
pub(super) struct Newton {
    linearised: bool,
    /// The velocity at which it was linearised.
    origin: Field,
    residual: Field,
    direction: Field,
}

impl Newton {
    pub fn begin(&mut self) {
        self.linearised = false;
    }

    #[inline]
    pub fn push(&mut self, node: u32, impulse: Vec3) {
        if self.linearised {
            self.residual.add_at(node, impulse);
        }
    }

    pub fn bytes(&self) -> usize {
        3 * size_of_val(self.residual.floats())
    }
}

impl Deformation {
    pub(super) fn solve_corotational(&mut self, step: &Step) {
        dispatch!(step.simd, simd => self.newton(simd, step));
    }

    #[inline(always)]
    fn newton<S: Simd>(&mut self, simd: S, step: &Step) {
        if !self.work.0.newton.linearised {
            if let Some(modes) = rigid_modes(step, &self.arms, self.inverse_inertia) {
                modes.remove(simd, &mut self.velocity);
            }
            self.linearise(step);
            self.work.0.newton.origin.assign(&self.velocity);
        }
        // A step's rotation shows as a false stretch of half its square, which must stay below what can crack.
        let reach = step.solid.cell_size * (0.3 / step.solid.load_per_strain.sqrt()).min(0.1);
        for _ in 0..MOST_LINEARISATIONS {
            self.conjugate_gradients(simd, step);
            if self.velocity.farthest_from(simd, &self.work.0.newton.origin) * step.dt <= reach {
                return;
            }
            let before = self.potential(simd, step, &self.work.0.newton.origin);
            for _ in 0..MOST_HALVINGS {
                self.linearise(step);
                if self.potential(simd, step, &self.velocity) <= before {
                    break;
                }
                self.velocity.add_scaled(simd, &self.work.0.newton.origin, 1.0);
                self.velocity.scale(simd, 0.5);
                self.work.0.newton.linearised = false;
            }
            if !self.work.0.newton.linearised {
                self.linearise(step);
            }
            self.work.0.newton.origin.assign(&self.velocity);
        }
    }

    /// What the step minimises, if the last linearisation was at `velocity`.
    #[inline(always)]
    fn potential<S: Simd>(&self, simd: S, step: &Step, velocity: &Field) -> f32 {
        let kinetic = 0.5 * velocity.weighted_square(simd, &step.solid.masses);
        kinetic - velocity.dot(simd, &self.work.0.momentum) + self.survey.energy
    }

    /// Takes forces and stiffness where the present velocity leads.
    fn linearise(&mut self, step: &Step) {
        let (solid, work) = (step.solid, &mut self.work.0);
        let residual = &mut work.newton.residual;
        work.trial.assign(&self.displacement);
        residual.assign(&work.momentum);
        dispatch!(step.simd, simd => {
            work.trial.add_scaled(simd, &self.velocity, step.dt);
            residual.add_weighted(simd, &self.velocity, &solid.masses, -1.0);
        });
        let state = ElementState { rotations: &mut self.rotations, plastic: &self.plastic };
        self.survey = solid.batches.linearise(step.simd, &work.trial, state, &mut work.kernels, (-step.dt, residual));
        if solid.def.damping > 0.0 {
            let viscous = (-step.dt * solid.def.damping, &mut residual[..]);
            solid.batches.add_stiffness(step.simd, &self.velocity, &self.rotations, &mut work.kernels, viscous);
        }
        self.warp_error += self.survey.correction;
        if self.warp_error > WARP_TOLERANCE {
            self.warp_error = 0.0;
            let (elements, nodes) = (&self.rotations, &mut self.node_rotations);
            dispatch!(step.simd, simd => solid.batches.node_rotations(simd, elements, &mut work.kernels, nodes));
        }
        work.newton.linearised = true;
    }

    #[inline(always)]
    fn conjugate_gradients<S: Simd>(&mut self, simd: S, step: &Step) {
        let (solid, work) = (step.solid, &mut self.work.0);
        let (Newton { residual, direction, .. }, trial) = (&mut work.newton, &mut work.trial);
        let modes = rigid_modes(step, &self.arms, self.inverse_inertia);
        let least_speed = super::STILL.sqrt() * solid.cell_size / step.dt;
        let noise = NOISE * self.survey.energy + 1e-6 * solid.mass.mass * least_speed * least_speed;
        let (mut gained, mut last_fit, mut stride) = (0.0, f32::INFINITY, 1.0);
        direction.reset(solid.panels());
        for _ in 0..MOST_ITERATIONS {
            if let Some(modes) = modes {
                modes.relieve(simd, residual);
            }
            trial.assign(residual);
            warp(simd, &self.node_rotations, trial, -1.0);
            solid.respond(simd, step.simd, step.factor, trial, &mut work.solver);
            warp(simd, &self.node_rotations, trial, 1.0);
            if let Some(modes) = modes {
                modes.remove(simd, trial);
            }
            let fit = residual.dot(simd, trial);
            if fit.is_nan() || stride * fit <= noise.max(TOLERANCE * gained) {
                return;
            }
            direction.scale(simd, fit / last_fit);
            direction.add_scaled(simd, trial, 1.0);
            trial.reset(solid.panels());
            trial.add_weighted(simd, direction, &solid.masses, 1.0);
            let stiffness = (step.dt * (step.dt + solid.def.damping), &mut trial[..]);
            solid.batches.add_stiffness(step.simd, direction, &self.rotations, &mut work.kernels, stiffness);
            let length = fit / direction.dot(simd, trial);
            if !(length > 0.0 && length.is_finite()) {
                return;
            }
            self.velocity.add_scaled(simd, direction, length);
            residual.add_scaled(simd, trial, -length);
            // A short stride means that the preconditioner is poor, and then the next may well be longer.
            (gained, last_fit, stride) = (gained + length * fit, fit, length.max(0.5));
        }
    }
}

/// The rigid modes of the deformed body, unless it is pinned.
#[inline(always)]
fn rigid_modes<'a>(step: &Step<'a>, arms: &'a Field, inverse_inertia: kke_core::Mat3) -> Option<RigidModes<'a>> {
    step.solid.rigid_modes().map(|at_rest| RigidModes { arms, inverse_inertia, ..at_rest })
}

/// Turns each node's vector by its rotation, or back if `sign` is -1.
#[inline(always)]
fn warp<S: Simd>(simd: S, rotations: &[Rotations], field: &mut Field, sign: f32) {
    for (panel, rotation) in field.iter_mut().zip(rotations) {
        let Quatx8 { xyz, w } = Quatx8::load(simd, rotation);
        Quatx8 { xyz, w: w * sign }.rotate(Vec3x8::load(simd, panel)).store(panel);
    }
}
