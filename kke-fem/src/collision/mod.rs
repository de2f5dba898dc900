//! Finding where bodies touch shapes and each other.
//!
//! Contacts are speculative: they are made for everything within a margin, and the solver lets each close
//! its gap and no more. A contact names two material points, so it stays right while they move a little.

mod bodies;
mod contact_point;
mod convex;
mod crossings;
mod features;
mod search;
mod shapes;
mod tangle;
mod triangles;

pub(crate) use bodies::{between_bodies, within_body};
pub(crate) use contact_point::{Anchor, ContactPoint, Feature, replace_points};
pub(crate) use shapes::{ShapeSearch, with_shape};
pub(crate) use tangle::way_apart;
