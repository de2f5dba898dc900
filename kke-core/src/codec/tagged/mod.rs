//! Logical state as CBOR. A struct is a map from field numbers to values; an enum is one whose field 0 is its variant.

mod decoder;
mod encoder;
mod lists;
mod macros;
mod plain;
mod rows;
mod shared;

pub use decoder::{Decode, Decoder};
pub use encoder::{Encode, Encoder, with};
pub use lists::each;
pub(crate) use rows::rows;
