//! A volume of water.

use kke_core::{Aabb, Groups, Result, Vec3, check};

kke_core::handle!(
    /// Names a volume of water.
    WaterId,
    "water"
);

/// A box of water. Its level is its top, and is square to gravity. It has no walls, and nothing collides with it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Water {
    /// In metres.
    pub bounds: Aabb,
    /// How it flows, in m/s. Default: still.
    pub current: Vec3,
    /// In kg/m³. Default: 1,000.
    pub density: f32,
    /// Scales all its drag, from 0 to 100. Default: 1.
    pub drag: f32,
    /// What it acts on. Default: everything.
    pub groups: Groups,
}

impl Water {
    /// Still, fresh water.
    pub fn new(bounds: Aabb) -> Self {
        Self { bounds, current: Vec3::ZERO, density: 1000.0, drag: 1.0, groups: Groups::ALL }
    }

    kke_core::setters! {
        with_bounds => bounds: Aabb,
        with_current => current: Vec3 as into,
        with_density => density: f32,
        with_drag => drag: f32,
        with_groups => groups: Groups,
    }

    /// Refuses NaN, bounds that are inside out, and numbers that are out of range.
    pub fn validate(&self) -> Result<()> {
        check::points("a corner of the water", &[self.bounds.min, self.bounds.max])?;
        check::non_negative("the water's size", self.bounds.size().min_element())?;
        let speed = self.current.length();
        check::that("the current's speed", speed, speed <= 1e3, "at most 1,000 m/s")?;
        check::that(
            "the water's density",
            self.density,
            (1e-3..=1e5).contains(&self.density),
            "from 0.001 to 100,000",
        )?;
        check::that("the water's drag", self.drag, (0.0..=100.0).contains(&self.drag), "from 0 to 100")
    }

    /// How far a point is under its level, in metres, given a unit vector against gravity. Negative above it.
    pub fn depth(&self, point: Vec3, up: Vec3) -> f32 {
        (self.bounds.center() - point).dot(up) + 0.5 * self.bounds.size().dot(up.abs())
    }
}
