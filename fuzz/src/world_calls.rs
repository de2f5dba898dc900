//! Sequences of calls on a whole world.

use crate::input::{Input, make_calls, reloaded};
use crate::rigid_calls::body;
use crate::soft_calls::deformable;
use kke::bridge::{CouplingSettings, Effect, Falloff, Field, JoinDef};
use kke::core::Result;
use kke::prelude::*;
use std::sync::{Arc, LazyLock};

static ASSETS: LazyLock<[Arc<Breakable>; 5]> = LazyLock::new(|| {
    let baked = |kind, half_extents: [f32; 3]| {
        let options = BakeOptions::new(kind).with_chunk_scale(2.0).with_cell_budget(24);
        Arc::new(bake(&TriMesh::cuboid(half_extents).expect("a box"), &options).expect("a box bakes"))
    };
    [
        baked(Kind::Stone, [0.25; 3]),
        baked(Kind::Wood, [0.8, 0.02, 0.1]),
        baked(Kind::Glass, [0.3, 0.3, 0.004]),
        baked(Kind::Ceramic, [0.15; 3]),
        baked(Kind::Metal, [0.05, 0.8, 0.05]),
    ]
});

/// Places, joins, harms, records and steps props among rigid bodies and deformables.
pub fn world(bytes: &[u8]) {
    let (mut world, mut props) = (World::new(), Vec::new());
    world.add_body(&BodyDef::fixed(Shape::half_space(Vec3::Y))).expect("a floor");
    world.set_budgets(Budgets::default().with_rubble(60)).expect("a budget");
    make_calls(bytes, |input| match input.below(16) {
        0..5 => input.call_any(&mut world),
        5..8 => world.add_prop(&prop(input)).map(|prop| props.push(prop)),
        8 => world.add_body(&body(input)?).map(drop),
        9 => world.soft_mut().add_body(&deformable(input)?).map(drop),
        10..13 => damage(&mut world, &props, input),
        _ => manage(&mut world, &mut props, input),
    });
    assert_eq!(reloaded(&world).state_hash(), world.state_hash());
}

pub fn prop(input: &mut Input) -> PropDef {
    let def = PropDef::new(input.one_of(&*ASSETS)).with_arm_after(input.number(0.0, 0.03));
    match input.below(3) {
        0 => def.with_transform(input.transform()).with_velocity(input.velocity()),
        1 => def.with_transform(input.transform()).with_anchors([input.bounds()]),
        _ => def.with_transform([0.5 * input.below(3) as f32, 0.25 + 0.5 * input.below(3) as f32, 0.0]),
    }
}

fn damage(world: &mut World, props: &[PropId], input: &mut Input) -> Result<()> {
    let piece = input.handle(&Vec::from_iter(world.pieces().map(|piece| piece.id())));
    match input.below(8) {
        0 => world.shatter(input.handle(props)),
        1 => {
            world.blast_occluded(&Blast::new(input.point(), input.number(0.0, 3.0), input.number(0.0, 30.0))).map(drop)
        }
        2 | 3 => world.apply_field(&field(input)),
        4 => world
            .break_commands()
            .to_vec()
            .iter()
            .try_for_each(|command| world.apply_break(input.handle(props), command).map(drop)),
        _ => {
            let damage = Damage::new(input.point(), input.vector(1.0), input.number(0.0, 5e3));
            world
                .damage(piece, &damage.with_speed(input.number(1.0, 400.0)).with_radius(input.number(0.0, 0.1)))
                .map(drop)
        }
    }
}

fn field(input: &mut Input) -> Field {
    let (push, amount) = (input.vector(20.0), input.number(0.0, 1e7));
    let (pushes, changes) = (
        [Effect::Force(push), Effect::RadialForce(push.x), Effect::Velocity(push), Effect::Strain(amount)],
        [Effect::Activate, Effect::Anchor, Effect::Sleep, Effect::Remove],
    );
    let field = Field::sphere(input.point(), input.number(0.0, 3.0));
    field
        .with_falloff(input.one_of(&[Falloff::None, Falloff::Smooth]))
        .with_effects([input.one_of(&pushes), input.one_of(&changes)])
}

fn manage(world: &mut World, props: &mut Vec<PropId>, input: &mut Input) -> Result<()> {
    let (prop, live) = (input.handle(props), Vec::from_iter(world.props()));
    let body = input.handle(&Vec::from_iter(world.host().bodies()));
    match input.below(14) {
        0 => world.remove_props(&[prop])?,
        1 => world.restore_prop(prop)?,
        2 | 3 => _ = world.join_props(&live, &JoinDef::default().with_gap(input.number(0.0, 0.1)))?,
        4 => world.set_invulnerable(prop, input.flag())?,
        5 => world.record(&live)?,
        6 => {
            let Some(recording) = world.finish_recording() else { return Ok(()) };
            props.extend(world.resume(&reloaded(&recording), input.number(0.0, 0.2), input.transform())?);
        }
        7 => {
            let budgets =
                Budgets::default().with_rubble(input.below(60)).with_frozen(input.count(9)).with_debris(input.count(9));
            world.set_budgets(budgets.with_breaks_per_step(input.count(9)).with_debris_size(input.number(0.0, 0.3)))?;
        }
        8 => world.set_coupling(
            CouplingSettings::default().with_enabled(input.flag()).with_push_scale(input.number(0.0, 2.0)),
        )?,
        9 => world.shift_origin(input.vector(10.0))?,
        10 => world.host_mut().remove_body(body)?,
        11 => world.host_mut().set_motion(body, input.one_of(&[Motion::Static, Motion::Dynamic, Motion::Kinematic]))?,
        12 => world.set_breaks_by_command(input.flag()),
        _ => {
            world.moved_poses(&mut Vec::new());
            world.pieces().try_for_each(|piece| world.flexed_mesh(piece.id(), &mut Vec::new(), &mut Vec::new()))?;
        }
    }
    Ok(())
}
