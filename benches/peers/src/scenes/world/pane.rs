use crate::harness::{Row, Run, STEP, Settings, Stopwatch, ensure};
use kke::prelude::*;
use std::sync::Arc;

pub fn rows(_: Settings) -> Vec<Row> {
    vec![Row::new("kke", run)]
}

/// Times the step of the break and the nine after it, as `shatter` does. The pane is loose, so every shard is a body.
fn run() -> Run {
    let asset = Arc::new(bake(&TriMesh::cuboid([0.5, 0.5, 0.003])?, &BakeOptions::new(Kind::Glass))?);
    let mut world = World::new();
    world.set_budgets(Budgets::UNLIMITED)?;
    world.add_prop(&PropDef::new(asset).with_arm_after(0.0))?;
    let ball = BodyDef::new(Shape::sphere(0.05)).with_material(Material::STEEL);
    world.add_body(&ball.with_transform([0.05, 0.1, 0.1]).with_velocity([0.0, 0.0, -10.0]))?;
    let mut watch = Stopwatch::default();
    watch.time(|| world.step(STEP))?;
    let shards = world.pieces().count();
    ensure(shards > 1, "the pane held")?;
    (0..9).try_for_each(|_| watch.time(|| world.step(STEP)))?;
    Ok(watch.finish().with("shards", shards as f64))
}
