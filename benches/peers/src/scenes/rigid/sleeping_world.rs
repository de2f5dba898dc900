//! A level of sleeping cubes, into which a ball is thrown every fifth step.
//!
//! The pace is that of the large world in Box3D's `shared/benchmarks.c`. Its million boxes are static; these can wake.
//! Rapier is left out: it wakes them all, in a first step that takes minutes.

use super::engines::{self, BOX3D, KKE, KKE_MATCHED, Setup};
use crate::harness::{Row, Settings, Stopwatch};
use kke_core::{BodyDef, Rng, Shape, Vec3};

const CUBES: usize = 100_000;
const ROW: usize = 317;
const BALLS: usize = 100;

pub fn rows(settings: Settings) -> Vec<Row> {
    engines::on(&[KKE, KKE_MATCHED, BOX3D], move |new| {
        let (mut engine, mut rng) = (new(Setup { sleep: true, ..Setup::new(settings) }), Rng::new(1));
        let [mut adding, mut first_step, mut watch] = [(); 3].map(|()| Stopwatch::default());
        engine.add_body(&BodyDef::fixed(Shape::cuboid([400.0, 1.0, 400.0])).with_transform(Vec3::NEG_Y));
        adding.time(|| {
            for at in 0..CUBES {
                let [x, z] = [at % ROW, at / ROW].map(|index| 2.0 * index as f32 - ROW as f32);
                engine.add_body(&BodyDef::new(Shape::cuboid([0.25; 3])).with_asleep(true).with_transform([x, 0.25, z]));
            }
        });
        first_step.time(|| engine.step());
        let mut most_awake = engine.awake_count();
        for _ in 0..BALLS {
            let ball = BodyDef::new(Shape::sphere(0.5)).with_rolling_resistance(0.0);
            let (position, velocity) = ((rng.in_cube() * 250.0).with_y(1.5), (rng.in_cube() * 5.0).with_y(0.0));
            engine.add_body(&ball.with_transform(position).with_velocity(velocity));
            (0..5).for_each(|_| watch.time(|| engine.step()));
        }
        most_awake = most_awake.max(engine.awake_count());
        engine.ensure_sound()?;
        let run = watch.finish().with("awake", most_awake as f64).with("adding_ms", adding.finish().mean_us / 1e3);
        Ok(run.with("first_step_ms", first_step.finish().mean_us / 1e3))
    })
}
