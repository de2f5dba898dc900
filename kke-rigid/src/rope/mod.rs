//! Ropes, as chains of capsules.
//!
//! The direct solver passes any load along a chain at once, so a rope bears a car, runs over a beam and holds up a bridge.
//! Particles in a solver of their own would stretch under each of those.

mod def;
mod links;
mod set;
mod tube;

pub use def::RopeDef;
pub use links::Rope;
pub use tube::RopeSkin;

pub(crate) use set::Ropes;
