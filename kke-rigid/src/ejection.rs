//! Catches the bodies that the solver has shot out from between others.
//!
//! A light body in a tight pinch bears impulses thousands of times its momentum. The solver balances them only roughly,
//! and what is left over would send it off like a bullet. So no body may gain much more speed than its contacts had.

use crate::body::{Bodies, BodiesMut, Body, Slot};
use crate::manifold::NONE;
use crate::pairs::Pairs;
use crate::settings::RigidSettings;
use kke_core::{Velocity, math};

/// A smaller change of velocity in one step, in m/s, is not looked into.
pub(crate) const JOLT: f32 = 6.0;
/// A hit gives up to 1.5 times the speed of the striker's tip, which on a rod is 1.7 times the mean.
const GAIN: f32 = 3.0;
/// Above this restitution a hit can pass through bodies and leave them still, so nothing is known.
const ELASTIC: f32 = 0.5;

#[derive(Clone, Copy, Debug)]
struct Suspect {
    slot: Slot,
    /// In m/s: what it has, and the most that it can rightly have.
    speed: f32,
    limit: f32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Ejections {
    /// Sorted by slot.
    suspects: Vec<Suspect>,
    /// The suspects' touching pairs, each with the suspect first.
    touches: Vec<[Slot; 2]>,
}

impl Ejections {
    /// Finds which of the `jolted` bodies, in the order of their slots, are faster than any contact explains.
    pub fn find(
        &mut self,
        jolted: impl Iterator<Item = Slot>,
        bodies: &Bodies<'_>,
        pairs: &Pairs,
        settings: &RigidSettings,
        dt: f32,
    ) {
        let Self { suspects, touches } = self;
        let unaided = |body: &Body| {
            let fall = settings.gravity.length() * body.gravity_scale.abs() * dt;
            mean_speed(body, body.velocity_before) + fall + 2.0 * settings.max_push_speed
        };
        suspects.clear();
        suspects.extend(jolted.map(|slot| bodies.at(slot)).filter_map(|body| {
            let (speed, limit) = (mean_speed(&body, body.velocity), unaided(&body));
            (speed > limit).then(|| Suspect { slot: body.slot(), speed, limit })
        }));
        if suspects.is_empty() {
            return;
        }
        let place = |suspects: &[Suspect], slot: Slot| suspects.binary_search_by_key(&slot, |it| it.slot).ok();
        let touching = pairs.active.iter().filter(|pair| pair.manifold != NONE).map(|pair| pair.slots);
        touches.clear();
        touches.extend(touching.flat_map(|[a, b]| [[a, b], [b, a]]).filter(|&[own, _]| place(suspects, own).is_some()));

        // A hit passes along a row of bodies in one step, so each that is cleared may clear the next.
        let mut count = usize::MAX;
        while suspects.len() < std::mem::replace(&mut count, suspects.len()) {
            for &[own, other] in &*touches {
                let Some(at) = place(suspects, own) else { continue };
                let given = given_speed(&bodies.at(other), &bodies.at(own), place(suspects, other).is_none());
                suspects[at].limit = suspects[at].limit.max(unaided(&bodies.at(own)) + given);
            }
            suspects.retain(|suspect| suspect.speed > suspect.limit);
        }
    }

    /// Slows those bodies down, takes back as much of their last step, and tells `on_moved` of each.
    pub fn undo(&self, bodies: &mut BodiesMut<'_>, mut on_moved: impl FnMut(Slot)) {
        for &Suspect { slot, speed, limit } in &self.suspects {
            let (body, share) = (bodies.at_mut(slot), limit / speed);
            *body.center = body.center_before + (*body.center - body.center_before) * f64::from(share);
            *body.rotation = math::nlerp(body.rotation_before, *body.rotation, share);
            *body.velocity = Velocity::new(body.velocity.linear * share, body.velocity.angular * share);
            on_moved(slot);
        }
    }
}

/// The root mean square over its mass, so that spin counts too.
fn mean_speed(body: &Body, velocity: Velocity) -> f32 {
    let (frame, roots) = body.spin_frame();
    let spin = math::unrotate(frame, velocity.angular) * roots;
    (velocity.linear.length_squared() + spin.length_squared() / body.mass.mass).sqrt()
}

/// The most speed that `striker` can give. If it `is_cleared`, it may also have passed on a hit that it took in this step.
fn given_speed(striker: &Body, struck: &Body, is_cleared: bool) -> f32 {
    if striker.material.restitution.max(struck.material.restitution) > ELASTIC {
        return f32::MAX;
    }
    let (Velocity { linear, angular }, belt) = (striker.velocity_before, striker.surface_velocity().length());
    if !striker.is_dynamic() {
        let lever = (striker.center - struck.center_before).length() as f32 + struck.extent.outer_radius;
        return GAIN * (linear.length() + angular.length() * lever + belt);
    }
    let own = GAIN * (mean_speed(striker, striker.velocity_before) + belt);
    let passed_on = if is_cleared { 2.0 * mean_speed(striker, striker.velocity) } else { 0.0 };
    own.max(passed_on) * striker.mass.mass / (striker.mass.mass + struck.mass.mass)
}
