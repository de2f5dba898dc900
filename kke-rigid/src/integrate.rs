//! Moves each awake body by what the solver found.

use crate::body::{Body, BodyMut};
use crate::broad::{self, BroadPhase};
use crate::ejection::JOLT;
use crate::pairs::StepMotion;
use crate::rest::Movement;
use crate::settings::RigidSettings;
use kke_core::glam::DVec3;
use kke_core::simd::Lanes;
use kke_core::{Aabb, Quat, Vec3, Velocity, limits, math};

/// What the rest of the world must learn about a body that has moved.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Moved {
    pub motion: StepMotion,
    pub bounds: Option<Aabb>,
    /// It went far, and not where its contacts were looked for.
    pub left_its_path: bool,
    /// Its turn, if its tips went so far that they may have swept through something.
    pub fast_turn: Option<Vec3>,
    /// Its velocity changed sharply, with no joint or force to do that.
    pub was_jolted: bool,
    /// It has been put back to where it met something, and is not where `motion` and `bounds` say.
    pub was_put_back: bool,
    pub is_ready_to_sleep: bool,
    pub was_too_fast: bool,
    pub was_not_finite: bool,
}

/// `tan(θ/2) / (θ/2)` from θ², to 0.01% up to one radian.
#[inline]
fn tangent_ratio(angle_squared: f32) -> f32 {
    1.0 + angle_squared * (1.0 / 12.0 + angle_squared * (1.0 / 120.0 + angle_squared * (17.0 / 20160.0)))
}

/// `vector` turned by the rotation whose axis times the tangent of half its angle is `gibbs`.
#[inline]
fn turned(vector: Vec3, gibbs: Vec3) -> Vec3 {
    let across = gibbs.cross(vector);
    vector + (across + gibbs.cross(across)) * (2.0 / (1.0 + gibbs.length_squared()))
}

/// `outcome` is the body's velocity and motion in the solver's units.
pub(crate) fn advance(
    body: &mut BodyMut<'_>,
    outcome: [&Lanes; 2],
    broad: &BroadPhase,
    settings: &RigidSettings,
    dt: f32,
) -> Moved {
    let mut moved = Moved::default();
    (body.center_before, body.rotation_before, body.velocity_before) = (*body.center, *body.rotation, *body.velocity);
    let (mut velocity, mut shift, mut turn, precessed) = match body.is_dynamic() {
        true => unscale(&body.get(), outcome, dt),
        false => (*body.velocity, body.velocity.linear * dt, body.velocity.angular * dt, None),
    };
    if !(velocity.linear + velocity.angular + shift + turn).length_squared().is_finite() {
        (velocity, shift, turn, moved.was_not_finite) = (Velocity::ZERO, Vec3::ZERO, Vec3::ZERO, true);
    }
    if shift.length_squared() > (settings.max_speed * dt) * (settings.max_speed * dt) {
        shift *= settings.max_speed * dt / shift.length();
    }
    let angle = turn.length();
    let step: Quat =
        if angle < 1.0 { math::quat(turn * (0.5 * tangent_ratio(angle * angle)), 1.0) } else { math::exp(turn) };
    if angle > 0.0 {
        *body.rotation = math::normalize(math::compose(step, *body.rotation));
    }
    // At such a rate, the body and its spin are not carried through the same turn, and the mismatch would add energy.
    if let Some(spin) = precessed.filter(|spin| angle.max(spin.length() * dt) > 0.7) {
        velocity.angular = math::rotate(math::compose(*body.rotation, body.inertia.axes), spin);
    }
    let edge = DVec3::splat(f64::from(limits::COORDINATE));
    *body.center = (*body.center + shift.as_dvec3()).clamp(-edge, edge);
    let is_still = if body.is_dynamic() {
        update_rest(body, &mut velocity, outcome, settings, dt)
    } else {
        velocity == Velocity::ZERO
    };
    let turned = velocity.angular.distance_squared(body.velocity_before.angular);
    let jolt = velocity.linear.distance_squared(body.velocity_before.linear)
        + turned * (body.extent.sweep_radius * body.extent.sweep_radius);
    moved.was_jolted = jolt > JOLT * JOLT && body.joint_count == 0 && [body.force, body.torque] == [Vec3::ZERO; 2];
    (body.force, body.torque) = (Vec3::ZERO, Vec3::ZERO);
    let stops = std::mem::take(&mut body.stops_after_step);
    moved.was_too_fast = body.set_velocity(if stops { Velocity::ZERO } else { velocity }, settings.max_speed);

    let (distance, speed) = (shift.length(), velocity.linear.length());
    let (extent, deviation) = (body.extent, shift - body.velocity_before.linear * dt);
    moved.left_its_path =
        body.is_dynamic() && distance > 0.5 * extent.inner_radius && deviation.length_squared() > 0.004 * 0.004;
    moved.fast_turn = (angle > 0.1 && angle * extent.sweep_radius > 2.0 * extent.inner_radius).then_some(turn);
    body.rest_time = if is_still { body.rest_time + dt } else { 0.0 };
    moved.is_ready_to_sleep = is_still && (!body.is_dynamic() || body.rest_time >= settings.sleep_time);

    moved.motion =
        StepMotion { shift, turn: extent.sweep(turn, 1.0, *body.rotation), ..StepMotion::ahead_of(&body.get()) };
    if moved.was_not_finite {
        moved.motion.turn = f32::MAX;
    }
    body.bounds_clearance -= distance + moved.motion.turn;
    if body.bounds_clearance < (speed + moved.motion.turn_speed) * dt {
        let current = &broad.proxies[body.id.index()].bounds;
        moved.bounds = broad::refreshed_bounds(body, current, dt);
    }
    moved
}

