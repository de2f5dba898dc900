//! What a host's character controller and the deformables tell each other.

use crate::{Aabb, BodyId, Quat, Shape, SoftBodyId, Transform, Vec3};

/// A character as deformables are to meet it in the next step: with a mass, and unable to turn.
#[derive(Clone, Debug)]
pub struct CharacterModel {
    /// The kinematic body that stands in for it among the rigid bodies.
    pub body: BodyId,
    /// Its capsule.
    pub shape: Shape,
    /// Where that is as the step begins.
    pub transform: Transform,
    /// In kg.
    pub mass: f32,
    /// In m/s.
    pub velocity: Vec3,
    /// What holds it while it stands on something rigid.
    pub legs: Option<Legs>,
    /// All that it may touch in the step after.
    pub reach: Aabb,
}

/// Three motors that hold a character to a velocity.
#[derive(Clone, Copy, Debug)]
pub struct Legs {
    /// In m/s.
    pub velocity: Vec3,
    /// Turns X, Y and Z into the motors' axes.
    pub axes: Quat,
    /// The most that each exerts, in N.
    pub forces: Vec3,
}

/// What a step among the deformables did to a [`CharacterModel`].
#[derive(Clone, Copy, Debug, Default)]
pub struct CharacterMotion {
    /// How far it went, in metres.
    pub shift: Vec3,
    /// How it moves now, in m/s.
    pub velocity: Vec3,
    /// What deformables gave it, in N·s.
    pub impulse: Vec3,
}

/// A triangle of a deformable's outside.
#[derive(Clone, Copy, Debug)]
pub struct SoftFace {
    /// The deformable.
    pub body: SoftBodyId,
    /// Of all of it, in kg; infinite if it is pinned.
    pub mass: f32,
    /// Of its frame, where the character is, in m/s.
    pub velocity: Vec3,
    /// In world space, anticlockwise from outside.
    pub corners: [Vec3; 3],
}
