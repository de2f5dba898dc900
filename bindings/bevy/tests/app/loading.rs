//! Meshes that come late.

use crate::game::*;
use bevy::prelude::*;
use bevy_kke::prelude::*;

#[test]
fn what_was_spawned_with_a_level_waits_for_it_and_what_comes_later_does_not() {
    let mut game = Game::empty();
    let floor = game.meshes().reserve_handle();
    let level = game.spawn((Mesh3d(floor.clone()), Collider::triangles_of_meshes()));
    let (ball, player) =
        (game.spawn((ball(), at(0.0, 1.0, 0.0))), game.spawn((Character::default(), at(3.0, 0.0, 0.0))));
    game.update();
    let later = game.spawn((cube(), at(0.0, -5.0, 0.0)));
    game.run(1.0);
    assert!([level, ball, player].iter().all(|&entity| game.has::<Pending>(entity)));
    assert!(game.position(ball) == Vec3::Y && game.position(later).y < -9.0 && !game.has::<Pending>(later));

    game.meshes().insert(&floor, Plane3d::new(Vec3::Y, Vec2::splat(9.0)).into()).unwrap();
    game.run(1.0);
    assert_near(game.position(ball), Vec3::Y * 0.5, 0.02);
    assert_near(game.position(player), Vec3::X * 3.0, 0.02);
    assert!(game.all::<With<Pending>>().is_empty());
}

#[test]
fn despawning_what_is_awaited_releases_the_rest() {
    let mut game = Game::empty();
    let never = Mesh3d(game.meshes().reserve_handle());
    let (prop, ball) = (game.spawn((never, Breakable::default())), game.spawn(ball()));
    game.steps(5);
    game.edit(prop).despawn();
    game.run(1.0);
    assert!(game.position(ball).y < -4.0);
}

#[test]
fn a_prop_that_is_despawned_or_rescaled_while_it_bakes_ends_up_right() {
    let mut game = Game::new();
    let mesh = game.mesh(Cuboid::from_length(0.5));
    let [doomed, growing] = [0.0, 5.0].map(|x| game.spawn((mesh.clone(), Breakable::default(), at(x, 1.0, 0.0))));
    game.update();
    game.edit(doomed).despawn();
    for size in 1..=10 {
        game.get_mut::<Transform>(growing).scale = Vec3::splat(1.0 + 0.1 * size as f32);
        game.update();
    }
    game.load();
    assert_eq!(game.physics().world().props().count(), 1);
    assert!((game.physics().piece(growing).unwrap().bounds().size().x - 1.0).abs() < 1e-5);
}

#[test]
fn a_prop_takes_the_mesh_that_it_is_given_later() {
    let mut game = Game::new();
    let prop = game.spawn(Breakable::default());
    game.steps(3);
    assert!(game.refusal(prop).contains("no Mesh3d"));
    for height in [1.0, 0.5] {
        let mesh = game.mesh(Cuboid::new(1.0, height, 1.0));
        game.edit(prop).insert(mesh);
        game.load();
        game.run(0.5);
        assert!((game.top(0.0, 0.0).point.y - height).abs() < 0.01);
    }
}
