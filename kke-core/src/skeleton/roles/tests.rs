use super::*;
use crate::{BoneTransform, math};
use glam::Quat;

/// A figure from lists of names: the trunk from pelvis to head, then an arm and a leg with `#` for the side.
fn figure(trunk: &str, arm: &str, leg: &str, sides: [&str; 2], root: BoneTransform) -> Skeleton {
    let mut skeleton = Skeleton::new([("root", None, root)]).unwrap();
    let mut chain = |names: &str, mut parent: usize, steps: &[Vec3]| {
        for (name, &step) in names.split(',').zip(steps) {
            parent = skeleton.add_bone(name, parent, BoneTransform::at(step)).unwrap();
        }
    };
    chain(trunk, 0, &[0.95, 0.12, 0.12, 0.12, 0.18, 0.1].map(|rise| Vec3::Y * rise));
    for (side, x) in [(sides[1], -1.0), (sides[0], 1.0)] {
        let arm_steps = [[0.03, 0.12, 0.0], [0.14, 0.0, 0.0], [0.29, 0.0, 0.0], [0.26, 0.0, 0.0]];
        let leg_steps = [[0.09, -0.03, 0.0], [0.0, -0.42, 0.0], [0.0, -0.42, 0.0], [0.0, -0.07, 0.13]];
        let mirror = |step: [f32; 3]| Vec3::from(step) * Vec3::new(x, 1.0, 1.0);
        chain(&arm.replace('#', side), 4, &arm_steps.map(mirror));
        chain(&leg.replace('#', side), 1, &leg_steps.map(mirror));
    }
    skeleton
}

const CONVENTIONS: [(&str, &str, &str, [&str; 2]); 8] = [
    (
        "pelvis,spine_01,spine_02,spine_03,neck_01,head",
        "clavicle_#,upperarm_#,lowerarm_#,hand_#",
        "thigh_#,calf_#,foot_#,ball_#",
        ["l", "r"],
    ),
    (
        "Hips,Spine,Chest,UpperChest,Neck,Head",
        "#Shoulder,#UpperArm,#LowerArm,#Hand",
        "#UpperLeg,#LowerLeg,#Foot,#Toes",
        ["Left", "Right"],
    ),
    (
        "m:Hips,m:Spine,m:Spine1,m:Spine2,m:Neck,m:Head",
        "m:#Shoulder,m:#Arm,m:#ForeArm,m:#Hand",
        "m:#UpLeg,m:#Leg,m:#Foot,m:#ToeBase",
        ["Left", "Right"],
    ),
    (
        "DEF-spine,DEF-spine.001,DEF-spine.002,DEF-spine.003,DEF-spine.004,DEF-spine.006",
        "DEF-shoulder.#,DEF-upper_arm.#,DEF-forearm.#,DEF-hand.#",
        "DEF-thigh.#,DEF-shin.#,DEF-foot.#,DEF-toe.#",
        ["L", "R"],
    ),
    (
        "spine,spine.001,spine.002,spine.003,spine.004,spine.006",
        "shoulder.#,upper_arm.#,forearm.#,hand.#",
        "thigh.#,shin.#,foot.#,toe.#",
        ["L", "R"],
    ),
    (
        "J_Bip_C_Hips,J_Bip_C_Spine,J_Bip_C_Chest,J_Bip_C_UpperChest,J_Bip_C_Neck,J_Bip_C_Head",
        "J_Bip_#_Shoulder,J_Bip_#_UpperArm,J_Bip_#_LowerArm,J_Bip_#_Hand",
        "J_Bip_#_UpperLeg,J_Bip_#_LowerLeg,J_Bip_#_Foot,J_Bip_#_ToeBase",
        ["L", "R"],
    ),
    (
        "Bip01 Pelvis,Bip01 Spine,Bip01 Spine1,Bip01 Spine2,Bip01 Neck,Bip01 Head",
        "Bip01 # Clavicle,Bip01 # UpperArm,Bip01 # Forearm,Bip01 # Hand",
        "Bip01 # Thigh,Bip01 # Calf,Bip01 # Foot,Bip01 # Toe0",
        ["L", "R"],
    ),
    ("b,b,b,b,b,b", "b,b,b,b", "b,b,b,b", ["", ""]),
];

