//! Water against Archimedes.

use crate::coupling::add_cube;
use crate::models::{self, block};
use crate::stage::{GRAVITY, Host, Stage, Sweep, assert_near, center};
use kke::bridge::{Immersion, PieceState};
use kke::core::Rng;
use kke::prelude::*;
use kke::rigid::RigidWorld;
use std::f32::consts::PI;

on_every_host!(things_float_at_the_draught_of_archimedes_and_fall_asleep, a_barrel_floats_until_it_is_broken);

/// The level is at y = 0, and the bed 4 m under it.
fn pool() -> Water {
    Water::new(Aabb::new([-200.0, -4.0, -200.0], [200.0, 0.0, 200.0]))
}

fn lake<H: Host>() -> Stage<H> {
    let mut stage = Stage::<H>::empty();
    stage.fix([0.0, -5.0, 0.0], [200.0, 1.0, 200.0]);
    stage.add_water(&pool()).unwrap();
    stage
}

#[test]
fn the_wet_volume_of_each_shape_is_what_counting_points_gives() {
    let mut rng = Rng::new(1);
    let rock = Shape::hull((0..20).map(|_| rng.direction() * 0.5)).unwrap();
    let pair = Shape::compound([
        (Transform::at([0.3, 0.0, 0.0]), Shape::sphere(0.2)),
        (Transform::at([-0.2, 0.1, 0.0]), Shape::cuboid([0.2; 3])),
    ]);
    for shape in [
        Shape::sphere(0.5),
        Shape::cuboid([0.5, 0.2, 0.3]),
        Shape::cylinder(0.4, 0.3),
        Shape::capsule(0.2, 0.3),
        rock,
        pair.unwrap(),
    ] {
        let points = (0..60_000).map(|_| rng.in_cube() * 0.5);
        let inside =
            Vec::from_iter(points.filter(|&point| kke::core::geometry::nearest_surface(&shape, point, 0.0).is_some()));
        let whole = shape.mass_properties(1.0).mass;
        for height in [0.2, 0.0, -0.15, -3.0] {
            let place = Transform::new(Vec3::Y * height, kke::core::math::exp(rng.in_cube() * 2.0));
            let share = inside.iter().filter(|&&point| place.point(point).y < 0.0).count() as f32 / inside.len() as f32;
            let found =
                Immersion::of_shape(&pool(), Vec3::Y, &shape, place, Vec3::ZERO, Velocity::ZERO).volume() / whole;
            assert!((found - share).abs() < 0.015, "{found} and not {share} of {shape:?}");
        }
    }
}

fn things_float_at_the_draught_of_archimedes_and_fall_asleep<H: Host>() {
    let (mut stage, mut sweep) = (lake::<H>(), Sweep::default());
    // The density at which a ball floats this share of its height deep.
    let ball = |share: f32| 1000.0 * share * share * (3.0 - 2.0 * share);
    let cases = [
        (Shape::cuboid([1.0, 0.02, 0.1]), 600.0, 0.024),
        (Shape::cuboid([1.0, 0.25, 1.0]), 200.0, 0.1),
        (Shape::cuboid([0.5, 0.05, 0.5]), 30.0, 0.003),
        (Shape::cuboid([3.0, 0.5, 8.0]), 900.0, 0.9),
        (Shape::cylinder(0.1, 0.5), 400.0, 0.08),
        (Shape::sphere(0.3), ball(0.25), 0.15),
        (Shape::sphere(0.05), ball(0.7), 0.07),
    ];
    let bodies = Vec::from_iter(cases.iter().zip(0..).map(|((shape, density, _), at)| {
        let def = BodyDef::new(shape.clone()).with_material(Material::WOOD.with_density(*density));
        stage
            .add_body(&def.with_transform(Transform::new([12.0 * at as f32, 1.0, 0.0], Quat::from_rotation_x(0.1))))
            .unwrap()
    }));
    stage.run(25.0);
    for ((shape, density, draught), body) in cases.iter().zip(bodies) {
        let state = stage.state(body).unwrap();
        let found = -shape.bounds().min.y - state.transform.position.y;
        sweep.check(
            (found / draught - 1.0).abs() < 0.02 && !state.awake,
            format!("{density} kg/m³: {found} m of {draught}, awake {}", state.awake),
        );
    }
}

#[test]
fn a_raft_sinks_by_its_load_and_a_post_falls_on_its_side() {
    let mut stage = lake::<RigidWorld>();
    let raft = stage.add_box(100.0, [1.0, 0.25, 1.0], [0.0, 0.2, 0.0]);
    stage.add_box(700.0, [0.4, 0.1, 0.4], [0.0, 0.551, 0.0]);
    let post = stage.add_box(10.0, [0.05, 1.0, 0.05], Transform::new([5.0, 0.0, 0.0], Quat::from_rotation_z(0.05)));
    stage.run(20.0);
    assert_near(0.25 - stage.position(raft).y, 0.2, 0.02);
    assert!(stage.transform(post).unwrap().vector(Vec3::Y).y.abs() < 0.05 && stage.is_at_rest());
}

