//! Vehicles.

use crate::game::*;
use bevy::prelude::*;
use bevy_kke::prelude::*;

/// The wheels' axles are along their own Y, as a cylinder's is.
fn car(game: &mut Game, chassis: impl Bundle) -> (Entity, [Entity; 4]) {
    let car = game.spawn((chassis, Mass(1400.0), Vehicle::default(), at(0.0, 0.65, 0.0)));
    let tyre = game.mesh(Cylinder::new(0.33, 0.2));
    let wheels = [(-0.8, -1.35), (0.8, -1.35), (-0.8, 1.35), (0.8, 1.35)].map(|(x, z)| {
        let wheel = if z < 0.0 { Wheel::front(0.33) } else { Wheel::rear(0.33) };
        let place = at(x, -0.32, z).with_rotation(Quat::from_rotation_z(std::f32::consts::FRAC_PI_2));
        game.spawn((wheel, tyre.clone(), place, ChildOf(car)))
    });
    game.load();
    (car, wheels)
}

#[test]
fn a_car_of_either_kind_stands_drives_steers_and_rolls_back() {
    for is_prop in [false, true] {
        let mut game = Game::new();
        let body = game.mesh(Cuboid::new(1.7, 0.8, 4.2));
        let (car, wheels) = match is_prop {
            true => car(&mut game, (body, Breakable::new(Kind::Metal))),
            false => car(&mut game, (body, RigidBody::Dynamic, Collider::hulls_of_meshes())),
        };
        game.run(1.0);
        assert_near(game.position(car), Vec3::Y * 0.65, 0.02);
        game.get_mut::<VehicleControls>(car).throttle = 1.0;
        game.run(2.0);
        assert!(game.position(car).z < -4.0 && game.physics().vehicle(car).unwrap().speed() > 5.0);
        for wheel in wheels {
            assert!(
                (game.position(wheel).y - 0.33).abs() < 0.02 && game.get::<GlobalTransform>(wheel).up().x.abs() > 0.99
            );
        }

        game.get_mut::<VehicleControls>(car).steering = 1.0;
        let snapshot = game.physics().snapshot();
        let [first, second] = [(); 2].map(|()| {
            snapshot.restore(game.world_mut());
            game.run(1.0);
            game.position(wheels[0])
        });
        assert!(first == second && first.x > 0.5, "{first} {second}");
    }
}

#[test]
fn a_wheel_that_comes_off_is_left_behind_and_the_rest_go_with_the_component() {
    let mut game = Game::new();
    let (car, wheels) = car(&mut game, (RigidBody::Dynamic, Collider::cuboid(1.7, 0.8, 4.2)));
    game.physics_mut().detach_wheel(wheels[3]).unwrap();
    game.get_mut::<Transform>(car).translation.x = 20.0;
    game.steps(3);
    assert_eq!(game.heard::<WheelCameOff>()[0].wheel, wheels[3]);
    let loose = game.position(wheels[3]);
    assert!(loose.x < 2.0 && game.top(loose.x, loose.z).entity == wheels[3] && game.position(wheels[0]).x > 18.0);
    game.edit(wheels[3]).despawn();
    game.update();
    assert_eq!((game.body_count(), game.physics().vehicle(car).unwrap().wheels().len()), (2, 4));

    game.get_mut::<Wheel>(wheels[0]).radius = -1.0;
    game.steps(2);
    assert!(game.refusal(car).contains("radius") && game.physics().vehicle(car).is_ok());
    game.edit(car).remove::<Vehicle>();
    game.run(1.0);
    assert!((game.position(car).y - 0.4).abs() < 0.02 && game.physics().world().vehicles().count() == 0);
    assert_eq!(game.get::<Transform>(wheels[0]).translation, vec3(-0.8, -0.32, -1.35));
}

#[test]
fn a_car_whose_wheels_are_despawned_drops() {
    let mut game = Game::new();
    let (car, wheels) = car(&mut game, (RigidBody::Dynamic, Collider::cuboid(1.7, 0.8, 4.2)));
    wheels.into_iter().for_each(|wheel| game.edit(wheel).despawn());
    game.run(1.0);
    assert!((game.position(car).y - 0.4).abs() < 0.02);
}
