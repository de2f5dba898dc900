//! Tetrahedral deformables and stress models, from jelly to steel.

#![forbid(unsafe_code)]

mod asset;
mod body;
mod deformation;
mod disjoint_sets;
mod factor;
mod field;
mod solid;
mod stress;
mod stress_model;

pub use asset::SoftAsset;
pub use body::{Embedding, SoftBody, SoftBodyDef};
pub use solid::{Element, SolidDef};
pub use stress::Stress;
pub use stress_model::{Dent, Impact, Load, PointForce, Response, StressModel, smooth_patch};
