//! What breakables and deformables rely on in a host. A host of your own should pass these too.

use kke::core::{
    Aabb, AnyBody, Blast, BodyDef, BodyId, Compound, Contact, Error, Groups, LockedAxes, Material, Motion, Quat, Ray,
    RigidHost, Shape, Transform, TriMesh, Vec3, Velocity,
};

pub const DT: f32 = 1.0 / 60.0;

pub fn run(host: &mut impl RigidHost, steps: usize) {
    (0..steps).for_each(|_| host.step(DT).unwrap());
}

pub fn contacts(host: &impl RigidHost) -> Vec<Contact> {
    let mut found = Vec::new();
    host.contacts(&mut found);
    found
}

fn moved(host: &impl RigidHost) -> Vec<BodyId> {
    let mut found = Vec::new();
    host.moved_bodies(&mut found);
    found
}

fn position(host: &impl RigidHost, body: BodyId) -> Vec3 {
    host.state(body).unwrap().transform.position
}

/// A slab whose top is at y = 0.
fn add_ground(host: &mut impl RigidHost) -> BodyId {
    host.add_body(&BodyDef::fixed(Shape::cuboid([20.0, 0.5, 20.0])).with_transform([0.0, -0.5, 0.0])).unwrap()
}

/// A cube of 1 m and 1000 kg that stands at y = 0.
fn cube() -> BodyDef {
    BodyDef::new(Shape::cuboid([0.5; 3])).with_transform([0.0, 0.5, 0.0]).with_reports_contacts(true)
}

#[track_caller]
fn assert_near(found: Vec3, expected: impl Into<Vec3>, tolerance: f32) {
    let expected = expected.into();
    assert!(found.distance(expected) <= tolerance, "{found} is not within {tolerance} of {expected}");
}

pub fn a_body_reads_back_as_it_was_given(mut host: impl RigidHost) {
    // As small and as skewed as a shard of glass.
    let shard = Shape::hull([[0.0; 3], [0.02, 0.01, 0.0], [0.0, 0.01, 0.0], [0.004, 0.0, 0.003]]).unwrap();
    let def = BodyDef::new(shard)
        .with_transform(Transform::new([1.0, 2.0, 3.0], Quat::from_rotation_z(0.5)))
        .with_velocity(Velocity::new(Vec3::X, Vec3::Y))
        .with_material(Material::GLASS)
        .with_groups(Groups { member: 2, accepts: 6 });
    let body = host.add_body(&def).unwrap();
    let (state, mass, expected) =
        (host.state(body).unwrap(), host.mass_properties(body).unwrap(), def.mass_properties());
    assert_eq!((state.motion, state.velocity, state.awake), (Motion::Dynamic, def.velocity, true));
    assert_near(state.transform.point(Vec3::X), def.transform.point(Vec3::X), 1e-5);
    assert!((mass.mass / expected.mass - 1.0).abs() < 1e-5);
    assert_near(mass.center, expected.center, 1e-7);
    assert!(mass.inertia.abs_diff_eq(expected.inertia, 1e-3 * expected.inertia.z_axis.z), "{mass:?} {expected:?}");
    assert_eq!(host.shape(body), Ok(Some(def.shape.clone())));
    assert_eq!((host.material(body), host.groups(body)), (Ok(def.material), Ok(def.groups)));

    run(&mut host, 1);
    let state = host.state(body).unwrap();
    assert_eq!(state.velocity_before, def.velocity);
    assert_near(state.velocity.linear, Vec3::X + host.gravity() * DT, 1e-3);
}

