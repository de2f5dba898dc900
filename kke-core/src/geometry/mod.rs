//! What the rigid, deformable and fracture crates share: bounding trees, polytopes, rays and distances.
//!
//! All of it rounds the same on every machine.

pub(crate) mod bvh;
mod distance;
mod nearest;
mod plane;
mod polytope;
mod ray;
mod triangles;

pub use bvh::Bvh;
pub use distance::{SurfacePoint, nearest_surface};
pub use nearest::{nearest_between_segments, nearest_on_segment, nearest_on_triangle};
pub use plane::Plane;
pub use polytope::{Edge, PlaneBlock, Polytope, Prism};
pub use ray::{ShapeHit, raycast, raycast_triangle};
pub use triangles::{Facet, Nearestx8, Trianglex8};

pub(crate) use polytope::plane_block;
