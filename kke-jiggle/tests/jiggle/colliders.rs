//! Chains against spheres, capsules and planes.

use crate::support::*;
use kke_jiggle::*;
use std::f32::consts::TAU;

#[test]
fn points_rest_on_each_kind_of_collider_on_the_body_and_in_the_world() {
    let top = Vec3::new(0.0, 0.9, -0.6);
    let shapes: [(Collider, &dyn Fn(Vec3) -> f32); 3] = [
        (Collider::plane(top, [0.0, 3.0, 0.0]), &|point| point.y - top.y),
        (Collider::sphere(top - Vec3::Y * 0.5, 0.5), &|point| point.distance(top - Vec3::Y * 0.5) - 0.5),
        (Collider::capsule([-1.0, 0.6, -0.6], [1.0, 0.6, -0.6], 0.3), &|point| {
            (point.y - 0.6).hypot(point.z + 0.6) - 0.3
        }),
    ];
    for (collider, distance) in shapes {
        let def = chain_with(JiggleSettings::CLOTH.with_gravity(3.0));
        let on_body = Actor::new(tail(), &def.clone().with_collider(collider.on_bone(0)));
        let in_world = Actor { colliders: vec![collider], ..Actor::new(tail(), &def) };
        for mut actor in [on_body, in_world] {
            actor.stand(Vec3::ZERO, 6.0);
            assert_near(actor.points().into_iter().map(distance).fold(f32::MAX, f32::min), 0.04, 0.01);
            assert!(actor.rig.state().is_asleep());
        }
    }
}

#[test]
fn a_chain_ignores_colliders_on_other_layers() {
    let floor = Collider::plane([0.0, 1.2, 0.0], Vec3::Y).with_layers(2);
    let chain = ChainDef::new(1).with_settings(weightless()).with_layers(1);
    let mut actor = Actor::new(tail(), &RigDef::new().with_chain(chain).with_collider(floor));
    actor.stand(Vec3::ZERO, 1.0);
    assert_eq!(actor.jiggled, actor.animated);
}

#[test]
fn hair_that_starts_inside_the_torso_leaves_by_the_back() {
    // It hangs from behind the head, and slants to 3 cm in front of the torso's axis.
    let hair = strand(5, [0.0, -0.1, 0.022]);
    let torso = Collider::capsule([0.0, 0.65, 0.1], [0.0, 0.1, 0.1], 0.13).on_bone(0);
    let mut actor = Actor::new(hair, &chain_with(JiggleSettings::HAIR).with_collider(torso));
    for _ in 0..240 {
        actor.frame_at(Vec3::ZERO, FRAME);
        assert!(actor.points().iter().all(|point| point.z < 0.1), "{:?}", actor.points());
    }
    assert!(actor.points()[4].z < -0.03 && actor.rig.state().is_asleep());
}

/// Eight strands around a thigh, which is bone 1.
fn skirt() -> Actor {
    let mut skeleton = strand(1, Vec3::ZERO);
    let (mut def, mut roots) = (RigDef::new().with_size(1.8), Vec::new());
    for strand in 0..8 {
        let outwards = Quat::from_rotation_y(TAU * strand as f32 / 8.0) * Vec3::Z;
        let root = skeleton.add_bone("skirt", 0, BoneTransform::at(outwards * 0.15)).unwrap();
        skeleton.add_bone("skirt", root, BoneTransform::at(outwards * 0.07 - Vec3::Y * 0.2)).unwrap();
        def = def.with_chain(ChainDef::new(root).with_settings(JiggleSettings::CLOTH.with_radius(0.01)));
        roots.push(root);
    }
    let thigh = Collider::capsule(Vec3::Y, Vec3::Y * 0.3, 0.05).on_bone(1);
    Actor::new(skeleton, &def.with_ring(&roots).with_collider(thigh))
}

#[test]
fn a_fast_leg_passes_neither_through_a_strand_of_a_skirt_nor_between_two() {
    for (heading, dt) in [(0.0, FRAME), (0.0, 1.0 / 24.0), (TAU / 16.0, FRAME), (TAU / 16.0, 1.0 / 144.0)] {
        let mut actor = skirt();
        actor.stand(Vec3::ZERO, 1.0);
        for frame in 0..40 {
            // 30 rad/s, which takes the leg past its own width in each step.
            let raised = (30.0 * dt * frame as f32).min(1.2);
            let leg = Quat::from_rotation_y(heading) * Quat::from_rotation_x(-raised);
            actor.animated[1].rotation = leg;
            actor.frame_at(Vec3::ZERO, dt);
            // Seen along the leg, the hem goes once round it.
            let hem = |strand: usize| (leg.inverse() * (actor.points()[2 * (strand % 8) + 1] - Vec3::Y)).with_y(0.0);
            let turned = |strand: usize| hem(strand).cross(hem(strand + 1)).y.atan2(hem(strand).dot(hem(strand + 1)));
            assert!(
                (0..8).map(turned).sum::<f32>() > 0.5 * TAU,
                "frame {frame}, heading {heading}, dt {dt}: {:?}",
                [7, 0, 1].map(hem)
            );
        }
    }
}

#[test]
fn a_collider_never_pushes_a_point_past_its_limits() {
    let mut actor = Actor::new(tail(), &chain_with(JiggleSettings::DEFAULT.with_stretch(1.0)));
    let mut widest = 0.0_f32;
    for frame in 0..200 {
        actor.colliders = vec![Collider::sphere([0.0, 0.9, -0.3], 0.02 * frame as f32)];
        actor.frame_at(Vec3::ZERO, FRAME);
        for (swing, stretch) in actor.swings_and_stretches() {
            assert!(swing < 60.01 && (0.74..1.351).contains(&stretch));
            widest = widest.max(swing);
        }
    }
    assert!(widest > 50.0);
}
