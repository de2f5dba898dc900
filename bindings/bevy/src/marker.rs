//! Entities that stay on their part of a prop.

use crate::changes::{Arrivals, Dirty};
use crate::convert::Pose;
use crate::error::Reporter;
use crate::hierarchy::Hierarchy;
use crate::motion::{Placement, Subject};
use crate::{Physics, PhysicsError};
use bevy::prelude::*;
use kke::bridge::MarkerId;

/// Sticks an entity, where it now is, to this prop or piece: for a decal, a flame or a sound.
///
/// It goes with the part that it is on when that breaks off, dents or bends, and is despawned when that part is gone.
/// It cannot be a body. Fix one of those with a [`Joint`](crate::Joint).
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[reflect(Component)]
#[require(Transform)]
pub struct MarkerOn(#[entities] pub Entity);

#[derive(Clone, Copy)]
pub(crate) struct MarkerLink {
    pub id: MarkerId,
    on: MarkerOn,
}

impl MarkerLink {
    /// Puts it elsewhere on the piece that it is on.
    pub fn shift(&mut self, world: &mut kke::World, to: Pose) -> kke::core::Result<()> {
        let new = world.add_marker(world.marker(self.id)?.piece, to)?;
        world.remove_marker(std::mem::replace(&mut self.id, new))
    }
}

impl Physics {
    fn set_marker(&mut self, entity: Entity, on: MarkerOn, hierarchy: &Hierarchy) -> Result<(), PhysicsError> {
        if hierarchy.role(entity).is_some() {
            self.remove_marker(entity);
            return Err(PhysicsError::Unsupported("a marker cannot be a body or a collider: use a Joint, or a child"));
        }
        if self.links.markers.get(&entity).is_some_and(|old| old.on == on) {
            return Ok(());
        }
        let id = self.world.add_marker(self.piece(on.0)?.id(), hierarchy.frame(entity).pose())?;
        self.remove_marker(entity);
        self.links.markers.insert(entity, MarkerLink { id, on });
        self.links.placements.insert(entity, Placement::new(Subject::Marker, entity, hierarchy));
        Ok(())
    }

    fn remove_marker(&mut self, entity: Entity) {
        let Some(link) = self.links.markers.swap_remove(&entity) else { return };
        self.links.unplace(entity, Subject::Marker);
        self.world.remove_marker(link.id).ok();
    }
}

pub(crate) fn push(
    mut physics: ResMut<Physics>,
    (dirty, mut arrivals): (Res<Dirty>, ResMut<Arrivals>),
    (markers, hierarchy): (Query<&MarkerOn>, Hierarchy),
    mut reporter: Reporter,
) {
    for &entity in dirty.iter() {
        match markers.get(entity) {
            Err(_) => physics.remove_marker(entity),
            Ok(on) if arrivals.is_waiting(on.0) => arrivals.wait_for(entity),
            Ok(&on) => _ = reporter.check(entity, physics.set_marker(entity, on, &hierarchy)),
        }
    }
}

pub(crate) fn follow(mut physics: ResMut<Physics>, mut commands: Commands) {
    let Physics { world, links, .. } = &mut *physics;
    for (&entity, link) in links.markers.iter() {
        match world.marker(link.id) {
            Ok(_) => _ = links.moved.insert(entity),
            Err(_) => commands.entity(entity).try_despawn(),
        }
    }
}
