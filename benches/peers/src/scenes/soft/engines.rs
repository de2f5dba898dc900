//! One description of a scene, and each engine's way of running it.

use std::error::Error;
use std::rc::Rc;
use std::time::{Duration, Instant};

use kke_core::{Material, PhysicsWorld as _, Shape, TetMesh, Transform, Vec3};
use kke_fem::{Element, ShapeDef, SoftAsset, SoftBodyDef, SoftSettings, SoftWorld, SolidDef};
use rapier3d::prelude as rapier;

use crate::harness::{Measurement, Row, STEP, Settings, Stopwatch, ensure};

pub const DENSITY: f32 = 1000.0;
pub const POISSON: f32 = 0.3;
const FRICTION: f32 = 0.6;
/// Rapier's bodies rest this far above the ground, so its ground is put that much lower.
const RAPIER_SKIN: f32 = 0.01;

type Failure = Box<dyn Error + Send + Sync>;

/// Instances of one mesh.
#[derive(Clone)]
pub struct Setup {
    pub mesh: TetMesh,
    pub young: f32,
    pub pins: Vec<u32>,
    pub places: Vec<Transform>,
    pub ground: bool,
    pub steps: usize,
}

/// Where the vertices of each body ended.
pub type Positions = Vec<Vec<Vec3>>;

/// Adds a scene's quality figures to a run.
pub type Judge = Rc<dyn Fn(Measurement, &Positions) -> Measurement>;

#[derive(Clone, Copy)]
enum RapierSolver {
    Default,
    Fem,
    /// One substep, no dense factor and 150 iterations: what it takes to come within 5% on the cantilever.
    FemTuned,
}

/// kke with linear tets, and Rapier at its three settings.
pub fn rows(settings: Settings, setup: &Setup, judge: &Judge) -> Vec<Row> {
    let patience = Duration::from_secs(settings.length(90, 7) as u64);
    let solvers = [
        ("rapier default", RapierSolver::Default),
        ("rapier fem", RapierSolver::Fem),
        ("rapier tuned", RapierSolver::FemTuned),
    ];
    let peers = solvers.map(|(name, solver)| {
        let (setup, judge) = (setup.clone(), judge.clone());
        Row::new(name, move || run_rapier(&setup, solver, patience).map(|(time, ends)| judge(time, &ends)))
    });
    std::iter::once(kke_row("kke", Element::Linear, setup, judge)).chain(peers).collect()
}

pub fn kke_row(name: &str, element: Element, setup: &Setup, judge: &Judge) -> Row {
    let (setup, judge) = (setup.clone(), judge.clone());
    Row::new(name, move || {
        let start = Instant::now();
        let mut world = kke_world(&setup, element, SoftSettings::default().with_sleep(false))?;
        let setup_ms = start.elapsed().as_secs_f64() * 1e3;
        let mut watch = Stopwatch::default();
        (0..setup.steps).try_for_each(|_| watch.time(|| world.step(STEP)))?;
        ensure(world.awake_bodies().len() == setup.places.len(), "a body slept or ran away")?;
        let ends = world.bodies().map(|(_, body)| body.positions().collect()).collect();
        Ok(judge(watch.finish(), &ends).with("setup_ms", setup_ms))
    })
}

pub fn kke_world(setup: &Setup, element: Element, settings: SoftSettings) -> Result<SoftWorld, Failure> {
    let material = Material::elastic(DENSITY, setup.young, POISSON).with_friction(FRICTION);
    let asset = SoftAsset::new(
        SolidDef::new(setup.mesh.clone(), material).with_element(element).with_pins(setup.pins.clone()),
    )?;
    asset.prepare(STEP)?;
    let mut world = SoftWorld::new(settings)?;
    if setup.ground {
        world.add_shape(&ShapeDef::new(Shape::half_space(Vec3::Y)).with_material(material))?;
    }
    for &place in &setup.places {
        world.add_body(&SoftBodyDef::new(&asset).with_transform(place))?;
    }
    Ok(world)
}

/// A quarter of each tet's mass at each of its corners.
pub fn lumped_masses(mesh: &TetMesh) -> Vec<f32> {
    let mut masses = vec![0.0; mesh.positions().len()];
    for (tet, volume) in mesh.tets().iter().zip(mesh.volumes()) {
        tet.iter().for_each(|&vertex| masses[vertex as usize] += DENSITY * volume / 4.0);
    }
    masses
}

/// Its FEM solver can take seconds for a step with contacts. A run that outlasts `patience` stops, and says after how
/// many steps.
fn run_rapier(setup: &Setup, solver: RapierSolver, patience: Duration) -> Result<(Measurement, Positions), Failure> {
    let mut world = rapier::PhysicsWorld::default();
    world.integration_parameters.dt = STEP;
    if let RapierSolver::FemTuned = solver {
        world.integration_parameters.num_solver_iterations = 1;
        world.integration_parameters.soft_bodies.fem.max_dense_dofs = 0;
        world.integration_parameters.soft_bodies.fem.max_linear_iterations = 150;
    }
    if setup.ground {
        let slab = rapier::ColliderBuilder::cuboid(50.0, 0.5, 50.0).translation(Vec3::NEG_Y * (0.5 + RAPIER_SKIN));
        world.insert_collider(slab.friction(FRICTION), None);
    }
    let material =
        rapier::SoftBodyMaterial { young_modulus: setup.young, poisson_ratio: POISSON, ..Default::default() };
    for place in &setup.places {
        let body =
            rapier::SoftBodyBuilder::new(setup.mesh.positions().iter().map(|&point| place.point(point)).collect())
                .cells(setup.mesh.tets().to_vec())
                .masses(lumped_masses(&setup.mesh))
                .pinned_particles(setup.pins.iter().copied())
                .material(material)
                .cell_model(rapier::SoftBodyCellModel::Corotational)
                .surface_collider(rapier::ColliderBuilder::ball(0.05).density(0.0).friction(FRICTION))
                .can_sleep(false);
        world.insert_soft_body(if let RapierSolver::Default = solver {
            body
        } else {
            body.solver(rapier::SoftBodySolver::Fem)
        });
    }
    let mut watch = Stopwatch::default();
    let start = Instant::now();
    let mut steps = 0;
    while steps < setup.steps && start.elapsed() < patience {
        watch.time(|| world.step());
        steps += 1;
    }
    let ends: Positions = world.soft_bodies().map(|(_, body)| body.particle_positions().collect()).collect();
    // It disables a body that goes NaN without a word, and then looks fast.
    let enabled = world.soft_bodies().all(|(_, body)| world.bodies[body.root_body()].is_enabled());
    ensure(enabled && ends.iter().flatten().all(|point| point.is_finite()), "a body went non-finite")?;
    let time = watch.finish();
    Ok((if steps < setup.steps { time.with("stopped_at_step", steps as f64) } else { time }, ends))
}
