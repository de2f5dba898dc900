//! A world's vehicles, and their part of the step.

use super::solver::{self, Ground, Problem};
use super::state::{Vehicle, VehicleId, Wheel, WheelContact};
use super::{driver, suspension};
use crate::body::{Body, Slot};
use crate::edit::forces;
use crate::query::Queries;
use crate::scene::Scene;
use crate::settings::RigidSettings;
use kke_core::{
    Arena, BodyDef, BodyId, Error, JointLoad, Material, Result, Shape, Transform, Vec3, Velocity, check, math,
};

/// A loose thing under this share of a wheel's load is taken as part of the ground that it lies on.
const LIGHT: f32 = 0.25;
/// A wheel presses on such a thing with at most this many times the thing's weight on Earth, which would shoot it out.
const LIGHT_LOAD: f32 = 30.0 * 9.81;
/// Above this speed, in m/s, such a thing is flying, and the wheel looks past it. It looks past at most this many.
const FLYING: (f32, usize) = (2.0, 4);
/// A deformable bears a wheel only if it lifts that this far off the rigid ground, in metres.
const THINNEST: f32 = 1e-3;
/// A sleeping vehicle feels for its ground once in this many steps, and wakes if that has moved by this many metres.
const WATCH: (u64, f32) = (8, 0.01);

#[derive(Clone, Debug, Default)]
pub(crate) struct Fleet {
    pub vehicles: Arena<VehicleId, Vehicle>,
    /// What [`solve`](Self::solve) has found.
    pub pushes: Vec<Push>,
    pub failed_wheels: Vec<(VehicleId, usize)>,
    /// Those that this step moves, with whether each is driven, and a problem for each.
    pub moving: Vec<(VehicleId, bool)>,
    pub problems: Vec<Problem>,
    /// The wheels of one vehicle, each with a body that may meet it.
    pub obstacles: Vec<(usize, BodyId)>,
}

/// A force and a torque for the coming step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Push {
    body: BodyId,
    wrench: [Vec3; 2],
    keeps_awake: bool,
}

impl Fleet {
    /// A vehicle whose chassis is gone goes too.
    pub fn solve(&mut self, queries: &Queries, settings: &RigidSettings, step: u64, dt: f32) {
        let mut gone = Vec::new();
        for (id, vehicle) in self.vehicles.iter_mut() {
            let Ok(chassis) = queries.bodies.get(vehicle.def.chassis) else {
                gone.push(id);
                continue;
            };
            let is_driven = vehicle.controls.throttle != 0.0 || vehicle.controls.steering != vehicle.steering;
            let is_watching = (step + id.index() as u64).is_multiple_of(WATCH.0);
            if chassis.is_dynamic()
                && (chassis.is_awake
                    || is_driven
                    || has_lost_its_footing(vehicle, &chassis, queries, settings, is_watching))
            {
                if self.problems.len() == self.moving.len() {
                    self.problems.push(Problem::default());
                }
                set_up(vehicle, &chassis, queries, &mut self.problems[self.moving.len()], settings.gravity, dt);
                self.moving.push((id, is_driven));
            }
            vehicle.wheels.iter_mut().for_each(|wheel| wheel.soft_footing = None);
        }
        solver::solve(&mut self.problems[..self.moving.len()]);
        for ((id, is_driven), problem) in self.moving.drain(..).zip(&self.problems) {
            let vehicle = &mut self.vehicles[id];
            let chassis = queries.bodies.at(vehicle.def.chassis.index() as Slot);
            self.pushes.push(Push { body: chassis.id, wrench: problem.finish(vehicle, dt), keeps_awake: is_driven });
            self.pushes.extend(on_the_ground(vehicle, &chassis, queries));
            self.failed_wheels.extend(failures(vehicle, &chassis, settings.gravity.length()).map(|wheel| (id, wheel)));
        }
        gone.into_iter().for_each(|id| drop(self.vehicles.remove(id)));
    }

    pub fn push(&mut self, scene: &mut Scene) {
        for Push { body, wrench: [force, torque], keeps_awake } in self.pushes.drain(..) {
            let apply = if keeps_awake { forces::apply_wrench } else { forces::apply_weight };
            // A force that has overflowed is left out.
            apply(scene, body, force, torque).ok();
        }
    }

