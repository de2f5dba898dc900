//! Refusing stored data that breaks a rule.

use crate::{Error, LoadError, Transform, limits};

/// What was read, or why not. The box keeps it small enough for registers.
pub type Read<T> = Result<T, Box<LoadError>>;

/// Shared parts inside each other: deeper than kke nests them, and shallow enough for any stack.
pub(super) const DEEPEST: u32 = 12;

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

/// An empty list for `count` items. A count alone must not claim memory out of proportion to the bytes that are left.
pub(super) fn list_for<T>(count: usize, bytes_left: usize) -> Vec<T> {
    Vec::with_capacity(count.min(2 * bytes_left / size_of::<T>().max(1)))
}

/// An array of what `next` reads, or the first error.
#[inline]
pub(super) fn array_of<T, const N: usize>(mut next: impl FnMut() -> Read<T>) -> Read<[T; N]> {
    let mut fault = None;
    let items: [Option<T>; N] = std::array::from_fn(|_| next().map_err(|error| _ = fault.get_or_insert(error)).ok());
    fault.map_or_else(|| Ok(items.map(|item| item.expect("none has failed"))), Err)
}
