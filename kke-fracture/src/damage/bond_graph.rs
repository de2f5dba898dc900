//! Chunks, and what holds them to each other and to the world.

use super::stress::{Face, Slab, Spring};
use crate::{Bond, Chunk, Islands};
use kke_core::{Aabb, Hull, Vec3};
use std::sync::Arc;

kke_core::handle!(
    /// Names the connection between two chunks of different fragments, as in a wall of separate blocks.
    ConnectionId,
    "connection"
);

/// What holds a chunk to something outside its fragment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ExternalBond {
    /// The chunk's index.
    pub chunk: u32,
    /// The connection to another fragment, or `None` for an anchor, which no load breaks.
    pub connection: Option<ConnectionId>,
    /// Its normal points out of the chunk.
    pub face: Face,
}

impl ExternalBond {
    /// Whether it holds the chunk to the ground.
    pub fn is_anchor(&self) -> bool {
        self.connection.is_none()
    }

    /// An anchor through the chunk's middle, so wide that the chunk cannot move.
    fn anchor(index: usize, chunk: &Chunk) -> Self {
        let face = Face::unbreakable(chunk.mass_properties().center, chunk.bounds().size().length_squared());
        Self { chunk: index as u32, connection: None, face }
    }
}

/// Chunks in their prop's space, with the bonds that are still whole.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BondGraph {
    /// The nodes.
    pub chunks: Vec<Arc<Chunk>>,
    /// The bonds between them.
    pub bonds: Vec<Bond>,
    /// Their bonds to the ground and to other fragments.
    pub external: Vec<ExternalBond>,
}

impl BondGraph {
    /// Anchors those of `candidates` that reach into one of the boxes.
    pub(super) fn anchor(&mut self, candidates: impl Iterator<Item = usize>, boxes: &[Aabb]) {
        let reaches = |chunk: &Chunk| boxes.iter().any(|anchor| chunk.hulls().iter().any(|hull| touches(hull, anchor)));
        let held = candidates.map(|index| (index, &*self.chunks[index])).filter(|(_, chunk)| reaches(chunk));
        self.external.extend(held.map(|(index, chunk)| ExternalBond::anchor(index, chunk)));
    }

    /// Anchors the chunks that are picked and not anchored yet.
    pub fn anchor_where(&mut self, picks: impl Fn(usize, &Chunk) -> bool) {
        for (index, chunk) in self.chunks.iter().enumerate().filter(|&(index, chunk)| picks(index, chunk)) {
            let anchor = ExternalBond::anchor(index, chunk);
            if !self.external.contains(&anchor) {
                self.external.push(anchor);
            }
        }
    }

    /// Whether anything outside holds it.
    pub fn is_held(&self) -> bool {
        !self.external.is_empty()
    }

    /// Whether the ground holds it.
    pub fn is_anchored(&self) -> bool {
        self.external.iter().any(ExternalBond::is_anchor)
    }

    /// Whether anything is attached to the chunk.
    pub(super) fn holds(&self, chunk: usize) -> bool {
        self.chunks.len() > 1 || self.external.iter().any(|bond| bond.chunk as usize == chunk)
    }

    /// The chunk that is nearest to a point.
    pub fn chunk_at(&self, point: Vec3) -> usize {
        nearest_chunk(&self.chunks, point)
    }

    /// The chunks that are cut at the hit, and of which no other chunk is a shard.
    pub(super) fn uncut_panes(&self) -> impl Iterator<Item = usize> {
        let is_pane = |chunk: u32| self.chunks[chunk as usize].fracture_model().is_cut_at_the_hit;
        let has_sibling = move |chunk: u32| {
            self.bonds.iter().any(|bond| bond.chunks.contains(&chunk) && bond.chunks.into_iter().all(is_pane))
        };
        (0..self.chunks.len()).filter(move |&chunk| is_pane(chunk as u32) && !has_sibling(chunk as u32))
    }

    pub(super) fn slab(&self, chunk: usize) -> Slab {
        let chunk = &self.chunks[chunk];
        // A box's inertia gives its diagonal whichever way it lies, which its bounds do not.
        let mass = chunk.mass_properties();
        let diagonal = (6.0 * kke_core::math::trace(mass.inertia) / mass.mass).sqrt();
        let length = diagonal.min(chunk.bounds().size().max_element()).max(chunk.thickness());
        Slab {
            material: *chunk.material(),
            model: chunk.fracture_model(),
            has_grain: chunk.grain().is_some(),
            thickness: chunk.thickness(),
            length,
            volume: chunk.volume(),
        }
    }

