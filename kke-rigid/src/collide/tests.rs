//! How much work a surface takes, counted in the triangles that are tested one by one.

use super::probe::Cast;
use super::probe::Probe;
use super::types::ShapePair;
use super::{cast_at_facet, nearest_on_facet, parts};
use crate::bounds;
use kke_core::geometry::Facet;
use kke_core::{Quat, Rng, Shape, Surface, Transform, Vec3, math};
use std::cell::Cell;

fn height(x: f32, z: f32) -> f32 {
    1.5 * libm::sinf(0.3 * x) * libm::cosf(0.2 * z) + 0.1 * libm::sinf(1.7 * x + z)
}

/// 80,000 triangles, over 200 x 200 m.
fn hills() -> Surface {
    let heights = (0..201 * 201).map(|at| height((at % 201) as f32 - 100.0, (at / 201) as f32 - 100.0));
    Surface::height_field(&Vec::from_iter(heights), 201, [1.0; 2]).unwrap()
}

fn seen_from(corners: [Vec3; 3], origin: Vec3) -> Facet {
    let corners @ [a, b, c] = corners.map(|corner| corner - origin);
    Facet { corners, normal: (b - a).cross(c - a).normalize() }
}

#[test]
fn a_long_cast_tests_few_triangles_and_none_beyond_its_first_hit() {
    let (hills, mut rng) = (hills(), Rng::new(1));
    for (shape, most) in [(Shape::sphere(0.25), 0), (Shape::cuboid([0.25; 3]), 12)] {
        for _ in 0..100 {
            // Level and low, so that it would run through one hill after another.
            let start = Transform::at([-5.2, 0.0, 0.0]) * Transform::at(rng.in_cube() * 0.3);
            let [short, long] = [15.0, 80.0].map(|length| {
                let (travel, tested) = (Vec3::new(length, 0.0, 0.0), Cell::new(0));
                let cast = Cast {
                    probe: Probe::new(&shape, &start),
                    bounds: bounds::tight(&shape, &start),
                    travel,
                    skin: 0.0,
                };
                let hit = cast.first_hit(&hills, 1.0, &|facet, _| {
                    tested.set(tested.get() + 1);
                    let mut hit =
                        cast_at_facet(&seen_from(facet.corners, start.position), &shape, Quat::IDENTITY, travel, 0.0)?;
                    hit.point += start.position;
                    Some(hit)
                });
                (hit.unwrap().time * length, tested.get())
            });
            assert!((short.0 - long.0).abs() < 1e-3 && long.1 <= most, "{short:?} {long:?}");
        }
    }
}

#[test]
fn a_body_on_a_terrain_is_tested_against_the_triangles_within_reach_and_few_others() {
    const REACH: f32 = 0.02;
    let (hills, mut rng) = (Shape::from(hills()), Rng::new(2));
    let Shape::Surface(surface) = &hills else { unreachable!() };
    let rock = Shape::hull((0..12).map(|_| rng.in_cube())).unwrap();
    for shape in [Shape::sphere(0.5), Shape::capsule(0.7, 0.4), Shape::cuboid([0.5, 0.7, 1.0]), rock] {
        let (mut tested, mut within_reach) = (0, 0);
        for _ in 0..100 {
            let (at, rotation, mut visited) = (rng.in_cube() * 90.0, math::exp(rng.in_cube() * 3.0), Vec::new());
            let pose = Transform::new(at.with_y(height(at.x, at.z) + rng.range(0.2, 0.7)), rotation);
            let shapes = ShapePair::new(&hills, &shape, pose, Vec3::ZERO);
            let others = parts::for_each(&shapes, REACH, &mut |pair| visited.push(pair.facet.unwrap().index));
            surface.tree().overlapping(&bounds::tight(&shape, &pose).grown(0.5), |tile| {
                for (index, facet) in surface.facets_of(tile) {
                    let gap =
                        nearest_on_facet(&seen_from(facet.corners, pose.position), &shape, rotation).unwrap().distance;
                    assert!(visited.contains(&index) || gap > others.max(REACH) - 1e-4, "{shape:?} is {gap} m off");
                    within_reach += usize::from(gap < REACH);
                }
            });
            tested += visited.len();
        }
        assert!(within_reach > 50 && 2 * tested < 3 * within_reach, "{tested} for {within_reach} of {shape:?}");
    }
}
