//! Vehicles.

use crate::vehicle::{
    Controls, Engine, Fleet, Tyre, Vehicle, VehicleDef, VehicleId, Wheel, WheelContact, WheelDef, WheelImpulses,
};
use kke_core::codec::ensure;
use kke_core::{Result, check, record, stored_handles};

stored_handles!(VehicleId);

record!(Fleet { 1: vehicles; pushes, failed_wheels, moving, problems, obstacles });
record!(Vehicle { 1: def, 2: controls, 3: wheels, 4: steering, 5: gear, 6: shifting, 7: rpm, 8: speed; reach } where check_vehicle);
record!(VehicleDef {
    1: chassis, 2: wheels, 3: forward, 4: up, 5: engine, 6: differential_lock, 7: anti_roll, 8: roll_center,
    9: steering_speed, 10: drag_area, 11: assists
} where Self::validate);
record!(WheelDef {
    1: position,
    2: radius,
    3: width,
    4: mass,
    5: travel,
    6: frequency,
    7: damping,
    8: steering,
    9: drive,
    10: brake,
    11: handbrake,
    12: strength,
    13: tyre
});
record!(Tyre { 1: friction, 2: sliding, 3: peak_slip, 4: rolling_resistance });
record!(Engine { 1: torque, 2: idle_rpm, 3: max_rpm, 4: inertia, 5: gears, 6: reverse, 7: shift_time });
record!(Controls { 1: throttle, 2: steering, 3: brake, 4: handbrake, 5: gear });
record!(Wheel {
    1: compression,
    2: steering,
    3: angle,
    4: spin,
    5: contact,
    6: is_attached,
    7: sprung_mass,
    8: mount_gap,
    9: impulses;
    soft_footing
});
record!(WheelContact { 1: body, 2: point, 3: normal, 4: force, 5: slip });
record!(WheelImpulses { 1: spring, 2: along, 3: across, 4: brake });

fn check_vehicle(vehicle: &mut Vehicle) -> Result<()> {
    vehicle.reach = vehicle.def.reach();
    let gears = vehicle.def.engine.gears.len();
    check::length("wheels", vehicle.wheels.len(), vehicle.def.wheels.len())?;
    vehicle.controls.validate(gears)?;
    vehicle.controls.with_steering(vehicle.steering.clamp(-1.0, 1.0)).with_gear(vehicle.gear).validate(gears)?;
    let numbers = vehicle.wheels.iter().flat_map(|wheel| {
        let WheelImpulses { spring, along, across, brake } = wheel.impulses;
        [wheel.compression, wheel.steering, wheel.angle, wheel.spin, wheel.sprung_mass, spring, along, across, brake]
    });
    ensure(
        numbers.chain([vehicle.shifting, vehicle.speed]).all(|number| number.abs() < 1e15),
        "a vehicle must be finite",
    )?;
    ensure(
        vehicle.wheels.iter().all(|wheel| wheel.sprung_mass > 0.0 && wheel.impulses.spring >= 0.0),
        "a wheel must bear a load",
    )
}
