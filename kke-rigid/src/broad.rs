//! The broad phase: padded boxes in two trees, one for bodies that are awake and one for the rest.
//!
//! Two bodies are paired exactly while their boxes overlap and one is awake. So a pair is new if that holds now and
//! did not at the last update, and no table of pairs is needed to tell.

use crate::body::{Body, BodyMut, BodyRecord, Slot};
use crate::mass_ratio::MassExponents;
use kke_core::geometry::Bvh;
use kke_core::{Aabb, SimdLevel, Vec3, dispatch, parallel};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Proxy {
    pub bounds: Aabb,
    /// The box as of the last update; empty if the body's pairs must all be found again.
    pub paired_bounds: Aabb,
    pub is_awake: bool,
    pub was_awake: bool,
    pub is_dynamic: bool,
    pub mass_exponents: MassExponents,
}

impl Proxy {
    pub const ABSENT: Self = Self {
        bounds: Aabb::EMPTY,
        paired_bounds: Aabb::EMPTY,
        is_awake: false,
        was_awake: false,
        is_dynamic: false,
        mass_exponents: MassExponents::FIXED,
    };

    pub fn is_reset(&self) -> bool {
        self.paired_bounds.min.x == f32::INFINITY
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Tree {
    pub boxes: Bvh,
    /// Changes since it was last built, weighted by how much each slows its queries.
    pub changes: usize,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct BroadPhase {
    pub proxies: Vec<Proxy>,
    pub is_changed: Vec<bool>,
    pub changed: Vec<Slot>,
    /// At rest, and awake.
    pub trees: [Tree; 2],
    pub found: Vec<Vec<[Slot; 2]>>,
}

impl BroadPhase {
    pub fn has_changes(&self) -> bool {
        !self.changed.is_empty()
    }

    /// The tree of bodies that are not awake.
    pub fn resting(&self) -> &Bvh {
        &self.trees[0].boxes
    }

    pub fn trees(&self) -> [&Bvh; 2] {
        self.trees.each_ref().map(|tree| &tree.boxes)
    }

    /// Visits the bodies whose padded boxes touch `bounds`.
    pub fn for_each_near(&self, bounds: &Aabb, mut visit: impl FnMut(Slot)) {
        self.trees().into_iter().for_each(|tree| tree.overlapping(bounds, &mut visit));
    }

    /// Inserts a body, or replaces its proxy. All its pairs will be found again.
    pub fn reset(&mut self, body: &mut BodyMut<'_>, dt: f32) {
        let (slot, bounds) = (body.id.index() as Slot, padded_bounds(body, dt));
        if self.proxies.len() <= slot as usize {
            self.proxies.resize(slot as usize + 1, Proxy::ABSENT);
            self.is_changed.resize(slot as usize + 1, false);
        }
        self.remove(slot);
        self.proxies[slot as usize] = Proxy {
            bounds,
            is_awake: body.is_awake,
            is_dynamic: body.is_dynamic(),
            mass_exponents: MassExponents::of(body),
            ..Proxy::ABSENT
        };
        self.enter_tree(slot);
    }

    pub fn remove(&mut self, slot: Slot) {
        self.leave_tree(slot);
        self.proxies[slot as usize] = Proxy::ABSENT;
    }

    pub fn set_awake(&mut self, slot: Slot, is_awake: bool) {
        self.leave_tree(slot);
        self.proxies[slot as usize].is_awake = is_awake;
        self.enter_tree(slot);
    }

    /// Gives one awake body a new box.
    pub fn move_one(&mut self, slot: Slot, bounds: &Aabb) {
        self.move_many(slot, bounds);
        self.trees[1].boxes.update(slot, bounds);
    }

    /// Gives an awake body a new box, which queries find after [`refit`](Self::refit).
    #[inline]
    pub fn move_many(&mut self, slot: Slot, bounds: &Aabb) {
        self.mark(slot);
        self.proxies[slot as usize].bounds = *bounds;
        self.trees[1].boxes.set(slot, bounds);
        self.trees[1].changes += 1;
    }

    pub fn refit(&mut self) {
        self.trees[1].boxes.refit();
    }

    /// Calls `visit` with each pair that has come about since the last update, in an order that threads do not change.
    pub fn update(&mut self, level: SimdLevel, mut visit: impl FnMut([Slot; 2], &[Proxy])) {
        const BATCH: usize = 128;
        rebuild_worn(&mut self.trees);
        let (batches, mut found) = (self.changed.len().div_ceil(BATCH), std::mem::take(&mut self.found));
        if found.len() < batches {
            found.resize_with(batches, Vec::new);
        }
        parallel::for_each(&mut found[..batches], 1, |batch, found| {
            let slots = &self.changed[batch * BATCH..self.changed.len().min((batch + 1) * BATCH)];
            self.find_new_pairs(level, slots, found);
        });
        found[..batches].iter_mut().flat_map(|found| found.drain(..)).for_each(|pair| visit(pair, &self.proxies));
        self.found = found;
        for slot in self.changed.drain(..) {
            let proxy = &mut self.proxies[slot as usize];
            (proxy.paired_bounds, proxy.was_awake) = (proxy.bounds, proxy.is_awake);
            self.is_changed[slot as usize] = false;
        }
    }

    fn find_new_pairs(&self, level: SimdLevel, slots: &[Slot], found: &mut Vec<[Slot; 2]>) {
        dispatch!(level, simd => for &slot in slots {
            let this = &self.proxies[slot as usize];
            for tree in &self.trees[usize::from(!this.is_awake)..] {
                tree.boxes.overlapping_with(simd, &this.bounds, #[inline(always)] |other| {
                    // Of two that have both changed, the lower reports the pair.
                    if (other > slot) | !self.is_changed[other as usize] {
                        let that = &self.proxies[other as usize];
                        if !((this.was_awake | that.was_awake) & this.paired_bounds.overlaps(&that.paired_bounds)) {
                            found.push([slot, other]);
                        }
                    }
                });
            }
        });
    }

    #[inline]
    pub fn mark(&mut self, slot: Slot) {
        if !std::mem::replace(&mut self.is_changed[slot as usize], true) {
            self.changed.push(slot);
        }
    }

    fn enter_tree(&mut self, slot: Slot) {
        let Proxy { bounds, is_awake, .. } = self.proxies[slot as usize];
        let tree = &mut self.trees[usize::from(is_awake)];
        tree.boxes.insert(slot, bounds);
        tree.changes += if is_awake { 12 } else { 2 };
    }

    fn leave_tree(&mut self, slot: Slot) {
        self.mark(slot);
        let tree = &mut self.trees[usize::from(self.proxies[slot as usize].is_awake)];
        tree.boxes.remove(slot);
        tree.changes += 1;
    }
}

/// Builds each tree afresh that has changed enough to slow its queries.
pub(crate) fn rebuild_worn(trees: &mut [Tree; 2]) {
    for (tree, tolerance) in trees.iter_mut().zip([1, 6]) {
        if tree.changes > tolerance * (tree.boxes.len() + 8) {
            tree.boxes.rebuild();
            tree.changes = 0;
        }
    }
}

/// What a body can reach within the next step of `dt`, and how far it is set to travel.
#[inline]
fn needed_bounds(body: &Body, dt: f32) -> (Aabb, Vec3) {
    let travel = body.velocity.linear * dt;
    (body.bounds().swept(travel).grown(0.5 * body.margin() + body.sweep_in(dt)), travel)
}

fn padding(body: &BodyRecord) -> f32 {
    if matches!(body.motion, kke_core::Motion::Static) { 0.0 } else { body.margin() }
}

/// A box that will hold the body for a while.
pub(crate) fn padded_bounds(body: &mut BodyMut<'_>, dt: f32) -> Aabb {
    let (needed, travel) = needed_bounds(&body.get(), dt);
    body.bounds_clearance = 0.0;
    needed.swept(travel).grown(padding(body))
}

/// A new box for the body, if `current` is too small for its next step or much too large.
#[inline]
pub(crate) fn refreshed_bounds(body: &mut BodyMut<'_>, current: &Aabb, dt: f32) -> Option<Aabb> {
    let (needed, travel) = needed_bounds(&body.get(), dt);
    let fresh = needed.swept(travel).grown(padding(body));
    let fits = current.contains(&needed) && fresh.grown(2.0 * padding(body)).contains(current);
    let bounds = if fits { current } else { &fresh };
    body.bounds_clearance = (needed.min - bounds.min).min(bounds.max - needed.max).min_element();
    (!fits).then_some(fresh)
}
