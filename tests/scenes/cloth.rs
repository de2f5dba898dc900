//! Cloth among bodies, props, deformables, wind and water.

use crate::models::block;
use crate::stage::{GRAVITY, Host, Stage, Sweep, assert_near};
use kke::fem::Cloth;
use kke::prelude::*;
use kke::rigid::RigidWorld;
use std::f32::consts::PI;

on_every_host!(
    a_hammock_bears_its_load_and_sleeps,
    a_net_stops_a_ball_of_any_size,
    cloth_drapes_on_every_shape,
    a_sling_bears_its_load_until_it_is_cut,
    a_parachute_falls_at_its_terminal_speed,
);

type Scene = Stage<RigidWorld>;

fn upright(size: [f32; 2], cells: u32, center: [f32; 3]) -> ClothDef {
    ClothDef::new(TriMesh::grid(size.map(|side| 0.5 * side), [cells; 2]).unwrap()).with_transform(center)
}

fn level(side: f32, cells: u32, height: f32) -> ClothDef {
    upright([side; 2], cells, [0.0; 3])
        .with_transform(Transform::new(Vec3::Y * height, Quat::from_rotation_x(-0.5 * PI)))
}

fn corners(side: f32, height: f32) -> [Tie; 4] {
    [[-0.5, -0.5], [-0.5, 0.5], [0.5, -0.5], [0.5, 0.5]].map(|[x, z]| Tie::at([x * side, height, z * side]))
}

/// Holds all that is at this height.
fn rail(height: f32) -> Tie {
    Tie::within(Aabb::new([-9.0, height, -9.0], [9.0, height, 9.0]))
}

/// The mean and the most that the edges along the threads are stretched.
fn stretch(cloth: &Cloth) -> [f32; 2] {
    let (now, rest) = (Vec::from_iter(cloth.positions()), cloth.mesh().positions());
    let edges = cloth
        .mesh()
        .triangles()
        .iter()
        .flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]].map(|edge| edge.map(|at| at as usize)));
    let threads = edges.filter(|&[a, b]| rest[a].x == rest[b].x || rest[a].y == rest[b].y);
    let strains =
        Vec::from_iter(threads.map(|[a, b]| (now[a].distance(now[b]) / rest[a].distance(rest[b]) - 1.0).max(0.0)));
    [strains.iter().sum::<f32>() / strains.len() as f32, strains.iter().copied().fold(0.0, f32::max)]
}

fn area(corners: impl Iterator<Item = [Vec3; 3]>) -> f32 {
    corners.map(|[a, b, c]| 0.5 * (b - a).cross(c - a).length()).sum()
}

fn has_torn<H>(stage: &Stage<H>) -> bool {
    stage.log.iter().any(|event| matches!(event, Event::ClothTorn(_)))
}

#[test]
fn a_curtain_keeps_its_length_and_sleeps() {
    let mut sweep = Sweep::default();
    for (cells, fabric, rate) in
        [(1, Fabric::COTTON, 60.0), (40, Fabric::SILK, 60.0), (20, Fabric::CANVAS, 30.0), (20, Fabric::COTTON, 240.0)]
    {
        let mut stage = Scene::empty();
        stage.dt = 1.0 / rate;
        let edge = Tie::within(Aabb::new([-9.0, -1.0, -1.0], [9.0, 1.0, -1.0]));
        let cloth = stage.add_cloth(&level(2.0, cells, 0.0).with_fabric(fabric).with_ties([edge])).unwrap();
        let sleeps = stage.run_until(25.0, |stage| stage.is_at_rest());
        let (low, [_, most]) = (stage.bounds(cloth).unwrap().min, stretch(stage.cloth(cloth).unwrap()));
        let case = format!("{cells} cells at {rate} Hz: to {low}, stretched by {most}, sleeps {sleeps}");
        sweep.check(sleeps && (low.y + 2.0).abs() < 0.02 && most < 0.02, case);
    }
}

