//! Casts and distances between whole shapes, against their true surfaces.

use super::convex::TOUCHING;
use super::dispatch::ConvexTests;
use super::gjk::{self, Placed, Rounded, SLIDING, Witness};
use super::parts;
use super::probe::{Cast, Probe};
use super::surface;
use super::types::{Impact, Nearest, ShapePair, ShapePart};
use crate::bounds;
use kke_core::geometry::{Facet, Plane, Prism};
use kke_core::{Quat, Shape, Transform, Vec3};

/// Where `b` first comes within `skin` of `a`, up to the share `limit` of its travel.
///
/// Parts that it starts on and moves along or away from do not count.
pub(super) fn cast(tests: &mut ConvexTests, shapes: &ShapePair<'_>, skin: f32, mut limit: f32) -> Option<Impact> {
    let mut first = None;
    for_each_part_of_b(shapes, |shapes, b| {
        let mut keep = |impact: Option<Impact>| {
            (first, limit) = impact.map_or((first, limit), |impact| (Some(impact), impact.time));
            limit
        };
        let (bounds, reach) = (|| bounds::tight(shapes.b, &shapes.pose).grown(skin + TOUCHING), keep(None));
        match shapes.a {
            Shape::Surface(surface) => {
                let cast =
                    Cast { probe: Probe::new(shapes.b, &shapes.pose), bounds: bounds(), travel: shapes.travel, skin };
                keep(cast.first_hit(surface, reach, &|facet, times| {
                    cast_at_triangle(facet, &Placed::new(b, &shapes.pose), shapes, skin, times)
                }));
            }
            Shape::Compound(compound) => compound.tree().sweep(&bounds(), shapes.travel, reach, |index, reach| {
                let (place, a) = &compound.parts()[index as usize];
                let impact = cast_at_convex(tests, &shapes.against_part(place, a), b, skin, reach);
                keep(impact.map(|Impact { time, point, normal, .. }| Impact {
                    time,
                    point: place.point(point),
                    normal: place.vector(normal),
                    part: ShapePart::Compound { index },
                }))
            }),
            _ => _ = keep(cast_at_convex(tests, shapes, b, skin, reach)),
        }
    });
    first
}

/// Where the shapes are nearest, if that is within `reach`. In an overlap it is the deepest pair of parts.
pub(super) fn nearest(tests: &mut ConvexTests, shapes: &ShapePair<'_>, mut reach: f32) -> Option<Nearest> {
    let mut best = None;
    for_each_part_of_b(shapes, |shapes, b| {
        let bounds = bounds::tight(shapes.b, &shapes.pose);
        let within = reach;
        // Gives how far from the bounds of `b` a nearer part can lie.
        let mut keep = |found: Option<Nearest>| {
            if let Some(found) = found.filter(|found| found.distance <= reach) {
                (best, reach) = (Some(found), found.distance);
            }
            reach.max(0.0) + TOUCHING
        };
        match shapes.a {
            Shape::Surface(surface) => {
                let on_one = |facet: &Facet| nearest_on_triangle(facet, &Placed::new(b, &shapes.pose), shapes);
                keep(surface::nearest(surface, &Probe::new(shapes.b, &shapes.pose), &bounds, within, &on_one));
            }
            Shape::Compound(compound) => compound.tree().near_box(&bounds, keep(None), |index, _| {
                let (place, a) = &compound.parts()[index as usize];
                let found = nearest_convex(tests, &shapes.against_part(place, a), b);
                keep(found.map(|Nearest { distance, point, normal, .. }| Nearest {
                    distance,
                    point: place.point(point),
                    normal: place.vector(normal),
                    part: ShapePart::Compound { index },
                }))
            }),
            Shape::HalfSpace { .. } => _ = keep(nearest_convex(tests, shapes, b)),
            a if a.bounds().overlaps(&bounds.grown(keep(None))) => _ = keep(nearest_convex(tests, shapes, b)),
            _ => {}
        }
    });
    best
}

