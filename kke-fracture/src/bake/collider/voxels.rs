//! A coarse picture of where a prop is, as a bit per voxel.

use crate::geometry::{Bounds, DVec3, Solid, least};

const SIDE: usize = 32;
/// The least height of a compartment, in metres.
const HEADROOM: f64 = 0.09;
/// The directions along which extents are measured, as steps in y and z. Each goes with a step of 1 in x.
const SLANTS: [[i32; 2]; 9] = [[0, 0], [1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [1, -1], [-1, 1], [-1, -1]];
/// Those with no step in x.
const LEVELS: [[i32; 2]; 4] = [[1, 0], [0, 1], [1, 1], [1, -1]];

/// Rows along x, by z and then y.
type Rows = [[u32; SIDE]; SIDE];

/// Along each axis, whether the voxel before and the one after count.
type Neighbours = [[bool; 2]; 3];

/// A box of voxels, both ends included.
#[derive(Clone, Copy, Debug)]
pub(super) struct Block {
    pub low: [usize; 3],
    pub high: [usize; 3],
}

impl Block {
    const EMPTY: Self = Self { low: [SIDE; 3], high: [0; 3] };

    fn mask(&self) -> u32 {
        bits(self.low[0] as i32, self.high[0] as i32)
    }

    fn rows(&self) -> impl Iterator<Item = (usize, usize)> {
        (self.low[2]..self.high[2] + 1).flat_map(|z| (self.low[1]..self.high[1] + 1).map(move |y| (y, z)))
    }

    fn union(self, other: Self) -> Self {
        let (low, high) =
            (|axis: usize| self.low[axis].min(other.low[axis]), |axis: usize| self.high[axis].max(other.high[axis]));
        Self { low: [0, 1, 2].map(low), high: [0, 1, 2].map(high) }
    }

    fn volume(&self) -> usize {
        (0..3).map(|axis| (self.high[axis] + 1).saturating_sub(self.low[axis])).product()
    }

    pub fn touches(&self, other: &Self) -> bool {
        (0..3).all(|axis| self.low[axis] <= other.high[axis] + 1 && other.low[axis] <= self.high[axis] + 1)
    }

    /// The voxels before `at` along an axis, and the rest.
    pub fn halves(&self, axis: usize, at: usize) -> [Self; 2] {
        let mut halves = [*self; 2];
        (halves[0].high[axis], halves[1].low[axis]) = (at - 1, at);
        halves
    }
}

fn bits(low: i32, high: i32) -> u32 {
    if low > high { 0 } else { (u32::MAX << low) & (u32::MAX >> (31 - high)) }
}

/// The extents of some voxels along 13 directions: a cheap stand-in for their hull.
#[derive(Clone, Copy)]
pub(super) struct Wrap([[i32; 2]; 13]);

impl Wrap {
    pub fn union(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|at| [self.0[at][0].min(other.0[at][0]), self.0[at][1].max(other.0[at][1])]))
    }

    /// Without its outer layer, so that the air in it is a real gap and not just a dimple or a groove.
    pub fn core(&self, rind_percent: i32) -> Self {
        let rind = |span: i32| (span * rind_percent + 50) / 100;
        Self(self.0.map(|[low, high]| [low + rind(high - low), high - rind(high - low)]))
    }

    pub fn block(&self) -> Block {
        let end = |end: usize| [0, 9, 10].map(|axis| self.0[axis][end] as usize);
        Block { low: end(0), high: end(1) }
    }
}

pub(super) struct Voxels {
    filled: Rows,
    pub all: Block,
    origin: DVec3,
    cell: DVec3,
}

impl Voxels {
    /// A voxel is filled unless a ball three voxels wide can reach it from outside. Along the axis `up`, two are enough
    /// if they leave room for a cup.
    pub fn new(solid: &Solid, up: usize) -> Self {
        let bounds = solid.bounds();
        let counts = (bounds.size() * (2.0 * SIDE as f64 / bounds.longest()))
            .ceil()
            .clamp(DVec3::ONE, DVec3::splat(SIDE as f64));
        let all = Block { low: [0; 3], high: counts.to_array().map(|count| count as usize - 1) };
        let cell = (bounds.size() + 1e-6 * bounds.longest()) / counts;
        let mut voxels = Self { filled: [[0; SIDE]; SIDE], all, origin: bounds.min - 5e-7 * bounds.longest(), cell };
        solid.fans().for_each(|corners| voxels.draw(corners));
        let mut ball = [[true; 2]; 3];
        ball[up][0] = 2.0 * cell[up] < HEADROOM;
        let (walls, mut outside) = (voxels.grown(&voxels.filled, 0, ball), [[0; SIDE]; SIDE]);
        while voxels.flood(&mut outside, &walls) {}
        let air = voxels.grown(&outside, u32::MAX, ball.map(|[before, after]| [after, before]));
        all.rows().for_each(|(y, z)| voxels.filled[z][y] |= !air[z][y] & all.mask());
        voxels
    }

