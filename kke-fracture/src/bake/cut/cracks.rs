//! Finds the two sides of each crack.

use super::lumps::Lump;
use crate::geometry::{Bounds, DVec3, Edge, Face, FaceOrigin, NONE, Patch, Plane, Solid, least};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// Cells compute the points that they share separately, and agree to far better than this share of the solid's size.
const AGREEMENT: f64 = 1e-9;

/// The face between two lumps.
pub(crate) struct Crack {
    pub lumps: [u32; 2],
    pub shell: u32,
    pub patch: Patch,
}

/// All lumps as one solid, in which the two sides of a crack have the same points.
pub(super) struct Complex {
    pub solid: Solid,
    /// The faces of each lump.
    pub faces_of: Vec<Range<usize>>,
    pub lump_of: Vec<u32>,
    /// For each face, the one that is its exact other side, if any.
    pub twins: Vec<u32>,
    /// Per face, as long as its area.
    pub areas: Vec<DVec3>,
}

impl Complex {
    pub fn new(lumps: &[Lump], bounds: Bounds) -> Self {
        let (mut solid, mut faces_of, mut lump_of) = (Solid::default(), Vec::with_capacity(lumps.len()), Vec::new());
        let total = |count: fn(&Solid) -> usize| lumps.iter().map(|lump| count(&lump.solid)).sum::<usize>();
        let points = total(|solid| solid.points.len());
        solid.points.reserve(points);
        solid.edges.reserve(total(|solid| solid.edges.len()));
        solid.faces.reserve(total(|solid| solid.faces.len()));
        lump_of.reserve(solid.faces.capacity());
        let scale = 1.0 / (AGREEMENT * bounds.longest());
        let mut by_place = FxHashMap::with_capacity_and_hasher(points / 2, Default::default());
        let (mut renamed, mut last_user) = (Vec::new(), Vec::with_capacity(points));
        for (lump, index) in lumps.iter().map(|lump| &lump.solid).zip(0..) {
            renamed.clear();
            renamed.resize(lump.points.len(), NONE);
            let is_crack = |face: &&Face| matches!(face.surface, FaceOrigin::Crack(_));
            for face in lump.faces.iter().filter(is_crack) {
                for &Edge { from, .. } in lump.edges_of(face) {
                    if renamed[from as usize] == NONE {
                        let place = ((lump.point(from) - bounds.min) * scale + 7.371).as_uvec3().to_array();
                        let fresh = solid.points.len() as u32;
                        let mut point = *by_place.entry((place, face.shell)).or_insert(fresh);
                        // Points of one lump stay apart even where they coincide, or its loops would pinch.
                        if point == fresh || last_user[point as usize] == index {
                            point = fresh;
                            solid.points.push(lump.point(from));
                            last_user.push(index);
                        }
                        (renamed[from as usize], last_user[point as usize]) = (point, index);
                    }
                }
            }
            for (name, &point) in renamed.iter_mut().zip(&lump.points).filter(|(name, _)| **name == NONE) {
                *name = solid.points.len() as u32;
                solid.points.push(point);
                last_user.push(index);
            }
            for face in &lump.faces {
                let rename = |edge: &Edge| Edge::new(renamed[edge.from as usize], renamed[edge.to as usize]);
                solid.edges.extend(lump.edges_of(face).iter().map(rename));
                solid.end_face(face.surface, face.shell);
            }
            faces_of.push(lump_of.len()..solid.faces.len());
            lump_of.resize(solid.faces.len(), index);
        }
        let areas = solid.faces.iter().map(|face| solid.area_vector(face)).collect();
        Self { twins: twins(&solid), solid, faces_of, lump_of, areas }
    }