    /// The bonds and then the external bonds, as springs between chunks.
    pub(super) fn springs(&self) -> impl Iterator<Item = Spring> {
        self.bonds.iter().map(|bond| self.spring_of(bond)).chain(self.external_springs())
    }

    pub(super) fn spring_of(&self, bond: &Bond) -> Spring {
        let Bond { chunks: [from, to], area, centroid, normal, spread, strength, fracture_energy, .. } = *bond;
        let spring = self.spring_from(from, Face { centroid, normal, area, spread, strength, fracture_energy });
        Spring { to: Some(to as usize), young: spring.young.min(self.chunks[to as usize].material().young), ..spring }
    }

    pub(super) fn external_springs(&self) -> impl Iterator<Item = Spring> {
        self.external.iter().map(|bond| self.spring_from(bond.chunk, bond.face))
    }

    /// To the ground.
    fn spring_from(&self, chunk: u32, face: Face) -> Spring {
        let (from, chunk) = (chunk as usize, &self.chunks[chunk as usize]);
        Spring { from, to: None, face, young: chunk.material().young, envelope: chunk.fracture_model().envelope }
    }

    /// Groups the chunks that hang together. Everything that is anchored counts as one group.
    pub(super) fn islands(&self) -> Islands {
        let anchored = self.external.iter().filter(|bond| bond.is_anchor()).map(|bond| bond.chunk);
        let through_the_ground = anchored.clone().zip(anchored.skip(1)).map(|(a, b)| [a, b]);
        let mut islands = Islands::default();
        islands.find(self.chunks.len(), self.bonds.iter().map(|bond| bond.chunks).chain(through_the_ground));
        islands
    }

    /// One graph for each island.
    pub(super) fn divide(self, islands: &Islands) -> Vec<Self> {
        let mut parts = vec![Self::default(); islands.count()];
        let label = |chunk: u32| islands.labels()[chunk as usize] as usize;
        let mut renumbered = Vec::with_capacity(self.chunks.len());
        for (chunk, index) in self.chunks.into_iter().zip(0..) {
            let part = &mut parts[label(index)];
            renumbered.push(part.chunks.len() as u32);
            part.chunks.push(chunk);
        }
        for mut bond in self.bonds {
            let part = label(bond.chunks[0]);
            bond.chunks = bond.chunks.map(|chunk| renumbered[chunk as usize]);
            parts[part].bonds.push(bond);
        }
        for bond in self.external {
            parts[label(bond.chunk)].external.push(ExternalBond { chunk: renumbered[bond.chunk as usize], ..bond });
        }
        parts
    }
}

/// The index of the chunk whose hulls are nearest to a point; 0 if there is none.
pub fn nearest_chunk(chunks: &[Arc<Chunk>], point: Vec3) -> usize {
    let to_bounds = |chunk: &Chunk| chunk.bounds().nearest(point).distance(point);
    // Starting from the nearest centre lets the bounds rule out most of the others.
    let to_center = |index: usize| chunks[index].mass_properties().center.distance_squared(point);
    let first = (0..chunks.len()).min_by(|&a, &b| to_center(a).total_cmp(&to_center(b))).unwrap_or(0);
    let distance = |chunk: &Chunk| chunk.distance_to(point);
    let mut nearest = (first, if chunks.len() > 1 { distance(&chunks[first]) } else { 0.0 });
    for (index, chunk) in chunks.iter().enumerate() {
        if to_bounds(chunk) < nearest.1 {
            let distance = distance(chunk);
            if distance < nearest.1 {
                nearest = (index, distance);
            }
        }
    }
    nearest.0
}

/// Whether no face of either separates the two.
fn touches(hull: &Hull, bounds: &Aabb) -> bool {
    let (center, half) = (bounds.center(), bounds.size() * 0.5);
    hull.bounds().overlaps(bounds) && hull.planes().iter().all(|p| p.distance(center) <= p.normal.abs().dot(half))
}
