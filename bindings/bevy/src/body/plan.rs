//! Reading an entity and its descendants as the body that they describe.
//!
//! kke has one material, one set of groups and one sensor flag for each body. So colliders are merged into one body
//! only where they must move as one. Those of a static body, and sensors, each get a body of their own.

use super::components::*;
use crate::collider::{Collider, Shapes, is_convex, is_same, placed};
use crate::convert::{Pose, ToKke};
use crate::hierarchy::{Frame, Hierarchy, Role};
use crate::{CollisionEventsEnabled, PhysicsError};
use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::math::Affine3A;
use bevy::prelude::*;
use kke::core::{BodyDef, Groups, MassProperties, Material, Motion, Shape};

/// A body with no collider is a ball of this radius in metres and this mass in kg, which meets nothing.
const BARE_BODY: (f32, f32) = (0.1, 1.0);

/// What a collider may have, or else take from its body.
#[derive(QueryData)]
struct ColliderComponents {
    collider: Option<&'static Collider>,
    is_sensor: Has<Sensor>,
    reports: Has<CollisionEventsEnabled>,
    material: Option<&'static PhysicsMaterial>,
    density: Option<&'static Density>,
    friction: Option<&'static Friction>,
    restitution: Option<&'static Restitution>,
    groups: Option<&'static CollisionGroups>,
    surface_velocity: Option<&'static SurfaceVelocity>,
    one_way: Option<&'static OneWay>,
}

/// What only a whole body has.
#[derive(QueryData)]
struct BodyComponents {
    mass: Option<&'static Mass>,
    center: Option<&'static CenterOfMass>,
    linear_damping: Option<&'static LinearDamping>,
    angular_damping: Option<&'static AngularDamping>,
    rolling_resistance: Option<&'static RollingResistance>,
    gravity_scale: Option<&'static GravityScale>,
    locked_axes: Option<&'static LockedAxes>,
    is_asleep: Has<Sleeping>,
    stays_awake: Has<SleepingDisabled>,
    triangles: Option<&'static TriangleMaterials>,
}

/// Whether an entity has a body of its own.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Membership {
    Own { motion: Motion, owner: Entity },
    MergedInto(Entity),
    None,
}

#[derive(Clone)]
pub(super) struct ColliderPart {
    pub entity: Entity,
    shape: Shape,
    /// In the body's frame.
    place: Affine3A,
    density: f32,
    /// Its own, if it is on a child.
    mass: Option<f32>,
}

impl PartialEq for ColliderPart {
    fn eq(&self, other: &Self) -> bool {
        (self.entity, self.place, self.density, self.mass) == (other.entity, other.place, other.density, other.mass)
            && is_same(&self.shape, &other.shape)
    }
}

/// All that decides a body's shape and mass, in a form that is quick to compare.
#[derive(Clone, PartialEq)]
pub(super) struct Solid {
    pub colliders: Vec<ColliderPart>,
    mass: Option<f32>,
    center: Option<Vec3>,
    /// They last as long as the shape does.
    pub triangles: Option<TriangleMaterials>,
}

impl Solid {
    /// The shape, its mass, and the collider that each of its convex parts comes from.
    pub fn build(&self, motion: Motion) -> Result<(Shape, MassProperties, Vec<Entity>), PhysicsError> {
        let (mut parts, mut entities, mut masses) = (Vec::new(), Vec::new(), Vec::new());
        for collider in &self.colliders {
            if matches!(motion, Motion::Dynamic | Motion::Inactive) && !is_convex(&collider.shape) {
                const WHY: &str = "triangles and half-spaces cannot be dynamic: use Collider::hulls_of_meshes";
                return Err(PhysicsError::Unsupported(WHY));
            }
            Material::STONE.with_density(collider.density).validate()?;
            let own = placed(&collider.shape, collider.place)?;
            let mass = own.iter().map(|(pose, shape)| shape.mass_properties(collider.density).transformed(pose));
            masses.push(weighing(MassProperties::combined(mass), collider.mass)?);
            entities.extend(own.iter().map(|_| collider.entity));
            parts.extend(own);
        }
        let (shape, mut mass) = match &parts[..] {
            [] => {
                let ball = BodyDef::new(Shape::sphere(BARE_BODY.0)).with_mass(BARE_BODY.1);
                (ball.shape.clone(), ball.mass_properties())
            }
            [(pose, shape)] if *pose == Pose::IDENTITY => (shape.clone(), masses[0]),
            _ => (Shape::compound(parts)?, MassProperties::combined(masses)),
        };
        if is_convex(&shape) {
            mass = weighing(mass, self.mass)?;
            mass.center = self.center.map_or(mass.center, Vec3::to_kke);
            mass.validate()?;
        }
        Ok((shape, mass, entities))
    }
}

fn weighing(spread: MassProperties, mass: Option<f32>) -> kke::core::Result<MassProperties> {
    let Some(mass) = mass.filter(|_| spread.mass > 0.0) else { return Ok(spread) };
    let scaled = spread.scaled(mass / spread.mass);
    scaled.validate().map(|()| scaled)
}

/// A body as the components describe it. The definition's shape and mass are left for [`Solid::build`].
#[derive(Clone)]
pub(super) struct Plan {
    pub owner: Entity,
    pub solid: Solid,
    pub def: BodyDef,
    pub surface_velocity: Vec3,
    pub one_way: Option<Vec3>,
}

#[derive(SystemParam)]
pub(crate) struct Planner<'w, 's> {
    pub(super) hierarchy: Hierarchy<'w, 's>,
    shapes: Res<'w, Shapes>,
    colliders: Query<'w, 's, ColliderComponents, With<Transform>>,
    bodies: Query<'w, 's, BodyComponents, With<Transform>>,
}

