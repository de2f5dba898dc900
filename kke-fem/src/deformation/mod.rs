//! How a body deforms inside its own frame: one implicit Euler step, in whichever tier is right.
//!
//! A step is [`begin`](Deformation::begin), then any number of rounds of [`push`](Deformation::push)
//! and [`relax`](Deformation::relax), then [`finish`](Deformation::finish).

mod corotational;
mod failure;

pub(crate) use failure::Crack;

use crate::factor::Factor;
use crate::field::{Field, Scratch};
use crate::solid::{self, KernelMemory, PlasticStrain, Rotations, Solid, Strain, Survey, UNTURNED};
use kke_core::simd::{LANES, Quatx8, Simd, Vec3x8};
use kke_core::{Mat3, Quat, SimdLevel, Vec3, dispatch, math};

/// The linear tier is left when an element turns this far, in radians: about 1% of error in a cantilever.
const LINEAR_ROTATION: f32 = 0.04;
/// It is also left at this strain, where it would stop keeping volume.
const LINEAR_STRAIN: f32 = 0.1;
/// It is taken up again below this share of both.
const RETURN_SHARE: f32 = 0.6;
/// Motion below this share of a cell per step is dropped, before it decays into subnormal numbers.
const STILL: f32 = 1e-14;

/// What stays the same throughout a step.
#[derive(Clone, Copy)]
pub(crate) struct Step<'a> {
    pub solid: &'a Solid,
    /// Of `M + tau K`.
    pub factor: &'a Factor,
    /// At least `dt²`. The linear tier feels the excess as damping.
    pub tau: f32,
    pub dt: f32,
    pub simd: SimdLevel,
}

/// How the frame moves, in its own axes.
pub(crate) struct FrameMotion {
    /// Gravity, less the frame's acceleration.
    pub felt_gravity: Vec3,
    pub spin: Vec3,
    pub spin_rate: Vec3,
}

#[derive(Clone, Debug)]
pub(crate) struct Deformation {
    pub displacement: Field,
    pub velocity: Field,
    /// Where the nodes are, from the frame's origin.
    pub arms: Field,
    pub inertia: Mat3,
    pub inverse_inertia: Mat3,
    pub plastic: PlasticStrain,
    /// Whether a pin has been moved inside the frame, which the linear tier cannot follow.
    pub pins_moved: bool,
    /// Of each element; empty in the linear tier.
    rotations: Vec<Rotations>,
    node_rotations: Vec<Rotations>,
    /// How far elements have turned since the nodes' rotations were taken from them.
    warp_error: f32,
    survey: Survey,
    /// The displacement at the linear tier's last survey.
    surveyed: Field,
    watch: corotational::Watch,
    work: Scratch<Work>,
}

kke_core::store!(Deformation {
    displacement, velocity, arms, inertia, inverse_inertia, plastic, pins_moved, rotations, node_rotations, warp_error,
    survey, surveyed, watch;
    work
});

#[derive(Debug, Default)]
struct Work {
    /// What each node would have after the step if no stress acted.
    momentum: Field,
    trial: Field,
    solver: Field,
    kernels: KernelMemory,
    newton: corotational::Newton,
}

impl Deformation {
    pub fn new(solid: &Solid) -> Self {
        let zeros = Field::zeros(solid.panels());
        Self {
            displacement: zeros.clone(),
            velocity: zeros.clone(),
            arms: solid.rest.clone(),
            inertia: solid.mass.inertia,
            inverse_inertia: math::inverse_or_zero(solid.mass.inertia),
            plastic: PlasticStrain::default(),
            pins_moved: false,
            rotations: Vec::new(),
            node_rotations: Vec::new(),
            warp_error: 0.0,
            survey: Survey::default(),
            surveyed: zeros,
            watch: corotational::Watch::default(),
            work: Scratch::default(),
        }
    }

    /// Whether every list of a stored one is as long as the solid needs.
    pub fn fits(&self, solid: &Solid) -> bool {
        let (panels, turned) = (solid.panels(), [self.rotations.len(), self.node_rotations.len()]);
        [&self.displacement, &self.velocity, &self.arms, &self.surveyed].iter().all(|field| field.len() == panels)
            && (turned == [0; 2] || turned == [solid.batches.count(), panels])
            && self.plastic.fits(&solid.batches)
            && self.watch.fits(panels)
    }

    pub fn is_corotational(&self) -> bool {
        !self.rotations.is_empty()
    }

    /// Sets up the step from the last one's motion and the forces of a moving frame.
    pub fn begin(&mut self, step: &Step, frame: &FrameMotion) {
        dispatch!(step.simd, simd => self.begin_wide(simd, step, frame));
        self.work.0.newton.begin();
        self.watch.start.assign(&self.velocity);
        if self.pins_moved || !self.plastic.is_empty() {
            self.promote(step.solid);
        }
    }

