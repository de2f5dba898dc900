//! Which entities must be looked at in this step, and which must wait for assets.

use crate::hierarchy::{HasRole, Hierarchy, Role, RoleComponents};
use crate::prelude::*;
use bevy::ecs::entity::{EntityHashSet, EntityIndexMap, EntityIndexSet};
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::QueryFilter;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;

/// Marks an entity from when it is spawned until it has entered the world or been [`Refused`].
///
/// Entities that are spawned together enter together. So while a level loads or a crate bakes, what was spawned with
/// it waits, and does not fall through it. Static and kinematic bodies wait only for their own assets.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default)]
pub struct Pending;

/// The entities to look at in the next step. It is apart from [`Dirty`], since observers also run within a step.
#[derive(Resource, Default, Deref, DerefMut)]
pub(crate) struct Noted(EntityIndexSet);

/// The entities that may differ from their links in this step, in the order in which they were spawned or changed.
#[derive(Resource, Default, Deref, DerefMut)]
pub(crate) struct Dirty(EntityIndexSet);

/// The entities that are on their way into the world. A batch is those that were spawned between the same two steps.
#[derive(Resource, Default)]
pub(crate) struct Arrivals {
    next_batch: u64,
    batch_of: EntityIndexMap<u64>,
    held_batches: HashSet<u64>,
    pending: EntityIndexSet,
}

impl Arrivals {
    /// Notes that an entity's assets are not ready. It is looked at again in the next step.
    pub fn wait_for(&mut self, entity: Entity) {
        self.pending.insert(entity);
        self.held_batches.extend(self.batch_of.get(&entity));
    }

    /// Passes on what has loaded, and waits for what is still loading. The outer `None` is for what was refused.
    pub fn when_ready<T>(&mut self, entity: Entity, loaded: Option<Option<T>>) -> Option<T> {
        loaded?.or_else(|| {
            self.wait_for(entity);
            None
        })
    }

    pub fn is_waiting(&self, entity: Entity) -> bool {
        self.pending.contains(&entity)
    }

    /// Whether an entity may enter now. Ask only after every `wait_for` of the step.
    pub fn admit(&mut self, entity: Entity) -> bool {
        if self.batch_of.get(&entity).is_some_and(|batch| self.held_batches.contains(batch)) {
            self.pending.insert(entity);
        }
        !self.is_waiting(entity)
    }
}

/// Marks an entity when one of these components changes or is removed. A list may have up to 15.
macro_rules! watch {
    ($app:expr, $([$($component:ty),+]),+) => {
        $app$(.add_observer(note_removal::<($($component,)+)>))+.add_systems(
            PhysicsSchedule,
            ($(note_changes::<Or<($(Changed<$component>,)+)>>,)+).chain().in_set(PhysicsSystems::Push).before(spread),
        )
    };
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Noted>().init_resource::<Dirty>().init_resource::<Arrivals>();
    app.add_observer(note_arrival).add_observer(note_disabling).add_observer(note_removal::<(Disabled, PieceOf)>);
    watch!(
        app,
        [RigidBody, Collider, Sensor, Mass, CenterOfMass, Density, PhysicsMaterial, Friction, Restitution],
        [CollisionGroups, CollisionEventsEnabled, LinearDamping, AngularDamping, RollingResistance, GravityScale],
        [LockedAxes, SurfaceVelocity, OneWay, Sleeping, SleepingDisabled, TriangleMaterials, Cloth, Rope],
        [Breakable, Invulnerable, Deformable, Character, Ragdoll, Joint, JointBroken, MarkerOn, Vehicle, Wheel, Water]
    );
    app.add_observer(note_removal::<ChildOf>);
}

fn note_changes<F: QueryFilter>(changed: Query<Entity, F>, mut noted: ResMut<Noted>) {
    noted.extend(&changed);
}

fn note_removal<B: Bundle>(removal: On<Remove, B>, mut noted: ResMut<Noted>) {
    noted.insert(removal.entity);
}

fn note_disabling(disabling: On<Add, Disabled>, mut noted: ResMut<Noted>) {
    noted.insert(disabling.entity);
}

fn note_arrival(
    arrival: On<Add, RoleComponents>,
    mut arrivals: ResMut<Arrivals>,
    mut noted: ResMut<Noted>,
    mut commands: Commands,
) {
    let batch = arrivals.next_batch;
    arrivals.batch_of.entry(arrival.entity).or_insert(batch);
    noted.insert(arrival.entity);
    commands.entity(arrival.entity).try_insert(Pending);
}

/// The entities whose place may matter to physics.
type MayMatter = Or<(HasRole, With<Children>, With<PieceOf>, With<MarkerOn>, With<Wheel>, With<Water>)>;

/// Adds the entities that the game has moved, and passes each change down to descendants and up to owners.
pub(crate) fn spread(
    moved: Query<(Entity, &Transform, Option<Ref<ChildOf>>), (Or<(Changed<Transform>, Changed<ChildOf>)>, MayMatter)>,
    hierarchy: Hierarchy,
    physics: Res<Physics>,
    (mut noted, mut dirty): (ResMut<Noted>, ResMut<Dirty>),
) {
    dirty.clear();
    dirty.extend(noted.drain(..));
    let (links, mut stack) = (&physics.links, Vec::from_iter(dirty.iter().copied()));
    for (entity, transform, child_of) in &moved {
        let is_our_write = links.placements.get(&entity).is_some_and(|placement| placement.local == *transform);
        if !is_our_write || child_of.is_some_and(|child_of| child_of.is_changed()) {
            stack.push(entity);
        }
    }

    stack.reverse();
    let mut seen = EntityHashSet::new();
    while let Some(entity) = stack.pop() {
        if !seen.insert(entity) {
            continue;
        }
        stack.extend(hierarchy.children(entity).iter().rev());
        let role = hierarchy.role(entity);
        if role.is_some() || links.placements.contains_key(&entity) || links.waters.contains_key(&entity) {
            dirty.insert(entity);
        }
        if role == Some(Role::Collider) {
            dirty.extend(hierarchy.owner(entity).map(|(owner, _)| owner));
        }
        let former_body = links.aliases.get(&entity).and_then(|&body| links.parts.get(&kke::core::AnyBody::from(body)));
        dirty.extend(former_body.map(|part| part.owner));
    }
}

/// Carries the pending entities over to the next step.
pub(crate) fn finish(
    marked: Query<Entity, With<Pending>>,
    mut arrivals: ResMut<Arrivals>,
    mut noted: ResMut<Noted>,
    mut commands: Commands,
) {
    let Arrivals { next_batch, batch_of, held_batches, pending } = &mut *arrivals;
    for entity in marked.iter().filter(|entity| !pending.contains(entity)) {
        commands.entity(entity).try_remove::<Pending>();
    }
    for &entity in pending.iter().filter(|&&entity| !marked.contains(entity)) {
        commands.entity(entity).try_insert(Pending);
    }
    // A batch enters in the order in which it was spawned, whichever of its assets came last.
    batch_of.retain(|entity, _| pending.contains(entity));
    noted.extend(batch_of.keys());
    noted.extend(pending.drain(..));
    held_batches.clear();
    *next_batch += 1;
}
