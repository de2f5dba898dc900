//! Jelly, which looks right and costs little. It lives in a world of its own, with the balls that hit it. For a real
//! stiffness, or to meet rigid bodies, use a deformable.

use crate::damage::Blast;
use crate::prelude::*;
use crate::queries::Ray;
use crate::soft_assets::CellCounts;
use kke::core::{self, AnyBody};
use kke::jiggle::{self, JellyMesh, JellyWorld};

/// Jellies and balls, stepped at 120 Hz whatever the frame rate.
#[object(JellyWorld)]
struct JellyWorldId;

/// All that is behind a plane.
#[value(core::Plane = core::Plane::through(Vec3::ZERO, Vec3::Y))]
struct Plane {
    /// Of length 1, out of the solid side.
    normal: Vec3,
    /// In metres from the origin.
    offset: f32,
}

/// What acts on all jellies and balls.
#[def(jiggle::JellySettings = jiggle::JellySettings::new())]
struct JellySettings {
    /// In m/s^2. Default: 9.81 along -Y.
    gravity: Vec3,
    /// What free jellies and balls land on. Default: the plane y = 0.
    ground: Option<Plane>,
    /// Of every contact, from 0 to 10. Default: 0.3.
    friction: f32,
    /// The share of its speed with which a ball leaves the ground. Default: 0.4.
    bounce: f32,
    /// From 1 to 64. More are stiffer. Default: 3.
    iterations: u32,
    /// Whether what is still stops being stepped. Default: yes.
    sleep: bool,
}

/// An empty world. Null `settings` are the defaults.
#[export]
fn kke_jelly_world_create(settings: Option<&JellySettings>) -> Result<JellyWorldId> {
    Ok(JellyWorldId::create(JellyWorld::new(settings.copied().unwrap_or_default().cast())?))
}

/// A snapshot. To use an id in it, set that id's `world`.
#[export]
fn kke_jelly_world_clone(world: JellyWorldId) -> Result<JellyWorldId> {
    Ok(JellyWorldId::create(world.get()?))
}

/// Makes `world` a copy of `snapshot`. The ids of that time work again.
#[export]
fn kke_jelly_world_restore(world: JellyWorldId, snapshot: JellyWorldId) -> Result {
    let snapshot = snapshot.get()?;
    *world.write()? = snapshot;
    Ok(())
}

/// What acts on everything.
#[export]
fn kke_jelly_world_get_settings(world: JellyWorldId) -> Result<JellySettings> {
    Ok(world.read()?.settings().cast())
}

/// Changes what acts on everything, and wakes it all.
#[export]
fn kke_jelly_world_set_settings(world: JellyWorldId, settings: &JellySettings) -> Result {
    Ok(world.write()?.set_settings(settings.cast())?)
}

/// Lets a frame of `dt` seconds pass.
#[export]
fn kke_jelly_world_step(world: JellyWorldId, dt: f32) -> Result {
    let world: &mut JellyWorld = &mut *world.write()?;
    let awake = world.jellies().filter(|(_, jelly)| !jelly.is_asleep()).count();
    Ok(workers::run_if(awake > 1, || world.step(dt))?)
}

/// A fingerprint of its state.
#[export]
fn kke_jelly_world_get_state_hash(world: JellyWorldId) -> Result<u64> {
    Ok(world.read()?.state_hash())
}

/// Pushes what is in reach, and gives the number of those.
#[export]
fn kke_jelly_world_blast(world: JellyWorldId, blast: &Blast) -> Result<u32> {
    Ok(world.write()?.blast(&blast.cast())?.cast())
}

/// The nearest jelly or ball along a ray.
#[record(core::RayHit)]
struct JellyHit {
    /// Whether it hit anything. If not, the rest is zero.
    #[apart]
    found: bool,
    /// Null unless it hit a jelly.
    #[apart]
    jelly: JellyId,
    /// Null unless it hit a ball.
    #[apart]
    ball: BallId,
    distance: f32,
    point: Vec3,
    normal: Vec3,
    reserved: [u32; 2],
}

