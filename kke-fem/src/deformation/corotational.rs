//! The tier for large deformation: Newton's method on the step's energy.
//!
//! Each linear system is solved by conjugate gradients, preconditioned with the rest shape's factor
//! turned node by node. One linearisation serves a step unless the body moves far from it.

use super::{Deformation, Step};
use crate::field::{Field, ZERO_PANEL};
use crate::solid::{ElementState, PlasticStrain, RigidModes, Rotations, UNTURNED};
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

/// After a correction has swung back, steps are checked against the true forces this many times.
const CAREFUL_STEPS: u32 = 30;
/// A body is tangled if it keeps this much strain for this many steps with no load to account for it.
const TANGLED_STRAIN: f32 = 0.3;
const TANGLED_STEPS: u32 = 20;

#[derive(Debug, Default)]
pub(super) struct Newton {
    linearised: bool,
    /// Whether the step has moved far from its first linearisation.
    violent: bool,
    /// The velocity at which it was linearised.
    origin: Field,
    /// Another velocity to come back to.
    kept: Field,
    residual: Field,
    direction: Field,
}

impl Newton {
    pub fn begin(&mut self) {
        (self.linearised, self.violent) = (false, false);
    }

    #[inline]
    pub fn push(&mut self, node: u32, impulse: Vec3) {
        if self.linearised {
            self.residual.add_at(node, impulse);
        }
    }

    pub fn bytes(&self) -> usize {
        [&self.origin, &self.kept, &self.residual, &self.direction]
            .iter()
            .map(|field| size_of_val(field.floats()))
            .sum()
    }
}

/// What the tier remembers of earlier steps, to notice when its shortcuts do not hold.
#[derive(Clone, Debug, Default)]
pub(super) struct Watch {
    /// The velocity that the step began with.
    pub start: Field,
    /// What the last step added to it.
    correction: Field,
    careful_for: u32,
    tangled_for: u32,
    /// Whether all rotations are held at none until a tangle is undone.
    frozen: bool,
    /// The elastic energy of the present displacement, if it has been measured.
    pub energy: Option<f32>,
}

kke_core::store!(Watch { start, correction, careful_for, tangled_for, frozen, energy });

impl Watch {
    pub fn state<'a>(&self, rotations: &'a mut [Rotations], plastic: &'a PlasticStrain) -> ElementState<'a> {
        ElementState { rotations, plastic, frozen: self.frozen }
    }

    pub fn fits(&self, panels: usize) -> bool {
        [self.start.len(), self.correction.len()].iter().all(|len| [0, panels].contains(len))
            && self.tangled_for < u32::MAX
    }

    pub fn forget(&mut self) {
        (self.careful_for, self.tangled_for, self.frozen, self.energy) = (0, 0, false, None);
    }
    pub fn bytes(&self) -> usize {
        2 * size_of_val(self.start.floats())
    }
}

impl Deformation {
    pub(super) fn solve_corotational(&mut self, step: &Step) {
        if !self.work.0.newton.linearised {
            if let Some(modes) = rigid_modes(step, &self.arms, self.inverse_inertia) {
                dispatch!(step.simd, simd => modes.remove(simd, &mut self.velocity));
            }
            self.linearise(step);
            self.work.0.newton.origin.assign(&self.velocity);
        }
        // A step's rotation shows as a false stretch of half its square, which must stay below what can crack.
        let reach = step.solid.cell_size * (0.3 / step.solid.load_per_strain.sqrt()).min(0.1);
        for _ in 0..MOST_LINEARISATIONS {
            let gained = self.conjugate_gradients(step);
            let moved = dispatch!(step.simd, simd => self.velocity.farthest_from(simd, &self.work.0.newton.origin));
            let done = if moved * step.dt > reach {
                self.descend(step);
                false
            } else if self.watch.careful_for > 0 && gained > 0.0 {
                self.shorten_overshoot(step, gained)
            } else {
                return;
            };
            self.work.0.newton.origin.assign(&self.velocity);
            if done {
                return;
            }
        }
    }

    /// Makes sure that a long stride lowers the energy, and linearises where it ends.
    fn descend(&mut self, step: &Step) {
        self.work.0.newton.violent = true;
        let before = self.potential(step, &self.work.0.newton.origin);
        self.linearise(step);
        if self.potential(step, &self.velocity) <= before {
            return;
        }
        // A stiff part that swings along its tangent stretches. One more solve may take that out and keep the swing.
        self.work.0.newton.kept.assign(&self.velocity);
        self.conjugate_gradients(step);
        for halvings in 0..=MOST_HALVINGS {
            if halvings > 0 {
                self.velocity.assign(&self.work.0.newton.kept);
                self.retreat(step, 1.0 / (1 << halvings) as f32);
            }
            self.linearise(step);
            if self.potential(step, &self.velocity) <= before {
                return;
            }
        }
    }

    /// The stiffness leaves out what tension adds, so a taut body overshoots. This finds by how much from the
    /// true forces, and goes back. `gained` is the stride's work on the old forces. Returns whether it was right as it was.
    fn shorten_overshoot(&mut self, step: &Step, gained: f32) -> bool {
        self.linearise(step);
        let Newton { origin, kept, residual, .. } = &mut self.work.0.newton;
        kept.assign(&self.velocity);
        let against = dispatch!(step.simd, simd => {
            kept.add_scaled(simd, origin, -1.0);
            -kept.dot(simd, residual)
        });
        if against > 0.15 * gained {
            self.watch.careful_for = CAREFUL_STEPS;
            self.retreat(step, gained / (gained + against));
            self.linearise(step);
        }
        against <= 0.15 * gained
    }

