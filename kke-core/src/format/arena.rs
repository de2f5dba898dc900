//! Handles and what they name. The free handles are kept in order, so that a loaded world hands out the same ones.

use crate::Arena;
use crate::codec::{Decode, Decoder, Encode, Encoder, Pack, Packer, Read, Unpacker, each, ensure, with};
use crate::handle::{Handle, Slot};
use crate::{BallId, BodyId, ClothId, JellyId, RagdollId, SoftBodyId, record};

/// Stores handle types: as one number in logical state, and as two words in a cache.
#[doc(hidden)]
#[macro_export]
macro_rules! stored_handles {
    ($($name:ty),+) => {$(
        impl $crate::codec::Encode for $name {
            #[inline]
            fn encode(&self, out: &mut $crate::codec::Encoder) {
                $crate::codec::Encode::encode(&self.to_bits(), out);
            }
        }

        impl $crate::codec::Decode for $name {
            fn decode(input: &mut $crate::codec::Decoder) -> $crate::codec::Read<Self> {
                input.take().map(Self::from_bits)
            }
        }

        impl $crate::codec::Pack for $name {
            #[inline]
            fn pack(&self, out: &mut $crate::codec::Packer) {
                out.put(&self.to_bits());
            }

            #[inline]
            fn unpack(input: &mut $crate::codec::Unpacker) -> $crate::codec::Read<Self> {
                input.take().map(Self::from_bits)
            }
        }
    )+};
}

stored_handles!(BodyId, SoftBodyId, JellyId, BallId, ClothId, RagdollId);

/// An arena with what `saved` gives in place of each value. It is read as an arena of that.
pub fn slots<'a, H: Handle + Encode, T, S: Encode>(
    arena: &'a Arena<H, T>,
    saved: impl Fn(H, &'a T) -> S,
) -> impl Encode {
    with(move |out| {
        let saved_slot = |(slot, index): (&'a Slot<T>, u32)| {
            (slot.generation, slot.value.as_ref().map(|value| saved(H::from_parts(index, slot.generation), value)))
        };
        out.record(|out| {
            out.field(1, &each(|| arena.slots.iter().zip(0..).map(saved_slot)));
            out.field(2, &arena.free);
        });
    })
}

impl<H: Handle + Encode, T: Encode> Encode for Arena<H, T> {
    fn encode(&self, out: &mut Encoder) {
        slots(self, |_, value| value).encode(out);
    }
}

impl<H: Handle + Decode, T: Decode> Decode for Arena<H, T> {
    fn decode(input: &mut Decoder) -> Read<Self> {
        input.begin_record()?;
        record!(@fields input Arena { 1: slots, 2: free, });
        restore(slots, free)
    }
}

impl<H: Handle + Pack, T: Pack> Pack for Arena<H, T> {
    fn pack(&self, out: &mut Packer) {
        out.put(&self.slots.len());
        for slot in &self.slots {
            out.put(&slot.generation);
            out.put(&slot.value);
        }
        out.put(&self.free);
    }

    fn unpack(input: &mut Unpacker) -> Read<Self> {
        restore(input.take()?, input.take()?)
    }
}

fn restore<H: Handle, T>(slots: Vec<(u32, Option<T>)>, free: Vec<H>) -> Read<Arena<H, T>> {
    let mut sorted: Vec<_> = free.iter().map(|handle| handle.parts()).collect();
    sorted.sort_unstable();
    let unused = slots.iter().zip(0..).filter(|((_, value), _)| value.is_none());
    ensure(unused.map(|(slot, index)| (index, slot.0)).eq(sorted), "the free handles must be the unused ones")?;
    Ok(Arena { slots: slots.into_iter().map(|(generation, value)| Slot { generation, value }).collect(), free })
}
