//! Small values that come in long lists and will never gain a field, such as a hull's edges. A list of them is one byte
//! string of their packed fields, since a record for each would be most of the time and the size of a file.

use super::decoder::Decoder;
use super::encoder::Encoder;
use crate::codec::packed::{Pack, Packer, Unpacker};
use crate::codec::rules::{Read, broken, ensure};

impl Encoder<'_> {
    /// `T` must pack to as many bytes as it takes in memory.
    pub(crate) fn rows<T: Pack>(&mut self, items: &[T]) {
        self.cbor(|cbor| cbor.bytes_len(size_of_val(items) as u64).is_ok());
        T::pack_all(items, &mut Packer::new(self.bytes));
    }
}

impl Decoder<'_> {
    pub(crate) fn rows<T: Pack>(&mut self) -> Read<Vec<T>> {
        let bytes = self.cbor.bytes()?;
        ensure(bytes.len() % size_of::<T>() == 0, "a list of numbers must hold whole items")?;
        let no_asset = &mut |_: &str, _| Err(broken("a row must name no asset").into());
        Unpacker::run(bytes, no_asset, |input| T::unpack_all(bytes.len() / size_of::<T>(), input))
    }
}

/// Stores types that are [`Pack`] as rows.
macro_rules! rows {
    ($($name:ty),+) => {$(
        impl $crate::codec::Encode for $name {
            fn encode(&self, out: &mut $crate::codec::Encoder) {
                out.rows(std::slice::from_ref(self));
            }

            fn encode_all(items: &[Self], out: &mut $crate::codec::Encoder) {
                out.rows(items);
            }
        }

        impl $crate::codec::Decode for $name {
            fn decode(input: &mut $crate::codec::Decoder) -> $crate::codec::Read<Self> {
                input.take().map(|[row]: [Self; 1]| row)
            }

            fn decode_words(input: &mut $crate::codec::Decoder) -> $crate::codec::Read<Vec<Self>> {
                input.rows()
            }
        }
    )+};
}

pub(crate) use rows;
