//! Pairs of bodies that are near each other, and when each needs the narrow phase again.
//!
//! A pair that is apart remembers by how much, and one that touches keeps its manifolds while it barely moves, as
//! Box3D's do. Both spend a slack on the bodies' motion, and only a pair that has run out goes to the narrow phase.

mod crowding;
mod pair;
mod refresh;
mod set;

pub(crate) use crowding::Crowding;
pub(crate) use pair::{Pair, StepMotion, can_collide, is_larger};
pub(crate) use set::Pairs;
