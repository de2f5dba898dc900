//! From the controls to the angles of the wheels, the gear and the engine's torque.

use super::def::VehicleDef;
use super::state::Vehicle;
use kke_core::{Vec3, Velocity};
use std::f32::consts::TAU;

/// Revolutions a minute in one rad/s.
const RPM: f32 = 60.0 / TAU;
/// The automatic gearbox changes up at this share of the engine's limit, and down if that would leave it under this share.
const SHIFT_POINTS: [f32; 2] = [0.92, 0.7];
/// Slower than this, in m/s, it may change between forwards and reverse.
const CRAWL: f32 = 1.0;
/// A slipping clutch lets full throttle hold the engine at this share of its range.
const LAUNCH: f32 = 0.4;
/// With the throttle closed, the engine resists with this share of its torque at its limit.
const ENGINE_BRAKING: f32 = 0.15;
/// The assists steer into a slide of over this many radians, by this many times the excess.
const SAFE_DRIFT: f32 = 0.06;
const COUNTER_STEERING: f32 = 1.5;
/// The share of their grip that the assists let tyres use.
pub(super) const ASSISTED_GRIP: f32 = 0.95;

/// What the engine and the brakes do in one step, as seen from the driven wheels.
pub(super) struct Drive {
    /// The least and the most, in N·m.
    pub torques: [f32; 2],
    /// The spin towards which that acts, in rad/s.
    pub spin: f32,
    /// The engine's, in kg·m².
    pub inertia: f32,
    /// From 0 to 1.
    pub brake: f32,
}

/// Turns the wheels so that all their axles meet in one point (Ackermann). `velocity` is that of the chassis's origin, in its
/// own frame.
pub(super) fn steer(vehicle: &mut Vehicle, velocity: Velocity, gravity: f32, dt: f32) {
    let Vehicle { def, controls, wheels, steering, speed, .. } = vehicle;
    *steering += (controls.steering - *steering).clamp(-def.steering_speed * dt, def.steering_speed * dt);
    let fixed = def.wheels.iter().filter(|wheel| wheel.steering == 0.0);
    let (sum, count) =
        fixed.fold((0.0, 0.0), |(sum, count), wheel| (sum + wheel.position.dot(def.forward), count + 1.0));
    let middle = def.wheels.iter().map(|wheel| wheel.position).sum::<Vec3>() / def.wheels.len() as f32;
    let pivot = if count > 0.0 { sum / count } else { middle.dot(def.forward) };
    // How far the unsteered wheels slide to the left, past the angle at which they grip well.
    let drift = libm::atan2f(velocity.at_offset(def.forward * pivot).dot(def.left()), speed.max(CRAWL));
    let is_caught = def.assists && controls.handbrake == 0.0 && *speed > 5.0 * CRAWL;
    let counter = if is_caught { COUNTER_STEERING * (drift.clamp(-SAFE_DRIFT, SAFE_DRIFT) - drift) } else { 0.0 };
    for (own, wheel) in def.wheels.iter().zip(wheels).filter(|(own, _)| own.steering != 0.0) {
        let (ahead, left) = (own.position.dot(def.forward) - pivot, (own.position - middle).dot(def.left()));
        // The angle of the tightest circle that the tyres can hold, and the slip that takes.
        let held =
            ahead.abs() * own.tyre.friction * gravity / (*speed * *speed).max(1e-3) + 0.4 * own.tyre.peak_slip[1];
        let lock = if def.assists && gravity > 0.0 { own.steering.clamp(-held, held) } else { own.steering };
        let slope = libm::tanf(
            (lock * *steering + counter * own.steering.signum()).clamp(-own.steering.abs(), own.steering.abs()),
        );
        let inwards = if ahead.abs() > 1e-3 { 1.0 + left * slope / ahead } else { 1.0 };
        wheel.steering = libm::atan2f(slope, inwards.max(0.1));
    }
}

pub(super) fn drive(vehicle: &mut Vehicle, dt: f32) -> Drive {
    let (throttle, brake) = choose_gear(vehicle, dt);
    let Vehicle { def: VehicleDef { engine, .. }, gear, shifting, .. } = &*vehicle;
    let (ratio, range) = (engine.ratio(*gear), engine.max_rpm - engine.idle_rpm);
    let geared = driven_spin(vehicle) * ratio * RPM;
    let free = engine.idle_rpm + throttle * range * if ratio == 0.0 { 1.0 } else { LAUNCH };
    let is_engaged = ratio != 0.0 && *shifting == 0.0;
    let drive = if !is_engaged {
        Drive { torques: [0.0; 2], spin: 0.0, inertia: 0.0, brake }
    } else if throttle > 0.0 {
        let torque = throttle * engine.torque_at(geared.max(free)) * ratio;
        let inertia = if geared > free { engine.inertia * ratio * ratio } else { 0.0 };
        Drive { torques: [torque.min(0.0), torque.max(0.0)], spin: engine.max_rpm / RPM / ratio, inertia, brake }
    } else {
        let torque =
            ENGINE_BRAKING * engine.torque * ((geared - engine.idle_rpm) / range).clamp(0.0, 1.0) * ratio.abs();
        Drive { torques: [-torque, torque], spin: 0.0, inertia: 0.0, brake }
    };
    vehicle.rpm = geared.max(free).min(engine.max_rpm);
    drive
}

/// Returns the throttle and the brake, each from 0 to 1.
fn choose_gear(vehicle: &mut Vehicle, dt: f32) -> (f32, f32) {
    let Vehicle { def, controls, gear, shifting, speed, .. } = vehicle;
    let (engine, before) = (&def.engine, *gear);
    *shifting = (*shifting - dt).max(0.0);
    let is_opposed = controls.gear.is_none() && controls.throttle * *speed < 0.0 && speed.abs() > CRAWL;
    // By the road's speed, so that spinning wheels change nothing.
    let radius = def.wheels.iter().find(|wheel| wheel.drive > 0.0).map_or(1.0, |wheel| wheel.radius);
    let share_in = |gear: i32| *speed / radius * engine.ratio(gear) * RPM / engine.max_rpm;
    *gear = match controls.gear {
        Some(gear) => gear,
        None if controls.throttle < 0.0 && !is_opposed => -1,
        None if before < 1 => {
            if controls.throttle > 0.0 && !is_opposed {
                1
            } else {
                before
            }
        }
        None if *shifting > 0.0 => before,
        None if (before as usize) < engine.gears.len() && share_in(before) > SHIFT_POINTS[0] => before + 1,
        None if before > 1 && share_in(before - 1) < SHIFT_POINTS[1] => before - 1,
        None => before,
    };
    if *gear != before && before.min(*gear) > 0 {
        *shifting = engine.shift_time;
    }
    let pedal = controls.throttle.abs();
    if is_opposed { (0.0, controls.brake.max(pedal)) } else { (pedal, controls.brake) }
}

/// The mean spin of the driven wheels, which the differentials pass on to the gearbox, in rad/s.
fn driven_spin(Vehicle { def, wheels, .. }: &Vehicle) -> f32 {
    let driven = def.wheels.iter().zip(wheels).filter(|(_, wheel)| wheel.is_attached);
    let (sum, shares) =
        driven.fold((0.0, 0.0), |(sum, shares), (own, wheel)| (sum + own.drive * wheel.spin, shares + own.drive));
    if shares > 0.0 { sum / shares } else { 0.0 }
}
