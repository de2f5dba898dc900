//! Contact and sensor events.

use crate::game::*;
use bevy::prelude::*;
use bevy_kke::prelude::*;

#[derive(Component)]
struct Observed;

#[test]
fn a_landing_is_a_message_and_an_entity_event() {
    let mut game = Game::empty();
    let ground = game.spawn(Collider::half_space(Vec3::Y));
    let ball = game.spawn((ball(), Mass(2.0), CollisionEventsEnabled, at(0.0, 1.5, 0.0)));
    game.spawn((cube(), at(5.0, 1.5, 0.0)));
    game.edit(ball)
        .observe(|start: On<CollisionStart>, mut commands: Commands| _ = commands.entity(start.other).insert(Observed));
    game.run(2.0);
    assert_eq!(Vec::from_iter(game.heard::<CollisionStart>().iter().map(|it| (it.entity, it.other))), [(ball, ground)]);
    assert!(game.has::<Observed>(ground) && game.heard::<CollisionEnd>().is_empty());
    assert_eq!(Vec::from_iter(game.physics().touching(ball)), [ground]);
    let impact = game.heard::<Impact>()[0];
    assert_near(impact.normal * impact.speed, Vec3::Y * (2.0_f32 * 9.81).sqrt(), 0.2);
    assert_near(impact.impulse, Vec3::Y * 2.0 * impact.speed, 0.5);

    game.edit(ground).despawn();
    game.steps(2);
    assert_eq!(Vec::from_iter(game.heard::<CollisionEnd>().iter().map(|it| (it.entity, it.other))), [(ball, ground)]);
}

#[test]
fn a_sensor_reports_and_lets_through_until_it_is_made_solid() {
    let mut game = Game::empty();
    let zone = game.spawn((Collider::cuboid(4.0, 1.0, 4.0), Sensor));
    let first = game.spawn((ball(), at(0.0, 1.5, 0.0)));
    game.run(1.0);
    assert_eq!(Vec::from_iter(game.heard::<CollisionStart>().iter().map(|it| (it.entity, it.other))), [(zone, first)]);
    assert_eq!(game.heard::<CollisionEnd>().len(), 1);
    game.edit(zone).remove::<Sensor>();
    let second = game.spawn((ball(), at(0.0, 1.5, 0.0)));
    game.run(1.0);
    assert_near(game.position(second), Vec3::Y, 0.02);
}

#[test]
fn a_sensor_on_a_moving_body_goes_with_it_and_weighs_nothing() {
    let mut game = Game::empty();
    game.insert_resource(Gravity(Vec3::ZERO));
    let ship = game.spawn((cube(), LinearVelocity(Vec3::X * 4.0)));
    let radar = game.spawn((Collider::sphere(1.0), Sensor, at(0.0, 3.0, 0.0), ChildOf(ship)));
    let buoy = game.spawn((ball(), at(4.0, 3.0, 0.0)));
    game.run(1.0);
    assert_eq!(Vec::from_iter(game.physics().touching(radar)), [buoy]);
    assert_eq!((game.mass(ship).round(), game.get::<Transform>(radar)), (1000.0, at(0.0, 3.0, 0.0)));
    game.run(1.0);
    assert_eq!(game.physics().touching(radar).count(), 0);
}

#[test]
fn a_prop_hears_of_its_pieces_contacts() {
    let mut game = Game::new();
    let block = game.block(0.0);
    game.edit(block).insert(CollisionEventsEnabled).get_mut::<Transform>().unwrap().translation.y = 1.5;
    game.update();
    let pieces = game.shatter(block);
    game.run(1.0);
    let impacts = game.heard::<Impact>();
    assert!(impacts.iter().all(|it| it.entity == block) && impacts.iter().any(|it| pieces.contains(&it.part)));
}

#[test]
fn an_impact_names_the_triangle_and_its_material() {
    let mut game = Game::empty();
    let corners = [vec3(-1.0, 0.0, -1.0), vec3(-1.0, 0.0, 1.0), vec3(1.0, 0.0, -1.0), vec3(1.0, 0.0, 1.0)];
    let patches = TriangleMaterials::new([PhysicsMaterial::RUBBER, PhysicsMaterial::GLASS], [1, 0]);
    let floor = game.spawn((
        Collider::trimesh(corners, [[0, 1, 2], [3, 2, 1]]),
        patches,
        Transform::from_scale(Vec3::splat(5.0)),
    ));
    let land = |game: &mut Game, x: f32| {
        let ball = game.spawn((ball(), CollisionEventsEnabled, at(x, 1.0, x)));
        game.run(0.4);
        game.edit(ball).despawn();
        game.heard::<Impact>().first().map(|it| (it.triangle.unwrap(), it.material.unwrap().friction)).unwrap()
    };
    assert_eq!([-3.0, 3.0].map(|x| land(&mut game, x)), [(0, 0.5), (1, 0.9)]);
    game.edit(floor).remove::<TriangleMaterials>();
    assert_eq!(land(&mut game, 3.0), (1, 0.6));
}
