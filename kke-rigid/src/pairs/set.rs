//! All pairs, as they are found, put to sleep and ended.

use super::pair::{Pair, StepMotion, can_collide};
use super::refresh::Refresh;
use crate::body::{Bodies, Slot};
use crate::broad::{BroadPhase, Proxy};
use crate::events::Events;
use crate::manifold::{Manifolds, NONE};
use kke_core::{BodyId, SimdLevel, Velocity};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default)]
pub(crate) struct Pairs {
    /// Those with an awake body.
    pub active: Vec<Pair>,
    /// Indices of the active ones that need the narrow phase.
    pub stale: Vec<u32>,
    pub manifolds: Manifolds,
    /// By slot.
    pub motions: Vec<StepMotion>,
    /// Contacts between bodies at rest, out of every loop. Each is entered under its slots, and as `None` in reverse.
    pub sleeping: BTreeMap<[Slot; 2], Option<Pair>>,
    /// Pairs that wait for the next update. One that is found again keeps its manifolds and its begin event.
    /// The others go to sleep or end.
    pub detached: Vec<Pair>,
    /// The handle that each slot's pairs refer to. It outlives a removal until the next update, for the end event.
    pub ids: Vec<BodyId>,
    /// Bodies that have taken over a removed body's slot since the last update.
    pub reused_ids: Vec<BodyId>,
    pub refresh: Refresh,
}

impl Pairs {
    pub fn add_body(&mut self, id: BodyId) {
        if id.index() < self.ids.len() {
            return self.reused_ids.push(id);
        }
        self.ids.push(id);
        self.motions.push(StepMotion::default());
    }

    pub fn all(&self) -> impl Iterator<Item = &Pair> {
        self.active.iter().chain(&self.detached).chain(self.sleeping())
    }

    pub fn sleeping(&self) -> impl Iterator<Item = &Pair> {
        self.sleeping.values().flatten()
    }

    pub fn sleeping_count(&self) -> usize {
        self.sleeping.len() / 2
    }

    /// Takes a body's sleeping pairs out, because it wakes or changes.
    pub fn detach_sleeping(&mut self, slot: Slot, changes: bool) {
        while let Some((&[_, other], _)) = self.sleeping.range([slot, 0]..=[slot, Slot::MAX]).next() {
            let [first, second] = [[slot, other], [other, slot]].map(|key| self.sleeping.remove(&key).flatten());
            self.detached.extend(first.or(second).map(|pair| pair.stale_if(changes)));
        }
    }

    /// Drops the pairs that no longer hold, and lists those that have run out of slack.
    pub fn refresh(&mut self, proxies: &[Proxy], is_changed: &[bool], dt: f32) {
        self.refresh.run(&mut self.active, proxies, is_changed, &self.motions, dt);
        self.refresh.collect(&mut self.active, &mut self.stale, &mut self.detached);
    }

    /// Adds the pairs that the broad phase finds, but for those that are `joined`, and resolves the detached ones.
    pub fn discover(
        &mut self,
        level: SimdLevel,
        broad: &mut BroadPhase,
        bodies: &Bodies<'_>,
        joined: impl Fn([Slot; 2]) -> bool,
        events: &mut Events,
    ) {
        let is_same =
            |ids: &[BodyId], slots: [Slot; 2]| slots.iter().all(|&slot| ids[slot as usize] == bodies.record(slot).id);
        self.detached.sort_unstable_by_key(Pair::key);
        broad.update(level, |slots, proxies| {
            let [a, b] = slots.map(|slot| bodies.record(slot));
            if !can_collide(a, b) || a.joint_count > 0 && b.joint_count > 0 && joined(slots) {
                return;
            }
            let mut pair = Pair::new(slots, bodies);
            if let Ok(at) = self.detached.binary_search_by_key(&pair.key(), Pair::key)
                && is_same(&self.ids, slots)
            {
                let old = &mut self.detached[at];
                pair.has_begun = std::mem::take(&mut old.has_begun);
                if old.slots == pair.slots {
                    pair.manifold = std::mem::replace(&mut old.manifold, NONE);
                    let is_reset = slots.iter().any(|&slot| proxies[slot as usize].is_reset());
                    let is_at_rest = slots
                        .iter()
                        .map(|&slot| bodies.at(slot))
                        .all(|body| body.velocity == Velocity::ZERO && !body.is_asleep());
                    if is_at_rest && !is_reset {
                        (pair.axis, pair.slack) = (old.axis, old.slack);
                    }
                }
            }
            if pair.slack < 0.0 {
                self.stale.push(self.active.len() as u32);
            }
            self.active.push(pair);
        });
        for mut pair in self.detached.drain(..).filter(Pair::has_history) {
            let [a, b] = pair.slots;
            let [first, second] = pair.slots.map(|slot| &broad.proxies[slot as usize]);
            if !first.is_awake
                && !second.is_awake
                && first.bounds.overlaps(&second.bounds)
                && is_same(&self.ids, pair.slots)
            {
                self.sleeping.extend([([a, b], Some(pair)), ([b, a], None)]);
                continue;
            }
            self.manifolds.replace(&mut pair.manifold, &[]);
            pair.set_touching(false, |slot| self.ids[slot as usize], events);
        }
        for id in self.reused_ids.drain(..) {
            self.ids[id.index()] = id;
        }
    }
}
