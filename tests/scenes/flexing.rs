//! Props that bend before they break.

use crate::models::{self, block};
use crate::stage::{GRAVITY, Host, Stage, Sweep, assert_near};
use kke::prelude::*;
use kke::rigid::{JointDef, JointId, RigidWorld};

on_every_host!(
    a_plank_sags_as_beam_theory_says_and_straightens_again,
    a_plank_comes_to_rest_under_any_load_that_it_bears,
    a_plank_snaps_under_too_much,
    a_wooden_pole_sways_when_hit_and_comes_back,
);

const SPAN: f32 = 2.0;
const SECTION: [f32; 2] = [0.2, 0.03];

fn loaded_plank<H: Host>(newtons: f32) -> (Stage<H>, PropId, BodyId) {
    let mut stage = Stage::<H>::new();
    for x in [-1.1, 1.1] {
        stage.fix([x, 0.5, 0.0], [0.1, 0.5, 0.5]);
    }
    let prop = stage.place(&block(Kind::Wood, [2.3, SECTION[1], SECTION[0]]), Vec3::Y);
    let weight = BodyDef::new(Shape::cuboid([0.06, 0.06, 0.1])).with_mass(newtons / GRAVITY);
    let weight = stage.add_body(&weight.with_transform([0.0, 1.061 + SECTION[1], 0.0])).unwrap();
    (stage, prop, weight)
}

/// The vertices to draw, in the world.
fn drawn<H: Host>(stage: &Stage<H>, prop: PropId) -> Vec<Vec3> {
    let (piece, mut positions) = (stage.heaviest(prop), Vec::new());
    stage.flexed_mesh(piece.id(), &mut positions, &mut Vec::new()).unwrap();
    positions.into_iter().map(|point| piece.transform().point(point)).collect()
}

fn a_plank_sags_as_beam_theory_says_and_straightens_again<H: Host>() {
    let (mut stage, prop, weight) = loaded_plank::<H>(700.0);
    stage.run(4.0);
    let sag = 700.0 * SPAN.powi(3) / (4.0 * Material::WOOD.young * SECTION[0] * SECTION[1].powi(3));
    assert_eq!(stage.count(prop), 1);
    assert_near(1.06 + SECTION[1] - stage.position(weight).y, sag, 0.07);
    assert_near(1.0 - drawn(&stage, prop).iter().map(|point| point.y).fold(f32::MAX, f32::min), sag, 0.07);
    assert!(stage.run_until(4.0, |stage| stage.is_at_rest() && stage.flexed_pieces().count() == 0));

    stage.remove_body(weight).unwrap();
    stage.run(4.0);
    assert_eq!(stage.soft_bodies().count(), 0);
    assert!(drawn(&stage, prop).iter().all(|point| (0.995..1.04).contains(&point.y)));
}

fn a_plank_comes_to_rest_under_any_load_that_it_bears<H: Host>() {
    for newtons in (250_u16..=800).step_by(50) {
        let (mut stage, ..) = loaded_plank::<H>(newtons.into());
        stage.run(0.2);
        assert!(stage.run_until(3.0, |stage| stage.is_at_rest()), "{newtons} N");
    }
}

fn a_plank_snaps_under_too_much<H: Host>() {
    let breaking = 2.0 * Material::WOOD.strength * SECTION[0] * SECTION[1].powi(2) / (3.0 * SPAN);
    let (mut stage, prop, weight) = loaded_plank::<H>(1.4 * breaking);
    assert!(stage.run_until(3.0, |stage| stage.count(prop) > 1));
    assert!(stage.position(weight).y < 1.0, "it did not sag first");
    stage.run(1.5);
    assert!(stage.position(weight).y < 0.5 && stage.soft_bodies().count() == 0);
}

