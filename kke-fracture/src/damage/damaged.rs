//! A bond graph while it is being broken.

use super::bond_graph::{BondGraph, ConnectionId, ExternalBond, nearest_chunk};
use super::load::Strike;
use super::plastic::{Dent, Fold};
use crate::bake::{Cut, recut_by};
use crate::{Blade, Bond, Bore, Chunk, Hit, InheritedBond, Islands, Puncture};
use kke_core::{Aabb, Result, Transform, Vec3, math};
use std::sync::Arc;

/// A change to the shape of a chunk, as it is stored to be repeated.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Reshaping {
    /// Of the chunk whose centre of mass is there.
    Cut(Vec3, Cut),
    Dent(Dent),
    Fold(Fold),
    Puncture(Puncture),
    Slice(Blade),
    /// Format 1 knew a chunk by its index, and a dent by the strike that made it.
    CutByIndex {
        chunk: usize,
        hit: Hit,
    },
    DentByStrike {
        chunk: usize,
        strike: Strike,
    },
}

/// A copy of a fragment's graph after [`apply`](super::apply), and what has given way in it.
#[derive(Clone, Debug)]
pub struct Damaged {
    pub(super) graph: BondGraph,
    pub(super) broken_bonds: Vec<Bond>,
    pub(super) broken_external: Vec<ExternalBond>,
    pub(super) reshapings: Vec<Reshaping>,
    pub(super) islands: Islands,
    /// The chunks that filled a hole.
    pub(super) plugs: Vec<usize>,
    pub(super) work: f32,
    pub(super) dent: f32,
}

impl Damaged {
    /// The chunks as they are now, with the bonds that still hold.
    pub fn graph(&self) -> &BondGraph {
        &self.graph
    }

    /// Which of those chunks hang together. Everything that is anchored counts as one island.
    pub fn islands(&self) -> &Islands {
        &self.islands
    }

    /// The bonds that have broken.
    pub fn broken_bonds(&self) -> &[Bond] {
        &self.broken_bonds
    }

    /// The connections to other fragments that have broken.
    pub fn broken_connections(&self) -> impl Iterator<Item = ConnectionId> {
        self.broken_external.iter().filter_map(|bond| bond.connection)
    }

    /// The work of opening the cracks, in joules.
    pub fn work(&self) -> f32 {
        self.work
    }

    /// How deep it was dented or how far it was bent, in metres.
    pub fn dent(&self) -> f32 {
        self.dent
    }

    /// Whether a chunk was cut or dented, so that the mesh and the collider are out of date.
    pub fn is_reshaped(&self) -> bool {
        !self.reshapings.is_empty()
    }

    /// Where its dents and folds have taken a place on the fragment that it came from.
    pub fn moved(&self, place: Transform) -> Transform {
        self.reshapings.iter().fold(place, |place, reshaping| match reshaping {
            Reshaping::Dent(dent) => Transform::new(dent.moved(place.position), place.rotation),
            Reshaping::Fold(fold) => {
                Transform::new(fold.moved(place.position), math::compose(fold.turn_at(place.position), place.rotation))
            }
            _ => place,
        })
    }

    /// Whether nothing has changed after all.
    pub fn is_intact(&self) -> bool {
        self.broken_bonds.is_empty() && self.broken_external.is_empty() && !self.is_reshaped()
    }

    pub(super) fn new(graph: BondGraph) -> Self {
        let (broken_bonds, broken_external, reshapings, islands, plugs) = Default::default();
        Self { graph, broken_bonds, broken_external, reshapings, islands, plugs, work: 0.0, dent: 0.0 }
    }

    pub(super) fn break_bonds(&mut self, mut gives: impl FnMut(&Bond) -> bool) {
        for bond in self.graph.bonds.extract_if(.., |bond| gives(bond)) {
            self.work += bond.area * bond.fracture_energy;
            self.broken_bonds.push(bond);
        }
    }

