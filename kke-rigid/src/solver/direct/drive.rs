//! A motor in a chain: that of a hinge, a slider or one axis of a six-axis joint.

use crate::joint::{Joint, JointKind, Motor};
use crate::solver::motors;
use crate::solver::problem::Problem;
use kke_core::{Mat3, math};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Drive {
    speed: f32,
    bias_rate: f32,
    /// Of its spring. It is zero for a motor that only holds a speed.
    pub compliance: f64,
    /// The largest impulse of a substep.
    pub most: f64,
    /// The impulse that it gives while it is at that bound, and otherwise zero.
    pub saturated: f64,
}

impl Drive {
    /// Appends those of a joint, in the order of its equations.
    pub fn append(joint: &Joint, problem: &Problem<'_>, drives: &mut Vec<Self>) {
        let (def, substep) = (&joint.def, problem.substep());
        let inverse_load = |axis: usize| {
            let [a, b] = &joint.slots().map(|slot| problem.bodies.at(slot));
            let arms = [(a, 0), (b, 1)]
                .map(|(body, side)| math::rotate(body.rotation, def.frames[side].position - body.mass.center));
            let axes = Mat3::from_quat(math::compose(a.rotation, def.frames[0].rotation));
            match def.kind {
                JointKind::Hinge => motors::hinge_inverse_inertia([a, b], arms, axes.x_axis),
                JointKind::Slider => motors::inverse_mass([a, b]),
                _ => {
                    let arms = [(b.center - a.center).as_vec3() + arms[1], arms[1]];
                    motors::six_axis_inverse_load(def, [a, b], arms, axes, axis)
                }
            }
        };
        let new = |motor: &Motor, axis: usize| {
            let most = f64::from(motor.max_force) * f64::from(substep);
            let (softness, compliance) =
                if motor.hertz > 0.0 { motors::spring(motor, inverse_load(axis), substep) } else { Default::default() };
            Self {
                speed: motor.speed,
                bias_rate: softness.bias_rate,
                compliance: compliance.into(),
                most,
                saturated: 0.0,
            }
        };
        match def.kind {
            JointKind::Hinge | JointKind::Slider => drives.extend(def.motor.as_ref().map(|motor| new(motor, 0))),
            JointKind::SixAxis => drives.extend((0..6).filter_map(|axis| Some(new(def.motor_of(axis)?, axis)))),
            _ => {}
        }
    }

    /// The speed that it aims for, at this distance from its target.
    pub fn target_speed(&self, error: f32) -> f64 {
        f64::from(self.speed - self.bias_rate * error)
    }
}
