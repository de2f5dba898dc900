use crate::support::*;

fn spawn(world: &mut RigidWorld, at: [f32; 3]) -> Character {
    Character::new(world, &CharacterDef::new(at)).unwrap()
}

/// Returns in how many of the steps it was in the air.
fn walk(character: &mut Character, world: &mut RigidWorld, speed: [f32; 3], steps: usize) -> usize {
    let mut step = |_: &usize| {
        character.step(world, speed, DT).unwrap();
        run(world, 1);
        character.ground().is_none()
    };
    (0..steps).filter(&mut step).count()
}

/// Rises along X from x = 1.
fn ramp(degrees: f32) -> BodyDef {
    slab(
        [10.0, 1.0, 5.0],
        Transform::new(Vec3::X, Quat::from_rotation_z(degrees.to_radians())) * Transform::at(Vec3::NEG_Y),
    )
}

#[test]
fn it_climbs_slopes_to_fifty_degrees_and_keeps_to_them_downhill() {
    for (degrees, climbs) in [(20.0, true), (49.0, true), (52.0, false), (75.0, false)] {
        let mut world = with_ground();
        add(&mut world, ramp(degrees));
        let mut character = spawn(&mut world, [0.0; 3]);
        assert_eq!(walk(&mut character, &mut world, [3.0, 0.0, 0.0], 90), 0, "{degrees}");
        let end = character.position();
        assert!(if climbs { end.x > 4.3 } else { end.y < 0.02 }, "{degrees}: {end}");
        walk(&mut character, &mut world, [0.0; 3], 30);
        assert!(character.position().distance(end) < 1e-3, "it stands still");
        assert_eq!(walk(&mut character, &mut world, [-6.0, 0.0, 0.0], 60), 0);
    }
}

#[test]
fn it_slides_off_what_is_too_steep() {
    let mut world = with_ground();
    add(&mut world, ramp(60.0));
    let mut character = spawn(&mut world, [2.0, 2.5, 0.0]);
    walk(&mut character, &mut world, [0.0; 3], 90);
    assert!(character.position().y < 0.01 && character.ground().is_some(), "{}", character.position());
}

#[test]
fn it_takes_stairs_of_35_cm_and_no_higher() {
    for (rise, climbs) in [(0.18, true), (0.35, true), (0.38, false)] {
        for speed in [0.5, 2.0, 6.0] {
            let mut world = with_ground();
            for step in 0..4 {
                add(
                    &mut world,
                    slab([20.0, 0.5 * rise, 2.0], [21.0 + 0.45 * step as f32, rise * (step as f32 + 0.5), 0.0]),
                );
            }
            let (mut character, steps) = (spawn(&mut world, [0.0; 3]), (270.0 / speed) as usize);
            assert_eq!(walk(&mut character, &mut world, [speed, 0.0, 0.0], steps), 0, "{rise} at {speed}");
            assert_near(character.position().y, if climbs { 4.0 * rise } else { 0.0 }, 0.01);
            let airborne = walk(&mut character, &mut world, [-speed, 0.0, 0.0], steps);
            assert!(airborne == 0 && character.position().y < 0.01, "down {rise} at {speed}: {airborne}");
        }
    }
}

#[test]
fn it_slides_along_walls_stops_in_corners_and_crosses_a_mesh() {
    let mut world = RigidWorld::default();
    add(&mut world, BodyDef::fixed(tiled_mesh(0.5)));
    add(&mut world, slab([0.5, 2.0, 9.0], [2.5, 0.0, 0.0]));
    add(&mut world, slab([9.0, 2.0, 0.5], [0.0, 0.0, 5.5]));
    let mut character = spawn(&mut world, [0.0; 3]);
    assert_eq!(walk(&mut character, &mut world, [3.0, 0.0, 2.0], 60), 0);
    assert!(character.position().abs_diff_eq(Vec3::new(1.7, 0.0, 2.0), 0.01), "{}", character.position());
    walk(&mut character, &mut world, [3.0, 0.0, 2.0], 120);
    assert!(character.position().abs_diff_eq(Vec3::new(1.7, 0.0, 4.7), 0.01) && character.velocity().length() < 1e-3);
}

#[test]
fn it_jumps_as_high_as_its_speed_allows_and_falls_off_ledges() {
    let mut world = with_ground();
    add(&mut world, slab([1.0; 3], Vec3::Y));
    let mut character = spawn(&mut world, [0.0, 2.0, 0.0]);
    walk(&mut character, &mut world, [0.0; 3], 2);
    character.launch(Vec3::Y * 5.0).unwrap();
    walk(&mut character, &mut world, [0.0; 3], 31);
    assert_near(character.position().y, 2.0 + 25.0 / (2.0 * G), 0.01);
    walk(&mut character, &mut world, [0.0; 3], 40);
    assert!(walk(&mut character, &mut world, [2.0, 0.0, 0.0], 120) > 25 && character.position().y < 0.01);
}

