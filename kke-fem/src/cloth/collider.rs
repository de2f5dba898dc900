//! The bodies that a cloth meets or is tied to, and how they move within a step.

use kke_core::{AnyBody, MassProperties, Mat3, Quat, Result, Shape, Transform, Vec3, Velocity, check, math};

/// A host moves a body under a steady force by about this share of its change of velocity times the step.
const HOST_LAG: f32 = 0.625;

/// Cloth resists a body's rolling and spinning as if its load acted on this lever, in metres.
const ROLLING: f32 = 0.02;

/// A body that a cloth meets or is tied to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ClothCollider {
    /// The body. A mesh that stands for a deformable is taken to be closed.
    pub body: AnyBody,
    /// `None` for a body that the cloth is tied to and does not collide with.
    pub shape: Option<Shape>,
    /// Where it is as the step begins.
    pub transform: Transform,
    /// Of its centre of mass.
    pub velocity: Velocity,
    /// In its own frame. A mass of zero, which is the default, cannot be pushed.
    pub mass: MassProperties,
    /// What it would do with no cloth, in m/s²: gravity, unless it stands on something. Default: nothing.
    pub acceleration: Vec3,
    /// Default: 0.6.
    pub friction: f32,
}

impl ClothCollider {
    /// A shape that stands still.
    pub fn new(body: impl Into<AnyBody>, shape: Option<Shape>, transform: impl Into<Transform>) -> Self {
        let (velocity, mass, acceleration) = (Velocity::ZERO, MassProperties::ZERO, Vec3::ZERO);
        Self { body: body.into(), shape, transform: transform.into(), velocity, mass, acceleration, friction: 0.6 }
    }

    kke_core::setters! {
        with_velocity => velocity: Velocity as into,
        with_mass => mass: MassProperties,
        with_acceleration => acceleration: Vec3 as into,
        with_friction => friction: f32,
    }

    /// Refuses NaN, and a shape or a mass that cannot be.
    pub fn validate(&self) -> Result<()> {
        self.shape.iter().try_for_each(Shape::validate)?;
        self.transform.validate().and(self.velocity.validate())?;
        check::vector("acceleration", self.acceleration).and(check::non_negative("friction", self.friction))?;
        if self.mass.mass == 0.0 { check::point("centre of mass", self.mass.center) } else { self.mass.validate() }
    }
}

/// What a cloth gave a collider in a step. Each pair is an impulse in N·s, and an angular one about the centre of mass.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Reaction {
    /// All of it.
    pub total: [Vec3; 2],
    /// The part to give before the body's own step, with the rest as a steady force. It then ends where the cloth left it.
    pub at_once: [Vec3; 2],
}

/// What one tie, or all its contacts together, gave a collider in a step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClothPush {
    /// The collider's body.
    pub body: AnyBody,
    /// Where, in its frame, in metres.
    pub point: Vec3,
    /// In world space, in N·s.
    pub impulse: Vec3,
}

/// A rigid placement whose rotation is a matrix, which is quicker for many points.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    pub axes: Mat3,
    pub origin: Vec3,
}

impl Frame {
    #[inline]
    pub fn point(&self, local: Vec3) -> Vec3 {
        self.origin + self.axes * local
    }

    #[inline]
    pub fn local(&self, point: Vec3) -> Vec3 {
        self.axes.mul_transpose_vec3(point - self.origin)
    }
}

/// A collider within a step, placed from the cloth's origin. A *nudge* is an impulse times the substep, in kg·m.
#[derive(Clone, Debug)]
pub(super) struct Proxy {
    /// At the end of this substep, and of the last.
    pub frame: Frame,
    pub last_frame: Frame,
    pub center: Vec3,
    pub velocity: Velocity,
    pub inverse_mass: f32,
    pub is_moving: bool,
    /// The sum of its contacts' nudges, and the sums that give their centre.
    pub pressed: (Vec3, Vec3, f32),
    rotation: Quat,
    local_center: Vec3,
    acceleration: Vec3,
    inverse_inertia: Mat3,
    /// How the nudges since `frame` was made have moved and turned it.
    moved: Velocity,
    /// The nudges of this substep, with their moments.
    nudges: [Vec3; 2],
    /// Of those, what its contacts gave.
    load: Vec3,
    reaction: Reaction,
}

