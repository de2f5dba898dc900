//! Cloth among the host's bodies, props and deformables.
//!
//! It steps before they do, against stand-ins that have their mass, and they are then given what it gave those.

mod delivery;
mod hung;
mod neighbours;
mod set;

pub(crate) use hung::Hung;
pub(crate) use set::{Cloths, Stage};
