//! Tall trunks topple on a wavy mesh of 60,000 triangles, with sleep on. The sizes are those of the trees in Box3D's
//! `shared/benchmarks.c`, on its coarsest mesh. Rapier has no rolling resistance, so no engine gets any.

use super::engines::{self, Setup};
use super::terrain::{Sheet, height_above};
use crate::harness::{Row, Settings};
use kke_core::{BodyDef, Shape, Transform, Vec2, Vec3, Velocity};

const TREES: usize = 50;

pub fn rows(settings: Settings) -> Vec<Row> {
    let (ground, trunk) = (Sheet::waves([150, 200], 0.4, [0.1, 0.05]).shape(), BodyDef::new(trunk()));
    let trunk = trunk.clone().with_material(trunk.material.with_friction(0.9).with_density(1.0));
    let center = trunk.mass_properties().center;
    engines::on_each(move |new| {
        let mut engine = new(Setup { sleep: true, ..Setup::new(settings) });
        engine.add_body(&BodyDef::fixed(ground.clone()));
        for tree in 0..TREES {
            let spin = Vec3::Z * [-0.25, 0.25][tree % 2] * (1.0 + tree as f32 / TREES as f32);
            let def = trunk.clone().with_transform([0.0, 1.0, 3.0 * tree as f32 - 70.0]);
            engine.add_body(&def.with_velocity(Velocity::new(spin.cross(center), spin)));
        }
        let run = engine.run(settings.length(500, 300))?;
        let sunk = (1..=TREES).filter(|&tree| height_above(&ground, engine.transform(tree).point(center)).is_none());
        let corners = (1..=TREES).flat_map(|tree| {
            let place = engine.transform(tree);
            logs().flatten().map(move |corner| place.point(corner))
        });
        let depth = |corner: Vec3| height_above(&ground, corner + Vec3::Y).map_or(0.0, |height| 1.0 - height);
        let run = run.with("fell_through", sunk.count() as f64).with("awake", engine.awake_count() as f64);
        Ok(run.with("deepest_corner_mm", 1e3 * corners.map(depth).fold(0.0, f32::max)))
    })
}

fn trunk() -> Shape {
    let hull = |corners: Vec<Vec3>| (Transform::IDENTITY, Shape::hull(corners).expect("a log has a volume"));
    Shape::compound(logs().map(hull)).expect("convex parts")
}

/// The corners of 22 six-sided logs, each 5% thinner than the one below.
fn logs() -> impl Iterator<Item = Vec<Vec3>> {
    let (mut height, mut radius) = (1.0, 0.75);
    (0..22).map(move |_| {
        let (bottom, length) = (height - radius, 1.5 + 2.0 * radius);
        let ring = (0..6).map(|side| Vec2::from_angle((60.0 * side as f32).to_radians()) * radius);
        let corners = Vec::from_iter(ring.flat_map(|at| [bottom, bottom + length].map(|y| Vec3::new(at.x, y, at.y))));
        (height, radius) = (height + length, 0.95 * radius);
        corners
    })
}
