//! What more threads give.

use crate::harness::{Measurement, Outcome, Settings};

/// Races on one thread and on all in turn, round after round. The outcomes are those on all, with the gain added.
pub fn compare(settings: Settings, race: impl Fn(Settings) -> Vec<Outcome>) -> Vec<Outcome> {
    let round = || [1, settings.threads].map(|threads| race(Settings { threads, rounds: 1, ..settings }));
    let [mut alone, mut together] = round();
    for _ in 1..settings.rounds {
        let [latest_alone, latest_together] = round();
        alone = merge(alone, latest_alone, Measurement::best);
        together = merge(together, latest_together, Measurement::best);
    }
    merge(alone, together, |alone, together| with_gain(alone.mean_us, together, settings.threads as f64))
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
