//! Jelly: a lattice of particles held by shape matching, and balls that dent it.

mod ball;
mod body;
mod collide;
mod contact;
mod def;
mod dense_arena;
mod faces;
mod floor;
mod lattice;
mod matching;
mod mesh;
mod rounded;
mod solver;
mod stacking;
mod step;
mod world;

pub use ball::Ball;
pub use body::Jelly;
pub use def::{JellyDef, JellySettings};
pub use mesh::JellyMesh;
pub use solver::JellySolver;
pub use world::JellyWorld;

pub(crate) use dense_arena::DenseArena;
pub(crate) use lattice::VectorArray;

/// The length of a jelly's step, in seconds.
pub const JELLY_STEP: f32 = 1.0 / 120.0;

/// In m/s.
const MAX_SPEED: f32 = 200.0;
/// What is slower than this, in m/s, counts as still.
const QUIET_SPEED: f32 = 0.004;
const QUIET_STEPS_TO_SLEEP: u32 = 60;
