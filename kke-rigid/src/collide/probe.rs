//! A convex shape among the triangles of a surface, which it is tested against eight at a time.
//!
//! Points are from the shape's origin and in the surface's axes, which keeps their digits far out on a terrain.

use crate::bounds::Placement;
use kke_core::geometry::Trianglex8;
use kke_core::simd::{self, Select, Simd, SimdBase, SimdFloat, Vec3x8, f32x8};
use kke_core::{Aabb, Shape, Transform, Vec3};

pub(super) struct Probe<'a> {
    pub shape: &'a Shape,
    /// Of its origin, in the surface's frame.
    pub position: Vec3,
    /// The point that tells which side of a triangle it is on.
    pub middle: Vec3,
    /// Half the axis of a sphere or a capsule, and its radius.
    pub round: Option<(Vec3, f32)>,
    axes: Placement,
    pub inverse_axes: Placement,
}

impl<'a> Probe<'a> {
    /// `shape` must be convex and bounded.
    #[inline]
    pub fn new(shape: &'a Shape, pose: &Transform) -> Self {
        let axes = Placement::new(&Transform::new(Vec3::ZERO, pose.rotation));
        let (middle, round) = match *shape {
            Shape::Sphere { radius } => (Vec3::ZERO, Some((Vec3::ZERO, radius))),
            Shape::Capsule { half_height, radius } => (Vec3::ZERO, Some((axes.vector(Vec3::Y) * half_height, radius))),
            Shape::Hull(ref hull) => (axes.vector(hull.bounds().center()), None),
            _ => (Vec3::ZERO, None),
        };
        Self { shape, position: pose.position, middle, round, inverse_axes: axes.inverse(), axes }
    }

    /// From the shape's axes to the surface's.
    #[inline(always)]
    pub fn turned(&self, local: Vec3) -> Vec3 {
        self.axes.vector(local)
    }

    /// Each normal, on the side of its triangle that the shape is on.
    #[inline(always)]
    pub fn ups<S: Simd>(&self, triangles: &Trianglex8<S>, normals: Vec3x8<S>) -> Vec3x8<S> {
        normals * simd::sign(normals.dot(Vec3x8::splat(normals.x.simd, self.middle) - triangles.0[0]))
    }

    /// The points that lie least far along unit vectors.
    #[inline(always)]
    pub fn lowest<S: Simd>(&self, up: Vec3x8<S>) -> Vec3x8<S> {
        let (simd, zero) = (up.x.simd, f32x8::splat(up.x.simd, 0.0));
        if let Some((half, radius)) = self.round {
            let half = Vec3x8::splat(simd, half);
            return -(half * simd::sign(up.dot(half)) + up * radius);
        }
        let down = -self.inverse_axes.vectors(up);
        self.axes.vectors(match *self.shape {
            Shape::Cuboid { half_extents } => {
                let half = Vec3x8::splat(simd, half_extents);
                Vec3x8::new(half.x.copysign(down.x), half.y.copysign(down.y), half.z.copysign(down.z))
            }
            Shape::Cylinder { half_height, radius } => {
                let scale = (zero + radius) / (down.x * down.x + down.z * down.z + 1e-20).sqrt();
                Vec3x8::new(down.x * scale, (zero + half_height).copysign(down.y), down.z * scale)
            }
            Shape::Hull(ref hull) => {
                let (mut best, mut furthest) = (down, zero + f32::MIN);
                for &vertex in hull.vertices() {
                    let vertex = Vec3x8::splat(simd, vertex);
                    let wins = down.dot(vertex).simd_gt(furthest);
                    (best, furthest) = (Vec3x8::select(wins, vertex, best), wins.select(down.dot(vertex), furthest));
                }
                best
            }
            _ => Vec3x8::new(zero, zero, zero),
        })
    }

    /// How far along each unit vector those points lie.
    #[inline(always)]
    fn least_height<S: Simd>(&self, up: Vec3x8<S>) -> f32x8<S> {
        let Shape::Hull(hull) = self.shape else { return up.dot(self.lowest(up)) };
        let (up, mut least) = (self.inverse_axes.vectors(up), f32x8::splat(up.x.simd, f32::MAX));
        for &vertex in hull.vertices() {
            least = simd::min(up.dot(Vec3x8::splat(up.x.simd, vertex)), least);
        }
        least
    }

    /// Visits the axes into the shape's flat faces, each with the gap along it from each triangle.
    #[inline(always)]
    pub fn for_each_face<S: Simd>(&self, triangles: &Trianglex8<S>, mut visit: impl FnMut(Vec3x8<S>, f32x8<S>)) {
        let simd = triangles.0[0].x.simd;
        let slabs = match *self.shape {
            Shape::Cuboid { half_extents } => half_extents.to_array().map(Some),
            Shape::Cylinder { half_height, .. } => [None, Some(half_height), None],
            _ => [None; 3],
        };
        for (axis, half) in Vec3::AXES.into_iter().zip(slabs) {
            let Some(half) = half else { continue };
            let axis = Vec3x8::splat(simd, self.turned(axis));
            visit(axis, -triangles.extent(axis) - half);
            visit(-axis, -triangles.extent(-axis) - half);
        }
        if let Shape::Hull(hull) = self.shape {
            for plane in hull.planes() {
                let inwards = Vec3x8::splat(simd, -self.turned(plane.normal));
                visit(inwards, -triangles.extent(inwards) - plane.offset);
            }
        }
    }

    /// The same for the axes out of each triangle's edges.
    #[inline(always)]
    pub fn for_each_edge<S: Simd>(
        &self,
        triangles: &Trianglex8<S>,
        normals: Vec3x8<S>,
        mut visit: impl FnMut(Vec3x8<S>, f32x8<S>),
    ) {
        for [from, along] in triangles.edges() {
            let outwards = along.cross(normals).normalize();
            visit(outwards, self.least_height(outwards) - outwards.dot(from));
        }
    }
}

/// A convex shape on its way across a surface.
pub(super) struct Cast<'a> {
    pub probe: Probe<'a>,
    /// Around the shape and its skin, where it starts.
    pub bounds: Aabb,
    pub travel: Vec3,
    pub skin: f32,
}