pub fn stale_handles_are_refused(mut host: impl RigidHost) {
    let stale = host.add_body(&cube()).unwrap();
    host.remove_body(stale).unwrap();
    let successor = host.add_body(&cube()).unwrap();
    for body in [stale, BodyId::from_bits(u64::MAX), BodyId::from_bits(1 << 20)] {
        let results = [
            host.state(body).map(drop),
            host.mass_properties(body).map(drop),
            host.shape(body).map(drop),
            host.material(body).map(drop),
            host.groups(body).map(drop),
            host.set_shape(body, cube().shape, cube().mass_properties()),
            host.set_motion(body, Motion::Static),
            host.set_transform(body, Transform::IDENTITY),
            host.set_velocity(body, Velocity::ZERO),
            host.put_to_sleep(body),
            host.move_joints(body, &mut |_| successor),
            host.remove_body(body),
        ];
        assert!(results.iter().all(|result| matches!(result, Err(Error::StaleHandle { .. }))), "{results:?}");
    }
    run(&mut host, 1);
    assert_eq!(moved(&host), [successor]);
}

pub fn bad_input_changes_nothing(mut host: impl RigidHost) {
    let body = host.add_body(&cube()).unwrap();
    let before = host.state(body);
    let results = [
        host.add_body(&cube().with_transform(Vec3::NAN)).map(drop),
        host.add_body(&BodyDef::new(Shape::sphere(-1.0))).map(drop),
        host.set_shape(body, Shape::sphere(f32::NAN), cube().mass_properties()),
        host.set_shape(body, Shape::sphere(1.0), cube().mass_properties().scaled(0.0)),
        host.set_transform(body, Vec3::INFINITY.into()),
        host.set_velocity(body, Vec3::NAN.into()),
        host.blast(&Blast::new(Vec3::ZERO, f32::NAN, 1.0)).map(drop),
        host.shift_origin(Vec3::NAN),
        host.step(-DT),
    ];
    assert!(results.iter().all(Result::is_err), "{results:?}");
    host.step(0.0).unwrap();
    assert_eq!((host.state(body), host.shape(body), host.stats().bodies), (before, Ok(Some(cube().shape)), 1));
}

pub fn a_resting_body_reports_its_weight_and_then_sleeps(mut host: impl RigidHost) {
    let ground = add_ground(&mut host);
    let body = host.add_body(&cube()).unwrap();
    host.add_body(&cube().with_transform([5.0, 0.5, 0.0]).with_reports_contacts(false)).unwrap();
    run(&mut host, 15);
    let [contact] = contacts(&host)[..] else { panic!("{:?}", contacts(&host)) };
    let contact = contact.onto(body);
    assert_eq!(contact.bodies, [ground, body]);
    assert_near(contact.normal, Vec3::Y, 1e-3);
    assert_near(contact.point, Vec3::ZERO, 1e-3);
    assert_near(contact.impulse / DT, -1000.0 * host.gravity(), 1.0);

    let falls_asleep = (0..300).any(|_| host.step(DT).is_ok() && host.stats().awake_bodies == 0);
    assert!(falls_asleep && !host.state(body).unwrap().awake && !moved(&host).is_empty());
    run(&mut host, 1);
    assert_eq!((moved(&host), contacts(&host)), (vec![], vec![]));
    assert_eq!(host.state(body).unwrap().velocity_before, Velocity::ZERO);
}

pub fn a_hit_reports_the_momentum_that_it_took(mut host: impl RigidHost) {
    let wall = host.add_body(&BodyDef::fixed(Shape::cuboid([0.5, 9.0, 9.0])).with_reports_contacts(true)).unwrap();
    let slippery = Material::STEEL.with_friction(0.0).with_restitution(0.5);
    let thrown =
        BodyDef::new(Shape::sphere(0.1)).with_material(slippery).with_mass(2.0).with_velocity([12.0, 0.0, 0.0]);
    let ball = host.add_body(&thrown.with_transform([-1.5, 0.0, 0.0])).unwrap();
    let is_slowed = (0..20).any(|_| host.step(DT).is_ok() && host.state(ball).unwrap().velocity.linear.x < 11.9);
    assert!(is_slowed);
    let (hit, state) = (contacts(&host)[0].onto(wall), host.state(ball).unwrap());
    assert_eq!((hit.bodies, state.velocity_before.linear.x), ([ball, wall], 12.0));
    assert!((hit.approach_speed - 12.0).abs() < 0.01, "{hit:?}");
    assert_near(hit.normal, Vec3::X, 1e-3);
    assert_near(hit.point, [-0.5, 0.0, 0.0], 0.04);
    assert_near(hit.impulse, Vec3::X * 2.0 * (12.0 - state.velocity.linear.x), 1e-3);
}

