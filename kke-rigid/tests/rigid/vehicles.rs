//! Vehicles against closed forms.

use crate::support::*;
use kke_core::Stored;
use std::f32::consts::TAU;

const WHEELBASE: f32 = 2.7;

struct Car {
    world: RigidWorld,
    body: BodyId,
    id: VehicleId,
}

impl Car {
    fn new(change: impl FnOnce(&mut VehicleDef)) -> Self {
        Self::on(with_ground(), Transform::IDENTITY, change)
    }

    fn on(mut world: RigidWorld, ground: Transform, change: impl FnOnce(&mut VehicleDef)) -> Self {
        let chassis = BodyDef::new(Shape::cuboid([0.85, 0.4, 2.1])).with_mass(1400.0);
        let body = add(&mut world, chassis.with_transform(ground * Transform::at([0.0, 0.65, 0.0])));
        let mut def = VehicleDef::car(body, [0.78, -0.32, 0.5 * WHEELBASE], [0.78, -0.32, -0.5 * WHEELBASE], 0.33);
        change(&mut def);
        Self { id: world.add_vehicle(&def).unwrap(), world, body }
    }

    fn drive(&mut self, controls: Controls, seconds: f32) {
        self.world.set_controls(self.id, controls).unwrap();
        run(&mut self.world, (seconds / DT).round() as usize);
    }

    /// Gives it a speed, and its wheels the time to spin up.
    fn launch(&mut self, speed: f32) {
        for _ in 0..30 {
            self.world.set_velocity(self.body, Vec3::Z * speed).unwrap();
            self.drive(Controls::new().with_gear(0), DT);
        }
    }

    fn position(&self) -> Vec3 {
        position(&self.world, self.body)
    }

    fn state(&self) -> &Vehicle {
        self.world.vehicle(self.id).unwrap()
    }

    fn uprightness(&self) -> f32 {
        self.world.transform(self.body).unwrap().vector(Vec3::Y).y
    }
}

#[track_caller]
fn assert_share(found: f32, expected: f32, share: f32) {
    assert_near(found, expected, share * expected.abs());
}

#[test]
fn it_stands_as_it_was_placed_and_falls_asleep() {
    let mut car = Car::new(|def| def.wheels.iter_mut().for_each(|wheel| wheel.position.z += 0.3));
    car.drive(Controls::new(), 2.0);
    assert!(car.position().distance(Vec3::Y * 0.65) < 0.003 && !is_awake(&car.world, car.body), "{}", car.position());
    let loads = Vec::from_iter(car.state().wheels().iter().map(|wheel| wheel.contact.unwrap().force.y));
    assert_share(loads[0] + loads[1], 1400.0 * G * (1.35 - 0.3) / WHEELBASE, 0.01);
    assert_share(loads.iter().sum(), 1400.0 * G, 0.01);
}

#[test]
fn it_bounces_at_the_frequency_of_its_springs() {
    for frequency in [1.0, 1.5, 2.5] {
        let mut car = Car::new(|def| {
            def.wheels.iter_mut().for_each(|wheel| (wheel.frequency, wheel.damping) = (frequency, 0.02))
        });
        car.world.set_velocity(car.body, Vec3::Y * -0.3).unwrap();
        let heights = Vec::from_iter((0..240).map(|_| (car.drive(Controls::new(), DT), car.position().y - 0.65).1));
        let rises = heights.windows(2).zip(0..).filter(|(pair, _)| pair[0] < 0.0 && pair[1] >= 0.0);
        let times = Vec::from_iter(rises.map(|(pair, step)| (step as f32 + pair[0] / (pair[0] - pair[1])) * DT));
        assert_share(2.0 / (times[2] - times[0]), frequency, 0.03);
    }
}

