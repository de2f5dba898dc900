//! Adding, changing, moving and removing rigid bodies.

use crate::game::*;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_kke::prelude::*;
use std::f32::consts::FRAC_PI_2;

#[test]
fn a_ball_falls_by_gravity_with_only_minimal_plugins() {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, KkePlugin::default())).insert_resource(Gravity(Vec3::NEG_Z * 2.0));
    let mut game = Game::of(app);
    let ball = game.spawn((ball(), NoInterpolation, LinearVelocity(Vec3::X)));
    game.run(1.0);
    assert_near(game.get::<Transform>(ball).translation, vec3(1.0, 0.0, -1.0), 0.01);
    assert_near(game.velocity(ball), vec3(1.0, 0.0, -2.0), 1e-3);
}

#[test]
fn a_body_sleeps_and_only_a_real_change_wakes_it() {
    let mut game = Game::new();
    let cube = game.spawn((cube(), Friction(0.5), at(0.0, 0.6, 0.0)));
    game.run(1.5);
    assert!(game.has::<Sleeping>(cube));
    game.edit(cube).insert((crate::game::cube(), Friction(0.5), LinearVelocity(Vec3::ZERO)));
    game.get_mut::<Transform>(cube).set_changed();
    game.steps(2);
    assert!(game.has::<Sleeping>(cube));

    game.edit(cube).remove::<Sleeping>();
    game.steps(2);
    assert!(!game.has::<Sleeping>(cube) && !game.physics().world().is_at_rest());
    game.edit(cube).insert(Sleeping);
    game.steps(2);
    assert!(game.has::<Sleeping>(cube) && game.physics().world().is_at_rest());
    game.edit(cube).insert(SleepingDisabled);
    game.run(1.5);
    assert!(!game.has::<Sleeping>(cube));
}

#[test]
fn writing_a_transform_teleports_and_keeps_the_velocity() {
    let mut game = Game::empty();
    let ball = game.spawn((ball(), GravityScale(0.0), LinearVelocity(Vec3::X)));
    game.steps(5);
    *game.get_mut::<Transform>(ball) = at(10.0, 20.0, 30.0);
    game.update();
    assert_near(game.position(ball), vec3(10.0, 20.0, 30.0), 0.02);
    assert_eq!((game.top(10.0, 30.0).entity, game.velocity(ball)), (ball, Vec3::X));
}

#[test]
fn changing_the_kind_of_body_does_what_it_says() {
    let mut game = Game::empty();
    let ball = game.spawn((RigidBody::Static, Collider::sphere(0.5)));
    game.steps(10);
    assert_eq!(game.position(ball), Vec3::ZERO);
    game.edit(ball).insert((RigidBody::Dynamic, LinearVelocity(Vec3::X)));
    game.run(1.0);
    assert_near(game.velocity(ball), vec3(1.0, -9.81, 0.0), 0.01);
    game.edit(ball).insert((RigidBody::Kinematic, LinearVelocity(Vec3::Z)));
    game.run(1.0);
    assert_near(game.position(ball), vec3(1.0, -4.9, 1.0), 0.1);

    // A collider that has lost its body is static.
    game.edit(ball).remove::<RigidBody>();
    game.run(1.0);
    assert_near(game.position(ball), vec3(1.0, -4.9, 1.0), 0.1);
    assert_eq!((game.top(1.0, 1.0).entity, game.velocity(ball)), (ball, Vec3::ZERO));
}

#[test]
fn despawning_disabling_or_removing_a_support_drops_its_load() {
    let removals: [fn(EntityWorldMut); 3] =
        [|it| it.despawn(), |mut it| _ = it.insert(Disabled), |mut it| _ = it.remove::<Collider>()];
    for remove in removals {
        let mut game = Game::new();
        let shelf = game.spawn((Collider::cuboid(2.0, 0.2, 2.0), at(0.0, 2.0, 0.0)));
        let cube = game.spawn((cube(), at(0.0, 2.6, 0.0)));
        game.run(1.0);
        assert!(game.has::<Sleeping>(cube));
        remove(game.edit(shelf));
        game.run(1.5);
        assert_near(game.position(cube), Vec3::Y * 0.5, 0.02);
        assert_eq!(game.body_count(), 2);
    }
}

#[test]
fn a_disabled_body_goes_on_when_it_is_enabled() {
    let mut game = Game::empty();
    let ball = game.spawn(ball());
    game.run(0.5);
    game.edit(ball).insert(Disabled);
    game.run(1.0);
    game.edit(ball).remove::<Disabled>();
    game.run(0.5);
    assert_near(game.velocity(ball), Vec3::NEG_Y * 9.81, 0.01);
}

#[test]
fn mass_follows_its_components_and_their_removal() {
    let mut game = Game::empty();
    let cube = game.spawn((cube(), PhysicsMaterial::WOOD, Density(200.0), Mass(7.0)));
    let mut masses = Vec::new();
    let edits: [fn(&mut EntityWorldMut); 5] = [
        |_| {},
        |it| _ = it.remove::<Mass>(),
        |it| _ = it.remove::<Density>(),
        |it| _ = it.remove::<PhysicsMaterial>(),
        |it| it.get_mut::<Transform>().unwrap().scale.x = 2.0,
    ];
    for edit in edits {
        edit(&mut game.edit(cube));
        game.update();
        masses.push(game.mass(cube).round());
    }
    assert_eq!(masses, [7.0, 200.0, 600.0, 1000.0, 2000.0]);
}

