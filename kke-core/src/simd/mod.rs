//! Eight lanes of f32, on the widest instructions that the machine has.
//!
//! Every operation here rounds the same at every level. A kernel is a generic function marked
//! `#[inline(always)]`, as is everything it calls, closures included; one missed inline drops the
//! whole loop to function calls. It is entered through [`dispatch!`](crate::dispatch).
//!
//! Leave alone fearless_simd's `mul_add`, `min`, `max` and `reduce_*`: their bits differ between targets.

mod boxes;
mod level;
mod matrix;
mod transpose;
mod wide;

pub use boxes::{Sweep, boxes_touching};
pub use fearless_simd::{self, f32x4, f32x8, mask32x8, prelude::*};
pub use level::SimdLevel;
pub use matrix::Mat3x8;
pub use transpose::{gather, gather_points, spread_points, transpose};
pub use wide::{Quatx8, Vec3x8, lane_of, set_lane};

/// The lane count. It is the same at every level, so that sums keep their order.
pub const LANES: usize = 8;

/// Eight numbers in memory, aligned for one load.
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(32))]
pub struct Lanes(pub [f32; LANES]);

impl Lanes {
    /// All zero.
    pub const ZERO: Self = Self([0.0; LANES]);

    /// Into a register.
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f32x8<S> {
        f32x8::load_array_ref(simd, &self.0)
    }

    /// Out of a register.
    #[inline(always)]
    pub fn store<S: Simd>(&mut self, value: f32x8<S>) {
        value.store_array(&mut self.0);
    }
}

/// The smaller in each lane; `b` where they are equal or either is NaN.
#[inline(always)]
pub fn min<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> f32x8<S> {
    // x86's instruction is defined this way, and wasm's pseudo-minimum with its operands swapped.
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    return pseudo_extreme::<S, false>(b, a);
    #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
    if cfg!(target_arch = "x86_64") { a.min(b) } else { a.simd_lt(b).select(a, b) }
}

/// The larger in each lane; `b` where they are equal or either is NaN.
#[inline(always)]
pub fn max<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> f32x8<S> {
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    return pseudo_extreme::<S, true>(b, a);
    #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
    if cfg!(target_arch = "x86_64") { a.max(b) } else { a.simd_gt(b).select(a, b) }
}

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
#[inline(always)]
fn pseudo_extreme<S: Simd, const MAX: bool>(a: f32x8<S>, b: f32x8<S>) -> f32x8<S> {
    use std::arch::wasm32::{f32x4_pmax, f32x4_pmin};
    let simd = a.simd;
    let ((a_low, a_high), (b_low, b_high)) = (simd.split_f32x8(a), simd.split_f32x8(b));
    let (low, high) = if MAX {
        (f32x4_pmax(a_low.into(), b_low.into()), f32x4_pmax(a_high.into(), b_high.into()))
    } else {
        (f32x4_pmin(a_low.into(), b_low.into()), f32x4_pmin(a_high.into(), b_high.into()))
    };
    simd.combine_f32x4(low.simd_into(simd), high.simd_into(simd))
}

/// Each lane within its bounds; `low` where it is NaN.
#[inline(always)]
pub fn clamp<S: Simd>(value: f32x8<S>, low: f32x8<S>, high: f32x8<S>) -> f32x8<S> {
    min(max(value, low), high)
}

/// -1 in each lane that is below zero, and 1 in the others.
#[inline(always)]
pub fn sign<S: Simd>(value: f32x8<S>) -> f32x8<S> {
    let one = f32x8::splat(value.simd, 1.0);
    value.simd_lt(f32x8::splat(value.simd, 0.0)).select(-one, one)
}

/// The lanes whose bits are set.
#[inline(always)]
pub fn lanes(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let lane = (bits != 0).then_some(bits.trailing_zeros() as usize % LANES);
            bits &= bits.wrapping_sub(1);
            lane
        },
    )
}

/// Of the lanes whose bits are set, the first with the least value.
#[inline(always)]
pub fn least_of<S: Simd>(values: f32x8<S>, bits: u64) -> Option<usize> {
    let (values, mut lanes) = (values.to_array(), lanes(bits));
    let mut least = lanes.next()?;
    for lane in lanes {
        least = if values[lane] < values[least] { lane } else { least };
    }
    Some(least)
}

/// The sum of the lanes, in a fixed order.
#[inline(always)]
pub fn sum<S: Simd>(value: f32x8<S>) -> f32 {
    let (low, high) = value.simd.split_f32x8(value);
    let [a, b, c, d] = (low + high).to_array();
    (a + c) + (b + d)
}

/// The largest lane. There must be no NaN among them.
#[inline(always)]
pub fn highest<S: Simd>(value: f32x8<S>) -> f32 {
    let value = max(value, value.slide::<4>(value));
    let value = max(value, value.slide_within_blocks::<2>(value));
    max(value, value.slide_within_blocks::<1>(value))[0]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Rng, math};

    #[test]
    fn transposes_at_every_level() {
        let rows: [Lanes; 8] = std::array::from_fn(|row| Lanes(std::array::from_fn(|at| (row * 8 + at) as f32)));
        for level in [SimdLevel::Baseline, SimdLevel::Widest] {
            let columns =
                crate::dispatch!(level, simd => transpose(rows.map(|row| row.load(simd))).map(|c| c.to_array()));
            assert!((0..64).all(|at| columns[at % 8][at / 8] == at as f32));
        }
    }

    #[test]
    fn wide_rotation_has_the_bits_of_the_scalar_one() {
        let mut rng = Rng::new(2);
        let (rotation, vector) = (math::exp(rng.direction()), rng.direction());
        for level in [SimdLevel::Baseline, SimdLevel::Widest] {
            let turned = crate::dispatch!(level, simd => Quatx8::splat(simd, rotation).rotate(Vec3x8::splat(simd, vector)).lane(5));
            assert_eq!(turned, math::rotate(rotation, vector));
        }
    }
}
