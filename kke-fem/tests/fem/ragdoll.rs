//! Ragdolls without a rigid engine.

use crate::support::*;
use kke_core::{
    Quat, RagdollDef, RagdollFit, RagdollId, RagdollLimit, RagdollPhysics, Skeleton, Transform, Vec3, math,
};
use kke_fem::SoftWorld;

fn human() -> RagdollDef {
    RagdollDef::fit(&Skeleton::mannequin(), &RagdollFit::new()).unwrap()
}

fn parts(world: &SoftWorld, id: RagdollId) -> Vec<Transform> {
    let mut parts = Vec::new();
    world.ragdoll_parts(id, &mut parts).unwrap();
    parts
}

/// Each joint's limit, and the child's side of it as seen from the parent's.
fn joints(def: &RagdollDef, parts: &[Transform]) -> Vec<(RagdollLimit, Transform)> {
    let jointed = def.parts.iter().enumerate().filter_map(|(child, part)| Some((child, part.joint?)));
    Vec::from_iter(jointed.map(|(child, joint)| {
        let [child, parent] =
            [child, joint.parent].map(|at| parts[at] * def.parts[at].rest.local_transform(&joint.frame));
        (joint.limit, parent.local_transform(&child))
    }))
}

#[test]
fn a_ragdoll_falls_in_one_piece_within_its_limits_and_sleeps() {
    let (mut world, def) = (world_with(&ground()), human());
    let tilted = Transform::new([0.0, 1.0, 0.0], Quat::from_rotation_x(0.5));
    let id = world.add_ragdoll(&def, &def.rest_parts(tilted), Vec3::new(1.0, 0.0, 2.0)).unwrap();
    assert_near("mass", world.bodies().map(|(_, body)| body.mass()).sum(), def.mass(), 1e-4);
    run_to_sleep(&mut world, 900);
    assert!(
        world.is_ragdoll_asleep(id).unwrap()
            && parts(&world, id).iter().all(|part| (0.0..0.7).contains(&part.position.y))
    );
    for (limit, relative) in joints(&def, &parts(&world, id)) {
        assert!(relative.position.length() < 0.005, "{relative:?}");
        let turn = math::log(relative.rotation);
        match limit {
            RagdollLimit::Hinge([low, high]) => {
                assert!(turn.with_x(0.0).length() < 0.05 && (low - 0.05..high + 0.05).contains(&turn.x), "{turn}")
            }
            RagdollLimit::Ball { swing, .. } => {
                let swung = math::log(math::arc(Vec3::X, relative.vector(Vec3::X)));
                assert!(
                    [swung.y, swung.z]
                        .iter()
                        .zip(swing)
                        .all(|(angle, [low, high])| (low - 0.05..high + 0.05).contains(angle)),
                    "{swung}"
                );
            }
            _ => unreachable!(),
        }
    }
    world.remove_ragdoll(id).unwrap();
    assert!(world.bodies().count() == 0 && world.is_ragdoll_asleep(id).is_err());
}

#[test]
fn a_kicked_knee_stops_near_its_limit() {
    let (mut world, def) = (weightless(), human());
    let shin = def.find("left shin").unwrap();
    for way in [1.0, -1.0] {
        let id = world.add_ragdoll(&def, &def.rest_parts([0.0, 10.0 * way, 0.0]), Vec3::ZERO).unwrap();
        world.push_ragdoll(id, shin, Vec3::Z * 25.0 * way, parts(&world, id)[shin].position - Vec3::Y * 0.15).unwrap();
        for _ in 0..60 {
            run(&mut world, 1);
            let (RagdollLimit::Hinge([low, high]), knee) = joints(&def, &parts(&world, id))[shin - 1] else {
                panic!("a knee is a hinge")
            };
            let (angle, slack) = (math::log(knee.rotation).x, 12_f32.to_radians());
            assert!(
                (low - slack..high + slack).contains(&angle) && knee.position.length() < 0.03,
                "{angle}, {}",
                knee.position
            );
        }
    }
}

#[test]
fn a_driven_ragdoll_holds_its_pose_as_it_falls() {
    let (mut world, def) = (world_with(&ground()), human());
    let id = world
        .add_ragdoll(&def, &def.rest_parts(Transform::new([0.0, 0.3, 0.0], Quat::from_rotation_x(1.0))), Vec3::ZERO)
        .unwrap();
    world.drive_ragdoll(id, &def.rest_parts(Vec3::ZERO), 1.0).unwrap();
    run(&mut world, 180);
    let worst = joints(&def, &parts(&world, id))
        .iter()
        .map(|(_, joint)| math::log(joint.rotation).length())
        .fold(0.0, f32::max);
    assert!(worst < 0.05, "{worst}");
}
