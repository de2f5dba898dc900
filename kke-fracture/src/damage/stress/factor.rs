//! Sparse LDLᵀ over 6x6 blocks, in minimum-degree order (Tinney and Walker 1967).

use super::block::{self, Block, Six};
use kke_core::SimdLevel;
use std::ops::Range;
use std::sync::Arc;

/// Which blocks of the factor are not zero. It depends only on which nodes are joined.
#[derive(Debug)]
pub(super) struct Sparsity {
    /// The column in which each node is eliminated.
    column_of: Vec<u32>,
    column_starts: Vec<u32>,
    /// The rows below the diagonal, ascending within each column.
    rows: Vec<u32>,
}

impl Sparsity {
    pub fn new(nodes: usize, edges: impl Iterator<Item = [usize; 2]>) -> Self {
        Self::within(usize::MAX, nodes, edges).expect("there is no limit")
    }

    /// `None` if the factor would take more than `work` block products.
    pub fn within(mut work: usize, nodes: usize, edges: impl Iterator<Item = [usize; 2]>) -> Option<Self> {
        let words = nodes.div_ceil(64).max(1);
        let mut adjacent = vec![0u64; nodes * words];
        for [a, b] in edges.filter(|[a, b]| a != b) {
            adjacent[a * words + b / 64] |= 1 << (b % 64);
            adjacent[b * words + a / 64] |= 1 << (a % 64);
        }
        let count = |set: &[u64]| set.iter().map(|word| word.count_ones()).sum::<u32>();
        let mut degrees: Vec<u32> = adjacent.chunks(words).map(count).collect();
        let mut pattern = Self { column_of: vec![0; nodes], column_starts: vec![0], rows: Vec::new() };
        let mut clique = vec![0; words];
        for column in 0..nodes {
            let lowest = degrees.iter().fold(u32::MAX, |lowest, &degree| lowest.min(degree));
            let node = degrees.iter().position(|&degree| degree == lowest)?;
            work = if work == usize::MAX { work } else { work.checked_sub(products(lowest as usize))? };
            degrees[node] = u32::MAX;
            pattern.column_of[node] = column as u32;
            clique.copy_from_slice(&adjacent[node * words..][..words]);
            for neighbour in members(&clique) {
                let set = &mut adjacent[neighbour * words..][..words];
                set.iter_mut().zip(&clique).for_each(|(word, more)| *word |= more);
                for gone in [node, neighbour] {
                    set[gone / 64] &= !(1 << (gone % 64));
                }
                degrees[neighbour] = count(set);
                pattern.rows.push(neighbour as u32);
            }
            pattern.column_starts.push(pattern.rows.len() as u32);
        }
        pattern.rows.iter_mut().for_each(|row| *row = pattern.column_of[*row as usize]);
        for column in 0..nodes {
            let span = pattern.span(column);
            pattern.rows[span].sort_unstable();
        }
        Some(pattern)
    }

    pub fn nodes(&self) -> usize {
        self.column_of.len()
    }

    fn span(&self, column: usize) -> Range<usize> {
        self.column_starts[column] as usize..self.column_starts[column + 1] as usize
    }
}

/// What it takes to eliminate a column with so many blocks below its diagonal.
fn products(below: usize) -> usize {
    (below + 1) * (below + 2) / 2
}

fn members(set: &[u64]) -> impl Iterator<Item = usize> {
    set.iter().enumerate().flat_map(|(index, &word)| {
        let rests = std::iter::successors(Some(word), |&rest| Some(rest & rest.wrapping_sub(1)));
        rests.take_while(|&rest| rest != 0).map(move |rest| index * 64 + rest.trailing_zeros() as usize)
    })
}

/// A symmetric matrix that turns into its factor a column at a time, so a large one can take several steps.
#[derive(Clone, Debug)]
pub(super) struct Factor {
    pattern: Arc<Sparsity>,
    /// Inverted in the columns that are done.
    diagonal: Vec<Block>,
    below: Vec<Block>,
    columns_done: usize,
}

impl Factor {
    pub fn zero(pattern: Arc<Sparsity>) -> Self {
        let diagonal = vec![Block::default(); pattern.column_of.len()];
        let below = vec![Block::default(); pattern.rows.len()];
        Self { pattern, diagonal, below, columns_done: 0 }
    }

    pub fn pattern(&self) -> &Arc<Sparsity> {
        &self.pattern
    }

    pub fn diagonal_mut(&mut self, node: usize) -> &mut Block {
        &mut self.diagonal[self.pattern.column_of[node] as usize]
    }

    /// Subtracts `block` in the row of node `a` and the column of node `b`, which the pattern joins.
    pub fn subtract_between(&mut self, [a, b]: [usize; 2], block: &Block) {
        let (a, b) = (self.pattern.column_of[a], self.pattern.column_of[b]);
        let span = self.pattern.span(a.min(b) as usize);
        let at = span.start + self.pattern.rows[span].partition_point(|&row| row < a.max(b));
        self.below[at].add_scaled(&if a > b { *block } else { block.transposed() }, -1.0);
    }

    /// Eliminates columns for about `work` block products, and says whether all are done.
    pub fn advance(&mut self, mut work: usize) -> bool {
        while self.columns_done < self.diagonal.len() && work > 0 {
            work = work.saturating_sub(products(self.pattern.span(self.columns_done).len()));
            // The same sums in the same order, four at a time where the processor can.
            kke_core::dispatch!(SimdLevel::Widest, _simd => self.eliminate(self.columns_done));
            self.columns_done += 1;
        }
        self.columns_done == self.diagonal.len()
    }

    #[inline(always)]
    fn eliminate(&mut self, column: usize) {
        let Sparsity { rows, column_starts, .. } = &*self.pattern;
        let inverse = self.diagonal[column].inverse();
        self.diagonal[column] = inverse;
        let span = self.pattern.span(column);
        let (own, later) = self.below.split_at_mut(span.end);
        for entry in span.clone() {
            let scaled = own[entry].times(&inverse);
            let multiplier = scaled.transposed();
            let target = rows[entry] as usize;
            self.diagonal[target].subtract_product(&own[entry], &multiplier);
            let mut at = column_starts[target] as usize;
            for lower in entry + 1..span.end {
                while rows[at] != rows[lower] {
                    at += 1;
                }
                later[at - span.end].subtract_product(&own[lower], &multiplier);
            }
            own[entry] = scaled;
        }
    }

    /// Solves for one right-hand side, given and returned by node.
    pub fn solve(&self, loads: &[Six]) -> Vec<Six> {
        let pattern = &*self.pattern;
        let mut values = vec![[0.0; 6]; loads.len()];
        for (&column, load) in pattern.column_of.iter().zip(loads) {
            values[column as usize] = *load;
        }
        for column in 0..values.len() {
            let value = values[column];
            for entry in pattern.span(column) {
                let share = self.below[entry].times_vector(&value);
                block::add_scaled(&mut values[pattern.rows[entry] as usize], &share, -1.0);
            }
        }
        for column in (0..values.len()).rev() {
            let mut value = self.diagonal[column].mix_rows(&values[column]);
            for entry in pattern.span(column) {
                block::add_scaled(&mut value, &self.below[entry].mix_rows(&values[pattern.rows[entry] as usize]), -1.0);
            }
            values[column] = value;
        }
        pattern.column_of.iter().map(|&column| values[column as usize]).collect()
    }
}
