//! What a load does to a rigid thing that is made of bonded chunks.

mod block;
mod face;
mod factor;
mod impact;
mod network;

pub(crate) use face::Face;
pub(crate) use impact::{Impact, Slab, Striker};
pub(crate) use network::{Loads, Network, Spring};
