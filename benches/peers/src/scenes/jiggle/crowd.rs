//! A running crowd, each with a tail and a ponytail of four points. Both engines take 90 steps a second.
//!
//! Animating the poses is not timed. Copying them into the output is, for both.

use std::f32::consts::TAU;

use bevy_skeleton_modifiers as peer;
use kke_jiggle::{BoneTransform, ChainDef, Crowd, Placement, Quat, RigDef, Skeleton, Surroundings, Transform, Vec3};
use rayon::prelude::*;

use crate::harness::{Row, Run, STEP, Settings, Stopwatch, ensure};

const CHARACTERS: usize = 1000;
const BONES: usize = 64;
const CHAIN_BONES: usize = 4;
const CHAIN_BONE_LENGTH: f32 = 0.12;
const CHAIN_ROOTS: [usize; 2] = [BONES - 2 * CHAIN_BONES, BONES - CHAIN_BONES];
const PEER_STEP: f32 = 1.0 / 90.0;

pub fn rows(settings: Settings) -> Vec<Row> {
    let frames = settings.length(300, 100);
    vec![
        Row::new("kke", move || run_kke(settings.size * CHARACTERS, frames)),
        Row::new("bevy_skeleton_modifiers", move || run_peer(frames, false)),
        Row::new("bevy_skeleton_modifiers, one step a frame", move || run_peer(frames, true)),
    ]
}

/// A root, a trunk of six bones up to the head, four limbs, fingers and a face, and then the two chains.
fn skeleton() -> Skeleton {
    let mut bones = vec![("", None, BoneTransform::IDENTITY)];
    let mut run = |parent: usize, count: usize, step: [f32; 3]| {
        (0..count).fold(parent, |parent, _| {
            bones.push(("", Some(parent), BoneTransform::at(step)));
            bones.len() - 1
        })
    };
    let hips = run(0, 1, [0.0, 0.95, 0.0]);
    let chest = run(hips, 3, [0.0, 0.14, 0.0]);
    let head = run(chest, 2, [0.0, 0.14, 0.0]);
    for side in [-1.0, 1.0] {
        run(hips, 4, [0.03 * side, -0.23, 0.0]);
        let hand = run(chest, 4, [0.17 * side, 0.0, 0.0]);
        (0..5).for_each(|_| _ = run(hand, 3, [0.03 * side, 0.0, 0.0]));
    }
    (0..3).for_each(|_| _ = run(head, 1, [0.0, 0.05, 0.08]));
    for parent in [hips, head] {
        run(parent, CHAIN_BONES, [0.0, 0.0, -CHAIN_BONE_LENGTH]);
    }
    Skeleton::new(bones).expect("the bones form a tree")
}

/// Moves the hips and the spine of one runner, and returns where it is.
fn animate(character: usize, frame: usize, pose: &mut [BoneTransform]) -> Transform {
    let time = frame as f32 * STEP;
    let stride = 1.4 * TAU * time + character as f32;
    pose[1].translation.y = 0.95 + 0.04 * (2.0 * stride).sin();
    pose[1].rotation = Quat::from_rotation_y(0.12 * stride.sin());
    pose[3].rotation = Quat::from_rotation_y(-0.2 * stride.sin());
    let heading = Quat::from_rotation_y(character as f32);
    Transform::new(heading * Vec3::Z * (5.0 + 3.0 * time), heading)
}

/// The same measure for both: how far the bones of the chains are turned from the animation.
fn finish(watch: Stopwatch, rotations: impl Iterator<Item = [f32; 4]>) -> Run {
    let of_chains = rotations.enumerate().filter(|(bone, _)| bone % BONES >= CHAIN_ROOTS[0]);
    let bends = of_chains.map(|(_, turn)| 2.0 * Vec3::from_slice(&turn).length().asin());
    let (squares, count) = bends.fold((0.0, 0.0), |(squares, count), bend| (squares + bend * bend, count + 1.0));
    let rms_bend_deg = f32::sqrt(squares / count).to_degrees();
    ensure(rms_bend_deg > 0.5, "the chains do not move")?;
    Ok(watch.finish().with("rms_bend_deg", rms_bend_deg))
}

