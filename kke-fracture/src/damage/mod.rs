//! From a load to loose pieces, in three calls over plain data. No world and no physics engine is involved.
//!
//! | Step | Takes | Gives |
//! |---|---|---|
//! | [`evaluate`] | a [`Fragment`] and a [`Load`] | the [`FractureCommand`]s that say what fails |
//! | [`apply`] | the fragment and those commands | a [`Damaged`] copy, with bonds broken and chunks cut or dented |
//! | [`split`] | that copy | a new fragment for each [`Island`] of chunks that still hang together |
//!
//! The shape is that of NVIDIA Blast's low level. A fragment never changes, so any thread may do any step.
//!
//! ```
//! use kke_fracture::damage::{Conditions, Fragment, Load, Strike, apply, evaluate, split};
//! use kke_fracture::{BakeOptions, Kind, TriMesh, bake};
//!
//! let asset = bake(&TriMesh::cuboid([0.3; 3])?, &BakeOptions::new(Kind::Stone))?;
//! let (block, conditions) = (Fragment::new(&asset.into(), &[]), Conditions::new());
//!
//! let blow = Load::Strike(Strike::new([0.0, 0.3, 0.0], [0.0, -1.0, 0.0], 8000.0, 30.0));
//! let evaluation = evaluate(&block, &blow, &conditions)?;
//! let damaged = apply(&block, &evaluation.commands, &conditions)?;
//! assert!(split(&block, damaged).len() > 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod apply;
mod bond_graph;
mod bond_stress;
mod charge;
mod chunk_shape;
mod coarse;
mod command;
mod conditions;
mod damaged;
mod evaluate;
mod fragment;
mod grading;
mod load;
mod plastic;
mod region;
mod released_dent;
mod replay;
mod seams;
mod slicing;
mod split;
#[doc(hidden)]
pub mod stress;

pub use apply::apply;
pub use bond_graph::{BondGraph, ConnectionId, ExternalBond, nearest_chunk};
pub use bond_stress::BondStress;
pub use charge::Charge;
pub use coarse::{coarsen, is_parted_by, standardise};
pub use command::FractureCommand;
pub use conditions::{Conditions, Continuum, DentShape, PeakStress};
pub use damaged::Damaged;
pub use evaluate::{Evaluation, Exit, evaluate};
pub use fragment::Fragment;
pub use load::{Load, PatchForce, PatchForces, Strike, bear_directly};
pub use plastic::{Dent, Fold, Hinge};
pub use region::{Falloff, Region};
pub use replay::{Outcome, replay};
pub use seams::{Mortar, shared_faces};
pub use split::{Island, split};
pub use stress::{Face, Striker};

pub(crate) use damaged::Reshaping;
