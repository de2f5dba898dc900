//! Snapshots.

use crate::game::*;
use bevy::prelude::*;
use bevy_kke::prelude::*;

fn restore(game: &mut Game, snapshot: &Snapshot) {
    snapshot.restore(game.world_mut());
}

/// The state hash, and what is drawn.
fn trace(game: &mut Game, steps: usize) -> Vec<(u64, Vec<[u32; 3]>, usize)> {
    let frame = |_| {
        game.update();
        let places = game.all::<With<Mesh3d>>().into_iter().filter(|&mesh| game.is_shown(mesh));
        let mut places = Vec::from_iter(places.map(|mesh| game.position(mesh).to_array().map(f32::to_bits)));
        places.sort_unstable();
        (game.physics().world().state_hash(), places, game.heard::<Broke>().len() + game.heard::<JointBroke>().len())
    };
    (0..steps).map(frame).collect()
}

/// Something of every kind, and most of it about to break.
fn busy_game() -> Game {
    let mut game = Game::new();
    let (mesh, parent) =
        (game.mesh(Cuboid::from_length(0.8)), game.spawn(at(4.0, 0.0, 0.0).with_rotation(Quat::from_rotation_y(0.3))));
    game.spawn((mesh.clone(), Breakable::new(Kind::Stone).with_arm_after(0.0), at(0.0, 0.4, 0.0), ChildOf(parent)));
    let steel = (RigidBody::Dynamic, Collider::sphere(0.15), PhysicsMaterial::STEEL);
    game.spawn((mesh.clone(), steel, LinearVelocity(Vec3::X * 25.0), at(1.0, 0.5, 0.0)));
    let bar = crate::deformables::brittle_bar(&mut game);
    game.get_mut::<Transform>(bar).translation.z = -4.0;
    let (hook, weight) =
        (game.spawn((RigidBody::Static, at(-4.0, 4.0, 0.0))), game.spawn((ball(), at(-4.0, 3.0, 0.0))));
    game.spawn(Joint::rope(hook, weight, 1.2).with_break_force(100.0));
    let player = game.spawn((
        mesh.clone(),
        Character::default(),
        CharacterInput { velocity: Vec3::Z, ..default() },
        at(0.0, 0.0, 4.0),
    ));
    game.spawn((Collider::sphere(1.0), Sensor, ChildOf(player)));
    let platform = game.spawn((mesh, RigidBody::Kinematic, Collider::cuboid(2.0, 0.2, 2.0), at(9.0, 1.0, 9.0)));
    game.spawn((cube(), at(9.0, 1.6, 9.0)));
    // Loading ends at a different step in each app.
    game.physics_mut().pause();
    game.load();
    game.physics_mut().unpause();
    game.add_systems(FixedUpdate, move |mut all: Query<&mut Transform>| all.get_mut(platform).unwrap().rotate_y(0.01));
    game
}

#[test]
fn a_restored_game_repeats_itself_from_before_during_and_after_a_break() {
    let mut game = busy_game();
    let (mut snapshots, mut expected) = (Vec::new(), Vec::new());
    for step in 0..40 {
        if [0, 8, 20, 30].contains(&step) {
            snapshots.push((step, game.physics().snapshot()));
        }
        expected.extend(trace(&mut game, 1));
    }
    assert!(expected.iter().map(|frame| frame.2).sum::<usize>() > 1 && !game.heard::<Tore>().is_empty());
    for index in [1, 0, 3, 2, 0, 1] {
        let (step, snapshot) = &snapshots[index];
        restore(&mut game, snapshot);
        for (offset, (found, expected)) in trace(&mut game, 10).iter().zip(&expected[*step..]).enumerate() {
            assert_eq!(
                (found.0, found.1.len(), found.2),
                (expected.0, expected.1.len(), expected.2),
                "{step} + {offset}"
            );
            let astray = found.1.iter().zip(&expected.1).find(|(found, expected)| found != expected);
            assert_eq!(
                astray.map(|(found, expected)| [found, expected].map(|it| it.map(f32::from_bits))),
                None,
                "{step} + {offset}"
            );
        }
    }
}

#[test]
fn two_apps_reach_the_same_hash() {
    let [first, second] = [(); 2].map(|()| trace(&mut busy_game(), 30).pop().unwrap().0);
    assert_eq!(first, second);
}

#[test]
fn going_back_mends_a_prop_and_frees_its_meshes() {
    let mut game = Game::new();
    let block = game.block(0.0);
    let whole = game.physics().snapshot();
    let count = game.shatter(block).len();
    let broken = game.physics().snapshot();
    restore(&mut game, &whole);
    assert!(game.is_shown(block) && game.pieces(block).is_empty());
    game.steps(2);
    assert_eq!(game.meshes().len(), 1);
    restore(&mut game, &broken);
    assert!(!game.is_shown(block) && game.pieces(block).len() == count);
    game.update();
    assert!((game.volume(&game.surfaces(block)) - 0.512).abs() < 0.002);
}

#[test]
fn entities_and_components_stay_as_the_game_has_them() {
    let mut game = Game::new();
    let (kept, doomed) = (game.spawn((cube(), at(0.0, 5.0, 0.0))), game.block(5.0));
    game.shatter(doomed);
    let (snapshot, height) = (game.physics().snapshot(), game.position(kept).y);
    game.run(2.0);
    game.edit(doomed).despawn();
    game.edit(kept).insert(Mass(3.0));
    let late = game.spawn((cube(), at(9.0, 0.5, 0.0)));
    game.update();
    assert!(game.has::<Sleeping>(kept) || game.position(kept).y < 0.6);

    restore(&mut game, &snapshot);
    assert!(!game.has::<Sleeping>(kept) && (game.get::<Transform>(kept).translation.y - height).abs() < 0.01);
    game.update();
    assert_eq!((game.body_count(), game.mass(kept), game.top(9.0, 0.0).entity), (3, 3.0, late));
    assert!(game.all::<With<PieceOf>>().is_empty());
}