#[test]
fn it_stops_in_the_distance_that_its_tyres_allow() {
    for (speed, friction, assists, grip) in [(28.0, 1.0, true, 0.95), (15.0, 0.6, true, 0.95), (28.0, 0.8, false, 0.8)]
    {
        let mut car = Car::new(|def| {
            (def.assists, def.drag_area) = (assists, 0.0);
            def.wheels.iter_mut().for_each(|wheel| (wheel.tyre.friction, wheel.brake) = (friction, 4.0));
        });
        car.launch(speed);
        let start = car.position();
        car.drive(Controls::new().with_brake(1.0).with_gear(0), 8.0);
        assert_share(car.position().z - start.z, speed * speed / (2.0 * grip * friction * G), 0.06);
        assert!(car.position().x.abs() < 0.1 && !is_awake(&car.world, car.body));
    }
}

#[test]
fn it_turns_in_the_circle_that_its_steering_gives() {
    for steering in [1.0, -0.5] {
        let mut car = Car::new(|_| {});
        let (mut least, mut most) = (f32::MAX, f32::MIN);
        for step in 0..3600 {
            let throttle = if car.state().speed() < 1.5 { 0.1 } else { 0.0 };
            car.drive(Controls::new().with_steering(steering).with_throttle(throttle), DT);
            let rear_axle = car.world.transform(car.body).unwrap().point(Vec3::Z * -0.5 * WHEELBASE).x;
            (least, most) = if step > 60 { (least.min(rear_axle), most.max(rear_axle)) } else { (least, most) };
        }
        assert_share(0.5 * (most - least), WHEELBASE / (0.6 * steering.abs()).tan(), 0.04);
        // Facing +Z with +Y up, the right is -X.
        assert!((most + least) * steering < 0.0);
    }
}

#[test]
fn it_stays_parked_on_a_slope_and_rolls_when_let_go() {
    for (tilt, heading) in [(0.3, 0.0), (0.25, 1.2), (0.35, 3.1)] {
        let ground = Transform::new(Vec3::ZERO, Quat::from_rotation_x(tilt) * Quat::from_rotation_y(heading));
        let mut world = RigidWorld::new(RigidSettings::new().with_sleep(false)).unwrap();
        add(&mut world, BodyDef::fixed(Shape::half_space(ground.vector(Vec3::Y))));
        let mut car = Car::on(world, ground, |_| {});
        car.drive(Controls::new().with_handbrake(1.0), 3.0);
        let parked = car.position();
        car.drive(Controls::new().with_handbrake(1.0), 30.0);
        assert!(car.position().distance(parked) < 0.01, "{} m on {tilt}", car.position().distance(parked));

        car.drive(Controls::new().with_gear(0), 1.0);
        let inertia = 1.0 + 4.0 * 0.6 * car.state().def().wheels[0].mass / 1400.0;
        let pull = (tilt.sin() * heading.cos()).abs() - 0.012 * tilt.cos();
        assert_share(car.state().speed().abs(), G * pull / inertia, 0.06);
    }
}

#[test]
fn it_changes_up_through_its_gears_to_the_speed_that_its_power_allows_and_backs_up() {
    let mut car = Car::new(|def| def.drag_area = 1.2);
    car.drive(Controls::new().with_throttle(1.0), 10.0);
    assert!(car.state().speed() > 27.0 && car.state().gear() >= 3, "{:?}", car.state());
    car.drive(Controls::new().with_throttle(1.0), 60.0);
    let (speed, ratio) = (car.state().speed(), car.state().def().engine.gears[car.state().gear() as usize - 1]);
    let pull = (0.6 * 1.2 * speed * speed + 0.012 * 1400.0 * G) * 0.33 / ratio;
    assert!((0.85 * 250.0..=250.0).contains(&pull), "{pull} N·m at {speed} m/s");
    assert_share(car.state().rpm(), speed / 0.33 * ratio * 60.0 / TAU, 0.03);
    car.drive(Controls::new().with_throttle(-1.0), 12.0);
    assert!(
        car.state().gear() == -1 && car.state().speed() < -5.0 && car.position().x.abs() < 0.005 * car.position().z
    );
}