fn a_wooden_pole_sways_when_hit_and_comes_back<H: Host>() {
    let mut stage = Stage::<H>::new();
    let prop = stage.place(&block(Kind::Wood, [0.1, 3.0, 0.1]), Vec3::ZERO);
    stage.tick();
    stage.throw(30.0, [-0.2, 2.6, 0.0], [1.6, 0.0, 0.0]);
    let lean = |stage: &Stage<H>| drawn(stage, prop).iter().map(|point| point.x).fold(0.0, f32::max) - 0.05;
    assert!(stage.run_until(1.0, |stage| lean(stage) > 0.015 && stage.flexed_pieces().count() == 1));
    stage.run(6.0);
    assert!(lean(&stage) < 0.005 && stage.soft_bodies().count() == 0);
}

/// The ways in which joints may hold a plank of [`SPAN`], whose underside is a metre up.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Mount {
    Ropes,
    /// To two posts that it is let into.
    Hinges,
    /// At one end.
    Weld,
}

fn jointed_plank(mount: Mount) -> (Stage<RigidWorld>, PropId, Vec<JointId>) {
    let mut stage = Stage::<RigidWorld>::new();
    let prop = stage.place(&block(Kind::Wood, [SPAN, SECTION[1], SECTION[0]]), Vec3::Y);
    let (plank, y) = (stage.heaviest(prop).body().unwrap(), 1.0 + 0.5 * SECTION[1]);
    let [left, right] = [-1.05, 1.05].map(|x| stage.fix([x, 1.0, 0.0], [0.08, 0.3, 0.3]));
    let beam = stage.fix([0.0, 3.0, 0.0], [0.1; 3]);
    let rope = |x: f32, z: f32| JointDef::distance([beam, plank], [[x, 2.5, z], [x, y, z]]).with_limit([0.0, 2.5 - y]);
    let hinge = JointDef::hinge([left, plank], [-1.0, y, 0.0], Vec3::Z);
    let defs = match mount {
        Mount::Ropes => vec![rope(-1.0, -0.1), rope(-1.0, 0.1), rope(1.0, -0.1), rope(1.0, 0.1)],
        Mount::Hinges => vec![hinge, JointDef::hinge([right, plank], [1.0, y, 0.0], Vec3::Z)],
        Mount::Weld => vec![JointDef::fixed([left, plank], [-1.0, y, 0.0])],
    };
    if mount != Mount::Hinges {
        stage.remove_body(right).unwrap();
    }
    if mount == Mount::Ropes {
        stage.remove_body(left).unwrap();
    }
    let joints = defs.iter().map(|def| stage.add_joint(def).unwrap()).collect();
    (stage, prop, joints)
}

fn lowest(stage: &Stage<RigidWorld>, prop: PropId) -> f32 {
    drawn(stage, prop).iter().map(|point| point.y).fold(f32::MAX, f32::min)
}

/// Of the plank, in N·m².
fn rigidity() -> f32 {
    Material::WOOD.young * SECTION[0] * SECTION[1].powi(3) / 12.0
}

#[test]
fn a_jointed_plank_sags_as_beam_theory_says_and_its_joints_carry_the_load() {
    let mut sweep = Sweep::default();
    let cases = [(Mount::Ropes, [500.0, 900.0]), (Mount::Hinges, [500.0, 600.0]), (Mount::Weld, [200.0, 300.0])];
    for (mount, newtons) in cases.into_iter().flat_map(|(mount, loads)| loads.map(|load| (mount, load))) {
        for rate in [30.0, 60.0, 120.0] {
            let (mut stage, prop, joints) = jointed_plank(mount);
            stage.dt = 1.0 / rate;
            let (plank, own) = (stage.heaviest(prop).body().unwrap(), stage.total_mass() * GRAVITY);
            let (x, sag) = match mount {
                Mount::Weld => (0.9, newtons * 1.9 * 1.9 * (3.0 * SPAN - 1.9) / 6.0 + own * SPAN.powi(3) / 8.0),
                _ => (0.0, (newtons + 0.625 * own) * SPAN.powi(3) / 48.0),
            };
            let weight = stage.add_box(newtons / GRAVITY, [0.06, 0.06, 0.1], [x, 1.061 + SECTION[1], 0.0]);
            let sleeps = stage.run_until(if mount == Mount::Weld { 20.0 } else { 6.0 }, |stage| stage.is_at_rest());
            // Little damps the sway of a plank on ropes, or anything at a high rate.
            let must_sleep = rate == 60.0 && mount != Mount::Ropes;
            let rests = sleeps || !must_sleep && stage.velocity(weight).length() < 0.05;
            let share = (1.0 - lowest(&stage, prop)) / (sag / rigidity());
            let held =
                joints.iter().map(|&joint| stage.joint_state(joint).unwrap().force.y).sum::<f32>() / (newtons + own);
            stage.remove_body(weight).unwrap();
            stage.run(4.0);
            // A cantilever goes on sagging under its own weight.
            let is_rigid = stage.soft_bodies().count() == 0 && stage.joints_of(plank).unwrap().count() == joints.len();
            let recovers = if mount == Mount::Weld { lowest(&stage, prop) > 0.97 } else { is_rigid };
            sweep.check(
                rests && (share - 1.0).abs() < 0.15 && (held - 1.0).abs() < 0.05 && recovers && !stage.has_given(prop),
                format!("{mount:?}, {newtons} N, {rate} Hz: {share} of the sag, {held} held, {rests} {recovers}"),
            );
        }
    }
}

