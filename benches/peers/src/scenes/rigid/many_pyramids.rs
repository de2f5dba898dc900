//! Flat pyramids of 1 m cubes, with the sizes of the benchmark of that name in Box3D's `shared/benchmarks.c`.

use super::engines::{self, Setup};
use crate::harness::{Row, Settings};
use kke_core::{BodyDef, Shape, Vec3};

/// Pyramids along each side of the field, and cubes along the base of each.
const SIDE: usize = 14;
const BASE: usize = 10;

pub fn rows(settings: Settings) -> Vec<Row> {
    engines::on_each_and_matched(move |new| {
        let mut engine = new(Setup::new(settings));
        engine.add_ground();
        let cube = BodyDef::new(Shape::cuboid([0.5; 3]));
        let cube = cube.clone().with_material(cube.material.with_density(100.0));
        for pyramid in 0..SIDE * SIDE {
            let corner = Vec3::new((pyramid % SIDE) as f32 * 11.0 - 76.0, 0.5, (pyramid / SIDE) as f32 * 11.7 - 76.0);
            for (layer, at) in (0..BASE).flat_map(|layer| (0..BASE - layer).map(move |at| (layer as f32, at as f32))) {
                engine.add_body(&cube.clone().with_transform(corner + Vec3::new(at + 0.5 * layer, layer, 0.0)));
            }
        }
        let starts = Vec::from_iter(engine.positions());
        let run = engine.run_awake(settings.length(100, 30), starts.len() - 1)?;
        let moved = engine.positions().zip(starts).map(|(end, start)| end.distance(start));
        Ok(run.with("furthest_moved_mm", 1e3 * moved.fold(0.0, f32::max)))
    })
}
