//! Tetrahedral deformables and stress models, from jelly to steel, and cloth, with nothing to tune.
//!
//! ```
//! use kke_fem::{Material, PhysicsWorld, Shape, ShapeDef, SoftAsset, SoftBodyDef, SoftWorld, SolidDef, TetMesh};
//!
//! let mut world = SoftWorld::default();
//! world.add_shape(&ShapeDef::new(Shape::half_space([0.0, 1.0, 0.0])))?;
//! let jelly = SoftAsset::new(SolidDef::new(TetMesh::cuboid([0.1; 3], [4; 3])?, Material::JELLY))?;
//! let id = world.add_body(&SoftBodyDef::new(&jelly).with_transform([0.0, 0.3, 0.0]))?;
//! for _ in 0..600 {
//!     world.step(1.0 / 60.0)?;
//! }
//! let top = world.body(id)?.positions().map(|point| point.y).fold(0.0, f32::max);
//! assert!(world.is_asleep(id)? && (0.17..0.195).contains(&top));
//! # Ok::<(), kke_core::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | describe a mesh and its materials | [`SolidDef`] |
//! | share it among bodies | [`SoftAsset`] |
//! | step one body that touches nothing | [`SoftBody`] |
//! | step your own bodies against your own contacts | [`SoftSolver`], [`ContactManifold`] |
//! | have contacts, attachments, cracks, sleep and ragdolls | [`SoftWorld`] |
//! | meet a level or a rigid engine | [`ShapeDef`], [`Support`], [`ShapeImpulse`] |
//! | draw a finer mesh | [`Embedding`] |
//! | step a flag, a curtain or a net | [`Cloth`], [`ClothSolver`] |
//! | ask what a load or a blow does to a rigid thing | [`StressModel`] |

#![forbid(unsafe_code)]

mod asset;
mod body;
mod cloth;
mod collision;
mod deformation;
mod factor;
mod free_step;
mod node_vectors;
mod scratch;
mod solid;
mod solver;
mod stress;
mod stress_model;
mod wide;
mod world;

#[doc(hidden)]
pub mod format;

pub use asset::SoftAsset;
pub use body::{Embedding, SoftBody, SoftBodyDef};
pub use cloth::{
    Cloth, ClothCollider, ClothDef, ClothPush, ClothSolver, ClothSurroundings, Fabric, Flow, Layer, Pin, Reaction,
};
pub use free_step::{ContactManifold, Counterpart, MeshPoint, RigidProxy, SoftContact, SoftSolver};
pub use solid::{Element, SolidDef};
pub use stress::Stress;
pub use stress_model::{Dent, Impact, Load, PointForce, Response, StressModel, smooth_patch};
pub use world::{
    AttachmentDef, AttachmentId, Holder, ShapeContact, ShapeDef, ShapeId, ShapeImpulse, SoftEvent, SoftSettings,
    SoftWorld, Spring, Support, SupportMode,
};

#[doc(no_inline)]
pub use kke_core::{
    self as core, Error, Material, PhysicsWorld, Quat, Result, Shape, SoftBodyId, TetMesh, Transform, Vec3, Velocity,
    glam,
};
