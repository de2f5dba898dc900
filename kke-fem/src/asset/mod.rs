//! What all bodies of one shape and material share.

mod skin;

pub(crate) use skin::{Skin, SkinEdge, face_normal, neighbours};

use crate::SolidDef;
use crate::factor::Factor;
use crate::field::Field;
use crate::solid::{Kind, Solid};
use kke_core::codec::{Read, Reader, Store, Writer, ensure};
use kke_core::simd::LANES;
use kke_core::{MassProperties, Material, Result, Rng, SimdLevel, Stored, TetMesh, check, dispatch};
use std::sync::{Arc, Mutex, PoisonError};

/// How many step lengths an asset keeps a factor for.
const KEPT_FACTORS: usize = 4;

/// The factor for a range of step lengths.
#[derive(Debug)]
pub(crate) struct StepFactor {
    /// The factor is of `M + tau K`.
    pub tau: f32,
    pub factor: Factor,
    /// The share of an impulse that the slowest vibration keeps over one step.
    pub softest: f32,
}

/// An immutable mesh, ready to simulate. Its bodies share it, and with it the factored stiffness.
#[derive(Debug)]
pub struct SoftAsset {
    pub(crate) solid: Solid,
    pub(crate) skin: Skin,
    /// For a fragment, the number of each tet in the unbroken asset.
    source_tets: Vec<u32>,
    pub(crate) unbroken_tets: usize,
    /// Depends on nothing but the asset and the step, so it never changes a result.
    factors: Mutex<Vec<Arc<StepFactor>>>,
}

impl SoftAsset {
    /// Builds the elements and the outer surface. The stiffness is factored when a body first steps, or by [`prepare`](Self::prepare).
    pub fn new(def: SolidDef) -> Result<Arc<Self>> {
        let tets = def.mesh.tets().len();
        Ok(Arc::new(Self::of(Solid::new(def, Kind::Tet)?, (0..tets as u32).collect(), tets)))
    }

    pub(crate) fn of(solid: Solid, source_tets: Vec<u32>, unbroken_tets: usize) -> Self {
        Self { skin: Skin::new(&solid), solid, source_tets, unbroken_tets, factors: Mutex::default() }
    }

    /// Factors the stiffness for steps of `dt` seconds now, so that the first step need not.
    pub fn prepare(&self, dt: f32) -> Result<()> {
        check::time_step(dt)?;
        self.factor(self.tau(dt), SimdLevel::Widest);
        Ok(())
    }

    /// The rest shape. A fragment's has the coordinates of the unbroken asset.
    pub fn mesh(&self) -> &TetMesh {
        &self.solid.def.mesh
    }

    /// At rest, in the mesh's frame.
    pub fn mass_properties(&self) -> MassProperties {
        self.solid.mass
    }

    /// The triangles of the outside, as indices of the mesh's vertices, anticlockwise from outside.
    pub fn exterior_faces(&self) -> &[[u32; 3]] {
        &self.skin.mesh_faces
    }

    /// The tet behind each of the [`exterior_faces`](Self::exterior_faces).
    pub fn exterior_face_tets(&self) -> &[u32] {
        &self.skin.face_tets
    }

    /// The number that each tet has in the unbroken asset, in rising order.
    pub fn source_tets(&self) -> &[u32] {
        &self.source_tets
    }

    /// The memory that its factors take, in bytes. The rest is far smaller.
    pub fn factor_bytes(&self) -> usize {
        self.factors.lock().unwrap_or_else(PoisonError::into_inner).iter().map(|kept| kept.factor.bytes()).sum()
    }

    /// The material at a node of the outside.
    pub(crate) fn material_at(&self, node: u32) -> &Material {
        let (def, vertices) = (&self.solid.def, &self.skin.vertices);
        let found = (def.materials.len() > 1).then(|| vertices.binary_search_by_key(&node, |(node, _)| *node).ok());
        def.material_of(found.flatten().map_or(0, |at| vertices[at].1 as usize))
    }

    /// `dt (dt + damping)`, rounded up to a rung of a ladder so that uneven steps share a few factors.
    /// The rungs are a quarter of an octave apart, and hold the steps of 30, 60, 120 and 240 Hz.
    pub(crate) fn tau(&self, dt: f32) -> f32 {
        const BASE: f32 = 1.0 / 3600.0;
        let exact = dt * (dt + self.solid.def.damping);
        let rung = libm::ceilf(4.0 * libm::log2f(exact / BASE) - 1e-3).max(-160.0);
        BASE * libm::exp2f(rung / 4.0)
    }

    pub(crate) fn factor(&self, tau: f32, level: SimdLevel) -> Arc<StepFactor> {
        let lock = || self.factors.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(kept) = lock().iter().find(|kept| kept.tau == tau) {
            return kept.clone();
        }
        // Not under the lock: a thread that waits inside the factorisation may pick up another body of this asset.
        let factor = self.solid.factor(level, 1.0, f64::from(tau));
        let fresh = Arc::new(StepFactor { tau, softest: softest(&self.solid, &factor, level), factor });
        let mut factors = lock();
        if let Some(kept) = factors.iter().find(|kept| kept.tau == tau) {
            return kept.clone();
        }
        factors.insert(0, fresh.clone());
        factors.truncate(KEPT_FACTORS);
        fresh
    }
}

/// Only the definition is stored. Elements and factors are built again.
impl Store for SoftAsset {
    fn write(&self, out: &mut Writer) {
        self.solid.def.write(out);
        self.source_tets.write(out);
        (self.solid.kind, self.unbroken_tets).write(out);
    }

    fn read(input: &mut Reader) -> Read<Self> {
        let (def, source_tets): (SolidDef, Vec<u32>) = input.take()?;
        let (kind, unbroken_tets): (Kind, usize) = input.take()?;
        check::length("source tets", source_tets.len(), def.mesh.tets().len())?;
        let is_within = source_tets.last().is_some_and(|&last| (last as usize) < unbroken_tets);
        ensure(is_within && source_tets.is_sorted_by(|a, b| a < b), "a fragment's tets must be some of its source's")?;
        Ok(Self::of(Solid::of_kind(def, &[kind])?, source_tets, unbroken_tets))
    }
}

impl Stored for SoftAsset {
    const TAG: [u8; 4] = *b"SOLD";
}

/// The largest eigenvalue of `S M`, by power iteration.
fn softest(solid: &Solid, factor: &Factor, level: SimdLevel) -> f32 {
    let (mut shape, mut load, mut scratch) = (Field::zeros(solid.panels()), Field::default(), Field::default());
    let mut rng = Rng::new(1);
    (0..(solid.free_panels() * LANES) as u32).for_each(|node| shape.set(node, rng.in_cube()));
    dispatch!(level, simd => {
        let mut size = 1.0;
        for _ in 0..3 {
            load.reset(solid.panels());
            let scale = 1.0 / shape.weighted_square(simd, &solid.masses).sqrt().max(1e-30);
            load.add_weighted(simd, &shape, &solid.masses, scale);
            solid.respond(simd, level, factor, &mut load, &mut scratch);
            std::mem::swap(&mut shape, &mut load);
            size = shape.weighted_square(simd, &solid.masses).sqrt();
        }
        size.min(1.0)
    })
}
