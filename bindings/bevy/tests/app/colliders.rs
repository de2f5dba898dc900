//! Colliders on children, under scales, and from meshes.

use crate::game::*;
use bevy::prelude::*;
use bevy_kke::prelude::*;
use std::f32::consts::{FRAC_PI_2, PI};

#[test]
fn child_colliders_come_go_move_and_change_bodies() {
    let mut game = Game::empty();
    game.insert_resource(Gravity(Vec3::ZERO));
    let [first, second] = [0.0, 10.0].map(|z| game.spawn((cube(), at(0.0, 0.0, z))));
    let arm = game.spawn((at(2.0, 0.0, 0.0).with_scale(Vec3::splat(2.0)), ChildOf(first)));
    let hand = game.spawn((Collider::cuboid(1.0, 1.0, 1.0), Density(100.0), at(1.0, 0.0, 0.0), ChildOf(arm)));
    game.update();
    let hit = game.top(4.0, 0.0);
    assert_eq!((hit.entity, hit.owner, hit.point.y, game.mass(first).round()), (hand, first, 1.0, 1800.0));
    assert_eq!(game.top(0.0, 0.0).entity, first);

    game.edit(hand).insert(Mass(5.0));
    game.update();
    assert_eq!(game.mass(first).round(), 1005.0);
    game.get_mut::<Transform>(arm).translation.y = 3.0;
    game.update();
    assert_eq!(game.top(4.0, 0.0).point.y, 4.0);
    game.edit(arm).insert(ChildOf(second));
    game.update();
    assert_eq!((game.mass(first).round(), game.top(4.0, 10.0).owner), (1000.0, second));
    game.edit(arm).remove::<ChildOf>();
    game.update();
    assert_eq!((game.mass(second).round(), game.top(4.0, 0.0).owner, game.body_count()), (1000.0, hand, 3));
    game.edit(arm).insert(ChildOf(first));
    game.update();
    game.edit(arm).despawn();
    game.update();
    assert_eq!((game.mass(first).round(), game.body_count()), (1000.0, 2));
}

#[test]
fn shapes_are_scaled_sheared_and_mirrored_as_they_are_drawn() {
    let turned = Transform::from_rotation(Quat::from_euler(EulerRot::XYZ, 0.3, 0.5, 0.7));
    let scales = [Vec3::splat(2.0), vec3(1.0, 2.0, 3.0), vec3(-1.0, 1.0, 1.0), vec3(2.0, -1.0, 2.0)];
    let shapes = [
        (Collider::cuboid(1.0, 2.0, 0.5), Mesh::from(Cuboid::new(1.0, 2.0, 0.5)), 1.0),
        (Collider::sphere(0.5), Sphere::new(0.5).into(), PI / 6.0),
        (Collider::cylinder(0.5, 1.0), Cylinder::new(0.5, 1.0).into(), PI / 4.0),
        (Collider::capsule(0.5, 1.0), Capsule3d::new(0.5, 1.0).into(), PI / 4.0 + PI / 6.0),
        (Collider::cone(0.5, 1.0), Cone::new(0.5, 1.0).into(), PI / 12.0),
    ];
    let mut game = Game::empty();
    game.insert_resource(Gravity(Vec3::ZERO));
    for (collider, mesh, volume) in shapes {
        let mesh = game.mesh(mesh);
        for (scale, local) in scales.into_iter().flat_map(|scale| [(scale, Transform::IDENTITY), (scale, turned)]) {
            let body = game.spawn((RigidBody::Dynamic, turned.with_scale(scale)));
            let child = game.spawn((collider.clone(), mesh.clone(), local.with_translation(Vec3::X), ChildOf(body)));
            game.update();
            let share = game.mass(body) / (1000.0 * volume * scale.element_product().abs());
            assert!((0.96..1.001).contains(&share), "{collider:?} at {scale}: {share}");
            let probe = Collider::cuboid(40.0, 0.1, 40.0);
            let hit = game.physics().cast_shape(&probe, Vec3::Y * 20.05, Vec3::NEG_Y * 40.0, &default()).unwrap();
            let (found, drawn) = (20.0 - hit.unwrap().distance, game.bounds(&[child]).1.y);
            assert!((found - drawn).abs() < 0.03, "{collider:?} at {scale}: {found} for {drawn}");
            game.edit(body).despawn();
        }
    }
}

