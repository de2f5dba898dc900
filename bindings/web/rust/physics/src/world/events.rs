//! What happened in a step.

use super::World;
use crate::boundary::{Fields, Read, Result, Value, Write};
use kke::bridge::{Cause, Event};
use kke::core::{Contact, Vec3};
use kke::fem::SoftEvent;
use kke::rigid::RigidEvent;

words!(Cause: Impact, Overload, Damage, Explosion, Cut, Field, Shatter, Unknown);

impl Write for Event {
    fn write(&self) {
        match self {
            Self::PieceAdded(piece) => tagged!(PieceAdded, piece),
            Self::PieceReshaped(piece) => tagged!(PieceReshaped, piece),
            Self::PieceRetired(piece) => tagged!(PieceRetired, piece),
            Self::PieceRemoved(piece) => tagged!(PieceRemoved, piece),
            Self::Broke(broke) => tagged!(
                Broke, ..broke => prop, piece, point, kind, size, energy, pieces, user_data, cause, instigator, direction
            ),
            Self::PropLost(prop) => tagged!(PropLost, prop),
            Self::ClothTorn(cloth) => tagged!(ClothTorn, cloth),
            Self::SoftBecameRubble { soft, body, .. } => tagged!(SoftBecameRubble, soft, body),
            Self::RubbleBecameSoft { soft, body, .. } => tagged!(RubbleBecameSoft, soft, body),
            Self::SoftRubbleRemoved(body) => tagged!(SoftRubbleRemoved, body),
            _ => tagged!(Unknown),
        }
    }
}

impl Write for SoftEvent {
    fn write(&self) {
        match self {
            Self::Cracked { body, .. } => tagged!(SoftCracked, soft: body),
            Self::Split { parent, piece, .. } => tagged!(SoftSplit, parent, soft: piece),
            Self::AttachmentBroke { attachment, .. } => tagged!(AttachmentBroke, attachment),
            Self::RanAway { body, user_data, .. } => tagged!(SoftRanAway, soft: body, user_data),
            _ => tagged!(Unknown),
        }
    }
}

impl Write for RigidEvent {
    fn write(&self) {
        match self {
            Self::ContactBegan(bodies) => tagged!(ContactBegan, bodies),
            Self::ContactEnded(bodies) => tagged!(ContactEnded, bodies),
            Self::Hit(hit) => tagged!(Hit, ..hit => bodies, point, normal, impulse, approach_speed, triangle),
            Self::SensorEntered { sensor, body, .. } => tagged!(SensorEntered, sensor, body),
            Self::SensorLeft { sensor, body, .. } => tagged!(SensorLeft, sensor, body),
            Self::FellAsleep(body) => tagged!(FellAsleep, body),
            Self::Woke(body) => tagged!(Woke, body),
            Self::Activated(body) => tagged!(Activated, body),
            Self::JointBroke { joint, bodies, .. } => tagged!(JointBroke, joint, bodies),
            Self::RopeParted { rope, point, .. } => tagged!(RopeParted, rope, point),
            Self::WheelCameOff { vehicle, wheel, body, .. } => tagged!(WheelCameOff, vehicle, wheel, body),
            _ => tagged!(Unknown),
        }
    }
}

/// Only what says which materials met is read, so an event will do.
impl Read for Contact {
    fn read(value: Value) -> Result<Self> {
        let mut fields = Fields::of(value)?;
        Ok(Self::new(fields.required("bodies")?, Vec3::ZERO, Vec3::Y).with_triangle(fields.optional("triangle")?))
    }
}

writes!(Contact: |contact| object!(..contact => bodies, point, normal, impulse, approach_speed, triangle));

calls!(
    /// Those of deformables come first, since a fragment must split off before it can become rubble.
    fn events(world: &mut World) {
        let soft = world.soft_events().iter().map(|event| event as &dyn Write);
        Vec::from_iter(soft.chain(world.events().iter().map(|event| event as &dyn Write)))
    }

    fn rigid_events(world: &mut World) {
        world.rigid_events()
    }

    fn materials_of_contact(world: &mut World, contact: Contact) {
        world.materials_of_contact(&contact)?
    }

    fn contacts(world: &mut World) {
        world.contacts()
    }
);
