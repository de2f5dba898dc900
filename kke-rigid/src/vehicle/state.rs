//! A vehicle as it is now.

use super::def::{VehicleDef, WheelDef};
use crate::body::Body;
use kke_core::glam::Vec2;
use kke_core::{Aabb, AnyBody, MassProperties, Result, SoftFooting, Transform, Vec3, check, math};

kke_core::handle!(
    /// Names a vehicle.
    VehicleId,
    "vehicle"
);

/// What the driver does. It holds until it is set again.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Controls {
    /// From -1 to 1. With automatic gears, the way that the vehicle is not going brakes first and then drives.
    pub throttle: f32,
    /// From -1 for left to 1 for right.
    pub steering: f32,
    /// From 0 to 1.
    pub brake: f32,
    /// From 0 to 1.
    pub handbrake: f32,
    /// -1 for reverse, 0 for neutral, and from 1 up. Default: automatic.
    pub gear: Option<i32>,
}

impl Controls {
    /// Hands and feet off.
    pub fn new() -> Self {
        Self::default()
    }

    kke_core::setters! {
        with_throttle => throttle: f32,
        with_steering => steering: f32,
        with_brake => brake: f32,
        with_handbrake => handbrake: f32,
        with_gear => gear: i32 as Some,
    }

    pub(crate) fn validate(&self, gears: usize) -> Result<()> {
        check::that("the throttle", self.throttle, self.throttle.abs() <= 1.0, "from -1 to 1")?;
        check::that("the steering", self.steering, self.steering.abs() <= 1.0, "from -1 to 1")?;
        check::fraction("the brake", self.brake).and(check::fraction("the handbrake", self.handbrake))?;
        let gear = self.gear.unwrap_or(0);
        check::that("the gear", gear as f32, (-1..=gears as i32).contains(&gear), "from -1 to the number of gears")
    }
}

/// A vehicle in a world.
#[derive(Clone, Debug, PartialEq)]
pub struct Vehicle {
    pub(crate) def: VehicleDef,
    pub(crate) controls: Controls,
    pub(crate) wheels: Vec<Wheel>,
    /// The share of full lock that the steering has reached.
    pub(crate) steering: f32,
    pub(crate) gear: i32,
    /// The seconds that are left of a gear change.
    pub(crate) shifting: f32,
    pub(crate) rpm: f32,
    pub(crate) speed: f32,
    /// How far its wheels reach from the origin of its chassis, in metres.
    pub(crate) reach: f32,
}

/// One wheel as the last step left it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wheel {
    /// How far it is above its position, in metres.
    pub compression: f32,
    /// How far it is turned to the right, in radians.
    pub steering: f32,
    /// How far it has rolled forwards, from 0 to 2π.
    pub angle: f32,
    /// In rad/s.
    pub spin: f32,
    /// `None` in the air.
    pub contact: Option<WheelContact>,
    /// Whether it is still on the vehicle.
    pub is_attached: bool,
    /// The share of the chassis that it carries at rest, in kg.
    pub(crate) sprung_mass: f32,
    /// How far it was from the bounds of the chassis at first, in metres.
    pub(crate) mount_gap: f32,
    pub(crate) impulses: WheelImpulses,
    /// For the coming step only.
    pub(crate) soft_footing: Option<SoftFooting>,
}

/// Where a wheel meets the ground, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WheelContact {
    /// What it stands on: a rigid body or a deformable.
    pub body: AnyBody,
    /// In metres.
    pub point: Vec3,
    /// A unit vector out of the ground.
    pub normal: Vec3,
    /// What the ground gives the wheel, in N.
    pub force: Vec3,
    /// Its slip over that at which it grips most. Above 1 it skids.
    pub slip: f32,
}

/// The rates of the last step's impulses, in N and N·m, from which the next solve starts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct WheelImpulses {
    pub spring: f32,
    pub along: f32,
    pub across: f32,
    pub brake: f32,
}

impl Vehicle {
    /// Standing, on a chassis of this mass and these bounds.
    pub(crate) fn new(def: VehicleDef, chassis: &MassProperties, bounds: &Aabb) -> Self {
        let wheel = |(sprung_mass, own): (f32, &WheelDef)| Wheel {
            compression: 0.0,
            steering: 0.0,
            angle: 0.0,
            spin: 0.0,
            contact: None,
            is_attached: true,
            sprung_mass,
            mount_gap: bounds.nearest(own.position).distance(own.position),
            impulses: WheelImpulses::default(),
            soft_footing: None,
        };
        let (wheels, rpm) =
            (sprung_masses(&def, chassis).into_iter().zip(&def.wheels).map(wheel).collect(), def.engine.idle_rpm);
        let (controls, reach) = (Controls::new(), def.reach());
        Self { def, controls, wheels, steering: 0.0, gear: 1, shifting: 0.0, rpm, speed: 0.0, reach }
    }

    /// A wheel's axle, to the left, as a unit vector in world space.
    pub(super) fn axle(&self, chassis: &Body, wheel: usize) -> Vec3 {
        let (sin, cos) = libm::sincosf(self.wheels[wheel].steering);
        math::rotate(chassis.rotation, self.def.left() * cos + self.def.forward * sin)
    }

    /// What it is made of.
    pub fn def(&self) -> &VehicleDef {
        &self.def
    }

    /// What the driver does.
    pub fn controls(&self) -> Controls {
        self.controls
    }

    /// In the order of their definitions.
    pub fn wheels(&self) -> &[Wheel] {
        &self.wheels
    }

    /// Where to draw each wheel, in the chassis's frame. A wheel's mesh lies as it does on the standing vehicle.
    pub fn wheel_transforms(&self) -> impl ExactSizeIterator<Item = Transform> {
        self.def.wheels.iter().zip(&self.wheels).map(|(def, wheel)| {
            let [steered, rolled] = [self.def.up * -wheel.steering, self.def.left() * wheel.angle].map(math::exp);
            Transform::new(def.position + self.def.up * wheel.compression, math::compose(steered, rolled))
        })
    }

    /// -1 for reverse, 0 for neutral, and from 1 up.
    pub fn gear(&self) -> i32 {
        self.gear
    }

    /// The engine's speed, in revolutions a minute.
    pub fn rpm(&self) -> f32 {
        self.rpm
    }

    /// How fast it goes forwards over what it stands on, in m/s.
    pub fn speed(&self) -> f32 {
        self.speed
    }
}

/// The most even shares of a chassis's mass that balance it.
fn sprung_masses(def: &VehicleDef, chassis: &MassProperties) -> Vec<f32> {
    let plan = |point: Vec3| Vec2::new(point.dot(def.left()), point.dot(def.forward));
    let (places, even) = (def.wheels.iter().map(|wheel| plan(wheel.position)), 1.0 / def.wheels.len() as f32);
    let middle = places.clone().sum::<Vec2>() * even;
    let arms = places.map(|place| place - middle);
    let [xx, xy, yy] = arms
        .clone()
        .fold([1e-6, 0.0, 1e-6], |[xx, xy, yy], arm| [xx + arm.x * arm.x, xy + arm.x * arm.y, yy + arm.y * arm.y]);
    let (offset, determinant) = (plan(chassis.center) - middle, (xx * yy - xy * xy).max(1e-12));
    let slope = Vec2::new(yy * offset.x - xy * offset.y, xx * offset.y - xy * offset.x) / determinant;
    arms.map(|arm| chassis.mass * (even + arm.dot(slope)).clamp(0.1 * even, 1.0)).collect()
}