#[test]
fn a_strip_droops_as_its_bending_length_says() {
    // Peirce's test: an overhang of twice the bending length droops by 41.5°.
    for fabric in [Fabric::CANVAS, Fabric::LEATHER, Fabric::LEATHER.with_bending(0.02)] {
        let overhang = 2.0 * (fabric.bending / (fabric.areal_mass * GRAVITY)).cbrt();
        let (mut stage, cell) = (Scene::empty(), overhang / 6.5);
        let mesh = TriMesh::grid([4.0 * cell, 2.0 * cell], [8, 4]).unwrap();
        let place = Transform::new(Vec3::X * 2.0 * cell, Quat::from_rotation_x(-0.5 * PI));
        let clamp = Tie::within(Aabb::new([-1.0; 3], [0.0, 1.0, 1.0]));
        let def = ClothDef::new(mesh).with_transform(place).with_least_triangles(0).with_fabric(fabric);
        let cloth = stage.add_cloth(&def.with_ties([clamp])).unwrap();
        stage.run(6.0);
        let tip = stage.cloth(cloth).unwrap().positions().nth(2 * 9 + 8).unwrap();
        // The fold at the clamp stands for half a cell on each side.
        assert_near((-tip.y).atan2(tip.x + 0.5 * cell).to_degrees(), 41.5, 0.25);
    }
}

fn cloth_drapes_on_every_shape<H: Host>() {
    let (mut sweep, cube) = (Sweep::default(), TriMesh::cuboid([0.4; 3]).unwrap());
    let tilted = Transform::new(Vec3::Y * 0.6, Quat::from_rotation_z(0.6) * Quat::from_rotation_x(0.7));
    let legs = [-0.3, 0.3].map(|x| (Transform::at([x, 0.0, 0.0]), Shape::cylinder(0.5, 0.1)));
    for (name, shape, place) in [
        ("sphere", Shape::sphere(0.5), Transform::at(Vec3::Y * 0.5)),
        ("box", Shape::cuboid([0.4; 3]), Transform::at(Vec3::Y * 0.7)),
        ("corner", Shape::hull(cube.positions().to_vec()).unwrap(), tilted),
        ("mesh", Shape::mesh(&cube).unwrap(), Transform::at(Vec3::Y * 0.7)),
        ("posts", Shape::compound(legs).unwrap(), Transform::at(Vec3::Y * 0.5)),
    ] {
        let mut stage = Stage::<H>::new();
        stage.add_body(&BodyDef::fixed(shape.clone()).with_transform(place)).unwrap();
        let id = stage.add_cloth(&level(2.4, 24, 1.6)).unwrap();
        let sleeps = stage.run_until(12.0, |stage| stage.is_at_rest());
        let cloth = stage.cloth(id).unwrap();
        let points = Vec::from_iter(cloth.positions());
        let centers =
            cloth.mesh().triangles().iter().map(|face| face.iter().map(|&at| points[at as usize]).sum::<Vec3>() / 3.0);
        let depth = |point: Vec3| {
            kke::core::geometry::nearest_surface(&shape, place.local_point(point), 1.0)
                .map_or(0.0, |near| -near.distance)
        };
        let deepest = centers.chain(points.iter().copied()).map(|point| depth(point).max(-point.y)).fold(0.0, f32::max);
        let (top, [mean, _]) = (cloth.bounds().max.y, stretch(cloth));
        let case = format!("{name}: {deepest} m deep, top at {top}, stretched by {mean}, sleeps {sleeps}");
        sweep.check(sleeps && deepest < 0.006 && top > 0.99 && mean < 0.01, case);
    }
}

#[test]
fn fast_cloth_lands_on_a_thin_floor() {
    let ground = TriMesh::grid([5.0; 2], [4, 4])
        .unwrap()
        .transformed(Transform::new(Vec3::ZERO, Quat::from_rotation_x(0.5 * PI)));
    for shape in [
        Shape::mesh(&ground.unwrap()).unwrap(),
        Shape::cuboid([5.0, 0.002, 5.0]),
        Shape::height_field(&[0.0; 16], 4, [3.0; 2]).unwrap(),
    ] {
        let mut stage = Scene::empty();
        stage.add_body(&BodyDef::fixed(shape)).unwrap();
        let cloth = stage.add_cloth(&upright([1.0; 2], 12, [0.0, 1.0, 0.0]).with_fabric(Fabric::LEATHER)).unwrap();
        stage.blast(&Blast::new([0.0, 5.0, 0.3], 50.0, 30.0)).unwrap();
        stage.run(2.0);
        assert!(stage.bounds(cloth).unwrap().min.y > 0.0);
    }
}

