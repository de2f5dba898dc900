//! A jelly by itself, what rides in it, and the questions that it answers.

use crate::support::*;
use kke_core::{Aabb, AnyBody, Blast, Ray, Rng, SimdLevel};
use kke_jiggle::*;

fn particles(world: &JellyWorld, id: JellyId) -> Vec<Vec3> {
    world.jelly(id).unwrap().particles().collect()
}

fn volume(mesh: &JellyMesh) -> f32 {
    let corners = mesh.triangles().iter().map(|triangle| triangle.map(|at| mesh.positions()[at as usize]));
    corners.map(|[a, b, c]| a.cross(b).dot(c) / 6.0).sum()
}

#[test]
fn it_sags_under_two_centimetres_and_sleeps_pinned_or_free() {
    for pinned in [true, false] {
        let (mut world, id) = jelly_world(|def| def.with_pinned(pinned));
        let rest = particles(&world, id);
        run(&mut world, 4.0);
        let sag = furthest_apart(&rest, &particles(&world, id));
        assert!((0.002..0.02).contains(&sag), "{sag}");
        assert!(world.is_asleep() && world.stats().awake_bodies == 0);
    }
}

#[test]
fn a_poke_makes_it_wobble_several_times_and_it_settles_as_it_was() {
    let (mut world, id) = jelly_world(|def| def);
    run(&mut world, 4.0);
    let settled = particles(&world, id);
    assert!(!world.jelly_mut(id).unwrap().poke([5.0, 0.0, 0.0], Vec3::X, 0.3).unwrap() && world.is_asleep());
    assert!(world.jelly_mut(id).unwrap().poke([0.0, 0.4, 0.0], Vec3::X * 3.0, 0.4).unwrap());
    let leans: Vec<f32> =
        (0..120).map(|_| (run(&mut world, FRAME), particles(&world, id)[220].x - settled[220].x).1).collect();
    let visible: Vec<bool> = leans.iter().filter(|lean| lean.abs() > 0.002).map(|&lean| lean > 0.0).collect();
    assert!(visible.windows(2).filter(|pair| pair[0] != pair[1]).count() >= 5, "{leans:?}");
    run(&mut world, 4.0);
    assert!(world.is_asleep() && furthest_apart(&settled, &particles(&world, id)) < 5e-4);
}

#[test]
fn it_recovers_from_any_squish_and_any_beating_and_resets_exactly() {
    let mut rng = Rng::new(5);
    for stiffness in [0.2, 0.35, 1.0] {
        let (mut world, id) = jelly_world(|def| def.with_stiffness(stiffness));
        let rest = particles(&world, id);
        run(&mut world, 5.0);
        let settled = particles(&world, id);
        for share in [0.9, -1.0, 0.5] {
            let jelly = world.jelly_mut(id).unwrap();
            jelly.squish(share).unwrap();
            (0..10)
                .for_each(|_| _ = jelly.poke(rng.in_cube() * 0.3 + Vec3::Y * 0.2, rng.in_cube() * 40.0, 0.2).unwrap());
            run(&mut world, 8.0);
            assert!(furthest_apart(&settled, &particles(&world, id)) < 1e-3, "stiffness {stiffness}, squish {share}");
        }
        world.jelly_mut(id).unwrap().reset();
        assert_eq!(particles(&world, id), rest);
    }
}

#[test]
fn a_free_jelly_falls_as_any_body_and_keeps_spinning() {
    let (mut world, id) = jelly_world(|def| def.with_pinned(false));
    world.set_settings(JellySettings::new().with_ground(None)).unwrap();
    run(&mut world, 2.0);
    assert_near(world.jelly(id).unwrap().velocity().y, -2.0 * 9.81, 1e-3);
    assert_near(world.jelly(id).unwrap().bounds().min.y, -0.5 * 9.81 * 4.0, 0.01);

    let (mut world, id) = jelly_world(|def| def.with_pinned(false));
    world.set_settings(in_space()).unwrap();
    [-1.0, 1.0]
        .into_iter()
        .for_each(|side| _ = world.jelly_mut(id).unwrap().poke([0.3 * side, 0.2, 0.0], Vec3::Z * side, 0.4));
    let mut turn_in_a_second = || {
        let heading = |world: &JellyWorld| particles(world, id)[6] - particles(world, id)[0];
        let before = heading(&world);
        run(&mut world, 1.0);
        before.angle_between(heading(&world))
    };
    let turns = [(); 3].map(|()| turn_in_a_second());
    assert!(turns[1] > 0.3);
    assert_near(turns[2], turns[1], 0.05);
}

#[test]
fn it_follows_its_plate() {
    let (mut world, id) = jelly_world(|def| def);
    run(&mut world, 4.0);
    let moved: Vec<Vec3> = particles(&world, id).iter().map(|&place| place + Vec3::X * 0.05).collect();
    world.jelly_mut(id).unwrap().set_base([0.05, 0.0, 0.0]).unwrap();
    run(&mut world, FRAME);
    assert!(furthest_apart(&moved, &particles(&world, id)) > 0.03, "the top lags");
    run(&mut world, 5.0);
    assert!(furthest_apart(&moved, &particles(&world, id)) < 5e-4);
}

