//! Cuts a chunk at the moment it is hit.

use crate::bake::assembly::{Assembled, Assembly};
use crate::bake::collider::{HULL_TOLERANCE, PIECE_CORNERS, piece_hulls};
use crate::bake::crack_patterns::{Cut, Hit, PatternRevision};
use crate::bake::cut::{Cutter, LUMP_REACH, Relief};
use crate::bake::piece::Piece;
use crate::bake::weigh::{self, Filling};
use crate::geometry::{Bounds, Carver, Convex, DVec3, FaceOrigin, Patch, Plane, Solid, least};
use crate::{Bond, Chunk};
use kke_core::parallel;
use smallvec::SmallVec;
use std::sync::Arc;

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
    /// The pieces that fill a hole.
    pub(crate) plugs: Vec<u32>,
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
    if chunk.can_recut() { recut_by(&Cut::Around(*hit, PatternRevision::NEWEST), chunk, bonds) } else { None }
}

/// The same for any cut, and however small the chunk is.
pub(crate) fn recut_by(how: &Cut, chunk: &Chunk, bonds: &[Bond]) -> Option<Recut> {
    if !how.is_finite() {
        return None;
    }
    let (solid, substance, mut cutter) = (solid_of(chunk)?, &chunk.substance, Cutter::default());
    let (diagram, mut rng) = how.diagram(chunk, &solid);
    let volume = solid.volume();
    let cell_size = libm::cbrt(volume / diagram.len() as f64).max(0.2 * solid.bounds().longest());
    // The cracks around a hole must not show.
    let relief = if matches!(how, Cut::Bore(_)) { Relief::FLAT } else { Relief::of(substance, &solid, cell_size) };
    let mut cut = cutter.cut(&solid, &diagram, LUMP_REACH * substance.prop_size, &relief, &mut rng);
    let kept_cells = if matches!(how, Cut::Bore(_)) { diagram.len() / 2 } else { diagram.len() };
    let kept = cut.lumps.partition_point(|lump| (lump.cell as usize) < kept_cells);
    if kept_cells < diagram.len() && kept == cut.lumps.len() {
        return None;
    }
    cut.cracks.retain(|crack| crack.lumps.iter().all(|&lump| (lump as usize) < kept));

    let share = f64::from(chunk.mass.mass) / f64::from(substance.material.density) / volume;
    let sheet = (share < 0.8 && substance.pattern == crate::Pattern::Uncut).then_some(f64::from(chunk.thickness));
    let places: Vec<_> = cut.lumps.iter().map(|lump| (lump.cell as usize, lump.solid.bounds())).collect();
    let hulls = parallel::map(&cut.lumps, 8, |lump| hulls_of_part(chunk, &lump.solid, 1e-3 * cell_size));
    let pieces = cut.lumps.into_iter().zip(hulls).map(|(lump, (hulls, inherited))| {
        let crack_planes = [&cut.walls[lump.cell as usize][..], &inherited].concat();
        let moments = weigh::moments(&lump.form, |_| Filling::Solid { share });
        Piece { sheet, ..Piece::new(lump.form, moments, substance, crack_planes) }.with_hulls(hulls, [0, lump.cell])
    });
    let mut pieces: Vec<_> = pieces.collect();
    // What fills a hole is a part of its own, or it would be taken for crumbs and stuck to the rim.
    let plugs = pieces.split_off(kept);
    let mut assembly = Assembly::default();
    assembly.add_part(pieces, &cut.cracks, |_| share.min(1.0));
    assembly.add_part(plugs, &[], |_| 1.0);
    assembly.join_parts(substance.prop_size);
    let Assembled { chunks, bonds: inner, chunk_of_piece } = assembly.finish(&chunk.mesh).ok()??;
    let shares = BondShares { walls: &cut.walls, places: &places, chunk_of_piece: &chunk_of_piece };
    let inherited = bonds.iter().zip(0..).flat_map(|(bond, old)| shares.share_out(bond, old)).collect();
    let (rim, in_hole) = chunk_of_piece.split_at(kept);
    // A plug may have taken in a crumb of the rim, or the rim one of a plug.
    let is_in_hole = |at: u32| matches!(how, Cut::Bore(bore) if bore.holds(chunks[at as usize].mass.center));
    let plugs = in_hole.iter().copied().filter(|plug| !rim.contains(plug) || is_in_hole(*plug)).collect();
    let adopt = |piece| {
        Arc::new(Chunk {
            cluster: chunk.cluster,
            is_whole: false,
            plastic: chunk.plastic.clone(),
            notch: chunk.notch,
            ..piece
        })
    };
    (chunks.len() >= 2).then(|| Recut {
        chunks: chunks.into_iter().map(adopt).collect(),
        bonds: inner,
        inherited,
        plugs,
    })
}

