//! One rigid body, as the world keeps it.

use crate::bounds::{self, Extent};
use crate::inertia::Inertia;
use crate::stillness::Stillness;
use kke_core::glam::{BVec3, DVec3};
use kke_core::{
    Aabb, BodyDef, BodyId, Groups, LockedAxes, MassProperties, Material, Motion, Quat, Shape, Transform, Vec3,
    Velocity, math,
};

/// The index of a body's handle. Everything inside the world names bodies by it.
pub(crate) type Slot = u32;

/// The fastest spin, in rad/s. A ball of 1 cm rolls at 10 m/s with it.
const MAX_SPIN: f32 = 2000.0;

#[derive(Clone, Debug)]
pub(crate) struct Body {
    /// The centre of mass. In f32, slow motion would round to nothing a few kilometres out.
    pub center: DVec3,
    pub rotation: Quat,
    pub velocity: Velocity,
    pub shape: Shape,
    pub extent: Extent,
    pub inertia: Inertia,
    pub mass: MassProperties,
    /// What the solver adds to its mass, as a factor, while something much heavier rests on it.
    pub ballast: f32,

    /// Where it was and how it moved when the last step began.
    pub center_before: DVec3,
    pub rotation_before: Quat,
    pub velocity_before: Velocity,
    /// For the next step only.
    pub force: Vec3,
    pub torque: Vec3,
    /// Set while a kinematic body's velocity is for the next step only.
    pub stops_after_step: bool,

    /// How far any point of it may move before its bounds need another look.
    pub room: f32,
    pub still_for: f32,
    pub stillness: Stillness,
    /// Bodies that sleep together form a ring.
    pub next_asleep: Slot,
    pub is_awake: bool,
    pub joint_count: u32,

    pub id: BodyId,
    pub motion: Motion,
    pub material: Material,
    pub groups: Groups,
    pub linear_damping: f32,
    pub angular_damping: f32,
    pub rolling_resistance: f32,
    pub gravity_scale: f32,
    pub locked_axes: LockedAxes,
    pub is_sensor: bool,
    pub can_sleep: bool,
    pub reports_contacts: bool,
    pub user_data: u64,
}

kke_core::store!(Body {
    center, rotation, velocity, shape, extent, inertia, mass, ballast, center_before, rotation_before, velocity_before,
    force, torque, stops_after_step, room, still_for, stillness, next_asleep, is_awake, id, motion, material, groups,
    linear_damping, angular_damping, rolling_resistance, gravity_scale, locked_axes, is_sensor, can_sleep,
    reports_contacts, user_data;
    joint_count
});

impl Body {
    /// At rest and not awake.
    pub fn new(id: BodyId, def: &BodyDef) -> Self {
        let mass = usable(def.mass_properties());
        let mut body = Self {
            center: DVec3::ZERO,
            rotation: Quat::IDENTITY,
            velocity: Velocity::ZERO,
            shape: def.shape.clone(),
            extent: Extent::new(&def.shape, mass.center),
            inertia: Inertia::new(mass.inertia),
            mass,
            ballast: 1.0,
            center_before: DVec3::ZERO,
            rotation_before: Quat::IDENTITY,
            velocity_before: Velocity::ZERO,
            force: Vec3::ZERO,
            torque: Vec3::ZERO,
            stops_after_step: false,
            room: 0.0,
            still_for: 0.0,
            stillness: Stillness::default(),
            next_asleep: id.index() as Slot,
            is_awake: false,
            joint_count: 0,
            id,
            motion: def.motion,
            material: def.material,
            groups: def.groups,
            linear_damping: def.linear_damping,
            angular_damping: def.angular_damping,
            rolling_resistance: def.rolling_resistance,
            gravity_scale: def.gravity_scale,
            locked_axes: def.locked_axes,
            is_sensor: def.sensor,
            can_sleep: def.can_sleep,
            reports_contacts: def.reports_contacts,
            user_data: def.user_data,
        };
        body.set_transform(def.transform);
        body
    }

    #[inline]
    pub fn is_dynamic(&self) -> bool {
        self.motion == Motion::Dynamic
    }

