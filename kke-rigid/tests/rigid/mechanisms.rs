use crate::support::*;
use kke_core::Stored;

const FREE: [f32; 2] = [f32::NEG_INFINITY, f32::INFINITY];

#[test]
fn a_pulley_accelerates_as_atwoods_machine_does_and_its_rope_goes_slack() {
    for (masses, ratio) in [([1.0, 3.0], 1.0), ([10.0, 10.0], 2.0), ([1.0, 1000.0], 1.0), ([5.0, 10.0], 2.0)] {
        let (mut world, places) = (RigidWorld::default(), [Vec3::NEG_X, Vec3::X]);
        let bodies = [0, 1].map(|side| add(&mut world, ball(0.1, places[side]).with_mass(masses[side])));
        let joint = world
            .add_joint(&JointDef::pulley(bodies, places, places.map(|place| place + Vec3::Y * 9.0), ratio))
            .unwrap();
        world.shift_origin([3.0, 2.0, 1.0]).unwrap();
        let mut world = RigidWorld::load(&world.save().unwrap()).unwrap();
        run(&mut world, 24);
        let falling = G * (masses[1] - ratio * masses[0]) / (masses[1] + ratio * ratio * masses[0]);
        assert_near(velocity(&world, bodies[1]).y, -0.4 * falling, 0.01);
        assert_near(velocity(&world, bodies[0]).y, 0.4 * falling * ratio, 0.01);
        let state = world.joint_state(joint).unwrap();
        assert_near(state.position, 9.0 + 9.0 * ratio, 1e-3);
        assert_near(state.force.y, masses[1] * (G - falling), 0.01 * masses[1] * (G - falling));

        bodies.into_iter().for_each(|body| world.set_velocity(body, Vec3::Y * 3.0).unwrap());
        run(&mut world, 12);
        bodies.into_iter().for_each(|body| assert_near(velocity(&world, body).y, 3.0 - 0.2 * G, 1e-3));
    }
}

#[test]
fn gears_share_a_torque_by_their_inertias_and_do_not_slip() {
    for ratio in [1.0, 3.0, -0.25] {
        let mut world = weightless();
        let frame = add(&mut world, slab([0.01; 3], Vec3::Z * 5.0));
        let wheels = [Vec3::ZERO, Vec3::X * 2.0].map(|at| {
            let wheel = add(&mut world, BodyDef::new(Shape::cylinder(0.05, 0.5)).with_transform(at).with_mass(8.0));
            (wheel, world.add_joint(&JointDef::hinge([frame, wheel], at, Vec3::Y)).unwrap())
        });
        world.add_joint(&JointDef::gear(wheels.map(|wheel| wheel.0), [Vec3::Y; 2], ratio)).unwrap();
        let turn = |world: &mut RigidWorld, steps: usize| {
            (0..steps).for_each(|_| world.apply_torque(wheels[0].0, Vec3::Y * 5.0).and(world.step(DT)).unwrap());
        };
        turn(&mut world, 60);
        let spins = wheels.map(|wheel| world.velocity(wheel.0).unwrap().angular.y);
        assert_near(spins[0], 5.0 / (1.0 + ratio * ratio), 1e-3);
        assert_near(spins[1], -ratio * spins[0], 1e-3);

        world.set_motor(wheels[1].1, Some(Motor::at_speed(0.0, 1e3))).unwrap();
        turn(&mut world, 600);
        let [first, second] = wheels.map(|wheel| world.joint_state(wheel.1).unwrap().position);
        let slip = if ratio.abs() < 1.0 { first + second / ratio } else { ratio * first + second };
        assert_near((0.5 * slip).sin(), 0.0, 2e-3);
    }
}

#[test]
fn a_six_axis_joint_stops_each_axis_at_its_range_and_locks_the_others() {
    let frame = Transform::new(Vec3::ZERO, math::exp(Vec3::new(0.3, -0.8, 0.5)));
    for (axis, side) in (0..6).flat_map(|axis| [(axis, 0), (axis, 1)]) {
        for range in [[-0.4, 0.9], FREE] {
            let mut world = weightless();
            let bodies =
                [add(&mut world, slab([0.01; 3], Vec3::ZERO)), add(&mut world, cube(0.3, frame).with_mass(10.0))];
            let mut ranges = [[[0.0; 2]; 3]; 2];
            ranges[axis / 3][axis % 3] = range;
            let def = JointDef::six_axis(bodies, frame).with_travel_ranges(ranges[0]).with_turn_ranges(ranges[1]);
            let (joint, sign) = (world.add_joint(&def).unwrap(), [-1.0, 1.0][side]);
            for _ in 0..60 {
                world.apply_force(bodies[1], frame.vector(Vec3::splat(sign * 30.0))).unwrap();
                world.apply_torque(bodies[1], frame.vector(Vec3::splat(sign * 1.8))).unwrap();
                run(&mut world, 1);
            }
            let state = world.joint_state(joint).unwrap();
            let found = [
                state.frames[0].local_point(state.frames[1].position).to_array(),
                [state.position, state.swing[0], state.swing[1]],
            ];
            for (at, &found) in found.as_flattened().iter().enumerate() {
                let (expected, tolerance) =
                    if at == axis { ((sign * 1.506_f32).clamp(range[0], range[1]), 5e-3) } else { (0.0, 1e-3) };
                assert!((found - expected).abs() < tolerance, "axis {axis} in {range:?}: {at} is at {found}");
            }
        }
    }
}

