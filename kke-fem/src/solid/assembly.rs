//! Assembling a solid's matrix, and solving with its factor.

use super::discretised::Solid;
use crate::factor::{Factor, Pattern};
use crate::node_vectors::NodeVectors;
use kke_core::SimdLevel;
use kke_core::glam::{DMat3, DVec3};
use kke_core::simd::{LANES, Simd};

/// Replaces the loads in `field` with the deformation that `factor` gives for them, free of rigid motion.
#[inline(always)]
pub(crate) fn solve<S: Simd>(
    solid: &Solid,
    simd: S,
    level: SimdLevel,
    factor: &Factor,
    field: &mut NodeVectors,
    scratch: &mut NodeVectors,
) {
    without_rigid_motion(solid, simd, field, |field| factor.solve(level, field, scratch));
}

/// Calls `solve` on the loads less what would move the solid as a whole, and takes any such motion out of its result.
#[inline(always)]
pub(super) fn without_rigid_motion<S: Simd>(
    solid: &Solid,
    simd: S,
    field: &mut NodeVectors,
    solve: impl FnOnce(&mut NodeVectors),
) {
    if let Some(modes) = solid.rigid_modes() {
        modes.relieve(simd, field);
    }
    solve(field);
    if let Some(modes) = solid.rigid_modes() {
        modes.remove(simd, field);
    }
}

/// Factors `mass_weight * M + stiffness_weight * K`.
pub(crate) fn factor(solid: &Solid, level: SimdLevel, mass_weight: f64, stiffness_weight: f64) -> Factor {
    factor_within(&solid.pattern, solid, level, mass_weight, stiffness_weight)
}

/// The same for only those tiles of the matrix that `pattern` has.
pub(super) fn factor_within(
    pattern: &Pattern,
    solid: &Solid,
    level: SimdLevel,
    mass_weight: f64,
    stiffness_weight: f64,
) -> Factor {
    let first_panel = |element: usize| solid.nodes(element).iter().min().map_or(0, |&node| node as usize / LANES);
    let mut order: Vec<_> = (0..solid.elements()).map(|element| (first_panel(element), element)).collect();
    order.sort_unstable();
    let mut waiting = order.into_iter().peekable();
    Factor::new(pattern, level, |panel, front| {
        for (mass, node) in solid.masses[panel].0.into_iter().zip((panel * LANES) as u32..) {
            let diagonal = if mass > 0.0 { f64::from(mass) * mass_weight } else { 1.0 };
            front.add(node, node, DMat3::from_diagonal(DVec3::splat(diagonal)));
        }
        while let Some((_, element)) = waiting.next_if(|&(first, _)| first == panel) {
            let coefficients = solid.batches.coefficients(element);
            coefficients
                .stiffness(solid.nodes(element), |row, column, block| front.add(row, column, block * stiffness_weight));
        }
    })
}
