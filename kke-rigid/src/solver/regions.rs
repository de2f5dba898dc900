//! Splits the awake bodies into regions of a few hundred, and gives each body a row.

use super::body_row::BodyRow;
use super::node::Node;
use crate::body::Slot;
use crate::broad::Proxy;
use kke_core::{Aabb, Vec3};

/// A region has from this many bodies to twice as many, whose contacts fit a core's own cache.
const REGION_SIZE: usize = 320;
const MOST_REGIONS: usize = 128;
const STEPS_BETWEEN_CUTS: u32 = 16;

/// The planes between regions. They are kept for some steps, since finding them takes a sort.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cuts {
    /// The axis and the coordinate of each inner node's plane, in the order of the tree.
    pub planes: Vec<(usize, f32)>,
    /// Steps since they were found.
    pub age: u32,
}

impl Cuts {
    pub fn is_valid(&self) -> bool {
        self.planes.iter().all(|&(axis, _)| axis < 3) && self.age < STEPS_BETWEEN_CUTS
    }
}

/// A region's first row, which stands for all fixed bodies, and the bodies of the rows after that.
#[derive(Debug, Default)]
pub(super) struct Leaf {
    pub first_row: usize,
    pub slots: Vec<Slot>,
}

#[derive(Debug, Default)]
pub(super) struct Regions {
    /// By slot.
    pub body_rows: Vec<BodyRow>,
    pub cuts: Cuts,
    /// One for each region, and then empty ones.
    leaves: Vec<Leaf>,
    centers: Vec<Vec3>,
}

impl Regions {
    pub fn new(cuts: Cuts) -> Self {
        Self { cuts, ..Self::default() }
    }

    pub fn node_count(&self) -> usize {
        2 * self.cuts.planes.len() + 1
    }

    pub fn leaves(&self) -> &[Leaf] {
        &self.leaves[..=self.cuts.planes.len()]
    }

    /// Empties the nodes and fills the leaves with bodies. Returns how many rows they need.
    pub fn assign(&mut self, awake: &[Slot], proxies: &[Proxy], nodes: &mut Vec<Node>) -> usize {
        // Bodies of the last step may since have stopped.
        for slot in self.leaves.iter_mut().flat_map(|leaf| leaf.slots.drain(..)) {
            self.body_rows[slot as usize] = BodyRow::FIXED;
        }
        let regions = 1 << (awake.len() / REGION_SIZE).clamp(1, MOST_REGIONS).ilog2();
        self.cuts.age += 1;
        if regions != self.cuts.planes.len() + 1 || self.cuts.age >= STEPS_BETWEEN_CUTS {
            self.cuts.age = 0;
            self.cuts.planes.resize(regions - 1, (0, 0.0));
            self.centers.extend(awake.iter().map(|&slot| proxies[slot as usize].bounds.center()));
            cut(&mut self.centers, &mut self.cuts.planes);
            self.centers.clear();
        }
        if nodes.len() < self.node_count() {
            nodes.resize_with(self.node_count(), Node::default);
            self.leaves.resize_with(regions, Leaf::default);
        }
        nodes.iter_mut().take(self.node_count()).enumerate().for_each(|(at, node)| node.clear(at % 2 == 0));
        for &slot in awake {
            let (center, mut region, mut span) = (proxies[slot as usize].bounds.center().to_array(), 0, regions / 2);
            while span > 0 {
                let (axis, place) = self.cuts.planes[region + span - 1];
                region += span * usize::from(center[axis] >= place);
                span /= 2;
            }
            self.leaves[region].slots.push(slot);
        }
        self.body_rows.resize(proxies.len(), BodyRow::FIXED);
        let mut row = 0;
        for (region, leaf) in self.leaves[..regions].iter_mut().enumerate() {
            (leaf.first_row, nodes[2 * region].first_row) = (row, row);
            for (&slot, row) in leaf.slots.iter().zip(row as u32 + 1..) {
                let Proxy { is_dynamic, mass_exponents, .. } = proxies[slot as usize];
                self.body_rows[slot as usize] = BodyRow { row, region: region as u8, is_dynamic, mass_exponents };
            }
            row += 1 + leaf.slots.len();
        }
        row
    }
}

/// Halves the points along their longest axis, and each half again.
fn cut(points: &mut [Vec3], cuts: &mut [(usize, f32)]) {
    let (low_cuts, rest) = cuts.split_at_mut(cuts.len() / 2);
    let Some((here, high_cuts)) = rest.split_first_mut() else { return };
    let axis = Aabb::of_points(points.iter().copied()).size().max_position();
    // Ties are broken, so that the halves do not depend on how std selects.
    let key = |point: &Vec3| point.to_array().map(f32::to_bits);
    let order = |a: &Vec3, b: &Vec3| a[axis].total_cmp(&b[axis]).then_with(|| key(a).cmp(&key(b)));
    *here = (axis, points.select_nth_unstable_by(points.len() / 2, order).1[axis]);
    let (low, high) = points.split_at_mut(points.len() / 2);
    cut(low, low_cuts);
    cut(high, high_cuts);
}
