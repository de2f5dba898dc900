//! Turns each kind of joint into equations, in its lane of a bundle.

use super::bundle::{Bundle, DRIVE, LOWER, SWING, UPPER, set_axes};
use crate::body::Body;
use crate::joint::{self, Joint, JointKind, Motor};
use crate::solver::motors;
use crate::solver::problem::Problem;
use crate::solver::softness::Softness;
use kke_core::simd::set_lane;
use kke_core::{Mat3, Quat, Vec3, math};

/// A swing limit is at least this wide, in radians, so that its ellipse has a slope.
const NARROWEST_SWING: f32 = 0.01;
const FREE: [f32; 2] = [f32::NEG_INFINITY, f32::INFINITY];
const PUSHES: [f32; 2] = [0.0, f32::INFINITY];

/// Reads what [`set_joint`] will, so that the cache misses of a whole bundle overlap. Safe Rust has no prefetch.
pub(super) fn fetch<'a>(joints: impl Iterator<Item = &'a Joint>, problem: &Problem<'_>) {
    let mut sum = 0;
    for joint @ Joint { def, .. } in joints {
        let centers = joint.slots().map(|slot| problem.bodies.record(slot).mass.center.x);
        let numbers =
            [def.frames[0].position.x, def.frames[1].position.x, joint.impulses.point.x, centers[0], centers[1]];
        let flags = [def.motor.is_some(), def.limit.is_some(), def.swing_limit.is_some(), joint.is_in_chain];
        sum =
            numbers.map(f32::to_bits).into_iter().chain(flags.map(u32::from)).fold(sum ^ def.kind as u32, |a, b| a ^ b);
    }
    std::hint::black_box(sum);
}

/// Fills a lane that is all zero.
pub(super) fn set_joint(bundle: &mut Bundle, lane: usize, joint: &Joint, problem: &Problem<'_>) {
    let (def, [a, b]) = (&joint.def, joint.slots().map(|slot| problem.bodies.at(slot)));
    let [arm_of_a, arm_of_b] = joint.local_arms([a.mass.center, b.mass.center]);
    let (arm_of_a, arm_of_b) = (math::rotate(a.rotation, arm_of_a), math::rotate(b.rotation, arm_of_b));
    set_lane(&mut bundle.arms[0], lane, arm_of_a);
    set_lane(&mut bundle.arms[1], lane, arm_of_b);
    set_lane(&mut bundle.gap, lane, ((b.center - a.center) + (arm_of_b - arm_of_a).as_dvec3()).as_vec3());

    // A chain solves what its ball and distance joints hold rigidly, and leaves them their limits and motors.
    let share = f32::from(!joint.is_in_chain);
    if def.kind == JointKind::Ball && def.motor.is_none() && def.limit.is_none() && def.swing_limit.is_none() {
        set_axes(&mut bundle.first_locked_axes, lane, Mat3::IDENTITY * share);
        return set_lane(&mut bundle.point.impulse, lane, joint.impulses.point * share);
    }
    let frames = [math::compose(a.rotation, def.frames[0].rotation), math::compose(b.rotation, def.frames[1].rotation)];
    let axes = Mat3::from_quat(frames[0]);
    match def.kind {
        JointKind::Fixed | JointKind::Ball | JointKind::Hinge => {
            set_axes(&mut bundle.first_locked_axes, lane, Mat3::IDENTITY * share)
        }
        JointKind::Slider => {
            set_axes(&mut bundle.first_locked_axes, lane, Mat3 { x_axis: Vec3::ZERO, ..axes });
            set_lane(&mut bundle.slider_axis, lane, axes.x_axis);
            (bundle.is_slider.0[lane], bundle.has.travel) = (1.0, true);
        }
        JointKind::Distance | JointKind::Spring => (bundle.is_distance.0[lane], bundle.has.travel) = (1.0, true),
        JointKind::SixAxis | JointKind::Gear | JointKind::Pulley | JointKind::Filter => return,
    }
    set_lane(&mut bundle.point.impulse, lane, joint.impulses.point * (share * (1.0 - bundle.is_distance.0[lane])));
    let (axis, angle) = set_turning(bundle, lane, joint, frames, problem.substep());
    set_drive_and_limits(bundle, lane, joint, axis, angle, problem.substep());
    if let Some(motor) = def.motor.as_ref().filter(|motor| motor.hertz > 0.0) {
        let load = Load { bodies: [&a, &b], arms: [arm_of_a, arm_of_b], axes };
        size_spring(bundle, lane, def.kind, motor, &load, problem.substep());
    }
}

/// What a motor moves.
struct Load<'a> {
    bodies: [&'a Body<'a>; 2],
    arms: [Vec3; 2],
    /// Of the joint's first frame.
    axes: Mat3,
}

/// Gives a motor's spring its frequency and damping on the load as the joint lets it move.
fn size_spring(bundle: &mut Bundle, lane: usize, kind: JointKind, motor: &Motor, load: &Load<'_>, substep: f32) {
    let &Load { bodies, arms, axes } = load;
    let inverse_load = match kind {
        JointKind::Hinge => motors::hinge_inverse_inertia(bodies, arms, axes.x_axis),
        JointKind::Slider => motors::inverse_mass(bodies),
        JointKind::Ball => {
            let (softness, compliance) = motors::spring(motor, 1.0, substep);
            let coefficient = axes.transpose() * motors::ball_coefficient(bodies, arms, compliance) * axes;
            bundle.motor_drive.set(lane, softness, motor.speed);
            set_axes(&mut bundle.motor_softening, lane, coefficient - Mat3::IDENTITY);
            return bundle.has.motor_spring = true;
        }
        _ => return,
    };
    let (softness, compliance) = motors::spring(motor, inverse_load, substep);
    bundle.drive.set(lane, softness, motor.speed);
    bundle.drive_compliance.0[lane] = compliance;
}

