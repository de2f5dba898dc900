//! The skeleton tools, rigs and jellies.

use crate::input::{Input, make_calls, reloaded};
use kke::core::{RagdollDef, RagdollFit, Result};
use kke::jiggle::{
    Ball, BoneTransform, ChainDef, Collider, Crowd, InflateDef, JellyDef, JellyMesh, JellyWorld, JiggleSettings,
    LinkDef, Placement, RigDef, SetupOptions, Skeleton, Skin, SoftBoneDef, Surroundings, ZoneDef, add_soft_bone,
    apply_zones, find_chains, inflate, set_up_character,
};
use kke::prelude::*;

const NAMES: [&str; 10] =
    ["", "Hips", "spine_01", "Head", "thigh.L", "RightUpLeg", "tail1", "Hair_R", "ear.l", "Breast_L"];

fn bone_transform(input: &mut Input) -> BoneTransform {
    let scale = if input.below(4) == 3 { input.vector(2.0) } else { Vec3::ONE };
    BoneTransform::new(input.vector(0.3), input.rotation(), scale)
}

/// A human or a horse with some bones renamed, moved or hung elsewhere, or only the first few of them.
fn odd_skeleton(input: &mut Input) -> Result<Skeleton> {
    let base = if input.flag() { Skeleton::horse() } else { Skeleton::mannequin() };
    let bone = |bone: usize| (base.names()[bone].as_str(), base.parents()[bone], base.rest()[bone]);
    let mut bones = Vec::from_iter((0..base.bone_count()).map(bone));
    for _ in 0..input.below(6) {
        let (count, bone) = (bones.len(), input.below(bones.len()));
        match input.below(8) {
            0 => bones.truncate(bone + 1),
            1 => bones.iter_mut().for_each(|bone| bone.0 = ""),
            2 => bones[bone].1 = input.flag().then(|| input.count(count)),
            3 | 4 => bones[bone].2 = bone_transform(input),
            5 => bones[bone].0 = input.one_of(&NAMES),
            _ => bones.push((input.one_of(&NAMES), Some(bone), bone_transform(input))),
        }
    }
    Skeleton::new(bones)
}

/// Finds roles and chains, fits a ragdoll, and reshapes a skin.
pub fn skeleton(bytes: &[u8]) {
    let mut input = Input(bytes);
    let Ok(mut skeleton) = odd_skeleton(&mut input) else { return };
    let corners = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|side| side * 0.1);
    let around = |place: &kke::glam::Affine3| corners.map(|corner| place.translation + corner);
    let mut positions = Vec::from_iter(skeleton.rest_in_model().iter().flat_map(around));
    let mut bones = Vec::from_iter((0..positions.len() as u16).map(|vertex| [vertex / 4, 0, 0, 0]));
    let mut weights = vec![[0.7, 0.3, 0.0, 0.0]; positions.len()];
    make_calls(&input.0[..input.0.len().min(100)], |input| {
        let (skins, bone) = (&mut [Skin::new(&mut positions, &mut bones, &mut weights)?], input.count(24));
        match input.below(5) {
            0 => _ = find_chains(&skeleton),
            1 => {
                let options = SetupOptions::new().with_bust(input.number(0.0, 0.1)).with_thighs(input.number(0.0, 0.1));
                let setup = set_up_character(&mut skeleton, skins, &options)?;
                Crowd::new(&skeleton, &setup.def, 1)?;
            }
            2 => {
                _ = inflate(
                    skins,
                    &InflateDef::new(input.point(), input.point(), input.number(0.0, 1.0), input.number(-0.1, 0.1)),
                )?
            }
            3 => {
                let def = SoftBoneDef::new("soft", bone, input.point(), input.point(), input.number(0.0, 1.0));
                add_soft_bone(&mut skeleton, skins, &def)?;
            }
            _ => {
                let fit = RagdollFit::new().with_scale(input.number(0.0, 2.0)).with_thickness(input.number(0.0, 2.0));
                let (def, model, mut parts) = (RagdollDef::fit(&skeleton, &fit)?, input.transform(), Vec::new());
                def.parts_from_pose(&skeleton, skeleton.rest(), &model, &mut parts)?;
                def.pose_from_parts(&skeleton, &parts, &model, &mut skeleton.rest().clone())?;
            }
        }
        Ok(())
    });
}

fn settings(input: &mut Input) -> JiggleSettings {
    let mut settings = JiggleSettings::default();
    let JiggleSettings {
        stiffness,
        soften,
        stretch,
        drag,
        air_drag,
        gravity,
        blend,
        angle_limit,
        max_stretch,
        radius,
        ..
    } = &mut settings;
    let all = [stiffness, soften, stretch, drag, air_drag, gravity, blend, angle_limit, max_stretch, radius];
    *all[input.below(10)] = input.number(0.0, 1.0);
    settings
}

