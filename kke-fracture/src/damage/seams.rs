//! Finding where two fragments touch, so that they can be connected there.

use super::fragment::Fragment;
use super::stress::Face;
use crate::Chunk;
use kke_core::{Hull, Mat3, Plane, Transform, Vec3, math};
use smallvec::SmallVec;

/// Faces count as facing each other when their normals are within about 20° of opposite.
const FACING: f32 = -0.94;
/// Smaller overlaps are not worth a connection, in m².
const LEAST_AREA: f32 = 1e-5;
/// Mortar has about this share of the strength and the fracture energy of what it joins.
const MORTAR_SHARE: f32 = 0.25;

/// What fills the gap between two fragments.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mortar {
    /// Faces this far apart still touch, in metres.
    pub gap: f32,
    /// Its tensile strength in Pa, or `None` for a quarter of the weaker material's.
    pub strength: Option<f32>,
}

/// The faces over which chunks of two fragments meet, in the first one's frame, with the two chunks' indices.
pub fn shared_faces(
    own: &Fragment,
    other: &Fragment,
    other_frame: &Transform,
    mortar: &Mortar,
) -> Vec<([u32; 2], Face)> {
    let reach = own.bounds().grown(mortar.gap);
    let near: Vec<_> = (other.chunks().iter().zip(0..))
        .map(|(chunk, index)| (chunk, index, chunk.bounds().transformed(other_frame).grown(mortar.gap)))
        .filter(|(.., bounds)| bounds.overlaps(&reach))
        .collect();
    let mut faces = Vec::new();
    for (chunk, index) in own.chunks().iter().zip(0..) {
        for (other_chunk, other_index, _) in near.iter().filter(|(.., bounds)| bounds.overlaps(&chunk.bounds())) {
            faces
                .extend(shared_face(chunk, other_chunk, other_frame, mortar).map(|face| ([index, *other_index], face)));
        }
    }
    faces
}

fn shared_face(own: &Chunk, other: &Chunk, other_frame: &Transform, mortar: &Mortar) -> Option<Face> {
    let (a, b) = (own.material(), other.material());
    let weaker = if a.strength.min(a.yield_stress) < b.strength.min(b.yield_stress) { a } else { b };
    let strength = mortar.strength.unwrap_or(MORTAR_SHARE * weaker.strength.min(weaker.yield_stress));
    let fracture_energy = MORTAR_SHARE * weaker.fracture_energy;

    let pairs = own.hulls().iter().flat_map(|hull| other.hulls().iter().map(move |other| (hull, other)));
    let triangles = pairs.flat_map(|(hull, other)| overlap(hull, other, other_frame, mortar.gap));
    let faces = triangles.filter_map(|[a, b, c]| {
        let (centroid, doubled) = ((a + b + c) / 3.0, (b - a).cross(c - a));
        let spread =
            [a, b, c].map(|corner| math::outer(corner - centroid, corner - centroid)).into_iter().sum::<Mat3>() / 12.0;
        Some(Face {
            centroid,
            normal: doubled.try_normalize()?,
            area: 0.5 * doubled.length(),
            spread,
            strength,
            fracture_energy,
        })
    });
    Face::combined(faces).filter(|face| face.area > LEAST_AREA)
}

/// The part of a hull's surface that lies against a face of another, as triangles.
fn overlap(hull: &Hull, other: &Hull, other_frame: &Transform, gap: f32) -> Vec<[Vec3; 3]> {
    let moved = |plane: &Plane| {
        let normal = other_frame.vector(plane.normal);
        Plane { normal, offset: plane.offset + normal.dot(other_frame.position) }
    };
    let planes: SmallVec<[Plane; 32]> = other.planes().iter().map(moved).collect();
    let mut triangles = Vec::new();
    for triangle in hull.triangles() {
        let corners = triangle.map(|vertex| hull.vertices()[vertex as usize]);
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize_or_zero();
        let faces_it = |plane: &Plane| plane.normal.dot(normal) < FACING;
        let height = |plane: &Plane, point: Vec3| plane.distance(point) - if faces_it(plane) { gap } else { 0.0 };
        let is_outside = |plane: &Plane| corners.iter().all(|&corner| height(plane, corner) > 0.0);
        if planes.iter().any(faces_it) && !planes.iter().any(is_outside) {
            let mut polygon: SmallVec<[Vec3; 12]> = SmallVec::from_slice(&corners);
            for plane in planes.iter().filter(|plane| corners.iter().any(|&corner| height(plane, corner) > 0.0)) {
                polygon = clipped(&polygon, |point| height(plane, point));
            }
            triangles.extend((2..polygon.len()).map(|last| [polygon[0], polygon[last - 1], polygon[last]]));
        }
    }
    triangles
}

/// The part of a convex polygon where `height` is not above zero.
fn clipped(polygon: &[Vec3], height: impl Fn(Vec3) -> f32) -> SmallVec<[Vec3; 12]> {
    let mut kept = SmallVec::new();
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let (start, end) = (height(from), height(to));
        if start <= 0.0 {
            kept.push(from);
        }
        if (start <= 0.0) != (end <= 0.0) {
            kept.push(from.lerp(to, start / (start - end)));
        }
    }
    kept
}
