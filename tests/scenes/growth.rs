//! Cost grows with the work, and not with the rest of the world. It is counted in bytes, bodies and steps.

use crate::allocation::bytes_taken;
use crate::models::{self, baked, block, block_mesh};
use crate::stage::{Stage, center};
use crate::structures::build;
use kke::bridge::PieceState;
use kke::prelude::*;
use kke::rigid::RigidWorld;

/// Crates that stand on the ground in rows, a metre apart.
fn level(count: usize) -> (Stage<RigidWorld>, Vec<PropId>) {
    let (mut stage, asset, side) = (Stage::<RigidWorld>::new(), block(Kind::Wood, [0.4; 3]), count.isqrt());
    let place = |index: usize| [index % side, index / side].map(|at| at as f32 - 0.5 * side as f32);
    let def = |[x, z]: [f32; 2]| PropDef::new(asset.clone()).with_transform([x, 0.0, z]);
    let props = Vec::from_iter((0..count).map(|index| stage.add_prop(&def(place(index))).unwrap()));
    (stage, props)
}

#[test]
fn a_hit_on_a_finely_cut_block_takes_memory_in_step_with_its_chunks() {
    let [coarse, fine] = [0.5, 0.3].map(|scale| {
        let asset = baked(&block_mesh([1.0; 3]), BakeOptions::new(Kind::Stone).with_chunk_scale(scale));
        let mut stage = Stage::<RigidWorld>::new();
        let (prop, point) = (stage.place(&asset, Vec3::ZERO), Vec3::new(-0.5, 0.6, 0.1));
        let (piece, blow) =
            (stage.heaviest(prop).id(), Damage::new(point, Vec3::X, 5e4).with_speed(30.0).with_radius(0.15));
        let bytes = bytes_taken(|| assert!(stage.damage(piece, &blow).unwrap()));
        (asset.chunks().len(), bytes / asset.chunks().len())
    });
    assert!(fine.0 > 4 * coarse.0 && 2 * fine.1 < 3 * coarse.1, "{coarse:?} and {fine:?}");
}

#[test]
fn a_level_loads_asleep() {
    let (mut stage, props) = level(5000);
    assert_eq!(stage.stats().awake_bodies, 0);
    stage.run(0.1);
    assert!(stage.is_at_rest());

    let (prop, place) = (props[7], center(&stage.heaviest(props[7])));
    stage.throw(20.0, place + Vec3::Y, [0.0, -30.0, 0.0]);
    assert!(stage.run_until(0.1, |stage| stage.count(prop) > 1));
}

#[test]
fn a_prop_that_would_not_stay_where_it_is_placed_starts_awake() {
    let (crate_, tilt) = (PropDef::new(block(Kind::Wood, [0.4; 3])), Quat::from_rotation_z(0.2));
    type Preparation = fn(&mut Stage<RigidWorld>);
    let cases: [(&str, Preparation, PropDef); 8] = [
        ("in the air", |_| (), crate_.clone().with_transform([0.0, 0.03, 0.0])),
        ("on an edge", |_| (), crate_.clone().with_transform(Transform::new(Vec3::ZERO, tilt))),
        ("moving", |_| (), crate_.clone().with_velocity([2.0, 0.0, 0.0])),
        ("over a ledge", |stage| _ = stage.fix([-0.55, 0.5, 0.0], [0.5; 3]), crate_.clone().with_transform(Vec3::Y)),
        ("in a wall", |stage| _ = stage.fix([0.65, 0.5, 0.0], [0.5; 3]), crate_.clone()),
        ("in another", |stage| _ = stage.place(&block(Kind::Wood, [0.4; 3]), [0.3, 0.0, 0.0]), crate_.clone()),
        (
            "under water",
            |stage| _ = stage.add_water(&Water::new(Aabb::new([-2.0; 3], [2.0; 3]))).unwrap(),
            crate_.clone(),
        ),
        ("on a floor that goes", |stage| _ = stage.fix([0.0, 0.5, 0.0], [0.5; 3]), crate_.with_transform(Vec3::Y)),
    ];
    for (name, prepare, def) in cases {
        let mut stage = Stage::<RigidWorld>::new();
        prepare(&mut stage);
        let prop = stage.add_prop(&def).unwrap();
        if name == "on a floor that goes" {
            let floor = stage.host().bodies().nth(1).unwrap();
            stage.host_mut().remove_body(floor).unwrap();
        }
        let start = center(&stage.heaviest(prop));
        stage.run(0.5);
        assert!(center(&stage.heaviest(prop)).distance(start) > 0.01, "{name}");
    }
}

#[test]
fn restoring_or_removing_a_prop_disturbs_no_other() {
    let [few, many] = [100, 10_000].map(|count| {
        let (mut stage, props) = level(count);
        stage.run(0.1);
        // Buffers grow in the first round.
        [&props[10..12], &props[20..22]].map(|pair| {
            let bytes = bytes_taken(|| stage.restore_prop(pair[0]).and(stage.remove_props(&pair[1..])).unwrap());
            stage.tick();
            (bytes, stage.events().len(), stage.stats().awake_bodies)
        })[1]
    });
    assert!(many.0 <= 2 * few.0 && (many.1, many.2) == (3, 0), "{few:?} and {many:?}");
}

