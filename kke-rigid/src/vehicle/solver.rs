//! One vehicle's constraints, by projected Gauss-Seidel.
//!
//! A spring is a soft constraint along the ground's normal. A tyre is two more: dampers whose rate is its stiffness over
//! its speed, so that it gives the slip of a real one when rolling and holds fast when parked.

use super::def::WheelDef;
use super::driver::{ASSISTED_GRIP, Drive};
use super::rider::Rider;
use super::state::{Vehicle, Wheel, WheelContact, WheelImpulses};
use super::suspension::Footing;
use crate::body::Body;
use kke_core::glam::Vec2;
use kke_core::{Mat3, Vec3, Velocity, math};
use std::f32::consts::TAU;

const ITERATIONS: usize = 8;
/// Springs are set for this gravity, in m/s², where the world has none.
const LEAST_GRAVITY: f32 = 0.1;
/// A wheel that is past the end of its travel is pushed back by this share in a step, at no more than this many m/s.
const RECOVERY: [f32; 2] = [0.2, 1.0];
/// Slip is measured against at least this speed, in m/s.
const LEAST_SPEED: f32 = 1.0;
/// A tyre is sliding in full at this many times its peak slip.
const FULL_SLIDE: f32 = 4.0;
/// A light, loose thing gives a wheel at most this many times its load at rest. Under more, it would roll or skid away.
const LOOSE_LOAD: f32 = 2.5;
/// Half the density of air, in kg/m³.
const HALF_AIR: f32 = 0.6;

/// What a wheel stands on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ground {
    pub footing: Footing,
    /// Of the point under the wheel.
    pub velocity: Vec3,
    /// How readily it gives way to a change of the wheel's load, in 1/kg.
    pub inverse_mass: f32,
    /// Whether it is a light thing that only lies there.
    pub is_loose: bool,
    /// The wheel's axle, to the left, as a unit vector in world space.
    pub axle: Vec3,
}

/// A wheel's suspension, in N at a compression of zero, N/m and N·s/m.
pub(super) struct Spring {
    pub preload: f32,
    pub stiffness: f32,
    pub damping: f32,
}

impl Spring {
    pub fn of(own: &WheelDef, wheel: &Wheel, gravity: f32) -> Self {
        let (mass, rate) = (wheel.sprung_mass, TAU * own.frequency);
        Self { preload: mass * gravity, stiffness: mass * rate * rate, damping: 2.0 * own.damping * mass * rate }
    }

    /// The gravity that springs are set for, in m/s².
    pub fn gravity(of_world: Vec3, chassis: &Body) -> f32 {
        (of_world.length() * chassis.gravity_scale.abs()).max(LEAST_GRAVITY)
    }
}

/// The constraints of one vehicle in one step. Its buffers are used again.
#[derive(Clone, Debug, Default)]
pub(crate) struct Problem {
    /// One for each wheel, which the caller fills in.
    pub(super) grounds: Vec<Option<Ground>>,
    hubs: Vec<Hub>,
    patches: Vec<Patch>,
    chassis: Chassis,
    drivetrain: Drivetrain,
    rider: Option<Rider>,
    /// Of the air, in N.
    drag: Vec3,
}

/// The engine and the differentials, with impulses about the axles.
#[derive(Clone, Copy, Debug, Default)]
struct Drivetrain {
    target_spin: f32,
    bounds: [f32; 2],
    impulse: f32,
    most_transfer: f32,
    /// The mean spin of the wheels from a unit impulse.
    mobility: f32,
}

#[derive(Clone, Debug, Default)]
struct Chassis {
    velocity: Velocity,
    inverse_mass: f32,
    inverse_inertia: Mat3,
}

/// One direction at one point of the chassis.
#[derive(Clone, Copy, Debug, Default)]
struct Row {
    axis: Vec3,
    lever: Vec3,
    /// The chassis's spin from a unit impulse.
    turn: Vec3,
    /// The speed along it from a unit impulse, in 1/kg.
    mobility: f32,
    /// That of the ground along it, in m/s.
    ground_speed: f32,
    ground_mobility: f32,
    impulse: f32,
}

impl Row {
    /// The ground is taken to bear `impulse` already, as it did in the last step.
    fn new(chassis: &mut Chassis, arm: Vec3, axis: Vec3, ground: &Ground, impulse: f32) -> Self {
        let (lever, ground_mobility) = (arm.cross(axis), ground.inverse_mass);
        let turn = chassis.inverse_inertia * lever;
        let mobility = chassis.inverse_mass + lever.dot(turn) + ground_mobility;
        let mut row = Self { axis, lever, turn, mobility, ground_speed: 0.0, ground_mobility, impulse: 0.0 };
        row.set(chassis, impulse);
        Self { ground_speed: ground.velocity.dot(axis), ..row }
    }

