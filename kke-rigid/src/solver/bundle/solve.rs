//! The passes over a bundle.

use super::{BundleMut, Order, Point, Tuning, Turn};
use crate::solver::lanes::Twists;
use kke_core::simd::{self, Lanes, Select, Simd, SimdBase, SimdFloat, Vec3x8, f32x8};

/// An overlap that is left alone, in metres, so that rounding does not part pieces that fit.
const SLOP: f32 = 5e-5;

/// Follows the linear part of the speed along the normal, so that the points change the bodies' velocity only once.
struct AlongNormal<S: Simd> {
    normal: Vec3x8<S>,
    mobility: f32x8<S>,
    speed: f32x8<S>,
    pushed: f32x8<S>,
}

impl<S: Simd> AlongNormal<S> {
    #[inline(always)]
    fn new(simd: S, bundle: &super::Bundle, velocity: &Twists<S>) -> Self {
        let normal = Vec3x8::load(simd, &bundle.normal);
        let mobility = normal.dot(bundle.mobility(simd).times(normal));
        Self { normal, mobility, speed: velocity.along(normal), pushed: f32x8::splat(simd, 0.0) }
    }

    #[inline(always)]
    fn apply(&mut self, point: &Point, impulse: f32x8<S>, velocity: &mut Twists<S>) {
        velocity.turn(&point.levers, impulse);
        self.speed += self.mobility * impulse;
        self.pushed += impulse;
    }
}

