//! Tetrahedral deformables and stress models, from jelly to steel.

#![forbid(unsafe_code)]

mod asset;
mod body;
mod collision;
mod deformation;
mod disjoint_sets;
mod factor;
mod field;
mod solid;
mod solver;
mod stress;
mod stress_model;
mod wide;
mod world;

pub use asset::SoftAsset;
pub use body::{Embedding, SoftBody, SoftBodyDef};
pub use solid::{Element, SolidDef};
pub use stress::Stress;
pub use stress_model::{Dent, Impact, Load, PointForce, Response, StressModel, smooth_patch};
pub use world::{
    AttachmentDef, AttachmentId, Holder, ShapeDef, ShapeId, ShapeImpulse, SoftEvent, SoftSettings, SoftWorld, Support,
};