    #[inline(always)]
    fn begin_wide<S: Simd>(&mut self, simd: S, step: &Step, frame: &FrameMotion) {
        // The Coriolis force is applied as the rotation that it is, so that it does no work.
        let coriolis = Quatx8::splat(simd, math::exp(frame.spin * (-2.0 * step.dt)));
        let (gravity, spin) = (Vec3x8::splat(simd, frame.felt_gravity), Vec3x8::splat(simd, frame.spin));
        let spin_rate = Vec3x8::splat(simd, frame.spin_rate);
        let momentum = &mut self.work.0.momentum;
        momentum.reset(step.solid.panels());
        for panel in 0..step.solid.free_panels() {
            let arm = Vec3x8::load(simd, &self.arms[panel]);
            let velocity = coriolis.rotate(Vec3x8::load(simd, &self.velocity[panel]));
            let acceleration = gravity - spin_rate.cross(arm) - spin.cross(spin.cross(arm));
            velocity.store(&mut self.velocity[panel]);
            ((velocity + acceleration * step.dt) * step.solid.masses[panel].load(simd)).store(&mut momentum[panel]);
        }
    }

    /// Gives a node an impulse, which the next [`relax`](Self::relax) feels.
    #[inline]
    pub fn push(&mut self, node: u32, impulse: Vec3) {
        self.work.0.momentum.add_at(node, impulse);
        self.work.0.newton.push(node, impulse);
    }

    /// Solves for the velocity at the end of the step.
    pub fn relax(&mut self, step: &Step) {
        if !self.is_corotational() {
            dispatch!(step.simd, simd => self.solve_linear(simd, step));
            if self.stays_linear(step) {
                return;
            }
            self.promote(step.solid);
        }
        self.solve_corotational(step);
    }

    /// `w⁺ = S(b + M u dt/τ) - u dt/τ`, which needs no pass over the elements since `τK = A - M`.
    #[inline(always)]
    fn solve_linear<S: Simd>(&mut self, simd: S, step: &Step) {
        let (solid, work, rate) = (step.solid, &mut self.work.0, step.dt / step.tau);
        self.velocity.assign(&work.momentum);
        self.velocity.add_weighted(simd, &self.displacement, &solid.masses, rate);
        if self.velocity.longest(simd) * step.dt < STILL * solid.mass.mass * solid.cell_size {
            self.velocity.reset(solid.panels());
            self.displacement.reset(solid.panels());
        } else {
            solid.respond(simd, step.simd, step.factor, &mut self.velocity, &mut work.solver);
            self.velocity.add_scaled(simd, &self.displacement, -rate);
        }
    }

    /// Whether the linear answer can stand. Elements are looked at only when a bound cannot tell.
    fn stays_linear(&mut self, step: &Step) -> bool {
        let work = &mut self.work.0;
        let drift = dispatch!(step.simd, simd => {
            work.trial.assign(&self.displacement);
            work.trial.add_scaled(simd, &self.velocity, step.dt);
            work.trial.farthest_from(simd, &self.surveyed)
        });
        let slack = 4.0 * drift / step.solid.finest;
        if self.survey.rotation + slack < LINEAR_ROTATION && self.survey.strain + slack < LINEAR_STRAIN {
            return true;
        }
        self.survey = step.solid.batches.survey(step.simd, &work.trial, &mut work.kernels);
        self.surveyed.assign(&work.trial);
        self.survey.rotation < LINEAR_ROTATION && self.survey.strain < LINEAR_STRAIN
    }

    fn promote(&mut self, solid: &Solid) {
        if !self.is_corotational() {
            self.rotations.resize(solid.batches.count(), UNTURNED);
            self.node_rotations.resize(solid.panels(), UNTURNED);
            self.warp_error = 0.0;
        }
    }

    /// Moves the nodes. Returns the rotation by which the frame must turn to stay with the body.
    pub fn finish(&mut self, step: &Step) -> Quat {
        if !self.is_corotational() {
            dispatch!(step.simd, simd => self.displacement.add_scaled(simd, &self.velocity, step.dt));
            self.measure(step.solid, step.simd);
            return Quat::IDENTITY;
        }
        self.finish_corotational(step);
        self.measure(step.solid, step.simd);
        let small =
            self.survey.rotation < RETURN_SHARE * LINEAR_ROTATION && self.survey.strain < RETURN_SHARE * LINEAR_STRAIN;
        let demote = small && !self.pins_moved && self.plastic.is_empty();
        let turn = self.realign(step.solid, step.simd, if demote { 0.0 } else { 1e-3 });
        if demote {
            self.rotations.clear();
            self.node_rotations.clear();
            self.watch.forget();
            self.resurvey(step.solid, step.simd);
        }
        turn
    }

