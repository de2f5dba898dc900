//! The bytes of packed data.

use crate::codec::catalog::Part;
use crate::codec::rules::{Read, broken, ensure, list_for};
use crate::codec::words;
use bytemuck::Pod;
use rustc_hash::FxHashMap;

/// A part of a cache, or of a file of format 1.
pub trait Pack: Sized {
    /// Appends it.
    fn pack(&self, out: &mut Packer);

    /// Reads it, and refuses what would break its type's rules.
    fn unpack(input: &mut Unpacker) -> Read<Self>;

    /// Appends each, without their count. Numbers override this with one copy.
    fn pack_all(items: &[Self], out: &mut Packer) {
        items.iter().for_each(|item| item.pack(out));
    }

    /// Reads `count` of them.
    fn unpack_all(count: usize, input: &mut Unpacker) -> Read<Vec<Self>> {
        let mut items = list_for(count, input.bytes.len());
        for _ in 0..count {
            items.push(Self::unpack(input)?);
        }
        Ok(items)
    }
}

/// Packed data in the making.
pub struct Packer<'a> {
    pub(super) bytes: &'a mut Vec<u8>,
    /// The shared parts so far, and the number of each by its address.
    pub(super) parts: Vec<Part>,
    pub(super) numbers: FxHashMap<usize, u32>,
}

impl<'a> Packer<'a> {
    pub(crate) fn new(bytes: &'a mut Vec<u8>) -> Self {
        Self { bytes, parts: Vec::new(), numbers: FxHashMap::default() }
    }

    /// The shared parts, in the order of their numbers.
    pub(crate) fn into_parts(self) -> Vec<Part> {
        self.parts
    }

    /// Appends a value.
    #[inline]
    pub fn put(&mut self, value: &impl Pack) {
        value.pack(self);
    }

    /// Appends items that are all 32-bit numbers.
    #[inline]
    pub fn words<T: Pod>(&mut self, items: &[T]) {
        words::append(items, self.bytes);
    }
}

/// Gives the parts of the asset with this name and checksum.
type FindAsset<'a> = &'a mut dyn FnMut(&str, u32) -> Read<Vec<Part>>;

/// What is left of packed data.
pub struct Unpacker<'a> {
    bytes: &'a [u8],
    pub(super) find_asset: FindAsset<'a>,
    pub(super) parts: Vec<Part>,
    /// The parts of each asset so far.
    pub(super) assets: Vec<Vec<Part>>,
    /// How many shared parts are being read, one inside the other.
    pub(super) depth: u32,
}

impl<'a> Unpacker<'a> {
    /// Has `read` read all of `bytes`.
    pub(crate) fn run<T>(
        bytes: &'a [u8],
        find_asset: FindAsset<'a>,
        read: impl FnOnce(&mut Self) -> Read<T>,
    ) -> Read<T> {
        let mut input = Self { bytes, find_asset, parts: Vec::new(), assets: Vec::new(), depth: 0 };
        let value = read(&mut input)?;
        ensure(input.bytes.is_empty(), "it must end with its last field")?;
        Ok(value)
    }

    /// The next value.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline)]
    pub fn take<T: Pack>(&mut self) -> Read<T> {
        T::unpack(self)
    }

    /// The next `count` items that are all 32-bit numbers.
    pub fn take_words<T: Pod>(&mut self, count: usize) -> Read<Vec<T>> {
        self.take_bytes(count.saturating_mul(size_of::<T>())).map(words::to_vec)
    }

    /// Fills items that are all 32-bit numbers.
    #[inline]
    pub fn fill_words<T: Pod>(&mut self, items: &mut [T]) -> Read<()> {
        self.take_bytes(size_of_val(items)).map(|bytes| words::fill(items, bytes))
    }

    #[inline]
    pub(super) fn take_bytes(&mut self, count: usize) -> Read<&'a [u8]> {
        self.bytes.split_off(..count).ok_or_else(|| broken("it must hold all its fields").into())
    }
}
