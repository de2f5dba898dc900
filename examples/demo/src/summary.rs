//! The figures of a run, as they go into `summary.json`.

use std::time::{Duration, Instant};

use serde_json::{Map, Value};

/// Times the steps of a run.
#[derive(Clone, Debug, Default)]
pub struct StepTimer {
    total: Duration,
    worst: Duration,
    steps: u32,
}

impl StepTimer {
    /// Runs and times one step.
    pub fn time<T>(&mut self, step: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = step();
        let elapsed = start.elapsed();
        self.total += elapsed;
        self.worst = self.worst.max(elapsed);
        self.steps += 1;
        result
    }

    /// The mean step in microseconds; 0 before the first.
    pub fn mean_us(&self) -> f64 {
        self.total.as_secs_f64() * 1e6 / f64::from(self.steps.max(1))
    }

    /// The longest step in microseconds.
    pub fn worst_us(&self) -> f64 {
        self.worst.as_secs_f64() * 1e6
    }
}

/// The keys that every command reports, and any of its own.
#[derive(Clone, Debug)]
pub struct Summary(Map<String, Value>);

impl Summary {
    /// `asleep_at_s` is `None` if the scene never came to rest.
    pub fn new(state_hash: u64, timer: &StepTimer, asleep_at_s: Option<f32>) -> Self {
        Self(Map::new())
            .with("state_hash", format!("{state_hash:016x}"))
            .with_number("step_mean_us", timer.mean_us() as f32)
            .with_number("step_worst_us", timer.worst_us() as f32)
            .with("asleep_at_s", asleep_at_s.map(shortest))
    }

    /// Adds a key.
    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.0.insert(key.to_owned(), value.into());
        self
    }

    /// Adds a number, printed with no more digits than an `f32` has.
    pub fn with_number(self, key: &str, value: f32) -> Self {
        self.with(key, shortest(value))
    }

    /// The JSON object.
    pub fn to_json(&self) -> Value {
        Value::Object(self.0.clone())
    }
}

/// Widens by way of decimal text, so that 0.1 does not become 0.10000000149.
fn shortest(value: f32) -> f64 {
    value.to_string().parse().unwrap_or(f64::NAN)
}