    /// Every face between two lumps. `walls` are those of each cell.
    pub fn cracks(&self, lumps: &[Lump], walls: &[Vec<Plane>]) -> Vec<Crack> {
        let (mut cracks, mut unmatched) = (Vec::new(), Vec::new());
        for (index, face) in self.solid.faces.iter().enumerate() {
            match (face.surface, self.twins[index]) {
                (FaceOrigin::Crack(key), NONE) => unmatched.push((key / 2, face.shell, key % 2, index)),
                (FaceOrigin::Crack(key), twin) if key % 2 == 0 => cracks.push(Crack {
                    lumps: [self.lump_of[index], self.lump_of[twin as usize]],
                    shell: face.shell,
                    patch: Patch::new(self.areas[index].normalize_or_zero(), self.solid.fan(face)),
                }),
                _ => {}
            }
        }
        // Where walls end on other walls, a face has several neighbours: it is shared out by their cells.
        unmatched.sort_unstable();
        let cell_of = |face: usize| lumps[self.lump_of[face] as usize].cell;
        for on_wall in unmatched.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            let (fronts, backs) = on_wall.split_at(on_wall.partition_point(|face| face.2 == 0));
            for &(_, shell, _, front) in fronts {
                for neighbours in backs.chunk_by(|a, b| cell_of(a.3) == cell_of(b.3)) {
                    let Some(patch) = self.share(front, &walls[cell_of(neighbours[0].3) as usize]) else { continue };
                    let distance = |back: &usize| self.bounds(*back).distance(patch.moments.centroid());
                    let back = least(neighbours.iter().map(|back| back.3), distance).unwrap_or(front);
                    cracks.push(Crack { lumps: [self.lump_of[front], self.lump_of[back]], shell, patch });
                }
            }
        }
        cracks
    }

    pub fn bounds(&self, face: usize) -> Bounds {
        Bounds::of(self.solid.edges_of(&self.solid.faces[face]).iter().map(|edge| self.solid.point(edge.from)))
    }

    /// The part of a face that borders on a cell.
    fn share(&self, face: usize, walls: &[Plane]) -> Option<Patch> {
        let normal = self.areas[face].try_normalize()?;
        let edges = self.solid.edges_of(&self.solid.faces[face]);
        let across = || walls.iter().filter(|wall| wall.normal.dot(normal) > -1.0 + 1e-9);
        if across().any(|wall| edges.iter().all(|edge| wall.distance(self.solid.point(edge.from)) >= 0.0)) {
            return None;
        }
        let mut patch = Patch::of_loop(normal, &[self.solid.point(edges[0].from); 3]);
        let (mut outline, mut scratch) = (Vec::with_capacity(12), Vec::with_capacity(12));
        for ring in edges.chunk_by(|a, b| a.to == b.from) {
            outline.clear();
            outline.extend(ring.iter().map(|edge| self.solid.point(edge.from)));
            across().for_each(|wall| wall.clip_loop(&mut outline, &mut scratch));
            if outline.len() >= 3 {
                patch.add(&Patch::of_loop(normal, &outline));
            }
        }
        (patch.area() > 1e-6 * self.areas[face].length()).then_some(patch)
    }
}

fn twins(solid: &Solid) -> Vec<u32> {
    let mut twins = vec![NONE; solid.faces.len()];
    let mut waiting = FxHashMap::default();
    for (face, index) in solid.faces.iter().zip(0..) {
        let FaceOrigin::Crack(key) = face.surface else { continue };
        // The other side has the same edges backwards, so both sum to the same fingerprint.
        let fingerprint = solid.edges_of(face).iter().fold(0u64, |sum, edge| {
            let (from, to) = if key % 2 == 0 { (edge.from, edge.to) } else { (edge.to, edge.from) };
            let mixed = (u64::from(from) << 32 | u64::from(to)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            sum.wrapping_add((mixed ^ (mixed >> 29)).wrapping_mul(0xbf58_476d_1ce4_e5b9))
        });
        if let Some(other) = waiting.insert((key / 2, fingerprint), index) {
            (twins[index as usize], twins[other as usize]) = (other, index);
        }
    }
    twins
}
