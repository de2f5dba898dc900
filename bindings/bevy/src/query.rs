//! Asking what is where.

use crate::convert::{ToBevy, ToKke, setters};
use crate::links::Part;
use crate::{Collider, CollisionGroups, Physics, PhysicsError};
use bevy::ecs::system::SystemParam;
use bevy::math::bounding::Aabb3d;
use bevy::prelude::*;
use kke::bridge::PieceId;
use kke::core::{AnyBody, BodyId, Ray};
use kke::fracture::Kind;
use kke::rigid::{Filter, ShapePart};
use std::ops::Deref;

/// How far past a deformable's surface a ray starts again when it passes over that body, in metres.
const RESTART_GAP: f32 = 1e-3;

/// Casts rays and shapes, by the [queries of `Physics`](Physics#queries).
///
/// A system that also pushes or damages things takes `ResMut<Physics>` in place of this, and not beside it.
#[derive(SystemParam)]
pub struct SpatialQuery<'w> {
    physics: Res<'w, Physics>,
}

impl Deref for SpatialQuery<'_> {
    type Target = Physics;

    fn deref(&self) -> &Physics {
        &self.physics
    }
}

/// What a query sees. By default, all but sensors.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpatialFilter {
    /// It sees the bodies that meet these.
    pub groups: CollisionGroups,
    /// Entities to pass over, with their pieces, limbs and colliders.
    pub excluded: Vec<Entity>,
    /// Whether it sees sensors.
    pub sensors: bool,
    /// Whether it sees dynamic bodies and deformables.
    pub dynamic: bool,
    /// Whether it sees static, kinematic and inactive bodies.
    pub unmoved: bool,
}

impl SpatialFilter {
    /// Passes over these entities, such as the shooter.
    pub fn excluding(entities: impl IntoIterator<Item = Entity>) -> Self {
        Self { excluded: entities.into_iter().collect(), ..default() }
    }

    setters! {
        with_groups => groups: CollisionGroups,
        with_sensors => sensors: bool,
        with_dynamic => dynamic: bool,
        with_unmoved => unmoved: bool,
    }

    fn ignoring<'a>(&self, bodies: &'a [BodyId]) -> Filter<'a> {
        let filter = Filter::new().with_groups(self.groups.into()).with_ignore(bodies);
        filter.with_sensors(self.sensors).with_dynamic(self.dynamic).with_unmoved(self.unmoved)
    }

    fn excludes(&self, part: Part) -> bool {
        self.excluded.contains(&part.entity) || self.excluded.contains(&part.owner)
    }
}

impl Default for SpatialFilter {
    fn default() -> Self {
        Self { groups: CollisionGroups::ALL, excluded: Vec::new(), sensors: false, dynamic: true, unmoved: true }
    }
}

/// A point on a surface that a query found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The collider, piece or ragdoll's bone. For a body that has no entity it is `Entity::PLACEHOLDER`.
    pub entity: Entity,
    /// The body, prop, deformable or ragdoll that it is a part of. For a thing of one part it is `entity` again.
    pub owner: Entity,
    /// How far the ray or the shape went, or how far away the point is, in metres.
    pub distance: f32,
    /// In world space.
    pub point: Vec3,
    /// A unit vector out of the surface.
    pub normal: Vec3,
    /// What a prop is made of there.
    pub kind: Option<Kind>,
    /// kke's handle of the body.
    pub body: AnyBody,
    pub(crate) piece: Option<PieceId>,
}

/// <span id="queries"></span>Queries. They see the world as the last step left it, and any damage done since.
impl Physics {
    /// The nearest surface along a ray, within `max_distance` metres, which may be infinite.
    pub fn cast_ray(&self, ray: Ray3d, max_distance: f32, filter: &SpatialFilter) -> Option<Hit> {
        let (mut ignored, mut start) = (Vec::new(), 0.0);
        loop {
            let rest = Ray::new(ray.get_point(start).to_kke(), ray.direction.to_kke());
            let (rest, accepted) = (rest.with_max_distance(max_distance - start), filter.ignoring(&ignored));
            let found = self.world.raycast_with(&rest, &accepted)?;
            let is_compound = self.colliders_of(found.body).is_some_and(|colliders| colliders.len() > 1);
            let part = is_compound.then(|| self.world.host().cast_ray(&rest, &accepted)).flatten().map(|it| it.part);
            let hit = self.hit(found.body, part, start + found.distance, found.point, found.normal);
            match found.body.rigid() {
                _ if !self.is_excluded(found.body, filter) => return Some(hit),
                Some(body) => ignored.push(body),
                None => start = (hit.distance + RESTART_GAP).next_up(),
            }
        }
    }

