//! Everyday handling breaks nothing.

use crate::models::{self, block, vase};
use crate::stage::{GRAVITY, Stage, Sweep, center};
use kke::prelude::*;
use kke::rigid::RigidWorld;
use std::sync::Arc;

fn furniture() -> [(&'static str, Arc<Breakable>); 4] {
    [
        ("table", models::table()),
        ("chair", models::chair()),
        ("fence", models::fence(Kind::Wood)),
        ("crate", models::crate_of(1.0)),
    ]
}

/// Whether it gives when it falls `height` metres, turned by `tilt` radians.
pub fn gives_in_a_drop(asset: &Arc<Breakable>, height: f32, tilt: f32) -> bool {
    let mut stage = Stage::<RigidWorld>::new();
    let turn = Quat::from_axis_angle(Vec3::new(0.6, 0.0, 0.8), tilt);
    let lowest = (turn * asset.collider().support(turn.inverse() * Vec3::NEG_Y)).y;
    let def = PropDef::new(asset.clone()).with_transform(Transform::new([0.0, 0.002 - lowest, 0.0], turn));
    let def = def.with_velocity([0.0, -(2.0 * GRAVITY * height).sqrt(), 0.0]).with_allow_toppling(true);
    let prop = stage.add_prop(&def.with_arm_after(0.0)).unwrap();
    stage.run(1.5);
    stage.has_given(prop)
}

#[test]
fn furniture_survives_a_drop_and_tipping_over_but_not_a_fall_from_a_roof() {
    let mut sweep = Sweep::default();
    for (name, asset) in furniture() {
        for (height, tilt, gives) in [
            (0.05, 0.0, false),
            (0.5, 0.0, false),
            (0.5, 0.3, false),
            (0.0, 0.9, false),
            (6.0, 0.0, true),
            (8.0, 0.4, true),
        ] {
            sweep.check(gives_in_a_drop(&asset, height, tilt) == gives, format!("{name} from {height} m at {tilt}"));
        }
    }
}

#[test]
fn crockery_survives_being_set_down_but_not_a_fall_from_a_table() {
    let mut sweep = Sweep::default();
    let bottle = models::turned(&[[0.0, 0.0], [0.04, 0.0], [0.04, 0.18], [0.014, 0.24], [0.014, 0.3], [0.0, 0.3]]);
    let bottle = models::baked(&bottle, BakeOptions::new(Kind::Glass).with_name("bottle"));
    for (name, asset) in [("vase", vase(Kind::Ceramic)), ("glass vase", vase(Kind::Glass)), ("bottle", bottle)] {
        for (height, tilt, gives) in [(0.03, 0.0, false), (0.08, 0.1, false), (0.9, 0.0, true), (1.5, 1.0, true)] {
            sweep.check(gives_in_a_drop(&asset, height, tilt) == gives, format!("{name} from {height} m at {tilt}"));
        }
    }
}

#[test]
fn walking_into_furniture_breaks_none_even_against_a_wall() {
    let mut sweep = Sweep::default();
    for (name, asset) in furniture() {
        for (speed, has_wall) in [(1.5, false), (1.5, true), (5.0, true)] {
            let mut stage = Stage::<RigidWorld>::new();
            let prop = stage.place(&asset, Vec3::ZERO);
            has_wall.then(|| stage.fix([asset.bounds().max.x + 0.7, 1.0, 0.0], [0.5, 1.0, 3.0]));
            let mut walker = stage.add_character(&CharacterDef::new([asset.bounds().min.x - 0.6, 0.0, 0.1])).unwrap();
            for _ in 0..120 {
                stage.move_character(&mut walker, Vec3::X * speed, 1.0 / 60.0).unwrap();
                stage.tick();
            }
            sweep.check(
                !stage.has_given(prop),
                format!("{name} at {speed} m/s, wall {has_wall}: {} pieces", stage.count(prop)),
            );
        }
    }
}

#[test]
fn furniture_bears_a_person() {
    let mut sweep = Sweep::default();
    for (name, asset, top) in
        [("table", models::table(), 0.73), ("chair", models::chair(), 0.46), ("crate", models::crate_of(1.0), 1.0)]
    {
        for (mass, gives) in [(100.0, false), (20e3, true)] {
            let mut stage = Stage::<RigidWorld>::new();
            let prop = stage.place(&asset, Vec3::ZERO);
            stage.add_box(mass, [0.15; 3], [0.02, top + 0.151, 0.0]);
            stage.run(1.0);
            sweep.check(stage.has_given(prop) == gives, format!("{name} under {mass} kg"));
        }
    }
}

#[test]
fn props_that_are_placed_overlapping_stand() {
    let mut sweep = Sweep::default();
    for (name, asset) in [("fence", models::fence(Kind::Wood)), ("wall", block(Kind::Stone, [0.4, 1.0, 2.0]))] {
        for overlap in [0.005, 0.03, 0.1] {
            let mut stage = Stage::<RigidWorld>::new();
            let at = |number: usize| [0.0, 0.0, number as f32 * (2.0 - overlap)];
            let props = [0, 1, 2, 3, 4]
                .map(|number| stage.add_prop(&PropDef::new(asset.clone()).with_transform(at(number))).unwrap());
            stage.run(3.0);
            let lowest = stage.pieces().map(|piece| center(&piece).y).fold(f32::MAX, f32::min);
            let stands =
                lowest > 0.9 * asset.mass_properties().center.y && !props.iter().any(|&prop| stage.has_given(prop));
            sweep.check(
                stands,
                format!("{name} by {overlap} m: {} pieces, the lowest at {lowest}", stage.pieces().count()),
            );
        }
    }
}

#[test]
fn a_plank_on_ropes_holds_a_load_that_drops_on_it() {
    let mut sweep = Sweep::default();
    for (mass, height) in [(20.0, 0.5), (80.0, 0.1), (80.0, 0.3)] {
        let mut stage = Stage::<RigidWorld>::new();
        let prop = stage.place(&block(Kind::Wood, [1.6, 0.04, 0.3]), [0.0, 2.0, 0.0]);
        let (plank, beam) = (stage.heaviest(prop).body().unwrap(), stage.fix([0.0, 4.0, 0.0], [0.1; 3]));
        for [x, z] in [[-0.75, -0.13], [-0.75, 0.13], [0.75, -0.13], [0.75, 0.13]] {
            stage
                .add_joint(&JointDef::distance([beam, plank], [[x, 3.5, z], [x, 2.04, z]]).with_limit([0.0, 1.46]))
                .unwrap();
        }
        stage.run(1.0);
        let load = stage.add_box(mass, [0.12; 3], [0.0, 2.16 + height, 0.0]);
        stage.run(2.0);
        sweep.check(
            !stage.has_given(prop) && stage.position(load).y > 2.05,
            format!("{mass} kg from {height} m ends at {}", stage.position(load)),
        );
    }
}

#[test]
fn stone_blocks_at_rest_stand_through_a_hitch() {
    let stone = block(Kind::Stone, [0.5; 3]);
    for dt in [0.05, 0.25, 1.0] {
        let mut stage = Stage::<RigidWorld>::new();
        for at in 0..100 {
            let place = [(at % 20) as f32 * 0.6, (at / 20) as f32 * 0.5, 0.0];
            stage.add_prop(&PropDef::new(stone.clone()).with_transform(place).with_arm_after(0.0)).unwrap();
        }
        stage.run(0.2);
        let before = Vec::from_iter(stage.pieces().map(|piece| piece.transform().position));
        assert!(!stage.is_at_rest());
        (0..3).for_each(|_| stage.step(dt).unwrap());
        assert_eq!(stage.pieces().count(), 100);
        assert!(stage.pieces().zip(before).all(|(piece, was)| piece.transform().position.distance(was) < 0.005));
    }
}
