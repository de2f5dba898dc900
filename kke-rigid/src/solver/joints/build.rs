//! Turns each kind of joint into equations.

use super::equations::{Block, Row};
use super::{Constraint, DRIVE, LOWER, Linkage, SWING, UPPER};
use crate::joint::{self, Joint, JointDef, JointKind, Motor};
use crate::solver::rows::{RowsMut, Twist};
use crate::solver::softness::Softness;
use crate::solver::{Problem, Seat};
use bytemuck::Zeroable;
use kke_core::{Mat3, Quat, Vec3, math};
use std::f32::consts::{PI, TAU};

/// A swing limit is at least this wide, in radians, so that its ellipse has a slope.
const NARROWEST_SWING: f32 = 0.01;

impl Constraint {
    /// Sets a joint up for a step, and applies the impulses that it ended the last one with.
    pub fn new(joint: &Joint, seats: [Seat; 2], rows: &mut RowsMut<'_>, problem: &Problem<'_>) -> Self {
        let (def, substep) = (&joint.def, problem.substep());
        let bodies = def.bodies.map(|body| &problem.bodies[body.index()]);
        let body_rows = seats.map(|seat| seat.row_from(rows.first));
        let arms = [0, 1]
            .map(|side| math::rotate(bodies[side].rotation, def.frames[side].position - bodies[side].mass.center));
        let frames = [0, 1].map(|side| math::compose(bodies[side].rotation, def.frames[side].rotation));
        let stiff = Softness::from_hertz(0.25 / substep, 2.0, substep);
        let linkage = match def.kind {
            JointKind::Fixed | JointKind::Ball | JointKind::Hinge => Linkage::Pinned,
            JointKind::Slider => Linkage::Rail(Mat3::from_quat(frames[0])),
            JointKind::Distance | JointKind::Spring => Linkage::Tether,
        };
        let mut constraint = Self {
            body_rows,
            to_scaled: body_rows.map(|row| rows.responses[row].to_world.transpose()),
            inverse_masses: body_rows.map(|row| rows.responses[row].inverse_mass),
            linkage,
            arms,
            gap: ((bodies[1].center - bodies[0].center) + (arms[1] - arms[0]).as_dvec3()).as_vec3(),
            substep_rate: 1.0 / substep,
            point: (!matches!(linkage, Linkage::Tether)).then(|| Block::new(stiff, joint.impulses.point)),
            turn: None,
            turn_is_motor: def.kind == JointKind::Ball,
            turn_axes: Mat3::ZERO,
            first_turn_error: Vec3::ZERO,
            rows: [None; 4],
            row_starts: [(Vec3::ZERO, 0.0); 4],
            impulse: Vec3::ZERO,
            angular_impulse: Vec3::ZERO,
        };
        constraint.add_drive_and_limits(def, stiff, substep);
        constraint.add_turning(joint, frames, stiff, substep);
        constraint.follow_anchors(&[Twist::zeroed(); 2]);
        if let (JointKind::Spring, Some(spring)) = (def.kind, &mut constraint.rows[DRIVE]) {
            spring.softness = Softness::from_spring(def.stiffness, def.damping, spring.mass, substep);
        }

        let mut ends = constraint.ends(rows.velocities);
        for (row, impulse) in constraint.rows.iter_mut().zip(joint.impulses.rows) {
            let Some(row) = row else { continue };
            row.impulse = impulse;
            row.apply(impulse, &mut ends);
        }
        constraint.point.iter().chain(&constraint.turn).for_each(|block| block.apply(block.impulse, &mut ends));
        constraint.put_back(&ends, rows.velocities);
        constraint
    }

