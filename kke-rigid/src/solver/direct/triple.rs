//! Three numbers in double precision, which one SIMD load reads.
//!
//! Single precision would lose a heavy load's inverse mass in the rounding of a light link's.

use kke_core::Vec3;
use kke_core::simd::fearless_simd::f64x4;
use kke_core::simd::{Simd, SimdBase};

/// The fourth is zero.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(32))]
pub(super) struct Triple(pub [f64; 4]);

/// A 3 x 3 matrix, by columns.
pub(super) type Block = [Triple; 3];

impl Triple {
    pub const ZERO: Self = Self([0.0; 4]);

    #[inline(always)]
    pub fn of(vector: Vec3) -> Self {
        Self([vector.x.into(), vector.y.into(), vector.z.into(), 0.0])
    }

    #[inline(always)]
    pub fn narrowed(&self) -> Vec3 {
        Vec3::new(self.0[0] as f32, self.0[1] as f32, self.0[2] as f32)
    }

    #[inline(always)]
    pub fn dot(&self, other: &[f64]) -> f64 {
        self.0[0] * other[0] + self.0[1] * other[1] + self.0[2] * other[2]
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f64x4<S> {
        f64x4::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, value: f64x4<S>) {
        value.store_array(&mut self.0);
    }
}

#[inline(always)]
pub(super) fn load_block<S: Simd>(simd: S, [a, b, c]: &Block) -> [f64x4<S>; 3] {
    [a.load(simd), b.load(simd), c.load(simd)]
}

/// A matrix with these columns, times a vector.
#[inline(always)]
pub(super) fn combine<S: Simd>(columns: &[f64x4<S>; 3], [x, y, z]: [f64; 3]) -> f64x4<S> {
    columns[0] * x + columns[1] * y + columns[2] * z
}

#[inline(always)]
pub(super) fn column(Triple([x, y, z, _]): &Triple) -> [f64; 3] {
    [*x, *y, *z]
}

#[inline(always)]
pub(super) fn row([a, b, c]: &Block, at: usize) -> [f64; 3] {
    [a.0[at], b.0[at], c.0[at]]
}

#[inline(always)]
pub(super) fn transposed<S: Simd>([a, b, c]: [f64x4<S>; 3]) -> [f64x4<S>; 3] {
    let zero = f64x4::splat(a.simd, 0.0);
    let (near, far) = ([a.zip_low(c), b.zip_low(zero)], [a.zip_high(c), b.zip_high(zero)]);
    [near[0].zip_low(near[1]), near[0].zip_high(near[1]), far[0].zip_low(far[1])]
}
