use crate::harness::{Measurement, Row, Run, STEP, Settings, Stopwatch, ensure};
use crate::memory;
use kke::core::{AnyBody, Rng};
use kke::prelude::*;
use kke_demo::{prop::Prop, props};
use std::collections::VecDeque;

const STEPS_PER_MINUTE: usize = 3600;
/// Just over a million steps.
const MINUTES: usize = 279;
/// A prop is dropped and shot at this often, and the oldest is cleared away once there are `PROPS`.
const STEPS_PER_PROP: usize = 60;
const PROPS: usize = 8;

pub fn rows(settings: Settings) -> Vec<Row> {
    vec![Row::new("kke", move || run(settings.length(MINUTES, 6)))]
}

fn run(minutes: usize) -> Run {
    let models = [
        (props::plank_crate(0.6), Kind::Wood),
        (props::pillar(), Kind::Stone),
        (props::vase(), Kind::Ceramic),
        (props::vase(), Kind::Glass),
        (props::drum(), Kind::Metal),
    ];
    let defs = models.into_iter().map(|(model, kind)| Prop::bake(&model, BakeOptions::new(kind)));
    let defs: Vec<_> =
        defs.map(|prop| Ok(PropDef::new(prop?.asset).with_arm_after(0.0))).collect::<kke_demo::error::Result<_>>()?;
    let (mut thirds, mut held) =
        ([(); 3].map(|()| Stopwatch::with_room(minutes / 3 * STEPS_PER_MINUTE)), Vec::with_capacity(minutes));
    let (breaks, _) = memory::measure(|| smash_for(minutes, &defs, &mut thirds, &mut held));
    let (breaks, thirds) = (breaks?, thirds.map(Stopwatch::finish));
    let most_mb = |minutes: &[usize]| minutes.iter().max().map_or(0.0, |&bytes| bytes as f64 / 1e6);
    let (first, last) = (&held[..minutes / 3], &held[minutes - minutes / 3..]);
    let [first_us, last_us] = [0, 2].map(|third| thirds[third].mean_us);
    let (mean_us, worst_us) = (
        thirds.iter().map(|third| third.mean_us / 3.0).sum(),
        thirds.iter().fold(0.0, |worst, third| third.worst_us.max(worst)),
    );
    Ok(Measurement { mean_us, worst_us, figures: Vec::new() }
        .with("breaks", breaks)
        .with("first_third_us", first_us)
        .with("last_third_us", last_us)
        .with("first_third_mb", most_mb(first))
        .with("last_third_mb", most_mb(last)))
}

/// Notes the bytes held after each minute, and returns how many breaks there were.
fn smash_for(
    minutes: usize,
    defs: &[PropDef],
    thirds: &mut [Stopwatch; 3],
    held: &mut Vec<usize>,
) -> Result<u32, Box<dyn std::error::Error + Send + Sync>> {
    let (mut world, mut rng, mut standing, mut breaks) = (World::new(), Rng::new(1), VecDeque::new(), 0);
    world.add_body(&super::ground())?;
    for step in 1..=minutes * STEPS_PER_MINUTE {
        if step % STEPS_PER_PROP == 0 {
            let foot = rng.in_cube().with_y(0.0) * 12.0;
            let prop = world.add_prop(&defs[rng.below(defs.len())].clone().with_transform(foot))?;
            let ball = BodyDef::new(Shape::sphere(0.1)).with_material(Material::STEEL).with_velocity([-16.0, 0.0, 0.0]);
            standing.push_back((prop, world.add_body(&ball.with_transform(foot + Vec3::new(1.0, 0.4, 0.0)))?));
        }
        if standing.len() > PROPS
            && let Some((prop, ball)) = standing.pop_front()
        {
            world.remove_props(&[prop])?;
            world.host_mut().remove_body(ball)?;
        }
        thirds[3 * (step - 1) / (minutes * STEPS_PER_MINUTE)].time(|| world.step(STEP))?;
        breaks += world.events().iter().filter(|event| matches!(event, Event::Broke(_))).count() as u32;
        if step % STEPS_PER_MINUTE == 0 {
            let bodies = || world.pieces().filter_map(|piece| Some((piece.id(), AnyBody::Rigid(piece.body()?))));
            ensure(bodies().all(|(piece, body)| world.piece_of(body) == Some(piece)), "a handle went stale")?;
            ensure(world.stats().bodies == 1 + standing.len() + bodies().count(), "a body was left behind")?;
            held.push(memory::held());
        }
    }
    Ok(breaks)
}
