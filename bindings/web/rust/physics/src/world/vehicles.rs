//! The vehicles of src/vehicles.ts.

use super::World;
use crate::boundary::{Fields, Read, Result, Value};
use kke::core::{Transform, Vec3};
use kke::rigid::{Controls, Engine, Tyre, Vehicle, VehicleDef, VehicleId, Wheel, WheelContact, WheelDef};

impl Read for VehicleDef {
    fn read(value: Value) -> Result<Self> {
        let mut fields = Fields::of(value)?;
        let chassis = fields.required("chassis")?;
        let mut def = if let Some(wheels) = fields.optional::<Vec<WheelDef>>("wheels")? {
            Self::new(chassis, wheels)
        } else {
            let (front, rear): (Vec3, Vec3) = (fields.required("front_wheel")?, fields.required("rear_wheel")?);
            Self::car(chassis, front, rear, fields.required("wheel_radius")?)
        };
        options!(fields => def: forward, up, engine, differential_lock, anti_roll, roll_center, steering_speed);
        options!(fields => def: drag_area, assists);
        fields.finish(def)
    }
}

impl Read for WheelDef {
    fn read(value: Value) -> Result<Self> {
        let mut fields = Fields::of(value)?;
        let mut wheel = Self::new(fields.required::<Vec3>("position")?, fields.required("radius")?);
        options!(fields => wheel: width, mass, travel, frequency, damping, steering, drive, brake, handbrake);
        options!(fields => wheel: strength, tyre);
        fields.finish(wheel)
    }
}

impl Read for Tyre {
    fn read(value: Value) -> Result<Self> {
        let (mut fields, mut tyre) = (Fields::of(value)?, Self::default());
        options!(fields => tyre: friction, sliding, peak_slip, rolling_resistance);
        fields.finish(tyre)
    }
}

impl Read for Engine {
    fn read(value: Value) -> Result<Self> {
        let (mut fields, mut engine) = (Fields::of(value)?, Self::default());
        options!(fields => engine: torque, idle_rpm, max_rpm, inertia, gears, reverse, shift_time);
        fields.finish(engine)
    }
}

impl Read for Controls {
    fn read(value: Value) -> Result<Self> {
        let (mut fields, mut controls) = (Fields::of(value)?, Self::new());
        options!(fields => controls: throttle, steering, brake, handbrake, gear);
        fields.finish(controls)
    }
}

struct PlacedWheel<'a>(&'a Wheel, Transform);

writes! {
    Vehicle: |vehicle| object!(
        chassis: vehicle.def().chassis,
        speed: vehicle.speed(),
        gear: vehicle.gear(),
        rpm: vehicle.rpm(),
        wheels: Vec::from_iter(vehicle.wheels().iter().zip(vehicle.wheel_transforms()).map(|(a, b)| PlacedWheel(a, b))),
    ),
    PlacedWheel<'_>: |wheel| object!(
        ..wheel.0 => compression, steering, spin, contact, is_attached;
        position: wheel.1.position,
        rotation: wheel.1.rotation,
    ),
    WheelContact: |contact| object!(..contact => body, point, normal, force, slip),
}

calls!(
    fn add_vehicle(world: &mut World, def: VehicleDef) {
        world.add_vehicle(&def)?
    }

    fn remove_vehicle(world: &mut World, vehicle: VehicleId) {
        world.remove_vehicle(vehicle)?
    }

    fn vehicles(world: &mut World) {
        Vec::from_iter(world.vehicles())
    }

    fn vehicle(world: &mut World, vehicle: VehicleId) {
        world.vehicle(vehicle)?
    }

    fn set_controls(world: &mut World, vehicle: VehicleId, controls: Controls) {
        world.set_controls(vehicle, controls)?
    }

    fn detach_wheel(world: &mut World, vehicle: VehicleId, wheel: usize) {
        world.detach_wheel(vehicle, wheel)?
    }
);
