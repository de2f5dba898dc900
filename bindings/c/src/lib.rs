//! kke as a C library.
//!
//! Each module below is one section of `kke.h`, in this order. It holds plain structs and safe functions, under the
//! attributes of kke-c-macros, and its comments become those of C and C#. After a change, run
//! `cargo run -p kke-c-generate`, and call any new function in `tests/`.

mod boundary;

mod status;
mod library;
mod math;
mod world;
mod world_settings;
mod materials;
mod meshes;
mod shapes;
mod bodies;
mod body_forces;
mod body_surfaces;
mod characters;
mod joints;
mod skeletons;
mod ragdolls;
mod vehicles;
mod water;
mod ropes;
mod cloth;
mod queries;
mod drawing;
mod events;
mod models;
mod baking;
mod props;
mod damage;
mod cutting;
mod pieces;
mod gameplay;
mod replay;
mod soft_assets;
mod soft_bodies;
mod rig_setup;
mod rigs;
mod jelly;
mod fragments;
mod fracture;
mod files;

/// What every section uses.
mod prelude {
    pub use crate::bodies::BodyId;
    pub use crate::boundary::objects::Object;
    pub use crate::boundary::{Cast, List, Slice, Text, workers};
    pub use crate::materials::{Kind, Material};
    pub use crate::math::*;
    pub use crate::status::{Error, Result, Status, at};
    pub use crate::world::WorldId;
    pub use kke::core::{PhysicsWorld, Stored};
    pub use kke_c_macros::*;
    pub use std::ffi::c_char;
    pub use std::sync::Arc;
}
