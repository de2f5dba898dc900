//! Friction, bounce, momentum and stacks.

use crate::support::*;
use kke_core::{Groups, Material, Quat, Shape, TetMesh, Transform, Vec3};
use kke_fem::{Element, ShapeDef, SoftBodyDef, SoftSettings, SoftWorld, SolidDef};

fn on_slope(degrees: f32, young: f32) -> (SoftWorld, kke_core::SoftBodyId) {
    let (material, tilt) = (elastic(young).with_friction(0.5), Quat::from_rotation_z(-degrees.to_radians()));
    let mut world = world_with(&ground().with_material(material).with_transform(Transform::new(Vec3::ZERO, tilt)));
    world.set_settings(SoftSettings::default().with_sleep(false)).unwrap();
    let block = asset(block_def([0.4, 0.2, 0.4], [4, 2, 4], material).with_element(Element::Linear));
    let id = add(&mut world, &block, Transform::new(tilt * Vec3::Y * 0.1, tilt));
    (world, id)
}

#[test]
fn a_block_sticks_at_20_degrees_and_slides_at_30() {
    for young in [1e5, 1e7, 2e11] {
        let (mut world, id) = on_slope(20.0, young);
        run(&mut world, 120);
        let settled = center(world.body(id).unwrap());
        run(&mut world, 300);
        let crept = center(world.body(id).unwrap()).distance(settled);
        println!("creep at E = {young:e}: {crept} m");
        assert!(crept < 2e-4);

        let (mut world, id) = on_slope(30.0, young);
        run(&mut world, 60);
        let speed = world.body(id).unwrap().velocity().linear.length();
        run(&mut world, 120);
        let gained = world.body(id).unwrap().velocity().linear.length() - speed;
        assert_near(&format!("sliding at E = {young:e}"), gained / 2.0, G * (0.5 - 0.5 * 0.75_f32.sqrt()), 0.001);
    }
}

#[test]
fn a_collision_keeps_momentum() {
    for (first, second) in [(1e5, 1e5), (1e6, 2e11), (2e11, 2e11)] {
        let mut world = weightless();
        let tilted = Transform::new([-0.6, 0.08, 0.03], Quat::from_rotation_y(0.4));
        throw(&mut world, &cube(0.3, 3, elastic(first)), tilted, [4.0, 0.0, 0.0]);
        let struck = add(&mut world, &cube(0.4, 3, elastic(second)), [0.0, -0.1, 0.0]);
        let total = |world: &SoftWorld| {
            world.bodies().map(|(_, body)| momentum(body)).fold((Vec3::ZERO, Vec3::ZERO), |a, b| (a.0 + b.0, a.1 + b.1))
        };
        let before = total(&world);
        run(&mut world, 40);
        let after = total(&world);
        assert!(world.body(struck).unwrap().velocity().linear.x > 0.5);
        println!(
            "momentum: {:e}, {:e}",
            after.0.distance(before.0) / before.0.length(),
            after.1.distance(before.1) / before.1.length()
        );
        assert!(after.0.distance(before.0) < 1e-4 * before.0.length());
        assert!(after.1.distance(before.1) < 1e-2 * before.1.length());
    }
}

#[test]
fn a_bounce_keeps_the_share_of_speed_that_the_material_says() {
    for (young, restitution) in [(2e11, 0.5), (1e7, 0.8), (1e6, 0.6), (1e10, 0.0)] {
        let mut world = world_with(&ground());
        let id = add(&mut world, &cube(0.2, 2, elastic(young).with_restitution(restitution)), [0.0, 1.1, 0.0]);
        run(&mut world, 30);
        let top = (0..40).map(|_| (run(&mut world, 1), center(world.body(id).unwrap()).y - 0.1).1).fold(0.0, f32::max);
        println!("E = {young:e}: {} of {restitution}", top.sqrt());
        assert!((top.sqrt() - restitution).abs() < 0.005);
        run_to_sleep(&mut world, 900);
    }
}

