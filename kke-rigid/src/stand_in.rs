//! What the world keeps for each character, so that it and the deformables of another engine can meet.
//!
//! The character sees their faces as it sees a mesh. They meet a capsule with its mass, and it follows that capsule.

use kke_core::{Aabb, CharacterModel, CharacterMotion, Result, SoftFace, Vec3, check};

/// What a character was doing when it last described itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stance {
    Airborne,
    /// On something rigid.
    Standing,
    /// The same, and walking into a deformable.
    Pushing,
    /// On a deformable.
    Sinking,
}

#[derive(Clone, Debug)]
pub(crate) struct StandIn {
    pub model: CharacterModel,
    pub stance: Stance,
    /// Of the world's last step, until the character has taken it in.
    pub motion: CharacterMotion,
    pub faces: Vec<SoftFace>,
}

impl StandIn {
    pub fn shift_origin(&mut self, offset: Vec3) {
        self.model.transform.position -= offset;
        self.model.reach = Aabb::new(self.model.reach.min - offset, self.model.reach.max - offset);
        self.faces.iter_mut().flat_map(|face| &mut face.corners).for_each(|corner| *corner -= offset);
    }

    pub fn validate(&self) -> Result<()> {
        let CharacterMotion { shift, velocity, impulse } = self.motion;
        [shift, velocity, impulse].into_iter().try_for_each(|part| check::vector("a character's motion", part))?;
        self.faces.iter().flat_map(|face| face.corners).try_for_each(|at| check::vector("a deformable's corner", at))
    }
}
