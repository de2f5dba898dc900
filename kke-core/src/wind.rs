//! Moving air, for ropes and cloth.

use crate::{Result, Vec3, check};

/// The density of air, in kg/m³.
pub const AIR_DENSITY: f32 = 1.2;

/// Each eddy's waves to the metre along three axes, and how strongly it blows with the wind and across it.
const EDDIES: [(Vec3, f32, f32); 3] = [
    (Vec3::new(0.047, 0.011, 0.036), 0.8, 0.3),
    (Vec3::new(0.19, 0.13, -0.23), 0.4, 0.5),
    (Vec3::new(-0.61, 0.37, 0.83), 0.2, 0.5),
];

/// The wind of a whole world. Its gusts are eddies that drift with it, and are the same on every machine.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wind {
    /// Its mean, in m/s.
    pub velocity: Vec3,
    /// How far gusts stray from the mean, as a share of it from 0 to 1. Default: 0.3.
    pub gustiness: f32,
}

impl Default for Wind {
    fn default() -> Self {
        Self::new(Vec3::ZERO)
    }
}

impl Wind {
    /// With ordinary gusts.
    pub fn new(velocity: impl Into<Vec3>) -> Self {
        Self { velocity: velocity.into(), gustiness: 0.3 }
    }

    crate::setters! {
        with_velocity => velocity: Vec3 as into,
        with_gustiness => gustiness: f32,
    }

    /// Refuses NaN, and numbers that are out of range.
    pub fn validate(&self) -> Result<()> {
        let speed = self.velocity.length();
        check::that("the wind's speed", speed, speed <= 150.0, "at most 150 m/s")?;
        check::fraction("the wind's gustiness", self.gustiness)
    }

    /// Whether the air is still.
    pub fn is_calm(&self) -> bool {
        self.velocity == Vec3::ZERO
    }

    /// The air's velocity at a point, `time` seconds after the world began.
    #[inline]
    pub fn at(&self, point: Vec3, time: f64) -> Vec3 {
        if self.is_calm() || self.gustiness == 0.0 {
            return self.velocity;
        }
        let drifted = point.as_dvec3() - self.velocity.as_dvec3() * time;
        let gusts = EDDIES.iter().map(|&(waves, with, across)| {
            let phase = drifted.dot(waves.as_dvec3());
            let sideways = self.velocity.cross(waves) * (across * waves.length_recip());
            self.velocity * (with * wave(phase)) + sideways * wave(1.31 * phase)
        });
        self.velocity + gusts.sum::<Vec3>() * self.gustiness
    }
}

/// Two parabolas that are near a sine with a period of 1.
#[inline]
fn wave(phase: f64) -> f32 {
    let part = (phase.abs() - phase.abs() as i64 as f64) as f32 * 2.0 - 1.0;
    4.0 * part * (1.0 - part.abs())
}
