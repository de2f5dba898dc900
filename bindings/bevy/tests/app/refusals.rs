//! Bad values: each is reported once with its cause, and harms nothing else.

use crate::game::*;

use bevy::mesh::Indices;
use bevy::prelude::*;
use bevy_kke::prelude::*;

const NAN: f32 = f32::NAN;

/// Checks the refusal of each edit, on an entity that `spawn` makes.
fn check(spawn: impl Fn(&mut Game) -> Entity, is_living: bool, cases: &[(&str, fn(&mut EntityWorldMut))]) {
    for (cause, edit) in cases {
        let mut game = Game::new();
        let entity = spawn(&mut game);
        if is_living {
            game.load();
        }
        edit(&mut game.edit(entity));
        game.load();
        game.steps(5);
        let refusal = game.refusal(entity);
        assert!(refusal.contains(cause), "{refusal:?} does not name {cause:?}");
        if is_living {
            assert!(game.top(0.0, 0.0).owner == entity, "it was lost over {cause:?}");
        }
    }
}

#[test]
fn a_bad_body_is_refused_and_a_living_one_stays_as_it_was() {
    let cases: &[(&str, fn(&mut EntityWorldMut))] = &[
        ("radius", |it| _ = it.insert(Collider::sphere(-1.0))),
        ("half extents", |it| _ = it.insert(Collider::cuboid(NAN, 1.0, 1.0))),
        ("hull", |it| _ = it.insert(Collider::convex_hull([Vec3::X, Vec3::Y]))),
        ("vertex", |it| _ = it.insert(Collider::trimesh([Vec3::X], [[0, 1, 2]]))),
        ("cannot be dynamic", |it| _ = it.insert(Collider::half_space(Vec3::Y))),
        ("no Mesh3d", |it| _ = it.insert(Collider::hulls_of_meshes())),
        ("mass", |it| _ = it.insert(Mass(0.0))),
        ("mass", |it| _ = it.insert(CenterOfMass(Vec3::NAN))),
        ("same groups", |it| _ = it.with_child((Collider::sphere(0.1), CollisionGroups::NONE))),
        ("density", |it| _ = it.insert(Density(-1.0))),
        ("friction", |it| _ = it.insert(Friction(NAN))),
        ("damping", |it| _ = it.insert(LinearDamping(-1.0))),
        ("gravity", |it| _ = it.insert(GravityScale(f32::INFINITY))),
        ("position", |it| _ = it.insert(at(NAN, 0.0, 0.0))),
        ("rotation", |it| it.get_mut::<Transform>().unwrap().rotation = Quat::from_array([0.0; 4])),
        ("scale", |it| it.get_mut::<Transform>().unwrap().scale.x = NAN),
        ("scale", |it| it.get_mut::<Transform>().unwrap().scale = Vec3::ZERO),
        ("velocity", |it| _ = it.insert(LinearVelocity(Vec3::NAN))),
        ("force", |it| _ = it.insert(ExternalForce::new(Vec3::NAN))),
        ("impulse", |it| _ = it.insert(ExternalImpulse::new(Vec3::INFINITY))),
        ("velocity", |it| _ = it.insert(SurfaceVelocity(Vec3::NAN))),
    ];
    for is_living in [false, true] {
        check(|game| game.spawn((cube(), at(0.0, 0.5, 0.0))), is_living, cases);
    }
}

#[test]
fn a_bad_prop_is_refused_and_a_living_one_stays_as_it_was() {
    let cases: &[(&str, fn(&mut EntityWorldMut))] = &[
        ("toughness", |it| _ = it.insert(Breakable::default().with_options(|options| options.with_toughness(NAN)))),
        ("arm", |it| _ = it.insert(Breakable::default().with_arm_after(-1.0))),
        ("mass", |it| _ = it.insert(Mass(-1.0))),
        ("position", |it| _ = it.insert(at(0.0, NAN, 0.0))),
        ("scale", |it| it.get_mut::<Transform>().unwrap().scale = Vec3::ZERO),
        ("its own shape", |it| _ = it.insert(Collider::sphere(1.0))),
    ];
    let spawn = |game: &mut Game| {
        let mesh = game.mesh(Cuboid::from_length(0.2));
        game.spawn((mesh, Breakable::default(), at(0.0, 0.1, 0.0)))
    };
    [false, true].into_iter().for_each(|is_living| check(spawn, is_living, cases));
}

