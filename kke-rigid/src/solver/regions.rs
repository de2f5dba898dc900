//! Splits the awake bodies into regions of a few hundred, and gives each body a row.

use super::node::Node;
use crate::ballast::Heft;
use crate::body::Slot;
use crate::broad::Proxy;
use kke_core::{Aabb, Vec3};

/// A region has from this many bodies to twice as many, whose contacts fit a core's own cache.
const REGION_SIZE: usize = 320;
const MOST_REGIONS: usize = 128;
const STEPS_BETWEEN_CUTS: u32 = 16;

/// A body's row and region, and whether impulses move it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Seat {
    row: u32,
    region: u8,
    pub is_dynamic: bool,
    pub heft: Heft,
}

impl Seat {
    /// Of a body that is not awake.
    pub const FIXED: Self = Self { row: 0, region: 0, is_dynamic: false, heft: Heft::FIXED };

    #[inline]
    pub(super) fn row(self) -> usize {
        self.row as usize
    }

    /// Its row among those that start at `first`. Each such run starts with a row for fixed bodies.
    #[inline]
    pub(super) fn row_from(self, first: usize) -> usize {
        self.row().saturating_sub(first)
    }

    #[inline]
    pub fn is_awake(self) -> bool {
        self.row != 0
    }
}

/// The lowest node that holds both bodies, unless neither can be moved.
#[inline]
pub(super) fn node_of([a, b]: [Seat; 2]) -> Option<usize> {
    let region = |seat: Seat, other: Seat| usize::from(if seat.is_awake() { seat.region } else { other.region });
    let (first, second) = (region(a, b), region(b, a));
    let level = usize::BITS - (first ^ second).leading_zeros();
    (a.is_dynamic | b.is_dynamic).then_some((first >> level << (level + 1)) + (1 << level) - 1)
}

#[derive(Clone, Debug, Default)]
pub(super) struct Regions {
    pub seats: Vec<Seat>,
    /// The axis and place of each inner node's cut, in order.
    cuts: Vec<(usize, f32)>,
    age: u32,
    centers: Vec<Vec3>,
}

kke_core::store!(Regions { cuts, age; seats, centers } where Self::check_cuts);

impl Regions {
    fn check_cuts(&self) -> kke_core::Result<()> {
        let is_sound = self.cuts.iter().all(|&(axis, _)| axis < 3) && self.age < STEPS_BETWEEN_CUTS;
        kke_core::codec::ensure(is_sound, "regions must be cut along axes")
    }

    pub fn node_count(&self) -> usize {
        2 * self.cuts.len() + 1
    }

    /// Empties the nodes and fills the leaves with bodies. Returns how many rows they need.
    pub fn assign(&mut self, awake: &[Slot], proxies: &[Proxy], nodes: &mut Vec<Node>) -> usize {
        let regions = 1 << (awake.len() / REGION_SIZE).clamp(1, MOST_REGIONS).ilog2();
        self.age += 1;
        if regions != self.cuts.len() + 1 || self.age >= STEPS_BETWEEN_CUTS {
            self.age = 0;
            self.cuts.resize(regions - 1, (0, 0.0));
            self.centers.extend(awake.iter().map(|&slot| proxies[slot as usize].bounds.center()));
            cut(&mut self.centers, &mut self.cuts);
            self.centers.clear();
        }
        if nodes.len() < self.node_count() {
            nodes.resize_with(self.node_count(), Node::default);
        }
        nodes.iter_mut().take(self.node_count()).enumerate().for_each(|(at, node)| node.clear(at % 2 == 0));
        for &slot in awake {
            let (center, mut region, mut span) = (proxies[slot as usize].bounds.center().to_array(), 0, regions / 2);
            while span > 0 {
                let (axis, place) = self.cuts[region + span - 1];
                region += span * usize::from(center[axis] >= place);
                span /= 2;
            }
            nodes[2 * region].slots.push(slot);
        }
        self.seats.resize(proxies.len(), Seat::FIXED);
        let mut row = 0;
        for (region, leaf) in nodes.iter_mut().step_by(2).take(regions).enumerate() {
            leaf.first_row = row;
            for (&slot, row) in leaf.slots.iter().zip(row as u32 + 1..) {
                let Proxy { is_dynamic, heft, .. } = proxies[slot as usize];
                self.seats[slot as usize] = Seat { row, region: region as u8, is_dynamic, heft };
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
