//! A bounding volume hierarchy with eight children to a node, tested at once.
//!
//! It grows as an R-tree does (Guttman 1984), by splitting full nodes upwards, so no order of insertion unbalances it.

mod query;

use crate::Aabb;
use crate::simd::{LANES, Lanes};
use glam::Vec3;

pub(crate) const NOWHERE: u32 = u32::MAX;

type Entry = (u32, Aabb);

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Node {
    pub(crate) min: [Lanes; 3],
    pub(crate) max: [Lanes; 3],
    /// Items in a leaf, and nodes elsewhere.
    pub(crate) children: [u32; LANES],
    /// The place that refers to this node: a node's index times eight, plus a lane.
    pub(crate) parent: u32,
    pub(crate) len: u8,
    pub(crate) is_leaf: bool,
}

impl Node {
    fn empty(is_leaf: bool) -> Self {
        let (min, max) = ([Lanes([f32::INFINITY; LANES]); 3], [Lanes([f32::NEG_INFINITY; LANES]); 3]);
        Self { min, max, children: [NOWHERE; LANES], parent: NOWHERE, len: 0, is_leaf }
    }

    #[inline]
    fn get(&self, lane: usize) -> Aabb {
        let corner = |[x, y, z]: &[Lanes; 3]| Vec3::new(x.0[lane], y.0[lane], z.0[lane]);
        Aabb { min: corner(&self.min), max: corner(&self.max) }
    }

    #[inline]
    fn set(&mut self, lane: usize, bounds: &Aabb) {
        for axis in 0..3 {
            self.min[axis].0[lane] = bounds.min[axis];
            self.max[axis].0[lane] = bounds.max[axis];
        }
    }

    #[inline]
    fn bounds(&self) -> Aabb {
        #[inline]
        fn fold(Lanes(lanes): &Lanes, pick: impl Fn(f32, f32) -> f32) -> f32 {
            let half: [f32; 4] = std::array::from_fn(|at| pick(lanes[at], lanes[at + 4]));
            pick(pick(half[0], half[2]), pick(half[1], half[3]))
        }
        let min = self.min.each_ref().map(|lanes| fold(lanes, |a, b| if a < b { a } else { b }));
        let max = self.max.each_ref().map(|lanes| fold(lanes, |a, b| if a > b { a } else { b }));
        Aabb::new(min, max)
    }

    #[inline(always)]
    fn used_lanes(&self) -> u64 {
        (1 << self.len) - 1
    }
}

/// A tree of boxes, each named by a small number of the caller's.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bvh {
    pub(crate) nodes: Vec<Node>,
    pub(crate) root: u32,
    /// For each item, its leaf's index times eight, plus its lane.
    pub(crate) places: Vec<u32>,
    pub(crate) len: usize,
    pub(crate) scratch: Vec<Entry>,
}

impl Bvh {
    /// A tree whose items are the indices of `boxes`.
    pub fn new(boxes: impl IntoIterator<Item = Aabb>) -> Self {
        let mut tree = Self::default();
        tree.build(&mut (0..).zip(boxes).collect::<Vec<_>>());
        tree
    }

    /// How many items there are.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// A box around all items.
    pub fn bounds(&self) -> Aabb {
        self.nodes.get(self.root as usize).map_or(Aabb::EMPTY, Node::bounds)
    }

    /// The box of an item, if the tree holds it.
    pub fn get(&self, item: u32) -> Option<Aabb> {
        self.place(item).map(|(node, lane)| self.nodes[node].get(lane))
    }

