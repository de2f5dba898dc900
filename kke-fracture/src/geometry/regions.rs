//! Sorts the loose edges of a face into connected regions: an outer loop, then its holes.

use super::{DVec2, DVec3, Edge, Face, NONE, Solid, area_vector, least, projector};
use smallvec::SmallVec;
use std::ops::Range;

#[derive(Default)]
pub(crate) struct RegionFinder {
    /// Per point, a list of the unused edges that leave it.
    first_leaving: Vec<u32>,
    next_leaving: Vec<u32>,
    ordered: Vec<Edge>,
    loops: Vec<Range<usize>>,
}

impl RegionFinder {
    /// Replaces `ordered` by the same solid with a region per face, and each loop's edges in order.
    pub fn split(&mut self, solid: &Solid, ordered: &mut Solid) {
        ordered.clear();
        ordered.points.extend(&solid.points);
        ordered.edges.reserve(solid.edges.len());
        ordered.faces.reserve(solid.faces.len());
        self.first_leaving.resize(solid.points.len().max(self.first_leaving.len()), NONE);
        for face in &solid.faces {
            if let triangle @ [a, b, c] = solid.edges_of(face)
                && (a.to, b.to, c.to) == (b.from, c.from, a.from)
                && triangle.iter().all(|edge| edge.from != edge.to)
            {
                ordered.edges.extend([*a, *b, *c]);
                ordered.end_face(face.surface, face.shell);
                continue;
            }
            self.trace_loops(solid.edges_of(face));
            if self.loops.len() == 1 {
                ordered.edges.extend(&self.ordered);
                ordered.end_face(face.surface, face.shell);
            } else {
                self.nest_loops(solid, face, ordered);
            }
        }
    }

    fn trace_loops(&mut self, edges: &[Edge]) {
        self.ordered.clear();
        self.loops.clear();
        self.next_leaving.clear();
        for (edge, index) in edges.iter().zip(0..) {
            self.next_leaving.push(std::mem::replace(&mut self.first_leaving[edge.from as usize], index));
        }
        for edge in edges {
            let (start, mut at) = (self.ordered.len(), edge.from);
            while let Some(&leaving) = edges.get(self.first_leaving[at as usize] as usize) {
                self.first_leaving[at as usize] = self.next_leaving[self.first_leaving[at as usize] as usize];
                self.ordered.push(leaving);
                at = leaving.to;
                if at == edge.from {
                    break;
                }
            }
            if self.ordered.len() > start {
                self.loops.push(start..self.ordered.len());
            }
        }
    }

    fn nest_loops(&self, solid: &Solid, face: &Face, ordered: &mut Solid) {
        let normal = solid.area_vector(face).normalize_or(DVec3::Z);
        let project = projector(normal);
        let edges = |index: usize| &self.ordered[self.loops[index].clone()];
        let area = |index: usize| {
            let apex = solid.point(edges(index)[0].from);
            let fan = edges(index).iter().map(|edge| [apex, solid.point(edge.from), solid.point(edge.to)]);
            fan.map(area_vector).sum::<DVec3>().dot(normal)
        };
        let all = 0..self.loops.len();
        let areas: SmallVec<[f64; 8]> = all.clone().map(area).collect();
        let owner = |hole: usize| {
            let Edge { from, to, .. } = edges(hole)[0];
            let probe = project(solid.point(from).midpoint(solid.point(to)));
            let sides = |index: usize| edges(index).iter().map(|e| [e.from, e.to].map(|p| project(solid.point(p))));
            let around = all.clone().filter(|&outer| areas[outer] > -areas[hole] && encloses(sides(outer), probe));
            least(around, |&outer| areas[outer])
        };
        let owners: SmallVec<[Option<usize>; 8]> =
            all.clone().map(|index| if areas[index] < 0.0 { owner(index) } else { None }).collect();
        for outer in all.clone().filter(|&index| owners[index].is_none()) {
            ordered.edges.extend(edges(outer));
            all.clone().filter(|&hole| owners[hole] == Some(outer)).for_each(|hole| ordered.edges.extend(edges(hole)));
            ordered.end_face(face.surface, face.shell);
        }
    }
}

/// Whether loops, given as their sides, wind around a point.
pub(crate) fn encloses(sides: impl Iterator<Item = [DVec2; 2]>, point: DVec2) -> bool {
    let turns = sides.map(|[a, b]| match (a.y <= point.y, b.y <= point.y, (b - a).perp_dot(point - a) > 0.0) {
        (true, false, true) => 1,
        (false, true, false) => -1,
        _ => 0,
    });
    turns.sum::<i32>() != 0
}
