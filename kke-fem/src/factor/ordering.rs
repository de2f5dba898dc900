//! The order of the nodes, and where it makes the factor fill in.
//!
//! Geometric nested dissection (George, 1973), with each part trimmed to whole panels of eight nodes.

use kke_core::simd::LANES;
use kke_core::{Aabb, Vec3};

/// Parts up to this size are not dissected further.
const LEAF_NODES: usize = 24;
/// Meshes from this size are solved in branches that threads can share.
const BRANCHING_NODES: usize = 700;
/// Cuts above this depth make the branches.
const BRANCH_DEPTH: u32 = 2;

/// Which nodes share an element.
pub(crate) struct Graph {
    starts: Vec<u32>,
    neighbours: Vec<u32>,
}

impl Graph {
    /// From the nodes of each element, `arity` at a time.
    pub fn new(node_count: usize, elements: &[u32], arity: usize) -> Self {
        let mut ends = vec![0; node_count + 1];
        elements.iter().for_each(|&node| ends[node as usize + 1] += 1);
        (0..node_count).for_each(|node| ends[node + 1] += ends[node]);
        let mut incident = vec![0; elements.len()];
        for (corner, &node) in elements.iter().enumerate() {
            incident[ends[node as usize]] = corner - corner % arity;
            ends[node as usize] += 1;
        }
        let mut graph = Self { starts: vec![0], neighbours: Vec::new() };
        let (mut seen_from, mut start) = (vec![usize::MAX; node_count], 0);
        for (node, &end) in ends[..node_count].iter().enumerate() {
            for &other in incident[start..end].iter().flat_map(|&first| &elements[first..first + arity]) {
                if std::mem::replace(&mut seen_from[other as usize], node) != node {
                    graph.neighbours.push(other);
                }
            }
            graph.starts.push(graph.neighbours.len() as u32);
            start = end;
        }
        graph
    }

    fn neighbours(&self, node: u32) -> &[u32] {
        &self.neighbours[self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize]
    }
}

/// Which tiles of the factor are not zero.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pattern {
    starts: Vec<u32>,
    rows: Vec<u32>,
    /// The panel at which each branch ends. Branches touch only themselves and the trunk that follows them.
    pub(super) branch_ends: Vec<usize>,
}

impl Pattern {
    /// Orders `nodes` for elimination, in whichever way fills least.
    pub fn order(nodes: &mut Vec<u32>, positions: &[Vec3], graph: &Graph) -> Self {
        let mut dissection = Dissection::new(positions, graph, nodes.len() >= BRANCHING_NODES);
        dissection.dissect(nodes.clone(), 0);
        let Dissection { mut order, trunk, branch_ends, .. } = dissection;
        order.extend(trunk);
        let dissected = Self { branch_ends, ..Self::of(&order, graph, usize::MAX).unwrap_or_default() };
        sort_by_slices(nodes, positions);
        let worth_keeping = if dissected.branch_ends.is_empty() { dissected.tiles() } else { dissected.tiles() / 2 };
        Self::of(nodes, graph, worth_keeping).unwrap_or_else(|| {
            *nodes = order;
            dissected
        })
    }

    /// With no tile that couples two panels.
    pub fn diagonal(panels: usize) -> Self {
        Self { starts: (0..=panels as u32).collect(), rows: (0..panels as u32).collect(), branch_ends: Vec::new() }
    }

    /// The pattern of this order, unless it has over `limit` tiles.
    fn of(order: &[u32], graph: &Graph, limit: usize) -> Option<Self> {
        let mut panel_of = vec![None; graph.starts.len()];
        order.iter().enumerate().for_each(|(rank, &node)| panel_of[node as usize] = Some((rank / LANES) as u32));
        let panels = order.len().div_ceil(LANES);
        let mut inherited = vec![Vec::new(); panels];
        let mut listed_in = vec![u32::MAX; panels];
        let mut pattern = Self { starts: vec![0], ..Self::default() };
        for (nodes, panel) in order.chunks(LANES).zip(0..) {
            let start = pattern.rows.len();
            let coupled = nodes.iter().flat_map(|&node| graph.neighbours(node)).filter_map(|&n| panel_of[n as usize]);
            for row in coupled.chain(std::mem::take(&mut inherited[panel as usize])) {
                if row >= panel && std::mem::replace(&mut listed_in[row as usize], panel) != panel {
                    pattern.rows.push(row);
                }
            }
            pattern.rows[start..].sort_unstable();
            if let [_, parent, below @ ..] = &pattern.rows[start..] {
                inherited[*parent as usize].extend_from_slice(below);
            }
            pattern.starts.push(pattern.rows.len() as u32);
            if pattern.tiles() > limit {
                return None;
            }
        }
        Some(pattern)
    }