#[test]
fn keys_can_drive_it_without_a_spin_or_a_roll() {
    for speed in [8.0, 20.0, 40.0] {
        let (mut car, mut rng) = (Car::new(|_| {}), Rng::new(speed as u64));
        car.launch(speed);
        for _ in 0..30 {
            let [steering, throttle] = [(); 2].map(|()| rng.range(-1.49, 1.49).round());
            let throttle = if car.state().speed() < speed { 1.0 } else { throttle };
            car.drive(Controls::new().with_steering(steering).with_throttle(throttle), 0.7);
            let flow = car.world.transform(car.body).unwrap().local_vector(velocity(&car.world, car.body));
            assert!(car.uprightness() > 0.97 && flow.x.abs() < 0.45 * flow.z.abs().max(2.0), "at {speed}: {flow}");
        }
    }
}

#[test]
fn a_locking_differential_drives_with_one_side_on_ice() {
    let [open, locked] = [0.0, 1.0].map(|lock| {
        let mut world = RigidWorld::default();
        for (x, friction) in [(-50.0, 0.02), (50.0, 0.8)] {
            add(&mut world, slab([50.0, 1.0, 100.0], [x, -1.0, 0.0]).with_material(surface(friction, 0.0)));
        }
        let mut car = Car::on(world, Transform::IDENTITY, |def| (def.differential_lock, def.assists) = (lock, false));
        // The wheels on the ice take some torque until they have spun up.
        car.drive(Controls::new().with_throttle(0.5).with_gear(1), 1.5);
        let before = car.state().speed();
        car.drive(Controls::new().with_throttle(0.5).with_gear(1), 1.0);
        car.state().speed() - before
    });
    assert!(open < 0.05 * G && locked > 0.2 * G, "{open} and {locked} m/s²");
}

#[test]
fn it_crosses_a_kerb_and_rubble_and_lands_a_drop() {
    let (mut world, mut rng) = (with_ground(), Rng::new(3));
    add(&mut world, slab([5.0, 0.07, 1.0], [0.0, 0.07, 6.0]));
    for at in 0..150 {
        let place = [(at % 10) as f32 * 0.3 - 1.4, 0.1, 12.0 + (at / 10) as f32 * 0.4];
        add(
            &mut world,
            BodyDef::new(rock(&mut rng, Vec3::splat(0.09))).with_material(Material::STONE).with_transform(place),
        );
    }
    let mut car = Car::on(world, Transform::at([0.0, 2.0, 0.0]), |_| {});
    car.drive(Controls::new(), 3.0);
    assert_near(car.position().y, 0.65, 0.01);
    for _ in 0..480 {
        car.drive(Controls::new().with_throttle(if car.state().speed() < 4.0 { 0.6 } else { 0.0 }), DT);
        let fastest = car.world.bodies().map(|body| velocity(&car.world, body).length()).fold(0.0, f32::max);
        assert!(car.uprightness() > 0.97 && fastest < 12.0, "{fastest} m/s");
    }
    assert!(car.position().z > 22.0 && car.position().x.abs() < 2.0, "{}", car.position());
}

#[test]
fn a_light_thing_in_a_wheels_way_does_not_throw_it() {
    // Boards that fly or hang at any height, and blocks that lie on the road, all too far out for the chassis to meet.
    let flying = (1..8).flat_map(|at| [0.0, 4.0].map(|speed| (0.1 * at as f32, 0.02, speed)));
    for (height, half_height, speed) in flying.chain([0.1, 0.15, 0.2].map(|half| (half, half, 0.0))) {
        for launch in [9.0, 25.0] {
            let mut car = Car::new(|def| def.wheels.iter_mut().for_each(|wheel| wheel.position.x *= 1.4));
            car.launch(launch);
            let thing = BodyDef::new(Shape::cuboid([0.1, half_height, 0.3])).with_mass(5.0);
            let thing = thing.with_transform([1.1, height, car.position().z + 2.2]).with_velocity([0.0, 0.0, speed]);
            add(&mut car.world, thing);
            for _ in 0..60 {
                car.drive(Controls::new().with_gear(0), DT);
                assert!(car.uprightness() > 0.98, "at {height} m and {launch} m/s");
            }
            assert!(car.state().speed() > 0.9 * launch, "{} m/s of {launch}, at {height} m", car.state().speed());
        }
    }
}

