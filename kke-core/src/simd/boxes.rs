//! One box against eight, which are given by their low and their high corners.

use super::{Simd, SimdBase, SimdMask, Vec3x8, f32x8, max, min};
use crate::Aabb;
use glam::Vec3;

/// The lanes that touch `bounds`.
#[inline(always)]
pub fn boxes_touching<S: Simd>([min, max]: [Vec3x8<S>; 2], bounds: &Aabb) -> u64 {
    let (low, high) = (Vec3x8::splat(min.x.simd, bounds.min), Vec3x8::splat(min.x.simd, bounds.max));
    let below = min.x.simd_le(high.x) & min.y.simd_le(high.y) & min.z.simd_le(high.z);
    let above = max.x.simd_ge(low.x) & max.y.simd_ge(low.y) & max.z.simd_ge(low.z);
    (below & above).to_bitmask()
}

/// A box that moves in a straight line.
#[derive(Clone, Copy)]
pub struct Sweep {
    start: Aabb,
    inverse_travel: Vec3,
}

impl Sweep {
    /// A ray is a box of no size.
    #[inline(always)]
    pub fn new(start: &Aabb, travel: Vec3) -> Self {
        // A huge factor stands in for infinity, which would give NaN for a ray that starts exactly on a box's face.
        let inverse_travel = travel.map(|along| if along.abs() < 1e-30 { 1e30 } else { 1.0 / along });
        Self { start: *start, inverse_travel }
    }

    /// The multiples of its travel, from 0 to `limit`, at which it enters and leaves each box. It misses those that it
    /// would leave first.
    #[inline(always)]
    pub fn times<S: Simd>(&self, [low, high]: [Vec3x8<S>; 2], limit: f32) -> (f32x8<S>, f32x8<S>) {
        let (simd, inverse) = (low.x.simd, Vec3x8::splat(low.x.simd, self.inverse_travel));
        let near = (low - Vec3x8::splat(simd, self.start.max)).times(inverse);
        let far = (high - Vec3x8::splat(simd, self.start.min)).times(inverse);
        let (enter, leave) = (near.min(far), near.max(far));
        (
            max(max(enter.x, enter.y), max(enter.z, f32x8::splat(simd, 0.0))),
            min(min(leave.x, leave.y), min(leave.z, f32x8::splat(simd, limit))),
        )
    }
}
