//! Eight 3 x 3 matrices at a time.

use super::{Lanes, Quatx8, Simd, SimdBase, SimdFloat, Vec3x8, f32x8};

/// Eight matrices, by columns.
#[derive(Clone, Copy)]
pub struct Mat3x8<S: Simd>(pub [Vec3x8<S>; 3]);

impl<S: Simd> Mat3x8<S> {
    /// From memory.
    #[inline(always)]
    pub fn load(simd: S, [x, y, z]: &[[Lanes; 3]; 3]) -> Self {
        Self([Vec3x8::load(simd, x), Vec3x8::load(simd, y), Vec3x8::load(simd, z)])
    }

    /// To memory.
    #[inline(always)]
    pub fn store(self, [x, y, z]: &mut [[Lanes; 3]; 3]) {
        self.0[0].store(x);
        self.0[1].store(y);
        self.0[2].store(z);
    }

    /// `a bᵀ`.
    #[inline(always)]
    pub fn outer(a: Vec3x8<S>, b: Vec3x8<S>) -> Self {
        Self([a * b.x, a * b.y, a * b.z])
    }

    /// From quaternions of any length above zero.
    #[inline(always)]
    pub fn from_rotation(Quatx8 { xyz, w }: Quatx8<S>) -> Self {
        Self::turn_of(xyz, xyz * (f32x8::splat(w.simd, 2.0) / (xyz.dot(xyz) + w * w)), w).plus_identity()
    }

    /// From unit quaternions.
    #[inline(always)]
    pub fn from_unit_rotation(rotation: Quatx8<S>) -> Self {
        Self::turn(rotation).plus_identity()
    }

    /// `R - I`, straight from unit quaternions, so that a small rotation keeps its digits.
    #[inline(always)]
    pub fn turn(Quatx8 { xyz, w }: Quatx8<S>) -> Self {
        Self::turn_of(xyz, xyz + xyz, w)
    }

    /// `twice` is `q` times two over the quaternion's squared length.
    #[inline(always)]
    fn turn_of(q: Vec3x8<S>, twice: Vec3x8<S>, w: f32x8<S>) -> Self {
        let (xx, yy, zz) = (q.x * twice.x, q.y * twice.y, q.z * twice.z);
        let (xy, yz, zx, spin) = (q.x * twice.y, q.y * twice.z, q.z * twice.x, twice * w);
        Self([
            Vec3x8::new(-(yy + zz), xy + spin.z, zx - spin.y),
            Vec3x8::new(xy - spin.z, -(zz + xx), yz + spin.x),
            Vec3x8::new(zx + spin.y, yz - spin.x, -(xx + yy)),
        ])
    }

    /// With one added along the diagonal.
    #[inline(always)]
    pub fn plus_identity(mut self) -> Self {
        self.0[0].x += 1.0;
        self.0[1].y += 1.0;
        self.0[2].z += 1.0;
        self
    }

    /// The sum.
    #[inline(always)]
    pub fn plus(self, Self([a, b, c]): Self) -> Self {
        Self([self.0[0] + a, self.0[1] + b, self.0[2] + c])
    }

    /// With rows for columns.
    #[inline(always)]
    pub fn transposed(self) -> Self {
        let [a, b, c] = self.0;
        Self([Vec3x8::new(a.x, b.x, c.x), Vec3x8::new(a.y, b.y, c.y), Vec3x8::new(a.z, b.z, c.z)])
    }

    /// The product with a vector.
    #[inline(always)]
    pub fn apply(&self, vector: Vec3x8<S>) -> Vec3x8<S> {
        self.0[0] * vector.x + self.0[1] * vector.y + self.0[2] * vector.z
    }

    /// The product with a matrix.
    #[inline(always)]
    pub fn times(self, Self([a, b, c]): Self) -> Self {
        Self([self.apply(a), self.apply(b), self.apply(c)])
    }

    /// This matrix times that of a child with the given rotation and scale.
    #[inline(always)]
    pub fn then_child(&self, rotation: Quatx8<S>, scale: Vec3x8<S>) -> Self {
        let [x, y, z] = Self::from_rotation(rotation).0;
        self.times(Self([x * scale.x, y * scale.y, z * scale.z]))
    }

    /// Not finite where there is no inverse.
    #[inline(always)]
    pub fn inverse(&self) -> Self {
        let [x, y, z] = self.0;
        let first = y.cross(z);
        let scale = f32x8::splat(x.x.simd, 1.0) / x.dot(first);
        Self([first * scale, z.cross(x) * scale, x.cross(y) * scale]).transposed()
    }

    /// The sum of the squared entries.
    #[inline(always)]
    pub fn square(self) -> f32x8<S> {
        self.0[0].dot(self.0[0]) + self.0[1].dot(self.0[1]) + self.0[2].dot(self.0[2])
    }

    /// The root of that: √3 times a uniform scale.
    #[inline(always)]
    pub fn norm(&self) -> f32x8<S> {
        self.square().sqrt()
    }

    /// Twice the rotation that a matrix near zero stands for.
    #[inline(always)]
    pub fn curl(self) -> Vec3x8<S> {
        let [a, b, c] = self.0;
        Vec3x8::new(b.z - c.y, c.x - a.z, a.y - b.x)
    }
}
