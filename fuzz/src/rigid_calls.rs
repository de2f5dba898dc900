//! Sequences of calls on a rigid world.

use crate::input::{Input, make_calls, reloaded};
use kke::core::{LockedAxes, RagdollDef, RagdollFit, RagdollId, RagdollPhysics, Result, Skeleton};
use kke::prelude::*;
use kke::rigid::{Character, CharacterDef, DebugView, Filter, JointDef, JointId, JointKind, Motor, RigidWorld};

const MOTIONS: [Motion; 6] =
    [Motion::Dynamic, Motion::Dynamic, Motion::Dynamic, Motion::Static, Motion::Kinematic, Motion::Inactive];

#[derive(Default)]
struct Game {
    world: RigidWorld,
    bodies: Vec<BodyId>,
    joints: Vec<JointId>,
    ragdolls: Vec<RagdollId>,
    character: Option<Character>,
}

/// Adds, edits, joins, queries and steps bodies, ragdolls and a character.
pub fn rigid(bytes: &[u8]) {
    let mut game = Game::default();
    game.bodies.extend(game.world.add_body(&BodyDef::fixed(Shape::half_space(Vec3::Y))));
    make_calls(bytes, |input| match input.below(10) {
        0..3 => input.call_any(&mut game.world),
        3 | 4 => game.world.add_body(&body(input)?).map(|body| game.bodies.push(body)),
        5 | 6 => game.edit(input),
        7 => game.join(input),
        8 => game.query(input),
        _ => game.animate(input),
    });
    assert_eq!(reloaded(&game.world).state_hash(), game.world.state_hash());
}

pub fn body(input: &mut Input) -> Result<BodyDef> {
    let mut def = BodyDef::new(input.shape()?).with_transform(input.transform()).with_velocity(input.velocity());
    (def.motion, def.material) = (input.one_of(&MOTIONS), input.material());
    match input.below(10) {
        5 => def = def.with_mass(input.number(0.0, 100.0)),
        6 => def.sensor = true,
        7 => def.asleep = true,
        8 => def.rolling_resistance = input.number(0.0, 1.0),
        9 => def.reports_contacts = true,
        _ => {}
    }
    Ok(def)
}

impl Game {
    fn edit(&mut self, input: &mut Input) -> Result<()> {
        let (world, body) = (&mut self.world, input.handle(&self.bodies));
        match input.below(16) {
            0 => world.remove_body(body),
            1 => world.set_transform(body, input.transform()),
            2 => world.set_velocity(body, input.velocity()),
            3 => world.set_motion(body, input.one_of(&MOTIONS)),
            4 => world.set_shape(body, input.shape()?, input.shape()?.mass_properties(input.number(0.0, 2e3))),
            5 => world.set_material(body, input.material()),
            6 => world.set_locked_axes(body, LockedAxes::ROTATION),
            7 => world.set_gravity_scale(body, input.number(-2.0, 2.0)),
            8 => world.set_damping(body, input.number(0.0, 5.0), input.number(0.0, 5.0)),
            9 => world.move_to(body, input.transform(), input.time_step()),
            10 => world.apply_impulse_at(body, input.vector(100.0), input.point()),
            11 => world.apply_force_at(body, input.vector(1e3), input.point()),
            12 => world.put_to_sleep(body),
            13 => world.activate(body),
            14 => world.shift_origin(input.vector(10.0)),
            _ => world.set_settings(world.settings().with_gravity(input.vector(20.0)).with_sleep(input.flag())),
        }
    }

    fn join(&mut self, input: &mut Input) -> Result<()> {
        use JointKind::{Ball, Distance, Fixed, Hinge, Slider, Spring};
        let (world, joint, ends) =
            (&mut self.world, input.handle(&self.joints), [(); 2].map(|()| input.handle(&self.bodies)));
        let mut def = JointDef::new(input.one_of(&[Fixed, Ball, Hinge, Slider, Distance, Spring]), ends, input.point());
        match input.below(8) {
            0 => def.limit = Some([input.number(-2.0, 0.0), input.number(0.0, 2.0)]),
            1 => def.swing_limit = Some([[input.number(-2.0, 0.0), input.number(0.0, 2.0)]; 2]),
            2 => def.motor = Some(Motor::at_speed(input.number(-9.0, 9.0), input.number(0.0, 1e3))),
            3 => def.motor = Some(Motor::to_rotation(input.rotation(), input.number(0.0, 30.0))),
            4 => [def.rest_length, def.stiffness, def.damping] = [2.0, 1e4, 1e2].map(|most| input.number(0.0, most)),
            5 => def.break_force = input.number(0.0, 1e3),
            6 => def = def.with_local_frames([input.transform(), input.transform()]),
            _ => def.collides = true,
        }
        match input.below(8) {
            0 => world.remove_joint(joint),
            1 => world.set_joint(joint, &def),
            2 => world.joint_state(joint).map(drop),
            3 => world.move_joints(ends[0], |_| ends[1]),
            _ => world.add_joint(&def).map(|joint| self.joints.push(joint)),
        }
    }

    fn query(&mut self, input: &mut Input) -> Result<()> {
        let (world, body, filter) = (&self.world, input.handle(&self.bodies), Filter::new());
        match input.below(5) {
            0 => _ = world.cast_shape(&input.shape()?, input.transform(), input.vector(3.0), &filter)?,
            1 => world.overlaps(&input.shape()?, input.transform(), &filter, &mut Vec::new())?,
            2 => world.touches(body, &mut Vec::new())?,
            3 => _ = world.interpolated_transform(body, input.number(0.0, 1.0))?,
            _ => world.debug_lines(&DebugView::new(), &mut Vec::new()),
        }
        Ok(())
    }

    fn animate(&mut self, input: &mut Input) -> Result<()> {
        let world = &mut self.world;
        match (input.below(8), &mut self.character) {
            (0..4, _) => call_on_ragdolls(world, &mut self.ragdolls, input),
            (4, _) | (_, None) => {
                let def = CharacterDef::new(input.point()).with_up(input.vector(0.1) + Vec3::Y);
                let def = def.with_radius(input.number(0.1, 0.4)).with_step_height(input.number(0.0, 0.5));
                self.bodies.push(self.character.insert(Character::new(world, &def)?).body());
                Ok(())
            }
            (5, Some(character)) => {
                character.launch(input.vector(9.0)).and(character.set_crouching(world, input.flag()).map(drop))
            }
            (_, Some(character)) => character.step(world, input.vector(9.0), input.time_step()),
        }
    }
}

pub fn call_on_ragdolls(world: &mut dyn RagdollPhysics, known: &mut Vec<RagdollId>, input: &mut Input) -> Result<()> {
    let def = RagdollDef::fit(&Skeleton::mannequin(), &RagdollFit::new().with_scale(input.number(0.5, 2.0)))?;
    let (ragdoll, parts) = (input.handle(known), def.rest_parts(input.transform()));
    match input.below(5) {
        0 => world.remove_ragdoll(ragdoll),
        1 => world.set_ragdoll_parts(ragdoll, &parts),
        2 => world.push_ragdoll(ragdoll, input.count(12), input.vector(100.0), input.point()),
        3 => world.drive_ragdoll(ragdoll, &parts, input.number(0.0, 1.0)),
        _ => world.add_ragdoll(&def, &parts, input.vector(5.0)).map(|ragdoll| known.push(ragdoll)),
    }
}
