//! What fails.

use super::plastic::{Dent, Fold};
use crate::{Blade, Bore, Hit, Puncture};
use kke_core::Vec3;

/// One change to a [`Fragment`](super::Fragment). Indices are those of the fragment as it was before any of them, so the commands of
/// several loads can be applied together.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum FractureCommand {
    /// Breaks one of its [`bonds`](super::BondGraph::bonds).
    BreakBond(u32),
    /// Breaks one of its [`external`](super::BondGraph::external) bonds, even an anchor.
    BreakExternalBond(u32),
    /// Breaks every bond but the anchors.
    BreakAll,
    /// Frees the chunk at a point, and those within this many metres of it, from all but their anchors.
    KnockOut(Vec3, f32),
    /// Cuts a chunk into smaller ones around a hit. They stay bonded.
    Cut(u32, Hit),
    /// The same, and then frees the new chunks within this many metres of the hit.
    Punch(u32, Hit, f32),
    /// Cuts a hole through these chunks, and frees what was in it.
    Bore(Vec<u32>, Bore),
    /// Cuts every chunk along the plane through a point with this normal, and parts the two sides.
    Sever(Vec3, Vec3),
    /// Dents metal.
    Dent(Dent),
    /// Bends metal.
    Fold(Fold),
    /// Opens a hole in the skin, and cuts nothing.
    Puncture(Puncture),
    /// Cuts cleanly, and parts what the cut separates.
    Slice(Blade),
}
