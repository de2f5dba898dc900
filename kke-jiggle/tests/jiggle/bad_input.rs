//! Bad definitions and bad frames get a typed error, and cost nothing afterwards.

use crate::support::*;
use kke_jiggle::*;

#[track_caller]
fn assert_names<T>(result: Result<T>, cause: &str) {
    let message = result.err().expect("it was accepted").to_string();
    assert!(message.contains(cause), "{message}");
}

#[test]
fn bad_definitions_are_refused_by_cause() {
    let (default, plain) = (JiggleSettings::DEFAULT, chain_with(JiggleSettings::DEFAULT));
    let with_chain = |chain| RigDef::new().with_chain(chain);
    for (def, cause) in [
        (chain_with(default.with_stiffness(1.5)), "stiffness is 1.5"),
        (chain_with(default.with_drag(f32::NAN)), "drag is not finite"),
        (chain_with(default.with_angle_limit(60.0)), "radians"),
        (chain_with(default.with_max_stretch(0.5)), "maximum stretch"),
        (with_chain(ChainDef::new(9)), "chain root bone index 9"),
        (with_chain(ChainDef::new(1).excluding(9)), "excluded bone index 9"),
        (with_chain(ChainDef::new(1).with_tip(Vec3::NAN)), "chain tip"),
        (with_chain(ChainDef::new(1).with_settings_at(2.0, default)), "along a chain"),
        (plain.clone().with_chain(ChainDef::new(3)), "two chains"),
        (plain.clone().with_link(LinkDef::new(1, 2)), "root bones of two chains"),
        (plain.clone().with_zone(ZoneDef::new(9, Vec3::ZERO, 0.1)), "zone bone"),
        (plain.clone().with_zone(ZoneDef::new(0, Vec3::ZERO, -0.1)), "zone radius"),
        (plain.clone().with_collider(Collider::sphere(Vec3::ZERO, 0.1).on_bone(9)), "collider bone"),
        (plain.clone().with_collider(Collider::plane(Vec3::ZERO, Vec3::ZERO)), "normal"),
        (plain.with_size(0.0), "size"),
    ] {
        assert_names(Rig::new(&tail(), &def), cause);
    }
    assert_names(Crowd::new(&tail(), &RigDef::new(), usize::MAX), "too many characters");
}

#[test]
fn an_unsorted_skeleton_moves_as_the_sorted_one() {
    let sorted = tail();
    let reversed = (0..5).rev().map(|bone| ("", sorted.parents()[bone].map(|parent| 4 - parent), sorted.rest()[bone]));
    let mut unsorted = Actor::new(Skeleton::new(reversed).unwrap(), &RigDef::new().with_chain(ChainDef::new(3)));
    let mut sorted = Actor::new(sorted, &RigDef::new().with_chain(ChainDef::new(1)));
    sorted.warm_up();
    unsorted.warm_up();
    assert!(sorted.swing() > 1.0 && sorted.jiggled.iter().eq(unsorted.jiggled.iter().rev()));
}

#[test]
fn a_refused_call_changes_nothing() {
    let mut actor = Actor::new(tail(), &chain_with(JiggleSettings::DEFAULT));
    let place = actor.warm_up();
    let mut twin = actor.clone();
    assert_names(actor.try_frame(Placement::default(), f32::NAN), "frame time");
    assert_names(actor.try_frame(Placement::default(), -1.0), "frame time");
    let (placement, calm) = (Placement::default(), Surroundings::new());
    assert_names(actor.rig.update_in_place(&mut actor.jiggled[1..], &placement, &calm, FRAME), "expected 5, found 4");
    assert_names(actor.rig.update(&[], &mut actor.jiggled, &placement, &calm, FRAME), "expected 5, found 0");
    assert_names(actor.rig.update_in_place(&mut actor.jiggled, &placement, &calm.with_wind(Vec3::NAN), FRAME), "wind");
    [&mut actor, &mut twin].into_iter().for_each(|actor| actor.frame_at(place, FRAME));
    assert_eq!(actor.jiggled, twin.jiggled);
}

#[test]
fn one_bad_frame_does_not_poison_the_rig() {
    type Fault = fn(&mut Pose, &mut Placement);
    let faults: [(Fault, &str); 7] = [
        (|pose, _| pose[0].translation.x = f32::NAN, "bone translation"),
        (|pose, _| pose[4].rotation = Quat::NAN, "bone rotation"),
        (|pose, _| pose[2].rotation = Quat::from_array([0.0; 4]), "rotation"),
        (|pose, _| pose[1].scale = Vec3::splat(1e30), "too far"),
        (|_, placement| placement.transform.position = Vec3::INFINITY, "position"),
        (|_, placement| placement.scale = 0.0, "scale"),
        (|_, placement| placement.weight = f32::NAN, "weight"),
    ];
    for (fault, cause) in faults {
        let mut actor = Actor::new(tail(), &chain_with(JiggleSettings::DEFAULT));
        let mut placement = Placement::new(actor.warm_up());
        let (mut twin, before) = (actor.clone(), actor.points());
        fault(&mut actor.animated, &mut placement);
        assert_names(actor.try_frame(placement, FRAME), cause);
        assert_eq!(actor.points(), before);
        actor.animated = twin.animated.clone();
        for frame in 62..240 {
            [&mut actor, &mut twin].into_iter().for_each(|actor| actor.frame_at(jog(frame as f32 * FRAME), FRAME));
        }
        assert!(furthest_apart(&actor.points(), &twin.points()) < 0.01, "{cause}");
    }
}

#[test]
fn a_chain_hidden_by_a_scale_of_zero_comes_back() {
    for hidden in [0, 1, 2] {
        let mut actor = Actor::new(tail(), &chain_with(JiggleSettings::DEFAULT));
        actor.warm_up();
        for scale in [0.0, 1.0] {
            actor.animated[hidden].scale = Vec3::splat(scale);
            actor.warm_up();
            assert!(actor.jiggled.iter().all(|bone| bone.validate().is_ok()));
        }
        assert!(actor.swing() > 1.0);
    }
}

#[test]
fn bad_jelly_input_is_refused_by_cause() {
    let (mut world, id) = jelly_world(|def| def);
    let (def, before) = (JellyDef::new(Vec3::ONE), world.state_hash());
    assert_names(world.add_jelly(&JellyDef::new([1.0, 0.0, 1.0])), "size");
    assert_names(world.add_jelly(&def.with_cells([1, 0, 1])), "cells");
    assert_names(world.add_jelly(&def.with_cells([u32::MAX; 3])), "too many jelly particles");
    assert_names(world.add_jelly(&def.with_stiffness(f32::NAN)), "stiffness");
    assert_names(world.set_settings(JellySettings::new().with_iterations(0)), "iterations");
    assert_names(world.step(f32::NAN), "time step");
    assert_names(Ball::new(Vec3::ZERO, 0.1, 0.0), "mass");
    let jelly = world.jelly_mut(id).unwrap();
    assert_names(jelly.poke(Vec3::ZERO, Vec3::NAN, 1.0), "poke");
    assert_names(jelly.squish(1.0), "squish");
    assert_names(JellyMesh::new(jelly, [Vec3::NAN]), "point");
    assert_names(JellyMesh::rounded(jelly, 0.3, 2), "rounding");
    assert_names(
        JellyMesh::rounded(jelly, 0.1, 2).unwrap().update(&Jelly::new(&def.with_cells([1; 3])).unwrap(), 1.0),
        "other cells",
    );
    assert_eq!(world.state_hash(), before);
    world.remove_jelly(id).unwrap();
    assert_names(world.jelly(id), "stale");
}
