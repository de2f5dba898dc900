//! The passes over a bundle.

use super::data::{Bundle, BundleMut, ContactTuning, Order, Point};
use crate::solver::lanes::PairVelocities;
use kke_core::simd::{self, Lanes, Select, Simd, SimdBase, SimdFloat, Vec3x8, f32x8};

/// An overlap that is left alone, in metres, so that rounding does not part pieces that fit.
pub(super) const SLOP: f32 = 5e-5;

/// Follows the linear part of the speed along the normal, so that the points change the bodies' velocity only once.
struct AlongNormal<S: Simd> {
    normal: Vec3x8<S>,
    inverse_mass: f32x8<S>,
    speed: f32x8<S>,
    pushed: f32x8<S>,
}

impl<S: Simd> AlongNormal<S> {
    #[inline(always)]
    fn new(simd: S, bundle: &Bundle, velocity: &PairVelocities<S>) -> Self {
        let normal = Vec3x8::load(simd, &bundle.normal);
        let inverse_mass = normal.dot(bundle.inverse_mass(simd).times(normal));
        Self { normal, inverse_mass, speed: velocity.along(normal), pushed: f32x8::splat(simd, 0.0) }
    }

    #[inline(always)]
    fn apply(&mut self, point: &Point, impulse: f32x8<S>, velocity: &mut PairVelocities<S>) {
        velocity.apply_angular(&point.jacobian, impulse);
        self.speed += self.inverse_mass * impulse;
        self.pushed += impulse;
    }
}

/// Pushes overlapping points apart, softly, and lets the others close no more than their gap.
#[inline(always)]
pub(in crate::solver) fn push<S: Simd>(
    view: &mut BundleMut<'_>,
    simd: S,
    velocities: &mut [Lanes],
    tuning: &ContactTuning,
    order: Order,
) {
    let (mut velocity, zero) = (PairVelocities::gather(simd, velocities, view.group), f32x8::splat(simd, 0.0));
    let mut along = AlongNormal::new(simd, view.bundle, &velocity);
    let (bias_rate, mass_coefficient) = (view.bundle.bias_rate.load(simd), view.bundle.mass_coefficient.load(simd));
    for _ in 0..view.group.sweeps {
        for at in order.over(view.points.len()) {
            let point = &mut view.points[at];
            let (separation, before) = (point.separation.load(simd), point.impulse.load(simd));
            let is_apart = separation.simd_gt(zero);
            let push = simd::max(simd::min(separation + SLOP, zero) * bias_rate, zero - tuning.max_push_speed);
            let bias = is_apart.select(separation * tuning.substep_rate, push);
            let mass_coefficient = is_apart.select(zero + 1.0, mass_coefficient);
            let mass = point.mass.load(simd) * mass_coefficient;
            let unturned = before * mass_coefficient - before - mass * (along.speed + bias);
            let change = simd::max(unturned - mass * velocity.about(&point.jacobian), -before);
            point.impulse.store(before + change);
            along.apply(point, change, &mut velocity);
        }
    }
    velocity.apply_linear(&view.bundle.inverse_masses, along.normal * along.pushed);

    velocity.scatter(velocities, view.group);
}

/// After the bodies have moved: takes back the speed that pushing gave them, and applies friction.
#[inline(always)]
pub(in crate::solver) fn relax<S: Simd>(
    view: &mut BundleMut<'_>,
    simd: S,
    velocities: &mut [Lanes],
    shifts: &[Lanes],
    tuning: &ContactTuning,
    order: Order,
    is_last: bool,
) {
    let (shift, zero) = (PairVelocities::gather(simd, shifts, view.group), f32x8::splat(simd, 0.0));
    let parted = shift.along(Vec3x8::load(simd, &view.bundle.normal));
    for point in &mut *view.points {
        point.separation.store(point.first_separation.load(simd) + parted + shift.about(&point.jacobian));
    }
    let mut velocity = PairVelocities::gather(simd, velocities, view.group);
    let mut along = AlongNormal::new(simd, view.bundle, &velocity);
    // A body that lands in the next step keeps its speed until then, so that the hit is seen whole.
    let in_flight = zero + if is_last { 1e-3 } else { f32::MAX };
    for _ in 0..view.group.sweeps {
        for at in order.over(view.points.len()) {
            let point = &mut view.points[at];
            let (separation, before) = (point.separation.load(simd), point.impulse.load(simd));
            let mass = (separation.simd_gt(in_flight) & before.simd_le(zero)).select(zero, point.mass.load(simd));
            let unturned = -mass * (along.speed + simd::max(separation, zero) * tuning.substep_rate);
            let change = simd::max(unturned - mass * velocity.about(&point.jacobian), -before);
            point.impulse.store(before + change);
            along.apply(point, change, &mut velocity);
        }
    }
    velocity.apply_linear(&view.bundle.inverse_masses, along.normal * along.pushed);
    solve_friction(view, simd, &mut velocity);
    velocity.scatter(velocities, view.group);
    for point in &mut *view.points {
        point.total.store(point.total.load(simd) + point.impulse.load(simd));
    }
    for (total, impulse) in view.bundle.slide_totals.iter_mut().zip(&view.bundle.slide_impulses) {
        total.store(total.load(simd) + impulse.load(simd));
    }
}

