//! Shapes that collide.

mod compound;
mod hull;

pub use compound::Compound;
pub use hull::{Hull, Plane};

use crate::{Aabb, MassProperties, Result, check, limits};
use glam::{Mat3, Vec3};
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

    /// Endless flat ground that faces `up`.
    pub fn half_space(up: impl Into<Vec3>) -> Self {
        Self::HalfSpace { normal: up.into().normalize_or_zero() }
    }

    /// Refuses sizes that are not finite or not above zero.
    pub fn validate(&self) -> Result<()> {
        match *self {
            Self::Sphere { radius } => check::positive("radius", radius),
            Self::Cuboid { half_extents } => {
                check::point("half extents", half_extents)?;
                check::positive("a half extent", half_extents.min_element())
            }
            Self::HalfSpace { normal } => check::direction("normal", normal).map(|_| ()),
            Self::Hull(_) | Self::Compound(_) => Ok(()),
        }
    }

    /// The bounds in the shape's own frame.
    pub fn bounds(&self) -> Aabb {
        match self {
            Self::Sphere { radius } => Aabb::around(Vec3::ZERO, Vec3::splat(*radius)),
            Self::Cuboid { half_extents } => Aabb::around(Vec3::ZERO, *half_extents),
            Self::HalfSpace { .. } => Aabb::around(Vec3::ZERO, Vec3::splat(limits::COORDINATE)),
            Self::Hull(hull) => hull.bounds(),
            Self::Compound(compound) => compound.bounds(),
        }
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
            Self::HalfSpace { .. } => MassProperties::ZERO,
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

impl From<Compound> for Shape {
    fn from(compound: Compound) -> Self {
        Self::Compound(Arc::new(compound))
    }
}
