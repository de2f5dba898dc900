//! Eight triangles at a time, a lane to each. Sets of lanes are bit masks.

use crate::Aabb;
use crate::simd::{self, Select, Simd, SimdBase, SimdFloat, SimdMask, Vec3x8, f32x8, mask32x8};
use glam::Vec3;

/// Triangles overlap by this share, so that no ray slips between two.
pub(super) const SEAM: f32 = 1e-5;

/// One triangle of a [`Surface`](crate::Surface).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Facet {
    /// Anticlockwise about the normal.
    pub corners: [Vec3; 3],
    /// A unit vector.
    pub normal: Vec3,
}

impl Facet {
    /// A triangle has no area unless it is higher than this share of its length.
    pub(crate) const THINNEST: f32 = 1e-6;
}

/// The corners of eight triangles. A spare lane has no area.
#[derive(Clone, Copy)]
pub struct Trianglex8<S: Simd>(pub [Vec3x8<S>; 3]);

/// Where each of eight triangles is nearest to a segment.
#[derive(Clone, Copy)]
pub struct Nearestx8<S: Simd> {
    /// On the triangle.
    pub point: Vec3x8<S>,
    /// The unit vector from there to the segment. It means nothing where the distance is zero.
    pub normal: Vec3x8<S>,
    /// In metres.
    pub distance: f32x8<S>,
    /// Whether the point is on the face, and not on its rim.
    pub is_on_face: mask32x8<S>,
}

impl<S: Simd> Trianglex8<S> {
    /// With `origin` taken from each corner.
    #[inline(always)]
    pub fn seen_from(&self, origin: Vec3x8<S>) -> Self {
        let [a, b, c] = self.0;
        Self([a - origin, b - origin, c - origin])
    }

    /// The start of each edge, and the way to its end.
    #[inline(always)]
    pub fn edges(&self) -> [[Vec3x8<S>; 2]; 3] {
        let [a, b, c] = self.0;
        [[a, b - a], [b, c - b], [c, a - c]]
    }

    /// The unit normals, and the lanes that have an area.
    #[inline(always)]
    pub fn normals(&self) -> (Vec3x8<S>, u64) {
        let [a, b, c] = self.0;
        let (first, second) = (b - a, c - a);
        let area = first.cross(second);
        let normals = area.normalize();
        let (size, least) = (normals.dot(area), simd::max(first.dot(first), second.dot(second)) * Facet::THINNEST);
        (normals, (size.simd_gt(least) & size.simd_lt(f32x8::splat(a.x.simd, f32::INFINITY))).to_bitmask())
    }

    /// The triangle in one lane.
    #[inline(always)]
    pub fn facet(&self, normals: Vec3x8<S>, lane: usize) -> Facet {
        let [a, b, c] = self.0;
        Facet { corners: [a.lane(lane), b.lane(lane), c.lane(lane)], normal: normals.lane(lane) }
    }

    /// The low and the high corner of each one's bounds.
    #[inline(always)]
    pub fn bounds(&self) -> [Vec3x8<S>; 2] {
        let [a, b, c] = self.0;
        [a.min(b).min(c), a.max(b).max(c)]
    }

    /// The lanes whose bounds touch a box.
    #[inline(always)]
    pub fn touching(&self, bounds: &Aabb) -> u64 {
        simd::boxes_touching(self.bounds(), bounds)
    }

    /// How far each reaches along a direction.
    #[inline(always)]
    pub fn extent(&self, direction: Vec3x8<S>) -> f32x8<S> {
        let [a, b, c] = self.0;
        simd::max(simd::max(a.dot(direction), b.dot(direction)), c.dot(direction))
    }

    /// Whether each point lies over its triangle, as seen along the normal.
    #[inline(always)]
    pub fn are_under(&self, points: Vec3x8<S>, normals: Vec3x8<S>) -> mask32x8<S> {
        let mut least = f32x8::splat(points.x.simd, f32::MAX);
        for [from, along] in self.edges() {
            least = simd::min(least, along.cross(points - from).dot(normals));
        }
        least.simd_ge(f32x8::splat(points.x.simd, 0.0))
    }

    /// As [`raycast_triangle`](super::raycast_triangle): the distances, and the lanes that are hit.
    #[inline(always)]
    pub fn raycast(&self, origin: Vec3, direction: Vec3, reach: f32) -> (f32x8<S>, u64) {
        let ([a, b, c], simd) = (self.0, self.0[0].x.simd);
        let (zero, direction) = (f32x8::splat(simd, 0.0), Vec3x8::splat(simd, direction));
        let (first, second, start) = (b - a, c - a, Vec3x8::splat(simd, origin) - a);
        let (across, lift) = (direction.cross(second), start.cross(first));
        let scale = (zero + 1.0) / first.dot(across);
        let (u, v, distance) = (start.dot(across) * scale, direction.dot(lift) * scale, second.dot(lift) * scale);
        let (low, high) = (zero - SEAM, zero + (1.0 + SEAM));
        let is_inside = u.simd_ge(low) & v.simd_ge(low) & (u + v).simd_le(high);
        (distance, (is_inside & distance.simd_ge(zero) & distance.simd_le(zero + reach)).to_bitmask())
    }

    /// For the segment from `-half` to `half`, which may be a point.
    #[inline(always)]
    pub fn nearest_to_segment(&self, normals: Vec3x8<S>, half: Vec3) -> Nearestx8<S> {
        let (simd, per_length) = (normals.x.simd, 1.0 / half.length_squared());
        let (zero, is_point, half) = (f32x8::splat(simd, 0.0), !per_length.is_finite(), Vec3x8::splat(simd, half));
        let (one, origin) = (zero + 1.0, Vec3x8::new(zero, zero, zero));
        let (mut point, mut way, mut squared) = (origin, origin, zero + f32::MAX);
        for [from, along] in self.edges() {
            let (across, mut on_segment) = (half.cross(along), origin);
            if !is_point {
                on_segment = half * simd::clamp(from.cross(along).dot(across) / across.dot(across), -one, one);
            }
            let on_edge = from + along * simd::clamp((on_segment - from).dot(along) / along.dot(along), zero, one);
            if !is_point {
                on_segment = half * simd::clamp(on_edge.dot(half) * per_length, -one, one);
            }
            let between = on_segment - on_edge;
            let wins = between.dot(between).simd_lt(squared);
            (point, way) = (Vec3x8::select(wins, on_edge, point), Vec3x8::select(wins, between, way));
            squared = simd::min(between.dot(between), squared);
        }
        // The face is nearest if it is under the point of the segment that is nearest to its plane.
        let (offset, rise) = (normals.dot(self.0[0]), normals.dot(half));
        let share = simd::clamp(offset / rise, -one, one);
        let (lowest, height, to_rim) = (half * share, rise * share - offset, squared.sqrt());
        let is_on_face = self.are_under(lowest, normals);
        Nearestx8 {
            point: Vec3x8::select(is_on_face, lowest - normals * height, point),
            normal: Vec3x8::select(is_on_face, normals * simd::sign(height), way * (one / to_rim)),
            distance: is_on_face.select(simd::max(height, -height), to_rim),
            is_on_face,
        }
    }
}