fn collider(input: &mut Input) -> Collider {
    match input.below(3) {
        0 => Collider::sphere(input.point(), input.number(0.0, 0.5)),
        1 => Collider::capsule(input.point(), input.point(), input.number(0.0, 0.5)),
        _ => Collider::plane(input.point(), input.vector(1.0)),
    }
}

fn odd_crowd(skeleton: &Skeleton, input: &mut Input) -> Result<Crowd> {
    let mut def = RigDef::new();
    for _ in 0..=input.below(4) {
        let bone = input.count(skeleton.bone_count());
        def = match input.below(6) {
            0 => def.with_zone(
                ZoneDef::new(bone, input.vector(0.2), input.number(0.0, 0.5)).with_settings(settings(input)),
            ),
            1 => def.with_collider(collider(input).on_bone(bone)),
            2 => {
                let roots = [0, 1].map(|chain| def.chains.get(chain).map_or(bone, |chain| chain.root));
                def.with_link(LinkDef::new(roots[0], roots[1]))
            }
            3 => def.with_chain(ChainDef::new(bone).with_tip(input.vector(0.2)).excluding(input.count(24))),
            _ => def.with_chain(ChainDef::new(bone).with_settings_at(input.number(0.0, 1.0), settings(input))),
        };
    }
    Crowd::new(skeleton, &def, input.count(3).saturating_add(1))
}

/// Builds a crowd on an odd skeleton, and animates it wildly.
pub fn jiggle(bytes: &[u8]) {
    let mut input = Input(bytes);
    let Ok(skeleton) = odd_skeleton(&mut input) else { return };
    let Ok(mut crowd) = odd_crowd(&skeleton, &mut input) else { return };
    make_calls(input.0, |input| match input.below(12) {
        0 => crowd.resize(input.count(10)),
        1 => crowd.reset(input.count(4)),
        _ => {
            let mut poses = skeleton.rest().repeat(crowd.len());
            let bone = input.below(poses.len());
            poses.get_mut(bone).into_iter().for_each(|pose| *pose = bone_transform(input));
            let placement = Placement::new(input.transform()).with_scale(input.number(0.9, 1.1));
            let colliders = [collider(input)];
            let around = Surroundings::new().with_wind(input.vector(20.0)).with_colliders(&colliders);
            crowd.update_in_place(&mut poses, &vec![placement; crowd.len()], &around, input.time_step())?;
            apply_zones(crowd.state(0)?.zones(), &mut [input.point()]);
            Ok(())
        }
    });
    assert_eq!(reloaded(&crowd).state_hash(), crowd.state_hash());
}

/// Adds, pokes and steps jellies and balls.
pub fn jelly(bytes: &[u8]) {
    let (mut world, mut jellies) = (JellyWorld::default(), Vec::new());
    make_calls(bytes, |input| {
        let id = input.handle(&jellies);
        match input.below(16) {
            0..6 => input.call_any(&mut world)?,
            6 | 7 => {
                let mut def = JellyDef::new(input.size()).with_transform(input.transform()).with_pinned(input.flag());
                def.cells = [(); 3].map(|()| input.count(4).saturating_add(1) as u32);
                [def.mass, def.stiffness, def.damping] = [9.0, 1.0, 1.0].map(|most| input.number(0.0, most));
                jellies.push(world.add_jelly(&def)?);
            }
            8 | 9 => {
                let ball = Ball::new(input.point(), input.number(0.0, 0.4), input.number(0.0, 9.0))?;
                world.add_ball(ball.with_velocity(input.vector(9.0))?);
            }
            10 => _ = world.remove_jelly(id)?,
            11 => _ = world.jelly_mut(id)?.poke(input.point(), input.vector(9.0), input.number(0.0, 1.0))?,
            12 => world.jelly_mut(id)?.squish(input.number(0.0, 1.0))?,
            13 => world.jelly_mut(id)?.set_base(input.transform())?,
            14 => world.set_settings(
                world.settings().with_gravity(input.vector(20.0)).with_iterations(input.count(6) as u32),
            )?,
            _ => {
                let mut mesh = JellyMesh::rounded(world.jelly(id)?, input.number(0.0, 0.1), input.count(4) as u32)?;
                mesh.update(world.jelly(input.handle(&jellies))?, input.number(0.0, 1.0))?;
            }
        }
        Ok(())
    });
    assert_eq!(reloaded(&world).state_hash(), world.state_hash());
}
