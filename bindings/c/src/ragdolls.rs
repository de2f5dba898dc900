//! Ragdolls. A list of parts has one transform for each, in world space.

use crate::joints::SwingLimit;
use crate::prelude::*;
use crate::skeletons::{BoneTransform, SkeletonId, change_pose};
use kke::core::{self, RagdollJoint, RagdollLimit, RagdollPhysics, Skeleton};

pub struct RagdollAsset {
    skeleton: Skeleton,
    def: core::RagdollDef,
}

/// Capsules and joints that stand in for a skeleton. One serves any number of ragdolls.
#[object(RagdollAsset)]
struct RagdollAssetId;

/// One part that you make yourself: a capsule around a segment of the rest pose, in model space.
#[def]
struct RagdollPartDef {
    #[optional]
    name: Text,
    #[required]
    start: Vec3,
    #[required]
    end: Vec3,
    #[required]
    radius: f32,
    /// In kg.
    #[required]
    mass: f32,
    /// The bones that it moves. It takes its own pose from the first.
    bones: Slice<u32>,
    /// The part that holds it, which comes earlier. Default: -1, for the root.
    #[default(-1)]
    parent: i32,
    /// The anchor and axes of that joint, with X along the bone.
    frame: Transform,
    /// How far it turns about X, in radians.
    twist: Interval,
    /// How far it swings. Without this, the joint is a hinge.
    swing: Option<SwingLimit>,
}

impl Cast<core::RagdollPart> for RagdollPartDef {
    fn cast(&self) -> core::RagdollPart {
        let (swing, twist) = (self.swing.cast(), self.twist.cast());
        let limit = if self.has_swing { RagdollLimit::Ball { swing, twist } } else { RagdollLimit::Hinge(twist) };
        let mut part = core::RagdollPart::new(&*self.name, [self.start, self.end], self.radius, self.mass);
        let parent: Option<usize> = self.parent.cast();
        part.joint = parent.map(|parent| RagdollJoint::new(parent, self.frame.cast(), limit));
        part.bones = self.bones.cast();
        part
    }
}

/// How to make a ragdoll for a skeleton.
#[def(core::RagdollDef = core::RagdollDef::new(Vec::new()))]
struct RagdollAssetDef {
    #[required]
    #[apart]
    skeleton: SkeletonId,
    /// Default: none, to have a humanoid or a quadruped recognised and fitted.
    #[apart]
    parts: Slice<RagdollPartDef>,
    /// Of a fitted one, in kg. Default: 0, for 70 if it is a humanoid and 500 if it is a quadruped.
    #[apart]
    mass: f32,
    /// Multiplies every radius of a fitted one. Default: 1.
    #[apart]
    #[default(1.0)]
    thickness: f32,
    /// Metres to each unit of the skeleton. Default: 1.
    scale: f32,
    /// Default: flesh and bone.
    material: Material,
    /// The torque that resists a limp joint, as a share of what its part's weight can exert. Default: 0.1.
    joint_friction: f32,
}

/// Fits a ragdoll to a skeleton, or takes your own parts.
#[export]
fn kke_ragdoll_asset_create(def: &RagdollAssetDef) -> Result<RagdollAssetId> {
    let (skeleton, mut ragdoll) = (def.skeleton.get()?, core::RagdollDef::new(def.parts.cast()));
    if ragdoll.parts.is_empty() {
        let mut fit = core::RagdollFit::new().with_scale(def.scale).with_thickness(def.thickness);
        fit.mass = def.mass.cast();
        ragdoll = core::RagdollDef::fit(&skeleton, &fit)?;
    }
    def.copy_to(&mut ragdoll);
    ragdoll.validate()?;
    Ok(RagdollAssetId::create(RagdollAsset { skeleton, def: ragdoll }))
}

/// One part of a ragdoll: a capsule along the Y of its frame.
#[record(core::RagdollPart)]
struct RagdollPart {
    /// Its frame in the rest pose, in model space.
    rest: Transform,
    /// Half the length of its straight part.
    half_height: f32,
    radius: f32,
    /// In kg.
    mass: f32,
    /// The part that holds it, or -1.
    #[apart]
    parent: i32,
    /// The bone that gives it its pose, or -1.
    #[apart]
    bone: i32,
    reserved: [u32; 4],
}

/// The capsules, each after its parent.
#[export]
fn kke_ragdoll_asset_get_parts(asset: RagdollAssetId, parts: &mut List<RagdollPart>) -> Result {
    parts.fill(asset.read()?.def.parts.iter().map(|part| RagdollPart {
        parent: part.joint.map(|joint| joint.parent).cast(),
        bone: part.bones.first().copied().cast(),
        ..RagdollPart::mirror(part)
    }))
}

/// The index of the part with this name, such as "left shin", or -1.
#[export]
fn kke_ragdoll_asset_find(asset: RagdollAssetId, name: &str) -> Result<i32> {
    Ok(asset.read()?.def.find(name).cast())
}