pub fn sliding_friction_is_in_the_impulse(mut host: impl RigidHost) {
    add_ground(&mut host);
    let body = host.add_body(&cube().with_velocity([0.0, 0.0, 3.0])).unwrap();
    run(&mut host, 15);
    let weight = -1000.0 * host.gravity().y;
    assert_near(contacts(&host)[0].onto(body).impulse / DT, [0.0, weight, -0.6 * weight], 1e-3 * weight);
}

pub fn a_fast_ball_does_not_pass_through_a_free_pane(mut host: impl RigidHost) {
    let pane = host.add_body(&BodyDef::new(Shape::cuboid([0.003, 1.0, 1.0])).with_reports_contacts(true)).unwrap();
    let bullet = BodyDef::new(Shape::sphere(0.02)).with_transform([-2.5, 0.0, 0.0]).with_velocity([100.0, 0.0, 0.0]);
    let ball = host.add_body(&bullet).unwrap();
    let is_reported =
        (0..4).any(|_| host.step(DT).is_ok() && contacts(&host).iter().any(|hit| hit.approach_speed > 99.0));
    run(&mut host, 3);
    assert!(is_reported && position(&host, ball).x < position(&host, pane).x);
}

pub fn a_new_shape_keeps_the_frame_and_brings_its_mass(mut host: impl RigidHost) {
    add_ground(&mut host);
    let body = host.add_body(&cube()).unwrap();
    run(&mut host, 200);
    let frame = position(&host, body);
    let top_half =
        Shape::from(Compound::new([(Transform::at([0.0, 0.25, 0.0]), Shape::cuboid([0.5, 0.25, 0.5]))]).unwrap());
    host.set_shape(body, top_half.clone(), top_half.mass_properties(1000.0)).unwrap();
    assert_near(position(&host, body), frame, 1e-6);
    let mass = host.mass_properties(body).unwrap();
    assert_near(mass.center * mass.mass, [0.0, 125.0, 0.0], 0.01);
    assert_eq!(host.shape(body), Ok(Some(top_half)));
    run(&mut host, 90);
    assert_near(position(&host, body), Vec3::ZERO, 2e-3);
}

pub fn changing_a_support_wakes_its_load<H: RigidHost>(mut host: H) {
    let changes: [fn(&mut H, BodyId) -> kke::core::Result<()>; 4] = [
        |host, support| host.remove_body(support),
        |host, support| host.set_transform(support, [0.0, -90.0, 0.0].into()),
        |host, support| host.set_shape(support, Shape::sphere(0.01), cube().mass_properties()),
        |host, support| host.set_motion(support, Motion::Dynamic),
    ];
    for (change, place) in changes.into_iter().zip([0.0, 10.0, 20.0, 30.0]) {
        let support = host.add_body(&cube().with_motion(Motion::Inactive).with_transform([place, -0.5, 0.0])).unwrap();
        let load = host.add_body(&cube().with_transform([place, 0.5, 0.0])).unwrap();
        run(&mut host, 200);
        assert!(!host.state(load).unwrap().awake);
        change(&mut host, support).unwrap();
        run(&mut host, 15);
        assert!(position(&host, load).y < 0.3, "the load at {place} hangs in the air");
    }
}

