use crate::support::*;
use kke_core::{BoneTransform, RagdollBlend, RagdollLimit, Skeleton, best_ragdoll_provider};

fn fitted(skeleton: &Skeleton) -> RagdollDef {
    RagdollDef::fit(skeleton, &RagdollFit::new()).unwrap()
}

fn parts_of(world: &RigidWorld, ragdoll: RagdollId) -> Vec<Transform> {
    let mut parts = Vec::new();
    world.ragdoll_parts(ragdoll, &mut parts).unwrap();
    parts
}

fn widest_joint(world: &RigidWorld) -> f32 {
    let frames = world.joints().map(|joint| world.joint_state(joint).unwrap().frames);
    frames.map(|[a, b]| a.position.distance(b.position)).fold(0.0, f32::max)
}

/// The mannequin with its left knee and right elbow bent, and its head turned.
fn bent_pose(skeleton: &Skeleton) -> Vec<BoneTransform> {
    let mut pose = skeleton.rest().to_vec();
    for (bone, turn) in
        [("calf_l", Vec3::X), ("thigh_l", Vec3::X * -0.8), ("upperarm_r", Vec3::Y * 0.7), ("neck", Vec3::Y * 0.5)]
    {
        pose[skeleton.find(bone).unwrap()].rotation = math::exp(turn);
    }
    pose
}

#[test]
fn the_presets_have_their_parts_masses_and_limits() {
    let (person, horse) = (fitted(&Skeleton::mannequin()), fitted(&Skeleton::horse()));
    assert_eq!((person.parts.len(), horse.parts.len()), (11, 13));
    assert_near(person.mass(), 70.0, 1e-3);
    assert_near(horse.mass(), 500.0, 1e-2);
    // Where the far end of a part goes when its joint turns as far as it may.
    let furthest = |def: &RagdollDef, name: &str, axis: usize| {
        let (part, joint) = def.find(name).map(|at| (&def.parts[at], def.parts[at].joint.unwrap())).unwrap();
        let range = match joint.limit {
            RagdollLimit::Hinge(range) => range,
            RagdollLimit::Ball { swing, .. } => swing[axis - 1],
            _ => unreachable!(),
        };
        let angle = if -range[0] > range[1] { range[0] } else { range[1] };
        let arm = part.rest.position - joint.frame.position;
        (
            math::rotate(math::exp(joint.frame.vector(Vec3::AXES[axis]) * angle), arm) - arm,
            angle.abs().to_degrees().round(),
        )
    };
    let expected = [
        (&person, "left shin", 0, Vec3::NEG_Z, 140.0),
        (&person, "right forearm", 0, Vec3::Z, 145.0),
        (&person, "right thigh", 1, Vec3::Z, 120.0),
        (&person, "right thigh", 2, Vec3::NEG_X, 45.0),
        (&person, "left thigh", 2, Vec3::X, 45.0),
        (&person, "chest", 1, Vec3::Z, 40.0),
        (&person, "head", 1, Vec3::NEG_Z, 60.0),
        (&horse, "left lower front leg", 0, Vec3::NEG_Z, 130.0),
        (&horse, "left lower hind leg", 0, Vec3::Z, 110.0),
    ];
    for (def, name, axis, direction, degrees) in expected {
        let (moved, angle) = furthest(def, name, axis);
        assert!(moved.dot(direction) > 0.05 && angle == degrees, "{name}: {moved} at {angle}");
    }
}

#[test]
fn after_a_fall_the_joints_hold_and_it_sleeps() {
    let mut rng = Rng::new(1);
    for skeleton in [Skeleton::mannequin(), Skeleton::horse()] {
        for _ in 0..6 {
            let (mut world, def) = (with_ground(), fitted(&skeleton));
            let place = Transform::at(Vec3::Y * 4.0) * random_place(&mut rng, 0.1);
            let ragdoll = world.add_ragdoll(&def, &def.rest_parts(place), rng.in_cube() * 3.0).unwrap();
            settle(&mut world, 420);
            assert!(widest_joint(&world) < 0.003 && world.is_ragdoll_asleep(ragdoll).unwrap());
            assert!(world.ragdoll_bodies(ragdoll).unwrap().iter().all(|&body| lowest(&world, body) > -0.005));
            world.remove_ragdoll(ragdoll).unwrap();
            assert_eq!((world.stats().bodies, world.joints().count()), (1, 0));
        }
    }
}

#[test]
fn a_kicked_knee_barely_passes_its_limit() {
    let (mut world, def) = (weightless(), fitted(&Skeleton::mannequin()));
    let ragdoll = world.add_ragdoll(&def, &def.rest_parts(Vec3::ZERO), Vec3::ZERO).unwrap();
    let shin = def.find("left shin").unwrap();
    let knee = world.joints_of(world.ragdoll_bodies(ragdoll).unwrap()[shin]).unwrap().next().unwrap();
    world.push_ragdoll(ragdoll, shin, Vec3::Z * 60.0, Vec3::new(0.09, 0.1, 0.0)).unwrap();
    for _ in 0..90 {
        run(&mut world, 1);
        let angle = world.joint_state(knee).unwrap().position.to_degrees();
        assert!((-12.0..152.0).contains(&angle) && widest_joint(&world) < 0.03, "{angle} {}", widest_joint(&world));
    }
}