#[test]
fn a_stone_sinks_at_its_terminal_speed_and_wood_goes_with_the_current() {
    let mut stage = Stage::<RigidWorld>::empty();
    stage.add_water(&Water::new(Aabb::new([-200.0; 3], [200.0, 0.0, 200.0])).with_current([1.5, 0.0, 0.0])).unwrap();
    let stone = stage.add_body(&BodyDef::new(Shape::sphere(0.05)).with_material(Material::STONE)).unwrap();
    let plank = stage.add_box(5.0, [1.0, 0.02, 0.1], [0.0, 0.0, 3.0]);
    stage.run(12.0);
    let (volume, area) = (4.0 / 3.0 * PI * 0.05f32.powi(3), PI * 0.05 * 0.05);
    assert_near(-stage.velocity(stone).y, (1500.0 * volume * GRAVITY / (0.5 * 1000.0 * 0.47 * area)).sqrt(), 0.08);
    assert_near(stage.velocity(plank).x, 1.5, 0.02);
}

fn a_barrel_floats_until_it_is_broken<H: Host>() {
    let barrel = models::turned(&[[0.0, 0.0], [0.3, 0.0], [0.35, 0.45], [0.3, 0.9], [0.0, 0.9]]);
    let mut sweep = Sweep::default();
    for kind in [Kind::Metal, Kind::Wood, Kind::Ceramic] {
        let mut stage = lake::<H>();
        let prop = stage.place(
            &models::baked(
                &barrel,
                BakeOptions::new(kind).with_wall_thickness(if kind == Kind::Metal { 0.002 } else { 0.02 }),
            ),
            Vec3::ZERO,
        );
        stage.run(4.0);
        let middle @ Vec3 { y: afloat, .. } = center(&stage.heaviest(prop));
        if kind == Kind::Metal {
            stage.cut_all(&Blade::plane(middle, [1.0, 0.2, 0.3])).map(drop)
        } else {
            stage.shatter(prop)
        }
        .unwrap();
        stage.run(8.0);
        let heights = Vec::from_iter(
            stage.pieces().filter(|piece| piece.state() != PieceState::Debris).map(|piece| center(&piece).y),
        );
        let is_right = heights.iter().all(|&y| if kind == Kind::Wood { y.abs() < 0.2 } else { y < -2.0 });
        sweep.check(
            afloat > 0.0 && heights.len() > 1 && is_right,
            format!("{kind}: {afloat} m, and then {heights:.1?}"),
        );
    }
}

#[test]
fn deformables_and_debris_float_or_sink_by_their_density() {
    let mut stage = lake::<RigidWorld>();
    let cubes = [(200.0, 0.0), (1500.0, 2.0)]
        .map(|(density, x)| add_cube(&mut stage, Material::RUBBER.with_density(density), 0.4, [x, 0.3, 0.0]));
    stage.set_budgets(Budgets::new().with_debris_size(1.0).with_debris_lifetime(60.0)).unwrap();
    let [wood, stone] =
        [(Kind::Wood, 5.0), (Kind::Stone, 8.0)].map(|(kind, x)| stage.place(&block(kind, [0.2; 3]), [x, 0.2, 0.0]));
    stage.shatter(wood).and(stage.shatter(stone)).unwrap();
    stage.run(15.0);
    let lowest = |cube| stage.soft_body(cube).unwrap().positions().map(|point| point.y).fold(f32::MAX, f32::min);
    assert_near(-lowest(cubes[0]), 0.08, 0.02);
    assert!(lowest(cubes[1]) < -3.99 && stage.awake_soft_bodies().count() == 0);
    assert!(
        stage.pieces_of(wood).all(|piece| center(&piece).y.abs() < 0.05)
            && stage.pieces_of(stone).all(|piece| center(&piece).y < -3.8)
    );
}

#[test]
fn a_flood_lifts_what_slept_and_is_saved_and_bad_water_is_refused() {
    let mut stage = Stage::<RigidWorld>::new();
    let (raft, low) =
        (stage.add_box(100.0, [1.0, 0.1, 1.0], [0.0, 0.1, 0.0]), Water::new(Aabb::new([-9.0; 3], [9.0, -1.0, 9.0])));
    let water = stage.add_water(&low).unwrap();
    stage.run(1.0);
    assert!(stage.is_at_rest() && stage.water_at([0.0, 0.5, 0.0]).is_none());
    let bad = [low.with_density(0.0), low.with_current(Vec3::NAN), low.with_drag(-1.0), low.with_bounds(Aabb::EMPTY)];
    assert!(bad.iter().all(|bad| stage.add_water(bad).is_err() && stage.set_water(water, bad).is_err()));

    stage.set_water(water, &low.with_bounds(Aabb::new([-9.0; 3], [9.0, 2.0, 9.0]))).unwrap();
    assert_eq!(stage.water_at([0.0, 0.5, 0.0]), Some((water, 1.5)));
    stage.run(0.5);
    let mut loaded: World = World::load(&stage.save().unwrap()).unwrap();
    stage.run(10.0);
    (0..600).for_each(|_| loaded.step(stage.dt).unwrap());
    assert!((stage.position(raft).y - 2.075).abs() < 0.002 && loaded.state_hash() == stage.state_hash());
    stage.remove_water(water).unwrap();
    stage.run(2.0);
    assert!(stage.position(raft).y < 0.11 && stage.water(water).is_err());
}

#[test]
fn a_raft_falls_whenever_its_water_goes() {
    for steps in 20..40 {
        let mut stage = Stage::<RigidWorld>::empty();
        let (water, raft) = (stage.add_water(&pool()).unwrap(), stage.add_box(400.0, [1.0, 0.1, 1.0], [0.0; 3]));
        stage.run(steps as f32 * stage.dt);
        stage.remove_water(water).unwrap();
        stage.run(0.5);
        assert!(stage.position(raft).y < -1.0, "after {steps} steps");
    }
}
