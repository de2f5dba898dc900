//! What happens to a prop does not depend on what happens elsewhere, or on any budget.

use crate::models::{self, block, vase};
use crate::stage::{Stage, Sweep, center};
use kke::bridge::PieceState;
use kke::core::Rng;
use kke::prelude::*;
use kke::rigid::RigidWorld;

fn in_rows(index: usize, apart: f32) -> Vec3 {
    Vec3::new((index % 25) as f32, 0.0, (index / 25) as f32) * apart
}

#[test]
fn every_vase_of_many_that_are_dropped_together_breaks() {
    let asset = vase(Kind::Ceramic);
    for count in [50, 200] {
        let mut stage = Stage::<RigidWorld>::new();
        let falling =
            |index| PropDef::new(asset.clone()).with_transform(in_rows(index, 3.0) + Vec3::Y * 0.2).with_arm_after(0.0);
        let props = Vec::from_iter(
            (0..count).map(|index| stage.add_prop(&falling(index).with_velocity([0.0, -7.4, 0.0])).unwrap()),
        );
        stage.run(0.1);
        assert_eq!(props.iter().filter(|&&prop| stage.count(prop) > 4).count(), count);
    }
}

#[test]
fn every_ball_goes_through_its_pane() {
    let mut sweep = Sweep::default();
    for (mass, speed) in [(5.0, 20.0), (0.5, 15.0)] {
        let (mut stage, pane) = (Stage::<RigidWorld>::new(), models::framed(BakeOptions::new(Kind::Glass), 0.006, 1.0));
        let balls = Vec::from_iter((0..30).map(|index| {
            let at = Vec3::Z * 3.0 * index as f32;
            stage.add_prop(&pane.clone().with_transform(at)).unwrap();
            stage.throw(mass, at + Vec3::new(-0.5, 0.6, 0.1), [speed, 0.0, 0.0])
        }));
        stage.run(0.15);
        let slowest = balls.iter().map(|&ball| stage.velocity(ball).x).fold(f32::MAX, f32::min);
        let fastest = balls.iter().map(|&ball| stage.velocity(ball).x).fold(0.0, f32::max);
        sweep.check(
            slowest > 0.5 * speed && slowest > 0.9 * fastest,
            format!("{mass} kg at {speed}: {slowest} to {fastest} m/s"),
        );
    }
}

#[test]
fn two_balls_that_hit_one_wall_together_both_go_through() {
    let mut sweep = Sweep::default();
    for (mass, speed) in [(30.0, 60.0), (60.0, 40.0), (200.0, 20.0)] {
        let mut stage = Stage::<RigidWorld>::new();
        let wall = PropDef::new(block(Kind::Stone, [0.15, 2.0, 4.0])).with_anchors(models::footing());
        stage.add_prop(&wall.with_arm_after(0.0)).unwrap();
        let balls = [-1.0, 1.0].map(|z| stage.throw(mass, [-0.6, 1.2, z], [speed, 0.0, 0.0]));
        stage.run(0.25);
        let ends = balls.map(|ball| (stage.position(ball).x, stage.velocity(ball).x));
        sweep.check(
            ends.iter().all(|&(x, onward)| x > 0.5 && onward > 0.15 * speed),
            format!("{mass} kg at {speed}: {ends:?}"),
        );
    }
}

/// Fills the budgets of rubble, of frozen pieces and of debris, far away.
fn fill_budgets(stage: &mut Stage<RigidWorld>) {
    stage.set_budgets(Budgets::new().with_rubble(20).with_frozen(5).with_debris(5).with_breaks_per_step(1)).unwrap();
    let stone = block(Kind::Stone, [0.9; 3]);
    for x in [-60.0, -63.0] {
        let prop = stage.place(&stone, [x, 0.0, 0.0]);
        stage.shatter(prop).unwrap();
    }
}

