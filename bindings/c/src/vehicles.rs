//! Vehicles. Places and directions in their definitions are in the chassis's frame.

use crate::prelude::*;
use kke::{core, rigid};

/// Wheels, an engine and brakes on a body.
#[handle(rigid::VehicleId)]
struct VehicleId {
    world: WorldId,
}

/// A tyre's force grows in proportion to its slip up to a peak, and past that falls to the force of sliding.
#[value(rigid::Tyre = rigid::Tyre::default())]
struct Tyre {
    /// The peak force over the load, on ground whose own friction is 0.5 or more. Default: 1.
    friction: f32,
    /// The share of that which is left in a slide. Default: 0.8.
    sliding: f32,
    /// The slip at the peak: the share of the speed along the wheel, and the angle in radians. Default: 0.1 and 0.12.
    peak_slip: Vec2,
    /// The force that resists rolling, over the load. Default: 0.012.
    rolling_resistance: f32,
}

impl Cast<[f32; 2]> for Vec2 {
    fn cast(&self) -> [f32; 2] {
        self.to_array()
    }
}

impl Cast<Vec2> for [f32; 2] {
    fn cast(&self) -> Vec2 {
        Vec2::from_array(*self)
    }
}

/// One wheel, with its suspension and its brake.
#[def(rigid::WheelDef = rigid::WheelDef::new(Vec3::ZERO, 0.0))]
struct WheelDef {
    /// Where its middle is when the vehicle stands on level ground.
    #[required]
    position: Vec3,
    /// In metres.
    #[required]
    radius: f32,
    /// In metres. Default: 0, for 0.6 of the radius.
    #[apart]
    width: f32,
    /// In kg. Default: 0, for 180 times the radius squared.
    #[apart]
    mass: f32,
    /// How far it moves up and down from its position, in metres. Default: 0, for half the radius.
    #[apart]
    travel: f32,
    /// The rate at which the chassis bounces on it, in Hz. Default: 1.5.
    frequency: f32,
    /// The share of critical damping. Default: 0.5.
    damping: f32,
    /// Its angle at full lock, in radians. Default: 0.
    steering: f32,
    /// Its part of the engine's torque, against that of the other wheels. Default: 0.
    drive: f32,
    /// The force of its brake, in multiples of its share of the weight. Default: 2.
    brake: f32,
    /// The same for the handbrake. Default: 0.
    handbrake: f32,
    /// The same for the force at which it comes off. Default: infinite.
    #[unbounded]
    strength: f32,
    tyre: Tyre,
}

impl Cast<rigid::WheelDef> for WheelDef {
    fn cast(&self) -> rigid::WheelDef {
        let mut wheel = rigid::WheelDef::new(self.position, self.radius);
        self.copy_to(&mut wheel);
        let sizes = [(self.width, &mut wheel.width), (self.mass, &mut wheel.mass), (self.travel, &mut wheel.travel)];
        sizes.into_iter().filter(|&(given, _)| given != 0.0).for_each(|(given, own)| *own = given);
        wheel
    }
}

/// What a new vehicle needs.
#[def(rigid::VehicleDef = rigid::VehicleDef::new(core::BodyId::from_bits(0), Vec::new()))]
struct VehicleDef {
    /// A dynamic body, which may be a prop's. Its shape must be clear of the ground.
    #[required]
    #[apart]
    chassis: BodyId,
    /// Up to 32. Default: none, for the four driven wheels of a car that faces +Z, which the next three place.
    #[apart]
    wheels: Slice<WheelDef>,
    /// The middle of the car's front left wheel, which is mirrored in X.
    #[apart]
    front_left: Vec3,
    #[apart]
    rear_left: Vec3,
    /// Of the car's wheels, in metres.
    #[apart]
    radius: f32,
    /// Of length 1. Default: +Z.
    forward: Vec3,
    /// Of length 1, across that. Default: +Y.
    up: Vec3,
    /// The engine's peak, in N m. Default: 250.
    #[apart]
    #[default(rigid::Engine::default().torque)]
    torque: f32,
    /// In revolutions a minute. Default: 900.
    #[apart]
    #[default(rigid::Engine::default().idle_rpm)]
    idle_rpm: f32,
    /// Default: 6,500.
    #[apart]
    #[default(rigid::Engine::default().max_rpm)]
    max_rpm: f32,
    /// In kg m^2. Default: 0.15.
    #[apart]
    #[default(rigid::Engine::default().inertia)]
    engine_inertia: f32,
    /// Turns of the engine for each of the wheels, from first gear up. Default: none, for five from 13 to 3.3.
    #[apart]
    gears: Slice<f32>,
    /// The same for reverse. Default: 12.
    #[apart]
    #[default(rigid::Engine::default().reverse)]
    reverse: f32,
    /// How long a change of gear cuts the drive, in seconds. Default: 0.2.
    #[apart]
    #[default(rigid::Engine::default().shift_time)]
    shift_time: f32,
    /// The share of the drive that the differentials can move to the slower wheels. Default: 0.5.
    differential_lock: f32,
    /// How stiffly the wheels of an axle are tied to each other, as a share of their springs. Default: 0.5.
    anti_roll: f32,
    /// The share of the way from the ground to the centre of mass at which cornering forces act. Default: 0.5.
    roll_center: f32,
    /// In full locks a second. Default: 4.
    steering_speed: f32,
    /// Its frontal area times its drag coefficient, in m^2. Default: 0.7.
    drag_area: f32,
    /// Anti-lock brakes, traction control, and less steering at speed. Default: yes.
    assists: bool,
}