fn a_hammock_bears_its_load_and_sleeps<H: Host>() {
    let mut sweep = Sweep::default();
    for (mass, cells, shape) in [
        (0.4, 16, Shape::sphere(0.11)),
        (80.0, 16, Shape::sphere(0.3)),
        (80.0, 40, Shape::cuboid([0.3; 3])),
        (200.0, 20, Shape::capsule(0.1, 0.3)),
    ] {
        let mut stage = Stage::<H>::empty();
        let cloth =
            stage.add_cloth(&level(2.0, cells, 0.0).with_fabric(Fabric::CANVAS).with_ties(corners(2.0, 0.0))).unwrap();
        let load = stage.add_body(&BodyDef::new(shape).with_mass(mass).with_transform([0.1, 0.6, 0.05])).unwrap();
        let sleeps = stage.run_until(20.0, |stage| stage.is_at_rest());
        let (at, [mean, most]) = (stage.position(load), stretch(stage.cloth(cloth).unwrap()));
        stage.remove_cloth(cloth).unwrap();
        stage.run(1.0);
        let case = format!("{mass} kg on {cells} cells: at {at}, stretched by {mean} and {most}, sleeps {sleeps}");
        sweep.check(sleeps && at.y > -0.25 && mean < 0.03 && stage.position(load).y < -4.0, case);
    }
}

#[test]
fn a_hammock_on_ropes_bears_a_load() {
    let mut stage = Scene::empty();
    let ties = corners(2.0, 0.0).map(|corner| {
        let end = corner.bounds.center();
        let rope = RopeDef::new([end * 1.5 + Vec3::Y, end]).with_ties([Tie::at(end * 1.5 + Vec3::Y)]);
        let rope = stage.add_rope(&rope).unwrap();
        corner.with_body(*stage.rope(rope).unwrap().links().last().unwrap())
    });
    let cloth = stage.add_cloth(&level(2.0, 16, 0.0).with_fabric(Fabric::CANVAS).with_ties(ties)).unwrap();
    let load =
        stage.add_body(&BodyDef::new(Shape::sphere(0.3)).with_mass(80.0).with_transform([0.0, 0.4, 0.0])).unwrap();
    stage.run(8.0);
    let (at, speed) = (stage.position(load), stage.velocity(load).length());
    assert!(at.y > -0.5 && stage.is_at_rest() && stage.cloth(cloth).unwrap().pins().len() == 4, "{at} at {speed} m/s");
}

fn a_net_stops_a_ball_of_any_size<H: Host>() {
    let mut sweep = Sweep::default();
    for (radius, mass, speed) in [(0.11, 0.43, 30.0), (0.03, 0.06, 50.0), (0.02, 0.3, 15.0), (0.15, 7.0, 10.0)] {
        let mut stage = Stage::<H>::empty();
        let posts = [-1.5, 1.5].map(|x| Tie::within(Aabb::new([x, -9.0, 0.0], [x, 9.0, 0.0])));
        let def = upright([3.0, 2.0], 20, [0.0; 3]).with_fabric(Fabric::NET);
        stage.add_cloth(&def.with_ties([rail(1.0), rail(-1.0), posts[0], posts[1]])).unwrap();
        assert!(stage.run_until(5.0, |stage| stage.is_at_rest()));
        let ball = BodyDef::new(Shape::sphere(radius)).with_mass(mass).with_transform([0.37, 0.33, -2.0]);
        let ball = stage.add_body(&ball.with_velocity(Vec3::Z * speed)).unwrap();
        stage.run(0.4);
        let (at, velocity) = (stage.position(ball), stage.velocity(ball));
        let case = format!("{radius} m at {speed} m/s: at {at}, moving {velocity}");
        sweep.check(at.z < 0.2 && velocity.z < 0.1 && velocity.z > -0.6 * speed && !has_torn(&stage), case);
    }
}