    /// Keeps `share` of the way from the last linearisation.
    fn retreat(&mut self, step: &Step, share: f32) {
        dispatch!(step.simd, simd => {
            self.velocity.scale(simd, share);
            self.velocity.add_scaled(simd, &self.work.0.newton.origin, 1.0 - share);
        });
    }

    /// Moves the nodes, and looks back on the step.
    pub(super) fn finish_corotational(&mut self, step: &Step) {
        let (watch, change, masses) = (&mut self.watch, &mut self.work.0.trial, &step.solid.masses);
        change.assign(&self.velocity);
        let swung_back = dispatch!(step.simd, simd => {
                   // From here on the momentum is only what outside forces gave.
        self.work.0.momentum.add_weighted(simd, &watch.start, masses, -1.0);
        change.add_scaled(simd, &watch.start, -1.0);
                   change.dot(simd, &watch.correction) < -0.7 * watch.correction.dot(simd, &watch.correction)
               });
        watch.correction.assign(change);
        watch.careful_for = if swung_back { watch.careful_for.max(3) } else { watch.careful_for.saturating_sub(1) };

        let pins_work = self.velocity[step.solid.free_panels()..].iter().any(|panel| *panel != ZERO_PANEL);
        let known_energy = watch.energy.take();
        if self.work.0.newton.violent && !pins_work {
            let energy = known_energy.unwrap_or_else(|| {
                self.resurvey(step.solid, step.simd);
                self.survey.energy
            });
            self.move_within(
                step,
                energy + 0.5 * dispatch!(step.simd, simd => self.watch.start.weighted_square(simd, masses)),
            );
        } else {
            dispatch!(step.simd, simd => self.displacement.add_scaled(simd, &self.velocity, step.dt));
        }
        self.untangle(step);
    }

    /// A scrambled mesh can settle in a knot that is stable. Its rotations are then dropped until it has come
    /// undone: without them the energy has one minimum, the rest shape.
    fn untangle(&mut self, step: &Step) {
        let (watch, masses) = (&mut self.watch, &step.solid.masses);
        let is_tangled = self.survey.strain > TANGLED_STRAIN && !self.pins_moved && self.plastic.is_empty() && {
            let (load, kinetic) = dispatch!(step.simd, simd => {
                (self.work.0.momentum.dot(simd, &self.displacement), self.velocity.weighted_square(simd, masses))
            });
            load.abs() / step.dt + kinetic < 0.1 * self.survey.energy
        };
        watch.tangled_for = if is_tangled || watch.frozen { watch.tangled_for + 1 } else { 0 };
        if watch.tangled_for == TANGLED_STEPS {
            self.rotations.fill(UNTURNED);
            self.node_rotations.fill(UNTURNED);
            (watch.frozen, watch.energy) = (true, None);
        } else if watch.frozen && (self.survey.strain < 0.3 * TANGLED_STRAIN || watch.tangled_for > 4 * TANGLED_STEPS) {
            watch.forget();
        }
    }

    /// Moves the nodes so that no more is left than `energy` and the work of outside forces.
    /// Implicit Euler promises that only for a convex energy and a converged step.
    fn move_within(&mut self, step: &Step, energy: f32) {
        let (work, masses) = (&mut self.work.0, &step.solid.masses);
        work.newton.kept.assign(&self.displacement);
        let (mut supplied, kinetic) = dispatch!(step.simd, simd => {
            (work.momentum.dot(simd, &self.velocity), 0.5 * self.velocity.weighted_square(simd, masses))
        });
        for share in [1.0, 0.5, 0.25, 0.0] {
            self.displacement.assign(&self.work.0.newton.kept);
            dispatch!(step.simd, simd => self.displacement.add_scaled(simd, &self.velocity, step.dt * share));
            self.resurvey(step.solid, step.simd);
            let spare = energy + supplied.max(0.0) - self.survey.energy;
            if spare >= 0.0 || share == 0.0 {
                dispatch!(step.simd, simd => self.velocity.scale(simd, (spare.max(0.0) / kinetic).sqrt().min(share)));
                break;
            }
            supplied *= 0.5;
        }
        self.watch.energy = Some(self.survey.energy);
    }

    /// What the step minimises, if the last linearisation was at `velocity`.
    fn potential(&self, step: &Step, velocity: &Field) -> f32 {
        let (masses, momentum) = (&step.solid.masses, &self.work.0.momentum);
        dispatch!(step.simd, simd => 0.5 * velocity.weighted_square(simd, masses) - velocity.dot(simd, momentum))
            + self.survey.energy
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
        let state = self.watch.state(&mut self.rotations, &self.plastic);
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

    /// Solves the linearised step. Returns the work that the residual did on the stride.
    fn conjugate_gradients(&mut self, step: &Step) -> f32 {
        dispatch!(step.simd, simd => self.conjugate_gradients_wide(simd, step))
    }

    #[inline(always)]
    fn conjugate_gradients_wide<S: Simd>(&mut self, simd: S, step: &Step) -> f32 {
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
                break;
            }
            direction.scale(simd, fit / last_fit);
            direction.add_scaled(simd, trial, 1.0);
            trial.reset(solid.panels());
            trial.add_weighted(simd, direction, &solid.masses, 1.0);
            let stiffness = (step.dt * (step.dt + solid.def.damping), &mut trial[..]);
            solid.batches.add_stiffness(step.simd, direction, &self.rotations, &mut work.kernels, stiffness);
            let length = fit / direction.dot(simd, trial);
            if !(length > 0.0 && length.is_finite()) {
                break;
            }
            self.velocity.add_scaled(simd, direction, length);
            residual.add_scaled(simd, trial, -length);
            // A short stride means that the preconditioner is poor, and then the next may well be longer.
            (gained, last_fit, stride) = (gained + length * fit, fit, length.max(0.5));
        }
        gained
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
