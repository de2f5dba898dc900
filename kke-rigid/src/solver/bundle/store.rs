//! From a solved bundle back to its manifolds.

use super::data::{Bundle, Point, Roll};
use crate::manifold::{Manifold, Manifolds, NONE};
use crate::solver::packing::Group;
use crate::solver::report::ManifoldImpulses;
use kke_core::Vec3;
use kke_core::simd::{self, LANES, Select, Simd, SimdBase, Vec3x8, f32x8};

#[inline(always)]
pub(in crate::solver) fn store<S: Simd>(
    bundle: &Bundle,
    simd: S,
    group: &Group,
    points: &[Point],
    roll: Option<&Roll>,
    manifolds: &mut Manifolds,
) {
    let (zero, unused) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, Manifold::EMPTY.separations[0]));
    let mut state = [unused, unused, unused, unused, zero, zero, zero, zero];
    for (at, point) in points.iter().enumerate().take(4) {
        (state[at], state[4 + at]) = (point.separation.load(simd), point.impulse.load(simd));
    }
    let (u, v) = (Vec3x8::load(simd, &bundle.tangents[0]), Vec3x8::load(simd, &bundle.tangents[1]));
    let slid = u * bundle.slide_impulses[0].load(simd) + v * bundle.slide_impulses[1].load(simd);
    let rolled = match roll {
        Some(Roll { turns, .. }) => u * turns[0].impulse.load(simd) + v * turns[1].impulse.load(simd),
        None => Vec3x8::new(zero, zero, zero),
    };
    let state = simd::transpose(state);
    let resisted =
        simd::transpose([slid.x, slid.y, slid.z, bundle.twist.impulse.load(simd), rolled.x, rolled.y, rolled.z, zero]);
    for lane in 0..usize::from(group.len).min(LANES) {
        let manifold = &mut manifolds.items[group.members[lane] as usize];
        let (triangle, rows) = (manifold.triangle, manifold.rows_mut());
        rows[3].store(state[lane]);
        rows[4].store(resisted[lane]);
        manifold.triangle = triangle;
    }
}

#[inline(always)]
pub(in crate::solver) fn report<S: Simd>(
    bundle: &Bundle,
    simd: S,
    group: &Group,
    points: &[Point],
    reports: &mut [ManifoldImpulses],
) {
    let wanted = &group.reports[..usize::from(group.len).min(LANES)];
    if wanted.iter().all(|&report| report == NONE) {
        return;
    }
    let zero = f32x8::splat(simd, 0.0);
    let slid = Vec3x8::load(simd, &bundle.tangents[0]) * bundle.slide_totals[0].load(simd)
        + Vec3x8::load(simd, &bundle.tangents[1]) * bundle.slide_totals[1].load(simd);
    let mut columns = [zero, zero, zero, zero, slid.x, slid.y, slid.z, zero];
    for (at, point) in points.iter().enumerate().take(4) {
        columns[at] = point.total.load(simd);
        columns[7] = simd::max(columns[7], columns[at].simd_gt(zero).select(point.approach_speed.load(simd), zero));
    }
    for (&report, row) in wanted.iter().zip(simd::transpose(columns)) {
        if let Some(report) = reports.get_mut(report as usize) {
            let [impulses @ .., x, y, z, approach_speed]: [f32; LANES] = row.into();
            *report = ManifoldImpulses { impulses, friction_impulse: Vec3::new(x, y, z), approach_speed, ..*report };
        }
    }
}
