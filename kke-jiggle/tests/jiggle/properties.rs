//! What holds for any skeleton, settings, motion and frame times.

use crate::support::*;
use kke_core::{Rng, math};
use kke_jiggle::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::f32::consts::PI;

/// Anywhere in the range, and often at an end.
fn within(rng: &mut Rng, low: f32, high: f32) -> f32 {
    [low, high].get(rng.below(6)).copied().unwrap_or_else(|| rng.range(low, high))
}

fn any_settings(rng: &mut Rng) -> JiggleSettings {
    JiggleSettings::DEFAULT
        .with_stiffness(within(rng, 0.0, 1.0))
        .with_soften(within(rng, 0.0, 1.0))
        .with_stretch(within(rng, 0.0, 1.0))
        .with_drag(within(rng, 0.0, 1.0))
        .with_air_drag(within(rng, 0.0, 1.0))
        .with_gravity(within(rng, -10.0, 10.0))
        .with_blend(within(rng, 0.0, 1.0))
        .with_angle_limit(within(rng, 0.0, PI))
        .with_max_stretch(within(rng, 1.0, 10.0))
        .with_radius(within(rng, 0.0, 0.5))
}

/// A tree of up to ten bones under hips that may be mirrored and scaled unevenly.
fn any_skeleton(rng: &mut Rng) -> Skeleton {
    let scale = [Vec3::ONE, Vec3::new(-1.0, 1.0, 1.0), Vec3::new(0.7, 1.5, 1.1)][rng.below(3)];
    let mut skeleton = Skeleton::new([("hips", None, BoneTransform::new(Vec3::Y, Quat::IDENTITY, scale))]).unwrap();
    for bone in 1..2 + rng.below(10) {
        let parent = if bone > 1 && rng.below(4) == 0 { 1 + rng.below(bone - 1) } else { bone - 1 };
        let rest = BoneTransform::new(rng.direction() * rng.range(0.05, 0.3), math::exp(rng.in_cube()), Vec3::ONE);
        skeleton.add_bone("bone", parent, rest).unwrap();
    }
    skeleton
}

/// Jerks the character about for 60 frames of any length, and checks it after each. Returns where it ends.
fn shake(actor: &mut Actor, rng: &mut Rng, check: impl Fn(&Actor)) -> Placement {
    let mut placement = Placement::default();
    for _ in 0..60 {
        let violence = [0.0, 0.01, 0.1, 0.5, 3.0][rng.below(5)];
        placement.transform =
            placement.transform * Transform::new(rng.in_cube() * violence, math::exp(rng.in_cube() * violence));
        let bone = rng.below(actor.animated.len());
        actor.animated[bone].rotation = math::exp(rng.in_cube() * violence);
        let dt = [0.0, 1e-7, 1e-4, 0.2, 9.0].get(rng.below(20)).copied().unwrap_or_else(|| rng.range(0.002, 0.05));
        actor.try_frame(placement, dt).unwrap();
        check(actor);
    }
    placement
}

fn with_weather_and_colliders(rng: &mut Rng, def: RigDef) -> Actor {
    let def = def
        .with_collider(Collider::capsule(Vec3::Y, Vec3::Y + rng.in_cube(), rng.range(0.0, 0.3)).on_bone(0))
        .with_collider(Collider::plane(Vec3::Y * 0.8, rng.direction()).with_layers(rng.bits() & 1));
    let colliders = vec![Collider::sphere(rng.in_cube(), rng.unit())];
    Actor { wind: rng.in_cube() * 30.0, colliders, ..Actor::new(any_skeleton(rng), &def) }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_pose_is_finite_and_within_its_limits(seed: u64) {
        let mut rng = Rng::new(seed);
        let settings = any_settings(&mut rng);
        let zone = ZoneDef::new(0, Vec3::Y, 0.2).with_settings(settings);
        let mut actor = with_weather_and_colliders(&mut rng, chain_with(settings).with_zone(zone));
        shake(&mut actor, &mut rng, |actor| {
            assert!(actor.jiggled.iter().all(|bone| bone.validate().is_ok()));
            assert!(actor.rig.state().zones().all(|zone| zone.offset.length() <= 0.02501));
            for (swing, stretch) in actor.swings_and_stretches() {
                assert!(swing <= settings.angle_limit.to_degrees() + 0.1, "swing {swing}: {settings:?}");
                assert!(stretch.max(1.0 / stretch) <= settings.max_stretch * 1.002, "stretch {stretch}: {settings:?}");
            }
        });
    }

    #[test]
    fn it_returns_to_the_pose(seed: u64) {
        let mut rng = Rng::new(seed);
        // Weaker settings return too, but take as long as they like.
        let (stiffness, drag) = (within(&mut rng, 0.05, 1.0), within(&mut rng, 0.02, 1.0));
        let settings = any_settings(&mut rng).with_stiffness(stiffness).with_drag(drag).with_gravity(0.0);
        let mut actor = Actor::new(any_skeleton(&mut rng), &chain_with(settings));
        let placement = shake(&mut actor, &mut rng, |_| ());
        for frame in 0..9000 {
            actor.try_frame(placement, 1.0 / 30.0).unwrap();
            if frame > 2 && actor.rig.state().is_asleep() {
                break;
            }
        }
        assert!(actor.rig.state().is_asleep(), "{settings:?}");
        let apart = furthest_apart(&actor.joints(&actor.jiggled), &actor.joints(&actor.animated));
assert!(apart < 1e-3, "{apart}: {settings:?}");
    }

    #[test]
    fn blend_zero_returns_the_very_pose(seed: u64) {
        let mut rng = Rng::new(seed);
        let def = chain_with(any_settings(&mut rng).with_blend(0.0));
        let mut actor = with_weather_and_colliders(&mut rng, def);
        shake(&mut actor, &mut rng, |actor| assert_eq!(actor.jiggled, actor.animated));
    }
}
