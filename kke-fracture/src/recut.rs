//! Cuts a chunk at the moment it is hit.

use crate::assembly::{Assembled, Assembly};
use crate::bake::{HULL_TOLERANCE, LUMP_REACH};
use crate::collider::{PIECE_CORNERS, piece_hulls};
use crate::cut::{Cutter, Diagram, radial, scatter};
use crate::geometry::{Bounds, Convex, DVec3, Patch, Plane, Solid, Surface, eigen, least, rectangle};
use crate::piece::Piece;
use crate::weigh::{self, Filling};
use crate::{Bond, Chunk, Pattern};
use kke_core::{Rng, StateHash, Vec3};
use std::sync::Arc;

/// A chunk shorter than this share of its prop, or than this many metres, breaks no further.
const SMALLEST: [f64; 2] = [0.06, 0.02];
/// Hits are rounded to this many steps along the chunk's longest side.
const HIT_STEPS: f64 = 512.0;
const MOST_PIECES: u32 = 256;

/// A blow that breaks a chunk, in the prop's space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// Where it lands, in metres.
    pub point: Vec3,
    /// Which way it goes.
    pub direction: Vec3,
    /// The load over what just breaks the chunk: 1 by default, and more gives finer pieces.
    pub severity: f32,
    /// Chooses the cracks.
    pub seed: u64,
    /// Asks for about this many pieces, from 2 to 256, whatever the severity.
    pub pieces: Option<u32>,
}

kke_core::store!(Hit { point, direction, severity, seed, pieces });

impl Hit {
    /// A blow that just breaks what it hits.
    pub fn new(point: impl Into<Vec3>, direction: impl Into<Vec3>) -> Self {
        Self { point: point.into(), direction: direction.into(), severity: 1.0, seed: 0, pieces: None }
    }

    kke_core::setters! {
        with_severity => severity: f32,
        with_seed => seed: u64,
        with_pieces => pieces: u32 as Some,
    }
}

/// What a chunk breaks into.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Recut {
    /// At least two pieces, which together weigh what the chunk did.
    pub chunks: Vec<Arc<Chunk>>,
    /// The bonds among them: one connected graph.
    pub bonds: Vec<Bond>,
    /// The old bonds, shared out among the pieces, in their order.
    pub inherited: Vec<InheritedBond>,
}

/// The share of an old bond that falls to a new piece.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct InheritedBond {
    /// The index of the old bond among those given.
    pub old: u32,
    /// The index of the piece in [`Recut::chunks`].
    pub chunk: u32,
    /// The smaller face. Its `chunks` and its `normal` are still the old bond's.
    pub bond: Bond,
}

impl Chunk {
    /// Whether it is brittle, and large enough to break further.
    pub fn can_recut(&self) -> bool {
        let length = f64::from(self.bounds.size().max_element());
        let is_large = self.is_whole || length > (SMALLEST[0] * self.substance.prop_size).max(SMALLEST[1]);
        self.substance.pattern != Pattern::Uncut && is_large
    }
}

