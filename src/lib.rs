//! Physics for games in which props bend, dent, break and jiggle.

#![forbid(unsafe_code)]

pub use kke_bridge as bridge;
pub use kke_core as core;
pub use kke_core::glam;
pub use kke_fem as fem;
pub use kke_fracture as fracture;
pub use kke_jiggle as jiggle;
pub use kke_rigid as rigid;
