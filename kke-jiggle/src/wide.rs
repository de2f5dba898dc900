//! What the kernels of this crate need on top of kke-core's SIMD layer.

use kke_core::Vec3;
use kke_core::simd::{Lanes, Quatx8, Simd, SimdBase, SimdFloat, SimdMask, Vec3x8, f32x8, mask32x8, max, min};

/// Eight vectors in memory.
pub(crate) type VecLanes = [Lanes; 3];

/// Added to a divisor that may be zero. Its square is still a normal f32.
pub(crate) const TINY: f32 = 1e-18;

pub(crate) fn lane_of([x, y, z]: &VecLanes, lane: usize) -> Vec3 {
    Vec3::new(x.0[lane], y.0[lane], z.0[lane])
}

#[inline(always)]
pub(crate) fn set_lane([x, y, z]: &mut VecLanes, lane: usize, value: Vec3) {
    (x.0[lane], y.0[lane], z.0[lane]) = value.into();
}

/// The lanes of a mask that are set, in rising order.
#[inline(always)]
pub(crate) fn set_lanes<S: Simd>(mask: mask32x8<S>) -> impl Iterator<Item = usize> {
    let mut bits = mask.to_bitmask();
    std::iter::from_fn(move || {
        let lane = (bits != 0).then_some(bits.trailing_zeros() as usize & 7);
        bits &= bits.wrapping_sub(1);
        lane
    })
}

/// Short names for making registers.
pub(crate) trait Registers: Simd {
    #[inline(always)]
    fn all(self, value: f32) -> f32x8<Self> {
        f32x8::splat(self, value)
    }

    #[inline(always)]
    fn vectors(self, stored: &VecLanes) -> Vec3x8<Self> {
        Vec3x8::load(self, stored)
    }

    #[inline(always)]
    fn zero_vectors(self) -> Vec3x8<Self> {
        Vec3x8::splat(self, Vec3::ZERO)
    }
}

impl<S: Simd> Registers for S {}

/// Clamps to `low..=high`; NaN gives `low`.
#[inline(always)]
pub(crate) fn clamp<S: Simd>(value: f32x8<S>, low: f32, high: f32) -> f32x8<S> {
    min(max(value, value.simd.all(low)), value.simd.all(high))
}

pub(crate) trait VectorOps<S: Simd> {
    fn length_squared(self) -> f32x8<S>;
    /// Zero stays zero.
    fn with_length(self, length: f32x8<S>) -> Self;
    /// Zero stays zero.
    fn normalized(self) -> Self;
    /// Component by component.
    fn times(self, other: Self) -> Self;
    /// Stores the lanes of `mask` only.
    fn store_where(self, mask: mask32x8<S>, stored: &mut VecLanes);
}

impl<S: Simd> VectorOps<S> for Vec3x8<S> {
    #[inline(always)]
    fn length_squared(self) -> f32x8<S> {
        self.dot(self)
    }

    #[inline(always)]
    fn with_length(self, length: f32x8<S>) -> Self {
        self * (length / max(self.length(), length.simd.all(TINY)))
    }

    #[inline(always)]
    fn normalized(self) -> Self {
        self.with_length(self.x.simd.all(1.0))
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        Self::new(self.x * other.x, self.y * other.y, self.z * other.z)
    }

    #[inline(always)]
    fn store_where(self, mask: mask32x8<S>, stored: &mut VecLanes) {
        Self::select(mask, self, self.x.simd.vectors(stored)).store(stored);
    }
}

/// Eight 3x3 matrices, by columns.
#[derive(Clone, Copy)]
pub(crate) struct Mat3x8<S: Simd>(pub [Vec3x8<S>; 3]);

impl<S: Simd> Mat3x8<S> {
    #[inline(always)]
    pub fn load(simd: S, [x, y, z]: &[VecLanes; 3]) -> Self {
        Self([simd.vectors(x), simd.vectors(y), simd.vectors(z)])
    }

    #[inline(always)]
    pub fn store(self, [x, y, z]: &mut [VecLanes; 3]) {
        self.0[0].store(x);
        self.0[1].store(y);
        self.0[2].store(z);
    }

    /// From quaternions of any length above zero.
    #[inline(always)]
    pub fn from_rotation(rotation: Quatx8<S>) -> Self {
        let Quatx8 { xyz, w } = rotation;
        Self::from_parts(xyz, xyz * (w.simd.all(2.0) / (xyz.length_squared() + w * w)), w)
    }

    #[inline(always)]
    pub fn from_unit_rotation(rotation: Quatx8<S>) -> Self {
        Self::from_parts(rotation.xyz, rotation.xyz + rotation.xyz, rotation.w)
    }

    /// `twice` is `xyz` times two over the quaternion's squared length.
    #[inline(always)]
    fn from_parts(xyz: Vec3x8<S>, twice: Vec3x8<S>, w: f32x8<S>) -> Self {
        let one = w.simd.all(1.0);
        let (squares, by_w) = (xyz.times(twice), twice * w);
        let (xy, xz, yz) = (xyz.x * twice.y, xyz.x * twice.z, xyz.y * twice.z);
        Self([
            Vec3x8::new(one - (squares.y + squares.z), xy + by_w.z, xz - by_w.y),
            Vec3x8::new(xy - by_w.z, one - (squares.x + squares.z), yz + by_w.x),
            Vec3x8::new(xz + by_w.y, yz - by_w.x, one - (squares.x + squares.y)),
        ])
    }

    #[inline(always)]
    pub fn apply(&self, vector: Vec3x8<S>) -> Vec3x8<S> {
        self.0[0] * vector.x + self.0[1] * vector.y + self.0[2] * vector.z
    }

    /// This matrix times that of a child with the given rotation and scale.
    #[inline(always)]
    pub fn then_child(&self, rotation: Quatx8<S>, scale: Vec3x8<S>) -> Self {
        let [x, y, z] = Self::from_rotation(rotation).0;
        Self([self.apply(x * scale.x), self.apply(y * scale.y), self.apply(z * scale.z)])
    }

    /// Not finite where there is no inverse.
    #[inline(always)]
    pub fn inverse(&self) -> Self {
        let [x, y, z] = self.0;
        let first = y.cross(z);
        let scale = x.x.simd.all(1.0) / x.dot(first);
        let (a, b, c) = (first * scale, z.cross(x) * scale, x.cross(y) * scale);
        Self([Vec3x8::new(a.x, b.x, c.x), Vec3x8::new(a.y, b.y, c.y), Vec3x8::new(a.z, b.z, c.z)])
    }

    /// The root of the sum of all squares: √3 times a uniform scale.
    #[inline(always)]
    pub fn norm(&self) -> f32x8<S> {
        (self.0[0].length_squared() + self.0[1].length_squared() + self.0[2].length_squared()).sqrt()
    }
}
