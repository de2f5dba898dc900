//! The distance between two convex shapes (Gilbert, Johnson and Keerthi 1988), and their time of impact.
//!
//! It works in `f64`, since the normal at an impact is the direction between two points that nearly coincide.

use super::simplex::{Simplex, Vertex};
use kke_core::glam::{DMat3, DVec3};
use kke_core::{Shape, Transform, Vec3};

/// A cast closes in to this gap, in metres, where there is still a direction between the shapes.
const APPROACH: f64 = 1e-5;
/// Cores that are nearer than this, in metres, count as overlapping.
const OVERLAP: f64 = 1e-7;
/// A travel that closes on a shape by less than this share of its length only slides along it.
pub(super) const SLIDING: f32 = 1e-4;

/// A convex shape, as all that lies within a radius of its core.
#[derive(Clone, Copy)]
pub(super) struct Rounded<'a> {
    core: Core<'a>,
    radius: f64,
}

#[derive(Clone, Copy)]
enum Core<'a> {
    /// Half of each side. A sphere's core and a capsule's are flat boxes.
    Cuboid(DVec3),
    Cylinder {
        half_height: f64,
        radius: f64,
    },
    Corners(&'a [Vec3]),
}

impl<'a> Rounded<'a> {
    /// `None` for a shape that is not convex and bounded.
    pub fn of(shape: &'a Shape) -> Option<Self> {
        let (core, radius) = match *shape {
            Shape::Sphere { radius } => (Core::Cuboid(DVec3::ZERO), radius),
            Shape::Capsule { half_height, radius } => (Core::Cuboid(DVec3::Y * f64::from(half_height)), radius),
            Shape::Cuboid { half_extents } => (Core::Cuboid(half_extents.as_dvec3()), 0.0),
            Shape::Cylinder { half_height, radius } => {
                (Core::Cylinder { half_height: half_height.into(), radius: radius.into() }, 0.0)
            }
            Shape::Hull(ref hull) => (Core::Corners(hull.vertices()), 0.0),
            _ => return None,
        };
        Some(Self { core, radius: radius.into() })
    }

    pub fn triangle(corners: &'a [Vec3; 3]) -> Self {
        Self { core: Core::Corners(corners), radius: 0.0 }
    }

    /// The point of the core that lies furthest along `direction`.
    #[inline]
    fn support(&self, direction: DVec3) -> DVec3 {
        match self.core {
            Core::Cuboid(half) => half.copysign(direction),
            Core::Cylinder { half_height, radius } => {
                (direction.with_y(0.0).normalize_or_zero() * radius).with_y(half_height.copysign(direction.y))
            }
            Core::Corners(corners) => {
                let along = corners.iter().map(|corner| (corner.as_dvec3().dot(direction), corner));
                along.reduce(|a, b| if b.0 > a.0 { b } else { a }).map_or(DVec3::ZERO, |(_, corner)| corner.as_dvec3())
            }
        }
    }
}

/// A convex shape in the frame of another.
#[derive(Clone, Copy)]
pub(super) struct Placed<'a> {
    shape: Rounded<'a>,
    rotation: DMat3,
    position: DVec3,
}

impl<'a> Placed<'a> {
    pub fn new(shape: Rounded<'a>, pose: &Transform) -> Self {
        Self { shape, rotation: DMat3::from_quat(pose.rotation.as_dquat()), position: pose.position.as_dvec3() }
    }

    #[inline]
    pub fn origin(&self) -> Vec3 {
        self.position.as_vec3()
    }

    /// The point of its surface that lies least far along the unit vector `up`.
    #[inline]
    pub fn lowest(&self, up: Vec3) -> Vec3 {
        (self.support(-up.as_dvec3()) - up.as_dvec3() * self.shape.radius).as_vec3()
    }

    #[inline]
    fn support(&self, direction: DVec3) -> DVec3 {
        self.position + self.rotation * self.shape.support(self.rotation.mul_transpose_vec3(direction))
    }
}

/// Where two shapes are nearest.
#[derive(Clone, Copy)]
pub(super) struct Witness {
    /// Negative where they overlap.
    pub distance: f64,
    /// On the surface of `a`.
    pub point: DVec3,
    /// From `a` to `b`.
    pub normal: DVec3,
}

/// `None` if the cores overlap. `guess` is any direction from `a` towards `b`.
pub(super) fn nearest(a: &Rounded<'_>, b: &Placed<'_>, guess: DVec3) -> Option<Witness> {
    let support = |towards_b: DVec3| {
        let on_a = a.support(towards_b);
        Vertex { difference: b.support(-towards_b) - on_a, on_a }
    };
    let mut simplex = Simplex::point(support(guess));
    // Flat faces end it in a few rounds. Only a cylinder's rim takes many.
    for _ in 0..64 {
        let (way, squared) = (simplex.nearest(), simplex.nearest().length_squared());
        let vertex = support(way);
        if squared - way.dot(vertex.difference) <= 1e-8 * squared || squared < OVERLAP * OVERLAP {
            break;
        }
        if !simplex.advance(vertex)? {
            break;
        }
    }
    let (difference, on_a, length) = (simplex.nearest(), simplex.nearest_on_a(), simplex.nearest().length());
    (length >= OVERLAP).then(|| {
        let normal = difference / length;
        Witness { distance: length - a.radius - b.shape.radius, point: on_a + normal * a.radius, normal }
    })
}

/// The first share of `travel` within `times` at which `b` comes within `skin` of `a` and is closing on it.
///
/// This is conservative advancement (Mirtich 1996): `b` moves up to the plane between them, until it touches or misses.
/// `overlap` gives the plane of shapes whose cores overlap from the start.
pub(super) fn time_of_impact(
    a: &Rounded<'_>,
    mut b: Placed<'_>,
    travel: Vec3,
    skin: f32,
    times: [f32; 2],
    overlap: impl FnOnce() -> Option<Witness>,
) -> Option<(f32, Witness)> {
    let (start, travel, [mut time, limit]) = (b.position, travel.as_dvec3(), times.map(f64::from));
    let least_closing = f64::from(SLIDING) * travel.length();
    b.position = start + travel * time;
    let mut witness = nearest(a, &b, -travel).or_else(overlap)?;
    for _ in 0..48 {
        let (gap, closing) = (witness.distance - f64::from(skin), -witness.normal.dot(travel));
        if closing <= least_closing || gap > closing * (limit - time) {
            return None;
        }
        if gap <= 2.0 * APPROACH {
            // In a graze, closing the last of the gap would carry `b` far past the point that was found.
            time += (gap.max(0.0) / closing).min(10.0 * APPROACH / travel.length());
            break;
        }
        time += (gap - APPROACH) / closing;
        b.position = start + travel * time;
        let Some(next) = nearest(a, &b, witness.normal) else { break };
        witness = next;
    }
    Some((time as f32, witness))
}
