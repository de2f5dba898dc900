//! Bounds the work for bodies that are heaped inside each other, as when a script spawns a thousand at one point.
//!
//! Each of those overlaps every other, and a contact for each pair would take seconds and gigabytes. So where bodies
//! have very many stale pairs, the pairs are tested in rounds. A body that is found deep inside a few others is jammed,
//! and its other pairs with jammed bodies wait until it has worked free. Where nothing is jammed, every pair is tested.

use super::set::Pairs;
use crate::body::{Bodies, Slot};
use crate::manifold::NONE;

/// A body with more stale pairs than this is crowded. One in a dense heap of rubble has about half as many.
const CROWDED: u32 = 64;
/// How many of its pairs a crowded body gets in the first round. Each round doubles that.
const FIRST_QUOTA: u32 = 4;
/// A body is jammed by this many deep overlaps.
const JAMMED: u32 = 6;
/// An overlap is deep beyond this share of the thinner body's inner radius.
const DEEP: f32 = 0.5;

#[derive(Clone, Copy, Debug, Default)]
struct Tally {
    /// The pairs that it has, or has been given in this round.
    pairs: u32,
    deep_overlaps: u32,
}

/// Hands the stale pairs to the narrow phase, round by round.
#[derive(Clone, Debug, Default)]
pub(crate) struct Crowding {
    /// By slot. All are zero between steps.
    tallies: Vec<Tally>,
    /// Stale pairs between crowded bodies that have had no turn yet.
    waiting: Vec<u32>,
    /// The bodies of those.
    crowded: Vec<Slot>,
    quota: u32,
}

impl Crowding {
    /// Takes the pairs that must wait out of the stale list.
    pub fn hold_back(&mut self, pairs: &mut Pairs, bodies: &Bodies<'_>) {
        let Pairs { active, stale, .. } = pairs;
        if stale.len() < (CROWDED * CROWDED / 2) as usize {
            return;
        }
        let (tallies, slots) = (&mut self.tallies, |at: u32| active[at as usize].slots);
        tallies.resize(bodies.slot_count(), Tally::default());
        for slot in stale.iter().flat_map(|&at| slots(at)) {
            tallies[slot as usize].pairs += 1;
            if tallies[slot as usize].pairs == CROWDED + 1 && bodies.record(slot).is_dynamic() {
                self.crowded.push(slot);
            }
        }
        stale.iter().flat_map(|&at| slots(at)).for_each(|slot| tallies[slot as usize].pairs = 0);
        if self.crowded.len() < 2 {
            return self.crowded.clear();
        }
        self.crowded.iter().for_each(|&slot| tallies[slot as usize].pairs = 1);
        self.waiting.extend(stale.extract_if(.., |&mut at| {
            let pair = &active[at as usize];
            pair.manifold == NONE && !pair.is_sensor && pair.slots.iter().all(|&slot| tallies[slot as usize].pairs > 0)
        }));
        self.quota = FIRST_QUOTA;
    }

    /// Once the stale pairs are done, lists those of the next round. Tells whether there is one.
    pub fn next_round(&mut self, pairs: &mut Pairs, bodies: &Bodies<'_>) -> bool {
        if !self.waiting.is_empty() {
            self.count_deep_overlaps(pairs, bodies);
            let (tallies, quota) = (&mut self.tallies, self.quota);
            self.waiting.retain(|&at| {
                let slots = pairs.active[at as usize].slots.map(|slot| slot as usize);
                let is_jammed = slots.iter().all(|&slot| tallies[slot].deep_overlaps >= JAMMED);
                let has_a_turn = !is_jammed && slots.iter().all(|&slot| tallies[slot].pairs < quota);
                if has_a_turn {
                    slots.into_iter().for_each(|slot| tallies[slot].pairs += 1);
                    pairs.stale.push(at);
                } else if is_jammed {
                    pairs.active[at as usize].postpone();
                }
                !(is_jammed || has_a_turn)
            });
            self.quota = quota.saturating_mul(2);
        }
        if pairs.stale.is_empty() {
            self.crowded.drain(..).for_each(|slot| self.tallies[slot as usize] = Tally::default());
        }
        !pairs.stale.is_empty()
    }

    fn count_deep_overlaps(&mut self, pairs: &Pairs, bodies: &Bodies<'_>) {
        // Until the count is done, `pairs` marks the crowded bodies.
        self.crowded.iter().for_each(|&slot| self.tallies[slot as usize] = Tally { pairs: 1, deep_overlaps: 0 });
        for pair in pairs.active.iter().filter(|pair| pair.manifold != NONE) {
            if pair.slots.iter().all(|&slot| self.tallies[slot as usize].pairs > 0) {
                let [a, b] = pair.slots.map(|slot| bodies.record(slot).extent.inner_radius);
                let is_deep =
                    pairs.manifolds.of(pair.manifold).any(|manifold| manifold.least_separation() < -DEEP * a.min(b));
                pair.slots.into_iter().for_each(|slot| self.tallies[slot as usize].deep_overlaps += u32::from(is_deep));
            }
        }
        self.crowded.iter().for_each(|&slot| self.tallies[slot as usize].pairs = 0);
    }
}
