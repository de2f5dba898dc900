//! Dents and bends.

use crate::models::{baked, block_mesh, tank, turned};
use crate::stage::{Host, Stage};
use kke::prelude::*;
use kke::rigid::RigidWorld;

on_every_host!(
    a_dent_stays_and_the_collider_follows,
    a_harder_hit_dents_deeper_and_a_soft_one_not_at_all,
    a_post_stands_straight_and_bends_only_under_a_hard_hit,
);

/// A steel box of 1 m with a 2 mm wall, hit from -x.
fn struck_tank<H: Host>(speed: f32) -> (Stage<H>, PropId) {
    let mut stage = Stage::<H>::new();
    let tank = baked(&block_mesh([1.0; 3]), BakeOptions::new(Kind::Metal).with_wall_thickness(0.002));
    let prop = stage.place(&tank, Vec3::ZERO);
    let ball = stage.throw(10.0, [-0.58, 0.5, 0.0], [speed, 0.0, 0.0]);
    stage.run(0.2);
    stage.remove_body(ball).unwrap();
    (stage, prop)
}

fn a_dent_stays_and_the_collider_follows<H: Host>() {
    let (mut stage, prop) = struck_tank::<H>(20.0);
    assert!(stage.run_until(10.0, |stage| stage.is_at_rest()));
    let piece = stage.heaviest(prop);
    assert!(stage.count(prop) == 1 && stage.log.contains(&Event::PieceReshaped(piece.id())));

    let near_hit = piece.mesh().positions().iter().filter(|p| p.x < 0.0 && (p.y - 0.5).hypot(p.z) < 0.03);
    let drawn = near_hit.map(|p| p.x + 0.5).fold(0.0, f32::max);
    let ray = Ray::new(piece.transform().point(Vec3::new(-1.0, 0.5, 0.0)), piece.transform().vector(Vec3::X));
    let felt = stage.raycast(&ray).unwrap().distance - 0.5;
    assert!(drawn > 0.7 * piece.dent() && piece.dent() > 0.02, "{drawn} of {}", piece.dent());
    assert!(felt > 0.5 * drawn, "{felt} of {drawn}");
}

fn a_harder_hit_dents_deeper_and_a_soft_one_not_at_all<H: Host>() {
    let [soft, firm, hard] = [0.6, 8.0, 25.0].map(|speed| {
        let (stage, prop) = struck_tank::<H>(speed);
        stage.heaviest(prop).dent()
    });
    assert!(soft < 0.001 && firm > 0.005 && hard > 2.0 * firm, "{soft}, {firm}, {hard}");
}

fn post() -> std::sync::Arc<Breakable> {
    baked(&turned(&[[0.0, 0.0], [0.05, 0.0], [0.05, 3.0], [0.0, 3.0]]), BakeOptions::new(Kind::Metal))
}

fn a_post_stands_straight_and_bends_only_under_a_hard_hit<H: Host>() {
    for (speed, bends) in [(0.0, false), (0.8, false), (15.0, true)] {
        let mut stage = Stage::<H>::new();
        let prop = stage.place(&post(), Vec3::ZERO);
        stage.throw(50.0, [-0.2, 1.5, 0.0], [speed, 0.0, 0.0]);
        stage.run(8.0);
        let piece = stage.heaviest(prop);
        let top = piece.mesh().positions().iter().map(|&p| piece.transform().point(p).x).fold(0.0, f32::max) - 0.05;
        assert!(if bends { top > 0.1 } else { top < 0.002 }, "the top is {top} m over at {speed} m/s");
    }
}

#[test]
fn drums_that_share_a_model_are_first_hit_in_one_step_on_any_number_of_threads() {
    let hashes = [1, 2, 8].map(|threads| {
        let drum = tank([0.6, 0.9, 0.6], 0.001);
        let mut stage = Stage::<RigidWorld>::new();
        for x in (0..16).map(|at| 3.0 * at as f32) {
            stage.place(&drum, [x, 0.0, 0.0]);
            stage.throw(10.0, [x, 0.5, -1.0], [0.0, 0.0, 20.0]);
        }
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| stage.run(0.2));
        assert!(stage.props().all(|prop| stage.has_given(prop)));
        stage.state_hash()
    });
    assert_eq!(hashes, [hashes[0]; 3]);
}