    fn draw(&mut self, corners: [DVec3; 3]) {
        let [mut a, mut b, mut c] = corners.map(|corner| ((corner - self.origin) / self.cell).as_vec3());
        let span = |from: kke_core::Vec3, to: kke_core::Vec3| (to - from).abs().max_element();
        // Lines run from the shortest side, parallel to another.
        for _ in 0..2 {
            if span(b, c) > span(a, b).min(span(a, c)) {
                (a, b, c) = (b, c, a);
            }
        }
        let lines = (span(b, c) * 1.25) as u32 + 1;
        for line in 0..=lines {
            let share = line as f32 / lines as f32;
            let (mut at, to) = (b + (c - b) * share, a + (c - a) * share);
            let steps = (span(at, to) * 1.25) as u32 + 1;
            let step = (to - at) / steps as f32;
            for _ in 0..=steps {
                let [x, y, z] = [0, 1, 2].map(|axis| (at[axis] as usize).min(self.all.high[axis]));
                self.filled[z % SIDE][y % SIDE] |= 1 << x;
                at += step;
            }
        }
    }

    /// A row with every voxel that has a neighbour in `rows`. What lies around the grid counts as `beyond`.
    #[inline]
    fn grown_row(&self, rows: &Rows, y: usize, z: usize, beyond: u32, neighbours: Neighbours) -> u32 {
        let ([last_x, last_y, last_z], row) = (self.all.high, rows[z][y]);
        let at = |y: usize, z: usize| if y <= last_y && z <= last_z { rows[z][y] } else { beyond };
        let around = [
            [row << 1 | beyond & 1, row >> 1 | beyond & 1 << last_x],
            [at(y.wrapping_sub(1), z), at(y + 1, z)],
            [at(y, z.wrapping_sub(1)), at(y, z + 1)],
        ];
        let counted = around.as_flattened().iter().zip(neighbours.as_flattened()).filter(|(_, counts)| **counts);
        counted.fold(row, |grown, (other, _)| grown | other) & self.all.mask()
    }

    fn grown(&self, rows: &Rows, beyond: u32, neighbours: Neighbours) -> Rows {
        let mut grown = [[0; SIDE]; SIDE];
        self.all.rows().for_each(|(y, z)| grown[z][y] = self.grown_row(rows, y, z, beyond, neighbours));
        grown
    }

    /// Spreads the outside in one sweep each way, and says whether it spread.
    fn flood(&self, outside: &mut Rows, walls: &Rows) -> bool {
        let mut has_spread = false;
        let [_, last_y, last_z] = self.all.high;
        for (y, z) in self.all.rows().chain(self.all.rows().map(|(y, z)| (last_y - y, last_z - z))) {
            let free = !walls[z][y] & self.all.mask();
            while outside[z][y] != free {
                let row = self.grown_row(outside, y, z, u32::MAX, [[true; 2]; 3]) & free;
                if std::mem::replace(&mut outside[z][y], row) == row {
                    break;
                }
                has_spread = true;
            }
        }
        has_spread
    }

    /// The filled stretch of each row of a block, as a block of its own.
    fn runs(&self, block: &Block) -> impl Iterator<Item = Block> {
        let mask = block.mask();
        block.rows().filter_map(move |(y, z)| {
            let row = Some(self.filled[z][y] & mask).filter(|&row| row != 0)?;
            Some(Block { low: [row.trailing_zeros() as usize, y, z], high: [row.ilog2() as usize, y, z] })
        })
    }

