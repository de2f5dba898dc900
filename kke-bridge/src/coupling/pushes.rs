//! Handing the host what the deformables did to its bodies.

use super::Coupling;
use super::mirrors::Mirror;
use kke_core::{BodyId, Motion, Result, RigidHost, Transform, Vec3};
use kke_fem::{ShapeDef, SoftWorld};

/// A body is moved out of a deformable once the overlap would be undone by this much, in metres.
const LEAST_SHOVE: f32 = 2e-4;

/// What deformables gave one rigid body in a step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SoftPush {
    pub body: BodyId,
    /// In N·s.
    pub impulse: Vec3,
    /// How much of its size is new since the last step, in N·s.
    pub blow: f32,
    /// The point of its line of action that is nearest to the body's centre.
    pub through: Vec3,
}

impl Coupling {
    /// Passes the impulses on, after the deformables have stepped and before the host does.
    pub fn push_back(&mut self, host: &mut dyn RigidHost, soft: &SoftWorld, dt: f32) {
        self.pushes.clear();
        for mirror in &mut self.mirrors {
            let Ok(def) = soft.shape(mirror.shape) else { continue };
            let given = soft.shape_impulses().binary_search_by_key(&mirror.shape, |given| given.shape).ok();
            let push = given.map(|at| [soft.shape_impulses()[at].linear, soft.shape_impulses()[at].angular]);
            let push = push.unwrap_or_default().map(|part| part * self.settings.push_scale);
            let center = mirror.state.transform.point(def.mass.map_or(Vec3::ZERO, |mass| mass.center));
            let lasting = lasting_share(mirror.last_push[0], push[0]);
            if push[0] != Vec3::ZERO {
                let through = center + push[0].cross(push[1]) / push[0].length_squared();
                self.pushes.push(SoftPush {
                    body: mirror.body,
                    impulse: push[0],
                    blow: push[0].length() * (1.0 - lasting),
                    through,
                });
                mirror.was_pushed = true;
            }
            if mirror.state.motion == Motion::Dynamic && mirror.was_pushed {
                // A push that the host refuses is not finite, and is better lost.
                if soft.is_shape_asleep(mirror.shape) != Ok(true) {
                    deliver(host, mirror, def, push, lasting, dt).ok();
                } else if mirror.state.awake {
                    host.put_to_sleep(mirror.body).ok();
                }
            }
            mirror.last_push = push;
        }
    }
}

/// What was there in the last step too is a force, and only the rest a blow. A host with substeps
/// would let a blow that merely carries a body's weight lift it a little in every step.
fn lasting_share(last: Vec3, now: Vec3) -> f32 {
    let share = 2.0 * last.dot(now) / now.length_squared();
    if share > 0.0 { share.min(1.0) } else { 0.0 }
}

fn deliver(
    host: &mut dyn RigidHost,
    mirror: &Mirror,
    after: &ShapeDef,
    push: [Vec3; 2],
    lasting: f32,
    dt: f32,
) -> Result<()> {
    let (Some(mass), Mirror { body, state, last_push, .. }) = (after.mass, *mirror) else { return Ok(()) };
    if push == [Vec3::ZERO; 2] && last_push == push {
        return Ok(());
    }
    let [blow, twist] = push.map(|part| part * (1.0 - lasting));
    host.set_velocity(body, mass.transformed(&state.transform).kicked(state.velocity, blow, twist))?;
    host.apply_wrench(body, push[0] * (lasting / dt), push[1] * (lasting / dt), dt)?;

    // Overlaps are undone by moving the mirror, which no impulse tells of.
    let shove = after.transform.point(mass.center) - state.transform.point(mass.center) - after.velocity.linear * dt;
    if shove.length() > LEAST_SHOVE {
        host.set_transform(body, Transform::new(state.transform.position + shove, state.transform.rotation))?;
    }
    Ok(())
}