#[test]
fn any_gravity_that_a_world_takes_leaves_it_finite() {
    for gravity in [0.0, 1e-30, 1e3, 1e6, 1e7, 1e30] {
        let mut car = Car::new(|_| {});
        let set = car.world.set_settings(car.world.settings().with_gravity(Vec3::NEG_Y * gravity));
        assert_eq!(set.is_ok(), gravity <= 1e6);
        car.drive(Controls::new().with_throttle(1.0).with_steering(1.0), 0.5);
        assert!(car.position().is_finite());
    }
}

#[test]
fn it_rides_a_platform_and_wakes_when_that_goes() {
    let mut world = RigidWorld::default();
    let deck = add(&mut world, slab([5.0, 0.1, 5.0], [0.0, -0.1, 0.0]).with_motion(Motion::Kinematic));
    let mut car = Car::on(world, Transform::IDENTITY, |_| {});
    car.drive(Controls::new().with_brake(1.0), 2.0);
    assert!(!is_awake(&car.world, car.body));
    car.world.set_velocity(deck, [1.0, 0.3, 0.5]).unwrap();
    car.drive(Controls::new().with_brake(1.0), 3.0);
    assert!(velocity(&car.world, car.body).distance(Vec3::new(1.0, 0.3, 0.5)) < 0.02);
    car.world.set_velocity(deck, Vec3::ZERO).unwrap();
    car.drive(Controls::new().with_brake(1.0), 4.0);
    assert!(!is_awake(&car.world, car.body));
    car.world.remove_body(deck).unwrap();
    car.drive(Controls::new().with_brake(1.0), 0.5);
    assert_share(velocity(&car.world, car.body).y, -0.5 * G, 0.05);
}

#[test]
fn a_hard_landing_takes_weak_wheels_off() {
    for (height, lost) in [(0.2, 0), (4.0, 4)] {
        let weak = |def: &mut VehicleDef| def.wheels.iter_mut().for_each(|wheel| wheel.strength = 8.0);
        let (mut car, mut events) = (Car::on(with_ground(), Transform::at([0.0, height, 0.0]), weak), 0);
        for _ in 0..180 {
            car.drive(Controls::new(), DT);
            events +=
                car.world.events().iter().filter(|event| matches!(event, RigidEvent::WheelCameOff { .. })).count();
        }
        assert_eq!((events, car.world.bodies().count()), (lost, 2 + lost));
        assert_near(car.position().y, if lost == 0 { 0.65 } else { 0.4 }, 0.01);
    }
}

#[test]
fn it_goes_on_bit_for_bit_after_a_save_and_refuses_bad_input() {
    let mut car = Car::new(|_| {});
    car.drive(Controls::new().with_throttle(1.0).with_steering(0.4), 2.0);
    let mut loaded = RigidWorld::load(&car.world.save().unwrap()).unwrap();
    let bad =
        [Controls::new().with_throttle(f32::NAN), Controls::new().with_steering(2.0), Controls::new().with_gear(9)];
    assert!(bad.into_iter().all(|controls| loaded.set_controls(car.id, controls).is_err()));
    let good = car.state().def().clone();
    let bad = [
        VehicleDef::new(car.body, []),
        VehicleDef::new(car.body, [WheelDef::new(Vec3::ZERO, f32::NAN)]),
        good.clone().with_up(Vec3::Z),
        good.clone().with_engine(Engine::default().with_gears([])),
        VehicleDef::new(car.world.bodies().next().unwrap(), good.wheels),
    ];
    assert!(bad.iter().all(|def| loaded.add_vehicle(def).is_err()) && loaded.detach_wheel(car.id, 4).is_err());
    [&mut car.world, &mut loaded].into_iter().for_each(|world| run(world, 120));
    assert_eq!(loaded.save(), car.world.save());
    car.world.remove_body(car.body).unwrap();
    run(&mut car.world, 1);
    assert!(car.world.vehicle(car.id).is_err());
}

