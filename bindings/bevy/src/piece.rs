//! The entities that stand for the pieces of props and deformables.

use crate::convert::{Pose, ToBevy};
use crate::drawing::Skin;
use crate::links::Links;
use crate::motion::{Placement, Subject, shifted};
use crate::{AngularVelocity, LinearVelocity};
use bevy::prelude::*;

/// Marks a piece, and names the [`Breakable`](crate::Breakable) or [`Deformable`](crate::Deformable) that it is of.
///
/// A piece has no parent, and its origin is at its centre of mass. Its children draw it, one for each material. Push it
/// or move it as you would a body. Despawning it takes it out of the world and frees its meshes.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[relationship(relationship_target = Pieces)]
pub struct PieceOf(pub Entity);

/// The pieces of a prop or a deformable. They are despawned with it. A prop has none while it looks like its model.
#[derive(Component, Debug, Default, Deref)]
#[relationship_target(relationship = PieceOf, linked_spawn)]
pub struct Pieces(Vec<Entity>);

/// Marks a piece that is only a particle: nothing hits it, and after some seconds it shrinks away.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default)]
pub struct Debris;

impl Links {
    /// Spawns the entity of a subject that is at `pose`, and that has its centre of mass at `skin.origin`.
    pub fn spawn_piece(
        &mut self,
        owner: Entity,
        (subject, pose): (Subject, Pose),
        skin: Skin,
        commands: &mut Commands,
    ) -> Entity {
        let placement = Placement::unparented(subject, shifted(pose, skin.origin).to_bevy(), skin.origin);
        let at_rest = (LinearVelocity::default(), AngularVelocity::default());
        let entity = commands.spawn((PieceOf(owner), placement.local, at_rest, Visibility::default(), skin)).id();
        self.placements.insert(entity, placement);
        self.moved.insert(entity);
        entity
    }

    pub fn despawn_piece(&mut self, entity: Entity, commands: &mut Commands) {
        self.placements.remove(&entity);
        self.carried.swap_remove(&entity);
        commands.entity(entity).try_despawn();
    }
}
