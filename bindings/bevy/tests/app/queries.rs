//! Rays, casts and overlaps.

use crate::game::*;
use bevy::ecs::system::RunSystemOnce;
use bevy::math::bounding::Aabb3d;
use bevy::prelude::*;
use bevy_kke::prelude::*;

const ALONG_X: Ray3d = Ray3d { origin: Vec3::ZERO, direction: Dir3::X };

#[test]
fn filters_choose_what_a_ray_sees() {
    let mut game = Game::empty();
    let sensor = game.spawn((Collider::sphere(0.5), Sensor, at(2.0, 0.0, 0.0)));
    let moving = game.spawn((ball(), GravityScale(0.0), CollisionGroups::new(1, !0), at(4.0, 0.0, 0.0)));
    let level = game.spawn(RigidBody::Static);
    let [near, far] = [6.0, 8.0].map(|x| game.spawn((Collider::sphere(0.5), at(x, 0.0, 0.0), ChildOf(level))));
    game.update();
    let cases = [
        (SpatialFilter::default(), Some(moving)),
        (SpatialFilter::default().with_sensors(true), Some(sensor)),
        (SpatialFilter::default().with_dynamic(false), Some(near)),
        (SpatialFilter::default().with_groups(CollisionGroups::new(!0, 2)), Some(near)),
        (SpatialFilter::excluding([moving, near]), Some(far)),
        (SpatialFilter::excluding([moving, level]), None),
    ];
    for (filter, expected) in cases {
        let cast = move |query: SpatialQuery| {
            let by_shape = query.cast_shape(&Collider::sphere(0.1), Vec3::ZERO, Vec3::X * 20.0, &filter).unwrap();
            let nearest = query.closest_point(Vec3::ZERO, 20.0, &filter).unwrap();
            let first = query.ray_hits(ALONG_X, 20.0, &filter).first().copied();
            [query.cast_ray(ALONG_X, 20.0, &filter), by_shape, nearest, first].map(|hit| Some(hit?.entity))
        };
        assert_eq!(game.world_mut().run_system_once(cast).unwrap(), [expected; 4]);
    }

    let (physics, all) = (game.physics(), SpatialFilter::default());
    let hit = physics.cast_ray(ALONG_X, 20.0, &all).unwrap();
    assert_eq!((hit.distance, hit.point, hit.normal), (3.5, Vec3::X * 3.5, Vec3::NEG_X));
    assert!(physics.cast_ray(ALONG_X, 3.0, &all).is_none());
    assert_eq!(physics.overlaps(&Collider::sphere(0.6), Vec3::X * 9.0, &all).unwrap(), [far]);
    assert_eq!(physics.bodies_in(Aabb3d::new(Vec3::X * 6.0, Vec3::splat(0.1)), &all), [near]);
}

#[test]
fn a_ray_names_a_piece_and_its_prop_and_can_pass_over_both() {
    let mut game = Game::new();
    let block = game.block(0.0);
    assert_eq!((game.top(0.1, 0.1).entity, game.top(0.1, 0.1).kind), (block, Some(Kind::Stone)));
    let pieces = game.shatter(block);
    assert!(pieces.contains(&game.top(0.1, 0.1).entity) && game.top(0.1, 0.1).owner == block);
    let down = Ray3d::new(vec3(0.1, 2.0, 0.1), Dir3::NEG_Y);
    assert_eq!(game.physics().cast_ray(down, 9.0, &SpatialFilter::excluding([block])).unwrap().distance, 2.0);
}

#[test]
fn a_shot_gives_a_plain_body_its_momentum() {
    let mut game = Game::empty();
    let ball = game.spawn((ball(), Mass(10.0), GravityScale(0.0), at(3.0, 0.0, 0.0)));
    game.update();
    let hit = game.ray(Vec3::ZERO, Dir3::X).unwrap();
    // 1 kg at 10 m/s.
    let strike = game.physics_mut().strike(&hit, Damage::new(Dir3::X, 50.0).with_speed(10.0)).unwrap();
    game.update();
    assert_eq!(strike, Strike::default());
    assert_near(game.velocity(ball), Vec3::X * 10.0 / 11.0, 1e-4);
}
