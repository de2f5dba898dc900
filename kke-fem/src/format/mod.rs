//! How the types of kke-fem are stored.
//!
//! Logical state follows the mesh, in the order of its vertices and tets. It never depends on how the solver numbers
//! its unknowns.

mod asset;
mod body;
mod cache;
mod checks;
mod cloth;
mod mesh_order;
pub mod v1;
mod world;
