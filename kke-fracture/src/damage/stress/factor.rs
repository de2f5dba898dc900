//! Sparse LDLᵀ over 6x6 blocks.

use super::block::{self, Block, Six};
use super::ordering::{Sparsity, products};
use kke_core::SimdLevel;
use std::sync::Arc;

/// Taking a block from the system and clearing it costs as much as this many products.
const WORK_PER_BLOCK: usize = 2;

/// A symmetric matrix that turns into its factor a column at a time, so a large one can take several steps.
#[derive(Clone, Debug, Default)]
pub(super) struct Factor {
    pattern: Arc<Sparsity>,
    /// Inverted in the columns that are done.
    diagonal: Vec<Block>,
    below: Vec<Block>,
    columns_done: usize,
}

impl Factor {
    /// It needs [`clear`](Self::clear) until that returns true.
    pub fn new(pattern: Arc<Sparsity>) -> Self {
        let (diagonal, below) = (vec![Block::default(); pattern.nodes()], Vec::with_capacity(pattern.rows.len()));
        Self { pattern, diagonal, below, columns_done: 0 }
    }

    /// Spends `work` on setting its blocks to zero, and says whether all are.
    pub fn clear(&mut self, work: &mut usize) -> bool {
        let count = (self.pattern.rows.len() - self.below.len()).min(*work / WORK_PER_BLOCK);
        self.below.resize(self.below.len() + count, Block::default());
        *work -= count * WORK_PER_BLOCK;
        self.below.len() == self.pattern.rows.len()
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