/// Damps a dynamic body that rocks, and tells whether it is still.
#[inline]
fn update_rest(
    body: &mut BodyMut<'_>,
    velocity: &mut Velocity,
    outcome: [&Lanes; 2],
    settings: &RigidSettings,
    dt: f32,
) -> bool {
    if !(body.can_sleep && settings.sleep) {
        return false;
    }
    // A body reaches about twice its radius of gyration from its axis, so a needle may spin faster than a plate.
    let to_reach = 2.0 / (body.mass.mass * body.mass_scale).sqrt();
    let [rate, motion] =
        outcome.map(|Lanes(row)| Movement([Vec3::from_slice(row), Vec3::from_slice(&row[3..]) * to_reach]));
    let body = &mut *body.record;
    let fall = settings.gravity * (body.gravity_scale * dt);
    let is_in_flight = velocity.linear.abs_diff_eq(body.velocity_before.linear + fall, 1e-5);
    let kept = body.rest.damp_rocking(rate, body.is_driven(), settings, dt);
    // The top of a bounce is slow and to and fro too, but nothing there crushes or scrapes.
    if !is_in_flight {
        *velocity = Velocity::new(velocity.linear * kept, velocity.angular * kept);
    }
    body.rest.is_still(rate, motion, body.extent.outer_radius, settings, dt)
}

/// A dynamic body's velocity, and its shift and turn over the step, in world axes. The last is its new spin about its
/// principal axes, if that has precessed.
#[inline]
fn unscale(
    body: &Body,
    [Lanes(velocity), Lanes(motion)]: [&Lanes; 2],
    dt: f32,
) -> (Velocity, Vec3, Vec3, Option<Vec3>) {
    let (frame, roots) = body.spin_frame();
    let inverse_roots = (roots * body.mass_scale.sqrt()).recip();
    let (mut spin, mut turn) =
        (Vec3::from_slice(&velocity[3..]) * inverse_roots, Vec3::from_slice(&motion[3..]) * inverse_roots);
    let mut precessed = None;
    if body.locked_axes.rotation == [false; 3] {
        // With this stretch of time, the midpoint rule turns the body by the true angle.
        let stretched = dt * tangent_ratio((spin.length_squared() * dt * dt).min(1.0));
        if let Some((after, mean, time)) = body.inertia.precess(spin, stretched) {
            turn += (mean - spin) * dt;
            (spin, precessed) = (turned(after, mean * (0.5 * time)), Some(after));
        }
    }
    (
        Velocity::new(Vec3::from_slice(velocity), math::rotate(frame, spin)),
        Vec3::from_slice(motion),
        math::rotate(frame, turn),
        precessed,
    )
}
