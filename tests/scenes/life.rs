//! Placing, losing, restoring and removing props, and refusing bad input.

use crate::models::{block, vase};
use crate::stage::{Host, Stage};
use kke::bridge::{Field, JoinDef};
use kke::core::{Error, SimdLevel};
use kke::fem::SoftSettings;
use kke::prelude::*;
use kke::rigid::{RigidSettings, RigidWorld};
use std::sync::Arc;

on_every_host!(
    a_sunk_prop_is_lifted_and_one_under_a_shelf_is_not,
    a_prop_is_armed_once_it_settles,
    instances_share_their_assets_mesh,
    restoring_and_removing_leave_no_bodies_behind,
    props_that_fall_out_or_lose_their_body_are_listed,
    a_prop_whose_pieces_are_all_removed_is_lost,
    new_groups_reach_present_and_later_pieces,
    bad_input_is_named_and_changes_nothing,
    shifting_the_origin_moves_everything_alike,
);

fn a_sunk_prop_is_lifted_and_one_under_a_shelf_is_not<H: Host>() {
    let mut stage = Stage::<H>::new();
    stage.fix([5.0, 0.3, 0.45], [1.0, 0.02, 0.25]);
    let sunk = stage.place(&block(Kind::Stone, [0.6; 3]), [0.0, -0.2, 0.0]);
    let shelved = stage.place(&crate::models::table(), [5.0, 0.0, 0.0]);
    assert!(stage.heaviest(shelved).transform().position.y.abs() < 0.001);
    stage.remove_props(&[shelved]).unwrap();
    for _ in 0..60 {
        stage.tick();
        assert!(stage.heaviest(sunk).transform().position.length() < 0.01);
    }
}

fn a_prop_is_armed_once_it_settles<H: Host>() {
    let mut stage = Stage::<H>::new();
    let [unarmed, timed_out] = [(0.0, 2.0), (3.0, 0.2)].map(|(x, arm_after)| {
        stage
            .add_prop(&PropDef::new(vase(Kind::Glass)).with_transform([x, 1.5, 0.0]).with_arm_after(arm_after))
            .unwrap()
    });
    stage.run(1.5);
    assert!(stage.count(unarmed) == 1 && stage.count(timed_out) > 1);
}

fn instances_share_their_assets_mesh<H: Host>() {
    let asset = std::thread::spawn(|| vase(Kind::Ceramic)).join().unwrap();
    let mut stage = Stage::<H>::new();
    (0..50).for_each(|index| _ = stage.place(&asset, [index as f32, 0.0, 0.0]));
    assert_eq!(stage.pieces().filter(|piece| Arc::ptr_eq(piece.mesh(), asset.mesh())).count(), 50);
    stage.clear_props();
    assert_eq!(Arc::strong_count(&asset), 1);
}

fn restoring_and_removing_leave_no_bodies_behind<H: Host>() {
    let mut stage = Stage::<H>::new();
    let prop = stage.place(&block(Kind::Stone, [0.8; 3]), [1.0, 0.0, 0.0]);
    stage.shatter(prop).unwrap();
    stage.run(0.3);
    let shard = stage.heaviest(prop).id();
    stage.restore_prop(prop).unwrap();
    assert_eq!((stage.count(prop), stage.stats().bodies), (1, 2));
    assert!(stage.heaviest(prop).transform().position.abs_diff_eq(Vec3::X, 1e-3));
    assert_eq!(stage.piece(shard).err(), Some(Error::StaleHandle { what: "piece" }));
    stage.remove_props(&[prop, prop]).unwrap();
    assert_eq!((stage.pieces().count(), stage.stats().bodies), (0, 1));
    assert_eq!(stage.restore_prop(prop), Err(Error::StaleHandle { what: "prop" }));
}

fn props_that_fall_out_or_lose_their_body_are_listed<H: Host>() {
    let mut stage = Stage::<H>::new();
    let [_, taken, fallen] = [0.0, 2.0, 200.0].map(|x| stage.place(&vase(Kind::Ceramic), [x, 0.0, 0.0]));
    let body = stage.heaviest(taken).body().unwrap();
    stage.remove_body(body).unwrap();
    stage.run(12.0);
    assert_eq!(stage.lost_props(), [taken, fallen]);
    assert!(stage.log.contains(&Event::PropLost(fallen)));
    stage.restore_prop(taken).unwrap();
    assert_eq!((stage.lost_props(), stage.count(taken)), (&[fallen][..], 1));
}

fn a_prop_whose_pieces_are_all_removed_is_lost<H: Host>() {
    let mut stage = Stage::<H>::new();
    let prop = stage.place(&block(Kind::Stone, [0.8; 3]), [0.0; 3]);
    stage.shatter(prop).unwrap();
    for (piece, body) in Vec::from_iter(stage.pieces().map(|piece| (piece.id(), piece.body()))) {
        assert!(stage.lost_props().is_empty());
        stage.remove_piece(piece).unwrap();
        assert!(body.is_none_or(|body| stage.host().state(body).is_err()));
        assert!(matches!(stage.remove_piece(piece), Err(Error::StaleHandle { .. })));
    }
    assert_eq!(stage.lost_props(), [prop]);
}

fn new_groups_reach_present_and_later_pieces<H: Host>() {
    let mut stage = Stage::<H>::new();
    let prop = stage.place(&block(Kind::Stone, [0.8; 3]), [0.0; 3]);
    stage.set_prop_groups(prop, Groups::NONE).unwrap();
    stage.shatter(prop).unwrap();
    stage.run(1.0);
    assert!(stage.pieces().filter(|piece| piece.body().is_some()).all(|piece| piece.transform().position.y < -2.0));
}

