//! What a scene is, and how its rows are raced.

use std::error::Error;
use std::time::{Duration, Instant};

/// The step of every scene, in seconds.
pub const STEP: f32 = 1.0 / 60.0;

/// With `--quick`, no round is begun that would end later than this.
const QUICK_BUDGET: Duration = Duration::from_secs(25);

/// What the command line asks of every scene.
#[derive(Clone, Copy)]
pub struct Settings {
    /// One round of all rows should take well under 30 s.
    pub quick: bool,
    /// The size of the rayon pool that rows run in. An engine with threads of its own gets as many.
    pub threads: usize,
    pub rounds: u32,
    /// How many times its usual size a scene is, if it is one of those that [grow](crate::scaling::GROWING).
    pub size: usize,
}

impl Settings {
    /// `full`, or `quick` with `--quick`.
    pub fn length(self, full: usize, quick: usize) -> usize {
        if self.quick { quick } else { full }
    }
}

/// One workload.
pub struct Scene {
    pub name: &'static str,
    /// One line for `--list` and the table's heading.
    pub about: &'static str,
    /// A row for each engine and setting, kke's first. None if the scene is skipped.
    pub rows: fn(Settings) -> Vec<Row>,
}

/// A measurement, or why the run does not count.
pub type Run = Result<Measurement, Box<dyn Error + Send + Sync>>;

/// One engine in one scene.
pub struct Row {
    /// `kke`, or a peer's name with its settings.
    pub engine: String,
    run: Box<dyn Fn() -> Run>,
}

impl Row {
    /// `run` builds the scene afresh and steps it. It is called once in each round.
    pub fn new(engine: impl Into<String>, run: impl Fn() -> Run + 'static) -> Self {
        Self { engine: engine.into(), run: Box::new(run) }
    }
}

/// Collects the time of each step.
#[derive(Default)]
pub struct Stopwatch {
    steps_us: Vec<f64>,
}

impl Stopwatch {
    /// One that takes no more memory for this many steps.
    pub fn with_room(steps: usize) -> Self {
        Self { steps_us: Vec::with_capacity(steps) }
    }

    pub fn time<T>(&mut self, step: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = step();
        self.steps_us.push(start.elapsed().as_secs_f64() * 1e6);
        result
    }

    pub fn finish(self) -> Measurement {
        let mean_us = self.steps_us.iter().sum::<f64>() / self.steps_us.len() as f64;
        Measurement { mean_us, worst_us: self.steps_us.into_iter().fold(0.0, f64::max), figures: Vec::new() }
    }
}

/// The time and the quality of one run.
#[derive(Clone, Debug, PartialEq)]
pub struct Measurement {
    pub mean_us: f64,
    pub worst_us: f64,
    /// Named with their units, such as `tip_error_percent`.
    pub figures: Vec<(&'static str, f64)>,
}

impl Measurement {
    /// Adds a quality figure. One that is not finite fails the run.
    pub fn with(mut self, name: &'static str, value: impl Into<f64>) -> Self {
        self.figures.push((name, value.into()));
        self
    }

    fn checked(self) -> Run {
        let times = [("mean_us", self.mean_us), ("worst_us", self.worst_us)];
        match times.iter().chain(&self.figures).find(|(_, value)| !value.is_finite()) {
            Some((name, _)) => Err(format!("{name} is not finite").into()),
            None => Ok(self),
        }
    }

    /// Noise only ever adds time, so the least of each time is the best estimate.
    pub fn best(self, other: Self) -> Self {
        let worst_us = self.worst_us.min(other.worst_us);
        Self { worst_us, ..if other.mean_us < self.mean_us { other } else { self } }
    }
}

/// Fails a run unless `holds`: for a state that went non-finite, or slept where sleep is off.
pub fn ensure(holds: bool, otherwise: &str) -> Result<(), String> {
    holds.then_some(()).ok_or_else(|| otherwise.to_owned())
}

/// How one row did over all rounds.
pub struct Outcome {
    pub engine: String,
    pub result: Run,
}

/// Runs the rows in turn, round after round, so that a drift in the machine's speed reaches all alike.
/// A row that fails once has failed.
pub fn race(rows: &[Row], settings: Settings) -> Vec<Outcome> {
    let start = Instant::now();
    let measure = |row: &Row| (row.run)().and_then(Measurement::checked);
    let mut outcomes: Vec<_> =
        rows.iter().map(|row| Outcome { engine: row.engine.clone(), result: measure(row) }).collect();
    for done in 1..settings.rounds {
        if settings.quick && start.elapsed() / done * (done + 1) > QUICK_BUDGET {
            break;
        }
        for (row, outcome) in rows.iter().zip(&mut outcomes) {
            if let Ok(so_far) = &outcome.result {
                outcome.result = measure(row).map(|latest| latest.best(so_far.clone()));
            }
        }
    }
    outcomes
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::rc::Rc;

    use super::*;

    const SETTINGS: Settings = Settings { quick: false, threads: 1, rounds: 3, size: 1 };

    /// Two rows that take their times from one list, in the order in which they are run.
    fn race_two(times_us: [f64; 6]) -> Vec<Outcome> {
        let calls = Rc::new(Cell::new(0));
        let run = move || {
            let time = times_us[calls.replace(calls.get() + 1)];
            Ok(Measurement { mean_us: time, worst_us: 2.0 * time, figures: Vec::new() })
        };
        race(&[Row::new("kke", run.clone()), Row::new("peer", run)], SETTINGS)
    }

    #[test]
    fn rows_are_interleaved_and_the_best_round_counts() {
        let outcomes = race_two([3.0, 40.0, 1.0, 50.0, 2.0, 30.0]);
        let means: Vec<f64> = outcomes.iter().map(|outcome| outcome.result.as_ref().unwrap().mean_us).collect();
        assert_eq!(means, [1.0, 30.0]);
    }

    #[test]
    fn one_non_finite_round_fails_its_row() {
        let outcomes = race_two([1.0, 1.0, f64::NAN, 1.0, 1.0, 1.0]);
        assert!(outcomes[0].result.is_err() && outcomes[1].result.is_ok());
    }
}
