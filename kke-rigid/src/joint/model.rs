//! A joint as other solvers see it.

use super::def::{JointDef, JointKind, Motor};
use kke_core::{JointAxis, JointDrive, JointModel, Transform, math};
use std::f32::consts::TAU;

/// A motor that has only a speed holds it with this damping for each unit of mass, in 1/s.
const SPEED_GAIN: f32 = 1e6;

/// `frames` are in world space.
pub(crate) fn model(def: &JointDef, frames: [Transform; 2]) -> JointModel {
    let mut model = JointModel::new(Some(def.bodies[0]), def.bodies[1], frames);
    let main_axis = JointAxis::new(def.limit, def.motor.map(|motor| drive(&motor, motor.position)));
    let locked = [JointAxis::LOCKED; 3];
    match def.kind {
        JointKind::Fixed => (model.linear, model.angular) = (locked, locked),
        JointKind::Hinge => (model.linear, model.angular) = (locked, [main_axis, locked[1], locked[2]]),
        JointKind::Slider => (model.linear, model.angular) = ([main_axis, locked[1], locked[2]], locked),
        JointKind::Distance => model.distance = main_axis,
        JointKind::Spring => {
            model.distance =
                JointAxis::new(def.limit, Some(JointDrive::new(def.rest_length, def.stiffness, def.damping)));
        }
        JointKind::SixAxis => {
            let (offset, angles) = (frames[0].local_point(frames[1].position), model.angles());
            let axis = |axis: usize| {
                let (range, position) = (def.range_of(axis), if axis < 3 { offset[axis] } else { angles[axis - 3] });
                let to_target = |motor| drive(motor, position - def.off_target(axis, position, motor));
                JointAxis::new(Some(range), def.motor_of(axis).map(to_target))
            };
            (model.linear, model.angular) = ([0, 1, 2].map(axis), [3, 4, 5].map(axis));
        }
        // These tie no axis of one frame to the other.
        JointKind::Gear | JointKind::Pulley | JointKind::Filter => {}
        JointKind::Ball => {
            let limits = [def.limit, def.swing_limit.map(|swing| swing[0]), def.swing_limit.map(|swing| swing[1])];
            let (angles, turn) = (model.angles(), frames[0].local_transform(&frames[1]).rotation);
            let drive_about = |axis: usize, motor: Motor| {
                let error = math::log(math::compose(turn, math::conjugate(motor.rotation)));
                drive(&motor, angles[axis] - error[axis]).with_speed(if axis == 0 { motor.speed } else { 0.0 })
            };
            model.linear = locked;
            model.angular =
                [0, 1, 2].map(|axis| JointAxis::new(limits[axis], def.motor.map(|motor| drive_about(axis, motor))));
        }
    }
    model
}

fn drive(motor: &Motor, target: f32) -> JointDrive {
    let frequency = TAU * motor.hertz;
    let damping = if frequency > 0.0 { 2.0 * motor.damping_ratio * frequency } else { SPEED_GAIN };
    let spring = JointDrive::new(target, frequency * frequency, damping);
    spring.with_speed(motor.speed).with_max_force(motor.max_force).with_per_mass(true)
}