/// Breaks a chunk by its own pattern: glass along rays from the hit, the others into cells that crowd around it.
///
/// `bonds` are those that hold the chunk. The result depends only on the chunk, the seed and the
/// rounded hit. It is none unless the chunk [can break](Chunk::can_recut) and the hit is finite.
///
/// ```
/// use kke_fracture::{BakeOptions, Hit, Kind, bake, recut};
///
/// let pane = bake(&kke_core::TriMesh::cuboid([0.5, 0.5, 0.003])?, &BakeOptions::new(Kind::Glass))?;
/// let hit = Hit::new([0.2, 0.1, 0.0], [0.0, 0.0, -1.0]).with_severity(4.0);
/// assert!(recut(&pane.chunks()[0], &hit, &[]).is_some_and(|shards| shards.chunks.len() > 40));
/// # Ok::<(), kke_fracture::BakeError>(())
/// ```
pub fn recut(chunk: &Chunk, hit: &Hit, bonds: &[Bond]) -> Option<Recut> {
    if !(chunk.can_recut() && hit.point.is_finite() && hit.direction.is_finite()) || hit.severity.is_nan() {
        return None;
    }
    let (solid, substance, mut cutter) = (chunk.solid(), &chunk.substance, Cutter::default());
    let (diagram, mut rng) = diagram(chunk, &solid, hit);
    let volume = solid.volume();
    let cell_size = libm::cbrt(volume / diagram.len() as f64).max(0.2 * solid.bounds().longest());
    let cut =
        cutter.cut(&solid, &diagram, LUMP_REACH * substance.prop_size, &substance.relief(&solid, cell_size), &mut rng);

    let share = f64::from(chunk.mass.mass) / f64::from(substance.material.density) / volume;
    let places: Vec<_> = cut.lumps.iter().map(|lump| (lump.cell as usize, lump.solid.bounds())).collect();
    let pieces = cut.lumps.into_iter().map(|lump| {
        let hulls =
            piece_hulls(&lump.solid, lump.solid.volume(), HULL_TOLERANCE * substance.prop_size, &mut cutter.carver);
        let mut fence = cut.walls[lump.cell as usize].clone();
        let is_near = |wall: &&Plane| hulls.iter().any(|hull| hull.span(wall).1 > -1e-3 * cell_size);
        let inherited = fence.len();
        fence.extend(chunk.fence.iter().filter(is_near));
        let hulls: Vec<_> = hulls.into_iter().filter_map(|hull| fenced(hull, &fence[inherited..])).collect();
        let moments = weigh::moments(&lump.form, |_| Filling::Solid { share });
        Piece::new(lump.form, moments, substance, fence).with_hulls(hulls, [0, lump.cell])
    });
    let mut assembly = Assembly::default();
    assembly.add_part(pieces.collect(), &cut.cracks, |_| share.min(1.0));
    assembly.join_parts(substance.prop_size);
    let Assembled { chunks, bonds: inner, chunk_of_piece } = assembly.finish(&chunk.mesh).ok()??;
    let heirs = Heirs { walls: &cut.walls, places: &places, chunk_of_piece: &chunk_of_piece };
    let inherited = bonds.iter().zip(0..).flat_map(|(bond, old)| heirs.share_out(bond, old)).collect();
    let adopt = |piece: Chunk| Arc::new(Chunk { cluster: chunk.cluster, is_whole: false, ..piece });
    (chunks.len() >= 2).then(|| Recut { chunks: chunks.into_iter().map(adopt).collect(), bonds: inner, inherited })
}

impl Chunk {
    fn solid(&self) -> Solid {
        let count = self.point_of_vertex.iter().max().map_or(0, |&last| last as usize + 1);
        let mut solid = Solid { points: vec![DVec3::ZERO; count], ..Solid::default() };
        for (&point, position) in self.point_of_vertex.iter().zip(self.mesh.positions()) {
            solid.points[point as usize] = position.as_dvec3();
        }
        for (triangle, index) in self.mesh.triangles().iter().zip(0..) {
            let shell = self.shell_starts.partition_point(|&start| start <= index) as u32;
            solid.push_triangle(
                triangle.map(|vertex| self.point_of_vertex[vertex as usize]),
                Surface::Skin(index),
                shell,
            );
        }
        solid
    }
}

