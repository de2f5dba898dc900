use super::engines::{self, Engine, KKE, RAPIER, Setup};
use super::voronoi::{self, Cell};
use crate::harness::{Row, Settings, Stopwatch};
use crate::memory;
use kke_core::{Aabb, BodyDef, Rng, Shape, Vec3, Velocity};
use std::rc::Rc;

/// A cell has the volume of a cube of this side.
const CELL_SIZE: f32 = 0.2;
/// How much further apart the cells start than when they tiled a block.
const SPREAD: f32 = 1.3;
const LONGEST_WAIT: usize = 1200;

/// Cells from the middle of a larger scatter, so that none is cut by a wall.
fn cloud(count: usize, width: f32, seed: u64) -> Vec<Cell> {
    let (mut rng, volume, side) = (Rng::new(seed), CELL_SIZE.powi(3), width / SPREAD);
    let half = Vec3::new(side, count as f32 * volume / (side * side), side) * 0.5;
    let (block, padded) = (Aabb::around(Vec3::ZERO, half), Aabb::around(Vec3::ZERO, half + 3.0 * CELL_SIZE));
    let mut sites = voronoi::scatter(&mut rng, (padded.size().element_product() / volume) as usize, &padded);
    sites.retain(|&site| block.nearest(site) != site);
    sites.extend(voronoi::scatter(&mut rng, count, &block));
    let lifted = |cell: Cell| Cell { site: (cell.site + Vec3::Y * half.y) * SPREAD + Vec3::Y * 0.5, ..cell };
    sites[sites.len() - count..].iter().map(|&site| lifted(voronoi::cell(site, &sites, &padded))).collect()
}

fn drop_into(engine: &mut (dyn Engine + 'static), cloud: &[Cell]) {
    let mut rng = Rng::new(1);
    engine.add_ground();
    for Cell { site, corners } in cloud {
        let body = BodyDef::new(Shape::hull(corners.iter().copied()).expect("a cell has a volume"));
        engine.add_body(&body.with_transform(*site).with_velocity(Velocity::new(Vec3::ZERO, rng.in_cube())));
    }
}

fn rows(settings: Settings, count: usize, width: f32, steps: usize) -> Vec<Row> {
    let heap = cloud(count, width, 1);
    let beside = |cell: &Cell, at: usize| Cell { site: cell.site + Vec3::X * 4.0 * width * at as f32, ..cell.clone() };
    let cloud = Vec::from_iter((0..settings.size).flat_map(|at| heap.iter().map(move |cell| beside(cell, at))));
    let (count, cloud) = (cloud.len(), Rc::new(cloud));
    engines::on_each_and_matched(move |new| {
        let mut engine = new(Setup::new(settings));
        drop_into(&mut *engine, &cloud);
        let run = engine.run_awake(steps, count)?;
        Ok(run
            .with("mean_height_m", engine.positions().skip(1).map(|position| position.y).sum::<f32>() / count as f32)
            .with("mean_speed_mm_s", 1e3 * engine.speeds().sum::<f32>() / count as f32))
    })
}

pub fn rows_800(settings: Settings) -> Vec<Row> {
    rows(settings, 800, 2.2, 300)
}

pub fn rows_8000(settings: Settings) -> Vec<Row> {
    rows(settings, 8000, 5.5, settings.length(300, 70))
}

pub fn rows_memory(settings: Settings) -> Vec<Row> {
    let cloud = Rc::new(cloud(800, 2.2, 1));
    engines::on_each(move |new| {
        let ((engine, run), growth) = memory::measure(|| {
            let mut engine = new(Setup::new(settings));
            drop_into(&mut *engine, &cloud);
            let run = engine.run_awake(150, cloud.len());
            (engine, run)
        });
        Ok(run?.with("bytes_per_body", ((growth.at_end + engine.foreign_bytes()) / cloud.len()) as f64))
    })
}

/// The first snapshot is not timed, since kke names its assets in it.
pub fn rows_snapshot(settings: Settings) -> Vec<Row> {
    let cloud = Rc::new(cloud(800, 2.2, 1));
    engines::on(&[KKE, RAPIER], move |new| {
        let (mut engine, mut watch) = (new(Setup::new(settings)), Stopwatch::default());
        drop_into(&mut *engine, &cloud);
        engine.run_awake(120, cloud.len())?;
        let mut bytes = engine.save_and_load();
        for _ in 0..30 {
            engine.run_awake(1, cloud.len())?;
            bytes = watch.time(|| engine.save_and_load());
        }
        Ok(watch.finish().with("kb", bytes.ok_or("it cannot be saved")? as f64 / 1e3))
    })
}

/// A pile that is still awake after `LONGEST_WAIT` steps reports that many.
pub fn rows_sleep(settings: Settings) -> Vec<Row> {
    let clouds = Rc::new([1, 2, 3].map(|seed| cloud(800, 2.2, seed)));
    engines::on_each_and_matched(move |new| {
        let (mut watch, mut waits) = (Stopwatch::default(), [0; 3]);
        for (cloud, wait) in clouds.iter().zip(&mut waits) {
            let mut engine = new(Setup { sleep: true, ..Setup::new(settings) });
            drop_into(&mut *engine, cloud);
            while *wait == 0 || engine.awake_count() > 0 && *wait < settings.length(LONGEST_WAIT, 400) {
                watch.time(|| engine.step());
                *wait += 1;
            }
            engine.ensure_sound()?;
        }
        let names = ["asleep_at_step_1", "asleep_at_step_2", "asleep_at_step_3"];
        Ok(names.into_iter().zip(waits).fold(watch.finish(), |run, (name, wait)| run.with(name, wait as f64)))
    })
}
