//! Bakes a mesh into an asset. A hit cuts chunks further with the same tools.

mod assembly;
mod bend;
mod classes;
mod collider;
mod crack_patterns;
mod cut;
mod deform;
mod fittings;
mod hollow;
mod look;
mod mass;
mod members;
mod names;
mod options;
mod parts;
mod piece;
mod pipeline;
mod puncture;
mod recipe;
mod recut;
mod repair;
mod scaling;
mod sizing;
pub(crate) mod slicing;
mod subdivision;
mod tets;
mod things;
mod weigh;

pub use crack_patterns::{Bore, Hit};
pub use deform::Refine;
pub use look::Texture;
pub use names::guess_kind;
pub use options::{BakeOptions, MAX_CELL_BUDGET, MAX_CHUNKS, MAX_SURFACES, Node, Slot};
pub use pipeline::bake;
pub use puncture::Puncture;
pub use recut::{InheritedBond, Recut, recut};
pub use slicing::{Blade, BladeShape};
pub use things::split_props;

pub(crate) use bend::bent;
pub(crate) use crack_patterns::{Cut, PatternRevision};
pub(crate) use recut::recut_by;
