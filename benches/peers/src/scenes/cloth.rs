//! Cloth: kke against Rapier's soft bodies, on the same mesh.

use kke_core::{BodyId, Quat, Shape, Transform, TriMesh, Vec3};
use kke_fem::{Cloth, ClothCollider, ClothDef, ClothSolver, ClothSurroundings, Fabric};
use rapier3d::prelude as rapier;

use crate::harness::{Measurement, Row, Run, STEP, Scene, Settings, Stopwatch, ensure};

pub const SCENES: &[Scene] = &[Scene { name: "cloth", about: "64 x 64 vertices, 2 m square, drape on a sphere", rows }];

const SIDE: usize = 64;
const RADIUS: f32 = 0.5;
const HEIGHT: f32 = RADIUS + 0.2;
const FABRIC: Fabric = Fabric::COTTON;

fn rows(settings: Settings) -> Vec<Row> {
    let steps = settings.length(300, 100);
    vec![Row::new("kke", move || run_kke(steps)), Row::new("rapier", move || run_rapier(steps))]
}

fn run_kke(steps: usize) -> Run {
    let place = Transform::new(Vec3::Y * HEIGHT, Quat::from_rotation_x(-90_f32.to_radians()));
    let def = ClothDef::new(TriMesh::grid([1.0; 2], [SIDE as u32 - 1; 2])?).with_transform(place).with_fabric(FABRIC);
    let mut cloth = Cloth::new(&def, |_| Ok(Transform::IDENTITY))?;
    let sphere = [ClothCollider::new(BodyId::from_bits(0), Some(Shape::sphere(RADIUS)), Vec3::ZERO)];
    let around = ClothSurroundings::new(Vec3::Y * -9.81).with_colliders(&sphere);
    let (mut solver, mut watch) = (ClothSolver::default(), Stopwatch::default());
    (0..steps).try_for_each(|_| watch.time(|| solver.step(&mut cloth, &around, STEP)).map(drop))?;
    judge(watch.finish(), &Vec::from_iter(cloth.positions()))
}

fn run_rapier(steps: usize) -> Run {
    let mut world = rapier::PhysicsWorld::default();
    world.integration_parameters.dt = STEP;
    world.insert_collider(rapier::ColliderBuilder::ball(RADIUS).friction(FABRIC.friction), None);
    let cell = 2.0 / (SIDE - 1) as f32;
    let cloth =
        rapier::SoftBodyBuilder::cloth(Vec3::new(-1.0, HEIGHT, -1.0), Vec3::X * cell, Vec3::Z * cell, SIDE, SIDE)
            .mass(4.0 * FABRIC.areal_mass)
            .surface_collider(rapier::ColliderBuilder::ball(0.05).density(0.0).friction(FABRIC.friction))
            .can_sleep(false);
    world.insert_soft_body(cloth);
    let mut watch = Stopwatch::default();
    (0..steps).for_each(|_| watch.time(|| world.step()));
    ensure(world.soft_bodies().all(|(_, body)| world.bodies[body.root_body()].is_enabled()), "it went non-finite")?;
    judge(watch.finish(), &Vec::from_iter(world.soft_bodies().flat_map(|(_, body)| body.particle_positions())))
}

/// Stretch is along the threads, which are the rows and the columns.
fn judge(time: Measurement, points: &[Vec3]) -> Run {
    ensure(points.iter().any(|point| point.y > 0.9 * RADIUS), "it fell off")?;
    let threads =
        (0..SIDE).flat_map(|line| (1..SIDE).flat_map(move |at| [(line * SIDE + at, 1), (at * SIDE + line, SIDE)]));
    let lengths = threads.map(|(at, back)| points[at].distance(points[at - back]));
    let strains = Vec::from_iter(lengths.map(|length| 100.0 * (0.5 * length * (SIDE - 1) as f32 - 1.0).max(0.0)));
    let sunk = points.iter().map(|point| RADIUS - point.length()).fold(0.0, f32::max);
    Ok(time
        .with("mean_stretch_percent", strains.iter().sum::<f32>() / strains.len() as f32)
        .with("worst_stretch_percent", strains.iter().copied().fold(0.0, f32::max))
        .with("sunk_mm", 1e3 * sunk))
}
