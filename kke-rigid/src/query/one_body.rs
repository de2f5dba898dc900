//! Queries against one body, asked and answered in world space.

use super::hits::{BodyPoint, ShapeHit};
use crate::body::Body;
use crate::collide::{CollisionContext, ShapePair, ShapePart};
use kke_core::{Ray, Shape, Transform, Vec3, geometry, math};

/// A shape that is placed, and travels, in world space, as `body` sees it.
pub(super) fn shape_pair<'a>(body: &Body<'a>, shape: &'a Shape, place: &Transform, travel: Vec3) -> ShapePair<'a> {
    let rotation = math::compose(math::conjugate(body.rotation), place.rotation);
    let pose = Transform::new(body.local_point(place.position.as_dvec3()), rotation);
    ShapePair::new(&body.record.shape, shape, pose, math::unrotate(body.rotation, travel))
}

/// A cast that stops `skin` metres short, and goes up to the share `limit` of its travel.
pub(crate) fn cast_at(
    context: &mut CollisionContext,
    body: &Body,
    shape: &Shape,
    start: &Transform,
    travel: Vec3,
    skin: f32,
    limit: f32,
) -> Option<ShapeHit> {
    let impact = context.cast(&shape_pair(body, shape, start, travel), skin, limit)?;
    let (place, part) = (body.transform(), impact.part);
    Some(ShapeHit {
        body: body.id,
        share: impact.time,
        point: place.point(impact.point),
        normal: place.vector(impact.normal),
        part,
    })
}

/// The body's nearest point to a placed shape, if it is within `reach`.
pub(crate) fn nearest_on(
    context: &mut CollisionContext,
    body: &Body,
    shape: &Shape,
    place: &Transform,
    reach: f32,
) -> Option<BodyPoint> {
    let found = context.nearest(&shape_pair(body, shape, place, Vec3::ZERO), reach)?;
    Some(body_point(body, found.distance, found.point, found.normal, found.part))
}

/// The first surface between two distances along a ray.
pub(super) fn ray_at(body: &Body, ray: &Ray, from: f32, to: f32) -> Option<BodyPoint> {
    let origin = body.local_point(ray.origin.as_dvec3() + ray.direction.as_dvec3() * f64::from(from));
    let direction = math::unrotate(body.rotation, ray.direction);
    let hit = geometry::raycast(&body.shape, origin, direction, to - from)?;
    let is_behind = matches!(body.shape, Shape::Surface(_)) && hit.normal.dot(direction) > 0.0;
    let (point, normal) = (origin + direction * hit.distance, if is_behind { -hit.normal } else { hit.normal });
    Some(body_point(body, from + hit.distance, point, normal, part_at(&body.shape, hit.part, point)))
}

/// From a point and a normal in the body's frame.
pub(super) fn body_point(body: &Body, distance: f32, point: Vec3, normal: Vec3, part: ShapePart) -> BodyPoint {
    let place = body.transform();
    BodyPoint { body: body.id, distance, point: place.point(point), normal: place.vector(normal), part }
}

/// Describes part `index` of a shape, at a point on it.
pub(super) fn part_at(shape: &Shape, index: u32, point: Vec3) -> ShapePart {
    match shape {
        Shape::Compound(_) => ShapePart::Compound { index },
        Shape::Surface(surface) => ShapePart::on_triangle(index, surface.corners(index), point),
        _ => ShapePart::Whole,
    }
}
