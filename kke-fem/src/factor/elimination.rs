//! Cholesky elimination in f64, tile by tile.
//!
//! A column is held in f64 only from the first update that reaches it until it is eliminated, so a
//! large mesh needs little more memory than its finished factor.

use super::ordering::Pattern;
use super::tile::{TILE, Tile};
use crate::node_vectors::ZERO_PANEL;
use kke_core::glam::DMat3;
use kke_core::simd::fearless_simd::f64x4;
use kke_core::simd::{LANES, Simd, SimdBase};
use kke_core::{SimdLevel, dispatch, parallel};

/// Columns with this many tiles share their updates among threads.
const PARALLEL_TILES: usize = 12;

/// A tile in f64, column by column.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct DoubleTile([[f64; TILE]; TILE]);

impl DoubleTile {
    const ZERO: Self = Self([[0.0; TILE]; TILE]);
}

/// The part of the matrix that is not yet eliminated.
pub(crate) struct Front<'a> {
    pattern: &'a Pattern,
    columns: Vec<Vec<DoubleTile>>,
    simd: SimdLevel,
}

impl<'a> Front<'a> {
    pub(super) fn new(pattern: &'a Pattern, simd: SimdLevel) -> Self {
        Self { pattern, columns: vec![Vec::new(); pattern.panels()], simd }
    }

    /// Adds the block that couples two nodes, where `row >= column`. Nodes past the pattern are held fixed, and
    /// a block that it has no tile for is dropped.
    pub fn add(&mut self, row: u32, column: u32, block: DMat3) {
        let (row_panel, panel) = (row / LANES as u32, column as usize / LANES);
        if row_panel as usize >= self.columns.len() {
            return;
        }
        let rows = self.pattern.rows(panel);
        let Ok(slot) = rows.binary_search(&row_panel) else { return };
        self.columns[panel].resize(rows.len(), DoubleTile::ZERO);
        let tile = &mut self.columns[panel][slot].0;
        let (row, column, on_diagonal) = (row as usize % LANES, column as usize % LANES, row_panel as usize == panel);
        for (j, values) in block.to_cols_array_2d().into_iter().enumerate() {
            for (i, value) in values.into_iter().enumerate() {
                tile[j * LANES + column][i * LANES + row] += value;
                if on_diagonal && row != column {
                    tile[i * LANES + row][j * LANES + column] += value;
                }
            }
        }
    }

    /// Eliminates the next panel, and appends its column of the factor.
    pub(super) fn eliminate(&mut self, panel: usize, tiles: &mut Vec<Tile>) {
        let (simd, pattern) = (self.simd, self.pattern);
        let mut column = std::mem::take(&mut self.columns[panel]);
        let (diagonal, below) = column.split_first_mut().expect("every panel has mass on its diagonal");
        let root_transposed = dispatch!(simd, _simd => inverse_root(diagonal));
        let root = DoubleTile(std::array::from_fn(|j| std::array::from_fn(|i| root_transposed.0[i][j])));
        tiles.push(rounded(&root, root.0[0][0]));
        for tile in below.iter_mut() {
            // The Cholesky tile comes out negated, which cancels in the updates.
            let coupling = std::mem::replace(tile, DoubleTile::ZERO);
            subtract_product(simd, tile, &coupling, &root);
            let mut multiplier = DoubleTile::ZERO;
            subtract_product(simd, &mut multiplier, tile, &root_transposed);
            multiplier.0.as_flattened_mut().iter_mut().for_each(|value| *value = -*value);
            tiles.push(rounded(&multiplier, 1.0));
        }
        let rows = &pattern.rows(panel)[1..];
        let mut targets: Vec<_> = rows.iter().map(|&row| std::mem::take(&mut self.columns[row as usize])).collect();
        let grain = if rows.len() < PARALLEL_TILES { rows.len() } else { 1 };
        parallel::for_each(&mut targets, grain, |first, target| {
            let target_rows = pattern.rows(rows[first] as usize);
            target.resize(target_rows.len(), DoubleTile::ZERO);
            for (row, tile) in rows[first..].iter().zip(&below[first..]) {
                let slot = target_rows.partition_point(|other| other < row);
                subtract_product(simd, &mut target[slot], tile, &below[first]);
            }
        });
        rows.iter().zip(targets).for_each(|(&row, target)| self.columns[row as usize] = target);
    }
}