pub fn an_inactive_body_waits_to_be_activated(mut host: impl RigidHost) {
    let body = host.add_body(&cube().with_motion(Motion::Inactive)).unwrap();
    run(&mut host, 10);
    assert_eq!(
        (host.state(body).unwrap().motion, position(&host, body).y, moved(&host)),
        (Motion::Inactive, 0.5, vec![])
    );
    assert!((host.mass_properties(body).unwrap().mass - 1000.0).abs() < 0.01);
    host.set_motion(body, Motion::Dynamic).unwrap();
    host.set_velocity(body, Vec3::X.into()).unwrap();
    run(&mut host, 60);
    assert_near(position(&host, body), Vec3::new(1.0, 0.5, 0.0) + host.gravity() / 2.0, 0.025);
}

pub fn options_of_a_body_take_effect(mut host: impl RigidHost) {
    let ground = add_ground(&mut host);
    let mut add = |x: f32, def: BodyDef| host.add_body(&def.with_transform([x, 2.0, 0.0])).unwrap();
    let sleeper = add(0.0, cube().with_asleep(true));
    let floater = add(2.0, cube().with_gravity_scale(0.0).with_velocity(Vec3::Z).with_linear_damping(2.0));
    let flat = add(4.0, cube().with_locked_axes(LockedAxes::PLANE_XY).with_can_sleep(false).with_velocity(Vec3::Z));
    let sensor = add(6.0, cube().with_sensor(true));
    let ball = add(8.0, BodyDef::new(Shape::sphere(0.2)).with_velocity(Vec3::X));
    run(&mut host, 1200);
    assert_near(position(&host, sleeper), [0.0, 2.0, 0.0], 0.0);
    assert_near(position(&host, floater), [2.0, 2.0, 0.5], 0.015);
    assert_near(position(&host, flat), [4.0, 0.5, 0.0], 1e-3);
    assert!(position(&host, sensor).y < position(&host, ground).y && host.shape(sensor) == Ok(None));
    assert!(host.state(flat).unwrap().awake && !host.state(ball).unwrap().awake);
}

pub fn a_stack_can_be_put_to_sleep_and_still_touches(mut host: impl RigidHost) {
    let ground = add_ground(&mut host);
    let [lower, upper] = [0.5, 1.5].map(|y| host.add_body(&cube().with_transform([0.0, y, 0.0])).unwrap());
    let mut awake = Vec::new();
    host.awake_bodies(&mut awake);
    awake.sort();
    assert_eq!(awake, [lower, upper]);
    run(&mut host, 5);
    host.put_to_sleep(lower).unwrap();
    run(&mut host, 2);
    assert_eq!((host.stats().awake_bodies, moved(&host)), (0, vec![]));

    let mut touches = Vec::new();
    host.touches(lower, &mut touches);
    for (other, normal, height) in [(ground, Vec3::Y, 0.0), (upper, Vec3::NEG_Y, 1.0)] {
        let patch: Vec<_> = touches.iter().filter(|touch| touch.other == other).collect();
        assert!(patch.len() >= 3, "{touches:?}");
        for touch in patch {
            assert_near(touch.normal, normal, 1e-3);
            assert!((touch.point.y - height).abs() < 0.01 && touch.gap.abs() < 0.01, "{touch:?}");
        }
    }
}

pub fn what_must_not_sleep_keeps_its_stack_awake(mut host: impl RigidHost) {
    add_ground(&mut host);
    let lower = host.add_body(&cube()).unwrap();
    let upper = host.add_body(&cube().with_transform([0.0, 1.5, 0.0]).with_can_sleep(false)).unwrap();
    run(&mut host, 10);
    for body in [lower, upper] {
        host.put_to_sleep(body).unwrap();
        assert!(host.state(lower).unwrap().awake && host.state(upper).unwrap().awake);
    }
}

