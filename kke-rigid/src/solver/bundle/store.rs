//! From a solved bundle back to its manifolds.

use super::{Bundle, Point, Roll};
use crate::manifold::{Manifold, Manifolds, NONE};
use crate::solver::Report;
use crate::solver::packing::Group;
use kke_core::Vec3;
use kke_core::simd::{self, LANES, Simd, SimdBase, Vec3x8, f32x8};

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
            let rows = manifolds.items[group.manifolds[lane] as usize].rows_mut();
            rows[3].store(state[lane]);
            rows[4].store(resisted[lane]);
        }
    }

    #[inline]
    pub fn report(&self, group: &Group, points: &[Point], reports: &mut Vec<Report>) {
        for lane in (0..usize::from(group.len).min(LANES)).filter(|&lane| group.pairs_to_report[lane] != NONE) {
            let impulses = std::array::from_fn(|at| points.get(at).map_or(0.0, |point| point.total.0[lane]));
            let pushing = points.iter().filter(|point| point.total.0[lane] > 0.0);
            let along = |axis: usize| {
                Vec3::from(self.tangents[axis].map(|lanes| lanes.0[lane])) * self.slide_totals[axis].0[lane]
            };
            reports.push(Report {
                pair: group.pairs_to_report[lane],
                manifold: group.manifolds[lane],
                impulses,
                friction_impulse: along(0) + along(1),
                approach_speed: pushing
                    .map(|point| point.approach_speed.0[lane])
                    .fold(0.0, |a, b| if b > a { b } else { a }),
            });
        }
    }
}