    /// Every surface of a rigid body or a prop that a ray crosses, on its way in and on its way out, nearest first.
    pub fn ray_hits(&self, ray: Ray3d, max_distance: f32, filter: &SpatialFilter) -> Vec<Hit> {
        let (ray, mut found) = (Ray::new(ray.origin.to_kke(), ray.direction.to_kke()), Vec::new());
        self.world.host().cast_ray_all(&ray.with_max_distance(max_distance), &filter.ignoring(&[]), &mut found);
        found.retain(|it| !self.is_excluded(it.body.into(), filter));
        found.iter().map(|it| self.hit(it.body.into(), Some(it.part), it.distance, it.point, it.normal)).collect()
    }

    /// Moves a convex shape from `start` along `travel`, without turning, to the first rigid body or prop in its way.
    pub fn cast_shape(
        &self,
        shape: &Collider,
        start: impl Into<Isometry3d>,
        travel: Vec3,
        filter: &SpatialFilter,
    ) -> Result<Option<Hit>, PhysicsError> {
        let (shape, start) = (shape.shape()?, start.into().to_kke());
        self.first_accepted(filter, |accepted| {
            let found = self.world.cast_shape(shape, start, travel.to_kke(), accepted)?;
            Ok(found.map(|it| self.hit(it.body.into(), Some(it.part), it.share * travel.length(), it.point, it.normal)))
        })
    }

    /// The nearest point on a rigid body or a prop, within `max_distance` metres. Inside one, the distance is negative.
    pub fn closest_point(
        &self,
        point: Vec3,
        max_distance: f32,
        filter: &SpatialFilter,
    ) -> Result<Option<Hit>, PhysicsError> {
        self.first_accepted(filter, |accepted| {
            let found = self.world.host().closest_point(point.to_kke(), max_distance, accepted)?;
            Ok(found.map(|it| self.hit(it.body.into(), Some(it.part), it.distance, it.point, it.normal)))
        })
    }

    /// The rigid bodies and pieces that a convex shape overlaps.
    pub fn overlaps(
        &self,
        shape: &Collider,
        place: impl Into<Isometry3d>,
        filter: &SpatialFilter,
    ) -> Result<Vec<Entity>, PhysicsError> {
        let mut found = Vec::new();
        self.world.overlaps(shape.shape()?, place.into().to_kke(), &filter.ignoring(&[]), &mut found)?;
        Ok(self.entities_of(&found, filter))
    }

    /// The rigid bodies and pieces whose bounds touch a box.
    pub fn bodies_in(&self, bounds: Aabb3d, filter: &SpatialFilter) -> Vec<Entity> {
        let mut found = Vec::new();
        self.world.bodies_in(&bounds.to_kke(), &filter.ignoring(&[]), &mut found);
        self.entities_of(&found, filter)
    }

    /// Asks again for as long as the answer is excluded. That needs no list of all that an entity owns.
    fn first_accepted(
        &self,
        filter: &SpatialFilter,
        ask: impl Fn(&Filter) -> kke::core::Result<Option<Hit>>,
    ) -> Result<Option<Hit>, PhysicsError> {
        let mut ignored = Vec::new();
        loop {
            let hit = ask(&filter.ignoring(&ignored))?;
            match hit.filter(|hit| self.is_excluded(hit.body, filter)).and_then(|hit| hit.body.rigid()) {
                Some(body) => ignored.push(body),
                None => return Ok(hit),
            }
        }
    }

    fn is_excluded(&self, body: AnyBody, filter: &SpatialFilter) -> bool {
        let is_aliased = |entity| self.links.aliases.get(entity).copied() == body.rigid() && body.rigid().is_some();
        let part = || self.links.part_of(&self.world, body);
        filter.excluded.iter().any(is_aliased)
            || !filter.excluded.is_empty() && part().is_some_and(|it| filter.excludes(it))
    }

    fn entities_of(&self, bodies: &[BodyId], filter: &SpatialFilter) -> Vec<Entity> {
        let accepted = bodies.iter().filter(|&&body| !self.is_excluded(body.into(), filter));
        accepted.filter_map(|&body| self.entity(body)).collect()
    }

    fn colliders_of(&self, body: AnyBody) -> Option<&[Entity]> {
        Some(&self.links.bodies.get(&self.links.parts.get(&body)?.entity)?.collider_of_part)
    }

    fn hit(
        &self,
        body: AnyBody,
        part: Option<ShapePart>,
        distance: f32,
        point: kke::core::Vec3,
        normal: kke::core::Vec3,
    ) -> Hit {
        let Part { entity, owner } = self.links.part_of(&self.world, body).unwrap_or(Part::whole(Entity::PLACEHOLDER));
        let index = if let Some(ShapePart::Compound { index, .. }) = part { index as usize } else { 0 };
        let entity = self.colliders_of(body).and_then(|colliders| colliders.get(index)).copied().unwrap_or(entity);
        let of_prop = self.world.piece_hit(&kke::core::RayHit::new(&Ray::new(point, -normal), body, 0.0, normal));
        let (kind, piece) = of_prop.map(|it| (it.kind, it.piece)).unzip();
        Hit { entity, owner, distance, point: point.to_bevy(), normal: normal.to_bevy(), kind, body, piece }
    }
}
