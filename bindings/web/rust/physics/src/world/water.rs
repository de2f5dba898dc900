//! Volumes of water.

use super::World;
use crate::boundary::{Fields, Read, Result, Value};
use kke::bridge::{Water, WaterId};
use kke::core::Vec3;

impl Read for Water {
    fn read(value: Value) -> Result<Self> {
        let mut fields = Fields::of(value)?;
        let mut water = Self::new(fields.required("bounds")?);
        options!(fields => water: current, density, drag, groups);
        fields.finish(water)
    }
}

struct Depth((WaterId, f32));

writes! {
    Water: |water| object!(..water => bounds, current, density, drag, groups),
    Depth: |found| object!(water: found.0.0, depth: found.0.1),
}

calls!(
    fn add_water(world: &mut World, water: Water) {
        world.add_water(&water)?
    }

    fn set_water(world: &mut World, id: WaterId, water: Water) {
        world.set_water(id, &water)?
    }

    fn remove_water(world: &mut World, water: WaterId) {
        world.remove_water(water)?
    }

    fn water(world: &mut World, water: WaterId) {
        world.water(water)?
    }

    fn water_at(world: &mut World, point: Vec3) {
        world.water_at(point).map(Depth)
    }
);
