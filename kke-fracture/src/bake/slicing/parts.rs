//! Cutting one chunk into the cells of an incision.

use super::incision::{Incision, Interior};
use crate::bake::collider::{HULL_TOLERANCE, MOST_PIECE_HULLS, piece_hulls};
use crate::bake::cut::{Crack, Cutter, Diagram, LUMP_REACH, Lump, Relief, Wall};
use crate::bake::piece::Piece;
use crate::bake::recut::{hulls_of_part, solid_of, within_cracks};
use crate::bake::repair::add_inner_surface;
use crate::bake::weigh::{self, Filling};
use crate::geometry::{Carver, Convex, DVec3, FaceOrigin, Plane, RayTree, Solid, least};
use crate::{Bond, Chunk};
use kke_core::{Hull, Rng};
use std::sync::Arc;

/// A wall does not cut a chunk that passes it by less than this share of the prop's size, nor by less than this many
/// metres, which is well under a kerf.
const TOLERANCE: [f64; 2] = [1e-4, 2e-4];
/// A wall that grazes a rough face shaves bumps off it. Under this share of their cell's largest lump, they stay with it.
const BUMP: f64 = 0.2;
/// A plug collides as if it were this much narrower on each side, as a share of the prop's size.
const CLEARANCE: f64 = 3e-3;

/// What an incision leaves of a chunk.
pub(crate) enum Sliced {
    /// It is as it was, and wholly inside or wholly outside.
    Whole { is_inside: bool },
    /// At least one part, and the bonds among those that are outside.
    Parts(Vec<Part>, Vec<Bond>),
}

/// A chunk after an incision.
#[derive(Clone)]
pub(crate) struct Part {
    pub chunk: Arc<Chunk>,
    /// `None` for one that was not cut and is outside, where it may span several cells.
    pub cell: Option<usize>,
}

/// `sheet` is the thickness of the chunk's wall, if it is hollow and its mesh does not show that.
pub(crate) fn slice(chunk: &Chunk, incision: &Incision, sheet: impl FnOnce() -> Option<f32>) -> Sliced {
    let cell = Some(incision.inner_cell());
    match (into_cells(chunk, incision, sheet), incision.interior) {
        (whole @ Sliced::Whole { is_inside: true }, Interior::Plug) => {
            with_clearance(chunk, incision).map_or(whole, |chunk| Sliced::Parts(vec![Part { chunk, cell }], Vec::new()))
        }
        (Sliced::Parts(mut parts, bonds), Interior::Plug) => {
            for part in parts.iter_mut().filter(|part| part.cell == cell) {
                with_clearance(&part.chunk, incision).into_iter().for_each(|chunk| part.chunk = chunk);
            }
            Sliced::Parts(parts, bonds)
        }
        (sliced, _) => sliced,
    }
}

/// A plug that fits exactly would jam in its opening. `None` if this chunk of it is clear of the sides.
fn with_clearance(chunk: &Chunk, incision: &Incision) -> Option<Arc<Chunk>> {
    let walls = incision.cells[incision.inner_cell()].iter();
    let limits = walls.map(|wall| wall.plane.moved_out(-CLEARANCE * chunk.substance.prop_size));
    let limits = Vec::from_iter(limits.filter(|limit| span(chunk, limit).1 > 0.0));
    let trimmed = |hull: &Arc<Hull>| {
        let whole = Convex::of(hull.clone());
        // A sliver that trimming would leave nothing of is moved in.
        let moved = || {
            let shift: DVec3 = limits.iter().map(|limit| limit.normal * whole.span(limit).1.max(0.0)).sum();
            Convex::new(&Vec::from_iter(whole.points.iter().map(|corner| corner - shift)), whole.points.len())
        };
        within_cracks(whole.clone(), &limits).or_else(moved).map_or(hull.clone(), |rest| rest.hull)
    };
    (!limits.is_empty()).then(|| Arc::new(Chunk { hulls: chunk.hulls.iter().map(trimmed).collect(), ..chunk.clone() }))
}

