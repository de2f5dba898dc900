//! Triangle meshes and height fields, for ground and levels.

use crate::geometry::{Bvh, Facet, Trianglex8};
use crate::simd::{self, LANES, Lanes, Simd, Vec3x8};
use crate::{Aabb, Error, Result, TriMesh, check, limits};
use glam::{Vec2, Vec3};

const NONE: u32 = u32::MAX;
/// A height field's tree holds square tiles of this many cells a side.
const TILE: u32 = 2;

/// Triangles that collide on both sides and hold no volume. Bodies slide over their inner edges without snagging.
#[derive(Clone, Debug, PartialEq)]
pub struct Surface {
    pub(crate) source: Source,
    tree: Bvh,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Source {
    Mesh {
        positions: Vec<Vec3>,
        triangles: Vec<[u32; 3]>,
        /// The wing of each edge: the far corner of the triangle across it.
        wings: Vec<[u32; 3]>,
        blocks: Vec<Block>,
        block_tree: Box<Bvh>,
    },
    Grid(Grid),
}

/// Up to eight triangles of a mesh that lie together.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Block {
    corners: [[Lanes; 3]; 3],
    triangles: [u32; LANES],
}

impl Block {
    /// With its bounds.
    fn new(triangles: &[u32], corners: impl Fn(u32) -> [Vec3; 3]) -> (Self, Aabb) {
        let mut block = Self { corners: [[Lanes::ZERO; 3]; 3], triangles: [NONE; LANES] };
        for (lane, &triangle) in triangles.iter().enumerate() {
            block.triangles[lane] = triangle;
            block
                .corners
                .iter_mut()
                .zip(corners(triangle))
                .for_each(|(lanes, corner)| simd::set_lane(lanes, lane, corner));
        }
        (block, Aabb::of_points(triangles.iter().flat_map(|&triangle| corners(triangle))))
    }
}

impl Surface {
    /// From a mesh. Corners at the same position are joined, so seams in its texture are no edges.
    pub fn from_mesh(mesh: &TriMesh) -> Result<Self> {
        let positions = mesh.positions().to_vec();
        let welded = weld(&positions);
        let triangles: Vec<_> = mesh.triangles().iter().map(|corners| corners.map(|at| welded[at as usize])).collect();
        let tree = Bvh::new(mesh.corners().map(Aabb::of_points));
        let has_area = |triangle: &[u32; 3]| facet(triangle.map(|at| positions[at as usize])).is_some();
        if !triangles.iter().any(has_area) {
            return Err(Error::Invalid { what: "the mesh", reason: "its triangles have no area" });
        }
        let corners = |triangle: u32| triangles[triangle as usize].map(|at| positions[at as usize]);
        let (blocks, bounds): (_, Vec<_>) = tree.leaves().map(|leaf| Block::new(leaf, corners)).unzip();
        let (wings, block_tree) = (wings(&triangles, has_area), Box::new(Bvh::new(bounds)));
        Ok(Self { source: Source::Mesh { positions, triangles, wings, blocks, block_tree }, tree })
    }

    /// From heights along Y in metres, row by row: `columns` along X, then on along Z.
    /// `spacing` is between samples along X and Z, and the middle of the field is at the origin.
    pub fn height_field(heights: &[f32], columns: usize, spacing: impl Into<Vec2>) -> Result<Self> {
        let (spacing, rows) = (spacing.into(), heights.len() / columns.max(1));
        check::at_most("heights", heights.len(), limits::VERTICES)?;
        if columns < 2 || rows < 2 {
            return Err(Error::Invalid { what: "the height field", reason: "it needs two rows and two columns" });
        }
        check::length("heights", heights.len(), rows * columns)?;
        spacing.to_array().into_iter().try_for_each(|spacing| check::positive("spacing", spacing))?;
        let half = spacing * Vec2::new(columns as f32, rows as f32) * 0.5;
        heights
            .iter()
            .try_for_each(|&height| check::point("a height field's point", Vec3::new(half.x, height, half.y)))?;
        let grid = Grid { heights: heights.to_vec(), cells: [columns as u32 - 1, rows as u32 - 1], spacing };
        let tiles = 0..grid.cells[0].div_ceil(TILE) * grid.cells[1].div_ceil(TILE);
        let bounds = |tile| Aabb::of_points(grid.triangles_of(tile).flat_map(|triangle| grid.corners(triangle)));
        Ok(Self { tree: Bvh::new(tiles.map(bounds)), source: Source::Grid(grid) })
    }

    /// The bounds of all triangles.
    pub fn bounds(&self) -> Aabb {
        self.tree.bounds()
    }

