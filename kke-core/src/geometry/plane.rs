//! Planes.

use glam::Vec3;

/// The points `x` with `normal · x = offset`.
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Plane {
    /// A unit vector out of the solid side.
    pub normal: Vec3,
    /// In metres from the origin.
    pub offset: f32,
}

impl Plane {
    /// The plane through `point` with a unit `normal`.
    #[inline]
    pub fn through(point: Vec3, normal: Vec3) -> Self {
        Self { normal, offset: normal.dot(point) }
    }

    /// How far `point` is outside, in metres; negative inside.
    #[inline]
    pub fn distance(&self, point: Vec3) -> f32 {
        self.normal.dot(point) - self.offset
    }
}