fn into_cells(chunk: &Chunk, incision: &Incision, sheet: impl FnOnce() -> Option<f32>) -> Sliced {
    let Some(inner) = cutting_walls(chunk, &incision.cells[incision.inner_cell()]) else {
        return Sliced::Whole { is_inside: false };
    };
    if inner.is_empty() {
        return Sliced::Whole { is_inside: true };
    }
    let Some(mut solid) = solid_of(chunk) else { return Sliced::Whole { is_inside: false } };
    let mut cutter = Cutter::default();
    let core = Vec::from_iter(inner.iter().map(|wall| wall.plane.moved_out(-tolerance(chunk))));
    let is_missed = |hull: &Arc<Hull>| within_cracks(Convex::of(hull.clone()), &core).is_none();
    if core.len() > 1
        && cutter.carver.inside(&solid, core.clone()).faces.is_empty()
        && chunk.hulls.iter().all(is_missed)
    {
        return Sliced::Whole { is_inside: false };
    }
    let sheet = sheet().map(f64::from);
    // A lining of a lining would come out through the skin.
    if let Some(thickness) = sheet.filter(|wall| 2.0 * solid.volume() > 2.5 * wall * solid.area()) {
        line(&mut solid, thickness);
    }

    let kept = incision.cells.len() - usize::from(matches!(incision.interior, Interior::Dust(_)));
    let met = (0..kept).filter_map(|cell| Some((cell, cutting_walls(chunk, &incision.cells[cell])?)));
    let (cells, walls): (Vec<usize>, Vec<Vec<Wall>>) = met.unzip();
    let reach = LUMP_REACH * chunk.substance.prop_size;
    let cut = cutter.cut(&solid, &Diagram::Listed(walls), reach, &Relief::FLAT, &mut Rng::new(0));
    let share = f64::from(chunk.mass.mass) / f64::from(chunk.substance.material.density) / solid.volume();
    let places = Vec::from_iter(cut.lumps.iter().map(|lump| (cells[lump.cell as usize], has_cut_face(lump))));
    let is_solid = sheet.is_none();
    let piece = |lump: Lump| piece_of(chunk, &cut.walls[lump.cell as usize], lump, share, is_solid, &mut cutter.carver);
    let mut pieces = Vec::from_iter(cut.lumps.into_iter().map(piece));
    let Some(owners) = gather(&mut pieces, &places, chunk.hulls.len() > 1) else {
        return Sliced::Whole { is_inside: true };
    };

    let live = Vec::from_iter((0..pieces.len()).filter(|&piece| owners[piece] == piece));
    let notch = if let Interior::Dust(middle) = incision.interior { Some(middle) } else { chunk.notch };
    let part = |&piece: &usize| {
        let new = pieces[piece].chunk(&chunk.mesh).ok()?;
        let new = Chunk { cluster: chunk.cluster, is_whole: false, plastic: chunk.plastic.clone(), notch, ..new };
        Some(Part { chunk: Arc::new(new), cell: Some(places[piece].0) })
    };
    let Some(parts) = live.iter().map(part).collect() else { return Sliced::Whole { is_inside: false } };
    let bond = |crack: &Crack| {
        let ends = crack.lumps.map(|lump| owners[lump as usize]);
        let is_outside = ends.iter().all(|&end| places[end].0 != incision.inner_cell());
        (ends[0] != ends[1] && is_outside && crack.patch.area() > 0.0).then(|| {
            let resistance = chunk.substance.resistance(crack.patch.area_vector.normalize_or_zero());
            let [strength, fracture_energy] = resistance.map(|value| (value * share.min(1.0)) as f32);
            let chunks = ends.map(|end| live.partition_point(|&piece| piece < end) as u32);
            Bond { chunks, strength, fracture_energy, ..Bond::of_patch(&crack.patch, DVec3::Y) }
        })
    };
    Sliced::Parts(parts, cut.cracks.iter().filter_map(bond).collect())
}

pub(super) fn tolerance(chunk: &Chunk) -> f64 {
    (TOLERANCE[0] * chunk.substance.prop_size).min(TOLERANCE[1])
}

/// Those of a cell's walls that pass through a chunk; `None` if one of them shuts it out.
pub(super) fn cutting_walls(chunk: &Chunk, walls: &[Wall]) -> Option<Vec<Wall>> {
    let (tolerance, mut cutting) = (tolerance(chunk), Vec::new());
    for wall in walls {
        // Both sides of a wall must agree on where a very thin chunk is.
        let (is_front, plane) = if wall.key % 2 == 0 { (true, wall.plane) } else { (false, wall.plane.flipped()) };
        let (low, high) = span(chunk, &plane);
        match (high <= tolerance, low >= -tolerance) {
            (false, false) => cutting.push(*wall),
            (is_within, _) if is_within == is_front => {}
            _ => return None,
        }
    }
    Some(cutting)
}

