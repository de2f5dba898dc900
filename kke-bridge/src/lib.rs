//! Breakables at run time, and deformables coupled to any rigid engine.

#[cfg(feature = "rapier-0_36")]
mod rapier;
#[cfg(feature = "rapier-0_36")]
pub use {rapier::RapierHost, rapier3d};