    fn speed(&self, chassis: &Chassis) -> f32 {
        chassis.velocity.linear.dot(self.axis) + chassis.velocity.angular.dot(self.lever) - self.ground_speed
    }

    /// Returns by how much the impulse has changed.
    fn set(&mut self, chassis: &mut Chassis, impulse: f32) -> f32 {
        let change = impulse - std::mem::replace(&mut self.impulse, impulse);
        chassis.velocity.linear += self.axis * (change * chassis.inverse_mass);
        chassis.velocity.angular += self.turn * change;
        self.ground_speed -= change * self.ground_mobility;
        change
    }
}

/// A wheel's spin, with the impulses about its axle.
#[derive(Clone, Copy, Debug, Default)]
struct Hub {
    spin: f32,
    inverse_inertia: f32,
    /// Of the engine's torque.
    share: f32,
    brake: f32,
    most_brake: f32,
    /// What the differentials have moved to it.
    transfer: f32,
}

/// A wheel on the ground. Impulses are in N·s.
#[derive(Clone, Copy, Debug)]
struct Patch {
    wheel: usize,
    radius: f32,
    /// Its impulse is that of the spring and of the stop at the end of the travel together.
    normal: Row,
    spring: f32,
    /// What the spring gives at its present length, and the speed that takes one N·s off that.
    preload: f32,
    softness: f32,
    /// The most that the ground can give along its normal.
    most: f32,
    /// The speed of closing that just reaches the stop.
    stop_speed: f32,
    /// Along the wheel, and across it.
    tangents: [Row; 2],
    /// The most that each gives for the load, and the sliding speed at which it does.
    frictions: Vec2,
    peak_speeds: Vec2,
    /// What the two give together.
    friction: f32,
    slip: f32,
}

impl Problem {
    pub(super) fn set_up(&mut self, vehicle: &Vehicle, body: &Body, drive: &Drive, gravity: Vec3, dt: f32) {
        let Self { grounds, hubs, patches, .. } = self;
        let inverse_inertia = math::inverse_or_zero(math::rotate_tensor(body.rotation, body.mass.inertia));
        let (inverse_mass, wind) = (1.0 / body.mass.mass, body.velocity.linear);
        let drag = -wind * (HALF_AIR * vehicle.def.drag_area * wind.length()).min(0.5 * body.mass.mass / dt);
        let linear = wind + (gravity * body.gravity_scale + (body.force + drag) * inverse_mass) * dt;
        let velocity = Velocity::new(linear, body.velocity.angular + inverse_inertia * body.torque * dt);
        let mut chassis = Chassis { velocity, inverse_mass, inverse_inertia };
        self.rider =
            Rider::hold(&vehicle.def, body, gravity, &mut chassis.velocity.angular, &mut chassis.inverse_inertia);

        let weight = Spring::gravity(gravity, body);
        hubs.clear();
        hubs.extend((0..grounds.len()).map(|wheel| hub(vehicle, wheel, grounds[wheel], drive, weight, dt)));
        let standing = grounds.iter().enumerate().filter_map(|(wheel, ground)| Some((wheel, ground.as_ref()?)));
        patches.clear();
        patches.extend(standing.map(|(wheel, ground)| patch(vehicle, wheel, ground, body, &mut chassis, weight, dt)));
        patches.iter().for_each(|patch| {
            hubs[patch.wheel].spin -= patch.tangents[0].impulse * patch.radius * hubs[patch.wheel].inverse_inertia
        });

        self.drivetrain = Drivetrain {
            target_spin: drive.spin,
            bounds: usable_torques(vehicle, grounds, drive).map(|torque| torque * dt),
            impulse: 0.0,
            most_transfer: vehicle.def.differential_lock * drive.torques[0].abs().max(drive.torques[1]) * dt,
            mobility: hubs.iter().map(|hub| hub.share * hub.share * hub.inverse_inertia).sum(),
        };
        (self.chassis, self.drag) = (chassis, drag);
    }