#[test]
fn bad_characters_deformables_and_figures_are_refused() {
    let cases: &[(&str, fn(&mut EntityWorldMut))] = &[
        ("radius", |it| _ = it.insert(Character::default().with_radius(-1.0))),
        ("velocity", |it| _ = it.insert(CharacterInput { velocity: Vec3::NAN, ..default() })),
        ("launch", |it| _ = it.insert(CharacterInput { launch: Vec3::NAN, ..default() })),
        ("position", |it| _ = it.insert(at(NAN, 0.0, 0.0))),
        ("bone", |it| _ = it.insert(Jiggle::default())),
    ];
    check(|game| game.spawn(Character::default()), true, cases);
    check(|game| game.spawn(()), false, &[("bone", |it| _ = it.insert(Ragdoll::default()))]);

    let cases: &[(&str, fn(&mut EntityWorldMut))] = &[
        ("damping", |it| it.get_mut::<Deformable>().unwrap().damping = NAN),
        ("modulus", |it| it.get_mut::<Deformable>().unwrap().material.young = 0.0),
        ("cell", |it| it.get_mut::<Deformable>().unwrap().tets = Tets::Cells(0)),
    ];
    let spawn = |game: &mut Game| {
        let mesh = game.mesh(Cuboid::from_length(0.2));
        game.spawn((mesh, Deformable::new(PhysicsMaterial::RUBBER).with_tets(Tets::Cells(1)), at(0.0, 0.1, 0.0)))
    };
    check(spawn, true, cases);
}

#[test]
fn meshes_that_cannot_be_baked_are_refused() {
    let cube = || Mesh::from(Cuboid::default());
    let mut on_gpu = cube();
    on_gpu.take_gpu_data().unwrap();
    let mut apart = cube();
    apart.merge(&cube().translated_by(Vec3::X * 9.0)).unwrap();
    let cases = [
        ("MAIN_WORLD", on_gpu),
        ("vertex", cube().with_inserted_indices(Indices::U16(vec![0, 1, 999]))),
        ("normals", cube().with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, vec![Vec3::Y])),
        ("no Mesh3d of triangles", Segment3d::default().into()),
        ("2 separate things", apart),
    ];
    let mut game = Game::new();
    for (cause, mesh) in cases {
        let mesh = game.mesh(mesh);
        let prop = game.spawn((mesh, Breakable::default()));
        game.load();
        game.steps(3);
        let refusal = game.refusal(prop);
        assert!(refusal.contains(cause) && game.is_shown(prop), "{refusal:?} does not name {cause:?}");
    }
}

#[test]
fn bad_joints_are_refused() {
    let mut game = Game::new();
    let (hook, weight, nothing) = (game.spawn(RigidBody::Static), game.spawn(ball()), game.spawn(()));
    let cases = [
        ("is not a rigid body", Joint::fixed(hook, nothing)),
        ("itself", Joint::fixed(weight, weight)),
        ("axis", Joint::hinge(hook, weight, Vec3::ZERO)),
        ("limit", Joint::hinge(hook, weight, Vec3::Y).with_limit([1.0, 0.0])),
        ("position", Joint::ball(hook, weight).with_anchor(Vec3::NAN)),
    ];
    for (cause, joint) in cases {
        let joint = game.spawn(joint);
        game.steps(5);
        let refusal = game.refusal(joint);
        assert!(refusal.contains(cause), "{refusal:?} does not name {cause:?}");
        game.edit(joint).despawn();
    }
}

#[test]
fn bad_calls_and_settings_are_errors() {
    let mut game = Game::new();
    let (ball, nothing) = (game.spawn((ball(), at(0.0, 5.0, 0.0))), game.spawn(()));
    game.insert_resource(Gravity(Vec3::NAN));
    game.steps(5);
    assert!(game.refusal(Entity::PLACEHOLDER).contains("gravity") && game.velocity(ball).y < 0.0);
    let mut physics = game.physics_mut();
    assert!(matches!(physics.shatter(ball), Err(PhysicsError::NotInWorld { expected: "a prop", .. })));
    assert!(matches!(physics.apply_impulse_at(nothing, Vec3::X, Vec3::ZERO), Err(PhysicsError::NotInWorld { .. })));
    assert!(physics.detonate(Vec3::NAN, 1.0).is_err() && physics.blast(Vec3::ZERO, -1.0, 1.0).is_err());
    assert!(physics.strike_at(ball, Vec3::ZERO, Damage::new(Dir3::X, -1.0)).is_err());
    assert!(physics.cast_ray(Ray3d::new(Vec3::NAN, Dir3::X), NAN, &default()).is_none());
    assert!(physics.overlaps(&Collider::hulls_of_meshes(), Vec3::ZERO, &default()).is_err());
}

#[test]
fn an_observer_may_despawn_what_was_refused() {
    let mut game = Game::empty();
    game.add_observer(|refused: On<Refused>, mut commands: Commands| commands.entity(refused.entity).despawn());
    let cube = game.spawn(cube());
    game.update();
    game.edit(cube).insert(Mass(-1.0));
    game.steps(2);
    assert!(game.refusal(cube).contains("mass") && game.body_count() == 0);
}
