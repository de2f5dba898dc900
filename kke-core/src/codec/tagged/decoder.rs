//! Reading.

use crate::LoadError;
use crate::codec::catalog::{Catalog, Part};
use crate::codec::rules::{Read, broken, ensure};
use crate::codec::words;
use bytemuck::Pod;
use minicbor::data::Type;
use rustc_hash::FxHashMap;

/// Logical state that can be read.
pub trait Decode: Sized {
    /// Reads it, and refuses what would break its type's rules.
    fn decode(input: &mut Decoder) -> Read<Self>;

    /// Reads a list that is one byte string.
    fn decode_words(_input: &mut Decoder) -> Read<Vec<Self>> {
        Err(broken("only a list of numbers may be a byte string").into())
    }
}

/// What is left of a payload.
pub struct Decoder<'a> {
    pub(in crate::codec) cbor: minicbor::Decoder<'a>,
    pub(super) catalog: &'a Catalog,
    pub(super) parts: FxHashMap<u32, Part>,
    /// How many shared parts are being read, one inside the other.
    pub(super) depth: u32,
    pub(in crate::codec) drops_caches: bool,
}

impl<'a> Decoder<'a> {
    /// Reads all of `bytes` as one value.
    pub(crate) fn run<T: Decode>(bytes: &'a [u8], catalog: &'a Catalog, drops_caches: bool) -> Read<T> {
        let cbor = minicbor::Decoder::new(bytes);
        let mut input = Self { cbor, catalog, parts: FxHashMap::default(), depth: 0, drops_caches };
        let value = input.take()?;
        ensure(input.cbor.position() == bytes.len(), "it must end with its last field")?;
        Ok(value)
    }

    /// The next value.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline)]
    pub fn take<T: Decode>(&mut self) -> Read<T> {
        T::decode(self)
    }

    /// Enters a struct. Call [`next_field`](Self::next_field) until it gives `None`.
    #[inline]
    pub fn begin_record(&mut self) -> Read<()> {
        Ok(ensure(self.cbor.map()?.is_none(), "a record must be a map that ends with a break")?)
    }

    /// Enters an enum, and gives its variant.
    pub fn begin_variant(&mut self) -> Read<u8> {
        self.begin_record()?;
        ensure(self.next_field()? == Some(0), "an enum must begin with its variant")?;
        self.take()
    }

    /// The number of the next field, whose value must then be taken or skipped.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline)]
    pub fn next_field(&mut self) -> Read<Option<u8>> {
        if self.leaves() { Ok(None) } else { Ok(Some(self.cbor.u8()?)) }
    }

    /// Passes over a field that this release does not know.
    pub fn skip(&mut self) -> Read<()> {
        Ok(self.cbor.skip()?)
    }

    /// Gives each item of a list in turn to `read`.
    pub(super) fn list(&mut self, mut read: impl FnMut(&mut Self) -> Read<()>) -> Read<()> {
        self.begin_list()?;
        while !self.leaves() {
            read(self)?;
        }
        Ok(())
    }

    /// Has `read` read a list whose length it knows.
    pub(in crate::codec) fn tuple<T>(&mut self, read: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
        self.begin_list()?;
        let value = read(self)?;
        ensure(self.leaves(), "a list must be of its type's length")?;
        Ok(value)
    }

    pub(super) fn is_at(&self, kind: Type) -> bool {
        self.cbor.datatype().is_ok_and(|found| found == kind)
    }

    pub(super) fn words<T: Pod>(&mut self) -> Read<Vec<T>> {
        let bytes = self.cbor.bytes()?;
        ensure(bytes.len() % size_of::<T>() == 0, "a list of numbers must hold whole items")?;
        Ok(words::to_vec(bytes))
    }

    #[inline]
    pub(super) fn word_struct<T: Pod>(&mut self) -> Read<T> {
        let (bytes, mut item) = (self.cbor.bytes()?, [T::zeroed()]);
        ensure(bytes.len() == size_of::<T>(), "a vector must have all its components")?;
        words::fill(&mut item, bytes);
        Ok(item[0])
    }

    fn begin_list(&mut self) -> Read<()> {
        Ok(ensure(self.cbor.array()?.is_none(), "a list must end with a break")?)
    }

    /// Steps over the end of a map or a list, if it is next.
    #[inline]
    fn leaves(&mut self) -> bool {
        const BREAK: u8 = 0xff;
        let position = self.cbor.position();
        let is_at_end = self.cbor.input().get(position) == Some(&BREAK);
        self.cbor.set_position(position + usize::from(is_at_end));
        is_at_end
    }
}

impl From<minicbor::decode::Error> for Box<LoadError> {
    #[cold]
    fn from(error: minicbor::decode::Error) -> Self {
        broken(if error.is_end_of_input() { "it must hold all its fields" } else { "a field must be of its type" })
            .into()
    }
}
