use super::demolition::{demolish, standing};
use crate::harness::{Row, Run, STEP, Settings, Stopwatch};
use kke::glam::UVec2;
use kke::prelude::*;
use kke_demo::building::Building;
use std::hint::black_box;

pub fn rows(settings: Settings) -> Vec<Row> {
    let steps = settings.length(600, 150);
    let building = |bays: [u32; 2], chunks| Building::new(UVec2::from(bays), chunks, 1).expect("the building bakes");
    let (small, large, recorded) = (building([3, 2], 2000), building([7, 6], 20_000), building([3, 2], 2000));
    vec![
        Row::new("kke", move || live(&small, steps)),
        Row::new("kke-20000", move || live(&large, steps)),
        Row::new("kke-playback", move || playback(&recorded, steps)),
    ]
}

fn live(building: &Building, steps: usize) -> Run {
    let mut world = standing(building, Budgets::default())?;
    let mut idle = Stopwatch::default();
    (0..60).try_for_each(|_| idle.time(|| world.step(STEP)))?;
    let solid_mass = |world: &World| {
        world.pieces().filter(|piece| piece.body().is_some()).map(|piece| piece.mass().mass).sum::<f32>()
    };
    let before = solid_mass(&world);
    let measurement = demolish(&mut world, building, steps)?;
    Ok(measurement
        .with("standing_us", idle.finish().mean_us)
        .with("solid_percent", 100.0 * solid_mass(&world) / before))
}

/// The poses of the smaller collapse, read from a recording of it.
fn playback(building: &Building, steps: usize) -> Run {
    let mut world = standing(building, Budgets::default())?;
    let props: Vec<_> = world.props().collect();
    world.record(&props)?;
    demolish(&mut world, building, steps)?;
    let recording = world.finish_recording().ok_or("nothing was recorded")?;
    let (mut watch, mut poses) = (Stopwatch::default(), Vec::new());
    (0..steps).for_each(|step| watch.time(|| recording.poses_at(step as f32 * STEP, black_box(&mut poses))));
    Ok(watch.finish().with("pieces", poses.len() as f64))
}
