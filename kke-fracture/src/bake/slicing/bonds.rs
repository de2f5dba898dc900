//! Sharing a bond out among the parts of its two chunks.

use super::incision::Incision;
use super::parts::{Part, cutting_walls, tolerance};
use crate::bake::collider::HullContact;
use crate::geometry::{Convex, DVec3, Patch, area_vector, least};
use crate::{Bond, Chunk};
use kke_core::{Aabb, Vec3, geometry};

/// Parts that touch have at least this share of the old bond. It is taken for a rectangle, which misses its corners.
const LEAST_SHARE: f64 = 0.01;
/// A smaller share than this may lie where the rectangle overhangs the true face, so the hulls are asked.
const SURE_SHARE: f64 = 0.5;
/// Hulls this near touch, as a share of the prop's size.
const REACH: f64 = 4e-3;
/// Beside a notch they must be nearer than any kerf is wide, in metres.
const REACH_BESIDE_A_NOTCH: f64 = 5e-4;

/// The bonds between the parts of a bond's first chunk and those of its second, by their places in the two lists.
/// None crosses the cut.
pub(crate) fn inherit(bond: &Bond, parts: [&[Part]; 2], incision: &Incision) -> Vec<Bond> {
    let (normal, corners) = bond.rectangle();
    let (whole, margin) = (Patch::of_loop(normal, &corners).area(), tolerance(&parts[0][0].chunk));
    let by_cell = |side: usize| parts[side].chunk_by(|a, b| a.cell == b.cell).scan(0, numbered);
    let (mut bonds, mut outline, mut scratch) = (Vec::new(), Vec::new(), Vec::new());
    for groups in by_cell(0).flat_map(|first| by_cell(1).map(move |second| [first, second])) {
        let cells = groups.map(|(_, group)| group[0].cell);
        let reaches =
            |side: usize, cell: usize| cutting_walls(&groups[side].1[0].chunk, &incision.cells[cell]).is_some();
        let may_meet = match cells {
            [Some(cell), None] => cell != incision.inner_cell() && reaches(1, cell),
            [None, Some(cell)] => cell != incision.inner_cell() && reaches(0, cell),
            [a, b] => (a == Some(incision.inner_cell())) == (b == Some(incision.inner_cell())),
        };
        if !may_meet {
            continue;
        }
        outline.clear();
        outline.extend(corners);
        // With a margin, a face that lies on a wall belongs to the cells on both sides of it.
        for wall in cells.into_iter().flatten().flat_map(|cell| &incision.cells[cell]) {
            wall.plane.moved_out(margin).clip_loop(&mut outline, &mut scratch);
        }
        let patch = Some(&outline).filter(|outline| outline.len() > 2).map(|outline| Patch::of_loop(normal, outline));
        let share = patch.filter(|_| whole > 0.0).map_or(0.0, |patch| patch.area() / whole);
        let is_one_cell = cells[0] == cells[1] || cells.contains(&None);
        if !is_one_cell && share < SURE_SHARE && !lies_on_a_wall(&corners, cells, incision, margin) {
            continue;
        }
        let patch = patch.filter(|_| share > LEAST_SHARE);
        let place = patch.map_or(bond.centroid.as_dvec3(), |patch| patch.moments.centroid());
        let ends = groups.map(|(first, group)| first + nearest(group, place));
        let [a, b] = [0, 1].map(|side| &*parts[side][ends[side]].chunk);
        if share > SURE_SHARE || touch(a, b) {
            let area = bond.area * share.clamp(LEAST_SHARE, 1.0) as f32;
            let between = || a.mass.center.midpoint(b.mass.center).as_dvec3();
            let patch = patch.unwrap_or_else(|| Patch::square(between(), normal, f64::from(area).sqrt()));
            let Bond { centroid, spread, .. } = Bond::of_patch(&patch, normal);
            bonds.push(Bond { chunks: ends.map(|end| end as u32), area, centroid, spread, ..*bond });
        }
    }
    bonds
}