/// As [`cast`], for a convex `shape` at the origin and a triangle that belongs to no shape.
pub(crate) fn cast_at_facet(facet: &Facet, shape: &Shape, rotation: Quat, travel: Vec3, skin: f32) -> Option<Impact> {
    let shapes = ShapePair::new(shape, shape, Transform::new(Vec3::ZERO, rotation), travel);
    cast_at_triangle(facet, &Placed::new(Rounded::of(shape)?, &shapes.pose), &shapes, skin, [0.0, 1.0])
}

/// As [`nearest`], for the same.
pub(crate) fn nearest_on_facet(facet: &Facet, shape: &Shape, rotation: Quat) -> Option<Nearest> {
    let shapes = ShapePair::new(shape, shape, Transform::new(Vec3::ZERO, rotation), Vec3::ZERO);
    Some(nearest_on_triangle(facet, &Placed::new(Rounded::of(shape)?, &shapes.pose), &shapes))
}

fn nearest_on_triangle(facet: &Facet, b: &Placed<'_>, shapes: &ShapePair<'_>) -> Nearest {
    let guess = (shapes.pose.position - facet.corners[0]).as_dvec3();
    let witness = gjk::nearest(&Rounded::triangle(&facet.corners), b, guess);
    narrowed(witness.unwrap_or_else(|| through_triangle(facet, b, shapes)))
}

fn for_each_part_of_b<'a>(shapes: &ShapePair<'a>, mut visit: impl FnMut(&ShapePair<'a>, Rounded<'a>)) {
    let mut visit = |b: &'a Shape, pose: Transform| {
        if let Some(rounded) = Rounded::of(b) {
            visit(&ShapePair { b, pose, ..*shapes }, rounded);
        }
    };
    match shapes.b {
        Shape::Compound(compound) => compound.parts().iter().for_each(|(place, b)| visit(b, shapes.pose * *place)),
        b => visit(b, shapes.pose),
    }
}

fn nearest_convex(tests: &mut ConvexTests, shapes: &ShapePair<'_>, b: Rounded<'_>) -> Option<Nearest> {
    let b = Placed::new(b, &shapes.pose);
    let witness = match *shapes.a {
        Shape::HalfSpace { normal } => over_plane(Vec3::ZERO, normal, &b),
        _ => gjk::nearest(&Rounded::of(shapes.a)?, &b, shapes.pose.position.as_dvec3())
            .or_else(|| penetration(tests, shapes))?,
    };
    Some(narrowed(witness))
}

fn cast_at_convex(
    tests: &mut ConvexTests,
    shapes: &ShapePair<'_>,
    b: Rounded<'_>,
    skin: f32,
    limit: f32,
) -> Option<Impact> {
    let (b, travel) = (Placed::new(b, &shapes.pose), shapes.travel);
    if let Shape::HalfSpace { normal } = *shapes.a {
        let (Nearest { distance, point, part, .. }, closing) =
            (narrowed(over_plane(Vec3::ZERO, normal, &b)), -normal.dot(travel));
        let time = (distance - skin).max(0.0) / closing;
        let point = point + (travel + normal * closing) * time;
        return (closing > SLIDING * travel.length() && time <= limit).then_some(Impact { time, point, normal, part });
    }
    let faces = match *shapes.a {
        Shape::Cuboid { half_extents } => {
            cast_at_faces(Prism::cuboid(half_extents).polytope().planes, &b, travel, skin, limit)
        }
        Shape::Hull(ref hull) if !matches!(shapes.b, Shape::Hull(_)) => {
            cast_at_faces(hull.planes(), &b, travel, skin, limit)
        }
        _ => None,
    };
    if let Some(settled) = faces {
        return settled;
    }
    let a = Rounded::of(shapes.a)?;
    let (time, witness) = gjk::time_of_impact(&a, b, travel, skin, [0.0, limit], || penetration(tests, shapes))?;
    let Nearest { point, normal, part, .. } = narrowed(witness);
    Some(Impact { time, point, normal, part })
}

