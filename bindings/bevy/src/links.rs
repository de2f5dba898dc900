//! Which entity each thing in the world stands for, and what was last copied between the two.
//!
//! Components are compared with these records, so writing a value that is already there wakes nothing. None of this is
//! kept in components, so a clone of it beside one of the world is a whole snapshot.

use crate::Gravity;
use crate::body::BodyLink;
use crate::breakable::PropLink;
use crate::character::CharacterLink;
use crate::contacts::Side;
use crate::deformable::{DeformableLink, Fragment};
use crate::fabric::FabricLink;
use crate::joint::JointLink;
use crate::marker::MarkerLink;
use crate::motion::{Placement, Subject};
use crate::skeleton::RagdollLink;
use crate::vehicle::{VehicleLink, WheelLink};
use bevy::ecs::entity::{EntityHashMap, EntityIndexMap, EntityIndexSet};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use kke::bridge::{PieceId, WaterId};
use kke::core::{AnyBody, BodyId};
use std::collections::BTreeMap;

/// The entities that a body stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Part {
    /// The collider, piece or bone.
    pub entity: Entity,
    /// What that is a part of. It is `entity` again for a thing of one part.
    pub owner: Entity,
}

impl Part {
    pub fn whole(entity: Entity) -> Self {
        Self { entity, owner: entity }
    }
}

/// Tables that are gone through in order are never hashed, so that every run makes the same calls.
#[derive(Clone, Default)]
pub(crate) struct Links {
    pub gravity: Gravity,
    /// For all bodies but those of pieces, which pass from one piece to the next.
    pub parts: HashMap<AnyBody, Part>,
    /// The body of each entity that is only a part of one or moves with one: merged colliders, bones and wheels.
    pub aliases: EntityHashMap<BodyId>,
    pub placements: EntityHashMap<Placement>,
    /// Each placed entity that hangs under one which physics may move, and that ancestor.
    pub carried: EntityIndexMap<Entity>,
    /// The entities whose `Transform` is behind the world.
    pub moved: EntityIndexSet,
    pub bodies: EntityHashMap<BodyLink>,
    pub props: EntityHashMap<PropLink>,
    /// A prop that still looks like its model is its own piece.
    pub pieces: BTreeMap<PieceId, Part>,
    pub markers: EntityIndexMap<MarkerLink>,
    pub deformables: EntityHashMap<DeformableLink>,
    pub fragments: BTreeMap<AnyBody, Fragment>,
    pub fabrics: EntityIndexMap<FabricLink>,
    pub characters: EntityIndexMap<CharacterLink>,
    pub ragdolls: EntityIndexMap<RagdollLink>,
    pub joints: EntityHashMap<JointLink>,
    pub vehicles: EntityIndexMap<VehicleLink>,
    pub wheels: EntityIndexMap<WheelLink>,
    pub waters: EntityHashMap<WaterId>,
    pub touching: BTreeMap<[BodyId; 2], [Side; 2]>,
}

impl Links {
    pub fn part_of(&self, world: &kke::World, body: AnyBody) -> Option<Part> {
        let of_piece = || {
            let piece = world.piece_of(body)?;
            // A piece gets its entity at the end of the step.
            self.pieces.get(&piece).copied().or_else(|| self.prop_named(world.user_data(body).ok()?).map(Part::whole))
        };
        self.parts.get(&body).copied().or_else(of_piece)
    }

    /// The entity of the prop that has this user data. One that the game added to the world itself has none.
    pub fn prop_named(&self, user_data: u64) -> Option<Entity> {
        Entity::try_from_bits(user_data).filter(|entity| self.props.contains_key(entity))
    }

    pub fn body_of(&self, world: &kke::World, entity: Entity) -> Option<AnyBody> {
        let body = match self.placements.get(&entity).map(|placement| placement.subject) {
            None | Some(Subject::Wheel) => self.aliases.get(&entity).copied()?.into(),
            Some(Subject::Body(body)) => body,
            Some(Subject::Marker) => return None,
            Some(Subject::Piece(piece)) => world.piece(piece).ok()?.body()?.into(),
            Some(Subject::Character(body) | Subject::Ragdoll(body)) => body.into(),
        };
        // While a prop flexes, a deformable takes the place of its body.
        let is_stand_in = |piece| world.soft_bodies().find(|&(soft, _)| world.piece_of(soft) == Some(piece));
        let flexing = world.piece_of(body).and_then(is_stand_in).map(|(soft, _)| soft.into());
        flexing.or(world.contains(body).then_some(body))
    }

    /// Stops following an entity, unless it has since come to stand for something else.
    pub fn unplace(&mut self, entity: Entity, subject: Subject) {
        if self.placements.get(&entity).is_some_and(|placement| placement.subject == subject) {
            self.placements.remove(&entity);
            self.carried.swap_remove(&entity);
        }
    }

    /// Every entity that the game has put into the world.
    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        let roots =
            self.placements.keys().filter(|entity| !matches!(self.placements[*entity].subject, Subject::Piece(_)));
        roots
            .chain(self.props.keys())
            .chain(self.deformables.keys())
            .chain(self.fabrics.keys())
            .chain(self.joints.keys())
            .chain(self.waters.keys())
            .copied()
    }
}
