//! Cars drive in wide curves over a height field, and each driver holds 10 m/s.
//!
//! Rapier's wheel is a ray, and it has no engine, gears or tyre slip. kke's is a cylinder, and it has all of those.

use super::terrain::hill_height;
use crate::harness::{Row, Run, STEP, Settings, Stopwatch, ensure};
use kke_core::{BodyDef, Shape, Transform, Vec3};
use kke_rigid::{Controls, RigidSettings, RigidWorld, VehicleDef};
use rapier3d::control::{DynamicRayCastVehicleController, WheelTuning};
use rapier3d::parry::utils::Array2;
use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, QueryFilter, RigidBodyBuilder};

const CARS: usize = 100;
/// Heights along each side of the field, and the metres between them.
const SAMPLES: usize = 257;
const SPACING: f32 = 2.0;
const CHASSIS: Vec3 = Vec3::new(0.85, 0.4, 2.1);
const MASS: f32 = 1400.0;
/// The middle of the front left wheel, and its radius.
const WHEEL: (Vec3, f32) = (Vec3::new(0.78, -0.45, 1.35), 0.33);
/// In m/s.
const CRUISE: f32 = 10.0;

pub fn rows(settings: Settings) -> Vec<Row> {
    let steps = settings.length(600, 300);
    vec![Row::new("kke", move || kke(steps)), Row::new("rapier", move || rapier(steps))]
}

fn height(column: usize, row: usize) -> f32 {
    let [x, z] = [column, row].map(|at| (at as f32 - (SAMPLES / 2) as f32) * SPACING);
    hill_height(x, z)
}

fn start(car: usize) -> Vec3 {
    let [x, z] = [car % 10, car / 10].map(|at| 25.0 * at as f32 - 140.0);
    Vec3::new(x, hill_height(x, z) + 1.3, z)
}

/// The throttle from 0 to 1, and the angle of the front wheels to the left.
fn driver(speed: f32, step: usize) -> (f32, f32) {
    ((CRUISE - speed).clamp(0.0, 1.0), 0.03 * (0.5 * STEP * step as f32).sin())
}

/// `step` drives all cars and steps the world. It gets the step's number, and writes where each car is.
fn drive(steps: usize, mut step: impl FnMut(usize, &mut [Transform])) -> Run {
    let (mut places, mut watch) = ([Transform::IDENTITY; CARS], Stopwatch::default());
    (0..steps).for_each(|number| watch.time(|| step(number, &mut places)));
    let is_above = |Transform { position: at, .. }: &Transform| at.y > hill_height(at.x, at.z);
    ensure(places.iter().all(is_above), "a car fell through the field")?;
    let driven: f32 = places.iter().enumerate().map(|(car, place)| place.position.distance(start(car))).sum();
    let upright = places.iter().filter(|place| place.vector(Vec3::Y).y > 0.8).count();
    Ok(watch.finish().with("mean_distance_m", driven / CARS as f32).with("upright", upright as f64))
}

fn kke(steps: usize) -> Run {
    let mut world = RigidWorld::new(RigidSettings::new().with_sleep(false))?;
    let heights = Vec::from_iter((0..SAMPLES * SAMPLES).map(|at| height(at % SAMPLES, at / SAMPLES)));
    world.add_body(&BodyDef::fixed(Shape::height_field(&heights, SAMPLES, [SPACING; 2])?))?;
    let mut cars = Vec::new();
    for car in 0..CARS {
        let body = world.add_body(&BodyDef::new(Shape::cuboid(CHASSIS)).with_mass(MASS).with_transform(start(car)))?;
        let def = VehicleDef::car(body, WHEEL.0, WHEEL.0.with_z(-WHEEL.0.z), WHEEL.1);
        cars.push((body, world.add_vehicle(&def)?, def.wheels[0].steering));
    }
    drive(steps, |number, places| {
        for &(_, car, full_lock) in &cars {
            let (throttle, angle) = driver(world.vehicle(car).expect("a live car").speed(), number);
            let controls = Controls::new().with_throttle(throttle).with_steering(-angle / full_lock);
            world.set_controls(car, controls).expect("sound controls");
        }
        world.step(STEP).expect("a sound step");
        places.iter_mut().zip(&cars).for_each(|(place, car)| *place = world.transform(car.0).expect("a live body"));
    })
}

fn rapier(steps: usize) -> Run {
    let (mut world, width) = (PhysicsWorld::new(), SPACING * (SAMPLES - 1) as f32);
    let heights = Array2::from_fn(SAMPLES, SAMPLES, |row, column| height(column, row));
    world.insert(RigidBodyBuilder::fixed(), ColliderBuilder::heightfield(heights, Vec3::new(width, 1.0, width)));
    // kke's defaults, for each kg of the car: 1.5 Hz, half of critical damping, and a friction of 1.
    let tuning = WheelTuning {
        suspension_stiffness: 22.2,
        suspension_compression: 2.36,
        suspension_damping: 2.36,
        friction_slip: 1.0,
        max_suspension_force: f32::MAX,
        ..WheelTuning::default()
    };
    let mut cars = Vec::from_iter((0..CARS).map(|car| {
        let collider = ColliderBuilder::cuboid(CHASSIS.x, CHASSIS.y, CHASSIS.z).mass(MASS);
        let chassis = world.insert(RigidBodyBuilder::dynamic().translation(start(car)).can_sleep(false), collider).0;
        let mut car = DynamicRayCastVehicleController::new(chassis);
        car.index_forward_axis = 2;
        for [x, z] in [[1.0, 1.0], [-1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]] {
            // The spring is 0.11 m shorter under the car's weight.
            let mount = WHEEL.0 * Vec3::new(x, 1.0, z) + Vec3::Y * 0.3;
            car.add_wheel(mount, Vec3::NEG_Y, Vec3::NEG_X, 0.41, WHEEL.1, &tuning);
        }
        car
    }));
    drive(steps, |number, places| {
        for car in &mut cars {
            let (throttle, angle) = driver(car.current_vehicle_speed, number);
            for (at, wheel) in car.wheels_mut().iter_mut().enumerate() {
                (wheel.engine_force, wheel.steering) = (throttle * MASS, if at < 2 { angle } else { 0.0 });
            }
            let (dispatcher, filter) =
                (world.narrow_phase.query_dispatcher(), QueryFilter::new().exclude_rigid_body(car.chassis));
            let queries =
                world.broad_phase.as_query_pipeline_mut(dispatcher, &mut world.bodies, &mut world.colliders, filter);
            car.update_vehicle(STEP, queries);
        }
        world.step();
        for (place, body) in places.iter_mut().zip(cars.iter().map(|car| &world.bodies[car.chassis])) {
            *place = Transform::new(body.translation(), *body.rotation());
        }
    })
}