#[test]
fn each_collider_of_a_static_body_has_its_own_surface() {
    let mut game = Game::empty();
    let level = game.spawn((RigidBody::Static, Friction(0.0)));
    game.spawn((Collider::cuboid(50.0, 1.0, 2.0), at(0.0, -0.5, 0.0), ChildOf(level)));
    let rough = game.spawn((Collider::cuboid(50.0, 1.0, 2.0), Friction(1.0), at(0.0, -0.5, 5.0), ChildOf(level)));
    let cubes = [0.0, 5.0].map(|z| game.spawn((cube(), LinearVelocity(Vec3::X * 2.0), at(0.0, 0.5, z))));
    game.run(1.0);
    assert_eq!(cubes.map(|cube| game.velocity(cube).x.round()), [2.0, 0.0]);
    assert_eq!((game.top(9.0, 5.0).entity, game.top(9.0, 5.0).owner), (rough, level));
    game.get_mut::<Transform>(level).translation.y = -3.0;
    game.update();
    assert_eq!(game.top(9.0, 5.0).point.y, -3.0);
}

#[test]
fn a_collider_of_meshes_follows_their_edits() {
    let mut game = Game::empty();
    let floor = game.mesh(Plane3d::new(Vec3::Y, Vec2::ONE));
    let level = game.spawn((Collider::triangles_of_meshes(), at(0.0, 1.0, 0.0).with_scale(vec3(5.0, 1.0, 5.0))));
    game.spawn((floor.clone(), ChildOf(level)));
    game.update();
    assert_eq!(game.top(4.0, 4.0).point.y, 1.0);
    game.meshes().get_mut(&floor).unwrap().translate_by(Vec3::Y);
    game.steps(2);
    assert_eq!(game.top(4.0, 4.0).point.y, 2.0);
    let roof = game.spawn((floor, at(0.0, 3.0, 0.0), ChildOf(level)));
    game.update();
    assert_eq!(game.top(4.0, 4.0).point.y, 5.0);
    game.edit(roof).insert(RigidBody::Kinematic);
    game.update();
    assert_eq!(game.top(4.0, 4.0).point.y, 2.0);
}

#[test]
fn hulls_of_meshes_can_be_dynamic_even_where_a_mesh_is_flat() {
    let mut game = Game::new();
    let (leg, top) = (game.mesh(Cuboid::new(0.5, 1.0, 0.5)), game.mesh(Rectangle::new(2.0, 2.0)));
    let table = game.spawn((RigidBody::Dynamic, Collider::hulls_of_meshes(), leg, at(0.0, 1.0, 0.0)));
    game.spawn((top, at(0.0, 0.5, 0.0).with_rotation(Quat::from_rotation_x(FRAC_PI_2)), ChildOf(table)));
    game.run(1.5);
    assert_near(game.top(0.9, 0.9).point, vec3(0.9, 1.0, 0.9), 0.02);
}

#[test]
fn triangles_under_a_kinematic_body_move_with_it() {
    let mut game = Game::empty();
    let deck = game.mesh(Plane3d::new(Vec3::Y, Vec2::splat(3.0)));
    let lift = game.spawn((RigidBody::Kinematic, LinearVelocity(Vec3::Y)));
    let floor = game.spawn((deck, Collider::triangles_of_meshes(), ChildOf(lift)));
    let cube = game.spawn((cube(), at(0.0, 0.5, 0.0)));
    game.run(1.0);
    assert_near(game.top(2.0, 2.0).point, vec3(2.0, 1.0, 2.0), 1e-3);
    assert_near(game.position(cube), Vec3::Y * 1.5, 0.03);
    assert_eq!(game.get::<Transform>(floor), Transform::IDENTITY);
}