/// Where the parts are for a model that stands at `model` in `pose`.
#[export]
fn kke_ragdoll_asset_parts_from_pose(
    asset: RagdollAssetId,
    pose: &[BoneTransform],
    model: Transform,
    parts: &mut List<Transform>,
) -> Result {
    let (asset, mut found) = (asset.read()?, Vec::new());
    asset.def.parts_from_pose(&asset.skeleton, &pose.cast(), &model.cast(), &mut found)?;
    parts.fill(found.iter().map(Cast::cast))
}

/// Moves the bones of `pose` that have a part to where `parts` are, for a model that is drawn at `model`.
#[export]
fn kke_ragdoll_asset_pose_from_parts(
    asset: RagdollAssetId,
    parts: &[Transform],
    model: Transform,
    pose: &mut [BoneTransform],
) -> Result {
    let asset = asset.read()?;
    change_pose(pose, |pose| asset.def.pose_from_parts(&asset.skeleton, &parts.cast(), &model.cast(), pose))
}

/// A ragdoll in a world. Its parts are rigid bodies like any other.
#[handle(core::RagdollId)]
struct RagdollId {
    world: WorldId,
}

/// What a new ragdoll needs.
#[def]
struct RagdollDef {
    #[required]
    asset: RagdollAssetId,
    /// Where the model stands, if it starts in its rest pose.
    transform: Transform,
    /// Where each part starts. Default: none, for the rest pose.
    parts: Slice<Transform>,
    /// In m/s.
    velocity: Vec3,
    /// What it collides with. Default: everything.
    groups: Groups,
    /// Whether its parts report their contacts. Default: no.
    reports_contacts: bool,
    /// Any number of yours, which each part carries.
    user_data: u64,
}

/// Adds a limp ragdoll.
#[export]
fn kke_world_add_ragdoll(world: WorldId, def: &RagdollDef) -> Result<RagdollId> {
    let ragdoll = def.asset.read()?.def.clone().with_groups(def.groups.cast());
    let ragdoll = ragdoll.with_reports_contacts(def.reports_contacts).with_user_data(def.user_data);
    let parts = if def.parts.is_empty() { ragdoll.rest_parts(def.transform.cast()) } else { def.parts.cast() };
    Ok(RagdollId::new(world, world.write()?.add_ragdoll(&ragdoll, &parts, def.velocity)?))
}

/// Removes a ragdoll.
#[export]
fn kke_ragdoll_remove(ragdoll: RagdollId) -> Result {
    Ok(ragdoll.world.write()?.remove_ragdoll(ragdoll.handle())?)
}

/// Where the parts are now.
#[export]
fn kke_ragdoll_get_parts(ragdoll: RagdollId, parts: &mut List<Transform>) -> Result {
    let mut found = Vec::new();
    ragdoll.world.read()?.ragdoll_parts(ragdoll.handle(), &mut found)?;
    parts.fill(found.iter().map(Cast::cast))
}

/// Moves the parts there at once, and stops them.
#[export]
fn kke_ragdoll_set_parts(ragdoll: RagdollId, parts: &[Transform]) -> Result {
    Ok(ragdoll.world.write()?.set_ragdoll_parts(ragdoll.handle(), &parts.cast())?)
}

/// The body of each part.
#[export]
fn kke_ragdoll_get_bodies(ragdoll: RagdollId, bodies: &mut List<BodyId>) -> Result {
    let world = ragdoll.world;
    bodies.fill(world.read()?.ragdoll_bodies(ragdoll.handle())?.iter().map(|&body| BodyId::new(world, body)))
}

/// Gives one part an impulse in N s, at a point in world space.
#[export]
fn kke_ragdoll_push(ragdoll: RagdollId, part: u32, impulse: Vec3, point: Vec3) -> Result {
    Ok(ragdoll.world.write()?.push_ragdoll(ragdoll.handle(), part.cast(), impulse, point)?)
}

/// Has the joints pull towards the angles between `targets`. A `strength` of 0 is limp, and 1 holds against gravity.
#[export]
fn kke_ragdoll_drive(ragdoll: RagdollId, targets: &[Transform], strength: f32) -> Result {
    Ok(ragdoll.world.write()?.drive_ragdoll(ragdoll.handle(), &targets.cast(), strength)?)
}

/// Whether it has come to rest.
#[export]
fn kke_ragdoll_is_asleep(ragdoll: RagdollId) -> Result<bool> {
    Ok(ragdoll.world.read()?.is_ragdoll_asleep(ragdoll.handle())?)
}

/// Eases a figure from the pose that its ragdoll ended in back to its animation.
#[object(core::RagdollBlend)]
struct RagdollBlendId;

/// Starts from a pose, and takes `duration` seconds. About 0.6 looks right.
#[export]
fn kke_ragdoll_blend_create(pose: &[BoneTransform], duration: f32) -> Result<RagdollBlendId> {
    core::check::non_negative("duration", duration)?;
    Ok(RagdollBlendId::create(core::RagdollBlend::new(&pose.cast()).with_duration(duration)))
}

/// Advances by `dt` seconds, and mixes what is left into the animated `pose`. The result says whether it is done.
#[export]
fn kke_ragdoll_blend_apply(blend: RagdollBlendId, dt: f32, pose: &mut [BoneTransform]) -> Result<bool> {
    let mut blend = blend.write()?;
    change_pose(pose, |pose| blend.apply(dt, pose))?;
    Ok(blend.is_done())
}