#[test]
fn a_curtain_gives_way_and_a_bullet_goes_through() {
    for (mass, speed, kept) in [(0.008, 400.0, 0.999), (7.0, 8.0, 0.75), (1400.0, 10.0, 0.99)] {
        let mut stage = Scene::empty();
        let cloth = stage.add_cloth(&upright([2.0; 2], 20, [0.0; 3]).with_ties([rail(1.0)])).unwrap();
        let ball = stage.throw(mass, [0.0, -0.3, -1.0], Vec3::Z * speed);
        stage.run(1.0);
        let (after, pins) = (stage.velocity(ball).z, stage.cloth(cloth).unwrap().pins().len());
        assert!(after > kept * speed && pins == 21 && !has_torn(&stage), "{mass} kg keeps {after} m/s");
    }
}

#[test]
fn a_heavy_load_tears_through() {
    let edges = [[-1.0, 0.0], [1.0, 0.0], [0.0, -1.0], [0.0, 1.0]]
        .map(|[x, z]: [f32; 2]| Tie::within(Aabb::around(Vec3::new(x, 0.0, z), Vec3::new(z.abs(), 0.0, x.abs()))));
    for ties in [corners(2.0, 0.0), edges] {
        let mut stage = Scene::empty();
        let cloth = stage.add_cloth(&level(2.0, 20, 0.0).with_ties(ties)).unwrap();
        let ball = stage.throw(500.0, [0.0, 0.5, 0.0], Vec3::Y * -10.0);
        stage.run(1.0);
        assert!(has_torn(&stage) && stage.velocity(ball).y < -14.0, "{}", stage.velocity(ball));
        assert_near(area(stage.cloth(cloth).unwrap().mesh().corners()), 4.0, 1e-4);
    }
}

fn a_sling_bears_its_load_until_it_is_cut<H: Host>() {
    let mut stage = Stage::<H>::empty();
    let load = stage.add_box(80.0, [0.3, 0.2, 0.2], [0.0, -1.25, 0.0]);
    let def = upright([0.5, 2.0], 10, [0.0; 3]).with_ties([rail(1.0), rail(-1.0).with_body(load)]);
    stage.add_cloth(&def).unwrap();
    assert!(stage.run_until(10.0, |stage| stage.is_at_rest()));
    assert!((-1.29..-1.26).contains(&stage.position(load).y), "{}", stage.position(load));
    assert_eq!(stage.cut_all(&Blade::plane([0.0, 0.13, 0.0], Vec3::Y)).unwrap(), 1);
    stage.run(1.0);
    assert!(stage.position(load).y < -5.5);
}

fn a_parachute_falls_at_its_terminal_speed<H: Host>() {
    let mut stage = Stage::<H>::empty();
    let frame = stage
        .add_body(&BodyDef::new(Shape::cuboid([1.0, 0.1, 1.0])).with_mass(5.0).with_transform([0.0, -4.0, 0.0]))
        .unwrap();
    let ties = corners(2.0, 0.0).map(|tie| tie.with_body(frame));
    stage.add_cloth(&level(2.0, 12, 0.0).with_ties(ties)).unwrap();
    stage.run(3.0);
    assert_near(-stage.velocity(frame).y, (5.8 * GRAVITY / (0.5 * 1.2 * 1.2 * 4.0)).sqrt(), 0.15);
}

