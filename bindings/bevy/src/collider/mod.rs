//! The shapes that collide.

mod meshes;
mod stretch;

pub(crate) use meshes::{Shapes, load, plugin};
pub(crate) use stretch::placed;

use crate::PhysicsError;
use crate::convert::ToKke;
use bevy::prelude::*;
use kke::core::{Shape, TriMesh};
use std::f32::consts::TAU;
use std::sync::Arc;

/// A shape that collides. It is part of the nearest [`RigidBody`](crate::RigidBody) at or above its entity, or else it
/// is static. It is scaled as its entity is drawn.
///
/// Sizes are whole lengths in metres, as for Bevy's own shapes. A shape that cannot be made is
/// [`Refused`](crate::Refused) when its entity enters the world. Clones share their data.
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(opaque, Component, Clone)]
#[require(Transform)]
pub struct Collider(Source);

#[derive(Clone, Debug)]
enum Source {
    Shape(Result<Shape, PhysicsError>),
    Meshes(FromMeshes),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum FromMeshes {
    Triangles,
    Hulls,
}

impl Collider {
    /// A ball.
    pub fn sphere(radius: f32) -> Self {
        Shape::sphere(radius).into()
    }

    /// A box.
    pub fn cuboid(x_length: f32, y_length: f32, z_length: f32) -> Self {
        Shape::cuboid([x_length / 2.0, y_length / 2.0, z_length / 2.0]).into()
    }

    /// A capsule along Y. `length` is that of its straight part.
    pub fn capsule(radius: f32, length: f32) -> Self {
        Shape::capsule(length / 2.0, radius).into()
    }

    /// A cylinder along Y.
    pub fn cylinder(radius: f32, height: f32) -> Self {
        Shape::cylinder(height / 2.0, radius).into()
    }

    /// A cone that points along Y, with its origin halfway up. It has 24 sides.
    pub fn cone(radius: f32, height: f32) -> Self {
        let rim = (0..24).map(|side| Vec2::from_angle(TAU * side as f32 / 24.0) * radius);
        Self::convex_hull(rim.map(|point| vec3(point.x, -height / 2.0, point.y)).chain([Vec3::Y * height / 2.0]))
    }

    /// Endless flat ground that faces `up`. It cannot be dynamic.
    pub fn half_space(up: Vec3) -> Self {
        Shape::half_space(up.to_kke()).into()
    }

    /// The smallest convex shape around some points.
    pub fn convex_hull(points: impl IntoIterator<Item = Vec3>) -> Self {
        Self::checked(Shape::hull(points.into_iter().map(Vec3::to_kke)))
    }

    /// Triangles that collide on both sides. They cannot be dynamic.
    pub fn trimesh(positions: impl IntoIterator<Item = Vec3>, triangles: impl IntoIterator<Item = [u32; 3]>) -> Self {
        Self::checked(TriMesh::new(positions.into_iter().map(Vec3::to_kke), triangles).and_then(|it| Shape::mesh(&it)))
    }

    /// Terrain around the origin, from heights in rows of `columns` along X, and the spacing along X and Z. It cannot
    /// be dynamic.
    pub fn height_field(heights: &[f32], columns: usize, spacing: Vec2) -> Self {
        Self::checked(Shape::height_field(heights, columns, spacing.to_array()))
    }

    /// The triangles of the meshes on the entity and under it, once they have loaded: for a level. They cannot be
    /// dynamic.
    pub fn triangles_of_meshes() -> Self {
        Self(Source::Meshes(FromMeshes::Triangles))
    }

    /// A convex hull around each mesh on the entity and under it, once they have loaded: for a model that moves.
    pub fn hulls_of_meshes() -> Self {
        Self(Source::Meshes(FromMeshes::Hulls))
    }

    fn checked(shape: kke::core::Result<Shape>) -> Self {
        Self(Source::Shape(shape.and_then(|shape| shape.validate().map(|()| shape)).map_err(Into::into)))
    }

    /// kke's shape, before any scale.
    pub(crate) fn shape(&self) -> Result<&Shape, PhysicsError> {
        match &self.0 {
            Source::Shape(shape) => shape.as_ref().map_err(Clone::clone),
            Source::Meshes(_) => Err(PhysicsError::Unsupported("a collider of meshes has no shape without its entity")),
        }
    }

    pub(crate) fn is_of_meshes(&self) -> bool {
        matches!(self.0, Source::Meshes(_))
    }

    pub(crate) fn is_convex(&self) -> bool {
        match &self.0 {
            Source::Shape(shape) => shape.as_ref().is_ok_and(is_convex),
            Source::Meshes(how) => *how == FromMeshes::Hulls,
        }
    }
}

impl From<Shape> for Collider {
    fn from(shape: Shape) -> Self {
        Self::checked(Ok(shape))
    }
}

impl From<Sphere> for Collider {
    fn from(sphere: Sphere) -> Self {
        Self::sphere(sphere.radius)
    }
}

impl From<Cuboid> for Collider {
    fn from(cuboid: Cuboid) -> Self {
        Shape::cuboid(cuboid.half_size.to_kke()).into()
    }
}

impl From<Capsule3d> for Collider {
    fn from(capsule: Capsule3d) -> Self {
        Shape::capsule(capsule.half_length, capsule.radius).into()
    }
}

impl From<Cylinder> for Collider {
    fn from(cylinder: Cylinder) -> Self {
        Shape::cylinder(cylinder.half_height, cylinder.radius).into()
    }
}

impl From<Cone> for Collider {
    fn from(cone: Cone) -> Self {
        Self::cone(cone.radius, cone.height)
    }
}

/// Whether a shape is convex or is made of convex parts, and so can be dynamic.
pub(crate) fn is_convex(shape: &Shape) -> bool {
    !matches!(shape, Shape::HalfSpace { .. } | Shape::Surface(_))
}

/// Equality that does not read a level's triangles when the two share them.
pub(crate) fn is_same(a: &Shape, b: &Shape) -> bool {
    let is_shared = match (a, b) {
        (Shape::Hull(a), Shape::Hull(b)) => Arc::ptr_eq(a, b),
        (Shape::Compound(a), Shape::Compound(b)) => Arc::ptr_eq(a, b),
        (Shape::Surface(a), Shape::Surface(b)) => Arc::ptr_eq(a, b),
        _ => false,
    };
    is_shared || a == b
}
