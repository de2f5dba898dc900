//! The LDLᵀ factorisation of a symmetric matrix of 3 x 3 blocks, whose rows each start at some column and end at the
//! diagonal.

use super::triple::{Block, Triple, column, combine, load_block, row};
use kke_core::simd::fearless_simd::f64x4;
use kke_core::simd::{Simd, SimdBase};

#[derive(Clone, Debug, Default)]
pub(super) struct Skyline {
    /// For each row, its first column and where its blocks start.
    rows: Vec<(usize, usize)>,
    /// The blocks of L left of the diagonal, row by row. It only grows, so that no step has to clear it.
    lower: Vec<Block>,
    inverse_pivots: Vec<Block>,
}

impl Skyline {
    /// Makes room for rows that start at these columns.
    pub fn lay_out(&mut self, firsts: impl Iterator<Item = usize>) {
        let mut len = 0;
        self.rows.clear();
        for (at, first) in firsts.enumerate() {
            self.rows.push((first, len));
            len += at - first;
        }
        self.lower.resize(len.max(self.lower.len()), Block::default());
        self.inverse_pivots.resize(self.rows.len(), Block::default());
    }

    /// The first column of a row, and its blocks left of the diagonal, to be filled in before it is factored.
    #[inline(always)]
    pub fn row_mut(&mut self, at: usize) -> (usize, &mut [Block]) {
        let (first, start) = self.rows[at];
        (first, &mut self.lower[start..start + at - first])
    }

    /// Factors a row once those above it are.
    ///
    /// `least` is added to the diagonal, and each pivot is at least that whatever rounding makes of it. An infinite one
    /// gives its unknown the value zero.
    #[inline(always)]
    pub fn factor_row<S: Simd>(&mut self, at: usize, mut diagonal: [f64x4<S>; 3], least: [f64; 3]) {
        let (simd, (first, start)) = (diagonal[0].simd, self.rows[at]);
        let (earlier, own) = self.lower.split_at_mut(start);
        let own = &mut own[..at - first];
        for (place, &(other_first, other_start)) in self.rows[first..at].iter().enumerate().skip(1) {
            let (from, mut block) = (first.max(other_first), load_block(simd, &own[place]));
            for (left, above) in own[from - first..place].iter().zip(&earlier[other_start + from - other_first..]) {
                subtract_product(&mut block, &load_block(simd, left), above);
            }
            own[place].iter_mut().zip(block).for_each(|(stored, column)| stored.store(column));
        }
        for (block, inverse) in own.iter_mut().zip(&self.inverse_pivots[first..]) {
            let unscaled = load_block(simd, block);
            for (stored, by) in block.iter_mut().zip(inverse) {
                stored.store(combine(&unscaled, column(by)));
            }
            subtract_product(&mut diagonal, &unscaled, block);
        }
        self.inverse_pivots[at] = inverse(diagonal, least);
    }

    /// Replaces a right-hand side by the solution.
    #[inline(always)]
    pub fn solve<S: Simd>(&self, simd: S, values: &mut [[f64; 3]]) {
        for (at, &(first, start)) in self.rows.iter().enumerate() {
            let [x, y, z] = values[at];
            let mut value = f64x4::from_slice(simd, &[x, y, z, 0.0]);
            for (&known, block) in values[first..at].iter().zip(&self.lower[start..]) {
                value -= combine(&load_block(simd, block), known);
            }
            values[at] = [value[0], value[1], value[2]];
        }
        for (value, inverse) in values.iter_mut().zip(&self.inverse_pivots) {
            let scaled = combine(&load_block(simd, inverse), *value);
            *value = [scaled[0], scaled[1], scaled[2]];
        }
        for (at, &(first, start)) in self.rows.iter().enumerate().rev() {
            let solved = values[at];
            for (value, [a, b, c]) in values[first..at].iter_mut().zip(&self.lower[start..]) {
                *value = [value[0] - a.dot(&solved), value[1] - b.dot(&solved), value[2] - c.dot(&solved)];
            }
        }
    }
}

/// Takes `left` times the transpose of `right` from `block`.
#[inline(always)]
fn subtract_product<S: Simd>(block: &mut [f64x4<S>; 3], left: &[f64x4<S>; 3], right: &Block) {
    for (at, column) in block.iter_mut().enumerate() {
        *column -= combine(left, row(right, at));
    }
}

/// The inverse of a symmetric block with `least` added to its diagonal, through its own factors.
#[inline(always)]
fn inverse<S: Simd>([x, y, z]: [f64x4<S>; 3], least: [f64; 3]) -> Block {
    let inverse_pivot = |own: f64, least: f64| 1.0 / (if own > 0.0 { own } else { 0.0 } + least);
    let first = inverse_pivot(x[0], least[0]);
    let (yx, zx) = (x[1] * first, x[2] * first);
    let (second, across) = (inverse_pivot(y[1] - yx * x[1], least[1]), y[2] - zx * x[1]);
    let zy = across * second;
    let third = inverse_pivot(z[2] - zx * x[2] - zy * across, least[2]);
    let corner = yx * zy - zx;
    let (xz, yz) = (corner * third, -zy * third);
    let (xx, xy, yy) = (first + yx * yx * second + corner * xz, corner * yz - yx * second, second - zy * yz);
    [Triple([xx, xy, xz, 0.0]), Triple([xy, yy, yz, 0.0]), Triple([xz, yz, third, 0.0])]
}
