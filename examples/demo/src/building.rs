//! A masonry building of piers, walls and floor slabs, and the charges that take out its ground floor.

use std::collections::btree_map::{BTreeMap, Entry};
use std::sync::Arc;

use kke::World;
use kke::bridge::{JoinDef, PropDef, PropId};
use kke::core::{Aabb, Blast};
use kke::fracture::{BakeOptions, Breakable, Kind};
use kke::glam::{UVec2, Vec2, Vec3};

use crate::error::Result;
use crate::prop::Prop;
use crate::props;
use crate::surface::Surface;

/// Dimensions, in metres.
const BAY: f32 = 2.0;
const PIER: f32 = 0.5;
const WALL: f32 = 0.25;
const SLAB: f32 = 0.2;
const CEILING: f32 = 2.2;
const SILL: f32 = 0.9;

/// The change of velocity at the centre of a charge, in m/s.
pub const CHARGE_SPEED: f32 = 25.0;
const CHARGE_RADIUS: f32 = 1.5;

const BRICK: Vec3 = Vec3::new(0.85, 0.42, 0.3);
const CONCRETE: Vec3 = Vec3::new(0.62, 0.68, 0.8);

/// A building that stands on y = 0 around the Y axis.
pub struct Building {
    /// Its sections. Those on the ground are anchored.
    pub sections: Vec<PropDef>,
    /// What every section is drawn with.
    pub surfaces: Arc<[Surface]>,
    /// One beside each pier of the ground floor.
    pub charges: Vec<Blast>,
    /// Around the whole.
    pub bounds: Aabb,
}

impl Building {
    /// `bays` along X and Z, and as many storeys as come nearest to `chunks` chunks; at least two.
    pub fn new(bays: UVec2, chunks: usize, seed: u64) -> Result<Self> {
        let mut baked: BTreeMap<[u32; 3], Arc<Breakable>> = BTreeMap::new();
        let mut surfaces = Vec::new();
        let mut storey = Vec::new();
        for (block, tint) in storey_plan(bays) {
            let millimetres = (block.size() * 1e3).round().as_uvec3().to_array();
            if let Entry::Vacant(entry) = baked.entry(millimetres) {
                let options = BakeOptions::new(Kind::Stone).with_seed(seed).with_anchor_tall(false);
                let prop = Prop::bake(&props::masonry(block.size(), tint), options)?;
                entry.insert(prop.asset);
                surfaces = prop.surfaces;
            }
            storey.push((baked[&millimetres].clone(), block.center().with_y(block.min.y)));
        }
        let per_storey: usize = storey.iter().map(|(asset, _)| asset.chunks().len()).sum();
        let storeys = ((chunks + per_storey / 2) / per_storey).max(2);

        let footing = [Aabb::new([-BAY, -1.0, -BAY], [BAY, 0.01, BAY])];
        let mut sections = Vec::new();
        for (level, (asset, foot)) in (0..storeys).flat_map(|level| storey.iter().map(move |each| (level, each))) {
            let foot = *foot + Vec3::Y * level as f32 * (CEILING + SLAB);
            let section = PropDef::new(asset.clone()).with_transform(foot).with_arm_after(0.0);
            sections.push(if foot.y == 0.0 { section.with_anchors(footing) } else { section });
        }
        // From outside, so that the rubble is thrown in under the building.
        let charge = |pier: Vec2| Blast::new(lift(pier + pier.signum() * 0.7 * PIER, 1.0), CHARGE_RADIUS, CHARGE_SPEED);
        let half = bays.as_vec2() * BAY / 2.0;
        Ok(Self {
            sections,
            surfaces: surfaces.into(),
            charges: nodes(bays + 1).map(|node| charge(pier_center(bays, node))).collect(),
            bounds: Aabb::new(lift(-half, 0.0), lift(half, storeys as f32 * (CEILING + SLAB))),
        })
    }

    /// Adds the sections to a world, and joins them.
    pub fn erect(&self, world: &mut World) -> kke::core::Result<Vec<PropId>> {
        let props =
            self.sections.iter().map(|section| world.add_prop(section)).collect::<kke::core::Result<Vec<_>>>()?;
        world.join_props(&props, &JoinDef::default())?;
        Ok(props)
    }

    /// How many chunks it has in all.
    pub fn chunks(&self) -> usize {
        self.sections.iter().map(|section| section.asset.chunks().len()).sum()
    }
}

/// The blocks of one storey, each with its tint.
fn storey_plan(bays: UVec2) -> Vec<(Aabb, Vec3)> {
    let block = |low: Vec2, high: Vec2, bottom: f32, top: f32| Aabb::new(lift(low, bottom), lift(high, top));
    let mut blocks = Vec::new();
    for node in nodes(bays + 1) {
        let center = pier_center(bays, node);
        blocks.push((block(center - PIER / 2.0, center + PIER / 2.0, 0.0, CEILING), Vec3::ONE));
        for (along, across) in [(0, 1), (1, 0)] {
            if node[along] < bays[along] && (node[across] == 0 || node[across] == bays[across]) {
                let inset = Vec2::AXES[along] * PIER / 2.0 - Vec2::AXES[across] * WALL / 2.0;
                let next = pier_center(bays, node + UVec2::AXES[along]);
                let height = if node[along] % 2 == 0 { SILL } else { CEILING };
                blocks.push((block(center + inset, next - inset, 0.0, height), BRICK));
            }
        }
    }
    let corners = nodes(bays).map(|bay| (bay.as_vec2() - bays.as_vec2() / 2.0) * BAY);
    blocks.extend(corners.map(|corner| (block(corner, corner + BAY, CEILING, CEILING + SLAB), CONCRETE)));
    blocks
}

/// The outer piers stand wholly under the slabs.
fn pier_center(bays: UVec2, node: UVec2) -> Vec2 {
    let half = bays.as_vec2() * BAY / 2.0;
    (node.as_vec2() * BAY - half).clamp(PIER / 2.0 - half, half - PIER / 2.0)
}

fn nodes(counts: UVec2) -> impl Iterator<Item = UVec2> {
    (0..counts.x).flat_map(move |x| (0..counts.y).map(move |y| UVec2::new(x, y)))
}

fn lift(plan: Vec2, height: f32) -> Vec3 {
    Vec3::new(plan.x, height, plan.y)
}
