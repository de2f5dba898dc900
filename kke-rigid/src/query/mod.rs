//! Asking what is where.

mod buffers;
mod filter;
mod hits;
mod neighbourhood;
mod one_body;
mod search;

pub use filter::Filter;
pub use hits::{BodyPoint, ShapeHit};

pub(crate) use buffers::QueryBuffers;
pub(crate) use neighbourhood::Neighbourhood;
pub(crate) use one_body::{cast_at, nearest_on};
pub(crate) use search::Queries;
