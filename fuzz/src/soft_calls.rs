//! Sequences of calls on deformables.

use crate::input::{Input, make_calls, reloaded};
use crate::rigid_calls::call_on_ragdolls;
use kke::core::{Result, SoftBodyId, TetMesh};
use kke::fem::{
    AttachmentDef, AttachmentId, Embedding, Holder, Impact, ShapeDef, ShapeId, SoftAsset, SoftBodyDef, SoftWorld,
    SolidDef, StressModel, Support,
};
use kke::prelude::*;

#[derive(Default)]
struct Game {
    world: SoftWorld,
    shapes: Vec<ShapeId>,
    attachments: Vec<AttachmentId>,
}

/// Adds, edits, attaches, cracks and steps deformables and the shapes that they meet.
pub fn soft(bytes: &[u8]) {
    let (mut game, mut bodies, mut ragdolls) = (Game::default(), Vec::new(), Vec::new());
    game.shapes.extend(game.world.add_shape(&ShapeDef::new(Shape::half_space(Vec3::Y))));
    make_calls(bytes, |input| match input.below(20) {
        0..6 => input.call_any(&mut game.world),
        6..10 => game.world.add_body(&deformable(input)?).map(|body| bodies.push(body)),
        10..15 => game.edit(input.handle(&bodies), input.handle(&bodies), input),
        15..18 => game.surround(input),
        18 => strike(input),
        _ => call_on_ragdolls(&mut game.world, &mut ragdolls, input),
    });
    assert_eq!(reloaded(&game.world).state_hash(), game.world.state_hash());
}

fn solid(input: &mut Input) -> Result<SolidDef> {
    let mesh = match input.below(4) {
        0 => TetMesh::new([(); 5].map(|()| input.vector(0.3)), [[0, 1, 2, 3], [1, 2, 3, input.count(5) as u32]])?,
        1 => TetMesh::sphere(input.number(0.0, 0.4), input.count(2) as u32)?,
        _ => TetMesh::cuboid(input.size(), [(); 3].map(|()| input.count(2).saturating_add(1) as u32))?,
    };
    let mut def = SolidDef::new(mesh, input.material());
    match input.below(8) {
        3 => def.pins = vec![input.count(8) as u32],
        4 => def.damping = input.number(0.0, 0.1),
        5 => def.creep_time = input.number(0.0, 1.0),
        6 => def.plastic_limit = input.number(0.0, 1.0),
        7 => def.fill = Vec::from_iter(def.mesh.tets().iter().map(|_| input.number(0.1, 1.0))),
        _ => {}
    }
    Ok(def)
}

pub fn deformable(input: &mut Input) -> Result<SoftBodyDef> {
    let def = SoftBodyDef::new(&SoftAsset::new(solid(input)?)?).with_self_collision(input.flag());
    Ok(def.with_transform(input.transform()).with_velocity(input.velocity()))
}

fn strike(input: &mut Input) -> Result<()> {
    let model = StressModel::new(solid(input)?)?;
    let impact = Impact::new(input.vector(0.4), input.vector(1.0), input.number(0.0, 1e4), input.number(0.0, 99.0));
    model.impact(&impact)?;
    model.dent(&impact)?.map(|dent| model.dent_displacement(&dent, input.point()));
    Ok(())
}

impl Game {
    fn edit(&mut self, id: SoftBodyId, other: SoftBodyId, input: &mut Input) -> Result<()> {
        let world = &mut self.world;
        match input.below(14) {
            0 => world.remove_body(id).map(drop),
            1 => world.set_transform(id, input.transform()),
            2 => world.set_velocity(id, input.velocity()),
            3 => {
                let point = input.point();
                world.apply_impulse_at(id, input.vector(100.0), point)
            }
            4 => world.apply_vertex_force(id, input.count(9) as u32, input.vector(1e4)),
            5 => world.move_pin(id, input.count(9) as u32, input.point()),
            6 => world.set_positions(id, &Vec::from_iter(world.body(id)?.positions().map(|_| input.point()))),
            7 => world.set_gravity(input.vector(20.0)),
            8 => world.shift_origin(input.vector(10.0)),
            9 => world.remove_attachment(input.handle(&self.attachments)),
            10 => world.move_attachment(input.handle(&self.attachments), input.point()),
            11 => {
                let embedding = Embedding::new(world.body(id)?.asset(), &[input.point()], &[input.vector(1.0)])?;
                world.body(other)?.deform(&embedding, &mut [Vec3::ZERO], &mut [Vec3::ZERO])
            }
            _ => {
                let holders = [Holder::World, Holder::Body(other), Holder::Shape(input.handle(&self.shapes))];
                let def = AttachmentDef::new(id, input.one_of(&holders), input.point());
                world.add_attachment(&def.with_strength(input.number(0.0, 1e4))).map(|id| self.attachments.push(id))
            }
        }
    }

    fn surround(&mut self, input: &mut Input) -> Result<()> {
        let (world, id) = (&mut self.world, input.handle(&self.shapes));
        match input.below(6) {
            0 => world.remove_shape(id),
            1 => world.set_shape_state(id, input.transform(), input.velocity()),
            2 => world.set_shape_mass(id, Some(input.shape()?.mass_properties(input.number(0.0, 2e3)))),
            3 => {
                let mut support = Support::new(input.point(), input.vector(1.0)).with_gap(input.number(0.0, 0.1));
                support.other = input.flag().then(|| input.handle(&self.shapes));
                world.set_shape_supports(id, &[support])
            }
            _ => world
                .add_shape(&ShapeDef::new(input.shape()?).with_transform(input.transform()))
                .map(|id| self.shapes.push(id)),
        }
    }
}
