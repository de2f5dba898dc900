//! Ragdolls and jiggle.

use crate::game::*;
use bevy::prelude::*;
use bevy_kke::ToBevy;
use bevy_kke::prelude::*;
use kke::core::Skeleton;

/// Spawns the bones under `root`, and returns a way to find each.
fn dress(game: &mut Game, root: Entity, skeleton: Skeleton) -> impl Fn(&str) -> Entity + use<> {
    let bones = skeleton.names().iter().zip(skeleton.rest().iter());
    let bones = Vec::from_iter(bones.map(|(name, rest)| game.spawn((Name::new(name.clone()), rest.to_bevy()))));
    for (&bone, parent) in bones.iter().zip(skeleton.parents()) {
        game.edit(bone).insert(ChildOf(parent.map_or(root, |parent| bones[parent])));
    }
    move |name| bones[skeleton.find(name).unwrap()]
}

#[test]
fn a_running_character_falls_and_gets_up_where_it_lies() {
    let mut game = Game::new();
    let running = CharacterInput { velocity: Vec3::X * 5.0, ..default() };
    let player = game.spawn((Character::default(), running, Transform::from_rotation(Quat::from_rotation_y(1.0))));
    let bone = dress(&mut game, player, Skeleton::mannequin());
    game.run(0.2);
    game.edit(player).insert((Ragdoll::default(), CharacterInput::default()));
    game.run(3.0);
    let (lying, head) = (game.position(bone("pelvis")), game.position(bone("head")));
    assert!(
        lying.x > 2.0 && lying.y < 0.3 && head.y < 0.4 && (head.distance(lying) - 0.6).abs() < 0.1,
        "{lying} {head}"
    );
    assert_near(game.position(player), lying.with_y(0.0), 0.1);
    let hit = game.top(lying.x, lying.z);
    assert!(hit.owner == player && game.has::<Name>(hit.entity) && game.body_count() == 12);

    game.edit(player).remove::<Ragdoll>();
    game.steps(2);
    assert_near(game.position(bone("head")), head, 0.05);
    game.run(0.7);
    assert_near(game.position(bone("head")), game.position(player) + Vec3::Y * 1.57, 0.01);
    assert_eq!(game.body_count(), 2);
}

#[test]
fn a_strong_ragdoll_follows_its_animation_and_can_be_teleported() {
    let mut game = Game::empty();
    game.insert_resource(Gravity(Vec3::ZERO));
    let figure = game.spawn((Ragdoll::default().with_strength(1.0), Transform::from_scale(Vec3::splat(2.0))));
    let bone = dress(&mut game, figure, Skeleton::mannequin());
    let (knee, bent) = (bone("calf_l"), Quat::from_rotation_x(1.2));
    game.update();
    let animate = move |mut all: Query<&mut Transform>| all.get_mut(knee).unwrap().rotation = bent;
    game.add_systems(PostUpdate, animate.in_set(bevy::app::AnimationSystems));
    game.run(1.0);
    assert!(game.get::<Transform>(knee).rotation.angle_between(bent) < 0.05);
    assert!((game.position(knee).distance(game.position(bone("foot_l"))) - 0.84).abs() < 0.01);
    let before = game.position(knee);
    game.get_mut::<Transform>(figure).translation.x += 10.0;
    game.steps(2);
    assert_near(game.position(knee), before + Vec3::X * 10.0, 0.02);
}

#[test]
fn a_tail_lags_settles_and_is_left_as_it_was() {
    let mut game = Game::empty();
    game.insert_resource(Gravity(Vec3::ZERO));
    let horse = game.spawn(Jiggle::default());
    let bone = dress(&mut game, horse, Skeleton::horse());
    let (tail, rest) = (bone("tail"), game.get::<Transform>(bone("tail")));
    let swing = |game: &Game| game.get::<Transform>(tail).rotation.angle_between(rest.rotation);
    let shake = |game: &mut Game| {
        for _ in 0..4 {
            game.get_mut::<Transform>(horse).translation.x += 0.1;
            game.update();
        }
    };
    game.steps(3);
    shake(&mut game);
    assert!(swing(&game) > 0.05);
    game.run(3.0);
    assert!(swing(&game) < 0.01);
    shake(&mut game);
    game.edit(horse).remove::<Jiggle>();
    game.update();
    assert_eq!(game.get::<Transform>(tail), rest);

    game.edit(horse).insert(Jiggle::default().with_chain("horn", JiggleSettings::EAR));
    game.steps(5);
    assert_eq!(game.refusal(horse), "it has no bone named \"horn\"");
}