    /// Adds the rows along or about the joint's axis, with their targets. They are aimed later.
    fn add_drive_and_limits(&mut self, def: &JointDef, stiff: Softness, substep: f32) {
        const FREE: [f32; 2] = [f32::NEG_INFINITY, f32::INFINITY];
        let mut add =
            |kind: usize, target: f32, row: Row| (self.rows[kind], self.row_starts[kind].1) = (Some(row), target);
        match (def.kind, def.motor) {
            (JointKind::Fixed, _) => return,
            (JointKind::Spring, _) => add(DRIVE, def.rest_length, Row { bounds: FREE, ..Row::default() }),
            (JointKind::Ball, _) | (_, None) => {}
            (_, Some(motor)) => {
                let (most, softness) = (motor.max_force * substep, softness_of(&motor, substep));
                add(
                    DRIVE,
                    motor.position,
                    Row { speed: motor.speed, softness, bounds: [-most, most], ..Row::default() },
                );
            }
        }
        let limit = Row { softness: stiff, bounds: [0.0, f32::INFINITY], ..Row::default() };
        match def.limit {
            Some([low, high]) if low == high => add(LOWER, low, Row { bounds: FREE, ..limit }),
            Some([low, high]) => {
                add(LOWER, low, limit);
                add(UPPER, high, limit);
            }
            None => {}
        }
    }

    fn add_turning(&mut self, joint: &Joint, frames: [Quat; 2], stiff: Softness, substep: f32) {
        let (def, relative) = (&joint.def, math::compose(math::conjugate(frames[0]), frames[1]));
        let (axes, bone) = (Mat3::from_quat(frames[0]), math::rotate(frames[1], Vec3::X));
        let block = |axes: Mat3, softness| Block::new(softness, axes.mul_transpose_vec3(joint.impulses.turn));
        match def.kind {
            JointKind::Distance | JointKind::Spring => {}
            JointKind::Fixed | JointKind::Slider => self.add_turn(axes, math::log(relative), block(axes, stiff)),
            JointKind::Hinge => {
                let across = Mat3 { x_axis: Vec3::ZERO, ..axes };
                self.add_turn(across, across.mul_transpose_vec3(axes.x_axis.cross(bone)), block(across, stiff));
                self.aim_twist_rows(def, axes.x_axis, relative);
            }
            JointKind::Ball => {
                if let Some(motor) = &def.motor {
                    let mut drive = block(axes, softness_of(motor, substep));
                    (drive.speed, drive.max_impulse) = (Vec3::X * motor.speed, motor.max_force * substep);
                    let pulls = motor.hertz > 0.0;
                    let error = if pulls {
                        math::log(math::compose(relative, math::conjugate(motor.rotation)))
                    } else {
                        Vec3::ZERO
                    };
                    self.add_turn(axes, error, drive);
                }
                // The rate of twist grows without bound as the axis swings right round.
                self.aim_twist_rows(def, (axes.x_axis + bone) / (1.0 + axes.x_axis.dot(bone)).max(0.1), relative);
                if let Some(limit) = def.swing_limit {
                    let (axis, clearance) = swing_clearance(relative, limit);
                    self.rows[SWING] = Some(Row { softness: stiff, bounds: [0.0, f32::INFINITY], ..Row::default() });
                    self.aim_turning_row(SWING, axes * axis, clearance);
                }
            }
        }
    }

    fn add_turn(&mut self, axes: Mat3, error: Vec3, mut block: Block) {
        block.aim(None, [self.to_scaled[0] * axes, self.to_scaled[1] * axes], Vec3::ZERO);
        block.error = error;
        (self.turn, self.turn_axes, self.first_turn_error) = (Some(block), axes, error);
    }

    fn aim_twist_rows(&mut self, def: &JointDef, axis: Vec3, relative: Quat) {
        if def.limit.is_none() && self.rows[DRIVE].is_none() {
            return;
        }
        // Angles wrap opposite the middle of their range, or opposite the motor's target.
        let twist = joint::twist_angle(relative);
        let near = |middle: f32| twist - TAU * libm::floorf((twist - middle + PI) / TAU);
        let [target, low, high, _] = self.row_starts.map(|(_, target)| target);
        let angle = near(def.limit.map_or(target, |[low, high]| 0.5 * (low + high)));
        self.aim_turning_row(DRIVE, axis, angle - target);
        self.aim_turning_row(LOWER, axis, angle - low);
        self.aim_turning_row(UPPER, -axis, high - angle);
    }

    fn aim_turning_row(&mut self, kind: usize, axis: Vec3, error: f32) {
        let Some(row) = &mut self.rows[kind] else { return };
        row.aim(Vec3::ZERO, [self.to_scaled[0] * axis, self.to_scaled[1] * axis], Vec3::ZERO);
        (row.error, self.row_starts[kind]) = (error, (axis, error));
    }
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