#[test]
fn a_cut_is_straight_and_keeps_the_texture() {
    let front = TriMesh::grid([1.0; 2], [10, 10]).unwrap();
    // Every triangle has its own vertices, and a back face.
    let corners = front.triangles().iter().flat_map(|&[a, b, c]| [a, b, c, a, c, b]).map(|at| at as usize);
    let loose = TriMesh::new(
        corners.clone().map(|at| front.positions()[at]),
        (0..400).map(|at| [0, 1, 2].map(|corner| 3 * at + corner)),
    );
    for mesh in [front.clone(), loose.unwrap().with_uvs(corners.map(|at| front.uvs()[at])).unwrap()] {
        let mut stage = Scene::empty();
        let id = stage.add_cloth(&ClothDef::new(mesh.clone()).with_ties([rail(1.0)])).unwrap();
        assert_near(stage.cloth(id).unwrap().mass(), 0.8, 1e-3);
        let edge = |x: f32| [-1.0, 1.0].map(|z| Vec3::new(x, 0.05 + 0.3 * x, z));
        stage.cut_all(&Blade::sweep(edge(-1.5), edge(0.0))).unwrap();
        stage.run(1.0);
        assert!(has_torn(&stage) && stage.bounds(id).unwrap().min.y > -2.0);

        let mut stage = Scene::empty();
        let id = stage.add_cloth(&ClothDef::new(mesh.clone()).with_ties([rail(1.0)])).unwrap();
        stage.cut_all(&Blade::sweep(edge(-1.5), edge(1.5))).unwrap();
        stage.run(1.5);
        let (cloth, mut positions, mut normals) = (stage.cloth(id).unwrap(), Vec::new(), Vec::new());
        cloth.deform(&mut positions, &mut normals);
        assert_near(area(cloth.mesh().corners()), area(mesh.corners()), 1e-4);
        for ((rest, uv), now) in cloth.mesh().positions().iter().zip(cloth.mesh().uvs()).zip(&positions) {
            let above = rest.y - 0.05 - 0.3 * rest.x;
            assert!(
                (uv.x * 2.0 - 1.0 - rest.x).abs() < 1e-5 && (above.abs() < 0.04 || (above > 0.0) == (now.y > -1.0))
            );
        }
        for triangle in cloth.mesh().triangles() {
            let [a, b, c] = triangle.map(|at| positions[at as usize]);
            assert!(a.y < -1.0 || (b - a).cross(c - a).normalize().dot(normals[triangle[0] as usize]) > 0.8);
        }
    }
}

#[test]
fn a_flag_flies_and_flutters_in_the_wind() {
    let mut stage = Scene::empty();
    let pole = Tie::within(Aabb::new([-0.75, -9.0, 0.0], [-0.75, 9.0, 0.0]));
    let [flag, indoors] = [1.0, 0.0].map(|exposure| {
        stage.add_cloth(&upright([1.5, 1.0], 16, [0.0; 3]).with_ties([pole]).with_exposure(exposure)).unwrap()
    });
    stage.set_wind(Wind::new([0.0, 0.0, 12.0])).unwrap();
    stage.run(4.0);
    let tips = Vec::from_iter((0..120).map(|_| {
        stage.tick();
        stage.cloth(flag).unwrap().positions().nth(16).unwrap()
    }));
    let swept = Aabb::of_points(tips);
    assert!(swept.center().z > 1.1 && swept.size().x > 0.1 && !has_torn(&stage), "{swept:?}");
    assert!(stage.bounds(indoors).unwrap().max.z < 0.4);
}

#[test]
fn a_blast_lifts_cloth_unless_a_wall_shelters_it() {
    let mut stage = Scene::new();
    let [open, sheltered] =
        [-2.0, 2.0].map(|z| stage.add_cloth(&upright([1.0; 2], 10, [0.0, 1.0, z]).with_ties([rail(1.5)])).unwrap());
    stage.fix([0.0, 2.0, 1.0], [3.0, 2.0, 0.2]);
    assert!(stage.run_until(3.0, |stage| stage.is_at_rest()));
    assert_eq!(stage.detonate(&Charge::grenade(Vec3::Y)).unwrap(), 1);
    stage.run(0.15);
    assert!(stage.bounds(open).unwrap().min.z < -2.3 && stage.is_asleep(sheltered).unwrap());
    let hit = stage.raycast(&Ray::new([0.1, 1.1, 5.0], Vec3::NEG_Z)).unwrap();
    assert!(hit.body == sheltered.into() && (hit.distance - 3.0).abs() < 1e-3 && hit.normal.z > 0.99);
    stage.apply_impulse_at(hit.body, Vec3::Z * -0.05, hit.point).unwrap();
    assert!(!stage.is_asleep(sheltered).unwrap());
}

