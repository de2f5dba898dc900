//! A character crosses generated levels in which it may walk everywhere.

use crate::support::*;
use kke_core::{Vec2, geometry};

const RADIUS: f32 = 0.3;
const HALF_WIDTH: f32 = 40.0;

/// Heights along X: stairs up and down, ramps, ridges, valleys and ledges to fall from.
fn profile(rng: &mut Rng) -> Vec<Vec2> {
    let mut points = vec![Vec2::new(-2.0, 0.0), Vec2::new(0.5, 0.0)];
    while points[points.len() - 1].x < 30.0 {
        let side = if rng.below(2) == 0 { 1.0 } else { -1.0 };
        let ramp = |rng: &mut Rng, side: f32| {
            Vec2::new(1.0, side * rng.range(10.0, 49.5).to_radians().tan()) * rng.range(0.3, 2.0)
        };
        let moves = match rng.below(4) {
            0 => [Vec2::Y * side * rng.range(0.1, 0.35), Vec2::X * rng.range(0.25, 0.45)].repeat(1 + rng.below(6)),
            1 => vec![ramp(rng, side), ramp(rng, -side)],
            2 => vec![ramp(rng, side)],
            _ => vec![Vec2::NEG_Y * rng.range(0.1, 1.0), Vec2::X * 6.0],
        };
        for change in moves.into_iter().chain([Vec2::X * rng.range(0.35, 1.0)]) {
            points.push(points[points.len() - 1] + change);
        }
    }
    points
}

fn as_mesh(profile: &[Vec2], strips: u32) -> Vec<Shape> {
    let across =
        |point: Vec2| (0..=strips).map(move |at| point.extend((2.0 * at as f32 / strips as f32 - 1.0) * HALF_WIDTH));
    let quads = (0..profile.len() as u32 - 1).flat_map(|row| (0..strips).map(move |at| row * (strips + 1) + at));
    let triangles = quads.flat_map(|at| [[at, at + 1, at + strips + 1], [at + 1, at + strips + 2, at + strips + 1]]);
    vec![Shape::mesh(&TriMesh::new(profile.iter().copied().flat_map(across), triangles).unwrap()).unwrap()]
}

fn as_blocks(profile: &[Vec2]) -> Vec<Shape> {
    let block = |ends: &[Vec2]| {
        let section = [ends[0], ends[1], ends[0] - Vec2::Y * 2.0, ends[1] - Vec2::Y * 2.0];
        Shape::hull(section.into_iter().flat_map(|point| [point.extend(HALF_WIDTH), point.extend(-HALF_WIDTH)]))
            .unwrap()
    };
    profile.windows(2).filter(|ends| ends[1].x > ends[0].x).map(block).collect()
}

/// Boxes side by side, of which no two differ in height by more than a step.
fn terraces(rng: &mut Rng) -> Vec<Shape> {
    let size = rng.range(0.4, 1.0);
    let tile = |at: usize| {
        let center = Vec3::new((at % 30) as f32 - 3.0, 0.0, (at / 30) as f32 - 15.0) * size;
        (Transform::at(center.with_y(-1.0 - rng.range(0.0, 0.34))), Shape::cuboid([0.5 * size, 1.0, 0.5 * size]))
    };
    vec![Shape::compound((0..900).map(tile)).unwrap()]
}

fn hills(rng: &mut Rng) -> Vec<Shape> {
    // No triangle is steeper than 49 degrees.
    let spacing = rng.range(0.4, 1.5);
    let heights: Vec<_> = (0..60 * 60).map(|_| -rng.range(0.0, 0.81 * spacing)).collect();
    vec![Shape::height_field(&heights, 60, [spacing; 2]).unwrap()]
}

/// Slabs that lie tilted on flat ground, none higher than a step.
fn rubble(rng: &mut Rng) -> Vec<Shape> {
    let slab = |_| {
        let center = Vec3::new(rng.range(1.0, 12.0), -0.2, rng.range(-10.0, 10.0));
        let rotation = math::compose(math::exp(rng.in_cube() * 0.15), math::exp(Vec3::Y * rng.range(0.0, 3.0)));
        (
            Transform::new(center, rotation),
            Shape::cuboid([rng.range(0.1, 0.3), rng.range(0.25, 0.45), rng.range(0.1, 0.3)]),
        )
    };
    vec![Shape::half_space(Vec3::Y), Shape::compound((0..400).map(slab)).unwrap()]
}

