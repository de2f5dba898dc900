//! Balls against jelly.

use crate::support::*;
use kke_core::Rng;
use kke_jiggle::*;

/// The winding number of a closed mesh around a point: 1 inside and 0 outside.
fn winding(mesh: &JellyMesh, point: Vec3) -> f32 {
    let solid_angle = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|at| (mesh.positions()[at as usize] - point).normalize());
        2.0 * a.dot(b.cross(c)).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
    };
    mesh.triangles().iter().map(solid_angle).sum::<f32>() / (4.0 * std::f32::consts::PI)
}

/// Steps for `seconds`, and fails if the centre of any ball is ever inside the drawn surface.
#[track_caller]
fn assert_stays_outside(world: &mut JellyWorld, id: JellyId, seconds: f32) {
    let mut mesh = JellyMesh::rounded(world.jelly(id).unwrap(), 0.01, 2).unwrap();
    for step in 0..(seconds / JELLY_STEP) as usize {
        world.step(JELLY_STEP).unwrap();
        mesh.update(world.jelly(id).unwrap(), 1.0).unwrap();
        let bounds = world.jelly(id).unwrap().bounds();
        for (_, ball) in world.balls().filter(|(_, ball)| bounds.nearest(ball.position()) == ball.position()) {
            assert!(winding(&mesh, ball.position()) < 0.5, "step {step}: {ball:?}");
        }
    }
}

fn thrown(from: impl Into<Vec3>, velocity: Vec3, radius: f32, mass: f32) -> Ball {
    Ball::new(from, radius, mass).unwrap().with_velocity(velocity).unwrap()
}

#[test]
fn a_ball_dents_it_and_is_thrown_back() {
    for (speed, mass) in [(3.0, 0.2), (8.0, 0.2), (4.0, 1.0)] {
        let (mut world, _) = jelly_world(|def| def);
        run(&mut world, 3.0);
        let ball = world.add_ball(thrown([0.02, 0.5, 0.03], Vec3::NEG_Y * speed, 0.06, mass));
        let states: Vec<Ball> = (0..40).map(|_| (run(&mut world, FRAME), *world.ball(ball).unwrap()).1).collect();
        let dent = 0.385 + 0.06 - states.iter().map(|ball| ball.position().y).fold(1.0, f32::min);
        let rebound = states.iter().map(|ball| ball.velocity().y).fold(0.0, f32::max) / speed;

        assert!(dent > 0.02 && (0.25..0.9).contains(&rebound), "dent {dent}, rebound {rebound}");
    }
}

#[test]
fn it_never_swallows_a_ball_at_eight_metres_a_second() {
    let mut rng = Rng::new(8);
    for case in 0..100 {
        let (mut world, id) = jelly_world(|def| def.with_pinned(case % 3 > 0));
        let (aim, mut from) = (rng.in_cube() * Vec3::new(0.3, 0.15, 0.3) + Vec3::Y * 0.25, rng.direction());
        from.y = from.y.abs();
        // From foam to steel: 2 g to 110 kg.
        let (radius, density): (f32, f32) =
            ([0.02, 0.06, 0.15][rng.below(3)], [50.0, 250.0, 1000.0, 7800.0][rng.below(4)]);
        let mass = density * 4.19 * radius.powi(3);
        world.add_ball(thrown(aim + from * 0.9, -from * 8.0, radius, mass));
        assert_stays_outside(&mut world, id, 0.8);
    }
}

#[test]
fn a_bullet_does_not_pass_through() {
    let (mut world, id) = jelly_world(|def| def);
    world.set_settings(in_space()).unwrap();
    let ball = world.add_ball(thrown([-2.0, 0.23, 0.04], Vec3::X * 100.0, 0.02, 0.005));
    assert_stays_outside(&mut world, id, 0.3);
    assert!(world.ball(ball).unwrap().position().x < 0.0);
}

#[test]
fn a_ball_put_inside_comes_out_gently_and_a_heavy_one_rests_on_top() {
    let (mut world, id) = jelly_world(|def| def);
    let ball = world.add_ball(Ball::new([0.0, 0.2, 0.0], 0.05, 0.2).unwrap());
    assert_stays_outside(&mut world, id, 0.1);
    assert!(world.ball(ball).unwrap().velocity().length() < 1.0);
    world.set_ball(ball, Ball::new([0.0, 0.6, 0.0], 0.1, 100.0).unwrap()).unwrap();
    assert_stays_outside(&mut world, id, 2.0);
    assert!(world.ball(ball).unwrap().position().y > 0.15, "{:?}", world.ball(ball));
}

#[test]
fn a_hit_on_a_free_jelly_keeps_momentum() {
    let (mut world, id) = jelly_world(|def| def.with_pinned(false));
    world.set_settings(in_space()).unwrap();
    let ball = world.add_ball(thrown([-0.6, 0.3, 0.1], Vec3::X * 4.0, 0.08, 0.5));
    run(&mut world, 1.0);
    let jelly_momentum = world.jelly(id).unwrap().velocity() * 4.0;
    assert!(jelly_momentum.x > 1.5);
    assert!((jelly_momentum + world.ball(ball).unwrap().velocity() * 0.5).abs_diff_eq(Vec3::X * 2.0, 0.005));
}

#[test]
fn a_rain_of_balls_comes_to_rest_and_the_jelly_rises_when_they_go() {
    let ((mut world, id), mut rng) = (jelly_world(|def| def), Rng::new(4));
    let drop = |at: usize| Ball::new((rng.in_cube() * 0.25).with_y(0.7 + 0.25 * at as f32), 0.06, 0.2).unwrap();
    let balls: Vec<BallId> = (0..12).map(drop).map(|ball| world.add_ball(ball)).collect();
    assert_stays_outside(&mut world, id, 2.0);
    run(&mut world, 8.0);
    assert!(world.is_asleep() && world.balls().any(|(_, ball)| ball.position().y > 0.3));
    for (first, a) in world.balls() {
        assert!(a.position().y > 0.0599);
        assert!(world.balls().all(|(second, b)| first == second || a.position().distance(b.position()) > 0.115));
    }
    let (mut unloaded, other) = jelly_world(|def| def);
    balls.into_iter().for_each(|ball| _ = world.remove_ball(ball).unwrap());
    [&mut world, &mut unloaded].into_iter().for_each(|world| run(world, 4.0));
    let [now, plain]: [Vec<Vec3>; 2] =
        [world.jelly(id), unloaded.jelly(other)].map(|jelly| jelly.unwrap().particles().collect());
    assert!(furthest_apart(&now, &plain) < 5e-4);
}