#[test]
fn an_outcome_is_the_same_alone_among_500_other_breaks_and_with_every_budget_full() {
    let upright = |asset| PropDef::new(asset).with_arm_after(0.0).with_allow_toppling(true);
    let targets = [
        upright(vase(Kind::Ceramic)),
        upright(models::crate_of(0.6)),
        models::framed(BakeOptions::new(Kind::Glass), 0.006, 0.6),
        upright(block(Kind::Stone, [0.15, 0.6, 0.6])),
        PropDef::new(models::pole(0.03, 0.002, 1.5)).with_arm_after(0.0),
    ];
    let tile = block(Kind::Ceramic, [0.1, 0.01, 0.1]);
    let tile = PropDef::new(models::baked(tile.mesh(), BakeOptions::new(Kind::Ceramic).with_chunk_scale(3.0)))
        .with_arm_after(0.0);
    let (mut sweep, mut rng) = (Sweep::default(), Rng::new(1));
    let shots =
        Vec::from_iter((0..15).map(|_| (rng.range(5.0, 40.0), rng.range(1.0, 6.0).powi(2), rng.range(-0.02, 0.02))));
    let outcomes = |surround: &dyn Fn(&mut Stage<RigidWorld>)| {
        let mut stage = Stage::<RigidWorld>::new();
        surround(&mut stage);
        let pairs = Vec::from_iter(shots.iter().enumerate().map(|(index, &(mass, speed, z))| {
            let (at, target) = (Vec3::new(-30.0, 0.0, 5.0 * index as f32), &targets[index % targets.len()]);
            let ahead = -target.asset.bounds().min.x + crate::stage::ball_radius(mass) + 0.5 * speed * stage.dt;
            let prop = stage.add_prop(&target.clone().with_transform(at)).unwrap();
            (prop, stage.throw(mass, at + Vec3::new(-ahead, 0.22, z), [speed, 0.0, 0.0]))
        }));
        stage.run(0.1);
        Vec::from_iter(pairs.into_iter().map(|(prop, ball)| (stage.has_given(prop), stage.velocity(ball).x)))
    };
    let alone = outcomes(&|stage| stage.set_budgets(Budgets::UNLIMITED).unwrap());
    let crowded = outcomes(&|stage| {
        for index in 0..500 {
            let falling =
                tile.clone().with_transform(in_rows(index, 2.0) + Vec3::Y * 0.1).with_velocity([0.0, -15.0, 0.0]);
            stage.add_prop(&falling).unwrap();
        }
    });
    for (others, name) in [(crowded, "crowded"), (outcomes(&fill_budgets), "full")] {
        for ((alone, other), shot) in alone.iter().zip(others).zip(&shots) {
            let is_alike = alone.0 == other.0 && (alone.1 - other.1).abs() < 0.1 * shot.1;
            sweep.check(is_alike, format!("{name}, {shot:?}: {other:?}, and alone {alone:?}"));
        }
    }
    assert!(alone.iter().any(|outcome| outcome.0) && alone.iter().any(|outcome| !outcome.0));
}

#[test]
fn a_vase_breaks_while_the_rubble_budget_is_full() {
    let mut stage = Stage::<RigidWorld>::new();
    fill_budgets(&mut stage);
    let props = [1.5, 5.0].map(|height| stage.place(&vase(Kind::Ceramic), [height * 3.0, height, 0.0]));
    stage.run(1.2);
    assert!(props.iter().all(|&prop| stage.has_given(prop)));
}