/// Puts wheels on a body. The springs are set so that it stands as it is now, with the mass that it has now.
#[export]
fn kke_world_add_vehicle(world: WorldId, def: &VehicleDef) -> Result<VehicleId> {
    let mut physics = world.write()?;
    let chassis = def.chassis.within(world, &physics)?.rigid()?;
    let wheels: Vec<rigid::WheelDef> = def.wheels.cast();
    let mut vehicle = if wheels.is_empty() {
        rigid::VehicleDef::car(chassis, def.front_left, def.rear_left, def.radius)
    } else {
        rigid::VehicleDef::new(chassis, wheels)
    };
    def.copy_to(&mut vehicle);
    let engine = &mut vehicle.engine;
    (engine.torque, engine.idle_rpm, engine.max_rpm) = (def.torque, def.idle_rpm, def.max_rpm);
    (engine.inertia, engine.reverse, engine.shift_time) = (def.engine_inertia, def.reverse, def.shift_time);
    if !def.gears.is_empty() {
        engine.gears = def.gears.to_vec();
    }
    Ok(VehicleId::new(world, physics.add_vehicle(&vehicle)?))
}

/// Every vehicle.
#[export]
fn kke_world_get_vehicles(world: WorldId, vehicles: &mut List<VehicleId>) -> Result {
    vehicles.fill(world.read()?.vehicles().map(|vehicle| VehicleId::new(world, vehicle)))
}

/// Takes the wheels away, and leaves the chassis.
#[export]
fn kke_vehicle_remove(vehicle: VehicleId) -> Result {
    Ok(vehicle.world.write()?.remove_vehicle(vehicle.handle())?)
}

/// What the driver does.
#[def(rigid::Controls = rigid::Controls::new())]
struct Controls {
    /// From -1 to 1. With automatic gears, the way that the vehicle is not going brakes first and then drives.
    throttle: f32,
    /// From -1 for left to 1 for right.
    steering: f32,
    /// From 0 to 1.
    brake: f32,
    /// From 0 to 1.
    handbrake: f32,
    /// -1 for reverse, 0 for neutral, and from 1 up. Without it the gears are automatic.
    gear: Option<i32>,
}

/// Sets what the driver does, until it is set again.
#[export]
fn kke_vehicle_set_controls(vehicle: VehicleId, controls: &Controls) -> Result {
    Ok(vehicle.world.write()?.set_controls(vehicle.handle(), controls.cast())?)
}

/// A vehicle as the last step left it.
#[record]
struct VehicleState {
    chassis: BodyId,
    /// Forwards over what it stands on, in m/s.
    speed: f32,
    /// The engine's, in revolutions a minute.
    rpm: f32,
    gear: i32,
    reserved: [u32; 9],
}

/// What a dashboard shows.
#[export]
fn kke_vehicle_get_state(vehicle: VehicleId) -> Result<VehicleState> {
    let physics = vehicle.world.read()?;
    let found = physics.vehicle(vehicle.handle())?;
    let chassis = BodyId::new(vehicle.world, found.def().chassis);
    Ok(VehicleState { chassis, speed: found.speed(), rpm: found.rpm(), gear: found.gear(), ..Default::default() })
}

/// One wheel as the last step left it.
#[record(rigid::Wheel)]
struct Wheel {
    /// Where to draw it, in the chassis's frame.
    #[apart]
    transform: Transform,
    /// How far it is above its position, in metres.
    compression: f32,
    /// How far it is turned to the right, in radians.
    steering: f32,
    /// In rad/s.
    spin: f32,
    is_attached: bool,
    /// What it stands on, in world space. In the air this is null, and the rest is zero.
    #[apart]
    ground: BodyId,
    #[apart]
    point: Vec3,
    #[apart]
    normal: Vec3,
    /// What the ground gives it, in N.
    #[apart]
    force: Vec3,
    /// Its slip over that at which it grips most. Above 1 it skids.
    #[apart]
    slip: f32,
    reserved: [u32; 7],
}

/// A vehicle's wheels. A car's are front left, front right, rear left and rear right.
#[export]
fn kke_vehicle_get_wheels(vehicle: VehicleId, wheels: &mut List<Wheel>) -> Result {
    let physics = vehicle.world.read()?;
    let found = physics.vehicle(vehicle.handle())?;
    wheels.fill(found.wheels().iter().zip(found.wheel_transforms()).map(|(wheel, transform)| {
        let free = Wheel { transform: transform.cast(), ..Wheel::mirror(wheel) };
        wheel.contact.map_or(free, |rigid::WheelContact { body, point, normal, force, slip, .. }| Wheel {
            ground: BodyId::new(vehicle.world, body),
            point,
            normal,
            force,
            slip,
            ..free
        })
    }))
}

/// Takes a wheel off, and gives the body that it becomes.
#[export]
fn kke_vehicle_detach_wheel(vehicle: VehicleId, wheel: u32) -> Result<BodyId> {
    Ok(BodyId::new(vehicle.world, vehicle.world.write()?.detach_wheel(vehicle.handle(), wheel.cast())?))
}
