//! [kke] for Bevy: physics in which props bend, dent, break and jiggle.
//!
//! ```no_run
#![doc = include_str!("../examples/first.rs")]
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | add a body | [`RigidBody`], [`Collider`] |
//! | make a model break | [`Breakable`], [`Broke`] |
//! | push, shoot or blow up | [`ExternalImpulse`], [`Physics::strike`], [`Physics::detonate`] |
//! | slice a prop, or stick a decal to one | [`Blade`], [`MarkerOn`] |
//! | cast a ray | [`SpatialQuery`] |
//! | hear of contacts | [`CollisionEventsEnabled`], [`Sensor`] |
//! | join two bodies | [`Joint`] |
//! | walk, fall or swing | [`Character`], [`Ragdoll`], [`Jiggle`] |
//! | add rubber or jelly | [`Deformable`] |
//! | hang a flag or a rope | [`Cloth`], [`Rope`], [`Wind`] |
//! | drive, or float | [`Vehicle`], [`Water`] |
//! | order your systems | [`PhysicsSchedule`], [`PhysicsSystems`] |
//! | pause or roll back | [`Physics::pause`], [`Snapshot`] |
//! | see the shapes | [`KkeDebugPlugin`] |

mod body;
mod breakable;
mod changes;
mod character;
mod collider;
mod contacts;
mod convert;
mod cutting;
mod damage;
mod debug;
mod deformable;
mod drawing;
mod error;
mod fabric;
mod forces;
mod hierarchy;
mod interpolation;
mod joint;
mod links;
mod marker;
mod model;
mod motion;
mod physics;
mod piece;
mod plugin;
mod query;
mod rollback;
mod skeleton;
mod vehicle;
mod water;

pub use convert::{ToBevy, ToKke};
pub use kke;
#[doc(inline)]
pub use prelude::*;

/// The components, events and resources, for one `use`. No name clashes with Bevy's prelude.
pub mod prelude {
    pub use crate::body::components::*;
    pub use crate::breakable::{BakedProp, Breakable, Broke, Invulnerable, JoinProps, PropLost};
    pub use crate::changes::Pending;
    pub use crate::character::{Character, CharacterInput, CharacterState, Ground};
    pub use crate::collider::Collider;
    pub use crate::contacts::{CollisionEnd, CollisionEventsEnabled, CollisionStart, Impact};
    pub use crate::cutting::Blade;
    pub use crate::damage::{Damage, Strike};
    pub use crate::debug::{KkeDebugPlugin, PhysicsGizmos};
    pub use crate::deformable::{Deformable, Tets, Tore};
    pub use crate::drawing::CopyToPieces;
    pub use crate::error::{PhysicsError, Refused};
    pub use crate::fabric::{Cloth, Rope, Tie, Wind};
    pub use crate::forces::{ExternalForce, ExternalImpulse};
    pub use crate::interpolation::NoInterpolation;
    pub use crate::joint::{Anchors, Joint, JointBroke, JointBroken};
    pub use crate::marker::MarkerOn;
    pub use crate::motion::{AngularVelocity, LinearVelocity};
    pub use crate::physics::{Gravity, Physics};
    pub use crate::piece::{Debris, PieceOf, Pieces};
    pub use crate::plugin::{KkePlugin, PhysicsSchedule, PhysicsSystems};
    pub use crate::query::{Hit, SpatialFilter, SpatialQuery};
    pub use crate::rollback::Snapshot;
    pub use crate::skeleton::{Jiggle, Ragdoll};
    pub use crate::vehicle::{Vehicle, VehicleControls, Wheel, WheelCameOff};
    pub use crate::water::Water;
    #[doc(no_inline)]
    pub use kke::{
        bridge::Cause,
        fem::Fabric,
        fracture::{BakeOptions, Kind},
        jiggle::JiggleSettings,
        rigid::{JointKind, Motor},
    };
}

/// The code in the manual, compiled by `cargo test`.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
struct Manual;
