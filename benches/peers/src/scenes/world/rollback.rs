use super::demolition::standing;
use crate::harness::{Row, Run, STEP, Settings, Stopwatch, ensure};
use crate::memory;
use kke::glam::UVec2;
use kke::prelude::*;
use kke_demo::building::Building;

/// How many steps a rollback goes back.
const FRAMES: usize = 8;

pub fn rows(settings: Settings) -> Vec<Row> {
    let building = Building::new(UVec2::new(3, 2), 2000, 1).expect("the building bakes");
    vec![Row::new("kke", move || run(&building, settings.length(40, 15)))]
}

/// Times a snapshot before each step, with the dropping of the one that it replaces. After every eight it also goes
/// back, and takes those steps again.
fn run(building: &Building, rollbacks: usize) -> Run {
    let mut world = standing(building, Budgets::default())?;
    building.charges.iter().try_for_each(|charge| world.blast(charge).map(drop))?;
    let mut ring = vec![world.clone(); FRAMES];
    let (mut snapshots, mut replays, mut most_bytes) = (Stopwatch::default(), Stopwatch::default(), 0);
    for _ in 0..rollbacks {
        for slot in &mut ring {
            snapshots.time(|| *slot = world.clone());
            world.step(STEP)?;
        }
        let hash = world.state_hash();
        replays.time(|| {
            world = ring[0].clone();
            (0..FRAMES).try_for_each(|_| world.step(STEP))
        })?;
        ensure(world.state_hash() == hash, "the steps came out otherwise the second time")?;
        most_bytes = most_bytes.max(memory::measure(|| world.clone()).1.at_end);
    }
    let (snapshots, replays, frame_us) = (snapshots.finish(), replays.finish(), f64::from(STEP) * 1e6);
    let eight_snapshots = FRAMES as f64 * snapshots.mean_us / frame_us;
    Ok(snapshots
        .with("snapshot_mb", most_bytes as f64 / 1e6)
        .with("frames_for_8_snapshots", eight_snapshots)
        .with("frames_to_replay_8", replays.mean_us / frame_us)
        .with("frames_to_replay_8_at_worst", replays.worst_us / frame_us))
}
