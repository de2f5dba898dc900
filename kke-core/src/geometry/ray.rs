//! Rays against shapes.

use super::triangles::SEAM;
use crate::simd::{self, Simd};
use crate::{Aabb, Plane, Shape, SimdLevel, Surface, dispatch};
use glam::Vec3;

/// Where a ray meets a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShapeHit {
    /// In metres along the ray.
    pub distance: f32,
    /// The unit normal out of the shape, or on a triangle's front.
    pub normal: Vec3,
    /// Which part of a compound or triangle of a surface was hit; otherwise 0.
    pub part: u32,
}

/// The first surface of `shape` within `reach` metres along a unit `direction`, from outside or inside.
/// All in the shape's frame.
pub fn raycast(shape: &Shape, origin: Vec3, direction: Vec3, reach: f32) -> Option<ShapeHit> {
    let line = Line { origin, direction };
    let mut best = None;
    let mut keep = |hit: Option<ShapeHit>, reach: f32| {
        best = hit.or(best);
        hit.map_or(reach, |hit| hit.distance)
    };
    let span = match shape {
        Shape::Sphere { radius } => line.in_ball(Vec3::ZERO, *radius),
        Shape::Capsule { half_height, radius } => {
            let caps = [*half_height, -half_height].map(|y| line.in_ball(Vec3::Y * y, *radius));
            caps.into_iter().chain([line.in_cylinder(*half_height, *radius)]).flatten().reduce(Span::joined)
        }
        Shape::Cylinder { half_height, radius } => line.in_cylinder(*half_height, *radius),
        Shape::Cuboid { half_extents } => {
            line.behind(Span::ALL, (0..3).flat_map(|axis| slab(axis, half_extents[axis])))
        }
        Shape::HalfSpace { normal } => line.behind(Span::ALL, [Plane { normal: *normal, offset: 0.0 }]),
        Shape::Hull(hull) => line.behind(Span::ALL, hull.planes().iter().copied()),
        Shape::Compound(compound) => {
            compound.tree().sweep(&Aabb::new(origin, origin), direction, reach, |part, reach| {
                let (place, shape) = &compound.parts()[part as usize];
                let hit = raycast(shape, place.local_point(origin), place.local_vector(direction), reach);
                keep(hit.map(|hit| ShapeHit { normal: place.vector(hit.normal), part, ..hit }), reach)
            });
            return best;
        }
        Shape::Surface(surface) => return dispatch!(SimdLevel::Widest, simd => on_surface(simd, surface, line, reach)),
    }?;
    let (distance, normal) = if span.enter.0 >= 0.0 { span.enter } else { span.leave };
    (distance.is_finite() && (0.0..=reach).contains(&distance)).then_some(ShapeHit { distance, normal, part: 0 })
}

#[inline(always)]
fn on_surface<S: Simd>(simd: S, surface: &Surface, Line { origin, direction }: Line, reach: f32) -> Option<ShapeHit> {
    let mut best = None;
    surface.block_tree().sweep_with(
        simd,
        &Aabb::new(origin, origin),
        direction,
        reach,
        #[inline(always)]
        |block, reach| {
            let triangles = surface.block(simd, block);
            let (distances, hits) = triangles.raycast(origin, direction, reach);
            if hits == 0 {
                return reach;
            }
            let (normals, with_area) = triangles.normals();
            let Some(lane) = simd::least_of(distances, hits & with_area) else { return reach };
            best = Some(ShapeHit {
                distance: distances[lane],
                normal: normals.lane(lane),
                part: surface.triangle_of(block, lane),
            });
            distances[lane]
        },
    );
    best
}

/// How far along the ray either face of a triangle is, if within `reach` (Möller and Trumbore 1997).
#[inline]
pub fn raycast_triangle([a, b, c]: [Vec3; 3], origin: Vec3, direction: Vec3, reach: f32) -> Option<f32> {
    let (first, second, start) = (b - a, c - a, origin - a);
    let (across, lift) = (direction.cross(second), start.cross(first));
    let scale = 1.0 / first.dot(across);
    let (u, v, distance) = (start.dot(across) * scale, direction.dot(lift) * scale, second.dot(lift) * scale);
    (u >= -SEAM && v >= -SEAM && u + v <= 1.0 + SEAM && (0.0..=reach).contains(&distance)).then_some(distance)
}

/// The interval of a line inside a convex solid: the distance and the normal at each end.
#[derive(Clone, Copy)]
struct Span {
    enter: (f32, Vec3),
    leave: (f32, Vec3),
}

impl Span {
    const ALL: Self = Self { enter: (f32::NEG_INFINITY, Vec3::ZERO), leave: (f32::INFINITY, Vec3::ZERO) };

    fn joined(self, other: Self) -> Self {
        Self {
            enter: if other.enter.0 < self.enter.0 { other.enter } else { self.enter },
            leave: if other.leave.0 > self.leave.0 { other.leave } else { self.leave },
        }
    }
}

fn slab(axis: usize, offset: f32) -> [Plane; 2] {
    [Vec3::AXES[axis], -Vec3::AXES[axis]].map(|normal| Plane { normal, offset })
}

struct Line {
    origin: Vec3,
    direction: Vec3,
}

impl Line {
    /// Clips `span` to what is behind all the planes.
    fn behind(&self, mut span: Span, planes: impl IntoIterator<Item = Plane>) -> Option<Span> {
        for plane in planes {
            let (height, climb) = (plane.distance(self.origin), plane.normal.dot(self.direction));
            let crossing = -height / climb;
            if climb < 0.0 && crossing > span.enter.0 {
                span.enter = (crossing, plane.normal);
            } else if climb > 0.0 && crossing < span.leave.0 {
                span.leave = (crossing, plane.normal);
            } else if climb == 0.0 && height > 0.0 {
                return None;
            }
        }
        (span.enter.0 <= span.leave.0).then_some(span)
    }

    fn in_ball(&self, center: Vec3, radius: f32) -> Option<Span> {
        let (start, speed_squared) = (self.origin - center, self.direction.length_squared());
        if speed_squared < 1e-12 {
            return (start.length() <= radius).then_some(Span::ALL);
        }
        // Solved about the point of nearest approach: the usual quadratic loses its digits for a small ball far away.
        let middle = -start.dot(self.direction) / speed_squared;
        let passing = start + self.direction * middle;
        let half = ((radius * radius - passing.length_squared()) / speed_squared).sqrt();
        let end = |along: f32| (middle + along, (passing + self.direction * along).normalize_or(Vec3::Y));
        (half >= 0.0).then(|| Span { enter: end(-half), leave: end(half) })
    }

    fn in_cylinder(&self, half_height: f32, radius: f32) -> Option<Span> {
        let from_above = Self { origin: self.origin.with_y(0.0), direction: self.direction.with_y(0.0) };
        self.behind(from_above.in_ball(Vec3::ZERO, radius)?, slab(1, half_height))
    }
}
