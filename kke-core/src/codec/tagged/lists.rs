//! Lists, tuples and maps. Any list can be read as any other, so a field may change its container.

use super::decoder::{Decode, Decoder};
use super::encoder::{Encode, Encoder, with};
use crate::codec::rules::{Read, array_of, broken, ensure};
use minicbor::data::Type;
use smallvec::SmallVec;
use std::collections::{BTreeMap, VecDeque};

/// A list of what `items` yields, written without collecting it.
pub fn each<I: IntoIterator<Item: Encode>>(items: impl Fn() -> I) -> impl Encode {
    with(move |out| out.list(items()))
}

impl<T: Encode> Encode for [T] {
    #[inline]
    fn encode(&self, out: &mut Encoder) {
        T::encode_all(self, out);
    }
}

impl<T: Encode> Encode for Vec<T> {
    #[inline]
    fn encode(&self, out: &mut Encoder) {
        T::encode_all(self, out);
    }
}

impl<A: smallvec::Array<Item: Encode>> Encode for SmallVec<A> {
    fn encode(&self, out: &mut Encoder) {
        Encode::encode_all(self, out);
    }
}

impl<T: Encode> Encode for VecDeque<T> {
    fn encode(&self, out: &mut Encoder) {
        out.list(self);
    }
}

impl<K: Encode, V: Encode> Encode for BTreeMap<K, V> {
    fn encode(&self, out: &mut Encoder) {
        out.list(self);
    }
}

impl<T: Decode> Decode for Vec<T> {
    fn decode(input: &mut Decoder) -> Read<Self> {
        if input.is_at(Type::Bytes) {
            return T::decode_words(input);
        }
        let mut items = Self::new();
        input.list(|input| input.take().map(|item| items.push(item))).map(|()| items)
    }
}

macro_rules! collected {
    ($([$($generics:tt)*] $list:ty),+) => {$(
        impl<$($generics)*> Decode for $list {
            fn decode(input: &mut Decoder) -> Read<Self> {
                input.take().map(|items: Vec<_>| items.into())
            }
        }
    )+};
}

collected!([T: Decode] Box<[T]>, [T: Decode] VecDeque<T>, [A: smallvec::Array<Item: Decode>] SmallVec<A>);

impl<K: Decode + Ord, V: Decode> Decode for BTreeMap<K, V> {
    fn decode(input: &mut Decoder) -> Read<Self> {
        input.take::<Vec<(K, V)>>().map(Self::from_iter)
    }
}

impl<T: Encode, const N: usize> Encode for [T; N] {
    const IS_WORDS: bool = T::IS_WORDS;

    #[inline]
    fn encode(&self, out: &mut Encoder) {
        T::encode_all(self, out);
    }

    fn encode_all(items: &[Self], out: &mut Encoder) {
        if T::IS_WORDS { T::encode_all(items.as_flattened(), out) } else { out.list(items) }
    }
}

impl<T: Decode, const N: usize> Decode for [T; N] {
    fn decode(input: &mut Decoder) -> Read<Self> {
        if input.is_at(Type::Bytes) {
            return Ok(T::decode_words(input)?
                .try_into()
                .map_err(|_| broken("a list must be of its type's length"))?);
        }
        input.tuple(|input| array_of(|| input.take()))
    }

    fn decode_words(input: &mut Decoder) -> Read<Vec<Self>> {
        let mut flat = T::decode_words(input)?.into_iter();
        ensure(flat.len() % N == 0, "a list of numbers must hold whole items")?;
        Ok((0..flat.len() / N).map(|_| std::array::from_fn(|_| flat.next().expect("they were counted"))).collect())
    }
}

macro_rules! tuples {
    ($(($($item:ident $at:tt),+)),+) => {$(
        impl<$($item: Encode),+> Encode for ($($item,)+) {
            #[inline]
            fn encode(&self, out: &mut Encoder) {
                out.cbor(|cbor| cbor.begin_array().is_ok());
                $(out.step($at, &self.$at);)+
                out.cbor(|cbor| cbor.end().is_ok());
            }
        }

        impl<$($item: Decode),+> Decode for ($($item,)+) {
            fn decode(input: &mut Decoder) -> Read<Self> {
                input.tuple(|input| Ok(($(input.take::<$item>()?,)+)))
            }
        }
    )+};
}

tuples!((A 0, B 1), (A 0, B 1, C 2), (A 0, B 1, C 2, D 3));
