use crate::support::*;

fn walls() -> [BodyDef; 3] {
    let upright = Transform::new(Vec3::ZERO, Quat::from_rotation_z(std::f32::consts::FRAC_PI_2));
    let brick = |at: usize| {
        (Transform::at([0.0, (at % 10) as f32 - 4.5, (at / 10) as f32 - 4.5]), Shape::cuboid([0.005, 0.5, 0.5]))
    };
    [
        slab([0.005, 5.0, 5.0], Vec3::ZERO),
        BodyDef::fixed(tiled_mesh(0.25)).with_transform(upright),
        BodyDef::fixed(Shape::compound((0..100).map(brick)).unwrap()),
    ]
}

#[test]
fn a_bullet_passes_no_wall_and_is_reported_at_its_true_speed() {
    let mut rng = Rng::new(1);
    for wall in walls() {
        for shot in 0..60 {
            let (mut world, side) = (weightless(), if shot % 2 == 0 { 1.0 } else { -1.0 });
            add(&mut world, wall.clone().with_reports_contacts(true));
            let shape = [Shape::sphere(0.01), Shape::cuboid([0.01; 3]), Shape::capsule(0.02, 0.005)][shot % 3].clone();
            let (start, aim) = (rng.in_cube().with_x(side * rng.range(3.0, 12.0)), rng.in_cube().with_x(0.0));
            let speed = (aim - start).normalize() * [300.0, 50.0, 8.0][shot / 20];
            let bullet = add(&mut world, BodyDef::new(shape).with_transform(start).with_velocity(speed));
            let hit = (0..120).find_map(|_| {
                run(&mut world, 1);
                world.contacts().iter().copied().max_by(|a, b| a.approach_speed.total_cmp(&b.approach_speed))
            });
            assert_near(hit.unwrap().approach_speed, speed.x.abs(), 0.01 * speed.length());
            assert!(hit.unwrap().point.distance(aim) < 0.05, "shot {shot}: {hit:?} for {aim}");
            assert!(
                shot % 3 > 0 || velocity(&world, bullet).x.abs() < 0.01 * speed.length(),
                "the reported step stops it"
            );
            run(&mut world, 2);
            assert!(position(&world, bullet).x * side > 0.0, "shot {shot} got through");
        }
    }
}

#[test]
fn a_near_miss_is_not_deflected() {
    let mut world = weightless();
    add(&mut world, slab([0.5; 3], Vec3::ZERO));
    let bullet = add(&mut world, ball(0.05, [-3.1, 0.555, 0.0]).with_velocity([50.0, 0.0, 0.0]));
    run(&mut world, 10);
    assert_eq!(velocity(&world, bullet), Vec3::X * 50.0);
}

#[test]
fn a_pebble_that_is_struck_does_not_pass_the_wall_behind_it() {
    for wall in walls() {
        let mut world = weightless();
        add(&mut world, wall);
        let pebble = add(&mut world, ball(0.01, [-0.5, 0.1, 0.1]).with_groups(Groups { member: 1, accepts: 3 }));
        add(&mut world, ball(0.015, [-0.6, 0.1, 0.1]).with_velocity([200.0, 0.0, 0.0]));
        run(&mut world, 5);
        assert!(position(&world, pebble).x < 0.0);
    }
}

#[test]
fn bullets_that_meet_head_on_collide() {
    let mut world = weightless();
    let bullets = [-1.0, 1.0]
        .map(|side| add(&mut world, ball(0.01, [side * 7.0, 0.0, 0.0]).with_velocity([side * -300.0, 0.0, 0.0])));
    run(&mut world, 3);
    assert!(bullets.iter().all(|&bullet| position(&world, bullet).length() < 0.02));
}
