//! Ropes, cloth and the wind.

use super::World;
use kke_core::{Aabb, BodyId, ClothId, Result, RigidHost, Tie, Vec3, Wind};
use kke_fem::{Cloth, ClothDef};
use kke_rigid::{JointId, Rope, RopeDef, RopeId};

/// Cloth and the wind.
impl<H: RigidHost> World<H> {
    /// Adds a cloth, with its ties.
    pub fn add_cloth(&mut self, def: &ClothDef) -> Result<ClothId> {
        self.bridge.add_cloth(def)
    }

    /// Removes a cloth, and wakes what it held.
    pub fn remove_cloth(&mut self, cloth: ClothId) -> Result<()> {
        self.bridge.remove_cloth(cloth)
    }

    /// Every cloth.
    pub fn cloths(&self) -> impl Iterator<Item = ClothId> {
        self.bridge.cloths()
    }

    /// A cloth, with its mesh and where that is.
    pub fn cloth(&self, cloth: ClothId) -> Result<&Cloth> {
        self.bridge.cloth(cloth)
    }

    /// Holds more of a cloth, where it is now.
    pub fn tie_cloth(&mut self, cloth: ClothId, tie: &Tie) -> Result<()> {
        self.bridge.tie_cloth(cloth, tie)
    }

    /// Lets go of a cloth's vertices that are held within bounds, and returns how many those were.
    pub fn untie_cloth(&mut self, cloth: ClothId, bounds: &Aabb) -> Result<usize> {
        self.bridge.untie_cloth(cloth, bounds)
    }

    /// Gives a cloth that has leashes the skinned position of each of its vertices, in world space, for the next step.
    pub fn set_cloth_skin(&mut self, cloth: ClothId, positions: &[Vec3]) -> Result<()> {
        self.bridge.cloth_mut(cloth)?.set_skin(positions)
    }

    /// The wind on cloth and ropes.
    pub fn wind(&self) -> Wind {
        self.bridge.wind()
    }

    /// Changes that wind, and wakes them.
    pub fn set_wind(&mut self, wind: Wind) -> Result<()> {
        self.bridge.set_wind(wind)
    }
}

/// Ropes.
impl World {
    /// Adds a rope, with its ties.
    pub fn add_rope(&mut self, def: &RopeDef) -> Result<RopeId> {
        self.host_mut().add_rope(def)
    }

    /// Removes a rope with all its strands, and lets go of what it held.
    pub fn remove_rope(&mut self, rope: RopeId) -> Result<()> {
        self.host_mut().remove_rope(rope)
    }

    /// Every rope.
    pub fn ropes(&self) -> impl Iterator<Item = RopeId> {
        self.host().ropes()
    }

    /// A rope, with its links.
    pub fn rope(&self, rope: RopeId) -> Result<&Rope> {
        self.host().rope(rope)
    }

    /// The rope that a body is a link of, if it is one.
    pub fn rope_of(&self, body: BodyId) -> Option<RopeId> {
        self.host().rope_of(body)
    }

    /// Replaces `segments` by the two ends of each link, in order. Where one does not start at the end of the one before,
    /// the rope has parted.
    pub fn rope_segments(&self, rope: RopeId, segments: &mut Vec<[Vec3; 2]>) -> Result<()> {
        self.host().rope_segments(rope, segments)
    }

    /// The most that any part of a rope bore in the last step, in N.
    pub fn rope_tension(&self, rope: RopeId) -> Result<f32> {
        self.host().rope_tension(rope)
    }

    /// Ties a rope where it is now. Remove the joint to untie it.
    pub fn tie_rope(&mut self, rope: RopeId, tie: &Tie) -> Result<JointId> {
        self.host_mut().tie_rope(rope, tie)
    }
}
