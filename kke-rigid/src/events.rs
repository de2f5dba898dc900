//! What happened in the last step.

use crate::body::Slot;
use crate::joint::JointId;
use crate::pairs::Pair;
use kke_core::{BodyId, Contact};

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
    SensorEntered {
        /// The sensor.
        sensor: BodyId,
        /// What entered it.
        body: BodyId,
    },
    /// A body left a sensor, or one of the two was removed.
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
    JointBroke {
        /// Its handle, now stale.
        joint: JointId,
        /// The bodies that it held.
        bodies: [BodyId; 2],
    },
}

kke_core::store!(enum RigidEvent {

    0 => ContactBegan(a), 1 => ContactEnded(a), 2 => Hit(a), 3 => SensorEntered { sensor, body }, 4 => SensorLeft { sensor, body }, 5 => FellAsleep(a), 6 => Woke(a), 7 => Activated(a), 8 => JointBroke { joint, bodies }
});

#[derive(Clone, Debug, Default)]
pub(crate) struct Events {
    /// Those of the last step.
    pub published: Vec<RigidEvent>,
    pending: Vec<RigidEvent>,
}

kke_core::store!(Events { published, pending });

impl Events {
    pub fn push(&mut self, event: RigidEvent) {
        self.pending.push(event);
    }

    pub fn publish(&mut self) {
        std::mem::swap(&mut self.published, &mut self.pending);
        self.pending.clear();
    }

    /// Announces a pair's begin or end, if this is one.
    #[inline]
    pub fn set_touching(&mut self, pair: &mut Pair, id: impl Fn(Slot) -> BodyId, touching: bool) {
        if std::mem::replace(&mut pair.has_begun, touching) == touching {
            return;
        }
        let bodies = pair.slots.map(id);
        let [sensor, body] = if pair.second_is_sensor { [bodies[1], bodies[0]] } else { bodies };
        self.push(match (pair.is_sensor, touching) {
            (true, true) => RigidEvent::SensorEntered { sensor, body },
            (true, false) => RigidEvent::SensorLeft { sensor, body },
            (false, true) => RigidEvent::ContactBegan(bodies),
            (false, false) => RigidEvent::ContactEnded(bodies),
        });
    }
}
