//! Deformables, and the meshes that follow them.

use crate::game::*;
use bevy::math::bounding::Aabb3d;
use bevy::prelude::*;
use bevy_kke::prelude::*;

#[test]
fn jelly_sags_bears_a_body_and_is_freed() {
    let mut game = Game::new();
    let look = (game.mesh(Cuboid::from_length(0.4)), game.material(Color::WHITE));
    let jelly = game.spawn((look, Deformable::new(PhysicsMaterial::JELLY).with_damping(0.01), at(2.0, 0.3, 0.0)));
    game.load();
    game.run(2.0);
    let (low, high) = game.bounds(&game.surfaces(jelly));
    assert!(low.y.abs() < 0.01 && (0.28..0.38).contains(&high.y), "{low} {high}");
    assert!(!game.is_shown(jelly) && game.top(2.0, 0.0).owner == jelly);
    let past =
        game.physics().cast_ray(Ray3d::new(vec3(2.0, 1.0, 0.01), Dir3::NEG_Y), 2.0, &SpatialFilter::excluding([jelly]));
    assert!(past.is_some_and(|hit| hit.owner != jelly));

    game.get_mut::<Transform>(jelly).translation.x = -3.0;
    let lid = game.spawn((RigidBody::Dynamic, Collider::cuboid(0.3, 0.02, 0.3), at(-3.0, 0.4, 0.0)));
    game.run(1.0);
    assert!(game.position(lid).y > 0.25 && game.bounds(&game.surfaces(jelly)).1.x < -2.7);
    game.edit(jelly).remove::<Deformable>();
    game.steps(3);
    assert!(game.is_shown(jelly) && game.physics().world().soft_bodies().count() == 0 && game.meshes().len() == 1);
}

#[test]
fn a_pinned_board_of_twelve_triangles_curves_as_beam_theory_says() {
    let mut game = Game::empty();
    let (mesh, clamp) = (game.mesh(Cuboid::new(2.0, 0.02, 0.2)), Aabb3d::new(Vec3::NEG_X, vec3(0.001, 1.0, 1.0)));
    let board = game.spawn((mesh, Deformable::new(PhysicsMaterial::WOOD).with_pin(clamp).with_damping(0.05)));
    game.load();
    game.run(3.0);
    let corners = game.triangles(&game.surfaces(board)).concat();
    let sag = |x: f32| -0.01 - corners.iter().filter(|it| (it.x - x).abs() < 0.01).map(|it| it.y).fold(0.0, f32::min);
    // 3ρgL⁴ / 2Eh² at the tip, and 17/48 of that halfway.
    let tip = 1.5 * 600.0 * 9.81 * 16.0 / (1e10 * 0.0004);
    assert!(
        (sag(1.0) / tip - 1.0).abs() < 0.1 && (sag(0.0) / tip - 17.0 / 48.0).abs() < 0.05,
        "{} {}",
        sag(0.0),
        sag(1.0)
    );
}

#[test]
fn a_rubber_ball_is_kicked_and_bounces() {
    let mut game = Game::new();
    let mesh = game.mesh(Sphere::new(0.2).mesh().ico(1).unwrap());
    let ball = game.spawn((
        mesh,
        Deformable::ball(PhysicsMaterial::RUBBER),
        LinearVelocity(Vec3::NEG_Y * 4.0),
        at(0.0, 0.5, 0.0),
    ));
    game.load();
    game.run(0.2);
    assert!(game.velocity(ball).y > 0.5);
    let (before, kick) = (game.velocity(ball).x, ExternalImpulse::new(Vec3::X * game.mass(ball)));
    game.edit(ball).insert(kick);
    game.update();
    assert!((game.velocity(ball).x - before - 1.0).abs() < 0.01);
}

pub fn brittle_bar(game: &mut Game) -> Entity {
    let (mesh, chalk) =
        (game.mesh(Cuboid::new(1.0, 0.1, 0.1)), PhysicsMaterial::STONE.with_young(1e8).with_strength(1e5));
    let falling = (at(0.0, 0.6, 0.0).with_rotation(Quat::from_rotation_z(0.4)), LinearVelocity(Vec3::NEG_Y * 6.0));
    game.spawn((mesh, Deformable::new(PhysicsMaterial(chalk)).with_tets(Tets::Cells(10)), falling))
}

#[test]
fn every_fragment_of_a_torn_solid_is_drawn_closed() {
    let mut game = Game::new();
    let bar = brittle_bar(&mut game);
    game.load();
    game.run(1.5);
    assert!(game.heard::<Tore>()[0].entity == bar && game.pieces(bar).len() > 1);
    assert!(game.body_count() > 1, "some fragments are rubble by now");
    let surfaces = game.surfaces(bar);
    assert!(
        (game.volume(&surfaces) - 0.01).abs() < 0.001 && game.bounds(&surfaces).0.y.abs() < 0.02,
        "{}",
        game.volume(&surfaces)
    );
    game.edit(bar).despawn();
    game.steps(3);
    assert_eq!((game.body_count(), game.physics().world().soft_bodies().count(), game.meshes().len()), (1, 0, 0));
}

#[test]
fn the_fragments_of_a_round_solid_add_up_to_its_model() {
    let mut game = Game::new();
    let (mesh, chalk) = (game.mesh(Sphere::new(0.3)), PhysicsMaterial::STONE.with_young(1e8).with_strength(4e5));
    let falling = (at(0.0, 0.5, 0.0), LinearVelocity(Vec3::NEG_Y * 8.0));
    let ball = game.spawn((mesh, Deformable::new(PhysicsMaterial(chalk)).with_tets(Tets::Cells(100)), falling));
    game.load();
    let whole = game.volume(&game.surfaces(ball));
    game.run(1.0);
    assert!(game.pieces(ball).len() > 1);
    let volume = game.volume(&game.surfaces(ball));
    assert!((volume / whole - 1.0).abs() < 0.01, "{volume} of {whole} m³");
}
