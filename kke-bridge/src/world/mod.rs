//! One world: a rigid engine, with props and deformables on top of it.

mod bridge;
mod explosions;
mod props;
mod shelter;
mod step;

pub use bridge::{Bridge, PieceHit};
