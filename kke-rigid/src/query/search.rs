//! Searching the broad phase's trees, and testing the bodies that they give.

use super::buffers::QueryBuffers;
use super::filter::Filter;
use super::hits::{BodyPoint, ShapeHit};
use super::neighbourhood::Neighbourhood;
use super::one_body::{body_point, cast_at, nearest_on, part_at, ray_at, shape_pair};
use crate::body::{Bodies, Body, Slot};
use crate::broad::BroadPhase;
use crate::collide::ShapePair;
use crate::contact_points::{self, ContactPoint, checked_probe};
use crate::joint::Joints;
use crate::{bounds, pairs};
use kke_core::{Aabb, AnyBody, BodyId, Ray, RayHit, Result, Shape, Touch, Transform, Vec3, check, geometry, math};
use std::iter::successors;

/// What queries read. The methods of the same names on the world describe each query.
#[derive(Clone, Copy)]
pub(crate) struct Queries<'a> {
    pub bodies: Bodies<'a>,
    pub broad: &'a BroadPhase,
    pub joints: &'a Joints,
    pub buffers: &'a QueryBuffers,
    pub near: Neighbourhood,
}

impl Queries<'_> {
    /// Makes queries within `bounds` quicker. They will see no body that `filter` does not.
    pub fn around(self, bounds: Aabb, filter: &Filter<'_>) -> Self {
        let mut near = Neighbourhood::new(bounds);
        self.broad.for_each_near(&bounds, |slot| {
            if filter.sees(self.bodies.record(slot)) {
                near.add(slot);
            }
        });
        Self { near, ..self }
    }

    pub fn raycast(&self, ray: &Ray, filter: &Filter<'_>) -> Option<RayHit> {
        let mut nearest = None;
        self.along_ray(ray, filter, |body, reach| {
            let (origin, direction) =
                (body.local_point(ray.origin.as_dvec3()), math::unrotate(body.rotation, ray.direction));
            let Some(hit) = geometry::raycast(&body.shape, origin, direction, reach) else { return reach };
            nearest =
                Some(RayHit::new(ray, AnyBody::Rigid(body.id), hit.distance, math::rotate(body.rotation, hit.normal)));
            hit.distance
        });
        nearest
    }

    pub fn cast_shape(
        &self,
        shape: &Shape,
        start: impl Into<Transform>,
        travel: impl Into<Vec3>,
        filter: &Filter<'_>,
    ) -> Result<Option<ShapeHit>> {
        let (start, travel) = (checked_probe(shape, start.into())?, travel.into());
        check::point("travel", travel)?;
        Ok(self.buffers.with(|context| {
            self.sweep(&bounds::tight(shape, &start), travel, filter, |body, limit| {
                cast_at(context, body, shape, &start, travel, 0.0, limit)
            })
        }))
    }

    pub fn overlaps(
        &self,
        shape: &Shape,
        place: impl Into<Transform>,
        filter: &Filter<'_>,
        found: &mut Vec<BodyId>,
    ) -> Result<()> {
        let place = checked_probe(shape, place.into())?;
        self.for_each_near(&bounds::tight(shape, &place), |body| {
            if filter.sees(body)
                && self.buffers.with(|context| context.overlap(&shape_pair(body, shape, &place, Vec3::ZERO)))
            {
                found.push(body.id);
            }
        });
        Ok(())
    }

    pub fn bodies_in(&self, bounds: &Aabb, filter: &Filter<'_>, found: &mut Vec<BodyId>) {
        self.for_each_near(bounds, |body| {
            if filter.sees(body) && body.bounds().overlaps(bounds) {
                found.push(body.id);
            }
        });
    }

    pub fn touches(&self, body: BodyId, found: &mut Vec<Touch>) -> Result<()> {
        let body = &self.bodies.get(body)?;
        self.for_each_near(&body.bounds().grown(body.margin()), |other| self.add_touches(body, other, found));
        Ok(())
    }

    pub fn touches_between(&self, body: BodyId, other: BodyId, found: &mut Vec<Touch>) -> Result<()> {
        self.add_touches(&self.bodies.get(body)?, &self.bodies.get(other)?, found);
        Ok(())
    }

    fn add_touches(&self, body: &Body, other: &Body, found: &mut Vec<Touch>) {
        let slots = [body, other].map(|body| body.slot());
        if other.id == body.id
            || body.is_sensor
            || other.is_sensor
            || !pairs::can_collide(body, other)
            || self.joints.disables_collision(slots)
        {
            return;
        }
        let is_second = pairs::is_larger(other, body);
        let (a, b) = if is_second { (other, body) } else { (body, other) };
        let shapes = ShapePair::new(&a.shape, &b.shape, a.relative(b).0, Vec3::ZERO);
        let add = |ContactPoint { point, normal, gap }| {
            let (point, normal) = if is_second { (point, normal) } else { (point - normal * gap, -normal) };
            found.push(Touch::new(other.id, point, normal, gap));
        };
        self.buffers.with(|context| contact_points::for_each_point(context, &shapes, &a.transform(), b.margin(), add));
    }

    pub fn cast_shape_all(
        &self,
        shape: &Shape,
        start: Transform,
        travel: Vec3,
        filter: &Filter<'_>,
        hits: &mut Vec<ShapeHit>,
    ) -> Result<()> {
        let (start, first) = (checked_probe(shape, start)?, hits.len());
        check::point("travel", travel)?;
        // Giving no hit back keeps the sweep going to the end.
        self.sweep(&bounds::tight(shape, &start), travel, filter, |body, _| {
            hits.extend(self.buffers.with(|context| cast_at(context, body, shape, &start, travel, 0.0, 1.0)));
            None
        });
        hits[first..].sort_unstable_by(|a, b| a.share.total_cmp(&b.share).then(a.body.cmp(&b.body)));
        Ok(())
    }

    /// The first hit that `cast` gives for the bodies that `bounds` passes. It gets the share of the travel to beat.
    pub fn sweep(
        &self,
        bounds: &Aabb,
        travel: Vec3,
        filter: &Filter<'_>,
        mut cast: impl FnMut(&Body, f32) -> Option<ShapeHit>,
    ) -> Option<ShapeHit> {
        let (bounds, mut first) = (bounds.grown(1e-3), None::<ShapeHit>);
        self.along(&bounds, travel, 1.0, |slot, reach| {
            let hit = filter.sees(self.bodies.record(slot)).then(|| cast(&self.bodies.at(slot), reach)).flatten();
            first = hit.or(first);
            hit.map_or(reach, |hit| hit.share)
        });
        first
    }

    pub fn cast_ray(&self, ray: &Ray, filter: &Filter<'_>) -> Option<BodyPoint> {
        let mut nearest = None;
        self.along_ray(ray, filter, |body, reach| {
            let hit = ray_at(body, ray, 0.0, reach);
            nearest = hit.or(nearest);
            hit.map_or(reach, |hit| hit.distance)
        });
        nearest
    }

    pub fn cast_ray_all(&self, ray: &Ray, filter: &Filter<'_>, hits: &mut Vec<BodyPoint>) {
        let first = hits.len();
        self.along_ray(ray, filter, |body, reach| {
            // Starting a little further on passes the surface, and a second triangle at the same seam.
            let beyond = |hit: &BodyPoint| hit.distance + 1e-4 + 1e-6 * hit.distance;
            let crossings = successors(ray_at(body, ray, 0.0, reach), |hit| ray_at(body, ray, beyond(hit), reach));
            hits.extend(crossings);
            reach
        });
        hits[first..].sort_unstable_by(|a, b| a.distance.total_cmp(&b.distance).then(a.body.cmp(&b.body)));
    }

    pub fn closest_point(&self, point: Vec3, max_distance: f32, filter: &Filter<'_>) -> Result<Option<BodyPoint>> {
        check::point("the point", point)?;
        check_distance(max_distance)?;
        Ok(self.nearest_body(point, 0.0, max_distance, filter, |body, reach| {
            let local = body.local_point(point.as_dvec3());
            let mut found = geometry::nearest_surface(&body.shape, local, reach.max(0.0))?;
            if matches!(body.shape, Shape::Surface(_)) && found.distance < 0.0 {
                (found.distance, found.normal) = (-found.distance, -found.normal);
            }
            Some(body_point(
                body,
                found.distance,
                found.point,
                found.normal,
                part_at(&body.shape, found.part, found.point),
            ))
        }))
    }

    pub fn closest_to_shape(
        &self,
        shape: &Shape,
        place: Transform,
        max_distance: f32,
        filter: &Filter<'_>,
    ) -> Result<Option<BodyPoint>> {
        let place = checked_probe(shape, place)?;
        check_distance(max_distance)?;
        let bounds = bounds::tight(shape, &place);
        Ok(self.nearest_body(bounds.center(), 0.5 * bounds.size().length(), max_distance, filter, |body, reach| {
            self.buffers.with(|context| nearest_on(context, body, shape, &place, reach))
        }))
    }

    /// The least of what `measure` gives for the bodies within `reach` of a ball.
    fn nearest_body(
        &self,
        center: Vec3,
        radius: f32,
        mut reach: f32,
        filter: &Filter<'_>,
        measure: impl Fn(&Body, f32) -> Option<BodyPoint>,
    ) -> Option<BodyPoint> {
        let mut nearest = None;
        for tree in self.broad.trees() {
            tree.near(center, reach.max(0.0) + radius, |slot, _| {
                let body = self.bodies.at(slot);
                let found = filter.sees(&body).then(|| measure(&body, reach)).flatten();
                if let Some(found) = found.filter(|found| found.distance <= reach) {
                    (nearest, reach) = (Some(found), found.distance);
                }
                reach.max(0.0) + radius
            });
        }
        nearest
    }

    /// Visits the bodies along a ray, roughly nearest first. `visit` gets the reach so far, and returns the new one.
    #[inline]
    fn along_ray(&self, ray: &Ray, filter: &Filter<'_>, mut visit: impl FnMut(&Body, f32) -> f32) {
        if ray.is_valid() {
            self.along(&Aabb::new(ray.origin, ray.origin), ray.direction, ray.max_distance, |slot, reach| {
                let body = self.bodies.record(slot);
                let is_seen = filter.sees(body) && ray.accepts(AnyBody::Rigid(body.id), body.groups);
                if is_seen { visit(&self.bodies.at(slot), reach) } else { reach }
            });
        }
    }

    /// The same for the padded boxes that a box passes on its way along `reach` times `direction`.
    #[inline]
    fn along(&self, start: &Aabb, direction: Vec3, mut reach: f32, mut visit: impl FnMut(Slot, f32) -> f32) {
        let path = start.swept(direction * reach.min(f32::MAX));
        if let Some(slots) = self.near.covering(&path) {
            return self.touching(slots, &path).for_each(|slot| reach = visit(slot, reach));
        }
        for tree in self.broad.trees() {
            tree.sweep(start, direction, reach, |slot, _| {
                reach = visit(slot, reach);
                reach
            });
        }
    }

    /// As [`for_each_near`](Self::for_each_near), for those that are awake.
    pub fn for_each_awake_near(&self, bounds: &Aabb, mut visit: impl FnMut(&Body)) {
        let visit = |slot| visit(&self.bodies.at(slot));
        match self.near.covering(bounds) {
            Some(slots) => {
                self.touching(slots, bounds).filter(|&slot| self.bodies.record(slot).is_awake).for_each(visit)
            }
            None => self.broad.trees()[1].overlapping(bounds, visit),
        }
    }

    /// Visits the bodies whose padded boxes touch `bounds`.
    pub fn for_each_near(&self, bounds: &Aabb, mut visit: impl FnMut(&Body)) {
        let visit = |slot| visit(&self.bodies.at(slot));
        match self.near.covering(bounds) {
            Some(slots) => self.touching(slots, bounds).for_each(visit),
            None => self.broad.for_each_near(bounds, visit),
        }
    }

    #[inline]
    fn touching(&self, slots: &[Slot], bounds: &Aabb) -> impl Iterator<Item = Slot> {
        slots.iter().copied().filter(|&slot| self.broad.proxies[slot as usize].bounds.overlaps(bounds))
    }
}

fn check_distance(distance: f32) -> Result<()> {
    if distance == f32::INFINITY { Ok(()) } else { check::non_negative("the greatest distance", distance) }
}