fn bad_input_is_named_and_changes_nothing<H: Host>() {
    let mut stage = Stage::<H>::new();
    let def = PropDef::new(vase(Kind::Ceramic));
    let prop = stage.add_prop(&def).unwrap();
    stage.tick();
    let (piece, before) = (stage.heaviest(prop).id(), stage.state_hash());
    let stale = PropId::from_bits(99);
    let refusals = [
        (stage.add_prop(&def.clone().with_transform(Vec3::NAN)).err(), "position"),
        (stage.add_prop(&def.clone().with_velocity(Vec3::INFINITY)).err(), "velocity"),
        (stage.add_prop(&def.with_anchors([Aabb::new(Vec3::ONE, Vec3::ZERO)])).err(), "anchor"),
        (stage.damage(piece, &Damage::new(Vec3::ZERO, Vec3::ZERO, 1.0)).err(), "direction"),
        (stage.damage(piece, &Damage::new(Vec3::ZERO, Vec3::X, f32::NAN)).err(), "energy"),
        (stage.blast(&Blast::new(Vec3::ZERO, -1.0, 1.0)).err(), "radius"),
        (stage.step(-0.1).err(), "time step"),
        (stage.remove_props(&[prop, stale]).err(), "stale"),
        (stage.join_props(&[prop], &JoinDef::default().with_gap(f32::NAN)).err(), "gap"),
        (stage.apply_field(&Field::sphere(Vec3::ZERO, 0.0)).err(), "size"),
        (stage.set_budgets(Budgets::default().with_breaks_per_step(0)).err(), "breaks per step"),
        (stage.shift_origin(Vec3::NAN).err(), "offset"),
    ];
    for (error, cause) in refusals {
        assert!(
            error.as_ref().is_some_and(|error| error.to_string().contains(cause)),
            "{error:?} does not name {cause}"
        );
    }
    assert_eq!((stage.state_hash(), stage.props().count()), (before, 1));
}

fn shifting_the_origin_moves_everything_alike<H: Host>() {
    let mut stage = Stage::<H>::new();
    stage.set_budgets(Budgets::default().with_debris_size(0.15)).unwrap();
    let prop = stage.place(&vase(Kind::Glass), [0.0, 1.5, 0.0]);
    stage.run(0.7);
    assert!(!stage.debris().is_empty());
    let offset = Vec3::new(64.0, 8.0, -32.0);
    let before: Vec<_> = stage.pieces().map(|piece| piece.transform().position).collect();
    stage.shift_origin(offset).unwrap();
    assert!(
        stage.pieces().zip(before).all(|(piece, was)| (piece.transform().position + offset).abs_diff_eq(was, 1e-4))
    );
    stage.restore_prop(prop).unwrap();
    assert_eq!(stage.heaviest(prop).transform().position, Vec3::Y * 1.5 - offset);
}

fn busy_scene(level: SimdLevel) -> Stage<RigidWorld> {
    let mut stage = Stage::on(RigidWorld::new(RigidSettings::default().with_simd(level)).unwrap());
    stage.soft_mut().set_settings(SoftSettings::default().with_simd(level)).unwrap();
    stage.fix([0.0, -1.0, 0.0], [100.0, 1.0, 100.0]);
    crate::coupling::add_cube(&mut stage, Material::RUBBER, 0.4, [1.0, 0.5, 0.0]);
    for (index, kind) in Kind::ALL.iter().cycle().take(10).enumerate() {
        stage.place(&vase(*kind), [index as f32 * 0.3, 1.0 + index as f32 * 0.5, 0.0]);
    }
    stage.place(&block(Kind::Stone, [0.4, 2.0, 0.6]), [4.0, 0.0, 0.0]);
    stage.throw(80.0, [4.0, 1.3, -8.0], [0.0, 2.0, 20.0]);
    stage
}

#[test]
fn threads_and_simd_level_change_no_bit_and_no_event() {
    let run = |threads: usize, level: SimdLevel| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let mut stage = busy_scene(level);
            stage.run(2.0);
            (stage.state_hash(), stage.log)
        })
    };
    let reference = run(1, SimdLevel::Widest);
    assert!(reference.1.len() > 100);
    assert!(run(2, SimdLevel::Widest) == reference && run(8, SimdLevel::Baseline) == reference);
}

#[test]
fn a_clone_taken_in_the_middle_of_a_break_continues_identically() {
    let mut stage = busy_scene(SimdLevel::Widest);
    stage.set_budgets(Budgets::default().with_breaks_per_step(1)).unwrap();
    for _ in 0..4 {
        assert!(stage.run_until(2.0, |stage| stage.events().iter().any(|event| matches!(event, Event::Broke(_)))));
        let (mut ahead, mut twin) = (stage.clone(), stage.clone());
        ahead.run(0.5);
        twin.run(0.5);
        let mut original = std::mem::replace(&mut stage, twin);
        original.run(0.5);
        assert!(original.state_hash() == ahead.state_hash() && original.log == ahead.log);
        stage.throw(20.0, [0.0, 0.2, 0.0], [25.0, 0.0, 0.0]);
        stage.place(&vase(Kind::Ceramic), [-3.0, 1.5, 0.0]);
    }
}

#[test]
fn worlds_can_cross_threads() {
    fn shareable<T: Send + Sync>(world: T) -> T {
        world
    }
    assert!(std::thread::spawn(|| shareable(World::new())).join().unwrap().is_at_rest());
}
