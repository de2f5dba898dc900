use crate::support::*;
use kke_core::Limit;
use kke_core::Skeleton;

#[test]
fn bad_input_is_refused_by_cause_and_changes_nothing() {
    let mut world = with_ground();
    let [body, other, gone] = [0.0, 0.3, 5.0].map(|x| add(&mut world, cube(0.2, [x, 1.0 + 2.0 * x, 0.0])));
    world.remove_body(gone).unwrap();
    run(&mut world, 30);
    let mut untouched = world.clone();
    let ragdoll = RagdollDef::fit(&Skeleton::mannequin(), &RagdollFit::new()).unwrap();
    let (pair, mass) = ([body, other], world.mass_properties(body).unwrap());

    let stale = [
        world.remove_body(gone),
        world.remove_bodies(&[body, gone]),
        world.set_velocity(gone, Vec3::X),
        world.apply_impulse(gone, Vec3::X),
        world.add_joint(&JointDef::fixed([body, gone], Vec3::ZERO)).map(drop),
        world.remove_joint(JointId::from_bits(0)),
        world.remove_ragdoll(RagdollId::from_bits(0)),
    ];
    assert!(stale.iter().all(|result| matches!(result, Err(Error::StaleHandle { .. }))), "{stale:?}");
    let not_finite = [
        world.step(f32::NAN),
        world.add_body(&cube(0.2, Vec3::NAN)).map(drop),
        world.add_body(&ball(f32::NAN, Vec3::ZERO)).map(drop),
        world.set_transform(body, Vec3::NAN),
        world.set_velocity(body, Vec3::INFINITY),
        world.apply_force_at(body, Vec3::NAN, Vec3::ZERO),
        world.blast(&Blast::new(Vec3::ZERO, 9.0, f32::NAN)).map(drop),
        world.set_settings(RigidSettings::new().with_gravity(Vec3::NAN)),
        world.add_joint(&JointDef::hinge(pair, Vec3::ZERO, Vec3::ZERO)).map(drop),
        world.add_ragdoll(&ragdoll, &ragdoll.rest_parts(Vec3::ZERO), Vec3::NAN).map(drop),
        world.cast_shape(&Shape::sphere(1.0), Vec3::ZERO, Vec3::NAN, &Filter::new()).map(drop),
        Character::new(&mut world, &CharacterDef::new(Vec3::NAN)).map(drop),
    ];
    assert!(not_finite.iter().all(|result| matches!(result, Err(Error::NotFinite { .. }))), "{not_finite:?}");
    let out_of_range = [
        world.step(-DT),
        world.add_body(&cube(0.2, Vec3::ZERO).with_mass(0.0)).map(drop),
        world.add_body(&cube(0.2, Vec3::ZERO).with_mass(-1.0)).map(drop),
        world.set_shape(body, Shape::sphere(1.0), MassProperties::ZERO),
        world.add_joint(&JointDef::hinge(pair, Vec3::ZERO, Vec3::X).with_limit([1.0, -1.0])).map(drop),
        world.set_settings(RigidSettings::new().with_substeps(0)),
    ];
    assert!(out_of_range.iter().all(|result| matches!(result, Err(Error::OutOfRange { .. }))), "{out_of_range:?}");
    let invalid = [
        Shape::hull([[0.0, 0.0, 0.0], [1.0, 0.0, 1.0], [0.0, 1.0, 0.0], [1.0, 1.0, 1.0]]).map(drop),
        world.set_shape(body, tiled_mesh(1.0), mass),
        world.add_body(&BodyDef::new(tiled_mesh(1.0))).map(drop),
        world.add_joint(&JointDef::fixed([body; 2], Vec3::ZERO)).map(drop),
        world.move_to(body, Vec3::ZERO, DT),
    ];
    assert!(invalid.iter().all(|result| matches!(result, Err(Error::Invalid { .. }))), "{invalid:?}");
    assert!(world.raycast(&Ray::new(Vec3::NAN, Vec3::X)).is_none());

    world.step(0.0).unwrap();
    assert_eq!(world.moved_bodies(), untouched.moved_bodies());
    run(&mut world, 30);
    run(&mut untouched, 30);
    assert_eq!(world.state_hash(), untouched.state_hash());
    assert_eq!(world.add_body(&ball(1.0, Vec3::ZERO)), untouched.add_body(&ball(1.0, Vec3::ZERO)));
}

#[test]
fn a_speed_that_is_cut_shows_in_the_stats() {
    let mut world = RigidWorld::new(RigidSettings::new().with_max_speed(2.0)).unwrap();
    let body = add(&mut world, ball(0.1, Vec3::ZERO));
    run(&mut world, 30);
    assert_eq!((velocity(&world, body).y, world.stats().limits_reached), (-2.0, vec![Limit::MaxSpeed]));
}
