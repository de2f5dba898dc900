//! The narrow phase: where two shapes touch, or will within a step. It keeps nothing between calls.
//!
//! Throughout, `a` is the larger shape and stands still in its own frame, `b` is placed in that frame by a
//! pose and moves along a travel, and normals point from `a` to `b`.

mod clip;
mod context;
mod convex;
mod cuboids;
mod dispatch;
mod exact;
mod facet;
mod gjk;
mod parts;
mod patch;
mod probe;
mod round;
mod sat;
mod seams;
mod sift;
mod simplex;
mod surface;
#[cfg(test)]
mod tests;
mod types;
mod wheel;

pub use types::ShapePart;

pub(crate) use context::CollisionContext;
pub(crate) use exact::{cast_at_facet, nearest_on_facet};
pub(crate) use patch::Patch;
pub(crate) use seams::Seams;
pub(crate) use types::{ShapePair, Turn};
