//! Shapes that collide. A compound is defined here too, since it is a shape and is made of shapes.

mod faces;
mod hull;
mod quickhull;
mod surface;
#[cfg(test)]
mod tests;

pub use crate::geometry::Plane;
pub use hull::Hull;
pub use surface::Surface;

pub(crate) use surface::Source;

use crate::geometry::Bvh;
use crate::{Aabb, Error, MassProperties, Result, Transform, TriMesh, check, limits};
use glam::{Mat3, Vec2, Vec3};
use std::f32::consts::PI;
use std::sync::Arc;

/// A shape around its own origin, in metres. Cloning one shares its data.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// A ball.
    Sphere {
        /// Its radius.
        radius: f32,
    },
    /// Everything within a radius of a segment along Y.
    Capsule {
        /// Half the length of the segment, so without the caps.
        half_height: f32,
        /// Its radius.
        radius: f32,
    },
    /// A cylinder along Y.
    Cylinder {
        /// Half its height.
        half_height: f32,
        /// Its radius.
        radius: f32,
    },
    /// A box.
    Cuboid {
        /// Half of each side.
        half_extents: Vec3,
    },
    /// Everything below a plane through the origin. It cannot be dynamic.
    HalfSpace {
        /// A unit vector out of the solid side.
        normal: Vec3,
    },
    /// A convex polyhedron.
    Hull(Arc<Hull>),
    /// Convex shapes held together.
    Compound(Arc<Compound>),
    /// A triangle mesh or a height field. It cannot be dynamic.
    Surface(Arc<Surface>),
}

impl Shape {
    /// A ball.
    pub fn sphere(radius: f32) -> Self {
        Self::Sphere { radius }
    }

    /// A box, from half of each side.
    pub fn cuboid(half_extents: impl Into<Vec3>) -> Self {
        Self::Cuboid { half_extents: half_extents.into() }
    }

    /// A capsule along Y, from half the length of its straight part and its radius.
    pub fn capsule(half_height: f32, radius: f32) -> Self {
        Self::Capsule { half_height, radius }
    }

    /// A cylinder along Y, from half its height and its radius.
    pub fn cylinder(half_height: f32, radius: f32) -> Self {
        Self::Cylinder { half_height, radius }
    }

    /// The convex hull of the points; see [`Hull::new`].
    pub fn hull(points: impl IntoIterator<Item = impl Into<Vec3>>) -> Result<Self> {
        Hull::new(&check::collect("hull points", points.into_iter().map(Into::into), limits::VERTICES)?).map(Self::from)
    }

    /// Placed shapes held together; see [`Compound::new`].
    pub fn compound(parts: impl IntoIterator<Item = (Transform, Shape)>) -> Result<Self> {
        Compound::new(parts).map(Self::from)
    }

    /// A level's triangles; see [`Surface::from_mesh`].
    pub fn mesh(mesh: &TriMesh) -> Result<Self> {
        Surface::from_mesh(mesh).map(Self::from)
    }

    /// Terrain; see [`Surface::height_field`].
    pub fn height_field(heights: &[f32], columns: usize, spacing: impl Into<Vec2>) -> Result<Self> {
        Surface::height_field(heights, columns, spacing).map(Self::from)
    }

    /// Endless flat ground that faces `up`.
    pub fn half_space(up: impl Into<Vec3>) -> Self {
        Self::HalfSpace { normal: up.into().normalize_or_zero() }
    }

    /// Refuses sizes that are not finite or not above zero.
    pub fn validate(&self) -> Result<()> {
        match *self {
            Self::Sphere { radius } => check::positive("radius", radius).and(check::point("radius", Vec3::X * radius)),
            Self::Capsule { half_height, radius } => {
                Self::sphere(radius).validate()?;
                check::non_negative("half height", half_height).and(check::point("half height", Vec3::Y * half_height))
            }
            Self::Cylinder { half_height, radius } => {
                Self::capsule(half_height, radius).validate().and(check::positive("half height", half_height))
            }
            Self::Cuboid { half_extents } => {
                check::point("half extents", half_extents)?;
                check::positive("a half extent", half_extents.min_element())
            }
            Self::HalfSpace { normal } => {
                check::that("the normal's length", normal.length(), normal.is_normalized(), "1")
            }
            Self::Hull(_) | Self::Compound(_) | Self::Surface(_) => Ok(()),
        }
    }

    /// The bounds in the shape's own frame.
    pub fn bounds(&self) -> Aabb {
        match self {
            Self::Sphere { radius } => Aabb::around(Vec3::ZERO, Vec3::splat(*radius)),
            Self::Cuboid { half_extents } => Aabb::around(Vec3::ZERO, *half_extents),
            Self::HalfSpace { .. } => Aabb::around(Vec3::ZERO, Vec3::splat(limits::COORDINATE)),
            &Self::Capsule { half_height, radius } => Aabb::around(Vec3::ZERO, Vec3::Y * half_height + radius),
            &Self::Cylinder { half_height, radius } => Aabb::around(Vec3::ZERO, Vec3::new(radius, half_height, radius)),
            Self::Surface(surface) => surface.bounds(),
            Self::Hull(hull) => hull.bounds(),
            Self::Compound(compound) => compound.bounds(),
        }
    }

