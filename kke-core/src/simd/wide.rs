//! Eight vectors or quaternions at a time, a component to a register.

use super::{Lanes, Select, Simd, SimdBase, SimdFloat, f32x8, mask32x8};
use glam::{Quat, Vec3};
use std::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};

/// One of eight vectors in memory.
#[inline(always)]
pub fn lane_of([x, y, z]: &[Lanes; 3], lane: usize) -> Vec3 {
    Vec3::new(x.0[lane], y.0[lane], z.0[lane])
}

/// Writes one of eight vectors in memory.
#[inline(always)]
pub fn set_lane([x, y, z]: &mut [Lanes; 3], lane: usize, value: Vec3) {
    (x.0[lane], y.0[lane], z.0[lane]) = value.into();
}

/// Eight vectors.
#[derive(Clone, Copy)]
#[expect(missing_docs)]
pub struct Vec3x8<S: Simd> {
    pub x: f32x8<S>,
    pub y: f32x8<S>,
    pub z: f32x8<S>,
}

impl<S: Simd> Vec3x8<S> {
    /// From components.
    #[inline(always)]
    pub fn new(x: f32x8<S>, y: f32x8<S>, z: f32x8<S>) -> Self {
        Self { x, y, z }
    }

    /// One vector in every lane.
    #[inline(always)]
    pub fn splat(simd: S, vector: Vec3) -> Self {
        Self::new(f32x8::splat(simd, vector.x), f32x8::splat(simd, vector.y), f32x8::splat(simd, vector.z))
    }

    /// From memory.
    #[inline(always)]
    pub fn load(simd: S, [x, y, z]: &[Lanes; 3]) -> Self {
        Self::new(x.load(simd), y.load(simd), z.load(simd))
    }

    /// To memory.
    #[inline(always)]
    pub fn store(self, [x, y, z]: &mut [Lanes; 3]) {
        x.store(self.x);
        y.store(self.y);
        z.store(self.z);
    }

    /// The vector in one lane.
    #[inline(always)]
    pub fn lane(self, lane: usize) -> Vec3 {
        Vec3::new(self.x[lane], self.y[lane], self.z[lane])
    }

    /// `yes` in the lanes of `mask`, and `no` in the others.
    #[inline(always)]
    pub fn select(mask: mask32x8<S>, yes: Self, no: Self) -> Self {
        Self::new(mask.select(yes.x, no.x), mask.select(yes.y, no.y), mask.select(yes.z, no.z))
    }

    /// The product, component by component.
    #[inline(always)]
    pub fn times(self, other: Self) -> Self {
        Self::new(self.x * other.x, self.y * other.y, self.z * other.z)
    }

    /// The dot product in each lane.
    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x8<S> {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    /// The cross product in each lane.
    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self::new(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }

    /// The length in each lane.
    #[inline(always)]
    pub fn length(self) -> f32x8<S> {
        self.dot(self).sqrt()
    }

    /// Scaled to unit length; not finite where it has none.
    #[inline(always)]
    pub fn normalize(self) -> Self {
        self * (f32x8::splat(self.x.simd, 1.0) / self.length())
    }

    /// The smaller of each component, as [`min`](super::min).
    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self::new(super::min(self.x, other.x), super::min(self.y, other.y), super::min(self.z, other.z))
    }

    /// The larger of each component, as [`max`](super::max).
    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self::new(super::max(self.x, other.x), super::max(self.y, other.y), super::max(self.z, other.z))
    }

    /// The sum of the eight vectors, in a fixed order.
    #[inline(always)]
    pub fn sum(self) -> Vec3 {
        Vec3::new(super::sum(self.x), super::sum(self.y), super::sum(self.z))
    }
}

macro_rules! componentwise {
    ($operator:ident::$apply:ident, $assign:ident::$apply_assign:ident) => {
        impl<S: Simd> $operator for Vec3x8<S> {
            type Output = Self;

            #[inline(always)]
            fn $apply(self, other: Self) -> Self {
                Self::new(self.x.$apply(other.x), self.y.$apply(other.y), self.z.$apply(other.z))
            }
        }

        impl<S: Simd> $assign for Vec3x8<S> {
            #[inline(always)]
            fn $apply_assign(&mut self, other: Self) {
                *self = self.$apply(other);
            }
        }
    };
}
componentwise!(Add::add, AddAssign::add_assign);
componentwise!(Sub::sub, SubAssign::sub_assign);

impl<S: Simd> Mul<f32x8<S>> for Vec3x8<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, scale: f32x8<S>) -> Self {
        Self::new(self.x * scale, self.y * scale, self.z * scale)
    }
}

impl<S: Simd> Mul<f32> for Vec3x8<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, scale: f32) -> Self {
        self * f32x8::splat(self.x.simd, scale)
    }
}

impl<S: Simd> Neg for Vec3x8<S> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y, -self.z)
    }
}

/// Eight quaternions.
#[derive(Clone, Copy)]
pub struct Quatx8<S: Simd> {
    /// The vector parts.
    pub xyz: Vec3x8<S>,
    /// The scalar parts.
    pub w: f32x8<S>,
}

impl<S: Simd> Quatx8<S> {
    /// One quaternion in every lane.
    #[inline(always)]
    pub fn splat(simd: S, rotation: Quat) -> Self {
        Self { xyz: Vec3x8::splat(simd, rotation.xyz()), w: f32x8::splat(simd, rotation.w) }
    }

    /// From x, y, z and w in memory.
    #[inline(always)]
    pub fn load(simd: S, [xyz @ .., w]: &[Lanes; 4]) -> Self {
        Self { xyz: Vec3x8::load(simd, xyz), w: w.load(simd) }
    }

    /// To x, y, z and w in memory.
    #[inline(always)]
    pub fn store(self, [xyz @ .., w]: &mut [Lanes; 4]) {
        self.xyz.store(xyz);
        w.store(self.w);
    }

    /// The inverse of unit quaternions.
    #[inline(always)]
    pub fn conjugate(self) -> Self {
        Self { xyz: -self.xyz, w: self.w }
    }

    /// Scaled to unit length.
    #[inline(always)]
    pub fn normalize(self) -> Self {
        let scale = f32x8::splat(self.w.simd, 1.0) / (self.xyz.dot(self.xyz) + self.w * self.w).sqrt();
        Self { xyz: self.xyz * scale, w: self.w * scale }
    }

    /// Turns each vector by its quaternion.
    #[inline(always)]
    pub fn rotate(self, vector: Vec3x8<S>) -> Vec3x8<S> {
        let twice = self.xyz.cross(vector) * 2.0;
        vector + twice * self.w + self.xyz.cross(twice)
    }
}

impl<S: Simd> Mul for Quatx8<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, inner: Self) -> Self {
        let xyz = inner.xyz * self.w + self.xyz * inner.w + self.xyz.cross(inner.xyz);
        Self { xyz, w: self.w * inner.w - self.xyz.dot(inner.xyz) }
    }
}
