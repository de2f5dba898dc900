//! Water.

use crate::game::*;
use bevy::prelude::*;
use bevy_kke::prelude::*;

#[test]
fn a_plank_floats_at_its_draught_rises_with_the_tide_and_drops_when_the_water_goes() {
    let mut game = Game::new();
    let sea = game.spawn(Transform::from_scale(Vec3::splat(2.0)));
    let pool = game.spawn((Water::new(vec3(20.0, 1.0, 20.0)), at(0.0, 0.5, 0.0), ChildOf(sea)));
    let plank =
        game.spawn((RigidBody::Dynamic, Collider::cuboid(2.0, 0.1, 0.4), PhysicsMaterial::WOOD, at(0.0, 2.0, 0.0)));
    game.run(4.0);
    assert!((game.position(plank).y - 1.99).abs() < 2e-3);
    assert_eq!(game.physics().water_at(Vec3::Y * 0.5), Some((pool, 1.5)));

    game.get_mut::<Transform>(sea).translation.y = 0.1;
    game.get_mut::<Water>(pool).density = 1200.0;
    game.run(4.0);
    assert!((game.position(plank).y - 2.1).abs() < 2e-3);
    game.get_mut::<Water>(pool).drag = f32::NAN;
    game.steps(2);
    assert!(game.refusal(pool).contains("drag"));
    game.edit(sea).despawn();
    game.run(1.5);
    assert!(game.position(plank).y < 0.06);
}
