//! What happened in the last step.

use crate::joint::JointId;
use crate::vehicle::VehicleId;
use kke_core::{BodyId, Contact, Vec3};

kke_core::handle!(
    /// Names a rope.
    RopeId,
    "rope"
);

/// Something that happened in a step, or through an edit before it. A body that it names may since have been removed.
///
/// Contact events are for pairs in which a body [reports contacts](kke_core::BodyDef::reports_contacts).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum RigidEvent {
    /// Two bodies began to touch.
    ContactBegan([BodyId; 2]),
    /// Two bodies parted, or one was removed. Falling asleep ends no contact.
    ContactEnded([BodyId; 2]),
    /// Two bodies met at [`hit_speed`](crate::RigidSettings::hit_speed) or more.
    Hit(Contact),
    /// A body began to overlap a sensor.
    #[non_exhaustive]
    SensorEntered {
        /// The sensor.
        sensor: BodyId,
        /// What entered it.
        body: BodyId,
    },
    /// A body left a sensor, or one of the two was removed.
    #[non_exhaustive]
    SensorLeft {
        /// The sensor.
        sensor: BodyId,
        /// What left it.
        body: BodyId,
    },
    /// A dynamic body fell asleep.
    FellAsleep(BodyId),
    /// A sleeping body woke.
    Woke(BodyId),
    /// An inactive body became dynamic.
    Activated(BodyId),
    /// A joint was overloaded, and is gone.
    #[non_exhaustive]
    JointBroke {
        /// Its handle, now stale.
        joint: JointId,
        /// The bodies that it held.
        bodies: [BodyId; 2],
    },
    /// A wheel has left its vehicle.
    #[non_exhaustive]
    WheelCameOff {
        /// The vehicle.
        vehicle: VehicleId,
        /// The wheel's place among its wheels.
        wheel: u32,
        /// The body that it is now. Draw the wheel's mesh at its transform.
        body: BodyId,
    },
    /// A rope has snapped or been cut, or has been torn from a tie.
    #[non_exhaustive]
    RopeParted {
        /// The rope.
        rope: RopeId,
        /// Where, in world space.
        point: Vec3,
    },
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Events {
    /// Those of the last step.
    pub published: Vec<RigidEvent>,
    /// Those since, which the next step publishes.
    pub pending: Vec<RigidEvent>,
}

impl Events {
    pub fn push(&mut self, event: RigidEvent) {
        self.pending.push(event);
    }

    pub fn publish(&mut self) {
        std::mem::swap(&mut self.published, &mut self.pending);
        self.pending.clear();
    }
}
