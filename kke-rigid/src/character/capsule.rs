//! What a character's capsule finds around it.

use super::contacts::Ground;
use super::def::CharacterDef;
use super::faces::{self, Faces};
use crate::body::Body;
use crate::bounds;
use crate::collide::CollisionContext;
use crate::query::{self, BodyPoint, Filter, Queries, ShapeHit};
use kke_core::{Aabb, BodyId, Motion, Ray, Shape, Transform, Vec3, Velocity, math};

/// A thing under this share of the character's mass and over this many metres high is pushed, and not climbed. It would
/// be shot out from under the foot.
const FLIMSY: (f32, f32) = (0.125, 0.1);
/// Heights and slopes that are just at their limit count as within it.
pub(super) const TOLERANCE: f32 = 2e-3;

/// The capsule for feet at `feet`. With its skin it has the definition's radius and `height`.
pub(super) fn shape_at(def: &CharacterDef, height: f32, feet: Vec3) -> (Shape, Transform) {
    let shape = Shape::capsule(0.5 * height - def.radius, def.radius - def.skin());
    (shape, Transform::new(feet + def.up * (0.5 * height), math::arc(Vec3::Y, def.up)))
}

pub(super) struct Capsule<'a> {
    pub def: &'a CharacterDef,
    pub height: f32,
    /// The character's own body, and the one that is carrying it.
    pub ignore: [BodyId; 2],
    pub faces: Faces<'a>,
    /// Whether casts meet the bodies that are moving.
    pub sees_moving: bool,
    queries: Queries<'a>,
    context: &'a mut CollisionContext,
    shape: Shape,
    /// The capsule's frame when the feet are at the origin.
    place: Transform,
    /// Around it and its skin there.
    bounds: Aabb,
    /// The cosine of the steepest slope that it stands on.
    steepest: f32,
}

impl<'a> Capsule<'a> {
    pub fn new(
        def: &'a CharacterDef,
        height: f32,
        faces: Faces<'a>,
        queries: Queries<'a>,
        context: &'a mut CollisionContext,
    ) -> Self {
        let ((shape, place), steepest) = (shape_at(def, height, Vec3::ZERO), libm::cosf(def.max_slope + TOLERANCE));
        Self {
            def,
            height,
            ignore: [faces.own_body; 2],
            faces,
            sees_moving: true,
            queries,
            context,
            place,
            bounds: bounds::tight(&shape, &place).grown(def.skin()),
            shape,
            steepest,
        }
    }

    /// Finds the bodies that a walk of `distance` from `feet` can meet, which speeds up its queries.
    pub fn look_around(&mut self, feet: Vec3, distance: f32) {
        let CharacterDef { up, radius, step_height, snap_distance, groups, .. } = *self.def;
        let bounds =
            self.bounds_at(feet).swept(up * (step_height + radius)).swept(up * -snap_distance.max(step_height));
        let filter = Filter::new().with_groups(groups).with_ignore(&self.ignore[..1]);
        self.queries = self.queries.around(bounds.grown(distance + 0.5 * radius), &filter);
    }

    pub fn cast(&mut self, feet: Vec3, travel: Vec3) -> Option<ShapeHit> {
        let (start, filter) =
            (self.place_at(feet), Filter::new().with_groups(self.def.groups).with_ignore(&self.ignore));
        let skin = self.def.skin();
        let rigid = self.queries.sweep(&self.bounds_at(feet), travel, &filter, |body, limit| {
            if !self.sees_moving && body.velocity != Velocity::ZERO {
                return None;
            }
            let hit = query::cast_at(self.context, body, &self.shape, &start, travel, skin, limit)?;
            let passes = body.is_one_way()
                && (!body.is_solid_towards(hit.normal)
                    || query::nearest_on(self.context, body, &self.shape, &start, 0.0).is_some());
            (!passes).then_some(hit)
        });
        let soft = self.faces.cast(&self.shape, &start, travel, skin);
        soft.filter(|soft| rigid.is_none_or(|rigid| soft.share < rigid.share)).or(rigid)
    }

    /// Casts against each body nearby for which `travel` gives one, and visits the hits.
    pub fn cast_at_each(
        &mut self,
        feet: Vec3,
        reach: f32,
        travel: impl Fn(&Body) -> Option<Vec3>,
        mut visit: impl FnMut(&Body, ShapeHit),
    ) {
        let (start, filter) =
            (self.place_at(feet), Filter::new().with_groups(self.def.groups).with_ignore(&self.ignore));
        self.queries.for_each_near(&self.bounds_at(feet).grown(reach), |body| {
            if let Some(travel) = travel(body).filter(|_| filter.sees(body))
                && let Some(hit) = query::cast_at(self.context, body, &self.shape, &start, travel, self.def.skin(), 1.0)
            {
                visit(body, hit);
            }
        });
    }

    /// The point of any heavy or fixed body that is furthest inside the skin, by more than `tolerance`.
    pub fn deepest_overlap(&mut self, feet: Vec3, tolerance: f32) -> Option<BodyPoint> {
        let (place, filter) =
            (self.place_at(feet), Filter::new().with_groups(self.def.groups).with_ignore(&self.ignore));
        let mut deepest =
            self.faces.nearest(&self.shape, &place, self.def.skin() - self.def.soft_slop().max(tolerance));
        self.queries.for_each_near(&self.bounds_at(feet), |body| {
            // Something light is pushed out by the character's own body instead.
            if filter.sees(body)
                && !body.is_one_way()
                && !(body.is_dynamic() && body.mass.mass < self.def.least_pushing_mass())
            {
                let reach = deepest.map_or(self.def.skin() - tolerance, |found| found.distance);
                deepest = query::nearest_on(self.context, body, &self.shape, &place, reach).or(deepest);
            }
        });
        deepest
    }

