//! The resource that holds the world, and the step.

use crate::PhysicsError;
use crate::convert::ToKke;
use crate::error::Reporter;
use crate::links::Links;
use bevy::prelude::*;
use kke::core::{AnyBody, PhysicsWorld};

/// Gravity, in m/s². Default: 9.81 down Y.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Deref, DerefMut, Reflect)]
#[reflect(Resource, Default)]
pub struct Gravity(pub Vec3);

impl Default for Gravity {
    fn default() -> Self {
        Self(Vec3::NEG_Y * 9.81)
    }
}

/// The simulation: ask it what is where, push and damage things, pause it, or take a snapshot.
///
/// Components reach it at the start of each step, so an entity that was just spawned is not in it yet.
#[derive(Resource, Default)]
pub struct Physics {
    pub(crate) world: kke::World,
    pub(crate) links: Links,
    is_paused: bool,
    is_step_owed: bool,
    /// Whether this run of the schedule lets time pass.
    pub(crate) is_stepping: bool,
    /// In seconds. It is the same in whichever schedule the step is taken.
    pub(crate) step_length: f32,
}

impl Physics {
    /// Stops time. Bodies still come, go and are teleported, and queries still answer.
    pub fn pause(&mut self) {
        self.is_paused = true;
    }

    /// Lets time pass again.
    pub fn unpause(&mut self) {
        self.is_paused = false;
    }

    /// Whether time is stopped.
    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// Takes the next step even though it is paused.
    pub fn step_once(&mut self) {
        self.is_step_owed = true;
    }

    /// kke's own world, for statistics, the state hash and whatever has no method here.
    pub fn world(&self) -> &kke::World {
        &self.world
    }

    /// kke's own world, for budgets, settings and fields. Do not step it, or remove what an entity stands for.
    pub fn world_mut(&mut self) -> &mut kke::World {
        &mut self.world
    }

    /// kke's handle of an entity's body. That of a prop is its heaviest piece, and that of a ragdoll its pelvis.
    pub fn body(&self, entity: Entity) -> Result<AnyBody, PhysicsError> {
        self.links.body_of(&self.world, entity).ok_or(PhysicsError::NotInWorld { entity, expected: "a body" })
    }

    /// The entity that one of kke's bodies stands for.
    pub fn entity(&self, body: impl Into<AnyBody>) -> Option<Entity> {
        self.links.part_of(&self.world, body.into()).map(|part| part.entity)
    }
}

pub(crate) fn decide_to_step(mut physics: ResMut<Physics>, time: Res<Time<Fixed>>) {
    physics.step_length = time.timestep().as_secs_f32();
    physics.is_stepping = std::mem::take(&mut physics.is_step_owed) || !physics.is_paused;
}

pub(crate) fn is_stepping(physics: Res<Physics>) -> bool {
    physics.is_stepping
}

pub(crate) fn push_gravity(mut physics: ResMut<Physics>, gravity: Res<Gravity>, mut reporter: Reporter) {
    if physics.links.gravity != *gravity
        && reporter.check(Entity::PLACEHOLDER, physics.world.set_gravity(gravity.to_kke())).is_some()
    {
        physics.links.gravity = *gravity;
    }
}

pub(crate) fn step(mut physics: ResMut<Physics>, mut reporter: Reporter) {
    let dt = physics.step_length;
    // A step that failed has left the events of the last one, which must not be read twice.
    physics.is_stepping = reporter.check(Entity::PLACEHOLDER, physics.world.step(dt)).is_some();
}
