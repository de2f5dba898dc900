//! Convex polyhedra.

use crate::{Aabb, MassProperties, math};
use glam::{Mat3, Vec3};

/// The points `x` with `normal · x = offset`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    /// A unit vector out of the solid side.
    pub normal: Vec3,
    /// In metres from the origin.
    pub offset: f32,
}

impl Plane {
    /// How far `point` is outside, in metres; negative inside.
    #[inline]
    pub fn distance(&self, point: Vec3) -> f32 {
        self.normal.dot(point) - self.offset
    }
}

/// A convex polyhedron with a volume above zero.
#[derive(Clone, Debug, PartialEq)]
pub struct Hull {
    vertices: Vec<Vec3>,
    planes: Vec<Plane>,
    faces: Vec<[u32; 3]>,
}

impl Hull {
    /// The smallest convex polyhedron around the points. Refuses points that lie in one plane.
    #[cfg(feature = "geometry")]
    pub fn new(points: &[Vec3]) -> crate::Result<Self> {
        const FLAT: crate::Error = crate::Error::Invalid { what: "the hull", reason: "its points lie in one plane" };
        points.iter().try_for_each(|&point| crate::check::point("a hull point", point))?;
        let (vertices, faces) = parry3d::transformation::try_convex_hull(points).map_err(|_| FLAT)?;
        let planes = faces.iter().map(|face| {
            let [a, b, c] = face.map(|vertex| vertices[vertex as usize]);
            let normal = (b - a).cross(c - a).normalize_or_zero();
            Plane { normal, offset: normal.dot(a) }
        });
        let hull = Self { planes: planes.collect(), vertices, faces };
        let size = hull.bounds().size().max_element();
        if hull.volume() > 1e-7 * size * size * size { Ok(hull) } else { Err(FLAT) }
    }

    /// The corners.
    pub fn vertices(&self) -> &[Vec3] {
        &self.vertices
    }

    /// The plane of each face.
    pub fn planes(&self) -> &[Plane] {
        &self.planes
    }

    /// The surface, as indices into the vertices.
    pub fn triangles(&self) -> impl Iterator<Item = [u32; 3]> {
        self.faces.iter().copied()
    }

    /// The bounds of the corners.
    pub fn bounds(&self) -> Aabb {
        Aabb::of_points(self.vertices.iter().copied())
    }

    /// In m³.
    pub fn volume(&self) -> f32 {
        self.unit_mass().mass
    }

    pub(crate) fn unit_mass(&self) -> MassProperties {
        let apex = self.bounds().center();
        let (mut volume, mut moment, mut spread) = (0.0, Vec3::ZERO, Mat3::ZERO);
        for triangle in self.triangles() {
            let [a, b, c] = triangle.map(|vertex| self.vertices[vertex as usize] - apex);
            let (tet_volume, sum) = (a.dot(b.cross(c)) / 6.0, a + b + c);
            volume += tet_volume;
            moment += sum * (tet_volume / 4.0);
            spread += [a, b, c, sum].map(|v| math::outer(v, v)).into_iter().sum::<Mat3>() * (tet_volume / 20.0);
        }
        let center = moment / volume;
        spread -= math::outer(center, center) * volume;
        MassProperties { mass: volume, center: apex + center, inertia: Mat3::IDENTITY * math::trace(spread) - spread }
    }
}
