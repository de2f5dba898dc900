//! Plain data and traits that the kke physics crates share.
//!
//! Units are SI, and axes are right-handed with Y up unless gravity says otherwise. Vectors are
//! [`glam`]'s, and may also be passed as arrays.
//!
//! ```
//! use kke_core::{BodyDef, Material, Shape};
//!
//! let block = BodyDef::new(Shape::cuboid([0.5; 3])).with_material(Material::STONE);
//! assert_eq!(block.mass_properties().mass, 2500.0);
//! ```

#![forbid(unsafe_code)]

mod aabb;
mod body;
mod character_model;
mod clock;
mod error;
mod host;
mod joint_model;
mod mass;
mod material;
mod query;
mod ragdoll;
mod setters;
mod shape;
mod skeleton;
mod stats;
mod stored;
mod tet_mesh;
mod tie;
mod transform;
mod tri_mesh;
mod wheel_model;
mod wind;
mod world;

pub mod limits;
pub mod math;

pub use aabb::Aabb;
pub use body::{BodyDef, LockedAxes, Motion};
pub use clock::FixedClock;
pub use error::{Error, Result};
pub use glam::{self, Affine3, Mat3, Quat, Vec2, Vec3};
pub use host::{BodyState, Contact, JointLoad, RigidHost, ShapePart, Touch};
pub use joint_model::{JointAxis, JointDrive, JointModel};
pub use mass::MassProperties;
pub use material::Material;
pub use query::{AnyBody, BallId, Blast, BodyId, ClothId, Groups, JellyId, Ray, RayHit, SoftBodyId};
pub use ragdoll::{
    RagdollBlend, RagdollDef, RagdollFit, RagdollId, RagdollJoint, RagdollLimit, RagdollPart, RagdollPhysics,
    best_ragdoll_provider,
};
pub use shape::{Compound, Hull, Plane, Shape, Surface};
pub use simd::SimdLevel;
pub use skeleton::{BodyPlan, BoneRoles, BoneTransform, Limb, Pose, Side, Skeleton};
pub use stats::{Limit, Stats};
pub use stored::{Asset, AssetId, Assets, LoadError, Stored};
pub use tet_mesh::TetMesh;
pub use tie::Tie;
pub use transform::{Transform, Velocity};
pub use tri_mesh::TriMesh;
pub use wind::Wind;
pub use world::{PhysicsWorld, blast_all, query_bounds_all, raycast_all, stats_all};

// What follows serves the other kke crates. It is not covered by the promise of a stable API.

#[doc(hidden)]
pub mod check;
#[doc(hidden)]
pub mod codec;
mod disjoint_sets;
#[doc(hidden)]
pub mod format;
#[doc(hidden)]
pub mod geometry;
#[doc(hidden)]
pub mod handle;
#[doc(hidden)]
pub mod impact;
#[doc(hidden)]
pub mod parallel;
mod rng;
#[doc(hidden)]
pub mod simd;
mod state_hash;

#[doc(hidden)]
pub use {
    character_model::{CharacterModel, CharacterMotion, Legs, SoftFace},
    disjoint_sets::DisjointSets,
    handle::Arena,
    rng::Rng,
    skeleton::BoneName,
    state_hash::StateHash,
    stats::PhaseTimer,
    wheel_model::{SoftFooting, WheelModel},
    wind::AIR_DENSITY,
};