impl Planner<'_, '_> {
    pub(super) fn membership(&self, entity: Entity) -> Result<Membership, PhysicsError> {
        let own = |motion, owner| Ok(Membership::Own { motion, owner });
        let Ok(components) = self.colliders.get(entity) else { return Ok(Membership::None) };
        let is_sensor = |entity| self.colliders.get(entity).is_ok_and(|it| it.is_sensor);
        let can_merge = |entity| self.colliders.get(entity).is_ok_and(|it| it.collider.is_none_or(Collider::is_convex));
        match self.hierarchy.owner(entity) {
            Some((owner, Role::Body(body))) if owner == entity => own(body.into(), entity),
            _ if components.collider.is_none() => Ok(Membership::None),
            None => own(Motion::Static, entity),
            Some((owner, Role::Body(RigidBody::Static))) => {
                own(Motion::Static, if components.is_sensor { entity } else { owner })
            }
            Some((owner, _)) if owner != entity && components.is_sensor && !is_sensor(owner) => {
                own(Motion::Kinematic, entity)
            }
            Some((owner, Role::Body(RigidBody::Kinematic))) if !can_merge(entity) || !can_merge(owner) => {
                own(Motion::Kinematic, owner)
            }
            Some((owner, Role::Body(_))) => Ok(Membership::MergedInto(owner)),
            Some((_, Role::Ragdoll)) => Ok(Membership::None),
            Some(_) => Err(PhysicsError::Unsupported(
                "a Breakable, a Deformable or a Character has its own shape, and takes only children that are sensors",
            )),
        }
    }

    /// The entities whose colliders make up a body, each with its place in the body's frame.
    pub(super) fn members(&self, entity: Entity) -> Vec<(Entity, Frame)> {
        let takes_children = matches!(self.hierarchy.role(entity), Some(Role::Body(body)) if body != RigidBody::Static);
        let enters = |child| takes_children && self.hierarchy.role(child).is_none_or(|role| role == Role::Collider);
        let mut members = self.hierarchy.walk(entity, Frame::stretched(self.hierarchy.frame(entity).stretch), enters);
        members.retain(|&(member, _)| {
            let is_ours =
                member == entity || self.membership(member).is_ok_and(|it| it == Membership::MergedInto(entity));
            is_ours && self.colliders.get(member).is_ok_and(|it| it.collider.is_some())
        });
        members
    }

    /// `None` if a collider's meshes have not given it a shape.
    pub(super) fn plan(
        &self,
        entity: Entity,
        (motion, owner): (Motion, Entity),
        members: &[(Entity, Frame)],
    ) -> Result<Option<Plan>, PhysicsError> {
        let frame = self.hierarchy.frame(entity);
        frame.validate()?;
        let Ok(body) = self.bodies.get(entity) else { return Ok(None) };
        let mut def = BodyDef::new(Shape::sphere(BARE_BODY.0)).with_motion(motion).with_transform(frame.pose());

        let (mut colliders, mut groups) = (Vec::new(), Vec::new());
        for &(member, place) in members {
            place.validate()?;
            let Some(collider) = self.colliders.get(member).ok().and_then(|it| it.collider) else { continue };
            let Some(shape) = self.shapes.of(member, collider)? else { return Ok(None) };
            let sources = Vec::from_iter(self.colliders.iter_many([member, entity, owner]));
            let density = sources.iter().find_map(|it| it.density.map(|it| it.0).or(it.material.map(|it| it.density)));
            let density = density.unwrap_or(def.material.density);
            let mass = self.bodies.get(member).ok().and_then(|it| it.mass).filter(|_| member != entity).map(|it| it.0);
            colliders.push(ColliderPart { entity: member, shape, place: place.affine(), density, mass });
            groups.push(CollisionGroups::or_all(sources.iter().find_map(|it| it.groups)));
        }

        let sources = [entity, owner].into_iter().chain(members.iter().map(|&(member, _)| member));
        let sources = Vec::from_iter(self.colliders.iter_many(sources));
        let material = sources.iter().find_map(|it| it.material).map_or(def.material, |it| it.0);
        def.material = material
            .with_friction(sources.iter().find_map(|it| it.friction).map_or(material.friction, |it| it.0))
            .with_restitution(sources.iter().find_map(|it| it.restitution).map_or(material.restitution, |it| it.0));
        def.groups = groups.first().copied().unwrap_or(Groups::NONE);
        if groups.iter().any(|&of_collider| of_collider != def.groups) {
            return Err(PhysicsError::Unsupported("the colliders of a moving body must all have the same groups"));
        }
        def.sensor = sources.iter().any(|it| it.is_sensor);
        def.reports_contacts = sources.iter().any(|it| it.reports);
        def.linear_damping = body.linear_damping.map_or(def.linear_damping, |it| it.0);
        def.angular_damping = body.angular_damping.map_or(def.angular_damping, |it| it.0);
        def.rolling_resistance = body.rolling_resistance.map_or(def.rolling_resistance, |it| it.0);
        def.gravity_scale = body.gravity_scale.map_or(def.gravity_scale, |it| it.0);
        def.locked_axes = body.locked_axes.copied().unwrap_or_default().into();
        (def.asleep, def.can_sleep, def.user_data) = (body.is_asleep, !body.stays_awake, entity.to_bits());

        let (mass, center) = (body.mass.map(|it| it.0), body.center.map(|it| frame.stretch * it.0));
        Ok(Some(Plan {
            owner,
            solid: Solid { colliders, mass, center, triangles: body.triangles.cloned() },
            def,
            surface_velocity: sources.iter().find_map(|it| it.surface_velocity).map_or(Vec3::ZERO, |it| it.0),
            one_way: sources.iter().find_map(|it| it.one_way).map(|it| it.0),
        }))
    }
}
