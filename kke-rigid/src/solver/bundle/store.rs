//! From a solved bundle back to its manifolds.

use super::{Bundle, Point, Roll};
use crate::manifold::{Manifold, Manifolds, NONE};
use crate::solver::Report;
use crate::solver::packing::Group;
use kke_core::Vec3;
use kke_core::simd::{self, LANES, Select, Simd, SimdBase, Vec3x8, f32x8};

impl Bundle {
    #[inline(always)]
    pub fn store<S: Simd>(
        &self,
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
        let (u, v) = (Vec3x8::load(simd, &self.tangents[0]), Vec3x8::load(simd, &self.tangents[1]));
        let slid = u * self.slide_impulses[0].load(simd) + v * self.slide_impulses[1].load(simd);
        let rolled = match roll {
            Some(Roll { turns, .. }) => u * turns[0].impulse.load(simd) + v * turns[1].impulse.load(simd),
            None => Vec3x8::new(zero, zero, zero),
        };
        let state = simd::transpose(state);
        let resisted = simd::transpose([
            slid.x,
            slid.y,
            slid.z,
            self.twist.impulse.load(simd),
            rolled.x,
            rolled.y,
            rolled.z,
            zero,
        ]);
        for lane in 0..usize::from(group.len).min(LANES) {
            let rows = manifolds.items[group.members[lane] as usize].rows_mut();
            rows[3].store(state[lane]);
            rows[4].store(resisted[lane]);
        }
    }

    #[inline(always)]
    pub fn report<S: Simd>(&self, simd: S, group: &Group, points: &[Point], reports: &mut [Report]) {
        let wanted = &group.reports[..usize::from(group.len).min(LANES)];
        if wanted.iter().all(|&report| report == NONE) {
            return;
        }
        let zero = f32x8::splat(simd, 0.0);
        let slid = Vec3x8::load(simd, &self.tangents[0]) * self.slide_totals[0].load(simd)
            + Vec3x8::load(simd, &self.tangents[1]) * self.slide_totals[1].load(simd);
        let mut columns = [zero, zero, zero, zero, slid.x, slid.y, slid.z, zero];
        for (at, point) in points.iter().enumerate().take(4) {
            columns[at] = point.total.load(simd);
            columns[7] = simd::max(columns[7], columns[at].simd_gt(zero).select(point.approach_speed.load(simd), zero));
        }
        for (&report, row) in wanted.iter().zip(simd::transpose(columns)) {
            if let Some(report) = reports.get_mut(report as usize) {
                let [impulses @ .., x, y, z, approach_speed]: [f32; LANES] = row.into();
                *report = Report { impulses, friction_impulse: Vec3::new(x, y, z), approach_speed, ..*report };
            }
        }
    }
}