/// A 10 kg cube, off its anchor by `reach`, on a six-axis joint with the axes free that have a motor. It is saved and loaded.
fn motored(motors: [Option<Motor>; 6], reach: f32) -> (RigidWorld, JointId) {
    let mut world = RigidWorld::new(RigidSettings::new().with_gravity(Vec3::ZERO)).unwrap();
    let frame = Transform::new(Vec3::ZERO, math::exp(Vec3::new(0.3, -0.8, 0.5)));
    let defs = [slab([0.01; 3], Vec3::ZERO), cube(0.3, Vec3::new(0.6, 0.0, 0.8) * reach).with_mass(10.0)];
    let [travel, turn] = [0, 3].map(|first| [0, 1, 2].map(|axis| motors[first + axis]));
    let ranges = |motors: [Option<Motor>; 3]| motors.map(|motor| motor.map_or([0.0; 2], |_| FREE));
    let def = JointDef::six_axis(defs.map(|def| add(&mut world, def)), frame);
    let def = def.with_travel_ranges(ranges(travel)).with_turn_ranges(ranges(turn));
    let joint = world.add_joint(&def.with_travel_motors(travel).with_turn_motors(turn)).unwrap();
    (RigidWorld::load(&world.save().unwrap()).unwrap(), joint)
}

fn six_positions(world: &RigidWorld, joint: JointId) -> Vec<f32> {
    let state = world.joint_state(joint).unwrap();
    [state.travel().to_array(), [state.position, state.swing[0], state.swing[1]]].concat()
}

fn only(axis: usize, motor: Motor) -> [Option<Motor>; 6] {
    std::array::from_fn(|at| (at == axis).then_some(motor))
}

#[test]
fn each_motor_of_a_six_axis_joint_is_critically_damped_about_the_joint() {
    for axis in 0..6 {
        for (reach, hertz) in [(0.0, 2.0), (0.45, 1.0), (1.5, 0.5)] {
            let (mut world, joint) = motored(only(axis, Motor::to_position(1.2, hertz)), reach);
            for step in 1..=240 {
                run(&mut world, 1);
                let phase = std::f32::consts::TAU * hertz * DT * step as f32;
                assert_near(six_positions(&world, joint)[axis], 1.2 * (1.0 - (1.0 + phase) * (-phase).exp()), 0.025);
            }
            settle(&mut world, 120);
            assert_near(six_positions(&world, joint)[axis], 1.2, 1e-3);
        }
    }
}

#[test]
fn six_motors_reach_a_pose_together() {
    let targets = [0.5, -1.0, 0.2, -2.5, 0.6, -0.4];
    for reach in [0.0, 0.45, 1.5] {
        let (mut world, joint) = motored(targets.map(|target| Some(Motor::to_position(target, 1.0))), reach);
        settle(&mut world, 600);
        six_positions(&world, joint)
            .into_iter()
            .zip(targets)
            .for_each(|(found, target)| assert_near(found, target, 2e-3));
    }
}

#[test]
fn a_six_axis_motor_keeps_a_slow_speed_awake_and_gives_no_more_than_its_force() {
    for axis in 0..6 {
        let (mut world, joint) = motored(only(axis, Motor::at_speed(0.003, 1e3)), 0.45);
        run(&mut world, 600);
        assert_near(six_positions(&world, joint)[axis], 0.03, 5e-4);

        // 6 N on 10 kg, or 0.36 N·m on 0.6 kg·m².
        let (mut world, joint) = motored(only(axis, Motor::at_speed(-9.0, if axis < 3 { 6.0 } else { 0.36 })), 0.0);
        run(&mut world, 60);
        assert_near(six_positions(&world, joint)[axis], -0.3, 5e-3);
    }
}

#[test]
fn a_filter_lets_one_pair_pass_until_it_is_removed() {
    let mut world = with_ground();
    let shelf = add(&mut world, slab([2.0, 0.05, 2.0], Vec3::Y));
    let [ghost, other] = [0.0, 1.0].map(|x| add(&mut world, cube(0.2, [x, 1.3, 0.0])));
    settle(&mut world, 90);
    let filter = world.add_joint(&JointDef::filter([shelf, ghost])).unwrap();
    settle(&mut world, 120);
    assert!(position(&world, ghost).y < 0.21 && position(&world, other).y > 1.24);
    world.remove_joint(filter).and(world.set_transform(ghost, Vec3::Y * 1.3)).unwrap();
    settle(&mut world, 90);
    assert!(position(&world, ghost).y > 1.24);
}

#[test]
fn ranges_and_ratios_that_mean_nothing_are_refused() {
    let bodies = [BodyId::from_bits(0), BodyId::from_bits(1)];
    let six_axis = JointDef::six_axis(bodies, Vec3::ZERO);
    for def in [
        six_axis.with_travel_ranges([[1.0, 0.0]; 3]),
        six_axis.with_travel_ranges([[f32::INFINITY; 2]; 3]),
        six_axis.with_turn_ranges([[0.0, 4.0]; 3]),
        six_axis.with_turn_ranges([[f32::NAN, f32::INFINITY]; 3]),
        six_axis.with_turn_motors([None, Some(Motor::at_speed(f32::NAN, 1.0)), None]),
        JointDef::gear(bodies, [Vec3::X; 2], 0.0),
        JointDef::pulley(bodies, [Vec3::X; 2], [Vec3::Y; 2], -1.0),
    ] {
        assert!(matches!(def.validate(), Err(Error::OutOfRange { .. } | Error::NotFinite { .. })), "{def:?}");
    }
}