/// What two parts have of the bond between the chunks that they came from, as their meshes show it.
///
/// [`inherit`] goes by a rectangle and by hulls, and both miss the far corners of a face. This is exact, but slow.
pub(crate) fn inherit_exactly(bond: &Bond, [a, b]: [&Chunk; 2]) -> Option<Bond> {
    let (margin, normal) = (tolerance(a) as f32, bond.normal);
    let faces_it =
        |corners: &[Vec3; 3], way: Vec3| (corners[1] - corners[0]).cross(corners[2] - corners[0]).dot(way) > 0.0;
    let near = |chunk: &Chunk, other: &Chunk, way: Vec3| {
        let (reach, facing) =
            (other.bounds.grown(margin), chunk.mesh.corners().filter(|corners| faces_it(corners, way)));
        Vec::from_iter(
            facing.map(|corners| (corners, Aabb::of_points(corners))).filter(|(_, own)| own.overlaps(&reach)),
        )
    };
    a.bounds.grown(margin).overlaps(&b.bounds).then_some(())?;
    let sides = [near(a, b, normal), near(b, a, -normal)];
    // The triangles of the smaller part lie wholly on the larger.
    let (own, others) = if a.volume < b.volume { (&sides[0], &sides[1]) } else { (&sides[1], &sides[0]) };
    let lies_on_the_other = |corners: &[Vec3; 3]| {
        let middle = corners.iter().sum::<Vec3>() / 3.0;
        let is_near = |point: Vec3| point.distance_squared(middle) < margin * margin;
        others.iter().any(|(other, bounds)| {
            is_near(bounds.nearest(middle)) && is_near(geometry::nearest_on_triangle(middle, *other))
        })
    };
    let shared =
        own.iter().map(|(corners, _)| *corners).filter(lies_on_the_other).map(|corners| corners.map(DVec3::from));
    let along =
        |[p, q, r]: [DVec3; 3]| if area_vector([p, q, r]).dot(normal.as_dvec3()) < 0.0 { [r, q, p] } else { [p, q, r] };
    let shared = Vec::from_iter(shared.map(along));
    let patch = (!shared.is_empty()).then(|| Patch::new(normal.as_dvec3(), shared))?;
    let Bond { area, centroid, spread, .. } = Bond::of_patch(&patch, normal.as_dvec3());
    (area > 100.0 * margin * margin).then_some(Bond { area: area.min(bond.area), centroid, spread, ..*bond })
}

/// A group of parts, with the place of its first.
fn numbered<'a>(next: &mut usize, group: &'a [Part]) -> Option<(usize, &'a [Part])> {
    *next += group.len();
    Some((*next - group.len(), group))
}

/// Only then can a face join parts in two cells: as after a second chop into one notch.
fn lies_on_a_wall(corners: &[DVec3; 4], cells: [Option<usize>; 2], incision: &Incision, margin: f64) -> bool {
    let mut walls = cells.into_iter().flatten().flat_map(|cell| &incision.cells[cell]);
    walls.any(|wall| corners.iter().all(|&corner| wall.plane.distance(corner).abs() <= margin))
}

fn nearest(parts: &[Part], place: DVec3) -> usize {
    let distance = |&part: &usize| parts[part].chunk.bounds.nearest(place.as_vec3()).as_dvec3().distance(place);
    least(0..parts.len(), distance).unwrap_or(0)
}

fn touch(a: &Chunk, b: &Chunk) -> bool {
    let reach = if a.notch.or(b.notch).is_some() { REACH_BESIDE_A_NOTCH } else { REACH * a.substance.prop_size };
    let mut pairs = a.hulls.iter().flat_map(|first| b.hulls.iter().map(move |second| [first, second]));
    pairs.any(|[first, second]| {
        first.bounds().grown(reach as f32).overlaps(&second.bounds())
            && HullContact::between(&Convex::of(first.clone()), &Convex::of(second.clone()), reach).is_some()
    })
}