/// Settles a cast at a polytope in which `b` stays clear of one face's plane, or comes down within a face.
fn cast_at_faces(planes: &[Plane], b: &Placed<'_>, travel: Vec3, skin: f32, limit: f32) -> Option<Option<Impact>> {
    let (mut last, mut face) = (None::<Impact>, 0);
    for (at, plane) in planes.iter().enumerate().filter(|(_, plane)| plane.distance(b.origin()) > 0.0) {
        let (normal, lowest) = (plane.normal, b.lowest(plane.normal) - plane.normal * skin);
        let (gap, closing) = (plane.distance(lowest), -normal.dot(travel));
        if gap > 0.0 && (closing <= SLIDING * travel.length() || gap > closing * limit) {
            return Some(None);
        }
        let time = gap / closing;
        if gap > 0.0 && last.is_none_or(|last| time > last.time) {
            (last, face) = (Some(Impact { time, point: lowest + travel * time, normal, part: ShapePart::Whole }), at);
        }
    }
    let is_within =
        |hit: &Impact| planes.iter().enumerate().all(|(at, plane)| at == face || plane.distance(hit.point) <= 0.0);
    last.filter(is_within).map(Some)
}

fn cast_at_triangle(
    facet: &Facet,
    b: &Placed<'_>,
    shapes: &ShapePair<'_>,
    skin: f32,
    times: [f32; 2],
) -> Option<Impact> {
    let plane = through_triangle(facet, b, shapes);
    let (gap, closing) = (plane.distance as f32 - skin, -plane.normal.as_vec3().dot(shapes.travel));
    // A shape that lies on a surface is a little inside it, and must not meet the edges of the next triangles.
    let slides = gap > -TOUCHING && closing <= SLIDING * shapes.travel.length();
    if slides || gap > TOUCHING && gap - closing * times[1] > TOUCHING {
        return None;
    }
    let a = Rounded::triangle(&facet.corners);
    let (time, witness) = gjk::time_of_impact(&a, *b, shapes.travel, skin, times, || Some(plane))?;
    let Nearest { point, normal, part, .. } = narrowed(witness);
    Some(Impact { time, point, normal, part })
}

/// The depth of `b` in the plane of a triangle, seen from the side that its centre is on.
#[inline]
fn through_triangle(facet: &Facet, b: &Placed<'_>, shapes: &ShapePair<'_>) -> Witness {
    let center = shapes.pose.point(shapes.b.bounds().center());
    over_plane(facet.corners[0], facet.normal * facet.normal.dot(center - facet.corners[0]).signum(), b)
}

#[inline]
fn over_plane(origin: Vec3, normal: Vec3, b: &Placed<'_>) -> Witness {
    let lowest = b.lowest(normal);
    let distance = normal.dot(lowest - origin);
    Witness { distance: distance.into(), point: (lowest - normal * distance).as_dvec3(), normal: normal.as_dvec3() }
}

/// The way out of an overlap of two convex shapes, which GJK does not give.
fn penetration(tests: &mut ConvexTests, shapes: &ShapePair<'_>) -> Option<Witness> {
    let mut witness = None;
    parts::for_each(shapes, 0.0, &mut |pair| {
        let found = tests.separation(pair, &pair.pose, Vec3::ZERO, f32::MAX);
        let point = (found.witness - found.normal * found.distance).as_dvec3();
        witness = Some(Witness { distance: found.distance.min(0.0).into(), point, normal: found.normal.as_dvec3() });
    });
    witness
}

fn narrowed(Witness { distance, point, normal }: Witness) -> Nearest {
    Nearest { distance: distance as f32, point: point.as_vec3(), normal: normal.as_vec3(), part: ShapePart::Whole }
}
