//! The breaking yard: a prop of each kind with a ball for each, and two rubber things.

use std::sync::Arc;

use kke::World;
use kke::bridge::PropDef;
use kke::core::{Aabb, BodyDef, Material, Shape, TetMesh, Transform, Velocity};
use kke::fem::{SoftAsset, SoftBodyDef, SolidDef};
use kke::fracture::{BakeOptions, Kind};
use kke::glam::{Quat, Vec2, Vec3};

use crate::error::Result;
use crate::model::Model;
use crate::prop::Prop;
use crate::replay::Role;
use crate::stage::{Stage, Throw};
use crate::surface::Surface;
use crate::{props, shapes};

const PILLAR: Vec3 = Vec3::new(-3.0, 0.0, -0.8);
const CRATES: Vec3 = Vec3::new(-0.9, 0.0, -0.9);
const PANE: Vec3 = Vec3::new(1.6, 0.0, -0.7);
const VASE: Vec3 = Vec3::new(-2.1, 0.0, 1.5);
const DRUM: Vec3 = Vec3::new(3.4, 0.0, 0.4);
const RUBBER: Vec3 = Vec3::new(0.9, 0.0, 1.7);

const CRATE_SIDE: f32 = 0.6;
const PANE_SIZE: Vec2 = Vec2::new(1.9, 0.9);
const PANE_HEIGHT: f32 = 1.3;

/// Something worth a close look.
pub struct Highlight {
    /// What it shows.
    pub name: &'static str,
    /// When, in seconds.
    pub time_s: f32,
    /// Where.
    pub bounds: Aabb,
}

/// The moment at which each material shows what it is.
pub fn highlights() -> [Highlight; 6] {
    let at = |name, time_s, foot: Vec3, half_width: f32, height: f32| {
        let reach = Vec3::new(half_width, 0.0, half_width / 2.0);
        Highlight { name, time_s, bounds: Aabb::new(foot - reach, foot + reach + Vec3::Y * height) }
    };
    [
        at("stone", 1.4, PILLAR, 0.8, 2.2),
        at("wood", 1.27, CRATES, 0.9, 1.3),
        at("glass", 1.22, PANE, 0.9, 1.3),
        at("ceramic", 1.27, VASE, 0.4, 0.7),
        at("metal", 1.14, DRUM, 0.5, 0.9),
        at("rubber", 1.03, RUBBER, 1.0, 0.7),
    ]
}

/// Builds the yard in `world`. The balls arrive after about a second.
pub fn build(world: World, seed: u64) -> Result<Stage> {
    let mut stage = Stage::new(world)?;
    let bake =
        |model: Model, kind: Kind| Prop::bake(&model, BakeOptions::new(kind).with_seed(seed)).map(Template::from);
    let plank_crate = bake(props::plank_crate(CRATE_SIDE), Kind::Wood)?;

    bake(props::pillar(), Kind::Stone)?.place(&mut stage, PILLAR.into())?;
    throw(&mut stage, 60.0, 14.0, PILLAR + Vec3::Y * 1.1);

    for (x, level, turn) in [(-0.33, 0.0, 0.05), (0.33, 0.0, -0.08), (0.0, 1.0, 0.2)] {
        let place = CRATES + Vec3::new(x, level * CRATE_SIDE, 0.0);
        plank_crate.place(&mut stage, Transform::new(place, Quat::from_rotation_y(turn)))?;
    }
    throw(&mut stage, 12.0, 20.0, CRATES + Vec3::Y * 0.95);

    add_glass_roof(&mut stage, &bake(props::pane(PANE_SIZE), Kind::Glass)?)?;
    for x in [-0.62, 0.0, 0.62] {
        plank_crate.place(&mut stage, (PANE + Vec3::X * x).into())?;
    }
    let over_the_pane = PANE + Vec3::new(-0.15, PANE_HEIGHT, 0.05);
    stage.throw_at(0.55, &Throw { kg: 3.0, speed: 2.5, from: over_the_pane + Vec3::Y * 1.2, target: over_the_pane });

    bake(props::vase(), Kind::Ceramic)?.place(&mut stage, VASE.into())?;
    throw(&mut stage, 2.0, 9.0, VASE + Vec3::Y * 0.36);

    bake(props::drum(), Kind::Metal)?.place(&mut stage, DRUM.into())?;
    throw(&mut stage, 2.0, 70.0, DRUM + Vec3::Y * 0.45);

    add_rubber(&mut stage)?;
    plank_crate.place(&mut stage, (RUBBER + Vec3::X * 0.9).into())?;
    Ok(stage)
}

