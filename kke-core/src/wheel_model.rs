//! What a host's vehicles and the deformables tell each other.

use crate::{BodyId, SoftBodyId, Vec3, Velocity};

/// A wheel as deformables are to meet it in the next step: a tread that slides on its suspension. All is in world space.
#[derive(Clone, Copy, Debug)]
pub struct WheelModel {
    /// The bits of its vehicle's handle, and its place on that.
    pub key: (u64, u32),
    /// The body that it carries.
    pub chassis: BodyId,
    /// In metres.
    pub radius: f32,
    /// In kg.
    pub mass: f32,
    /// The share of the chassis that it carries at rest, in kg.
    pub sprung_mass: f32,
    /// Where its middle is at a compression of zero.
    pub mount: Vec3,
    /// That of the mount, with the wheel's own spin.
    pub velocity: Velocity,
    /// A unit vector along the suspension.
    pub up: Vec3,
    /// The compression at which it stands on something rigid, if it does, in metres.
    pub on_rigid: Option<f32>,
    /// How far it may move either way, in metres.
    pub travel: f32,
    /// The spring's force at a compression of zero, in N.
    pub preload: f32,
    /// In N/m.
    pub stiffness: f32,
    /// In N·s/m.
    pub damping: f32,
    /// The deformable that it stood on in the last step, and the normal of that.
    pub on_deformable: Option<(SoftBodyId, Vec3)>,
}

/// Where a step among the deformables found a [`WheelModel`] standing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SoftFooting {
    /// The deformable.
    pub body: SoftBodyId,
    /// Of all of it, in kg; infinite if it is pinned.
    pub mass: f32,
    /// Its coefficient of friction.
    pub friction: f32,
    /// A unit vector out of it.
    pub normal: Vec3,
    /// Of its surface under the wheel, in m/s.
    pub velocity: Vec3,
    /// Of the suspension as the step began, in metres.
    pub compression: f32,
}
