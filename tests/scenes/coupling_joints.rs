//! Deformables on rigid bodies that joints hold.

use crate::coupling::add_cube;
use crate::stage::{GRAVITY, Host, Stage, Sweep};
use kke::bridge::RapierHost;
use kke::bridge::rapier3d::prelude as game;
use kke::core::{LockedAxes, SoftBodyId};
use kke::prelude::*;
use kke::rigid::{JointDef, Motor, RigidWorld};

on_every_host!(a_deformable_rests_on_a_tray_whose_axes_are_locked, the_floor_under_a_light_tray_feels_all_of_its_load);

const CORNERS: [[f32; 3]; 4] = [[-0.3, 0.0, -0.3], [0.3, 0.0, -0.3], [-0.3, 0.0, 0.3], [0.3, 0.0, 0.3]];

fn tray() -> BodyDef {
    BodyDef::new(Shape::cuboid([0.3, 0.02, 0.3])).with_mass(3.0)
}

/// A rubber cube of 0.3 m on the tray.
fn load<H: Host>(stage: &mut Stage<H>, mass: f32) -> SoftBodyId {
    add_cube(stage, Material::RUBBER.with_young(mass * 1e5).with_density(mass / 0.027), 0.3, [0.0, 0.17, 0.0])
}

/// How far a cube and its tray may be from their places, in metres.
const ALLOWED: f32 = 0.015;

/// Runs for three seconds. Returns the widest gap or overlap between cube and tray, and how far the tray has sunk.
fn carry<H: Host>(stage: &mut Stage<H>, tray: BodyId, cube: SoftBodyId) -> (f32, f32) {
    let gap = |_| {
        stage.tick();
        let frame = stage.state(tray).unwrap().transform;
        let heights = stage.soft_body(cube).unwrap().positions().map(|point| frame.local_point(point).y - 0.02);
        heights.fold(f32::MAX, f32::min).abs()
    };
    ((0..180).map(gap).fold(0.0, f32::max), -stage.position(tray).y)
}

#[test]
fn joints_of_every_kind_carry_a_deformable() {
    type Build = fn([BodyId; 2], f32) -> Vec<JointDef>;
    fn ends(corner: [f32; 3]) -> [Vec3; 2] {
        [Vec3::from(corner) + Vec3::Y, corner.into()]
    }
    let cases: [(&str, f32, Build); 8] = [
        ("rods", 0.0, |pair, _| CORNERS.map(|at| JointDef::distance(pair, ends(at))).into()),
        ("ropes", 0.0, |pair, _| CORNERS.map(|at| JointDef::distance(pair, ends(at)).with_limit([0.0, 1.0])).into()),
        ("a ball joint", 0.0, |pair, _| vec![JointDef::ball(pair, Vec3::Y, Vec3::Y)]),
        ("a weld", 0.0, |[hook, tray], _| vec![JointDef::fixed([tray, hook], Vec3::X * 0.3)]),
        ("a hinge at its limit", 0.0, |pair, _| {
            vec![JointDef::hinge(pair, Vec3::X * -0.3, Vec3::Z).with_limit([0.0, 1.0])]
        }),
        ("a slider at its limit", 0.0, |pair, _| {
            vec![JointDef::slider(pair, Vec3::ZERO, Vec3::Y).with_limit([0.0, 1.0])]
        }),
        ("a lift", -0.3, |pair, _| {
            vec![JointDef::slider(pair, Vec3::ZERO, Vec3::Y).with_motor(Motor::at_speed(0.1, 1e5))]
        }),
        ("springs", 0.05, |pair, weight| {
            CORNERS.map(|at| JointDef::spring(pair, ends(at), weight / 0.2, weight / 3.0)).into()
        }),
    ];
    let mut sweep = Sweep::default();
    for (name, sag, build) in cases {
        for mass in [3.0, 30.0, 150.0, 1000.0] {
            let (mut stage, weight) = (Stage::<RigidWorld>::empty(), (mass + 3.0) * GRAVITY);
            let pair = [stage.fix([0.0, 5.0, 0.0], [0.1; 3]), stage.add_body(&tray()).unwrap()];
            let joints = Vec::from_iter(build(pair, weight).iter().map(|joint| stage.add_joint(joint).unwrap()));
            let (cube, case) = (load(&mut stage, mass), format!("{mass} kg on {name}"));
            let (gap, sunk) = carry(&mut stage, pair[1], cube);
            sweep
                .check(gap.max((sunk - sag).abs()) < ALLOWED, format!("{case}: sunk by {sunk} m, with a gap of {gap}"));
            let force: f32 = joints.iter().map(|&joint| stage.joint_state(joint).unwrap().force.y.abs()).sum();
            sweep.check((force / weight - 1.0).abs() < 0.06, format!("{case}: the joints carry {force} of {weight} N"));
        }
    }
}