/// Walls across the way that have doorways with lintels and thresholds. The character is aimed to clip their posts.
fn doorways(rng: &mut Rng, direction: Vec3) -> Vec<Shape> {
    let (mut boxes, side) = (Vec::new(), Vec3::Y.cross(direction));
    for wall in 1..8 {
        let (half_width, half_depth) = (rng.range(0.32, 0.6), rng.range(0.03, 0.3));
        let threshold = [0.0, 0.02, rng.range(0.05, 0.3)][rng.below(3)];
        // Wherever the last doorway left it, the character is at most 15 mm too far to one side.
        let center = Vec3::X * 0.15 + direction * 2.0 * wall as f32 + side * rng.range(-0.0175, 0.0175);
        let frame = Transform::new(center, math::arc(Vec3::X, direction));
        let parts = [
            ([0.0, 1.5, half_width + 1.0], [half_depth, 1.5, 1.0]),
            ([0.0, 1.5, -half_width - 1.0], [half_depth, 1.5, 1.0]),
            ([0.0, threshold + rng.range(1.82, 2.1) + 0.5, 0.0], [half_depth, 0.5, half_width]),
            ([0.0, threshold - 0.5, 0.0], [half_depth, 0.5, half_width]),
        ];
        boxes.extend(parts.map(|(center, half)| (frame * Transform::at(center), half)));
    }
    let solids = if rng.below(2) == 0 {
        Shape::compound(boxes.into_iter().map(|(place, half)| (place, Shape::cuboid(half)))).unwrap()
    } else {
        let corners = boxes.into_iter().flat_map(|(place, half)| {
            let mesh = TriMesh::cuboid(half).unwrap();
            Vec::from_iter(mesh.triangles().as_flattened().iter().map(|&at| place.point(mesh.positions()[at as usize])))
        });
        Shape::mesh(&TriMesh::new(corners, (0..28 * 12).map(|at| [3 * at, 3 * at + 1, 3 * at + 2])).unwrap()).unwrap()
    };
    vec![Shape::half_space(Vec3::Y), solids]
}

/// Lifts in a row along X, which rise and sink out of step. No two ever differ in height by more than a step.
struct Lifts {
    /// The body of each, and its phase.
    platforms: Vec<(BodyId, f32)>,
    /// In metres and rad/s.
    stroke: f32,
    rate: f32,
}

impl Lifts {
    fn new(world: &mut RigidWorld, rng: &mut Rng, count: usize) -> Self {
        let (length, stroke) = (rng.range(1.5, 3.0), rng.range(0.3, 3.0));
        let half = [0.5 * length - rng.range(0.0, 0.02), 0.5, HALF_WIDTH];
        let (as_mesh, mut phase) = (rng.below(2) == 0, 0.0_f32);
        let shape = if as_mesh { Shape::mesh(&TriMesh::cuboid(half).unwrap()).unwrap() } else { Shape::cuboid(half) };
        let platforms = Vec::from_iter((0..count).map(|at| {
            let place = [length * at as f32, stroke * phase.sin() - 0.5, 0.0];
            let body = add(world, BodyDef::fixed(shape.clone()).with_motion(Motion::Kinematic).with_transform(place));
            let next = phase + rng.range(-0.25, 0.25) / stroke;
            (body, std::mem::replace(&mut phase, next))
        }));
        Self { platforms, stroke, rate: rng.range(0.3, 4.0) / stroke.max(1.0) }
    }

    fn drive(&self, world: &mut RigidWorld, time: f32) {
        for &(body, phase) in &self.platforms {
            let height = self.stroke * (phase + self.rate * time).sin() - 0.5;
            world.move_to(body, position(world, body).with_y(height), DT).unwrap();
        }
    }
}

