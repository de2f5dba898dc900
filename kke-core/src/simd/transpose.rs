//! Between eight records of eight numbers and eight fields of eight lanes.

use super::{LANES, Lanes, Simd, SimdBase, f32x4, f32x8};

/// Swaps rows and columns.
#[inline(always)]
pub fn transpose<S: Simd>(rows: [f32x8<S>; LANES]) -> [f32x8<S>; LANES] {
    let simd = rows[0].simd;
    join_quadrants(
        #[inline(always)]
        |row, half| {
            let ((a, b), (c, d)) = (simd.split_f32x8(rows[row]), simd.split_f32x8(rows[row + 4]));
            if half == 0 { simd.combine_f32x4(a, c) } else { simd.combine_f32x4(b, d) }
        },
    )
}

/// Loads eight rows and swaps rows and columns. Loading them by halves saves a third of the shuffles.
#[inline(always)]
pub fn gather<S: Simd>(simd: S, rows: [&Lanes; LANES]) -> [f32x8<S>; LANES] {
    join_quadrants(
        #[inline(always)]
        |row, half| {
            let (first, second) = (&rows[row].0[4 * half..][..4], &rows[row + 4].0[4 * half..][..4]);
            simd.combine_f32x4(f32x4::from_slice(simd, first), f32x4::from_slice(simd, second))
        },
    )
}

/// Loads eight rows of four, and gives the four columns.
#[inline(always)]
pub fn gather_points<S: Simd>(simd: S, rows: [&[f32; 4]; LANES]) -> [f32x8<S>; 4] {
    let [a, b, c, d, e, f, g, h] = rows;
    transpose_halves([
        simd.combine_f32x4(f32x4::from_slice(simd, a), f32x4::from_slice(simd, e)),
        simd.combine_f32x4(f32x4::from_slice(simd, b), f32x4::from_slice(simd, f)),
        simd.combine_f32x4(f32x4::from_slice(simd, c), f32x4::from_slice(simd, g)),
        simd.combine_f32x4(f32x4::from_slice(simd, d), f32x4::from_slice(simd, h)),
    ])
}

/// The eight rows of four columns.
#[inline(always)]
pub fn spread_points<S: Simd>(columns: [f32x8<S>; 4]) -> [f32x4<S>; LANES] {
    let ([a, b, c, d], simd) = (transpose_halves(columns), columns[0].simd);
    let ((a, e), (b, f)) = (simd.split_f32x8(a), simd.split_f32x8(b));
    let ((c, g), (d, h)) = (simd.split_f32x8(c), simd.split_f32x8(d));
    [a, b, c, d, e, f, g, h]
}

/// `halves(row, half)` holds that half of the row, and of the row four further on.
#[inline(always)]
fn join_quadrants<S: Simd>(halves: impl Fn(usize, usize) -> f32x8<S>) -> [f32x8<S>; LANES] {
    let [a, b, c, d] = transpose_halves([halves(0, 0), halves(1, 0), halves(2, 0), halves(3, 0)]);
    let [e, f, g, h] = transpose_halves([halves(0, 1), halves(1, 1), halves(2, 1), halves(3, 1)]);
    [a, b, c, d, e, f, g, h]
}

/// Transposes the four low halves, and the four high ones.
#[inline(always)]
fn transpose_halves<S: Simd>([a, b, c, d]: [f32x8<S>; 4]) -> [f32x8<S>; 4] {
    let ((ac_low, ac_high), (bd_low, bd_high)) = (interleave_halves(a, c), interleave_halves(b, d));
    let ((x, y), (z, w)) = (interleave_halves(ac_low, bd_low), interleave_halves(ac_high, bd_high));
    [x, y, z, w]
}

#[inline(always)]
fn interleave_halves<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
    let simd = a.simd;
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        use super::SimdInto;
        use std::arch::x86_64::{__m256, _mm256_unpackhi_ps, _mm256_unpacklo_ps};
        // The portable interleave crosses the halves, which doubles its cost here.
        fearless_simd::kernel!(
            #[inline(always)]
            fn unpack(avx2: Avx2, a: __m256, b: __m256) -> (__m256, __m256) {
                (_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b))
            }
        );
        let (low, high) = unpack(avx2, a.into(), b.into());
        return (low.simd_into(simd), high.simd_into(simd));
    }
    let ((a_low, a_high), (b_low, b_high)) = (simd.split_f32x8(a), simd.split_f32x8(b));
    let (low, high) = (a_low.interleave(b_low), a_high.interleave(b_high));
    (simd.combine_f32x4(low.0, high.0), simd.combine_f32x4(low.1, high.1))
}
