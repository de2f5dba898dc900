//! Divides a long step, as after a hitch, into parts that the solver can take. To the game it is still one step.

use super::report::StepReport;
use crate::body::{BodyRecord, Slot};
use crate::scene::Scene;
use kke_core::glam::DVec3;
use kke_core::{Contact, Quat, Vec3, Velocity};

/// A step of up to this many seconds is taken whole, so that a game at 30 Hz pays for no more than it asked.
const LONGEST_WHOLE: f32 = 0.035;
const PARTS_PER_SECOND: f32 = 60.0;

pub(super) fn parts(dt: f32) -> u32 {
    if dt <= LONGEST_WHOLE { 1 } else { (dt * PARTS_PER_SECOND - 1e-3).ceil() as u32 }
}

/// What the game asked of a body for the whole step.
#[derive(Clone, Copy, Debug)]
struct Request {
    slot: Slot,
    force: Vec3,
    torque: Vec3,
    stops_after_step: bool,
}

/// A body's state before the first part that moved it.
#[derive(Clone, Copy, Debug)]
struct Start {
    slot: Slot,
    center: DVec3,
    rotation: Quat,
    velocity: Velocity,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Division {
    requests: Vec<Request>,
    /// Sorted by slot.
    starts: Vec<Start>,
    whole: StepReport,
}

impl Division {
    pub fn begin(&mut self, scene: &mut Scene) {
        scene.sort_awake();
        let request = |&slot: &Slot| {
            let BodyRecord { force, torque, stops_after_step, .. } = scene.bodies[slot];
            Request { slot, force, torque, stops_after_step }
        };
        self.requests.clear();
        self.requests.extend(scene.awake.slots.iter().map(request));
        self.starts.clear();
        self.whole.clear();
    }

    /// Applies the forces again, since each part clears them.
    pub fn before_part(&self, scene: &mut Scene, is_last: bool) {
        for request in &self.requests {
            let body = &mut scene.bodies[request.slot];
            if body.is_awake {
                (body.force, body.torque, body.stops_after_step) =
                    (request.force, request.torque, request.stops_after_step && is_last);
            }
        }
    }

    pub fn after_part(&mut self, scene: &Scene, part: &StepReport) {
        let known = self.starts.len();
        for body in part.moved.iter().map(|id| &scene.bodies.items[id.index()]) {
            if self.starts[..known].binary_search_by_key(&body.slot(), |start| start.slot).is_err() {
                let (center, rotation, velocity) = (body.center_before, body.rotation_before, body.velocity_before);
                self.starts.push(Start { slot: body.slot(), center, rotation, velocity });
            }
        }
        self.starts.sort_unstable_by_key(|start| start.slot);
        self.whole.contacts.extend_from_slice(&part.contacts);
        self.whole.was_too_fast |= part.was_too_fast;
        self.whole.was_not_finite |= part.was_not_finite;
    }

    /// Replaces the last part's report by that of the whole step.
    pub fn end(&mut self, scene: &mut Scene, report: &mut StepReport) {
        for start in &self.starts {
            let body = &mut scene.bodies[start.slot];
            self.whole.moved.push(body.id);
            if body.is_awake {
                (body.center_before, body.rotation_before, body.velocity_before) =
                    (start.center, start.rotation, start.velocity);
            }
        }
        merge(&mut self.whole.contacts);
        std::mem::swap(report, &mut self.whole);
    }
}

/// Adds up the contacts that one patch gave in different parts.
fn merge(contacts: &mut Vec<Contact>) {
    contacts.sort_by_key(|contact| contact.bodies);
    let mut kept = 0;
    for at in 0..contacts.len() {
        let next = contacts[at];
        let mut of_pair = contacts[..kept].iter_mut().rev().take_while(|earlier| earlier.bodies == next.bodies);
        match of_pair.find(|earlier| earlier.normal.dot(next.normal) > 0.99) {
            Some(earlier) => {
                earlier.impulse += next.impulse;
                earlier.approach_speed = earlier.approach_speed.max(next.approach_speed);
                (earlier.point, earlier.triangle) = (next.point, next.triangle);
            }
            None => (contacts[kept], kept) = (next, kept + 1),
        }
    }
    contacts.truncate(kept);
}
