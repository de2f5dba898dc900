//! Placing and removing deformables, and keeping an entity for each of their fragments.

use super::skin::SoftSkin;
use super::solid::{Prepared, ReadySolids};
use crate::changes::{Arrivals, Dirty};
use crate::drawing::{Bent, Skin, set_concealed};
use crate::error::{Reporter, announce};
use crate::hierarchy::{Hierarchy, Role};
use crate::links::{Links, Part};
use crate::motion::{Placement, Subject};
use crate::{CollisionGroups, Physics, PhysicsError, PieceOf};
use bevy::prelude::*;
use kke::bridge::Event as KkeEvent;
use kke::core::{AnyBody, Groups};
use kke::fem::{SoftBody, SoftBodyDef, SoftEvent};
use std::sync::Arc;

/// A deformable cracked or lost pieces, a cloth tore, or a rope parted. It is a message and an entity event.
#[derive(Message, EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Tore {
    /// The entity that has the [`Deformable`](crate::Deformable), the [`Cloth`](crate::Cloth) or the [`Rope`](crate::Rope).
    pub entity: Entity,
}

#[derive(Clone)]
pub(crate) struct DeformableLink {
    pub(super) prepared: Arc<Prepared>,
    /// The heaviest fragment, which the entity follows.
    body: AnyBody,
    groups: Groups,
}

impl DeformableLink {
    /// The model's meshes, in whose place the fragments are drawn.
    pub fn concealed(&self) -> impl Iterator<Item = Entity> {
        self.prepared.model.parts.iter().map(|part| part.entity)
    }
}

/// A whole deformable, or a part of one. A small part goes on as a rigid body, and may turn soft again.
#[derive(Clone)]
pub(crate) struct Fragment {
    part: Part,
    skin: Arc<SoftSkin>,
}

fn soft_body(world: &kke::World, body: AnyBody) -> Option<&SoftBody> {
    body.soft().map_or_else(|| world.soft_rubble(body.rigid()?), |body| world.soft_body(body).ok())
}

fn bent(world: &kke::World, body: AnyBody, skin: &SoftSkin, bent: &mut Bent) -> Option<()> {
    let (soft, Bent { positions, normals }) = (soft_body(world, body)?, bent);
    positions.resize(skin.mesh.positions().len(), default());
    normals.resize(positions.len(), default());
    soft.deform(&skin.embedding, positions, normals).ok()?;
    let frame = soft.transform();
    positions.iter_mut().for_each(|position| *position = frame.local_point(*position));
    normals.iter_mut().for_each(|normal| *normal = frame.local_vector(*normal));
    Some(())
}

impl Links {
    /// Makes a fragment's entity show it as it is now.
    fn show_fragment(
        &mut self,
        world: &kke::World,
        body: AnyBody,
        owner: Entity,
        commands: &mut Commands,
    ) -> Option<()> {
        let (soft, prepared) = (soft_body(world, body)?, self.deformables.get(&owner)?.prepared.clone());
        commands.get_entity(owner).ok()?;
        let old = self.fragments.get(&body).cloned();
        let known = [old.as_ref().map(|old| &old.skin), Some(&prepared.solid.whole)];
        let skin = match known.into_iter().flatten().find(|skin| Arc::ptr_eq(&skin.asset, soft.asset())) {
            Some(skin) => skin.clone(),
            None => prepared.solid.skin_of(soft.asset()).ok()?,
        };

        let mut entity = old.map(|old| old.part.entity);
        let placement = entity.and_then(|entity| self.placements.get(&entity));
        let origin = placement.map_or(soft.mass_properties().center, |placement| placement.offset);
        if let Some(despawned) = entity.take_if(|&mut entity| commands.get_entity(entity).is_err()) {
            self.despawn_piece(despawned, commands);
        }
        let (drawn, mut shape) =
            (Skin { mesh: skin.mesh.clone(), looks: prepared.looks.clone(), origin }, Bent::default());
        let entity = match entity {
            Some(entity) => commands.entity(entity).insert(drawn).id(),
            None => self.spawn_piece(owner, (Subject::Body(body), soft.transform()), drawn, commands),
        };
        bent(world, body, &skin, &mut shape);
        commands.entity(entity).insert(shape);
        self.parts.insert(body, Part { entity, owner });
        self.fragments.insert(body, Fragment { part: Part { entity, owner }, skin });
        Some(())
    }

    fn rename_fragment(&mut self, old: AnyBody, new: AnyBody) {
        let Some(fragment) = self.fragments.remove(&old) else { return };
        let Part { entity, owner } = fragment.part;
        for entity in [entity, owner] {
            let placement = self.placements.get_mut(&entity).filter(|it| it.subject == Subject::Body(old));
            placement.into_iter().for_each(|placement| placement.subject = Subject::Body(new));
        }
        self.deformables.get_mut(&owner).into_iter().filter(|link| link.body == old).for_each(|link| link.body = new);
        self.parts.remove(&old);
        self.parts.insert(new, fragment.part);
        self.fragments.insert(new, fragment);
    }

    fn forget_fragment(&mut self, body: AnyBody, commands: &mut Commands) -> Option<Part> {
        let part = self.fragments.remove(&body)?.part;
        self.parts.remove(&body);
        self.despawn_piece(part.entity, commands);
        Some(part)
    }

    fn fragments_of(&self, owner: Entity) -> Vec<AnyBody> {
        self.fragments.iter().filter(|(_, fragment)| fragment.part.owner == owner).map(|(&body, _)| body).collect()
    }
}

impl Physics {
    fn remove_fragment(&mut self, body: AnyBody, commands: &mut Commands) {
        if self.links.forget_fragment(body, commands).is_some() {
            body.soft().map(|body| self.world.remove_soft_body(body));
            body.rigid().map(|body| self.world.remove_body(body));
        }
    }

