//! Ragdolls fall 20 m in threes, a column of tiles at a time, on a mesh floor with an upright ring on each tile.
//!
//! The layout and the pace are those of the rain in Box3D's `shared/benchmarks.c`, with sleep on, up to where its
//! ragdolls start to be replaced. The figure is that of the `ragdolls` scene.

use super::engines::{self, Setup};
use super::ragdolls::{add_ragdoll, humanoid};
use super::terrain::Sheet;
use crate::harness::{Row, Settings, Stopwatch};
use kke_core::{BodyDef, Transform, Vec2, Vec3};
use std::f32::consts::TAU;

const TILES: usize = 10;
/// In metres.
const TILE: f32 = 15.0;
const STEPS_BETWEEN_COLUMNS: usize = 48;

pub fn rows(settings: Settings) -> Vec<Row> {
    let (def, tile) = (humanoid(), Sheet::field([8; 2], TILE / 8.0, |_, _| 0.0).joined(ring()).shape());
    let middle = |column: usize, row: usize| (Vec3::new(column as f32, 0.0, row as f32) - 4.5).with_y(0.0) * TILE;
    engines::on_each_and_matched(move |new| {
        let (mut engine, mut joints) = (new(Setup { sleep: true, ..Setup::new(settings) }), Vec::new());
        for at in 0..TILES * TILES {
            engine.add_body(&BodyDef::fixed(tile.clone()).with_transform(middle(at / TILES, at % TILES)));
        }
        let (mut watch, mut widest) = (Stopwatch::default(), 0.0f32);
        for column in 0..settings.length(TILES, 5) {
            for at in 0..3 * TILES {
                let feet = middle(column, at / 3) + Vec3::new(0.75 * (at % 3) as f32, 20.0, 0.0);
                add_ragdoll(&mut *engine, &def, Transform::at(feet), &mut joints);
            }
            for _ in 0..STEPS_BETWEEN_COLUMNS {
                watch.time(|| engine.step());
                widest = widest.max(engine.widest_gap_mm(&joints));
            }
        }
        engine.ensure_sound()?;
        let run = watch.finish().with("widest_joint_ever_mm", widest).with("awake", engine.awake_count() as f64);
        // Some are thrown off the edge of the floor.
        let is_under_floor = |at: &Vec3| at.y < -0.1 && at.x.abs().max(at.z.abs()) < 0.5 * TILES as f32 * TILE;
        Ok(run.with("fell_through", engine.positions().filter(is_under_floor).count() as f64))
    })
}

/// A torus of 16 x 16 cells about Z.
fn ring() -> Sheet {
    let circle = || (0..=16).map(|at| Vec2::from_angle(TAU * (at % 16) as f32 / 16.0));
    let section = |tube: Vec2| circle().map(move |round| (round * (0.25 * TILE + tube.x)).extend(tube.y));
    Sheet::new(circle().flat_map(section), 17)
}
