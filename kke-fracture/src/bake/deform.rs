//! Dents a chunk for good.

use crate::Chunk;
use crate::bake::bend::{CORNERS, MOST_HULLS};
use crate::bake::subdivision::Subdivision;
use crate::geometry::{Convex, DVec3, Plane, eigen, outer};
use kke_core::{Aabb, Hull, Result, Vec3, check, geometry};
use std::sync::Arc;

/// Where a chunk needs more vertices to show a change of shape.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Refine {
    /// The middle of the region, in the prop's space.
    pub center: Vec3,
    /// Which way the middle is pushed.
    pub direction: Vec3,
    /// How far the region reaches, in metres.
    pub radius: f32,
    /// The longest edge that may stay in it, in metres.
    pub edge: f32,
}

impl Refine {
    /// A ball around `center`.
    pub fn new(center: impl Into<Vec3>, direction: impl Into<Vec3>, radius: f32, edge: f32) -> Self {
        Self { center: center.into(), direction: direction.into(), radius, edge }
    }

    fn reaches(&self, corners: [Vec3; 3]) -> bool {
        let is_near = |point: Vec3| point.distance_squared(self.center) <= self.radius * self.radius;
        corners.into_iter().any(is_near)
            || is_near(Aabb::of_points(corners).nearest(self.center))
                && is_near(geometry::nearest_on_triangle(self.center, corners))
    }
}

impl Chunk {
    /// A copy in which each point has moved by `shift(point)`, in metres.
    ///
    /// The mesh is first subdivided in the region, without cracks and with every attribute. Normals
    /// turn with the surface, and hulls are split where they could not otherwise follow it. A shift
    /// of nothing only refines.
    pub fn deformed(&self, refine: &Refine, shift: &dyn Fn(Vec3) -> Vec3) -> Result<Self> {
        check::point("the centre of a dent", refine.center)?;
        check::non_negative("the radius of a dent", refine.radius)?;
        check::positive("the edge length of a dent", refine.edge)?;
        let direction = check::direction("the direction of a dent", refine.direction)?;
        let mut surface = Subdivision::of(self);
        surface.refine(refine.edge, |corners| refine.reaches(corners));
        let step = (0.25 * refine.edge).min(0.05 * self.bounds.size().max_element());
        let drift = surface.displace(shift, step);

        let hulls = following_hulls(&self.hulls, &Refine { direction, ..*refine }, shift);
        let mass = kke_core::MassProperties { center: self.mass.center + drift, ..self.mass };
        surface.into_chunk(self, hulls, mass)
    }
}

fn following_hulls(hulls: &[Arc<Hull>], refine: &Refine, shift: &dyn Fn(Vec3) -> Vec3) -> Vec<Arc<Hull>> {
    let shift = |point: DVec3| shift(point.as_vec3()).as_dvec3();
    let (mut following, mut count) = (Vec::new(), hulls.len());
    for hull in hulls {
        let is_reached = hull.bounds().nearest(refine.center).distance(refine.center) <= refine.radius;
        let is_moved = is_reached || hull.vertices().iter().any(|corner| shift(corner.as_dvec3()) != DVec3::ZERO);
        let mut open = std::collections::VecDeque::from_iter(is_moved.then(|| Convex::of(hull.clone())));
        let first = following.len();
        while let Some(shape) = open.pop_front() {
            let parting = parting(&shape, refine, &shift).filter(|_| count < MOST_HULLS);
            if let Some([Some(front), Some(back)]) =
                parting.map(|plane| [plane, plane.flipped()].map(|side| shape.clipped(&side, CORNERS)))
            {
                open.extend([front, back]);
                count += 1;
            } else {
                let moved: Vec<Vec3> = shape.points.iter().map(|&corner| (corner + shift(corner)).as_vec3()).collect();
                following.extend(Hull::new(&moved).ok().map(Arc::new));
            }
        }
        if following.len() == first {
            following.push(hull.clone());
        }
    }
    following
}

/// Where to split a hull so that moving its corners is enough: through a dent's axis, or across a bend.
fn parting(hull: &Convex, refine: &Refine, shift: &dyn Fn(DVec3) -> DVec3) -> Option<Plane> {
    let (center, direction, radius) = (refine.center.as_dvec3(), refine.direction.as_dvec3(), f64::from(refine.radius));
    let size = hull.bounds.longest();
    if radius < size {
        let is_dented = hull.planes.iter().all(|plane| plane.distance(center) < 0.5 * radius);
        let (across, up) = direction.any_orthonormal_pair();
        let straddles = |plane: &Plane| matches!(hull.span(plane), (low, high) if low.max(-high) < -0.3 * radius);
        let cut = [across, up].map(|normal| Plane::through(center, normal)).into_iter().find(straddles);
        return cut.filter(|_| is_dented && shift(center).length() > 2e-3 * size);
    }
    let middle = hull.points.iter().sum::<DVec3>() / hull.points.len() as f64;
    let axis = eigen(hull.points.iter().map(|&corner| outer(corner - middle)).sum())[2].1;
    let (low, high) = hull.span(&Plane::through(middle, axis));
    let [start, halfway, end] = [low, low.midpoint(high), high].map(|along| middle + axis * along);
    let sag = shift(halfway).distance(shift(start).midpoint(shift(end)));
    (sag > 0.04 * f64::from(refine.edge) && high - low > f64::from(refine.edge)).then(|| Plane::through(halfway, axis))
}
