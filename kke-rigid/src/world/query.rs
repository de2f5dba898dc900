//! Asking what is where.

use super::RigidWorld;
use crate::body::{Body, Slot};
use crate::collide::{Collider, Encounter};
use crate::touch::{self, ContactPoint, checked_probe};
use crate::{bounds, pairs};
use kke_core::{
    Aabb, AnyBody, BodyId, Groups, Motion, Ray, RayHit, Result, Shape, Touch, Transform, Vec3, check, geometry, math,
    parallel,
};

/// Which bodies a query sees. By default, all but sensors.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Filter<'a> {
    /// It sees the bodies that meet these.
    pub groups: Groups,
    /// Bodies to pass over.
    pub ignore: &'a [BodyId],
    /// Whether it sees sensors.
    pub sensors: bool,
    /// Whether it sees dynamic bodies, awake or asleep.
    pub dynamic: bool,
    /// Whether it sees static, kinematic and inactive bodies.
    pub unmoved: bool,
}

impl Default for Filter<'_> {
    fn default() -> Self {
        Self { groups: Groups::ALL, ignore: &[], sensors: false, dynamic: true, unmoved: true }
    }
}

impl<'a> Filter<'a> {
    /// Sees all but sensors.
    pub fn new() -> Self {
        Self::default()
    }

    kke_core::setters! {
        with_groups => groups: Groups,
        with_ignore => ignore: &'a [BodyId],
        with_sensors => sensors: bool,
        with_dynamic => dynamic: bool,
        with_unmoved => unmoved: bool,
    }

    pub(crate) fn sees(&self, body: &Body) -> bool {
        let sees_its_kind = if body.motion == Motion::Dynamic { self.dynamic } else { self.unmoved };
        sees_its_kind
            && (self.sensors || !body.is_sensor)
            && self.groups.meets(body.groups)
            && !self.ignore.contains(&body.id)
    }
}

/// Where a moving shape first touches a body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ShapeHit {
    /// What it touches.
    pub body: BodyId,
    /// The share of its travel that it gets through, from 0 to 1.
    pub share: f32,
    /// On the body, in world space, in metres.
    pub point: Vec3,
    /// A unit vector out of the body.
    pub normal: Vec3,
}

kke_core::store!(ShapeHit { body, share, point, normal });

impl RigidWorld {
    /// The nearest surface along a ray, from outside or inside. Sensors let it through.
    pub fn raycast(&self, ray: &Ray) -> Option<RayHit> {
        self.raycast_with(ray, &Filter::new())
    }

    /// The nearest surface along a ray, of the bodies that both the ray and the filter accept.
    pub fn raycast_with(&self, ray: &Ray, filter: &Filter<'_>) -> Option<RayHit> {
        let mut nearest: Option<RayHit> = None;
        for tree in self.broad.trees().into_iter().filter(|_| ray.is_valid()) {
            let reach = nearest.map_or(ray.max_distance, |hit| hit.distance);
            tree.sweep(&Aabb::new(ray.origin, ray.origin), ray.direction, reach, |slot, reach| {
                let body = &self.bodies[slot as usize];
                if !filter.sees(body) || !ray.accepts(AnyBody::Rigid(body.id), body.groups) {
                    return reach;
                }
                let (origin, direction) =
                    (body.local_point(ray.origin.as_dvec3()), math::unrotate(body.rotation, ray.direction));
                let Some(hit) = geometry::raycast(&body.shape, origin, direction, reach) else { return reach };
                nearest = Some(RayHit::new(
                    ray,
                    AnyBody::Rigid(body.id),
                    hit.distance,
                    math::rotate(body.rotation, hit.normal),
                ));
                hit.distance
            });
        }
        nearest
    }

    /// Casts many rays, in parallel, and replaces `hits` by one answer for each.
    pub fn raycast_batch(&self, rays: &[Ray], filter: &Filter<'_>, hits: &mut Vec<Option<RayHit>>) {
        hits.clear();
        hits.resize(rays.len(), None);
        parallel::for_each(hits, 128, |index, hit| *hit = self.raycast_with(&rays[index], filter));
    }

    /// Moves a shape from `start` along `travel`, without turning, to the first body in its way.
    ///
    /// A body that it starts on or in stops it only if the travel leads further in. The shape may not be a half-space,
    /// mesh or height field.
    pub fn cast_shape(
        &self,
        shape: &Shape,
        start: impl Into<Transform>,
        travel: impl Into<Vec3>,
        filter: &Filter<'_>,
    ) -> Result<Option<ShapeHit>> {
        let (start, travel) = (checked_probe(shape, start.into())?, travel.into());
        check::point("travel", travel)?;
        Ok(self.sweep(&mut Collider::default(), shape, &start, travel, 0.0, filter))
    }

