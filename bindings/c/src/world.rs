//! Worlds.

use crate::prelude::*;
use kke::core::{self, BodyId as Handle};
use kke::rigid::Character;
use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};

/// With fewer rigid bodies awake, and no deformable, a step is over before a worker would have woken.
const BODIES_WORTH_SHARING: usize = 32;

/// A Rust game keeps its characters itself. Here the world does, so that no snapshot or save can leave one behind.
#[derive(Clone, Default)]
pub struct World {
    pub physics: kke::World,
    /// By their bodies.
    pub characters: BTreeMap<Handle, Character>,
}

impl Deref for World {
    type Target = kke::World;

    fn deref(&self) -> &kke::World {
        &self.physics
    }
}

impl DerefMut for World {
    fn deref_mut(&mut self) -> &mut kke::World {
        &mut self.physics
    }
}

/// Rigid bodies, characters, breakable props and deformables, stepped as one.
#[object(World)]
struct WorldId;

/// What a new world needs. All else is set afterwards.
#[def]
struct WorldDef {
    /// In m/s^2. Default: 9.81 along -Y.
    #[default(kke::rigid::RigidSettings::new().gravity)]
    gravity: Vec3,
    /// Room is made for this many pieces now, so that the first big break does not have to. Default: 0.
    reserved_pieces: u32,
}

/// An empty world. A null `def` means the defaults.
#[export]
fn kke_world_create(def: Option<&WorldDef>) -> Result<WorldId> {
    let (mut world, def) = (World::default(), def.copied().unwrap_or_default());
    world.set_gravity(def.gravity)?;
    world.reserve(def.reserved_pieces.cast());
    Ok(WorldId::create(world))
}

/// Advances by `dt` seconds, which should be the same every time. It replaces the lists of events.
#[export]
fn kke_world_step(world: WorldId, dt: f32) -> Result {
    let physics = &mut world.write()?.physics;
    let is_large = physics.awake_soft_bodies().len() > 0 || physics.moved_bodies().len() >= BODIES_WORTH_SHARING;
    Ok(workers::run_if(is_large, || physics.step(dt))?)
}

/// A snapshot, which shares the assets and goes on bit for bit. To use an id in it, set that id's `world`.
#[export]
fn kke_world_clone(world: WorldId) -> Result<WorldId> {
    Ok(WorldId::create(world.get()?))
}

/// Makes `world` a copy of `snapshot`, which may be a clone or a loaded world. The ids of that time work again.
#[export]
fn kke_world_restore(world: WorldId, snapshot: WorldId) -> Result {
    let snapshot = snapshot.get()?;
    *world.write()? = snapshot;
    Ok(())
}

/// A fingerprint of where everything is and how it moves. Worlds that have not diverged give the same, in any language.
#[export]
fn kke_world_get_state_hash(world: WorldId) -> Result<u64> {
    Ok(world.read()?.state_hash())
}

/// Whether nothing moves and nothing waits to break.
#[export]
fn kke_world_is_at_rest(world: WorldId) -> Result<bool> {
    Ok(world.read()?.is_at_rest())
}

/// Moves everything by `-offset` metres, so that `offset` becomes the origin. It wakes nothing.
#[export]
fn kke_world_shift_origin(world: WorldId, offset: Vec3) -> Result {
    let mut world = world.write()?;
    world.shift_origin(offset)?;
    Ok(world.characters.values_mut().try_for_each(|character| character.shift_origin(offset))?)
}

/// What a world holds.
#[record(core::Stats)]
struct Stats {
    /// Bodies in any state.
    bodies: u32,
    /// Bodies that the next step will move.
    awake_bodies: u32,
    /// Pairs that touch.
    contacts: u32,
    reserved: [u32; 13],
}

/// Counts bodies and contacts.
#[export]
fn kke_world_get_stats(world: WorldId) -> Result<Stats> {
    Ok(world.read()?.stats().cast())
}

/// A limit or a budget that held a step back.
#[choice(core::Limit)]
enum Limit {
    /// A rigid body was slowed to the greatest speed.
    MaxSpeed,
    /// A rigid body's motion overflowed, and it was stopped.
    Overflow,
    /// Loads on props had to wait.
    BreaksPerStep,
    /// There were too many loose pieces.
    Rubble,
    /// There were too many frozen pieces.
    Frozen,
    /// There were too many particles.
    Debris,
    /// A prop stayed rigid that would have flexed.
    AwakeDeformables,
    /// Cracks in deformables had to wait.
    CracksPerStep,
    /// The frame was too long for jellies to keep up with.
    JellyStepsPerFrame,
}

/// Each limit that the last step ran into.
#[export]
fn kke_world_get_limits_reached(world: WorldId, limits: &mut List<Limit>) -> Result {
    limits.fill(world.read()?.stats().limits_reached.iter().map(Cast::cast))
}

/// Turns the timing of a step's phases on or off. It starts off.
#[export]
fn kke_world_set_timings(world: WorldId, enabled: bool) -> Result {
    world.write()?.set_timings(enabled);
    Ok(())
}

/// How long each phase of the last step took, in seconds.
#[export]
fn kke_world_get_phase_times(world: WorldId, seconds: &mut List<f32>) -> Result {
    seconds.fill(world.read()?.stats().phases.iter().map(|(_, time)| time.as_secs_f32()))
}

/// What one of those phases is called. The names are for people, and may change.
#[export]
fn kke_world_get_phase_name(world: WorldId, index: u32, name: &mut List<c_char>) -> Result {
    name.write(at("phase", world.read()?.stats().phases, index)?.0)
}
