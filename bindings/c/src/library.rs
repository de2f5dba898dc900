//! The library as a whole.

use crate::prelude::*;

/// A release of kke.
#[value]
struct Release {
    /// Rises when programs have to change.
    major: u32,
    /// Rises with new features.
    minor: u32,
    /// Rises with fixes.
    patch: u32,
}

/// The release of the library that is running.
#[export]
fn kke_get_release() -> Result<Release> {
    let parts = [env!("CARGO_PKG_VERSION_MAJOR"), env!("CARGO_PKG_VERSION_MINOR"), env!("CARGO_PKG_VERSION_PATCH")];
    let [major, minor, patch] = parts.map(|part| part.parse().expect("Cargo gives numbers"));
    Ok(Release { major, minor, patch })
}

/// How many threads share a large step. It starts as the number of processors.
#[export]
fn kke_get_thread_count() -> Result<u32> {
    Ok(workers::count().cast())
}

/// Sets that, from 1 to 256. With 1, kke starts no thread and works on the caller's. Results are the same for any count.
#[export]
fn kke_set_thread_count(count: u32) -> Result {
    kke::core::check::that("the thread count", count as f32, (1..=256).contains(&count), "from 1 to 256")?;
    workers::set_count(count.cast());
    Ok(())
}

/// How many worlds, shapes, meshes and other objects have not been destroyed. It is for finding leaks.
#[export]
fn kke_get_object_count() -> Result<u32> {
    Ok(crate::boundary::objects::count().cast())
}

/// Counts how many fixed steps each frame is owed.
#[object(kke::core::FixedClock)]
struct ClockId;

/// A clock with steps of `step` seconds. Time beyond `max_steps` in a frame is dropped, so a slow game does not stall.
#[export]
fn kke_clock_create(step: f32, max_steps: u32) -> Result<ClockId> {
    Ok(ClockId::create(kke::core::FixedClock::new(step, max_steps)?))
}

/// Lets `frame` seconds pass, and gives the number of steps to run.
#[export]
fn kke_clock_advance(clock: ClockId, frame: f32) -> Result<u32> {
    Ok(clock.write()?.advance(frame)?)
}

/// How far the present is into the next step, from 0 to 1: the blend for drawing.
#[export]
fn kke_clock_get_alpha(clock: ClockId) -> Result<f32> {
    Ok(clock.read()?.alpha())
}