/// Walks one level, and returns how far that was in metres, or the fault.
fn cross(seed: u64) -> Result<f32, String> {
    let mut rng = Rng::new(seed);
    let speed = 0.3 * 40_f32.powf(rng.unit());
    let heading = [rng.range(-89.0, 89.0), rng.range(80.0, 89.0), 0.0][rng.below(3)].to_radians();
    let direction = Vec3::new(heading.cos(), 0.0, heading.sin());
    let (shapes, length) = match seed % 8 {
        0 => (as_mesh(&profile(&mut rng), 1), 28.0),
        1 => (as_mesh(&profile(&mut rng), 40), 28.0),
        2 => (as_blocks(&profile(&mut rng)), 28.0),
        3 => (terraces(&mut rng), 5.0),
        4 => (hills(&mut rng), 10.0),
        5 => (rubble(&mut rng), 12.0),
        6 => (doorways(&mut rng, direction), 16.0),
        _ => (Vec::new(), 16.0),
    };
    let mut world = RigidWorld::default();
    shapes.iter().for_each(|shape| _ = add(&mut world, BodyDef::fixed(shape.clone())));
    let lifts = Lifts::new(&mut world, &mut rng, if shapes.is_empty() { 13 } else { 0 });
    let mut character = Character::new(&mut world, &CharacterDef::new([0.15, 0.5, 0.0])).unwrap();
    (0..60).for_each(|_| character.step(&mut world, Vec3::ZERO, DT).unwrap());

    let (stride, mut path) = (speed * DT, vec![character.position()]);
    let steps = ((length / stride) as usize).min(2000);
    for step in 0..steps {
        let was_airborne = character.ground().is_none();
        lifts.drive(&mut world, (step + 1) as f32 * DT);
        character.step(&mut world, direction * speed, DT).unwrap();
        run(&mut world, 1);
        let (feet, moved) = (character.position(), character.position() - path[step]);
        path.push(feet);
        let fault =
            |what: &str| Err(format!("seed {seed}, step {step}: it {what} at {feet}, going {direction} at {speed}"));
        // In a fall, the edge of a ledge pushes the round foot of the capsule aside.
        if moved.with_y(0.0).length() > stride + 1e-3 + if was_airborne { moved.y.abs() } else { 0.0 } {
            return fault("gained speed");
        }
        if step >= 10 && direction.dot(feet - path[step - 9]) < 8.0 * stride {
            return fault("was held back");
        }
        let is_inside = |body: BodyId, height: f32| {
            let center = world.transform(body).unwrap().local_point(feet + Vec3::Y * height);
            let nearest = geometry::nearest_surface(world.shape(body).unwrap(), center, RADIUS);
            nearest.is_some_and(|near| near.distance.abs() < RADIUS - 1e-3)
        };
        let mut solids = world.bodies().filter(|&body| body != character.body());
        if solids.any(|body| is_inside(body, RADIUS) || is_inside(body, 1.8 - RADIUS)) {
            return fault("entered a solid");
        }
        // A ball, since a ray could pass between two lifts.
        let (own, probe) = ([character.body()], Shape::sphere(0.05));
        let below =
            world.cast_shape(&probe, feet + Vec3::Y * RADIUS, Vec3::NEG_Y * 99.0, &Filter::new().with_ignore(&own));
        if below.unwrap().is_none() {
            return fault("fell through");
        }
    }
    Ok(steps as f32 * stride)
}

fn walk(seeds: std::ops::Range<u64>) -> f32 {
    let (distances, faults): (Vec<_>, Vec<_>) = seeds.map(cross).partition(Result::is_ok);
    assert!(faults.is_empty(), "{} faults: {:#?}", faults.len(), &faults[..faults.len().min(24)]);
    distances.into_iter().flatten().sum()
}

#[test]
fn it_never_stops_enters_a_solid_or_gains_speed() {
    assert!(walk(0..160) > 2000.0);
}

#[test]
#[ignore = "takes a minute"]
fn it_walks_a_hundred_kilometres() {
    assert!(walk(0..7200) > 100_000.0);
}
