//! Tells when a body may sleep, and damps one that rocks in a heap so that it gets there.

use crate::settings::RigidSettings;
use kke_core::Vec3;

/// The time over which the means are taken, in seconds.
const AVERAGING_TIME: f32 = 1.0;
/// Rocking is damped up to this multiple of the speed of sleep.
const FASTEST_DAMPED: f32 = 16.0;
/// What rocks on after this many seconds is kept going by the solver's errors, and may sleep.
const LONGEST_ROCKING: f32 = 3.0;

/// A translation and a rotation, or the rates of both. The rotation is scaled to the distance that the body's rim moves.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Movement(pub [Vec3; 2]);

impl Movement {
    #[inline]
    fn magnitude(self) -> f32 {
        self.0[0].length() + self.0[1].length()
    }

    #[inline]
    fn plus(self, other: Self, factor: f32) -> Self {
        Self([0, 1].map(|part| self.0[part] + other.0[part] * factor))
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RestTracker {
    /// The motion since it last left the spot. A tremble cancels out in this.
    pub displacement: Movement,
    /// The recent mean of its velocity, and of its speed.
    pub mean_velocity: Movement,
    pub mean_speed: f32,
    /// For how long it has been slow enough to be damped, in seconds.
    pub slow_for: f32,
}

impl RestTracker {
    /// Whether it is slow, or only trembles on the spot, as a thin shard can between two of its faces.
    #[inline]
    pub fn is_still(
        &mut self,
        velocity: Movement,
        motion: Movement,
        radius: f32,
        settings: &RigidSettings,
        dt: f32,
    ) -> bool {
        self.displacement = self.displacement.plus(motion, 1.0);
        let stays = self.displacement.magnitude() < 0.5 * (settings.sleep_speed * settings.sleep_time).min(radius);
        if !stays {
            self.displacement = Movement::default();
        }

        let goes_nowhere = self.slow_for > LONGEST_ROCKING && self.mean_velocity.magnitude() < settings.sleep_speed;
        // Being pushed out of an overlap is motion too, though it leaves no velocity.
        stays || goes_nowhere || velocity.magnitude().max(0.5 * motion.magnitude() / dt) < settings.sleep_speed
    }

    /// The share of its velocity that it keeps: all, unless it has been going slowly to and fro.
    #[inline]
    pub fn damp_rocking(&mut self, velocity: Movement, is_driven: bool, settings: &RigidSettings, dt: f32) -> f32 {
        let (speed, share) = (velocity.magnitude(), dt / AVERAGING_TIME);
        if is_driven || speed >= FASTEST_DAMPED * settings.sleep_speed {
            *self = Self { displacement: self.displacement, ..Self::default() };
            return 1.0;
        }
        self.slow_for += dt;
        self.mean_speed += (speed - self.mean_speed) * share;
        self.mean_velocity = self.mean_velocity.plus(velocity.plus(self.mean_velocity, -1.0), share);
        // At rest the means would decay into subnormal numbers.
        if self.mean_speed < 1e-9 {
            (self.mean_velocity, self.mean_speed) = Default::default();
        }
        if self.mean_velocity.magnitude() < 0.5 * self.mean_speed {
            1.0 / (1.0 + settings.rocking_damping * dt)
        } else {
            1.0
        }
    }
}