    /// Adds an item that the tree does not hold.
    pub fn insert(&mut self, item: u32, bounds: Aabb) {
        if self.nodes.is_empty() {
            self.root = self.add_node(true, &[]);
        }
        let mut at = self.root as usize;
        while !self.nodes[at].is_leaf {
            let node = &mut self.nodes[at];
            let girth = |bounds: Aabb| bounds.size().element_sum();
            let cost = |lane| 2.0 * girth(node.get(lane).union(&bounds)) - girth(node.get(lane)).max(0.0) * 1.75;
            let costs = (0..node.len as usize).map(|lane| (cost(lane), lane));
            let lane = costs.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |(_, lane)| lane);
            node.set(lane, &node.get(lane).union(&bounds));
            at = node.children[lane] as usize;
        }
        self.len += 1;
        self.push_or_split(at, (item, bounds));
    }

    /// Takes an item out, if the tree holds it.
    pub fn remove(&mut self, item: u32) {
        let Some((at, lane)) = self.place(item) else { return };
        let node = &mut self.nodes[at];
        node.len -= 1;
        let last = node.len as usize;
        let moved = (node.children[last], node.get(last));
        self.put(at, lane, moved);
        self.nodes[at].set(last, &Aabb::EMPTY);
        self.places[item as usize] = NOWHERE;
        self.len -= 1;
        if self.len == 0 {
            self.nodes.clear();
        }
    }

    /// Changes an item's box. Queries may miss it until [`refit`](Self::refit).
    #[inline]
    pub fn set(&mut self, item: u32, bounds: &Aabb) {
        if let Some((node, lane)) = self.place(item) {
            self.nodes[node].set(lane, bounds);
        }
    }

    /// Changes an item's box, and grows the boxes above it.
    pub fn update(&mut self, item: u32, bounds: &Aabb) {
        let Some((mut at, lane)) = self.place(item) else { return };
        self.nodes[at].set(lane, bounds);
        while let Some((parent, lane)) = split_place(self.nodes[at].parent) {
            let grown = self.nodes[parent].get(lane).union(bounds);
            self.nodes[parent].set(lane, &grown);
            at = parent;
        }
    }

    /// Fits every inner box to the items below it.
    pub fn refit(&mut self) {
        if !self.nodes.is_empty() {
            self.refit_below(self.root as usize);
        }
    }

    /// Groups the items afresh, which makes queries quick again after much has moved.
    pub fn rebuild(&mut self) {
        let mut entries = std::mem::take(&mut self.scratch);
        for leaf in self.nodes.iter().filter(|node| node.is_leaf) {
            entries.extend((0..leaf.len as usize).map(|lane| (leaf.children[lane], leaf.get(lane))));
        }
        self.build(&mut entries);
        entries.clear();
        self.scratch = entries;
    }

    /// The items in groups of up to eight that lie together.
    pub(crate) fn leaves(&self) -> impl Iterator<Item = &[u32]> {
        self.nodes.iter().filter(|node| node.is_leaf).map(|leaf| &leaf.children[..leaf.len as usize])
    }

    /// Whether it holds just these items, given in any order and once each.
    pub fn holds_only(&self, mut items: impl Iterator<Item = usize>) -> bool {
        items.try_fold(0, |count, item| self.place(item as u32).map(|_| count + 1)) == Some(self.len)
    }

    #[inline]
    fn place(&self, item: u32) -> Option<(usize, usize)> {
        split_place(*self.places.get(item as usize)?)
    }

    /// Writes a lane, and updates the child's record of where it is.
    fn put(&mut self, at: usize, lane: usize, (child, bounds): Entry) {
        let (node, place) = (&mut self.nodes[at], (at * LANES + lane) as u32);
        node.children[lane] = child;
        node.set(lane, &bounds);
        if !node.is_leaf {
            self.nodes[child as usize].parent = place;
            return;
        }
        if self.places.len() <= child as usize {
            self.places.resize(child as usize + 1, NOWHERE);
        }
        self.places[child as usize] = place;
    }

    fn push(&mut self, at: usize, entry: Entry) {
        self.nodes[at].len += 1;
        self.put(at, self.nodes[at].len as usize - 1, entry);
    }

    fn add_node(&mut self, is_leaf: bool, entries: &[Entry]) -> u32 {
        self.nodes.push(Node::empty(is_leaf));
        let at = self.nodes.len() - 1;
        entries.iter().for_each(|&entry| self.push(at, entry));
        at as u32
    }

    fn push_or_split(&mut self, at: usize, entry: Entry) {
        let node = &self.nodes[at];
        if (node.len as usize) < LANES {
            return self.push(at, entry);
        }
        let mut entries = [entry; LANES + 1];
        (0..LANES).for_each(|lane| entries[lane] = (node.children[lane], node.get(lane)));
        let order = along_longest_axis(&entries);
        entries.sort_unstable_by_key(order);
        let (parent, is_leaf) = (node.parent, node.is_leaf);
        self.nodes[at] = Node { parent, ..Node::empty(is_leaf) };
        entries[..LANES / 2].iter().for_each(|&entry| self.push(at, entry));
        let sibling = self.add_node(is_leaf, &entries[LANES / 2..]);
        let halves = [at as u32, sibling].map(|half| (half, self.nodes[half as usize].bounds()));
        match split_place(parent) {
            Some((parent, lane)) => {
                self.put(parent, lane, halves[0]);
                self.push_or_split(parent, halves[1]);
            }
            None => self.root = self.add_node(false, &halves),
        }
    }

    fn refit_below(&mut self, at: usize) -> Aabb {
        if !self.nodes[at].is_leaf {
            for lane in 0..self.nodes[at].len as usize {
                let bounds = self.refit_below(self.nodes[at].children[lane] as usize);
                self.nodes[at].set(lane, &bounds);
            }
        }
        self.nodes[at].bounds()
    }

    fn build(&mut self, entries: &mut [Entry]) {
        self.nodes.clear();
        self.len = entries.len();
        let mut per_child = 1;
        while per_child * LANES < entries.len() {
            per_child *= LANES;
        }
        self.root = self.build_node(entries, per_child);
    }

    /// A node whose children hold at most `per_child` items each.
    fn build_node(&mut self, entries: &mut [Entry], per_child: usize) -> u32 {
        if per_child == 1 {
            // The order that selection leaves may differ between versions of std, so it is made definite.
            entries.sort_unstable_by_key(|&(item, _)| item);
            return self.add_node(true, entries);
        }
        let at = self.add_node(false, &[]);
        self.build_children(at as usize, entries, per_child);
        at
    }

    fn build_children(&mut self, at: usize, entries: &mut [Entry], per_child: usize) {
        let children = entries.len().div_ceil(per_child);
        if children == 1 {
            let child = self.build_node(entries, per_child / LANES);
            return self.push(at, (child, self.nodes[child as usize].bounds()));
        }
        let middle = (entries.len() as u64 * (children / 2) as u64).div_ceil(children as u64) as usize;
        let order = along_longest_axis(entries);
        entries.select_nth_unstable_by_key(middle, order);
        let (low, high) = entries.split_at_mut(middle);
        self.build_children(at, low, per_child);
        self.build_children(at, high, per_child);
    }
}

