//! One fixed step of one jelly.

use super::floor::Floor;
use super::lattice::load;
use super::{Ball, JELLY_STEP, Jelly, JellySettings, QUIET_SPEED};
use crate::wide::{Registers, TINY, VectorOps};
use kke_core::simd::{LANES, Lanes, Simd, SimdBase, SimdMask, Vec3x8, mask32x8, max, min};
use kke_core::{Aabb, Mat3, Vec3, math};

/// No part of a pinned jelly is pressed below this share of its height, so the heaviest ball comes to rest on it.
pub(super) const LEAST_HEIGHT: f32 = 0.25;
/// In m/s.
const SETTLING_SPEED: f32 = 0.1;
const LANE_NUMBERS: Lanes = Lanes([0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);

/// The motion of the jelly as a rigid body, per step.
#[derive(Default)]
struct RigidMotion {
    center: Vec3,
    linear: Vec3,
    angular: Vec3,
}

impl Jelly {
    /// Moves the jelly, and notes in its contacts how it pushed the `balls`, which have already been moved.
    ///
    /// One that has neighbours only begins: the solver then relaxes them in turn, and ends their steps.
    #[inline(always)]
    pub(super) fn step<S: Simd>(&mut self, simd: S, balls: &[Ball], settings: &JellySettings) {
        self.find_nearby_balls(balls, settings);
        if self.is_asleep() {
            self.find_contacts(simd);
            if self.contacts.has_moving_ball() {
                self.wake();
            }
        }
        if !self.is_asleep() {
            self.accelerate(simd, settings.gravity);
            self.find_contacts(simd);
            self.predict(simd);
        }
        if self.neighbours == 0 {
            for _ in 0..settings.iterations {
                self.relax(simd, settings);
            }
            self.end_step(simd, settings);
        }
    }

    /// One pass over its cells and its balls.
    #[inline(always)]
    pub(super) fn relax<S: Simd>(&mut self, simd: S, settings: &JellySettings) {
        let floor = self.floor(settings);
        if !self.is_asleep() {
            self.matching.fit(simd, &self.lattice, &self.positions, self.def.stiffness);
            self.approach_goals(simd, &floor);
        }
        self.solve_contacts(&floor, settings.friction);
    }

    #[inline(always)]
    pub(super) fn end_step<S: Simd>(&mut self, simd: S, settings: &JellySettings) {
        if self.is_asleep() {
            return self.wake_if_contacts_changed();
        }
        self.max_travel = self.finish(simd, &self.floor(settings));

        let is_quiet = settings.sleep && self.max_travel < QUIET_SPEED * JELLY_STEP && !self.contacts.has_moving_ball();
        self.quiet_steps = if is_quiet { self.quiet_steps + 1 } else { 0 };
        self.contacts.remember_touching();
        if self.is_asleep() {
            self.velocities.clear();
            self.previous.copy_from(&self.positions);
        }
    }

    /// The lanes of a block with particles that are not pinned.
    #[inline(always)]
    fn free_lanes<S: Simd>(&self, simd: S, first: usize) -> mask32x8<S> {
        let numbers = LANE_NUMBERS.load(simd) + first as f32;
        numbers.simd_ge(simd.all(self.first_free() as f32)) & numbers.simd_lt(simd.all(self.lattice.count as f32))
    }

    #[inline(always)]
    fn free_blocks(&self) -> impl Iterator<Item = usize> + use<> {
        (self.first_free() / LANES * LANES..self.lattice.count).step_by(LANES)
    }

    /// Adds gravity, and damps all but the rigid motion, so that a free jelly falls and spins as any body does.
    #[inline(always)]
    fn accelerate<S: Simd>(&mut self, simd: S, gravity: Vec3) {
        // Nothing else would damp the last slow rocking of one jelly on another.
        let is_settling = self.neighbours > 0 && self.max_travel < SETTLING_SPEED * JELLY_STEP;
        let rigid = if self.def.pinned || is_settling { RigidMotion::default() } else { self.rigid_motion(simd) };
        let (center, linear) = (Vec3x8::splat(simd, rigid.center), Vec3x8::splat(simd, rigid.linear));
        let (angular, fall) =
            (Vec3x8::splat(simd, rigid.angular), Vec3x8::splat(simd, gravity * (JELLY_STEP * JELLY_STEP)));
        for first in self.free_blocks() {
            let velocity = self.velocities.load(simd, first);
            let carried = linear + angular.cross(self.positions.load(simd, first) - center);
            let velocity = velocity + (carried - velocity) * self.def.damping + fall;
            self.velocities.store(first, Vec3x8::select(self.free_lanes(simd, first), velocity, simd.zero_vectors()));
        }
    }

    #[inline(always)]
    fn rigid_motion<S: Simd>(&self, simd: S) -> RigidMotion {
        let [mut places, mut momenta, mut spins, mut squares, mut products] = [simd.zero_vectors(); 5];
        for first in self.free_blocks() {
            let (place, velocity) = (self.positions.load(simd, first), self.velocities.load(simd, first));
            let share = load(simd, &self.lattice.mass_weights, first) * (1.0 / self.lattice.total_mass_weight());
            let weighted = place * share;
            places += weighted;
            momenta += velocity * share;
            spins += weighted.cross(velocity);
            squares += weighted.times(place);
            products += weighted.times(Vec3x8::new(place.y, place.z, place.x));
        }
        let (center, linear, squares, [xy, yz, zx]) =
            (places.sum(), momenta.sum(), squares.sum(), products.sum().to_array());
        let spread = Mat3::from_cols_array(&[squares.x, xy, zx, xy, squares.y, yz, zx, yz, squares.z])
            - math::outer(center, center);
        let inertia = Mat3::IDENTITY * math::trace(spread) - spread;
        RigidMotion { center, linear, angular: math::inverse_or_zero(inertia) * (spins.sum() - center.cross(linear)) }
    }

    #[inline(always)]
    fn predict<S: Simd>(&mut self, simd: S) {
        self.previous.copy_from(&self.positions);
        for first in self.free_blocks() {
            self.positions.store(first, self.positions.load(simd, first) + self.velocities.load(simd, first));
        }
    }

    /// A particle's mass is its count of cells, so moving towards the mean of its goals keeps momentum.
    #[inline(always)]
    fn approach_goals<S: Simd>(&mut self, simd: S, floor: &Floor) {
        for first in self.free_blocks() {
            let place = self.positions.load(simd, first);
            let goal = self.matching.goal_sum(simd, first) * load(simd, &self.lattice.inverse_mass_weights, first);
            let moved = self.keep_up(place + (goal - place) * self.def.stiffness, first, floor);
            self.positions.store(first, Vec3x8::select(self.free_lanes(simd, first), moved, place));
        }
    }

    pub(super) fn floor(&self, settings: &JellySettings) -> Floor {
        let (normal, offset, least_height, friction) = match settings.ground {
            _ if self.def.pinned => (self.up(), 0.0, LEAST_HEIGHT, 0.0),
            Some(ground) => (ground.normal, -ground.distance(self.origin), 0.0, settings.friction),
            None => (Vec3::ZERO, 0.0, 0.0, 0.0),
        };
        Floor { normal, offset, least_height, friction }
    }

    /// Keeps eight particles above the floor.
    #[inline(always)]
    fn keep_up<S: Simd>(&self, place: Vec3x8<S>, first: usize, floor: &Floor) -> Vec3x8<S> {
        let simd = place.x.simd;
        let normal = Vec3x8::splat(simd, floor.normal);
        let least = self.lattice.rest.load(simd, first).y * floor.least_height + floor.offset;
        let depth = max(least - place.dot(normal), simd.all(0.0));
        if !depth.simd_gt(simd.all(0.0)).any_true() {
            return place;
        }
        let travel = place - self.previous.load(simd, first);
        let slide = travel - normal * travel.dot(normal);
        place + normal * depth - slide * min(depth * floor.friction / (slide.length() + TINY), simd.all(1.0))
    }

    /// Takes velocities and bounds from the new positions, and returns how far the fastest particle went.
    #[inline(always)]
    fn finish<S: Simd>(&mut self, simd: S, floor: &Floor) -> f32 {
        let any = Vec3x8::splat(simd, self.positions.get(0));
        let (mut low, mut high, mut fastest) = (any, any, simd.all(0.0));
        for first in (0..self.lattice.count).step_by(LANES) {
            let place = self.positions.load(simd, first);
            let place = Vec3x8::select(self.free_lanes(simd, first), self.keep_up(place, first, floor), place);
            let velocity = place - self.previous.load(simd, first);
            self.positions.store(first, place);
            self.velocities.store(first, velocity);
            fastest = max(fastest, velocity.length_squared());
            let place =
                Vec3x8::select(load(simd, &self.lattice.mass_weights, first).simd_gt(simd.all(0.0)), place, any);
            low = Vec3x8::new(min(low.x, place.x), min(low.y, place.y), min(low.z, place.z));
            high = Vec3x8::new(max(high.x, place.x), max(high.y, place.y), max(high.z, place.z));
        }
        let bounds = Aabb::of_points((0..LANES).flat_map(|lane| [low.lane(lane), high.lane(lane)]));
        self.local_bounds = bounds;
        self.faces.mark_stale();
        if !self.def.pinned && bounds.center().length() > 2.0 * self.def.size.length() {
            self.move_origin(self.origin + bounds.center());
        }
        fastest.to_array().into_iter().fold(0.0, f32::max).sqrt()
    }
}
