//! Rays against a triangle soup.

use super::{Bounds, DVec3};

const LEAF_SIZE: usize = 6;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Crossing {
    pub distance: f64,
    /// Whether the ray met the triangle's front.
    pub is_front: bool,
    pub tag: u32,
}

/// A balanced tree over tagged triangles. Node `n` has the children `2n + 1` and `2n + 2`, with half its range each.
pub(crate) struct RayTree {
    triangles: Vec<([DVec3; 3], u32)>,
    order: Vec<(DVec3, u32)>,
    nodes: Vec<Bounds>,
}

impl RayTree {
    pub fn new(triangles: impl IntoIterator<Item = ([DVec3; 3], u32)>) -> Self {
        let triangles: Vec<_> = triangles.into_iter().collect();
        let order = triangles.iter().map(|([a, b, c], _)| a + b + c).zip(0..).collect();
        let nodes = vec![Bounds::EMPTY; 2 * triangles.len().div_ceil(LEAF_SIZE).next_power_of_two()];
        let mut tree = Self { triangles, order, nodes };
        tree.build(0, 0, tree.order.len());
        tree
    }

    fn build(&mut self, node: usize, start: usize, end: usize) -> Bounds {
        let items = &mut self.order[start..end];
        self.nodes[node] = if items.len() <= LEAF_SIZE {
            Bounds::of(items.iter().flat_map(|&(_, triangle)| self.triangles[triangle as usize].0))
        } else {
            let (axis, half) = (Bounds::of(items.iter().map(|item| item.0)).size().max_position(), items.len() / 2);
            items.select_nth_unstable_by(half, |a, b| a.0[axis].total_cmp(&b.0[axis]).then(a.1.cmp(&b.1)));
            self.build(2 * node + 1, start, start + half).union(self.build(2 * node + 2, start + half, end))
        };
        self.nodes[node]
    }

    /// The nearest crossing within `reach` that `accept` lets through.
    pub fn cast(&self, from: DVec3, along: DVec3, reach: f64, accept: impl Fn(&Crossing) -> bool) -> Option<Crossing> {
        let inverse = along.map(|part| if part == 0.0 { 1e300 } else { 1.0 / part });
        let mut nearest: Option<Crossing> = None;
        let mut stack = smallvec::SmallVec::<[_; 32]>::from_slice(&[(0, 0, self.order.len())]);
        while let Some((node, start, end)) = stack.pop() {
            let (low, high) = ((self.nodes[node].min - from) * inverse, (self.nodes[node].max - from) * inverse);
            let (enter, leave) = (low.min(high).max_element(), low.max(high).min_element());
            if enter.max(0.0) > leave.min(nearest.map_or(reach, |hit| hit.distance)) * (1.0 + 1e-9) {
                continue;
            }
            if end - start > LEAF_SIZE {
                let middle = start + (end - start) / 2;
                stack.extend([(2 * node + 1, start, middle), (2 * node + 2, middle, end)]);
                continue;
            }
            for &(_, triangle) in &self.order[start..end] {
                let Some(hit) = cross(self.triangles[triangle as usize], from, along) else { continue };
                // Ties are ranked in full, so that the order within a leaf cannot matter.
                let rank = |hit: Crossing| (hit.distance, hit.is_front, hit.tag);
                if hit.distance <= reach && nearest.is_none_or(|best| rank(hit) < rank(best)) && accept(&hit) {
                    nearest = Some(hit);
                }
            }
        }
        nearest
    }
}

fn cross(([a, b, c], tag): ([DVec3; 3], u32), from: DVec3, along: DVec3) -> Option<Crossing> {
    let (first, second, offset) = (b - a, c - a, from - a);
    let (p, q) = (along.cross(second), offset.cross(first));
    let determinant = first.dot(p);
    let [u, v, distance] = [offset.dot(p), along.dot(q), second.dot(q)].map(|part| part * (1.0 / determinant));
    let is_hit = u >= -1e-9 && v >= -1e-9 && u + v <= 1.0 + 1e-9 && distance > 0.0;
    is_hit.then_some(Crossing { distance, is_front: determinant > 0.0, tag })
}
