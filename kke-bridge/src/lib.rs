//! Breakables at run time, and deformables coupled to any rigid engine.
//!
//! A [`Bridge`] owns a [`RigidHost`](kke_core::RigidHost) and the order of the step. A prop is one rigid
//! body in that host until a hit or a load overstresses it; then its bonds break, the parts become bodies,
//! and [`Event`]s say what happened.
//!
//! ```
//! use kke_bridge::{Bridge, Damage, PropDef};
//! use kke_core::{PhysicsWorld, Ray, TriMesh, Vec3};
//! use kke_fracture::{BakeOptions, Kind, bake};
//!
//! let mut world = Bridge::new(kke_rigid::RigidWorld::default());
//! let pane = bake(&TriMesh::cuboid([0.5, 0.5, 0.003])?, &BakeOptions::new(Kind::Glass))?;
//! world.add_prop(&PropDef::new(pane))?;
//!
//! let shot = Ray::new([0.1, 0.2, -5.0], Vec3::Z);
//! let hit = world.raycast(&shot).expect("the pane is in the way");
//! let piece = world.piece_of(hit.body).expect("and it is a breakable");
//! world.damage(piece, &Damage::new(hit.point, shot.direction, 500.0))?;
//! assert!(world.pieces().count() > 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

mod cloth;
mod coupling;
#[doc(hidden)]
pub mod format;
mod hosts;
mod props;
mod water;
mod world;

pub use coupling::{CouplingSettings, CouplingStats, MeasuredImpulse, VertexStep, measure_contact_impulses};
pub use kke_fracture::damage::{BondStress, Charge, Falloff};
pub use kke_fracture::{Blade, BladeShape};
pub use props::{
    Break, BreakCommand, Budgets, Cause, Damage, DamageReport, Debris, Effect, Event, Field, JoinDef, Marker, MarkerId,
    Piece, PieceId, PiecePose, PieceState, PropDamage, PropDef, PropId, PropState, Recording,
};
pub use water::{Immersion, Water, WaterId};
pub use world::{Bridge, PieceHit};
#[cfg(feature = "rapier-0_36")]
pub use {hosts::rapier::RapierHost, rapier3d};

#[doc(no_inline)]
pub use {kke_core as core, kke_core::glam, kke_fem as fem, kke_fracture as fracture};
