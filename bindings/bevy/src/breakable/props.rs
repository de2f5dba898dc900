//! Placing, changing and removing props.

use super::baking::{Prepared, ReadyProps};
use super::{BakedProp, Invulnerable, JoinProps};
use crate::changes::{Arrivals, Dirty};
use crate::drawing::set_concealed;
use crate::error::Reporter;
use crate::hierarchy::{Frame, Hierarchy, Role};
use crate::links::Part;
use crate::motion::{Placement, Subject};
use crate::{CollisionGroups, Physics, PhysicsError, PieceOf, RigidBody};
use bevy::ecs::entity::EntityHashSet;
use bevy::prelude::*;
use kke::bridge::{PropDef, PropId};
use kke::core::{Aabb, BodyId};
use std::sync::Arc;

/// The share of its height by which a static prop is held.
const FOOT: f32 = 0.03;

#[derive(Clone)]
pub(crate) struct PropLink {
    pub id: PropId,
    /// That of the whole prop, which its heaviest piece inherits.
    body: Option<BodyId>,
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
        let mut anchors = Vec::from_iter(breakable.anchors.iter().map(|&anchor| frame.stretch_bounds(anchor)));
        if anchors.is_empty() && matches!(body, Some(RigidBody::Static | RigidBody::Kinematic)) {
            let bounds = self.asset.bounds();
            let above = bounds.size() * self.asset.up() * (1.0 - FOOT);
            anchors.push(Aabb::new(bounds.min - above.min(default()), bounds.max - above.max(default())).grown(1e-4));
        }
        PropDef::new(self.asset.clone())
            .with_transform(frame.pose())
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

    let mut added = EntityHashSet::new();
    for (entity, prepared) in ready.0.drain(..) {
        let groups = CollisionGroups::or_all(settings.get(entity).ok().and_then(|(groups, _)| groups));
        let def = prepared.def(entity, &hierarchy.frame(entity)).with_groups(groups);
        if let Some(id) = reporter.check(entity, physics.world.add_prop(&def)) {
            let link = PropLink { id, body: None, prepared: Arc::new(prepared), is_concealed: false };
            physics.links.props.insert(entity, link);
            added.insert(entity);
        }
    }
    physics.adopt_whole_pieces(&added, |entity, subject| Placement::new(subject, entity, &hierarchy));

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

/// Props.
impl Physics {
    /// Takes a prop apart into all its chunks, with no push.
    pub fn shatter(&mut self, prop: Entity) -> Result<(), PhysicsError> {
        Ok(self.world.shatter(self.prop(prop)?)?)
    }

    /// Puts a prop back, whole, where it entered the world. Its entity and its model follow in the next step.
    pub fn restore_prop(&mut self, prop: Entity) -> Result<(), PhysicsError> {
        self.world.restore_prop(self.prop(prop)?)?;
        let old = self.links.placements.get(&prop).copied();
        let placed = |_, subject| {
            old.map_or(Placement::unparented(subject, default(), default()), |old| Placement { subject, ..old })
        };
        self.adopt_whole_pieces(&EntityHashSet::from_iter([prop]), placed);
        Ok(())
    }

    /// kke's handle of a prop.
    pub fn prop(&self, entity: Entity) -> Result<PropId, PhysicsError> {
        self.links.props.get(&entity).map(|link| link.id).ok_or(PhysicsError::NotInWorld { entity, expected: "a prop" })
    }

    /// What a prop was baked into. Its `save` gives the bytes of a `.kke` file.
    pub fn baked(&self, prop: Entity) -> Result<BakedProp, PhysicsError> {
        Ok(BakedProp(self.world.prop(self.prop(prop)?)?.asset.clone()))
    }

    /// kke's view of a piece: its kind, mass and state.
    pub fn piece(&self, entity: Entity) -> Result<kke::bridge::Piece<'_>, PhysicsError> {
        let piece = match self.links.placements.get(&entity).map(|placement| placement.subject) {
            Some(Subject::Piece(piece)) => Some(piece),
            _ => self.body(entity).ok().and_then(|body| self.world.piece_of(body)),
        };
        Ok(self.world.piece(piece.ok_or(PhysicsError::NotInWorld { entity, expected: "a piece" })?)?)
    }

    /// Has the entities of props that were just placed follow them.
    fn adopt_whole_pieces(&mut self, props: &EntityHashSet, placement: impl Fn(Entity, Subject) -> Placement) {
        let Self { world, links, .. } = self;
        for piece in world.pieces().take_while(|_| !props.is_empty()) {
            let Some(entity) = links.prop_named(piece.user_data()).filter(|entity| props.contains(entity)) else {
                continue;
            };
            links.pieces.insert(piece.id(), Part::whole(entity));
            links.props.entry(entity).and_modify(|link| link.body = piece.body());
            links.placements.extend(piece.body().map(|body| (entity, placement(entity, Subject::Body(body.into())))));
            // It may have been lifted out of the ground.
            links.moved.insert(entity);
        }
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
