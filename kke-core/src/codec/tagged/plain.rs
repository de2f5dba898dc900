//! Numbers, vectors, text and options.

use super::decoder::{Decode, Decoder};
use super::encoder::{Encode, Encoder};
use crate::codec::rules::Read;
use glam::{DVec3, Mat3, Quat, Vec2, Vec3};
use minicbor::data::Type;

/// What CBOR has a type for. With `as words` or `as rows`, a list of them is one byte string.
macro_rules! scalars {
    ($($scalar:ident $(as $words:ident)?),+) => {$(
        impl Encode for $scalar {
            #[inline]
            fn encode(&self, out: &mut Encoder) {
                out.cbor(|cbor| cbor.$scalar(*self).is_ok());
            }

            $(
                const IS_WORDS: bool = true;

                fn encode_all(items: &[Self], out: &mut Encoder) {
                    out.$words(items);
                }
            )?
        }

        impl Decode for $scalar {
            #[inline]
            fn decode(input: &mut Decoder) -> Read<Self> {
                Ok(input.cbor.$scalar()?)
            }

            $(fn decode_words(input: &mut Decoder) -> Read<Vec<Self>> {
                input.$words()
            })?
        }
    )+};
}

scalars!(bool, u8, i8, u16 as rows, i32, u64, f64, u32 as words, f32 as words);

/// A byte string of the components, alone or in a list.
macro_rules! vectors {
    ($($vector:ty),+) => {$(
        impl Encode for $vector {
            const IS_WORDS: bool = true;

            #[inline]
            fn encode(&self, out: &mut Encoder) {
                out.words(std::slice::from_ref(self));
            }

            fn encode_all(items: &[Self], out: &mut Encoder) {
                out.words(items);
            }
        }

        impl Decode for $vector {
            #[inline]
            fn decode(input: &mut Decoder) -> Read<Self> {
                input.word_struct()
            }

            fn decode_words(input: &mut Decoder) -> Read<Vec<Self>> {
                input.words()
            }
        }
    )+};
}

vectors!(Vec2, Vec3, Quat, Mat3);

impl Encode for DVec3 {
    #[inline]
    fn encode(&self, out: &mut Encoder) {
        (self.x, self.y, self.z).encode(out);
    }
}

impl Decode for DVec3 {
    fn decode(input: &mut Decoder) -> Read<Self> {
        input.take().map(|(x, y, z)| Self::new(x, y, z))
    }
}

/// As 32 bits on every machine. Only a budget is ever larger, and then it means "no limit".
impl Encode for usize {
    #[inline]
    fn encode(&self, out: &mut Encoder) {
        u32::try_from(*self).unwrap_or(u32::MAX).encode(out);
    }
}

impl Decode for usize {
    fn decode(input: &mut Decoder) -> Read<Self> {
        input.take().map(|word: u32| if word == u32::MAX { Self::MAX } else { word as Self })
    }
}

impl Encode for () {
    fn encode(&self, out: &mut Encoder) {
        out.record(|_| {});
    }
}

impl Decode for () {
    fn decode(input: &mut Decoder) -> Read<Self> {
        input.skip()
    }
}

impl Encode for str {
    fn encode(&self, out: &mut Encoder) {
        out.cbor(|cbor| cbor.str(self).is_ok());
    }
}

impl Encode for String {
    fn encode(&self, out: &mut Encoder) {
        self.as_str().encode(out);
    }
}

impl Decode for String {
    fn decode(input: &mut Decoder) -> Read<Self> {
        Ok(input.cbor.str()?.to_owned())
    }
}

/// Null or the value, so that a field can become optional. An option of an option cannot be stored.
impl<T: Encode> Encode for Option<T> {
    #[inline]
    fn encode(&self, out: &mut Encoder) {
        match self {
            Some(value) => value.encode(out),
            None => out.cbor(|cbor| cbor.null().is_ok()),
        }
    }
}

impl<T: Decode> Decode for Option<T> {
    #[inline]
    fn decode(input: &mut Decoder) -> Read<Self> {
        if input.is_at(Type::Null) { Ok(input.cbor.null().map(|()| None)?) } else { input.take().map(Some) }
    }
}

impl<T: Encode + ?Sized> Encode for Box<T> {
    fn encode(&self, out: &mut Encoder) {
        T::encode(self, out);
    }
}

impl<T: Decode> Decode for Box<T> {
    fn decode(input: &mut Decoder) -> Read<Self> {
        input.take().map(Self::new)
    }
}
