//! Eight manifolds, a lane to each. Normals are solved point by point, and friction once for the patch.
//!
//! The Jacobians stay fixed for the whole step, so a separation is linear in the bodies' motion.

mod data;
mod lane;
mod prepare;
mod solve;
mod store;

pub(super) use data::{Bundle, BundleMut, ContactTuning, Order, Point, Roll};
pub(super) use lane::LanePoints;
pub(super) use prepare::prepare;
pub(super) use solve::{bounce, push, relax};
pub(super) use store::{report, store};