fn run_kke(characters: usize, frames: usize) -> Run {
    let skeleton = skeleton();
    let def = CHAIN_ROOTS.into_iter().map(ChainDef::new).fold(RigDef::new(), RigDef::with_chain);
    let mut crowd = Crowd::new(&skeleton, &def, characters)?;
    let mut animated = skeleton.rest().repeat(characters);
    let (mut jiggled, mut placements) = (animated.clone(), vec![Placement::default(); characters]);
    let mut watch = Stopwatch::default();
    for frame in 0..frames {
        for (character, pose) in animated.chunks_mut(BONES).enumerate() {
            placements[character].transform = animate(character, frame, pose);
        }
        let report = watch.time(|| crowd.update(&animated, &mut jiggled, &placements, &Surroundings::new(), STEP))?;
        ensure(report.awake == characters && report.refused == 0, "a character slept or was refused")?;
    }
    finish(watch, jiggled.iter().map(|bone| bone.rotation.to_array()))
}

/// The peer is on another version of glam, so values cross as arrays.
fn to_peer(bone: &BoneTransform) -> peer::BonePose {
    let mut pose = peer::BonePose { translation: bone.translation.to_array().into(), ..Default::default() };
    [pose.rotation.x, pose.rotation.y, pose.rotation.z, pose.rotation.w] = bone.rotation.to_array();
    pose
}

/// With `once_a_frame` the peer runs as games usually run it, at 60 steps a second: a third less work than kke's.
fn run_peer(frames: usize, once_a_frame: bool) -> Run {
    let skeleton = skeleton();
    let parents: Vec<Option<u16>> = skeleton.parents().iter().map(|parent| parent.map(|bone| bone as u16)).collect();
    let rest: Vec<peer::BonePose> = skeleton.rest().iter().map(to_peer).collect();
    let (mut pose, mut animated) = (skeleton.rest().clone(), rest.repeat(CHARACTERS));
    let mut jiggled = animated.clone();
    let mut places = vec![rest[0].affine(); CHARACTERS];
    let view = peer::SkeletonView { parents: &parents, rest: &rest, local: &mut rest.clone(), root_global: places[0] };
    let chains =
        CHAIN_ROOTS.map(|root| view.chain(root as u16, (root + CHAIN_BONES - 1) as u16).expect("it is a chain"));
    let settings = peer::SpringBoneSettings {
        extend_end_bone: true,
        end_bone_length: CHAIN_BONE_LENGTH,
        stiffness: 4.0,
        gravity: 0.25,
        ..Default::default()
    };
    let mut states = vec![<[peer::SpringBoneState; 2]>::default(); CHARACTERS];
    let mut watch = Stopwatch::default();
    for frame in 0..frames {
        for (character, bones) in animated.chunks_mut(BONES).enumerate() {
            places[character] = to_peer(&animate(character, frame, &mut pose).into()).affine();
            (0..4).for_each(|bone| bones[bone] = to_peer(&pose[bone]));
        }
        let (steps, dt) = if once_a_frame { (1, STEP) } else { (1 + frame % 2, PEER_STEP) };
        let update =
            |(character, (local, states)): (usize, (&mut [peer::BonePose], &mut [peer::SpringBoneState; 2]))| {
                let input = &animated[character * BONES..][..BONES];
                local.copy_from_slice(input);
                let mut view =
                    peer::SkeletonView { parents: &parents, rest: &rest, local, root_global: places[character] };
                for step in 0..steps {
                    if step > 0 {
                        view.local[CHAIN_ROOTS[0]..].copy_from_slice(&input[CHAIN_ROOTS[0]..]);
                    }
                    for (chain, state) in chains.iter().zip(states.iter_mut()) {
                        peer::process_spring_bones(&mut view, chain, &settings, state, &[], Default::default(), dt);
                    }
                }
            };
        watch.time(|| jiggled.par_chunks_mut(BONES).zip(&mut states).enumerate().with_min_len(128).for_each(update));
    }
    finish(watch, jiggled.iter().map(|bone| bone.rotation.to_array()))
}
