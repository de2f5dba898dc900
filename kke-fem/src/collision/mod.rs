//! Finding where bodies touch shapes and each other.
//!
//! Contacts are speculative: they are made for everything within a margin, and the solver lets each close
//! its gap and no more. A contact names two material points, so it stays right while they move a little.

mod bodies;
mod convex;
mod features;
mod triangles;

pub(crate) use bodies::{between_bodies, within_body};

use crate::body::Surface;
use crate::solid::Site;
use kke_core::geometry::SurfacePoint;
use kke_core::{Aabb, Shape, Transform, Vec3};

/// One side of a contact.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Anchor {
    /// A point that moves with a frame, and deforms nothing.
    Rigid(Vec3),
    Soft(Site),
}

kke_core::store!(enum Anchor { 0 => Rigid(a), 1 => Soft(a) });

#[derive(Clone, Copy, Debug)]
pub(crate) struct Contact {
    /// Names the features, so that the impulse can be carried over when they are found again.
    pub key: u64,
    pub anchors: [Anchor; 2],
    /// In the frame of the second side, and pointing out of it.
    pub normal: Vec3,
    /// What the first side got in the last step, in world axes.
    pub impulse: Vec3,
}

kke_core::store!(Contact { key, anchors, normal, impulse });

impl Contact {
    pub fn new(key: u64, anchors: [Anchor; 2], normal: Vec3) -> Self {
        Self { key, anchors, normal, impulse: Vec3::ZERO }
    }
}

/// What meets the other side.
#[derive(Clone, Copy)]
enum Feature {
    Vertex,
    OtherVertex,
    Edge,
}

impl Feature {
    /// Contacts are solved in the order of their keys. Neighbours in a row converge badly, so the golden ratio spreads them.
    fn key(self, own: u32, other: u32) -> u64 {
        let spread = own.wrapping_mul(0x278d_de6d) & ((1 << 30) - 1);
        (self as u64) << 62 | u64::from(spread) << 32 | u64::from(other)
    }
}

/// A search for the contacts of a body with one convex shape or triangle surface.
struct Search<'a> {
    surface: Surface<'a>,
    /// The body's bounds, in its own frame.
    bounds: Aabb,
    /// The body, seen from the piece of shape.
    body: Transform,
    /// That piece, seen from the whole shape.
    place: Transform,
    part: u32,
    margin: f32,
    found: &'a mut Vec<Contact>,
}

impl Search<'_> {
    /// `point` and `normal` are in the frame of the piece of shape.
    fn add(&mut self, key: u64, site: Site, point: Vec3, normal: Vec3) {
        let anchors = [Anchor::Soft(site), Anchor::Rigid(self.place.point(point))];
        self.found.push(Contact::new(key, anchors, self.place.vector(normal)));
    }

    fn node(&self, node: u32) -> Vec3 {
        self.body.point(self.surface.arms.at(node))
    }
}

/// Appends the contacts of a body, which is at `body` in the frame of `shape`.
pub(crate) fn with_shape(
    (surface, bounds, body): (Surface, Aabb, Transform),
    shape: &Shape,
    margin: f32,
    nearest: &mut Vec<Option<SurfacePoint>>,
    found: &mut Vec<Contact>,
) {
    let mut search = Search { surface, bounds, body, place: Transform::IDENTITY, part: 0, margin, found };
    match shape {
        Shape::HalfSpace { normal } => search.half_space(normal.normalize()),
        Shape::Surface(triangles) => search.triangles(triangles),
        Shape::Compound(compound) => {
            compound.tree().overlapping(&bounds.transformed(&body).grown(margin), |part| {
                let (place, piece) = &compound.parts()[part as usize];
                (search.body, search.place, search.part) = (place.local_transform(&body), *place, part);
                search.convex(piece, nearest);
            });
        }
        convex => search.convex(convex, nearest),
    }
}
