//! What ragdolls and jiggle share: finding a figure's bones, and posing them on top of its animation.

mod jiggle;
mod ragdoll;

pub use jiggle::Jiggle;
pub use ragdoll::Ragdoll;
pub(crate) use ragdoll::{RagdollLink, drive_ragdolls, load_ragdolls, push_ragdolls};

use crate::convert::{ToBevy, ToKke};
use crate::hierarchy::Frame;
use crate::interpolation::with_edits;
use crate::model::Models;
use crate::{PhysicsError, PhysicsSystems};
use bevy::app::AnimationSystems;
use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::ecs::system::SystemParam;
use bevy::mesh::skinning::SkinnedMesh;
use bevy::prelude::*;
use kke::core::{BoneTransform, Skeleton};

/// A skeleton, and the entity of each of its bones. Its model space is that of the figure's root.
pub(crate) struct Bones {
    pub skeleton: Skeleton,
    pub entities: Vec<Entity>,
}

/// The transforms of a skinned mesh's joints as its scene spawned them, before any clip has played.
#[derive(Component)]
struct RestPose(Vec<Transform>);

#[derive(SystemParam)]
pub(crate) struct Skeletons<'w, 's> {
    models: Models<'w, 's>,
    skins: Query<'w, 's, (&'static SkinnedMesh, Option<&'static RestPose>)>,
    names: Query<'w, 's, &'static Name>,
}

impl Skeletons<'_, '_> {
    /// The joints of the skinned meshes under `root`, and the nodes above those. With no such mesh, every descendant
    /// that has a name. `None` while a scene is loading.
    fn find(&self, root: Entity) -> Result<Option<Bones>, PhysicsError> {
        let hierarchy = &self.models.hierarchy;
        let family =
            Vec::from_iter(hierarchy.walk(root, Frame::IDENTITY, |_| true).into_iter().map(|(entity, _)| entity));
        for &entity in &family {
            if !self.models.is_spawned(entity)? {
                return Ok(None);
            }
        }
        let mut rest = EntityHashMap::new();
        for (skin, pose) in self.skins.iter_many(&family) {
            let at_rest = |index: usize| pose.and_then(|pose| pose.0.get(index).copied());
            rest.extend(skin.joints.iter().enumerate().map(|(index, &joint)| (joint, at_rest(index))));
        }
        let is_bone =
            |entity: &&Entity| if rest.is_empty() { self.names.contains(**entity) } else { rest.contains_key(*entity) };
        let lineages =
            family.iter().filter(is_bone).flat_map(|&bone| hierarchy.lineage(bone).take_while(|&it| it != root));
        let wanted = EntityHashSet::from_iter(lineages);
        let entities = Vec::from_iter(family.iter().copied().filter(|entity| wanted.contains(entity)));
        if entities.is_empty() {
            return Err(PhysicsError::Unsupported("there is no skinned mesh under it, and no named bone"));
        }

        let indices = EntityHashMap::from_iter(entities.iter().copied().zip(0..));
        let bones = entities.iter().map(|&bone| {
            let parent = hierarchy.parents.get(bone).ok().and_then(|child_of| indices.get(&child_of.parent()).copied());
            let at_rest = rest.get(&bone).copied().flatten().unwrap_or_else(|| hierarchy.local(bone));
            (self.names.get(bone).map_or("", Name::as_str), parent, at_rest.to_kke())
        });
        Ok(Some(Bones { skeleton: Skeleton::new(bones)?, entities }))
    }
}

/// For each bone that was posed here: what the animation had, and what was written in its place.
///
/// The animation's is put back before the next frame is animated. A bone that no clip moves would otherwise keep
/// what was written, and drift.
#[derive(Resource, Default)]
pub(crate) struct Overlays(EntityHashMap<(Transform, Transform)>);

#[derive(SystemParam)]
struct Poser<'w, 's> {
    transforms: Query<'w, 's, &'static mut Transform>,
    parents: Query<'w, 's, &'static ChildOf>,
    overlays: ResMut<'w, Overlays>,
    pose: Local<'s, Vec<BoneTransform>>,
}

impl Poser<'_, '_> {
    /// Lets `change` edit a figure's pose, given the frame of its root, and writes the bones that it moved.
    fn edit(
        &mut self,
        root: Entity,
        bones: &Bones,
        change: impl FnOnce(&Frame, &mut [BoneTransform]) -> Result<(), PhysicsError>,
    ) -> Result<(), PhysicsError> {
        let frame = Frame::of(root, &self.transforms.as_readonly(), &self.parents);
        let read = |(&bone, &rest): (&Entity, &BoneTransform)| self.transforms.get(bone).map_or(rest, |it| it.to_kke());
        self.pose.clear();
        self.pose.extend(bones.entities.iter().zip(bones.skeleton.rest().iter()).map(read));
        change(&frame, &mut self.pose)?;
        for (&bone, posed) in bones.entities.iter().zip(self.pose.iter().map(|bone| bone.to_bevy())) {
            if let Some(animated) = self.transforms.get_mut(bone).ok().and_then(|mut it| it.replace_if_neq(posed)) {
                self.overlays.0.entry(bone).or_insert((animated, posed)).1 = posed;
            }
        }
        Ok(())
    }
}

pub(crate) fn plugin(app: &mut App) {
    let pose = (ragdoll::pose, ragdoll::get_up, jiggle::build, jiggle::swing).chain().in_set(PhysicsSystems::Pose);
    app.init_resource::<Overlays>().init_resource::<ragdoll::ReadyRagdolls>().add_systems(
        PostUpdate,
        ((lift_overlays, note_rest_poses).chain().before(AnimationSystems).before(PhysicsSystems::Pose), pose),
    );
}

fn note_rest_poses(
    skins: Query<(Entity, &SkinnedMesh), Without<RestPose>>,
    transforms: Query<&Transform>,
    mut commands: Commands,
) {
    for (entity, skin) in &skins {
        let pose = skin.joints.iter().map(|&joint| transforms.get(joint).copied().unwrap_or_default());
        commands.entity(entity).try_insert(RestPose(pose.collect()));
    }
}

fn lift_overlays(mut overlays: ResMut<Overlays>, mut transforms: Query<&mut Transform>) {
    for (bone, (animated, written)) in overlays.0.drain() {
        if let Ok(mut transform) = transforms.get_mut(bone) {
            *transform = with_edits(animated, &written, &transform);
        }
    }
}
