use crate::support::*;
use std::f32::consts::TAU;

/// A chain from the origin along `direction`, with a ball at its end. Its links weigh `link_mass` and do not collide.
fn hang(
    world: &mut RigidWorld,
    kind: &str,
    links: usize,
    length: f32,
    [link_mass, load]: [f32; 2],
    direction: Vec3,
) -> BodyId {
    let (pitch, rotation) = (length / links as f32, math::arc(Vec3::X, direction));
    let mut last = add(world, slab([0.01; 3], Vec3::ZERO).with_groups(Groups::NONE));
    for at in 0..=links {
        let joint = direction * pitch * at as f32;
        let def = match kind {
            _ if at == links => ball(0.2, joint + direction * 0.2).with_mass(load),
            "rod" | "rope" => ball(0.01, joint + direction * pitch).with_mass(link_mass),
            _ => BodyDef::new(Shape::cuboid([0.5 * pitch, 0.01, 0.01]))
                .with_transform(Transform::new(joint + direction * 0.5 * pitch, rotation))
                .with_mass(link_mass),
        };
        let body = add(world, def.with_groups(Groups::NONE));
        let ends = [std::mem::replace(&mut last, body), body];
        let def = match kind {
            "hinge" => JointDef::hinge(ends, joint, Vec3::Z),
            "rod" if at < links => JointDef::distance(ends, [joint, joint + direction * pitch]),
            "rope" if at < links => {
                JointDef::distance(ends, [joint, joint + direction * pitch]).with_limit([0.0, pitch])
            }
            _ => JointDef::ball(ends, joint, direction),
        };
        world.add_joint(&def).unwrap();
    }
    last
}

/// The sum of what all joints have given way by, in metres.
fn stretch(world: &RigidWorld) -> f32 {
    let stretch = |joint| {
        let ([a, b], def) = (world.joint_state(joint).unwrap().frames, world.joint(joint).unwrap());
        let length = def.limit.filter(|_| def.kind == JointKind::Distance).map_or(0.0, |[_, high]| high);
        (a.position.distance(b.position) - length).max(0.0)
    };
    world.joints().map(stretch).sum()
}

