//! A step in which nothing breaks takes no memory.

use crate::coupling::add_cube;
use crate::models::{block, vase};
use crate::stage::Stage;
use crate::structures::build;
use kke::prelude::*;
use kke::rigid::RigidWorld;
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
    static BYTES: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[expect(unsafe_code, reason = "an allocator is an unsafe trait")]
// SAFETY: both calls go to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        BYTES.set(BYTES.get() + layout.size());
        // SAFETY: as above.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(block, layout) }
    }
}

/// All the bytes that some work asks for, whether it keeps them or not.
pub fn bytes_taken(work: impl FnOnce()) -> usize {
    let before = BYTES.get();
    kke::core::parallel::alone(work);
    BYTES.get() - before
}

/// Builds a scene, lets it settle, and counts the allocations of the next 100 steps.
fn assert_steady(sleep: bool, build: fn(&mut Stage<RigidWorld>)) -> World {
    let mut stage = Stage::<RigidWorld>::new();
    let (rigid, soft) = (stage.rigid_settings().with_sleep(sleep), stage.soft_settings().with_sleep(sleep));
    stage.set_rigid_settings(rigid).and(stage.set_soft_settings(soft)).unwrap();
    build(&mut stage);
    let mut world = World::clone(&stage);
    // One thread, so that all the work is on the thread that counts.
    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| {
        (0..300).for_each(|_| world.step(stage.dt).unwrap());
        let settled = ALLOCATIONS.get();
        (0..100).for_each(|_| world.step(stage.dt).unwrap());
        assert!(settled > 0);
        assert_eq!(ALLOCATIONS.get() - settled, 0);
    });
    assert_eq!(world.stats().awake_bodies == 0, sleep);
    world
}

/// Whole props, one under a load, a structure, rubble and debris.
fn props(stage: &mut Stage<RigidWorld>) {
    stage.set_budgets(Budgets::new().with_debris_size(0.12).with_debris_lifetime(f32::INFINITY)).unwrap();
    build(stage, [[0, 0], [0, 1]]);
    stage.place(&vase(Kind::Metal), [3.0, 0.0, 0.0]);
    stage.place(&block(Kind::Wood, [0.5; 3]), [5.0, 0.0, 0.0]);
    stage.add_body(&BodyDef::new(Shape::cuboid([0.2; 3])).with_mass(300.0).with_transform([5.0, 0.7, 0.0])).unwrap();
    let slab = stage.place(&block(Kind::Stone, [0.6, 0.08, 0.6]), [7.0, 0.0, 0.0]);
    stage.shatter(slab).unwrap();
}

/// On the ground, on a prop and under one.
fn deformables(stage: &mut Stage<RigidWorld>) {
    let wood = block(Kind::Wood, [0.4; 3]);
    add_cube(stage, Material::JELLY, 0.3, [0.0, 0.15, 4.0]);
    stage.place(&wood, [2.0, 0.0, 4.0]);
    add_cube(stage, Material::RUBBER, 0.3, [2.0, 0.55, 4.0]);
    add_cube(stage, Material::RUBBER, 0.5, [4.0, 0.25, 4.0]);
    stage.place(&wood, [4.0, 0.5, 4.0]);
}

#[test]
fn a_steady_step_with_props_allocates_nothing() {
    let world = assert_steady(false, props);
    assert!(world.pieces().count() > 10 && !world.debris().is_empty());
}

#[test]
fn a_steady_step_with_props_and_deformables_allocates_nothing() {
    assert!(assert_steady(false, deformables).coupling_stats().pushes >= 2);
}

#[test]
fn a_steady_step_with_rope_and_cloth_allocates_nothing() {
    assert_steady(false, |stage| {
        let sheet = ClothDef::new(TriMesh::grid([0.5; 2], [10; 2]).unwrap()).with_transform([0.0, 0.4, 0.0]);
        stage.add_cloth(&sheet.with_ties([Tie::at([-0.5, 0.9, 0.0])]).with_self_collision(true)).unwrap();
        stage.add_rope(&RopeDef::between(Tie::at([3.0, 2.0, 0.0]), Tie::at([5.0, 2.0, 0.0]), 0.5)).unwrap();
        stage.set_wind(Wind::new([5.0, 0.0, 3.0])).unwrap();
    });
}

#[test]
fn a_step_in_which_everything_sleeps_allocates_nothing() {
    assert_steady(true, |stage| {
        props(stage);
        deformables(stage);
    });
}
