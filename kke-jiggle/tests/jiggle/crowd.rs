//! A crowd is its characters, on any number of threads and at any SIMD level, and allocates nothing.

use crate::support::*;
use kke_core::SimdLevel;
use kke_jiggle::*;

const COUNT: usize = 301;

fn def() -> RigDef {
    let collider = Collider::sphere([0.0, 0.85, -0.5], 0.1).on_bone(0);
    chain_with(JiggleSettings::DEFAULT).with_zone(ZoneDef::new(0, Vec3::Y, 0.1)).with_collider(collider)
}

/// Some stand and fall asleep, some jog, and some are teleported now and then.
fn placement(character: usize, frame: usize) -> Placement {
    let jogged = jog(frame as f32 * FRAME * (1.0 + character as f32 * 1e-3));
    Placement::new([Vec3::ZERO, jogged, jogged + Vec3::X * (frame / 40 * 5) as f32][character % 3])
}

fn advance(crowd: &mut Crowd, frames: std::ops::Range<usize>) -> (Vec<BoneTransform>, CrowdReport) {
    let animated = tail().rest().repeat(crowd.len());
    let (mut jiggled, mut report) = (animated.clone(), CrowdReport::default());
    for frame in frames {
        let placements: Vec<Placement> = (0..crowd.len()).map(|character| placement(character, frame)).collect();
        report = crowd.update(&animated, &mut jiggled, &placements, &Surroundings::new(), FRAME).unwrap();
    }
    (jiggled, report)
}

#[test]
fn each_character_gets_what_a_rig_of_its_own_would() {
    let mut crowd = Crowd::new(&tail(), &def(), COUNT).unwrap();
    let (poses, report) = advance(&mut crowd, 0..190);
    assert_eq!((report.awake, report.refused), (200, 0));
    for character in [0, 1, 2, 131, 299, 300] {
        let mut actor = Actor::new(tail(), &def());
        (0..190).for_each(|frame| actor.try_frame(placement(character, frame), FRAME).unwrap());
        assert_eq!(poses[5 * character..][..5], *actor.jiggled);
        assert!(crowd.state(character).unwrap().zones().eq(actor.rig.state().zones()));
    }
}

#[test]
fn threads_simd_levels_and_snapshots_do_not_change_the_result() {
    let hash = |threads: usize, level: SimdLevel, restore: bool| {
        let mut crowd = Crowd::new(&tail(), &def(), COUNT).unwrap();
        crowd.set_simd(level);
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            advance(&mut crowd, 0..30);
            let mut crowd = if restore { crowd.clone() } else { crowd };
            (advance(&mut crowd, 30..60).0, crowd.state_hash())
        })
    };
    let reference = hash(1, SimdLevel::Widest, false);
    assert!(reference == hash(2, SimdLevel::Widest, true) && reference == hash(1, SimdLevel::Baseline, false));
}

#[test]
fn one_bad_character_leaves_the_others_alone() {
    let mut crowd = Crowd::new(&tail(), &def(), 8).unwrap();
    advance(&mut crowd, 0..60);
    let (expected, _) = advance(&mut crowd.clone(), 60..61);
    let mut poses = tail().rest().repeat(8);
    poses[5].translation = Vec3::NAN;
    let placements: Vec<Placement> = (0..8).map(|character| placement(character, 60)).collect();
    let report = crowd.update_in_place(&mut poses, &placements, &Surroundings::new(), FRAME).unwrap();
    assert!(report.refused == 1 && crowd.state(1).unwrap().was_refused());
    assert!(poses[..5] == expected[..5] && poses[10..] == expected[10..] && poses[6..10] == tail().rest()[1..]);
}

#[test]
fn resizing_keeps_those_who_stay_and_starts_newcomers_afresh() {
    let mut crowd = Crowd::new(&tail(), &chain_with(JiggleSettings::DEFAULT), 8).unwrap();
    advance(&mut crowd, 0..60);
    let (expected, _) = advance(&mut crowd.clone(), 60..61);
    crowd.resize(2).unwrap();
    crowd.resize(200).unwrap();
    let (poses, _) = advance(&mut crowd, 60..61);
    assert!(poses[..10] == expected[..10] && poses[10..] == tail().rest().repeat(198));
}

#[test]
fn a_steady_frame_allocates_nothing() {
    let mut crowd = Crowd::new(&tail(), &def(), COUNT).unwrap();
    let (animated, mut placements) = (tail().rest().repeat(COUNT), vec![Placement::default(); COUNT]);
    let (mut jiggled, mut skin, ground) = (animated.clone(), [Vec3::Y; 10], [Collider::plane(Vec3::ZERO, Vec3::Y)]);
    let (mut world, jelly) = jelly_world(|def| def);
    for at in 0..10 {
        world.add_ball(Ball::new([0.03 * at as f32 - 0.15, 0.6 + 0.2 * at as f32, 0.0], 0.06, 0.2).unwrap());
    }
    let mut mesh = JellyMesh::rounded(world.jelly(jelly).unwrap(), 0.05, 1).unwrap();
    let mut frame = |frame: usize| {
        placements.iter_mut().enumerate().for_each(|(character, place)| *place = placement(character, frame));
        crowd
            .update(&animated, &mut jiggled, &placements, &Surroundings::new().with_colliders(&ground), FRAME)
            .unwrap();
        apply_zones(crowd.state(1).unwrap().zones(), &mut skin);
        world.step(FRAME).unwrap();
        mesh.update(world.jelly(jelly).unwrap(), world.alpha()).unwrap();
    };
    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| {
        frame(0);
        assert_eq!(allocation_counter::measure(|| (1..120).for_each(&mut frame)).count_total, 0);
    });
}
