//! A bullet's hole in a wall that is not cut through. Stored commands rely on every bit.

use crate::Chunk;
use crate::bake::look::Vertex;
use crate::bake::subdivision::Subdivision;
use kke_core::{Aabb, Result, Vec3, check, geometry, math};
use std::f32::consts::TAU;

const SIDES: usize = 7;
/// How far along the bullet's way the rim may lie, in radii. A glancing shot leaves a long hole.
const REACH: f32 = 6.0;
/// Of the triangles that the rim is cut from, in radii.
const LONGEST_EDGE: f32 = 12.0;
/// Vertices this close to the rim count as on it, in radii.
const SNAP: f32 = 0.05;
/// No light comes back out of a hole.
const DARKNESS: [f32; 4] = [0.01, 0.01, 0.01, 1.0];

/// An opening in a chunk's skin with a dark pocket behind it. The chunk stays in one piece, with its hulls and its mass.
///
/// It stands for a [`Bore`](crate::Bore) in a hollow thing, whose mesh has no inside, and in a piece that has too many
/// chunks to be cut further.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Puncture {
    /// Its middle, on the surface.
    pub point: Vec3,
    /// A unit vector inwards.
    pub direction: Vec3,
    /// To the sides of its rim, in metres.
    pub radius: f32,
    /// Of the pocket, in metres.
    pub depth: f32,
}

impl Puncture {
    pub(crate) fn validate(&self) -> Result<()> {
        check::point("a puncture's point", self.point)?;
        check::direction("a puncture's direction", self.direction)?;
        check::positive("a puncture's radius", self.radius)?;
        check::positive("a puncture's depth", self.depth)
    }

    /// The chunk with the hole; `None` if its skin does not face the bullet there.
    pub(crate) fn of(&self, chunk: &Chunk) -> Option<Chunk> {
        let (Self { point, radius, depth, .. }, direction) = (*self, self.direction.try_normalize()?);
        let (reach, slot) = (REACH * radius, chunk.substance.interior_slot);
        if chunk.bounds().nearest(point).distance(point) > radius {
            return None;
        }
        let faces_it = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a).normalize_or_zero().dot(direction) < -0.1;
        let across = |corner: Vec3| (corner - point).reject_from_normalized(direction);
        let is_near = |corners: [Vec3; 3]| {
            Aabb::of_points(corners).nearest(point).distance(point) < reach
                && faces_it(corners)
                && geometry::nearest_on_triangle(Vec3::ZERO, corners.map(across)).length() < 1.15 * radius
        };
        let first = direction.any_orthonormal_vector();
        let sides: [Vec3; SIDES] =
            std::array::from_fn(|side| math::rotate(math::exp(direction * (TAU * side as f32 / SIDES as f32)), first));
        let mut surface = Subdivision::of(chunk);
        // Cut straight from large triangles, a rim leaves long slivers, which every later hole would cut again.
        surface.refine(LONGEST_EDGE * radius, is_near);
        for side in sides {
            surface.split_at(side, side.dot(point) + radius, SNAP * radius, is_near);
        }

        let is_within_rim = |corner: Vec3| {
            let offset = corner - point;
            offset.length() < reach && sides.iter().all(|side| side.dot(offset) < (1.0 + 2.0 * SNAP) * radius)
        };
        let is_opened = |corners: [Vec3; 3]| corners.into_iter().all(is_within_rim) && faces_it(corners);
        let in_the_dark = |vertex: Vertex| Vertex { color: DARKNESS, ..vertex };
        surface.sink(is_opened, point + direction * depth, slot, in_the_dark).then_some(())?;
        let holed = surface.into_chunk(chunk, chunk.hulls.clone(), chunk.mass).ok()?;
        Some(Chunk { crack_planes: chunk.crack_planes.clone(), ..holed })
    }
}
