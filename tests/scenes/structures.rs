//! Props that hold each other up.

use crate::models::{footing, wall};
use crate::stage::{GRAVITY, Host, Stage, center};
use kke::bridge::{BondStress, JoinDef, PieceState};
use kke::prelude::*;

on_every_host!(
    a_structure_stands_with_nothing_awake,
    what_loses_its_path_to_an_anchor_falls_within_six_steps,
    an_overhang_fails_near_the_length_that_beam_theory_gives,
    a_long_beam_held_at_one_end_snaps_under_its_own_weight,
    an_overloaded_support_is_crushed,
    a_blast_at_the_foot_brings_a_tower_down,
    the_stress_in_each_joint_of_a_tower_is_that_of_the_weight_above_it,
    a_prop_shows_stress_while_it_stands_and_none_while_it_falls,
);

/// Wall sections of 1 x 1 m at these grid places, joined, with those on the ground anchored.
pub fn build<H: Host>(stage: &mut Stage<H>, places: impl IntoIterator<Item = [usize; 2]>) -> Vec<PropId> {
    let section = wall(1.0, 1.0);
    let add = |[x, y]: [usize; 2]| {
        let def = PropDef::new(section.clone()).with_transform([x as f32, y as f32, 0.0]).with_arm_after(0.0);
        stage.add_prop(&if y == 0 { def.with_anchors(footing()) } else { def }).unwrap()
    };
    let props: Vec<_> = places.into_iter().map(add).collect();
    assert!(stage.join_props(&props, &JoinDef::default()).unwrap() >= props.len() - 1);
    props
}

fn all_held<H: Host>(stage: &Stage<H>) -> bool {
    stage.pieces().all(|piece| piece.state() == PieceState::Held)
}

fn a_structure_stands_with_nothing_awake<H: Host>() {
    let mut stage = Stage::<H>::new();
    build(&mut stage, (0..24).map(|index| [index % 4, index / 4]));
    stage.run(0.5);
    assert!(stage.is_at_rest() && all_held(&stage) && stage.pieces().count() == 24);
}

fn what_loses_its_path_to_an_anchor_falls_within_six_steps<H: Host>() {
    let mut stage = Stage::<H>::new();
    let props = build(&mut stage, [[0, 0], [1, 0], [0, 1], [1, 1], [0, 2], [1, 2]]);
    stage.remove_props(&props[..1]).unwrap();
    stage.run(0.5);
    assert!(all_held(&stage));
    stage.remove_props(&props[1..2]).unwrap();
    stage.run(0.1);
    assert!(stage.pieces().all(|piece| stage.velocity(piece.body().unwrap()).y < -0.3));
}

fn an_overhang_fails_near_the_length_that_beam_theory_gives<H: Host>() {
    // The mortar under a 1 m wide support fails in tension when 3ρgL² reaches its strength.
    let critical = (0.25 * Material::STONE.strength / (3.0 * 2500.0 * GRAVITY)).sqrt();
    for (length, fails) in [((0.7 * critical) as usize, false), ((1.4 * critical).ceil() as usize, true)] {
        let mut stage = Stage::<H>::new();
        build(&mut stage, [[0, 0], [0, 1]].into_iter().chain((0..=length).map(|x| [x, 2])));
        stage.run(0.5);
        assert_eq!(!all_held(&stage), fails, "{length} m, where theory gives {critical}");
    }
}

fn a_long_beam_held_at_one_end_snaps_under_its_own_weight<H: Host>() {
    let critical = (Material::STONE.strength * 0.3 / (3.0 * 2500.0 * GRAVITY)).sqrt();
    for (share, fails) in [(0.9, false), (1.4, true)] {
        let mut stage = Stage::<H>::new();
        let root = [Aabb::new([-1.0; 3], [0.01, 1.0, 1.0])];
        stage
            .add_prop(&PropDef::new(wall(share * critical, 0.3)).with_transform([0.0, 3.0, 0.0]).with_anchors(root))
            .unwrap();
        stage.run(0.5);
        assert_eq!(!all_held(&stage), fails, "{share} of {critical} m");
    }
}

fn an_overloaded_support_is_crushed<H: Host>() {
    for (tonnes, fails) in [(20.0, false), (400.0, true)] {
        let mut stage = Stage::<H>::new();
        let load = BakeOptions::new(Kind::Stone).with_mass(tonnes * 1000.0).with_toughness(100.0);
        let load = crate::models::baked(&crate::models::slab([-0.35, 0.0, -0.5], [0.65, 1.0, 0.5]), load);
        let support = stage.add_prop(&PropDef::new(wall(0.3, 1.0)).with_anchors(footing())).unwrap();
        let load = stage.place(&load, Vec3::Y);
        stage.join_props(&[support, load], &JoinDef::default()).unwrap();
        stage.run(0.5);
        assert_eq!(stage.count(support) > 1, fails, "under {tonnes} t");
    }
}

fn a_blast_at_the_foot_brings_a_tower_down<H: Host>() {
    let mut stage = Stage::<H>::new();
    build(&mut stage, (0..10).map(|index| [index % 2, index / 2]));
    stage.blast(&Blast::new([1.0, 0.8, -0.4], 1.8, 25.0)).unwrap();
    stage.run(5.0);
    assert!(stage.pieces().all(|piece| center(&piece).y < 3.5));
    assert!(stage.pieces().filter(|piece| piece.state() == PieceState::Held).all(|piece| center(&piece).y < 1.0));
}

fn bond_stresses<H: Host>(stage: &Stage<H>) -> Vec<BondStress> {
    let mut bonds = Vec::new();
    stage.bond_stresses(stage.dt, &mut bonds).unwrap();
    bonds
}

fn the_stress_in_each_joint_of_a_tower_is_that_of_the_weight_above_it<H: Host>() {
    let mut stage = Stage::<H>::new();
    build(&mut stage, (0..5).map(|level| [0, level]));
    stage.run(0.5);
    let mut joints = bond_stresses(&stage);
    joints.retain(|joint| joint.utilization > 0.0);
    joints.sort_by(|a, b| b.ends[0].y.total_cmp(&a.ends[0].y));
    assert_eq!(joints.len(), 4);
    for (joint, sections_above) in joints.iter().zip([1.0, 2.0, 3.0, 4.0]) {
        crate::stage::assert_near(joint.utilization, sections_above * joints[0].utilization, 0.1);
    }
}

fn a_prop_shows_stress_while_it_stands_and_none_while_it_falls<H: Host>() {
    let worst_after = |height: f32, seconds: f32| {
        let mut stage = Stage::<H>::new();
        stage.place(&wall(1.0, 1.0), [0.0, height, 0.0]);
        stage.run(seconds);
        bond_stresses(&stage).iter().map(|bond| bond.utilization).reduce(f32::max).unwrap()
    };
    let falling = worst_after(50.0, 0.2);
    for standing in [worst_after(0.0, 0.2), worst_after(0.0, 3.0)] {
        assert!(100.0 * falling < standing && standing < 0.1, "{falling} while it falls, {standing} while it stands");
    }
}