/// None if its surface is open, which only a damaged file can make it. Such a chunk is never cut.
pub(super) fn solid_of(chunk: &Chunk) -> Option<Solid> {
    let count = chunk.point_of_vertex.iter().max().map_or(0, |&last| last as usize + 1);
    let mut solid = Solid { points: vec![DVec3::ZERO; count], ..Solid::default() };
    solid.faces.reserve(chunk.mesh.triangles().len());
    solid.edges.reserve(3 * chunk.mesh.triangles().len());
    for (&point, position) in chunk.point_of_vertex.iter().zip(chunk.mesh.positions()) {
        solid.points[point as usize] = position.as_dvec3();
    }
    let point = |vertex: u32| chunk.point_of_vertex[vertex as usize];
    for (&[a, b, c], index) in chunk.mesh.triangles().iter().zip(0..) {
        let shell = chunk.shell_starts.partition_point(|&start| start <= index) as u32;
        solid.push_triangle([point(a), point(b), point(c)], FaceOrigin::Skin(index), shell);
    }
    solid.is_closed().then_some(solid)
}

/// The hulls of a part of a chunk, without what its rough faces add beyond the chunk's flat cracks; and those of the
/// cracks that come within `reach` of it.
pub(super) fn hulls_of_part(chunk: &Chunk, part: &Solid, reach: f64) -> (SmallVec<[Convex; 2]>, Vec<Plane>) {
    let (mut carver, mut near, slack) = (Carver::default(), Vec::new(), slack(&part.bounds()));
    for wall in &chunk.crack_planes {
        let heights = carver.rest(part).points.iter().map(|&point| wall.distance(point));
        let highest = heights.fold(f64::MIN, |highest, height| if height > highest { height } else { highest });
        near.extend((highest > -reach).then_some(*wall));
        if highest > slack {
            carver.clip(part, wall, FaceOrigin::Lining);
        }
    }
    let (inside, tolerance) = (carver.rest(part), HULL_TOLERANCE * chunk.substance.prop_size);
    (piece_hulls(inside, inside.volume(), tolerance, &mut Carver::default()), near)
}

/// How far a hull may pass a crack, in metres.
fn slack(bounds: &Bounds) -> f64 {
    1e-4 * bounds.longest().min(1.0)
}

/// A hull without what rough faces add beyond the flat cracks.
pub(super) fn within_cracks(hull: Convex, crack_planes: &[Plane]) -> Option<Convex> {
    let slack = slack(&hull.bounds);
    crack_planes.iter().try_fold(hull, |hull, wall| {
        if hull.span(wall).1 > slack { hull.clipped(wall, PIECE_CORNERS) } else { Some(hull) }
    })
}

/// The new pieces, among which the old bonds are shared out.
struct BondShares<'a> {
    walls: &'a [Vec<Plane>],
    /// The cell and the bounds of each piece.
    places: &'a [(usize, Bounds)],
    chunk_of_piece: &'a [u32],
}

impl BondShares<'_> {
    /// Takes the bond for the rectangle with its spread, and gives each cell its part of that.
    fn share_out(&self, bond: &Bond, old: u32) -> Vec<InheritedBond> {
        let ((normal, corners), center) = (bond.rectangle(), bond.centroid.as_dvec3());
        let (mut shares, mut outline, mut scratch) = (Vec::<(u32, Patch)>::new(), Vec::new(), Vec::new());
        let (extent, least_area) =
            (Bounds::of(corners), 0.01 * Patch::of_loop(normal, &corners).area() / self.walls.len() as f64);
        let owner = |pieces: std::ops::Range<usize>, point: DVec3| {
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
                let chunk = owner(start - pieces.len()..start, patch.moments.centroid());
                match shares.iter_mut().find(|share| share.0 == chunk) {
                    Some(share) => share.1.add(&patch),
                    None => shares.push((chunk, patch)),
                }
            }
        }
        if shares.is_empty() {
            return vec![InheritedBond { old, chunk: owner(0..self.places.len(), center), bond: *bond }];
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{BakeOptions, Kind, bake};

    #[test]
    fn a_chunk_with_an_open_surface_is_not_cut() {
        let pane =
            bake(&kke_core::TriMesh::cuboid([0.5, 0.5, 0.003]).unwrap(), &BakeOptions::new(Kind::Glass)).unwrap();
        let (whole, hit) = (&*pane.chunks()[0], Hit::new([0.2, 0.1, 0.0], [0.0, 0.0, -1.0]));
        assert!(recut(whole, &hit, &[]).is_some());
        for vertex in 0..whole.point_of_vertex.len() {
            let mut torn = whole.clone();
            torn.point_of_vertex[vertex] ^= 1;
            assert!(recut(&torn, &hit, &[]).is_none(), "{vertex}");
        }
    }
}