#[test]
fn a_load_that_hangs_from_a_plank_bends_it_and_sinks_with_it() {
    for mount in [Mount::Ropes, Mount::Hinges] {
        let (mut stage, prop, _) = jointed_plank(mount);
        let (plank, lamp) = (stage.heaviest(prop).body().unwrap(), stage.add_box(55.0, [0.1; 3], [0.0, 0.4, 0.0]));
        stage.add_joint(&JointDef::distance([plank, lamp], [[0.0, 1.0, 0.0], [0.0, 0.5, 0.0]])).unwrap();
        assert!(stage.run_until(12.0, |stage| stage.is_at_rest()), "{mount:?}");
        let sag = (55.0 + 0.625 * stage.total_mass()) * GRAVITY * SPAN.powi(3) / (48.0 * rigidity());
        assert_near(1.0 - lowest(&stage, prop), sag, 0.15);
        assert_near(0.4 - stage.position(lamp).y, sag, 0.15);
    }
}

#[test]
fn a_bridge_of_hinged_planks_bends_under_a_load_that_drops_on_it_and_holds() {
    let mut sweep = Sweep::default();
    for (mass, height) in [(70.0, 0.0), (70.0, 0.1), (100.0, 0.05)] {
        let mut stage = Stage::<RigidWorld>::new();
        let [left, right] = [-3.0, 3.0].map(|x| stage.fix([x, 3.0, 0.0], [0.05; 3]));
        let (plank, y) = (block(Kind::Wood, [SPAN, SECTION[1], 0.3]), 1.0 + 0.5 * SECTION[1]);
        let props = [-2.0, 0.0, 2.0].map(|x| stage.place(&plank, [x, 1.0, 0.0]));
        let planks = props.map(|prop| stage.heaviest(prop).body().unwrap());
        for (at, x) in [(0, -1.0), (1, 1.0)] {
            stage.add_joint(&JointDef::hinge([planks[at], planks[at + 1]], [x, y, 0.0], Vec3::Z)).unwrap();
        }
        for (beam, plank, x) in [(left, 0, -3.0), (left, 0, -1.0), (right, 2, 1.0), (right, 2, 3.0)] {
            for z in [-0.15, 0.15] {
                let rope = JointDef::distance([beam, planks[plank]], [[x, 3.0, z], [x, y, z]]);
                stage.add_joint(&rope.with_limit([0.0, 3.0 - y])).unwrap();
            }
        }
        stage.run(0.5);
        let load = stage.add_box(mass, [0.1; 3], [0.0, 1.101 + SECTION[1] + height, 0.0]);
        stage.run(5.0);
        let sag = mass * GRAVITY * SPAN.powi(3) / (48.0 * rigidity() * 0.3 / SECTION[0]);
        let share = (1.1 + SECTION[1] - stage.position(load).y) / sag;
        let holds = props.iter().all(|&prop| !stage.has_given(prop));
        sweep.check(holds && (0.9..1.4).contains(&share), format!("{mass} kg from {height} m: {share} of the sag"));
    }
}

