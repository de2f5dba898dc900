//! Finds the groups of touching or joined bodies that have all been still for long enough.

use crate::body::Slot;

#[derive(Clone, Debug, Default)]
pub(crate) struct Islands {
    /// A union-find forest over the slots of awake bodies.
    parents: Vec<Slot>,
    is_restless: Vec<bool>,
}

impl Islands {
    /// Makes each body an island of its own.
    pub fn start(&mut self, slots: usize, awake: impl Iterator<Item = (Slot, bool)>) {
        self.parents.resize(slots, 0);
        self.is_restless.resize(slots, false);
        for (slot, is_drowsy) in awake {
            (self.parents[slot as usize], self.is_restless[slot as usize]) = (slot, !is_drowsy);
        }
    }

    #[inline]
    pub fn join(&mut self, [a, b]: [Slot; 2]) {
        let (a, b) = (self.root(a), self.root(b));
        let (root, other) = (a.min(b) as usize, a.max(b) as usize);
        self.parents[other] = root as Slot;
        self.is_restless[root] |= self.is_restless[other];
    }

    /// The lowest slot of a body's island.
    #[inline]
    pub fn root(&mut self, mut slot: Slot) -> Slot {
        while self.parents[slot as usize] != slot {
            let grandparent = self.parents[self.parents[slot as usize] as usize];
            (self.parents[slot as usize], slot) = (grandparent, grandparent);
        }
        slot
    }

    pub fn is_restless(&self, root: Slot) -> bool {
        self.is_restless[root as usize]
    }
}