pub fn two_materials_combine_alike_on_every_host(mut host: impl RigidHost) {
    add_ground(&mut host);
    let ice = cube().material.with_friction(0.015);
    let slider = host.add_body(&cube().with_material(ice).with_velocity([5.0, 0.0, 0.0])).unwrap();
    let ball = BodyDef::new(Shape::sphere(0.1)).with_material(Material::RUBBER).with_transform([0.0, 0.11, 5.0]);
    let ball = host.add_body(&ball.with_gravity_scale(0.0).with_velocity([0.0, -2.0, 0.0])).unwrap();
    run(&mut host, 60);
    let velocity = |body| host.state(body).unwrap().velocity.linear;
    assert_near(velocity(slider), [5.0 - (0.015 * cube().material.friction).sqrt() * 9.81, 0.0, 0.0], 0.05);
    assert_near(velocity(ball), [0.0, 2.0 * Material::RUBBER.restitution, 0.0], 0.05);
}

pub fn a_wrench_lasts_one_step(mut host: impl RigidHost) {
    let body = host.add_body(&cube().with_gravity_scale(0.0).with_asleep(true)).unwrap();
    for _ in 0..2 {
        host.apply_wrench(body, Vec3::X * 500.0 / DT, Vec3::Y * 500.0 / 6.0 / DT, DT).unwrap();
    }
    run(&mut host, 3);
    let velocity = host.state(body).unwrap().velocity;
    assert_near(velocity.linear, Vec3::X, 1e-3);
    assert_near(velocity.angular, Vec3::Y, 1e-3);
}

pub fn new_groups_take_effect(mut host: impl RigidHost) {
    let ground = add_ground(&mut host);
    let body = host.add_body(&cube()).unwrap();
    run(&mut host, 200);
    host.set_groups(ground, Groups::NONE).unwrap();
    run(&mut host, 3);
    assert!(position(&host, body).y < 0.495);
    host.set_groups(ground, Groups::ALL).unwrap();
    run(&mut host, 60);
    assert_near(position(&host, body), [0.0, 0.5, 0.0], 5e-3);
}

pub fn groups_filter_contacts_and_rays(mut host: impl RigidHost) {
    let ground = add_ground(&mut host);
    let ghost = host.add_body(&cube().with_groups(Groups { member: 1, accepts: 0 })).unwrap();
    let down = Ray::new([0.0, 5.0, 0.0], Vec3::NEG_Y);
    assert_eq!(host.raycast(&down).map(|hit| hit.body), Some(AnyBody::Rigid(ground)));
    assert_eq!(host.raycast(&down.with_ignore(AnyBody::Rigid(ground))), None);
    run(&mut host, 60);
    assert!(position(&host, ghost).y < -4.0);
}

pub fn queries_see_a_change_before_the_next_step(mut host: impl RigidHost) {
    let body = host.add_body(&cube()).unwrap();
    host.set_transform(body, [7.0, 0.0, 0.0].into()).unwrap();
    let hit = host.raycast(&Ray::new(Vec3::ZERO, Vec3::X)).unwrap();
    assert_eq!(hit.body, AnyBody::Rigid(body));
    assert_near(hit.point, [6.5, 0.0, 0.0], 1e-4);
    let from_inside = host.raycast(&Ray::new([7.0, 0.0, 0.0], Vec3::X)).unwrap();
    assert_near(from_inside.normal * from_inside.distance, [-0.5, 0.0, 0.0], 1e-4);

    let mut found = Vec::new();
    host.query_bounds(&Aabb::new([-1.0; 3], [1.0; 3]), &mut found);
    host.query_bounds(&Aabb::new([6.0, 0.0, 0.0], [7.0, 1.0, 1.0]), &mut found);
    assert_eq!(found, [AnyBody::Rigid(body)]);
    host.remove_body(body).unwrap();
    assert_eq!(host.raycast(&Ray::new(Vec3::ZERO, Vec3::X)), None);
}

