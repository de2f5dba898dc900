//! Characters that each walk straight across a level of triangles, with each engine's own controller.
//!
//! They pass through each other. Only kke's have a body in the world, and the step that moves those is timed too.

use super::engines::{self, Setup};
use super::terrain::{Sheet, height_above};
use crate::harness::{Row, STEP, Settings, Stopwatch, ensure};
use kke_core::{BodyDef, Rng, Shape, Vec2, Vec3};

const CHARACTERS: usize = 200;
/// The level reaches this many metres each way, in strips of 2 m.
const REACH: u32 = 50;

pub fn rows(settings: Settings) -> Vec<Row> {
    let (level, characters) = (level(), settings.size * CHARACTERS);
    engines::on_each(move |new| {
        let (mut engine, mut rng) = (new(Setup::new(settings)), Rng::new(1));
        engine.add_body(&BodyDef::fixed(level.clone()));
        let velocities = Vec::from_iter((0..characters).map(|_| {
            let above = Vec3::new(rng.range(-15.0, 15.0), 20.0, rng.range(-15.0, 15.0));
            engine.add_character(above - Vec3::Y * (height_above(&level, above).unwrap_or(0.0) - 0.3));
            let heading = Vec2::from_angle(rng.range(0.0, std::f32::consts::TAU)) * rng.range(1.0, 6.0);
            Vec3::new(heading.x, 0.0, heading.y)
        }));
        let mut feet = vec![Vec3::ZERO; characters];
        let mut step = |pace: f32, feet: &mut [Vec3]| {
            feet.iter_mut().enumerate().for_each(|(at, feet)| *feet = engine.move_character(at, velocities[at] * pace));
            engine.step();
        };
        (0..60).for_each(|_| step(0.0, &mut feet));

        let (starts, steps, mut watch) = (feet.clone(), settings.length(300, 150), Stopwatch::default());
        (0..steps).for_each(|_| watch.time(|| step(1.0, &mut feet)));
        let is_on_top = |&feet: &Vec3| height_above(&level, feet + Vec3::Y).is_some();
        ensure(feet.iter().all(is_on_top), "a character fell through the level")?;
        let covered = (0..characters).map(|at| {
            let path = velocities[at] * (steps as f32 * STEP);
            100.0 * (feet[at] - starts[at]).dot(path) / path.length_squared()
        });
        let run = watch.finish().with("path_covered_percent", covered.clone().sum::<f32>() / characters as f32);
        Ok(run.with("least_covered_percent", covered.fold(f32::MAX, f32::min)))
    })
}

/// Flights of stairs and ramps that go up and down again along X, with landings between. All of it can be walked.
fn level() -> Shape {
    let (mut rng, mut profile) = (Rng::new(2), vec![Vec2::new(-(REACH as f32), 0.0)]);
    while profile[profile.len() - 1].x < REACH as f32 {
        let up = match rng.below(3) {
            0 => [Vec2::Y * 0.18, Vec2::X * 0.28].repeat(4 + rng.below(8)),
            1 => [Vec2::Y * 0.25, Vec2::X * 0.25].repeat(2 + rng.below(5)),
            _ => vec![Vec2::from_angle(rng.range(10.0, 40.0).to_radians()) * rng.range(1.0, 4.0)],
        };
        let (down, landing) = (up.iter().rev().map(|rise| rise.with_y(-rise.y)), [Vec2::X * rng.range(1.0, 3.0)]);
        for change in up.iter().copied().chain(landing).chain(down).chain(landing) {
            profile.push(profile[profile.len() - 1] + change);
        }
    }
    let across = |point: Vec2| (0..=REACH).map(move |at| point.extend((2 * at) as f32 - REACH as f32));
    Sheet::new(profile.iter().copied().flat_map(across), REACH + 1).shape()
}