/// Resists rolling, twisting and sliding, as far as the load allows.
#[inline(always)]
fn solve_friction<S: Simd>(view: &mut BundleMut<'_>, simd: S, velocity: &mut PairVelocities<S>) {
    let (mut load, mut twist_load) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 0.0));
    for point in &*view.points {
        load += point.impulse.load(simd);
        twist_load += point.impulse.load(simd) * point.distance.load(simd);
    }
    let friction = view.bundle.friction.load(simd);
    let mut twist_limit = friction * twist_load;
    if let Some(roll) = &mut view.roll {
        let limit = roll.lever.load(simd) * load;
        let wanted = within_disc([roll.turns[0].wanted(velocity), roll.turns[1].wanted(velocity)], limit);
        roll.turns[0].set(wanted[0], velocity);
        roll.turns[1].set(wanted[1], velocity);
        twist_limit += limit;
    }
    let twist = &mut view.bundle.twist;
    twist.set(simd::max(simd::min(twist.wanted(velocity), twist_limit), -twist_limit), velocity);
    solve_sliding(view, friction * load, velocity);
}

#[inline(always)]
fn solve_sliding<S: Simd>(view: &mut BundleMut<'_>, limit: f32x8<S>, velocity: &mut PairVelocities<S>) {
    let (bundle, simd) = (&mut *view.bundle, limit.simd);
    let (u, v) = (Vec3x8::load(simd, &bundle.tangents[0]), Vec3x8::load(simd, &bundle.tangents[1]));
    let slip_u = velocity.along(u) + velocity.about(&bundle.slide_jacobians[0]) + bundle.surface_speeds[0].load(simd);
    let slip_v = velocity.along(v) + velocity.about(&bundle.slide_jacobians[1]) + bundle.surface_speeds[1].load(simd);
    let ([uu, uv, vv, safe], before) =
        (&bundle.slide_mass, [bundle.slide_impulses[0].load(simd), bundle.slide_impulses[1].load(simd)]);
    let stuck_u = before[0] - (uu.load(simd) * slip_u + uv.load(simd) * slip_v);
    let stuck_v = before[1] - (uv.load(simd) * slip_u + vv.load(simd) * slip_v);
    let sticks = (stuck_u * stuck_u + stuck_v * stuck_v).simd_le(limit * limit);
    // Scaling the sticking impulse down would push a long body sideways. Sliding friction opposes the slip itself.
    let sliding = within_disc([before[0] - safe.load(simd) * slip_u, before[1] - safe.load(simd) * slip_v], limit);
    let after = [sticks.select(stuck_u, sliding[0]), sticks.select(stuck_v, sliding[1])];
    for axis in 0..2 {
        bundle.slide_impulses[axis].store(after[axis]);
        velocity.apply_angular(&bundle.slide_jacobians[axis], after[axis] - before[axis]);
    }
    velocity.apply_linear(&bundle.inverse_masses, u * (after[0] - before[0]) + v * (after[1] - before[1]));
}

/// Sends the points that hit back at their share of the speed.
#[inline(always)]
pub(in crate::solver) fn bounce<S: Simd>(view: &mut BundleMut<'_>, simd: S, velocities: &mut [Lanes], is_first: bool) {
    let (mut velocity, zero) = (PairVelocities::gather(simd, velocities, view.group), f32x8::splat(simd, 0.0));
    let mut along = AlongNormal::new(simd, view.bundle, &velocity);
    let mut impulses = [zero; 4];
    for (point, impulse) in view.points.iter().zip(&mut impulses).filter(|_| !is_first) {
        *impulse = point.bounce_impulse.load(simd);
    }
    let earlier = impulses;
    // A flat landing takes a few rounds to leave without spin.
    for _ in 0..2 * view.points.len() - 1 {
        for ((point, impulse), earlier) in view.points.iter().zip(&mut impulses).zip(earlier) {
            let target = point.bounce_speed.load(simd);
            // It may take back what stopped it, if another contact has since done that work.
            let compression = point.total.load(simd) - earlier;
            let mass = simd::min(target, compression).simd_gt(zero).select(point.mass.load(simd), zero);
            let change =
                simd::max(mass * (target - along.speed - velocity.about(&point.jacobian)), -*impulse - compression);
            *impulse += change;
            along.apply(point, change, &mut velocity);
        }
    }
    for ((point, impulse), earlier) in view.points.iter_mut().zip(impulses).zip(earlier) {
        point.total.store(point.total.load(simd) + (impulse - earlier));
        point.bounce_impulse.store(impulse);
    }
    velocity.apply_linear(&view.bundle.inverse_masses, along.normal * along.pushed);
    velocity.scatter(velocities, view.group);
}

#[inline(always)]
fn within_disc<S: Simd>([x, y]: [f32x8<S>; 2], radius: f32x8<S>) -> [f32x8<S>; 2] {
    let scale = simd::min(radius / (x * x + y * y + 1e-36).sqrt(), f32x8::splat(x.simd, 1.0));
    [x * scale, y * scale]
}
