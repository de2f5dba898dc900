//! Finding the meshes on an entity and under it, as they load and change.

mod cache;
mod materials;
mod read;

pub(crate) use cache::{Cache, Key, forget_unused};
pub(crate) use materials::{Materials, Palette};

use crate::changes::Noted;
use crate::drawing::PieceSurface;
use crate::hierarchy::{Frame, Hierarchy, Role, RoleComponents};
use crate::{Collider, PhysicsError, Wheel};
use bevy::asset::{LoadState, UntypedAssetId};
use bevy::ecs::system::SystemParam;
use bevy::math::Affine3A;
use bevy::mesh::skinning::SkinnedMesh;
use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use bevy::world_serialization::{WorldInstance, WorldInstanceReady};
use kke::core::TriMesh;
use std::fmt::Debug;

/// One mesh of a model.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ModelPart {
    pub entity: Entity,
    pub mesh: AssetId<Mesh>,
    revision: u32,
    /// In the frame of the model's body.
    place: Affine3A,
    is_skinned: bool,
}

/// The meshes on an entity and under it, short of descendants that have physics of their own.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Model {
    pub parts: Vec<ModelPart>,
}

impl Model {
    pub fn has(&self, part: &ModelPart) -> bool {
        self.parts.iter().any(|own| (own.entity, own.mesh) == (part.entity, part.mesh))
    }

