//! Input checks that stay on in every build.

use crate::{Error, Result, limits};
use glam::Vec3;

/// Refuses NaN and infinity.
pub fn finite(what: &'static str, value: f32) -> Result<()> {
    if value.is_finite() { Ok(()) } else { Err(Error::NotFinite { what }) }
}

/// Refuses a number that is not finite or for which `holds` is false.
pub fn that(what: &'static str, value: f32, holds: bool, expected: &'static str) -> Result<()> {
    finite(what, value)?;
    if holds { Ok(()) } else { Err(Error::OutOfRange { what, value, expected }) }
}

/// Accepts finite numbers above zero.
pub fn positive(what: &'static str, value: f32) -> Result<()> {
    that(what, value, value > 0.0, "above zero")
}

/// Accepts finite numbers from zero up.
pub fn non_negative(what: &'static str, value: f32) -> Result<()> {
    that(what, value, value >= 0.0, "zero or more")
}

/// Accepts 0 to 1.
pub fn fraction(what: &'static str, value: f32) -> Result<()> {
    that(what, value, (0.0..=1.0).contains(&value), "from 0 to 1")
}

/// Refuses a vector with a NaN or infinite component.
pub fn vector(what: &'static str, value: Vec3) -> Result<()> {
    if value.is_finite() { Ok(()) } else { Err(Error::NotFinite { what }) }
}

/// Accepts a position within [`limits::COORDINATE`].
pub fn point(what: &'static str, value: Vec3) -> Result<()> {
    vector(what, value)?;
    let furthest = value.abs().max_element();
    that(what, furthest, furthest <= limits::COORDINATE, "within 1e7 m of the origin")
}

/// Accepts positions within [`limits::COORDINATE`].
pub fn points(what: &'static str, values: &[Vec3]) -> Result<()> {
    // Without a way out, this loop is vectorised.
    let numbers: &[f32] = bytemuck::cast_slice(values);
    let are_near = numbers.iter().fold(true, |all, number| all & (number.abs() <= limits::COORDINATE));
    if are_near { Ok(()) } else { values.iter().try_for_each(|&value| point(what, value)) }
}

/// Normalises a direction, refusing one of no length.
pub fn direction(what: &'static str, value: Vec3) -> Result<Vec3> {
    vector(what, value)?;
    value.try_normalize().ok_or(Error::Invalid { what, reason: "it has no length" })
}

/// Accepts a step of zero to [`limits::TIME_STEP`] seconds.
pub fn time_step(dt: f32) -> Result<()> {
    that("time step", dt, (0.0..=limits::TIME_STEP).contains(&dt), "from 0 to 1 s")
}

/// Accepts an index into a list of `len`.
pub fn index(what: &'static str, index: usize, len: usize) -> Result<()> {
    if index < len { Ok(()) } else { Err(Error::IndexOutOfRange { what, index, len }) }
}

/// Accepts a list of exactly the expected length.
pub fn length(what: &'static str, found: usize, expected: usize) -> Result<()> {
    if found == expected { Ok(()) } else { Err(Error::LengthMismatch { what, expected, found }) }
}

/// Accepts a count up to `limit`.
pub fn at_most(what: &'static str, count: usize, limit: usize) -> Result<()> {
    if count <= limit { Ok(()) } else { Err(Error::LimitExceeded { what, count, limit }) }
}

/// Refuses an empty list.
pub fn not_empty(what: &'static str, len: usize) -> Result<()> {
    if len > 0 { Ok(()) } else { Err(Error::Empty { what }) }
}

/// Collects up to `limit` items. A list that says it is longer is refused before any memory is taken.
pub fn collect<T>(what: &'static str, items: impl IntoIterator<Item = T>, limit: usize) -> Result<Vec<T>> {
    let items = items.into_iter();
    at_most(what, items.size_hint().0, limit)?;
    let items: Vec<T> = items.take(limit.saturating_add(1)).collect();
    at_most(what, items.len(), limit).map(|()| items)
}
