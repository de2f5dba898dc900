//! What a whole world shares.

use kke_core::{Result, SimdLevel, Vec3, check};

/// The settings of a [`RigidWorld`](crate::RigidWorld). The defaults suit things of 1 cm to 10 m, at 60 steps a second.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RigidSettings {
    /// In m/s², and at most 1e6. Default: 9.81 down Y.
    pub gravity: Vec3,
    /// Solver steps in each step, from 1 to 64. More make stacks and joints stiffer. Default: 4.
    pub substeps: u32,
    /// How stiff contacts are, in Hz; at most a quarter of the substep rate counts. Default: 40.
    pub contact_hertz: f32,
    /// How fast bodies that overlap may be pushed apart, in m/s. Default: 2.
    pub max_push_speed: f32,
    /// Slower impacts do not bounce, in m/s. Default: 1.
    pub bounce_speed: f32,
    /// Slower impacts give no hit event, in m/s. Default: 1.
    pub hit_speed: f32,
    /// An inactive body that is hit this fast becomes dynamic, in m/s. Default: 1.
    pub activation_speed: f32,
    /// Whether bodies fall asleep. Default: yes.
    pub sleep: bool,
    /// A body is still while no point of it is faster than this, in m/s. Default: 0.05.
    pub sleep_speed: f32,
    /// Bodies that touch fall asleep once all have been still for this long, in seconds. Default: 0.5.
    pub sleep_time: f32,
    /// How fast a body that rocks slowly to and fro loses its speed while sleep is on, in 1/s. Real edges crush and
    /// scrape as a body rocks on them, and exact ones lose next to no energy. Default: 6.
    pub rocking_damping: f32,
    /// No body is faster, in m/s. Default: 1000.
    pub max_speed: f32,
    /// Changes speed only, never results.
    pub simd: SimdLevel,
}

impl Default for RigidSettings {
    fn default() -> Self {
        Self {
            gravity: Vec3::new(0.0, -9.81, 0.0),
            substeps: 4,
            contact_hertz: 40.0,
            max_push_speed: 2.0,
            bounce_speed: 1.0,
            hit_speed: 1.0,
            activation_speed: 1.0,
            sleep: true,
            sleep_speed: 0.05,
            sleep_time: 0.5,
            rocking_damping: 6.0,
            max_speed: 1000.0,
            simd: SimdLevel::Widest,
        }
    }
}

impl RigidSettings {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    kke_core::setters! {
        with_gravity => gravity: Vec3 as into,
        with_substeps => substeps: u32,
        with_contact_hertz => contact_hertz: f32,
        with_max_push_speed => max_push_speed: f32,
        with_bounce_speed => bounce_speed: f32,
        with_hit_speed => hit_speed: f32,
        with_activation_speed => activation_speed: f32,
        with_sleep => sleep: bool,
        with_sleep_speed => sleep_speed: f32,
        with_sleep_time => sleep_time: f32,
        with_rocking_damping => rocking_damping: f32,
        with_max_speed => max_speed: f32,
        with_simd => simd: SimdLevel,
    }

    /// Refuses values that cannot be simulated.
    pub fn validate(&self) -> Result<()> {
        check::vector("gravity", self.gravity)?;
        let gravity = self.gravity.abs().max_element();
        check::that("gravity", gravity, gravity <= 1e6, "at most 1e6")?;
        check::that("substeps", self.substeps as f32, (1..=64).contains(&self.substeps), "from 1 to 64")?;
        check::positive("contact hertz", self.contact_hertz)?;
        check::positive("push speed", self.max_push_speed)?;
        check::non_negative("bounce speed", self.bounce_speed)?;
        check::non_negative("hit speed", self.hit_speed)?;
        check::non_negative("activation speed", self.activation_speed)?;
        check::non_negative("sleep speed", self.sleep_speed)?;
        check::non_negative("sleep time", self.sleep_time)?;
        check::non_negative("rocking damping", self.rocking_damping)?;
        check::that("max speed", self.max_speed, self.max_speed > 0.0 && self.max_speed <= 1e6, "above zero, up to 1e6")
    }
}
