//! What every call passes through. No other module has unsafe code.

#![allow(unsafe_code)]

mod cast;
mod float_mode;
mod guard;
mod input;
pub mod objects;
mod output;
pub mod workers;

pub use cast::Cast;
pub use guard::guard;
pub use input::{Input, Plain, Rules, Slice, Text, check_choice, check_id, read, slice_mut};
pub(crate) use objects::{handle, object};
pub use output::{List, Out};
