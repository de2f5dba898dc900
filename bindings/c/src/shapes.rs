//! Shapes.

use crate::meshes::MeshId;
use crate::prelude::*;
use kke::core::{Hull, Shape, check};

/// What collides, around its own origin, in metres. Any number of bodies may share one.
#[object(Shape)]
struct ShapeId;

fn create(shape: Shape) -> Result<ShapeId> {
    shape.validate()?;
    Ok(ShapeId::create(shape))
}

/// A ball.
#[export]
fn kke_shape_create_sphere(radius: f32) -> Result<ShapeId> {
    create(Shape::sphere(radius))
}

/// A box, from half of each side.
#[export]
fn kke_shape_create_cuboid(half_extents: Vec3) -> Result<ShapeId> {
    create(Shape::cuboid(half_extents))
}

/// A capsule along Y, from half the length of its straight part and its radius.
#[export]
fn kke_shape_create_capsule(half_height: f32, radius: f32) -> Result<ShapeId> {
    create(Shape::capsule(half_height, radius))
}

/// A cylinder along Y.
#[export]
fn kke_shape_create_cylinder(half_height: f32, radius: f32) -> Result<ShapeId> {
    create(Shape::cylinder(half_height, radius))
}

/// Endless flat ground that faces `up`. It cannot be dynamic.
#[export]
fn kke_shape_create_half_space(up: Vec3) -> Result<ShapeId> {
    create(Shape::half_space(up))
}

/// The convex hull of points that do not lie in one plane. It keeps at most `max_corners`, or 1,024 if that is 0.
#[export]
fn kke_shape_create_hull(points: &[Vec3], max_corners: u32) -> Result<ShapeId> {
    create(if max_corners == 0 { Hull::new(points) } else { Hull::simplified(points, max_corners.cast()) }?.into())
}

/// One convex part of a compound.
#[value]
struct PlacedShape {
    transform: Transform,
    shape: ShapeId,
}

/// Convex shapes held together.
#[export]
fn kke_shape_create_compound(parts: &[PlacedShape]) -> Result<ShapeId> {
    let parts = parts.iter().map(|part| Ok((part.transform.cast(), part.shape.get()?)));
    create(Shape::compound(parts.collect::<Result<Vec<_>>>()?)?)
}

/// A level's triangles, which collide on both sides. It cannot be dynamic.
#[export]
fn kke_shape_create_mesh(mesh: MeshId) -> Result<ShapeId> {
    create(Shape::mesh(&*mesh.get()?)?)
}

/// Terrain around the origin, from rows of `columns` heights along X. `spacing` is between samples along X and Z.
#[export]
fn kke_shape_create_height_field(heights: &[f32], columns: u32, spacing: Vec2) -> Result<ShapeId> {
    create(Shape::height_field(heights, columns.cast(), spacing)?)
}

/// The kinds of shape.
#[choice]
enum ShapeKind {
    Sphere,
    Capsule,
    Cylinder,
    Cuboid,
    HalfSpace,
    Hull,
    Compound,
    /// A mesh or a height field.
    Surface,
}

/// What a shape is. The fields that its kind does not have are zero.
#[record]
struct ShapeInfo {
    kind: ShapeKind,
    radius: f32,
    half_height: f32,
    half_extents: Vec3,
    /// Out of a half-space.
    normal: Vec3,
    bounds: Aabb,
    reserved: [u32; 5],
}

/// Describes a shape, so that another engine can make the same.
#[export]
#[warn(clippy::wildcard_enum_match_arm, reason = "each new kind of shape must reach C")]
fn kke_shape_get_info(shape: ShapeId) -> Result<ShapeInfo> {
    let shape = shape.get()?;
    let info = |kind| ShapeInfo { kind, bounds: shape.bounds().cast(), ..Default::default() };
    Ok(match shape {
        Shape::Sphere { radius } => ShapeInfo { radius, ..info(ShapeKind::Sphere) },
        Shape::Capsule { half_height, radius } => ShapeInfo { half_height, radius, ..info(ShapeKind::Capsule) },
        Shape::Cylinder { half_height, radius } => ShapeInfo { half_height, radius, ..info(ShapeKind::Cylinder) },
        Shape::Cuboid { half_extents } => ShapeInfo { half_extents, ..info(ShapeKind::Cuboid) },
        Shape::HalfSpace { normal } => ShapeInfo { normal, ..info(ShapeKind::HalfSpace) },
        Shape::Hull(_) => info(ShapeKind::Hull),
        Shape::Compound(_) => info(ShapeKind::Compound),
        Shape::Surface(_) => info(ShapeKind::Surface),
        _ => unreachable!("C has no name for this shape"),
    })
}

/// The convex parts of a compound, or any other shape as its one part. Destroy the shape of each.
#[export]
fn kke_shape_acquire_parts(shape: ShapeId, parts: &mut List<PlacedShape>) -> Result {
    let found = match shape.get()? {
        Shape::Compound(compound) => compound.parts().to_vec(),
        whole => vec![(kke::core::Transform::IDENTITY, whole)],
    };
    let place =
        |(transform, shape)| PlacedShape { transform: Transform::mirror(&transform), shape: ShapeId::create(shape) };
    parts.create(found.len(), || Ok(found.into_iter().map(place)))
}

/// The corners of a hull, or three for each triangle of a surface. Other shapes have none.
#[export]
fn kke_shape_get_corners(shape: ShapeId, corners: &mut List<Vec3>) -> Result {
    match shape.get()? {
        Shape::Hull(hull) => corners.copy(hull.vertices()),
        Shape::Surface(surface) => corners.fill(surface.triangles().flatten()),
        _ => Ok(()),
    }
}

/// Three indices into those corners for each triangle.
#[export]
fn kke_shape_get_indices(shape: ShapeId, indices: &mut List<u32>) -> Result {
    match shape.get()? {
        Shape::Hull(hull) => indices.fill(hull.triangles().flatten()),
        Shape::Surface(surface) => indices.fill((0..).take(3 * surface.triangles().len())),
        _ => Ok(()),
    }
}

/// The mass of a shape that is filled with a material of `density` kg/m^3.
#[export]
fn kke_shape_get_mass_properties(shape: ShapeId, density: f32) -> Result<MassProperties> {
    check::positive("density", density)?;
    Ok(shape.read()?.mass_properties(density).cast())
}