#[test]
fn a_block_on_the_ground_sags_by_its_weight_and_presses_with_it() {
    let mut world = world_with(&ground());
    world.set_settings(SoftSettings::default().with_sleep(false)).unwrap();
    let id = add(&mut world, &cube(0.5, 9, Material::elastic(1000.0, 1e6, 0.0)), [0.0, 0.25, 0.0]);
    run(&mut world, 60);
    let block = world.body(id).unwrap();
    assert_near("sag", 0.25 - center(block).y, 1000.0 * G * 0.25 / 3e6, 0.005);
    assert_near("weight", -world.shape_impulses()[0].linear.y / DT, 125.0 * G, 0.001);
}

#[test]
fn a_flush_tower_stands_and_sleeps() {
    for young in [1e6, 1e8, 2e11] {
        let (mut world, block) = (world_with(&ground()), cube(0.3, 2, elastic(young)));
        let ids = [0, 1, 2, 3].map(|level| add(&mut world, &block, [0.0, 0.15 + 0.3 * level as f32, 0.0]));

        run_to_sleep(&mut world, 1200);
        let top = center(world.body(ids[3]).unwrap());
        assert!(top.distance(Vec3::Y * (1.05 - 7e3 / young)) < 0.005, "at E = {young:e} the top is at {top}");
    }
}

#[test]
fn a_heavy_body_rests_on_a_light_one_and_the_reverse() {
    for (below, above) in [(100.0, 10_000.0), (10_000.0, 100.0)] {
        let mut world = world_with(&ground());
        add(&mut world, &cube(0.3, 3, elastic(1e9).with_density(below)), [0.0, 0.15, 0.0]);
        let top = add(&mut world, &cube(0.3, 3, elastic(1e9).with_density(above)), [0.03, 0.5, 0.02]);
        run_to_sleep(&mut world, 200);
        let place = center(world.body(top).unwrap());
        assert!(
            (place.y - 0.45).abs() < 0.001 && place.distance(Vec3::new(0.03, 0.45, 0.02)) < 0.01,
            "{above} on {below}: {place}"
        );
    }
}

#[test]
fn bars_that_cross_meet_edge_to_edge() {
    let (mut world, diamond) = (SoftWorld::default(), Quat::from_rotation_x(std::f32::consts::FRAC_PI_4));
    let bar = || block_def([1.0, 0.1, 0.1], [1; 3], Material::WOOD);
    add(&mut world, &asset(bar().with_pins_where(|_| true)), Transform::new(Vec3::ZERO, diamond));
    let crossing = Transform::new([0.0, 0.3, 0.0], Quat::from_rotation_y(std::f32::consts::FRAC_PI_2) * diamond);
    let upper = add(&mut world, &asset(bar()), crossing);
    run(&mut world, 20);
    assert_near("height of the upper bar", center(world.body(upper).unwrap()).y, 0.1 * 2.0_f32.sqrt(), 0.002);
}

#[test]
fn nothing_tunnels_at_game_speeds() {
    let pellet = cube(0.1, 2, Material::RUBBER);
    let thin = Vec3::new(0.005, 1.0, 1.0);
    let walls =
        [Some(Shape::cuboid(thin)), Some(Shape::mesh(&kke_core::TriMesh::cuboid(thin).unwrap()).unwrap()), None];
    for (index, wall) in walls.into_iter().enumerate() {
        for speed in [10.0, 33.0, 60.0] {
            let mut world = weightless();
            match wall.clone() {
                Some(shape) => _ = world.add_shape(&ShapeDef::new(shape)).unwrap(),
                None => {
                    _ = add(
                        &mut world,
                        &asset(block_def(thin * 2.0, [1, 6, 6], elastic(1e11)).with_pins_where(|at| at.y.abs() > 0.99)),
                        Vec3::ZERO,
                    )
                }
            }
            let id = throw(
                &mut world,
                &pellet,
                Transform::new([-1.3, 0.1, 0.1], Quat::from_rotation_z(0.3)),
                [speed, 0.0, 0.0],
            );
            run(&mut world, 30);
            assert!(center(world.body(id).unwrap()).x < 0.0, "through wall {index} at {speed} m/s");
        }
    }
}