#[test]
fn a_plank_sags_on_rapiers_joints_too() {
    use kke::bridge::RapierHost;
    use kke::bridge::rapier3d::prelude::{RevoluteJointBuilder, RigidBodyBuilder};
    let mut sweep = Sweep::default();
    for newtons in [500.0, 800.0] {
        let mut stage = Stage::<RapierHost>::new();
        let prop = stage.place(&block(Kind::Wood, [SPAN, SECTION[1], SECTION[0]]), Vec3::Y);
        let plank = RapierHost::body_handle(stage.heaviest(prop).body().unwrap()).unwrap();
        for anchor in [-1.0, 1.0].map(|x| Vec3::new(x, 0.5 * SECTION[1], 0.0)) {
            let game = stage.host_mut().world_mut();
            let post = game.insert_body(RigidBodyBuilder::fixed().translation(anchor + Vec3::Y));
            game.insert_impulse_joint(post, plank, RevoluteJointBuilder::new(Vec3::Z).local_anchor2(anchor));
        }
        let weight = stage.add_box(newtons / GRAVITY, [0.06, 0.06, 0.1], [0.0, 1.061 + SECTION[1], 0.0]);
        stage.run(4.0);
        let sag = (newtons + 0.625 * stage.total_mass() * GRAVITY) * SPAN.powi(3) / (48.0 * rigidity());
        let share = (1.06 + SECTION[1] - stage.position(weight).y) / sag;
        sweep.check((share - 1.0).abs() < 0.2, format!("{newtons} N: {share} of the sag"));
    }
}

#[test]
fn a_sagging_plank_is_saved_whole_and_falls_when_its_ropes_are_cut() {
    for seconds in [0.5, 8.0] {
        let (mut stage, prop, joints) = jointed_plank(Mount::Ropes);
        stage.add_box(50.0, [0.06, 0.06, 0.1], [0.0, 1.061 + SECTION[1], 0.0]);
        stage.run(seconds);
        let mut loaded = <World>::load(&stage.save().unwrap()).unwrap();
        assert!(stage.soft_bodies().count() == 1 && lowest(&stage, prop) > 0.9);
        for world in [&mut *stage, &mut loaded] {
            joints.iter().for_each(|&joint| world.remove_joint(joint).unwrap());
            (0..240).for_each(|_| world.step(1.0 / 60.0).unwrap());
        }
        assert!(lowest(&stage, prop) < 0.02 && stage.state_hash() == loaded.state_hash());
    }
}

#[test]
fn a_jointed_plank_snaps_under_too_much_and_its_halves_stay_on_their_joints() {
    for mount in [Mount::Ropes, Mount::Hinges] {
        let (mut stage, prop, joints) = jointed_plank(mount);
        let breaking = 2.0 * Material::WOOD.strength * SECTION[0] * SECTION[1].powi(2) / (3.0 * SPAN);
        let weight = stage.add_box(1.6 * breaking / GRAVITY, [0.06, 0.06, 0.1], [0.0, 1.061 + SECTION[1], 0.0]);
        stage.run(3.0);
        assert!(stage.count(prop) > 1 && stage.position(weight).y < 0.5 && stage.soft_bodies().count() == 0);
        assert!(joints.iter().all(|&joint| stage.piece_of(stage.joint(joint).unwrap().bodies[1]).is_some()));
    }
}

#[test]
fn a_joint_stays_with_the_piece_that_it_was_on() {
    let mut stage = Stage::<RigidWorld>::new();
    let prop = stage.place(&models::block(Kind::Stone, [2.0, 0.3, 0.3]), [0.0, 3.0, 0.0]);
    let (hook, beam) = (stage.fix([0.9, 4.0, 0.0], [0.05; 3]), stage.heaviest(prop).body().unwrap());
    stage.add_joint(&JointDef::ball([hook, beam], [0.9, 3.15, 0.0], Vec3::Y)).unwrap();
    stage.shatter(prop).unwrap();
    stage.run(2.0);
    let hanging: Vec<_> = stage.pieces().filter(|piece| crate::stage::center(piece).y > 2.0).collect();
    assert!(hanging.len() == 1 && hanging[0].mass_properties().center.x > 0.7);
}
