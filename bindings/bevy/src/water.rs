//! Volumes of water.

use crate::changes::Dirty;
use crate::convert::{ToKke, setters};
use crate::error::Reporter;
use crate::hierarchy::{Frame, Hierarchy};
use crate::{CollisionGroups, Physics, PhysicsError};
use bevy::math::bounding::Aabb3d;
use bevy::prelude::*;

/// A box of water around an entity, in which bodies, pieces and deformables float or sink. Its top is the level.
///
/// Move the entity for a tide. It is scaled as the entity is, but stays square to the world's axes. It has no walls.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component)]
#[require(Transform)]
#[non_exhaustive]
pub struct Water {
    /// The length of each side, in metres.
    pub size: Vec3,
    /// How it flows, in m/s in the world's axes. Default: still.
    pub current: Vec3,
    /// In kg/m³. Default: 1,000.
    pub density: f32,
    /// Scales all its drag, from 0 to 100. Default: 1.
    pub drag: f32,
}

impl Water {
    /// Still, fresh water.
    pub fn new(size: Vec3) -> Self {
        let kke::bridge::Water { density, drag, .. } = kke::bridge::Water::new(kke::core::Aabb::EMPTY);
        Self { size, current: Vec3::ZERO, density, drag }
    }

    setters! {
        with_current => current: Vec3,
        with_density => density: f32,
        with_drag => drag: f32,
    }

    fn at(&self, frame: &Frame) -> Result<kke::bridge::Water, PhysicsError> {
        frame.validate()?;
        kke::core::Shape::cuboid(self.size.to_kke()).validate()?;
        let bounds = frame.stretch_bounds(Aabb3d::new(Vec3::ZERO, self.size / 2.0)).transformed(&frame.pose());
        let water = kke::bridge::Water::new(bounds).with_current(self.current.to_kke());
        Ok(water.with_density(self.density).with_drag(self.drag))
    }
}

impl Physics {
    /// The water that a point is in, and how many metres under its level: for swimming, splashes and sound.
    pub fn water_at(&self, point: Vec3) -> Option<(Entity, f32)> {
        let (water, depth) = self.world.water_at(point.to_kke())?;
        self.links.waters.iter().find(|&(_, &id)| id == water).map(|(&entity, _)| (entity, depth))
    }

    fn set_water(&mut self, entity: Entity, water: &kke::bridge::Water) -> Result<(), PhysicsError> {
        match self.links.waters.get(&entity) {
            Some(&id) if self.world.water(id)? == water => {}
            Some(&id) => self.world.set_water(id, water)?,
            None => _ = self.links.waters.insert(entity, self.world.add_water(water)?),
        }
        Ok(())
    }
}

pub(crate) fn push(
    mut physics: ResMut<Physics>,
    dirty: Res<Dirty>,
    (waters, hierarchy): (Query<(&Water, Option<&CollisionGroups>)>, Hierarchy),
    mut reporter: Reporter,
) {
    for &entity in dirty.iter() {
        if let Ok((water, groups)) = waters.get(entity) {
            let water = water.at(&hierarchy.frame(entity)).map(|it| it.with_groups(CollisionGroups::or_all(groups)));
            reporter.check(entity, water.and_then(|water| physics.set_water(entity, &water)));
        } else if let Some(id) = physics.links.waters.remove(&entity) {
            physics.world.remove_water(id).ok();
        }
    }
}
