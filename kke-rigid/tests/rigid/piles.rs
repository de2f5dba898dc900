use crate::support::*;

#[test]
fn heavy_things_stand_on_light_ones() {
    // A contact of 40 Hz gives by 2g/ω² for each equal cube above it: 21 mm over a tower of twelve.
    for (masses, sinks) in
        [(&[1.0, 100.0][..], 0.003), (&[1.0, 1.0, 1.0, 100.0], 0.008), (&[1.0, 1000.0], 0.004), (&[1.0; 12], 0.023)]
    {
        let mut world = with_ground();
        let place = |level: usize| Vec3::new(0.01 * (level % 2) as f32, 0.25 + 0.5 * level as f32, 0.0);
        let stack: Vec<_> = masses
            .iter()
            .enumerate()
            .map(|(level, &mass)| add(&mut world, cube(0.25, place(level)).with_mass(mass)))
            .collect();
        settle(&mut world, 240);
        let off = position(&world, stack[masses.len() - 1]) - place(masses.len() - 1);
        assert!(off.y.abs() < sinks && off.with_y(0.0).length() < 0.01, "{masses:?}: {off}");
    }
}

#[test]
fn a_mixed_pile_sleeps_near_the_origin_and_far_from_it() {
    for origin in [Vec3::ZERO, Vec3::new(5000.0, 0.0, -5000.0), Vec3::splat(5000.0)] {
        let mut world = RigidWorld::default();
        add(&mut world, slab([50.0, 1.0, 50.0], origin - Vec3::Y));
        let bodies = pour(&mut world, origin, 100, |rng| random_shape(rng, 0.14));
        settle(&mut world, 900);
        assert!(bodies.iter().all(|&body| lowest(&world, body) > origin.y - 0.004));
    }
}

#[test]
fn a_pile_of_480_sleeps_on_kinematic_ground() {
    let mut world = RigidWorld::default();
    add(&mut world, slab([50.0, 1.0, 50.0], Vec3::NEG_Y).with_motion(Motion::Kinematic));
    pour(&mut world, Vec3::ZERO, 480, |rng| rock(rng, Vec3::splat(0.15)));
    settle(&mut world, 420);
}

#[test]
fn shards_and_splinters_settle_under_boulders() {
    for seed in 0..3 {
        let mut world = with_ground();
        let mut rng = Rng::new(seed);
        let bodies = pour(&mut world, Vec3::ZERO, 150, |_| {
            let half = [[0.15, 0.003, 0.1], [0.19, 0.008, 0.008], [0.03, 0.003, 0.03], [0.17; 3]][rng.below(4)];
            rock(&mut rng, half.into())
        });
        let masses = bodies.iter().map(|&body| world.mass_properties(body).unwrap().mass);
        assert!(masses.clone().fold(0.0, f32::max) > 1000.0 * masses.fold(f32::MAX, f32::min));
        settle(&mut world, 600);
        assert!(bodies.iter().all(|&body| lowest(&world, body) > -0.005 && position(&world, body).length() < 8.0));
    }
}

#[test]
fn pieces_that_start_touching_or_overlapping_stay_put() {
    for (overlap, fastest) in [(0.0, 1e-3), (0.003, 0.08)] {
        let (mut world, turn) = (weightless(), Transform::new([3.0, 1.0, 2.0], math::exp(Vec3::ONE)));
        let brick = |at: usize| {
            turn * Transform::at(Vec3::new((at % 5) as f32, (at / 5 % 5) as f32, (at / 25) as f32) * (0.2 - overlap))
        };
        let bricks: Vec<_> = (0..75).map(|at| add(&mut world, cube(0.1, brick(at)))).collect();
        for _ in 0..30 {
            run(&mut world, 1);
            assert!(bricks.iter().all(|&brick| velocity(&world, brick).length() < fastest));
        }
    }
}

