//! Boxes, balls, capsules and pyramids fall on a mesh.

use super::engines::{self, Setup};
use super::terrain::{Sheet, height_above};
use crate::harness::{Row, Settings};
use kke_core::{BodyDef, Material, Shape, Vec3};

/// With the sizes and the materials of Jolt's `PerformanceTest/ConvexVsMeshScene.h`.
pub fn rows(settings: Settings) -> Vec<Row> {
    let ground = Sheet::field([100; 2], 3.0, |x, z| 5.0 + 5.0 * (x / 6.0 + 25.0).sin() * (z / 6.0 + 25.0).cos());
    let material = Material::elastic(1000.0, 3e10, 0.3).with_friction(0.5).with_restitution(0.6);
    dropped(settings, BodyDef::fixed(ground.shape()).with_material(material), 21, [7.5, 15.0])
}

/// Closer together and with no bounce, on triangles smaller than they are.
pub fn rows_fine(settings: Settings) -> Vec<Row> {
    dropped(settings, BodyDef::fixed(Sheet::hills().shape()), 20, [4.0, 4.0])
}

/// A column of the four shapes stands on each of `side` x `side` points, from `height` up. All have the ground's material.
fn dropped(settings: Settings, ground: BodyDef, side: usize, [spacing, height]: [f32; 2]) -> Vec<Row> {
    let pyramid = Shape::hull([Vec3::Y, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z]).expect("a pyramid has a volume");
    let shapes = [Shape::cuboid([0.5, 0.75, 1.0]), Shape::sphere(0.5), Shape::capsule(0.75, 0.5), pyramid];
    engines::on_each_and_matched(move |new| {
        let (mut engine, count) = (new(Setup::new(settings)), side * side * shapes.len());
        engine.add_body(&ground);
        for (column, layer) in (0..count).map(|at| (at / shapes.len(), at % shapes.len())) {
            let [x, z] = [column / side, column % side].map(|at| (at as f32 - (side / 2) as f32) * spacing);
            let body = BodyDef::new(shapes[layer].clone()).with_material(ground.material).with_rolling_resistance(0.0);
            engine.add_body(&body.with_transform([x, height + 2.0 * layer as f32, z]));
        }
        let run = engine.run_awake(settings.length(500, 200), count)?;
        // A pyramid's origin is in its base.
        let sunk = engine.positions().skip(1).filter(|&at| height_above(&ground.shape, at + Vec3::Y * 0.1).is_none());
        let run = run.with("fell_through", sunk.count() as f64);
        Ok(run.with("mean_speed_mm_s", 1e3 * engine.speeds().sum::<f32>() / count as f32))
    })
}
