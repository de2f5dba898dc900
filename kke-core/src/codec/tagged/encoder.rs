//! Writing.

use crate::codec::catalog::{Catalog, Part};
use crate::codec::words;
use bytemuck::Pod;
use rustc_hash::FxHashMap;

/// Logical state that can be written.
pub trait Encode {
    /// Whether a list of these is one byte string.
    const IS_WORDS: bool = false;

    /// Appends it.
    fn encode(&self, out: &mut Encoder);

    /// Appends a list.
    fn encode_all(items: &[Self], out: &mut Encoder)
    where
        Self: Sized,
    {
        out.list(items);
    }
}

/// A value that `write` writes, where no type stands for it.
pub fn with(write: impl Fn(&mut Encoder)) -> impl Encode {
    struct With<F>(F);

    impl<F: Fn(&mut Encoder)> Encode for With<F> {
        fn encode(&self, out: &mut Encoder) {
            self.0(out);
        }
    }

    With(write)
}

/// A payload in the making.
pub struct Encoder<'a> {
    pub(in crate::codec) bytes: &'a mut Vec<u8>,
    pub(super) catalog: &'a Catalog,
    /// The number of each shared part so far, by its address. The part is held, so that no other takes the address.
    pub(super) parts: FxHashMap<usize, (u32, Part)>,
    /// The path of the value that is being written. See [`Catalog`].
    pub(super) path: u64,
    /// Every shared part that is met, with its path, if they are wanted.
    pub(super) met: Option<Vec<(u64, Part)>>,
}

type Cbor<'a> = minicbor::Encoder<Appender<'a>>;

/// minicbor's own writer for a `Vec` is not inlined, which costs a call and a `memcpy` for every byte of markup.
pub(in crate::codec) struct Appender<'a>(&'a mut Vec<u8>);

impl minicbor::encode::Write for Appender<'_> {
    type Error = std::convert::Infallible;

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> Result<(), Self::Error> {
        self.0.extend_from_slice(bytes);
        Ok(())
    }
}

impl<'a> Encoder<'a> {
    pub(crate) fn new(bytes: &'a mut Vec<u8>, catalog: &'a Catalog) -> Self {
        Self { bytes, catalog, parts: FxHashMap::default(), path: 0, met: None }
    }

    /// The shared parts of `value`, with their paths.
    pub(crate) fn parts_of(value: &impl Encode) -> Vec<(u64, Part)> {
        let (mut bytes, catalog) = (Vec::new(), Catalog::default());
        let mut out = Encoder { met: Some(Vec::new()), ..Encoder::new(&mut bytes, &catalog) };
        value.encode(&mut out);
        out.met.unwrap_or_default()
    }

    /// Appends a struct or an enum, whose fields `write` gives to [`field`](Self::field).
    #[inline]
    pub fn record(&mut self, write: impl FnOnce(&mut Self)) {
        self.cbor(|cbor| cbor.begin_map().is_ok());
        write(self);
        self.cbor(|cbor| cbor.end().is_ok());
    }

    /// Appends a field of a record.
    #[inline]
    pub fn field(&mut self, number: u8, value: &(impl Encode + ?Sized)) {
        self.cbor(|cbor| cbor.u8(number).is_ok());
        self.step(number.into(), value);
    }

    #[inline]
    pub(super) fn list(&mut self, items: impl IntoIterator<Item: Encode>) {
        self.cbor(|cbor| cbor.begin_array().is_ok());
        items.into_iter().zip(0..).for_each(|(item, position)| self.step(position, &item));
        self.cbor(|cbor| cbor.end().is_ok());
    }

    #[inline]
    pub(super) fn words<T: Pod>(&mut self, items: &[T]) {
        self.cbor(|cbor| cbor.bytes_len(size_of_val(items) as u64).is_ok());
        words::append(items, self.bytes);
    }

    /// Appends a value one step further along the path.
    #[inline]
    pub(super) fn step(&mut self, key: u64, value: &(impl Encode + ?Sized)) {
        let outer = self.path;
        self.path = (outer.rotate_left(23) ^ (key + 1)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        value.encode(self);
        self.path = outer;
    }

    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline)]
    pub(in crate::codec) fn cbor(&mut self, write: impl FnOnce(&mut Cbor) -> bool) {
        let is_written = write(&mut Cbor::new(Appender(self.bytes)));
        debug_assert!(is_written, "a Vec takes all that it is given");
    }
}

impl<T: Encode + ?Sized> Encode for &T {
    #[inline]
    fn encode(&self, out: &mut Encoder) {
        T::encode(self, out);
    }
}
