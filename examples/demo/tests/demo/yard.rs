use kke::World;
use kke::bridge::{Event, PieceState};
use kke::core::SimdLevel;
use kke::fem::SoftSettings;
use kke::fracture::Kind;
use kke::rigid::{RigidSettings, RigidWorld};
use kke_demo::stage::Stage;
use kke_demo::yard;

use crate::support::Folder;

/// Long enough for every ball to have struck, and for the pieces to have landed.
const BUSY_STEPS: usize = 130;

/// The state and the events of each step.
fn history(stage: &mut Stage, steps: usize) -> Vec<(u64, Vec<Event>)> {
    let step = |_| {
        stage.step().unwrap();
        (stage.world.state_hash(), stage.world.events().to_vec())
    };
    (0..steps).map(step).collect()
}

fn first_difference<T: PartialEq>(a: &[T], b: &[T]) -> Option<usize> {
    a.iter().zip(b).position(|(a, b)| a != b)
}

#[test]
fn threads_and_simd_level_change_nothing() {
    let run = |threads: usize, simd: SimdLevel| {
        let mut world = World::with_host(RigidWorld::new(RigidSettings::new().with_simd(simd)).unwrap());
        world.soft_mut().set_settings(SoftSettings::default().with_simd(simd)).unwrap();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| history(&mut yard::build(world, 1).unwrap(), BUSY_STEPS))
    };
    let reference = run(1, SimdLevel::Widest);
    assert_eq!(first_difference(&reference, &run(2, SimdLevel::Widest)), None, "the step at which two threads differ");
    assert_eq!(first_difference(&reference, &run(1, SimdLevel::Baseline)), None, "the step at which SSE2 differs");
}

#[test]
fn a_clone_from_the_middle_of_a_break_goes_on_alike() {
    let mut stage = yard::build(World::new(), 1).unwrap();
    let is_breaking = |events: &[Event]| events.iter().any(|event| matches!(event, Event::Broke(_)));
    assert!((0..BUSY_STEPS).any(|_| is_breaking(&history(&mut stage, 1)[0].1)));
    let mut clone = stage.clone();
    let original = history(&mut stage, 60);
    assert!(original.iter().any(|(_, events)| is_breaking(events)));
    assert_eq!(first_difference(&original, &history(&mut clone, 60)), None);
}

#[test]
fn each_kind_gives_to_its_ball_and_not_before() {
    let mut stage = yard::build(World::new(), 1).unwrap();
    let mass = |stage: &Stage| stage.world.pieces().map(|piece| piece.mass_properties().mass).sum::<f32>();
    let mass_before = mass(&stage);
    history(&mut stage, 45);
    assert_eq!(stage.world.pieces().count(), stage.world.props().count());
    history(&mut stage, 200);

    let of_kind = |kind: Kind| stage.world.pieces().filter(move |piece| piece.kind() == kind);
    for (kind, least) in [(Kind::Stone, 5), (Kind::Wood, 15), (Kind::Glass, 10), (Kind::Ceramic, 8)] {
        assert!(of_kind(kind).count() >= least, "{kind:?} is in {} pieces", of_kind(kind).count());
    }
    assert!(of_kind(Kind::Metal).count() == 1 && of_kind(Kind::Metal).all(|drum| drum.dent() > 0.01));
    assert!((mass(&stage) / mass_before - 1.0).abs() < 0.01);

    let height = |body| {
        let (state, mass) =
            (stage.world.host().state(body).unwrap(), stage.world.host().mass_properties(body).unwrap());
        state.transform.point(mass.center).y
    };
    let loose_shards = of_kind(Kind::Glass).filter(|shard| shard.state() == PieceState::Free);
    assert!(
        loose_shards.filter_map(|shard| shard.body()).any(|shard| (0.58..0.8).contains(&height(shard))),
        "crates carry shards"
    );
}

#[test]
fn no_arguments_run_the_yard_and_say_what_was_written() {
    let folder = Folder::new("yard");
    let output = folder.run(&[]);
    assert!(output.status.success());
    for name in ["replay.glb", "frames.png", "summary.json"] {
        assert!(String::from_utf8_lossy(&output.stdout).contains(name) && folder.0.join("out").join(name).exists());
    }
    let summary = folder.summary();
    assert!(summary["state_hash"].is_string() && summary["asleep_at_s"].is_number(), "{summary}");
    assert!(summary["step_worst_us"].as_f64().unwrap() >= summary["step_mean_us"].as_f64().unwrap());
}
