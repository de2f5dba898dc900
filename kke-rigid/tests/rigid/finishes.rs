use crate::support::*;
use kke_core::Stored;

fn reloaded(world: &RigidWorld) -> RigidWorld {
    RigidWorld::load(&world.save().unwrap()).unwrap()
}

#[test]
fn a_conveyor_brings_boxes_and_characters_up_to_its_speed_by_friction() {
    let mut rng = Rng::new(1);
    for speed in [0.02, 0.5, 3.0, -3.0] {
        let (mut world, place) =
            (RigidWorld::default(), Transform::new(Vec3::NEG_Y, math::exp(Vec3::Y * rng.range(0.0, 6.0))));
        let belt = add(&mut world, slab([20.0, 1.0, 20.0], place));
        let load = add(&mut world, BodyDef::new(Shape::cuboid([0.4, 0.1, 0.4])).with_transform(Vec3::Y * 0.1));
        let mut character = Character::new(&mut world, &CharacterDef::new([3.0, 0.0, 0.0])).unwrap();
        settle(&mut world, 60);
        world.set_surface_velocity(belt, Vec3::X * speed).unwrap();
        let (mut world, along) = (reloaded(&world), place.vector(Vec3::X * speed));
        for step in 1..=120 {
            character.step(&mut world, Vec3::ZERO, DT).unwrap();
            run(&mut world, 1);
            let expected = along.clamp_length_max(0.6 * G * DT * step as f32);
            assert!(
                velocity(&world, load).distance(expected) < 0.02 * speed.abs(),
                "{speed}, step {step}: {}",
                velocity(&world, load)
            );
        }
        assert!(character.position().distance(Vec3::X * 3.0 + along * 2.0) < 1e-3, "{}", character.position());
    }
}

#[test]
fn a_one_way_platform_lets_things_up_and_holds_them_from_above() {
    let sheet = Shape::height_field(&[0.0; 4], 2, [8.0; 2]).unwrap();
    for (platform, top) in [(Shape::cuboid([4.0, 0.1, 4.0]), 2.1), (sheet, 2.0)] {
        for (speed, gets_up) in [(5.5, false), (7.5, true), (30.0, true)] {
            let mut world = with_ground();
            let platform = add(&mut world, BodyDef::fixed(platform.clone()).with_transform(Vec3::Y * 2.0));
            world.set_one_way(platform, Some(Vec3::Y)).unwrap();
            let defs = [cube(0.25, [-2.0, 0.25, 0.0]), ball(0.25, [2.0, 0.25, 0.0])];
            let bodies = defs.map(|def| add(&mut world, def.with_velocity(Vec3::Y * speed)));
            let mut character = Character::new(&mut world, &CharacterDef::new(Vec3::ZERO)).unwrap();
            character.launch(Vec3::Y * speed).unwrap();
            let mut world = reloaded(&world);
            for _ in 0..420 {
                character.step(&mut world, Vec3::ZERO, DT).unwrap();
                run(&mut world, 1);
            }
            for height in [lowest(&world, bodies[0]), lowest(&world, bodies[1]), character.position().y] {
                assert_near(height, if gets_up { top } else { 0.0 }, 2e-3);
            }
        }
    }
}

#[test]
fn each_triangle_has_its_own_friction_and_tells_its_material() {
    let (mut world, materials) = (RigidWorld::default(), [surface(0.0, 0.0), surface(0.9, 0.0)]);
    let ground = add(
        &mut world,
        BodyDef::fixed(Shape::height_field(&[0.0; 6], 3, [10.0; 2]).unwrap()).with_reports_contacts(true),
    );
    assert!(matches!(world.set_triangle_materials(ground, &materials, &[0, 1]), Err(Error::LengthMismatch { .. })));
    assert!(matches!(
        world.set_triangle_materials(ground, &materials, &[0, 0, 1, 2]),
        Err(Error::IndexOutOfRange { .. })
    ));
    world.set_triangle_materials(ground, &materials, &[0, 0, 1, 1]).unwrap();
    let puck = BodyDef::new(Shape::cuboid([0.05, 0.01, 0.05]))
        .with_transform([-3.0, 0.01, 0.0])
        .with_material(surface(0.4, 0.0));
    let puck = add(&mut world, puck.with_velocity(Vec3::X * 4.0));
    let mut world = reloaded(&world);
    run(&mut world, 40);
    assert_near(velocity(&world, puck).x, 4.0, 1e-3);
    assert_eq!(world.material_at(ground, world.contacts()[0].point), Ok(materials[0]));
    let mut crossed = Vec::new();
    for _ in 0..30 {
        run(&mut world, 1);
        let contact = reloaded(&world).contacts()[0].onto(puck);
        let material = materials[contact.triangle.unwrap() as usize / 2];
        assert_eq!(world.materials_of_contact(&contact), Ok([material, surface(0.4, 0.0)]));
        assert!(contact.point.x.abs() < 0.1 || material == materials[usize::from(contact.point.x > 0.0)]);
        crossed.push(material);
    }
    crossed.dedup();
    assert_eq!(crossed, materials);
    settle(&mut world, 120);
    assert_near(position(&world, puck).x, 16.0 / (2.0 * 0.6 * G), 0.12);
    let hit = world.cast_ray(&Ray::new([5.0, 1.0, 1.0], Vec3::NEG_Y), &Filter::new()).unwrap();
    assert_eq!(world.material_of_part(hit.body, hit.part), Ok(materials[1]));
}
