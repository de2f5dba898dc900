//! Wheels, an engine and brakes on a body or a prop.

mod assembly;

pub(crate) use assembly::{VehicleLink, WheelLink, drive, follow_wheels, push};

use crate::convert::{ToBevy, ToKke, setters};
use bevy::prelude::*;
use kke::core::BodyId;
use kke::rigid::{Controls, Engine, VehicleDef, WheelDef};

/// Makes a vehicle of a dynamic body or a [`Breakable`](crate::Breakable), on the [`Wheel`]s under it.
///
/// The chassis must be clear of the ground. Changing this component or a wheel puts the gearbox back as it started.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(opaque, Component, Clone, Default)]
#[require(VehicleControls)]
#[non_exhaustive]
pub struct Vehicle {
    /// The way that it faces, in its own axes. Default: -Z, as is Bevy's habit. Most glTF models face +Z.
    pub forward: Dir3,
    /// Default: Y.
    pub up: Dir3,
    /// What drives it. The default suits a car of 1 to 2 t.
    pub engine: Engine,
    /// The share of the drive that can move to the slower wheels: 0 is open, 1 locked. Default: 0.5.
    pub differential_lock: f32,
    /// How stiffly the wheels of an axle are tied to each other, as a share of their springs. Default: 0.5.
    pub anti_roll: f32,
    /// The share of the way up to the centre of mass at which cornering forces act. More resists rolling. Default: 0.5.
    pub roll_center: f32,
    /// How fast the steering turns, in full locks a second. Default: 4.
    pub steering_speed: f32,
    /// Its frontal area times its drag coefficient, in m². Default: 0.7.
    pub drag_area: f32,
    /// Anti-lock brakes, traction control and gentler steering, so that keys can drive it. Default: on.
    pub assists: bool,
}

impl Default for Vehicle {
    fn default() -> Self {
        let def = VehicleDef::new(BodyId::from_bits(0), []);
        let VehicleDef {
            engine, differential_lock, anti_roll, roll_center, steering_speed, drag_area, assists, ..
        } = def;
        let (forward, up) = (Dir3::NEG_Z, Dir3::new_unchecked(def.up.to_bevy()));
        Self { forward, up, engine, differential_lock, anti_roll, roll_center, steering_speed, drag_area, assists }
    }
}

impl Vehicle {
    setters! {
        with_forward => forward: Dir3,
        with_up => up: Dir3,
        with_engine => engine: Engine,
        with_differential_lock => differential_lock: f32,
        with_anti_roll => anti_roll: f32,
        with_roll_center => roll_center: f32,
        with_steering_speed => steering_speed: f32,
        with_drag_area => drag_area: f32,
        with_assists => assists: bool,
    }

    fn def(&self, chassis: BodyId, wheels: Vec<WheelDef>) -> VehicleDef {
        VehicleDef::new(chassis, wheels)
            .with_forward(self.forward.to_kke())
            .with_up(self.up.to_kke())
            .with_engine(self.engine.clone())
            .with_differential_lock(self.differential_lock)
            .with_anti_roll(self.anti_roll)
            .with_roll_center(self.roll_center)
            .with_steering_speed(self.steering_speed)
            .with_drag_area(self.drag_area)
            .with_assists(self.assists)
    }
}

/// A wheel of the [`Vehicle`] above it. Spawn it where it is on the standing model, with its origin at its middle.
///
/// Its `Transform` then rolls, steers and rides the suspension, and follows the wheel if that comes off. Its meshes are
/// no part of the chassis's bake or collider. The definition's own position is not used.
#[derive(Component, Clone, Copy, Debug, PartialEq, Deref, DerefMut, Reflect)]
#[reflect(opaque, Component, Clone)]
#[require(Transform)]
pub struct Wheel(pub WheelDef);

impl Wheel {
    /// A wheel of `radius` metres that is neither steered nor driven.
    pub fn new(radius: f32) -> Self {
        Self(WheelDef::new([0.0; 3], radius))
    }

    /// A car's front wheel, which is steered and driven.
    pub fn front(radius: f32) -> Self {
        Self(Self::of_car(radius)[0])
    }

    /// A car's rear wheel, which is driven and has the handbrake.
    pub fn rear(radius: f32) -> Self {
        Self(Self::of_car(radius)[2])
    }

    fn of_car(radius: f32) -> Vec<WheelDef> {
        VehicleDef::car(BodyId::from_bits(0), [0.0; 3], [0.0; 3], radius).wheels
    }
}

/// What a [`Vehicle`]'s driver does: throttle, steering, brakes and gear. Write it from any schedule.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut, Reflect)]
#[reflect(opaque, Component, Clone, Default)]
pub struct VehicleControls(pub Controls);

/// A wheel has left its vehicle, and is a body of its own. It is a message and an entity event.
#[derive(Message, EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct WheelCameOff {
    /// The entity that has the [`Vehicle`].
    pub entity: Entity,
    /// The entity that has the [`Wheel`].
    pub wheel: Entity,
}

pub(crate) fn plugin(app: &mut App) {
    app.add_message::<WheelCameOff>();
}
