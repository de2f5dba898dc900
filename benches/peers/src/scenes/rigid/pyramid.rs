use super::engines::{self, Setup};
use crate::harness::{Row, Settings};
use kke_core::{BodyDef, Shape, Vec3};

const LAYERS: usize = 20;
const SIDE: f32 = 0.5;

pub fn rows(settings: Settings) -> Vec<Row> {
    engines::on_each_and_matched(move |new| {
        let mut engine = new(Setup::new(settings));
        let mut top = engine.add_ground();
        for layer in 0..LAYERS {
            let width = LAYERS - layer;
            for at in 0..width * width {
                let across = |index: usize| index as f32 - 0.5 * (width - 1) as f32;
                let position = Vec3::new(across(at % width), layer as f32 + 0.5, across(at / width)) * SIDE;
                top = engine.add_body(&BodyDef::new(Shape::cuboid([0.5 * SIDE; 3])).with_transform(position));
            }
        }
        let start = engine.transform(top).position;
        let run = engine.run_awake(settings.length(300, 60), top)?;
        Ok(run.with("top_moved_mm", 1e3 * engine.transform(top).position.distance(start)))
    })
}