/// Rounds to f32. Entries that are negligible beside `scale` become zero, since subnormal products are slow.
fn rounded(exact: &DoubleTile, scale: f64) -> Tile {
    let mut tile = [ZERO_PANEL; TILE];
    for (to, &from) in bytemuck::cast_slice_mut::<_, f32>(&mut tile).iter_mut().zip(exact.0.as_flattened()) {
        *to = if from.abs() < 1e-15 * scale { 0.0 } else { from as f32 };
    }
    tile
}

/// `L⁻ᵀ`, where `L Lᵀ` is the symmetric `matrix`.
#[inline(always)]
fn inverse_root(matrix: &mut DoubleTile) -> DoubleTile {
    let (mut inverse, mut floors) = (DoubleTile::ZERO, [0.0; TILE]);
    for (j, floor) in floors.iter_mut().enumerate() {
        inverse.0[j][j] = 1.0;
        // Rounding can push the pivot of a nearly free mode below zero.
        *floor = 1e-15 * matrix.0[j][j].abs() + f64::MIN_POSITIVE;
    }
    for (j, floor) in floors.into_iter().enumerate() {
        let scale = 1.0 / matrix.0[j][j].max(floor).sqrt();
        let (mut pivot, mut solved) = (matrix.0[j], inverse.0[j]);
        for i in 0..TILE {
            pivot[i] *= scale;
            solved[i] *= scale;
        }
        inverse.0[j] = solved;
        for later in j + 1..TILE {
            let factor = pivot[later];
            for i in 0..TILE {
                matrix.0[later][i] -= pivot[i] * factor;
                inverse.0[later][i] -= solved[i] * factor;
            }
        }
    }
    inverse
}

/// `sum -= a bᵀ`.
fn subtract_product(level: SimdLevel, sum: &mut DoubleTile, a: &DoubleTile, b: &DoubleTile) {
    dispatch!(level, simd => subtract_product_wide(simd, sum, a, b));
}

/// Twelve rows by three columns at a time fill AVX2's registers.
#[inline(always)]
fn subtract_product_wide<S: Simd>(simd: S, sum: &mut DoubleTile, a: &DoubleTile, b: &DoubleTile) {
    for column in (0..TILE).step_by(3) {
        for row in [0, 12] {
            let mut block = [[f64x4::splat(simd, 0.0); 3]; 3];
            for (j, part) in block.iter_mut().enumerate() {
                *part = twelve(simd, &sum.0[column + j][row..row + 12]);
            }
            for (a, b) in a.0.iter().zip(&b.0) {
                let a = twelve(simd, &a[row..row + 12]);
                for (part, &factor) in block.iter_mut().zip(&b[column..column + 3]) {
                    *part = [part[0] - a[0] * factor, part[1] - a[1] * factor, part[2] - a[2] * factor];
                }
            }
            for (j, part) in block.into_iter().enumerate() {
                for (i, four) in part.into_iter().enumerate() {
                    four.store_slice(&mut sum.0[column + j][row + 4 * i..row + 4 * i + 4]);
                }
            }
        }
    }
}

#[inline(always)]
fn twelve<S: Simd>(simd: S, values: &[f64]) -> [f64x4<S>; 3] {
    [
        f64x4::from_slice(simd, &values[..4]),
        f64x4::from_slice(simd, &values[4..8]),
        f64x4::from_slice(simd, &values[8..]),
    ]
}
