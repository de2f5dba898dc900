//! Jellies, balls and their world. A jelly's lattice is built again from its definition.

use super::{cache, v1};
use crate::jelly::{DenseArena, VectorArray};
use crate::{Ball, JELLY_STEP, Jelly, JellyDef, JellySettings, JellySolver, JellyWorld};
use kke_core::codec::{Cache, Decode, Decoder, Encode, Encoder, Read, broken, each, ensure};
use kke_core::handle::Handle;
use kke_core::{Arena, BallId, FixedClock, JellyId, Quat, Result, Stored, Vec3, format, record, schema};

impl Stored for Jelly {
    const TAG: [u8; 4] = *b"JELY";
    type Format1 = v1::Jelly;
}

impl Stored for JellyWorld {
    const TAG: [u8; 4] = *b"JELW";
    type Format1 = v1::JellyWorld;
}

record!(JellyDef {
    1: size, 2: transform, 3: cells, 4: mass, 5: stiffness, 6: damping, 7: pinned, 8: groups
} where Self::validate);
record!(JellySettings {
    1: gravity, 2: ground, 3: friction, 4: bounce, 5: iterations, 6: sleep, 7: simd
} where Self::validate);
record!(Ball { 1: position, 2: previous, 3: velocity, 4: radius, 5: inverse_mass, 6: was_quiet } where check_ball);

fn check_ball(ball: &Ball) -> Result<()> {
    ensure((1e-3..=1e3).contains(&ball.radius), "a ball's radius must be in range")?;
    // A little wider than the range of masses, which rounding may leave when it is inverted.
    ensure((1e-10..=1e7).contains(&ball.inverse_mass), "a ball's mass must be in range")?;
    check_vectors(&[ball.position, ball.previous, ball.velocity])
}

/// What falls for ever passes the limit on coordinates, so this only keeps products of lengths finite.
fn check_vectors(vectors: &[Vec3]) -> Result<()> {
    let is_sound = |vector: &Vec3| vector.abs().cmplt(Vec3::splat(1e12)).all();
    ensure(vectors.iter().all(is_sound), "positions and velocities must be finite")
}

schema! {
    /// Particles and cells are each listed along X, then Z, then Y. Positions are relative to `origin`.
    struct SavedJelly for jelly: Jelly {
        1: def: JellyDef => jelly.def;
        2: origin: Vec3 => jelly.origin;
        3: positions: Vec<Vec3> => each(|| jelly.positions.first(jelly.lattice.count));
        /// At the start of the last step.
        4: previous: Vec<Vec3> => each(|| jelly.previous.first(jelly.lattice.count));
        /// In metres per 1/120 s.
        5: velocities: Vec<Vec3> => each(|| jelly.velocities.first(jelly.lattice.count));
        /// The positions do not tell which way a flattened or inverted cell is turned.
        6: cell_rotations: Vec<Quat> => each(|| jelly.lattice.cell_numbers().map(|cell| jelly.matching.rotation(cell)));
        /// It is asleep from 60 on.
        7: quiet_steps: u32 => jelly.quiet_steps;
        /// A sleeping jelly wakes when the number of balls that touch it is no longer this.
        8: balls_touching: usize => jelly.contacts.touching_when_awake;
        9: cache: Cache = Cache::default() => cache::of_jelly(jelly);
        /// It also wakes when the number of jellies near it is no longer this.
        10: neighbours: usize = 0 => jelly.neighbours;
    }
    restored by SavedJelly::restore
}

impl SavedJelly {
    fn restore(self) -> Read<Jelly> {
        const RULE: &str = "a jelly's particles must fit its lattice";
        let lists = [&self.positions, &self.previous, &self.velocities];
        ensure(lists.map(Vec::len) == [self.def.particles(); 3], RULE)?;
        ensure(self.cell_rotations.len() == self.def.cells.iter().product::<u32>() as usize, RULE)?;
        lists.into_iter().try_for_each(|list| check_vectors(list))?;
        check_vectors(&[self.origin])?;
        ensure(
            self.cell_rotations.iter().all(|turn| turn.length_squared() < 2.0),
            "a rotation must be of unit length",
        )?;

        let mut jelly = Jelly::new(&self.def)?;
        // `new` normalises the rotation, which could change its last bit.
        jelly.def = self.def;
        (jelly.origin, jelly.quiet_steps, jelly.neighbours) = (self.origin, self.quiet_steps, self.neighbours);
        jelly.contacts.touching_when_awake = self.balls_touching;
        [jelly.positions, jelly.previous, jelly.velocities] =
            lists.map(|list| VectorArray::padded(list, jelly.lattice.padded_len()));
        for (cell, rotation) in jelly.lattice.cell_numbers().zip(self.cell_rotations) {
            jelly.matching.set_rotation(cell, rotation);
        }
        cache::restore_jelly(&mut jelly, &self.cache).map(|()| jelly)
    }
}

schema! {
    struct SavedWorld for world: JellyWorld {
        1: settings: JellySettings => world.settings();
        2: jellies: DenseArena<JellyId, Jelly> => world.jellies;
        3: balls: DenseArena<BallId, Ball> => world.balls;
        4: clock: FixedClock => world.clock;
        /// For how many steps every ball has been still. They are asleep from 60 on.
        5: quiet_steps: u32 => world.quiet_steps;
        /// This and the next are what `stats` reports of the last frame.
        6: contacts: usize => world.contacts;
        7: fell_behind: bool => world.fell_behind;
    }
    restored by |SavedWorld { settings, jellies, balls, clock, quiet_steps, contacts, fell_behind }| {
        ensure(clock.step() == JELLY_STEP, "a jelly world's clock must count its steps")?;
        let solver = JellySolver::new(settings)?;
        Ok(JellyWorld { solver, jellies, balls, clock, quiet_steps, contacts, fell_behind, timer: Default::default() })
    }
}

/// The items by their handles, and the order in which they are listed and solved.
impl<H: Handle + Encode, T: Encode> Encode for DenseArena<H, T> {
    fn encode(&self, out: &mut Encoder) {
        (format::slots(&self.places, |_, &place| &self.items[place]), &self.handles).encode(out);
    }
}

impl<H: Handle + Decode, T: Decode> Decode for DenseArena<H, T> {
    fn decode(input: &mut Decoder) -> Read<Self> {
        const RULE: &str = "each item must be listed once";
        let (by_handle, handles): (Arena<H, T>, Vec<H>) = input.take()?;
        ensure(handles.len() == by_handle.len(), RULE)?;
        let mut unplaced = Vec::from_iter(std::iter::repeat_with(|| None).take(by_handle.slot_count()));
        let mut places = by_handle.try_map(|handle, item| -> Result<usize> {
            unplaced[handle.parts().0 as usize] = Some(item);
            Ok(0)
        })?;
        let items = handles.iter().enumerate().map(|(place, &handle)| {
            *places.get_mut(handle).map_err(|_| broken(RULE))? = place;
            unplaced[handle.parts().0 as usize].take().ok_or(broken(RULE))
        });
        Ok(Self { items: items.collect::<Result<_>>()?, handles, places })
    }
}