#[test]
fn friction_locks_damping_and_groups_act_when_they_change() {
    let mut game = Game::new();
    let cube =
        game.spawn((cube(), Friction(0.0), LockedAxes::ROTATION, LinearVelocity(Vec3::X * 4.0), at(0.0, 0.5, 0.0)));
    game.edit(cube).insert(AngularVelocity(Vec3::Y));
    game.run(0.5);
    assert_near(game.velocity(cube), Vec3::X * 4.0, 0.01);
    assert_eq!(game.get::<Transform>(cube).rotation, Quat::IDENTITY);
    game.edit(cube).insert(LinearDamping(1.0));
    game.run(1.0);
    assert_near(game.velocity(cube), Vec3::X * 4.0 / std::f32::consts::E, 0.02);
    game.edit(cube).remove::<(Friction, LinearDamping)>();
    game.run(0.5);
    assert_near(game.velocity(cube), Vec3::ZERO, 0.01);
    game.edit(cube).insert(CollisionGroups::NONE);
    game.run(1.0);
    assert!(game.position(cube).y < -3.0);
}

#[test]
fn forces_last_and_impulses_act_once() {
    let mut game = Game::empty();
    game.insert_resource(Gravity(Vec3::ZERO));
    let ball = game.spawn((ball(), Mass(2.0), ExternalForce::new(Vec3::X * 4.0), ExternalImpulse::new(Vec3::Y * 6.0)));
    game.run(1.0);
    assert_near(game.velocity(ball), vec3(2.0, 3.0, 0.0), 1e-3);
    let center = game.physics().world().transform(game.physics().body(ball).unwrap()).unwrap().position.to_array();
    game.physics_mut().apply_impulse_at(ball, Vec3::Z * 2.0, center.into()).unwrap();
    game.edit(ball).remove::<ExternalForce>().insert(AngularVelocity(Vec3::X));
    game.steps(3);
    assert_near(game.velocity(ball), vec3(2.0, 3.0, 1.0), 1e-3);
}

#[test]
fn a_platform_that_is_moved_by_its_transform_carries_its_load() {
    let mut game = Game::empty();
    let platform = game.spawn((RigidBody::Kinematic, Collider::cuboid(4.0, 0.2, 4.0)));
    let cube = game.spawn((cube(), at(0.0, 0.6, 0.0)));
    game.add_systems(FixedUpdate, move |mut all: Query<&mut Transform>| {
        all.get_mut(platform).unwrap().translation.x += STEP
    });
    game.run(2.0);
    assert_near(game.position(platform), Vec3::X * (2.0 - STEP), 1e-4);
    assert_near(game.position(cube), vec3(1.9, 0.6, 0.0), 0.06);

    // A long way is a teleport, which flings nothing.
    game.get_mut::<Transform>(platform).translation.y += 30.0;
    game.steps(3);
    assert!(game.velocity(cube).length() < 1.5 && game.top(2.0, 0.0).point.y > 30.0);
}

#[test]
fn conveyors_drag_and_one_way_platforms_let_through() {
    let mut game = Game::empty();
    game.spawn((Collider::cuboid(20.0, 0.2, 4.0), SurfaceVelocity(Vec3::X), OneWay(Vec3::Y)));
    let cube = game.spawn((cube(), LinearVelocity(Vec3::Y * 7.0), at(0.0, -1.0, 0.0)));
    game.run(2.0);
    assert_near(game.velocity(cube), Vec3::X, 0.02);
}

#[test]
fn an_inactive_body_turns_dynamic_when_it_is_hit() {
    let mut game = Game::empty();
    let target = game.spawn((RigidBody::Inactive, Collider::sphere(0.5)));
    game.spawn((ball(), at(0.0, 3.0, 0.0)));
    game.run(0.5);
    assert_eq!(game.position(target), Vec3::ZERO);
    game.run(0.5);
    assert!(game.get::<RigidBody>(target) == RigidBody::Dynamic && game.position(target).y < -0.5);
}

#[test]
fn a_body_under_a_turned_and_scaled_parent_lands_on_the_ground() {
    let mut game = Game::new();
    let parent =
        game.spawn(at(5.0, 3.0, 0.0).with_rotation(Quat::from_rotation_z(FRAC_PI_2)).with_scale(Vec3::splat(2.0)));
    let cube = game.spawn((cube(), ChildOf(parent), at(1.0, 0.0, 0.0)));
    game.run(2.5);
    assert_near(game.position(cube), vec3(5.0, 1.0, 0.0), 0.02);

    game.get_mut::<Transform>(parent).translation.z = 7.0;
    game.steps(2);
    assert_eq!(game.top(5.0, 7.0).entity, cube);
    game.edit(cube).remove_parent_in_place();
    game.run(0.5);
    assert_near(game.position(cube), vec3(5.0, 1.0, 7.0), 0.02);
    assert!((game.mass(cube) - 8000.0).abs() < 1.0);
}

#[test]
fn a_dynamic_child_is_not_dragged_by_its_dynamic_parent() {
    let mut game = Game::new();
    let spinning = (LinearVelocity(Vec3::X), AngularVelocity(Vec3::Y), GravityScale(0.0));
    let parent = game.spawn((ball(), spinning, at(0.0, 3.0, 0.0)));
    let child = game.spawn((cube(), ChildOf(parent), at(0.0, -2.5, 2.0)));
    game.run(2.0);
    assert!(game.has::<Sleeping>(child));
    assert_near(game.position(child), vec3(0.0, 0.5, 2.0), 0.01);
}
