//! What fails.

use super::fragment::Fragment;
use super::plastic::{Dent, Fold};
use crate::{Blade, Bore, Hit, Puncture};
use kke_core::Vec3;

/// How many pieces a coarse cut gives: of a pane or a bottle, and of any other chunk.
const COARSE_PIECES: [u32; 2] = [10, 3];

/// One change to a [`Fragment`]. Indices are those of the fragment as it was before any of them, so the commands of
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

/// Makes commands cheap to apply, with the same parts coming loose. Returns where finer cracks were left out.
pub fn coarsen(fragment: &Fragment, commands: &mut [FractureCommand]) -> Vec<Vec3> {
    let mut left_out = Vec::new();
    for command in commands {
        let (FractureCommand::Cut(index, hit) | FractureCommand::Punch(index, hit, _)) = *command else { continue };
        let Some(chunk) = fragment.chunks().get(index as usize) else { continue };
        let is_glassy = chunk.fracture_model().is_cut_at_the_hit;
        let is_anchored = fragment.graph().external.iter().any(|bond| bond.chunk == index && bond.is_anchor());
        let (coarse, size) = (hit.with_pieces(COARSE_PIECES[usize::from(!is_glassy)]), chunk.bounds().size().length());
        *command = match *command {
            // Most of it would come loose anyway.
            FractureCommand::Punch(.., radius)
                if !is_glassy && !is_anchored && fragment.has_bonds() && radius > 0.3 * size =>
            {
                FractureCommand::KnockOut(hit.point, 0.0)
            }
            FractureCommand::Punch(.., radius) => FractureCommand::Punch(index, coarse, radius),
            _ => FractureCommand::Cut(index, coarse),
        };
        left_out.push(hit.point);
    }
    left_out
}
