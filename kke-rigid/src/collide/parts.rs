//! Takes compounds and surfaces apart into the pairs of convex parts that may meet.

use super::convex::{Convex, Separation};
use super::facet::FacetOf;
use super::probe::Probe;
use super::sift::{Candidate, Sieve};
use super::types::{PatchPoint, ShapePair};
use kke_core::geometry::{self, Prism};
use kke_core::{Aabb, Shape, SimdLevel, Surface, Transform, Vec3, dispatch};

/// Two convex parts. The pose and the travel are in the frame of `a`, which `place` puts in its shape.
pub(super) struct PartPair<'a> {
    pub a: Convex<'a>,
    pub b: Convex<'a>,
    pub place: Transform,
    pub pose: Transform,
    pub travel: Vec3,
    /// Set if `a` is a triangle.
    pub facet: Option<FacetOf<'a>>,
    /// Their separation at the start, if it is known already.
    pub separation: Option<Separation>,
    pub are_cuboids: bool,
    cylinder_radii: [Option<f32>; 2],
}

type Visit<'v> = &'v mut dyn FnMut(&PartPair<'_>);

/// Parts are looked for this many times as far as needed, which lets a pair that is apart go unchecked for longer.
const HORIZON: f32 = 2.0;

/// Visits every pair of parts that may come within `reach` on the way. Returns how far apart the others are at least.
pub(super) fn for_each(shapes: &ShapePair<'_>, reach: f32, visit: Visit<'_>) -> f32 {
    let &ShapePair { a, b, pose, travel, .. } = shapes;
    let Shape::Compound(compound) = b else { return against_convex(shapes, reach, visit) };
    let (horizon, mut gap) = (HORIZON * reach, HORIZON * reach);
    let mut visit_part = |part: u32| {
        let (place, b) = &compound.parts()[part as usize];
        gap = gap.min(against_convex(&ShapePair { b, pose: pose * *place, ..*shapes }, reach, visit));
    };
    if let &Shape::HalfSpace { normal } = a {
        let (up, height) = (pose.local_vector(normal), normal.dot(pose.position) + normal.dot(travel).min(0.0));
        let is_low = |bounds: Aabb| height + up.dot(bounds.center()) - 0.5 * up.abs().dot(bounds.size()) < horizon;
        (0..compound.parts().len() as u32)
            .filter(|&part| compound.tree().get(part).is_some_and(is_low))
            .for_each(visit_part);
    } else {
        let near_a = a.bounds().transformed(&pose.inverse()).swept(pose.local_vector(-travel)).grown(horizon);
        compound.tree().overlapping(&near_a, &mut visit_part);
    }
    gap
}

fn against_convex(shapes: &ShapePair<'_>, reach: f32, visit: Visit<'_>) -> f32 {
    match shapes.a {
        Shape::Compound(compound) => {
            compound.tree().overlapping(&near_b(shapes, shapes.travel, reach), |part| {
                let (place, a) = &compound.parts()[part as usize];
                both_convex(&shapes.against_part(place, a), *place, visit);
            });
            HORIZON * reach
        }
        Shape::Surface(surface) => against_surface(surface, shapes, reach, visit),
        _ => {
            both_convex(shapes, Transform::IDENTITY, visit);
            f32::MAX
        }
    }
}

fn near_b(shapes: &ShapePair<'_>, travel: Vec3, reach: f32) -> Aabb {
    crate::bounds::tight(shapes.b, &shapes.pose).swept(travel).grown(HORIZON * reach)
}

fn against_surface(surface: &Surface, shapes: &ShapePair<'_>, reach: f32, visit: Visit<'_>) -> f32 {
    let &ShapePair { b, pose, travel, came_from, turn, .. } = shapes;
    let (own_travel, reach) = turn.map_or((travel, reach), |turn| turn.of_part(b, &pose, travel, reach));
    let (bounds, mut gap) = (near_b(shapes, own_travel, reach), HORIZON * reach);
    let mut sieve = Sieve { probe: Probe::new(b, &pose), bounds, travel: own_travel, reach };
    sieve.probe.middle += came_from;
    let mut visit_triangle = |Candidate { index, facet, separation }| {
        let prism = Prism::triangle(facet.corners, facet.normal);
        let facet = FacetOf::new(surface, index, facet, pose.position + sieve.probe.middle);
        Convex::with(
            b,
            || pose.local_vector(-facet.up),
            |convex| {
                visit(&PartPair {
                    a: Convex::Polytope(prism.polytope()),
                    b: convex,
                    place: Transform::IDENTITY,
                    pose,
                    travel,
                    facet: Some(facet),
                    separation,
                    are_cuboids: false,
                    cylinder_radii: [None, cylinder_radius(b)],
                });
            },
        );
    };
    surface.block_tree().overlapping(&bounds, |block| {
        gap = gap.min(dispatch!(SimdLevel::Widest, simd => sieve.sift(simd, surface, block, &mut visit_triangle)));
    });
    gap
}

fn both_convex(&ShapePair { a, b, pose, travel, .. }: &ShapePair<'_>, place: Transform, visit: Visit<'_>) {
    let cylinder_radii = [cylinder_radius(a), cylinder_radius(b)];
    let are_cuboids = matches!((a, b), (Shape::Cuboid { .. }, Shape::Cuboid { .. }));
    let way_to = |shape, from| geometry::nearest_surface(shape, from, f32::MAX).map_or(Vec3::X, |near| -near.normal);
    Convex::with(
        a,
        || pose.vector(way_to(b, pose.local_point(Vec3::ZERO))),
        |convex_a| {
            Convex::with(
                b,
                || pose.local_vector(way_to(a, pose.position)),
                |b| {
                    visit(&PartPair {
                        a: convex_a,
                        b,
                        place,
                        pose,
                        travel,
                        facet: None,
                        separation: None,
                        are_cuboids,
                        cylinder_radii,
                    });
                },
            );
        },
    );
}

fn cylinder_radius(shape: &Shape) -> Option<f32> {
    if let Shape::Cylinder { radius, .. } = shape { Some(*radius) } else { None }
}

impl PartPair<'_> {
    /// A cylinder on its side contacts along one line. The corners of its prism beside that would brake its rolling.
    pub fn drop_points_off_cylinder_line(
        &self,
        pose: &Transform,
        normal: Vec3,
        points: &mut Vec<PatchPoint>,
        first: usize,
    ) {
        for (radius, frame) in self.cylinder_radii.into_iter().zip([&Transform::IDENTITY, pose]) {
            let Some(radius) = radius else { continue };
            let sideways = frame.vector(Vec3::Y).cross(normal);
            if sideways.length_squared() < 0.05 {
                continue;
            }
            let deepest = points[first..].iter().fold(f32::MAX, |deepest, point| deepest.min(point.separation));
            let is_beside = |point: &mut PatchPoint| {
                point.separation > deepest
                    && sideways.normalize().dot(point.position - frame.position).abs() > 0.05 * radius
            };
            points.extract_if(first.., is_beside).for_each(drop);
        }
    }
}
