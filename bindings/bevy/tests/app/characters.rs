//! The character.

use crate::game::*;
use bevy::prelude::*;
use bevy_kke::prelude::*;

#[test]
fn it_walks_up_a_kerb_jumps_and_is_teleported() {
    let mut game = Game::new();
    let kerb = game.spawn((Collider::cuboid(4.0, 0.2, 4.0), at(3.0, 0.1, 0.0)));
    let player = game.spawn((Character::default(), CharacterInput { velocity: Vec3::X * 1.5, ..default() }));
    // Turning it in every frame, as mouse look does, must not hold it back.
    game.add_systems(Update, move |mut all: Query<&mut Transform>| all.get_mut(player).unwrap().rotate_y(0.01));
    game.run(2.0);
    assert_near(game.position(player), vec3(3.0, 0.2, 0.0), 0.1);
    assert_eq!(game.get::<CharacterState>(player).ground.unwrap().entity, kerb);
    assert!((game.get::<Transform>(player).rotation.to_scaled_axis().y - 1.28).abs() < 1e-3);

    *game.get_mut(player) = CharacterInput { launch: Vec3::Y * 4.0, ..default() };
    game.run(0.4);
    assert!((game.position(player).y - 0.2 - 16.0 / 19.62).abs() < 0.03);
    assert!(game.get::<CharacterState>(player).ground.is_none());
    game.get_mut::<Transform>(player).translation = vec3(-9.0, 1.0, 0.0);
    game.run(1.0);
    assert_near(game.position(player), vec3(-9.0, 0.0, 0.0), 0.02);
}

#[test]
fn it_crouches_changes_size_and_leaves() {
    let mut game = Game::new();
    let player = game.spawn((Character::default(), CharacterInput { crouch: true, ..default() }));
    game.steps(3);
    assert!((game.top(0.0, 0.0).point.y - 1.1).abs() < 0.02 && game.get::<CharacterState>(player).is_crouching);
    game.edit(player).insert((Character::default().with_height(2.5), CharacterInput::default()));
    game.steps(3);
    assert!((game.top(0.0, 0.0).point.y - 2.5).abs() < 0.02 && game.top(0.0, 0.0).entity == player);
    game.edit(player).remove::<Character>();
    game.update();
    assert_eq!(game.body_count(), 1);
}

#[test]
fn it_rides_a_platform_and_sets_off_a_sensor() {
    let mut game = Game::empty();
    game.spawn((RigidBody::Kinematic, Collider::cuboid(4.0, 0.2, 4.0), LinearVelocity(Vec3::X), at(0.0, -0.1, 0.0)));
    let gate = game.spawn((Collider::cuboid(0.2, 1.0, 1.0), Sensor, at(2.0, 1.0, 0.0)));
    let player = game.spawn(Character::default());
    game.run(2.0);
    assert_near(game.position(player), Vec3::X * 2.0, 0.06);
    assert_eq!(Vec::from_iter(game.physics().touching(gate)), [player]);
}

#[test]
fn it_names_the_deformable_that_it_stands_on() {
    let mut game = Game::new();
    let mesh = game.mesh(Cuboid::new(2.0, 0.4, 2.0));
    let mat = game.spawn((mesh, Deformable::new(PhysicsMaterial::RUBBER).with_tets(Tets::Cells(9)), at(0.0, 0.2, 0.0)));
    let player = game.spawn((Character::default(), at(0.0, 0.45, 0.0)));
    game.load();
    game.run(1.0);
    assert_eq!(game.get::<CharacterState>(player).ground.map(|ground| ground.entity), Some(game.pieces(mat)[0]));
}
