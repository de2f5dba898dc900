//! The questions that every world answers.

use crate::{Result, check};
use glam::Vec3;

crate::handle!(
    /// Names a rigid body, in kke-rigid or in any other [`RigidHost`](crate::RigidHost).
    BodyId,
    "body"
);
crate::handle!(
    /// Names a finite-element body.
    SoftBodyId,
    "soft body"
);
crate::handle!(
    /// Names a jelly.
    JellyId,
    "jelly"
);
crate::handle!(
    /// Names a ball among jellies.
    BallId,
    "ball"
);
crate::handle!(
    /// Names a cloth.
    ClothId,
    "cloth"
);

/// A body of any world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum AnyBody {
    /// A rigid body.
    Rigid(BodyId),
    /// A finite-element body.
    Soft(SoftBodyId),
    /// A jelly.
    Jelly(JellyId),
    /// A ball among jellies.
    Ball(BallId),
    /// A cloth.
    Cloth(ClothId),
}

impl From<BodyId> for AnyBody {
    fn from(body: BodyId) -> Self {
        Self::Rigid(body)
    }
}

impl From<SoftBodyId> for AnyBody {
    fn from(body: SoftBodyId) -> Self {
        Self::Soft(body)
    }
}

impl From<ClothId> for AnyBody {
    fn from(cloth: ClothId) -> Self {
        Self::Cloth(cloth)
    }
}

impl AnyBody {
    /// The handle, if this is a rigid body.
    pub fn rigid(self) -> Option<BodyId> {
        if let Self::Rigid(body) = self { Some(body) } else { None }
    }

    /// The handle, if this is a finite-element body.
    pub fn soft(self) -> Option<SoftBodyId> {
        if let Self::Soft(body) = self { Some(body) } else { None }
    }

    /// The handle, if this is a cloth.
    pub fn cloth(self) -> Option<ClothId> {
        if let Self::Cloth(cloth) = self { Some(cloth) } else { None }
    }
}

/// Which things meet. Two do when each is a member of a group that the other accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Groups {
    /// One bit for each group that this belongs to.
    pub member: u32,
    /// One bit for each group that this meets.
    pub accepts: u32,
}

impl Groups {
    /// In every group, and meets every group.
    pub const ALL: Self = Self { member: u32::MAX, accepts: u32::MAX };
    /// Meets nothing.
    pub const NONE: Self = Self { member: 0, accepts: 0 };

    /// Whether the two meet.
    #[inline]
    pub fn meets(self, other: Self) -> bool {
        self.member & other.accepts != 0 && other.member & self.accepts != 0
    }
}

impl Default for Groups {
    fn default() -> Self {
        Self::ALL
    }
}

/// A ray to cast. One with a NaN in it, or with no direction, hits nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ray {
    /// Where it starts, in metres.
    pub origin: Vec3,
    /// A unit vector.
    pub direction: Vec3,
    /// How far it reaches, in metres. Default: without limit.
    pub max_distance: f32,
    /// What it can hit. Default: everything.
    pub groups: Groups,
    /// A body to pass through, such as the shooter.
    pub ignore: Option<AnyBody>,
}

impl Ray {
    /// From `origin` along `direction`, which may have any length.
    pub fn new(origin: impl Into<Vec3>, direction: impl Into<Vec3>) -> Self {
        let direction = direction.into().normalize_or_zero();
        Self { origin: origin.into(), direction, max_distance: f32::MAX, groups: Groups::ALL, ignore: None }
    }

    crate::setters! {
        with_max_distance => max_distance: f32,
        with_groups => groups: Groups,
    }

    /// Sets [`ignore`](Self#structfield.ignore).
    #[must_use]
    pub fn with_ignore(self, body: impl Into<AnyBody>) -> Self {
        Self { ignore: Some(body.into()), ..self }
    }

    /// The point `distance` metres along.
    #[inline]
    pub fn at(&self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    /// Whether it can hit anything at all.
    pub fn is_valid(&self) -> bool {
        self.origin.is_finite() && self.direction.is_normalized() && self.max_distance >= 0.0
    }

    /// Whether it stops at this body.
    #[inline]
    pub fn accepts(&self, body: AnyBody, groups: Groups) -> bool {
        self.groups.meets(groups) && self.ignore != Some(body)
    }
}

/// The nearest surface along a ray, whichever way it faces.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// What was hit, and so in which kind of world.
    pub body: AnyBody,
    /// In metres from the ray's origin.
    pub distance: f32,
    /// Where, in world space, in metres.
    pub point: Vec3,
    /// The surface's unit normal, on the side of the ray's origin.
    pub normal: Vec3,
}

impl RayHit {
    /// A hit `distance` along `ray`. `normal` may point to either side.
    pub fn new(ray: &Ray, body: AnyBody, distance: f32, normal: Vec3) -> Self {
        let normal = if normal.dot(ray.direction) > 0.0 { -normal } else { normal };
        Self { body, distance, point: ray.at(distance), normal }
    }
}

/// An explosion: a change of velocity that is the same for any mass and fades to nothing at the radius.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Blast {
    /// Where, in world space, in metres.
    pub center: Vec3,
    /// How far it reaches, in metres.
    pub radius: f32,
    /// The change of velocity at the centre, in m/s.
    pub speed: f32,
    /// What it pushes. Default: everything.
    pub groups: Groups,
}

impl Blast {
    /// From a centre, a radius in metres and a speed in m/s.
    pub fn new(center: impl Into<Vec3>, radius: f32, speed: f32) -> Self {
        Self { center: center.into(), radius, speed, groups: Groups::ALL }
    }

    crate::setters! { with_groups => groups: Groups }

    /// The change of velocity at `point`, or `None` out of reach. At the very centre it is against `gravity`.
    #[inline]
    pub fn kick(&self, point: Vec3, gravity: Vec3) -> Option<Vec3> {
        let offset = point - self.center;
        let distance = offset.length();
        (distance < self.radius).then(|| {
            let outwards = if distance > 1e-6 { offset / distance } else { (-gravity).normalize_or(Vec3::Y) };
            outwards * (self.speed * (1.0 - distance / self.radius))
        })
    }

    /// Refuses NaN, and a radius that is not above zero.
    pub fn validate(&self) -> Result<()> {
        check::point("blast centre", self.center)?;
        check::positive("blast radius", self.radius)?;
        check::finite("blast speed", self.speed)
    }
}
