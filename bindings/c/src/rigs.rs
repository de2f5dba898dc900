//! Rigs and crowds, which add jiggle to an animated pose. They need no world. Update one in each frame, after the
//! animation and before skinning, with a pose that has been set anew.

use crate::prelude::*;
use crate::rig_setup::{Collider, RigSetupId};
use crate::skeletons::{BoneTransform, SkeletonId, change_pose};
use kke::jiggle::{self, Crowd, Rig, RigState};

/// A smaller crowd is done before a worker would have woken.
const CHARACTERS_WORTH_SHARING: usize = 64;

/// Where a character is in this frame.
#[def(jiggle::Placement = jiggle::Placement::default())]
struct Placement {
    /// From model space to the world.
    #[required]
    transform: Transform,
    /// Applies before the transform. Default: 1.
    scale: f32,
    /// That of a vehicle that carries the character, whose motion is then not felt.
    frame: Option<Transform>,
    /// Multiplies every blend, from 0 to 1, for fading out with distance. Default: 1.
    weight: f32,
}

/// The world around the characters.
#[def]
struct Surroundings {
    /// In m/s^2. Default: 9.81 along -Y.
    #[default(jiggle::Surroundings::new().gravity)]
    gravity: Vec3,
    /// In m/s. Vary it for gusts.
    wind: Vec3,
    /// Shapes nearby, in world space and in any order. Those that move sweep chains aside.
    colliders: Slice<Collider>,
}

fn surrounded<T>(surroundings: Option<&Surroundings>, update: impl FnOnce(&jiggle::Surroundings) -> T) -> T {
    let Surroundings { gravity, wind, colliders, .. } = surroundings.copied().unwrap_or_default();
    update(&jiggle::Surroundings::new().with_gravity(gravity).with_wind(wind).with_colliders(&colliders.cast()))
}

/// How a zone moves the skin, in model space: two vec4s, ready for a vertex shader.
#[value(jiggle::ZoneOffset = jiggle::ZoneOffset::default())]
struct ZoneOffset {
    center: Vec3,
    radius: f32,
    /// How far skin at the centre moves.
    offset: Vec3,
    #[apart]
    padding: f32,
}

/// The far end of one bone of a chain, in model space. It is for tuning.
#[record(jiggle::DebugPoint)]
struct DebugPoint {
    bone: u32,
    /// Where the bone starts, as drawn.
    start: Vec3,
    /// Where the point is, as drawn.
    position: Vec3,
    /// Where the animation has it.
    target: Vec3,
    /// The angle between the bone and its animated direction, in radians.
    swing: f32,
    /// The bone's length over its animated length.
    stretch: f32,
    reserved: [u32; 4],
}

fn zones_of(state: RigState) -> impl Iterator<Item = ZoneOffset> {
    state.zones().map(|zone| ZoneOffset::mirror(&zone))
}

/// Moves skinned positions by zones, as a vertex shader would.
#[export]
fn kke_apply_zones(zones: &[ZoneOffset], positions: &mut [Vec3]) -> Result {
    jiggle::apply_zones(zones.iter().map(ZoneOffset::mirrored), positions);
    Ok(())
}

/// The secondary motion of one character.
#[object(Rig)]
struct RigId;

/// Refuses a setup that is out of range, or does not fit the skeleton.
#[export]
fn kke_rig_create(skeleton: SkeletonId, setup: RigSetupId) -> Result<RigId> {
    Ok(RigId::create(Rig::new(&*skeleton.read()?, &setup.read()?.def)?))
}

/// A snapshot, or a rig for another character of the same kind.
#[export]
fn kke_rig_clone(rig: RigId) -> Result<RigId> {
    Ok(RigId::create(rig.get()?))
}