    /// The point that lies furthest along `direction`. A surface or a half-space answers with a corner of its bounds.
    pub fn support(&self, direction: Vec3) -> Vec3 {
        let furthest = |a: Vec3, b: Vec3| if b.dot(direction) > a.dot(direction) { b } else { a };
        let end = |half_height: f32| Vec3::Y * half_height.copysign(direction.y);
        let point = match *self {
            Self::Sphere { radius } => Some(direction.normalize_or_zero() * radius),
            Self::Capsule { half_height, radius } => Some(end(half_height) + direction.normalize_or_zero() * radius),
            Self::Cylinder { half_height, radius } => {
                Some(end(half_height) + direction.with_y(0.0).normalize_or_zero() * radius)
            }
            Self::Hull(ref hull) => hull.vertices().iter().copied().reduce(furthest),
            Self::Compound(ref compound) => {
                let of_parts =
                    compound.parts().iter().map(|(at, part)| at.point(part.support(at.local_vector(direction))));
                of_parts.reduce(furthest)
            }
            Self::Cuboid { .. } | Self::HalfSpace { .. } | Self::Surface(_) => None,
        };
        point.unwrap_or_else(|| Vec3::select(direction.cmplt(Vec3::ZERO), self.bounds().min, self.bounds().max))
    }

    /// The mass of the shape filled at `density` kg/m³; zero for a shape that cannot be dynamic.
    pub fn mass_properties(&self, density: f32) -> MassProperties {
        let centred = |volume: f32, gyration_squared: Vec3| MassProperties {
            mass: volume,
            center: Vec3::ZERO,
            inertia: Mat3::from_diagonal(gyration_squared * volume),
        };
        let unit = match self {
            Self::Sphere { radius: r } => centred(4.0 / 3.0 * PI * r * r * r, Vec3::splat(0.4 * r * r)),
            Self::Cuboid { half_extents: h } => centred(8.0 * h.element_product(), (h.length_squared() - h * h) / 3.0),
            Self::Cylinder { half_height: h, radius: r } => {
                centred(2.0 * PI * r * r * h, Vec3::splat(r * r / 4.0 + h * h / 3.0).with_y(r * r / 2.0))
            }
            &Self::Capsule { half_height: h, radius: r } => {
                let caps = Vec3::splat(0.4 * r * r + h * h + 0.75 * r * h).with_y(0.4 * r * r);
                MassProperties::combined([
                    centred(4.0 / 3.0 * PI * r * r * r, caps),
                    Self::cylinder(h, r).mass_properties(1.0),
                ])
            }
            Self::HalfSpace { .. } | Self::Surface(_) => MassProperties::ZERO,
            Self::Hull(hull) => hull.unit_mass(),
            Self::Compound(compound) => compound.unit_mass(),
        };
        unit.scaled(density)
    }
}

impl From<Hull> for Shape {
    fn from(hull: Hull) -> Self {
        Self::Hull(Arc::new(hull))
    }
}

impl From<Surface> for Shape {
    fn from(surface: Surface) -> Self {
        Self::Surface(Arc::new(surface))
    }
}

impl From<Compound> for Shape {
    fn from(compound: Compound) -> Self {
        Self::Compound(Arc::new(compound))
    }
}

/// Several convex shapes, each at its own place.
#[derive(Clone, Debug, PartialEq)]
pub struct Compound {
    parts: Vec<(Transform, Shape)>,
    tree: Bvh,
}

impl Compound {
    /// From placed shapes. Compounds among them are flattened.
    pub fn new(placed: impl IntoIterator<Item = (Transform, Shape)>) -> Result<Self> {
        let mut parts = Vec::new();
        for (transform, shape) in placed {
            transform.validate()?;
            shape.validate()?;
            let transform = transform.normalized();
            match shape {
                Shape::Compound(inner) => {
                    parts.extend(inner.parts.iter().map(|(place, part)| (transform * *place, part.clone())));
                }
                Shape::HalfSpace { .. } | Shape::Surface(_) => {
                    return Err(Error::Invalid { what: "a compound's part", reason: "it must be convex and bounded" });
                }
                convex => parts.push((transform, convex)),
            }
            check::at_most("parts of a compound", parts.len(), limits::PARTS)?;
        }
        check::not_empty("the compound", parts.len())?;
        let tree = Bvh::new(parts.iter().map(|(place, part)| part.bounds().transformed(place)));
        Ok(Self { parts, tree })
    }

    /// Each convex part and its place.
    pub fn parts(&self) -> &[(Transform, Shape)] {
        &self.parts
    }

    /// The bounds of all parts.
    pub fn bounds(&self) -> Aabb {
        self.tree.bounds()
    }

    /// A tree of the parts' indices.
    #[doc(hidden)]
    pub fn tree(&self) -> &Bvh {
        &self.tree
    }

    pub(crate) fn unit_mass(&self) -> MassProperties {
        MassProperties::combined(self.parts.iter().map(|(place, part)| part.mass_properties(1.0).transformed(place)))
    }
}
