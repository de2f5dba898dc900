//! The three kinds of convex part, and what each pair of kinds does.

use super::parts::PartPair;
use super::{Collider, PatchPoint, round, sat};
use kke_core::geometry::{self, Polytope, Prism};
use kke_core::{Shape, Transform, Vec3};

/// A gap that counts as none, in metres.
pub(super) const TOUCHING: f32 = 4e-4;

#[derive(Clone, Copy)]
pub(super) enum Convex<'a> {
    Round(Round),
    Polytope(Polytope<'a>),
    HalfSpace(Vec3),
}

/// A capsule along Y, or a sphere.
#[derive(Clone, Copy)]
pub(super) struct Round {
    half_height: f32,
    pub radius: f32,
}

impl Round {
    pub fn is_sphere(self) -> bool {
        self.half_height == 0.0
    }

    pub fn core(self, pose: &Transform) -> [Vec3; 2] {
        let half = pose.vector(Vec3::Y * self.half_height);
        [pose.position - half, pose.position + half]
    }
}

/// What gave the best separating axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Feature {
    FaceOfA(usize),
    FaceOfB(usize),
    Edges(usize, usize),
    Points,
}

/// A plane between two parts.
#[derive(Clone, Copy, Debug)]
pub(super) struct Separation {
    pub normal: Vec3,
    /// The gap along the normal; negative where they overlap.
    pub distance: f32,
    /// A point of `b`'s surface at that gap.
    pub witness: Vec3,
    pub feature: Feature,
}

impl Separation {
    /// With the parts swapped, and taken out through `pose`.
    fn flipped(self, pose: &Transform) -> Self {
        let witness = pose.point(self.witness - self.normal * self.distance);
        Self { normal: -pose.vector(self.normal), witness, ..self }
    }
}

impl Convex<'_> {
    /// Calls `visit` with a convex shape's part. A cylinder asks which way the other shape lies.
    #[inline]
    pub fn with(shape: &Shape, facing: impl FnOnce() -> Vec3, visit: impl FnOnce(Convex<'_>)) {
        let (cuboid, cylinder);
        visit(match *shape {
            Shape::Sphere { radius } => Convex::Round(Round { half_height: 0.0, radius }),
            Shape::Capsule { half_height, radius } => Convex::Round(Round { half_height, radius }),
            Shape::HalfSpace { normal } => Convex::HalfSpace(normal),
            Shape::Hull(ref hull) => Convex::Polytope(hull.polytope()),
            Shape::Cuboid { half_extents } => {
                cuboid = Prism::cuboid(half_extents);
                Convex::Polytope(cuboid.polytope())
            }
            Shape::Cylinder { half_height, radius } => {
                cylinder = Prism::cylinder(radius, half_height, facing());
                Convex::Polytope(cylinder.polytope())
            }
            _ => return,
        });
    }

    /// The point that lies least far along `up`, once placed at `pose`.
    pub fn lowest(&self, pose: &Transform, up: Vec3) -> Vec3 {
        match self {
            Self::Round(round) => {
                let [from, to] = round.core(pose);
                (if up.dot(to - from) < 0.0 { to } else { from }) - up * round.radius
            }
            Self::Polytope(polytope) => pose.point(polytope.vertices[polytope.support(pose.local_vector(-up))]),
            Self::HalfSpace(_) => pose.position,
        }
    }
}

impl Collider {
    /// The best separating plane, or any that keeps the parts `reach` apart throughout `travel`.
    pub(super) fn separation(&mut self, pair: &PartPair<'_>, pose: &Transform, travel: Vec3, reach: f32) -> Separation {
        match (&pair.a, &pair.b) {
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
    pub(super) fn add_points(&mut self, pair: &PartPair<'_>, pose: &Transform, separation: &Separation) {
        let (normal, first) = (separation.normal, self.points.len());
        let above_plane = |position: Vec3| PatchPoint { position, separation: normal.dot(position) };
        match (&pair.a, &pair.b) {
            (Convex::Polytope(a), Convex::Polytope(b)) => {
                self.polygon.between_polytopes([a, b], pose, separation, pair.facet.is_some(), &mut self.points);
            }
            (Convex::Polytope(a), Convex::Round(b)) => {
                round::points_on_polytope(a, *b, pose, separation, &mut self.points)
            }
            (Convex::Round(a), Convex::Polytope(b)) => {
                let inverse = pose.inverse();
                round::points_on_polytope(b, *a, &inverse, &separation.flipped(&inverse), &mut self.points);
                for point in &mut self.points[first..] {
                    point.position = pose.point(point.position) + normal * point.separation;
                }
            }
            (Convex::Round(a), Convex::Round(b)) => round::points_on_round(*a, *b, pose, separation, &mut self.points),
            (Convex::HalfSpace(_), Convex::Polytope(b)) => {
                let place = crate::bounds::Placement::new(pose);
                self.points.extend(b.vertices.iter().map(|&vertex| above_plane(place.point(vertex))));
            }
            (Convex::HalfSpace(_), Convex::Round(b)) => {
                let ends = b.core(pose).into_iter().take(if b.is_sphere() { 1 } else { 2 });
                self.points.extend(ends.map(|end| above_plane(end - normal * b.radius)));
            }
            (_, Convex::HalfSpace(_)) => {}
        }
    }
}

/// The nearest points of two edges, of which the second is placed by `pose`.
pub(super) fn nearest_of_edges([a, b]: [&Polytope<'_>; 2], [on_a, on_b]: [usize; 2], pose: &Transform) -> [Vec3; 2] {
    geometry::nearest_between_segments(a.ends(&a.edges[on_a]), b.ends(&b.edges[on_b]).map(|end| pose.point(end)))
}
