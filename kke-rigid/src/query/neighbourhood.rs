//! The few bodies around one place, found once for the many queries that a character or a vehicle makes there.

use crate::body::Slot;
use kke_core::Aabb;

/// With more bodies than this, the trees are as quick.
const MOST: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Neighbourhood {
    bounds: Aabb,
    slots: [Slot; MOST],
    len: usize,
}

impl Neighbourhood {
    /// Covers no query.
    pub const NONE: Self = Self::new(Aabb::EMPTY);

    pub(super) const fn new(bounds: Aabb) -> Self {
        Self { bounds, slots: [0; MOST], len: 0 }
    }

    pub(super) fn add(&mut self, slot: Slot) {
        match self.slots.get_mut(self.len) {
            Some(free) => (*free, self.len) = (slot, self.len + 1),
            None => self.bounds = Aabb::EMPTY,
        }
    }

    /// The bodies that may touch `bounds`, if it holds all of those.
    #[inline]
    pub(super) fn covering(&self, bounds: &Aabb) -> Option<&[Slot]> {
        self.bounds.contains(bounds).then(|| &self.slots[..self.len])
    }
}
