//! Asking about one prop, and commanding it.

use super::BakedProp;
use crate::convert::ToKke;
use crate::motion::Subject;
use crate::{Physics, PhysicsError};
use bevy::prelude::*;
use kke::bridge::{Piece, PropDamage, PropId, PropState};
use std::sync::Arc;

/// Props. Each call acts at once, and the entities of the pieces follow at the end of the next step.
impl Physics {
    /// Takes a prop apart into all its chunks, with no push.
    pub fn shatter(&mut self, prop: Entity) -> Result<(), PhysicsError> {
        Ok(self.world.shatter(self.prop(prop)?)?)
    }

    /// Puts a prop back, whole, where it entered the world.
    pub fn restore_prop(&mut self, prop: Entity) -> Result<(), PhysicsError> {
        self.world.restore_prop(self.prop(prop)?)?;
        self.follow_heaviest(prop, None);
        Ok(())
    }

    /// How much of a prop is still in one piece, and how often it has broken.
    pub fn prop_damage(&self, prop: Entity) -> Result<PropDamage, PhysicsError> {
        Ok(self.world.prop_damage(self.prop(prop)?)?)
    }

    /// For each chunk of a piece or of a whole prop, its stress over the stress at which it gives. Creak above 0.7.
    pub fn chunk_stresses(&self, piece: Entity) -> Result<Vec<f32>, PhysicsError> {
        Ok(self.world.chunk_stresses(self.piece(piece)?.id(), self.step_length)?)
    }

    /// All that a player who joins late needs to know of a prop. Its `save` gives bytes to send.
    pub fn prop_state(&self, prop: Entity) -> Result<PropState, PhysicsError> {
        Ok(self.world.prop_state(self.prop(prop)?)?)
    }

    /// Makes a prop as another app's is. The two must have the same bake, scale and anchors.
    pub fn set_prop_state(&mut self, prop: Entity, state: &PropState) -> Result<(), PhysicsError> {
        self.world.set_prop_state(self.prop(prop)?, state)?;
        self.follow_heaviest(prop, None);
        Ok(())
    }

    /// The piece that has this [`number`](Piece::number), which is the same in every app that has seen the same breaks.
    pub fn find_piece(&self, prop: Entity, number: u32) -> Result<Option<Entity>, PhysicsError> {
        let piece = self.world.find_piece(self.prop(prop)?, number)?;
        Ok(piece.and_then(|piece| self.links.pieces.get(&piece)).map(|part| part.entity))
    }

    /// kke's view of a piece, or of a prop's heaviest: its kind, mass, state and number.
    pub fn piece(&self, entity: Entity) -> Result<Piece<'_>, PhysicsError> {
        let piece = match self.links.placements.get(&entity).map(|placement| placement.subject) {
            Some(Subject::Piece(piece)) => Some(piece),
            _ => self.body(entity).ok().and_then(|body| self.world.piece_of(body)),
        };
        Ok(self.world.piece(piece.ok_or(PhysicsError::NotInWorld { entity, expected: "a piece" })?)?)
    }

    /// kke's handle of a prop.
    pub fn prop(&self, entity: Entity) -> Result<PropId, PhysicsError> {
        self.links.props.get(&entity).map(|link| link.id).ok_or(PhysicsError::NotInWorld { entity, expected: "a prop" })
    }

    /// What a prop was baked into, without its entity's scale. Its `save` gives the bytes of a `.kke` file.
    pub fn baked(&self, prop: Entity) -> Result<BakedProp, PhysicsError> {
        let prepared = self.prop(prop).map(|_| &self.links.props[&prop].prepared)?;
        let scale = prepared.baked_stretch.diagonal();
        if prepared.baked_stretch != Mat3::from_diagonal(scale) {
            return Err(PhysicsError::Unsupported("the bake of a sheared prop serves no other"));
        }
        let is_plain = scale == Vec3::ONE;
        Ok(BakedProp(if is_plain {
            prepared.asset.clone()
        } else {
            Arc::new(prepared.asset.scaled(scale.recip().to_kke())?)
        }))
    }
}
