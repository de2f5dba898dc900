//! A world of deformable bodies, and of the outside shapes that they meet.

mod broad_phase;
mod compliance;
mod edits;
mod events;
mod facade;
mod failure;
mod narrow_phase;
mod reports;
mod settings;
mod shape_def;
mod sleep;
mod traits;
mod weld;

pub(crate) mod attachments;
pub(crate) mod bodies;
pub(crate) mod ids;
pub(crate) mod joint;
pub(crate) mod pairs;
pub(crate) mod ragdoll;
pub(crate) mod scene;
pub(crate) mod shapes;
pub(crate) mod step;

pub use attachments::{AttachmentDef, Holder};
pub use events::SoftEvent;
pub use facade::SoftWorld;
pub use ids::{AttachmentId, ShapeId};
pub use settings::SoftSettings;
pub use shape_def::{ShapeContact, ShapeDef, ShapeImpulse, Spring, Support, SupportMode};
