//! Breaking in less detail, when much breaks at once.

use super::bond_graph::ExternalBond;
use super::command::FractureCommand;
use super::damaged::Damaged;
use super::fragment::Fragment;
use crate::{Bond, Hit, Islands};
use kke_core::{DisjointSets, Vec3};

/// How many pieces a coarse cut gives: of a pane or a bottle, and of any other chunk.
const COARSE_PIECES: [u32; 2] = [10, 3];

/// Makes commands cheap to apply, with the same parts coming loose. Returns where finer cracks were left out.
pub fn coarsen(fragment: &Fragment, commands: &mut [FractureCommand]) -> Vec<Vec3> {
    let (mut left_out, mut cut) = (Vec::new(), Vec::new());
    for command in commands {
        let (FractureCommand::Cut(index, hit) | FractureCommand::Punch(index, hit, _)) = *command else { continue };
        let Some(chunk) = fragment.chunks().get(index as usize) else { continue };
        let is_glassy = chunk.fracture_model().is_cut_at_the_hit;
        let is_anchored = fragment.graph().external.iter().any(|bond| bond.chunk == index && bond.is_anchor());
        let (coarse, size) = (hit.with_pieces(COARSE_PIECES[usize::from(!is_glassy)]), chunk.bounds().size().length());
        *command = match *command {
            FractureCommand::Punch(..) if cut.contains(&index) => FractureCommand::KnockOut(hit.point, 0.0),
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
        cut.push(index);
    }
    left_out
}

/// Moves each cut that takes a whole chunk apart to one of a few standard hits, for at most `pieces` pieces. Instances that
/// break together then get equal commands, which need to be applied only once.
pub fn standardise(fragment: &Fragment, commands: &mut Vec<FractureCommand>, pieces: usize) {
    let pieces = u32::try_from(pieces).unwrap_or(u32::MAX);
    // Nothing is left of a lone, loose chunk for other commands to act on.
    if let ([FractureCommand::Punch(..), ..], false) = (&commands[..], fragment.graph().holds(0)) {
        commands.truncate(1);
    }
    for command in commands {
        let FractureCommand::Punch(index, hit, radius) = command else { continue };
        let Some(bounds) = fragment.chunks().get(*index as usize).map(|chunk| chunk.bounds()) else { continue };
        if *radius < bounds.size().length() && fragment.graph().holds(*index as usize) {
            continue;
        }
        // The middle of the chunk's bounds, or that of one of the 26 boxes around it that are a third as long.
        let third = bounds.size() / 3.0;
        let cell = ((hit.point - bounds.center()) / third).round().clamp(Vec3::NEG_ONE, Vec3::ONE);
        let across = Vec3::AXES[third.min_position()];
        let standard = Hit::new(bounds.center() + cell * third, across);
        (*hit, *radius) = (standard.with_pieces(hit.pieces.unwrap_or(pieces).min(pieces)), f32::INFINITY);
    }
}

/// Whether commands break a loose fragment up: they punch a chunk, or leave more than one island.
pub fn is_parted_by(fragment: &Fragment, commands: &[FractureCommand]) -> bool {
    let (graph, mut holds) = (fragment.graph(), vec![true; fragment.graph().bonds.len()]);
    for command in commands {
        match *command {
            FractureCommand::BreakBond(bond) => holds.get_mut(bond as usize).into_iter().for_each(|it| *it = false),
            FractureCommand::Punch(..) if !graph.is_held() => return true,
            _ => {}
        }
    }
    let left = graph.bonds.iter().zip(holds).filter(|&(_, holds)| holds).map(|(bond, _)| bond.chunks);
    !graph.is_held() && Islands::of(graph.chunks.len(), left).count() > 1
}

impl Damaged {
    /// Closes cracks between the smallest loose islands, until there are at most `most` islands. None grows to half of
    /// the chunks, what has come loose stays loose, and a cut is left as it is.
    pub fn merge_islands(&mut self, most: usize) {
        let (labels, mut count) = (self.islands.labels(), self.islands.count());
        if count <= most || self.is_reshaped() {
            return;
        }
        let (mut sets, mut sizes) = (DisjointSets::new(count), Vec::from_iter(self.islands.iter().map(<[u32]>::len)));
        let held = self.graph.external.iter().map(|&ExternalBond { chunk, .. }| labels[chunk as usize] as usize);
        held.for_each(|island| sizes[island] = usize::MAX);
        let islands_of = |bond: &Bond| bond.chunks.map(|chunk| labels[chunk as usize] as usize);
        // Doubling the size that a merged island may have keeps them about equal.
        for largest in (1..=labels.len().ilog2()).map(|doublings| (1 << doublings).min(2 * labels.len() / 5)) {
            for bond in &self.broken_bonds {
                let [a, b] = islands_of(bond).map(|island| sets.root(island));
                if count > most && a != b && sizes[a].saturating_add(sizes[b]) <= largest {
                    let [kept, gone] = sets.join(a, b);
                    (sizes[kept], count) = (sizes[kept] + sizes[gone], count - 1);
                }
            }
        }
        let is_closed = |bond: &mut Bond| matches!(islands_of(bond), [a, b] if a != b && sets.root(a) == sets.root(b));
        self.graph.bonds.extend(self.broken_bonds.extract_if(.., is_closed));
        self.islands = self.graph.islands();
    }
}
