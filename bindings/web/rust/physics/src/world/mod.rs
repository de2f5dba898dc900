//! The `World` of src/world.ts.

mod bodies;
mod characters;
mod damage;
mod deformables;
mod events;
mod fabrics;
mod joints;
mod pieces;
mod props;
mod queries;
mod ragdolls;
mod settings;
mod vehicles;
mod water;

pub use queries::ray;

use crate::boundary::{Code, Error, Flat, Result, Value};
use crate::handles::Handle;
use crate::simulations::keep;
use kke::core::{AnyBody, Assets, BodyId, Limit, LoadError, PhysicsWorld, Stats, Stored, Vec3};
use kke::rigid::{Character, DebugLine, DebugView};
use settings::Settings;
use std::collections::BTreeMap;

/// A world with its characters, which in Rust the game keeps. Here they go back with a snapshot, and are saved too.
#[derive(Clone, Default)]
struct World {
    inner: kke::World,
    characters: BTreeMap<BodyId, Character>,
}

impl std::ops::Deref for World {
    type Target = kke::World;

    fn deref(&self) -> &kke::World {
        &self.inner
    }
}

impl std::ops::DerefMut for World {
    fn deref_mut(&mut self) -> &mut kke::World {
        &mut self.inner
    }
}

impl World {
    /// The world's file, followed by that of each character. Without characters, it is what Rust saves.
    fn save_with(&self, assets: &Assets, bytes: &mut Vec<u8>) -> kke::core::Result<()> {
        self.inner.save_with(assets, bytes)?;
        self.characters.values().try_for_each(|character| character.save().map(|file| bytes.extend(file)))
    }

    fn load_with(mut bytes: &[u8], assets: &Assets) -> Result<Self, LoadError> {
        let mut world = Self { inner: kke::World::load_with(next_file(&mut bytes), assets)?, ..Self::default() };
        while !bytes.is_empty() {
            let character = Character::load(next_file(&mut bytes))?;
            world.characters.insert(character.body(), character);
        }
        Ok(world)
    }

    fn with_settings(settings: Settings) -> Result<Self> {
        let mut world = Self::default();
        settings.apply(&mut world).map(|()| world)
    }
}

/// Takes one file off the front, by the length in its header. If that is not all there, loading says what is wrong.
fn next_file<'a>(bytes: &mut &'a [u8]) -> &'a [u8] {
    const HEADER: usize = 24;
    const LENGTH_WORD: usize = 3;
    let payload = bytes.as_chunks().0.get(LENGTH_WORD).map_or(0, |&word| u32::from_le_bytes(word) as usize);
    let file;
    (file, *bytes) = bytes.split_at(HEADER.saturating_add(payload).min(bytes.len()));
    file
}

words!(Limit: MaxSpeed, Overflow, BreaksPerStep, Rubble, Frozen, Debris, AwakeDeformables, CracksPerStep);

struct Counts<'a>(Stats, &'a kke::World);

struct Lines(Vec<DebugLine>);

writes! {
    Counts<'_>: |counts| object!(
        ..counts.0 => bodies, awake_bodies, contacts, limits_reached;
        pieces: counts.1.pieces().count(),
        debris: counts.1.debris().len(),
    ),
    Lines: |lines| object!(
        positions: Flat::from_iter(lines.0.iter().map(|line| [line.from, line.to])),
        colors: Flat::from_iter(lines.0.iter().map(|line| [line.color; 2])),
    ),
}

simulation!(World: world_snapshot, world_restore, world_forget, world_save, world_load, world_state_hash);

calls!(
    fn world_new(settings: Value) {
        keep(World::with_settings(Settings::of(&World::default()).changed_by(settings)?)?)
    }

    fn configure(world: &mut World, settings: Value) {
        Settings::of(world).changed_by(settings)?.apply(world)?
    }

    fn settings(world: &mut World) {
        Settings::of(world)
    }

    fn clear(world: &mut World) {
        *world = World::with_settings(Settings::of(world))?;
    }

    fn step(world: &mut World, dt: f32) {
        world.step(dt)?
    }

    fn stats(world: &mut World) {
        Counts(world.stats(), world)
    }

    fn is_at_rest(world: &mut World) {
        world.is_at_rest()
    }

    fn contains(world: &mut World, handle: Value) {
        let number = handle.read_as("handle")?;
        (AnyBody::from_number(number).map(|body| world.contains(body)))
            .or_else(|| Handle::from_number(number).map(|piece| world.piece(piece).is_ok()))
            .or_else(|| Handle::from_number(number).map(|prop| world.prop(prop).is_ok()))
            .or_else(|| Handle::from_number(number).map(|joint| world.joint(joint).is_ok()))
            .or_else(|| Handle::from_number(number).map(|ragdoll| world.ragdoll_bodies(ragdoll).is_ok()))
            .or_else(|| Handle::from_number(number).map(|attachment| world.attachment_force(attachment).is_ok()))
            .or_else(|| Handle::from_number(number).map(|marker| world.marker(marker).is_ok()))
            .or_else(|| Handle::from_number(number).map(|vehicle| world.vehicle(vehicle).is_ok()))
            .or_else(|| Handle::from_number(number).map(|water| world.water(water).is_ok()))
            .or_else(|| Handle::from_number(number).map(|rope| world.rope(rope).is_ok()))
            .ok_or_else(|| Error::expected(Code::Type, "a handle", handle).within("handle"))?
    }

    fn shift_origin(world: &mut World, offset: Vec3) {
        world.shift_origin(offset)?;
        for character in world.characters.values_mut() {
            character.shift_origin(offset)?;
        }
    }

    fn debug_lines(world: &mut World, view: DebugView) {
        let mut lines = Vec::new();
        world.debug_lines(&view, &mut lines);
        Lines(lines)
    }
);
