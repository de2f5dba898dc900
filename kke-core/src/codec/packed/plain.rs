//! Numbers, and the containers of std.

use super::stream::{Pack, Packer, Unpacker};
use crate::codec::rules::{Read, array_of, broken, ensure};
use glam::{DVec3, Mat3, Quat, Vec2, Vec3};
use smallvec::SmallVec;
use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

crate::pack!(words u32, f32, Vec2, Vec3, Quat, Mat3);
crate::pack!(DVec3 { x, y, z });

macro_rules! numbers {
    ($($number:ty),+) => {$(
        impl Pack for $number {
            #[inline]
            fn pack(&self, out: &mut Packer) {
                out.bytes.extend_from_slice(&self.to_le_bytes());
            }

            #[inline]
            fn unpack(input: &mut Unpacker) -> Read<Self> {
                Ok(Self::from_le_bytes(bytemuck::pod_read_unaligned(input.take_bytes(size_of::<Self>())?)))
            }

            fn pack_all(items: &[Self], out: &mut Packer) {
                out.bytes.extend(items.iter().flat_map(|item| item.to_le_bytes()));
            }

            fn unpack_all(count: usize, input: &mut Unpacker) -> Read<Vec<Self>> {
                let bytes = input.take_bytes(count.saturating_mul(size_of::<Self>()))?;
                Ok(bytes.as_chunks().0.iter().map(|&item| Self::from_le_bytes(item)).collect())
            }
        }
    )+};
}

numbers!(u8, i8, i32, u16, u64, f64);

/// As 32 bits on every machine. Only a budget is ever larger, and then it means "no limit".
impl Pack for usize {
    #[inline]
    fn pack(&self, out: &mut Packer) {
        u32::try_from(*self).unwrap_or(u32::MAX).pack(out);
    }

    #[inline]
    fn unpack(input: &mut Unpacker) -> Read<Self> {
        input.take().map(|word: u32| if word == u32::MAX { Self::MAX } else { word as Self })
    }
}

impl Pack for bool {
    #[inline]
    fn pack(&self, out: &mut Packer) {
        out.bytes.push(u8::from(*self));
    }

    #[inline]
    fn unpack(input: &mut Unpacker) -> Read<Self> {
        let byte: u8 = input.take()?;
        ensure(byte < 2, "a flag must be 0 or 1")?;
        Ok(byte == 1)
    }
}

impl Pack for () {
    fn pack(&self, _: &mut Packer) {}

    fn unpack(_: &mut Unpacker) -> Read<Self> {
        Ok(())
    }
}

impl<T: Pack> Pack for Option<T> {
    #[inline]
    fn pack(&self, out: &mut Packer) {
        self.is_some().pack(out);
        self.iter().for_each(|value| value.pack(out));
    }

    #[inline]
    fn unpack(input: &mut Unpacker) -> Read<Self> {
        input.take::<bool>()?.then(|| input.take()).transpose()
    }
}

impl<T: Pack, const N: usize> Pack for [T; N] {
    #[inline]
    fn pack(&self, out: &mut Packer) {
        T::pack_all(self, out);
    }

    #[inline]
    fn unpack(input: &mut Unpacker) -> Read<Self> {
        array_of(|| input.take())
    }

    fn pack_all(items: &[Self], out: &mut Packer) {
        T::pack_all(items.as_flattened(), out);
    }

    fn unpack_all(count: usize, input: &mut Unpacker) -> Read<Vec<Self>> {
        let mut flat = T::unpack_all(count.saturating_mul(N), input)?.into_iter();
        Ok((0..count).map(|_| std::array::from_fn(|_| flat.next().expect("all were read"))).collect())
    }
}

macro_rules! tuples {
    ($(($($item:ident $at:tt),+)),+) => {$(
        impl<$($item: Pack),+> Pack for ($($item,)+) {
            fn pack(&self, out: &mut Packer) {
                $(self.$at.pack(out);)+
            }

            fn unpack(input: &mut Unpacker) -> Read<Self> {
                Ok(($($item::unpack(input)?,)+))
            }
        }
    )+};
}

tuples!((A 0, B 1), (A 0, B 1, C 2), (A 0, B 1, C 2, D 3));

impl Pack for Range<usize> {
    fn pack(&self, out: &mut Packer) {
        [self.start, self.end].pack(out);
    }

    fn unpack(input: &mut Unpacker) -> Read<Self> {
        Ok(input.take()?..input.take()?)
    }
}

impl<T: Pack> Pack for Box<T> {
    fn pack(&self, out: &mut Packer) {
        T::pack(self, out);
    }

    fn unpack(input: &mut Unpacker) -> Read<Self> {
        input.take().map(Self::new)
    }
}

/// A count, and then the items.
macro_rules! lists {
    ($([$($generics:tt)*] $list:ty),+) => {$(
        impl<$($generics)*> Pack for $list {
            #[inline]
            fn pack(&self, out: &mut Packer) {
                self.len().pack(out);
                Pack::pack_all(self, out);
            }

            #[inline]
            fn unpack(input: &mut Unpacker) -> Read<Self> {
                Pack::unpack_all(input.take()?, input).map(|items: Vec<_>| items.into())
            }
        }
    )+};
}

lists!([T: Pack] Vec<T>, [T: Pack] Box<[T]>, [A: smallvec::Array<Item: Pack>] SmallVec<A>);

impl<T: Pack> Pack for VecDeque<T> {
    fn pack(&self, out: &mut Packer) {
        self.len().pack(out);
        self.iter().for_each(|item| item.pack(out));
    }

    fn unpack(input: &mut Unpacker) -> Read<Self> {
        Vec::unpack(input).map(Self::from)
    }
}

impl<K: Pack + Ord, V: Pack> Pack for BTreeMap<K, V> {
    fn pack(&self, out: &mut Packer) {
        self.len().pack(out);
        for (key, value) in self {
            key.pack(out);
            value.pack(out);
        }
    }

    fn unpack(input: &mut Unpacker) -> Read<Self> {
        Vec::<(K, V)>::unpack(input).map(Self::from_iter)
    }
}

impl Pack for String {
    fn pack(&self, out: &mut Packer) {
        self.len().pack(out);
        out.bytes.extend_from_slice(self.as_bytes());
    }

    fn unpack(input: &mut Unpacker) -> Read<Self> {
        Ok(Self::from_utf8(input.take()?).map_err(|_| broken("a name must be UTF-8"))?)
    }
}
