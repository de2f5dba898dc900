//! The order in which a factor's nodes are eliminated: by minimum degree (Tinney and Walker 1967).

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

/// Ordering a column takes as long as this many block products, and one more for so many of the column's own.
const WORK_OF_ORDERING: [usize; 2] = [8, 4];

/// Which blocks of the factor are not zero. It depends only on which nodes are joined.
#[derive(Clone, Debug, Default)]
pub(super) struct Sparsity {
    /// The column in which each node is eliminated.
    pub column_of: Vec<u32>,
    pub column_starts: Vec<u32>,
    /// The rows below the diagonal, ascending within each column.
    pub rows: Vec<u32>,
}

impl Sparsity {
    pub fn new(nodes: usize, edges: impl Iterator<Item = [usize; 2]>) -> Self {
        Self::within(usize::MAX, nodes, edges).expect("there is no limit")
    }

    /// `None` if the factor would take more than `work` block products.
    pub fn within(mut work: usize, nodes: usize, edges: impl Iterator<Item = [usize; 2]>) -> Option<Self> {
        let mut ordering = Ordering::new(nodes, edges);
        while let Some(below) = ordering.eliminate() {
            work = if work == usize::MAX { work } else { work.checked_sub(products(below))? };
        }
        Some(ordering.finish())
    }

    pub fn nodes(&self) -> usize {
        self.column_of.len()
    }

    #[inline]
    pub fn span(&self, column: usize) -> Range<usize> {
        self.column_starts[column] as usize..self.column_starts[column + 1] as usize
    }
}

/// A pattern that is found a column at a time.
#[derive(Clone, Debug)]
pub(super) struct Ordering {
    /// Its rows name nodes until it is finished.
    pattern: Sparsity,
    /// The neighbours of each node that is left, ascending.
    adjacent: Vec<Vec<u32>>,
    /// Each degree that a node has had. Those that are out of date are passed over.
    by_degree: BinaryHeap<Reverse<(u32, u32)>>,
    merged: Vec<u32>,
}

impl Ordering {
    pub fn new(nodes: usize, edges: impl Iterator<Item = [usize; 2]>) -> Self {
        let (mut adjacent, mut by_degree) = (vec![Vec::new(); nodes], BinaryHeap::with_capacity(2 * nodes));
        for [a, b] in edges.filter(|[a, b]| a != b) {
            adjacent[a].push(b as u32);
            adjacent[b].push(a as u32);
        }
        for (neighbours, node) in adjacent.iter_mut().zip(0..) {
            neighbours.sort_unstable();
            neighbours.dedup();
            by_degree.push(Reverse((neighbours.len() as u32, node)));
        }
        let pattern = Sparsity { column_of: vec![u32::MAX; nodes], column_starts: vec![0], rows: Vec::new() };
        Self { pattern, adjacent, by_degree, merged: Vec::new() }
    }

    /// Spends `work`, counted in block products. Gives the pattern away once that is whole.
    pub fn advance(&mut self, work: &mut usize) -> Option<Sparsity> {
        while *work > 0 {
            let Some(below) = self.eliminate() else { return Some(self.finish()) };
            *work = work.saturating_sub(WORK_OF_ORDERING[0] + products(below) / WORK_OF_ORDERING[1]);
        }
        None
    }

    /// Adds a column, and returns how many blocks it has below the diagonal. `None` if no node is left.
    fn eliminate(&mut self) -> Option<usize> {
        let Self { pattern, adjacent, by_degree, merged } = self;
        let (_, node) = std::iter::from_fn(|| Some(by_degree.pop()?.0)).find(|&(degree, node)| {
            pattern.column_of[node as usize] == u32::MAX && adjacent[node as usize].len() == degree as usize
        })?;
        pattern.column_of[node as usize] = pattern.column_starts.len() as u32 - 1;
        let clique = std::mem::take(&mut adjacent[node as usize]);
        for &neighbour in &clique {
            let own = &mut adjacent[neighbour as usize];
            unite([own, &clique], [node, neighbour], merged);
            by_degree.extend((merged.len() != own.len()).then_some(Reverse((merged.len() as u32, neighbour))));
            std::mem::swap(own, merged);
        }
        pattern.rows.extend(&clique);
        pattern.column_starts.push(pattern.rows.len() as u32);
        Some(clique.len())
    }

    fn finish(&mut self) -> Sparsity {
        let mut pattern = std::mem::take(&mut self.pattern);
        pattern.rows.iter_mut().for_each(|row| *row = pattern.column_of[*row as usize]);
        for column in 0..pattern.nodes() {
            let span = pattern.span(column);
            pattern.rows[span].sort_unstable();
        }
        pattern
    }
}

/// What it takes to eliminate a column with so many blocks below its diagonal.
pub(super) fn products(below: usize) -> usize {
    (below + 1) * (below + 2) / 2
}

/// Makes `union` the members of two ascending lists, in order, but for those `left_out`.
fn unite([a, b]: [&[u32]; 2], left_out: [u32; 2], union: &mut Vec<u32>) {
    union.resize(a.len() + b.len(), 0);
    let (mut in_a, mut in_b, mut count) = (0, 0, 0);
    while in_a < a.len() || in_b < b.len() {
        let [of_a, of_b] = [a.get(in_a), b.get(in_b)].map(|member| member.copied().unwrap_or(u32::MAX));
        union[count] = of_a.min(of_b);
        count += usize::from(!left_out.contains(&union[count]));
        (in_a, in_b) = (in_a + usize::from(of_a <= of_b), in_b + usize::from(of_b <= of_a));
    }
    union.truncate(count);
}
