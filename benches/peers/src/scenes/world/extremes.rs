//! Scenes that ask far more of one step than any budget allows.

use crate::harness::{Row, Run, STEP, Settings, Stopwatch, ensure};
use crate::memory;
use kke::prelude::*;
use std::sync::Arc;

/// A ball of 110 kg hits a cube of 1 m at 30 m/s.
pub fn fine_chunks(_: Settings) -> Vec<Row> {
    let run = |chunk_scale: f32| {
        let asset = cube(0.5, &BakeOptions::new(Kind::Stone).solid().with_chunk_scale(chunk_scale))?;
        let (mut world, chunks) = (on_the_ground(&asset, [Vec3::Y * 0.5])?, asset.chunks().len());
        let ball = BodyDef::new(Shape::sphere(0.15)).with_material(Material::STEEL);
        world.add_body(&ball.with_transform([-2.0, 0.5, 0.0]).with_velocity(Vec3::X * 30.0))?;
        Ok(play(&mut world, 30, None)?.with("chunks", chunks as f64))
    };
    Vec::from([0.5, 0.3, 0.25].map(|scale| Row::new(format!("kke-{scale}"), move || run(scale))))
}

/// It goes off 8 m over the middle of a field of boxes.
pub fn wide_blast(_: Settings) -> Vec<Row> {
    for_each_kind(|kind| {
        let places = (0..2000u16).map(|at| Vec3::new(f32::from(at % 45) - 22.0, 0.25, f32::from(at / 45) - 22.0) * 0.8);
        let mut world = on_the_ground(&cube(0.2, &BakeOptions::new(kind))?, places)?;
        (0..3).try_for_each(|_| world.step(STEP))?;
        play(&mut world, 60, Some(Blast::new(Vec3::Y * 8.0, 60.0, 60.0)))
    })
}

pub fn one_point(settings: Settings) -> Vec<Row> {
    for_each_kind(move |kind| {
        let asset = cube(0.2, &BakeOptions::new(kind))?;
        let (run, growth) =
            memory::measure(|| play(&mut on_the_ground(&asset, [Vec3::Y; 1500])?, settings.length(120, 30), None));
        Ok(run?.with("mb", growth.at_peak as f64 / 1e6))
    })
}

fn for_each_kind(run: impl Fn(Kind) -> Run + Copy + 'static) -> Vec<Row> {
    let row = |kind: Kind| Row::new(format!("kke-{}", kind.id()), move || run(kind));
    Vec::from([Kind::Wood, Kind::Ceramic, Kind::Glass].map(row))
}

fn cube(half: f32, options: &BakeOptions) -> Result<Arc<Breakable>, Box<dyn std::error::Error + Send + Sync>> {
    Ok(Arc::new(bake(&TriMesh::cuboid([half; 3])?, options)?))
}

fn on_the_ground(asset: &Arc<Breakable>, places: impl IntoIterator<Item = Vec3>) -> kke::core::Result<World> {
    let (mut world, def) = (World::new(), PropDef::new(asset.clone()).with_arm_after(0.0));
    world.add_body(&super::ground())?;
    places.into_iter().try_for_each(|place| world.add_prop(&def.clone().with_transform(place)).map(drop))?;
    Ok(world)
}

/// Times so many steps, with the blast in the first.
fn play(world: &mut World, steps: usize, mut blast: Option<Blast>) -> Run {
    let mut watch = Stopwatch::default();
    for _ in 0..steps {
        watch.time(|| blast.take().map(|blast| world.blast(&blast)).transpose().and_then(|_| world.step(STEP)))?;
    }
    ensure(world.pieces().all(|piece| piece.transform().position.is_finite()), "a piece went non-finite")?;
    let broken = world.props().filter(|&prop| world.prop_damage(prop).is_ok_and(|damage| damage.breaks > 0));
    Ok(watch.finish().with("broken_props", broken.count() as f64).with("pieces", world.pieces().count() as f64))
}