impl Proxy {
    pub fn new(collider: &ClothCollider, origin: Vec3) -> Self {
        let &ClothCollider { transform, velocity, mass, acceleration, .. } = collider;
        let (rotation, is_dynamic) = (math::ensure_unit(transform.rotation), mass.mass > 0.0);
        let frame = Frame { axes: math::rotation_matrix(rotation), origin: transform.position - origin };
        let inverse_inertia = math::rotate_tensor(rotation, math::inverse_or_zero(mass.inertia));
        Self {
            frame,
            last_frame: frame,
            center: frame.point(mass.center),
            velocity,
            inverse_mass: if is_dynamic { 1.0 / mass.mass } else { 0.0 },
            is_moving: is_dynamic || velocity != Velocity::ZERO,
            pressed: Default::default(),
            rotation,
            local_center: mass.center,
            acceleration,
            inverse_inertia: if is_dynamic { inverse_inertia } else { Mat3::ZERO },
            moved: Velocity::ZERO,
            nudges: [Vec3::ZERO; 2],
            load: Vec3::ZERO,
            reaction: Reaction::default(),
        }
    }

    pub fn begin_substep(&mut self, substep: f32) {
        if self.is_moving {
            self.last_frame = self.frame;
            self.velocity.linear += self.acceleration * substep;
            self.displace(self.velocity.linear * substep, self.velocity.angular * substep);
        }
    }

    /// Turns the nudges so far into a new frame and velocity.
    pub fn settle(&mut self, substep: f32) {
        let Velocity { linear, angular } = std::mem::take(&mut self.moved);
        if linear != Vec3::ZERO || angular != Vec3::ZERO {
            self.velocity.linear += linear / substep;
            self.velocity.angular += angular / substep;
            self.displace(linear, angular);
        }
    }

    /// `lead` is how much earlier in the step this substep is than the mean one, as a share of the step.
    pub fn end_substep(&mut self, substep: f32, lead: f32) {
        self.settle(substep);
        let ((axis, spin), load) =
            (self.velocity.angular.normalize_and_length(), std::mem::take(&mut self.load).length());
        if load > 0.0 && spin > 0.0 {
            let moment = axis * -(ROLLING * load).min(0.5 * spin * substep / axis.dot(self.inverse_inertia * axis));
            self.velocity.angular += self.inverse_inertia * moment / substep;
            self.nudges[1] += moment;
        }
        for (part, nudge) in std::mem::take(&mut self.nudges).into_iter().enumerate() {
            self.reaction.total[part] += nudge / substep;
            self.reaction.at_once[part] += nudge * (lead / ((1.0 - HOST_LAG) * substep));
        }
    }

    pub fn reaction(&self) -> Reaction {
        self.reaction
    }

    /// How far the nudges that are not yet settled have moved a point.
    #[inline]
    pub fn shift_at(&self, point: Vec3) -> Vec3 {
        self.moved.at_offset(point - self.center)
    }

    /// How far a point moves in a substep, with those nudges.
    #[inline]
    pub fn travel_at(&self, point: Vec3, substep: f32) -> Vec3 {
        self.velocity.at_offset(point - self.center) * substep + self.shift_at(point)
    }

    /// One over its mass at a point along a unit vector.
    #[inline]
    pub fn inverse_mass_at(&self, point: Vec3, direction: Vec3) -> f32 {
        let arm = (point - self.center).cross(direction);
        self.inverse_mass + arm.dot(self.inverse_inertia * arm)
    }

    /// No less than that in any direction.
    pub fn greatest_inverse_mass_at(&self, point: Vec3) -> f32 {
        self.inverse_mass + math::trace(self.inverse_inertia) * point.distance_squared(self.center)
    }

    #[inline]
    pub fn nudge(&mut self, nudge: Vec3, point: Vec3) {
        let moment = (point - self.center).cross(nudge);
        self.nudges = [self.nudges[0] + nudge, self.nudges[1] + moment];
        self.moved.linear += nudge * self.inverse_mass;
        self.moved.angular += self.inverse_inertia * moment;
    }

    /// As [`nudge`](Self::nudge), for a contact of that size.
    #[inline]
    pub fn press(&mut self, nudge: Vec3, point: Vec3, size: f32) {
        self.pressed = (self.pressed.0 + nudge, self.pressed.1 + point * size, self.pressed.2 + size);
        if self.inverse_mass > 0.0 {
            self.load += nudge;
            self.nudge(nudge, point);
        }
    }

    fn displace(&mut self, shift: Vec3, turn: Vec3) {
        self.center += shift;
        self.rotation = math::normalize(math::compose(math::exp(turn), self.rotation));
        let axes = math::rotation_matrix(self.rotation);
        self.frame = Frame { axes, origin: self.center - axes * self.local_center };
    }
}
