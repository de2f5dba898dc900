//! An approximate inverse for bulky meshes, whose factor would grow far faster than they do.
//!
//! It is the sum of two exact solves: one for each panel of eight nodes alone, and one for the motions of a coarse grid
//! that the mesh is embedded in (a two-level additive Schwarz method). Conjugate gradients make up the rest.

use super::assembly;
use super::discretised::Solid;
use crate::factor::{Factor, Graph, Pattern};
use crate::node_vectors::NodeVectors;
use crate::wide::{Corner, Record, gather, pack, padded, scatter_add, unpack};
use kke_core::glam::DMat3;
use kke_core::simd::{LANES, Lanes, Simd, Vec3x8};
use kke_core::{SimdLevel, Vec3, dispatch};
use smallvec::SmallVec;

/// The grid's spacing, in mean diagonals of an element.
const SPACING: f32 = 1.9;
/// The panels' answers are divided by this, since neighbours make up for the same error. Tuned on a cube, as is the spacing.
const RELAXATION: f64 = 1.5;
/// Added to the grid's diagonal, as a share of it. Grid nodes that hold little of the mesh are not independent.
const REGULARISATION: f64 = 1e-6;

#[derive(Debug)]
pub(crate) struct TwoGrid {
    panels: Factor,
    grid: Factor,
    grid_panels: usize,
    /// For each free panel, the corners of each node's cell of the grid, and their weights.
    cells: Vec<[(Corner, Lanes); 8]>,
}

/// What [`TwoGrid::apply`] works in.
#[derive(Debug, Default)]
pub(crate) struct GridMemory {
    records: Vec<Record>,
    field: NodeVectors,
}

/// The grid nodes that one node of the mesh moves with, and their weights.
type Weights = SmallVec<[(u32, f32); 8]>;
/// The blocks in one row of a sparse matrix, by their columns.
type Row = Vec<(u32, DMat3)>;

impl TwoGrid {
    /// For `M + tau K`.
    pub fn new(solid: &Solid, level: SimdLevel, tau: f64) -> Self {
        let (positions, weights) = embed(solid);
        let rows = project(solid, &weights, positions.len(), tau);
        let pairs = (0..).zip(&rows).flat_map(|(row, blocks)| blocks.iter().flat_map(move |block| [row, block.0]));
        let graph = Graph::new(positions.len(), &Vec::from_iter(pairs), 2);
        let mut order = Vec::from_iter((0..).zip(&rows).filter(|(_, blocks)| !blocks.is_empty()).map(|(node, _)| node));
        let (pattern, mut number) = (Pattern::order(&mut order, &positions, &graph), vec![0; positions.len()]);
        order.iter().zip(0..).for_each(|(&node, rank)| number[node as usize] = rank);
        let grid = Factor::new(&pattern, level, |panel, front| {
            for row in (panel * LANES..(panel + 1) * LANES).map(|rank| rank as u32) {
                let Some(&node) = order.get(row as usize) else {
                    front.add(row, row, DMat3::IDENTITY);
                    continue;
                };
                for (other, block) in rows[node as usize].iter().map(|(other, block)| (number[*other as usize], block))
                {
                    if other >= row {
                        let scale = if other == row { 1.0 + REGULARISATION } else { 1.0 };
                        front.add(other, row, block.transpose() * scale);
                    }
                }
            }
        });
        let mut cells = vec![[([0; LANES], Lanes::ZERO); 8]; solid.free_panels()];
        for (node, weights) in weights.iter().enumerate() {
            for ((corner, lanes), &(at, weight)) in cells[node / LANES].iter_mut().zip(weights) {
                (corner[node % LANES], lanes.0[node % LANES]) = (number[at as usize], weight);
            }
        }
        let panels = assembly::factor_within(
            &Pattern::diagonal(solid.free_panels()),
            solid,
            level,
            RELAXATION,
            RELAXATION * tau,
        );
        Self { panels, grid, grid_panels: pattern.panels(), cells }
    }

    pub fn bytes(&self) -> usize {
        self.panels.bytes() + self.grid.bytes() + size_of_val(&self.cells[..])
    }

    /// Replaces the loads in `field` with roughly the motion that they cause.
    pub fn apply(&self, level: SimdLevel, field: &mut NodeVectors, memory: &mut GridMemory, scratch: &mut NodeVectors) {
        dispatch!(level, simd => self.restrict(simd, field, memory));
        self.grid.solve(level, &mut memory.field, scratch);
        self.panels.solve(level, field, scratch);
        dispatch!(level, simd => self.add_interpolated(simd, memory, field));
    }

