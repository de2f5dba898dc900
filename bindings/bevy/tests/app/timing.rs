//! The schedule, interpolation and pausing.

use crate::game::*;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_kke::prelude::*;
use std::time::Duration;

const FRAME: f32 = 1.0 / 144.0;

fn fast_display() -> Game {
    let mut game = Game::empty();
    game.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(FRAME)));
    game.insert_resource(Gravity(Vec3::ZERO));
    game
}

#[test]
fn motion_is_even_on_a_fast_display_even_while_a_system_turns_the_body() {
    let mut game = fast_display();
    let [smooth, abrupt] = [0.0, 5.0].map(|z| game.spawn((ball(), LinearVelocity(Vec3::X), at(0.0, 0.0, z))));
    game.edit(abrupt).insert(NoInterpolation);
    game.add_systems(Update, move |mut all: Query<&mut Transform>| all.get_mut(smooth).unwrap().rotate_y(0.01));
    game.steps(5);
    let mut stalls = 0;
    for _ in 0..100 {
        let before = [smooth, abrupt].map(|ball| game.position(ball));
        game.update();
        assert_near(game.position(smooth) - before[0], Vec3::X * FRAME, 1e-5);
        stalls += usize::from(game.position(abrupt) == before[1]);
    }
    assert!(stalls > 50);
}

#[test]
fn fixed_systems_see_the_true_pose() {
    let mut game = fast_display();
    let ball = game.spawn((ball(), LinearVelocity(Vec3::X)));
    let check = move |all: Query<&Transform>, mut steps: Local<u16>, mut count: ResMut<Checks>| {
        assert_near(all.get(ball).unwrap().translation, Vec3::X * STEP * f32::from(*steps), 1e-5);
        (*steps, count.0) = (*steps + 1, count.0 + 1);
    };
    game.init_resource::<Checks>().add_systems(FixedUpdate, check);
    game.steps(145);
    assert_eq!(game.world().resource::<Checks>().0, 64);
}

#[derive(Resource, Default)]
struct Checks(usize);

#[test]
fn a_teleport_between_steps_is_not_eased_or_lost() {
    let mut game = fast_display();
    let ball = game.spawn((ball(), LinearVelocity(Vec3::X)));
    for lap in 1..8 {
        game.steps(4);
        game.get_mut::<Transform>(ball).translation = Vec3::Y * 10.0 * lap as f32;
        for _ in 0..3 {
            game.update();
            assert_near(game.position(ball), Vec3::Y * 10.0 * lap as f32, 0.04);
        }
    }
}

#[test]
fn a_platform_that_is_moved_in_every_frame_goes_as_far_as_it_is_told() {
    let mut game = fast_display();
    let platform = game.spawn((RigidBody::Kinematic, Collider::cuboid(0.1, 0.1, 0.1)));
    game.add_systems(Update, move |mut all: Query<&mut Transform>| {
        all.get_mut(platform).unwrap().translation.x += FRAME
    });
    game.steps(144);
    assert_near(game.position(platform), Vec3::X, 1e-4);
    assert_eq!(game.top(1.0, 0.0).entity, platform);
}

#[test]
fn a_paused_world_stands_still_but_takes_edits_and_single_steps() {
    let mut game = Game::new();
    let falling = game.spawn((ball(), CollisionEventsEnabled, at(0.0, 0.51, 0.0), LinearVelocity(Vec3::NEG_Y)));
    game.update();
    game.physics_mut().pause();
    let added = game.spawn((ball(), at(5.0, 9.0, 0.0)));
    game.steps(3);
    game.get_mut::<Transform>(added).translation.x = 7.0;
    game.steps(10);
    assert_eq!((game.top(7.0, 0.0).entity, game.position(added)), (added, vec3(7.0, 9.0, 0.0)));
    assert_eq!(Vec::from_iter(game.heard::<CollisionStart>().iter().map(|it| it.entity)), [falling]);

    game.physics_mut().step_once();
    game.steps(10);
    assert_near(game.velocity(added), Vec3::NEG_Y * 9.81 * STEP, 1e-5);
    game.physics_mut().unpause();
    game.steps(10);
    assert_near(game.velocity(added), Vec3::NEG_Y * 9.81 * STEP * 11.0, 1e-4);
}

#[test]
fn a_manual_plugin_steps_only_when_its_schedule_is_run() {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, KkePlugin::manual())).insert_resource(Time::<Fixed>::from_hz(100.0));
    let mut game = Game::of(app);
    let ball = game.spawn(ball());
    game.steps(5);
    (0..10).for_each(|_| game.world_mut().run_schedule(PhysicsSchedule));
    assert_near(game.velocity(ball), Vec3::NEG_Y * 0.981, 1e-4);
}

#[test]
fn the_debug_plugin_draws_until_it_is_turned_off() {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, AssetPlugin::default(), bevy::mesh::MeshPlugin, bevy::gizmos::GizmoPlugin));
    app.add_plugins((KkePlugin::default(), KkeDebugPlugin)).init_asset::<StandardMaterial>();
    let mut game = Game::of(app);
    game.spawn((Collider::cuboid(1.0, 1.0, 1.0), at(9.0, 0.0, 0.0)));
    let ends = |game: &Game| {
        let gizmos = game.world().resource::<Assets<GizmoAsset>>();
        gizmos.iter().flat_map(|(_, gizmo)| gizmo.list_positions.clone()).collect::<Vec<_>>()
    };
    game.steps(2);
    assert!(ends(&game).len() == 24 && ends(&game).contains(&vec3(9.5, 0.5, 0.5)));
    game.block(-9.0);
    let mut config = |edit: fn((&mut GizmoConfig, &mut PhysicsGizmos))| {
        edit(game.world_mut().resource_mut::<GizmoConfigStore>().config_mut());
        game.steps(3);
        ends(&game)
    };
    let bonds = config(|(_, shown)| (shown.shapes, shown.stresses) = (false, true));
    assert!(bonds.len() > 24 && bonds.iter().all(|end| (end.x + 9.0).abs() < 0.4));
    assert!(config(|(config, _)| config.enabled = false).is_empty());
}
