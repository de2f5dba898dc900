//! Pushing bodies.

use crate::convert::ToKke;
use crate::error::Reporter;
use crate::{Physics, PhysicsError};
use bevy::prelude::*;
use kke::core::{AnyBody, Vec3 as KkeVec3};

/// A push that acts in every step, until it is changed or removed. It is in the world's axes.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default)]
pub struct ExternalForce {
    /// Through the centre of mass, in N.
    pub force: Vec3,
    /// In N·m.
    pub torque: Vec3,
}

impl ExternalForce {
    /// A force with no torque.
    pub fn new(force: Vec3) -> Self {
        Self { force, torque: Vec3::ZERO }
    }
}

/// A kick that acts in the entity's next step, and is then set to zero. It is in the world's axes.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default)]
pub struct ExternalImpulse {
    /// Through the centre of mass, in N·s.
    pub impulse: Vec3,
    /// In N·m·s.
    pub angular: Vec3,
}

impl ExternalImpulse {
    /// An impulse with no spin.
    pub fn new(impulse: Vec3) -> Self {
        Self { impulse, angular: Vec3::ZERO }
    }
}

/// Pushes. The entity may be a body, one of its colliders, a prop, a piece, a deformable, or a ragdoll's bone.
impl Physics {
    /// Gives an entity an impulse in N·s, at a point in world space. It acts at once.
    pub fn apply_impulse_at(&mut self, entity: Entity, impulse: Vec3, point: Vec3) -> Result<(), PhysicsError> {
        Ok(self.world.apply_impulse_at(self.body(entity)?, impulse.to_kke(), point.to_kke())?)
    }

    /// Pushes an entity with a force in N, at a point in world space, throughout the next step.
    pub fn apply_force_at(&mut self, entity: Entity, force: Vec3, point: Vec3) -> Result<(), PhysicsError> {
        Ok(self.world.apply_force_at(self.body(entity)?, force.to_kke(), point.to_kke())?)
    }
}

fn kick(world: &mut kke::World, body: AnyBody, impulse: KkeVec3, angular: KkeVec3) -> kke::core::Result<()> {
    if let Some(body) = body.rigid() {
        return world.apply_impulse(body, impulse).and_then(|()| world.apply_angular_impulse(body, angular));
    }
    // At one point of a deformable it would poke a hole, so all of it is kicked.
    let mass = world.mass_properties(body)?.transformed(&world.transform(body)?);
    world.set_velocity(body, mass.kicked(world.velocity(body)?, impulse, angular))
}

pub(crate) fn apply(
    mut physics: ResMut<Physics>,
    forces: Query<(Entity, &ExternalForce)>,
    mut impulses: Query<(Entity, &mut ExternalImpulse)>,

    mut reporter: Reporter,
) {
    let dt = physics.step_length;
    for (entity, push) in forces.iter().filter(|(_, push)| **push != default()) {
        let (Ok(body), world) = (physics.body(entity), &mut physics.world) else { continue };
        let (force, torque) = (push.force.to_kke(), push.torque.to_kke());
        let pushed = match body.rigid() {
            Some(body) => world.apply_force(body, force).and_then(|()| world.apply_torque(body, torque)),
            None => kick(world, body, force * dt, torque * dt),
        };
        reporter.check(entity, pushed);
    }
    for (entity, mut push) in impulses.iter_mut().filter(|(_, push)| **push != default()) {
        let Ok(body) = physics.body(entity) else { continue };
        let ExternalImpulse { impulse, angular } = std::mem::take(&mut *push);
        reporter.check(entity, kick(&mut physics.world, body, impulse.to_kke(), angular.to_kke()));
    }
}
