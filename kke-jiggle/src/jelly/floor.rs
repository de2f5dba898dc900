//! The plane that a jelly stands on.

use super::lattice::{Lattice, VectorArray};
use kke_core::Vec3;

/// What holds a jelly's particles up: the plate if it is pinned, and else the ground.
#[derive(Clone, Copy)]
pub(super) struct Floor {
    pub normal: Vec3,
    /// From the jelly's origin.
    pub offset: f32,
    /// The share of its rest height below which no particle is pressed.
    pub least_height: f32,
    pub friction: f32,
}

impl Floor {
    /// How far along the normal a particle must be, given its height at rest.
    #[inline(always)]
    pub fn height_under(&self, rest_height: f32) -> f32 {
        rest_height * self.least_height + self.offset
    }

    /// Puts a particle at `place`, or on the floor over that. Returns how far it was lifted: what presses it down there
    /// must be pushed back by as much.
    #[inline(always)]
    pub fn place_above(&self, positions: &mut VectorArray, lattice: &Lattice, at: usize, place: Vec3) -> f32 {
        let lift = (self.height_under(lattice.rest.get(at).y) - place.dot(self.normal)).max(0.0);
        positions.set(at, place + self.normal * lift);
        lift
    }
}
