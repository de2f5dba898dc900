//! Queries against the faces of deformables. Only their outer side stops a character, so it can leave one that it is in.

use super::contacts::Ground;
use crate::bounds;
use crate::collide::{self, ShapePart};
use crate::query::{BodyPoint, ShapeHit};
use kke_core::geometry::{self, Facet};
use kke_core::{Aabb, BodyId, Ray, Shape, SoftFace, Transform, Vec3};

/// What is found on a face names the character's own body, and the face as its triangle.
#[derive(Clone, Copy)]
pub(super) struct Faces<'a> {
    pub list: &'a [SoftFace],
    pub own_body: BodyId,
}

impl Faces<'_> {
    /// The first face that a shape comes within `skin` of.
    pub fn cast(&self, shape: &Shape, start: &Transform, travel: Vec3, skin: f32) -> Option<ShapeHit> {
        let path = || bounds::tight(shape, start).swept(travel).grown(2.0 * skin);
        let hits = self.within(path, start.position).filter_map(|(index, facet)| {
            let impact = collide::cast_at_facet(&facet, shape, start.rotation, travel, skin)?;
            (impact.normal.dot(facet.normal) > 0.0).then(|| ShapeHit {
                body: self.own_body,
                share: impact.time,
                point: start.position + impact.point,
                normal: impact.normal,
                part: ShapePart::on_triangle(index, facet.corners, impact.point),
            })
        });
        hits.min_by(|a, b| a.share.total_cmp(&b.share))
    }

    /// The nearest point to a shape, if it is within `reach`.
    pub fn nearest(&self, shape: &Shape, place: &Transform, reach: f32) -> Option<BodyPoint> {
        let around = || bounds::tight(shape, place).grown(reach.max(0.0));
        let points = self.within(around, place.position).filter_map(|(index, facet)| {
            let found = collide::nearest_on_facet(&facet, shape, place.rotation)?;
            (found.distance <= reach && found.normal.dot(facet.normal) > 0.0).then(|| BodyPoint {
                body: self.own_body,
                distance: found.distance,
                point: place.position + found.point,
                normal: found.normal,
                part: ShapePart::on_triangle(index, facet.corners, found.point),
            })
        });
        points.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// The distance to the first face along a ray, and its normal.
    pub fn raycast(&self, ray: &Ray) -> Option<(f32, Vec3)> {
        let path = || Aabb::of_points([ray.origin, ray.at(ray.max_distance)]);
        let hits = self.within(path, ray.origin).filter_map(|(_, Facet { corners, normal })| {
            Some((geometry::raycast_triangle(corners, Vec3::ZERO, ray.direction, ray.max_distance)?, normal))
        });
        hits.min_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// The face that was hit, unless it was a rigid body.
    pub fn of(&self, hit: &ShapeHit) -> Option<&SoftFace> {
        let ShapePart::Triangle { index, .. } = hit.part else { return None };
        self.list.get(index as usize).filter(|_| hit.body == self.own_body)
    }

    /// The faces that touch a box, as seen from `origin`. Most characters have none, and then need no box.
    fn within(&self, bounds: impl FnOnce() -> Aabb, origin: Vec3) -> impl Iterator<Item = (u32, Facet)> {
        let bounds = if self.list.is_empty() { Aabb::EMPTY } else { bounds() };
        let near = (0..).zip(self.list).filter(move |(_, face)| Aabb::of_points(face.corners).overlaps(&bounds));
        near.filter_map(move |(index, face)| {
            let corners @ [a, b, c] = face.corners.map(|corner| corner - origin);
            Some((index, Facet { corners, normal: (b - a).cross(c - a).try_normalize()? }))
        })
    }
}

/// Any face of the deformable that is this ground, if it is one.
pub(super) fn under<'a>(faces: &'a [SoftFace], ground: &Ground) -> Option<&'a SoftFace> {
    faces.iter().find(|face| Some(face.body) == ground.deformable)
}
