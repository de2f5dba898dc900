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

#[test]
fn what_passes_clear_of_an_edge_is_untouched() {
    let (mut rng, mut faults) = (Rng::new(2), Vec::new());
    let obstacles =
        [Shape::cuboid([0.5; 3]), Shape::mesh(&TriMesh::cuboid([0.5; 3]).unwrap()).unwrap(), Shape::sphere(0.5)];
    for round in 0..1800 {
        let (mut world, obstacle) = (weightless(), &obstacles[round % 3]);
        add(&mut world, BodyDef::fixed(obstacle.clone()));
        let shape = [Shape::sphere(0.25), Shape::capsule(0.1, 0.1), Shape::cuboid([0.15; 3])][round / 3 % 3].clone();
        let (angle, speed) = (rng.range(0.1, 1.47), [2.0, 6.0, 30.0][round / 9 % 3] * rng.range(0.8, 1.2));
        let (outwards, along) = (Vec3::new(angle.cos(), angle.sin(), 0.0), Vec3::new(angle.sin(), -angle.cos(), 0.0));
        let clear = obstacle.support(outwards).dot(outwards) - shape.support(-outwards).dot(outwards) + 0.01;
        let def = BodyDef::new(shape).with_transform(outwards * clear - along * rng.range(1.5, 2.0));
        let body = add(&mut world, def.with_velocity(along * speed));
        run(&mut world, (200.0 / speed) as usize);
        let kick = velocity(&world, body).distance(along * speed);
        faults.extend((kick > 1e-4).then_some((round, round % 27, kick)));
    }
    assert!(faults.is_empty(), "{} faults: {:?}", faults.len(), &faults[..faults.len().min(12)]);
}

#[test]
fn the_tip_of_a_spinning_bar_hits_what_is_thin() {
    let (mut rng, mut faults) = (Rng::new(3), Vec::new());
    let sheet = TriMesh::new([[-0.2, -1.0, 0.0], [0.3, -1.0, 0.0], [0.0, 1.0, 0.0]], [[0, 1, 2]]).unwrap();
    let obstacles = [Shape::capsule(1.0, 0.01), Shape::cuboid([0.1, 1.0, 0.005]), Shape::mesh(&sheet).unwrap()];
    for round in 0..300 {
        let (mut world, spin) = (weightless(), rng.range(10.0, 150.0));
        add(
            &mut world,
            BodyDef::fixed(obstacles[round % 3].clone()).with_transform(Vec3::X * 0.9).with_reports_contacts(true),
        );
        let (start, bar) = (rng.range(0.4, 2.7), Shape::cuboid([1.0, 0.02, 0.02]));
        let def = BodyDef::new(bar).with_transform(Transform::new(Vec3::ZERO, Quat::from_rotation_y(-start)));
        let bar = add(&mut world, def.with_velocity(Velocity::new(Vec3::ZERO, Vec3::Y * spin)));
        let energy = |world: &RigidWorld| {
            let mass = world.mass_properties(bar).unwrap().transformed(&world.transform(bar).unwrap());
            mass.kinetic_energy(&world.velocity(bar).unwrap())
        };
        // Its swing must be broken within two steps of when its tip arrives.
        let before = energy(&world);
        let is_hit = (0..(start / (spin * DT)) as usize + 3).any(|_| {
            run(&mut world, 1);
            world.velocity(bar).unwrap().angular.cross(world.transform(bar).unwrap().vector(Vec3::X)).length()
                < 0.7 * spin
        });
        let kept = energy(&world) / before;
        faults.extend((!is_hit || kept > 1.0).then_some((round % 3, spin, start, is_hit, kept)));
    }
    assert!(faults.is_empty(), "{} faults: {:?}", faults.len(), &faults[..faults.len().min(12)]);
}

#[test]
fn a_spinning_bar_hits_what_is_thin_and_moves() {
    let (mut rng, mut faults) = (Rng::new(4), Vec::new());
    let targets = [Shape::capsule(1.0, 0.01), Shape::cuboid([0.1, 1.0, 0.005]), Shape::sphere(0.02)];
    let motions = [[Motion::Dynamic; 2], [Motion::Kinematic, Motion::Dynamic], [Motion::Dynamic, Motion::Kinematic]];
    for round in 0..900 {
        let mut world = RigidWorld::new(RigidSettings::new().with_gravity(Vec3::ZERO)).unwrap();
        let (spin, start, [of_bar, of_target]) = (rng.range(10.0, 150.0), rng.range(0.4, 2.7), motions[round / 3 % 3]);
        let drift = if round % 2 == 0 { Vec3::ZERO } else { rng.in_cube().with_y(0.0) * 0.2 };
        let target = BodyDef::new(targets[round % 3].clone()).with_motion(of_target).with_mass(rng.range(0.1, 50.0));
        let target =
            add(&mut world, target.with_transform(Vec3::X * 0.9).with_velocity(drift).with_reports_contacts(true));
        if round % 4 == 0 {
            world.put_to_sleep(target).unwrap();
        }
        let bar = BodyDef::new(Shape::cuboid([1.0, 0.02, 0.02])).with_motion(of_bar);
        let bar = bar.with_transform(Transform::new(Vec3::ZERO, Quat::from_rotation_y(-start)));
        add(&mut world, bar.with_velocity(Velocity::new(Vec3::ZERO, Vec3::Y * spin)));
        // It must be struck within two steps of when the tip arrives, and no faster than the tip goes.
        let is_hit = (0..(start / (spin * DT)) as usize + 3).any(|_| {
            run(&mut world, 1);
            world.contacts().iter().any(|contact| contact.approach_speed > 0.3 * spin)
        });
        let speed = velocity(&world, target).length();
        faults.extend((!is_hit || speed > 1.5 * spin).then_some((round % 36, spin, start, is_hit, speed)));
    }
    assert!(faults.is_empty(), "{} faults: {:?}", faults.len(), &faults[..faults.len().min(12)]);
}
