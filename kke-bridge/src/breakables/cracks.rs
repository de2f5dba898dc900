//! An assembly while it is being broken.

use super::assembly::{Assembly, Tie, nearest_chunk};
use super::load::Strike;
use super::structure::LinkId;
use kke_core::{Aabb, Vec3};
use kke_fracture::{Bond, Hit, InheritedBond, recut};

/// A change to the shape of chunks, which gives the same result wherever it is repeated.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Reshaping {
    Cut { chunk: usize, hit: Hit },
    Dent { chunk: usize, strike: Strike },
}

kke_core::store!(enum Reshaping { 0 => Cut { chunk, hit }, 1 => Dent { chunk, strike } });

/// A working copy of an assembly, and what has given way in it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cracks {
    pub assembly: Assembly,
    pub broken_bonds: Vec<Bond>,
    pub broken_ties: Vec<Tie>,
    /// If there are any, the mesh and the collider are out of date.
    pub reshapings: Vec<Reshaping>,
    /// The work of opening the cracks, in joules.
    pub work: f32,
}

impl Cracks {
    pub fn new(assembly: &Assembly) -> Self {
        Self { assembly: assembly.clone(), ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.broken_bonds.is_empty() && self.broken_ties.is_empty() && self.reshapings.is_empty()
    }

    pub fn broken_links(&self) -> impl Iterator<Item = LinkId> {
        self.broken_ties.iter().filter_map(|tie| tie.link)
    }

    /// Breaks the bonds and ties that are marked, in the order of [`Assembly::springs`].
    pub fn break_springs(&mut self, mut marked: impl Iterator<Item = bool>) {
        self.break_bonds(|_| marked.next() == Some(true));
        self.break_ties(|_| marked.next() == Some(true));
    }

    pub fn break_bonds(&mut self, mut gives: impl FnMut(&Bond) -> bool) {
        for bond in self.assembly.bonds.extract_if(.., |bond| gives(bond)) {
            self.work += bond.area * bond.fracture_energy;
            self.broken_bonds.push(bond);
        }
    }

    /// Anchors hold whatever `gives` says.
    pub fn break_ties(&mut self, mut gives: impl FnMut(&Tie) -> bool) {
        for tie in self.assembly.ties.extract_if(.., |tie| gives(tie) && tie.link.is_some()) {
            self.work += tie.face.toughness();
            self.broken_ties.push(tie);
        }
    }

    /// Replaces a chunk by smaller ones that are still bonded, and returns their indices; none if it is too small.
    pub fn cut(&mut self, chunk: usize, hit: &Hit, anchors: &[Aabb]) -> Vec<usize> {
        let Assembly { chunks, bonds, ties } = &mut self.assembly;
        let touches = |bond: &Bond| bond.chunks.contains(&(chunk as u32));
        let old_bonds: Vec<Bond> = bonds.iter().copied().filter(touches).collect();
        let Some(cut) = recut(&chunks[chunk], hit, &old_bonds) else { return Vec::new() };

        // The first takes the old chunk's place, so that no other index changes.
        let indices: Vec<usize> = std::iter::once(chunk).chain(chunks.len()..).take(cut.chunks.len()).collect();
        bonds.retain(|bond| !touches(bond));
        bonds.extend(cut.bonds.iter().copied().map(|mut bond| {
            bond.chunks = bond.chunks.map(|new| indices[new as usize] as u32);
            bond
        }));
        bonds.extend(cut.inherited.iter().map(|&InheritedBond { chunk: heir, mut bond, .. }| {
            bond.chunks =
                bond.chunks.map(|end| if end as usize == chunk { indices[heir as usize] as u32 } else { end });
            bond
        }));
        let was_anchored = ties.extract_if(.., |tie| tie.chunk as usize == chunk && tie.link.is_none()).count() > 0;
        for tie in ties.iter_mut().filter(|tie| tie.chunk as usize == chunk) {
            tie.chunk = indices[nearest_chunk(&cut.chunks, tie.face.centroid)] as u32;
        }
        chunks[chunk] = cut.chunks[0].clone();
        chunks.extend_from_slice(&cut.chunks[1..]);
        if was_anchored {
            self.assembly.anchor(indices.iter().copied(), anchors);
        }
        self.reshapings.push(Reshaping::Cut { chunk, hit: *hit });
        indices
    }

    /// Frees those of `chunks` whose centres are within `radius` of `point`, and the one under it.
    pub fn knock_out(&mut self, chunks: &[usize], point: Vec3, radius: f32) {
        let mut loose = vec![false; self.assembly.chunks.len()];
        for &chunk in chunks {
            loose[chunk] = self.assembly.chunks[chunk].mass_properties().center.distance(point) < radius;
        }
        loose[self.assembly.chunk_at(point)] = true;
        self.break_bonds(|bond| bond.chunks.iter().any(|&chunk| loose[chunk as usize]));
        self.break_ties(|tie| loose[tie.chunk as usize]);
    }
}