#[test]
fn every_convention_gives_the_same_roles_in_any_units_and_axes() {
    let z_up = math::exp(Vec3::X * std::f32::consts::FRAC_PI_2);
    let turned_round = math::exp(Vec3::Y * std::f32::consts::PI);
    for (trunk, arm, leg, sides) in CONVENTIONS {
        for (rotation, scale) in [(Quat::IDENTITY, 1.0), (z_up, 100.0), (turned_round, 0.01)] {
            let root = BoneTransform::new(Vec3::ZERO, rotation, Vec3::splat(scale));
            let roles = BoneRoles::detect(&figure(trunk, arm, leg, sides, root)).unwrap();
            let limb = |upper: usize| Limb { upper, lower: upper + 1, end: Some(upper + 2) };
            assert_eq!((roles.plan, roles.pelvis, roles.chest), (BodyPlan::Humanoid, 1, 4), "{trunk}");
            assert_eq!((roles.spine.as_slice(), roles.neck, roles.head), (&[2, 3][..], Some(5), Some(6)), "{trunk}");
            assert_eq!((roles.arms, roles.legs), ([limb(16), limb(8)], [limb(19), limb(11)]), "{trunk}");
            for (found, built) in [(roles.left, Vec3::X), (roles.up, Vec3::Y), (roles.forward, Vec3::Z)] {
                assert!(found.abs_diff_eq(math::rotate(rotation, built), 1e-4), "{trunk}");
            }
        }
    }
}

#[test]
fn biped_limbs_that_hang_from_the_spine_and_the_neck_find_pelvis_and_chest() {
    let (trunk, arm, leg, sides) = CONVENTIONS[6];
    let plain = figure(trunk, arm, leg, sides, BoneTransform::IDENTITY);
    let bones = (0..plain.bone_count()).map(|bone| {
        let parent = plain.parents[bone].map(|parent| if bone > 6 && parent < 6 { parent + 1 } else { parent });
        let origin = parent.map_or(Vec3::ZERO, |parent| plain.rest_position(parent));
        (plain.names[bone].clone(), parent, BoneTransform::at(plain.rest_position(bone) - origin))
    });
    let roles = BoneRoles::detect(&Skeleton::new(bones).unwrap()).unwrap();
    assert_eq!((roles.pelvis, roles.chest, roles.head), (1, 4, Some(6)));
}

#[test]
fn a_nameless_dog_is_a_quadruped() {
    let mut dog = Skeleton::new([("", None, BoneTransform::at(Vec3::Y * 0.5))]).unwrap();
    let mut chain = |parent: usize, steps: &[[f32; 3]]| {
        steps.iter().fold(parent, |parent, &step| dog.add_bone("", parent, BoneTransform::at(step)).unwrap())
    };
    let chest = chain(0, &[[0.0, 0.0, 0.25]; 2]);
    let head = chain(chest, &[[0.0, 0.08, 0.12]; 2]);
    chain(0, &[[0.0, 0.0, -0.1]; 4]);
    let paws = [(0, 0.08), (0, -0.08), (chest, -0.08), (chest, 0.08)]
        .map(|(fork, x)| chain(fork, &[[x, 0.0, 0.0], [0.0, -0.22, 0.04], [0.0, -0.22, -0.04]]));
    let roles = BoneRoles::detect(&dog).unwrap();
    assert_eq!((roles.plan, roles.pelvis, roles.chest, roles.head), (BodyPlan::Quadruped, 0, chest, Some(head)));
    assert_eq!((roles.legs[0].end, roles.arms[0].end), (Some(paws[0]), Some(paws[3])));
    assert_eq!((roles.up, roles.forward), (Vec3::Y, Vec3::Z));
}

#[test]
fn a_rope_has_no_roles() {
    let rope = Skeleton::new((0..9_usize).map(|bone| ("rope", bone.checked_sub(1), BoneTransform::at(Vec3::Y))));
    assert!(matches!(BoneRoles::detect(&rope.unwrap()), Err(Error::Invalid { .. })));
}