    /// Advances the wheels and notes their contacts. Returns the force and the torque on the chassis.
    pub(super) fn finish(&self, vehicle: &mut Vehicle, dt: f32) -> [Vec3; 2] {
        advance_wheels(vehicle, &self.hubs, &self.patches, &self.grounds, dt);
        let rows = || self.patches.iter().flat_map(|patch| patch.tangents.iter().chain([&patch.normal]));
        let twist: Vec3 = rows().map(|row| row.lever * row.impulse).sum();
        [
            self.drag + rows().map(|row| row.axis * row.impulse).sum::<Vec3>() / dt,
            (twist + self.rider.map_or(Vec3::ZERO, |rider| rider.impulse(twist))) / dt,
        ]
    }
}

/// Each row of a vehicle waits for the one before. So a few vehicles take turns, and the processor overlaps their rows.
pub(super) fn solve(problems: &mut [Problem]) {
    #[inline(always)]
    fn for_each(problems: &mut [Problem], at: usize, solve: impl Fn(&mut Patch, &mut Chassis, &mut [Hub])) {
        for Problem { patches, chassis, hubs, .. } in problems {
            if let Some(patch) = patches.get_mut(at) {
                solve(patch, chassis, hubs);
            }
        }
    }
    for problems in problems.chunks_mut(8) {
        let most_patches = problems.iter().map(|problem| problem.patches.len()).max().unwrap_or(0);
        for _ in 0..ITERATIONS {
            problems.iter_mut().for_each(|problem| problem.drivetrain.solve(&mut problem.hubs));
            for at in 0..most_patches {
                for_each(problems, at, |patch, chassis, _| patch.solve_normal(chassis));
                for_each(problems, at, |patch, chassis, _| patch.solve_across(chassis));
                for_each(problems, at, |patch, chassis, hubs| patch.solve_along(chassis, &mut hubs[patch.wheel]));
            }
            problems.iter_mut().flat_map(|problem| &mut problem.hubs).for_each(Hub::solve_brake);
        }
    }
}

/// The force along a wheel that its tyre has left beside cornering, by the last step's loads, in N.
fn spare_grip(vehicle: &Vehicle, wheel: usize, ground: Option<Ground>) -> f32 {
    let (own, WheelImpulses { spring, across, .. }) = (&vehicle.def.wheels[wheel], vehicle.wheels[wheel].impulses);
    let grip = ground.map_or(0.0, |ground| ASSISTED_GRIP * own.tyre.friction * ground.footing.grip * spring);
    // A steered wheel that slides only widens the turn, so it may always brake or drive a little.
    let least = if own.steering == 0.0 { 0.0 } else { 0.25 * grip * grip };
    (grip * grip - across * across).max(least).sqrt()
}

fn usable_torques(vehicle: &Vehicle, grounds: &[Option<Ground>], drive: &Drive) -> [f32; 2] {
    let driven = vehicle.def.wheels.iter().enumerate().filter(|(_, own)| own.drive > 0.0);
    let usable: f32 = driven.map(|(wheel, own)| spare_grip(vehicle, wheel, grounds[wheel]) * own.radius).sum();
    drive.torques.map(|torque| if vehicle.def.assists { torque.clamp(-usable, usable) } else { torque })
}

fn hub(vehicle: &Vehicle, index: usize, ground: Option<Ground>, drive: &Drive, gravity: f32, dt: f32) -> Hub {
    let (def, own, wheel) = (&vehicle.def, &vehicle.def.wheels[index], &vehicle.wheels[index]);
    if !wheel.is_attached {
        return Hub::default();
    }
    let shares: f32 =
        def.wheels.iter().zip(&vehicle.wheels).filter(|(_, wheel)| wheel.is_attached).map(|(own, _)| own.drive).sum();
    let (share, weight) = (own.drive / shares.max(1e-9), wheel.sprung_mass * gravity);
    let is_anti_lock = def.assists && ground.is_some() && vehicle.speed.abs() > LEAST_SPEED;
    let pedal = (drive.brake * own.brake * weight).min(if is_anti_lock {
        spare_grip(vehicle, index, ground)
    } else {
        f32::MAX
    });
    // In the air, the bearings stand in for the tyre's resistance.
    let rolling = own.tyre.rolling_resistance * wheel.impulses.spring.max(0.25 * weight);
    let most_brake = (pedal + vehicle.controls.handbrake * own.handbrake * weight + rolling) * own.radius * dt;
    let (brake, inverse_inertia) =
        ((wheel.impulses.brake * dt).clamp(-most_brake, most_brake), 1.0 / (own.inertia() + share * drive.inertia));
    Hub { spin: wheel.spin + brake * inverse_inertia, inverse_inertia, share, brake, most_brake, transfer: 0.0 }
}

