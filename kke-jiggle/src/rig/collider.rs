//! Shapes that chains stay out of.

use kke_core::{Result, Vec3, check};

/// A sphere, a capsule or a plane that the points of chains stay out of. It is not pushed back.
///
/// In a [`RigDef`](crate::RigDef) it is given in model space at rest, and moves with the character or with one of
/// its bones. In [`Surroundings`](crate::Surroundings) it is given in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Collider {
    /// The ends of a capsule's axis; or a point of a plane, and its normal.
    pub(crate) vectors: [Vec3; 2],
    pub(crate) radius: f32,
    pub(crate) is_plane: bool,
    pub(crate) bone: Option<usize>,
    pub(crate) layers: u32,
}

impl Collider {
    /// A ball.
    pub fn sphere(center: impl Into<Vec3>, radius: f32) -> Self {
        let center = center.into();
        Self::capsule(center, center, radius)
    }

    /// All that is within `radius` of the line from `start` to `end`.
    pub fn capsule(start: impl Into<Vec3>, end: impl Into<Vec3>, radius: f32) -> Self {
        Self { vectors: [start.into(), end.into()], radius, is_plane: false, bone: None, layers: u32::MAX }
    }

    /// All that is behind the plane through `point`. The normal may have any length above zero.
    pub fn plane(point: impl Into<Vec3>, normal: impl Into<Vec3>) -> Self {
        Self { is_plane: true, ..Self::capsule(point, normal, 0.0) }
    }

    /// Makes it follow the animation of `bone`. In [`Surroundings`](crate::Surroundings) that has no effect.
    #[must_use]
    pub fn on_bone(self, bone: usize) -> Self {
        Self { bone: Some(bone), ..self }
    }

    /// Only chains that have one of these bits in [`layers`](crate::ChainDef#structfield.layers) meet it. Default: all.
    #[must_use]
    pub fn with_layers(self, layers: u32) -> Self {
        Self { layers, ..self }
    }

    /// The ends of its axis and its radius, unless it is a plane. The ends of a sphere are the same.
    pub fn as_capsule(&self) -> Option<([Vec3; 2], f32)> {
        (!self.is_plane).then_some((self.vectors, self.radius))
    }

    /// Its point and its normal, if it is a plane.
    pub fn as_plane(&self) -> Option<[Vec3; 2]> {
        self.is_plane.then_some(self.vectors)
    }

    /// The bone that it follows.
    pub fn bone(&self) -> Option<usize> {
        self.bone
    }

    /// The layers of the chains that meet it.
    pub fn layers(&self) -> u32 {
        self.layers
    }

    pub(super) fn validate(&self) -> Result<()> {
        self.vectors.into_iter().try_for_each(|vector| check::point("collider position", vector))?;
        if self.is_plane {
            check::direction("the normal of a plane collider", self.vectors[1])?;
        }
        check::that("collider radius", self.radius, (0.0..=1e6).contains(&self.radius), "from 0 to 1e6")
    }

    /// Two points that fix it: the ends of the axis, or one on the plane and one `reach` in front.
    pub(super) fn points(&self, reach: f32) -> [Vec3; 2] {
        let [first, second] = self.vectors;
        [first, if self.is_plane { first + second.normalize() * reach } else { second }]
    }
}
