//! Cuts a solid into the cells of a pattern.

mod cracks;
mod cutter;
mod diagram;
mod form;
mod lumps;
mod rough;
mod sites;
mod tessellate;

pub(crate) use cracks::Crack;
pub(crate) use cutter::{Cutter, LUMP_REACH};
pub(crate) use diagram::{Diagram, Stretch, Wall, bisector};
pub(crate) use form::{Facet, Form};
pub(crate) use lumps::Lump;
pub(crate) use rough::Relief;
pub(crate) use sites::{Sampler, scatter};