    /// Takes a wheel off, and describes the body that it becomes.
    pub fn detach(&mut self, id: VehicleId, wheel: usize, queries: &Queries) -> Result<BodyDef> {
        let vehicle = self.vehicles.get_mut(id)?;
        check::index("wheel", wheel, vehicle.wheels.len())?;
        let (chassis, own, state) =
            (queries.bodies.get(vehicle.def.chassis)?, vehicle.def.wheels[wheel], vehicle.wheels[wheel]);
        if !state.is_attached {
            return Err(Error::Invalid { what: "the wheel", reason: "it has come off already" });
        }
        let (left, mut place) =
            (vehicle.def.left(), chassis.transform() * vehicle.wheel_transforms().nth(wheel).unwrap_or_default());
        // It starts beside the chassis, whose shape may fill its arch.
        let outwards = left * 1f32.copysign((own.position - chassis.mass.center).dot(left));
        let overlap = (chassis.shape.support(outwards) - own.position).dot(outwards) + 0.5 * own.width;
        place.position += math::rotate(chassis.rotation, outwards * overlap.clamp(0.0, 2.0 * own.radius));
        let tread = Shape::compound([(
            Transform::new(Vec3::ZERO, math::arc(Vec3::Y, left)),
            Shape::cylinder(0.5 * own.width, own.radius),
        )])?;
        let velocity = Velocity::new(chassis.velocity_at(place.position), place.vector(left) * state.spin);
        (vehicle.wheels[wheel].is_attached, vehicle.wheels[wheel].contact) = (false, None);
        let def = BodyDef::new(tread).with_material(Material::RUBBER.with_restitution(0.4)).with_mass(own.mass);
        Ok(def.with_transform(place).with_velocity(velocity).with_groups(chassis.groups))
    }

    /// What the wheels of the vehicles that are awake did in the last step, where the ground reports its contacts.
    pub fn loads(&self, queries: &Queries, found: &mut Vec<JointLoad>) {
        for (_, vehicle) in self.vehicles.iter() {
            let Some(chassis) = queries.bodies.get(vehicle.def.chassis).ok().filter(|chassis| chassis.is_awake) else {
                continue;
            };
            for (wheel, own) in vehicle.wheels.iter().zip(&vehicle.def.wheels) {
                let standing = rigid_contact(wheel, queries).filter(|(_, ground)| ground.reports_contacts);
                found.extend(standing.map(|(contact, ground)| {
                    let anchors = [contact.point, chassis.transform().point(own.position)];
                    JointLoad::new([ground.id, chassis.id], anchors, contact.force, Vec3::ZERO)
                }));
            }
        }
    }

    pub fn shift_origin(&mut self, offset: Vec3) {
        let wheels = self.vehicles.iter_mut().flat_map(|(_, vehicle)| &mut vehicle.wheels);
        wheels.filter_map(|wheel| wheel.contact.as_mut()).for_each(|contact| contact.point -= offset);
    }
}

fn is_light(ground: &Body, wheel: &Wheel) -> bool {
    ground.is_dynamic() && ground.mass.mass < LIGHT * wheel.sprung_mass
}

fn is_loose(ground: &Body, wheel: &Wheel) -> bool {
    is_light(ground, wheel) && ground.joint_count == 0
}

fn rigid_contact<'a>(wheel: &Wheel, queries: &Queries<'a>) -> Option<(WheelContact, Body<'a>)> {
    let contact = wheel.contact?;
    Some((contact, queries.bodies.get(contact.body.rigid()?).ok()?))
}

/// The higher of the rigid body and the deformable under a wheel.
fn ground(vehicle: &Vehicle, chassis: &Body, wheel: usize, queries: &Queries) -> Option<Ground> {
    let (state, axle) = (Some(&vehicle.wheels[wheel]).filter(|wheel| wheel.is_attached)?, vehicle.axle(chassis, wheel));
    let rigid = rigid_ground(vehicle, chassis, wheel, axle, queries);
    let soft = state.soft_footing.and_then(|on| {
        let footing = suspension::soft_footing(chassis, &vehicle.def, &vehicle.def.wheels[wheel], &on)?;
        let is_loose = on.mass < LIGHT * state.sprung_mass;
        let velocity = if is_loose { on.velocity.project_onto_normalized(on.normal) } else { on.velocity };
        Some(Ground { footing, velocity, inverse_mass: 0.0, is_loose, axle })
    });
    soft.filter(|soft| rigid.is_none_or(|rigid| soft.footing.compression > rigid.footing.compression + THINNEST))
        .or(rigid)
}

fn rigid_ground(vehicle: &Vehicle, chassis: &Body, wheel: usize, axle: Vec3, queries: &Queries) -> Option<Ground> {
    let state = &vehicle.wheels[wheel];
    let mut ignored = [chassis.id; 1 + FLYING.1];
    let mut count = 1;
    let (footing, body) = loop {
        let own = &vehicle.def.wheels[wheel];
        let footing = suspension::footing(queries, chassis, &vehicle.def, own, axle, &ignored[..count])?;
        let body = queries.bodies.get(footing.body.rigid()?).ok()?;
        if count == ignored.len() || !is_loose(&body, state) || body.velocity.linear.length() < FLYING.0 {
            break (footing, body);
        }
        ignored[count] = body.id;
        count += 1;
    };
    if is_light(&body, state) {
        let is_loose = is_loose(&body, state);
        return Some(Ground { footing, velocity: Vec3::ZERO, inverse_mass: 0.0, is_loose, axle });
    }
    let inverse_mass = if body.is_dynamic() {
        (vehicle.wheels.len() as f32 / body.mass.mass).min(1.0 / state.sprung_mass)
    } else {
        0.0
    };
    let velocity = body.velocity_at(footing.point) + body.surface_velocity();
    Some(Ground { footing, velocity, inverse_mass, is_loose: false, axle })
}