    /// Whether a push moves it.
    #[inline]
    pub fn yields(&self) -> bool {
        matches!(self.motion, Motion::Dynamic | Motion::Inactive)
    }

    /// Whether a joint or the game may be what moves it, and not gravity and contacts alone.
    #[inline]
    pub fn is_driven(&self) -> bool {
        self.joint_count > 0 || self.force != Vec3::ZERO || self.torque != Vec3::ZERO
    }

    pub fn velocity_at(&self, point: Vec3) -> Vec3 {
        self.velocity.at_offset((point.as_dvec3() - self.center).as_vec3())
    }

    #[inline]
    pub fn local_point(&self, point: DVec3) -> Vec3 {
        math::unrotate(self.rotation, (point - self.center).as_vec3()) + self.mass.center
    }

    #[inline]
    pub fn is_asleep(&self) -> bool {
        self.is_dynamic() && !self.is_awake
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
    pub fn relative(&self, other: &Self) -> (Transform, Vec3) {
        let offset = (other.center - self.center).as_vec3();
        let rotation = math::compose(math::conjugate(self.rotation), other.rotation);
        let center = math::unrotate(self.rotation, offset) + self.mass.center;
        (Transform::new(center - math::rotate(rotation, other.mass.center), rotation), offset)
    }

    pub fn set_transform(&mut self, transform: Transform) {
        self.rotation = math::normalize(transform.rotation);
        self.center = transform.position.as_dvec3() + math::rotate(self.rotation, self.mass.center).as_dvec3();
        (self.center_before, self.rotation_before) = (self.center, self.rotation);
    }

    /// Keeps the frame where it is, and every point's velocity.
    pub fn set_shape(&mut self, shape: Shape, mass: MassProperties) {
        let mass = usable(mass);
        let shift = math::rotate(self.rotation, mass.center - self.mass.center);
        self.center += shift.as_dvec3();
        self.center_before += math::rotate(self.rotation_before, mass.center - self.mass.center).as_dvec3();
        self.velocity.linear = self.velocity.at_offset(shift);
        self.velocity_before.linear = self.velocity_before.at_offset(shift);
        (self.extent, self.inertia) = (Extent::new(&shape, mass.center), Inertia::new(mass.inertia));
        (self.shape, self.mass) = (shape, mass);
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
        self.velocity = velocity;
        was_cut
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

    /// How near another body must be for a contact to be made ahead of need, in metres.
    #[inline]
    pub fn margin(&self) -> f32 {
        (0.1 * self.extent.outer_radius).clamp(0.004, 0.02)
    }

    #[inline]
    pub fn bounds(&self) -> Aabb {
        bounds::tight(&self.shape, &self.transform())
    }
}

/// Only what is dynamic has a checked mass.
fn usable(mass: MassProperties) -> MassProperties {
    if mass.validate().is_ok() { mass } else { MassProperties::ZERO }
}

/// Calls `work` on the bodies in `slots`, which are sorted, each with its entry of `results`.
pub(crate) fn for_each_in<R: Send>(
    bodies: &mut [Body],
    slots: &[Slot],
    results: &mut [R],
    work: &(impl Fn(&mut Body, &mut R) + Sync),
) {
    fn split<R: Send>(
        bodies: &mut [Body],
        first: Slot,
        slots: &[Slot],
        results: &mut [R],
        work: &(impl Fn(&mut Body, &mut R) + Sync),
    ) {
        if slots.len() <= 256 {
            return slots
                .iter()
                .zip(results)
                .for_each(|(&slot, result)| work(&mut bodies[(slot - first) as usize], result));
        }
        let (low, high) = slots.split_at(slots.len() / 2);
        let (low_bodies, high_bodies) = bodies.split_at_mut((high[0] - first) as usize);
        let (low_results, high_results) = results.split_at_mut(low.len());
        let low_half = || split(low_bodies, first, low, low_results, work);
        kke_core::parallel::join(true, low_half, || split(high_bodies, high[0], high, high_results, work));
    }
    split(bodies, 0, slots, results, work);
}
