//! Solving a collision again when its target gave way, so that the striker carries on through it.

use crate::props::loads::Collision;
use kke_core::{
    AnyBody, BodyId, BodyState, Contact, MassProperties, Motion, RigidHost, SoftBodyId, Transform, Vec3, Velocity, math,
};

/// A dynamic body if the step is replayed.
struct Replay {
    velocity: Velocity,
    /// Its kinetic energy then, over that before the step and over that which the host left it.
    gain: f32,
    restored: f32,
    has_pushed_others: bool,
    mass: f32,
    /// Its momentum as the host left it, less that of the replay; `None` if it met something that does not move.
    missing: Option<Vec3>,
}

/// The collisions of the last step.
#[derive(Clone, Debug, Default)]
pub(crate) struct Collisions {
    pub contacts: Vec<Contact>,
    /// Impulses that deformables get back, because what they hit gave way.
    pub refunds: Vec<(SoftBodyId, Vec3)>,
    /// The pairs that have been solved again.
    redone: Vec<[BodyId; 2]>,
    /// The length of the step, in seconds.
    dt: f32,
}

impl Collisions {
    /// Takes in those of a step of `dt` seconds that the host has just made.
    pub fn read(&mut self, host: &dyn RigidHost, dt: f32) {
        self.contacts.clear();
        self.redone.clear();
        self.dt = dt;
        host.contacts(&mut self.contacts);
    }

    /// Takes back from a collision all but the impulse that absorbs this share of its energy.
    ///
    /// Returns the joules that the collision has now taken out of the bodies' motion. `None` if the other body broke
    /// too, and it has been solved again already.
    pub(super) fn redo(
        &mut self,
        host: &mut dyn RigidHost,
        body: BodyId,
        collision: &Collision,
        share: f32,
    ) -> Option<f32> {
        let kept = collision.mass * collision.speed * (1.0 - (1.0 - share).max(0.0).sqrt());
        let whole = 0.5 * collision.mass * collision.speed * collision.speed;
        let Some(AnyBody::Rigid(striker)) = collision.striker else {
            // Anything else gave its impulse outside the host's step, and gets the rest of it back.
            let refund =
                collision.normal * (collision.impulse.min(2.0 * collision.mass * collision.speed) - kept).max(0.0);
            if let Some((state, mass)) = dynamic(host, body) {
                host.set_velocity(body, mass.pushed(state.velocity, -refund, collision.point)).ok();
            }
            self.refunds.extend(collision.striker.and_then(AnyBody::soft).map(|striker| (striker, refund)));
            return Some(whole * share.min(1.0));
        };
        let is_redone = self.redone.contains(&[body, striker]);
        (!is_redone).then(|| self.redo_between(host, [striker, body], collision, kept).unwrap_or(0.0).min(whole))
    }

    /// Puts a bullet that has made a hole at `beyond`, in world space.
    pub(super) fn pass(host: &mut dyn RigidHost, collision: &Collision, beyond: Vec3) {
        let Some(body) = collision.striker.and_then(AnyBody::rigid) else { return };
        if let Some((BodyState { transform, .. }, mass)) = dynamic(host, body) {
            host.set_transform(body, Transform::new(transform.position + beyond - mass.center, transform.rotation))
                .ok();
        }
    }

    /// Returns the energy that the pair has lost since the step began, unless the host's answer stands.
    fn redo_between(
        &mut self,
        host: &mut dyn RigidHost,
        pair: [BodyId; 2],
        collision: &Collision,
        kept: f32,
    ) -> Option<f32> {
        let ([striker, body], impulse) = (pair, collision.normal * kept);
        let replays = [
            self.replay(host, striker, body, (-impulse, collision.point)),
            self.replay(host, body, striker, (impulse, collision.point)),
        ];
        self.redone.push(pair);
        let sum = |of: fn(&Replay) -> f32| replays.iter().flatten().map(of).sum::<f32>();
        let whole = 0.5 * collision.mass * collision.speed * collision.speed;
        // A striker that was itself being pushed would shoot off. And what third bodies took from the full collision
        // stays with them, so the pair cannot have it back too.
        let (gain, restored) = (sum(|replay| replay.gain), sum(|replay| replay.restored));
        let is_crowded = replays.iter().flatten().any(|replay| replay.has_pushed_others);
        let unspent = whole
            * (1.0 - kept / (collision.mass * collision.speed))
            * (1.0 - kept / (collision.mass * collision.speed));
        if gain > 0.01 * whole || is_crowded && restored > 1.5 * unspent + 0.01 * whole {
            return None;
        }
        // A host's report of its impulses may be an estimate, but the pair's momentum is exact.
        let drift = match &replays {
            [Some(a), Some(b)] => a.missing.zip(b.missing).map(|(first, second)| (first + second) / (a.mass + b.mass)),
            _ => None,
        };
        let spin = drift.and_then(|_| spin_of(host, pair)).map(|(spin, _)| spin);
        for (body, replay) in pair.into_iter().zip(replays) {
            let Some(Replay { velocity: Velocity { linear, angular }, .. }) = replay else { continue };
            host.set_velocity(body, Velocity::new(linear + drift.unwrap_or_default(), angular)).ok();
        }
        spin.into_iter().for_each(|spin| set_spin(host, pair, spin));
        // A second break of either body in this step must find the collision as it now stands.
        self.contacts.retain(|contact| !pair.iter().all(|body| contact.bodies.contains(body)));
        self.contacts.push(Contact::new(pair, collision.point, collision.normal).with_impulse(impulse));
        Some(if is_crowded { (whole - restored).min(-gain) } else { -gain }.max(0.0))
    }