#[inline]
fn split_place(place: u32) -> Option<(usize, usize)> {
    (place != NOWHERE).then_some((place as usize / LANES, place as usize % LANES))
}

/// A key with no ties that orders entries along the axis on which their centres spread most.
fn along_longest_axis(entries: &[Entry]) -> impl Fn(&Entry) -> i64 + use<> {
    let axis = Aabb::of_points(entries.iter().map(|(_, bounds)| bounds.min + bounds.max)).size().max_position();
    move |(child, bounds)| {
        let twice_centre = bounds.min[axis] + bounds.max[axis];
        // An emptied node has NaN here, whose sign differs between processors.
        let bits = if twice_centre.is_nan() { 0 } else { twice_centre.to_bits() as i32 };
        i64::from(bits ^ ((bits >> 31) & i32::MAX)) << 32 | i64::from(*child)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;

    #[test]
    fn queries_agree_with_brute_force_through_any_edits() {
        let mut rng = Rng::new(5);
        let random_box = |rng: &mut Rng| Aabb::around(rng.in_cube() * 10.0, rng.in_cube().abs());
        let mut boxes: Vec<_> = (0..700).map(|_| Some(random_box(&mut rng))).collect();
        let mut tree = Bvh::new(boxes.iter().flatten().copied());
        for round in 0..4000 {
            let (item, bounds) = (rng.below(boxes.len()), random_box(&mut rng));
            let keep = boxes[item].is_none() || rng.below(2) == 0;
            match (boxes[item], keep) {
                (None, _) => tree.insert(item as u32, bounds),
                (Some(_), true) => tree.update(item as u32, &bounds),
                (Some(_), false) => tree.remove(item as u32),
            }
            boxes[item] = keep.then_some(bounds);
            match round % 1500 {
                700 => tree.refit(),
                1400 => tree.rebuild(),
                _ => {}
            }
            let probe = random_box(&mut rng);
            let matching = |test: &dyn Fn(&Aabb) -> bool| -> Vec<u32> {
                (0..)
                    .zip(&boxes)
                    .filter(|(_, bounds)| bounds.as_ref().is_some_and(test))
                    .map(|(item, _)| item)
                    .collect()
            };
            let (mut touched, mut near, mut swept) = (Vec::new(), Vec::new(), Vec::new());
            tree.overlapping(&probe, |item| touched.push(item));
            tree.near(probe.min, 2.0, |item, reach| (near.push(item), reach).1);
            tree.sweep(&probe, Vec3::NEG_Y, 3.0, |item, reach| (swept.push(item), reach).1);
            touched.sort_unstable();
            near.sort_unstable();
            assert_eq!(touched, matching(&|bounds| bounds.overlaps(&probe)));
            assert_eq!(near, matching(&|bounds| bounds.nearest(probe.min).distance(probe.min) <= 2.0));
            assert!(
                matching(&|bounds| bounds.overlaps(&probe.swept(Vec3::NEG_Y * 3.0)))
                    .iter()
                    .all(|item| swept.contains(item))
            );
            assert!(
                swept.len() <= matching(&|bounds| bounds.overlaps(&probe.swept(Vec3::NEG_Y * 3.0).grown(1e-3))).len()
            );
        }
    }
}
