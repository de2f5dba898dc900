//! Scaling, shearing and mirroring shapes, which kke only moves and turns.

use crate::convert::{Pose, ToBevy, ToKke};
use bevy::math::{Affine3A, ops};
use bevy::prelude::*;
use kke::core::{Result, Shape, TriMesh};
use std::f32::consts::PI;

/// Scales or axes that differ by less than this share are taken as even, or as square.
const TOLERANCE: f32 = 1e-4;
/// A round shape that is stretched unevenly becomes a hull with this many rings, and twice as many points on each.
const RINGS: u32 = 12;

/// A shape under any affine map, as convex parts, or as one surface or half-space at the origin.
pub(crate) fn placed(shape: &Shape, place: Affine3A) -> Result<Vec<(Pose, Shape)>> {
    let map = |point: kke::core::Vec3| place.transform_point3(point.to_bevy()).to_kke();
    let rebuilt = match shape {
        Shape::Compound(compound) => {
            let parts = compound.parts().iter().map(|(at, part)| placed(part, place * at.to_bevy().compute_affine()));
            return Ok(parts.collect::<Result<Vec<_>>>()?.concat());
        }
        _ if place == Affine3A::IDENTITY => shape.clone(),
        Shape::HalfSpace { normal } => {
            Shape::half_space((Mat3::from(place.matrix3).inverse().transpose() * normal.to_bevy()).to_kke())
        }
        Shape::Surface(surface) => {
            let triangles = (0..surface.triangles().len() as u32).map(|index| [0, 1, 2].map(|at| 3 * index + at));
            Shape::mesh(&TriMesh::new(surface.triangles().flatten().map(map), triangles)?)?
        }
        _ => match (split(place).and_then(|(pose, scale)| Some((pose, scaled(shape, scale)?))), shape) {
            (Some((pose, shape)), _) => return shape.validate().map(|()| vec![(pose, shape)]),
            (None, Shape::Hull(hull)) => Shape::hull(hull.vertices().iter().copied().map(map))?,
            (None, _) => Shape::hull(directions().map(|direction| map(shape.support(direction.to_kke()))))?,
        },
    };
    rebuilt.validate().map(|()| vec![(Pose::IDENTITY, rebuilt)])
}

/// A pose and the scale before it, unless the map shears or flattens. A mirror makes the scale's X negative.
fn split(place: Affine3A) -> Option<(Pose, Vec3)> {
    let (scale, rotation, translation) = place.to_scale_rotation_translation();
    let whole = Mat3::from_quat(rotation) * Mat3::from_diagonal(scale);
    let is_exact = whole.abs_diff_eq(place.matrix3.into(), TOLERANCE * scale.abs().max_element());
    is_exact.then(|| (Pose::new(translation.to_kke(), rotation.to_kke()), scale))
}

/// The same kind of shape at another size, if there is one.
fn scaled(shape: &Shape, scale: Vec3) -> Option<Shape> {
    let (Vec3 { x, y, z }, is_near) = (scale.abs(), |a: f32, b: f32| (a - b).abs() <= TOLERANCE * a);
    let is_even = is_near(x, y) && is_near(x, z);
    match *shape {
        Shape::Cuboid { half_extents } => Some(Shape::cuboid(half_extents * scale.abs().to_kke())),
        Shape::Sphere { radius } if is_even => Some(Shape::sphere(radius * x)),
        Shape::Capsule { half_height, radius } if is_even => Some(Shape::capsule(half_height * y, radius * x)),
        Shape::Cylinder { half_height, radius } if is_near(x, z) => Some(Shape::cylinder(half_height * y, radius * x)),
        _ => scale.abs_diff_eq(Vec3::ONE, TOLERANCE).then(|| shape.clone()),
    }
}

fn directions() -> impl Iterator<Item = Vec3> {
    let angle = |step: u32| ops::sin_cos(PI * step as f32 / RINGS as f32);
    let ring = move |(width, y): (f32, f32)| (0..2 * RINGS).map(angle).map(move |(x, z)| vec3(x * width, y, z * width));
    (1..RINGS).map(angle).flat_map(ring).chain([Vec3::Y, Vec3::NEG_Y])
}
