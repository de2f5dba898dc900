use crate::harness::{Row, Run, STEP, Settings, Stopwatch, ensure};
use crate::scenes::rigid::engines::{BOX3D, NewEngine, RAPIER, Setup};
use kke::core::Rng;
use kke::prelude::*;
use kke::rigid::{RigidSettings, RigidWorld};
use kke_demo::{prop::Prop, props};

const PROPS: u16 = 1000;

pub fn rows(settings: Settings) -> Vec<Row> {
    let steps = settings.length(300, 120);
    // Every hit is still evaluated, but none is enough.
    let options = BakeOptions::new(Kind::Wood).with_toughness(10.0);
    let baked = Prop::bake(&props::plank_crate(0.6), options).expect("the crate bakes").asset;
    let mut rng = Rng::new(1);
    // Two loose layers.
    let tumbling = |number: u16| {
        let cell = [number % 25, number % PROPS / 500, number / 25 % 20];
        let place = Vec3::from(cell.map(f32::from)) * Vec3::new(1.1, 0.8, 1.1);
        let field =
            Vec3::new(f32::from(number / PROPS % 3), 0.0, f32::from(number / PROPS / 3)) * Vec3::new(32.0, 0.0, 25.0);
        let velocity = Velocity::new(rng.in_cube(), rng.in_cube() * 3.0);
        PropDef::new(baked.clone())
            .with_transform(place + Vec3::Y * 0.2 + field)
            .with_velocity(velocity)
            .with_arm_after(0.0)
    };
    let defs: Vec<PropDef> = (0..PROPS * settings.size as u16).map(tumbling).collect();
    let plain: Vec<BodyDef> = defs.iter().map(as_plain_body).collect();
    let peer = |(name, new): (&str, NewEngine)| {
        let plain = plain.clone();
        Row::new(name, move || {
            let mut engine = new(Setup::new(settings));
            engine.add_ground();
            plain.iter().for_each(|body| _ = engine.add_body(body));
            engine.run_awake(steps, plain.len())
        })
    };
    vec![Row::new("kke", move || breakable(&defs, steps)), peer(BOX3D), peer(RAPIER)]
}

fn as_plain_body(prop: &PropDef) -> BodyDef {
    BodyDef::new(prop.asset.collider().clone())
        .with_material(Material::WOOD)
        .with_mass_properties(prop.asset.mass_properties())
        .with_transform(prop.transform)
        .with_velocity(prop.velocity)
}

fn breakable(defs: &[PropDef], steps: usize) -> Run {
    let mut world = World::with_host(RigidWorld::new(RigidSettings::new().with_sleep(false))?);
    world.add_body(&super::ground())?;
    defs.iter().try_for_each(|def| world.add_prop(def).map(drop))?;
    let mut watch = Stopwatch::default();
    (0..steps).try_for_each(|_| watch.time(|| world.step(STEP)))?;
    ensure(world.stats().awake_bodies >= defs.len(), "props slept")?;
    ensure(world.pieces().all(|piece| piece.transform().position.is_finite()), "a prop went non-finite")?;
    ensure(world.pieces().count() == defs.len(), "a prop broke")?;
    Ok(watch.finish())
}
