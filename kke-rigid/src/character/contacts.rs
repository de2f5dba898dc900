//! What a character stands on, and what pushes it.

use kke_core::{BodyId, SoftBodyId, Vec3};

/// What a character stands on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ground {
    /// The body. On a deformable it is the character's own.
    pub body: BodyId,
    /// The deformable, if that is what it stands on.
    pub deformable: Option<SoftBodyId>,
    /// Where the capsule touches it, in world space, in metres.
    pub point: Vec3,
    /// The unit normal of the surface there.
    pub normal: Vec3,
}

/// A blow from a moving body that a character took.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Push {
    /// The body.
    pub body: BodyId,
    /// On the body, in world space, in metres.
    pub point: Vec3,
    /// What the character received, in N·s. The body received the opposite.
    pub impulse: Vec3,
}
