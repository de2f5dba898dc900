//! Convex hulls with a budget of corners: Quickhull, always adding the farthest point.
//!
//! Stopping early leaves a hull inside the true one, so hulls of neighbouring cells never overlap.

use super::{Bounds, DVec3, Plane, area_vector, least};
use kke_core::{Hull, Vec3};
use smallvec::SmallVec;

#[derive(Clone, Debug)]
pub(crate) struct Convex {
    pub points: Vec<DVec3>,
    pub planes: Vec<Plane>,
    triangles: Vec<[u8; 3]>,
    pub bounds: Bounds,
    pub volume: f64,
    pub area: f64,
}

/// A point not yet in the hull, and how far it is above a face that it sees.
#[derive(Clone, Copy)]
struct Outsider {
    point: DVec3,
    height: f64,
    face: usize,
}

impl Convex {
    /// None if the points lie in one plane. At most 255 corners.
    pub fn new(points: &[DVec3], corners: usize) -> Option<Self> {
        let bounds = Bounds::of(points.iter().copied());
        let (simplex, thickness) = widest_simplex(points, &bounds)?;
        let (touching, negligible) = (1e-10 * bounds.longest(), (1e-3 * bounds.longest()).min(0.05 * thickness));
        let mut hull = Self {
            points: Vec::with_capacity(corners),
            planes: Vec::with_capacity(2 * corners),
            triangles: Vec::with_capacity(2 * corners),
            bounds,
            volume: 0.0,
            area: 0.0,
        };
        hull.points.extend(simplex);
        [[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]].into_iter().for_each(|triangle| hull.put_face(None, triangle));
        let mut outsiders: Vec<_> = points.iter().map(|&point| hull.place(point, 0..4)).collect();
        outsiders.retain(|outsider| outsider.height > negligible);
        while hull.points.len() < corners {
            let Some(farthest) = least(&outsiders, |outsider| -outsider.height) else { break };
            let Some(new_faces) = hull.add(farthest.point, touching) else { break };
            let mut is_new = [false; 512];
            new_faces.iter().for_each(|&face| is_new[face % 512] = true);
            outsiders.retain_mut(|outsider| {
                if is_new[outsider.face % 512] {
                    *outsider = hull.place(outsider.point, new_faces.iter().copied());
                }
                outsider.height > negligible
            });
        }
        hull.measure();
        Some(hull)
    }

    fn place(&self, point: DVec3, faces: impl Iterator<Item = usize>) -> Outsider {
        faces.fold(Outsider { point, height: 0.0, face: 0 }, |best, face| {
            let height = self.planes[face].distance(point);
            if height > best.height { Outsider { point, height, face } } else { best }
        })
    }

    fn corners(&self, triangle: [u8; 3]) -> [DVec3; 3] {
        triangle.map(|corner| self.points[corner as usize])
    }

    fn put_face(&mut self, slot: Option<usize>, triangle: [u8; 3]) {
        let corners = self.corners(triangle);
        let plane = Plane::through(corners[0], area_vector(corners).normalize_or_zero());
        if let Some(slot) = slot {
            (self.planes[slot], self.triangles[slot]) = (plane, triangle);
        } else {
            self.planes.push(plane);
            self.triangles.push(triangle);
        }
    }

    /// Replaces the faces that see `point` by a cone to it, and returns the slots that changed.
    fn add(&mut self, point: DVec3, touching: f64) -> Option<SmallVec<[usize; 16]>> {
        let mut slots = SmallVec::<[usize; 16]>::new();
        let mut horizon = SmallVec::<[[u8; 2]; 24]>::new();
        for face in (0..self.planes.len()).filter(|&face| self.planes[face].distance(point) > touching) {
            slots.push(face);
            let [a, b, c] = self.triangles[face];
            for [from, to] in [[a, b], [b, c], [c, a]] {
                match horizon.iter().position(|&edge| edge == [to, from]) {
                    Some(shared) => drop(horizon.swap_remove(shared)),
                    None => horizon.push([from, to]),
                }
            }
        }
        let apex = u8::try_from(self.points.len()).ok().filter(|_| horizon.len() >= 3)?;
        self.points.push(point);
        // A cone that swallows corners has fewer faces than it replaces. The spare slots hold no face.
        for &spare in slots.iter().skip(horizon.len()) {
            self.put_face(Some(spare), [apex; 3]);
        }
        for (index, &[from, to]) in horizon.iter().enumerate() {
            self.put_face(slots.get(index).copied(), [from, to, apex]);
            if index >= slots.len() {
                slots.push(self.planes.len() - 1);
            }
        }
        Some(slots)
    }

    fn measure(&mut self) {
        let mut planes = self.planes.iter();
        self.triangles.retain(|_| planes.next().is_some_and(|plane| plane.normal != DVec3::ZERO));
        self.planes.retain(|plane| plane.normal != DVec3::ZERO);
        self.bounds = Bounds::of(self.points.iter().copied());
        for (&triangle, plane) in self.triangles.iter().zip(&self.planes) {
            let area = area_vector(self.corners(triangle)).dot(plane.normal);
            self.area += area;
            self.volume -= area * plane.distance(self.points[0]) / 3.0;
        }
    }

    pub fn edges(&self) -> impl Iterator<Item = [DVec3; 2]> {
        let sides = self.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
        sides.filter(|[from, to]| from < to).map(|edge| edge.map(|corner| self.points[corner as usize]))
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

    pub fn to_hull(&self) -> Option<Hull> {
        Hull::new(&self.points.iter().map(|point| point.as_vec3()).collect::<SmallVec<[Vec3; 32]>>()).ok()
    }
}

/// Four far-flung points, the last above the others, and its height.
fn widest_simplex(points: &[DVec3], bounds: &Bounds) -> Option<([DVec3; 4], f64)> {
    let farthest = |distance: &dyn Fn(DVec3) -> f64| least(points.iter().copied(), |&point| -distance(point));
    let a = farthest(&|point| point.distance_squared(bounds.center()))?;
    let b = farthest(&|point| point.distance_squared(a))?;
    let c = farthest(&|point| (point - a).cross(b - a).length_squared())?;
    let base = Plane::through(a, (b - a).cross(c - a).try_normalize()?);
    let d = farthest(&|point| base.distance(point).abs())?;
    let height = base.distance(d);
    let simplex = if height > 0.0 { [a, b, c, d] } else { [a, c, b, d] };
    (height.abs() > 1e-6 * bounds.longest()).then_some((simplex, height.abs()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lattice_gives_its_box() {
        let points: Vec<_> =
            (0..125).map(|at| DVec3::new((at % 5).into(), (at / 5 % 5).into(), (at / 25).into())).collect();
        let hull = Convex::new(&points, 24).unwrap();
        assert!((hull.volume - 64.0).abs() < 1e-9 && (hull.area - 96.0).abs() < 1e-9);
        let half = hull.clipped(&Plane::through(DVec3::splat(2.0), DVec3::ONE.normalize()), 24).unwrap();
        assert!((half.volume - 32.0).abs() < 1e-9);
        assert!(Convex::new(&points[..25], 24).is_none());
    }
}
