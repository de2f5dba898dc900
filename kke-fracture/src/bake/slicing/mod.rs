//! Clean cuts at run time. A blade becomes convex regions, and each chunk that one enters is cut into its cells.
//!
//! A stored break command holds a blade and no geometry, so the cells of a blade must not change.

mod blade;
mod bonds;
mod incision;
mod parts;

pub use blade::{Blade, BladeShape};
pub(crate) use bonds::{inherit, inherit_exactly};
pub(crate) use incision::{Incision, Interior};
pub(crate) use parts::{Part, Sliced, slice};
