//! Describing a slow load.

use kke_core::{Mat3, Result, Vec3, check, math};

/// A force at a point.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PointForce {
    /// In metres.
    pub point: Vec3,
    /// In N.
    pub force: Vec3,
}

impl PointForce {
    /// From metres and newtons.
    pub fn new(point: impl Into<Vec3>, force: impl Into<Vec3>) -> Self {
        Self { point: point.into(), force: force.into() }
    }
}

/// What presses on a solid, in the solid's frame.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Load<'a> {
    /// Each acts on the material nearest to its point.
    pub forces: &'a [PointForce],
    /// In m/s². It loads only a pinned solid: a free one falls unless the forces hold it up. Default: none.
    pub gravity: Vec3,
    /// In rad/s, about the centre of mass. Default: none.
    pub spin: Vec3,
}

impl<'a> Load<'a> {
    /// Point forces alone.
    pub fn new(forces: &'a [PointForce]) -> Self {
        Self { forces, gravity: Vec3::ZERO, spin: Vec3::ZERO }
    }

    kke_core::setters! {
        with_gravity => gravity: Vec3 as into,
        with_spin => spin: Vec3 as into,
    }

    pub(super) fn validate(&self) -> Result<()> {
        for PointForce { point, force } in self.forces {
            check::point("a force's point", *point)?;
            check::vector("force", *force)?;
        }
        check::vector("gravity", self.gravity)?;
        check::vector("spin", self.spin)
    }
}

/// Replaces the forces of one contact patch with the smoothest that have the same net force and torque.
///
/// A contact solver leaves forces that cancel each other, and they would show as stress that is not there.
pub fn smooth_patch(patch: &mut [PointForce]) {
    let count = patch.len() as f32;
    let center = patch.iter().map(|at| at.point).sum::<Vec3>() / count;
    let mean = patch.iter().map(|at| at.force).sum::<Vec3>() / count;
    let torque: Vec3 = patch.iter().map(|at| (at.point - center).cross(at.force)).sum();
    let spread: Mat3 = patch.iter().map(|at| math::outer(at.point - center, at.point - center)).sum();
    // The slight excess keeps points on one line solvable; they can have no torque about it anyway.
    let twist = math::inverse_or_zero(Mat3::IDENTITY * (1.0001 * math::trace(spread)) - spread) * torque;
    patch.iter_mut().for_each(|at| at.force = mean + twist.cross(at.point - center));
}