/// Casts a ray, which may not name a body to ignore.
#[export]
fn kke_jelly_world_raycast(world: JellyWorldId, ray: &Ray) -> Result<JellyHit> {
    if !ray.ignore.world.is_null() {
        return Err(Error::new(Status::Foreign, "the body to ignore is not in a jelly world"));
    }
    let Some(hit) = world.read()?.raycast(&ray.line()) else { return Ok(JellyHit::default()) };
    let record = JellyHit { found: true, ..JellyHit::mirror(&hit) };
    Ok(match hit.body {
        AnyBody::Jelly(jelly) => JellyHit { jelly: JellyId::new(world, jelly), ..record },
        AnyBody::Ball(ball) => JellyHit { ball: BallId::new(world, ball), ..record },
        _ => record,
    })
}

/// A lattice of particles that keeps its shape.
#[handle(core::JellyId)]
struct JellyId {
    world: JellyWorldId,
}

/// A block of jelly.
#[def(jiggle::JellyDef = jiggle::JellyDef::new(Vec3::ZERO))]
struct JellyDef {
    /// Its width, height and depth, in metres.
    #[required]
    #[apart]
    extents: Vec3,
    /// Where the middle of its base is.
    transform: Transform,
    /// More are smoother and softer. Default: 6, 4 and 6.
    cells: CellCounts,
    /// In kg. Default: 4.
    mass: f32,
    /// Above 0, and up to 1. Default: 0.35.
    stiffness: f32,
    /// The share of its wobbling that it loses in each step. Default: 0.02.
    damping: f32,
    /// Whether its base is held in place. Default: yes.
    pinned: bool,
    /// Which rays and blasts reach it, and which other jellies it meets. Default: all.
    groups: Groups,
}

/// Adds a jelly in its rest shape.
#[export]
fn kke_jelly_world_add_jelly(world: JellyWorldId, def: &JellyDef) -> Result<JellyId> {
    let mut jelly = def.mirrored();
    jelly.size = def.extents;
    Ok(JellyId::new(world, world.write()?.add_jelly(&jelly)?))
}

/// Every jelly.
#[export]
fn kke_jelly_world_get_jellies(world: JellyWorldId, jellies: &mut List<JellyId>) -> Result {
    jellies.fill(world.read()?.jellies().map(|(jelly, _)| JellyId::new(world, jelly)))
}

/// Takes a jelly out. What lay on it falls.
#[export]
fn kke_jelly_remove(jelly: JellyId) -> Result {
    Ok(jelly.world.write()?.remove_jelly(jelly.handle()).map(drop)?)
}

/// Adds `velocity` at `point`, fading to nothing `radius` metres away. The result says whether it reached.
#[export]
fn kke_jelly_poke(jelly: JellyId, point: Vec3, velocity: Vec3, radius: f32) -> Result<bool> {
    Ok(jelly.world.write()?.jelly_mut(jelly.handle())?.poke(point, velocity, radius)?)
}

/// Flattens it towards its base by `share` of its height, from -1 to 0.9, and lets go.
#[export]
fn kke_jelly_squish(jelly: JellyId, share: f32) -> Result {
    Ok(jelly.world.write()?.jelly_mut(jelly.handle())?.squish(share)?)
}

/// Moves the plate under a pinned jelly, which wobbles after it.
#[export]
fn kke_jelly_set_base(jelly: JellyId, transform: Transform) -> Result {
    Ok(jelly.world.write()?.jelly_mut(jelly.handle())?.set_base(transform.cast())?)
}

/// Lets go of its base, or holds it where it was last placed.
#[export]
fn kke_jelly_set_pinned(jelly: JellyId, pinned: bool) -> Result {
    jelly.world.write()?.jelly_mut(jelly.handle())?.set_pinned(pinned);
    Ok(())
}

/// Puts it back in its rest shape on its base, and still.
#[export]
fn kke_jelly_reset(jelly: JellyId) -> Result {
    jelly.world.write()?.jelly_mut(jelly.handle())?.reset();
    Ok(())
}

/// The box around it, in world space.
#[export]
fn kke_jelly_get_bounds(jelly: JellyId) -> Result<Aabb> {
    Ok(jelly.world.read()?.jelly(jelly.handle())?.bounds().cast())
}