#[test]
fn it_rides_a_platform_that_moves_and_turns() {
    for climb in [1.0, -2.0] {
        let mut world = RigidWorld::default();
        let platform = add(&mut world, slab([2.0, 0.1, 2.0], Vec3::Y * -0.1).with_motion(Motion::Kinematic));
        let mut character = spawn(&mut world, [1.0, 0.0, 0.0]);
        walk(&mut character, &mut world, [0.0; 3], 2);
        world.set_velocity(platform, Velocity::new([3.0, climb, 0.0], Vec3::Y)).unwrap();
        assert_eq!(walk(&mut character, &mut world, [0.0; 3], 120), 0);
        assert!(
            character.position().distance(world.transform(platform).unwrap().point(Vec3::new(1.0, 0.1, 0.0))) < 1e-3
        );
    }
}

#[test]
fn it_crouches_under_a_beam_and_stands_only_with_headroom() {
    let mut world = with_ground();
    add(&mut world, slab([0.5, 0.5, 2.0], [2.0, 1.8, 0.0]));
    let mut character = spawn(&mut world, [0.0; 3]);
    walk(&mut character, &mut world, [2.0, 0.0, 0.0], 60);
    assert_near(character.position().x, 1.2, 0.01);
    assert_eq!(character.set_crouching(&mut world, true), Ok(true));
    walk(&mut character, &mut world, [2.0, 0.0, 0.0], 24);
    assert_eq!((character.set_crouching(&mut world, false), character.is_crouching()), (Ok(false), true));
    walk(&mut character, &mut world, [2.0, 0.0, 0.0], 30);
    assert_eq!(character.set_crouching(&mut world, false), Ok(true));
}

#[test]
fn it_pushes_what_400_newtons_can_move() {
    for (mass, moves) in [(5.0, true), (50.0, true), (80.0, false)] {
        let mut world = with_ground();
        let load = add(
            &mut world,
            BodyDef::new(Shape::cuboid([1.0, 0.4, 1.0])).with_transform([1.5, 0.4, 0.0]).with_mass(mass),
        );
        let mut character = spawn(&mut world, [0.0; 3]);
        walk(&mut character, &mut world, [1.0, 0.0, 0.0], 180);
        let moved = position(&world, load).x - 1.5;
        assert!(if moves { (1.5..2.9).contains(&moved) } else { moved < 0.01 }, "{mass} kg moved {moved}");
    }
}

#[test]
fn a_moving_wall_pushes_it_and_a_crate_under_it_sleeps() {
    let mut world = with_ground();
    add(&mut world, slab([0.5, 2.0, 2.0], [-1.0, 0.0, 0.0]).with_motion(Motion::Kinematic).with_velocity(Vec3::X));
    let mut character = spawn(&mut world, [0.0; 3]);
    walk(&mut character, &mut world, [0.0; 3], 120);
    assert_near(character.position().x, 1.8, 0.03);

    let mut world = with_ground();
    let support = add(&mut world, cube(0.4, Vec3::Y * 0.4).with_mass(20.0));
    let mut character = spawn(&mut world, [0.1, 1.0, 0.0]);
    walk(&mut character, &mut world, [0.0; 3], 120);
    assert!(!is_awake(&world, support) && (character.position().y - 0.8).abs() < 0.005);
}

#[test]
fn it_is_where_its_lift_is_in_every_step() {
    for speed in [-8.0, -1.0, 0.5, 8.0] {
        let mut world = RigidWorld::default();
        let lift = add(&mut world, slab([2.0, 0.1, 2.0], Vec3::Y * -0.1).with_motion(Motion::Kinematic));
        let mut character = spawn(&mut world, [0.0; 3]);
        walk(&mut character, &mut world, [0.0; 3], 2);
        for step in 0..90 {
            let height = speed * (step.min(60) as f32 * DT);
            world.move_to(lift, [0.0, height - 0.1, 0.0], DT).unwrap();
            assert_eq!(walk(&mut character, &mut world, [1.0, 0.0, 0.0], 1), 0);
            assert_near(character.position().y, height, 1e-3);
        }
        assert_near(character.position().x, 1.5, 1e-3);
    }
}

