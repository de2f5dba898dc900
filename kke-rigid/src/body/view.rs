//! One body: its row of the arrays together with its record.

use super::record::{BodyRecord, usable};
use crate::bounds::{self, Extent};
use crate::inertia::Inertia;
use kke_core::glam::{BVec3, DVec3};
use kke_core::{Aabb, LockedAxes, MassProperties, Quat, Shape, Transform, Vec3, Velocity, math};
use std::ops::{Deref, DerefMut};

/// The fastest spin, in rad/s. A ball of 1 cm rolls at 10 m/s with it.
const MAX_SPIN: f32 = 2000.0;

/// A body to read.
#[derive(Clone, Copy)]
pub(crate) struct Body<'a> {
    pub center: DVec3,
    pub rotation: Quat,
    pub velocity: Velocity,
    pub record: &'a BodyRecord,
}

impl Body<'_> {
    pub fn velocity_at(&self, point: Vec3) -> Vec3 {
        self.velocity.at_offset((point.as_dvec3() - self.center).as_vec3())
    }

    /// How its belt moves over it, in world axes, if it is a conveyor.
    #[inline]
    pub fn surface_velocity(&self) -> Vec3 {
        self.finish.as_ref().map_or(Vec3::ZERO, |finish| math::rotate(self.rotation, finish.velocity))
    }

    /// Whether it pushes along a unit `normal` in world axes, which a one-way body does on one side only.
    #[inline]
    pub fn is_solid_towards(&self, normal: Vec3) -> bool {
        self.finish.as_ref().is_none_or(|finish| finish.is_solid_towards(math::unrotate(self.rotation, normal)))
    }

    #[inline]
    pub fn local_point(&self, point: DVec3) -> Vec3 {
        math::unrotate(self.rotation, (point - self.center).as_vec3()) + self.mass.center
    }

    #[inline]
    fn origin(&self) -> DVec3 {
        self.center - math::rotate(self.rotation, self.mass.center).as_dvec3()
    }

    #[inline]
    pub fn transform(&self) -> Transform {
        Transform::new(self.origin().as_vec3(), self.rotation)
    }

    /// `share` of the way through the last step.
    pub fn transform_at(&self, share: f32) -> Transform {
        let rotation = math::nlerp(self.rotation_before, self.rotation, share);
        let center = self.center_before + (self.center - self.center_before) * f64::from(share);
        Transform::new((center - math::rotate(rotation, self.mass.center).as_dvec3()).as_vec3(), rotation)
    }

    /// The frame of `other` as seen from this body's, and the way from this centre of mass to that one.
    #[inline]
    pub fn relative(&self, other: &Body<'_>) -> (Transform, Vec3) {
        let offset = (other.center - self.center).as_vec3();
        let rotation = math::compose(math::conjugate(self.rotation), other.rotation);
        let center = math::unrotate(self.rotation, offset) + self.mass.center;
        (Transform::new(center - math::rotate(rotation, other.mass.center), rotation), offset)
    }

    /// The axes about which it turns freely, and the square roots of its moments about them.
    #[inline]
    pub fn spin_frame(&self) -> (Quat, Vec3) {
        if self.locked_axes.rotation == [false; 3] {
            return (math::compose(self.rotation, self.inertia.axes), self.inertia.roots);
        }
        let world = math::rotate_tensor(self.rotation, self.mass.inertia);
        (Quat::IDENTITY, Vec3::new(world.x_axis.x, world.y_axis.y, world.z_axis.z).map(f32::sqrt))
    }

    /// The change of velocity from an impulse through the centre of mass and an angular one.
    pub fn response(&self, impulse: Vec3, angular_impulse: Vec3) -> Velocity {
        let (frame, roots) = self.spin_frame();
        Velocity::new(
            impulse / self.mass.mass,
            math::rotate(frame, math::unrotate(frame, angular_impulse) / roots / roots),
        )
    }

    #[inline]
    pub fn bounds(&self) -> Aabb {
        bounds::tight(&self.shape, &self.transform())
    }

    /// How far its spin can move its surface in `dt` seconds.
    #[inline]
    pub fn sweep_in(&self, dt: f32) -> f32 {
        self.extent.sweep(self.velocity.angular, dt, self.rotation).min(self.extent.sweep_radius)
    }
}

impl Deref for Body<'_> {
    type Target = BodyRecord;

    #[inline]
    fn deref(&self) -> &BodyRecord {
        self.record
    }
}

/// A body to change.
pub(crate) struct BodyMut<'a> {
    pub center: &'a mut DVec3,
    pub rotation: &'a mut Quat,
    pub velocity: &'a mut Velocity,
    pub record: &'a mut BodyRecord,
}

impl BodyMut<'_> {
    #[inline]
    pub fn get(&self) -> Body<'_> {
        Body { center: *self.center, rotation: *self.rotation, velocity: *self.velocity, record: self.record }
    }

    pub fn set_transform(&mut self, transform: Transform) {
        *self.rotation = math::normalize(transform.rotation);
        *self.center = transform.position.as_dvec3() + math::rotate(*self.rotation, self.mass.center).as_dvec3();
        (self.center_before, self.rotation_before) = (*self.center, *self.rotation);
    }

    /// Keeps the frame where it is, and every point's velocity.
    pub fn set_shape(&mut self, shape: Shape, mass: MassProperties) {
        let mass = usable(mass);
        let shift = math::rotate(*self.rotation, mass.center - self.mass.center);
        *self.center += shift.as_dvec3();
        self.record.center_before += math::rotate(self.rotation_before, mass.center - self.mass.center).as_dvec3();
        self.velocity.linear = self.velocity.at_offset(shift);
        self.record.velocity_before.linear = self.velocity_before.at_offset(shift);
        (self.extent, self.inertia) = (Extent::new(&shape, mass.center), Inertia::new(mass.inertia));
        (self.shape, self.mass) = (shape, mass);
        self.finish.iter_mut().for_each(|finish| finish.triangle_materials = None);
    }

    /// Sets as much of `velocity` as the locks and limits allow, and tells whether a limit cut it.
    #[inline]
    pub fn set_velocity(&mut self, mut velocity: Velocity, max_speed: f32) -> bool {
        if self.locked_axes != LockedAxes::NONE && self.is_dynamic() {
            velocity.linear = Vec3::select(BVec3::from(self.locked_axes.translation), Vec3::ZERO, velocity.linear);
            velocity.angular = Vec3::select(BVec3::from(self.locked_axes.rotation), Vec3::ZERO, velocity.angular);
        }
        let mut was_cut = false;
        for (vector, limit) in [(&mut velocity.linear, max_speed), (&mut velocity.angular, MAX_SPIN)] {
            let is_within = vector.length_squared() <= limit * limit;
            if !is_within {
                (*vector, was_cut) = ((*vector / vector.abs().max_element()).normalize_or_zero() * limit, true);
            }
        }
        *self.velocity = velocity;
        was_cut
    }
}

impl Deref for BodyMut<'_> {
    type Target = BodyRecord;

    #[inline]
    fn deref(&self) -> &BodyRecord {
        self.record
    }
}

impl DerefMut for BodyMut<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut BodyRecord {
        self.record
    }
}
