use crate::harness::{Row, Run, Settings, Stopwatch, ensure};
use crate::memory;
use kke::prelude::*;
use kke_demo::{stage::Stage, yard};
use std::time::Duration;

/// The phases of a step that belong to neither kke-rigid nor kke-fem.
const BRIDGE_PHASES: [&str; 6] = ["fields", "coupling", "loads", "breaks", "structures", "rubble"];

pub fn rows(settings: Settings) -> Vec<Row> {
    vec![Row::new("kke", move || run(settings.length(1200, 300)))]
}

fn run(steps: usize) -> Run {
    let mut stage = yard::build(World::new(), 1)?;
    let mut watch = Stopwatch::default();
    (0..steps).try_for_each(|_| watch.time(|| stage.step()))?;
    ensure(stage.world.pieces().all(|piece| piece.transform().position.is_finite()), "a piece went non-finite")?;

    // Counting bytes and timing phases cost time, so they get a run of their own.
    let (phases, growth) =
        memory::measure(|| yard::build(World::new(), 1).and_then(|stage| Ok(phase_times(stage, steps)?)));
    let phases = phases?;
    let percent = |counts: fn(&str) -> bool| {
        let sum = |counts: fn(&str) -> bool| {
            phases.iter().filter(|phase| counts(phase.0)).map(|phase| phase.1).sum::<Duration>()
        };
        100.0 * sum(counts).div_duration_f64(sum(|_| true))
    };
    Ok(watch
        .finish()
        .with("peak_mb", growth.at_peak as f64 / 1e6)
        .with("pieces", stage.world.pieces().count() as f64)
        .with("bridge_percent", percent(|name| BRIDGE_PHASES.contains(&name)))
        .with("of_which_breaking", percent(|name| name == "breaks")))
}

/// The time of each phase, summed over the steps.
fn phase_times(mut stage: Stage, steps: usize) -> kke::core::Result<Vec<(&'static str, Duration)>> {
    let mut totals = std::collections::BTreeMap::new();
    stage.world.set_timings(true);
    for _ in 0..steps {
        stage.step()?;
        stage.world.stats().phases.into_iter().for_each(|(name, time)| *totals.entry(name).or_default() += time);
    }
    Ok(totals.into_iter().collect())
}
