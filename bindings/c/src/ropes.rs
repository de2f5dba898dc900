//! Ropes, and the ties and the wind that they share with cloth.

use crate::joints::JointId;
use crate::meshes::MeshId;
use crate::prelude::*;
use kke::{core, rigid};

/// The wind on ropes and cloth.
#[def(core::Wind = core::Wind::default())]
struct Wind {
    /// Its mean, in m/s.
    velocity: Vec3,
    /// How far gusts stray from that, as a share of it from 0 to 1. Default: 0.3.
    gustiness: f32,
}

/// The wind in force.
#[export]
fn kke_world_get_wind(world: WorldId) -> Result<Wind> {
    Ok(world.read()?.wind().cast())
}

/// Changes the wind, and wakes ropes and cloth.
#[export]
fn kke_world_set_wind(world: WorldId, wind: &Wind) -> Result {
    Ok(world.write()?.set_wind(wind.cast())?)
}

/// Holds part of a rope or a cloth where it is now.
#[value]
struct Tie {
    /// In world space. It holds a cloth's vertices in them or else the nearest, or a rope where it is nearest their middle.
    bounds: Aabb,
    /// A rigid body, which may be a prop's. Null for the world.
    #[optional]
    body: BodyId,
}

impl Tie {
    pub fn within(&self, world: WorldId, physics: &kke::World) -> Result<core::Tie> {
        let tie = core::Tie::within(self.bounds.cast());
        Ok(if self.body.world.is_null() { tie } else { tie.with_body(self.body.within(world, physics)?.rigid()?) })
    }
}

/// A chain of rigid links. Once it has parted, its strands are still one rope.
#[handle(rigid::RopeId)]
struct RopeId {
    world: WorldId,
}

/// What a new rope needs.
#[def(rigid::RopeDef = rigid::RopeDef::new([Vec3::ZERO; 0]))]
struct RopeDef {
    /// The line along which it starts, in world space. Default: none, for one from its first tie to its last.
    #[apart]
    path: Slice<Vec3>,
    /// Without a path, how much longer it is than the gap, in metres.
    #[apart]
    slack: f32,
    /// Or else a model of a rope in world space, which gives its path and its radius. Default: none.
    #[apart]
    #[optional]
    mesh: MeshId,
    #[apart]
    ties: Slice<Tie>,
    /// In metres. Default: 0.01.
    radius: f32,
    /// Its density, strength, stiffness and friction count. Default: the preset for rope.
    material: Material,
    /// The most that a link measures, in metres. Default: 0.2.
    link_length: f32,
    /// What it collides with. Default: everything.
    groups: Groups,
    /// Any number of yours, which each link gets.
    user_data: u64,
}

/// Adds a rope, with its ties.
#[export]
fn kke_world_add_rope(world: WorldId, def: &RopeDef) -> Result<RopeId> {
    let mut physics = world.write()?;
    let ties = def.ties.iter().map(|tie| tie.within(world, &physics)).collect::<Result<Vec<_>>>()?;
    let mut rope = match ties[..] {
        [first, .., last] if def.path.is_empty() => rigid::RopeDef::between(first, last, def.slack),
        _ => rigid::RopeDef::new(def.path.values()),
    };
    def.copy_to(&mut rope);
    if !def.mesh.is_null() {
        let modelled = rigid::RopeDef::from_mesh(&*def.mesh.get()?)?;
        (rope.path, rope.radius) = (modelled.path, modelled.radius);
    }
    Ok(RopeId::new(world, physics.add_rope(&rope.with_ties(ties))?))
}

/// Every rope.
#[export]
fn kke_world_get_ropes(world: WorldId, ropes: &mut List<RopeId>) -> Result {
    ropes.fill(world.read()?.ropes().map(|rope| RopeId::new(world, rope)))
}

/// Removes a rope with all its strands.
#[export]
fn kke_rope_remove(rope: RopeId) -> Result {
    Ok(rope.world.write()?.remove_rope(rope.handle())?)
}

/// Ties a rope where it is now. Remove the joint to untie it.
#[export]
fn kke_rope_add_tie(rope: RopeId, tie: Tie) -> Result<JointId> {
    let mut physics = rope.world.write()?;
    let tie = tie.within(rope.world, &physics)?;
    Ok(JointId::new(rope.world, physics.tie_rope(rope.handle(), &tie)?))
}

/// One link of a rope. Where it does not start at the end of the one before, the rope has parted.
#[value]
struct RopeLink {
    /// In world space.
    start: Vec3,
    end: Vec3,
    body: BodyId,
}

/// A rope's links, in order.
#[export]
fn kke_rope_get_links(rope: RopeId, links: &mut List<RopeLink>) -> Result {
    let (physics, mut segments) = (rope.world.read()?, Vec::new());
    physics.rope_segments(rope.handle(), &mut segments)?;
    let bodies = physics.rope(rope.handle())?.links().iter().filter(|&&body| physics.contains(body));
    let link = |(&body, [start, end]): (_, [_; 2])| RopeLink { start, end, body: BodyId::new(rope.world, body) };
    links.fill(bodies.zip(segments).map(link))
}

/// A rope as the last step left it.
#[record]
struct RopeState {
    /// In metres.
    length: f32,
    radius: f32,
    /// The most that any part of it bore, in N.
    tension: f32,
    /// The tension at which it snaps.
    strength: f32,
    reserved: [u32; 4],
}

/// A rope's size and load.
#[export]
fn kke_rope_get_state(rope: RopeId) -> Result<RopeState> {
    let physics = rope.world.read()?;
    let (found, tension) = (physics.rope(rope.handle())?, physics.rope_tension(rope.handle())?);
    Ok(RopeState {
        length: found.length(),
        radius: found.radius(),
        tension,
        strength: found.strength(),
        ..Default::default()
    })
}