#[test]
fn groups_let_bodies_pass() {
    let mut world = world_with(&ground().with_groups(Groups { member: 1, accepts: 1 }));
    let ghost = SoftBodyDef::new(&cube(0.2, 1, elastic(1e7)))
        .with_transform([0.0, 0.5, 0.0])
        .with_groups(Groups { member: 2, accepts: 2 });
    let (ghost, solid) = (
        world.add_body(&ghost).unwrap(),
        world
            .add_body(
                &SoftBodyDef::new(&ghost.asset)
                    .with_transform([0.0, 0.1, 0.0])
                    .with_groups(Groups { member: 1, accepts: 1 }),
            )
            .unwrap(),
    );
    run(&mut world, 60);
    assert!(highest(world.body(ghost).unwrap()) < -3.0 && lowest(world.body(solid).unwrap()).abs() < 1e-3);
}

#[test]
fn a_body_that_folds_rests_on_itself_if_asked() {
    // A clamp with its lower jaw pinned and its upper jaw too soft to hold itself up.
    let whole = TetMesh::cuboid([0.5, 0.125, 0.05], [20, 5, 1]).unwrap();
    let is_jaw = |tet: &&[u32; 4]| {
        let middle = tet.iter().map(|&at| whole.positions()[at as usize]).sum::<Vec3>() / 4.0;
        middle.y.abs() > 0.075 || middle.x < -0.4
    };
    let clamp = TetMesh::new(whole.positions().to_vec(), whole.tets().iter().filter(is_jaw).copied()).unwrap();
    let clamp = asset(SolidDef::new(clamp, elastic(1e7)).with_pins_where(|at| at.y < -0.12));
    let lowest_after = |self_collision| {
        let mut world = SoftWorld::default();
        let id = world.add_body(&SoftBodyDef::new(&clamp).with_self_collision(self_collision)).unwrap();
        run(&mut world, 200);
        let points = world.body(id).unwrap().positions().zip(clamp.mesh().positions());
        points.filter(|(_, rest)| rest.y > 0.07).map(|(now, _)| now.y).fold(f32::MAX, f32::min)
    };
    assert!(lowest_after(false) < -0.15);
    assert_near("where the jaws meet", lowest_after(true), -0.075, 0.005);
}

/// The scene `soft-pile` of the benchmarks.
#[test]
fn a_pile_sleeps_with_nothing_sunk() {
    let (mut world, block) = (world_with(&ground()), cube(0.3, 3, elastic(1e7)));
    for at in 0..64 {
        let (shift, cell) =
            (0.07 * (at / 16 % 2) as f32, Vec3::new((at % 4) as f32, (at / 16) as f32, (at / 4 % 4) as f32));
        add(&mut world, &block, cell * 0.35 + Vec3::new(shift, 0.2, shift));
    }
    run_to_sleep(&mut world, 300);
    let mut deepest = 0.0_f32;
    for (id, body) in world.bodies() {
        deepest = deepest.max(-lowest(body));
        for (_, other) in world.bodies().filter(|(other, _)| *other != id) {
            let inside = |point| 0.15 - other.transform().local_point(point).abs().max_element() - other.deflection();
            deepest = body.positions().map(inside).fold(deepest, f32::max);
        }
    }
    println!("deepest: {deepest} m");
    assert!(deepest < 0.005);
    assert!(world.bodies().map(|(_, body)| highest(body)).fold(0.0, f32::max) > 1.19);
}

#[test]
fn bodies_that_are_spawned_in_each_other_part_gently() {
    for (count, young, apart) in [(2, 1e5, 0.0), (2, 1e9, 0.17), (8, 1e6, 0.02), (40, 1e7, 0.0)] {
        let (mut world, block) = (world_with(&ground()), cube(0.3, 2, elastic(young)));
        (0..count).for_each(|at| _ = add(&mut world, &block, [apart * at as f32, 0.5, 0.0]));
        run(&mut world, 180);
        let centers = Vec::from_iter(world.bodies().map(|(_, body)| center(body)));
        for (at, own) in centers.iter().enumerate() {
            assert!(centers[..at].iter().all(|other| other.distance(*own) > 0.25), "{count} at {young:e}");
            assert!(own.length() < 3.0 && own.y > 0.1, "{count} at {young:e}: {own}");
        }
    }
}