    /// None if the block is empty.
    pub fn wrap(&self, block: &Block) -> Option<Wrap> {
        let mut extents = [[i32::MAX, i32::MIN]; 13];
        for run in self.runs(block) {
            let ([first, y, z], last) = (run.low.map(|part| part as i32), run.high[0] as i32);
            let slants = SLANTS.map(|[a, b]| [first + a * y + b * z, last + a * y + b * z]);
            let levels = LEVELS.map(|[a, b]| [a * y + b * z; 2]);
            for (extent, [low, high]) in extents.iter_mut().zip(slants.into_iter().chain(levels)) {
                *extent = [extent[0].min(low), extent[1].max(high)];
            }
        }
        (extents[0][0] <= extents[0][1]).then_some(Wrap(extents))
    }

    /// How many voxels a wrap holds, and how many of them are air.
    pub fn contents(&self, wrap: &Wrap) -> (u32, u32) {
        let (mut total, mut air) = (0, 0);
        for (y, z) in wrap.block().rows() {
            let shift = |[a, b]: [i32; 2]| a * y as i32 + b * z as i32;
            if (2..4).all(|at| (wrap.0[9 + at][0]..=wrap.0[9 + at][1]).contains(&shift(LEVELS[at]))) {
                let (low, high) = SLANTS.into_iter().zip(wrap.0).fold((0, 31), |(low, high), (slant, extent)| {
                    (low.max(extent[0] - shift(slant)), high.min(extent[1] - shift(slant)))
                });
                total += (high - low + 1).max(0) as u32;
                air += (bits(low, high) & !self.filled[z][y]).count_ones();
            }
        }
        (total, air)
    }

    /// Where along an axis to part a block so that the halves' boxes are smallest; else its middle.
    pub fn best_parting(&self, block: &Block, axis: usize) -> Option<usize> {
        let mut slices = [Block::EMPTY; SIDE];
        for run in self.runs(block) {
            if axis != 0 {
                slices[run.low[axis]] = slices[run.low[axis]].union(run);
                continue;
            }
            let [_, y, z] = run.low;
            let mut row = self.filled[z][y] & block.mask();
            while row != 0 {
                let x = row.trailing_zeros() as usize;
                slices[x] = slices[x].union(Block { low: [x, y, z], high: [x, y, z] });
                row &= row - 1;
            }
        }
        let mut after = slices;
        (1..SIDE).for_each(|at| slices[at] = slices[at].union(slices[at - 1]));
        (1..SIDE).rev().for_each(|at| after[at - 1] = after[at - 1].union(after[at]));
        let (first, last) = (block.low[axis] + 1, block.high[axis]);
        let cost = |at: usize| slices[at - 1].volume() + after[at].volume();
        let best = (first..=last).min_by_key(|&at| cost(at))?;
        Some(if 100 * cost(best) < 88 * block.volume() { best } else { (first + last) / 2 })
    }

    /// The axis and the place of the largest face of a board that runs right across a block and one of `axes`.
    pub fn largest_board(&self, block: &Block, axes: impl Iterator<Item = usize>) -> Option<(usize, usize)> {
        // A thin thing has no compartments.
        (0..3).all(|axis| block.high[axis] - block.low[axis] >= 3).then_some(())?;
        let mut filled = [[0_u32; SIDE]; 3];
        for (y, z) in block.rows() {
            let row = self.filled[z][y] & block.mask();
            filled[0].iter_mut().zip(0..).for_each(|(count, x)| *count += row >> x & 1);
            filled[1][y] += row.count_ones();
            filled[2][z] += row.count_ones();
        }
        let places = axes.flat_map(|axis| (block.low[axis] + 1..=block.high[axis]).map(move |at| (axis, at)));
        let face = |&(axis, at): &(usize, usize)| filled[axis][at].abs_diff(filled[axis][at - 1]);
        let wide = places.filter(|place @ &(axis, at)| {
            let section = (block.volume() / (block.high[axis] + 1 - block.low[axis])) as u32;
            4 * filled[axis][at].max(filled[axis][at - 1]) >= 3 * section && 5 * face(place) >= section
        });
        least(wide, |place| -f64::from(face(place)) / self.cell[place.0])
    }

    pub fn bounds(&self, block: &Block) -> Bounds {
        let corner =
            |at: [usize; 3], add: f64| self.origin + (DVec3::from_array(at.map(|at| at as f64)) + add) * self.cell;
        Bounds { min: corner(block.low, 0.0), max: corner(block.high, 1.0) }
    }
}
