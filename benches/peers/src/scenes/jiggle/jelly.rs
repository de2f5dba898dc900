//! Balls fall on a pinned jelly. Rapier gets corotational tets on the same lattice, about as stiff.

use kke_core::{PhysicsWorld as _, TetMesh, Vec3};
use kke_jiggle::{Ball, JellyDef, JellySettings, JellyWorld};
use rapier3d::prelude as rapier;

use crate::harness::{Row, Run, STEP, Settings, Stopwatch, ensure};

const CELLS: [u32; 3] = [7, 4, 7];
const SIZE: Vec3 = Vec3::new(0.7, 0.4, 0.7);
const MASS: f32 = 4.0;
/// In Pa. A free column of this modulus sags as far as kke's jelly does.
const YOUNG: f32 = 1100.0;
const FRICTION: f32 = 0.3;
const BALL_RADIUS: f32 = 0.06;
const BALL_MASS: f32 = 0.1;

pub fn rows(settings: Settings) -> Vec<Row> {
    let frames = settings.length(300, 120);
    vec![
        Row::new("kke", move || run_kke(frames)),
        Row::new("rapier default", move || run_rapier(frames, |_, body| body)),
        Row::new("rapier fem", move || run_rapier(frames, |_, body| body.solver(rapier::SoftBodySolver::Fem))),
        Row::new("rapier tuned", move || {
            run_rapier(frames, |parameters, body| {
                parameters.num_solver_iterations = 1;
                parameters.soft_bodies.fem.max_dense_dofs = 0;
                parameters.soft_bodies.fem.max_linear_iterations = 150;
                body.solver(rapier::SoftBodySolver::Fem)
            })
        }),
    ]
}

/// On a spiral over the top, each higher than the last.
fn ball_starts() -> impl Iterator<Item = Vec3> {
    (0..10).map(|ball| {
        let (out, turn) = (0.075 * (ball as f32 + 0.5).sqrt(), 2.4 * ball as f32);
        Vec3::new(out * turn.cos(), 0.55 + 0.06 * ball as f32, out * turn.sin())
    })
}

fn finish(watch: Stopwatch, particles: &[Vec3], balls: impl Iterator<Item = Vec3>) -> Run {
    ensure(particles.len() == 320 && particles.iter().all(|place| place.is_finite()), "the jelly went non-finite")?;
    let mean_height = particles.iter().map(|place| place.y).sum::<f32>() / particles.len() as f32;
    let on_top = balls.filter(|ball| ball.y > 0.75 * SIZE.y).count();
    Ok(watch.finish().with("mean_sag_mm", 1e3 * (0.5 * SIZE.y - mean_height)).with("balls_on_top", on_top as f64))
}

fn run_kke(frames: usize) -> Run {
    let mut world = JellyWorld::default();
    world.set_settings(JellySettings::new().with_sleep(false).with_friction(FRICTION))?;
    let jelly = world.add_jelly(&JellyDef::new(SIZE).with_cells(CELLS).with_mass(MASS))?;
    for start in ball_starts() {
        world.add_ball(Ball::new(start, BALL_RADIUS, BALL_MASS)?);
    }
    let mut watch = Stopwatch::default();
    (0..frames).try_for_each(|_| watch.time(|| world.step(STEP)))?;
    ensure(!world.jelly(jelly)?.is_asleep(), "the jelly slept")?;
    finish(watch, &Vec::from_iter(world.jelly(jelly)?.particles()), world.balls().map(|(_, ball)| ball.position()))
}

fn run_rapier(
    frames: usize,
    choose_solver: fn(&mut rapier::IntegrationParameters, rapier::SoftBodyBuilder) -> rapier::SoftBodyBuilder,
) -> Run {
    let mut world = rapier::PhysicsWorld::default();
    world.integration_parameters.dt = STEP;
    // A little below the pinned base, so that it does no work on contacts that kke does not have.
    world.insert_collider(rapier::ColliderBuilder::cuboid(50.0, 0.5, 50.0).translation(Vec3::NEG_Y * 0.6), None);

    let mesh = TetMesh::cuboid(SIZE * 0.5, CELLS)?;
    let places: Vec<Vec3> = mesh.positions().iter().map(|&point| point + Vec3::Y * 0.5 * SIZE.y).collect();
    let mut masses = vec![0.0; places.len()];
    mesh.tets()
        .as_flattened()
        .iter()
        .for_each(|&vertex| masses[vertex as usize] += MASS / (4 * mesh.tets().len()) as f32);
    let body = rapier::SoftBodyBuilder::new(places.clone())
        .cells(mesh.tets().to_vec())
        .masses(masses)
        .pinned_particles((0..places.len() as u32).filter(|&vertex| places[vertex as usize].y < 1e-4))
        .material(rapier::SoftBodyMaterial { young_modulus: YOUNG, poisson_ratio: 0.3, ..Default::default() })
        .cell_model(rapier::SoftBodyCellModel::Corotational)
        .surface_collider(rapier::ColliderBuilder::ball(0.05).density(0.0).friction(FRICTION))
        .can_sleep(false);
    let body = choose_solver(&mut world.integration_parameters, body);
    world.insert_soft_body(body);
    let add_ball = |start: Vec3| {
        let collider = rapier::ColliderBuilder::ball(BALL_RADIUS).mass(BALL_MASS).friction(FRICTION);
        world
            .insert(rapier::RigidBodyBuilder::dynamic().translation(start).lock_rotations().can_sleep(false), collider)
            .0
    };
    let balls: Vec<_> = ball_starts().map(add_ball).collect();

    let mut watch = Stopwatch::default();
    (0..frames).for_each(|_| watch.time(|| world.step()));
    // It disables a body that goes NaN without a word, and then looks fast.
    ensure(
        world.soft_bodies().all(|(_, body)| world.bodies[body.root_body()].is_enabled()),
        "the jelly went non-finite",
    )?;
    let particles: Vec<Vec3> = world.soft_bodies().flat_map(|(_, body)| body.particle_positions()).collect();
    finish(watch, &particles, balls.iter().map(|&ball| world.bodies[ball].translation()))
}