    /// Names what is made from this model with these settings. Instances of one asset have the same.
    pub fn key(&self, settings: &impl Debug) -> Key {
        let place = |part: &ModelPart| part.place.to_cols_array().map(|value| (value + 0.0).to_bits());
        Key {
            meshes: self.parts.iter().map(|part| (part.mesh, part.revision, place(part))).collect(),
            settings: format!("{settings:?}"),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Selection {
    All,
    /// Leaves out descendants that are hidden, such as a stand-in for collisions.
    Shown,
}

/// How often each mesh that a model has used has been modified.
#[derive(Resource, Default, Deref, DerefMut)]
pub(crate) struct Revisions(HashMap<AssetId<Mesh>, u32>);

#[derive(SystemParam)]
pub(crate) struct Models<'w, 's> {
    pub hierarchy: Hierarchy<'w, 's>,
    pub server: Option<Res<'w, AssetServer>>,
    pub meshes: Option<Res<'w, Assets<Mesh>>>,
    spawner: Option<Res<'w, WorldInstanceSpawner>>,
    revisions: ResMut<'w, Revisions>,
    scenes: Query<'w, 's, (&'static WorldAssetRoot, Option<&'static WorldInstance>)>,
    drawn: Query<'w, 's, (&'static Mesh3d, Has<SkinnedMesh>)>,
    visibilities: Query<'w, 's, &'static Visibility>,
    wheels: Query<'w, 's, (), With<Wheel>>,
}

impl Models<'_, '_> {
    /// `None` while something is loading.
    pub fn find(&mut self, root: Entity, stretch: Mat3, selection: Selection) -> Result<Option<Model>, PhysicsError> {
        let is_hidden =
            |entity| selection == Selection::Shown && self.visibilities.get(entity) == Ok(&Visibility::Hidden);
        let enters = |child| self.hierarchy.role(child).is_none() && !self.wheels.contains(child) && !is_hidden(child);
        let mut model = Model::default();
        for (entity, frame) in self.hierarchy.walk(root, Frame::stretched(stretch), enters) {
            if !self.is_spawned(entity)? {
                return Ok(None);
            }
            let Ok((handle, is_skinned)) = self.drawn.get(entity) else { continue };
            let Some(mesh) = self.meshes.as_ref().and_then(|meshes| meshes.get(handle)) else {
                return self.check_load(handle.id()).map(|()| None);
            };
            // Artists hide a node by scaling it to nothing.
            if read::has_triangles(mesh) && frame.stretch.determinant() != 0.0 {
                frame.validate()?;
                let revision = *self.revisions.entry(handle.id()).or_default();
                model.parts.push(ModelPart { entity, mesh: handle.id(), revision, place: frame.affine(), is_skinned });
            }
        }
        if model.parts.is_empty() { Err(PhysicsError::NoMesh) } else { Ok(Some(model)) }
    }

    /// Whether the scene on an entity, if it has one, has been spawned.
    pub fn is_spawned(&self, entity: Entity) -> Result<bool, PhysicsError> {
        let Ok((scene, instance)) = self.scenes.get(entity) else { return Ok(true) };
        let is_ready = self.spawner.as_ref().zip(instance).is_some_and(|(spawner, id)| spawner.instance_is_ready(**id));
        if is_ready { Ok(true) } else { self.check_load(scene.id()).map(|()| false) }
    }

    /// Fails if an asset will never load.
    pub fn check_load(&self, asset: impl Into<UntypedAssetId>) -> Result<(), PhysicsError> {
        match self.server.as_ref().map(|server| server.load_state(asset)) {
            Some(LoadState::Failed(error)) => Err(PhysicsError::Asset(error)),
            _ => Ok(()),
        }
    }

    /// Whether one of a model's meshes has been modified, replaced or despawned.
    pub fn has_changed(&self, model: &Model) -> bool {
        model.parts.iter().any(|part| {
            let is_there = self.drawn.get(part.entity).is_ok_and(|(mesh, _)| mesh.id() == part.mesh);
            !is_there || self.revisions.get(&part.mesh).is_some_and(|&revision| revision != part.revision)
        })
    }

    /// The name of the file that a model came from, without its folders and extensions.
    pub fn file_name(&self, model: &Model) -> Option<String> {
        let path = self.server.as_ref()?.get_path(model.parts.first()?.mesh)?;
        Some(path.path().file_prefix()?.to_str()?.to_owned())
    }

    /// Each part's triangles, in the frame of the model's body.
    pub fn read(&self, model: &Model) -> Result<Vec<TriMesh>, PhysicsError> {
        let read = |part: &ModelPart| {
            let mesh = self.meshes.as_ref().and_then(|meshes| meshes.get(part.mesh)).ok_or(PhysicsError::NoMesh)?;
            Ok(read::tri_mesh(mesh, part.place)?.with_skinned(part.is_skinned))
        };
        model.parts.iter().map(read).collect()
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Revisions>()
        .add_observer(|ready: On<WorldInstanceReady>, mut users: ModelUsers| users.mark(ready.entity))
        .add_observer(|removal: On<Remove, Mesh3d>, mut users: ModelUsers| users.mark(removal.entity))
        .add_observer(note_new_role::<Add>)
        .add_observer(note_new_role::<Remove>)
        .add_systems(First, count_revisions.run_if(resource_exists::<Assets<Mesh>>));
}

#[derive(SystemParam)]
pub(crate) struct ModelUsers<'w, 's> {
    hierarchy: Hierarchy<'w, 's>,
    colliders: Query<'w, 's, &'static Collider>,
    noted: ResMut<'w, Noted>,
}

impl ModelUsers<'_, '_> {
    /// Marks the entity that may have taken its shape from this one.
    fn mark(&mut self, entity: Entity) {
        let nearest = self.hierarchy.lineage(entity).find_map(|entity| Some((entity, self.hierarchy.role(entity)?)));
        let has_model = |&(entity, role): &(Entity, Role)| {
            matches!(role, Role::Breakable | Role::Deformable | Role::Fabric | Role::Ragdoll)
                || self.colliders.get(entity).is_ok_and(Collider::is_of_meshes)
        };
        self.noted.extend(nearest.filter(has_model).map(|(entity, _)| entity));
    }
}

/// A mesh of a level that is given physics of its own is no longer part of the level's collider.
fn note_new_role<E: EntityEvent>(event: On<E, RoleComponents>, mut users: ModelUsers) {
    if let Ok(parent) = users.hierarchy.parents.get(event.event_target()).map(ChildOf::parent) {
        users.mark(parent);
    }
}

pub(crate) fn note_mesh_changes(
    changed: Query<Entity, (Changed<Mesh3d>, Without<PieceSurface>)>,
    mut users: ModelUsers,
) {
    changed.iter().for_each(|entity| users.mark(entity));
}

fn count_revisions(
    mut events: MessageReader<AssetEvent<Mesh>>,
    mut revisions: ResMut<Revisions>,
    (drawn, mut users): (Query<(Entity, &Mesh3d)>, ModelUsers),
) {
    let mut modified = HashSet::new();
    for event in events.read() {
        match *event {
            AssetEvent::Modified { id } if revisions.contains_key(&id) => {
                revisions.entry(id).and_modify(|revision| *revision += 1);
                modified.insert(id);
            }
            AssetEvent::Removed { id } if revisions.contains_key(&id) => _ = revisions.remove(&id),
            _ => {}
        }
    }
    if !modified.is_empty() {
        drawn.iter().filter(|(_, mesh)| modified.contains(&mesh.id())).for_each(|(entity, _)| users.mark(entity));
    }
}
