use super::engines::{BOX3D, KKE, NewEngine, RAPIER, Setup};
use crate::harness::{Row, Settings, ensure};
use kke_core::{BodyDef, Shape};

pub fn rows(settings: Settings) -> Vec<Row> {
    let row = |(name, new): (&str, NewEngine), count: usize| {
        Row::new(format!("{name} {count}"), move || {
            let mut engine = new(Setup { sleep: true, ..Setup::new(settings) });
            engine.add_ground();
            for index in 0..count {
                let position = [(index % 300) as f32 * 0.6 - 90.0, 0.1, (index / 300) as f32 * 0.6 - 90.0];
                engine.add_body(&BodyDef::new(Shape::cuboid([0.1; 3])).with_transform(position));
            }
            engine.step();
            let falls_asleep = (0..300).any(|_| {
                engine.step();
                engine.awake_count() == 0
            });
            ensure(falls_asleep, "the cubes never slept")?;
            // One more step puts their contacts away.
            engine.step();
            engine.run_awake(1000, 0)
        })
    };
    [KKE, BOX3D, RAPIER].into_iter().flat_map(|engine| [row(engine, 800), row(engine, 80_000)]).collect()
}
