//! The broad phase: which things are near enough to look at, and keeping their contacts from step to step.

use super::attachments::AttachmentId;
use super::bodies::Entry;
use super::narrow::{Cache, SKIN};
use super::{ShapeId, SoftWorld};
use crate::solver::Link;
use kke_core::{Aabb, Shape, SoftBodyId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Party {
    Body(SoftBodyId),
    Shape(ShapeId),
    /// The world's fixed frame.
    Ground,
}

kke_core::store!(enum Party { 0 => Body(a), 1 => Shape(a), 2 => Ground });

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Bond {
    Touch,
    Attachment(AttachmentId),
    Support,
}

kke_core::store!(enum Bond { 0 => Touch, 1 => Attachment(a), 2 => Support });

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct PairKey {
    /// In a touch the first is a body.
    pub parties: [Party; 2],
    pub bond: Bond,
}

kke_core::store!(PairKey { parties, bond });

impl PairKey {
    fn touch(a: Party, b: Party) -> Self {
        Self { parties: [a.min(b), a.max(b)], bond: Bond::Touch }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Pair {
    pub key: PairKey,
    /// Boxed, since pairs are moved about in every step.
    pub state: Box<(Link, Cache)>,
}

kke_core::store!(Pair { key, state });

impl AsRef<Link> for Pair {
    fn as_ref(&self) -> &Link {
        &self.state.0
    }
}

impl AsMut<Link> for Pair {
    fn as_mut(&mut self) -> &mut Link {
        &mut self.state.0
    }
}

impl SoftWorld {
    /// Everything that a body can touch within `dt`.
    pub(super) fn reach_of(entry: &Entry, dt: f32) -> Aabb {
        entry.body.bounds().grown(entry.body.top_speed() * dt + SKIN * entry.body.asset.solid.cell_size)
    }

    /// Makes the list of pairs that of everything near something that moves.
    pub(super) fn find_pairs(&mut self, dt: f32) {
        let mut keys = std::mem::take(&mut self.buffers.0.keys);
        keys.clear();
        (0..self.awake).for_each(|slot| self.pairs_of_body(slot, dt, &mut keys));
        self.moving_shapes.iter().for_each(|&id| self.pairs_of_shape(id, &mut keys));
        keys.sort_unstable();
        keys.dedup();

        let buffers = &mut self.buffers.0;
        self.pairs.sort_unstable_by_key(|pair| pair.key);
        std::mem::swap(&mut self.pairs, &mut buffers.last_pairs);
        let mut last = buffers.last_pairs.drain(..).peekable();
        for &key in &keys {
            buffers.spare_pairs.extend(std::iter::from_fn(|| last.next_if(|pair| pair.key < key)));
            self.pairs.push(last.next_if(|pair| pair.key == key).unwrap_or_else(|| {
                let mut state = buffers.spare_pairs.pop().map(|pair| pair.state).unwrap_or_default();
                state.0.clear();
                state.1.clear();
                Pair { key, state }
            }));
        }
        buffers.spare_pairs.extend(last);
        buffers.keys = keys;
        self.ask_for_surfaces();
    }

    fn pairs_of_body(&self, slot: usize, dt: f32, keys: &mut Vec<PairKey>) {
        let entry = &self.entries[slot];
        let (own, reach, groups) = (Party::Body(entry.id), Self::reach_of(entry, dt), entry.body.groups);
        keys.extend(entry.attachments.iter().map(|&id| self.attachments[id].key(id)));
        if entry.body.self_collision && entry.body.is_corotational() {
            keys.push(PairKey::touch(own, own));
        }
        let mut touch = |other: Party| {
            let mut ties = entry.attachments.iter().map(|&id| &self.attachments[id]);
            if !ties.any(|tie| !tie.collides && tie.ends.iter().any(|end| end.party() == other)) {
                keys.push(PairKey::touch(own, other));
            }
        };
        self.body_tree.overlapping(&reach, |item| {
            let other = self.slots.handle_at(item as usize).filter(|&other| self.slots[other] as usize > slot);
            other.filter(|&other| groups.meets(self.entry(other).body.groups)).map(Party::Body).map(&mut touch);
        });
        self.shape_tree.overlapping(&reach, |item| {
            let shape = self.shapes.handle_at(item as usize);
            shape.filter(|&shape| groups.meets(self.shapes[shape].def.groups)).map(Party::Shape).map(&mut touch);
        });
    }

    /// A moving shape's supports and attachments, and the sleeping bodies that it may wake.
    fn pairs_of_shape(&self, id: ShapeId, keys: &mut Vec<PairKey>) {
        let (shape, own) = (&self.shapes[id], Party::Shape(id));
        keys.extend(shape.attachments.iter().map(|&id| self.attachments[id].key(id)));
        let exists = |other: &Party| !matches!(*other, Party::Shape(other) if !self.shapes.contains(other));
        let leans_on = shape.struts.iter().map(|strut| strut.other).filter(exists).filter(|_| shape.member.is_some());
        keys.extend(leans_on.map(|other| PairKey { parties: [own, other], bond: Bond::Support }));
        if let Some(reach) = self.shape_tree.get(id.index() as u32).filter(|_| self.awake < self.entries.len()) {
            self.body_tree.overlapping(&reach, |item| {
                let sleeper =
                    self.slots.handle_at(item as usize).filter(|&body| self.slots[body] as usize >= self.awake);
                let met = sleeper.filter(|&body| shape.def.groups.meets(self.entry(body).body.groups));
                keys.extend(met.map(|body| PairKey::touch(Party::Body(body), own)));
            });
        }
    }

    fn ask_for_surfaces(&mut self) {
        for PairKey { parties, .. } in self.pairs.iter().map(|pair| pair.key).filter(|key| key.bond == Bond::Touch) {
            if matches!(parties[1], Party::Shape(id) if matches!(self.shapes[id].def.shape, Shape::HalfSpace { .. })) {
                continue;
            }
            for party in parties {
                let Party::Body(id) = party else { continue };
                let entry = &mut self.entries[self.slots[id] as usize];
                match entry.island {
                    Some(_) => entry.body.refresh_surface(),
                    None => entry.needs_surface = entry.body.is_corotational(),
                }
            }
        }
    }

    /// Drops the contacts of a party whose shape has changed.
    pub(super) fn forget_pairs(&mut self, party: Party) {
        self.pairs.retain(|pair| !pair.key.parties.contains(&party));
    }
}
