//! Scaled props, cuts, markers, and props in a second app.

use crate::game::*;
use bevy::math::bounding::Aabb3d;
use bevy::prelude::*;
use bevy_kke::prelude::*;
use kke::bridge::{PieceState, PropState};
use kke::core::Stored;

#[test]
fn a_scaled_prop_collides_weighs_and_breaks_as_it_is_drawn_also_from_a_saved_bake() {
    let mut game = Game::empty();
    game.insert_resource(Gravity(Vec3::ZERO));
    let mesh = game.mesh(Mesh::from(Cuboid::from_length(0.5)).translated_by(Vec3::X));
    for scale in [Vec3::splat(1.3), vec3(-1.0, 1.0, 1.0), vec3(3.0, 0.3, -0.8), Vec3::splat(0.1)] {
        let place = Transform::from_scale(scale).with_rotation(Quat::from_rotation_y(0.5));
        let mut breakable = Breakable::new(Kind::Stone);
        for _ in 0..2 {
            let prop = game.spawn((mesh.clone(), breakable, place));
            game.load();
            let (drawn, volume) = (game.bounds(&[prop]), 0.125 * scale.element_product().abs());
            let middle = drawn.0.midpoint(drawn.1);
            assert!(game.is_shown(prop) && (game.top(middle.x, middle.z).point.y - drawn.1.y).abs() < 1e-3);
            assert!((game.mass(prop) / (2500.0 * volume) - 1.0).abs() < 0.01, "{scale}");
            let baked = game.physics().baked(prop).unwrap();
            breakable = Breakable::baked(game.world_mut().add_asset(baked));
            game.shatter(prop);
            assert!((game.volume(&game.surfaces(prop)) / volume - 1.0).abs() < 0.01, "{scale}");
            assert_near(game.bounds(&game.surfaces(prop)).1, drawn.1, 0.01);
            game.edit(prop).despawn();
        }
    }
}

#[test]
fn a_given_mass_and_anchors_hold_at_any_scale() {
    let mut game = Game::empty();
    let (mesh, corner) = (game.mesh(Cuboid::default()), Aabb3d::new(Vec3::splat(0.5), Vec3::splat(0.01)));
    let held = game.spawn((
        mesh.clone(),
        Breakable::new(Kind::Wood).with_anchor(corner),
        Transform::from_scale(Vec3::splat(-0.6)),
    ));
    let weighed =
        game.spawn((mesh, Breakable::new(Kind::Wood), Mass(20.0), at(5.0, 0.0, 0.0).with_scale(Vec3::splat(1.3))));
    game.load();
    assert!((game.mass(weighed) - 20.0).abs() < 0.01);
    let mut standing = game.shatter(held);
    standing.retain(|&piece| game.physics().piece(piece).unwrap().state() == PieceState::Held);
    assert!(!standing.is_empty() && standing.iter().all(|&piece| game.position(piece).element_sum() < -0.2));
}

#[test]
fn blades_make_pieces_of_the_right_sizes() {
    let mut game = Game::new();
    let block = game.block(0.0);
    assert_eq!(game.physics_mut().cut(block, &Blade::plane(Vec3::X * 0.2, Vec3::X)).unwrap(), 2);
    game.update();
    let broke = game.heard::<Broke>().remove(0);
    let volumes = Vec::from_iter(broke.pieces.iter().map(|&it| game.volume(game.world().get::<Children>(it).unwrap())));
    assert!(broke.cause == Cause::Cut && (volumes[0] - 0.384).abs() < 1e-3 && (volumes[1] - 0.128).abs() < 1e-3);
    assert!((game.physics().prop_damage(block).unwrap().intact_share - 0.75).abs() < 0.01);

    let edge = |z: f32| [vec3(-1.0, 0.4, z), vec3(1.0, 0.4, z)];
    let sweep = Blade::sweep(edge(-1.0), edge(1.0)).with_kerf(0.1);
    assert_eq!(game.physics_mut().cut_all(&sweep.clone().with_groups(CollisionGroups::NONE)).unwrap(), 0);
    assert_eq!(game.physics_mut().cut_all(&sweep).unwrap(), 2);
    game.update();
    assert!((game.volume(&game.surfaces(block)) - 0.448).abs() < 2e-3);
    assert!(game.physics_mut().cut(block, &Blade::opening([Vec3::NAN; 3], Vec3::X)).is_err());
}

#[test]
fn a_marker_waits_for_its_prop_goes_with_its_part_and_is_despawned_with_it() {
    let mut game = Game::empty();
    game.insert_resource(Gravity(Vec3::ZERO));
    let mesh = game.mesh(Cuboid::default());
    let block = game.spawn((mesh, Breakable::new(Kind::Stone)));
    let [left, right] = [-0.5, 0.5].map(|x| game.spawn((MarkerOn(block), at(x, 0.1, 0.0))));
    game.edit(right).insert(ChildOf(block));
    game.load();
    game.physics_mut().cut(block, &Blade::plane(Vec3::X * 0.2, Vec3::X).with_speed(2.0)).unwrap();
    game.run(1.0);
    let pieces = game.heard::<Broke>().remove(0).pieces;
    assert!(game.position(right).x - game.position(left).x > 2.5);
    assert_near(game.position(left) - game.position(pieces[0]), vec3(-0.35, 0.1, 0.0), 0.01);
    assert_near(game.position(right) - game.position(pieces[1]), vec3(0.15, 0.1, 0.0), 0.01);

    game.get_mut::<Transform>(left).translation.y = 0.4;
    game.run(0.5);
    assert_near(game.position(left) - game.position(pieces[0]), vec3(-0.35, 0.4, 0.0), 0.03);
    game.edit(pieces[1]).despawn();
    game.update();
    assert!(game.world().get_entity(right).is_err() && game.world().get_entity(left).is_ok());
}

#[test]
fn a_late_player_gets_the_same_pieces() {
    let (mut server, mut client) = (Game::new(), Game::new());
    let (original, copy) = (server.block(0.0), client.block(0.0));
    server.shatter(original);
    server.physics_mut().blast(Vec3::ZERO, 2.0, 4.0).unwrap();
    server.run(0.2);
    let bytes = server.physics().prop_state(original).unwrap().save().unwrap();
    client.physics_mut().set_prop_state(copy, &PropState::load(&bytes).unwrap()).unwrap();
    server.update();
    client.update();
    assert!(!client.is_shown(copy) && client.heard::<Broke>().is_empty());
    for piece in server.pieces(original).into_iter().filter(|&piece| !server.has::<Debris>(piece)) {
        let twin = client.physics().find_piece(copy, server.physics().piece(piece).unwrap().number()).unwrap().unwrap();
        assert_near(client.get::<Transform>(twin).translation, server.position(piece), 0.1);
    }
}

#[test]
fn stress_grows_with_the_load() {
    let mut game = Game::empty();
    let (mesh, clamp) = (game.mesh(Cuboid::new(2.0, 0.25, 0.25)), Aabb3d::new(Vec3::NEG_X, Vec3::splat(0.15)));
    let beam = game.spawn((mesh, Breakable::new(Kind::Stone).with_anchor(clamp)));
    game.load();
    let mut peak = |gravity: f32| {
        game.insert_resource(Gravity(Vec3::NEG_Y * gravity)).update();
        game.physics().chunk_stresses(beam).unwrap().into_iter().fold(0.0, f32::max)
    };
    let (light, heavy) = (peak(1.0), peak(2.0));
    assert!(light > 0.0 && (heavy / light - 2.0).abs() < 0.05, "{light} {heavy}");
}
