//! Joints.

use crate::game::*;
use bevy::prelude::*;
use bevy_kke::prelude::*;

#[test]
fn a_hinge_keeps_its_zero_when_its_motor_and_limit_change() {
    let mut game = Game::empty();
    let post = game.spawn(RigidBody::Static);
    let door = game.spawn((RigidBody::Dynamic, Collider::cuboid(1.0, 2.0, 0.05), at(0.5, 0.0, 0.0)));
    let hinge =
        game.spawn(Joint::hinge(post, door, Vec3::Y).with_anchor(Vec3::ZERO).with_motor(Motor::to_position(1.0, 3.0)));
    game.run(1.5);
    assert_near(game.position(door), Quat::from_rotation_y(1.0) * Vec3::X * 0.5, 0.01);
    let mut joint = game.get_mut::<Joint>(hinge);
    (joint.motor, joint.limit) = (Some(Motor::at_speed(-3.0, 1e3)), Some([-0.5, 1.5]));
    game.run(1.5);
    assert!((game.physics().joint_state(hinge).unwrap().position + 0.5).abs() < 0.02);

    // This makes the body anew.
    game.edit(door).insert(SleepingDisabled);
    game.run(0.5);
    assert_near(game.position(door), Quat::from_rotation_y(-0.5) * Vec3::X * 0.5, 0.01);
    game.edit(hinge).despawn();
    game.run(1.0);
    assert!(game.position(door).y < -4.0);
}

#[test]
fn each_kind_holds_a_weight_where_it_should() {
    let cases: [(fn(Entity, Entity) -> Joint, f32); 7] = [
        (Joint::fixed, -1.0),
        (Joint::six_axis, -1.0),
        (Joint::distance, -1.0),
        (|a, b| Joint::rope(a, b, 2.0), -2.0),
        (|a, b| Joint::spring(a, b, 98.1, 20.0), -1.1),
        (|a, b| Joint::slider(a, b, Vec3::Y).with_limit([-0.5, 0.0]), -1.5),
        (|a, b| Joint::ball(a, b).with_local_anchors(Vec3::NEG_Y, Vec3::Y * 0.5), -1.5),
    ];
    for (joint, height) in cases {
        let mut game = Game::empty();
        let hook = game.spawn(RigidBody::Static);
        let weight = game.spawn((ball(), Mass(1.0), at(0.0, -1.0, 0.0)));
        game.spawn(joint(hook, weight));
        game.run(1.5);
        assert_near(game.position(weight), Vec3::Y * height, 0.01);
    }
}

#[test]
fn gears_and_pulleys_keep_their_ratios() {
    let mut game = Game::empty();
    let frame = game.spawn(RigidBody::Static);
    let [driver, driven] = [0.0, 2.0].map(|x| game.spawn((ball(), at(x, 0.0, 0.0))));
    game.spawn(Joint::hinge(frame, driver, Vec3::Z).with_motor(Motor::at_speed(1.0, 1e5)));
    game.spawn(Joint::hinge(frame, driven, Vec3::Z));
    game.spawn(Joint::gear(driver, driven, Vec3::Z, 2.0));
    let [light, heavy] = [(5.0, 1.0), (7.0, 3.0)].map(|(x, mass)| game.spawn((ball(), Mass(mass), at(x, 0.0, 0.0))));
    game.spawn(Joint::pulley(light, heavy, [vec3(5.0, 9.0, 0.0), vec3(7.0, 9.0, 0.0)], 1.0));
    game.run(1.0);
    assert_near(*game.get::<AngularVelocity>(driven), Vec3::Z * -2.0, 0.02);
    assert_near(game.velocity(light), Vec3::Y * 9.81 / 2.0, 0.05);
}

#[test]
fn an_overloaded_joint_breaks_once_and_can_be_mended() {
    let mut game = Game::new();
    let hook = game.spawn((RigidBody::Static, at(0.0, 3.0, 0.0)));
    let weight = game.spawn((ball(), Mass(10.0), at(0.0, 2.0, 0.0)));
    let joint = game.spawn(Joint::distance(hook, weight).with_break_force(50.0));
    game.run(1.0);
    assert_eq!(
        Vec::from_iter(game.heard::<JointBroke>().iter().map(|it| (it.entity, it.bodies))),
        [(joint, [hook, weight])]
    );
    assert!(game.has::<JointBroken>(joint) && game.position(weight).y < 0.6);
    game.edit(joint).remove::<JointBroken>().get_mut::<Joint>().unwrap().break_force = f32::INFINITY;
    game.run(2.0);
    assert_near(game.position(weight), Vec3::Y * 2.0, 0.02);
    game.edit(hook).despawn();
    game.run(1.0);
    assert!(game.position(weight).y < 0.6);
}

#[test]
fn a_joint_waits_for_its_prop_and_stays_with_one_piece() {
    let mut game = Game::empty();
    let (hook, mesh) = (game.spawn(RigidBody::Static), game.mesh(Cuboid::from_length(0.8)));
    let block = game.spawn((mesh, Breakable::new(Kind::Stone), at(0.0, -0.4, 0.0)));
    game.spawn(Joint::ball(hook, block).with_anchor(Vec3::ZERO));
    game.load();
    game.run(0.5);
    assert_near(game.position(block), Vec3::NEG_Y * 0.4, 0.01);
    game.shatter(block);
    game.run(3.0);
    let hanging = game.pieces(block).into_iter().filter(|&piece| game.position(piece).length() < 0.5);
    assert_eq!(hanging.count(), 1);
}

#[test]
fn each_axis_of_a_six_axis_joint_has_its_own_motor() {
    let mut game = Game::empty();
    let (base, head) = (game.spawn(RigidBody::Static), game.spawn(ball()));
    let joint = Joint::six_axis(base, head)
        .with_travel_ranges([[-1.0, 1.0], [0.0; 2], [0.0; 2]])
        .with_turn_ranges([[0.0; 2], [-1.0, 1.0], [0.0; 2]])
        .with_travel_motors([Some(Motor::to_position(0.7, 3.0)), None, None])
        .with_turn_motors([None, Some(Motor::to_position(0.4, 3.0)), None]);
    game.spawn(joint);
    game.run(1.5);
    assert_near(game.position(head), Vec3::X * 0.7, 0.01);
    assert_near(game.get::<Transform>(head).rotation.to_scaled_axis(), Vec3::Y * 0.4, 0.01);
}
