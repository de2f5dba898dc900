use crate::support::*;
use kke_core::geometry;

/// Shapes of every kind, some awake and moving, some not.
fn clutter(rng: &mut Rng) -> (RigidWorld, Vec<BodyId>) {
    let mut world = weightless();
    let mut body = |index: u32| {
        let motion = [Motion::Dynamic, Motion::Static, Motion::Kinematic, Motion::Inactive][index as usize % 4];
        let def = BodyDef::new(random_shape(rng, 0.5)).with_transform(random_place(rng, 3.0)).with_motion(motion);
        add(
            &mut world,
            def.with_velocity(rng.in_cube() * 3.0).with_groups(Groups { member: 1 << (index % 3), accepts: u32::MAX }),
        )
    };
    let bodies = (0..120).map(&mut body).collect();
    run(&mut world, 10);
    (world, bodies)
}

#[test]
fn rays_agree_with_testing_every_body() {
    let mut rng = Rng::new(1);
    let (world, bodies) = clutter(&mut rng);
    let (filter, mut hits) =
        (Filter::new().with_ignore(&bodies[..9]).with_groups(Groups { member: 1, accepts: 3 }), Vec::new());
    let rays: Vec<_> = (0..600)
        .map(|_| Ray::new(rng.in_cube() * 4.0, rng.direction()).with_max_distance(rng.range(0.0, 9.0)))
        .collect();
    world.raycast_batch(&rays, &filter, &mut hits);
    for (ray, hit) in rays.iter().zip(&hits) {
        let distances = bodies.iter().enumerate().filter(|(at, _)| *at >= 9 && at % 3 < 2).filter_map(|(_, &body)| {
            let (place, shape) = (world.transform(body).unwrap(), world.shape(body).unwrap());
            geometry::raycast(shape, place.local_point(ray.origin), place.local_vector(ray.direction), ray.max_distance)
        });
        assert_near(hit.map_or(99.0, |hit| hit.distance), distances.map(|hit| hit.distance).fold(99.0, f32::min), 1e-3);
        assert!(hit.is_none_or(|hit| hit.normal.dot(ray.direction) <= 0.0));
    }
    assert!(hits.iter().flatten().count() > 100);
}

#[test]
fn overlaps_casts_and_bounds_agree_with_distances() {
    let mut rng = Rng::new(2);
    let (world, bodies) = clutter(&mut rng);
    let distance = |body: BodyId, point: Vec3| {
        let local = world.transform(body).unwrap().local_point(point);
        geometry::nearest_surface(world.shape(body).unwrap(), local, f32::MAX).unwrap().distance
    };
    // A cylinder collides as a prism that is within 0.9% of its radius.
    let slack = 6e-3;
    for _ in 0..300 {
        let (center, radius, mut found) = (rng.in_cube() * 3.0, rng.range(0.05, 0.8), Vec::new());
        world.overlaps(&Shape::sphere(radius), center, &Filter::new(), &mut found).unwrap();
        assert!(bodies.iter().all(|&body| found.contains(&body) == (distance(body, center) < radius)
            || (distance(body, center) - radius).abs() < slack));

        let travel = rng.direction() * 3.0;
        let hit = world.cast_shape(&Shape::sphere(radius), center, travel, &Filter::new().with_ignore(&found)).unwrap();
        let end = center + travel * hit.map_or(1.0, |hit| hit.share);
        let clear =
            |point: Vec3| bodies.iter().all(|&body| found.contains(&body) || distance(body, point) > radius - slack);
        assert!((0..=10).all(|tenth| clear(center.lerp(end, tenth as f32 / 10.0))));
        assert!(hit.is_none_or(
            |hit| (distance(hit.body, end) - radius).abs() < slack && distance(hit.body, hit.point).abs() < slack
        ));

        let bounds = Aabb::around(center, rng.in_cube().abs());
        found.clear();
        world.bodies_in(&bounds, &Filter::new(), &mut found);
        found.sort();
        assert_eq!(
            found,
            Vec::from_iter(bodies.iter().copied().filter(|&body| world.bounds(body).unwrap().overlaps(&bounds)))
        );
    }
}

