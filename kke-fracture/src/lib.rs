//! Turns a model as the artist left it into a breakable asset.
//!
//! [`bake`] closes the mesh, hollows what should be hollow, cuts it into [`Chunk`]s that carry its
//! own triangles and texture, and ties them together with [`Bond`]s. [`damage`] then says what a
//! load does to it, and what comes loose. No physics engine is involved.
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

mod asset;
mod bake;
pub mod damage;
mod error;
#[doc(hidden)]
pub mod format;
mod geometry;
mod islands;

pub use asset::{
    Bond, Breakable, Cells, Chunk, FailureEnvelope, Fastening, FractureModel, Kind, Pattern, PieceCollider,
};
pub use bake::{
    BakeOptions, Blade, BladeShape, Bore, Hit, InheritedBond, MAX_CELL_BUDGET, MAX_CHUNKS, MAX_SURFACES, Node,
    Puncture, Recut, Refine, Slot, Texture, bake, guess_kind, recut, split_props,
};
pub use error::BakeError;
pub use islands::Islands;

#[doc(no_inline)]
pub use kke_core::{self as core, Material, TriMesh, Vec3, glam};
