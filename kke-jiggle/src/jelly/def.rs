//! What a jelly is made of, and what all the jellies of a scene have in common.

use kke_core::{Groups, Plane, Result, SimdLevel, Transform, Vec3, check};

/// The most particles in one jelly.
const MAX_PARTICLES: usize = 1_000_000;

/// A block of jelly.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct JellyDef {
    /// Its width, height and depth, each from 0.001 to 1000 m.
    pub size: Vec3,
    /// Where the middle of its base is. Default: at the origin, with Y up.
    pub transform: Transform,
    /// How many cells lie along each side. More are smoother and softer. Default: 6, 4 and 6.
    pub cells: [u32; 3],
    /// In kg. Default: 4.
    pub mass: f32,
    /// The share of the way back to its shape that a cell goes in each iteration, above 0 and up to 1. Default: 0.35.
    pub stiffness: f32,
    /// The share of its wobbling that it loses in each step, from 0 to 1. Default: 0.02.
    pub damping: f32,
    /// Whether its base is held in place. Default: yes.
    pub pinned: bool,
    /// Which rays and blasts reach it, and which other jellies it meets. Default: all.
    pub groups: Groups,
}

impl JellyDef {
    /// A block of this size, in metres.
    pub fn new(size: impl Into<Vec3>) -> Self {
        Self {
            size: size.into(),
            transform: Transform::IDENTITY,
            cells: [6, 4, 6],
            mass: 4.0,
            stiffness: 0.35,
            damping: 0.02,
            pinned: true,
            groups: Groups::ALL,
        }
    }

    kke_core::setters! {
        with_transform => transform: Transform as into,
        with_cells => cells: [u32; 3],
        with_mass => mass: f32,
        with_stiffness => stiffness: f32,
        with_damping => damping: f32,
        with_pinned => pinned: bool,
        with_groups => groups: Groups,
    }

    pub(crate) fn particles(&self) -> usize {
        self.cells.iter().fold(1_usize, |all, &count| all.saturating_mul((count as usize).saturating_add(1)))
    }

    pub(crate) fn validate(&self) -> Result<()> {
        for side in self.size.to_array() {
            check::that("the jelly's size", side, (1e-3..=1e3).contains(&side), "from 0.001 to 1000 m")?;
        }
        self.transform.validate()?;
        self.cells.iter().try_for_each(|&count| check::positive("the number of cells", count as f32))?;
        check::at_most("jelly particles", self.particles(), MAX_PARTICLES)?;
        check_mass("the jelly's mass", self.mass)?;
        check::positive("the jelly's stiffness", self.stiffness)?;
        check::fraction("the jelly's stiffness", self.stiffness)?;
        check::fraction("the jelly's damping", self.damping)
    }
}

pub(super) fn check_mass(what: &'static str, mass: f32) -> Result<()> {
    check::that(what, mass, (1e-6..=1e9).contains(&mass), "from 1e-6 to 1e9 kg")
}

/// What acts on all jellies and balls.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct JellySettings {
    /// In m/s². Default: 9.81 down Y.
    pub gravity: Vec3,
    /// What free jellies and balls land on. Default: the plane y = 0.
    pub ground: Option<Plane>,
    /// The coefficient of friction of every contact, from 0 to 10. Default: 0.3.
    pub friction: f32,
    /// The share of its speed with which a ball leaves the ground, from 0 to 1. Default: 0.4.
    pub bounce: f32,
    /// Rounds of shape matching in each step, from 1 to 64. More are stiffer. Default: 3.
    pub iterations: u32,
    /// Whether what is still stops being stepped. Default: yes.
    pub sleep: bool,
    /// Which instructions to use. The results are the same. Default: the widest.
    pub simd: SimdLevel,
}

impl JellySettings {
    /// The defaults.
    pub fn new() -> Self {
        let ground = Some(Plane { normal: Vec3::Y, offset: 0.0 });
        Self {
            gravity: Vec3::new(0.0, -9.81, 0.0),
            ground,
            friction: 0.3,
            bounce: 0.4,
            iterations: 3,
            sleep: true,
            simd: SimdLevel::Widest,
        }
    }

    kke_core::setters! {
        with_gravity => gravity: Vec3 as into,
        with_ground => ground: Option<Plane> as into,
        with_friction => friction: f32,
        with_bounce => bounce: f32,
        with_iterations => iterations: u32,
        with_sleep => sleep: bool,
        with_simd => simd: SimdLevel,
    }

    pub(crate) fn validate(&self) -> Result<()> {
        check::point("gravity", self.gravity)?;
        if let Some(Plane { normal, offset }) = self.ground {
            check::that("the length of the ground's normal", normal.length(), normal.is_normalized(), "1")?;
            check::point("the ground", normal * offset)?;
        }
        check::that("friction", self.friction, (0.0..=10.0).contains(&self.friction), "from 0 to 10")?;
        check::fraction("bounce", self.bounce)?;
        check::that("iterations", self.iterations as f32, (1..=64).contains(&self.iterations), "from 1 to 64")
    }
}

impl Default for JellySettings {
    fn default() -> Self {
        Self::new()
    }
}
