//! What goes into the narrow phase, and what comes out.

use kke_core::{Shape, Transform, Vec3};

/// Two shapes, and how the second moves.
#[derive(Clone, Copy)]
pub(crate) struct ShapePair<'a> {
    pub a: &'a Shape,
    pub b: &'a Shape,
    pub pose: Transform,
    pub travel: Vec3,
    /// Added to the middle of `b` to tell which side of a triangle it is on, so that a thin thing which has sunk a
    /// little stays on the side that it came from.
    pub came_from: Vec3,
    pub turn: Option<Turn>,
}

/// How a compound `b` turns on its way, which lets each of its parts be looked for where that part goes.
#[derive(Clone, Copy)]
pub(crate) struct Turn {
    /// The axis times the angle, and the point that it passes through.
    pub vector: Vec3,
    pub center: Vec3,
    /// How much of the reach is there to allow for it, in metres.
    pub allowance: f32,
}

impl Turn {
    /// A hit may change the turn within the step, so a part may stray by this share of what the turn moves it.
    const STRAY: f32 = 0.25;

    /// The travel and the reach of a part, from those of the whole.
    pub(super) fn of_part(&self, part: &Shape, pose: &Transform, travel: Vec3, reach: f32) -> (Vec3, f32) {
        let (bounds, angle) = (part.bounds(), self.vector.length());
        let shift = self.vector.cross(pose.point(bounds.center()) - self.center);
        let allowance = 0.5 * bounds.size().length() * angle + (Self::STRAY + angle) * shift.length();
        if allowance < self.allowance { (travel + shift, reach - self.allowance + allowance) } else { (travel, reach) }
    }
}

impl<'a> ShapePair<'a> {
    pub fn new(a: &'a Shape, b: &'a Shape, pose: Transform, travel: Vec3) -> Self {
        Self { a, b, pose, travel, came_from: Vec3::ZERO, turn: None }
    }

    /// The same `b` against one part of a compound `a`, in that part's frame.
    pub fn against_part(&self, place: &Transform, a: &'a Shape) -> Self {
        Self::new(a, self.b, place.local_transform(&self.pose), place.local_vector(self.travel))
    }
}

/// The part of a body's shape that a query found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ShapePart {
    /// The shape has no parts.
    Whole,
    /// A part of a compound.
    #[non_exhaustive]
    Compound {
        /// Its place in [`Compound::parts`](kke_core::Compound::parts).
        index: u32,
    },
    /// A triangle of a mesh or a height field.
    #[non_exhaustive]
    Triangle {
        /// Its place in the mesh, and in [`Surface::triangles`](kke_core::Surface::triangles).
        index: u32,
        /// The weight of each of its corners at the point. They add up to 1.
        barycentric: Vec3,
    },
}

impl ShapePart {
    pub(crate) fn on_triangle(index: u32, [a, b, c]: [Vec3; 3], point: Vec3) -> Self {
        let normal = (b - a).cross(c - a);
        let areas = [[b, c], [c, a], [a, b]].map(|[from, to]| (to - from).cross(point - from).dot(normal).max(0.0));
        Self::Triangle { index, barycentric: Vec3::from(areas) / areas.iter().sum::<f32>() }
    }
}

/// Where two shapes are nearest.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Nearest {
    /// Negative in an overlap.
    pub distance: f32,
    /// On `a`.
    pub point: Vec3,
    pub normal: Vec3,
    pub part: ShapePart,
}

/// Shapes are at least `distance` apart along `axis`, or in every direction if that is zero.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Gap {
    pub axis: Vec3,
    pub distance: f32,
}

/// The first touch of a moving shape.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Impact {
    /// The share of the travel before it.
    pub time: f32,
    /// On `a`.
    pub point: Vec3,
    pub normal: Vec3,
    pub part: ShapePart,
}

/// A point of `b`'s surface, where it is at the start of the travel.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PatchPoint {
    pub position: Vec3,
    pub separation: f32,
}