/// The depth of an overlap is the distance from the origin to the nearest face of the shapes' Minkowski difference.
#[test]
fn hulls_overlap_as_deeply_as_their_minkowski_difference_says() {
    let (mut rng, mut overlapping) = (Rng::new(3), 0);
    for round in 0..3000 {
        let half = [[0.5; 3], [0.5, 0.01, 0.3], [0.6, 0.03, 0.03]].map(Vec3::from);
        let shapes = [round % 3, round / 3 % 3].map(|kind| rock(&mut rng, half[kind]));
        let places = [0.0, 0.35].map(|spread| random_place(&mut rng, spread));
        let [first, second] = [0, 1].map(|at| match &shapes[at] {
            Shape::Hull(hull) => hull.vertices().iter().map(|&vertex| places[at].point(vertex)).collect::<Vec<_>>(),
            _ => unreachable!(),
        });
        let difference: Vec<_> = first.iter().flat_map(|&a| second.iter().map(move |&b| a - b)).collect();
        let gap = kke_core::Hull::new(&difference)
            .unwrap()
            .planes()
            .iter()
            .map(|plane| -plane.offset)
            .fold(f32::MIN, f32::max);
        let mut points = Vec::new();
        contact_points((&shapes[0], places[0]), (&shapes[1], places[1]), 0.0, &mut points).unwrap();
        assert!(gap.abs() < 2e-4 || points.is_empty() == (gap > 0.0), "round {round}: {gap} {points:?}");
        if let Some(point) = points.first() {
            let reach =
                |corners: &[Vec3], along: Vec3| corners.iter().map(|corner| corner.dot(along)).fold(f32::MIN, f32::max);
            assert_near(-reach(&first, point.normal) - reach(&second, -point.normal), gap, 2e-4 + 0.011 * gap.abs());
            overlapping += 1;
        }
    }
    assert!(overlapping > 500);
}

#[test]
fn a_sleeping_body_still_knows_what_it_touches() {
    let (mut world, mut touches) = (with_ground(), Vec::new());
    let [low, high] = [(0.5, 0.5), (0.25, 1.25)].map(|(half, y)| add(&mut world, cube(half, Vec3::Y * y)));
    settle(&mut world, 60);
    world.touches(low, &mut touches).unwrap();
    let count = |up: f32, height: f32| {
        touches.iter().filter(|touch| touch.normal.y * up > 0.999 && (touch.point.y - height).abs() < 1e-3).count()
    };
    assert_eq!(
        (count(1.0, 0.0), count(-1.0, 1.0), touches.iter().filter(|touch| touch.other == high).count()),
        (4, 4, 4)
    );
}

#[test]
fn a_ball_that_lands_on_a_mesh_cube_gets_the_normal_of_its_top() {
    let mut world = RigidWorld::default();
    add(&mut world, BodyDef::fixed(Shape::mesh(&TriMesh::cuboid([0.5; 3]).unwrap()).unwrap()));
    let hit =
        world.cast_shape(&Shape::sphere(0.5), [0.2, 2.0, 0.0], [0.0, -2.0, 1.0], &Filter::new()).unwrap().unwrap();
    assert!(hit.normal.abs_diff_eq(Vec3::Y, 1e-4) && hit.point.abs_diff_eq(Vec3::new(0.2, 0.5, 0.5), 1e-4), "{hit:?}");
    assert_near(hit.share, 0.5, 1e-5);
}

#[test]
fn a_shape_that_rests_on_a_mesh_is_cast_along_it_and_not_into_it() {
    let mut world = RigidWorld::default();
    add(&mut world, BodyDef::fixed(tiled_mesh(0.5)));
    for shape in [Shape::sphere(0.2), Shape::cuboid([0.2; 3]), Shape::cylinder(0.2, 0.3)] {
        for height in [0.1998, 0.2, 0.20001] {
            let cast = |travel: [f32; 3]| world.cast_shape(&shape, [0.1, height, 0.0], travel, &Filter::new()).unwrap();
            assert_eq!((cast([5.0, 0.0, 2.0]), cast([1.0, 0.1, 0.0])), (None, None));
            assert!(cast([0.0, -1.0, 0.0]).is_some_and(|hit| hit.share < 1e-4 && hit.normal.y > 0.999));
        }
    }
}

