use crate::harness::{Measurement, Row, Run, STEP, Settings, Stopwatch};
use crate::scenes::rigid::engines::{BOX3D, NewEngine, RAPIER, Setup};
use kke::glam::UVec2;
use kke::prelude::*;
use kke_demo::building::Building;
use std::rc::Rc;

pub fn rows(settings: Settings) -> Vec<Row> {
    let steps = settings.length(600, 150);
    let building = Rc::new(Building::new(UVec2::new(3, 2), 2000, 1).expect("the building bakes"));
    let peer = |(name, new): (&str, NewEngine)| {
        let building = building.clone();
        Row::new(name, move || loose_chunks(&building, new, settings, steps))
    };
    let peers = [BOX3D, RAPIER].map(peer);
    [Row::new("kke", move || breaking(&building, steps))].into_iter().chain(peers).collect()
}

/// A world in which `building` has stood for half a second.
pub fn standing(building: &Building, budgets: Budgets) -> kke::core::Result<World> {
    let mut world = World::new();
    world.set_budgets(budgets)?;
    world.add_body(&super::ground())?;
    building.erect(&mut world)?;
    (0..30).try_for_each(|_| world.step(STEP))?;
    Ok(world)
}

/// Times `steps` steps, with the charges in the first.
pub fn demolish(world: &mut World, building: &Building, steps: usize) -> Run {
    let mut watch = Stopwatch::default();
    let mut charges = building.charges.iter();
    for _ in 0..steps {
        watch.time(|| charges.try_for_each(|charge| world.blast(charge).map(drop)).and_then(|()| world.step(STEP)))?;
    }
    let centers = world
        .pieces()
        .map(|piece| (piece.transform().point(piece.mass_properties().center), piece.mass_properties().mass));
    let bodies = world.pieces().filter(|piece| piece.body().is_some()).count();
    Ok(with_pile(watch.finish(), centers.collect())
        .with("bodies", bodies as f64)
        .with("chunks", building.chunks() as f64))
}

fn breaking(building: &Building, steps: usize) -> Run {
    demolish(&mut standing(building, Budgets::UNLIMITED)?, building, steps)
}

/// The peers cannot break anything, so they get every chunk as a body, moving as the charges would move it.
fn loose_chunks(building: &Building, new: NewEngine, settings: Settings, steps: usize) -> Run {
    let setup = Setup { sleep: true, ..Setup::new(settings) };
    let mut engine = new(setup);
    engine.add_ground();
    let mut masses = Vec::new();
    for section in &building.sections {
        for chunk in section.asset.chunks() {
            let center = section.transform.point(chunk.mass_properties().center);
            let kick: Vec3 = building.charges.iter().filter_map(|charge| charge.kick(center, setup.gravity)).sum();
            let def = BodyDef::new(chunk.collider().ok_or("a chunk has no collider")?).with_material(*chunk.material());
            masses.push((
                engine.add_body(&def.with_transform(section.transform).with_velocity(kick)),
                chunk.mass_properties(),
            ));
        }
    }
    let mut watch = Stopwatch::default();
    (0..steps).for_each(|_| watch.time(|| engine.step()));
    let centers = masses.iter().map(|(body, mass)| (engine.transform(*body).point(mass.center), mass.mass));
    Ok(with_pile(watch.finish(), centers.collect()).with("bodies", masses.len() as f64))
}

/// Adds the height under which 95% of the mass has its centre.
fn with_pile(measurement: Measurement, mut pieces: Vec<(Vec3, f32)>) -> Measurement {
    pieces.sort_by(|a, b| a.0.y.total_cmp(&b.0.y));
    let mut mass_left = 0.95 * pieces.iter().map(|piece| piece.1).sum::<f32>();
    let top = pieces.iter().find(|piece| {
        mass_left -= piece.1;
        mass_left <= 0.0
    });
    let is_finite = pieces.iter().all(|piece| piece.0.is_finite());
    measurement.with("pile_m", top.filter(|_| is_finite).map_or(f32::NAN, |piece| piece.0.y))
}
