//! Placing, changing and removing props.

use super::baking::{Prepared, ReadyProps};
use super::{Invulnerable, JoinProps};
use crate::changes::{Arrivals, Dirty};
use crate::convert::ToKke;
use crate::drawing::set_concealed;
use crate::error::Reporter;
use crate::hierarchy::{Frame, Hierarchy, Role};
use crate::links::Part;
use crate::motion::{Placement, Subject};
use crate::{CollisionGroups, Physics, PieceOf, RigidBody};
use bevy::ecs::entity::EntityHashSet;
use bevy::prelude::*;
use kke::bridge::{PropDef, PropId};
use kke::core::{Aabb, BodyId, TriMesh};
use std::sync::Arc;

/// The share of its height by which a static prop is held.
const FOOT: f32 = 0.03;

#[derive(Clone)]
pub(crate) struct PropLink {
    pub id: PropId,
    /// That of the whole prop, which its heaviest piece inherits.
    body: Option<BodyId>,
    /// What kke would draw for it while it is whole, which is when it looks like its model.
    pub(super) whole_mesh: Option<Arc<TriMesh>>,
    pub(super) prepared: Arc<Prepared>,
    pub(super) is_concealed: bool,
}

impl PropLink {
    pub(super) fn set_concealed(&mut self, is_concealed: bool, commands: &mut Commands) {
        if std::mem::replace(&mut self.is_concealed, is_concealed) != is_concealed {
            self.prepared.model.parts.iter().for_each(|part| set_concealed(part.entity, is_concealed, commands));
        }
    }

    /// The model's meshes, if its pieces are drawn in their place.
    pub fn concealed(&self) -> impl Iterator<Item = Entity> {
        self.prepared.model.parts.iter().filter(|_| self.is_concealed).map(|part| part.entity)
    }
}

impl Prepared {
    fn def(&self, entity: Entity, frame: &Frame) -> PropDef {
        let (breakable, body) = (&self.recipe.breakable, self.recipe.body);
        let mut anchors = Vec::from_iter(
            breakable.anchors.iter().map(|&anchor| Frame::stretched(self.baked_stretch).stretch_bounds(anchor)),
        );
        if anchors.is_empty() && matches!(body, Some(RigidBody::Static | RigidBody::Kinematic)) {
            let bounds = self.asset.bounds();
            let above = bounds.size() * self.asset.up() * (1.0 - FOOT);
            anchors.push(Aabb::new(bounds.min - above.min(default()), bounds.max - above.max(default())).grown(1e-4));
        }
        PropDef::new(self.asset.clone())
            .with_transform(frame.pose())
            .with_scale(self.instance_scale.to_kke())
            .with_arm_after(breakable.arm_after)
            .with_allow_toppling(body.is_some())
            .with_anchors(anchors)
            .with_user_data(entity.to_bits())
    }
}

pub(crate) fn push(
    mut physics: ResMut<Physics>,
    (dirty, mut arrivals, mut ready): (Res<Dirty>, ResMut<Arrivals>, ResMut<ReadyProps>),
    (hierarchy, pieces): (Hierarchy, Query<(), With<PieceOf>>),
    settings: Query<(Option<&CollisionGroups>, Has<Invulnerable>), With<Transform>>,
    (mut commands, mut reporter): (Commands, Reporter),
) {
    let physics = &mut *physics;
    ready.0.retain(|&(entity, ref prepared)| {
        let is_sound = reporter.check(entity, prepared.def(entity, &hierarchy.frame(entity)).validate()).is_some();
        is_sound && (physics.links.props.contains_key(&entity) || arrivals.admit(entity))
    });
    let gone = dirty.iter().copied().filter(|&entity| hierarchy.role(entity) != Some(Role::Breakable));
    physics.remove_props(gone.chain(ready.0.iter().map(|&(entity, _)| entity)), &mut commands);

    for &entity in dirty.iter().filter(|&&entity| !pieces.contains(entity)) {
        if let Some(Subject::Piece(piece)) = physics.links.placements.get(&entity).map(|placement| placement.subject) {
            physics.links.unplace(entity, Subject::Piece(piece));
            physics.links.pieces.remove(&piece);
            physics.world.remove_piece(piece).ok();
        }
    }

    for (entity, prepared) in ready.0.drain(..) {
        let groups = CollisionGroups::or_all(settings.get(entity).ok().and_then(|(groups, _)| groups));
        let def = prepared.def(entity, &hierarchy.frame(entity)).with_groups(groups);
        if let Some(id) = reporter.check(entity, physics.world.add_prop(&def)) {
            let whole_mesh =
                physics.world.pieces_of(id).ok().and_then(|mut pieces| Some(pieces.next()?.mesh().clone()));
            let link = PropLink { id, body: None, whole_mesh, prepared: Arc::new(prepared), is_concealed: false };
            physics.links.props.insert(entity, link);
            physics.follow_heaviest(entity, Some(&hierarchy));
        }
    }

    for &entity in dirty.iter() {
        if let (Some(link), Ok((groups, is_invulnerable))) = (physics.links.props.get(&entity), settings.get(entity)) {
            reporter.check(entity, tune(&mut physics.world, link.id, groups, is_invulnerable));
        }
    }
}