    /// The corners of each triangle. A height field has two to a cell.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [Vec3; 3]> {
        let count = match &self.source {
            Source::Mesh { triangles, .. } => triangles.len() as u32,
            Source::Grid(grid) => 2 * grid.cells[0] * grid.cells[1],
        };
        (0..count).map(|triangle| self.corners(triangle))
    }

    /// A tree of groups of triangles, for [`facets_of`](Self::facets_of).
    #[doc(hidden)]
    pub fn tree(&self) -> &Bvh {
        &self.tree
    }

    /// The triangles of one of the tree's items that have an area, with their indices.
    #[doc(hidden)]
    #[inline]
    pub fn facets_of(&self, group: u32) -> impl Iterator<Item = (u32, Facet)> {
        let (single, tile) = match &self.source {
            Source::Mesh { .. } => (Some(group), None),
            Source::Grid(grid) => (None, Some(grid.triangles_of(group))),
        };
        let triangles = single.into_iter().chain(tile.into_iter().flatten());
        triangles.filter_map(|triangle| Some((triangle, facet(self.corners(triangle))?)))
    }

    /// A tree of blocks of eight triangles.
    #[doc(hidden)]
    #[inline]
    pub fn block_tree(&self) -> &Bvh {
        match &self.source {
            Source::Mesh { block_tree, .. } => block_tree,
            Source::Grid(_) => &self.tree,
        }
    }

    /// The triangles of one of that tree's items.
    #[doc(hidden)]
    #[inline(always)]
    pub fn block<S: Simd>(&self, simd: S, block: u32) -> Trianglex8<S> {
        match &self.source {
            Source::Mesh { blocks, .. } => {
                let [a, b, c] = &blocks[block as usize].corners;
                Trianglex8([Vec3x8::load(simd, a), Vec3x8::load(simd, b), Vec3x8::load(simd, c)])
            }
            Source::Grid(grid) => grid.block(simd, block),
        }
    }

    /// The index of the triangle in a lane of a block.
    #[doc(hidden)]
    #[inline]
    pub fn triangle_of(&self, block: u32, lane: usize) -> u32 {
        match &self.source {
            Source::Mesh { blocks, .. } => blocks[block as usize].triangles[lane],
            Source::Grid(grid) => {
                let ([x, z], lane) = (grid.first_cell(block), lane as u32);
                2 * ((z + lane / 4) * grid.cells[0] + x) + lane % 4
            }
        }
    }

    /// The far corner of the one triangle across the edge that starts at corner `edge`.
    #[doc(hidden)]
    pub fn wing(&self, triangle: u32, edge: usize) -> Option<Vec3> {
        match &self.source {
            Source::Mesh { positions, wings, .. } => positions.get(wings[triangle as usize][edge] as usize).copied(),
            Source::Grid(grid) => grid.wing(triangle, edge),
        }
    }

    /// The corners of one triangle.
    #[doc(hidden)]
    #[inline]
    pub fn corners(&self, triangle: u32) -> [Vec3; 3] {
        match &self.source {
            Source::Mesh { positions, triangles, .. } => triangles[triangle as usize].map(|at| positions[at as usize]),
            Source::Grid(grid) => grid.corners(triangle),
        }
    }
}

#[inline]
fn facet(corners: [Vec3; 3]) -> Option<Facet> {
    let (first, second) = (corners[1] - corners[0], corners[2] - corners[0]);
    let area = first.cross(second);
    let normal = area
        .try_normalize()
        .filter(|normal| normal.dot(area) > Facet::THINNEST * first.length_squared().max(second.length_squared()))?;
    Some(Facet { corners, normal })
}

/// For each position, the first index that has the same one.
fn weld(positions: &[Vec3]) -> Vec<u32> {
    // Adding zero turns -0 into 0.
    let mut sorted: Vec<_> =
        positions.iter().map(|&point| (point + 0.0).to_array().map(f32::to_bits)).zip(0..).collect();
    sorted.sort_unstable();
    let mut welded = vec![0; positions.len()];
    for same in sorted.chunk_by(|a, b| a.0 == b.0) {
        same.iter().for_each(|&(_, index): &(_, u32)| welded[index as usize] = same[0].1);
    }
    welded
}