#[test]
fn every_hit_along_a_ray_or_a_cast_comes_nearest_first() {
    let mut world = RigidWorld::default();
    let far = add(
        &mut world,
        BodyDef::fixed(Shape::mesh(&TriMesh::cuboid([0.5; 3]).unwrap()).unwrap()).with_transform(Vec3::X * 6.0),
    );
    let near = add(&mut world, ball(1.0, Vec3::X * 2.0));
    let (ray, mut crossings, mut hits) = (Ray::new(Vec3::ZERO, Vec3::X), Vec::new(), Vec::new());
    world.cast_ray_all(&ray, &Filter::new(), &mut crossings);
    let found =
        Vec::from_iter(crossings.iter().map(|hit| (hit.body, (hit.distance * 1e3).round() / 1e3, hit.normal.x)));
    assert_eq!(found, [(near, 1.0, -1.0), (near, 3.0, 1.0), (far, 5.5, -1.0), (far, 6.5, -1.0)]);
    assert_eq!(world.cast_ray(&ray, &Filter::new()), Some(crossings[0]));
    let (ShapePart::Triangle { index, barycentric, .. }, Shape::Surface(mesh)) =
        (crossings[2].part, world.shape(far).unwrap())
    else {
        panic!("{crossings:?}")
    };
    let [a, b, c] = mesh.triangles().nth(index as usize).unwrap();
    assert!((a * barycentric.x + b * barycentric.y + c * barycentric.z).abs_diff_eq(Vec3::X * -0.5, 1e-5));

    world.cast_shape_all(&Shape::sphere(0.5), Vec3::ZERO, Vec3::X * 10.0, &Filter::new(), &mut hits).unwrap();
    assert_eq!(
        Vec::from_iter(hits.iter().map(|hit| (hit.body, (hit.share * 1e3).round()))),
        [(near, 50.0), (far, 500.0)]
    );
}

#[test]
fn boxes_overlap_as_the_hulls_of_their_corners_do() {
    let (mut rng, mut overlapping) = (Rng::new(4), 0);
    for _ in 0..3000 {
        let halves = [(); 2].map(|()| rng.in_cube().abs() * 0.6 + 0.01);
        let places = [0.0, 0.7].map(|spread| random_place(&mut rng, spread));
        let corner = |at: usize| Vec3::from([1, 2, 4].map(|bit| if at & bit == 0 { -1.0 } else { 1.0 }));
        let hulls = halves.map(|half| Shape::hull((0..8).map(|at| corner(at) * half)).unwrap());
        let [of_boxes, of_hulls] = [halves.map(Shape::cuboid), hulls].map(|[a, b]| {
            let mut points = Vec::new();
            contact_points((&a, places[0]), (&b, places[1]), 0.0, &mut points).unwrap();
            points.iter().map(|point| point.gap).fold(0.0, f32::min)
        });
        assert_near(of_boxes, of_hulls, 1e-3);
        overlapping += usize::from(of_boxes < 0.0);
    }
    assert!(overlapping > 500);
}

#[test]
fn a_wheel_that_is_lowered_on_rough_ground_stops_where_it_first_touches() {
    let (mut rng, mut world, filter) = (Rng::new(5), RigidWorld::default(), Filter::new());
    let heights = Vec::from_iter((0..30 * 30).map(|_| rng.range(0.0, 0.25)));
    add(&mut world, BodyDef::fixed(Shape::height_field(&heights, 30, [0.4; 2]).unwrap()));
    for _ in 0..1000 {
        let wheel = Shape::cylinder(rng.range(0.03, 0.3), rng.range(0.2, 0.6));
        let tilt = math::exp(rng.in_cube() * Vec3::new(0.3, 3.0, 0.3));
        let (start, travel) = ((rng.in_cube() * 4.0).with_y(1.2), math::rotate(tilt, Vec3::NEG_Y * 2.0));
        let at = |share: f32| Transform::new(start + travel * share, math::compose(tilt, math::arc(Vec3::Y, Vec3::X)));
        let hit = world.cast_shape(&wheel, at(0.0), travel, &filter).unwrap().unwrap();
        let nearest = |share: f32| world.closest_to_shape(&wheel, at(share), 9.0, &filter).unwrap().unwrap();
        assert!((0..10).all(|tenth| nearest(hit.share * tenth as f32 / 10.0).distance > 0.0));
        let before = nearest(hit.share - 1e-4);
        assert!((0.0..2.2e-4).contains(&before.distance), "{hit:?} {before:?}");
        assert!(before.normal.dot(hit.normal) > 0.99, "{hit:?} {before:?}");
    }
}

#[test]
fn a_flat_base_that_overhangs_a_surface_on_all_sides_stops_on_it() {
    let mut world = RigidWorld::default();
    add(&mut world, BodyDef::fixed(Shape::height_field(&[0.5; 4], 2, [1.0; 2]).unwrap()));
    for shape in [Shape::cuboid([2.0, 0.25, 2.0]), Shape::cylinder(0.25, 2.0)] {
        for travel in [[0.0, -4.0, 0.0], [0.5, -4.0, 0.3]] {
            let hit = world.cast_shape(&shape, [0.1, 1.75, 0.0], travel, &Filter::new()).unwrap().unwrap();
            assert_near(hit.share, 0.25, 1e-4);
            assert!(hit.normal.y > 0.999 && hit.point.abs().max_element() < 0.501, "{hit:?}");
        }
    }
}