fn patch(
    vehicle: &Vehicle,
    index: usize,
    ground: &Ground,
    body: &Body,
    chassis: &mut Chassis,
    gravity: f32,
    dt: f32,
) -> Patch {
    let (def, own, wheel) = (&vehicle.def, &vehicle.def.wheels[index], &vehicle.wheels[index]);
    let Footing { point, normal, compression, grip, .. } = ground.footing;
    let Spring { preload, stiffness, damping } = Spring::of(own, wheel, gravity);
    let stroke = compression.min(own.travel) + def.anti_roll * (wheel.compression - axle_compression(vehicle, own));
    let overshoot = compression - own.travel;

    let (arm, up) = ((point.as_dvec3() - body.center).as_vec3(), math::rotate(body.rotation, def.up));
    let along = ground.axle.cross(normal).normalize_or_zero();
    let (across, raised) = (normal.cross(along), arm - up * (def.roll_center * arm.dot(up)));
    let flow = body.velocity.at_offset(arm) - ground.velocity;
    let sliding = Vec2::new(flow.dot(along) - wheel.spin * own.radius, flow.dot(across));
    let peak_speeds = Vec2::from(own.tyre.peak_slip) * flow.dot(along).abs();
    let slips = sliding / peak_speeds.max(Vec2::from(own.tyre.peak_slip) * LEAST_SPEED);
    let slip = slips.length();
    let fade = ((slip - 1.0) / (FULL_SLIDE - 1.0)).clamp(0.0, 1.0);
    let friction = own.tyre.friction * grip * (1.0 - fade * (1.0 - own.tyre.sliding));
    // A sliding tyre's force lies against its slip. The floor lets the other direction take hold again.
    let shares = if slip > 1.0 { (slips.abs() / slip).max(Vec2::splat(0.05)) } else { Vec2::ONE };

    let last = wheel.impulses;
    Patch {
        wheel: index,
        radius: own.radius,
        normal: Row::new(chassis, arm, normal, ground, last.spring * dt),
        spring: last.spring * dt,
        preload: (preload + stiffness * stroke) * dt,
        // The spring is taken at its length in the middle of the step.
        softness: 1.0 / ((damping + 0.5 * stiffness * dt) * dt),
        most: if ground.is_loose { LOOSE_LOAD * preload * dt } else { f32::INFINITY },
        stop_speed: if overshoot < 0.0 { -overshoot / dt } else { -(RECOVERY[0] * overshoot / dt).min(RECOVERY[1]) },
        tangents: [
            Row::new(chassis, arm, along, ground, last.along * dt),
            Row::new(chassis, raised, across, ground, last.across * dt),
        ],
        frictions: shares * friction,
        peak_speeds,
        friction,
        slip,
    }
}

/// The mean of the wheels that are as far forward as this one.
fn axle_compression(Vehicle { def, wheels, .. }: &Vehicle, own: &WheelDef) -> f32 {
    let is_abreast = |other: &WheelDef| (other.position - own.position).dot(def.forward).abs() < 0.5 * own.radius;
    let axle = def.wheels.iter().zip(wheels).filter(|(other, wheel)| wheel.is_attached && is_abreast(other));
    let (sum, count) = axle.fold((0.0, 0.0), |(sum, count), (_, wheel)| (sum + wheel.compression, count + 1.0));
    sum / count
}

impl Drivetrain {
    /// An open differential gives each wheel its share of one torque. A lock then moves some to the slower wheels.
    fn solve(&mut self, hubs: &mut [Hub]) {
        let Self { target_spin, bounds: [least, most], impulse, most_transfer, mobility } = *self;
        if mobility == 0.0 {
            return;
        }
        let mut mean: f32 = hubs.iter().map(|hub| hub.share * hub.spin).sum();
        self.impulse = (impulse + (target_spin - mean) / mobility).clamp(least, most);
        // What all wheels share is added up, and given to them at the end.
        let mut shared = self.impulse - impulse;
        mean += shared * mobility;
        for hub in hubs.iter_mut() {
            let Hub { spin, inverse_inertia, share, transfer, .. } = *hub;
            let own_mobility = inverse_inertia * (1.0 - 2.0 * share) + mobility;
            if share > 0.0 && own_mobility > 1e-3 * mobility {
                let (limit, lag) = (most_transfer * share, mean - spin - shared * (share * inverse_inertia));
                hub.transfer = (transfer + lag * own_mobility.recip()).clamp(-limit, limit);
                let change = hub.transfer - transfer;
                (hub.spin, shared) = (spin + change * inverse_inertia, shared - change);
                mean += change * (share * inverse_inertia - mobility);
            }
        }
        hubs.iter_mut().for_each(|hub| hub.spin += shared * hub.share * hub.inverse_inertia);
    }
}

