//! Handing the host what the deformables did to its bodies.

use super::mirrors::{Mirror, Mirrors};
use super::stand_ins::contacts_of;
use kke_core::{AnyBody, BodyId, Motion, Result, RigidHost, Transform, Vec3};
use kke_fem::{ShapeDef, SoftWorld};
use kke_fracture::Islands;

/// A body is moved out of a deformable once the overlap would be undone by this much, in metres.
const LEAST_CORRECTION: f32 = 2e-4;
/// The most that a body is pressed against its supports in the host, in N per kg of the mass that it is solved with.
const MOST_BORNE: f32 = 60.0;
/// The same for a jointed body that is not stiffened. Above this, joints stretch so far that they throw the load off.
const MOST_BORNE_BY_JOINTS: f32 = 200.0;

/// What one deformable or cloth gave one rigid body in a step, over one patch of contact.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SoftPush {
    pub body: BodyId,
    pub by: AnyBody,
    /// The centre of pressure, in the rigid body's frame, since the host moves that before the push is read.
    pub local_point: Vec3,
    /// Into the rigid body.
    pub normal: Vec3,
    /// In N·s.
    pub impulse: Vec3,
    /// In m/s.
    pub approach_speed: f32,
}

/// An impulse and an angular impulse about the centre of mass.
type Wrench = [Vec3; 2];

#[derive(Clone, Debug, Default)]
pub(crate) struct Pushes {
    /// What deformables gave rigid bodies in the last step, sorted by body.
    pub list: Vec<SoftPush>,
    /// The groups of mirrors that lean on each other, and the share of its load that each passes on.
    stacks: Islands,
    shares: Vec<f32>,
    /// The impulse with which each leans on what is not in it.
    outside: Vec<Vec3>,
    /// What each mirror passed on to its supports, and its mass, if it is dynamic.
    loads: Vec<Option<(Vec3, f32)>>,
}

impl Pushes {
    /// Gives each mirror's body `scale` times what the deformables gave the mirror.
    pub fn hand_to_host(
        &mut self,
        host: &mut dyn RigidHost,
        soft: &mut SoftWorld,
        mirrors: &mut Mirrors,
        scale: f32,
        dt: f32,
    ) {
        self.list.clear();
        self.share_loads(host, soft, mirrors, dt);
        let (stacks, shares) = (&self.stacks, &self.shares);
        for (mirror, &stack) in mirrors.list.iter_mut().zip(stacks.labels()) {
            let push = mirror.push(soft).map(|part| part * scale);
            if push[0] != Vec3::ZERO {
                self.list.extend(mirror.patches(soft, scale));
                mirror.was_pushed = true;
            }
            if soft.is_shape_asleep(mirror.shape) == Ok(true) && mirror.was_pushed && mirror.state.awake {
                host.put_to_sleep(mirror.body).ok();
                // A body that must stay awake needs the deformables to go on carrying it.
                if host.state(mirror.body).is_ok_and(|state| state.awake && state.motion == Motion::Dynamic) {
                    soft.wake_shape(mirror.shape).ok();
                }
            }
            let Ok(after) = soft.shape(mirror.shape) else { continue };
            let (share, is_touched) = (shares[stack as usize], push[0] != Vec3::ZERO || mirror.last_push != Vec3::ZERO);
            let is_moved = soft.is_shape_asleep(mirror.shape) == Ok(false) && (is_touched || share < 1.0);
            if let Some(net) = mirror.net(soft, after, dt).filter(|_| is_moved) {
                let total = [0, 1].map(|part| (net[part] * scale).lerp(push[part], share));
                // A push that the host refuses is not finite, and is better lost.
                mirror.deliver(host, after, total, scale, dt).ok();
            }
            mirror.last_push = push[0];
        }
    }

