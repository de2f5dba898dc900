//! Sequences of calls on a world with blades, charges, ropes, cloth, vehicles and water.

use crate::input::{Input, make_calls, reloaded};
use crate::rigid_calls::body;
use crate::soft_calls::deformable;
use crate::world_calls::prop;
use kke::core::Result;
use kke::prelude::*;

/// Adds all of those among props and bodies, acts on them and steps.
pub fn game(bytes: &[u8]) {
    let mut world = World::new();
    world.add_body(&BodyDef::fixed(Shape::half_space(Vec3::Y))).expect("a floor");
    world.set_budgets(Budgets::default().with_rubble(60)).expect("a budget");
    make_calls(bytes, |input| match input.below(16) {
        0..5 => input.call_any(&mut world),
        5 => world.add_prop(&prop(input).with_scale(input.size() + 0.6)).map(drop),
        6 => world.add_body(&body(input)?).map(drop),
        7 => world.add_soft_body(&deformable(input)?).map(drop),
        8 | 9 => on_cloth(&mut world, input),
        10 => on_ropes(&mut world, input),
        11 => on_vehicles(&mut world, input),
        12 => world.cut_all(&blade(input)).map(drop),
        _ => on_world(&mut world, input),
    });
    assert_eq!(reloaded(&world).state_hash(), world.state_hash());
}

fn any_body(world: &World, input: &mut Input) -> BodyId {
    input.handle(&Vec::from_iter(world.host().bodies()))
}

fn tie(world: &World, input: &mut Input) -> Tie {
    let tie = if input.flag() { Tie::at(input.point()) } else { Tie::within(input.bounds()) };
    if input.flag() { tie.with_body(any_body(world, input)) } else { tie }
}

fn blade(input: &mut Input) -> Blade {
    match input.below(3) {
        0 => Blade::plane(input.point(), input.vector(1.0)),
        1 => Blade::sweep([input.point(), input.point()], [input.point(), input.point()]),
        _ => Blade::opening([input.point(), input.point(), input.point()], input.vector(1.0)),
    }
}

fn on_cloth(world: &mut World, input: &mut Input) -> Result<()> {
    let cloth = input.handle(&Vec::from_iter(world.cloths()));
    match input.below(8) {
        0 => world.remove_cloth(cloth),
        1 => world.tie_cloth(cloth, &tie(world, input)),
        2 => world.untie_cloth(cloth, &input.bounds()).map(drop),
        3 => world.set_cloth_skin(cloth, &[(); 16].map(|()| input.point())),
        4 => world.apply_impulse_at(cloth, input.vector(5.0), input.point()),
        _ => {
            let mesh = if input.flag() { input.mesh()? } else { TriMesh::grid(input.size().truncate(), [3; 2])? };
            let leashes = Vec::from_iter((0..16 * input.below(2)).map(|_| input.number(0.0, 0.3)));
            let fabric = input.one_of(&[Fabric::SILK, Fabric::LEATHER, Fabric::NET]);
            let fabric = fabric.with_strength(input.number(0.0, 1e4)).with_areal_mass(input.number(0.0, 2.0));
            let def = ClothDef::new(mesh).with_transform(input.transform()).with_fabric(fabric).with_leashes(leashes);
            let def = def.with_least_triangles(input.count(40) as u32).with_self_collision(input.flag());
            world.add_cloth(&def.with_ties(Vec::from_iter((0..input.below(4)).map(|_| tie(world, input))))).map(drop)
        }
    }
}

fn on_ropes(world: &mut World, input: &mut Input) -> Result<()> {
    let rope = input.handle(&Vec::from_iter(world.ropes()));
    let def = match input.below(6) {
        0 => return world.remove_rope(rope),
        1 => return world.tie_rope(rope, &tie(world, input)).map(drop),
        2 => RopeDef::from_mesh(&input.mesh()?)?,
        3 => RopeDef::new([input.point(), input.point(), input.point()]).with_material(input.material()),
        _ => RopeDef::between(tie(world, input), tie(world, input), input.number(0.0, 1.0)),
    };
    world.add_rope(&def.with_radius(input.number(0.0, 0.05)).with_link_length(input.number(0.2, 1.0))).map(drop)
}

fn on_vehicles(world: &mut World, input: &mut Input) -> Result<()> {
    let car = input.handle(&Vec::from_iter(world.vehicles()));
    match input.below(6) {
        0 => world.remove_vehicle(car),
        1 => world.detach_wheel(car, input.count(4)).map(drop),
        2 | 3 => world.set_controls(
            car,
            Controls::new().with_throttle(input.number(-1.0, 1.0)).with_steering(input.number(-1.0, 1.0)),
        ),
        _ => {
            let def =
                VehicleDef::car(any_body(world, input), input.vector(0.5), input.vector(0.5), input.number(0.05, 0.4));
            world.add_vehicle(&def).map(drop)
        }
    }
}

fn on_world(world: &mut World, input: &mut Input) -> Result<()> {
    let prop = input.handle(&Vec::from_iter(world.props()));
    match input.below(8) {
        0 => world.set_wind(Wind::new(input.vector(20.0))),
        1 => world.add_water(&Water::new(input.bounds()).with_current(input.vector(3.0))).map(drop),
        2 => world.detonate(&Charge::new(input.point(), input.number(0.0, 0.5))).map(drop),
        3 => world.prop_state(prop).and_then(|state| world.set_prop_state(prop, &reloaded(&state))),
        4 => world.remove_props(&[prop]),
        5 => world.remove_body(any_body(world, input)),
        6 => world.set_velocity(any_body(world, input), input.velocity()),
        _ => world.shift_origin(input.vector(10.0)),
    }
}
