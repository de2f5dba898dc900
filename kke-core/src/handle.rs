//! Generational handles and the storage behind them.
//!
//! Our own rather than slotmap's, whose free list changes order when it is loaded: a restored world
//! must hand out the same handles as the original.

use crate::{Error, Result};

/// A typed name for an entry of an [`Arena`]. Declare one with `handle!`.
pub trait Handle: Copy {
    /// What the handle names, for error messages.
    const NOUN: &'static str;
    /// Puts a handle together.
    fn from_parts(index: u32, generation: u32) -> Self;
    /// The index and the generation.
    fn parts(self) -> (u32, u32);
}

/// Declares a handle type: `handle!(/** Docs. */ JointId, "joint");`.
#[doc(hidden)]
#[macro_export]
macro_rules! handle {
    ($(#[$attribute:meta])* $name:ident, $noun:literal) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name {
            index: u32,
            generation: u32,
        }

        impl $name {
            /// A small number for indexing side tables. It is used again after a removal.
            #[inline]
            pub const fn index(self) -> usize {
                self.index as usize
            }

            /// The handle as one number, with the index in the low half.
            #[inline]
            pub const fn to_bits(self) -> u64 {
                (self.generation as u64) << 32 | self.index as u64
            }

            /// The inverse of [`to_bits`](Self::to_bits).
            #[inline]
            pub const fn from_bits(bits: u64) -> Self {
                Self { index: bits as u32, generation: (bits >> 32) as u32 }
            }
        }

        impl $crate::handle::Handle for $name {
            const NOUN: &'static str = $noun;

            #[inline]
            fn from_parts(index: u32, generation: u32) -> Self {
                Self { index, generation }
            }

            #[inline]
            fn parts(self) -> (u32, u32) {
                (self.index, self.generation)
            }
        }
    };
}

#[derive(Clone, Debug)]
pub(crate) struct Slot<T> {
    pub(crate) generation: u32,
    pub(crate) value: Option<T>,
}

/// Values named by handles that go stale on removal. Iterates in index order.
#[derive(Clone, Debug)]
pub struct Arena<H, T> {
    pub(crate) slots: Vec<Slot<T>>,
    pub(crate) free: Vec<H>,
}

impl<H, T> Default for Arena<H, T> {
    fn default() -> Self {
        Self { slots: Vec::new(), free: Vec::new() }
    }
}

impl<H: Handle, T> Arena<H, T> {
    /// Stores a value.
    pub fn insert(&mut self, value: T) -> H {
        let handle = self.free.pop().unwrap_or_else(|| {
            self.slots.push(Slot { generation: 0, value: None });
            H::from_parts(self.slots.len() as u32 - 1, 0)
        });
        self.slots[handle.parts().0 as usize].value = Some(value);
        handle
    }

    /// Takes a value out, and makes its handle stale.
    pub fn remove(&mut self, handle: H) -> Result<T> {
        let (index, generation) = handle.parts();
        let slot = self.slots.get_mut(index as usize).filter(|slot| slot.generation == generation);
        let slot = slot.ok_or_else(Self::stale)?;
        let value = slot.value.take().ok_or_else(Self::stale)?;
        slot.generation = generation.wrapping_add(1);
        self.free.push(H::from_parts(index, slot.generation));
        Ok(value)
    }

    /// The value, unless the handle is stale.
    #[inline]
    pub fn get(&self, handle: H) -> Result<&T> {
        let (index, generation) = handle.parts();
        let slot = self.slots.get(index as usize).filter(|slot| slot.generation == generation);
        slot.and_then(|slot| slot.value.as_ref()).ok_or_else(Self::stale)
    }

    /// The value, unless the handle is stale.
    #[inline]
    pub fn get_mut(&mut self, handle: H) -> Result<&mut T> {
        let (index, generation) = handle.parts();
        let slot = self.slots.get_mut(index as usize).filter(|slot| slot.generation == generation);
        slot.and_then(|slot| slot.value.as_mut()).ok_or_else(Self::stale)
    }

    /// Whether the handle is live.
    #[inline]
    pub fn contains(&self, handle: H) -> bool {
        self.get(handle).is_ok()
    }

    /// The live handle with this index, if there is one.
    #[inline]
    pub fn handle_at(&self, index: usize) -> Option<H> {
        let slot = self.slots.get(index).filter(|slot| slot.value.is_some())?;
        Some(H::from_parts(index as u32, slot.generation))
    }

    /// How many values there are.
    pub fn len(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// One more than the highest index ever used: the length of a side table.
    pub fn slot_count(&self) -> usize {
        self.slots.len()
    }

    /// Makes room for `additional` more values.
    pub fn reserve(&mut self, additional: usize) {
        self.slots.reserve(additional);
        self.free.reserve(additional);
    }

    /// Every handle with its value.
    pub fn iter(&self) -> impl Iterator<Item = (H, &T)> {
        let slots = self.slots.iter().zip(0..);
        slots.filter_map(|(slot, index)| Some((H::from_parts(index, slot.generation), slot.value.as_ref()?)))
    }

    /// Every handle with its value.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (H, &mut T)> {
        let slots = self.slots.iter_mut().zip(0..);
        slots.filter_map(|(slot, index)| Some((H::from_parts(index, slot.generation), slot.value.as_mut()?)))
    }

    /// Calls `work` with every value, on several threads if `split` is set.
    pub fn for_each(&mut self, split: bool, work: impl Fn(&mut T) + Send + Sync)
    where
        T: Send,
    {
        let grain = if split { 1 } else { self.slots.len() };
        crate::parallel::for_each(&mut self.slots, grain, |_, slot| slot.value.iter_mut().for_each(&work));
    }

    /// The same handles for other values, unless `change` refuses one.
    pub fn try_map<U, E>(self, mut change: impl FnMut(H, T) -> Result<U, E>) -> Result<Arena<H, U>, E> {
        let slots = self.slots.into_iter().zip(0..).map(|(Slot { generation, value }, index)| {
            let value = value.map(|value| change(H::from_parts(index, generation), value)).transpose()?;
            Ok(Slot { generation, value })
        });
        Ok(Arena { slots: slots.collect::<Result<_, E>>()?, free: self.free })
    }

    fn stale() -> Error {
        Error::StaleHandle { what: H::NOUN }
    }
}

/// For handles that a world keeps itself and knows to be live.
impl<H: Handle, T> std::ops::Index<H> for Arena<H, T> {
    type Output = T;

    #[inline]
    fn index(&self, handle: H) -> &T {
        self.get(handle).expect("a world keeps only live handles")
    }
}

impl<H: Handle, T> std::ops::IndexMut<H> for Arena<H, T> {
    #[inline]
    fn index_mut(&mut self, handle: H) -> &mut T {
        self.get_mut(handle).expect("a world keeps only live handles")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::BodyId;

    #[test]
    fn a_reused_slot_does_not_answer_to_its_old_handle() {
        let mut arena = Arena::<BodyId, char>::default();
        let old = arena.insert('a');
        assert_eq!(arena.remove(old), Ok('a'));
        let new = arena.insert('b');
        assert_eq!(new.index(), old.index());
        assert_eq!(arena.remove(old), Err(Error::StaleHandle { what: "body" }));
        assert_eq!(arena.iter().collect::<Vec<_>>(), [(BodyId::from_bits(new.to_bits()), &'b')]);
    }
}