/// A baked prop, to place any number of times.
struct Template {
    def: PropDef,
    surfaces: Arc<[Surface]>,
}

impl From<Prop> for Template {
    fn from(prop: Prop) -> Self {
        Self { def: PropDef::new(prop.asset).with_arm_after(0.5), surfaces: prop.surfaces.into() }
    }
}

impl Template {
    fn place(&self, stage: &mut Stage, transform: Transform) -> Result<()> {
        stage.add_prop(&self.def.clone().with_transform(transform), &self.surfaces)?;
        Ok(())
    }
}

/// From the front and above, to arrive just after one second.
fn throw(stage: &mut Stage, kg: f32, speed: f32, target: Vec3) {
    let from = target + Vec3::new(-0.1, 0.25, 1.0) * speed * 0.15;
    stage.throw_at(0.95, &Throw { kg, speed, from, target });
}

/// A pane that lies in a steel frame on four legs.
fn add_glass_roof(stage: &mut Stage, pane: &Template) -> Result<()> {
    const BAR: f32 = 0.02;
    let (x, y, z) = (PANE_SIZE.x / 2.0 + BAR, PANE_HEIGHT, PANE_SIZE.y / 2.0 + BAR);
    let bar = |center: [f32; 3], half_extents: [f32; 3]| (Transform::at(center), Shape::cuboid(half_extents));
    let bars = [-1.0, 1.0].into_iter().flat_map(|side| {
        let leg = |x: f32| bar([x, (y - BAR) / 2.0, side * z], [BAR, (y - BAR) / 2.0, BAR]);
        [bar([0.0, y, side * z], [x + BAR, BAR, BAR]), bar([side * x, y, 0.0], [BAR, BAR, z - BAR]), leg(-x), leg(x)]
    });
    let frame = BodyDef::fixed(Shape::compound(bars)?).with_material(Material::STEEL).with_transform(PANE);
    stage.add_body(&frame, Surface::steel(), Role::Subject)?;

    let edge = |center: Vec3, half_extents: Vec3| Aabb::around(center, half_extents + 1.5 * BAR);
    let edges = [-1.0, 1.0].map(|side| [edge(Vec3::Z * side * z, Vec3::X * x), edge(Vec3::X * side * x, Vec3::Z * z)]);
    let held = pane.def.clone().with_anchors(edges.as_flattened()).with_transform(PANE + Vec3::Y * y);
    stage.add_prop(&held, &pane.surfaces)?;
    Ok(())
}

/// A block that falls on a corner, and a ball that rolls into a crate.
fn add_rubber(stage: &mut Stage) -> Result<()> {
    let soft = Material::RUBBER.with_young(1.5e5);
    let half_extents = Vec3::new(0.25, 0.2, 0.2);
    let block = SoftAsset::new(SolidDef::new(TetMesh::cuboid(half_extents, [5, 4, 4])?, soft))?;
    let tilted =
        Transform::new(RUBBER + Vec3::new(-0.8, 2.0, -0.7), Quat::from_rotation_z(0.4) * Quat::from_rotation_x(0.3));
    let falling = SoftBodyDef::new(&block).with_transform(tilted).with_velocity(Vec3::Y * 3.2);
    stage.add_soft_body(&falling, shapes::divided_cuboid(half_extents, 6), props::rubber())?;

    let radius = 0.2;
    let ball = SoftAsset::new(SolidDef::new(TetMesh::sphere(radius, 2)?, soft))?;
    let rolling = Velocity::new(Vec3::X * 4.0, Vec3::NEG_Z * 4.0 / radius);
    let rolled = SoftBodyDef::new(&ball).with_transform(RUBBER + Vec3::new(-2.2, radius, 0.1)).with_velocity(rolling);
    stage.add_soft_body(&rolled, shapes::sphere(radius), props::rubber())?;
    Ok(())
}
