//! Rigid bodies for games, built for rubble: shapes, joints, ropes, ragdolls, a character controller and queries.
//!
//! ```
//! use kke_rigid::{BodyDef, Material, RigidWorld, Shape, Vec3};
//!
//! let mut world = RigidWorld::default();
//! world.add_body(&BodyDef::fixed(Shape::half_space(Vec3::Y)))?;
//! let block = BodyDef::new(Shape::cuboid([0.25; 3])).with_material(Material::WOOD).with_transform([0.0, 2.0, 0.0]);
//! let block = world.add_body(&block)?;
//!
//! for _ in 0..120 {
//!     world.step(1.0 / 60.0)?;
//! }
//! let state = world.state(block)?;
//! assert!(!state.awake && (state.transform.position.y - 0.25).abs() < 1e-3);
//! # Ok::<(), kke_rigid::Error>(())
//! ```
//!
//! Units are SI. Results are the same, bit for bit, on any number of threads and at any SIMD level.

#![forbid(unsafe_code)]

mod audit;
mod body;
mod bounds;
mod broad;
mod character;
mod collide;
mod contact_points;
mod continuous;
mod debug;
mod edit;
mod ejection;
mod events;
mod inertia;
mod integrate;
mod joint;
mod manifold;
mod mass_ratio;
mod mass_scaling;
mod narrow;
mod pairs;
mod pipeline;
mod query;
mod ragdoll;
mod rest;
mod rope;
mod scene;
mod settings;
mod sleep;
mod solver;
mod spinning;
mod stand_in;
mod step;
mod vehicle;
mod world;
mod world_traits;

#[doc(hidden)]
pub mod format;

pub use body::BodyArrays;
pub use character::{Character, CharacterDef, Ground, Push};
pub use collide::ShapePart;
pub use contact_points::{ContactPoint, contact_points};
pub use debug::{DebugLine, DebugView};
pub use events::{RigidEvent, RopeId};
pub use joint::{JointDef, JointId, JointKind, JointState, Motor};
pub use pipeline::Pipeline;
pub use query::{BodyPoint, Filter, ShapeHit};
pub use rope::{Rope, RopeDef, RopeSkin};
pub use settings::RigidSettings;
pub use vehicle::{Controls, Engine, Tyre, Vehicle, VehicleDef, VehicleId, Wheel, WheelContact, WheelDef};
pub use world::RigidWorld;

#[doc(no_inline)]
pub use kke_core::{
    self as core, Aabb, Blast, BodyDef, BodyId, BodyState, Contact, Error, Groups, LockedAxes, MassProperties,
    Material, Motion, PhysicsWorld, Quat, RagdollDef, RagdollFit, RagdollId, RagdollPhysics, Ray, RayHit, Result,
    RigidHost, Shape, Tie, Transform, Vec3, Velocity, Wind, glam,
};
