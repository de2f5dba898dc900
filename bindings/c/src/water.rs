//! Water.

use crate::prelude::*;
use kke::{bridge, core};

/// A volume of water, in which bodies, pieces and deformables float or sink.
#[handle(bridge::WaterId)]
struct WaterId {
    world: WorldId,
}

/// What a volume of water is like. It has no walls, so build its bed and its banks.
#[def(bridge::Water = bridge::Water::new(core::Aabb::new(Vec3::ZERO, Vec3::ZERO)))]
struct WaterDef {
    /// Its top is the level.
    #[required]
    bounds: Aabb,
    /// How it flows, in m/s. Default: still.
    current: Vec3,
    /// In kg/m^3. Default: 1,000.
    density: f32,
    /// Scales all its drag, from 0 to 100. Default: 1.
    drag: f32,
    /// What it acts on. Default: everything.
    groups: Groups,
}

/// Adds a volume of water.
#[export]
fn kke_world_add_water(world: WorldId, def: &WaterDef) -> Result<WaterId> {
    Ok(WaterId::new(world, world.write()?.add_water(&def.cast())?))
}

/// What a volume of water is like.
#[export]
fn kke_water_get_def(water: WaterId) -> Result<WaterDef> {
    Ok(water.world.read()?.water(water.handle())?.cast())
}

/// Changes a volume of water, as for a tide or a flood, and wakes what is in it.
#[export]
fn kke_water_set_def(water: WaterId, def: &WaterDef) -> Result {
    Ok(water.world.write()?.set_water(water.handle(), &def.cast())?)
}

/// Removes a volume of water, and wakes what was in it.
#[export]
fn kke_water_remove(water: WaterId) -> Result {
    Ok(water.world.write()?.remove_water(water.handle())?)
}

/// The water at a point.
#[record]
struct WaterDepth {
    /// Null if the point is dry.
    water: WaterId,
    /// Under the level, in metres.
    depth: f32,
    reserved: [u32; 4],
}

/// How deep a point is: for swimming, splashes and sound.
#[export]
fn kke_world_water_at(world: WorldId, point: Vec3) -> Result<WaterDepth> {
    let record = |(water, depth)| WaterDepth { water: WaterId::new(world, water), depth, ..Default::default() };
    Ok(world.read()?.water_at(point).map(record).unwrap_or_default())
}