fn wings(triangles: &[[u32; 3]], has_area: impl Fn(&[u32; 3]) -> bool) -> Vec<[u32; 3]> {
    let mut edges = Vec::with_capacity(3 * triangles.len());
    for (corners, triangle) in triangles.iter().zip(0u32..).filter(|(corners, _)| has_area(corners)) {
        for edge in 0..3 {
            let [from, to, far] = [0, 1, 2].map(|step| corners[(edge + step) % 3]);
            edges.push(([from.min(to), from.max(to)], far, triangle, edge as u8));
        }
    }
    edges.sort_unstable();
    let mut wings = vec![[NONE; 3]; triangles.len()];
    for shared in edges.chunk_by(|a, b| a.0 == b.0) {
        // Two copies of a face, back to back, count as one. An edge that three different faces share gets no wing.
        let (low, high) = (shared[0].1, shared[shared.len() - 1].1);
        if low != high && shared.iter().all(|edge| edge.1 == low || edge.1 == high) {
            for &(_, far, triangle, edge) in shared {
                wings[triangle as usize][edge as usize] = if far == low { high } else { low };
            }
        }
    }
    wings
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Grid {
    pub(crate) heights: Vec<f32>,
    /// Along X and Z.
    pub(crate) cells: [u32; 2],
    pub(crate) spacing: Vec2,
}

impl Grid {
    /// The corners of a cell's two triangles, in samples from its first.
    const CORNERS: [[[i32; 2]; 3]; 2] = [[[0, 0], [0, 1], [1, 0]], [[1, 1], [1, 0], [0, 1]]];
    const WINGS: [[[i32; 2]; 3]; 2] = [[[-1, 1], [1, 1], [1, -1]], [[2, 0], [0, 0], [0, 2]]];

    #[inline]
    fn sample(&self, triangle: u32, [right, down]: [i32; 2]) -> Option<Vec3> {
        let [columns, rows] = self.cells;
        let x = (triangle / 2 % columns).checked_add_signed(right).filter(|&x| x <= columns)?;
        let z = (triangle / 2 / columns).checked_add_signed(down).filter(|&z| z <= rows)?;
        let level = Vec2::new(x as f32 - 0.5 * columns as f32, z as f32 - 0.5 * rows as f32) * self.spacing;
        Some(Vec3::new(level.x, self.heights[(z * (columns + 1) + x) as usize], level.y))
    }

    #[inline]
    fn corners(&self, triangle: u32) -> [Vec3; 3] {
        Self::CORNERS[triangle as usize % 2].map(|corner| self.sample(triangle, corner).unwrap_or_default())
    }

    fn wing(&self, triangle: u32, edge: usize) -> Option<Vec3> {
        self.sample(triangle, Self::WINGS[triangle as usize % 2][edge])
    }

    #[inline]
    fn first_cell(&self, tile: u32) -> [u32; 2] {
        let tiles = self.cells[0].div_ceil(TILE);
        [tile % tiles * TILE, tile / tiles * TILE]
    }

    /// A tile's triangles, row by row. Samples past the border repeat the last, which leaves their triangles no area.
    #[inline(always)]
    fn block<S: Simd>(&self, simd: S, tile: u32) -> Trianglex8<S> {
        let ([columns, rows], [x, z]) = (self.cells, self.first_cell(tile));
        let (across, down) = ([x, x + 1, columns.min(x + 2)], [z, z + 1, rows.min(z + 2)]);
        let xs = across.map(|x| (x as f32 - 0.5 * columns as f32) * self.spacing.x);
        let zs = down.map(|z| (z as f32 - 0.5 * rows as f32) * self.spacing.y);
        let mut heights = [[0.0; 3]; 3];
        for (row, z) in heights.iter_mut().zip(down) {
            for (height, x) in row.iter_mut().zip(across) {
                *height = self.heights[(z * (columns + 1) + x) as usize];
            }
        }
        let mut corners = [[Lanes::ZERO; 3]; 3];
        for (corner, lanes) in corners.iter_mut().enumerate() {
            for lane in 0..LANES {
                let [right, below] = Self::CORNERS[lane % 2][corner];
                let (x, z) = (lane / 2 % 2 + right as usize, lane / 4 + below as usize);
                simd::set_lane(lanes, lane, Vec3::new(xs[x], heights[z][x], zs[z]));
            }
        }
        let [a, b, c] = &corners;
        Trianglex8([Vec3x8::load(simd, a), Vec3x8::load(simd, b), Vec3x8::load(simd, c)])
    }

    #[inline]
    fn triangles_of(&self, tile: u32) -> impl Iterator<Item = u32> + use<> {
        let [columns, rows] = self.cells;
        let [x, z] = self.first_cell(tile);
        (z..rows.min(z + TILE)).flat_map(move |z| 2 * (z * columns + x)..2 * (z * columns + columns.min(x + TILE)))
    }
}