#[test]
fn rapiers_joints_carry_a_deformable() {
    type Build = fn(Vec3, f32) -> game::GenericJoint;
    let cases: [(&str, f32, Build); 3] = [
        ("ropes", 0.0, |at, _| game::RopeJointBuilder::new(1.0).local_anchor1(at).local_anchor2(at).into()),
        ("welds", 0.0, |at, _| game::FixedJointBuilder::new().local_anchor1(at - Vec3::Y).local_anchor2(at).into()),
        ("springs", 0.05, |at, weight| {
            game::SpringJointBuilder::new(1.0, weight / 0.2, weight / 3.0).local_anchor1(at).local_anchor2(at).into()
        }),
    ];
    let mut sweep = Sweep::default();
    for (name, sag, build) in cases {
        for mass in [3.0, 30.0, 150.0] {
            let mut stage = Stage::<RapierHost>::empty();
            let tray = stage.add_body(&tray()).unwrap();
            let world = stage.host_mut().world_mut();
            let hook = world.insert_body(game::RigidBodyBuilder::fixed().translation(Vec3::Y));
            for corner in CORNERS {
                let joint = build(corner.into(), (mass + 3.0) * GRAVITY);
                world.insert_impulse_joint(hook, RapierHost::body_handle(tray).unwrap(), joint);
            }
            let (cube, case) = (load(&mut stage, mass), format!("{mass} kg on {name}"));
            let (gap, sunk) = carry(&mut stage, tray, cube);
            sweep
                .check(gap.max((sunk - sag).abs()) < ALLOWED, format!("{case}: sunk by {sunk} m, with a gap of {gap}"));
            assert_eq!(stage.mass_properties(tray).unwrap().mass, 3.0);
        }
    }
}

fn a_deformable_rests_on_a_tray_whose_axes_are_locked<H: Host>() {
    let (mut stage, mut locks) = (Stage::<H>::empty(), LockedAxes::NONE);
    (locks.translation, locks.rotation) = ([false, true, false], [true, false, true]);
    let tray = stage.add_body(&tray().with_locked_axes(locks).with_transform([0.1, 0.0, 0.0])).unwrap();
    let cube = load(&mut stage, 30.0);
    let (gap, sunk) = carry(&mut stage, tray, cube);
    assert!(gap.max(sunk.abs()) < 1e-3, "{gap}, {sunk}");
}

fn the_floor_under_a_light_tray_feels_all_of_its_load<H: Host>() {
    let mut sweep = Sweep::default();
    for mass in [3.0, 30.0, 150.0, 1000.0] {
        let mut stage = Stage::<H>::empty();
        stage.fix([0.0, -1.02, 0.0], [9.0, 1.0, 9.0]);
        let tray = stage.add_body(&tray().with_reports_contacts(true).with_can_sleep(false)).unwrap();
        let cube = load(&mut stage, mass);
        let ((gap, sunk), mut contacts) = (carry(&mut stage, tray, cube), Vec::new());
        stage.host().contacts(&mut contacts);
        let force: f32 = contacts.iter().map(|contact| contact.onto(tray).impulse.y / stage.dt).sum();
        let holds = gap.max(sunk) < 5e-3 && (force / ((mass + 3.0) * GRAVITY) - 1.0).abs() < 0.06;
        sweep.check(holds, format!("{mass} kg: the floor bears {force} N; sunk by {sunk} m, with a gap of {gap}"));
    }
}

#[test]
fn a_joint_breaks_under_a_deformable_that_is_too_heavy_for_it() {
    for (mass, share) in [(30.0, 0.5), (30.0, 2.5), (600.0, 0.5), (600.0, 2.5)] {
        let mut stage = Stage::<RigidWorld>::empty();
        let pair = [stage.fix([0.0, 5.0, 0.0], [0.1; 3]), stage.add_body(&tray()).unwrap()];
        let weld = JointDef::fixed(pair, Vec3::ZERO).with_break_force(share * (mass + 3.0) * GRAVITY);
        let weld = stage.add_joint(&weld).unwrap();
        load(&mut stage, mass);
        stage.run(0.5);
        assert_eq!(stage.joint(weld).is_err(), share < 1.0, "{mass} kg on {share} of that");
        assert!(stage.velocity(pair[1]).length() < 1.2 * 0.5 * GRAVITY, "{}", stage.velocity(pair[1]));
    }
}

#[test]
fn a_cube_on_a_swing_has_the_period_of_a_pendulum() {
    let mut sweep = Sweep::default();
    for (mass, speed) in [(3.0, 0.3), (30.0, 0.1), (30.0, 0.3), (30.0, 1.5), (150.0, 0.3), (150.0, 1.0)] {
        let mut stage = Stage::<RigidWorld>::empty();
        let pair =
            [stage.fix([0.0, 5.0, 0.0], [0.1; 3]), stage.add_body(&tray().with_velocity(Vec3::X * speed)).unwrap()];
        for corner in CORNERS.map(Vec3::from) {
            stage.add_joint(&JointDef::distance(pair, [corner + Vec3::Y, corner])).unwrap();
        }
        let cube = load(&mut stage, mass);
        stage.soft_mut().set_velocity(cube, Vec3::X * speed).unwrap();
        let swing = Vec::from_iter((0..400).map(|_| (stage.tick(), stage.position(pair[1]).x).1));
        let passes = Vec::from_iter((1..400).filter(|&at| swing[at - 1] > 0.0 && swing[at] <= 0.0));
        let reach = speed / GRAVITY.sqrt();
        let expected = std::f32::consts::TAU / GRAVITY.sqrt() * (1.0 + reach * reach / 16.0);
        let period = passes.get(2).map_or(0.0, |third| (third - passes[0]) as f32 * stage.dt / 2.0);
        // The implicit step damps it.
        let left = swing[280..].iter().copied().fold(0.0, f32::max) / reach;
        let case = format!("{mass} kg at {speed} m/s: {period} s for {expected}, and {left} of the swing is left");
        sweep.check((period / expected - 1.0).abs() < 0.01 && (0.6..1.0).contains(&left), case);
    }
}
