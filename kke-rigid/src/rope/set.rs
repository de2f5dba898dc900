//! A world's ropes, and their part of the step.

use super::links::Rope;
use crate::body::BodyArrays;
use crate::edit::{forces, joints};
use crate::events::{RigidEvent, RopeId};
use crate::joint::JointId;
use crate::query::Queries;
use crate::scene::Scene;
use kke_core::{AIR_DENSITY, Arena, BodyId, Groups, Vec3, Velocity, Wind};

/// A cylinder's drag coefficient.
const DRAG: f32 = 1.2;
/// A load over its strength that lasts this long is no jerk, and snaps a rope. In seconds.
const JERK: f32 = 0.06;

#[derive(Clone, Debug, Default)]
pub(crate) struct Ropes {
    pub all: Arena<RopeId, Rope>,
    pub wind: Wind,
    /// In seconds, for the gusts.
    pub time: f64,
}

/// A rope that is to snap, and the share of the last step's pull that its load is to be given back.
pub(crate) struct Snap {
    rope: RopeId,
    joint: JointId,
    loads: Vec<BodyId>,
    refund: f32,
}

impl Ropes {
    /// Has the wind push on each link in the coming step.
    pub fn blow(&mut self, scene: &mut Scene, state: &BodyArrays<'_>, dt: f32) {
        self.time += f64::from(dt);
        for (_, rope) in self.all.iter().filter(|_| !self.wind.is_calm()) {
            for (&link, half_length) in rope.links.iter().zip(&rope.half_lengths) {
                let Ok(body) = scene.bodies(state).get(link) else { continue };
                let (frame, mass) = (body.transform(), body.mass.mass);
                let across = (self.wind.at(frame.position, self.time) - body.velocity.linear)
                    .reject_from_normalized(frame.vector(Vec3::Y));
                let drag = 0.5 * AIR_DENSITY * DRAG * 4.0 * rope.radius * half_length * across.length();
                // A rope that the wind has not kept moving is sheltered or held, and sleeps on.
                if body.is_awake {
                    forces::apply_weight(scene, link, across * (drag / (1.0 + drag * dt / mass)), Vec3::ZERO).ok();
                }
            }
        }
    }

    /// Finds the ropes that the last step has overloaded. A jerk snaps one only if it has more energy than the rope can take.
    pub fn find_snaps(&mut self, scene: &Scene, queries: &Queries, dt: f32) -> Vec<Snap> {
        let mut snaps = Vec::new();
        for (id, rope) in self.all.iter_mut() {
            let is_awake = rope.links.iter().any(|&link| scene.bodies.get(link).is_ok_and(|link| link.is_awake));
            let tautest = is_awake.then(|| rope.tautest(scene)).flatten();
            let Some((joint, _)) = tautest.filter(|&(_, tension)| tension > rope.strength) else {
                rope.overload = [0.0; 2];
                continue;
            };
            let (loads, left) = (loads_on(rope, scene, queries), rope.toughness - rope.overload[1]);
            let bodies = loads.iter().filter_map(|&body| queries.bodies.get(body).ok());
            let lost = bodies
                .map(|body| 0.5 * body.mass.mass * body.velocity_before.linear.distance_squared(body.velocity.linear));
            let work: f32 = lost.sum();
            rope.overload = [rope.overload[0] + dt, rope.overload[1] + work];
            if work > left || rope.overload[0] > JERK {
                // What is left of the speed that it took is what has the energy that it could not.
                snaps.push(Snap { rope: id, joint, loads, refund: (1.0 - left / work).max(0.0).sqrt() });
            }
        }
        snaps
    }

    pub fn snap(&mut self, scene: &mut Scene, state: &mut BodyArrays<'_>, snap: Snap) {
        for body in snap.loads {
            let Ok(view) = scene.bodies(state).get(body) else { continue };
            let (now, before) = (view.velocity, view.velocity_before);
            let velocity = Velocity::new(
                now.linear.lerp(before.linear, snap.refund),
                now.angular.lerp(before.angular, snap.refund),
            );
            forces::set_velocity(scene, state, body, velocity).ok();
        }
        self.all[snap.rope].overload = [0.0; 2];
        if let Some(event) = part(scene, state, snap.rope, snap.joint) {
            scene.events.published.push(event);
        }
    }

    /// Parts each at the joints that are nearest to where `crossing` gives a share of the way along a link. Returns how many
    /// ropes it parted.
    pub fn cut(
        &self,
        scene: &mut Scene,
        state: &mut BodyArrays<'_>,
        groups: Groups,
        crossing: &dyn Fn([Vec3; 2]) -> Option<f32>,
    ) -> usize {
        let (mut count, mut segments) = (0, Vec::new());
        for (id, rope) in self.all.iter().filter(|(_, rope)| !rope.joints.is_empty()) {
            segments.clear();
            rope.segments(scene, &scene.bodies(state), &mut segments);
            let links =
                rope.links.iter().enumerate().filter_map(|(at, &link)| Some((at, scene.bodies.get(link).ok()?)));
            let joints = Vec::from_iter(links.zip(&segments).filter_map(|((at, link), &ends)| {
                let share = crossing(ends).filter(|_| groups.meets(link.groups))?;
                Some(rope.joints[(at + usize::from(share > 0.5)).clamp(1, rope.joints.len()) - 1])
            }));
            let events = Vec::from_iter(joints.into_iter().filter_map(|joint| part(scene, state, id, joint)));
            count += usize::from(!events.is_empty());
            scene.events.pending.extend(events);
        }
        count
    }
}

fn part(scene: &mut Scene, state: &mut BodyArrays<'_>, rope: RopeId, joint: JointId) -> Option<RigidEvent> {
    let point = scene.joints.arena.get(joint).ok()?.state(&scene.bodies(state)).frames[1].position;
    joints::remove(scene, state, joint).ok().map(|()| RigidEvent::RopeParted { rope, point })
}

/// The dynamic bodies that a rope is tied to or touches.
fn loads_on(rope: &Rope, scene: &Scene, queries: &Queries) -> Vec<BodyId> {
    let mut touches = Vec::new();
    rope.links.iter().for_each(|&link| _ = queries.touches(link, &mut touches));
    let slots = rope.links.iter().filter_map(|&link| scene.bodies.slot(link).ok());
    let tied = slots.flat_map(|slot| scene.joints.of(slot)).map(|(other, _)| scene.bodies[other].id);
    let mut loads = Vec::from_iter(tied.chain(touches.iter().map(|touch| touch.other)));
    loads.sort_unstable();
    loads.dedup();
    loads.retain(|&body| !rope.links.contains(&body) && scene.bodies.get(body).is_ok_and(|body| body.is_dynamic()));
    loads
}
