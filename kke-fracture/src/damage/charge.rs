//! An explosive charge, and the pressure that it sends out.
//!
//! The formulas are Kinney and Graham's (*Explosive Shocks in Air*, 1985), for TNT in free air at sea level. Inside the
//! fireball it is the explosive's own gas that strikes, and its momentum follows from its energy.

use kke_core::{Aabb, Groups, Result, Vec3, check};
use std::f32::consts::PI;

/// In Pa.
const AIR_PRESSURE: f32 = 101_325.0;
/// The range of scaled distances, in m/kg^⅓. Nearer is inside the fireball, and further the push is faded out.
const SCALED_DISTANCES: [f32; 2] = [0.4, 20.0];
/// Nearer than this scaled distance is taken as touching the charge, whose own radius is 0.053.
const TOUCHING: f32 = 0.1;
/// The speed of the gas if all of TNT's 4.2 MJ/kg becomes motion, in m/s.
const GAS_SPEED: f32 = 2900.0;
/// Nothing is thrown faster, in m/s: it would outrun the air that pushes it.
const TOP_SPEED: f32 = 200.0;

/// An explosion that pushes on exposed area, so that light things fly and heavy ones barely move.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Charge {
    /// Where, in metres.
    pub center: Vec3,
    /// The mass of TNT that would do the same, in kg.
    pub tnt: f32,
    /// What it acts on. Default: everything.
    pub groups: Groups,
}

impl Charge {
    /// As `tnt` kg of TNT.
    pub fn new(center: impl Into<Vec3>, tnt: f32) -> Self {
        Self { center: center.into(), tnt, groups: Groups::ALL }
    }

    /// A hand grenade: 0.2 kg. Its fragments are not included.
    pub fn grenade(center: impl Into<Vec3>) -> Self {
        Self::new(center, 0.2)
    }

    /// A rocket's warhead: 1 kg.
    pub fn rocket(center: impl Into<Vec3>) -> Self {
        Self::new(center, 1.0)
    }

    /// A satchel charge, which breaches a wall: 10 kg.
    pub fn satchel(center: impl Into<Vec3>) -> Self {
        Self::new(center, 10.0)
    }

    kke_core::setters! {
        with_center => center: Vec3 as into,
        with_groups => groups: Groups,
    }

    /// Refuses NaN, and a mass that is not from 1 mg to 1,000 t.
    pub fn validate(&self) -> Result<()> {
        check::point("the charge's centre", self.center)?;
        check::that("the charge's mass", self.tnt, (1e-6..=1e6).contains(&self.tnt), "from 1e-6 to 1e6 kg")
    }

    /// How far it acts, in metres.
    pub fn reach(&self) -> f32 {
        SCALED_DISTANCES[1] * libm::cbrtf(self.tnt)
    }

    /// The peak of the passing shock wave `distance` metres away, in Pa over that of the air.
    pub fn overpressure(&self, distance: f32) -> f32 {
        let term = |scale: f32| 1.0 + squared(self.scaled(distance) / scale);
        AIR_PRESSURE * 808.0 * term(4.5) / (term(0.048) * term(0.32) * term(1.35)).sqrt()
    }

    /// The impulse on a surface that faces it `distance` metres away, in N·s/m².
    pub fn impulse(&self, distance: f32) -> f32 {
        let (scaled, peak) = (self.scaled(distance), self.overpressure(distance));
        let (near, far) = (squared(squared(scaled / 0.23)), squared(scaled / 1.55) * scaled / 1.55);
        let passing = 6.7 * (1.0 + near).sqrt() / (squared(scaled) * libm::cbrtf(1.0 + far)) * libm::cbrtf(self.tnt);
        // A wave that is reflected presses from 2 to 8 times as hard (Rankine and Hugoniot).
        let reflection = 2.0 * (7.0 * AIR_PRESSURE + 4.0 * peak) / (7.0 * AIR_PRESSURE + peak);
        let of_gas = self.tnt * GAS_SPEED / (4.0 * PI * squared(distance.max(TOUCHING * libm::cbrtf(self.tnt))));
        (passing * reflection).max(of_gas) * (4.0 * (1.0 - distance / self.reach())).clamp(0.0, 1.0)
    }

    /// The change of velocity of something at `point` that has `areal_mass` kg behind each m² of its face.
    pub fn kick(&self, point: Vec3, areal_mass: f32) -> Vec3 {
        let speed = (self.impulse(point.distance(self.center)) / areal_mass).min(TOP_SPEED);
        (point - self.center).normalize_or(Vec3::Y) * speed
    }

    /// The change of velocity of a body of `mass` kg that fills a share of `bounds`, all in one frame.
    pub fn kick_body(&self, bounds: &Aabb, fill: f32, mass: f32) -> Vec3 {
        let distance = bounds.nearest(self.center).distance(self.center).max(TOUCHING * libm::cbrtf(self.tnt));
        let area = self.area_facing(bounds) * squared(libm::cbrtf(fill.min(1.0)));
        // Of a wide thing that is near, only the part that is about as near feels the full impulse.
        let loaded_area = 1.0 / (1.0 / area + 1.0 / (PI * squared(distance)));
        let speed = (self.impulse(distance) * loaded_area / mass).min(TOP_SPEED);
        (bounds.center() - self.center).normalize_or(Vec3::Y) * speed
    }

    /// The area that a box shows to it, in m².
    pub(super) fn area_facing(&self, bounds: &Aabb) -> f32 {
        let (size, direction) = (bounds.size(), (bounds.center() - self.center).normalize_or(Vec3::Y));
        Vec3::new(size.y * size.z, size.z * size.x, size.x * size.y).dot(direction.abs())
    }

    /// Hopkinson's scaled distance, in m/kg^⅓.
    fn scaled(&self, distance: f32) -> f32 {
        (distance / libm::cbrtf(self.tnt)).max(SCALED_DISTANCES[0])
    }
}

fn squared(value: f32) -> f32 {
    value * value
}
