//! Picks the test for each pair of kinds of convex part.

use super::convex::{Convex, Feature, Separation};
use super::parts::PartPair;
use super::types::PatchPoint;
use super::{clip, cuboids, round, sat};
use kke_core::{SimdLevel, Transform, Vec3};

/// The buffers of the tests between convex parts.
#[derive(Clone, Debug, Default)]
pub(super) struct ConvexTests {
    pub simd: SimdLevel,
    sat: sat::Scratch,
    polygon: clip::Polygon,
}

impl ConvexTests {
    /// The best separating plane, or any that keeps the parts `reach` apart throughout `travel`.
    pub fn separation(&mut self, pair: &PartPair<'_>, pose: &Transform, travel: Vec3, reach: f32) -> Separation {
        match (&pair.a, &pair.b) {
            (Convex::Polytope(a), Convex::Polytope(b)) if pair.are_cuboids => {
                cuboids::separation([a, b], pose, travel, reach)
            }
            (Convex::Polytope(a), Convex::Polytope(b)) => {
                sat::separation(self.simd, &mut self.sat, [a, b], pose, travel, reach)
            }
            (Convex::Polytope(a), Convex::Round(b)) => round::against_polytope(a, *b, pose, travel, reach),
            (Convex::Round(a), Convex::Polytope(b)) => {
                round::against_polytope(b, *a, &pose.inverse(), pose.local_vector(-travel), reach).flipped(pose)
            }
            (Convex::Round(a), Convex::Round(b)) => round::against_round(*a, *b, pose),
            (&Convex::HalfSpace(normal), b) => {
                let witness = b.lowest(pose, normal);
                Separation { normal, distance: normal.dot(witness), witness, feature: Feature::Points }
            }
            (_, Convex::HalfSpace(_)) => {
                Separation { normal: Vec3::Y, distance: f32::MAX, witness: Vec3::ZERO, feature: Feature::Points }
            }
        }
    }

    /// Appends the points of `b` that face `a` across the plane.
    pub fn add_points(
        &mut self,
        pair: &PartPair<'_>,
        pose: &Transform,
        separation: &Separation,
        points: &mut Vec<PatchPoint>,
    ) {
        let (normal, first) = (separation.normal, points.len());
        let above_plane = |position: Vec3| PatchPoint { position, separation: normal.dot(position) };
        match (&pair.a, &pair.b) {
            (Convex::Polytope(a), Convex::Polytope(b)) => {
                self.polygon.between_polytopes([a, b], pose, separation, pair.facet.is_some(), points);
            }
            (Convex::Polytope(a), Convex::Round(b)) => round::points_on_polytope(a, *b, pose, separation, points),
            (Convex::Round(a), Convex::Polytope(b)) => {
                let inverse = pose.inverse();
                round::points_on_polytope(b, *a, &inverse, &separation.flipped(&inverse), points);
                for point in &mut points[first..] {
                    point.position = pose.point(point.position) + normal * point.separation;
                }
            }
            (Convex::Round(a), Convex::Round(b)) => round::points_on_round(*a, *b, pose, separation, points),
            (Convex::HalfSpace(_), Convex::Polytope(b)) => {
                let place = crate::bounds::Placement::new(pose);
                points.extend(b.vertices.iter().map(|&vertex| above_plane(place.point(vertex))));
            }
            (Convex::HalfSpace(_), Convex::Round(b)) => {
                let ends = b.core(pose).into_iter().take(if b.is_sphere() { 1 } else { 2 });
                points.extend(ends.map(|end| above_plane(end - normal * b.radius)));
            }
            (_, Convex::HalfSpace(_)) => {}
        }
    }
}
