//! A mesh made ready for solving: nodes in the order of elimination, their masses, and the elements.

mod batches;
mod brick;
mod def;
mod discretised;
mod element;
mod inverse;
mod numbering;
mod rigid_modes;
mod tet;
mod two_grid;

pub(crate) mod assembly;
pub(crate) mod kernels;
pub(crate) mod locate;
pub(crate) mod strain;

pub use def::{Element, SolidDef};

pub(crate) use batches::PlasticStrain;
pub(crate) use discretised::Solid;
pub(crate) use element::{ElementType, Strain};
pub(crate) use inverse::{Inverse, InverseMemory};
pub(crate) use kernels::{ElementState, IDENTITY_ROTATIONS, KernelMemory, Rotations, StrainSummary};
pub(crate) use locate::MaterialPoint;
pub(crate) use rigid_modes::{RigidModes, inertia, resultant};
