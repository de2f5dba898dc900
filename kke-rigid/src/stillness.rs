//! Tells when a body may sleep, and helps one that rocks in a heap to get there.

use crate::settings::RigidSettings;
use kke_core::Vec3;

/// How long a motion is remembered, in seconds.
const MEMORY: f32 = 1.0;
/// Rocking is calmed up to this multiple of the speed of sleep.
const CALMED_PACE: f32 = 16.0;
/// How fast it is calmed, in 1/s. Real edges crush and scrape; exact ones lose next to nothing.
const CALMING: f32 = 6.0;
/// What rocks on after this many seconds is kept going by the solver's errors, and may sleep.
const PATIENCE: f32 = 3.0;

/// A shift, and a turn by how far it moves the body's rim; or the rates of both.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stir(pub [Vec3; 2]);

kke_core::store!(Stir(_));

impl Stir {
    #[inline]
    fn reach(self) -> f32 {
        self.0[0].length() + self.0[1].length()
    }

    #[inline]
    fn plus(self, other: Self, factor: f32) -> Self {
        Self([0, 1].map(|part| self.0[part] + other.0[part] * factor))
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stillness {
    /// The motion since it last left the spot. A tremble cancels out in this.
    wander: Stir,
    /// The recent mean of its velocity, and of its speed.
    trend: Stir,
    pace: f32,
    /// For how long it has been slow enough to be calmed, in seconds.
    slow_for: f32,
}

kke_core::store!(Stillness { wander, trend, pace, slow_for });

impl Stillness {
    /// Whether it is slow, or only trembles on the spot, as a thin shard can between two of its faces.
    #[inline]
    pub fn is_still(&mut self, velocity: Stir, motion: Stir, radius: f32, settings: &RigidSettings, dt: f32) -> bool {
        self.wander = self.wander.plus(motion, 1.0);
        let stays = self.wander.reach() < 0.5 * (settings.sleep_speed * settings.sleep_time).min(radius);
        if !stays {
            self.wander = Stir::default();
        }

        let goes_nowhere = self.slow_for > PATIENCE && self.trend.reach() < settings.sleep_speed;
        // Being pushed out of an overlap is motion too, though it leaves no velocity.
        stays || goes_nowhere || velocity.reach().max(0.5 * motion.reach() / dt) < settings.sleep_speed
    }

    /// The share of its velocity that it keeps: all, unless it has been going slowly to and fro.
    #[inline]
    pub fn calm(&mut self, velocity: Stir, is_driven: bool, settings: &RigidSettings, dt: f32) -> f32 {
        let (speed, share) = (velocity.reach(), dt / MEMORY);
        if is_driven || speed >= CALMED_PACE * settings.sleep_speed {
            *self = Self { wander: self.wander, ..Self::default() };
            return 1.0;
        }
        self.slow_for += dt;
        self.pace += (speed - self.pace) * share;
        self.trend = self.trend.plus(velocity.plus(self.trend, -1.0), share);
        // At rest the means would decay into subnormal numbers.
        if self.pace < 1e-9 {
            (self.trend, self.pace) = Default::default();
        }
        if self.trend.reach() < 0.5 * self.pace { 1.0 / (1.0 + CALMING * dt) } else { 1.0 }
    }
}
