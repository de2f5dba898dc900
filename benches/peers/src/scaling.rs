//! What more threads give, and what a larger scene costs.

use crate::harness::{Measurement, Outcome, Settings};
use crate::memory;

/// The scenes that heed [`Settings::size`]. They get more of the same, side by side, so the work is in proportion.
pub const GROWING: [&str; 8] =
    ["rubble-800", "ragdolls", "chain", "character-crowd", "intact", "soft-props", "soft-pile", "jiggle-crowd"];
const GROWTH: usize = 10;

/// Races on one thread and on all in turn, round after round. The outcomes are those on all, with the gain added.
pub fn over_threads(settings: Settings, race: impl Fn(Settings) -> Vec<Outcome>) -> Vec<Outcome> {
    let [alone, together] = in_turn([Settings { threads: 1, ..settings }, settings], race);
    merge(alone, together, |alone, together| with_gain(alone.mean_us, together, settings.threads as f64))
}

/// Races at the usual size and at ten times that. The outcomes are those of the larger, over those of the usual.
pub fn over_size(settings: Settings, race: impl Fn(Settings) -> Vec<Outcome>) -> Vec<Outcome> {
    let with_memory = |settings: Settings| {
        let (outcomes, growth) = memory::measure(|| race(settings));
        let figures = vec![("peak_mb", growth.at_peak as f64 / 1e6)];
        let noted = |run: Measurement| Measurement { figures: figures.clone(), ..run };
        Vec::from_iter(outcomes.into_iter().map(|outcome| Outcome { result: outcome.result.map(noted), ..outcome }))
    };
    let [usual, large] = in_turn([settings, Settings { size: GROWTH, ..settings }], with_memory);
    merge(usual, large, |usual, large| {
        let (time, memory) = (large.mean_us / usual.mean_us, large.figures[0].1 / usual.figures[0].1);
        large.with("time_growth", time).with("memory_growth", memory)
    })
}

/// The best of each over all rounds.
fn in_turn(both: [Settings; 2], race: impl Fn(Settings) -> Vec<Outcome>) -> [Vec<Outcome>; 2] {
    let round = || both.map(|settings| race(Settings { rounds: 1, ..settings }));
    (1..both[0].rounds).fold(round(), |[first, second], _| {
        let [latest_first, latest_second] = round();
        [merge(first, latest_first, Measurement::best), merge(second, latest_second, Measurement::best)]
    })
}

fn merge(
    first: Vec<Outcome>,
    second: Vec<Outcome>,
    both: impl Fn(Measurement, Measurement) -> Measurement,
) -> Vec<Outcome> {
    let merged = |(first, second): (Outcome, Outcome)| Outcome {
        engine: first.engine,
        result: first.result.and_then(|first| Ok(both(first, second.result?))),
    };
    first.into_iter().zip(second).map(merged).collect()
}

/// The serial share is Karp and Flatt's, so it includes waiting and imbalance.
fn with_gain(alone_us: f64, together: Measurement, threads: f64) -> Measurement {
    let gain = alone_us / together.mean_us;
    let serial = ((threads / gain - 1.0) / (threads - 1.0)).clamp(0.0, 1.0);
    Measurement { figures: vec![("gain", gain), ("serial_percent", 100.0 * serial)], ..together }
}
