use super::demolition::{demolish, standing};
use crate::harness::{Row, Run, STEP, Settings, Stopwatch};
use crate::memory;
use kke::glam::UVec2;
use kke::prelude::*;
use kke_demo::building::Building;
use std::collections::BTreeSet;
use std::hint::black_box;

pub fn rows(settings: Settings) -> Vec<Row> {
    let steps = settings.length(1200, 150);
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
    while !world.is_at_rest() {
        world.step(STEP)?;
    }
    let mut idle = Stopwatch::default();
    (0..60).try_for_each(|_| idle.time(|| world.step(STEP)))?;
    let solid_mass = |world: &World| {
        world.pieces().filter(|piece| piece.body().is_some()).map(|piece| piece.mass_properties().mass).sum::<f32>()
    };
    let before = solid_mass(&world);
    let measurement = demolish(&mut world, building, steps)?;
    let (_, held) = memory::measure(|| world.clone());
    Ok(measurement
        .with("standing_us", idle.finish().mean_us)
        .with("clone_mb", held.at_end as f64 / 1e6)
        .with("hanging", hanging(&world)? as f64)
        .with("solid_percent", 100.0 * solid_mass(&world) / before))
}

/// How many bodies are at rest with no chain of touches to the ground.
fn hanging(world: &World) -> kke::core::Result<usize> {
    const REACH: f32 = 0.05;
    let host = world.host();
    let mut reached: Vec<BodyId> = host.bodies().take(1).collect();
    let mut left: BTreeSet<BodyId> = host.bodies().skip(1).collect();
    while let Some(body) = reached.pop() {
        let (shape, place, mut near) = (host.shape(body)?, host.transform(body)?, Vec::new());
        host.query_bounds(&shape.bounds().transformed(&place).grown(REACH), &mut near);
        for other in near.into_iter().filter_map(|other| other.rigid()) {
            let mut points = Vec::new();
            if left.contains(&other) {
                kke::rigid::contact_points(
                    (shape, place),
                    (host.shape(other)?, host.transform(other)?),
                    REACH,
                    &mut points,
                )?;
            }
            if !points.is_empty() {
                left.remove(&other);
                reached.push(other);
            }
        }
    }
    Ok(left.into_iter().filter(|&body| host.state(body).is_ok_and(|state| !state.awake)).count())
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
