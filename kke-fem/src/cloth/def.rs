//! Describing a cloth.

use kke_core::{Groups, Result, Tie, Transform, TriMesh, check};
use std::sync::Arc;

/// The most vertices of a cloth's mesh, and half the most triangles.
pub(super) const MOST_VERTICES: usize = 1 << 17;

/// What a cloth is made of. Forces are for each metre of width.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fabric {
    /// In kg/m².
    pub areal_mass: f32,
    /// Against stretching, in N/m.
    pub stiffness: f32,
    /// Against shearing and gathering, in N/m. The less it is, the closer the cloth drapes.
    pub shear: f32,
    /// Against bending, in N·m.
    pub bending: f32,
    /// The tension at which it tears, in N/m. It may be infinite.
    pub strength: f32,
    /// How far it keeps from what it touches, in metres.
    pub margin: f32,
    /// Against bodies and itself.
    pub friction: f32,
    /// The share of it that is holes, through which air and water pass.
    pub porosity: f32,
}

impl Fabric {
    /// For flags, curtains, sheets and capes.
    pub const COTTON: Self = Self {
        areal_mass: 0.2,
        stiffness: 8e4,
        shear: 50.0,
        bending: 2e-5,
        strength: 1e4,
        margin: 0.006,
        friction: 0.6,
        porosity: 0.0,
    };
    /// For veils and banners that float.
    pub const SILK: Self = Self { areal_mass: 0.06, shear: 10.0, bending: 2e-6, strength: 6e3, ..Self::COTTON };
    /// For sails, tents and hammocks.
    pub const CANVAS: Self =
        Self { areal_mass: 0.5, stiffness: 2e5, shear: 300.0, bending: 5e-4, strength: 5e4, ..Self::COTTON };
    /// For hides and heavy coats.
    pub const LEATHER: Self = Self { areal_mass: 1.5, shear: 5e3, bending: 5e-3, strength: 3e4, ..Self::COTTON };
    /// For goal and cargo nets, whose holes are in the texture.
    pub const NET: Self =
        Self { stiffness: 4e4, shear: 3.0, bending: 1e-6, strength: 2e4, porosity: 0.9, ..Self::COTTON };

    kke_core::setters! {
        with_areal_mass => areal_mass: f32,
        with_stiffness => stiffness: f32,
        with_shear => shear: f32,
        with_bending => bending: f32,
        with_strength => strength: f32,
        with_margin => margin: f32,
        with_friction => friction: f32,
        with_porosity => porosity: f32,
    }

    /// Refuses NaN, and numbers that are out of range.
    pub fn validate(&self) -> Result<()> {
        let within = |what, value: f32, [low, high]: [f32; 2], expected| {
            check::that(what, value, (low..=high).contains(&value), expected)
        };
        within("the fabric's areal mass", self.areal_mass, [1e-3, 1e3], "from 0.001 to 1,000")?;
        within("the fabric's stiffness", self.stiffness, [1.0, 1e9], "from 1 to 1e9")?;
        within("the fabric's shear", self.shear, [1e-3, 1e9], "from 0.001 to 1e9")?;
        within("the fabric's bending", self.bending, [0.0, 1e3], "from 0 to 1,000")?;
        check::positive("the fabric's strength", if self.strength == f32::INFINITY { 1.0 } else { self.strength })?;
        within("the fabric's margin", self.margin, [1e-3, 0.5], "from 0.001 to 0.5")?;
        within("the fabric's friction", self.friction, [0.0, 100.0], "from 0 to 100")?;
        check::fraction("the fabric's porosity", self.porosity)
    }
}

impl Default for Fabric {
    fn default() -> Self {
        Self::COTTON
    }
}

/// Everything that a new cloth needs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ClothDef {
    /// Its shape at rest. Vertices at one place move as one, so seams and back faces do no harm.
    pub mesh: Arc<TriMesh>,
    /// Where the mesh starts.
    pub transform: Transform,
    /// Default: cotton.
    pub fabric: Fabric,
    /// Default: none.
    pub ties: Vec<Tie>,
    /// For a cloth that follows a skinned character: how far each vertex may stray from its skinned position, in metres.
    /// Zero holds it there. Default: empty, for any other cloth.
    pub leashes: Vec<f32>,
    /// A coarser mesh has each triangle cut in four until it has this many, so that it can fold. Default: 200.
    pub least_triangles: u32,
    /// Whether it collides with itself, and with other cloths that do. Default: no.
    pub self_collision: bool,
    /// How much of the wind reaches it, from 0 indoors to 1. Default: 1.
    pub exposure: f32,
    /// What it collides with. Default: everything.
    pub groups: Groups,
    /// A number for the game.
    pub user_data: u64,
}

impl ClothDef {
    /// Loose cotton in the shape of a mesh.
    pub fn new(mesh: impl Into<Arc<TriMesh>>) -> Self {
        Self {
            mesh: mesh.into(),
            transform: Transform::IDENTITY,
            fabric: Fabric::COTTON,
            ties: Vec::new(),
            leashes: Vec::new(),
            least_triangles: 200,
            self_collision: false,
            exposure: 1.0,
            groups: Groups::ALL,
            user_data: 0,
        }
    }

    kke_core::setters! {
        with_transform => transform: Transform as into,
        with_fabric => fabric: Fabric,
        with_ties => ties: Vec<Tie> as into,
        with_leashes => leashes: Vec<f32> as into,
        with_least_triangles => least_triangles: u32,
        with_self_collision => self_collision: bool,
        with_exposure => exposure: f32,
        with_groups => groups: Groups,
        with_user_data => user_data: u64,
    }

    /// Refuses what cannot be simulated.
    pub fn validate(&self) -> Result<()> {
        check::at_most("vertices of a cloth", self.mesh.positions().len(), MOST_VERTICES)?;
        check::at_most("triangles of a cloth", self.mesh.triangles().len(), 2 * MOST_VERTICES)?;
        check::at_most("least triangles", self.least_triangles as usize, MOST_VERTICES / 4)?;
        let size = self.mesh.bounds().size().length();
        check::that("the cloth's size", size, size <= 1e3, "at most 1,000 m")?;
        self.transform.validate()?;
        self.fabric.validate()?;
        self.ties.iter().try_for_each(Tie::validate)?;
        if !self.leashes.is_empty() {
            check::length("leashes", self.leashes.len(), self.mesh.positions().len())?;
        }
        self.leashes.iter().try_for_each(|&leash| check::non_negative("a leash", leash))?;
        check::fraction("the cloth's exposure", self.exposure)
    }
}