#[test]
fn a_tie_loads_a_prop_and_stays_with_its_piece() {
    let mut stage = Scene::new();
    let beam = PropDef::new(block(Kind::Wood, [2.0, 0.03, 0.04])).with_arm_after(0.0).with_transform(Vec3::Y * 3.0);
    let beam = stage.add_prop(&beam.with_anchors([Aabb::new([-1.1, -9.0, -1.0], [-0.8, 9.0, 1.0])])).unwrap();
    let (holder, load) = (stage.heaviest(beam).body().unwrap(), stage.add_box(120.0, [0.2; 3], [0.8, 1.75, 0.0]));
    let ties = [rail(2.98).with_body(holder), rail(1.98).with_body(load)];
    let cloth = stage
        .add_cloth(&upright([0.3, 1.0], 10, [0.8, 2.48, 0.0]).with_fabric(Fabric::CANVAS).with_ties(ties))
        .unwrap();
    stage.run(3.0);
    let pin = stage.cloth(cloth).unwrap().pins().iter().find(|pin| pin.body != Some(load)).copied().unwrap();
    assert!(
        stage.has_given(beam)
            && stage.piece_of(pin.body.unwrap()).is_some()
            && stage.bounds(cloth).unwrap().max.y < 1.5
    );
}

#[test]
fn cloth_falls_when_what_it_sleeps_on_goes() {
    let mut stage = Scene::new();
    let table = stage.fix([0.0, 0.9, 0.0], [0.4, 0.1, 0.4]);
    let cloth = stage.add_cloth(&level(1.2, 12, 1.05)).unwrap();
    let dish = stage.add_box(0.3, [0.1, 0.02, 0.1], [0.0, 1.2, 0.0]);
    assert!(stage.run_until(10.0, |stage| stage.is_at_rest()), "{}", stage.velocity(dish));
    assert!(stage.position(dish).distance(Vec3::Y * 1.025) < 0.02, "{}", stage.position(dish));
    stage.remove_body(table).unwrap();
    stage.run(3.0);
    assert!(stage.bounds(cloth).unwrap().max.y < 0.3);
}

#[test]
fn cloth_and_deformables_meet() {
    let mut stage = Scene::empty();
    stage.add_cloth(&level(1.5, 15, 0.0).with_ties(corners(1.5, 0.0))).unwrap();
    let cube = SoftAsset::new(SolidDef::new(TetMesh::cuboid([0.1; 3], [3; 3]).unwrap(), Material::RUBBER)).unwrap();
    let cube = stage.add_soft_body(&SoftBodyDef::new(&cube).with_transform([0.0, 0.4, 0.0])).unwrap();
    stage.run(5.0);
    assert!((-0.2..0.1).contains(&stage.transform(cube).unwrap().position.y), "{:?}", stage.transform(cube));
}

#[test]
fn cloth_sinks_slowly_and_goes_with_the_current() {
    let mut stage = Scene::empty();
    stage.add_water(&Water::new(Aabb::new([-50.0, -9.0, -9.0], [50.0, 0.0, 9.0])).with_current(Vec3::X)).unwrap();
    let cloth = stage.add_cloth(&level(1.0, 10, -0.5)).unwrap();
    stage.run(4.0);
    let center = stage.bounds(cloth).unwrap().center();
    assert!(center.x > 3.5 && (-0.8..-0.505).contains(&center.y), "{center}");
}

#[test]
fn layers_of_cloth_keep_apart() {
    let mut stage = Scene::new();
    let leaning = Transform::new(Vec3::Y * 1.1, Quat::from_rotation_x(0.05));
    let folded =
        stage.add_cloth(&upright([1.0, 2.0], 24, [0.0; 3]).with_transform(leaning).with_self_collision(true)).unwrap();
    stage.run(4.0);
    let cloth = stage.cloth(folded).unwrap();
    let (now, rest) = (Vec::from_iter(cloth.positions()), cloth.mesh().positions());
    let pairs =
        (0..now.len()).flat_map(|a| (0..a).map(move |b| (a, b))).filter(|&(a, b)| rest[a].distance(rest[b]) > 0.15);
    let nearest = pairs.map(|(a, b)| now[a].distance(now[b])).fold(1.0, f32::min);
    assert!((0.025..0.06).contains(&nearest), "{nearest}");

    let mut stage = Scene::empty();
    stage.add_cloth(&level(2.0, 20, 0.0).with_ties(corners(2.0, 0.0)).with_self_collision(true)).unwrap();
    let upper = stage.add_cloth(&level(1.0, 10, 0.5).with_self_collision(true)).unwrap();
    stage.run(4.0);
    assert!(stage.bounds(upper).unwrap().min.y > -0.3);
}

