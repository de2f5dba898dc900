use crate::harness::{Row, Run, Settings, Stopwatch, ensure};
use kke::prelude::*;
use kke_demo::yard;

/// The balls land, and the pieces fly.
const BUSY_STEPS: std::ops::Range<usize> = 65..125;

pub fn rows(_: Settings) -> Vec<Row> {
    let through_bytes = |world: &World, assets: &Assets, bytes: &mut Vec<u8>| {
        world.save_with(assets, bytes).ok()?;
        World::load_with(bytes, assets).ok()
    };
    vec![
        Row::new("kke, clone", || run(|world, _, _| Some(world.clone().clone()))),
        Row::new("kke, bytes", move || run(through_bytes)),
    ]
}

/// `save_and_restore` returns the restored world. Dropping it is timed too.
fn run(save_and_restore: fn(&World, &Assets, &mut Vec<u8>) -> Option<World>) -> Run {
    let (mut stage, mut assets, mut bytes) = (yard::build(World::new(), 1)?, Assets::new(), Vec::new());
    for prop in stage.world.props() {
        assets.insert(&format!("prop {}", prop.index()), &stage.world.prop(prop)?.asset)?;
    }
    for (id, body) in stage.world.soft().bodies() {
        assets.insert(&format!("soft {}", id.index()), body.asset())?;
    }
    (0..BUSY_STEPS.start).try_for_each(|_| stage.step())?;
    let (mut steps, mut snapshots) = (Stopwatch::default(), Stopwatch::default());
    for _ in BUSY_STEPS {
        steps.time(|| stage.step())?;
        let restored =
            snapshots.time(|| save_and_restore(&stage.world, &assets, &mut bytes).map(|world| world.debris().len()));
        ensure(restored == Some(stage.world.debris().len()), "the world was not restored")?;
    }
    let (steps, snapshots) = (steps.finish(), snapshots.finish());
    let cost = snapshots.mean_us / steps.mean_us;
    Ok(snapshots.with("busy_steps", cost).with("kb", bytes.len() as f64 / 1e3))
}
