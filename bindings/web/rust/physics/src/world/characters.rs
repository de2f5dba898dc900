//! Walking characters.

use super::World;
use crate::boundary::{Code, Error, Fields, Read, Result, Value};
use kke::core::{BodyId, Vec3};
use kke::rigid::{Character, CharacterDef, Ground, Push};

impl Read for CharacterDef {
    fn read(value: Value) -> Result<Self> {
        let (mut fields, mut def) = (Fields::of(value)?, Self::new(Vec3::ZERO));
        options!(fields => def: position, up, radius, height, crouch_height, mass, max_slope, step_height);
        options!(fields => def: snap_distance, push_force, groups, user_data);
        fields.finish(def)
    }
}

impl World {
    fn character(&mut self, body: BodyId) -> Result<(&mut kke::World, &mut Character)> {
        self.inner.transform(body)?;
        let unknown = || Error::new(Code::Type, &"this body is not a character's").within("character");
        Ok((&mut self.inner, self.characters.get_mut(&body).ok_or_else(unknown)?))
    }
}

writes! {
    Character: |character| object!(
        position: character.position(),
        velocity: character.velocity(),
        ground: character.ground(),
        is_crouching: character.is_crouching(),
        hits: character.hits(),
        pushes: character.pushes(),
    ),
    Ground: |ground| object!(..ground => body, deformable, point, normal),
    Push: |push| object!(..push => body, point, impulse),
}

calls!(
    fn add_character(world: &mut World, def: CharacterDef) {
        let character = world.add_character(&def)?;
        let body = character.body();
        world.characters.insert(body, character);
        body
    }

    fn move_character(world: &mut World, character: BodyId, velocity: Vec3, dt: f32) {
        let (world, character) = world.character(character)?;
        world.move_character(character, velocity, dt)?
    }

    fn launch_character(world: &mut World, character: BodyId, velocity: Vec3) {
        world.character(character)?.1.launch(velocity)?
    }

    fn teleport_character(world: &mut World, character: BodyId, position: Vec3) {
        let (world, character) = world.character(character)?;
        world.teleport_character(character, position)?
    }

    fn set_crouching(world: &mut World, character: BodyId, crouching: bool) {
        let (world, character) = world.character(character)?;
        world.set_crouching(character, crouching)?
    }

    fn character(world: &mut World, character: BodyId) {
        &*world.character(character)?.1
    }
);
