//! Vectors and transforms.

use crate::prelude::*;
use kke::{core, glam};

/// A texture coordinate.
#[alias(glam::Vec2)]
struct Vec2 {
    x: f32,
    y: f32,
}

/// A point or a direction.
#[alias(glam::Vec3)]
struct Vec3 {
    x: f32,
    y: f32,
    z: f32,
}

/// A linear RGBA colour, a tangent with its handedness last, or four weights.
#[value]
struct Vec4 {
    x: f32,
    y: f32,
    z: f32,
    w: f32,
}

impl Cast<[f32; 4]> for Vec4 {
    fn cast(&self) -> [f32; 4] {
        [self.x, self.y, self.z, self.w]
    }
}

impl Cast<Vec4> for [f32; 4] {
    fn cast(&self) -> Vec4 {
        let [x, y, z, w] = *self;
        Vec4 { x, y, z, w }
    }
}

/// A rotation, as a unit quaternion.
#[value(glam::Quat = glam::Quat::IDENTITY)]
struct Quat {
    x: f32,
    y: f32,
    z: f32,
    w: f32,
}

impl Cast<Quat> for [f32; 4] {
    fn cast(&self) -> Quat {
        glam::Quat::from_array(*self).cast()
    }
}

/// A matrix, as its columns.
#[value(glam::Mat3 = glam::Mat3::IDENTITY)]
struct Mat3 {
    x_axis: Vec3,
    y_axis: Vec3,
    z_axis: Vec3,
}

/// A rotation followed by a translation.
#[value(core::Transform = core::Transform::IDENTITY)]
struct Transform {
    /// In metres.
    position: Vec3,
    /// Of length 1. All zeros is not a rotation.
    rotation: Quat,
}

/// The motion of a rigid thing, in world axes.
#[value(core::Velocity = core::Velocity::ZERO)]
struct Velocity {
    /// Of the centre of mass, in m/s.
    linear: Vec3,
    /// In rad/s.
    angular: Vec3,
}

/// A box along the axes, in metres.
#[value(core::Aabb = core::Aabb::new(Vec3::ZERO, Vec3::ZERO))]
struct Aabb {
    min: Vec3,
    max: Vec3,
}

/// The least and the most of something.
#[value]
struct Interval {
    min: f32,
    max: f32,
}

impl Cast<[f32; 2]> for Interval {
    fn cast(&self) -> [f32; 2] {
        [self.min, self.max]
    }
}

impl Cast<Interval> for [f32; 2] {
    fn cast(&self) -> Interval {
        Interval { min: self[0], max: self[1] }
    }
}

/// Which things meet. Two do when each is a member of a group that the other accepts.
#[value(core::Groups = core::Groups::ALL)]
struct Groups {
    /// One bit for each group that this belongs to.
    member: u32,
    /// One bit for each group that this meets.
    accepts: u32,
}

/// How a body's mass is spread, in its own frame.
#[value(core::MassProperties = core::MassProperties::ZERO)]
struct MassProperties {
    /// In kg.
    mass: f32,
    /// The centre of mass, in metres.
    center: Vec3,
    /// About the centre of mass, in kg m^2.
    inertia: Mat3,
}

/// A vertex of a mesh that deforms.
#[value]
struct Vertex {
    position: Vec3,
    /// Of length 1, or zero if the mesh has no normals.
    normal: Vec3,
}

/// Pairs each position with its normal, if there are any.
pub fn vertices(positions: &[Vec3], normals: &[Vec3]) -> impl Iterator<Item = Vertex> {
    let normals = normals.iter().copied().chain(std::iter::repeat(Vec3::ZERO));
    positions.iter().zip(normals).map(|(&position, normal)| Vertex { position, normal })
}

/// A flat list of indices as triangles or tets.
pub fn corners<const N: usize>(indices: &[u32]) -> Result<&[[u32; N]]> {
    match indices.as_chunks() {
        (whole, []) => Ok(whole),
        _ => Err(Error::invalid(format!("there are {} indices, which is not a multiple of {N}", indices.len()))),
    }
}

/// A turn about `turn`, by its length in radians. Unlike a C library's sine, it gives the same bits on every machine.
#[export]
fn kke_quat_from_turn(turn: Vec3) -> Result<Quat> {
    core::check::point("the turn", turn)?;
    Ok(core::math::exp(turn).cast())
}

/// Takes a point out of a transform's frame.
#[export]
fn kke_transform_point(transform: Transform, local: Vec3) -> Result<Vec3> {
    Ok(transform.cast().point(local))
}

/// Brings a point into a transform's frame.
#[export]
fn kke_transform_local_point(transform: Transform, outer: Vec3) -> Result<Vec3> {
    Ok(transform.cast().local_point(outer))
}
