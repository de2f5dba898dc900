//! Islands that have come to rest leave the lists that a step walks.

use super::SoftWorld;
use super::pairs::{Pair, Party};
use kke_core::{Aabb, Velocity};

kke_core::handle!(IslandId, "island");

/// Nothing in an island may be faster than this, in m/s, for [`STILL_TIME`] seconds before it sleeps.
pub(super) const STILL_SPEED: f32 = 0.01;
const STILL_TIME: f32 = 0.5;
/// What is this near to a shape that goes, in metres, wakes.
const NEAR: f32 = 0.02;

#[derive(Clone, Debug, Default)]
pub(super) struct Island {
    pub members: Vec<Party>,
    /// Kept so that it wakes with the impulses that held it up.
    pub pairs: Vec<Pair>,
}

kke_core::store!(Island { members, pairs });

impl SoftWorld {
    pub(super) fn island_of(&self, party: Party) -> Option<IslandId> {
        match party {
            Party::Body(id) => self.entry(id).island,
            Party::Shape(id) => self.shapes[id].island,
            Party::Ground => None,
        }
    }

    pub(super) fn wake_party(&mut self, party: Party) {
        let Some(Ok(island)) = self.island_of(party).map(|id| self.islands.remove(id)) else { return };
        self.pairs.extend(island.pairs);
        for member in island.members {
            match member {
                Party::Body(id) => {
                    (self.entry_mut(id).island, self.entry_mut(id).still_for) = (None, 0.0);
                    self.swap_entries(self.slots[id] as usize, self.awake);
                    self.awake += 1;
                }
                Party::Shape(id) if self.shapes.contains(id) => {
                    (self.shapes[id].island, self.shapes[id].still_for) = (None, 0.0);
                    self.list_if_moving(id);
                }
                _ => {}
            }
        }
    }

    pub(super) fn wake_near(&mut self, bounds: Aabb) {
        let mut near = std::mem::take(&mut self.buffers.0.parties);
        self.body_tree
            .overlapping(&bounds.grown(NEAR), |item| near.extend(self.slots.handle_at(item as usize).map(Party::Body)));
        near.sort_unstable();
        near.drain(..).for_each(|party| self.wake_party(party));
        self.buffers.0.parties = near;
    }

    /// Wakes every sleeper that a pair has rows for. Returns whether there was one.
    pub(super) fn wake_touched(&mut self) -> bool {
        if self.islands.is_empty() {
            return false;
        }
        let mut touched = std::mem::take(&mut self.buffers.0.parties);
        let parties = self.pairs.iter().filter(|pair| !pair.as_ref().rows.is_empty()).flat_map(|pair| pair.key.parties);
        touched.extend(parties.filter(|&party| self.island_of(party).is_some()));
        let any = !touched.is_empty();
        touched.drain(..).for_each(|party| self.wake_party(party));
        self.buffers.0.parties = touched;
        any
    }

    /// Lists the members of this step's solve that may sleep now, each with the number of its island.
    pub(super) fn find_sleepers(&mut self, dt: f32) -> Vec<(usize, Party)> {
        let (islands, restless) = (&mut self.solver.0.islands, &mut self.buffers.0.restless);
        restless.clear();
        restless.resize(self.solver.0.outcomes.len(), false);
        let mut note = |member: usize, still_for: &mut f32, is_still: bool| {
            *still_for = if is_still { *still_for + dt } else { 0.0 };
            restless[islands.root(member)] |= *still_for < STILL_TIME;
        };
        for (member, entry) in self.entries[..self.awake].iter_mut().enumerate() {
            let driven = entry.body.asset.solid.pinned && entry.body.motion != Velocity::ZERO;
            let shoved = self.solver.0.outcomes[member].shove.linear.length();
            note(
                member,
                &mut entry.still_for,
                entry.body.top_speed() + shoved < STILL_SPEED && !driven && entry.crack.is_none(),
            );
        }
        for &id in &self.moving_shapes {
            let shape = &mut self.shapes[id];
            let is_still = shape.top_speed() < STILL_SPEED;
            shape.member.into_iter().for_each(|member| note(member as usize, &mut shape.still_for, is_still));
        }
        // However slowly a kinematic shape moves, what touches it must follow.
        for link in self.pairs.iter().map(Pair::as_ref).filter(|link| link.is_active()) {
            if link.frames.iter().any(|frame| frame.member.is_none() && frame.velocity != Velocity::ZERO) {
                link.frames
                    .iter()
                    .flat_map(|frame| frame.member)
                    .for_each(|member| restless[islands.root(member as usize)] = true);
            }
        }
        let bodies =
            self.entries[..self.awake].iter().enumerate().map(|(member, entry)| (member, Party::Body(entry.id)));
        let shapes =
            self.moving_shapes.iter().filter_map(|&id| Some((self.shapes[id].member? as usize, Party::Shape(id))));
        let members = bodies.chain(shapes).map(|(member, party)| (islands.root(member), party));
        members.filter(|&(island, _)| !restless[island]).collect()
    }

    pub(super) fn put_to_sleep(&mut self, mut sleepers: Vec<(usize, Party)>) {
        if sleepers.is_empty() {
            return;
        }
        sleepers.sort_unstable();
        for members in sleepers.chunk_by(|a, b| a.0 == b.0) {
            let members: Vec<Party> = members.iter().map(|&(_, party)| party).collect();
            let island = Some(self.islands.insert(Island { members: members.clone(), pairs: Vec::new() }));
            for member in members {
                match member {
                    Party::Body(id) => {
                        self.entry_mut(id).island = island;
                        self.entry_mut(id).body.halt();
                        self.awake -= 1;
                        self.swap_entries(self.slots[id] as usize, self.awake);
                    }
                    Party::Shape(id) => {
                        (self.shapes[id].island, self.shapes[id].def.velocity) = (island, Velocity::ZERO);
                        self.list_if_moving(id);
                    }
                    Party::Ground => {}
                }
            }
        }
        for pair in std::mem::take(&mut self.pairs) {
            match self.island_of(pair.key.parties[0]).filter(|_| pair.as_ref().is_active()) {
                Some(island) => self.islands[island].pairs.push(pair),
                None => self.pairs.push(pair),
            }
        }
    }
}
