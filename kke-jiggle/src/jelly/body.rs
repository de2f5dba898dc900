//! One jelly, and what a game does to it.

use super::contact::BallContacts;
use super::faces::{FaceCache, entry_into, first_hit};
use super::lattice::{Lattice, VectorArray};
use super::matching::Matching;
use super::{JELLY_STEP, JellyDef, MAX_SPEED};
use kke_core::{Aabb, Blast, Ray, Result, SimdLevel, StateHash, Transform, Vec3, check, math};
use std::sync::Arc;

/// A lattice of particles that keeps its shape. Step it with a [`JellySolver`](crate::JellySolver), or put it in a
/// [`JellyWorld`](crate::JellyWorld); draw it with a [`JellyMesh`](crate::JellyMesh).
#[derive(Clone, Debug)]
pub struct Jelly {
    pub(crate) def: JellyDef,
    pub(crate) lattice: Arc<Lattice>,
    /// Positions are relative to this, in world axes, so that they are as precise anywhere in the world.
    pub(crate) origin: Vec3,
    pub(crate) positions: VectorArray,
    /// At the start of the last step.
    pub(crate) previous: VectorArray,
    /// In metres per step.
    pub(crate) velocities: VectorArray,
    /// Of the particles, relative to the origin.
    pub(crate) local_bounds: Aabb,
    /// How far any particle may move in the next step, gravity aside.
    pub(crate) max_travel: f32,
    pub(crate) matching: Matching,
    pub(super) faces: FaceCache,
    pub(crate) contacts: BallContacts,
    pub(crate) quiet_steps: u32,
    /// How many other jellies were near it in the last step.
    pub(crate) neighbours: usize,
}

impl Jelly {
    /// In its rest shape, and still.
    pub fn new(def: &JellyDef) -> Result<Self> {
        def.validate()?;
        let lattice = Lattice::new(def);
        let field = VectorArray::zeroed(lattice.padded_len());
        let mut jelly = Self {
            def: def.with_transform(Transform::new(def.transform.position, math::normalize(def.transform.rotation))),
            origin: Vec3::ZERO,
            positions: field.clone(),
            previous: field.clone(),
            velocities: field,
            local_bounds: Aabb::EMPTY,
            max_travel: 0.0,
            matching: Matching::new(&lattice),
            faces: FaceCache::new(&lattice),
            contacts: BallContacts::new(),
            quiet_steps: 0,
            neighbours: 0,
            lattice: Arc::new(lattice),
        };
        jelly.reset();
        Ok(jelly)
    }

    /// What it was made from, with any later change of base or pinning.
    pub fn def(&self) -> &JellyDef {
        &self.def
    }

    /// Each particle's position in world space: along X, then Z, then Y.
    pub fn particles(&self) -> impl ExactSizeIterator<Item = Vec3> {
        (0..self.lattice.count).map(|at| self.origin + self.positions.get(at))
    }

    /// The mean velocity of its mass, in m/s.
    pub fn velocity(&self) -> Vec3 {
        let momentum: Vec3 =
            (0..self.lattice.count).map(|at| self.velocities.get(at) * self.lattice.mass_weights[at]).sum();
        momentum / (self.lattice.total_mass_weight() * JELLY_STEP)
    }

    /// The box around it, in world space, in metres.
    pub fn bounds(&self) -> Aabb {
        Aabb::new(self.origin + self.local_bounds.min, self.origin + self.local_bounds.max)
    }

    /// Whether it is still, and so costs next to nothing.
    pub fn is_asleep(&self) -> bool {
        self.quiet_steps >= super::QUIET_STEPS_TO_SLEEP
    }

    /// Makes the next steps move it again.
    pub fn wake(&mut self) {
        self.quiet_steps = 0;
    }

    /// Back to its rest shape on its base, and still.
    pub fn reset(&mut self) {
        self.origin = self.def.transform.position;
        for at in 0..self.lattice.count {
            self.positions.set(at, self.def.transform.vector(self.lattice.rest.get(at)));
        }
        self.velocities.clear();
        self.max_travel = 0.0;
        self.matching.set_all_rotations(self.def.transform.rotation);
        self.previous.copy_from(&self.positions);
        self.after_moving_particles();
    }

    /// Adds `velocity`, in m/s, at `point`, fading to nothing `radius` metres away. Returns whether it reached.
    pub fn poke(&mut self, point: impl Into<Vec3>, velocity: impl Into<Vec3>, radius: f32) -> Result<bool> {
        let (point, velocity) = (point.into(), velocity.into());
        check::point("the point of a poke", point)?;
        check::point("the velocity of a poke", velocity)?;
        check::positive("the radius of a poke", radius)?;
        Ok(self.kick(|place| {
            Some(crate::falloff(place - point, radius)).filter(|&near| near > 0.0).map(|near| velocity * near)
        }))
    }

