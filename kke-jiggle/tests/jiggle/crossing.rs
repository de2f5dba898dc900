//! Chains against each other.

use crate::support::*;
use kke_jiggle::*;

/// A slack strand of four bones that hangs `gap` beside a stiff bar, which runs along Z under its middle.
fn strand_and_bar(gap: f32, layers: u32) -> Actor {
    let mut bones = vec![("hips", None, BoneTransform::at(Vec3::Y))];
    for (root, step) in [(Vec3::ZERO, Vec3::Y * -0.15), (Vec3::new(gap, -0.25, -0.27), Vec3::Z * 0.15)] {
        bones.push(("root", Some(0), BoneTransform::at(root)));
        (0..3).for_each(|_| bones.push(("bone", Some(bones.len() - 1), BoneTransform::at(step))));
    }
    let strand = ChainDef::new(1).with_settings(JiggleSettings::CLOTH.with_radius(0.02)).with_layers(1);
    let bar = weightless().with_angle_limit(0.0).with_stretch(0.0).with_radius(0.02);
    let def = RigDef::new().with_chain(strand).with_chain(ChainDef::new(5).with_settings(bar).with_layers(layers));
    Actor::new(Skeleton::new(bones).unwrap(), &def.with_size(1.8))
}

/// How far along X the strand is past the bar at the bar's height. None if it has been lifted above it.
fn past_the_bar(actor: &Actor) -> Option<f32> {
    let (points, bar) = (actor.points(), actor.points()[7]);
    let bone = points[..4].windows(2).find(|bone| bone[1].y < bar.y)?;
    Some(bone[0].lerp(bone[1], (bone[0].y - bar.y) / (bone[0].y - bone[1].y)).x - bar.x)
}

#[test]
fn a_strand_that_is_blown_or_flung_at_another_chain_stays_on_its_side() {
    let mut faults = Vec::new();
    for gap in [0.03, 0.06, 0.1] {
        for (wind, jerk) in [(4.0, 0.0), (8.0, 0.0), (0.0, 3.0), (0.0, 6.0)] {
            let furthest = |layers: u32| {
                let mut actor = strand_and_bar(gap, layers);
                actor.stand(Vec3::ZERO, 0.5);
                actor.wind = Vec3::X * wind;
                // Later, the strong wind draws it over the top of the bar.
                let frames = (1..25).filter_map(|frame| {
                    actor.frame_at(Vec3::NEG_X * jerk * frame.min(12) as f32 * FRAME, FRAME);
                    past_the_bar(&actor)
                });
                frames.fold(f32::MIN, f32::max)
            };
            let (meeting, apart) = (furthest(1), furthest(2));
            if meeting >= 0.0 || apart <= 0.0 {
                faults.push(format!("{gap} m, wind {wind}, jerk {jerk}: {meeting} and {apart}"));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn chains_that_are_posed_in_each_other_keep_the_pose_and_return_to_it() {
    for gap in [0.0, 0.005, 0.03] {
        let mut actor = strand_and_bar(gap, 1);
        let end = actor.warm_up();
        actor.stand(end, 8.0);
        assert!(actor.swing() < 0.1, "{gap} m: {}", actor.swing());
    }
}

#[test]
fn a_character_that_walks_by_sweeps_the_chains_of_another_aside_with_its_own() {
    for (speed, scale) in [(0.5, 1.0), (2.0, 1.0), (6.0, 1.0), (2.0, 3.0)] {
        let stiff = weightless().with_angle_limit(0.0).with_radius(0.02);
        let mut walker = Actor::new(tail(), &chain_with(stiff));
        let mut stander = Actor::new(strand(4, [0.0, -0.15, 0.0]), &chain_with(JiggleSettings::HAIR));
        let mut furthest = 0.0_f32;
        for frame in 0..(1.2 / speed / FRAME) as usize {
            let at = Vec3::new(speed * frame as f32 * FRAME - 0.6, 0.4 - scale, 0.4 * scale);
            let placement = Placement::new(at).with_scale(scale);
            walker.try_frame(placement, FRAME).unwrap();
            stander.colliders = walker.rig.state().colliders(&placement).collect();
            stander.frame_at(Vec3::ZERO, FRAME);
            furthest = stander.points().iter().map(|point| point.x).fold(furthest, f32::max);
        }
        assert_near(stander.colliders[0].as_capsule().unwrap().1, 0.02 * scale, 1e-4);
        assert!(furthest > 0.1, "{furthest} m at {speed} m/s");
    }
}
