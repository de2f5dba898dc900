//! A Rapier game's own bodies, as kke sees them.

use crate::contract::{DT, contacts, run};
use kke::bridge::RapierHost;
use kke::bridge::rapier3d::prelude::{
    ActiveEvents, ChannelEventCollector, ColliderBuilder, FixedJointBuilder, PhysicsWorld, RigidBodyBuilder,
    SharedShape,
};
use kke::core::{BodyDef, Motion, PhysicsWorld as _, RigidHost, Shape, Vec3};
use std::sync::{Arc, mpsc};

fn game_with_ground() -> PhysicsWorld {
    let mut game = PhysicsWorld::new();
    game.insert_collider(ColliderBuilder::cuboid(9.0, 0.5, 9.0).translation(Vec3::Y * -0.5), None);
    game
}

#[test]
fn the_games_bodies_move_as_they_would_without_kke() {
    let build = || {
        let mut game = game_with_ground();
        let falling = RigidBodyBuilder::dynamic().translation(Vec3::Y * 2.0).angvel(Vec3::ONE);
        let (body, _) = game.insert(falling, ColliderBuilder::cuboid(0.2, 0.3, 0.4));
        (game, body)
    };
    let ((mut plain, body), mut host) = (build(), RapierHost::new(build().0));
    for _ in 0..120 {
        plain.step();
        host.step(DT).unwrap();
    }
    assert_eq!(host.into_world().bodies[body].position(), plain.bodies[body].position());
}

#[test]
fn the_games_ball_and_bodiless_ground_touch_a_body_of_kkes() {
    let (collisions, received) = mpsc::channel();
    let collector = ChannelEventCollector::new(collisions, mpsc::channel().0, mpsc::channel().0);
    let mut host = RapierHost::new(game_with_ground()).with_event_handler(Arc::new(collector));
    let prop = BodyDef::new(Shape::cuboid([0.5; 3])).with_transform([0.0, 0.5, 0.0]).with_reports_contacts(true);
    let prop = host.add_body(&prop).unwrap();
    run(&mut host, 5);
    let ground = contacts(&host)[0].onto(prop).bodies[0];
    assert_eq!(host.state(ground).unwrap().motion, Motion::Static);
    assert_eq!(host.shape(ground), Ok(Some(Shape::cuboid([9.0, 0.5, 9.0]))));

    run(&mut host, 200);
    let thrown = RigidBodyBuilder::dynamic().translation(Vec3::new(-1.0, 0.6, 0.0)).linvel(Vec3::X * 5.0);
    let (ball, _) =
        host.world_mut().insert(thrown, ColliderBuilder::ball(0.1).active_events(ActiveEvents::COLLISION_EVENTS));
    let hit = (0..20).find_map(|_| {
        run(&mut host, 1);
        contacts(&host).into_iter().find(|contact| contact.bodies.contains(&RapierHost::body_id(ball)))
    });
    assert!((hit.unwrap().approach_speed - 5.0).abs() < 0.01);
    assert!(received.try_recv().unwrap().started());

    host.world_mut().remove_body(RapierHost::body_handle(prop).unwrap());
    assert!(host.state(prop).is_err() && contacts(&host).is_empty());
}

#[test]
fn the_games_colliders_become_shapes_of_the_same_extent() {
    let slope = vec![Vec3::ZERO, Vec3::new(0.0, 1.0, 2.0), Vec3::X];
    let shapes = [
        (SharedShape::capsule_x(0.5, 0.2), [0.7, 0.2, 0.2]),
        (SharedShape::cone(0.5, 0.3), [0.3, 0.5, 0.3]),
        (SharedShape::round_cuboid(0.1, 0.2, 0.3, 0.05), [0.15, 0.25, 0.35]),
        (SharedShape::voxels_from_points(Vec3::splat(0.5), &slope), [1.5, 1.5, 2.5]),
        (SharedShape::trimesh(slope, vec![[0, 1, 2]]).unwrap(), [1.0, 1.0, 2.0]),
    ];
    let mut host = RapierHost::default();
    let (body, collider) =
        host.world_mut().insert(RigidBodyBuilder::fixed(), ColliderBuilder::ball(1.0).translation(Vec3::Z));
    host.world_mut().insert_collider(ColliderBuilder::ball(0.01).translation(Vec3::Z), Some(body));
    host.world_mut().insert_collider(ColliderBuilder::ball(50.0).sensor(true), Some(body));
    for (shape, far_corner) in shapes {
        host.world_mut().colliders[collider].set_shape(shape);
        let bounds = host.shape(RapierHost::body_id(body)).unwrap().unwrap().bounds();
        assert!(bounds.max.abs_diff_eq(Vec3::from(far_corner) + Vec3::Z, 1e-3), "{bounds:?}");
    }
    let (sensor, _) = host.world_mut().insert(RigidBodyBuilder::fixed(), ColliderBuilder::ball(1.0).sensor(true));
    assert_eq!(host.shape(RapierHost::body_id(sensor)), Ok(None));
}

#[test]
fn the_games_joint_goes_to_the_heir_at_its_anchor() {
    let mut host = RapierHost::default();
    let ball = BodyDef::new(Shape::sphere(0.1)).with_groups(kke::core::Groups::NONE);
    let [parent, left, right] = [(); 3].map(|()| host.add_body(&ball).unwrap());
    let hook = host.world_mut().insert_body(RigidBodyBuilder::fixed().translation(Vec3::X));
    let hinge = FixedJointBuilder::new().local_anchor2(Vec3::X);
    host.world_mut().insert_impulse_joint(hook, RapierHost::body_handle(parent).unwrap(), hinge);
    host.move_joints(parent, &mut |anchor| if anchor.x > 0.0 { right } else { left }).unwrap();
    host.remove_body(parent).unwrap();
    run(&mut host, 30);
    let height = |body| host.state(body).unwrap().transform.position.y;
    assert!(height(right) > -0.05 && height(left) < -1.0);
}
