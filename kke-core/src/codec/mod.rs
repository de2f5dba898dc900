//! The two encodings of stored files. What is stored is described in each crate's `format` module.
//!
//! - [`Encode`] and [`Decode`] are for logical state: CBOR maps of numbered fields, so that fields may come and go.
//!   Declare them with `record!` and `schema!`.
//! - [`Pack`] is fields in order, with no names. It is quick and brittle, and serves a [`Cache`] and format 1.
//!   Declare it with `pack!` and `released!`.
//!
//! minicbor reads and writes the CBOR. The traits are ours and not serde's, because most of a world is shared through
//! `Arc`s, which must be written once and shared again when read, or be looked up among the caller's assets.
//!
//! What runs for every field is not inlined in WebAssembly, whose size counts for more than the speed of a save.

mod cache;
mod catalog;
mod packed;
mod released;
mod rules;
mod tagged;
#[cfg(test)]
mod tests;
mod words;

pub use cache::{Cache, cache};
pub use packed::{Pack, Packer, Unpacker};
pub use rules::{Read, broken, ensure, within_limits};
pub use tagged::{Decode, Decoder, Encode, Encoder, each, with};

pub(crate) use catalog::{Catalog, Part};
pub(crate) use tagged::rows;
