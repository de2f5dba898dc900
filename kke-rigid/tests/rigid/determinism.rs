use crate::support::*;
use kke_core::{SimdLevel, Skeleton};

/// Large enough for two regions, with every kind of shape and joints across the cut.
fn busy_world(simd: SimdLevel) -> RigidWorld {
    let mut world = RigidWorld::new(RigidSettings::new().with_simd(simd)).unwrap();
    add(&mut world, BodyDef::fixed(tiled_mesh(1.0)).with_reports_contacts(true));
    for x in [-3.0, -1.0, 1.0, 3.0] {
        pour(&mut world, Vec3::X * x, 175, |rng| random_shape(rng, 0.14));
        let def = RagdollDef::fit(&Skeleton::mannequin(), &RagdollFit::new()).unwrap();
        world.add_ragdoll(&def, &def.rest_parts([x, 3.2, 0.0]), Vec3::NEG_Y).unwrap();
    }
    world
}

fn history(mut world: RigidWorld, steps: usize) -> Vec<(u64, Vec<RigidEvent>)> {
    let step = |_| {
        run(&mut world, 1);
        (world.state_hash(), world.events().to_vec())
    };
    (0..steps).map(step).collect()
}

#[test]
fn threads_and_simd_levels_change_no_bit_and_no_event() {
    let [first, others @ ..] =
        [(1, SimdLevel::Widest), (3, SimdLevel::Widest), (1, SimdLevel::Baseline)].map(|(threads, simd)| {
            rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap()
                .install(|| history(busy_world(simd), 60))
        });
    assert!(others.iter().all(|other| *other == first) && first.iter().any(|(_, events)| events.len() > 5));
}

#[test]
fn a_clone_continues_as_its_original() {
    fn is_shareable(_: &(impl Send + Sync)) {}
    let mut world = busy_world(SimdLevel::Widest);
    run(&mut world, 40);
    is_shareable(&world);
    assert!(history(world.clone(), 20) == history(world, 20));
}