    /// Flattens it towards its base by `share` of its height, from -1 to 0.9, at constant volume, and lets go.
    pub fn squish(&mut self, share: f32) -> Result<()> {
        check::that("a squish", share, (-1.0..=0.9).contains(&share), "from -1 to 0.9")?;
        let (up, count) = (self.up(), self.lattice.count);
        let middle = (0..count).map(|at| self.positions.get(at)).sum::<Vec3>() / count as f32;
        let lowest = (0..count).map(|at| (self.positions.get(at) - middle).dot(up)).fold(0.0, f32::min);
        let (base, widening) = (middle + up * lowest, 1.0 / (1.0 - share).sqrt());
        for at in self.first_free()..count {
            let from_base = self.positions.get(at) - base;
            let height = up * from_base.dot(up);
            let squished = height * (1.0 - share) + (from_base - height) * widening;
            self.positions.set(at, base + squished.clamp_length_max(10.0 * self.def.size.length()));
        }
        self.previous.copy_from(&self.positions);
        self.after_moving_particles();
        Ok(())
    }

    /// Lets go of its base, or holds it where it was last placed. One that has left that place is put back.
    pub fn set_pinned(&mut self, pinned: bool) {
        self.def.pinned = pinned;
        self.follow_base();
    }

    /// Moves the plate under a pinned jelly, which wobbles after it; after a jump it starts afresh there.
    /// A free jelly goes there only at its next [`reset`](Self::reset).
    pub fn set_base(&mut self, transform: impl Into<Transform>) -> Result<()> {
        let transform = transform.into();
        transform.validate()?;
        let transform = Transform::new(transform.position, math::normalize(transform.rotation));
        if std::mem::replace(&mut self.def.transform, transform) != transform {
            self.follow_base();
        }
        Ok(())
    }

    /// The distance to its surface along a ray, and the outward normal there.
    pub fn raycast(&self, ray: &Ray) -> Option<(f32, Vec3)> {
        if !ray.is_valid() {
            return None;
        }
        let start = ray.origin - self.origin;
        let entry = entry_into(&self.local_bounds.grown(0.01 * self.cell()), start, ray.direction, ray.max_distance)?;
        // A ray does not move the jelly, so it reads the particles and not the cached surface.
        let (distance, normal) = kke_core::dispatch!(SimdLevel::default(), simd => {
            first_hit(simd, &self.lattice, &self.positions, start + ray.direction * entry, ray.direction)
        })?;
        (entry + distance <= ray.max_distance).then_some((entry + distance, normal))
    }

    /// Returns whether the blast reached it.
    pub(super) fn blast(&mut self, blast: &Blast, gravity: Vec3) -> bool {
        blast.groups.meets(self.def.groups) && self.kick(|place| blast.kick(place, gravity))
    }

    pub(super) fn hash(&self, hash: &mut StateHash) {
        hash.floats(&self.origin.to_array());
        hash.floats(self.positions.as_floats());
        hash.floats(self.velocities.as_floats());
    }

    pub(crate) fn measure_local_bounds(&self) -> Aabb {
        Aabb::of_points(self.positions.first(self.lattice.count))
    }

    pub(super) fn up(&self) -> Vec3 {
        self.def.transform.vector(Vec3::Y)
    }

    /// The shortest side of a cell.
    pub(super) fn cell(&self) -> f32 {
        self.lattice.cell_size.min_element()
    }

    /// The particles before this one are pinned.
    pub(super) fn first_free(&self) -> usize {
        if self.def.pinned { self.lattice.base_particles() } else { 0 }
    }

    /// Zero for a particle that is pinned.
    #[inline(always)]
    pub(super) fn inverse_mass_of(&self, at: usize) -> f32 {
        let weight_per_kg = self.lattice.total_mass_weight() / self.def.mass;
        if at < self.first_free() { 0.0 } else { self.lattice.inverse_mass_weights[at] * weight_per_kg }
    }

    pub(super) fn move_origin(&mut self, to: Vec3) {
        let shift = std::mem::replace(&mut self.origin, to) - to;
        for at in 0..self.lattice.count {
            self.positions.add(at, shift);
            self.previous.add(at, shift);
        }
        self.after_moving_particles();
    }

    fn follow_base(&mut self) {
        self.wake();
        if !self.def.pinned {
            return;
        }
        let base = self.def.transform;
        let strayed =
            |at: usize| (self.origin + self.positions.get(at)).distance(base.point(self.lattice.rest.get(at)));
        if (0..self.first_free()).any(|at| strayed(at) > self.def.size.y) {
            return self.reset();
        }
        self.move_origin(base.position);
        for at in 0..self.first_free() {
            self.positions.set(at, base.vector(self.lattice.rest.get(at)));
            self.velocities.set(at, Vec3::ZERO);
        }
        self.after_moving_particles();
    }

    fn kick(&mut self, change_at: impl Fn(Vec3) -> Option<Vec3>) -> bool {
        let mut reached = false;
        for at in self.first_free()..self.lattice.count {
            if let Some(change) = change_at(self.origin + self.positions.get(at)) {
                let velocity = (self.velocities.get(at) + change * JELLY_STEP).clamp_length_max(MAX_SPEED * JELLY_STEP);
                self.velocities.set(at, velocity);
                self.max_travel = self.max_travel.max(velocity.length());
                reached = true;
            }
        }
        if reached {
            self.wake();
        }
        reached
    }

    fn after_moving_particles(&mut self) {
        self.local_bounds = self.measure_local_bounds();
        self.faces.mark_stale();
        self.wake();
    }
}
