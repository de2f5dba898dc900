//! Skeletons, for ragdolls and jiggle. A pose is an array with one `KkeBoneTransform` for each bone.

use crate::prelude::*;
use kke::core::{self, Skeleton};

/// Named bones, their parents and their rest pose. A bone is its index.
#[object(Skeleton)]
struct SkeletonId;

/// A bone relative to its parent: scaled, then turned, then moved, as in glTF.
#[value(core::BoneTransform = core::BoneTransform::IDENTITY)]
struct BoneTransform {
    translation: Vec3,
    rotation: Quat,
    scale: Vec3,
}

/// Lets `change` work on the caller's pose. Rust's bones are aligned for SIMD, so they are a copy.
pub fn change_pose<T>(
    pose: &mut [BoneTransform],
    change: impl FnOnce(&mut [core::BoneTransform]) -> core::Result<T>,
) -> Result<T> {
    let mut bones: Vec<_> = pose.cast();
    let outcome = change(&mut bones)?;
    pose.iter_mut().zip(bones).for_each(|(callers, bone)| *callers = bone.cast());
    Ok(outcome)
}

/// One bone of a new skeleton.
#[def]
struct BoneDef {
    /// It says which part of the body this is.
    #[required]
    name: Text,
    /// The index of its parent, which may come later, or -1 for a root.
    #[required]
    #[default(-1)]
    parent: i32,
    #[required]
    rest: BoneTransform,
}

/// A skeleton of at most 4,096 bones.
#[export]
fn kke_skeleton_create(bones: &Slice<BoneDef>) -> Result<SkeletonId> {
    let bones = bones.values().map(|bone| (bone.name.cast(), bone.parent.cast(), bone.rest.cast()));
    Ok(SkeletonId::create(Skeleton::new(bones)?))
}

/// A person of 1.75 m who stands on the origin and faces +Z.
#[export]
fn kke_skeleton_create_mannequin() -> Result<SkeletonId> {
    Ok(SkeletonId::create(Skeleton::mannequin()))
}

/// A horse of 1.6 m at the shoulder that stands on the origin and faces +Z.
#[export]
fn kke_skeleton_create_horse() -> Result<SkeletonId> {
    Ok(SkeletonId::create(Skeleton::horse()))
}

/// The rest pose.
#[export]
fn kke_skeleton_get_rest(skeleton: SkeletonId, pose: &mut List<BoneTransform>) -> Result {
    pose.fill(skeleton.read()?.rest().iter().map(Cast::cast))
}

/// The parent of each bone, or -1.
#[export]
fn kke_skeleton_get_parents(skeleton: SkeletonId, parents: &mut List<i32>) -> Result {
    parents.fill(skeleton.read()?.parents().iter().map(Cast::cast))
}

/// The name of one bone.
#[export]
fn kke_skeleton_get_name(skeleton: SkeletonId, bone: u32, name: &mut List<c_char>) -> Result {
    name.write(at("bone", skeleton.read()?.names(), bone)?)
}

/// The first bone with exactly this name, or -1.
#[export]
fn kke_skeleton_find(skeleton: SkeletonId, name: &str) -> Result<i32> {
    Ok(skeleton.read()?.find(name).cast())
}
