//! What both tiers work on during a step.

use super::state::Deformation;
use crate::node_vectors::NodeVectors;
use crate::solid::{Inverse, InverseMemory, Solid};
use kke_core::SimdLevel;

/// Motion below this share of a cell per step is dropped, before it decays into subnormal numbers.
pub(super) const NEGLIGIBLE_MOTION: f32 = 1e-14;

/// What stays the same throughout a step.
#[derive(Clone, Copy)]
pub(crate) struct StepContext<'a> {
    pub solid: &'a Solid,
    /// Of `M + tau K`.
    pub factor: &'a Inverse,
    /// At least `dt²`. The linear tier feels the excess as damping.
    pub tau: f32,
    pub dt: f32,
    pub simd: SimdLevel,
}

#[derive(Debug, Default)]
pub(super) struct Buffers {
    /// What each node would have after the step if no stress acted.
    pub momentum: NodeVectors,
    /// For a result that is needed only briefly.
    pub temporary: NodeVectors,
    /// For the solves with the factor.
    pub solve: InverseMemory,
}

/// The unknown of a step is the velocity in `state`.
pub(super) struct Problem<'a> {
    pub step: StepContext<'a>,
    pub state: &'a mut Deformation,
    pub buffers: &'a mut Buffers,
}