    fn remove_deformable(&mut self, entity: Entity, commands: &mut Commands) {
        let Some(link) = self.links.deformables.remove(&entity) else { return };
        link.concealed().for_each(|mesh| set_concealed(mesh, false, commands));
        self.links.unplace(entity, Subject::Body(link.body));
        self.links.fragments_of(entity).into_iter().for_each(|body| self.remove_fragment(body, commands));
    }

    fn add_deformable(
        &mut self,
        (entity, prepared): (Entity, Prepared),
        hierarchy: &Hierarchy,
        commands: &mut Commands,
    ) -> Result<(), PhysicsError> {
        let def = SoftBodyDef::new(&prepared.solid.whole.asset)
            .with_transform(hierarchy.frame(entity).pose())
            .with_breakable(prepared.deformable.can_tear)
            .with_self_collision(prepared.deformable.self_collision)
            .with_user_data(entity.to_bits());
        let body = self.world.add_soft_body(&def)?.into();
        self.remove_deformable(entity, commands);
        let link = DeformableLink { prepared: Arc::new(prepared), body, groups: def.groups };
        link.concealed().for_each(|mesh| set_concealed(mesh, true, commands));
        self.links.deformables.insert(entity, link);
        self.links.placements.insert(entity, Placement::new(Subject::Body(body), entity, hierarchy));
        self.links.show_fragment(&self.world, body, entity, commands);
        Ok(())
    }
}

pub(crate) fn push(
    mut physics: ResMut<Physics>,
    (dirty, mut arrivals, mut ready): (Res<Dirty>, ResMut<Arrivals>, ResMut<ReadySolids>),
    (hierarchy, pieces, groups): (Hierarchy, Query<(), With<PieceOf>>, Query<&CollisionGroups>),
    (mut commands, mut reporter): (Commands, Reporter),
) {
    for &entity in dirty.iter().filter(|&&entity| hierarchy.role(entity) != Some(Role::Deformable)) {
        physics.remove_deformable(entity, &mut commands);
        if let Some(Subject::Body(body)) = physics.links.placements.get(&entity).map(|placement| placement.subject)
            && !pieces.contains(entity)
        {
            physics.remove_fragment(body, &mut commands);
        }
    }
    for (entity, prepared) in ready.0.drain(..) {
        if physics.links.deformables.contains_key(&entity) || arrivals.admit(entity) {
            reporter.check(entity, physics.add_deformable((entity, prepared), &hierarchy, &mut commands));
        }
    }
    let Physics { world, links, .. } = &mut *physics;
    for &entity in dirty.iter() {
        let groups = CollisionGroups::or_all(groups.get(entity).ok());
        if links.deformables.get_mut(&entity).is_some_and(|link| std::mem::replace(&mut link.groups, groups) != groups)
        {
            reporter
                .check(entity, links.fragments_of(entity).into_iter().try_for_each(|it| world.set_groups(it, groups)));
        }
    }
}

pub(crate) fn follow_fragments(mut physics: ResMut<Physics>, mut commands: Commands, mut reporter: Reporter) {
    let Physics { world, links, .. } = &mut *physics;
    let owner_of = |links: &Links, body: AnyBody| links.fragments.get(&body).map(|fragment| fragment.part.owner);
    let mut torn = Vec::new();
    for event in world.soft_events() {
        match *event {
            SoftEvent::Cracked { body, .. } => torn.extend(owner_of(links, body.into()).map(|it| (body.into(), it))),
            SoftEvent::Split { parent, piece, .. } => {
                owner_of(links, parent.into())
                    .and_then(|it| links.show_fragment(world, piece.into(), it, &mut commands));
            }
            SoftEvent::RanAway { body, .. } => {
                let error = PhysicsError::Unsupported("a deformable went out of range, and was taken out of the world");
                links.forget_fragment(body.into(), &mut commands).inspect(|part| reporter.report(part.owner, error));
            }
            _ => {}
        }
    }
    for event in world.events() {
        match *event {
            KkeEvent::SoftBecameRubble { soft, body, .. } => links.rename_fragment(soft.into(), body.into()),
            KkeEvent::RubbleBecameSoft { body, soft, .. } => links.rename_fragment(body.into(), soft.into()),
            KkeEvent::SoftRubbleRemoved(body) => _ = links.forget_fragment(body.into(), &mut commands),
            _ => {}
        }
    }
    for (body, entity) in torn {
        links.show_fragment(world, body, entity, &mut commands);
        announce(&mut commands, Tore { entity });
    }
}

/// Updates the vertices of the fragments that moved.
pub(crate) fn bend(physics: Res<Physics>, mut shapes: Query<&mut Bent>) {
    let moved = physics.links.fragments.iter().filter(|(_, it)| physics.links.moved.contains(&it.part.entity));
    for (&body, fragment) in moved.filter(|(body, _)| body.soft().is_some()) {
        if let Ok(mut shape) = shapes.get_mut(fragment.part.entity) {
            bent(&physics.world, body, &fragment.skin, &mut shape);
        }
    }
}

/// Shows every fragment as it is, when there are no events to say what changed.
pub(crate) fn redraw_fragments(
    mut physics: ResMut<Physics>,
    mut shown: Query<(&Skin, &mut Bent)>,
    mut commands: Commands,
) {
    let Physics { world, links, .. } = &mut *physics;
    for (body, Fragment { part, skin }) in links.fragments.clone() {
        match shown.get_mut(part.entity) {
            Ok((drawn, mut shape)) if Arc::ptr_eq(&drawn.mesh, &skin.mesh) => bent(world, body, &skin, &mut shape),
            _ => links.show_fragment(world, body, part.owner, &mut commands),
        };
    }
}