    #[inline(always)]
    fn restrict<S: Simd>(&self, simd: S, loads: &NodeVectors, GridMemory { records, field }: &mut GridMemory) {
        records.clear();
        records.resize(self.grid_panels * LANES, [0.0; 4]);
        for (cell, load) in self.cells.iter().zip(loads.iter()) {
            for (corner, weight) in cell {
                scatter_add(simd, records, corner, padded(Vec3x8::load(simd, load) * weight.load(simd)));
            }
        }
        field.reset(self.grid_panels);
        for (panel, eight) in field.iter_mut().zip(records.as_chunks().0) {
            pack(simd, eight).xyz.store(panel);
        }
    }

    #[inline(always)]
    fn add_interpolated<S: Simd>(
        &self,
        simd: S,
        GridMemory { records, field }: &mut GridMemory,
        sum: &mut NodeVectors,
    ) {
        unpack(simd, field, records);
        for (cell, panel) in self.cells.iter().zip(sum.iter_mut()) {
            let mut motion = Vec3x8::load(simd, panel);
            for (corner, weight) in cell {
                motion += gather(simd, records, corner).xyz * weight.load(simd);
            }
            motion.store(panel);
        }
    }
}

impl GridMemory {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.records[..]) + self.field.bytes()
    }
}

/// Where the grid's nodes are, and the weights of each node in the free panels.
fn embed(solid: &Solid) -> (Vec<Vec3>, Vec<Weights>) {
    let nodes = 0..(solid.free_panels() * LANES) as u32;
    let place = |node: u32| (solid.node_mass(node) > 0.0).then(|| solid.rest.at(node));
    let spacing = SPACING * solid.cell_size;
    let planes = [0, 1, 2].map(|axis| planes(nodes.clone().filter_map(place).map(|at| at[axis]).collect(), spacing));
    let [xs, ys, zs] = &planes;
    let positions = zs.iter().flat_map(|&z| ys.iter().flat_map(move |&y| xs.iter().map(move |&x| Vec3::new(x, y, z))));
    let weights_at = |point: Vec3| {
        let [x, y, z] = [0, 1, 2].map(|axis| {
            let planes = &planes[axis];
            let low = planes.partition_point(|&plane| plane <= point[axis]).clamp(1, planes.len() - 1) - 1;
            let share = (point[axis] - planes[low]) / (planes[low + 1] - planes[low]);
            [(low, 1.0 - share), (low + 1, share)]
        });
        let corners = (0..8).map(|corner| [x[corner & 1], y[corner >> 1 & 1], z[corner >> 2]]);
        let weights = corners.map(|[x, y, z]| (((z.0 * ys.len() + y.0) * xs.len() + x.0) as u32, x.1 * y.1 * z.1));
        weights.filter(|&(_, weight)| weight > 0.0).collect()
    };
    (positions.collect(), nodes.map(|node| place(node).map_or_else(Weights::new, weights_at)).collect())
}

/// At least two planes about `spacing` apart, which span the coordinates. Each goes through one of them, so that the
/// cells of a regular mesh do not straddle it.
fn planes(mut coordinates: Vec<f32>, spacing: f32) -> Vec<f32> {
    coordinates.sort_unstable_by(f32::total_cmp);
    let (low, high) = (coordinates[0], coordinates[coordinates.len() - 1]);
    let cells = libm::roundf((high - low) / spacing).clamp(1.0, 128.0);
    let snapped = |at: f32| coordinates[coordinates.partition_point(|&other| other < at - 0.1 * spacing)];
    let mut planes = Vec::from_iter((0..cells as u32).map(|plane| snapped(low + (high - low) * plane as f32 / cells)));
    planes.push(high.max(low + 0.1 * spacing));
    planes.dedup();
    planes
}

/// `Pᵀ (M + tau K) P`, where `P` is the weights.
fn project(solid: &Solid, weights: &[Weights], grid_nodes: usize, tau: f64) -> Vec<Row> {
    let add = |row: &mut Row, column: u32, block: DMat3| match row.iter_mut().find(|entry| entry.0 == column) {
        Some(entry) => entry.1 += block,
        None => row.push((column, block)),
    };
    let mut half = vec![Row::new(); weights.len()];
    let mut add_block = |row: u32, column: u32, block: DMat3| {
        if let (Some(row), Some(weights)) = (half.get_mut(row as usize), weights.get(column as usize)) {
            weights.iter().for_each(|&(at, weight)| add(row, at, block * f64::from(weight)));
        }
    };
    (0..weights.len() as u32)
        .for_each(|node| add_block(node, node, DMat3::IDENTITY * f64::from(solid.node_mass(node))));
    for element in 0..solid.elements() {
        solid.batches.coefficients(element).stiffness(solid.nodes(element), |row, column, block| {
            add_block(row, column, block * tau);
            if row != column {
                add_block(column, row, block.transpose() * tau);
            }
        });
    }
    let mut rows = vec![Row::new(); grid_nodes];
    for (blocks, weights) in half.iter().zip(weights) {
        for &(at, weight) in weights {
            blocks.iter().for_each(|&(column, block)| add(&mut rows[at as usize], column, block * f64::from(weight)));
        }
    }
    rows
}