fn set_up(vehicle: &mut Vehicle, chassis: &Body, queries: &Queries, problem: &mut Problem, gravity: Vec3, dt: f32) {
    let under = vehicle.wheels.iter().find_map(|wheel| {
        let (contact, ground) =
            rigid_contact(wheel, queries).filter(|(_, ground)| !is_light(ground, &vehicle.wheels[0]))?;
        Some(ground.velocity_at(contact.point) + ground.surface_velocity())
    });
    let (frame, road) = (chassis.transform(), under.unwrap_or_default());
    let at_origin = Velocity::new(chassis.velocity_at(frame.position) - road, chassis.velocity.angular);
    vehicle.speed = (chassis.velocity.linear - road).dot(frame.vector(vehicle.def.forward));
    driver::steer(vehicle, frame.local_velocity(at_origin), gravity.length(), dt);
    let (queries, grounds) = (&suspension::look_around(queries, chassis, &vehicle.def), &mut problem.grounds);
    grounds.clear();
    grounds.extend((0..vehicle.wheels.len()).map(|wheel| ground(vehicle, chassis, wheel, queries)));
    for ((wheel, own), ground) in vehicle.wheels.iter_mut().zip(&vehicle.def.wheels).zip(&*grounds) {
        wheel.compression = ground.map_or(-own.travel, |ground| ground.footing.compression.min(own.travel));
    }
    let drive = driver::drive(vehicle, dt);
    problem.set_up(vehicle, chassis, &drive, gravity, dt);
}

/// No contact ties a sleeping chassis to its ground, so nothing else would wake it.
fn has_lost_its_footing(
    vehicle: &Vehicle,
    chassis: &Body,
    queries: &Queries,
    settings: &RigidSettings,
    feels: bool,
) -> bool {
    vehicle.wheels.iter().enumerate().any(|(index, wheel)| {
        let velocity = match rigid_contact(wheel, queries) {
            Some((contact, ground)) => Some(ground.velocity_at(contact.point)),
            None => wheel.soft_footing.map(|on| on.velocity),
        };
        let is_moving = wheel.contact.is_some() && velocity.is_none_or(|it| it.length() >= settings.sleep_speed);
        let travel = vehicle.def.wheels[index].travel;
        let now = || {
            ground(vehicle, chassis, index, queries).map_or(-travel, |ground| ground.footing.compression.min(travel))
        };
        is_moving || feels && (now() - wheel.compression).abs() > WATCH.1
    })
}

/// A vehicle that is coming to rest leaves its ground asleep. They would otherwise keep waking each other.
fn on_the_ground(vehicle: &Vehicle, chassis: &Body, queries: &Queries) -> impl Iterator<Item = Push> {
    vehicle.wheels.iter().filter_map(move |wheel| {
        let (contact, body) = rigid_contact(wheel, queries)
            .filter(|(_, body)| body.is_dynamic() && (body.is_awake || chassis.rest_time == 0.0))?;
        let arm = (contact.point.as_dvec3() - body.center).as_vec3();
        let wrench = if is_loose(&body, wheel) {
            [contact.normal * -contact.force.dot(contact.normal).min(LIGHT_LOAD * body.mass.mass), Vec3::ZERO]
        } else {
            [-contact.force, arm.cross(-contact.force)]
        };
        Some(Push { body: body.id, wrench, keeps_awake: false })
    })
}

/// The wheels that are overloaded, or whose part of the chassis is gone.
fn failures(vehicle: &Vehicle, chassis: &Body, gravity: f32) -> impl Iterator<Item = usize> {
    let bounds = chassis.shape.bounds();
    let wheels = vehicle.wheels.iter().zip(&vehicle.def.wheels).enumerate();
    wheels.filter_map(move |(index, (wheel, own))| {
        let is_overloaded =
            wheel.contact.is_some_and(|contact| contact.force.length() > own.strength * wheel.sprung_mass * gravity);
        let is_stranded = bounds.nearest(own.position).distance(own.position) > wheel.mount_gap + own.radius;
        (wheel.is_attached && (is_overloaded || is_stranded)).then_some(index)
    })
}
