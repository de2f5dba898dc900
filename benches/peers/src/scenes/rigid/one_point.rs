//! Cubes that are all spawned at one point, as by a mistake in a game's script.

use super::engines::{self, BOX3D, KKE, Setup};
use crate::harness::{Row, Settings};
use crate::memory;
use kke_core::{BodyDef, Shape, Vec3};

const CUBES: usize = 1000;
/// In metres.
const SIDE: f32 = 0.5;

pub fn rows(settings: Settings) -> Vec<Row> {
    engines::on(&[KKE, BOX3D], move |new| {
        let ((engine, run), growth) = memory::measure(|| {
            let mut engine = new(Setup::new(settings));
            engine.add_ground();
            for _ in 0..CUBES {
                engine.add_body(&BodyDef::new(Shape::cuboid([0.5 * SIDE; 3])).with_transform(Vec3::Y * 2.0));
            }
            let run = engine.run(settings.length(200, 30));
            (engine, run)
        });
        let centers = Vec::from_iter(engine.positions().skip(1));
        let is_inside_another = |a: &&Vec3| centers.iter().filter(|b| a.distance(**b) < 0.9 * SIDE).count() > 1;
        let run = run?.with("still_overlapping", centers.iter().filter(is_inside_another).count() as f64);
        Ok(run.with("mb", (growth.at_peak + engine.foreign_bytes()) as f64 / 1e6))
    })
}