    /// Finds how much of its load each stack of mirrors passes on to the host's own contacts and joints.
    ///
    /// Those are springs as stiff as the bodies are heavy, and a light crate would be pressed into the ground. So the host
    /// is asked to stiffen the body. If it cannot, it gets only the motion that the mirror's supports have left.
    fn share_loads(&mut self, host: &mut dyn RigidHost, soft: &SoftWorld, mirrors: &Mirrors, dt: f32) {
        let Self { stacks, shares, outside, loads, .. } = self;
        let count = stacks.find(mirrors.list.len(), mirrors.leanings.iter().copied());
        shares.clear();
        shares.resize(count, 1.0);
        outside.clear();
        outside.resize(count, Vec3::ZERO);
        loads.clear();
        loads.extend(mirrors.list.iter().map(|mirror| mirror.load(soft, dt)));
        for (load, &stack) in loads.iter().zip(stacks.labels()) {
            outside[stack as usize] += load.map_or(Vec3::ZERO, |load| load.0);
        }
        for (at, (mirror, &stack)) in mirrors.list.iter().zip(stacks.labels()).enumerate() {
            let Some((load, mass)) = loads[at] else { continue };
            let borne = load.length().min(mirror.push(soft)[0].length()) / dt;
            // A stack that flies free bears its load within itself, and more mass would change its momentum.
            let is_held = outside[stack as usize].length() > 0.5 * borne * dt;
            if borne > MOST_BORNE * mass && !(is_held && host.stiffen(mirror.body, borne / MOST_BORNE)) {
                let most = if mirrors.is_jointed[at] { MOST_BORNE_BY_JOINTS } else { MOST_BORNE };
                shares[stack as usize] = shares[stack as usize].min(most * mass / borne);
            }
        }
    }
}

impl Mirror {
    /// What deformables gave it.
    fn push(&self, soft: &SoftWorld) -> Wrench {
        let given = soft.shape_impulses();
        given
            .binary_search_by_key(&self.shape, |given| given.shape)
            .map_or_else(|_| Wrench::default(), |at| [given[at].linear, given[at].angular])
    }

    /// The same, patch by patch.
    fn patches(&self, soft: &SoftWorld, scale: f32) -> impl Iterator<Item = SoftPush> {
        contacts_of(soft, self.shape).iter().map(move |contact| SoftPush {
            body: self.body,
            by: contact.body.into(),
            local_point: self.state.transform.local_point(contact.point),
            normal: contact.normal,
            impulse: contact.impulse * scale,
            approach_speed: contact.approach_speed,
        })
    }

    /// What deformables and supports together gave it, if it is dynamic.
    fn net(&self, soft: &SoftWorld, after: &ShapeDef, dt: f32) -> Option<Wrench> {
        let (mass, before) = (after.mass?.transformed(&self.state.transform), self.state.velocity);
        let gained = after.velocity.linear - before.linear - soft.settings().gravity * (after.gravity_scale * dt);
        Some([gained * mass.mass, mass.inertia * (after.velocity.angular - before.angular)])
    }

    /// The impulse that it passed on to its supports, and its mass, if it is dynamic.
    fn load(&self, soft: &SoftWorld, dt: f32) -> Option<(Vec3, f32)> {
        let after = soft.shape(self.shape).ok()?;
        Some((self.push(soft)[0] - self.net(soft, after, dt)?[0], after.mass?.mass))
    }

    /// Gives the change of velocity at once, and the rest of `total` as a force.
    ///
    /// The body then moves through the host's substeps just as its mirror did in one. As a blow alone, a push
    /// that merely carries its weight would lift it a little in every step; as a force alone it would lag.
    fn deliver(&self, host: &mut dyn RigidHost, after: &ShapeDef, total: Wrench, scale: f32, dt: f32) -> Result<()> {
        let (Some(mass), Self { body, state, .. }) = (after.mass, *self) else { return Ok(()) };
        let spread = mass.transformed(&state.transform);
        let blow = (after.velocity.linear - state.velocity.linear) * (mass.mass * scale);
        let twist = spread.inertia * (after.velocity.angular - state.velocity.angular) * scale;
        host.set_velocity(body, spread.kicked(state.velocity, blow, twist))?;
        host.apply_wrench(body, (total[0] - blow) / dt, (total[1] - twist) / dt, dt)?;

        // Overlaps are undone by moving the mirror, which no impulse tells of.
        let correction =
            after.transform.point(mass.center) - state.transform.point(mass.center) - after.velocity.linear * dt;
        if correction.length() > LEAST_CORRECTION && !self.is_settled {
            host.set_transform(body, Transform::new(state.transform.position + correction, state.transform.rotation))?;
        }
        Ok(())
    }
}
