//! The tier for small deformation: one solve with the rest shape's factor.

use super::problem::{NEGLIGIBLE_MOTION, Problem};
use crate::solid::{StrainSummary, kernels};
use kke_core::dispatch;

/// The tier is left when an element turns this far, in radians: about 1% of error in a cantilever.
const LARGEST_ROTATION: f32 = 0.04;
/// It is also left at this strain, where it would stop keeping volume.
const LARGEST_STRAIN: f32 = 0.1;
/// It is taken up again below this share of both.
const RETURN_SHARE: f32 = 0.6;

/// The new velocity is `A⁻¹(p + M u dt/τ) - u dt/τ`, for momentum `p`, displacement `u` and `A = M + τK`.
/// Writing `τK` as `A - M` has removed the elastic forces, so no pass over the elements is needed.
pub(super) fn solve(Problem { step, state, buffers }: &mut Problem) {
    let (solid, rate) = (step.solid, step.dt / step.tau);
    dispatch!(step.simd, simd => {
        state.velocity.assign(&buffers.momentum);
        state.velocity.add_weighted(simd, &state.displacement, &solid.masses, rate);
        if state.velocity.longest(simd) * step.dt < NEGLIGIBLE_MOTION * solid.mass.mass * solid.cell_size {
            state.velocity.reset(solid.panels());
            state.displacement.reset(solid.panels());
        } else {
            step.factor.apply(solid, (simd, step.simd), &mut state.velocity, &mut buffers.solve);
            state.velocity.add_scaled(simd, &state.displacement, -rate);
        }
    });
}

/// Whether the step ends within the tier's limits. Elements are looked at only when a bound cannot tell.
pub(super) fn is_valid(Problem { step, state, buffers }: &mut Problem) -> bool {
    let next = &mut buffers.temporary;
    let drift = dispatch!(step.simd, simd => {
        next.assign(&state.displacement);
        next.add_scaled(simd, &state.velocity, step.dt);
        next.farthest_from(simd, &state.summarised_at)
    });
    let slack = 4.0 * drift / step.solid.least_height;
    if state.summary.rotation + slack < LARGEST_ROTATION && state.summary.strain + slack < LARGEST_STRAIN {
        return true;
    }
    state.summary = kernels::summarise(&step.solid.batches, step.simd, next, &mut state.kernels.0);
    state.summarised_at.assign(next);
    state.summary.rotation < LARGEST_ROTATION && state.summary.strain < LARGEST_STRAIN
}

/// Whether a body is far enough within the limits to return to this tier.
pub(super) fn can_resume(summary: &StrainSummary) -> bool {
    summary.rotation < RETURN_SHARE * LARGEST_ROTATION && summary.strain < RETURN_SHARE * LARGEST_STRAIN
}
