//! What a world holds, and what its last step cost.

use smallvec::SmallVec;
use std::time::{Duration, Instant};

/// Counts for one world, or for several added up.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stats {
    /// Bodies in any state.
    pub bodies: usize,
    /// Bodies that the next step will move.
    pub awake_bodies: usize,
    /// Pairs that touch.
    pub contacts: usize,
    /// Each limit or budget that the last step ran into.
    pub limits_reached: Vec<Limit>,
    /// The time of each phase of the last step. Empty unless timings are on. The names are for people, and may change.
    pub phases: Vec<(&'static str, Duration)>,
}

/// A limit or budget that held a step back. Most are named after the setting that raises them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Limit {
    /// A rigid body was slowed to the greatest speed.
    MaxSpeed,
    /// A rigid body's motion overflowed, and it was stopped.
    Overflow,
    /// Loads on breakables had to wait.
    BreaksPerStep,
    /// There were too many loose pieces.
    Rubble,
    /// There were too many frozen pieces.
    Frozen,
    /// There were too many particles.
    Debris,
    /// A prop stayed rigid that would have flexed.
    AwakeDeformables,
    /// Cracks in deformables had to wait.
    CracksPerStep,
    /// The frame was too long for jellies to keep up with.
    JellyStepsPerFrame,
}

impl std::ops::AddAssign for Stats {
    fn add_assign(&mut self, other: Self) {
        self.bodies += other.bodies;
        self.awake_bodies += other.awake_bodies;
        self.contacts += other.contacts;
        self.limits_reached.extend(other.limits_reached);
        self.phases.extend(other.phases);
    }
}

/// Times the phases of a step. It reads no clock until enabled, and never on wasm32, which has none.
#[doc(hidden)]
#[derive(Clone, Debug, Default)]
pub struct PhaseTimer {
    enabled: bool,
    last_lap: Option<Instant>,
    phases: SmallVec<[(&'static str, Duration); 8]>,
}

impl PhaseTimer {
    /// Turns timing on or off.
    pub fn set_enabled(&mut self, enabled: bool) {
        *self = Self { enabled: enabled && !cfg!(target_arch = "wasm32"), ..Self::default() };
    }

    /// Begins a step.
    pub fn start(&mut self) {
        self.phases.clear();
        self.last_lap = self.enabled.then(Instant::now);
    }

    /// Books the time since the last call to `phase`.
    pub fn lap(&mut self, phase: &'static str) {
        let Some(last_lap) = &mut self.last_lap else { return };
        let now = Instant::now();
        let spent = now - std::mem::replace(last_lap, now);
        match self.phases.iter_mut().find(|(name, _)| *name == phase) {
            Some((_, total)) => *total += spent,
            None => self.phases.push((phase, spent)),
        }
    }

    /// Leaves the time since the last call to another timer.
    pub fn skip(&mut self) {
        self.last_lap = self.last_lap.map(|_| Instant::now());
    }

    /// The phases of the last step.
    pub fn phases(&self) -> &[(&'static str, Duration)] {
        &self.phases
    }
}
