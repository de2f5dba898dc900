//! Turns a model as the artist left it into a breakable asset.
//!
//! [`bake`] closes the mesh, hollows what should be hollow, cuts it into [`Chunk`]s that carry its
//! own triangles and texture, and ties them together with [`Bond`]s. [`recut`] breaks a chunk at the
//! moment of a hit, and [`Islands`] says what still hangs together. No physics engine is involved.
//!
//! ```
//! use kke_fracture::{BakeOptions, Islands, Kind, TriMesh, bake};
//!
//! let block = bake(&TriMesh::cuboid([0.5; 3])?, &BakeOptions::new(Kind::Stone))?;
//! assert!((block.mass_properties().mass - 2500.0).abs() < 1.0);
//!
//! // Break every bond in the upper half, and see what comes loose.
//! let holding = block.bonds().iter().filter(|bond| bond.centroid.y < 0.0);
//! let islands = Islands::default().find(block.chunks().len(), holding.map(|bond| bond.chunks));
//! assert!(islands > 5);
//! # Ok::<(), kke_fracture::BakeError>(())
//! ```

#![forbid(unsafe_code)]

mod assembly;
mod asset;
mod bake;
mod collider;
mod cut;
mod deform;
mod error;
mod geometry;
mod hollow;
mod islands;
mod kind;
mod look;
mod names;
mod options;
mod parts;
mod piece;
mod recut;
mod repair;
mod sizing;
mod split;
mod stored;
mod substance;
mod tets;
mod weigh;

pub use asset::{Bond, Breakable, Chunk};
pub use bake::bake;
pub use deform::Refine;
pub use error::BakeError;
pub use islands::Islands;
pub use kind::{Cells, Kind, Pattern};
pub use look::Texture;
pub use names::guess_kind;
pub use options::{BakeOptions, MAX_CELL_BUDGET, MAX_CHUNKS, MAX_SURFACES, PieceCollider, Slot};
pub use recut::{Hit, InheritedBond, Recut, recut};
pub use split::split_props;

#[doc(no_inline)]
pub use kke_core::{self as core, Material, TriMesh, Vec3, glam};
