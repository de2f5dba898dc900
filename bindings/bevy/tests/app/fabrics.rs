//! Ropes and cloth.

use crate::game::*;
use bevy::math::bounding::Aabb3d;
use bevy::prelude::*;
use bevy_kke::prelude::*;

/// The meshes that are drawn in the place of others.
fn drawn(game: &mut Game) -> Vec<Entity> {
    game.all::<(With<Mesh3d>, With<ChildOf>)>()
}

#[test]
fn a_flag_flies_is_cut_and_is_rolled_back() {
    let mut game = Game::new();
    let (mesh, pole) =
        (game.mesh(Rectangle::new(1.0, 1.0)), Tie::within(Aabb3d::new(Vec3::X * -0.5, vec3(0.01, 1.0, 1.0))));
    let flag = game.spawn((Cloth::new([pole]), mesh, at(0.0, 3.0, 0.0)));
    game.load();
    assert_eq!(game.ray(vec3(0.1, 3.13, 2.0), Dir3::NEG_Z).unwrap().entity, flag);
    game.insert_resource(Wind::new(Vec3::Z * 10.0));
    game.run(1.0);
    let (surfaces, snapshot) = (drawn(&mut game), game.physics().snapshot());
    assert!(!game.is_shown(flag) && game.bounds(&surfaces).1.z > 0.6);

    game.physics_mut().cut_all(&Blade::plane(Vec3::Z * 0.4, Vec3::Z)).unwrap();
    game.run(0.5);
    let surfaces = drawn(&mut game);
    assert!(game.heard::<Tore>().len() == 1 && game.bounds(&surfaces).1.z > 1.5);
    snapshot.restore(game.world_mut());
    game.steps(1);
    let surfaces = drawn(&mut game);
    assert!(surfaces.len() == 1 && game.bounds(&surfaces).1.z < 1.1);
    game.edit(flag).despawn();
    game.steps(1);
    assert!(drawn(&mut game).is_empty() && game.body_count() == 1);
}

#[test]
fn a_cylinder_becomes_a_rope_that_bears_a_load() {
    let mut game = Game::new();
    let load = game.spawn((cube(), Mass(80.0), at(0.0, 1.5, 0.0)));
    let mesh = game.mesh(Cylinder::new(0.01, 4.0).mesh().resolution(8).segments(20));
    let rope = game.spawn((
        Rope::new([Tie::at(Vec3::Y * 2.0), Tie::at(Vec3::Y * -2.0).with_body(load)]),
        mesh,
        at(0.0, 4.0, 0.0),
    ));
    game.load();
    game.run(1.0);
    assert_near(game.position(load), Vec3::Y * 1.5, 0.02);
    game.edit(rope).remove::<Rope>();
    game.run(1.0);
    assert!(game.position(load).y < 0.6 && game.is_shown(rope));
}
