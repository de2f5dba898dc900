//! Numbers, and the containers of std.

use super::{Read, Reader, Store, Writer, broken, ensure};
use bytemuck::Pod;
use glam::{DVec3, Mat3, Quat, Vec2, Vec3};
use smallvec::SmallVec;
use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

/// Appends items that are all 32-bit numbers.
#[inline]
pub fn write_words<T: Pod>(items: &[T], out: &mut Writer) {
    let start = out.bytes.len();
    out.bytes.extend_from_slice(bytemuck::cast_slice(items));
    swap_if_big_endian(&mut out.bytes[start..]);
}

/// Fills items that are all 32-bit numbers.
#[inline]
pub fn read_words<T: Pod>(items: &mut [T], input: &mut Reader) -> Read<()> {
    let bytes: &mut [u8] = bytemuck::cast_slice_mut(items);
    bytes.copy_from_slice(input.take_bytes(bytes.len())?);
    swap_if_big_endian(bytes);
    Ok(())
}

#[inline]
fn swap_if_big_endian(bytes: &mut [u8]) {
    if cfg!(target_endian = "big") {
        bytes.chunks_mut(4).for_each(<[u8]>::reverse);
    }
}

impl Reader<'_> {
    /// The next `count` items that are all 32-bit numbers.
    pub fn take_words<T: Pod>(&mut self, count: usize) -> Read<Vec<T>> {
        ensure(count <= self.bytes.len() / size_of::<T>(), "it must hold all its fields")?;
        let mut items = vec![T::zeroed(); count];
        read_words(&mut items, self).map(|()| items)
    }
}

crate::store!(words u32, f32, Vec2, Vec3, Quat, Mat3, crate::simd::Lanes);
crate::store!(DVec3 { x, y, z });

macro_rules! numbers {
    ($($number:ty),+) => {$(
        impl Store for $number {
            #[inline]
            fn write(&self, out: &mut Writer) {
                out.bytes.extend_from_slice(&self.to_le_bytes());
            }

            #[inline]
            fn read(input: &mut Reader) -> Read<Self> {
                Ok(Self::from_le_bytes(bytemuck::pod_read_unaligned(input.take_bytes(size_of::<Self>())?)))
            }

            fn read_all(count: usize, input: &mut Reader) -> Read<Vec<Self>> {
                let bytes = input.take_bytes(count.saturating_mul(size_of::<Self>()))?;
                Ok(bytes.as_chunks().0.iter().map(|&item| Self::from_le_bytes(item)).collect())
            }
        }
    )+};
}

numbers!(u8, i8, u16, u64, f64);

/// As 32 bits on every machine. Only a budget is ever larger, and then it means "no limit".
impl Store for usize {
    #[inline]
    fn write(&self, out: &mut Writer) {
        u32::try_from(*self).unwrap_or(u32::MAX).write(out);
    }

    #[inline]
    fn read(input: &mut Reader) -> Read<Self> {
        input.take().map(|word: u32| if word == u32::MAX { Self::MAX } else { word as Self })
    }
}

impl Store for bool {
    #[inline]
    fn write(&self, out: &mut Writer) {
        out.bytes.push(u8::from(*self));
    }

    #[inline]
    fn read(input: &mut Reader) -> Read<Self> {
        let byte: u8 = input.take()?;
        ensure(byte < 2, "a flag must be 0 or 1")?;
        Ok(byte == 1)
    }
}

impl Store for () {
    fn write(&self, _: &mut Writer) {}

    fn read(_: &mut Reader) -> Read<Self> {
        Ok(())
    }
}

impl<T: Store> Store for Option<T> {
    #[inline]
    fn write(&self, out: &mut Writer) {
        self.is_some().write(out);
        self.iter().for_each(|value| value.write(out));
    }

    #[inline]
    fn read(input: &mut Reader) -> Read<Self> {
        input.take::<bool>()?.then(|| input.take()).transpose()
    }
}

impl<T: Store, const N: usize> Store for [T; N] {
    #[inline]
    fn write(&self, out: &mut Writer) {
        T::write_all(self, out);
    }

    #[inline]
    fn read(input: &mut Reader) -> Read<Self> {
        let mut fault = None;
        let items: [Option<T>; N] =
            std::array::from_fn(|_| input.take().map_err(|error| _ = fault.get_or_insert(error)).ok());
        fault.map_or_else(|| Ok(items.map(|item| item.expect("none has failed"))), Err)
    }

    fn write_all(items: &[Self], out: &mut Writer) {
        T::write_all(items.as_flattened(), out);
    }

    fn read_all(count: usize, input: &mut Reader) -> Read<Vec<Self>> {
        let mut flat = T::read_all(count.saturating_mul(N), input)?.into_iter();
        Ok((0..count).map(|_| std::array::from_fn(|_| flat.next().expect("all were read"))).collect())
    }
}

macro_rules! tuples {
    ($(($($item:ident $at:tt),+)),+) => {$(
        impl<$($item: Store),+> Store for ($($item,)+) {
            fn write(&self, out: &mut Writer) {
                $(self.$at.write(out);)+
            }

            fn read(input: &mut Reader) -> Read<Self> {
                Ok(($($item::read(input)?,)+))
            }
        }
    )+};
}

tuples!((A 0, B 1), (A 0, B 1, C 2));

impl Store for Range<usize> {
    fn write(&self, out: &mut Writer) {
        [self.start, self.end].write(out);
    }

    fn read(input: &mut Reader) -> Read<Self> {
        Ok(input.take()?..input.take()?)
    }
}

impl<T: Store> Store for Box<T> {
    fn write(&self, out: &mut Writer) {
        T::write(self, out);
    }

    fn read(input: &mut Reader) -> Read<Self> {
        input.take().map(Self::new)
    }
}

/// A count, and then the items.
macro_rules! lists {
    ($([$($generics:tt)*] $list:ty),+) => {$(
        impl<$($generics)*> Store for $list {
            #[inline]
            fn write(&self, out: &mut Writer) {
                self.len().write(out);
                Store::write_all(self, out);
            }

            #[inline]
            fn read(input: &mut Reader) -> Read<Self> {
                Store::read_all(input.take()?, input).map(|items: Vec<_>| items.into())
            }
        }
    )+};
}

lists!([T: Store] Vec<T>, [T: Store] Box<[T]>, [A: smallvec::Array<Item: Store>] SmallVec<A>);

impl<T: Store> Store for VecDeque<T> {
    fn write(&self, out: &mut Writer) {
        self.len().write(out);
        self.iter().for_each(|item| item.write(out));
    }

    fn read(input: &mut Reader) -> Read<Self> {
        Vec::read(input).map(Self::from)
    }
}

impl<K: Store + Ord, V: Store> Store for BTreeMap<K, V> {
    fn write(&self, out: &mut Writer) {
        self.len().write(out);
        for (key, value) in self {
            key.write(out);
            value.write(out);
        }
    }

    fn read(input: &mut Reader) -> Read<Self> {
        Vec::<(K, V)>::read(input).map(Self::from_iter)
    }
}

impl Store for String {
    fn write(&self, out: &mut Writer) {
        self.len().write(out);
        out.bytes.extend_from_slice(self.as_bytes());
    }

    fn read(input: &mut Reader) -> Read<Self> {
        Ok(Self::from_utf8(input.take()?).map_err(|_| broken("a name must be UTF-8"))?)
    }
}
