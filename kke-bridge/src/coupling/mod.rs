//! Deformables and rigid bodies, pushing on each other within one step.
//!
//! Rigid bodies near a deformable that moves are mirrored into kke-fem with their mass and with the
//! points and joints that hold them. It solves the contacts for both sides, and the host then gets the impulses.

mod characters;
mod handover;
mod harness;
mod joints;
mod measure;
mod mirrors;
mod pushes;
mod rests;
mod settings;
mod stand_ins;
mod step;
mod wheels;
mod zone;

pub use measure::{MeasuredImpulse, VertexStep, measure_contact_impulses};
pub use settings::{CouplingSettings, CouplingStats};

pub(crate) use handover::{Engines, Handover};
pub(crate) use harness::{Harness, Lug};
pub(crate) use mirrors::Mirror;
pub(crate) use pushes::SoftPush;
pub(crate) use rests::Rest;
pub(crate) use step::Coupling;