    /// Replaces a chunk by smaller ones that are still bonded, and returns their indices; none if it stays whole.
    pub(super) fn cut(&mut self, chunk: usize, how: &Cut, anchors: &[Aabb]) -> Vec<usize> {
        if let Cut::Bore(bore) = how
            && !straddles(&self.graph.chunks[chunk], bore)
        {
            self.bore_whole(chunk, bore);
            return Vec::new();
        }
        let BondGraph { chunks, bonds, external } = &mut self.graph;
        let touches = |bond: &Bond| bond.chunks.contains(&(chunk as u32));
        let old_bonds: Vec<Bond> = bonds.iter().copied().filter(touches).collect();
        let Some(cut) = recut_by(how, &chunks[chunk], &old_bonds) else { return Vec::new() };
        let (center, cracked_strength) =
            (chunks[chunk].mass_properties().center, chunks[chunk].fracture_model().cracked_strength);

        // The first takes the old chunk's place, so that no other index changes.
        let indices: Vec<usize> = std::iter::once(chunk).chain(chunks.len()..).take(cut.chunks.len()).collect();
        bonds.retain(|bond| !touches(bond));
        bonds.extend(cut.bonds.iter().copied().map(|mut bond| {
            bond.chunks = bond.chunks.map(|new| indices[new as usize] as u32);
            bond.strength *= cracked_strength;
            bond
        }));
        bonds.extend(cut.inherited.iter().map(|&InheritedBond { chunk: owner, mut bond, .. }| {
            bond.chunks =
                bond.chunks.map(|end| if end as usize == chunk { indices[owner as usize] as u32 } else { end });
            bond
        }));
        let was_anchored = external.extract_if(.., |bond| bond.chunk as usize == chunk && bond.is_anchor()).count() > 0;
        for bond in external.iter_mut().filter(|bond| bond.chunk as usize == chunk) {
            bond.chunk = indices[nearest_chunk(&cut.chunks, bond.face.centroid)] as u32;
        }
        chunks[chunk] = cut.chunks[0].clone();
        chunks.extend_from_slice(&cut.chunks[1..]);
        if was_anchored {
            self.graph.anchor(indices.iter().copied(), anchors);
        }
        if let Cut::Bore(_) = how {
            self.free_plugs(cut.plugs.iter().map(|&plug| indices[plug as usize]).collect());
            // A hole frees nothing else, even where no anchor's box says what held the chunk.
            let is_part = |index: usize| indices.contains(&index) && !self.plugs.contains(&index);
            if was_anchored && !self.graph.external.iter().any(|bond| is_part(bond.chunk as usize)) {
                self.graph.anchor_where(|index, _| is_part(index));
            }
        }
        self.reshapings.push(Reshaping::Cut(center, *how));
        indices
    }

    /// A chunk that is mostly in a hole is a plug, which is left to be freed.
    fn bore_whole(&mut self, chunk: usize, bore: &Bore) {
        let center = self.graph.chunks[chunk].mass_properties().center;
        if bore.holds(center) {
            self.plugs.push(chunk);
            self.reshapings.push(Reshaping::Cut(center, Cut::Bore(*bore)));
        }
    }

    /// Breaks whatever holds the marked chunks, but for their anchors.
    pub(super) fn loosen(&mut self, loose: &[bool]) {
        self.break_bonds(|bond| bond.chunks.iter().any(|&chunk| loose[chunk as usize]));
        for bond in self.graph.external.extract_if(.., |bond| !bond.is_anchor() && loose[bond.chunk as usize]) {
            self.work += bond.face.toughness();
            self.broken_external.push(bond);
        }
    }

    pub(super) fn dent_by(&mut self, dent: Dent) -> Result<()> {
        dent.validate()?;
        for chunk in self.graph.chunks.iter_mut().filter(|chunk| chunk.is_ductile()) {
            dent.of(chunk).into_iter().for_each(|dented| *chunk = Arc::new(dented));
        }
        self.dent = self.dent.max(dent.depth);
        self.reshapings.push(Reshaping::Dent(dent));
        Ok(())
    }

    pub(super) fn fold_by(&mut self, fold: Fold) -> Result<()> {
        fold.validate()?;
        for chunk in &mut self.graph.chunks {
            let corners = chunk.hulls().iter().flat_map(|hull| hull.vertices());
            let places = corners.chain(fold.hinges.iter().map(|hinge| &hinge.point));
            self.dent = places.map(|&place| fold.moved(place).distance(place)).fold(self.dent, f32::max);
            fold.of(chunk).into_iter().for_each(|bent| *chunk = Arc::new(bent));
        }
        for bond in &mut self.graph.bonds {
            let turn = fold.turn_at(bond.centroid);
            (bond.normal, bond.spread) = (math::rotate(turn, bond.normal), math::rotate_tensor(turn, bond.spread));
            bond.centroid = fold.moved(bond.centroid);
        }
        self.reshapings.push(Reshaping::Fold(fold));
        Ok(())
    }

    pub(super) fn puncture_by(&mut self, puncture: Puncture) -> Result<()> {
        puncture.validate()?;
        for chunk in &mut self.graph.chunks {
            puncture.of(chunk).into_iter().for_each(|holed| *chunk = Arc::new(holed));
        }
        self.reshapings.push(Reshaping::Puncture(puncture));
        Ok(())
    }

    /// Adds some plugs, and frees all.
    pub(super) fn free_plugs(&mut self, plugs: Vec<usize>) {
        self.plugs.extend(plugs);
        let mut is_plug = vec![false; self.graph.chunks.len()];
        self.plugs.iter().for_each(|&plug| is_plug[plug] = true);
        let is_plug = |chunk: u32| is_plug[chunk as usize];
        self.break_bonds(|bond| bond.chunks.into_iter().any(is_plug));
        self.broken_external.extend(self.graph.external.extract_if(.., |bond| is_plug(bond.chunk)));
    }
}

/// Whether a chunk is worth cutting at the rim of a hole: it is not small beside that, and reaches out of it.
fn straddles(chunk: &Chunk, bore: &Bore) -> bool {
    let mut corners = chunk.hulls().iter().flat_map(|hull| hull.vertices());
    chunk.bounds().size().max_element() > bore.radius && corners.any(|&corner| !bore.holds(corner))
}
