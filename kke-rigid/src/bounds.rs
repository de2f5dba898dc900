//! The bounds and the radii of shapes.

use kke_core::glam::Vec3Swizzles;
use kke_core::simd::{Simd, Vec3x8};
use kke_core::{Aabb, Mat3, Quat, Shape, Transform, Vec3, math};

/// A transform with its rotation as a matrix, which is quicker for many points.
#[derive(Clone, Copy)]
pub(crate) struct Placement {
    rotation: Mat3,
    pub position: Vec3,
}

impl Placement {
    #[inline(always)]
    pub fn new(transform: &Transform) -> Self {
        Self { rotation: Mat3::from_quat(transform.rotation), position: transform.position }
    }

    #[inline(always)]
    pub fn inverse(&self) -> Self {
        let rotation = self.rotation.transpose();
        Self { rotation, position: -(rotation * self.position) }
    }

    #[inline(always)]
    pub fn point(&self, local: Vec3) -> Vec3 {
        self.rotation * local + self.position
    }

    #[inline(always)]
    pub fn vector(&self, local: Vec3) -> Vec3 {
        self.rotation * local
    }

    #[inline(always)]
    pub fn vectors<S: Simd>(&self, local: Vec3x8<S>) -> Vec3x8<S> {
        let (simd, Mat3 { x_axis, y_axis, z_axis }) = (local.x.simd, self.rotation);
        Vec3x8::splat(simd, x_axis) * local.x
            + Vec3x8::splat(simd, y_axis) * local.y
            + Vec3x8::splat(simd, z_axis) * local.z
    }
}

/// The bounds of a placed shape: exact for a convex one.
pub(crate) fn tight(shape: &Shape, pose: &Transform) -> Aabb {
    match *shape {
        Shape::Sphere { radius } => Aabb::around(pose.position, Vec3::splat(radius)),
        Shape::Capsule { half_height, radius } => {
            Aabb::around(pose.position, pose.vector(Vec3::Y * half_height).abs() + radius)
        }
        Shape::Cylinder { half_height, radius } => {
            let axis = pose.vector(Vec3::Y);
            let rim = (1.0 - axis * axis).max(Vec3::ZERO).map(f32::sqrt);
            Aabb::around(pose.position, axis.abs() * half_height + rim * radius)
        }
        Shape::Hull(ref hull) => {
            // Four lanes, so that the compiler keeps a corner in one register.
            let [x, y, z] = Mat3::from_quat(pose.rotation).to_cols_array_2d().map(|[x, y, z]| [x, y, z, 0.0]);
            let (mut min, mut max) = ([f32::MAX; 4], [f32::MIN; 4]);
            for vertex in hull.vertices() {
                for axis in 0..4 {
                    let along = x[axis] * vertex.x + y[axis] * vertex.y + z[axis] * vertex.z;
                    min[axis] = if min[axis] < along { min[axis] } else { along };
                    max[axis] = if max[axis] > along { max[axis] } else { along };
                }
            }
            Aabb::new(Vec3::from_slice(&min) + pose.position, Vec3::from_slice(&max) + pose.position)
        }
        Shape::HalfSpace { normal } => {
            // Level ground pairs only with what is near it.
            let (up, mut bounds) = (pose.vector(normal), Aabb::around(Vec3::ZERO, shape.bounds().size()));
            let axis = up.abs().max_position();
            if up == Vec3::AXES[axis] {
                bounds.max[axis] = pose.position[axis];
            }
            bounds
        }
        _ => shape.bounds().transformed(pose),
    }
}

/// Beyond this many metres from its centre, a shape's turn is measured about its actual axis. A smaller one is too
/// easily set turning about another.
const LONG: f32 = 1.0;

/// The size of a shape about its centre of mass.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    /// Of a ball about the centre of mass that holds the shape.
    pub outer_radius: f32,
    /// How far the surface can move when the shape turns by one radian.
    pub sweep_radius: f32,
    /// Half of a box about the centre of mass that holds the shape, in its frame.
    half_size: Vec3,
    /// A point deep inside, in the shape's frame, and how deep.
    pub inner_point: Vec3,
    pub inner_radius: f32,
    /// The radius on which it rolls, or zero.
    pub rolling_radius: f32,
}

impl Extent {
    pub fn new(shape: &Shape, center: Vec3) -> Self {
        let (outer_radius, (inner_point, inner_radius)) = (outer_radius(shape, center), inner_ball(shape));
        let (rolling_radius, rounding) = match *shape {
            Shape::Sphere { radius } | Shape::Capsule { radius, .. } => (radius, radius),
            Shape::Cylinder { radius, .. } => (radius, 0.0),
            _ => (0.0, 0.0),
        };
        let half_size = (shape.bounds().min - center).abs().max((shape.bounds().max - center).abs());
        Self {
            outer_radius,
            sweep_radius: outer_radius - rounding,
            half_size,
            inner_point,
            inner_radius,
            rolling_radius,
        }
    }

    /// How far the surface can move in `dt` of a `spin` in world axes: far less as a log rolls than as it topples.
    #[inline]
    pub fn sweep(&self, spin: Vec3, dt: f32, rotation: Quat) -> f32 {
        let any_axis = spin.length() * dt * self.sweep_radius;
        if self.sweep_radius < LONG {
            return any_axis;
        }
        let (turn, half) = (math::unrotate(rotation, spin * dt).abs(), self.half_size);
        any_axis.min((turn.yzx() * half.zxy() + turn.zxy() * half.yzx()).length())
    }
}

fn outer_radius(shape: &Shape, center: Vec3) -> f32 {
    match *shape {
        Shape::Sphere { radius } => center.length() + radius,
        Shape::Capsule { half_height, radius } => (center.abs() + Vec3::Y * half_height).length() + radius,
        Shape::Hull(ref hull) => {
            hull.vertices().iter().map(|vertex| vertex.distance_squared(center)).fold(0.0, f32::max).sqrt()
        }
        Shape::Compound(ref compound) => compound
            .parts()
            .iter()
            .map(|(place, part)| outer_radius(part, place.local_point(center)))
            .fold(0.0, f32::max),
        _ => (shape.bounds().min - center).abs().max((shape.bounds().max - center).abs()).length(),
    }
}

/// The centre and the radius of a large ball inside the shape.
fn inner_ball(shape: &Shape) -> (Vec3, f32) {
    match shape {
        Shape::Hull(hull) => {
            let center = hull.polytope().center;
            (center, hull.planes().iter().map(|plane| -plane.distance(center)).fold(f32::MAX, f32::min).max(0.0))
        }
        Shape::Compound(compound) => {
            let balls = compound.parts().iter().map(|(place, part)| (place, inner_ball(part)));
            balls
                .max_by(|a, b| a.1.1.total_cmp(&b.1.1))
                .map_or((Vec3::ZERO, 0.0), |(place, (center, depth))| (place.point(center), depth))
        }
        _ => (Vec3::ZERO, 0.5 * shape.bounds().size().min_element()),
    }
}