fn diagram(chunk: &Chunk, solid: &Solid, hit: &Hit) -> (Diagram, Rng) {
    let bounds = solid.bounds();
    let step = bounds.longest() / HIT_STEPS;
    let steps = ((hit.point.as_dvec3().clamp(bounds.min, bounds.max) - bounds.min) / step + 0.5).as_uvec3();
    let mut hash = StateHash::default();
    hash.bits(hit.seed);
    steps.to_array().into_iter().for_each(|step| hash.word(step));
    let mut rng = Rng::new(hash.finish());
    // Off the grid, so that no crack runs exactly through a corner of the mesh.
    let point = bounds.min + (steps.as_dvec3() + 0.25 * rng.in_cube().as_dvec3()) * step;

    let is_radial = chunk.substance.pattern == Pattern::Radial;
    let (fewest, most) = match (chunk.is_whole, is_radial) {
        (true, true) => (30.0, 96.0),
        (false, true) => (4.0, 21.0),
        (_, false) => (3.0, 16.0),
    };
    let by_severity = (fewest * f64::from(hit.severity).max(1.0).sqrt()).min(most) as u32;
    let count = hit.pieces.unwrap_or(by_severity).clamp(2, MOST_PIECES) as usize;
    let [(thin, normal), (wide, _), _] = eigen(solid.moments().spread());
    let diagram = if is_radial && count >= 5 {
        let is_flat = thin < 0.04 * wide;
        let direction = (hit.direction.as_dvec3().normalize_or_zero() * 16.0).round().normalize_or(normal);
        let inwards = (chunk.mass.center.as_dvec3() - point).normalize_or(direction);
        let axis =
            if is_flat { normal } else { (direction * direction.dot(inwards).signum() + inwards).normalize_or(normal) };
        radial(solid, point, axis, is_flat, count, &mut rng)
    } else {
        scatter(solid, count, chunk.substance.stretch(), Some(point), &mut rng)
    };
    (diagram, rng)
}

/// A hull without what rough faces add beyond the flat cracks.
fn fenced(hull: Convex, fence: &[Plane]) -> Option<Convex> {
    let slack = 1e-4 * hull.bounds.longest().min(1.0);
    fence.iter().try_fold(
        hull,
        |hull, wall| if hull.span(wall).1 > slack { hull.clipped(wall, PIECE_CORNERS) } else { Some(hull) },
    )
}

/// The new pieces, as those who inherit the old bonds.
struct Heirs<'a> {
    walls: &'a [Vec<Plane>],
    /// The cell and the bounds of each piece.
    places: &'a [(usize, Bounds)],
    chunk_of_piece: &'a [u32],
}

impl Heirs<'_> {
    /// Takes the bond for the rectangle with its spread, and gives each cell its part of that.
    fn share_out(&self, bond: &Bond, old: u32) -> Vec<InheritedBond> {
        let [_, (wide, up), (long, across)] = eigen(bond.spread.as_dmat3());
        let (center, normal) = (bond.centroid.as_dvec3(), across.cross(up));
        let corners = rectangle(center, across * (3.0 * long).sqrt(), up * (3.0 * wide).sqrt());
        let (mut shares, mut outline, mut scratch) = (Vec::<(u32, Patch)>::new(), Vec::new(), Vec::new());
        let (extent, least_area) =
            (Bounds::of(corners), 0.01 * Patch::of_loop(normal, &corners).area() / self.walls.len() as f64);
        let heir = |pieces: std::ops::Range<usize>, point: DVec3| {
            least(pieces, |&piece| self.places[piece].1.distance(point)).map_or(0, |piece| self.chunk_of_piece[piece])
        };
        let (margin, mut start) = (0.05 * extent.longest(), 0);
        for pieces in self.places.chunk_by(|a, b| a.0 == b.0) {
            start += pieces.len();
            if pieces.iter().all(|piece| piece.1.gap(&extent) > margin) {
                continue;
            }
            outline.clear();
            outline.extend(corners);
            self.walls[pieces[0].0].iter().for_each(|wall| wall.clip_loop(&mut outline, &mut scratch));
            let patch = Patch::of_loop(normal, &outline);
            if patch.area() > least_area {
                let chunk = heir(start - pieces.len()..start, patch.moments.centroid());
                match shares.iter_mut().find(|share| share.0 == chunk) {
                    Some(share) => share.1.add(&patch),
                    None => shares.push((chunk, patch)),
                }
            }
        }
        if shares.is_empty() {
            return vec![InheritedBond { old, chunk: heir(0..self.places.len(), center), bond: *bond }];
        }
        let total: f64 = shares.iter().map(|share| share.1.area()).sum();
        let inherit = |(chunk, patch): (u32, Patch)| {
            let Bond { centroid, spread, .. } = Bond::of_patch(&patch, normal);
            InheritedBond {
                old,
                chunk,
                bond: Bond { area: bond.area * (patch.area() / total) as f32, centroid, spread, ..*bond },
            }
        };
        shares.into_iter().map(inherit).collect()
    }
}