#[test]
fn a_ray_meets_a_wheel_under_the_chassis() {
    let car = Car::new(|_| {});
    let ray = |z: f32| Ray::new([5.0, 0.15, z], Vec3::NEG_X);
    let hit = car.world.raycast(&ray(0.5 * WHEELBASE)).unwrap();
    assert_eq!(hit.body, car.body.into());
    assert_near(hit.point.x, 0.78 + 0.5 * car.state().def().wheels[0].width, 1e-3);
    assert!(car.world.raycast(&ray(0.0)).is_none());
    assert!(car.world.cast_ray(&ray(0.5 * WHEELBASE), &Filter::new().with_ignore(&[car.body])).is_none());
}

#[test]
fn a_ball_stops_at_a_wheel_and_rolls_through_between_two() {
    for speed in [2.0, 10.0, 40.0] {
        let mut car = Car::new(|_| {});
        settle(&mut car.world, 200);
        let rolling = |z: f32| ball(0.1, [1.6, 0.1, z]).with_velocity(Vec3::NEG_X * speed);
        let balls = [0.5 * WHEELBASE, 0.0].map(|z| add(&mut car.world, rolling(z)));
        run(&mut car.world, 90);
        let [stopped, passed] = balls.map(|ball| position(&car.world, ball).x);
        assert!(stopped > 0.9 && passed < 0.0, "{speed} m/s: {stopped} and {passed}");
    }
}

#[test]
fn wheels_that_stick_out_stay_out_of_a_wall() {
    let mut car = Car::new(|def| def.wheels.iter_mut().for_each(|wheel| wheel.position.x *= 1.6));
    add(&mut car.world, slab([0.5, 2.0, 100.0], [2.5, 2.0, 0.0]));
    car.world.set_controls(car.id, Controls::new().with_throttle(0.4).with_steering(-0.15)).unwrap();
    let mut furthest = 0f32;
    for _ in 0..300 {
        run(&mut car.world, 1);
        let frame = car.world.transform(car.body).unwrap();
        furthest = car.state().wheel_transforms().map(|wheel| frame.point(wheel.position).x).fold(furthest, f32::max);
    }
    assert_near(furthest, 2.0 - 0.1, 0.05);
}

#[test]
fn a_motorcycle_stands_up_and_leans_as_its_turn_needs() {
    for (speed, steering) in [(0.0, 0.0), (6.0, -0.4), (12.0, 0.3), (20.0, -0.2)] {
        let mut world = with_ground();
        let tilted = Transform::new([0.0, 0.75, 0.0], Quat::from_rotation_z(0.2));
        let body =
            add(&mut world, BodyDef::new(Shape::cuboid([0.2, 0.3, 0.6])).with_mass(250.0).with_transform(tilted));
        let wheel = |z: f32| WheelDef::new([0.0, -0.42, z], 0.31);
        let mut def = VehicleDef::new(body, vec![wheel(0.72).with_steering(0.5), wheel(-0.72).with_drive(1.0)]);
        def.engine.torque = 60.0;
        let mut bike = Car { id: world.add_vehicle(&def).unwrap(), world, body };
        for step in 0..600 {
            let throttle = (speed - bike.state().speed()).clamp(0.0, 1.0);
            bike.drive(
                Controls::new().with_throttle(throttle).with_steering(if step > 300 { steering } else { 0.0 }),
                DT,
            );
        }
        let (left, velocity) =
            (bike.world.transform(body).unwrap().vector(Vec3::X), bike.world.velocity(body).unwrap());
        let needed = (velocity.linear.length() * velocity.angular.y / 9.81).atan();
        assert_near(-left.y.asin(), needed, 0.03);
        assert!(needed.abs() >= 0.4 * steering.abs() && bike.position().y > 0.5);
    }
}
