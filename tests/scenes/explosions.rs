//! An explosion is a pressure, and what stands shelters.

use crate::models::{self, block};
use crate::stage::{Stage, Sweep, assert_near};
use kke::prelude::*;
use kke::rigid::RigidWorld;

type Scenery = fn(&mut Stage<RigidWorld>);

#[test]
fn what_stands_shelters_and_what_gives_does_not() {
    let screens: [(&str, Scenery, bool); 6] = [
        ("nothing", |_| {}, false),
        ("a static wall", |stage| _ = stage.fix([0.0, 1.0, 0.0], [0.25, 1.0, 2.0]), true),
        ("a loose wall", |stage| _ = stage.add_box(2900.0, [0.15, 1.0, 1.0], [0.0, 1.0, 0.0]), true),
        ("a cardboard box", |stage| _ = stage.add_box(1.0, [0.15, 0.6, 0.6], [0.0, 0.6, 0.0]), false),
        ("a pane", |stage| _ = stage.add_prop(&models::framed(BakeOptions::new(Kind::Glass), 0.006, 2.0)), false),
        (
            "a thick stone wall",
            |stage| {
                let options = BakeOptions::new(Kind::Stone).with_toughness(10.0);
                stage.add_prop(&models::framed(options, 0.6, 2.0)).unwrap();
            },
            true,
        ),
    ];
    let mut sweep = Sweep::default();
    for (name, build, shelters) in screens {
        for is_charge in [false, true] {
            let (mut stage, at) = (Stage::<RigidWorld>::new(), [-1.2, 0.5, 0.0]);
            build(&mut stage);
            let cup = stage.add_box(0.3, [0.05; 3], [1.2, 0.5, 0.0]);
            if is_charge { stage.detonate(&Charge::rocket(at)) } else { stage.blast(&Blast::new(at, 5.0, 15.0)) }
                .unwrap();
            sweep.check(
                (stage.velocity(cup).x < 0.01) == shelters,
                format!("{name}, charge {is_charge}: {}", stage.velocity(cup)),
            );
        }
    }
}

#[test]
fn an_explosion_on_or_just_under_the_ground_still_reaches_what_is_on_it() {
    for height in [0.0, -0.1] {
        let mut stage = Stage::<RigidWorld>::new();
        stage.add_box(0.3, [0.05; 3], [1.0, 0.05, 0.0]);
        assert_eq!(stage.blast(&Blast::new([0.0, height, 0.0], 3.0, 5.0)), Ok(1));
    }
}

#[test]
fn a_charge_pushes_by_area_and_mass() {
    for tnt in [0.2, 1.0, 10.0] {
        let mut stage = Stage::<RigidWorld>::empty();
        let (cup, block) =
            (stage.add_box(0.3, [0.04; 3], [2.04, 0.0, 0.0]), stage.add_box(3000.0, [0.53; 3], [-2.53, 0.0, 0.0]));
        let charge = Charge::new(Vec3::ZERO, tnt);
        assert_eq!(stage.detonate(&charge), Ok(2));
        assert_near(stage.velocity(cup).x, charge.impulse(2.0) * 0.08 * 0.08 / 0.3, 0.01);
        assert_near(-stage.velocity(block).x, charge.impulse(2.0) * 1.06 * 1.06 / 3000.0, 0.1);
    }
}

#[test]
fn a_charge_breaks_what_is_near_and_weak() {
    let mut sweep = Sweep::default();
    let wall = PropDef::new(block(Kind::Stone, [0.2, 2.0, 3.0])).with_anchors(models::footing());
    let (pane, crate_) =
        (models::framed(BakeOptions::new(Kind::Glass), 0.004, 1.0), PropDef::new(models::crate_of(0.8)));
    let drum = PropDef::new(models::tank([0.6, 0.9, 0.6], 0.001));
    let cases = [
        ("crate", &crate_, 0.2, 0.6, true),
        ("crate", &crate_, 0.2, 7.0, false),
        ("pane", &pane, 0.2, 3.0, true),
        ("pane", &pane, 0.2, 11.0, false),
        ("wall", &wall, 0.2, 2.0, false),
        ("wall", &wall, 10.0, 1.0, true),
        ("drum", &drum, 1.0, 0.7, true),
        ("drum", &drum, 0.2, 8.0, false),
    ];
    for (name, def, tnt, distance, gives) in cases {
        let mut stage = Stage::<RigidWorld>::new();
        let prop = stage.add_prop(def).unwrap();
        stage.detonate(&Charge::new([def.asset.bounds().min.x - distance, 0.5, 0.0], tnt)).unwrap();
        stage.tick();
        sweep.check(
            stage.has_given(prop) == gives,
            format!("{name}, {tnt} kg at {distance} m: {} pieces", stage.count(prop)),
        );
    }
}

#[test]
fn a_charge_that_touches_a_boulder_breaks_it_if_it_is_large_enough() {
    let mut sweep = Sweep::default();
    for (side, tnt, breaks) in
        [(0.8, 0.05, false), (0.8, 3.0, true), (0.8, 20.0, true), (2.0, 0.2, false), (2.0, 40.0, true)]
    {
        let mut stage = Stage::<RigidWorld>::new();
        let prop = stage.place(&block(Kind::Stone, [side; 3]), Vec3::ZERO);
        stage.detonate(&Charge::new([-0.5 * side - 0.1, 0.5 * side, 0.0], tnt)).unwrap();
        let momentum = stage.total_mass() * stage.velocity(stage.heaviest(prop).body().unwrap()).x;
        stage.tick();
        let left = stage.prop_damage(prop).unwrap().intact_share;
        // Half of the gas goes its way, with half of its speed along the normal.
        let is_right = (left < 0.95) == breaks && momentum < 0.3 * tnt * 2900.0;
        sweep.check(is_right, format!("{tnt} kg on {side} m: {left} is left, with {momentum} N·s"));
    }
}

#[test]
fn all_that_one_blast_breaks_gives_in_the_next_step() {
    let mut stage = Stage::<RigidWorld>::new();
    let vase = models::vase(Kind::Ceramic);
    let props =
        Vec::from_iter((0..100).map(|at| stage.place(&vase, [(at % 10) as f32 - 4.5, 0.0, (at / 10) as f32 - 4.5])));
    stage.blast(&Blast::new([0.0, 3.0, 0.0], 30.0, 30.0)).unwrap();
    stage.tick();
    assert!(props.iter().all(|&prop| stage.count(prop) > 1));
}
