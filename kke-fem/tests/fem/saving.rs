//! Saving at any step, and going on with the solver's caches or without them.

use crate::support::*;
use kke_core::format::load_without_caches;
use kke_core::{Assets, Material, PhysicsWorld, Rng, Shape, SimdLevel, Stored, Vec3};
use kke_fem::{AttachmentDef, Holder, ShapeDef, SoftAsset, SoftBody, SoftSettings, SoftWorld};
use std::sync::Arc;

fn without_caches<T: Stored>(value: &T) -> T {
    load_without_caches(&value.save().unwrap(), &Assets::new()).unwrap()
}

fn farthest_apart(a: &SoftBody, b: &SoftBody) -> f32 {
    a.positions().zip(b.positions()).map(|(a, b)| a.distance(b)).fold(0.0, f32::max)
}

#[test]
fn a_world_that_is_loaded_at_any_step_goes_on_bit_for_bit() {
    let (mut world, mut rng) = (busy_world(SimdLevel::Widest), Rng::new(20));
    let mut assets = Assets::new();
    world.bodies().for_each(|(id, body)| assets.insert(&id.index().to_string(), body.asset()).unwrap());
    let (mut loaded, mut bytes) = (world.clone(), Vec::new());
    for step in 0..40 {
        let (id, _) = world.bodies().nth(rng.below(15)).unwrap();
        let (push, point) = (rng.in_cube(), rng.in_cube());
        for world in [&mut world, &mut loaded] {
            world.apply_impulse_at(id, push, point).and(world.apply_force_at(id, push, -point)).unwrap();
        }
        loaded.save_with(&assets, &mut bytes).unwrap();
        loaded = SoftWorld::load_with(&bytes, &assets).unwrap();
        [&mut world, &mut loaded].into_iter().for_each(|world| run(world, 1));
        assert!(loaded.state_hash() == world.state_hash() && loaded.events() == world.events(), "step {step}");
    }
    assert!(world.bodies().count() > 16 && world.bodies().any(|(_, body)| body.has_yielded()));
}

#[test]
fn a_body_keeps_its_state_and_its_course_without_caches() {
    for seed in 0..40 {
        let mut rng = Rng::new(4000 + seed);
        let mut body = SoftBody::new(&random_body(&mut rng)).unwrap();
        for _ in 0..=rng.below(8) {
            body.step(DT, GRAVITY).unwrap();
            body.apply_impulse_at(rng.in_cube() * 0.2 * body.mass(), center(&body) + rng.in_cube()).unwrap();
        }
        let mut loaded = without_caches(&body);
        assert!(loaded.positions().eq(body.positions()) && loaded.velocities().eq(body.velocities()), "seed {seed}");
        for _ in 0..5 {
            body.step(DT, GRAVITY).and(loaded.step(DT, GRAVITY)).unwrap();
        }
        assert!(farthest_apart(&body, &loaded) < 1e-3, "seed {seed}: {}", farthest_apart(&body, &loaded));
    }
}

#[test]
fn a_lasting_bend_outlives_the_caches() {
    let mut bar = body(cantilever_def(0.02, [20, 1, 1], Material::STEEL));
    for step in 0..160 {
        let share = if step < 60 { step as f32 / 60.0 } else { 0.0 };
        tip_vertices(&bar).into_iter().for_each(|at| bar.apply_vertex_force(at, Vec3::Z * 170.0 * share).unwrap());
        bar.step(DT, Vec3::ZERO).unwrap();
    }
    let mut loaded = without_caches(&bar);
    (0..60).for_each(|_| loaded.step(DT, Vec3::ZERO).unwrap());
    assert!(tip(&bar).z > 0.05 && farthest_apart(&bar, &loaded) < 1e-4, "{}, {}", tip(&bar), tip(&loaded));
}

#[test]
fn stacks_and_chains_keep_their_height_without_caches() {
    // A heavy load on soft blocks is where the solver converges slowest, so its impulses are estimated least well.
    for (young, load, tolerance) in
        [(5e5, 1.0, 2e-4), (1e7, 1.0, 2e-5), (2e11, 1.0, 2e-5), (1e9, 100.0, 3e-4), (1e7, 50.0, 6e-3)]
    {
        let mut world = world_with(&ground());
        world.set_settings(SoftSettings::new().with_sleep(false)).unwrap();
        let block = asset(block_def([0.3; 3], [2; 3], elastic(young)).with_damping(0.02));
        [0.15, 0.45, 0.75].into_iter().for_each(|height| _ = add(&mut world, &block, [0.0, height, 0.0]));
        let weight = ShapeDef::new(Shape::cuboid([0.15; 3])).with_mass(27.0 * load).with_transform([0.0, 1.05, 0.0]);
        world.add_shape(&weight).unwrap();
        let mut holder = Holder::World;
        for top in [3.0, 2.7, 2.4] {
            let id = add(&mut world, &block, [2.0, top - 0.15, 0.0]);
            world
                .add_attachment(&AttachmentDef::new(id, holder, [2.0, top, 0.0]).with_strength(1.8 * 81.0 * G))
                .unwrap();
            holder = Holder::Body(id);
        }
        run(&mut world, 150);
        let (mut loaded, mut worst) = (without_caches(&world), 0.0_f32);
        for _ in 0..20 {
            [&mut world, &mut loaded].into_iter().for_each(|world| run(world, 1));
            assert_eq!(loaded.events(), []);
            let sunk = world.bodies().zip(loaded.bodies()).map(|(a, b)| (center(a.1).y - center(b.1).y).abs());
            worst = sunk.fold(worst, f32::max);
        }
        println!("E = {young:e} under {load} times its mass: {worst} m");
        assert!(worst < tolerance);
    }
}

#[test]
fn sleepers_and_handles_outlive_the_caches() {
    let (mut world, block) = (SoftWorld::default(), cube(0.3, 2, elastic(1e7)));
    let [gone, floor] = [(); 2].map(|()| world.add_shape(&ground()).unwrap());
    world.remove_shape(gone).unwrap();
    let [low, high] = [0.15, 0.45].map(|height| add(&mut world, &block, [0.0, height, 0.0]));
    run_to_sleep(&mut world, 100);
    let mut loaded = without_caches(&world);
    run(&mut loaded, 5);
    assert!(loaded.awake_bodies().len() == 0 && loaded.shape(gone).is_err());
    assert_eq!(loaded.clone().add_shape(&ground()), world.add_shape(&ground()));
    loaded.wake(low).unwrap();
    assert!(!loaded.is_asleep(high).unwrap());
    run_to_sleep(&mut loaded, 60);
    assert!(farthest_apart(loaded.body(high).unwrap(), world.body(high).unwrap()) < 1e-3);
    loaded.remove_shape(floor).and(loaded.step(DT)).unwrap();
    assert_eq!(loaded.awake_bodies().len(), 2);
}

#[test]
fn an_asset_keeps_its_id_through_a_file_and_differs_from_any_other() {
    use kke_core::Asset;
    let def = block_def([0.3; 3], [1; 3], elastic(1e7));
    let others =
        [def.clone().with_pins([0]), def.clone().with_damping(0.1), def.clone().with_materials([elastic(2e7)])];
    let original = asset(def);
    assert_eq!(Arc::new(SoftAsset::load(&original.save().unwrap()).unwrap()).asset_id(), original.asset_id());
    assert!(others.into_iter().all(|other| asset(other).asset_id() != original.asset_id()));
    assert_eq!(original.asset_id().to_bits(), 8_860_669_461_823_151_333, "files hold the id, so it must never change");
}
