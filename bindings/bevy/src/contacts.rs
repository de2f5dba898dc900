//! Telling the game what touches what.

use crate::convert::ToBevy;
use crate::error::announce;
use crate::links::Part;
use crate::{Physics, PhysicsMaterial};
use bevy::prelude::*;
use kke::core::BodyId;
use kke::rigid::RigidEvent;

/// Has a body, a prop, a ragdoll or a character get [`CollisionStart`], [`CollisionEnd`] and [`Impact`]. A
/// [`Sensor`](crate::Sensor) gets the first two without it.
///
/// Each is a message and an entity event. If both sides of a contact ask, each gets its own.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default)]
pub struct CollisionEventsEnabled;

macro_rules! contact_event {
    ($(#[$doc:meta])* $name:ident { $($fields:tt)* }) => {
        $(#[$doc])*
        #[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct $name {
            /// The body, prop, ragdoll, character or sensor that asked for events.
            pub entity: Entity,
            /// The one that it met.
            pub other: Entity,
            /// The piece, bone or static collider of `entity` that took part, or else `entity` again.
            pub part: Entity,
            /// The same for `other`.
            pub other_part: Entity,
            $($fields)*
        }
    };
}

contact_event! {
    /// Two things began to touch, or one entered a sensor.
    CollisionStart {}
}

contact_event! {
    /// Two things parted, or one of them is gone. Falling asleep ends no contact.
    CollisionEnd {}
}

contact_event! {
    /// Two things met at 1 m/s or more: the moment for a sound.
    Impact {
        /// Where, in world space.
        pub point: Vec3,
        /// A unit vector from `other` into `entity`.
        pub normal: Vec3,
        /// What `entity` received in the step, in N·s.
        pub impulse: Vec3,
        /// How fast the two were closing, in m/s.
        pub speed: f32,
        /// What `other` is made of there. `None` if it was gone by the end of the step.
        pub material: Option<PhysicsMaterial>,
        /// The triangle that was pressed deepest, if either is a mesh or a height field.
        pub triangle: Option<u32>,
    }
}

/// One of two things that touch, as it was when they met. Its body may be gone by the time that they part.
#[derive(Clone, Copy)]
pub(crate) struct Side {
    part: Part,
    listens: bool,
}

impl Physics {
    /// What an entity touches, or what is inside a sensor. It or the other must ask for events. A thing that touches
    /// with several parts is listed once for each.
    pub fn touching(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        let sides = self.links.touching.values().flat_map(|&[a, b]| [(a.part, b.part), (b.part, a.part)]);
        sides.filter(move |(own, _)| own.owner == entity || own.entity == entity).map(|(_, other)| other.owner)
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.add_message::<CollisionStart>().add_message::<CollisionEnd>().add_message::<Impact>();
}

/// For each side that listens: its index, and the entities as events list them.
fn listeners(sides: [Side; 2]) -> impl Iterator<Item = (usize, [Entity; 4])> {
    (0..2).filter(move |&own| sides[own].listens).map(move |index| {
        let (own, other) = (sides[index].part, sides[1 - index].part);
        (index, [own.owner, other.owner, own.entity, other.entity])
    })
}

pub(crate) fn announce_contacts(
    mut physics: ResMut<Physics>,
    enabled: Query<(), With<CollisionEventsEnabled>>,
    mut commands: Commands,
) {
    let Physics { world, links, .. } = &mut *physics;
    let key = |[a, b]: [BodyId; 2]| [a.min(b), a.max(b)];
    // Pieces always report their contacts, and rubble has many.
    let is_unheard = enabled.is_empty();
    for event in world.rigid_events() {
        let sides = |bodies: [BodyId; 2], sensor: Option<BodyId>| {
            let side = |body: BodyId| {
                let part = links.part_of(world, body.into())?;
                let reports = links.bodies.get(&part.entity).is_some_and(|link| link.reports_contacts());
                let listens =
                    reports || sensor == Some(body) || enabled.contains(part.owner) || enabled.contains(part.entity);
                Some(Side { part, listens })
            };
            Some([side(bodies[0])?, side(bodies[1])?]).filter(|sides| sides.iter().any(|side| side.listens))
        };
        let (mut began, mut ended) = (None, None);
        match *event {
            RigidEvent::ContactBegan(bodies) if !is_unheard => began = sides(bodies, None).map(|it| (bodies, it)),
            RigidEvent::SensorEntered { sensor, body, .. } => {
                began = sides([sensor, body], Some(sensor)).map(|it| ([sensor, body], it));
            }
            RigidEvent::ContactEnded(bodies) => ended = Some(bodies),
            RigidEvent::SensorLeft { sensor, body, .. } => ended = Some([sensor, body]),
            RigidEvent::Hit(contact) if !is_unheard => {
                for (own, [entity, other, part, other_part]) in
                    sides(contact.bodies, None).into_iter().flat_map(listeners)
                {
                    let felt = contact.onto(contact.bodies[own]);
                    let [point, normal, impulse] = [felt.point, felt.normal, felt.impulse].map(ToBevy::to_bevy);
                    let (speed, triangle) = (felt.approach_speed, contact.triangle);
                    let material = world.materials_of_contact(&contact).ok().map(|both| PhysicsMaterial(both[1 - own]));
                    announce(
                        &mut commands,
                        Impact { entity, other, part, other_part, point, normal, impulse, speed, material, triangle },
                    );
                }
            }
            _ => {}
        }
        if let Some((bodies, sides)) = began
            && links.touching.insert(key(bodies), sides).is_none()
        {
            for (_, [entity, other, part, other_part]) in listeners(sides) {
                announce(&mut commands, CollisionStart { entity, other, part, other_part });
            }
        }
        let parted = ended.and_then(|bodies| links.touching.remove(&key(bodies)));
        for (_, [entity, other, part, other_part]) in parted.into_iter().flat_map(listeners) {
            announce(&mut commands, CollisionEnd { entity, other, part, other_part });
        }
    }
}