    /// The step again, with one impulse in place of the contacts with `partner`.
    ///
    /// What other dynamic bodies gave stays, which keeps momentum. What the ground gave goes, since it
    /// answered the full hit.
    fn replay(
        &self,
        host: &dyn RigidHost,
        body: BodyId,
        partner: BodyId,
        (impulse, point): (Vec3, Vec3),
    ) -> Option<Replay> {
        let ((state, mass), mut has_pushed_others) = (dynamic(host, body)?, false);
        let (mut velocity, mut is_free) = (mass.pushed(state.velocity_before, impulse, point), true);
        let own = self.contacts.iter().filter(|contact| contact.bodies.contains(&body));
        for contact in own.map(|contact| contact.onto(body)).filter(|contact| contact.bodies[0] != partner) {
            let other = contact.bodies[0];
            let is_redone = self.redone.contains(&[other, body]) || self.redone.contains(&[body, other]);
            if is_redone || host.state(other).is_ok_and(|other| other.motion == Motion::Dynamic) {
                velocity = mass.pushed(velocity, contact.impulse, contact.point);
                has_pushed_others |= !is_redone && contact.impulse != Vec3::ZERO;
            } else {
                is_free = false;
            }
        }
        let fall = if is_free { host.gravity() * self.dt } else { Vec3::ZERO };
        let energy = |velocity: Velocity| mass.kinetic_energy(&Velocity::new(velocity.linear + fall, velocity.angular));
        let gain = energy(velocity) - energy(state.velocity_before);
        let velocity = Velocity::new(velocity.linear + fall, velocity.angular);
        let missing = is_free.then(|| (state.velocity.linear - velocity.linear) * mass.mass);
        let restored = mass.kinetic_energy(&velocity) - mass.kinetic_energy(&state.velocity);
        Some(Replay { velocity, gain, restored, has_pushed_others, mass: mass.mass, missing })
    }
}

/// The angular momentum of two bodies about their common centre, and their mass as one.
fn spin_of(host: &dyn RigidHost, pair: [BodyId; 2]) -> Option<(Vec3, MassProperties)> {
    let bodies = [dynamic(host, pair[0])?, dynamic(host, pair[1])?];
    let whole = MassProperties::combined(bodies.map(|(_, mass)| mass));
    let own = |(state, mass): (BodyState, MassProperties)| mass.angular_momentum(&state.velocity, whole.center);
    Some((bodies.map(own).into_iter().sum(), whole))
}

/// Turns two bodies as one until they have this angular momentum. The host has moved them off their old lines.
fn set_spin(host: &mut dyn RigidHost, pair: [BodyId; 2], wanted: Vec3) {
    let Some((spin, whole)) = spin_of(host, pair) else { return };
    let turn = math::inverse_or_zero(whole.inertia) * (wanted - spin);
    for body in pair {
        let Some((BodyState { velocity, .. }, mass)) = dynamic(host, body) else { continue };
        let linear = velocity.linear + turn.cross(mass.center - whole.center);
        host.set_velocity(body, Velocity::new(linear, velocity.angular + turn)).ok();
    }
}

/// A dynamic body's state, and its mass in world space.
fn dynamic(host: &dyn RigidHost, body: BodyId) -> Option<(BodyState, MassProperties)> {
    let state = host.state(body).ok().filter(|state| state.motion == Motion::Dynamic)?;
    Some((state, host.mass_properties(body).ok()?.transformed(&state.transform)))
}
