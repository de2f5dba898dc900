//! How chains and zones move, and what is written to the pose.

use crate::support::*;
use kke_jiggle::*;
use std::f32::consts::TAU;

const STEP: f32 = 1.0 / 90.0;

fn zone_actor(settings: JiggleSettings) -> Actor {
    let zone = ZoneDef::new(0, [0.0, 1.0, 0.1], 0.2).with_max_offset(0.05).with_settings(settings);
    Actor::new(tail(), &RigDef::new().with_zone(zone).with_size(1.8))
}

fn zone_of(actor: &Actor) -> ZoneOffset {
    actor.rig.state().zones().next().unwrap()
}

#[test]
fn a_point_sags_and_leans_into_the_wind_as_the_closed_form_says() {
    // At rest a step adds `push` and keeps 1 - k of the sum, so the offset is push (1 - k) / k.
    let mut actor = zone_actor(JiggleSettings::SKIN_ZONE.with_soften(0.0).with_drag(0.0).with_air_drag(0.1));
    actor.wind = Vec3::X * 4.0;
    actor.stand(Vec3::ZERO, 3.0);
    let kept = 1.0 / 0.3_f32.powf(1.5) - 1.0;
    assert_near(zone_of(&actor).offset.y, -0.3 * 9.81 * STEP * STEP * kept, 0.01);
    assert_near(zone_of(&actor).offset.x, 0.1 * 4.0 * STEP * kept, 0.01);
}

#[test]
fn after_a_dead_stop_a_tail_overshoots_swings_back_and_settles_on_the_very_pose() {
    let mut actor = Actor::new(tail(), &chain_with(weightless()));
    (0..120).for_each(|frame| actor.frame_at(Vec3::X * 0.05 * frame as f32, FRAME));
    assert!(actor.points()[3].x < -0.005, "it trails in the air");
    let sideways: Vec<f32> = (0..300).map(|_| (actor.frame_at(Vec3::X * 5.95, FRAME), actor.points()[3].x).1).collect();
    assert!(sideways[..10].iter().any(|&x| x > 0.05) && sideways[5..30].iter().any(|&x| x < -0.01));
    assert!(actor.rig.state().is_asleep());
    assert_eq!(actor.jiggled, actor.animated);
}

#[test]
fn standing_still_it_sleeps_without_a_twitch_and_wakes_for_any_change() {
    let under_tail = Collider::capsule([-0.2, 0.82, -0.5], [0.2, 0.82, -0.45], 0.12).on_bone(0);
    let def = chain_with(JiggleSettings::CLOTH.with_gravity(2.0)).with_collider(under_tail);
    let mut actor = Actor::new(tail(), &def);
    actor.colliders.push(Collider::plane([0.0, 0.9, 0.0], Vec3::Y));
    actor.stand(Vec3::ZERO, 5.0);
    assert!(actor.rig.state().is_asleep() && actor.swing() > 2.0);
    let resting = actor.points();
    for dt in [0.003, 0.011, 0.04, FRAME] {
        actor.frame_at(Vec3::ZERO, dt);
        assert!(furthest_apart(&resting, &actor.points()) < 1e-6);
    }
    let changes: [fn(&mut Actor); 3] = [
        |actor| actor.wind = Vec3::X,
        |actor| actor.colliders.clear(),
        |actor| actor.animated[0].translation.y += 0.001,
    ];
    for change in changes {
        let mut changed = actor.clone();
        change(&mut changed);
        changed.frame_at(Vec3::ZERO, FRAME);
        assert!(!changed.rig.state().is_asleep());
    }
}

#[test]
fn gentle_motion_does_not_tremble() {
    for dt in [FRAME, 1.0 / 144.0] {
        let mut actor = Actor::new(tail(), &chain_with(JiggleSettings::DEFAULT));
        let heights: Vec<f32> = (0..(8.0 / dt) as usize)
            .map(|frame| {
                (actor.frame_at(Vec3::Y * 0.005 * (0.25 * TAU * frame as f32 * dt).sin(), dt), actor.points()[3].y).1
            })
            .collect();
        let jerks = heights[(3.0 / dt) as usize..].windows(3).map(|at| (at[0] - 2.0 * at[1] + at[2]).abs());
        assert!(jerks.fold(0.0, f32::max) < 1e-5);
    }
}

#[test]
fn a_long_chain_does_not_flail_at_any_frequency() {
    for hertz in [1.0, 2.0, 4.0, 6.0, 9.0] {
        let mut actor = Actor::new(strand(24, [0.0, -0.04, 0.0]), &chain_with(JiggleSettings::DEFAULT));
        for frame in 0..300 {
            actor.frame_at(Vec3::X * 0.002 * (hertz * TAU * frame as f32 * FRAME).sin(), FRAME);
            assert!(actor.swing() < 12.0, "{} degrees at {hertz} Hz", actor.swing());
        }
    }
}