/// Whether it is still, and so costs next to nothing.
#[export]
fn kke_jelly_is_asleep(jelly: JellyId) -> Result<bool> {
    Ok(jelly.world.read()?.jelly(jelly.handle())?.is_asleep())
}

/// A ball that dents jellies and is thrown back by them.
#[handle(core::BallId)]
struct BallId {
    world: JellyWorldId,
}

/// Where a ball is, and what it is like. It slides, and does not spin.
#[value]
struct BallState {
    position: Vec3,
    /// In m/s.
    velocity: Vec3,
    /// In metres.
    radius: f32,
    /// In kg.
    mass: f32,
}

impl BallState {
    fn native(self) -> core::Result<jiggle::Ball> {
        jiggle::Ball::new(self.position, self.radius, self.mass)?.with_velocity(self.velocity)
    }
}

/// Adds a ball.
#[export]
fn kke_jelly_world_add_ball(world: JellyWorldId, state: BallState) -> Result<BallId> {
    Ok(BallId::new(world, world.write()?.add_ball(state.native()?)))
}

/// Every ball.
#[export]
fn kke_jelly_world_get_balls(world: JellyWorldId, balls: &mut List<BallId>) -> Result {
    balls.fill(world.read()?.balls().map(|(ball, _)| BallId::new(world, ball)))
}

/// Takes a ball out.
#[export]
fn kke_ball_remove(ball: BallId) -> Result {
    Ok(ball.world.write()?.remove_ball(ball.handle()).map(drop)?)
}

/// A ball after the last step.
#[export]
fn kke_ball_get_state(ball: BallId) -> Result<BallState> {
    let ball = *ball.world.read()?.ball(ball.handle())?;
    Ok(BallState { position: ball.position(), velocity: ball.velocity(), radius: ball.radius(), mass: ball.mass() })
}

/// Replaces it, for a ball that another engine moves.
#[export]
fn kke_ball_set_state(ball: BallId, state: BallState) -> Result {
    Ok(ball.world.write()?.set_ball(ball.handle(), state.native()?)?)
}

/// Vertices that follow a jelly. It fits any jelly with the same numbers of cells.
#[object(JellyMesh)]
struct JellyMeshId;

/// The jelly's own block, with its edges rounded to `radius` metres and each cell split 1 to 16 times.
#[export]
fn kke_jelly_mesh_create_rounded(jelly: JellyId, radius: f32, splits: u32) -> Result<JellyMeshId> {
    Ok(JellyMeshId::create(JellyMesh::rounded(jelly.world.read()?.jelly(jelly.handle())?, radius, splits)?))
}

/// A mesh of your own, with the middle of the jelly's base at its origin. It has a normal for each position, or none.
#[export]
fn kke_jelly_mesh_create(jelly: JellyId, positions: &[Vec3], normals: &[Vec3]) -> Result<JellyMeshId> {
    let world = jelly.world.read()?;
    let (jelly, positions) = (world.jelly(jelly.handle())?, positions.iter().copied());
    Ok(JellyMeshId::create(match normals {
        [] => JellyMesh::new(jelly, positions)?,
        _ => JellyMesh::with_normals(jelly, positions, normals.iter().copied())?,
    }))
}

/// Three vertex indices for each triangle of a rounded block. A mesh of your own has none.
#[export]
fn kke_jelly_mesh_get_indices(mesh: JellyMeshId, indices: &mut List<u32>) -> Result {
    indices.copy(mesh.read()?.triangles().as_flattened())
}

/// The vertices on a jelly in world space, blended between its last two steps so that any frame rate is smooth.
#[export]
fn kke_jelly_mesh_get_vertices(mesh: JellyMeshId, jelly: JellyId, drawn: &mut List<Vertex>) -> Result {
    let (mut mesh, world) = (mesh.write()?, jelly.world.read()?);
    mesh.update(world.jelly(jelly.handle())?, world.alpha())?;
    drawn.fill(vertices(mesh.positions(), mesh.normals()))
}
