//! What inverts the matrix of a step.

use super::assembly;
use super::discretised::Solid;
use super::two_grid::{GridMemory, TwoGrid};
use crate::factor::Factor;
use crate::node_vectors::NodeVectors;
use kke_core::SimdLevel;
use kke_core::simd::Simd;

/// Of `M + tau K` in the rest shape.
#[derive(Debug)]
pub(crate) enum Inverse {
    Exact(Factor),
    /// For a [bulky](Solid::is_bulky) solid.
    Approximate(TwoGrid),
}

/// What [`Inverse::apply`] works in.
#[derive(Debug, Default)]
pub(crate) struct InverseMemory {
    factor: NodeVectors,
    grid: GridMemory,
}

impl Inverse {
    pub fn new(solid: &Solid, level: SimdLevel, tau: f32) -> Self {
        if solid.is_bulky {
            Self::Approximate(TwoGrid::new(solid, level, f64::from(tau)))
        } else {
            Self::Exact(assembly::factor(solid, level, 1.0, f64::from(tau)))
        }
    }

    /// Replaces the loads in `field` with the deformation that they cause.
    #[inline(always)]
    pub fn apply<S: Simd>(
        &self,
        solid: &Solid,
        (simd, level): (S, SimdLevel),
        field: &mut NodeVectors,
        memory: &mut InverseMemory,
    ) {
        assembly::without_rigid_motion(solid, simd, field, |field| match self {
            Self::Exact(factor) => factor.solve(level, field, &mut memory.factor),
            Self::Approximate(grids) => grids.apply(level, field, &mut memory.grid, &mut memory.factor),
        });
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Exact(factor) => factor.bytes(),
            Self::Approximate(grids) => grids.bytes(),
        }
    }
}

impl InverseMemory {
    pub fn bytes(&self) -> usize {
        self.factor.bytes() + self.grid.bytes()
    }
}
