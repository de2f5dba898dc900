//! One deformable body: a frame that moves rigidly, and a deformation inside it.

mod barriers;
mod boundary;
mod contact_response;
mod control;
mod def;
mod embedding;
mod frame;
mod limits;
mod state;

pub(crate) mod motion;
pub(crate) mod split;

pub use def::SoftBodyDef;
pub use embedding::Embedding;
pub use state::SoftBody;

pub(crate) use barriers::Barrier;
pub(crate) use boundary::BoundaryView;
pub(crate) use contact_response::{ContactResponse, ContactSite};
pub(crate) use frame::FloatingFrame;
pub(crate) use limits::{SHORTEST_STEP, check_rigid_state};
pub(crate) use motion::SolvedMotion;
pub(crate) use state::Extent;