/// Lets `dt` seconds pass, and turns and stretches the bones of chains in `pose`. Null `surroundings` are the defaults.
#[export]
fn kke_rig_update(
    rig: RigId,
    pose: &mut [BoneTransform],
    placement: &Placement,
    dt: f32,
    surroundings: Option<&Surroundings>,
) -> Result {
    let mut rig = rig.write()?;
    surrounded(surroundings, |around| {
        change_pose(pose, |pose| rig.update_in_place(pose, &placement.cast(), around, dt))
    })
}

/// Puts everything back on the pose. Call it at a cut between shots.
#[export]
fn kke_rig_reset(rig: RigId) -> Result {
    rig.write()?.reset();
    Ok(())
}

/// Whether it is still, and so takes no steps.
#[export]
fn kke_rig_is_asleep(rig: RigId) -> Result<bool> {
    Ok(rig.read()?.state().is_asleep())
}

/// How each zone moves the skin. Apply them after skinning.
#[export]
fn kke_rig_get_zones(rig: RigId, zones: &mut List<ZoneOffset>) -> Result {
    zones.fill(zones_of(rig.read()?.state()))
}

/// The points of all chains, against their targets.
#[export]
fn kke_rig_get_points(rig: RigId, points: &mut List<DebugPoint>) -> Result {
    points.fill(rig.read()?.state().points().map(|point| point.cast()))
}

/// A fingerprint of its state.
#[export]
fn kke_rig_get_state_hash(rig: RigId) -> Result<u64> {
    Ok(rig.read()?.state_hash())
}

/// Many characters with one skeleton and one setup. Each gets what a rig of its own would give, far faster.
#[object(Crowd)]
struct CrowdId;

/// A crowd of up to a million characters.
#[export]
fn kke_crowd_create(skeleton: SkeletonId, setup: RigSetupId, characters: u32) -> Result<CrowdId> {
    Ok(CrowdId::create(Crowd::new(&*skeleton.read()?, &setup.read()?.def, characters.cast())?))
}

/// A snapshot.
#[export]
fn kke_crowd_clone(crowd: CrowdId) -> Result<CrowdId> {
    Ok(CrowdId::create(crowd.get()?))
}

/// Adds or drops characters at the end. The others carry on.
#[export]
fn kke_crowd_resize(crowd: CrowdId, characters: u32) -> Result {
    Ok(crowd.write()?.resize(characters.cast())?)
}

/// What one update of a crowd did.
#[record(jiggle::CrowdReport)]
struct CrowdReport {
    /// Characters that are not asleep.
    awake: u32,
    /// Characters that were left as animated, because their pose or placement was not usable.
    refused: u32,
    reserved: [u32; 2],
}

/// As `kke_rig_update`, with each character's bones in turn. One bad pose or placement does not stop the others.
#[export]
fn kke_crowd_update(
    crowd: CrowdId,
    #[lenient] poses: &mut [BoneTransform],
    #[lenient] placements: &Slice<Placement>,
    dt: f32,
    surroundings: Option<&Surroundings>,
) -> Result<CrowdReport> {
    let (crowd, placements): (&mut Crowd, Vec<_>) = (&mut *crowd.write()?, placements.cast());
    let is_large = crowd.len() >= CHARACTERS_WORTH_SHARING;
    let report = surrounded(surroundings, |around| {
        change_pose(poses, |poses| workers::run_if(is_large, || crowd.update_in_place(poses, &placements, around, dt)))
    });
    Ok(report?.cast())
}

/// Puts one character back on its pose, for when its place is given to another.
#[export]
fn kke_crowd_reset(crowd: CrowdId, character: u32) -> Result {
    Ok(crowd.write()?.reset(character.cast())?)
}

/// The zones of each character in turn.
#[export]
fn kke_crowd_get_zones(crowd: CrowdId, zones: &mut List<ZoneOffset>) -> Result {
    zones.fill(crowd.read()?.states().flat_map(zones_of))
}

/// A fingerprint of its state.
#[export]
fn kke_crowd_get_state_hash(crowd: CrowdId) -> Result<u64> {
    Ok(crowd.read()?.state_hash())
}
