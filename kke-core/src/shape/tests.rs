use super::*;
use crate::geometry::{Prism, nearest_surface, raycast};
use crate::{Error, Rng, Transform, math};

fn cube_corners() -> impl Iterator<Item = Vec3> {
    (0..8).map(|at| Vec3::from([1, 2, 4].map(|bit| if at & bit == 0 { -1.0 } else { 1.0 })))
}

/// Closed, convex, and around all of `points`.
fn assert_sound(hull: &Hull, points: &[Vec3]) {
    let (polytope, slack) = (hull.polytope(), 2e-4 * hull.bounds().size().length());
    assert_eq!(hull.vertices().len() + hull.planes().len(), polytope.edges.len() + 2, "Euler's formula");
    assert_eq!(hull.faces().map(<[u16]>::len).sum::<usize>(), 2 * polytope.edges.len());
    for (plane, face) in hull.planes().iter().zip(hull.faces()) {
        assert!(face.len() >= 3 && plane.normal.is_normalized());
        assert!(points.iter().all(|&point| plane.distance(point) < slack));
        assert!(face.iter().all(|&corner| plane.distance(hull.vertices()[corner as usize]).abs() < slack));
    }
}

#[test]
fn a_turned_box_with_points_all_over_it_has_six_faces() {
    let mut rng = Rng::new(1);
    for _ in 0..300 {
        let place = Transform::new(rng.in_cube(), math::exp(rng.in_cube() * 3.0));
        let half = Vec3::new(rng.range(0.002, 1.0), rng.range(0.1, 1.0), 0.5);
        let on_skin = |_| (rng.in_cube() * 2.0).clamp(Vec3::NEG_ONE, Vec3::ONE);
        let points: Vec<_> = (0..60).map(on_skin).chain(cube_corners()).map(|unit| place.point(unit * half)).collect();
        let hull = Hull::new(&points).unwrap();
        assert_sound(&hull, &points);
        assert_eq!((hull.vertices().len(), hull.planes().len()), (8, 6));
        let exact = Shape::cuboid(half).mass_properties(1.0).transformed(&place);
        assert!((hull.volume() / exact.mass - 1.0).abs() < 1e-3);
        assert!(hull.unit_mass().inertia.abs_diff_eq(exact.inertia, 1e-3 * exact.mass));
    }
}

#[test]
fn shards_needles_and_noisy_lattices_give_sound_hulls() {
    let mut rng = Rng::new(2);
    for round in 0..3000 {
        let squash = [Vec3::ONE, Vec3::new(1.0, 1.0, 1e-3), Vec3::new(1.0, 3e-3, 3e-3)][round % 3];
        let (noise, turn) = ([0.0, 1e-7, 1e-5, 1e-4, 1.0][round % 5], math::exp(rng.in_cube() * (round % 2) as f32));
        let point = |_| math::rotate(turn, ((rng.in_cube() * 2.0).round() + rng.in_cube() * noise) * squash);
        let points: Vec<_> = (0..12 + round % 90).map(point).collect();
        assert_sound(&Hull::new(&points).unwrap(), &points);
    }
}

#[test]
fn flat_points_are_refused_and_round_ones_simplified() {
    let mut rng = Rng::new(3);
    let turn = math::exp(Vec3::ONE);
    let flat: Vec<_> = (0..20).map(|_| math::rotate(turn, rng.in_cube().with_z(0.0))).collect();
    for points in [&flat[..], &flat[..1], &[Vec3::ZERO, Vec3::ONE, Vec3::ONE * 2.0, Vec3::ONE * 3.0]] {
        assert!(matches!(Hull::new(points), Err(Error::Invalid { .. })));
    }
    assert!(matches!(Hull::new(&[Vec3::NAN; 4]), Err(Error::NotFinite { .. })));
    let ball: Vec<_> = (0..3000).map(|_| rng.direction()).collect();
    assert_eq!(Hull::simplified(&ball, 40).unwrap().vertices().len(), 40);
    assert!(Hull::new(&ball).unwrap().volume() > 0.98 * 4.0 / 3.0 * PI);
}

