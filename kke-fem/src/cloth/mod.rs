//! Cloth, by position-based dynamics in small steps (Macklin and others 2019).
//!
//! One pass over the constraints in each substep is only as stiff as the particles are heavy, and cloth is light. Tethers
//! therefore keep each particle within its distance of the ties (Kim, Chentanez and Müller 2012), and also carry the
//! weight of a body that lies in the cloth straight to those ties.

mod anchors;
mod bracing;
mod collider;
mod contacts;
mod def;
mod kernels;
mod layers;
mod sheet;
mod solver;
mod state;
mod tethers;
mod weave;

pub use collider::{ClothCollider, ClothPush, Reaction};
pub use def::{ClothDef, Fabric};
pub use layers::Layer;
pub use solver::{ClothSolver, ClothSurroundings, Flow};
pub use state::{Cloth, Pin};

pub(crate) use sheet::{Added, Sheet};
pub(crate) use state::Skin;