#[test]
fn limits_count_from_the_rest_pose() {
    let (mut world, skeleton, mut parts) = (weightless(), Skeleton::mannequin(), Vec::new());
    let def = fitted(&skeleton);
    def.parts_from_pose(&skeleton, &bent_pose(&skeleton), &Transform::IDENTITY, &mut parts).unwrap();
    let ragdoll = world.add_ragdoll(&def, &parts, Vec3::ZERO).unwrap();
    let shin = world.ragdoll_bodies(ragdoll).unwrap()[def.find("left shin").unwrap()];
    assert_near(world.joint_state(world.joints_of(shin).unwrap().next().unwrap()).unwrap().position, 1.0, 1e-4);
    run(&mut world, 30);
    assert!(
        parts_of(&world, ragdoll).iter().zip(&parts).all(|(now, then)| now.position.distance(then.position) < 1e-3)
    );
}

#[test]
fn a_pose_goes_in_and_comes_out_in_any_units() {
    let plain = Skeleton::mannequin();
    for (root_scale, metres) in [(Vec3::ONE, 1.0), (Vec3::splat(100.0), 0.01), (Vec3::new(-1.0, 1.0, 1.0), 1.0)] {
        let root = ("root".to_owned(), None, BoneTransform::new(Vec3::ZERO, math::exp(Vec3::X), root_scale));
        let bones = (0..plain.bone_count())
            .map(|at| (plain.names()[at].clone(), plain.parents()[at].or(Some(plain.bone_count())), plain.rest()[at]));
        let skeleton = Skeleton::new(bones.chain([root])).unwrap();
        let def = RagdollDef::fit(&skeleton, &RagdollFit::new().with_scale(metres)).unwrap();
        let (pose, model, mut parts) =
            (bent_pose(&skeleton), Transform::new([5.0, 1.0, 2.0], math::exp(Vec3::ONE)), Vec::new());
        def.parts_from_pose(&skeleton, &pose, &model, &mut parts).unwrap();
        let mut back = skeleton.rest().clone();
        def.pose_from_parts(&skeleton, &parts, &model, &mut back).unwrap();
        assert!(back.iter().zip(&pose).all(|(a, b)| a.to_affine().abs_diff_eq(b.to_affine(), 1e-4)), "{root_scale}");
        assert_near(def.parts[def.find("left thigh").unwrap()].radius, 0.078, 0.005);
    }
}

#[test]
fn motors_hold_an_animated_pose_against_gravity() {
    let (skeleton, mut targets) = (Skeleton::mannequin(), Vec::new());
    let def = fitted(&skeleton);
    def.parts_from_pose(&skeleton, &bent_pose(&skeleton), &Transform::IDENTITY, &mut targets).unwrap();
    let [strong, limp] = [1.0, 0.0].map(|strength| {
        let mut world = RigidWorld::default();
        let ragdoll = world.add_ragdoll(&def, &def.rest_parts(Vec3::ZERO), Vec3::ZERO).unwrap();
        world.set_motion(world.ragdoll_bodies(ragdoll).unwrap()[0], Motion::Kinematic).unwrap();
        for _ in 0..90 {
            world.drive_ragdoll(ragdoll, &targets, strength).unwrap();
            run(&mut world, 1);
        }
        parts_of(&world, ragdoll)
            .iter()
            .zip(&targets)
            .map(|(part, target)| part.position.distance(target.position))
            .fold(0.0, f32::max)
    });
    assert!(strong < 0.03 && limp > 0.25, "{strong} {limp}");
}

#[test]
fn the_blend_back_starts_at_the_ragdoll_and_takes_its_time() {
    let skeleton = Skeleton::mannequin();
    let (knee, mut blend) = (skeleton.find("calf_l").unwrap(), RagdollBlend::new(&bent_pose(&skeleton)));
    let angles = [(); 37].map(|()| {
        let mut pose = skeleton.rest().clone();
        blend.apply(DT, &mut pose).unwrap();
        math::log(pose[knee].rotation).x
    });
    assert!(angles[0] > 0.99 && angles.is_sorted_by(|a, b| a >= b) && angles[36] == 0.0 && blend.is_done());
    assert_near(angles[17], 0.5, 0.01);
}

#[test]
fn the_first_of_the_best_providers_is_picked() {
    let world = RigidWorld::default();
    assert_eq!((best_ragdoll_provider(&[&world, &world]), best_ragdoll_provider(&[])), (Some(0), None));
}
