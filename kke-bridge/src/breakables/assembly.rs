//! Chunks, and what holds them to each other and to the world.

use super::structure::LinkId;
use crate::stress::{Face, Slab, Spring};
use kke_core::{Aabb, Hull, Mat3, Result, Vec3, check};
use kke_fracture::{Bond, Chunk, Islands};
use std::sync::Arc;

/// What holds a chunk to something outside its piece.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Tie {
    pub chunk: u32,
    /// The joint to another piece of a structure, or `None` for an anchor, which never gives.
    pub link: Option<LinkId>,
    pub face: Face,
}

kke_core::store!(Tie { chunk, link, face });

impl Tie {
    /// An anchor through the chunk's middle, so wide that the chunk cannot move.
    fn anchor(index: usize, chunk: &Chunk) -> Self {
        let area = chunk.bounds().size().length_squared();
        let face = Face {
            centroid: chunk.mass_properties().center,
            normal: Vec3::NEG_Y,
            area,
            spread: Mat3::IDENTITY * area,
            strength: f32::INFINITY,
            fracture_energy: 0.0,
        };
        Self { chunk: index as u32, link: None, face }
    }
}

/// A set of chunks in their prop's space, with the bonds and ties that are still whole.
#[derive(Clone, Debug, Default)]
pub(crate) struct Assembly {
    pub chunks: Vec<Arc<Chunk>>,
    pub bonds: Vec<Bond>,
    pub ties: Vec<Tie>,
}

kke_core::store!(Assembly { chunks, bonds, ties } where Self::validate);

impl Assembly {
    fn validate(&self) -> Result<()> {
        check::not_empty("chunks", self.chunks.len())?;
        self.bonds.iter().try_for_each(|bond| bond.validate(self.chunks.len()))?;
        self.ties.iter().try_for_each(|tie| check::index("chunk", tie.chunk as usize, self.chunks.len()))
    }

    /// Anchors those of `candidates` that reach into one of the boxes.
    pub fn anchor(&mut self, candidates: impl Iterator<Item = usize>, boxes: &[Aabb]) {
        let reaches = |chunk: &Chunk| boxes.iter().any(|anchor| chunk.hulls().iter().any(|hull| touches(hull, anchor)));
        let held = candidates.map(|index| (index, &*self.chunks[index])).filter(|(_, chunk)| reaches(chunk));
        self.ties.extend(held.map(|(index, chunk)| Tie::anchor(index, chunk)));
    }

    /// Anchors the chunks that are picked and not anchored yet.
    pub fn anchor_where(&mut self, picks: impl Fn(usize, &Chunk) -> bool) {
        for (index, chunk) in self.chunks.iter().enumerate().filter(|&(index, chunk)| picks(index, chunk)) {
            let anchor = Tie::anchor(index, chunk);
            if !self.ties.contains(&anchor) {
                self.ties.push(anchor);
            }
        }
    }

    pub fn is_held(&self) -> bool {
        !self.ties.is_empty()
    }

    pub fn is_anchored(&self) -> bool {
        self.ties.iter().any(|tie| tie.link.is_none())
    }

    /// Whether anything is attached to the chunk.
    pub fn holds(&self, chunk: usize) -> bool {
        self.chunks.len() > 1 || self.ties.iter().any(|tie| tie.chunk as usize == chunk)
    }

    /// The chunk that is nearest to a point.
    pub fn chunk_at(&self, point: Vec3) -> usize {
        nearest_chunk(&self.chunks, point)
    }

    pub fn slab(&self, chunk: usize) -> Slab {
        let chunk = &self.chunks[chunk];
        // A box's inertia gives its diagonal whichever way it lies, which its bounds do not.
        let mass = chunk.mass_properties();
        let diagonal = (6.0 * kke_core::math::trace(mass.inertia) / mass.mass).sqrt();
        let length = diagonal.min(chunk.bounds().size().max_element()).max(chunk.thickness());
        Slab { material: *chunk.material(), thickness: chunk.thickness(), length, volume: chunk.volume() }
    }

    /// The bonds and then the ties, as springs between chunks.
    pub fn springs(&self) -> impl Iterator<Item = Spring> {
        let young = |chunk: u32| self.chunks[chunk as usize].material().young;
        let bonds = self.bonds.iter().map(move |bond| {
            let Bond { chunks: [from, to], area, centroid, normal, spread, strength, fracture_energy, .. } = *bond;
            let face = Face { centroid, normal, area, spread, strength, fracture_energy };
            Spring { from: from as usize, to: Some(to as usize), face, young: young(from).min(young(to)) }
        });
        let tie =
            move |tie: &Tie| Spring { from: tie.chunk as usize, to: None, face: tie.face, young: young(tie.chunk) };
        bonds.chain(self.ties.iter().map(tie))
    }

    /// Groups the chunks that hang together. Everything that is anchored counts as one group.
    pub fn islands(&self) -> Islands {
        let anchored = self.ties.iter().filter(|tie| tie.link.is_none()).map(|tie| tie.chunk);
        let through_the_ground = anchored.clone().zip(anchored.skip(1)).map(|(a, b)| [a, b]);
        let mut islands = Islands::default();
        islands.find(self.chunks.len(), self.bonds.iter().map(|bond| bond.chunks).chain(through_the_ground));
        islands
    }

    /// One assembly for each island.
    pub fn divide(self, islands: &Islands) -> Vec<Self> {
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
        for tie in self.ties {
            parts[label(tie.chunk)].ties.push(Tie { chunk: renumbered[tie.chunk as usize], ..tie });
        }
        parts
    }
}

pub(crate) fn nearest_chunk(chunks: &[Arc<Chunk>], point: Vec3) -> usize {
    let to_bounds = |chunk: &Chunk| chunk.bounds().nearest(point).distance(point);
    let to_hulls = |chunk: &Chunk| chunk.hulls().iter().map(|hull| outside(hull, point)).fold(f32::MAX, f32::min);
    // Starting from the nearest centre lets the bounds rule out most of the others.
    let to_center = |index: usize| chunks[index].mass_properties().center.distance_squared(point);
    let first = (0..chunks.len()).min_by(|&a, &b| to_center(a).total_cmp(&to_center(b))).unwrap_or(0);
    let distance = |chunk: &Chunk| to_hulls(chunk).max(to_bounds(chunk));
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

/// How far a point is beyond a hull's faces: never more than its distance, and negative inside.
fn outside(hull: &Hull, point: Vec3) -> f32 {
    hull.planes().iter().map(|plane| plane.distance(point)).fold(f32::MIN, f32::max)
}

/// Whether no face of either separates the two.
fn touches(hull: &Hull, bounds: &Aabb) -> bool {
    let (center, half) = (bounds.center(), bounds.size() * 0.5);
    hull.bounds().overlaps(bounds) && hull.planes().iter().all(|p| p.distance(center) <= p.normal.abs().dot(half))
}
