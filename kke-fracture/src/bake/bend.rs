//! Bends a chunk for good, at planes.

use super::subdivision::Subdivision;
use crate::Chunk;
use crate::geometry::{Convex, Plane};
use kke_core::{Hull, MassProperties, Result, Shape, Vec3};
use std::sync::Arc;

/// A chunk with this many hulls gets no more: theirs only move.
pub(super) const MOST_HULLS: usize = 40;
pub(super) const CORNERS: usize = 32;
/// Mesh edges along the length of a bend.
const EDGES_PER_BEND: usize = 4;

/// A copy in which each point has moved by `shift(point)`, which is rigid but within `length` metres around each of
/// `places` along the unit `axis`.
pub(crate) fn bent(
    chunk: &Chunk,
    axis: Vec3,
    places: &[f32],
    length: f32,
    shift: &dyn Fn(Vec3) -> Vec3,
) -> Result<Chunk> {
    let mut surface = Subdivision::of(chunk);
    for (place, step) in places.iter().flat_map(|place| (0..=EDGES_PER_BEND).map(move |step| (place, step))) {
        surface.split_at(axis, place + length * (step as f32 / EDGES_PER_BEND as f32 - 0.5), 0.02 * length, |_| true);
    }
    surface.displace(shift, 0.05 * length);

    let mut shapes: Vec<Convex> = chunk.hulls.iter().map(|hull| Convex::of(hull.clone())).collect();
    for &place in places {
        let plane = Plane { normal: axis.as_dvec3(), offset: place.into() };
        let (mut count, margin) = (shapes.len(), 0.1 * f64::from(length));
        let halves = |shape: Convex| {
            let straddles = matches!(shape.span(&plane), (low, high) if low < -margin && high > margin);
            let sides = (straddles && count < MOST_HULLS).then(|| [plane, plane.flipped()]);
            let Some([Some(back), Some(front)]) = sides.map(|sides| sides.map(|side| shape.clipped(&side, CORNERS)))
            else {
                return vec![shape];
            };
            count += 1;
            vec![back, front]
        };
        shapes = shapes.into_iter().flat_map(halves).collect();
    }
    let moved = |shape: Convex| {
        let corners = Vec::from_iter(shape.points.iter().map(|corner| corner.as_vec3() + shift(corner.as_vec3())));
        Hull::new(&corners).map_or(shape.hull, Arc::new)
    };
    let hulls: Vec<_> = shapes.into_iter().map(moved).collect();

    // A bent bar's mass lies elsewhere, and turns otherwise.
    let of_hulls = MassProperties::combined(hulls.iter().map(|hull| Shape::Hull(hull.clone()).mass_properties(1.0)));
    let mass = MassProperties { mass: chunk.mass.mass, ..of_hulls.scaled(chunk.mass.mass / of_hulls.mass) };
    surface.into_chunk(chunk, hulls, mass)
}
