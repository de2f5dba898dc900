//! Physics for games in which props bend, dent, break and jiggle.
//!
//! kke has no renderer. A game hands it triangles, calls [`step`](PhysicsWorld::step),
//! [`raycast`](PhysicsWorld::raycast) or [`blast`](PhysicsWorld::blast), and reads plain data back.
//! Units are SI, and Y is up unless gravity says otherwise.
//!
//! ```
#![doc = include_str!("../examples/first.rs")]
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | make a model breakable | [`fracture::bake`], [`World::add_prop`] |
//! | slice it, or notch it | [`World::cut`], [`bridge::Blade`] |
//! | draw what broke | [`World::pieces`], [`bridge::Event`] |
//! | read or push a body | [`World::transform`], [`World::apply_impulse_at`] |
//! | add a joint or a character | [`World::add_joint`], [`World::add_character`] |
//! | add a car, or water | [`World::add_vehicle`], [`World::add_water`] |
//! | add a rope, a flag or a net | [`World::add_rope`], [`World::add_cloth`] |
//! | add a ragdoll | [`RagdollPhysics`](core::RagdollPhysics) |
//! | add rubber or jelly | [`World::add_soft_body`], [`fem`] |
//! | make hair and tails swing | [`jiggle`] |
//! | save, load or roll back | [`Stored`](core::Stored), [`Assets`](core::Assets), `clone` |
//! | keep your own rigid engine | [`RigidHost`](core::RigidHost), [`World::with_host`] |

#![forbid(unsafe_code)]

mod format;
mod world;

pub use kke_bridge as bridge;
pub use kke_core as core;
pub use kke_core::glam;
pub use kke_fem as fem;
pub use kke_fracture as fracture;
pub use kke_jiggle as jiggle;
pub use kke_rigid as rigid;
pub use world::World;

#[cfg(doc)]
use kke_core::PhysicsWorld;

/// What most programs need, for one `use`.
pub mod prelude {
    pub use crate::World;
    pub use kke_bridge::{Blade, Budgets, Charge, Damage, Event, PieceId, PropDef, PropId, Water};
    pub use kke_core::{
        Aabb, Assets, Blast, BodyDef, BodyId, ClothId, FixedClock, Groups, Material, Motion, PhysicsWorld, Quat,
        RagdollDef, RagdollFit, RagdollPhysics, Ray, RigidHost, Shape, Stored, TetMesh, Tie, Transform, TriMesh, Vec3,
        Velocity, Wind,
    };
    pub use kke_fem::{ClothDef, Fabric, SoftAsset, SoftBodyDef, SolidDef};
    pub use kke_fracture::{BakeOptions, Breakable, Kind, bake};
    pub use kke_rigid::{Character, CharacterDef, Controls, JointDef, RopeDef, VehicleDef};
}

/// The code in the manual, compiled and run by `cargo test`.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../README.md")]
    struct Readme;
    #[doc = include_str!("../docs/baking.md")]
    struct Baking;
    #[doc = include_str!("../docs/breakables.md")]
    struct Breakables;
    #[doc = include_str!("../docs/bridge.md")]
    struct Bridge;
    #[doc = include_str!("../docs/cutting.md")]
    struct Cutting;
    #[doc = include_str!("../docs/gameplay.md")]
    struct Gameplay;
    #[doc = include_str!("../docs/deformables.md")]
    struct Deformables;
    #[doc = include_str!("../docs/determinism.md")]
    struct Determinism;
    #[doc = include_str!("../docs/drawing.md")]
    struct Drawing;
    #[doc = include_str!("../docs/formats.md")]
    struct Formats;
    #[doc = include_str!("../docs/hosts.md")]
    struct Hosts;
    #[doc = include_str!("../docs/jiggle.md")]
    struct Jiggle;
    #[doc = include_str!("../docs/rigid-bodies.md")]
    struct RigidBodies;
    #[doc = include_str!("../docs/rope-and-cloth.md")]
    struct RopeAndCloth;
    #[doc = include_str!("../docs/tutorial.md")]
    struct Tutorial;
    #[doc = include_str!("../docs/vehicles.md")]
    struct Vehicles;
    #[doc = include_str!("../docs/water.md")]
    struct Water;
}