    /// Brings the arms and the inertia up to date with the displacement.
    pub fn measure(&mut self, solid: &Solid, level: SimdLevel) {
        self.arms.assign(&solid.rest);
        self.inertia = dispatch!(level, simd => {
            self.arms.add_scaled(simd, &self.displacement, 1.0);
            solid::inertia(simd, &self.arms, &solid.masses)
        });
        self.inverse_inertia = math::inverse_or_zero(self.inertia);
    }

    /// Takes over an element's rotation and permanent strain from the body that this one broke off.
    pub fn inherit(&mut self, solid: &Solid, element: usize, rotation: Option<Quat>, plastic: Option<Strain>) {
        self.promote(solid);
        self.warp_error = f32::MAX;
        let parts = self.rotations[element / LANES].iter_mut().zip(rotation.unwrap_or_default().to_array());
        parts.for_each(|(lanes, part)| lanes.0[element % LANES] = part);
        if let Some(plastic) = plastic {
            self.plastic.set(&solid.batches, element, &plastic);
        }
    }

    /// Takes in a displacement that was set from outside. Returns the frame's turn, as [`finish`](Self::finish) does.
    pub fn adopt(&mut self, solid: &Solid, level: SimdLevel) -> Quat {
        self.promote(solid);
        self.measure(solid, level);
        let turn = (0..16).fold(Quat::IDENTITY, |turn, _| math::compose(turn, self.realign(solid, level, 1e-5)));
        (0..3).for_each(|_| self.resurvey(solid, level));
        self.watch.energy = Some(self.survey.energy);
        turn
    }

    /// Turns a free body's frame so that the displacement holds no rotation, if it holds over `tolerance` radians.
    fn realign(&mut self, solid: &Solid, level: SimdLevel, tolerance: f32) -> Quat {
        if solid.pinned {
            return Quat::IDENTITY;
        }
        let moment =
            dispatch!(level, simd => solid::resultant(simd, &solid.rest, &self.displacement, Some(&solid.masses))).1;
        // The mean of the two inertias is never less than the true slope, so this cannot overshoot.
        let angle = math::inverse_or_zero((self.inertia + solid.mass.inertia) * 0.5) * moment;
        if angle.length() <= tolerance {
            return Quat::IDENTITY;
        }
        let turn = math::exp(angle);
        dispatch!(level, simd => {
            let back = Quatx8::splat(simd, math::conjugate(turn));
            for ((displacement, arm), velocity) in self.displacement.iter_mut().zip(&*self.arms).zip(&mut *self.velocity) {
                let twice = back.xyz.cross(Vec3x8::load(simd, arm)) * 2.0;
                (Vec3x8::load(simd, displacement) + (twice * back.w + back.xyz.cross(twice))).store(displacement);
                back.rotate(Vec3x8::load(simd, velocity)).store(velocity);
            }
            for rotation in self.rotations.iter_mut().chain(&mut self.node_rotations) {
                (back * Quatx8::load(simd, rotation)).normalize().store(rotation);
            }
        });
        self.measure(solid, level);
        turn
    }

    /// Surveys the present displacement, and fits the elements' rotations to it.
    fn resurvey(&mut self, solid: &Solid, level: SimdLevel) {
        let work = &mut self.work.0;
        if self.rotations.is_empty() {
            self.survey = solid.batches.survey(level, &self.displacement, &mut work.kernels);
            self.surveyed.assign(&self.displacement);
        } else {
            let state = self.watch.state(&mut self.rotations, &self.plastic);
            self.survey = solid.batches.linearise(level, &self.displacement, state, &mut work.kernels, (0.0, &mut []));
            self.warp_error += self.survey.correction;
        }
    }

    /// The elastic energy, in joules.
    pub fn elastic_energy(&self, solid: &Solid) -> f32 {
        let mut copy = self.clone();
        copy.resurvey(solid, SimdLevel::Widest);
        copy.survey.energy
    }

    /// How an element has turned, in the corotational tier.
    pub fn rotation(&self, element: usize) -> Option<Quat> {
        self.rotations.get(element / LANES).map(|batch| Quat::from_array(batch.map(|part| part.0[element % LANES])))
    }

    /// An element's strain, less what is permanent.
    pub fn elastic_strain(&self, solid: &Solid, element: usize) -> Strain {
        let total = solid.strain(element, &self.displacement, self.rotation(element));
        if self.plastic.is_empty() {
            total
        } else {
            total.plus(&self.plastic.get(&solid.batches, element).scaled(-1.0))
        }
    }

    pub fn bytes(&self) -> usize {
        let work = &self.work.0;
        let fields =
            [&self.displacement, &self.velocity, &self.arms, &self.surveyed, &work.momentum, &work.trial, &work.solver];
        let rotations = (self.rotations.capacity() + self.node_rotations.capacity()) * size_of::<Rotations>();
        let others = self.plastic.bytes() + work.kernels.bytes() + work.newton.bytes() + self.watch.bytes();
        fields.iter().map(|field| size_of_val(field.floats())).sum::<usize>() + rotations + others
    }
}
