//! The payload of a stored file: fields in order, little-endian, with no names and no padding.
//!
//! It is our own and not serde's because most of a world is shared through `Arc`s, which must be written once, be
//! shared again when read, or be looked up among the caller's assets. serde carries no such context.

mod macros;
mod plain;
mod shared;

pub use plain::{read_words, write_words};

use crate::{Assets, Error, LoadError, Transform, limits};
use rustc_hash::FxHashMap;
use std::any::Any;
use std::sync::Arc;

pub(crate) type Shared = Arc<dyn Any + Send + Sync>;

/// What was read, or why not. The box keeps it small enough for registers.
pub type Read<T> = Result<T, Box<LoadError>>;

/// A part of a stored file. Implement it with `store!`.
pub trait Store: Sized {
    /// Appends it.
    fn write(&self, out: &mut Writer);

    /// Reads it, and refuses what would break its type's rules.
    fn read(input: &mut Reader) -> Read<Self>;

    /// Appends each. Numbers override this with one copy.
    fn write_all(items: &[Self], out: &mut Writer) {
        items.iter().for_each(|item| item.write(out));
    }

    /// Reads `count` of them.
    fn read_all(count: usize, input: &mut Reader) -> Read<Vec<Self>> {
        // A count alone must not claim memory out of proportion to the file.
        let mut items = Vec::with_capacity(count.min(2 * input.bytes.len() / size_of::<Self>().max(1)));
        for _ in 0..count {
            items.push(Self::read(input)?);
        }
        Ok(items)
    }
}

/// Refuses stored data for which `rule` does not hold.
#[inline]
pub fn ensure(holds: bool, rule: &'static str) -> crate::Result<()> {
    if holds { Ok(()) } else { Err(broken(rule)) }
}

/// The error for stored data that breaks `rule`.
pub fn broken(rule: &'static str) -> Error {
    Error::Invalid { what: "the data", reason: rule }
}

/// The nearest place within the limits, for checks: what has drifted or been shifted past them must still load.
pub fn within_limits(place: Transform) -> Transform {
    let position = place.position.map(|along| along.clamp(-limits::COORDINATE, limits::COORDINATE));
    Transform::new(position, place.rotation)
}

/// A payload in the making.
pub struct Writer<'a> {
    bytes: &'a mut Vec<u8>,
    assets: &'a Assets,
    /// The number of each shared part so far, by its address, and of each asset so far, by its entry.
    parts: FxHashMap<usize, u32>,
    named: FxHashMap<usize, u32>,
    collected: Option<Vec<Shared>>,
}

impl<'a> Writer<'a> {
    pub(crate) fn new(bytes: &'a mut Vec<u8>, assets: &'a Assets) -> Self {
        Self { bytes, assets, parts: FxHashMap::default(), named: FxHashMap::default(), collected: None }
    }

    /// The shared parts that `write` writes, in the order of their numbers.
    pub(crate) fn collect(mut self, write: impl FnOnce(&mut Self)) -> Vec<Shared> {
        self.collected = Some(Vec::new());
        write(&mut self);
        self.collected.unwrap_or_default()
    }
}

/// What is left of a payload.
pub struct Reader<'a> {
    bytes: &'a [u8],
    assets: &'a Assets,
    parts: Vec<Shared>,
    /// The parts of each asset so far.
    named: Vec<&'a [Shared]>,
    /// How many shared parts are being read, one inside the other.
    depth: u32,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(bytes: &'a [u8], assets: &'a Assets) -> Self {
        Self { bytes, assets, parts: Vec::new(), named: Vec::new(), depth: 0 }
    }

    pub(crate) fn finish(&self) -> Read<()> {
        Ok(ensure(self.bytes.is_empty(), "it must end with its last field")?)
    }

    /// The next value.
    #[inline]
    pub fn take<T: Store>(&mut self) -> Read<T> {
        T::read(self)
    }

    #[inline]
    fn take_bytes(&mut self, count: usize) -> Read<&'a [u8]> {
        self.bytes.split_off(..count).ok_or_else(|| broken("it must hold all its fields").into())
    }
}