    /// Appends the bodies that a placed shape overlaps. The shape may not be a half-space, mesh or height field.
    pub fn overlaps(
        &self,
        shape: &Shape,
        place: impl Into<Transform>,
        filter: &Filter<'_>,
        found: &mut Vec<BodyId>,
    ) -> Result<()> {
        let (place, mut collider) = (checked_probe(shape, place.into())?, Collider::default());
        self.for_each_near(&bounds::tight(shape, &place), |body| {
            if filter.sees(body) && collider.overlap(&body.encounter(shape, &place, Vec3::ZERO)) {
                found.push(body.id);
            }
        });
        Ok(())
    }

    /// Appends the bodies whose bounds touch `bounds`.
    pub fn bodies_in(&self, bounds: &Aabb, filter: &Filter<'_>, found: &mut Vec<BodyId>) {
        self.for_each_near(bounds, |body| {
            if filter.sees(body) && body.bounds().overlaps(bounds) {
                found.push(body.id);
            }
        });
    }

    /// Appends the points at which a body touches others, or nearly does, whether it is awake or asleep.
    pub fn touches(&self, body: BodyId, found: &mut Vec<Touch>) -> Result<()> {
        let (body, mut collider) = (self.body(body)?, Collider::default());
        self.for_each_near(&body.bounds().grown(body.margin()), |other| {
            let slots = [body, other].map(|body| body.id.index() as Slot);
            if other.id == body.id
                || body.is_sensor
                || other.is_sensor
                || !pairs::can_meet(body, other)
                || self.joints.shields(slots)
            {
                return;
            }
            let is_second = pairs::is_larger(other, body);
            let (a, b) = if is_second { (other, body) } else { (body, other) };
            let encounter = Encounter { a: &a.shape, b: &b.shape, pose: a.relative(b).0, travel: Vec3::ZERO };
            touch::for_each_point(
                &mut collider,
                &encounter,
                &a.transform(),
                b.margin(),
                |ContactPoint { point, normal, gap }| {
                    let (point, normal) = if is_second { (point, normal) } else { (point - normal * gap, -normal) };
                    found.push(Touch::new(other.id, point, normal, gap));
                },
            );
        });
        Ok(())
    }

    /// Visits the bodies whose padded boxes touch `bounds`.
    pub(crate) fn for_each_near(&self, bounds: &Aabb, mut visit: impl FnMut(&Body)) {
        for tree in self.broad.trees() {
            tree.overlapping(bounds, |slot| visit(&self.bodies[slot as usize]));
        }
    }

    /// A cast that stops `skin` metres short.
    pub(crate) fn sweep(
        &self,
        collider: &mut Collider,
        shape: &Shape,
        start: &Transform,
        travel: Vec3,
        skin: f32,
        filter: &Filter<'_>,
    ) -> Option<ShapeHit> {
        let (bounds, mut first) = (bounds::tight(shape, start).grown(skin + 1e-3), None::<ShapeHit>);
        for tree in self.broad.trees() {
            tree.sweep(&bounds, travel, first.map_or(1.0, |hit| hit.share), |slot, reach| {
                let body = &self.bodies[slot as usize];
                let impact =
                    filter.sees(body).then(|| collider.cast(&body.encounter(shape, start, travel), skin)).flatten();
                let Some(impact) = impact.filter(|impact| impact.time <= reach) else { return reach };
                let place = body.transform();
                first = Some(ShapeHit {
                    body: body.id,
                    share: impact.time,
                    point: place.point(impact.point),
                    normal: place.vector(impact.normal),
                });
                impact.time
            });
        }
        first
    }
}

impl Body {
    /// A shape that is placed, and travels, in world space, as this body sees it.
    pub(crate) fn encounter<'a>(&'a self, shape: &'a Shape, place: &Transform, travel: Vec3) -> Encounter<'a> {
        let rotation = math::compose(math::conjugate(self.rotation), place.rotation);
        let pose = Transform::new(self.local_point(place.position.as_dvec3()), rotation);
        Encounter { a: &self.shape, b: shape, pose, travel: math::unrotate(self.rotation, travel) }
    }
}