impl BundleMut<'_> {
    /// Pushes overlapping points apart, softly, and lets the others close no more than their gap.
    #[inline(always)]
    pub fn push<S: Simd>(self, simd: S, velocities: &mut [Lanes], tuning: &Tuning, order: Order) {
        let (mut velocity, zero) = (Twists::gather(simd, velocities, self.group), f32x8::splat(simd, 0.0));
        let mut along = AlongNormal::new(simd, self.bundle, &velocity);
        let (rate, firmness) = (self.bundle.rate.load(simd), self.bundle.firmness.load(simd));
        for _ in 0..self.group.sweeps {
            for at in order.over(self.points.len()) {
                let point = &mut self.points[at];
                let (separation, before) = (point.separation.load(simd), point.impulse.load(simd));
                let is_apart = separation.simd_gt(zero);
                let push = simd::max(simd::min(separation + SLOP, zero) * rate, zero - tuning.max_push_speed);
                let bias = is_apart.select(separation * tuning.substep_rate, push);
                let firmness = is_apart.select(zero + 1.0, firmness);
                let mass = point.mass.load(simd) * firmness;
                let unturned = before * firmness - before - mass * (along.speed + bias);
                let change = simd::max(unturned - mass * velocity.about(&point.levers), -before);
                point.impulse.store(before + change);
                along.apply(point, change, &mut velocity);
            }
        }
        velocity.shove(&self.bundle.inverse_masses, along.normal * along.pushed);

        velocity.scatter(velocities, self.group);
    }

    /// After the bodies have moved: takes back the speed that pushing gave them, and applies friction.
    #[inline(always)]
    pub fn relax<S: Simd>(
        mut self,
        simd: S,
        velocities: &mut [Lanes],
        shifts: &[Lanes],
        tuning: &Tuning,
        order: Order,
        is_last: bool,
    ) {
        let (shift, zero) = (Twists::gather(simd, shifts, self.group), f32x8::splat(simd, 0.0));
        let parted = shift.along(Vec3x8::load(simd, &self.bundle.normal));
        for point in &mut *self.points {
            point.separation.store(point.first_separation.load(simd) + parted + shift.about(&point.levers));
        }
        let mut velocity = Twists::gather(simd, velocities, self.group);
        let mut along = AlongNormal::new(simd, self.bundle, &velocity);
        // A body that lands in the next step keeps its speed until then, so that the hit is seen whole.
        let in_flight = zero + if is_last { 1e-3 } else { f32::MAX };
        for _ in 0..self.group.sweeps {
            for at in order.over(self.points.len()) {
                let point = &mut self.points[at];
                let (separation, before) = (point.separation.load(simd), point.impulse.load(simd));
                let mass = (separation.simd_gt(in_flight) & before.simd_le(zero)).select(zero, point.mass.load(simd));
                let unturned = -mass * (along.speed + simd::max(separation, zero) * tuning.substep_rate);
                let change = simd::max(unturned - mass * velocity.about(&point.levers), -before);
                point.impulse.store(before + change);
                along.apply(point, change, &mut velocity);
            }
        }
        velocity.shove(&self.bundle.inverse_masses, along.normal * along.pushed);
        self.resist(simd, &mut velocity);
        velocity.scatter(velocities, self.group);
        for point in self.points {
            point.total.store(point.total.load(simd) + point.impulse.load(simd));
        }
        for (total, impulse) in self.bundle.slide_totals.iter_mut().zip(&self.bundle.slide_impulses) {
            total.store(total.load(simd) + impulse.load(simd));
        }
    }

    /// Resists rolling, twisting and sliding, as far as the load allows.
    #[inline(always)]
    fn resist<S: Simd>(&mut self, simd: S, velocity: &mut Twists<S>) {
        let (mut load, mut twist_load) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 0.0));
        for point in &*self.points {
            load += point.impulse.load(simd);
            twist_load += point.impulse.load(simd) * point.distance.load(simd);
        }
        let friction = self.bundle.friction.load(simd);
        let mut twist_limit = friction * twist_load;
        if let Some(roll) = &mut self.roll {
            let limit = roll.lever.load(simd) * load;
            let wanted = within_disc([roll.turns[0].wanted(velocity), roll.turns[1].wanted(velocity)], limit);
            roll.turns[0].set(wanted[0], velocity);
            roll.turns[1].set(wanted[1], velocity);
            twist_limit += limit;
        }
        let twist = &mut self.bundle.twist;
        twist.set(simd::max(simd::min(twist.wanted(velocity), twist_limit), -twist_limit), velocity);
        self.resist_sliding(friction * load, velocity);
    }

    #[inline(always)]
    fn resist_sliding<S: Simd>(&mut self, limit: f32x8<S>, velocity: &mut Twists<S>) {
        let (bundle, simd) = (&mut *self.bundle, limit.simd);
        let (u, v) = (Vec3x8::load(simd, &bundle.tangents[0]), Vec3x8::load(simd, &bundle.tangents[1]));
        let slip_u = velocity.along(u) + velocity.about(&bundle.slide_levers[0]);
        let slip_v = velocity.along(v) + velocity.about(&bundle.slide_levers[1]);
        let ([uu, uv, vv, safe], before) =
            (&bundle.slide_mass, [bundle.slide_impulses[0].load(simd), bundle.slide_impulses[1].load(simd)]);
        let stuck_u = before[0] - (uu.load(simd) * slip_u + uv.load(simd) * slip_v);
        let stuck_v = before[1] - (uv.load(simd) * slip_u + vv.load(simd) * slip_v);
        let sticks = (stuck_u * stuck_u + stuck_v * stuck_v).simd_le(limit * limit);
        // Scaling the sticking impulse down would push a long body sideways. Sliding is resisted head on.
        let sliding = within_disc([before[0] - safe.load(simd) * slip_u, before[1] - safe.load(simd) * slip_v], limit);
        let after = [sticks.select(stuck_u, sliding[0]), sticks.select(stuck_v, sliding[1])];
        for axis in 0..2 {
            bundle.slide_impulses[axis].store(after[axis]);
            velocity.turn(&bundle.slide_levers[axis], after[axis] - before[axis]);
        }
        velocity.shove(&bundle.inverse_masses, u * (after[0] - before[0]) + v * (after[1] - before[1]));
    }

    /// Sends the points that hit back at their share of the speed.
    #[inline(always)]
    pub fn bounce<S: Simd>(self, simd: S, velocities: &mut [Lanes]) {
        let (mut velocity, zero) = (Twists::gather(simd, velocities, self.group), f32x8::splat(simd, 0.0));
        let mut along = AlongNormal::new(simd, self.bundle, &velocity);
        let mut impulses = [zero; 4];
        // A flat landing takes a few rounds to leave without spin.
        for _ in 0..2 * self.points.len() - 1 {
            for (point, impulse) in self.points.iter().zip(&mut impulses) {
                let target = point.bounce_speed.load(simd);
                let mass = simd::min(target, point.total.load(simd)).simd_gt(zero).select(point.mass.load(simd), zero);
                let change = simd::max(mass * (target - along.speed - velocity.about(&point.levers)), -*impulse);
                *impulse += change;
                along.apply(point, change, &mut velocity);
            }
        }
        for (point, impulse) in self.points.iter_mut().zip(impulses) {
            point.total.store(point.total.load(simd) + impulse);
        }
        velocity.shove(&self.bundle.inverse_masses, along.normal * along.pushed);
        velocity.scatter(velocities, self.group);
    }
}

impl Turn {
    /// The impulse that would stop the turning.
    #[inline(always)]
    fn wanted<S: Simd>(&self, velocity: &Twists<S>) -> f32x8<S> {
        let speed = velocity.about(&self.levers);
        self.impulse.load(speed.simd) - self.mass.load(speed.simd) * speed
    }

    #[inline(always)]
    fn set<S: Simd>(&mut self, impulse: f32x8<S>, velocity: &mut Twists<S>) {
        velocity.turn(&self.levers, impulse - self.impulse.load(impulse.simd));
        self.impulse.store(impulse);
    }
}

#[inline(always)]
fn within_disc<S: Simd>([x, y]: [f32x8<S>; 2], radius: f32x8<S>) -> [f32x8<S>; 2] {
    let scale = simd::min(radius / (x * x + y * y + 1e-36).sqrt(), f32x8::splat(x.simd, 1.0));
    [x * scale, y * scale]
}
