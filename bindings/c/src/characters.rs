//! Characters.

use crate::prelude::*;
use crate::queries::ShapeHit;
use crate::world::World;
use kke::core;
use kke::rigid::{self, Character};

/// A capsule that you steer. It goes where it is told as far as the world allows, and never tips over.
#[handle(core::BodyId)]
struct CharacterId {
    world: WorldId,
}

const STALE: core::Error = core::Error::StaleHandle { what: "character" };

impl CharacterId {
    fn read<T>(self, look: impl FnOnce(&Character) -> Result<T>) -> Result<T> {
        look(self.world.read()?.characters.get(&self.handle()).ok_or(STALE)?)
    }

    fn write<T>(self, change: impl FnOnce(&mut kke::World, &mut Character) -> core::Result<T>) -> Result<T> {
        let World { physics, characters } = &mut *self.world.write()?;
        Ok(change(physics, characters.get_mut(&self.handle()).ok_or(STALE)?)?)
    }
}

/// What a new character needs. Lengths are in metres.
#[def(rigid::CharacterDef = rigid::CharacterDef::new(Vec3::ZERO))]
struct CharacterDef {
    /// Where its feet start.
    #[required]
    position: Vec3,
    /// The direction of its head. Default: Y.
    up: Vec3,
    /// Of its capsule. Default: 0.3.
    radius: f32,
    /// From its feet to the top of its head. Default: 1.8.
    height: f32,
    /// Its height when it crouches. Default: 1.1.
    crouch_height: f32,
    /// With which it weighs on dynamic bodies and resists their blows, in kg. Default: 70.
    mass: f32,
    /// The steepest slope that it stands on, in radians. Default: 50 degrees.
    max_slope: f32,
    /// The highest step that it walks up. Default: 0.35.
    step_height: f32,
    /// The deepest drop over which its feet keep to the ground. Default: 0.35.
    snap_distance: f32,
    /// With which it pushes dynamic bodies, in N. Default: 400.
    push_force: f32,
    /// What it collides with. Default: everything.
    groups: Groups,
    /// Any number of yours, which its body carries.
    user_data: u64,
}

/// Adds a character. It is cloned and saved with its world.
#[export]
fn kke_world_add_character(world: WorldId, def: &CharacterDef) -> Result<CharacterId> {
    let mut home = world.write()?;
    let character = home.add_character(&def.cast())?;
    let body = character.body();
    home.characters.insert(body, character);
    Ok(CharacterId::new(world, body))
}

/// Every character.
#[export]
fn kke_world_get_characters(world: WorldId, characters: &mut List<CharacterId>) -> Result {
    characters.fill(world.read()?.characters.keys().map(|&body| CharacterId::new(world, body)))
}

/// Removes a character and its body.
#[export]
fn kke_character_remove(character: CharacterId) -> Result {
    let mut world = character.world.write()?;
    world.characters.remove(&character.handle()).ok_or(STALE)?;
    Ok(world.remove_body(character.handle())?)
}

/// Walks at `velocity` m/s for `dt` seconds. Call it before each step, also while the character stands still.
#[export]
fn kke_character_move(character: CharacterId, velocity: Vec3, dt: f32) -> Result {
    character.write(|world, character| world.move_character(character, velocity, dt))
}

/// Leaves the ground with this much more velocity, in m/s: a jump, or a push. It works in the air too.
#[export]
fn kke_character_launch(character: CharacterId, velocity: Vec3) -> Result {
    character.write(|_, character| character.launch(velocity))
}

/// Puts its feet there at once, at rest.
#[export]
fn kke_character_teleport(character: CharacterId, position: Vec3) -> Result {
    character.write(|world, character| world.teleport_character(character, position))
}

/// Crouches or stands up. The result is false if there is no headroom to stand.
#[export]
fn kke_character_set_crouching(character: CharacterId, crouching: bool) -> Result<bool> {
    character.write(|world, character| world.set_crouching(character, crouching))
}

/// A character after its last move.
#[record]
struct CharacterState {
    /// The kinematic body that stands in for it.
    body: BodyId,
    /// Where its feet are once the world has taken the same step.
    position: Vec3,
    /// How it really moved, in m/s.
    velocity: Vec3,
    is_crouching: bool,
    /// False in the air, and on a slope that is too steep.
    is_on_ground: bool,
    /// The rigid body or the deformable that it stands on, or null.
    ground: BodyId,
    ground_point: Vec3,
    ground_normal: Vec3,
    reserved: [u32; 7],
}

/// Where a character is, and what it stands on.
#[export]
fn kke_character_get_state(character: CharacterId) -> Result<CharacterState> {
    let world = character.world;
    character.read(|character| {
        let mut state = CharacterState {
            body: BodyId::new(world, character.body()),
            position: character.position(),
            velocity: character.velocity(),
            is_crouching: character.is_crouching(),
            ..Default::default()
        };
        if let Some(ground) = character.ground() {
            let body = ground.deformable.map_or(core::AnyBody::from(ground.body), Into::into);
            (state.is_on_ground, state.ground) = (true, BodyId::new(world, body));
            (state.ground_point, state.ground_normal) = (ground.point, ground.normal);
        }
        Ok(state)
    })
}

/// The rigid bodies that a character ran into in its last move.
#[export]
fn kke_character_get_hits(character: CharacterId, hits: &mut List<ShapeHit>) -> Result {
    character.read(|found| hits.fill(found.hits().iter().map(|hit| ShapeHit::new(character.world, hit))))
}

/// A blow from a moving body that a character took.
#[record(rigid::Push)]
struct Push {
    #[apart]
    body: BodyId,
    /// On the body, in world space.
    point: Vec3,
    /// What the character received, in N s.
    impulse: Vec3,
    reserved: [u32; 2],
}

/// The blows that a character took in its last move.
#[export]
fn kke_character_get_pushes(character: CharacterId, pushes: &mut List<Push>) -> Result {
    let record = |push: &rigid::Push| Push { body: BodyId::new(character.world, push.body), ..Push::mirror(push) };
    character.read(|character| pushes.fill(character.pushes().iter().map(record)))
}