#[test]
fn the_rounded_surface_is_closed_has_the_right_volume_and_its_normals_follow_it() {
    let (mut world, id) = jelly_world(|def| def);
    let mut mesh = JellyMesh::rounded(world.jelly(id).unwrap(), 0.05, 2).unwrap();
    let edges = mesh.triangles().iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
    let edges: std::collections::BTreeSet<(u32, u32)> = edges.collect();
    assert!(edges.len() == 3 * mesh.triangles().len() && edges.iter().all(|&(a, b)| edges.contains(&(b, a))));
    // Steiner's formula for a core of 0.5 x 0.3 x 0.5 m.
    let pi = std::f32::consts::PI;
    assert_near(volume(&mesh), 0.075 + 1.1 * 0.05 + pi * 1.3 * 0.0025 + 4.0 / 3.0 * pi * 1.25e-4, 0.003);

    world.jelly_mut(id).unwrap().poke([0.0, 0.4, 0.0], Vec3::X * 3.0, 0.6).unwrap();
    run(&mut world, 0.08);
    let upright = mesh.normals().to_vec();
    mesh.update(world.jelly(id).unwrap(), 1.0).unwrap();
    assert!(furthest_apart(&upright, mesh.normals()) > 0.2);
    for triangle in mesh.triangles() {
        let [a, b, c] = triangle.map(|at| mesh.positions()[at as usize]);
        let normal: Vec3 = triangle.iter().map(|&at| mesh.normals()[at as usize]).sum();
        assert!((b - a).cross(c - a).angle_between(normal) < 0.25);
    }
}

#[test]
fn points_ride_in_a_turned_and_squished_jelly() {
    let base = Transform::new([100.0, 2.0, -7.0], Quat::from_rotation_z(0.7));
    let mut jelly = Jelly::new(&JellyDef::new([0.6, 0.4, 0.6]).with_transform(base).with_pinned(false)).unwrap();
    let points = [Vec3::new(0.13, 0.27, -0.08), Vec3::new(-0.33, 0.42, 0.3)];
    let mut fruit = JellyMesh::new(&jelly, points).unwrap();
    assert!(furthest_apart(fruit.positions(), &points.map(|point| base.point(point))) < 1e-4);
    jelly.squish(0.75).unwrap();
    fruit.update(&jelly, 1.0).unwrap();
    assert!(
        furthest_apart(fruit.positions(), &points.map(|point| base.point(point * Vec3::new(2.0, 0.25, 2.0)))) < 1e-4
    );
}

#[test]
fn it_answers_rays_blasts_and_bounds() {
    let (mut world, id) = jelly_world(|def| def);
    let ball = world.add_ball(Ball::new([2.0, 0.1, 0.0], 0.1, 1.0).unwrap());
    let hit = |origin: [f32; 3], direction: Vec3| world.raycast(&Ray::new(origin, direction)).unwrap();
    for (hit, body, distance, normal) in [
        (hit([0.0, 1.0, 0.0], Vec3::NEG_Y), AnyBody::Jelly(id), 0.6, Vec3::Y),
        (hit([0.1, 0.1, 0.0], Vec3::X), AnyBody::Jelly(id), 0.2, Vec3::NEG_X),
        (hit([3.0, 0.1, 0.0], Vec3::NEG_X), AnyBody::Ball(ball), 0.9, Vec3::X),
    ] {
        assert!(
            hit.body == body && (hit.distance - distance).abs() < 1e-5 && hit.normal.abs_diff_eq(normal, 1e-5),
            "{hit:?}"
        );
    }
    let down = Ray::new([0.0, 1.0, 0.0], Vec3::NEG_Y);
    for miss in [down.with_max_distance(0.599), down.with_ignore(AnyBody::Jelly(id)), Ray::new(Vec3::NAN, Vec3::Y)] {
        assert_eq!(world.raycast(&miss), None);
    }
    let mut found = Vec::new();
    world.query_bounds(&Aabb::new([0.2, 0.0, 0.0], [1.0, 1.0, 1.0]), &mut found);
    assert_eq!(found, [AnyBody::Jelly(id)]);

    run(&mut world, 4.0);
    assert!(world.blast(&Blast::new([9.0, 0.0, 0.0], 2.0, 5.0)) == Ok(0) && world.is_asleep());
    assert_eq!(world.blast(&Blast::new([1.0, 0.1, 0.0], 2.0, 5.0)), Ok(2));
    assert_near(world.ball(ball).unwrap().velocity().x, 2.5, 1e-3);
    assert!(world.jelly(id).unwrap().velocity().x < -1.0 && world.stats().awake_bodies == 2);
}

#[test]
fn frame_rate_threads_simd_levels_and_snapshots_do_not_change_the_result() {
    let hash = |fps: usize, threads: usize, level: SimdLevel| {
        let mut world = JellyWorld::new(kke_jiggle::JellySettings::new().with_simd(level)).unwrap();
        for at in 0..9 {
            let x = 0.7 * at as f32;
            world
                .add_jelly(&JellyDef::new([0.6, 0.4, 0.6]).with_transform([x, 0.0, 0.0]).with_pinned(at % 2 == 0))
                .unwrap();
            world.add_ball(Ball::new([x + 0.28, 0.8, 0.1], 0.1, 0.5).unwrap());
        }
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            for frame in 0..fps {
                if frame == threads * 15 {
                    world = world.clone();
                }
                world.step(1.0 / fps as f32).unwrap();
            }
        });
        world.state_hash()
    };
    let reference = hash(60, 1, SimdLevel::Widest);
    assert_eq!([hash(24, 1, SimdLevel::Baseline), hash(144, 2, SimdLevel::Widest)], [reference; 2]);
}
