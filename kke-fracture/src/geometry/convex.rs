//! Hulls with a budget of corners, and what the bake asks of them in double precision.
//!
//! A budget leaves a hull inside the true one, so the hulls of neighbouring cells never overlap.

use super::{Bounds, DVec3, Plane, area_vector};
use kke_core::{Hull, Vec3};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub(crate) struct Convex {
    pub hull: Arc<Hull>,
    pub points: Vec<DVec3>,
    pub planes: Vec<Plane>,
    pub bounds: Bounds,
    pub volume: f64,
}

impl Convex {
    /// None if the points lie in one plane.
    pub fn new(points: &[DVec3], corners: usize) -> Option<Self> {
        let points: Vec<Vec3> = points.iter().map(|point| point.as_vec3()).collect();
        Hull::simplified(&points, corners).ok().map(|hull| Self::of(Arc::new(hull)))
    }

    pub fn of(hull: Arc<Hull>) -> Self {
        let widen = |plane: &kke_core::Plane| Plane { normal: plane.normal.as_dvec3(), offset: plane.offset.into() };
        let points: Vec<DVec3> = hull.vertices().iter().map(|corner| corner.as_dvec3()).collect();
        let (planes, bounds) = (hull.planes().iter().map(widen).collect(), Bounds::of(points.iter().copied()));
        Self { volume: hull.volume().into(), hull, points, planes, bounds }
    }

    pub fn area(&self) -> f64 {
        let corners = |triangle: [u32; 3]| triangle.map(|corner| self.points[corner as usize]);
        self.hull.triangles().map(|triangle| area_vector(corners(triangle)).length()).sum()
    }

    pub fn edges(&self) -> impl Iterator<Item = [DVec3; 2]> {
        let sides = self.hull.faces().flat_map(|face| face.iter().zip(face.iter().cycle().skip(1)));
        sides.filter(|(from, to)| from < to).map(|(&from, &to)| [self.points[from as usize], self.points[to as usize]])
    }

    /// The least and the greatest signed distance from a plane.
    #[inline]
    pub fn span(&self, plane: &Plane) -> (f64, f64) {
        self.points.iter().fold((f64::MAX, f64::MIN), |(low, high), &point| {
            let distance = plane.distance(point);
            (if distance < low { distance } else { low }, if distance > high { distance } else { high })
        })
    }

    /// The part inside `plane`, or none if that has no volume.
    pub fn clipped(&self, plane: &Plane, corners: usize) -> Option<Self> {
        let mut points: Vec<_> = self.points.iter().copied().filter(|&point| plane.distance(point) <= 0.0).collect();
        for [from, to] in self.edges() {
            let (before, after) = (plane.distance(from), plane.distance(to));
            if (before <= 0.0) != (after <= 0.0) {
                points.push(from + (to - from) * (before / (before - after)));
            }
        }
        Self::new(&points, corners)
    }
}