#[test]
fn coincident_bones_give_no_nan_and_the_rest_still_swings() {
    let steps = [Vec3::Y, Vec3::ZERO, Vec3::ZERO, Vec3::NEG_Z * 0.2, Vec3::ZERO, Vec3::X * 1e-8];
    let bones = steps.into_iter().enumerate().map(|(bone, step)| ("", bone.checked_sub(1), BoneTransform::at(step)));
    let mut actor = Actor::new(Skeleton::new(bones).unwrap(), &chain_with(JiggleSettings::DEFAULT));
    actor.warm_up();
    assert!(actor.jiggled.iter().all(|bone| bone.validate().is_ok()));
    assert!(actor.swings_and_stretches()[0].0 > 1.0);
}

#[test]
fn every_child_of_a_fork_counts_and_lands_on_its_point() {
    let fork = |children: [f32; 2]| {
        let mut skeleton = strand(1, [0.0, 0.0, -0.1]);
        for x in children {
            skeleton.add_bone("branch", 1, BoneTransform::at([x, 0.0, -0.1])).unwrap();
        }
        let mut actor = Actor::new(skeleton, &chain_with(JiggleSettings::DEFAULT));
        actor.warm_up();
        actor
    };
    let (first, swapped) = (fork([0.2, -0.1]), fork([-0.1, 0.2]));
    assert!(!first.jiggled[1].rotation.abs_diff_eq(Quat::IDENTITY, 0.005));
    assert!(first.jiggled[1].rotation.abs_diff_eq(swapped.jiggled[1].rotation, 1e-5));
    assert!(furthest_apart(&first.joints(&first.jiggled)[2..], &first.points()[..2]) < 1e-5);
}

#[test]
fn stretch_keeps_volume_and_without_it_bones_only_turn() {
    let mut elastic = Actor::new(tail(), &chain_with(weightless().with_stretch(0.9)));
    let mut rigid = Actor::new(tail(), &chain_with(weightless().with_stretch(0.0)));
    let (mut longest, mut in_model) = (1.0_f32, Vec::new());
    for frame in 0..120 {
        let place = Vec3::new(0.03, 0.0, 0.1) * (0.3 * frame as f32).sin();
        [&mut elastic, &mut rigid].into_iter().for_each(|actor| actor.frame_at(place, FRAME));
        longest = longest.max(elastic.jiggled[1].scale.z);
        elastic.skeleton.pose_in_model(&elastic.jiggled, &mut in_model).unwrap();
        in_model.iter().for_each(|bone| assert_near(bone.matrix3.determinant(), 1.0, 1e-4));
        assert_near(elastic.jiggled[1].scale.z, elastic.swings_and_stretches()[1].1, 1e-4);
        for (jiggled, animated) in rigid.jiggled.iter().zip(rigid.animated.iter()) {
            assert!(jiggled.scale == Vec3::ONE && jiggled.translation.abs_diff_eq(animated.translation, 1e-5));
        }
    }
    assert!(longest > 1.1);
}

#[test]
fn settings_vary_along_a_chain() {
    let limited = |degrees: f32| {
        JiggleSettings::CLOTH.with_gravity(10.0).with_stiffness(0.0).with_angle_limit(degrees.to_radians())
    };
    let chain = ChainDef::new(1).with_settings(limited(0.0)).with_settings_at(1.0, limited(30.0));
    let mut actor = Actor::new(tail(), &RigDef::new().with_chain(chain));
    actor.stand(Vec3::ZERO, 3.0);
    for (point, limit) in actor.rig.state().points().zip([0.0, 10.0, 20.0, 30.0]) {
        assert!((point.swing.to_degrees() - limit).abs() < 0.05, "{point:?}");
    }
}

#[test]
fn excluded_bones_ride_along_and_a_last_bone_turns_towards_its_tip() {
    let mut actor =
        Actor::new(tail(), &RigDef::new().with_chain(ChainDef::new(1).excluding(3).with_tip([0.0, 0.0, -0.3])));
    actor.warm_up();
    assert_eq!(actor.jiggled[3..], actor.animated[3..]);
    let joints = actor.joints(&actor.jiggled);
    assert!(actor.swing() > 1.0 && (joints[4] - actor.points()[1]).length() < 1e-5);
}

#[test]
fn a_zone_moves_only_the_skin_near_it_and_no_further_than_its_limit() {
    let (mut actor, mut furthest) = (zone_actor(JiggleSettings::SKIN_ZONE), 0.0_f32);
    for frame in 0..60 {
        let turned = Transform::new(Vec3::X * 0.4 * (0.7 * frame as f32).sin(), Quat::from_rotation_y(TAU / 4.0));
        actor.try_frame(Placement::new(turned).with_scale(2.0), FRAME).unwrap();
        let zone = zone_of(&actor);
        let rest = [[0.0, 1.0, 0.1], [0.1, 1.0, 0.1], [0.0, 1.21, 0.1]];
        let mut skin = rest;
        apply_zones(actor.rig.state().zones(), &mut skin);
        for (vertex, share) in [1.0, 0.5625, 0.0].into_iter().enumerate() {
            assert!((Vec3::from(skin[vertex]) - Vec3::from(rest[vertex])).abs_diff_eq(zone.offset * share, 1e-5));
        }
        assert!(zone.offset.x.abs() < 1e-5, "the world's X is the model's Z");
        furthest = furthest.max(zone.offset.length());
    }
    assert_near(furthest, 0.05, 1e-3);
    assert_eq!(actor.jiggled, actor.animated);
}
