//! The pass over all active pairs with which a step begins.

use super::{Drift, Pair, Pairs};
use crate::broad::BroadPhase;
use kke_core::parallel;

/// How many pairs a thread sifts at a time.
const SIEVE_SIZE: usize = 1024;

/// What sifting a run of pairs leaves.
#[derive(Clone, Debug, Default)]
pub(super) struct Sieve {
    /// This many still hold, and are now at the front of the run.
    kept: usize,
    stale: Vec<u32>,
    loose: Vec<Pair>,
}

impl Sieve {
    fn sift(&mut self, pairs: &mut [Pair], broad: &BroadPhase, drifts: &[Drift], dt: f32) {
        let (mut kept, mut stale) = (0, 0);
        self.stale.resize(pairs.len(), 0);
        for at in 0..pairs.len() {
            let mut pair = pairs[at];
            let [a, b] = pair.slots.map(|slot| slot as usize);
            if broad.is_changed[a] | broad.is_changed[b] {
                let (a, b) = (&broad.proxies[a], &broad.proxies[b]);
                let is_void = a.is_reset() | b.is_reset() | !a.bounds.overlaps(&b.bounds);
                if is_void | !(a.is_awake | b.is_awake) {
                    if pair.has_history() {
                        self.loose.push(pair.staled_if(is_void));
                    }
                    continue;
                }
            }
            self.stale[stale] = kept as u32;
            stale += usize::from(pair.runs_out([&drifts[a], &drifts[b]], dt));
            pairs[kept] = pair;
            kept += 1;
        }
        self.kept = kept;
        self.stale.truncate(stale);
    }
}

impl Pairs {
    /// Drops the pairs that no longer hold, and lists those that have run out of slack.
    pub fn sift(&mut self, broad: &BroadPhase, dt: f32) {
        let count = self.active.len().div_ceil(SIEVE_SIZE);
        if self.sieves.len() < count {
            self.sieves.resize_with(count, Sieve::default);
        }
        parallel::for_each_chunk(&mut self.active, SIEVE_SIZE, &mut self.sieves[..count], |pairs, sieve| {
            sieve.sift(pairs, broad, &self.drifts, dt);
        });
        self.stale.clear();
        let mut kept = 0;
        for (sieve, start) in self.sieves[..count].iter_mut().zip((0..).step_by(SIEVE_SIZE)) {
            if kept < start {
                self.active.copy_within(start..start + sieve.kept, kept);
            }
            self.stale.extend(sieve.stale.drain(..).map(|at| kept as u32 + at));
            self.loose.append(&mut sieve.loose);
            kept += sieve.kept;
        }
        self.active.truncate(kept);
    }
}