#[test]
fn round_shapes_weigh_what_their_hulls_do() {
    let mut rng = Rng::new(4);
    for shape in [Shape::capsule(0.4, 0.3), Shape::cylinder(0.4, 0.3)] {
        let on_skin = |_| nearest_surface(&shape, rng.direction() * 0.9, f32::MAX).unwrap().point;
        let hull = Shape::hull((0..4000).map(on_skin)).unwrap();
        let (exact, faceted) = (shape.mass_properties(1.0), hull.mass_properties(1.0));
        assert!((faceted.mass / exact.mass - 1.0).abs() < 0.02);
        assert!(faceted.inertia.abs_diff_eq(exact.inertia, 0.03 * exact.inertia.x_axis.x));
    }
}

#[test]
fn prisms_wind_their_faces_outwards() {
    let (cuboid, cylinder) = (Prism::cuboid(Vec3::new(1.0, 2.0, 3.0)), Prism::cylinder(1.0, 2.0, Vec3::ONE));
    for polytope in [cuboid.polytope(), cylinder.polytope()] {
        for (face, plane) in polytope.planes.iter().enumerate() {
            let corners = polytope.face(face).iter().map(|&corner| polytope.vertices[corner as usize]);
            assert!(corners.clone().all(|corner| plane.distance(corner).abs() < 1e-5));
            assert!(polytope.is_over_face(face, corners.sum::<Vec3>() / polytope.face(face).len() as f32));
        }
        for edge in polytope.edges {
            assert!(
                edge.faces
                    .iter()
                    .all(|&face| edge.vertices.iter().all(|end| polytope.face(face as usize).contains(end)))
            );
        }
    }
}

/// Stepping along a ray by the distance to the surface must arrive where the ray test says.
#[test]
fn rays_and_distances_agree() {
    let mut rng = Rng::new(5);
    let hull = Shape::hull((0..20).map(|_| rng.in_cube())).unwrap();
    let heights: Vec<_> = (0..42).map(|_| rng.range(-0.3, 0.3)).collect();
    let parts =
        [(Transform::new(Vec3::X, math::exp(Vec3::ONE)), hull.clone()), (Vec3::NEG_X.into(), Shape::sphere(0.4))];
    let shapes = [
        Shape::sphere(0.8),
        Shape::capsule(0.5, 0.4),
        Shape::cylinder(0.5, 0.7),
        Shape::cuboid([0.3, 0.6, 0.9]),
        Shape::half_space([1.0, 2.0, 0.0]),
        Shape::compound(parts).unwrap(),
        Shape::mesh(&TriMesh::cuboid([0.3, 0.6, 0.9]).unwrap()).unwrap(),
        Shape::height_field(&heights, 7, [0.5, 0.4]).unwrap(),
        hull,
    ];
    for shape in &shapes {
        let mut hits = 0;
        for _ in 0..300 {
            let (origin, direction) = (rng.in_cube() * 1.2, rng.direction());
            let hit = raycast(shape, origin, direction, 4.0);
            let gap = |along: f32| nearest_surface(shape, origin + direction * along, f32::MAX).unwrap().distance.abs();
            let marched = (0..3000)
                .fold(0.0, |along, _| if along > 4.0 || gap(along) < 1e-6 { along } else { along + gap(along) });
            match hit {
                Some(hit) => assert!(
                    ((hit.distance - marched) * hit.normal.dot(direction)).abs() < 1e-3 && gap(hit.distance) < 1e-4,
                    "{shape:?}"
                ),
                None => assert!(marched > 4.0 || gap(marched + 0.02) > 1e-5, "{shape:?}"),
            }
            hits += usize::from(hit.is_some());
        }
        assert!(hits > 20);
    }
}

#[test]
fn a_height_field_knows_the_neighbours_that_its_mesh_has() {
    let heights: Vec<_> = (0..20).map(|at| (at * at % 7) as f32).collect();
    let field = Surface::height_field(&heights, 5, [1.0, 2.0]).unwrap();
    let indices = (0..24).map(|triangle| [0, 1, 2].map(|corner| 3 * triangle + corner));
    let mesh = Surface::from_mesh(&TriMesh::new(field.triangles().flatten(), indices).unwrap()).unwrap();
    assert!((0..72).all(|at| field.wing(at / 3, at as usize % 3) == mesh.wing(at / 3, at as usize % 3)));
    assert!(field.facets_of(0).all(|(_, facet)| facet.normal.y > 0.0));
}
