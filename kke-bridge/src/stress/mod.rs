//! What a load does to a rigid thing that is made of bonded chunks.

mod block;
mod factor;
mod impact;
mod network;

pub(crate) use impact::{Impact, Slab, Striker};
pub(crate) use network::{Face, Loads, Network, Spring};