pub fn a_blast_gives_any_mass_the_same_speed(mut host: impl RigidHost) {
    add_ground(&mut host);
    let mut add = |x: f32, kg: f32| host.add_body(&cube().with_transform([x, 0.5, 0.0]).with_mass(kg)).unwrap();
    let (light, heavy, _out_of_reach) = (add(-2.0, 1.0), add(2.0, 500.0), add(9.0, 1.0));
    run(&mut host, 200);
    assert_eq!(host.blast(&Blast::new([0.0, 0.5, 0.0], 4.0, 10.0)), Ok(2));
    assert_near(host.state(light).unwrap().velocity.linear, [-5.0, 0.0, 0.0], 1e-3);
    assert_near(host.state(heavy).unwrap().velocity.linear, [5.0, 0.0, 0.0], 1e-3);
    assert_eq!(host.stats().awake_bodies, 2);
}

pub fn shifting_the_origin_wakes_nothing(mut host: impl RigidHost) {
    add_ground(&mut host);
    let body = host.add_body(&cube()).unwrap();
    run(&mut host, 200);
    host.shift_origin(Vec3::new(100.0, 10.0, 0.0)).unwrap();
    assert_eq!(
        host.raycast(&Ray::new([-100.0, 0.0, 0.0], Vec3::NEG_Y)).map(|hit| hit.body),
        Some(AnyBody::Rigid(body))
    );
    run(&mut host, 2);
    assert_eq!(host.stats().awake_bodies, 0);
    host.set_velocity(body, Velocity::ZERO).unwrap();
    run(&mut host, 20);
    assert_near(position(&host, body), [-100.0, -9.5, 0.0], 0.01);
}

pub fn every_kind_of_shape_rests_on_a_mesh(mut host: impl RigidHost) {
    let floor = Shape::mesh(&TriMesh::cuboid([20.0, 1.0, 20.0]).unwrap()).unwrap();
    host.add_body(&BodyDef::fixed(floor).with_transform([0.0, -1.0, 0.0])).unwrap();
    let hull = Shape::hull(TriMesh::cuboid([0.3; 3]).unwrap().positions().iter().copied()).unwrap();
    let pair = Shape::compound([-0.3, 0.3].map(|z| (Transform::at([0.0, 0.0, z]), hull.clone()))).unwrap();
    let shapes = [Shape::sphere(0.3), Shape::capsule(0.1, 0.2), Shape::cylinder(0.3, 0.4), hull, pair];
    let places = [-4.0, -2.0, 1.0, 3.0, 5.0].map(|x| Vec3::new(x, 0.3, 8.0));
    let add = |(shape, place): (Shape, Vec3)| host.add_body(&BodyDef::new(shape).with_transform(place + Vec3::Y * 0.1));
    let bodies: Vec<BodyId> = shapes.into_iter().zip(places).map(add).map(Result::unwrap).collect();
    run(&mut host, 30);
    bodies.into_iter().zip(places).for_each(|(body, place)| assert_near(position(&host, body), place, 5e-3));
}

pub fn a_contact_names_its_triangle(mut host: impl RigidHost) {
    let ground = Shape::height_field(&[0.0; 9], 3, [10.0; 2]).unwrap();
    let Shape::Surface(surface) = &ground else { unreachable!() };
    host.add_body(&BodyDef::fixed(ground.clone())).unwrap();
    let middles = surface.triangles().map(|[a, b, c]| (a + b + c) / 3.0 + Vec3::Y * 0.5);
    let cubes = Vec::from_iter(middles.map(|middle| host.add_body(&cube().with_transform(middle)).unwrap()));
    let top = host.add_body(&cube().with_transform(position(&host, cubes[0]) + Vec3::Y)).unwrap();
    run(&mut host, 10);
    assert_eq!(contacts(&host).len(), 9);
    for Contact { bodies, triangle, .. } in contacts(&host) {
        let expected = cubes.iter().position(|cube| bodies.contains(cube)).filter(|_| !bodies.contains(&top));
        assert_eq!(triangle.map(|index| index as usize), expected);
    }
}
