//! Ropes. Their links and joints are stored with all others.

use crate::events::RopeId;
use crate::rope::{Rope, Ropes};
use kke_core::codec::ensure;
use kke_core::{Result, check, record, stored_handles};

stored_handles!(RopeId);

record!(Ropes { 1: all, 2: wind, 3: time });
record!(Rope {
    1: links, 2: joints, 3: ground, 4: half_lengths, 5: radius, 6: strength, 7: toughness, 8: overload
} where check_rope);

fn check_rope(rope: &Rope) -> Result<()> {
    check::length("a rope's links", rope.links.len(), rope.joints.len() + 1)?;
    check::length("a rope's lengths", rope.half_lengths.len(), rope.links.len())?;
    let is_sized = rope.half_lengths.iter().chain([&rope.radius]).all(|size| (0.0..=1e4).contains(size));
    ensure(is_sized && rope.strength > 0.0, "a rope must have a size and a strength")
}
