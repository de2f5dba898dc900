//! Where a rope or a cloth is held.

use crate::{Aabb, BodyId, Result, Vec3, check};

/// Holds part of a rope or a cloth where it is now: in the world, or on a body.
///
/// Of a cloth it holds every vertex in its bounds, or the nearest if there is none. Of a rope it holds the point that is
/// nearest to their centre.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tie {
    /// In world space, in metres.
    pub bounds: Aabb,
    /// What it is tied to. If that is a prop's body, the tie stays with the piece. Default: the world.
    pub body: Option<BodyId>,
}

impl Tie {
    /// At a point.
    pub fn at(point: impl Into<Vec3>) -> Self {
        Self::within(Aabb::around(point.into(), Vec3::ZERO))
    }

    /// Throughout a box, such as along the top of a curtain.
    pub fn within(bounds: Aabb) -> Self {
        Self { bounds, body: None }
    }

    crate::setters! { with_body => body: BodyId as Some }

    /// Refuses NaN, and bounds that are inside out.
    pub fn validate(&self) -> Result<()> {
        check::points("a corner of the tie", &[self.bounds.min, self.bounds.max])?;
        check::non_negative("the tie's size", self.bounds.size().min_element())
    }
}