#[test]
fn what_falls_out_of_a_structure_breaks_as_it_would_with_no_budget_full() {
    let falls = |kind: Kind, height: f32, surround: fn(&mut Stage<RigidWorld>)| {
        let mut stage = Stage::<RigidWorld>::new();
        surround(&mut stage);
        let ledge = PropDef::new(models::wall(1.0, 1.0)).with_transform([0.0, height - 1.0, 0.0]);
        let ledge = stage.add_prop(&ledge.with_anchors(models::footing())).unwrap();
        let panel = stage.place(&block(kind, [0.9, 0.9, 0.04]), [0.5, height, 0.0]);
        assert!(stage.join_props(&[ledge, panel], &kke::bridge::JoinDef::default()).unwrap() > 0);
        stage.remove_props(&[ledge]).unwrap();
        stage.run(3.0);
        stage.has_given(panel)
    };
    let mut sweep = Sweep::default();
    for (kind, height) in [(Kind::Stone, 12.0), (Kind::Wood, 1.0), (Kind::Glass, 6.0), (Kind::Ceramic, 3.0)] {
        let [alone, full] = [falls(kind, height, |_| {}), falls(kind, height, fill_budgets)];
        sweep.check(alone == full && alone == (kind != Kind::Wood), format!("{kind}: {full}, and alone {alone}"));
    }
}

#[test]
fn frozen_rubble_slows_a_car_no_more_than_loose_rubble() {
    let mut sweep = Sweep::default();
    for (mass, speed) in [(1200.0, 10.0), (300.0, 4.0)] {
        let [loose, frozen] = [800, 0].map(|rubble| {
            let mut stage = Stage::<RigidWorld>::new();
            let prop = stage.place(&models::crate_of(1.0), Vec3::ZERO);
            stage.shatter(prop).and(stage.set_invulnerable(prop, true)).unwrap();
            stage.run(2.5);
            stage.set_budgets(Budgets::new().with_rubble(rubble)).unwrap();
            stage.run(0.2);
            assert_eq!(stage.pieces().any(|piece| piece.state() == PieceState::Frozen), rubble == 0);
            let car = stage.drive(mass, [-1.5, 0.0], speed);
            stage.run(2.5 / speed);
            stage.velocity(car).x
        });
        sweep.check(frozen > 0.95 * loose, format!("{mass} kg at {speed}: {frozen} m/s, and loose {loose}"));
    }
}

#[test]
fn no_piece_falls_through_a_floor_of_triangles() {
    let quad = TriMesh::new(
        [[-40.0, 0.0, -40.0], [-40.0, 0.0, 40.0], [40.0, 0.0, 40.0], [40.0, 0.0, -40.0]],
        [[0, 1, 2], [0, 2, 3]],
    );
    let floors = [Shape::mesh(&quad.unwrap()).unwrap(), Shape::height_field(&[0.0; 41 * 41], 41, [2.0, 2.0]).unwrap()];
    let bottle = models::turned(&[[0.0, 0.0], [0.04, 0.0], [0.04, 0.18], [0.014, 0.24], [0.014, 0.3], [0.0, 0.3]]);
    let bottle = models::baked(&bottle, BakeOptions::new(Kind::Glass).with_name("bottle"));
    let (pot, crate_, mut sweep) = (vase(Kind::Ceramic), models::crate_of(0.8), Sweep::default());
    for (floor, name) in floors.into_iter().zip(["mesh", "height field"]) {
        let mut stage = Stage::<RigidWorld>::empty();
        stage.add_body(&BodyDef::fixed(floor)).unwrap();
        for (x, height) in [(-12.0, 1.6), (-9.0, 4.0), (-6.0, 10.0)] {
            stage.place(&bottle, Transform::new([x, height, 0.0], Quat::from_rotation_z(height)));
            stage.place(&pot, Transform::new([x, height, 5.0], Quat::from_rotation_z(height)));
        }
        stage.place(&crate_, [10.0, 0.0, 0.0]);
        stage.place(&pot, [11.0, 0.0, 0.5]);
        stage.blast(&Blast::new([10.5, 1.2, 0.0], 3.0, 25.0)).unwrap();
        stage.run(2.2);
        let under = Vec::from_iter(
            stage
                .pieces()
                .filter(|piece| center(piece).y < -0.03 && center(piece).abs().max_element() < 39.0)
                .map(|piece| (piece.state(), piece.prop().index())),
        );
        sweep.check(
            under.is_empty() && stage.pieces().count() > 150,
            format!("{name}: {under:?} of {}", stage.pieces().count()),
        );
    }
}