#[test]
fn a_chain_that_hangs_swings_or_snaps_taut_stretches_under_two_percent() {
    let mut faults = Vec::new();
    for kind in ["ball", "hinge", "rod", "rope"] {
        for (links, length, masses) in
            [(10, 2.0, [1.0, 1.0]), (20, 4.0, [1.0, 100.0]), (20, 4.0, [1.0, 1000.0]), (50, 5.0, [0.02, 80.0])]
        {
            // Hanging, let go from level, and let go from above so that it falls slack.
            for direction in [Vec3::NEG_Y, Vec3::X, Vec3::new(0.6, 0.8, 0.0)] {
                let mut world = RigidWorld::default();
                let load = hang(&mut world, kind, links, length, masses, direction);
                let (mut worst, mut highest) = (0.0_f32, f32::MIN);
                for _ in 0..200 {
                    run(&mut world, 1);
                    (worst, highest) = (worst.max(stretch(&world)), highest.max(position(&world, load).y));
                }
                if worst > 0.02 * length || highest > direction.y * (length + 0.2) + 0.01 * length {
                    faults.push(format!("{links} {kind} {masses:?} from {direction}: {worst} m, up to {highest}"));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn a_wrecking_ball_swings_as_a_pendulum_and_its_chain_reports_its_weight() {
    for kind in ["ball", "rope"] {
        let (mut world, angle) = (RigidWorld::new(RigidSettings::new().with_sleep(false)).unwrap(), 0.3_f32);
        let load = hang(&mut world, kind, 20, 3.8, [1.0, 1000.0], Vec3::new(angle.sin(), -angle.cos(), 0.0));
        let (start, period) = (position(&world, load), TAU * (4.0 / G).sqrt() * (1.0 + angle * angle / 16.0));
        run(&mut world, (2.25 * period / DT).round() as usize);
        assert_near(position(&world, load).x, 0.0, 0.05 * start.x);
        let speed = (2.0 * G * 4.0 * (1.0 - angle.cos())).sqrt();
        assert_near(-velocity(&world, load).x, speed, 0.05 * speed);
        let top = world.joint_state(world.joints().next().unwrap()).unwrap();
        assert_near(top.force.y, 1020.0 * G + 1010.0 * speed * speed / 4.0, 100.0);
    }
}

#[test]
fn a_chain_breaks_at_its_weakest_joint_above_its_strength_and_not_below() {
    for (strength, breaks) in [(1.05, false), (0.95, true)] {
        let mut world = RigidWorld::default();
        hang(&mut world, "ball", 20, 4.0, [0.1, 100.0], Vec3::NEG_Y);
        let weak = world.joints().nth(10).unwrap();
        world.set_joint(weak, &world.joint(weak).unwrap().with_break_force(strength * 101.0 * G)).unwrap();
        run(&mut world, 60);
        assert_eq!((world.joint(weak).is_err(), world.joints().count()), (breaks, 21 - usize::from(breaks)));
    }
}

/// A bridge of 21 planks of 2 kg that hangs down to the origin, on hinges or on two ropes.
fn plank_bridge(has_two_ropes: bool) -> RigidWorld {
    let mut world = RigidWorld::default();
    let bank = add(&mut world, slab([0.01; 3], Vec3::Y * 9.0));
    let joint_at = |at: usize| Vec3::new(0.5 * at as f32 - 5.25, 0.02 * (0.5 * at as f32 - 5.25).powi(2), 0.0);
    let mut last = bank;
    for at in 0..=21 {
        let (from, to) = (joint_at(at), joint_at(at + 1));
        let place = Transform::new(from.midpoint(to), math::arc(Vec3::X, (to - from).normalize()));
        let plank = BodyDef::new(Shape::cuboid([0.23, 0.03, 0.6])).with_transform(place).with_mass(2.0);
        let next = if at < 21 { add(&mut world, plank) } else { bank };
        let ends = [std::mem::replace(&mut last, next), next];
        let ropes = [-0.6, 0.6].map(|z| JointDef::ball(ends, from.with_z(z), Vec3::X));
        let joints = if has_two_ropes { &ropes[..] } else { &[JointDef::hinge(ends, from, Vec3::Z)] };
        joints.iter().for_each(|joint| _ = world.add_joint(joint).unwrap());
    }
    world
}

fn crate_at(mass: f32, half_length: f32, x: f32, drop: f32) -> BodyDef {
    let place = [x, 0.25 + drop + 0.02 * (x + half_length).powi(2), 0.0];
    BodyDef::new(Shape::cuboid([half_length, 0.2, 0.4]))
        .with_transform(place)
        .with_mass(mass)
        .with_reports_contacts(true)
}

#[test]
fn a_plank_bridge_bears_a_heavy_load_that_is_set_down_or_dropped_and_sleeps() {
    for (has_two_ropes, mass) in [80.0, 2000.0, 20_000.0].into_iter().flat_map(|mass| [(false, mass), (true, mass)]) {
        for (half_length, x, drop) in [(0.4, 0.0, 0.0), (0.4, 1.4, 0.5), (0.15, 0.05, 0.0), (0.8, 0.0, 2.0)] {
            let (mut world, mut touches) = (plank_bridge(has_two_ropes), Vec::new());
            let (load, mut borne) = (add(&mut world, crate_at(mass, half_length, x, drop)), 0.0);
            for step in 0..90 {
                run(&mut world, 1);
                world.touches(load, &mut touches).unwrap();
                let (stretch, gap) = (stretch(&world), touches.drain(..).map(|touch| touch.gap).fold(0.0, f32::min));
                assert!(stretch < 0.05 && gap > -2e-3, "{mass} kg from {drop} m, step {step}: {stretch}, {gap}");
                borne += world.contacts().iter().map(|contact| contact.onto(load).impulse.y).sum::<f32>();
                // The contacts report all that has held the load up.
                if is_awake(&world, load) && step < 30 + (40.0 * drop) as usize {
                    let expected = mass * (velocity(&world, load).y + G * DT * (step + 1) as f32);
                    let allowed = 0.03 * mass * G * DT * (step + 1) as f32;
                    assert!(
                        (borne - expected).abs() < allowed,
                        "{mass} kg from {drop} m, step {step}: {borne} of {expected}"
                    );
                }
            }
            settle(&mut world, 300);
            assert!(position(&world, load).distance(Vec3::new(x, 0.18, 0.0)) < 0.15, "{}", position(&world, load));
        }
    }
}

#[test]
fn a_heavy_load_slides_on_a_bridge_against_its_friction_and_falls_with_it_when_it_breaks() {
    for mass in [80.0, 2000.0] {
        let mut world = plank_bridge(false);
        let load = add(&mut world, crate_at(mass, 0.8, 0.0, 0.0));
        settle(&mut world, 300);
        world.set_velocity(load, Vec3::Z * 1.2).unwrap();
        settle(&mut world, 600);
        assert_near(position(&world, load).z, 1.2 * 1.2 / (2.0 * 0.6 * G), 0.06);

        world.wake(load).unwrap();
        run(&mut world, 5);
        Vec::from_iter(world.joints()).into_iter().for_each(|joint| world.remove_joint(joint).unwrap());
        run(&mut world, 6);
        assert!(world.bodies().all(|body| velocity(&world, body).length() < 0.1 * G + 0.3));
    }
}

#[test]
fn an_arm_with_a_load_is_held_by_its_motors_or_its_limits() {
    for (links, load) in [(2, 1.0), (3, 10.0), (5, 3.0), (6, 500.0)] {
        for (motor, limit) in [(Some(Motor::at_speed(0.0, 1e5)), None), (None, Some([-0.02, 0.02]))] {
            let mut world = RigidWorld::default();
            let tip = hang(&mut world, "hinge", links, 1.0, [5.0, load], Vec3::X);
            for joint in Vec::from_iter(world.joints()) {
                let mut def = *world.joint(joint).unwrap();
                (def.motor, def.limit) = (motor, limit);
                world.set_joint(joint, &def).unwrap();
            }
            settle(&mut world, 90);
            let drop = |joint: usize| limit.map_or(0.0, |_| 0.02 * (1.2 - joint as f32 / links as f32));
            assert_near(-position(&world, tip).y, (0..=links).map(drop).sum(), 2e-3);
        }
    }
}

#[test]
fn a_motor_in_a_chain_gives_no_more_than_its_force_and_springs_as_it_would_alone() {
    for kind in [JointKind::Hinge, JointKind::Slider] {
        for motor in [
            Motor::at_speed(2.0, 3.0),
            Motor::at_speed(-0.5, 30.0),
            Motor::to_position(0.6, 1.0),
            Motor::to_position(2.0, 0.5).with_max_force(9.0),
        ] {
            let [mut alone, mut chained] = [false, true].map(|is_chained| {
                let mut world = weightless();
                let bodies = [
                    slab([0.01; 3], Vec3::ZERO),
                    cube(0.3, Vec3::X * 0.5).with_mass(10.0),
                    ball(0.01, Vec3::X * 0.5).with_mass(1e-3),
                ];
                let [post, load, speck] = bodies.map(|def| add(&mut world, def.with_groups(Groups::NONE)));
                let mut def =
                    JointDef::hinge([post, load], Vec3::ZERO, Vec3::Y).with_motor(motor).with_limit([-0.3, 1.0]);
                def.kind = kind;
                let joint = world.add_joint(&def).unwrap();
                is_chained.then(|| world.add_joint(&JointDef::fixed([load, speck], Vec3::X * 0.5)).unwrap());
                (world, joint)
            });
            for step in 0..200 {
                let [expected, found] = [&mut alone, &mut chained].map(|(world, joint)| {
                    run(world, 1);
                    world.joint_state(*joint).unwrap().position
                });
                // A lone joint's limit is softer, and rebounds.
                if !(-0.299..0.999).contains(&found) {
                    run(&mut chained.0, 30);
                    assert_near(chained.0.joint_state(chained.1).unwrap().position, found.clamp(-0.3, 1.0), 2e-3);
                    break;
                }
                assert!((found - expected).abs() < 0.02, "{kind:?}, {motor:?}, step {step}: {found}, not {expected}");
            }
        }
    }
}
