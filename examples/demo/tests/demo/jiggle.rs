//! `jiggle` and `jelly`, and the set-up of real rigs.

use std::path::PathBuf;

use kke::core::{BodyPlan, BoneRoles, Skeleton};
use kke::jiggle::{ChainKind, Placement, Rig, RigDef, Surroundings};
use kke_demo::rigged::{Clip, Rigged};
use serde_json::Value;

use crate::support::{Folder, assert_fails, assets};

fn summary(folder: &Folder, arguments: &[&str]) -> Value {
    let output = folder.run(arguments);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&std::fs::read(folder.0.join("out/summary.json")).unwrap()).unwrap()
}

fn real_rigs() -> Vec<PathBuf> {
    let Some(folder) = assets() else { return Vec::new() };
    let list = std::fs::read_to_string(folder.join("rigs.tsv")).unwrap();
    list.lines().skip(1).filter_map(|line| line.split('\t').next()).map(|file| folder.join(file)).collect()
}

#[test]
fn the_built_in_figure_swings_and_sleeps_and_its_replay_plays_as_a_model() {
    let folder = Folder::new("jiggle");
    let figure = summary(&folder, &["jiggle"]);
    assert!(figure["chains"] == 8 && figure["zones"] == 3 && figure["missing"] == serde_json::json!([]), "{figure}");
    assert!(figure["max_swing_deg"].as_f64() > Some(30.0) && figure["asleep_at_s"].as_f64() > Some(5.5), "{figure}");

    // The file has both twins: standing, they are alike, and at the dead stop they are not.
    let replay = Rigged::open(&folder.0.join("out/replay.glb")).unwrap();
    let tails: Vec<usize> =
        (0..replay.base_pose.len()).filter(|&bone| replay.skeleton.names()[bone] == "ponytail_1").collect();
    let apart = |time: f32| {
        let pose = replay.clips[0].pose_at(&replay.base_pose, time);
        pose[tails[0]].rotation.angle_between(pose[tails[1]].rotation).to_degrees()
    };
    assert!(apart(0.0) < 0.1 && apart(5.65) > 10.0);
    assert_fails(&folder.run(&["jiggle", "out/replay.glb", "--clip", "waltz"]), 2, "its clips are [replay]");
}

#[test]
fn a_model_with_no_skin_is_refused() {
    let folder = Folder::new("jiggle_no_skin");
    folder.write("flat.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    assert_fails(&folder.run(&["jiggle", "flat.obj"]), 3, "has no skin");
    assert_fails(&folder.run(&["jiggle", "gone.glb"]), 1, "gone.glb");
}

#[test]
fn the_jelly_comes_to_rest() {
    assert!(summary(&Folder::new("jelly"), &["jelly"])["asleep_at_s"].as_f64() > Some(3.0));
}

#[test]
fn real_rigs_get_their_chains_and_zones_and_their_roles_are_the_same_without_names() {
    for path in real_rigs() {
        let mut character = Rigged::open(&path).unwrap();
        let (named, before) = (character.skeleton.clone(), character.skinned(&character.base_pose).unwrap().0);
        let setup = character.set_up_jiggle().unwrap();
        let roles = setup.roles.unwrap();
        let counts = (setup.def.chains.len(), setup.def.zones.len());
        match roles.plan {
            BodyPlan::Humanoid => assert_eq!(counts, (4, 3), "{path:?}"),
            _ => assert_eq!(setup.kinds, [ChainKind::Tail], "{path:?}"),
        }
        assert!(setup.missing.is_empty() && roles.head.is_some(), "{path:?}");
        for chain in &setup.def.chains {
            let influences = character.bones.as_flattened().iter().zip(character.weights.as_flattened());
            assert!(
                influences.into_iter().any(|(&bone, &weight)| usize::from(bone) == chain.root && weight > 0.2),
                "{path:?}"
            );
        }
        let after = character.skinned(&character.base_pose).unwrap().0;
        let size = kke::core::Aabb::of_points(before.iter().copied()).size().max_element();
        assert!(before.iter().zip(after).all(|(a, b)| a.distance(b) < 0.005 * size), "{path:?}");

        let nameless =
            Skeleton::new(named.parents().iter().zip(named.rest().iter()).map(|(&parent, &rest)| ("", parent, rest)));
        let by_shape = BoneRoles::detect(&nameless.unwrap()).unwrap();
        let gist = |roles: &BoneRoles| {
            (roles.plan, roles.pelvis, roles.chest, roles.legs.map(|leg| leg.upper), roles.arms.map(|arm| arm.upper))
        };
        assert_eq!(gist(&by_shape), gist(&roles), "{path:?}");
    }
}

fn rms_swing(character: &Rigged, def: &RigDef, clip: &Clip, fps: usize) -> f32 {
    let (mut rig, mut swings) = (Rig::new(&character.skeleton, def).unwrap(), Vec::new());
    for frame in 0..=6 * fps {
        let mut pose = clip.looped_pose_at(&character.base_pose, frame as f32 / fps as f32);
        rig.update_in_place(&mut pose, &Placement::default(), &Surroundings::new(), 1.0 / fps as f32).unwrap();
        swings.extend(rig.state().points().map(|point| point.swing));
    }
    (swings.iter().map(|swing| swing * swing).sum::<f32>() / swings.len() as f32).sqrt()
}

#[test]
fn every_clip_of_the_real_rigs_swings_alike_at_30_60_and_240_fps() {
    let mut spreads = Vec::new();
    for path in real_rigs() {
        let mut character = Rigged::open(&path).unwrap();
        let def = character.set_up_jiggle().unwrap().def;
        for clip in &character.clips {
            let swings = [30, 60, 240].map(|fps| rms_swing(&character, &def, clip, fps));
            let [least, most] = [f32::min, f32::max].map(|pick| swings.into_iter().reduce(pick).unwrap());
            spreads.push((most / least - 1.0, clip.name.clone(), swings));
        }
    }
    spreads.sort_by(|a, b| b.0.total_cmp(&a.0));
    println!(
        "{} clips, median {:?}, worst {:.3?}",
        spreads.len(),
        spreads.get(spreads.len() / 2),
        &spreads[..spreads.len().min(10)]
    );
    assert!(spreads.iter().all(|spread| spread.0 < 0.05));
}
