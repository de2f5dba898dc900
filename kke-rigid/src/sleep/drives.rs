//! Keeps bodies awake while a motor or a conveyor moves them, however slowly.

use crate::body::{Bodies, BodyArrays};
use crate::joint::{Joint, JointKind};
use crate::manifold::NONE;
use crate::scene::Scene;
use kke_core::{Transform, Vec3, math};

/// What moves slower than this, in m/s or rad/s, has stalled.
const STALLED: f32 = 2e-4;
/// A motor that is this near its target, in metres or radians, has arrived.
const ARRIVED: f32 = 5e-4;

/// Starts the time at rest again for the bodies of each motor that is at work, and for those that a conveyor moves.
pub(crate) fn keep_awake(scene: &mut Scene, state: &BodyArrays<'_>) {
    if scene.bodies.has_finishes {
        for pair in scene.pairs.active.iter().filter(|pair| pair.manifold != NONE) {
            for [belt, load] in [pair.slots, [pair.slots[1], pair.slots[0]]] {
                let is_running = scene.bodies[belt].finish.as_ref().is_some_and(|finish| finish.velocity != Vec3::ZERO);
                if is_running
                    && scene.bodies[load].is_dynamic()
                    && state.velocities[load as usize].linear.length() > STALLED
                {
                    scene.bodies[load].rest_time = 0.0;
                }
            }
        }
    }
    for (id, slots) in scene.joints.awake() {
        if is_working(&scene.joints.arena[id], &Bodies::new(&scene.bodies, state)) {
            for slot in slots {
                if scene.bodies[slot].is_dynamic() {
                    scene.bodies[slot].rest_time = 0.0;
                }
            }
        }
    }
}

fn is_working(joint: &Joint, bodies: &Bodies<'_>) -> bool {
    if joint.def.kind == JointKind::SixAxis {
        return is_any_axis_working(joint, bodies);
    }
    let Some(motor) = joint.def.motor.as_ref().filter(|motor| motor.drives()) else { return false };
    let (state, [a, b]) = (joint.state(bodies), joint.slots().map(|slot| bodies.at(slot).velocity));
    let (spin, slide) = (b.angular.distance(a.angular), b.linear.distance(a.linear));
    let (speed, error) = match joint.def.kind {
        JointKind::Ball => {
            let relative = state.frames[0].local_transform(&state.frames[1]).rotation;
            (spin, math::log(math::compose(relative, math::conjugate(motor.rotation))).length())
        }
        JointKind::Hinge => (spin, 2.0 * libm::sinf(0.5 * (state.position - motor.position))),
        JointKind::Slider | JointKind::Distance => (slide, state.position - motor.position),
        _ => return false,
    };
    speed > STALLED && (motor.speed != 0.0 || error.abs() > ARRIVED)
}

fn is_any_axis_working(joint: &Joint, bodies: &Bodies<'_>) -> bool {
    let (state, [a, b]) = (joint.state(bodies), joint.slots().map(|slot| bodies.at(slot)));
    let [frame, Transform { position: anchor, .. }] = state.frames;
    let rates = [b.velocity_at(anchor) - a.velocity_at(anchor), b.velocity.angular - a.velocity.angular];
    state.six_positions().into_iter().enumerate().any(|(axis, position)| {
        joint.def.motor_of(axis).filter(|motor| motor.drives()).is_some_and(|motor| {
            let has_arrived = motor.speed == 0.0 && joint.def.off_target(axis, position, motor).abs() <= ARRIVED;
            frame.local_vector(rates[axis / 3])[axis % 3].abs() > STALLED && !has_arrived
        })
    })
}