#[test]
fn all_that_one_blast_reaches_gives_in_one_step() {
    let (mut stage, props) = level(2000);
    stage.blast(&Blast::new(Vec3::Y * 3.0, 130.0, 150.0)).unwrap();
    stage.tick();
    assert!(props.iter().all(|&prop| stage.prop_damage(prop).unwrap().intact_share < 0.5));
}

#[test]
fn a_change_to_one_structure_has_no_other_weighed() {
    let [alone, in_a_town] = [1, 40].map(|towers| {
        let mut stage = Stage::<RigidWorld>::new();
        let towers = Vec::from_iter((0..towers).map(|tower| build(&mut stage, (0..4).map(|level| [2 * tower, level]))));
        assert!(stage.run_until(3.0, |stage| stage.is_at_rest()));
        // Buffers grow in the first round.
        [3, 2].map(|top| {
            stage.remove_props(&[towers[0][top]]).unwrap();
            let bytes = bytes_taken(|| (0..5).for_each(|_| stage.tick()));
            assert!(stage.is_at_rest() && stage.pieces().all(|piece| piece.state() == PieceState::Held));
            bytes
        })[1]
    });
    assert!(in_a_town < 2 * alone, "{alone} and {in_a_town}");
}

#[test]
fn props_that_are_added_at_one_point_fit_in_memory_and_part() {
    let crowd = |count: usize| {
        let (mut stage, def) = (Stage::<RigidWorld>::new(), PropDef::new(models::table()).with_transform(Vec3::Y));
        let props = Vec::from_iter((0..count).map(|_| stage.add_prop(&def).unwrap()));
        let bytes = bytes_taken(|| stage.run(0.05));
        (stage, props, bytes)
    };
    // A million pairs overlap, and each would have dozens of contacts.
    assert!(crowd(1500).2 < 300 << 20);

    let (mut stage, props, _) = crowd(375);
    let start = center(&stage.heaviest(props[0]));
    let is_away = |stage: &Stage<RigidWorld>, prop| center(&stage.heaviest(prop)).distance(start) > 1.5;
    assert!(stage.run_until(4.0, |stage| props.iter().filter(|&&prop| is_away(stage, prop)).count() > 375 / 2));
}

#[test]
fn thousands_that_break_at_once_share_the_pieces_that_the_budgets_allow() {
    for kind in [Kind::Wood, Kind::Ceramic, Kind::Glass] {
        let (mut stage, asset) = (Stage::<RigidWorld>::new(), block(kind, [0.3; 3]));
        let place = |index: u16| Vec3::new(f32::from(index % 32) - 16.0, 0.0, f32::from(index / 32) - 16.0);
        let props = Vec::from_iter((0..1000).map(|index| stage.place(&asset, place(index))));
        let mass = stage.total_mass();
        stage.blast(&Blast::new(Vec3::Y * 3.0, 130.0, 150.0)).unwrap();
        let bytes = bytes_taken(|| stage.tick());
        assert!(props.iter().all(|&prop| stage.count(prop) >= 2), "{kind:?}");
        assert!(stage.total_mass() > 0.95 * mass, "{kind:?} keeps {} of {mass} kg", stage.total_mass());
        assert!(bytes < 100 << 20, "{kind:?} takes {bytes} bytes");
    }
}

#[test]
fn a_body_that_grinds_through_rubble_makes_no_more_than_the_budgets_hold() {
    let (mut stage, asset) = (Stage::<RigidWorld>::new(), block(Kind::Glass, [0.4; 3]));
    stage.set_budgets(Budgets::new().with_rubble(50)).unwrap();
    (0..12u8).for_each(|at| _ = stage.place(&asset, [0.45 * f32::from(at % 4) - 0.7, 0.0, 0.45 * f32::from(at / 4)]));
    let stone = BodyDef::new(Shape::cuboid([2.0, 0.1, 2.0])).with_motion(Motion::Kinematic);
    let turning = Velocity::new([0.0, -0.8, 0.0], [0.0, 15.0, 0.0]);
    stage.add_body(&stone.with_transform([0.0, 0.52, 0.0]).with_velocity(turning)).unwrap();
    let most = (0..28).map(|_| (stage.tick(), stage.stats().bodies).1).max().unwrap();
    assert!((100..600).contains(&most), "{most}");
}

#[test]
fn battered_metal_gains_fewer_triangles_with_each_dent() {
    let mut stage = Stage::<RigidWorld>::new();
    let (prop, mut rng) = (stage.place(&block(Kind::Metal, [2.0; 3]), Vec3::ZERO), kke::core::Rng::new(1));
    let mut batter = |blows: usize| {
        let before = stage.heaviest(prop).mesh().triangles().len();
        for _ in 0..blows {
            let blow = Damage::new((rng.in_cube() * 0.9).with_y(2.0), Vec3::NEG_Y, 800.0);
            let piece = stage.heaviest(prop).id();
            assert!(stage.damage(piece, &blow.with_speed(10.0).with_radius(0.04)).unwrap());
        }
        stage.heaviest(prop).mesh().triangles().len() - before
    };
    let [first, later] = [batter(24), batter(24)];
    assert!(2 * later < first, "{first} and {later}");
}