#[test]
fn a_body_that_is_sunk_in_the_ground_is_lifted_and_not_launched() {
    let mut world = with_ground();
    let body = add(&mut world, cube(0.5, Vec3::ZERO));
    for _ in 0..120 {
        run(&mut world, 1);
        assert!(position(&world, body).y < 0.505);
    }
    assert_near(position(&world, body).y, 0.5, 2e-3);
}

#[test]
fn a_tray_carries_hundreds_of_pieces() {
    let mut world = with_ground();
    add(&mut world, BodyDef::new(Shape::cuboid([2.0, 0.05, 2.0])).with_transform(Vec3::Y * 0.05));
    let place = |at: usize| Vec3::new((at % 17) as f32 * 0.2 - 1.6, 0.15, (at / 17) as f32 * 0.2 - 1.6);
    let pieces: Vec<_> = (0..289).map(|at| add(&mut world, cube(0.05, place(at)))).collect();
    settle(&mut world, 90);
    assert!(pieces.iter().enumerate().all(|(at, &piece)| position(&world, piece).distance(place(at)) < 2e-3));
}

#[test]
fn a_pyramid_stands_straight() {
    const LAYERS: usize = 14;
    let mut world = RigidWorld::new(RigidSettings::new().with_sleep(false)).unwrap();
    let mut top = add(&mut world, slab([50.0, 1.0, 50.0], Vec3::NEG_Y));
    for (layer, width) in (1..=LAYERS).rev().enumerate() {
        let across = |index: usize| index as f32 - 0.5 * (width - 1) as f32;
        for at in 0..width * width {
            let place = Vec3::new(across(at % width), layer as f32 + 0.5, across(at / width)) * 0.5;
            top = add(&mut world, cube(0.25, place));
        }
    }
    let start = position(&world, top);
    run(&mut world, 120);
    assert!(position(&world, top).distance(start) < 0.006, "{}", position(&world, top) - start);
}

#[test]
fn slivers_that_spin_under_a_boulder_are_not_shot_out() {
    for seed in 0..20 {
        let (mut world, mut rng) = (with_ground(), Rng::new(seed));
        let sliver = |at: usize| {
            let place = Vec3::new(0.0, 0.01 + 0.02 * at as f32, 0.0) + rng.in_cube().with_y(0.0) * 0.2;
            let def = BodyDef::new(rock(&mut rng, Vec3::new(0.2, 0.01, 0.04))).with_transform(place);
            add(&mut world, def.with_velocity(Velocity::new(Vec3::ZERO, Vec3::Y * 60.0)))
        };
        let slivers: Vec<_> = (0..8).map(sliver).collect();
        add(&mut world, cube(0.4, Vec3::Y * 0.6));
        for _ in 0..120 {
            run(&mut world, 1);
            // Their tips start at 12 m/s.
            assert!(slivers.iter().all(|&sliver| velocity(&world, sliver).length() < 12.0), "seed {seed}");
        }
    }
}

#[test]
fn shards_are_not_shot_out_from_under_falling_slabs() {
    let mut fastest = 0f32;
    for seed in 0..40 {
        let (mut world, mut rng) = (with_ground(), Rng::new(seed));
        let shard = |at: usize| {
            let place = Vec3::new(0.0, 0.01 + 0.01 * at as f32, 0.0) + rng.in_cube().with_y(0.0) * 0.5;
            add(&mut world, BodyDef::new(rock(&mut rng, Vec3::new(0.15, 0.003, 0.06))).with_transform(place))
        };
        let shards: Vec<_> = (0..20).map(shard).collect();
        run(&mut world, 30);
        for height in [1.0, 2.0] {
            let place = Transform::new(Vec3::Y * height, Quat::from_scaled_axis(rng.in_cube() * 0.5));
            add(
                &mut world,
                BodyDef::new(rock(&mut rng, Vec3::new(0.8, 0.2, 0.6))).with_mass(800.0).with_transform(place),
            );
        }
        for _ in 0..100 {
            run(&mut world, 1);
            fastest = shards.iter().map(|&shard| velocity(&world, shard).length()).fold(fastest, f32::max);
        }
    }
    // The slabs land at 4 to 5 m/s.
    assert!(fastest < 30.0, "{fastest} m/s");
}

