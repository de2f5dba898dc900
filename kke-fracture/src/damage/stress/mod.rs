//! The stress in bonded rigid chunks.

mod beam;
mod block;
mod face;
mod factor;
mod impact;
mod iterative;
mod link;
mod network;
mod ordering;
mod sections;

pub use face::{Face, FaceStress};
pub use impact::Striker;
pub use network::{Network, NodeLoads, Response, Spring};

pub(super) use beam::{Beam, Collapse};
pub(super) use impact::{Impact, Slab};
pub(super) use iterative::halve;
pub(super) use sections::Sections;