/// Returns the axis about which the joint's drive and limits act, and the angle about it. Both are zero for a joint
/// whose drive and limits act along a direction.
fn set_turning(bundle: &mut Bundle, lane: usize, joint: &Joint, frames: [Quat; 2], substep: f32) -> (Vec3, f32) {
    let (def, relative) = (&joint.def, math::compose(math::conjugate(frames[0]), frames[1]));
    let (axes, bone) = (Mat3::from_quat(frames[0]), math::rotate(frames[1], Vec3::X));
    match def.kind {
        JointKind::Fixed | JointKind::Slider => {
            bundle.has.lock = true;
            bundle.lock.set(lane, axes, math::log(relative), joint);
            (Vec3::ZERO, 0.0)
        }
        JointKind::Hinge => {
            let across = Mat3 { x_axis: Vec3::ZERO, ..axes };
            bundle.has.lock = true;
            bundle.lock.set(lane, across, across.mul_transpose_vec3(axes.x_axis.cross(bone)), joint);
            (axes.x_axis, joint::wrapped_twist(def, relative))
        }
        JointKind::Ball => {
            if let Some(motor) = &def.motor {
                let off_target = || math::log(math::compose(relative, math::conjugate(motor.rotation)));
                bundle.motor.set(lane, axes, if motor.hertz > 0.0 { off_target() } else { Vec3::ZERO }, joint);
                bundle.motor_drive.set(lane, softness_of(motor, substep), motor.speed);
                (bundle.motor_limit.0[lane], bundle.has.motor) = (motor.max_force * substep, true);
            }
            if let Some(limit) = def.swing_limit {
                let (axis, clearance) = swing_clearance(relative, limit);
                set_row(bundle, lane, SWING, joint, axes * axis, clearance, PUSHES);
            }
            // The rate of twist grows without bound as the axis swings right round.
            ((axes.x_axis + bone) / (1.0 + axes.x_axis.dot(bone)).max(0.1), joint::wrapped_twist(def, relative))
        }
        _ => (Vec3::ZERO, 0.0),
    }
}

fn set_drive_and_limits(bundle: &mut Bundle, lane: usize, joint: &Joint, axis: Vec3, angle: f32, substep: f32) {
    let def = &joint.def;
    match (def.kind, &def.motor) {
        (JointKind::Fixed, _) => return,
        (JointKind::Spring, _) => {
            set_row(bundle, lane, DRIVE, joint, axis, -def.rest_length, FREE);
            // Its mass coefficient depends on the mass, which is not known yet.
            let (softness, compliance) = Softness::of_massless_spring(def.stiffness, def.damping, substep);
            bundle.drive.set(lane, softness, 0.0);
            bundle.drive_compliance.0[lane] = compliance;
        }
        (JointKind::Ball, _) | (_, None) => {}
        (_, Some(motor)) => {
            let most = motor.max_force * substep;
            set_row(bundle, lane, DRIVE, joint, axis, angle - motor.position, [-most, most]);
            bundle.drive.set(lane, softness_of(motor, substep), motor.speed);
        }
    }
    let is_chained_distance = joint.is_in_chain && def.kind == JointKind::Distance;
    match def.limit {
        Some([low, high]) if is_chained_distance && low == high => {}
        Some([low, _]) if is_chained_distance => set_row(bundle, lane, LOWER, joint, axis, -low, PUSHES),
        Some([low, high]) if low == high => set_row(bundle, lane, LOWER, joint, axis, angle - low, FREE),
        Some([low, high]) => {
            set_row(bundle, lane, LOWER, joint, axis, angle - low, PUSHES);
            set_row(bundle, lane, UPPER, joint, -axis, high - angle, PUSHES);
        }
        None => {}
    }
}

#[inline]
fn set_row(bundle: &mut Bundle, lane: usize, kind: usize, joint: &Joint, axis: Vec3, offset: f32, bounds: [f32; 2]) {
    let row = &mut bundle.rows[kind];
    set_lane(&mut row.axis, lane, axis);
    [row.bounds[0].0[lane], row.bounds[1].0[lane]] = bounds;
    (row.offset.0[lane], row.impulse.0[lane], bundle.has.rows[kind]) = (offset, joint.impulses.rows[kind], true);
}

fn softness_of(motor: &Motor, substep: f32) -> Softness {
    if motor.hertz > 0.0 { Softness::from_hertz(motor.hertz, motor.damping_ratio, substep) } else { Softness::RIGID }
}

/// The axis about which a turn leads away from the swing limit, and how far that limit is, in radians.
fn swing_clearance(relative: Quat, [about_y, about_z]: [[f32; 2]; 2]) -> (Vec3, f32) {
    let swing = joint::swing_vector(relative);
    let (angle, radial) = (swing.length(), swing.normalize_or(Vec3::Y));
    let reach = |along: f32, [low, high]: [f32; 2]| if along < 0.0 { -low } else { high }.max(NARROWEST_SWING);
    let radii = Vec3::new(1.0, reach(radial.y, about_y), reach(radial.z, about_z));
    let (outwards, allowed) = ((radial / (radii * radii)).normalize(), (radial / radii).length_recip());
    let (bone, round) = (math::rotate(relative, Vec3::X), Vec3::X.cross(radial));
    // Far out, a small turn moves the swing a long way round the ellipse.
    let stretch = (angle / bone.cross(Vec3::X).length().max(1e-6)).clamp(1.0, 4.0);
    let axis = radial * outwards.dot(radial) + bone.cross(radial) * (outwards.dot(round) * stretch);
    (-axis, (allowed - angle) * outwards.dot(radial))
}