fn tune(
    world: &mut kke::World,
    prop: PropId,
    groups: Option<&CollisionGroups>,
    is_shielded: bool,
) -> kke::core::Result<()> {
    let groups = CollisionGroups::or_all(groups);
    if world.prop(prop)?.groups != groups {
        world.set_prop_groups(prop, groups)?;
    }
    world.set_invulnerable(prop, is_shielded)
}

impl Physics {
    /// Has a prop's entity follow the heaviest of the pieces that it has just been given.
    pub(super) fn follow_heaviest(&mut self, entity: Entity, hierarchy: Option<&Hierarchy>) -> Option<()> {
        let (link, placements) = (self.links.props.get_mut(&entity)?, &mut self.links.placements);
        let pieces = self.world.pieces_of(link.id).ok()?.filter(|piece| piece.body().is_some());
        let heaviest = pieces.max_by(|a, b| a.mass_properties().mass.total_cmp(&b.mass_properties().mass))?;
        link.body = heaviest.body();
        let subject = Subject::Body(link.body?.into());
        let old = placements.get(&entity).map(|&old| Placement { subject, ..old });
        placements.insert(entity, hierarchy.map(|it| Placement::new(subject, entity, it)).or(old)?);
        self.links.pieces.insert(heaviest.id(), Part::whole(entity));
        // It may have been lifted out of the ground.
        self.links.moved.insert(entity);
        Some(())
    }

    fn remove_props(&mut self, entities: impl Iterator<Item = Entity>, commands: &mut Commands) {
        let (mut removed, mut ids) = (EntityHashSet::new(), Vec::new());
        for entity in entities {
            let Some(mut link) = self.links.props.remove(&entity) else { continue };
            link.set_concealed(false, commands);
            link.body.inspect(|&body| self.links.unplace(entity, Subject::Body(body.into())));
            ids.extend(self.world.prop(link.id).map(|_| link.id));
            removed.insert(entity);
        }
        if !removed.is_empty() {
            let pieces = Vec::from_iter(self.links.pieces.extract_if(.., |_, part| removed.contains(&part.owner)));
            for (_, part) in pieces.into_iter().filter(|(_, part)| part.entity != part.owner) {
                self.links.despawn_piece(part.entity, commands);
            }
            self.world.remove_props(&ids).ok();
        }
    }
}

pub(crate) fn join(
    mut physics: ResMut<Physics>,
    (structures, scenes): (Query<(Entity, &JoinProps)>, crate::model::Models),
    arrivals: Res<Arrivals>,
    (mut commands, mut reporter): (Commands, Reporter),
) {
    for (root, joining) in &structures {
        let members = Vec::from_iter(scenes.hierarchy.walk(root, Frame::IDENTITY, |_| true).into_iter().map(|it| it.0));
        if members.iter().any(|&member| arrivals.is_waiting(member) || matches!(scenes.is_spawned(member), Ok(false))) {
            continue;
        }
        let props = Vec::from_iter(members.iter().filter_map(|&member| physics.prop(member).ok()));
        if !props.is_empty() {
            reporter.check(root, physics.world.join_props(&props, joining));
            commands.entity(root).try_remove::<JoinProps>();
        }
    }
}
