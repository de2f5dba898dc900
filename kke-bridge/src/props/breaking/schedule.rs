//! Which loads a step takes up, and in how much detail.
//!
//! The budget never changes whether a standing prop gives or where its striker goes. It makes cracks coarse for now, and
//! puts off what only adds detail or can wait a few steps.

use super::assessment::work_of_a_load;
use super::breaker::Breaker;
use crate::props::loads::PendingLoad;
use crate::props::store::Store;
use crate::{Budgets, PieceState};
use kke_core::Limit;
use kke_fracture::damage::Load;

/// The [operations](super::assessment::Assessment::work) that a step may spend for each piece that may break in full
/// detail: what a cut through a chunk of stone takes.
const WORK_PER_BREAK: usize = 750;
/// For each such piece, the game's bodies may break this many loose shards in a step. Without a limit, one that grinds
/// through rubble multiplies it in every step.
const SHARDS_PER_BREAK: usize = 6;
/// Rubble's knock against rubble that has waited this many steps has been overtaken by what happened since.
const LONGEST_WAIT: u32 = 20;
/// A prop that has lain in a heap for this many steps would seem to break by itself.
const LONGEST_WAIT_FOR_ROOM: u32 = 180;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Urgency {
    /// It decides whether a prop stands, or where a body of the game's goes.
    Now,
    /// It may wait for as long as it takes.
    Later,
    /// It waits while there is more rubble than the budget, since its pieces would push others out of the heap.
    WhenThereIsRoom,
    /// It would only make rubble finer, and is dropped if that would fill a budget.
    Optional,
}

fn urgency(store: &Store, pending: &PendingLoad) -> Urgency {
    let data = &store.pieces[pending.piece];
    let is_loose = data.state != PieceState::Held;
    let (is_rubble, has_fallen) = (is_loose && data.is_rubble, is_loose && store.has_fallen(pending.piece));
    match &pending.load {
        Load::Shatter(_) if pending.is_detail => Urgency::Optional,
        _ if pending.is_detail => Urgency::Later,
        Load::Steady(forces) if forces.is_empty() => Urgency::Later,
        Load::Blast(_) | Load::Charge(_) if is_rubble || has_fallen => Urgency::Later,
        Load::Strike(_) | Load::Steady(_) if is_rubble && !pending.is_by_game => Urgency::Optional,
        // A whole building's worth land together.
        Load::Strike(_) | Load::Steady(_) if has_fallen && !pending.is_by_game => {
            if data.fragment.main_chunk().fracture_model().may_lie_whole {
                Urgency::WhenThereIsRoom
            } else {
                Urgency::Later
            }
        }
        _ => Urgency::Now,
    }
}

/// Strikes by the game's own bodies get their detail first, since a player is watching those, and then the hardest.
fn prominence(pending: &PendingLoad) -> f32 {
    match &pending.load {
        Load::Strike(strike) => strike.striker.energy * if pending.is_by_game { 100.0 } else { 1.0 },
        Load::Steady(_) => 0.0,
        _ => f32::MAX,
    }
}

fn is_old_knock(pending: &PendingLoad) -> bool {
    matches!(pending.load, Load::Strike(_)) && pending.steps_waited > LONGEST_WAIT && !pending.is_detail
}

fn waited(pending: PendingLoad) -> PendingLoad {
    PendingLoad { collision: None, steps_waited: pending.steps_waited.saturating_add(1), ..pending }
}

/// Takes out the optional loads on each piece that come after as many as `work` covers. A large piece that lies in its
/// own rubble gets dozens of knocks in a step. The loads must be in the order of their pieces.
fn take_excess(store: &Store, loads: &mut Vec<PendingLoad>, work: usize) -> Vec<PendingLoad> {
    let (mut piece, mut spent) = (None, 0);
    let is_excess = |pending: &mut PendingLoad| {
        let is_first = piece.replace(pending.piece) != Some(pending.piece);
        let own = work_of_a_load(&store.pieces[pending.piece].fragment);
        spent = if is_first { own } else { spent + own };
        !is_first && spent > work && urgency(store, pending) == Urgency::Optional
    };
    loads.extract_if(.., is_excess).collect()
}

/// What is left of a step's room for the urgent loads that can wait a little, if they come in hundreds.
struct Quota {
    shards: usize,
    work: usize,
}

impl Quota {
    /// A small budget does not make it smaller.
    fn new(breaks: usize) -> Self {
        let breaks = breaks.max(Budgets::new().breaks_per_step);
        Self { shards: breaks.saturating_mul(SHARDS_PER_BREAK), work: breaks.saturating_mul(WORK_PER_BREAK) }
    }