impl Hub {
    fn solve_brake(&mut self) {
        if self.inverse_inertia > 0.0 {
            let total = (self.brake - self.spin / self.inverse_inertia).clamp(-self.most_brake, self.most_brake);
            self.spin += (total - std::mem::replace(&mut self.brake, total)) * self.inverse_inertia;
        }
    }

    /// Whether its brake holds it still, with torque to spare.
    fn is_held(&self) -> bool {
        self.brake.abs() < self.most_brake
    }
}

impl Patch {
    fn solve_normal(&mut self, chassis: &mut Chassis) {
        let (stop, row) = (self.normal.impulse - self.spring, &mut self.normal);
        let error = row.speed(chassis) + (self.spring - self.preload) * self.softness;
        self.spring = (self.spring - error / (row.mobility + self.softness)).max(0.0).min(self.most);
        row.set(chassis, self.spring + stop);
        let closing = row.speed(chassis) + self.stop_speed;
        if stop > 0.0 || closing < 0.0 {
            row.set(chassis, self.spring + (stop - closing / row.mobility).max(0.0).min(self.most - self.spring));
        }
    }

    /// The most that the tyre gives along the wheel and across it, the most for both, and the slip for a unit impulse.
    #[inline]
    fn grip(&self) -> (Vec2, f32, Vec2) {
        let (load, whole) = (self.normal.impulse, self.friction * self.normal.impulse);
        (self.frictions * load, whole, self.peak_speeds / whole.max(1e-9))
    }

    fn solve_across(&mut self, chassis: &mut Chassis) {
        let ((limits, _, softness), across) = (self.grip(), &mut self.tangents[1]);
        let error = across.speed(chassis) + across.impulse * softness.y;
        across.set(chassis, (across.impulse - error / (across.mobility + softness.y)).clamp(-limits.y, limits.y));
    }

    fn solve_along(&mut self, chassis: &mut Chassis, hub: &mut Hub) {
        let ((limits, whole, softness), [along, across]) = (self.grip(), &mut self.tangents);
        // Against a held wheel the tyre moves the whole vehicle, and not just the wheel. Without that, it would creep.
        let is_held = hub.is_held();
        let of_wheel = if is_held { 0.0 } else { self.radius * self.radius * hub.inverse_inertia };
        let limit = limits.x.min((whole * whole - across.impulse * across.impulse).max(0.25 * whole * whole).sqrt());
        let error = along.speed(chassis) - hub.spin * self.radius + along.impulse * softness.x;
        let mut impulse = (along.impulse - error / (along.mobility + of_wheel + softness.x)).clamp(-limit, limit);
        if is_held {
            let brake = (hub.brake + (impulse - along.impulse) * self.radius).clamp(-hub.most_brake, hub.most_brake);
            impulse = along.impulse + (brake - std::mem::replace(&mut hub.brake, brake)) / self.radius;
        }
        hub.spin -= along.set(chassis, impulse) * if is_held { 0.0 } else { self.radius * hub.inverse_inertia };
    }
}

fn advance_wheels(vehicle: &mut Vehicle, hubs: &[Hub], patches: &[Patch], grounds: &[Option<Ground>], dt: f32) {
    for (wheel, hub) in vehicle.wheels.iter_mut().zip(hubs) {
        let angle = wheel.angle + hub.spin * dt;
        (wheel.spin, wheel.angle, wheel.contact) = (hub.spin, angle - TAU * libm::floorf(angle / TAU), None);
        wheel.impulses = WheelImpulses { brake: hub.brake / dt, ..WheelImpulses::default() };
    }
    for (patch, ground) in patches.iter().zip(grounds.iter().flatten()) {
        let (wheel, Footing { body, point, normal, .. }) = (&mut vehicle.wheels[patch.wheel], ground.footing);
        let [along, across] = patch.tangents.map(|row| row.impulse / dt);
        wheel.impulses = WheelImpulses { spring: patch.spring / dt, along, across, ..wheel.impulses };
        let force =
            normal * (patch.normal.impulse / dt) + patch.tangents[0].axis * along + patch.tangents[1].axis * across;
        wheel.contact = Some(WheelContact { body, point, normal, force, slip: patch.slip });
    }
}