    /// The same for the kinematic bodies that move, but for `platform`, where they will be in `dt` seconds.
    pub fn deepest_overlap_ahead(&mut self, feet: Vec3, platform: Option<BodyId>, dt: f32) -> Option<BodyPoint> {
        let (place, filter) =
            (self.place_at(feet), Filter::new().with_groups(self.def.groups).with_ignore(&self.ignore));
        let mut deepest: Option<BodyPoint> = None;
        self.queries.for_each_awake_near(&self.bounds_at(feet), |body| {
            let moves = body.motion == Motion::Kinematic && body.velocity != Velocity::ZERO;
            if moves && Some(body.id) != platform && filter.sees(body) && !body.is_one_way() {
                // It meets the body as it is now, from where the body's motion would bring it here.
                let seen = Transform::new(place.position + travel_of(body, place.position, -dt), place.rotation);
                let reach = deepest.map_or(0.98 * self.def.skin(), |found| found.distance);
                deepest = query::nearest_on(self.context, body, &self.shape, &seen, reach).or(deepest);
            }
        });
        deepest
    }

    pub fn is_walkable(&self, normal: Vec3) -> bool {
        self.def.up.dot(normal) >= self.steepest
    }

    /// Whether a step is too light and too high to be climbed from `feet`.
    pub fn is_flimsy(&self, step: &Ground, feet: Vec3) -> bool {
        let body = self.queries.bodies.at(step.body.index() as _);
        let face = faces::under(self.faces.list, step);
        let mass = face.map_or(if body.is_dynamic() { body.mass.mass } else { f32::INFINITY }, |face| face.mass);
        mass < FLIMSY.0 * self.def.mass && self.def.up.dot(step.point - feet) > FLIMSY.1
    }

    /// What was hit, as ground with this normal.
    pub fn as_ground(&self, hit: &ShapeHit, normal: Vec3) -> Ground {
        Ground { body: hit.body, deformable: self.faces.of(hit).map(|face| face.body), point: hit.point, normal }
    }

    /// The ground at a hit from above, if it can be stood on. `stride` is how it came there, if that was on foot.
    pub fn ground_at(&self, feet: Vec3, hit: &ShapeHit, stride: Option<Vec3>) -> Option<Ground> {
        let ground = |normal| self.as_ground(hit, normal);
        if self.is_walkable(hit.normal) {
            return Some(ground(hit.normal));
        }
        // On the edge of a step the capsule's own normal is steep, and the tread behind the edge is what counts.
        let CharacterDef { up, radius, step_height, .. } = *self.def;
        let tread = self.floor_behind(hit.point, feet).filter(|_| up.dot(hit.normal) > 0.0)?;
        let inwards = -self.def.level(hit.normal).normalize_or_zero();
        let is_too_narrow = self.ray(hit.point + up * (step_height + TOLERANCE), inwards, radius / 3.0).is_some();
        // An edge with no floor beneath it is a ledge to fall from, unless the character is walking up onto it.
        let holds = stride.is_some_and(|stride| stride.dot(inwards) >= 0.0)
            || self.floor_under(feet + up * radius, radius + step_height).is_some();
        (holds && !is_too_narrow).then(|| ground(tread))
    }

    /// The normal of the walkable surface just behind a point that the capsule touches, if there is one.
    pub fn floor_behind(&self, point: Vec3, feet: Vec3) -> Option<Vec3> {
        let (up, skin) = (self.def.up, self.def.skin());
        let inwards = self.def.level(point - feet).normalize_or_zero() * (0.5 * skin);
        // Behind a corner, the surface may lie to one side.
        let offsets = [inwards, inwards + up.cross(inwards), inwards - up.cross(inwards)];
        offsets.into_iter().find_map(|offset| self.floor_under(point + offset + up * (3.0 * skin), 6.0 * skin))
    }

    fn floor_under(&self, point: Vec3, depth: f32) -> Option<Vec3> {
        self.ray(point, -self.def.up, depth).filter(|&normal| self.is_walkable(normal))
    }

    /// The normal where a ray hits.
    fn ray(&self, origin: Vec3, direction: Vec3, length: f32) -> Option<Vec3> {
        let filter = Filter::new().with_groups(self.def.groups).with_ignore(&self.ignore);
        let ray = Ray::new(origin, direction).with_max_distance(length);
        let soft = self.faces.raycast(&ray);
        let rigid = self.queries.raycast(&ray.with_max_distance(soft.map_or(length, |hit| hit.0)), &filter);
        rigid.map(|hit| hit.normal).or(soft.map(|hit| hit.1))
    }

    fn bounds_at(&self, feet: Vec3) -> Aabb {
        Aabb::new(self.bounds.min + feet, self.bounds.max + feet)
    }

    fn place_at(&self, feet: Vec3) -> Transform {
        Transform::new(self.place.position + feet, self.place.rotation)
    }
}

/// How far a point of a body will move in `dt`.
pub(super) fn travel_of(body: &Body, point: Vec3, dt: f32) -> Vec3 {
    let arm = (point.as_dvec3() - body.center).as_vec3();
    body.velocity.linear * dt + (math::rotate(math::exp(body.velocity.angular * dt), arm) - arm)
}
