//! Sharing a bond out among the parts of its two chunks.

use super::incision::Incision;
use super::parts::{Part, cutting_walls, tolerance};
use crate::bake::collider::HullContact;
use crate::geometry::{Convex, DVec3, Patch, least};
use crate::{Bond, Chunk};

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