    pub fn panels(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn tiles(&self) -> usize {
        self.rows.len()
    }

    /// Where a column's tiles are in the factor.
    #[inline(always)]
    pub(super) fn span(&self, panel: usize) -> std::ops::Range<usize> {
        self.starts[panel] as usize..self.starts[panel + 1] as usize
    }

    /// The rows of a column's tiles, in order. The first is on the diagonal.
    #[inline(always)]
    pub(super) fn rows(&self, panel: usize) -> &[u32] {
        &self.rows[self.span(panel)]
    }
}

struct Dissection<'a> {
    positions: &'a [Vec3],
    graph: &'a Graph,
    branching: bool,
    order: Vec<u32>,
    trunk: Vec<u32>,
    branch_ends: Vec<usize>,
    /// For each node, the number of the last cut that had it on the low side.
    low_in: Vec<u32>,
    cuts_tried: u32,
}

struct Bisection {
    low: Vec<u32>,
    high: Vec<u32>,
    separator: Vec<u32>,
}

impl<'a> Dissection<'a> {
    fn new(positions: &'a [Vec3], graph: &'a Graph, branching: bool) -> Self {
        let low_in = vec![0; positions.len()];
        Self { positions, graph, branching, order: vec![], trunk: vec![], branch_ends: vec![], low_in, cuts_tried: 0 }
    }

    fn dissect(&mut self, mut nodes: Vec<u32>, depth: u32) {
        let in_trunk = self.branching && depth < BRANCH_DEPTH;
        let cuts = (0..3).filter(|_| nodes.len() > LEAF_NODES).filter_map(|axis| self.cut(&nodes, axis));
        let imbalance = |cut: &Bisection| cut.low.len().abs_diff(cut.high.len());
        if let Some(mut cut) = cuts.min_by_key(|cut| 8 * cut.separator.len() + imbalance(cut)) {
            for side in [&mut cut.low, &mut cut.high] {
                cut.separator.extend(side.drain(side.len() - side.len() % LANES..));
            }
            self.dissect(cut.low, depth + 1);
            self.dissect(cut.high, depth + 1);
            nodes = cut.separator;
        }
        cluster(&mut nodes, self.positions);
        if in_trunk { &mut self.trunk } else { &mut self.order }.extend(nodes);
        if self.branching && depth == BRANCH_DEPTH {
            self.branch_ends.push(self.order.len() / LANES);
        }
    }

    /// Cuts at the median. Each side comes with its nodes nearest to the separator last.
    fn cut(&mut self, nodes: &[u32], axis: usize) -> Option<Bisection> {
        let mut low = nodes.to_vec();
        sort_along(&mut low, self.positions, [axis, (axis + 1) % 3, (axis + 2) % 3]);
        let along = |node: &u32| self.positions[*node as usize][axis];
        let median = along(&low[low.len() / 2]);
        let rest = low.split_off(low.partition_point(|node| along(node) < median));
        self.cuts_tried += 1;
        low.iter().for_each(|&node| self.low_in[node as usize] = self.cuts_tried);
        let touches_low =
            |node: &u32| self.graph.neighbours(*node).iter().any(|&n| self.low_in[n as usize] == self.cuts_tried);
        let (separator, high): (Vec<u32>, Vec<u32>) = rest.into_iter().rev().partition(touches_low);
        (low.len().min(high.len()) >= LANES.max(nodes.len() / 16)).then_some(Bisection { low, high, separator })
    }
}

/// Orders nodes so that each eight are close together.
fn cluster(nodes: &mut [u32], positions: &[Vec3]) {
    if nodes.len() > LANES {
        sort_by_slices(nodes, positions);
        let (low, high) = nodes.split_at_mut(nodes.len().div_ceil(2 * LANES) * LANES);
        cluster(low, positions);
        cluster(high, positions);
    }
}

/// Orders nodes slice by slice along their longest extent.
fn sort_by_slices(nodes: &mut [u32], positions: &[Vec3]) {
    let size = Aabb::of_points(nodes.iter().map(|&node| positions[node as usize])).size();
    let mut axes = [0, 1, 2];
    axes.sort_by(|&a, &b| size[b].total_cmp(&size[a]));
    sort_along(nodes, positions, axes);
}

fn sort_along(nodes: &mut [u32], positions: &[Vec3], [first, second, third]: [usize; 3]) {
    nodes.sort_unstable_by(|&a, &b| {
        let by = |axis: usize| positions[a as usize][axis].total_cmp(&positions[b as usize][axis]);
        by(first).then_with(|| by(second)).then_with(|| by(third)).then(a.cmp(&b))
    });
}