    /// `loads` are all those on one piece.
    fn admits(&mut self, store: &Store, loads: &[PendingLoad]) -> bool {
        let data = &store.pieces[loads[0].piece];
        let (left, cost) = match loads {
            [PendingLoad { is_by_game: true, .. }, ..] if data.is_shard() => (&mut self.shards, 1),
            // A level's worth of stacked props feel each other's weight in the same step.
            [PendingLoad { is_by_game: false, load: Load::Steady(_), .. }] => {
                (&mut self.work, work_of_a_load(&data.fragment))
            }
            _ => return true,
        };
        std::mem::replace(left, left.saturating_sub(cost)) > 0
    }
}

/// What is left of a step's budget.
struct Allowance {
    breaks: usize,
    work: usize,
}

impl Allowance {
    /// Takes up pieces in full detail, as many side by side as `batch` says, until that is none. Returns how many.
    fn spend_on(&mut self, breaker: &mut Breaker, by_piece: &[&[PendingLoad]], batch: fn(&Self) -> usize) -> usize {
        let mut done = 0;
        while let count @ 1.. = batch(self).min(by_piece.len() - done) {
            for effects in breaker.break_by(&by_piece[done..done + count], false) {
                self.breaks -= usize::from(effects.gave);
                self.work = self.work.saturating_sub(effects.work);
            }
            done += count;
        }
        done
    }
}

/// Works through the queue. What is left waits for the next step.
pub(crate) fn drain_queue(breaker: &mut Breaker) {
    if breaker.queue.loads.is_empty() {
        return;
    }
    let (mut loads, store) = (std::mem::take(&mut breaker.queue.loads), &mut *breaker.owners.store);
    loads.retain(|pending| store.pieces.get(pending.piece).is_ok_and(|data| data.body.is_some()));
    breaker.queue.loads.extend(loads.extract_if(.., |pending| pending.due > store.time));
    if store.loose >= store.budgets.rubble && loads.iter().any(|pending| urgency(store, pending) == Urgency::Optional) {
        loads.retain(|pending| urgency(store, pending) != Urgency::Optional);
        store.reach_limit(Limit::Rubble);
    }
    loads.sort_by(|a, b| a.piece.cmp(&b.piece).then(prominence(b).total_cmp(&prominence(a))));
    // Of the knocks that have waited on one piece, the hardest stands for the rest.
    loads.dedup_by(|weaker, harder| weaker.piece == harder.piece && is_old_knock(weaker) && is_old_knock(harder));
    if store.loose > store.budgets.rubble {
        let needs_room = loads.extract_if(.., |pending| urgency(store, pending) == Urgency::WhenThereIsRoom);
        breaker
            .queue
            .loads
            .extend(needs_room.filter(|pending| pending.steps_waited < LONGEST_WAIT_FOR_ROOM).map(waited));
    }
    let breaks = store.budgets.breaks_per_step;
    let mut allowance = Allowance { breaks, work: breaks.saturating_mul(WORK_PER_BREAK) };
    let mut waiting = take_excess(store, &mut loads, allowance.work);

    let with_urgency = |loads| (<[_]>::iter(loads).map(|pending| urgency(store, pending)).min(), loads);
    let mut by_piece: Vec<_> = loads.chunk_by(|a, b| a.piece == b.piece).map(with_urgency).collect();
    by_piece.sort_by(|a, b| a.0.cmp(&b.0).then(prominence(&b.1[0]).total_cmp(&prominence(&a.1[0]))));
    let mut quota = Quota::new(breaks);
    let surplus =
        by_piece.extract_if(.., |(urgency, loads)| *urgency == Some(Urgency::Now) && !quota.admits(store, loads));
    waiting.extend(surplus.flat_map(|(_, loads)| loads.iter().cloned()));
    let urgent = by_piece.partition_point(|&(urgency, _)| urgency == Some(Urgency::Now));
    let by_piece: Vec<&[PendingLoad]> = by_piece.into_iter().map(|(_, loads)| loads).collect();

    let in_detail = allowance.spend_on(breaker, &by_piece[..urgent], |allowance| allowance.breaks);
    breaker.break_by(&by_piece[in_detail..urgent], true);
    // So that nothing waits for ever.
    allowance.work = allowance.work.max(1);
    let affordable = |allowance: &Allowance| allowance.breaks.min(allowance.work.div_ceil(WORK_PER_BREAK));
    let done = urgent + allowance.spend_on(breaker, &by_piece[urgent..], affordable);
    waiting.extend(by_piece[done..].iter().copied().flatten().cloned());
    if in_detail < urgent || !waiting.is_empty() {
        breaker.owners.store.reach_limit(Limit::BreaksPerStep);
    }
    let store = &*breaker.owners.store;
    waiting.retain(|pending| store.pieces.contains(pending.piece));
    waiting.retain(|pending| {
        let is_knock = matches!(pending.load, Load::Strike(_)) && urgency(store, pending) == Urgency::Optional;
        !is_knock || pending.steps_waited < LONGEST_WAIT
    });
    breaker.queue.loads.extend(waiting.into_iter().map(waited));
}