#[test]
fn a_cape_follows_its_skin_within_its_leashes() {
    let (mut stage, mesh) = (Scene::new(), TriMesh::grid([0.3, 0.5], [4, 6]).unwrap());
    let leashes = Vec::from_iter(mesh.positions().iter().map(|at| 0.4 * (0.5 - at.y)));
    let cape =
        stage.add_cloth(&ClothDef::new(mesh.clone()).with_transform(Vec3::Y).with_leashes(&leashes[..])).unwrap();
    for step in 0..200 {
        // It runs, and is put 500 m away in the middle.
        let place = Vec3::new(if step > 100 { 500.0 } else { 0.0 }, 1.0, 0.1 * step as f32);
        let skin = Vec::from_iter(mesh.positions().iter().map(|at| at + place));
        stage.set_cloth_skin(cape, &skin).unwrap();
        stage.tick();
        let strays = Vec::from_iter(stage.cloth(cape).unwrap().positions().zip(&skin).map(|(at, skin)| at - skin));
        assert!(strays.iter().zip(&leashes).all(|(stray, leash)| stray.length() < leash + 1e-3), "{step}");
        assert!(step % 100 != 99 || strays[strays.len() - 3].z < -0.3);
    }
}

#[test]
fn bad_cloth_is_refused() {
    let (mut stage, good) = (Scene::new(), level(1.0, 4, 1.0));
    for bad in [
        good.clone().with_fabric(Fabric::COTTON.with_areal_mass(0.0)),
        good.clone().with_fabric(Fabric::COTTON.with_strength(f32::NAN)),
        good.clone().with_transform(Vec3::NAN),
        good.clone().with_leashes([0.1]),
        good.clone().with_least_triangles(u32::MAX),
        good.clone().with_ties([Tie::at(Vec3::INFINITY)]),
        good.clone().with_ties([Tie::at(Vec3::Y).with_body(BodyId::from_bits(99))]),
        ClothDef::new(TriMesh::new([Vec3::ZERO, Vec3::X, Vec3::X * 2.0], [[0, 1, 2]]).unwrap()),
    ] {
        assert!(stage.add_cloth(&bad).is_err() && stage.cloths().count() == 0);
    }
    let cloth = stage.add_cloth(&good).unwrap();
    assert!(stage.set_cloth_skin(cloth, &[]).is_err() && stage.set_wind(Wind::new(Vec3::NAN)).is_err());
    stage.remove_cloth(cloth).unwrap();
    assert!(stage.cloth(cloth).is_err() && stage.tie_cloth(cloth, &rail(0.0)).is_err());
}

#[test]
fn cloth_goes_on_the_same_when_saved_cloned_or_threaded() {
    let mut stage = Scene::new();
    stage.add_cloth(&level(2.0, 14, 1.0).with_ties(corners(2.0, 1.0)).with_self_collision(true)).unwrap();
    stage.add_cloth(&upright([1.0; 2], 8, [0.0, 2.0, 0.5]).with_self_collision(true)).unwrap();
    stage.set_wind(Wind::new([4.0, 0.0, 1.0])).unwrap();
    stage.throw(20.0, [0.2, 1.5, 0.0], Vec3::ZERO);
    stage.run(0.4);
    stage.cut_all(&Blade::plane([0.7, 0.0, 0.0], [1.0, 0.1, 1.0])).unwrap();
    stage.run(0.1);
    let copies = [(World::clone(&stage), 1), (World::load(&stage.save().unwrap()).unwrap(), 3)];
    stage.run(1.0);
    for (mut copy, threads) in copies {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| (0..60).for_each(|_| copy.step(stage.dt).unwrap()));
        assert_eq!(copy.state_hash(), stage.state_hash());
    }
}
