//! One pair of bodies, and which bodies may form one.

use crate::body::{Bodies, Body, BodyRecord, Slot};
use crate::events::{Events, RigidEvent};
use crate::manifold::NONE;
use kke_core::{BodyId, Motion, Shape, Vec3};

/// How a body moved in the last step and is set to move in the next. Turning counts by how far its surface goes.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(32))]
pub(crate) struct StepMotion {
    pub shift: Vec3,
    pub turn: f32,
    pub velocity: Vec3,
    pub turn_speed: f32,
}

impl StepMotion {
    /// For a body that has not moved yet.
    #[inline]
    pub fn ahead_of(body: &Body) -> Self {
        let turn_speed = body.extent.sweep(body.velocity.angular, 1.0, body.rotation);
        Self { velocity: body.velocity.linear, turn_speed, ..Self::default() }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pair {
    /// The larger body, and the smaller.
    pub slots: [Slot; 2],
    /// Motion along this uses up the slack; where it is zero, any motion does.
    pub axis: Vec3,
    /// How far the bodies may still move, in metres, before the narrow phase must run again.
    pub slack: f32,
    /// The first manifold of its chain, or `NONE`.
    pub manifold: u32,
    pub is_sensor: bool,
    pub second_is_sensor: bool,
    pub reports: bool,
    /// Whether a begin event is waiting for its end.
    pub has_begun: bool,
    /// Set for two copies of a compound that were put at one point, until they have parted. Their parts would hook into
    /// each other, so they collide as their boxes.
    pub is_tangled: bool,
}

impl Pair {
    pub const STALE: f32 = -1.0;

    pub fn new([first, second]: [Slot; 2], bodies: &Bodies<'_>) -> Self {
        let [a, b] = [first, second].map(|slot| bodies.record(slot));
        let slots = if is_larger(a, b) { [first, second] } else { [second, first] };
        Self {
            slots,
            second_is_sensor: bodies.record(slots[1]).is_sensor,
            axis: Vec3::ZERO,
            slack: Self::STALE,
            manifold: NONE,
            is_sensor: a.is_sensor || b.is_sensor,
            reports: a.reports_contacts || b.reports_contacts,
            has_begun: false,
            is_tangled: are_tangled(slots, bodies),
        }
    }

    pub fn key(&self) -> [Slot; 2] {
        let [a, b] = self.slots;
        [a.min(b), a.max(b)]
    }

    /// Leaves it for the narrow phase of a later step, however the bodies move.
    pub fn postpone(&mut self) {
        (self.axis, self.slack) = (Vec3::ZERO, Self::STALE);
    }

    pub fn stale_if(self, is_stale: bool) -> Self {
        Self { slack: if is_stale { Self::STALE } else { self.slack }, ..self }
    }

    pub fn has_history(&self) -> bool {
        self.manifold != NONE || self.has_begun
    }

    /// Sends the event for the pair's begin or end, if `touching` is a change.
    #[inline]
    pub fn set_touching(&mut self, touching: bool, id: impl Fn(Slot) -> BodyId, events: &mut Events) {
        if std::mem::replace(&mut self.has_begun, touching) == touching {
            return;
        }
        let bodies = self.slots.map(id);
        let [sensor, body] = if self.second_is_sensor { [bodies[1], bodies[0]] } else { bodies };
        events.push(match (self.is_sensor, touching) {
            (true, true) => RigidEvent::SensorEntered { sensor, body },
            (true, false) => RigidEvent::SensorLeft { sensor, body },
            (false, true) => RigidEvent::ContactBegan(bodies),
            (false, false) => RigidEvent::ContactEnded(bodies),
        });
    }

    /// Spends the last step's motion, and tells whether too little is left for the next.
    #[inline]
    pub fn spend_slack(&mut self, [a, b]: [&StepMotion; 2], dt: f32) -> bool {
        let any_direction = f32::from(self.axis == Vec3::ZERO);
        let closing = |motion: Vec3| any_direction * motion.length() - self.axis.dot(motion);
        self.slack -= closing(b.shift - a.shift) + a.turn + b.turn;
        let ahead = closing(b.velocity - a.velocity);
        self.slack < ((if ahead > 0.0 { ahead } else { 0.0 }) + a.turn_speed + b.turn_speed) * dt
    }
}

/// The larger body of a pair is the frame in which its contacts are found.
pub(crate) fn is_larger(a: &BodyRecord, b: &BodyRecord) -> bool {
    let size = |body: &BodyRecord, other: &BodyRecord| {
        (is_surface_or_half_space(&body.shape), body.extent.outer_radius, other.id.index())
    };
    size(a, b) > size(b, a)
}

fn are_tangled(slots: [Slot; 2], bodies: &Bodies<'_>) -> bool {
    let [a, b] = slots.map(|slot| bodies.record(slot));
    let are_compounds = matches!((&a.shape, &b.shape), (Shape::Compound(_), Shape::Compound(_)));
    let distance = || bodies.at(slots[0]).center.distance(bodies.at(slots[1]).center) as f32;
    are_compounds
        && a.is_dynamic()
        && b.is_dynamic()
        && distance() < 0.1 * b.margin()
        && a.shape.bounds() == b.shape.bounds()
}

fn is_surface_or_half_space(shape: &Shape) -> bool {
    matches!(shape, Shape::HalfSpace { .. } | Shape::Surface(_))
}

/// Whether two bodies can touch, joints aside.
pub(crate) fn can_collide(a: &BodyRecord, b: &BodyRecord) -> bool {
    let wanted = if a.is_sensor || b.is_sensor {
        let sensed = if a.is_sensor { b } else { a };
        !sensed.is_sensor && sensed.motion != Motion::Static
    } else {
        a.is_movable() || b.is_movable()
    };
    wanted && a.groups.meets(b.groups) && !(is_surface_or_half_space(&a.shape) && is_surface_or_half_space(&b.shape))
}
