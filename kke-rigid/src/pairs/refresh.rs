//! The pass over all active pairs with which a step begins.

use super::pair::{Pair, StepMotion};
use crate::broad::Proxy;
use kke_core::parallel;

/// How many pairs a thread takes at a time.
const BATCH_SIZE: usize = 1024;

/// The result for one batch of pairs.
#[derive(Clone, Debug, Default)]
struct Batch {
    /// This many still hold, and are now at the front of the batch.
    kept: usize,
    stale: Vec<u32>,
    detached: Vec<Pair>,
}

impl Batch {
    fn run(&mut self, pairs: &mut [Pair], proxies: &[Proxy], is_changed: &[bool], motions: &[StepMotion], dt: f32) {
        let (mut kept, mut stale) = (0, 0);
        self.stale.resize(pairs.len(), 0);
        for at in 0..pairs.len() {
            let mut pair = pairs[at];
            let [a, b] = pair.slots.map(|slot| slot as usize);
            if is_changed[a] | is_changed[b] {
                let (a, b) = (&proxies[a], &proxies[b]);
                let has_ended = a.is_reset() | b.is_reset() | !a.bounds.overlaps(&b.bounds);
                if has_ended | !(a.is_awake | b.is_awake) {
                    if pair.has_history() {
                        self.detached.push(pair.stale_if(has_ended));
                    }
                    continue;
                }
            }
            self.stale[stale] = kept as u32;
            stale += usize::from(pair.spend_slack([&motions[a], &motions[b]], dt));
            pairs[kept] = pair;
            kept += 1;
        }
        self.kept = kept;
        self.stale.truncate(stale);
    }
}

/// The buffers of the pass.
#[derive(Clone, Debug, Default)]
pub(crate) struct Refresh {
    batches: Vec<Batch>,
}

impl Refresh {
    /// Updates the pairs in batches, in parallel.
    pub fn run(&mut self, pairs: &mut [Pair], proxies: &[Proxy], is_changed: &[bool], motions: &[StepMotion], dt: f32) {
        let count = pairs.len().div_ceil(BATCH_SIZE);
        if self.batches.len() < count {
            self.batches.resize_with(count, Batch::default);
        }
        parallel::for_each_chunk(pairs, BATCH_SIZE, &mut self.batches[..count], |pairs, batch| {
            batch.run(pairs, proxies, is_changed, motions, dt);
        });
    }

    /// Closes the gaps that the batches left in `pairs`, and gathers their lists.
    pub fn collect(&mut self, pairs: &mut Vec<Pair>, stale: &mut Vec<u32>, detached: &mut Vec<Pair>) {
        stale.clear();
        let mut kept = 0;
        for (batch, start) in self.batches.iter_mut().zip((0..pairs.len()).step_by(BATCH_SIZE)) {
            if kept < start {
                pairs.copy_within(start..start + batch.kept, kept);
            }
            stale.extend(batch.stale.drain(..).map(|at| kept as u32 + at));
            detached.append(&mut batch.detached);
            kept += batch.kept;
        }
        pairs.truncate(kept);
    }
}
