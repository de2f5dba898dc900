//! Pairs of bodies that are near each other, and when each needs another look.
//!
//! A pair that is apart remembers by how much, and one that touches keeps its manifolds while it barely moves, as
//! Box3D's do. Both spend a slack on the bodies' motion, and only a pair that has run out goes to the narrow phase.

mod sift;

use crate::body::{Body, Slot};
use crate::broad::BroadPhase;
use crate::events::Events;
use crate::manifold::{Manifolds, NONE};
use kke_core::codec::ensure;
use kke_core::{BodyId, Motion, Result, Shape, SimdLevel, Vec3};
use sift::Sieve;
use std::collections::BTreeMap;

/// How a body moved in the last step and is set to move in the next. Turning counts by how far its surface goes.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(32))]
pub(crate) struct Drift {
    pub shift: Vec3,
    pub turn: f32,
    pub velocity: Vec3,
    pub turn_speed: f32,
}

kke_core::store!(Drift { shift, turn, velocity, turn_speed });

impl Drift {
    /// For a body that has not moved yet.
    #[inline]
    pub fn ahead_of(body: &Body) -> Self {
        let turn_speed = body.velocity.angular.length() * body.extent.sweep_radius;
        Self { velocity: body.velocity.linear, turn_speed, ..Self::default() }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pair {
    /// The larger body, and the smaller.
    pub slots: [Slot; 2],
    /// Motion along this uses up the slack; where it is zero, any motion does.
    pub axis: Vec3,
    pub slack: f32,
    /// The first of its chain.
    pub manifold: u32,
    pub is_sensor: bool,
    pub second_is_sensor: bool,
    pub reports: bool,
    /// Whether a begin event is waiting for its end.
    pub has_begun: bool,
}

kke_core::store!(Pair { slots, axis, slack, manifold, is_sensor, second_is_sensor, reports, has_begun });

impl Pair {
    const STALE: f32 = -1.0;

    fn new([first, second]: [Slot; 2], bodies: &[Body]) -> Self {
        let [a, b] = [first, second].map(|slot| &bodies[slot as usize]);
        let slots = if is_larger(a, b) { [first, second] } else { [second, first] };
        Self {
            slots,
            second_is_sensor: bodies[slots[1] as usize].is_sensor,
            axis: Vec3::ZERO,
            slack: Self::STALE,
            manifold: NONE,
            is_sensor: a.is_sensor || b.is_sensor,
            reports: a.reports_contacts || b.reports_contacts,
            has_begun: false,
        }
    }

    pub fn key(&self) -> [Slot; 2] {
        let [a, b] = self.slots;
        [a.min(b), a.max(b)]
    }

    fn staled_if(self, is_stale: bool) -> Self {
        Self { slack: if is_stale { Self::STALE } else { self.slack }, ..self }
    }

    fn has_history(&self) -> bool {
        self.manifold != NONE || self.has_begun
    }

    /// Spends the last step's motion, and tells whether too little is left for the next.
    #[inline]
    fn runs_out(&mut self, [a, b]: [&Drift; 2], dt: f32) -> bool {
        let any_direction = f32::from(self.axis == Vec3::ZERO);
        let closing = |motion: Vec3| any_direction * motion.length() - self.axis.dot(motion);
        self.slack -= closing(b.shift - a.shift) + a.turn + b.turn;
        let ahead = closing(b.velocity - a.velocity);
        self.slack < ((if ahead > 0.0 { ahead } else { 0.0 }) + a.turn_speed + b.turn_speed) * dt
    }
}

/// The larger body of a pair is the frame in which its contacts are found.
pub(crate) fn is_larger(a: &Body, b: &Body) -> bool {
    let size =
        |body: &Body, other: &Body| (is_hollow_or_endless(&body.shape), body.extent.outer_radius, other.id.index());
    size(a, b) > size(b, a)
}

fn is_hollow_or_endless(shape: &Shape) -> bool {
    matches!(shape, Shape::HalfSpace { .. } | Shape::Surface(_))
}

/// Whether two bodies can touch, joints aside.
pub(crate) fn can_meet(a: &Body, b: &Body) -> bool {
    let wanted = if a.is_sensor || b.is_sensor {
        let sensed = if a.is_sensor { b } else { a };
        !sensed.is_sensor && sensed.motion != Motion::Static
    } else {
        a.yields() || b.yields()
    };
    wanted && a.groups.meets(b.groups) && !(is_hollow_or_endless(&a.shape) && is_hollow_or_endless(&b.shape))
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Pairs {
    /// Those with an awake body.
    pub active: Vec<Pair>,
    /// Indices of the active ones that need the narrow phase.
    pub stale: Vec<u32>,
    pub manifolds: Manifolds,
    pub drifts: Vec<Drift>,
    /// Contacts between bodies at rest, out of every loop. Each is entered under its slots, and as `None` in reverse.
    parked: BTreeMap<[Slot; 2], Option<Pair>>,
    /// Pairs that pass their history on if they are found again in the next update, and otherwise end.
    loose: Vec<Pair>,
    /// Whom each slot's pairs refer to, which outlives a removal until the next update.
    ids: Vec<BodyId>,
    /// Bodies that took over a slot since then.
    newcomers: Vec<BodyId>,
    sieves: Vec<Sieve>,
}

kke_core::store!(Pairs { active, manifolds, drifts, parked, loose, ids, newcomers; stale, sieves });

impl Pairs {
    pub fn add_body(&mut self, id: BodyId) {
        if id.index() < self.ids.len() {
            return self.newcomers.push(id);
        }
        self.ids.push(id);
        self.drifts.push(Drift::default());
    }

    /// Checks that stored pairs are between two of `slots` bodies.
    pub fn check_slots(&self, slots: usize) -> Result<()> {
        let all = || self.active.iter().chain(&self.loose).chain(self.parked());
        let is_sound = |[a, b]: [Slot; 2]| a != b && (a.max(b) as usize) < slots;
        let is_sound = all().all(|pair| is_sound(pair.slots))
            && self.newcomers.iter().all(|id| id.index() < slots)
            && [self.ids.len(), self.drifts.len()] == [slots; 2];
        ensure(is_sound, "a pair must be of two bodies")?;
        self.manifolds.check_chains(all().map(|pair| pair.manifold))
    }

    pub fn parked(&self) -> impl Iterator<Item = &Pair> {
        self.parked.values().flatten()
    }

    pub fn parked_count(&self) -> usize {
        self.parked.len() / 2
    }

    pub fn loose(&self) -> &[Pair] {
        &self.loose
    }

    /// Takes a body's parked pairs out, because it wakes or changes.
    pub fn unpark(&mut self, slot: Slot, changes: bool) {
        while let Some((&[_, other], _)) = self.parked.range([slot, 0]..=[slot, Slot::MAX]).next() {
            let [first, second] = [[slot, other], [other, slot]].map(|key| self.parked.remove(&key).flatten());
            self.loose.extend(first.or(second).map(|pair| pair.staled_if(changes)));
        }
    }

    /// Adds the pairs that the broad phase finds, but for those that are `joined`, and settles the loose ones.
    pub fn discover(
        &mut self,
        level: SimdLevel,
        broad: &mut BroadPhase,
        bodies: &[Body],
        joined: impl Fn([Slot; 2]) -> bool,
        events: &mut Events,
    ) {
        let is_same =
            |ids: &[BodyId], slots: [Slot; 2]| slots.iter().all(|&slot| ids[slot as usize] == bodies[slot as usize].id);
        self.loose.sort_unstable_by_key(Pair::key);
        broad.update(level, |slots, proxies| {
            let [a, b] = slots.map(|slot| &bodies[slot as usize]);
            if !can_meet(a, b) || a.joint_count > 0 && b.joint_count > 0 && joined(slots) {
                return;
            }
            let mut pair = Pair::new(slots, bodies);
            if let Ok(at) = self.loose.binary_search_by_key(&pair.key(), Pair::key)
                && is_same(&self.ids, slots)
            {
                let old = &mut self.loose[at];
                pair.has_begun = std::mem::take(&mut old.has_begun);
                if old.slots == pair.slots {
                    pair.manifold = std::mem::replace(&mut old.manifold, NONE);
                    let is_reset = slots.iter().any(|&slot| proxies[slot as usize].is_reset());
                    let is_at_rest =
                        [a, b].iter().all(|body| body.velocity == kke_core::Velocity::ZERO && !body.is_asleep());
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
        for mut pair in self.loose.drain(..).filter(Pair::has_history) {
            let [a, b] = pair.slots;
            let [first, second] = pair.slots.map(|slot| &broad.proxies[slot as usize]);
            if !first.is_awake
                && !second.is_awake
                && first.bounds.overlaps(&second.bounds)
                && is_same(&self.ids, pair.slots)
            {
                self.parked.extend([([a, b], Some(pair)), ([b, a], None)]);
                continue;
            }
            self.manifolds.replace(&mut pair.manifold, &[]);
            events.set_touching(&mut pair, |slot| self.ids[slot as usize], false);
        }
        for id in self.newcomers.drain(..) {
            self.ids[id.index()] = id;
        }
    }
}
