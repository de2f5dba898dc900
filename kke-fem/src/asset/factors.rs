//! The factors that an asset keeps, one for each range of step lengths.

use crate::node_vectors::NodeVectors;
use crate::solid::{Inverse, InverseMemory, Solid};
use kke_core::simd::LANES;
use kke_core::{Rng, SimdLevel, dispatch};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// How many step lengths an asset keeps a factor for.
const KEPT_FACTORS: usize = 4;

/// The factor for a range of step lengths.
#[derive(Debug)]
pub(crate) struct StepFactor {
    /// The factor is of `M + tau K`.
    pub tau: f32,
    pub factor: Inverse,
    /// The share of an impulse that the slowest vibration keeps over one step.
    pub softest_response: f32,
}

/// A factor depends on nothing but the solid and the step, so what is kept here never changes a result.
#[derive(Debug, Default)]
pub(super) struct Factors(Mutex<Vec<Arc<StepFactor>>>);

impl Factors {
    /// The factor for steps of `dt` seconds, which is computed if it is not kept.
    pub fn get(&self, solid: &Solid, dt: f32, level: SimdLevel) -> Arc<StepFactor> {
        let tau = rounded_tau(dt, solid.def.damping);
        if let Some(kept) = self.lock().iter().find(|kept| kept.tau == tau) {
            return kept.clone();
        }
        // The lock is not held here: a thread that waits inside the factorisation may pick up other work that needs it.
        let factor = Inverse::new(solid, level, tau);
        let fresh = Arc::new(StepFactor { tau, softest_response: softest_response(solid, &factor, level), factor });
        let mut factors = self.lock();
        if let Some(kept) = factors.iter().find(|kept| kept.tau == tau) {
            return kept.clone();
        }
        factors.insert(0, fresh.clone());
        factors.truncate(KEPT_FACTORS);
        fresh
    }

    pub fn bytes(&self) -> usize {
        self.lock().iter().map(|kept| kept.factor.bytes()).sum()
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Arc<StepFactor>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// `dt (dt + damping)`, rounded up to one of four values in each octave, so that uneven steps share a few factors.
/// Undamped steps at 30, 60, 120 and 240 Hz need no rounding.
fn rounded_tau(dt: f32, damping: f32) -> f32 {
    const BASE: f32 = 1.0 / 3600.0;
    let exact = dt * (dt + damping);
    let quarter_octaves = libm::ceilf(4.0 * libm::log2f(exact / BASE) - 1e-3).max(-160.0);
    BASE * libm::exp2f(quarter_octaves / 4.0)
}

/// The largest eigenvalue of `(M + tau K)⁻¹ M`, by power iteration.
fn softest_response(solid: &Solid, factor: &Inverse, level: SimdLevel) -> f32 {
    let (mut shape, mut load, mut scratch) =
        (NodeVectors::zeros(solid.panels()), NodeVectors::default(), InverseMemory::default());
    let mut rng = Rng::new(1);
    (0..(solid.free_panels() * LANES) as u32).for_each(|node| shape.set(node, rng.in_cube()));
    dispatch!(level, simd => {
        let mut size = 1.0;
        for _ in 0..3 {
            load.reset(solid.panels());
            let scale = 1.0 / shape.weighted_square(simd, &solid.masses).sqrt().max(1e-30);
            load.add_weighted(simd, &shape, &solid.masses, scale);
            factor.apply(solid, (simd, level), &mut load, &mut scratch);
            std::mem::swap(&mut shape, &mut load);
            size = shape.weighted_square(simd, &solid.masses).sqrt();
        }
        size.min(1.0)
    })
}