#[test]
fn it_keeps_its_place_in_a_fast_cabin_whose_walls_and_roof_are_bodies_of_their_own() {
    for velocity in [Vec3::X * 30.0, Vec3::Y * 8.0, Vec3::new(-12.0, -3.0, 0.0)] {
        let mut world = RigidWorld::default();
        let parts = [
            ([2.0, 0.1, 2.0], [0.0, -0.1, 0.0]),
            ([0.1, 1.0, 2.0], [0.41, 1.0, 0.0]),
            ([2.0, 0.1, 2.0], [0.0, 1.92, 0.0]),
        ];
        let cabin = parts.map(|(half, at)| add(&mut world, slab(half, at).with_motion(Motion::Kinematic)));
        let mut character = spawn(&mut world, [0.0; 3]);
        walk(&mut character, &mut world, [0.0; 3], 2);
        cabin.into_iter().for_each(|part| world.set_velocity(part, velocity).unwrap());
        for step in 1..=60 {
            assert_eq!(walk(&mut character, &mut world, [0.0; 3], 1), 0);
            assert_near(character.position().distance(velocity * DT * step as f32), 0.0, 1e-3);
        }
    }
}

#[test]
fn a_heavy_body_drives_on_and_shares_its_momentum_with_it() {
    for (mass, speed, walking) in
        [(1500.0, 10.0, 0.0), (1500.0, 30.0, -3.0), (1500.0, 2.0, -1.0), (300.0, 6.0, 0.0), (2e4, 5.0, 1.0)]
    {
        let mut world = with_ground();
        let car = BodyDef::new(Shape::cuboid([2.0, 0.7, 0.9])).with_transform([-4.0, 0.7, 0.0]).with_mass(mass);
        let car = add(&mut world, car.with_material(surface(0.0, 0.0)).with_velocity(Vec3::X * speed));
        let mut character = spawn(&mut world, [0.0; 3]);
        let push = (0..90).find_map(|_| {
            walk(&mut character, &mut world, [walking, 0.0, 0.0], 1);
            character.pushes().first().copied()
        });
        let shared = (mass * speed + 70.0 * walking.max(0.0)) / (mass + 70.0);
        assert_eq!(push.unwrap().body, car);
        let momentum = mass * velocity(&world, car).x + 70.0 * character.velocity().x;
        assert_near(momentum / (mass + 70.0), shared, 1e-3 * speed);
        assert_near(character.velocity().x, velocity(&world, car).x, 0.03 * speed);
        for _ in 0..20 {
            walk(&mut character, &mut world, [walking, 0.0, 0.0], 1);
            assert!(character.position().x > position(&world, car).x + 2.28, "{mass} kg at {speed}");
        }
        // From then on the car feels only the friction of the character's shoes.
        assert_near(velocity(&world, car).x, shared - 70.0 * 8.0 * 20.0 * DT / (mass + 70.0), 0.03 * speed);
    }
}

#[test]
fn it_takes_a_threshold_under_a_low_lintel_and_climbs_no_wall_of_narrow_ledges() {
    for (threshold, speed) in [(0.12, 0.5), (0.12, 6.0), (0.18, 2.0), (0.3, 2.0)] {
        let mut world = with_ground();
        add(&mut world, slab([0.1, threshold, 2.0], Vec3::X));
        add(&mut world, slab([0.1, 1.0, 2.0], [1.0, threshold + 2.85, 0.0]));
        let mut character = spawn(&mut world, [0.0; 3]);
        walk(&mut character, &mut world, [speed, 0.0, 0.0], (120.0 / speed) as usize);
        assert_near(character.position().x, 2.0, 0.05);
    }
    let mut world = with_ground();
    (0..8).for_each(|course| {
        _ = add(&mut world, slab([1.0, 0.15, 2.0], [2.0 + 0.03 * course as f32, 0.15 + 0.3 * course as f32, 0.0]))
    });
    let mut character = spawn(&mut world, [0.0; 3]);
    walk(&mut character, &mut world, [2.0, 0.0, 0.0], 120);
    assert!(character.position().y < 0.01, "{}", character.position());
}

#[test]
fn it_stands_walks_and_jumps_in_a_steep_gully() {
    for degrees in [55.0_f32, 70.0] {
        let (mut world, rim) = (RigidWorld::default(), 2.0 * degrees.to_radians().tan());
        add(&mut world, BodyDef::fixed(Shape::height_field(&[rim, 0.0, rim, rim, 0.0, rim], 3, [2.0, 40.0]).unwrap()));
        let mut character = spawn(&mut world, [0.3, 2.0, 0.0]);
        walk(&mut character, &mut world, [0.0; 3], 60);
        assert_eq!(walk(&mut character, &mut world, [0.3, 0.0, 2.0], 60), 0);
        assert_near(character.position().z, 2.0, 0.02);
        let start = character.position().y;
        character.launch(Vec3::Y * 4.0).unwrap();
        walk(&mut character, &mut world, [0.0; 3], 24);
        assert_near(character.position().y, start + 16.0 / (2.0 * G), 0.01);
    }
}