#[test]
fn a_hard_hit_passes_along_a_row_of_balls_with_all_its_momentum() {
    for restitution in [0.0, 0.3, 0.5, 0.9] {
        let mut world = weightless();
        let balls = [-1.0, 0.0, 0.2, 0.4]
            .map(|x| add(&mut world, ball(0.1, Vec3::X * x).with_material(surface(0.0, restitution))));
        world.set_velocity(balls[0], Vec3::X * 80.0).unwrap();
        run(&mut world, 10);
        assert_near(balls.iter().map(|&ball| velocity(&world, ball).x).sum(), 80.0, 0.1);
    }
}

#[test]
fn a_slow_glide_and_a_slow_spin_are_not_damped() {
    let mut world = RigidWorld::new(RigidSettings::new().with_gravity(Vec3::ZERO)).unwrap();
    let motions = [Velocity::new(Vec3::X * 0.08, Vec3::ZERO), Velocity::new(Vec3::ZERO, Vec3::Y * 0.3)];
    let bodies = [0, 1].map(|at| add(&mut world, cube(0.5, Vec3::Z * 3.0 * at as f32).with_velocity(motions[at])));
    run(&mut world, 600);
    assert_near(velocity(&world, bodies[0]).x, 0.08, 1e-6);
    assert_near(world.velocity(bodies[1]).unwrap().angular.y, 0.3, 1e-3);
}

#[test]
fn flat_pyramids_that_stay_awake_do_not_walk() {
    for (count, base) in [(16, 10), (9, 10), (30, 5), (1, 20), (1, 25)] {
        let (mut world, mut cubes) = (RigidWorld::new(RigidSettings::new().with_sleep(false)).unwrap(), Vec::new());
        add(&mut world, slab([100.0, 1.0, 100.0], Vec3::NEG_Y));
        for pyramid in 0..count {
            let corner = Vec3::new((pyramid % 4) as f32, 0.0, (pyramid / 4) as f32) * 12.0;
            for (layer, at) in (0..base).flat_map(|layer| (0..base - layer).map(move |at| (layer as f32, at as f32))) {
                let place = corner + Vec3::new(at + 0.5 * layer, 0.5 + layer, 0.0);
                cubes.push((add(&mut world, cube(0.5, place)), place));
            }
        }
        run(&mut world, 400);
        let walked = cubes.iter().map(|&(body, place)| (position(&world, body) - place).with_y(0.0).length());
        let walked = walked.fold(0.0, f32::max);
        assert!(walked < 0.007, "{count} of base {base}: {walked} m");
    }
}

#[test]
fn bodies_that_are_spawned_at_one_point_make_few_contacts_and_part() {
    let plank = |at: f32| (Transform::at(Vec3::Y * at), Shape::cuboid([0.25, 0.1, 0.25]));
    let stack = Shape::compound([plank(-0.15), plank(0.15)]).unwrap();
    for (shape, count) in [(Shape::cuboid([0.25; 3]), 400), (Shape::sphere(0.25), 200), (stack, 150)] {
        let mut world = with_ground();
        let def = BodyDef::new(shape).with_transform(Vec3::Y * 2.0);
        let bodies = Vec::from_iter((0..count).map(|_| add(&mut world, def.clone())));
        for _ in 0..360 {
            run(&mut world, 1);
            assert!(world.stats().contacts < 40 * count, "{} contacts", world.stats().contacts);
        }
        let centers = Vec::from_iter(bodies.iter().map(|&body| position(&world, body)));
        assert!(centers.iter().all(|center| center.y > 0.2 && center.length() < 40.0));
        let is_inside_another = |a: &&Vec3| centers.iter().filter(|b| a.distance(**b) < 0.45).count() > 1;
        assert_eq!(centers.iter().filter(is_inside_another).count(), 0, "{:?}", def.shape);
    }
}