/// The least and the greatest height of a chunk over a plane, or bounds on them if it is clear of it.
fn span(chunk: &Chunk, plane: &Plane) -> (f64, f64) {
    let middle = plane.distance(chunk.bounds.center().as_dvec3());
    let radius = 0.5 * chunk.bounds.size().as_dvec3().dot(plane.normal.abs());
    if middle.abs() > radius {
        return (middle - radius, middle + radius);
    }
    // A hull is flat where the mesh has dimples, and would stand out of the cut.
    let corners = chunk.hulls.iter().flat_map(|hull| hull.vertices());
    let heights = chunk.mesh.positions().iter().chain(corners).map(|position| plane.distance(position.as_dvec3()));
    heights.fold((f64::MAX, f64::MIN), |(low, high), height| (low.min(height), high.max(height)))
}

/// Gives a hollow thing the inside that a cut is about to show.
fn line(solid: &mut Solid, thickness: f64) {
    let rays = RayTree::new(solid.fans().map(|corners| (corners, 0)));
    add_inner_surface(solid, thickness, &rays);
    // The faces of a shell must be consecutive.
    solid.faces.sort_by_key(|face| face.shell);
}

fn has_cut_face(lump: &Lump) -> bool {
    lump.solid.faces.iter().any(|face| matches!(face.surface, FaceOrigin::Crack(_)))
}

/// `share` is how much of its volume is material.
fn piece_of(chunk: &Chunk, walls: &[Plane], lump: Lump, share: f64, is_solid: bool, carver: &mut Carver) -> Piece {
    let bounds = lump.solid.bounds();
    let mut hulls = Vec::new();
    // A chunk of many hulls has a closer fit than a few new ones could.
    if is_solid && chunk.hulls.len() > MOST_PIECE_HULLS {
        let box_sides = |axis: DVec3| [Plane::through(bounds.max, axis), Plane::through(bounds.min, -axis)];
        let limits = Vec::from_iter(walls.iter().copied().chain(DVec3::AXES.into_iter().flat_map(box_sides)));
        hulls.extend(chunk.hulls.iter().filter_map(|hull| within_cracks(Convex::of(hull.clone()), &limits)));
    }
    if hulls.is_empty() {
        hulls.extend(hulls_of_part(chunk, &lump.solid, 0.0).0);
    }
    // It is all a bump on a rough face.
    if hulls.is_empty() {
        hulls.extend(piece_hulls(&lump.solid, lump.solid.volume(), HULL_TOLERANCE * chunk.substance.prop_size, carver));
    }
    let is_near = |wall: &&Plane| hulls.iter().any(|hull| hull.span(wall).1 > -1e-3 * bounds.longest());
    let crack_planes = walls.iter().chain(chunk.crack_planes.iter().filter(is_near)).copied().collect();
    let moments = weigh::moments(&lump.form, |_| Filling::Solid { share });
    let sheet = (!is_solid).then_some(f64::from(chunk.thickness));
    Piece { sheet, ..Piece::new(lump.form, moments, &chunk.substance, crack_planes) }.with_hulls(hulls, [0, lump.cell])
}

/// Merges into a neighbour each piece that is a crumb, a bump, or a detail that the cut did not touch. `places` has the
/// cell of each, and whether it has a cut face. Returns the piece that each is now part of; `None` if all are crumbs.
fn gather(pieces: &mut [Piece], places: &[(usize, bool)], is_concave: bool) -> Option<Vec<usize>> {
    let stands_alone = |piece: usize| {
        let (cell, is_cut) = places[piece];
        let rivals = (0..pieces.len()).filter(|&other| places[other].0 == cell && pieces[other].is_body());
        let largest = least(rivals, |&other| -pieces[other].volume());
        let is_bump = largest.is_some_and(|largest| pieces[piece].volume() < BUMP * pieces[largest].volume());
        largest == Some(piece) || pieces[piece].is_body() && is_cut && (is_concave || !is_bump)
    };
    let hosts = Vec::from_iter((0..pieces.len()).filter(|&piece| stands_alone(piece)));
    let host_of = |guest: usize| {
        let remoteness = |&host: &usize| {
            let in_another_cell = if places[host].0 == places[guest].0 { 0.0 } else { 1e9 };
            if host == guest { f64::MIN } else { in_another_cell + pieces[host].bounds.gap(&pieces[guest].bounds) }
        };
        least(hosts.iter().copied(), remoteness)
    };
    let owners: Vec<usize> = (0..pieces.len()).map(host_of).collect::<Option<_>>().filter(|_| !hosts.is_empty())?;
    for (guest, &host) in owners.iter().enumerate() {
        let Ok([host, guest_piece]) = pieces.get_disjoint_mut([host, guest]) else { continue };
        if places[guest].1 {
            guest_piece.hulls.clear();
        }
        host.absorb(guest_piece);
    }
    Some(owners)
}
