//! The inertia that a motor works against.
//!
//! A row's own effective mass is that of bodies which turn about their centres. A joint makes them turn about its anchor,
//! and a door is four times as hard to turn about its hinge. A spring sized for the smaller figure would overshoot.

use crate::body::Body;
use crate::joint::{JointDef, Motor};
use crate::solver::softness::Softness;
use kke_core::{Mat3, Vec3, math};
use std::f32::consts::TAU;

/// The softness and the compliance of a motor's spring on a load of this inverse mass or inertia.
pub(super) fn spring(motor: &Motor, inverse_load: f32, substep: f32) -> (Softness, f32) {
    let omega = TAU * motor.hertz;
    let (softness, compliance) =
        Softness::of_massless_spring(omega * omega, 2.0 * motor.damping_ratio * omega, substep);
    (softness, compliance * inverse_load)
}

pub(super) fn inverse_mass(bodies: [&Body; 2]) -> f32 {
    bodies.iter().filter(|body| body.is_dynamic()).map(|body| body.mass.mass.recip()).sum()
}

/// The inverse inertia about a hinge's `axis`. `arms` lead from each centre of mass to the anchor.
pub(super) fn hinge_inverse_inertia(bodies: [&Body; 2], arms: [Vec3; 2], axis: Vec3) -> f32 {
    let about_axis = bodies.map(|body| {
        let local = math::unrotate(body.rotation, axis);
        math::outer(axis, axis) * if body.is_dynamic() { local.dot(body.mass.inertia * local).recip() } else { 0.0 }
    });
    axis.dot(about_anchor(about_axis, arms, inverse_mass(bodies)) * axis).max(0.0)
}

/// The inverse mass or inertia along one axis of a six-axis joint, while those that are locked or sprung stay still.
///
/// In units in which each body's mass and inertia are 1, it is the squared length of the part of that axis's Jacobian
/// which is square to theirs. `arms` lead to the second anchor, and `axes` are those of the first frame.
pub(super) fn six_axis_inverse_load(
    def: &JointDef,
    bodies: [&Body; 2],
    arms: [Vec3; 2],
    axes: Mat3,
    driven: usize,
) -> f32 {
    let jacobian = |axis: usize| {
        let along = axes.col(axis % 3);
        let [[a, b], [c, d]] = [0, 1].map(|side| {
            let (force, torque) = if axis < 3 { (along, arms[side].cross(along)) } else { (Vec3::ZERO, along) };
            let (body, (frame, roots)) = (bodies[side], bodies[side].spin_frame());
            let scaled = [force / body.mass.mass.sqrt(), math::unrotate(frame, torque) / roots];
            if body.is_dynamic() { scaled } else { [Vec3::ZERO; 2] }
        });
        [a, b, c, d]
    };
    let dot = |a: &[Vec3; 4], b: &[Vec3; 4]| a.iter().zip(b).map(|(a, b)| a.dot(*b)).sum::<f32>();
    let is_held = |axis: usize| def.is_locked(axis) || def.motor_of(axis).is_some_and(|motor| motor.hertz > 0.0);
    let mut rows: [_; 6] = std::array::from_fn(jacobian);
    for held in (0..6).filter(|&axis| axis != driven && is_held(axis)) {
        let pivot = rows[held];
        for row in &mut rows {
            let share = dot(row, &pivot) / dot(&pivot, &pivot).max(f32::MIN_POSITIVE);
            *row = std::array::from_fn(|at| row[at] - pivot[at] * share);
        }
    }
    dot(&rows[driven], &rows[driven])
}

/// The matrix that turns a ball motor's rigid impulse into its spring's, in world axes. `compliance` is for unit inertia.
pub(super) fn ball_coefficient(bodies: [&Body; 2], arms: [Vec3; 2], compliance: f32) -> Mat3 {
    let inverses = bodies.map(|body| match body.is_dynamic() {
        true => math::inverse_or_zero(math::rotate_tensor(body.rotation, body.mass.inertia)),
        false => Mat3::ZERO,
    });
    let free = inverses[0] + inverses[1];
    math::inverse_or_zero(free + about_anchor(inverses, arms, inverse_mass(bodies)) * compliance) * free
}

/// The relative spin for a unit torque while the anchors are held together: the Schur complement of the point constraint.
fn about_anchor([a, b]: [Mat3; 2], arms: [Vec3; 2], inverse_mass: f32) -> Mat3 {
    let [arm_a, arm_b] = arms.map(math::skew);
    let coupling = arm_a * a + arm_b * b;
    let at_anchor = Mat3::IDENTITY * inverse_mass - arm_a * a * arm_a - arm_b * b * arm_b;
    a + b - coupling.transpose() * math::inverse_or_zero(at_anchor) * coupling
}
