//! Walking the tree.

use super::{Bvh, Node};
use crate::simd::{self, LANES, Simd, SimdBase, SimdMask, Vec3x8, f32x8};
use crate::{Aabb, SimdLevel, dispatch};
use glam::Vec3;
use smallvec::SmallVec;

/// A walk keeps at most seven nodes waiting for each level, and no tree of `u32` items has more than 16 levels.
const STACK: usize = 7 * 16 + LANES;

impl Bvh {
    /// Calls `visit` with each item whose box touches `bounds`.
    pub fn overlapping(&self, bounds: &Aabb, visit: impl FnMut(u32)) {
        if !self.is_empty() {
            dispatch!(SimdLevel::Widest, simd => self.overlapping_with(simd, bounds, visit));
        }
    }

    /// [`overlapping`](Self::overlapping), inside a SIMD kernel.
    #[inline(always)]
    pub fn overlapping_with<S: Simd>(&self, simd: S, bounds: &Aabb, mut visit: impl FnMut(u32)) {
        let mut stack = [0; STACK];
        stack[0] = self.root;
        let mut depth = usize::from(self.len > 0);
        while depth > 0 {
            depth -= 1;
            let node = &self.nodes[stack[depth] as usize];
            let mut lanes = simd::boxes_touching(node.boxes(simd), bounds) & node.used_lanes();
            while lanes != 0 {
                let child = node.children[lanes.trailing_zeros() as usize % LANES];
                lanes &= lanes - 1;
                if node.is_leaf {
                    visit(child);
                } else {
                    stack[depth] = child;
                    depth += 1;
                }
            }
        }
    }

    /// Moves `start` along `direction` for `reach` times its length, and calls `visit` with each item whose box it
    /// touches, roughly nearest first. `visit` gets the reach so far and returns the new one. A ray is a box of no size.
    pub fn sweep(&self, start: &Aabb, direction: Vec3, reach: f32, visit: impl FnMut(u32, f32) -> f32) {
        if !self.is_empty() {
            dispatch!(SimdLevel::Widest, simd => self.sweep_with(simd, start, direction, reach, visit));
        }
    }

    /// [`sweep`](Self::sweep), inside a SIMD kernel.
    #[inline(always)]
    pub fn sweep_with<S: Simd>(
        &self,
        simd: S,
        start: &Aabb,
        direction: Vec3,
        reach: f32,
        visit: impl FnMut(u32, f32) -> f32,
    ) {
        let sweep = simd::Sweep::new(&start.grown(1e-6 * (1.0 + start.center().abs().max_element())), direction);
        self.nearest_first(
            reach,
            visit,
            #[inline(always)]
            |node, reach| {
                let (enter, leave) = sweep.times(node.boxes(simd), reach.min(f32::MAX));
                let enter = enter * 0.999_999;
                (enter.simd_le(leave).to_bitmask(), enter.to_array())
            },
        );
    }

    /// Calls `visit` with each item whose box is within `reach` of `point`, roughly nearest first.
    /// `visit` gets the reach so far and returns the new one.
    pub fn near(&self, point: Vec3, reach: f32, visit: impl FnMut(u32, f32) -> f32) {
        self.near_box(&Aabb::new(point, point), reach, visit);
    }

    /// The same for the distance from a box.
    pub fn near_box(&self, bounds: &Aabb, reach: f32, visit: impl FnMut(u32, f32) -> f32) {
        dispatch!(SimdLevel::Widest, simd => self.nearest_first(reach, visit, #[inline(always)] |node, reach| {
            let [min, max] = node.boxes(simd);
            let (below, above) = (min - Vec3x8::splat(simd, bounds.max), Vec3x8::splat(simd, bounds.min) - max);
            let distances = below.max(above).max(Vec3x8::splat(simd, Vec3::ZERO)).length();
            (distances.simd_le(f32x8::splat(simd, reach)).to_bitmask(), distances.to_array())
        }));
    }

    /// `measure` gives the lanes of a node that are within a reach, and how far each is.
    #[inline(always)]
    fn nearest_first(
        &self,
        mut reach: f32,
        mut visit: impl FnMut(u32, f32) -> f32,
        measure: impl Fn(&Node, f32) -> (u64, [f32; LANES]),
    ) {
        // Unlike an array, it need not be cleared for each of the many short walks.
        let mut stack = SmallVec::<[(f32, u32); 64]>::new();
        let mut next = self.nodes.get(self.root as usize).filter(|_| self.len > 0);
        while let Some(node) = next.take() {
            let (lanes, distances) = measure(node, reach);
            let (base, lanes) = (stack.len(), lanes & node.used_lanes());
            // Most nodes lead on to just one, which need not wait on the stack.
            if lanes.is_power_of_two() && !node.is_leaf {
                next = self.nodes.get(node.children[lanes.trailing_zeros() as usize % LANES] as usize);
                continue;
            }
            for lane in simd::lanes(lanes) {
                let (entry, mut slot) = ((distances[lane], node.children[lane]), stack.len());
                stack.push(entry);
                let stack = &mut stack[..];
                while slot > base && stack[slot - 1].0 < entry.0 {
                    stack[slot] = stack[slot - 1];
                    slot -= 1;
                }
                stack[slot] = entry;
            }
            while next.is_none() {
                match stack.pop() {
                    None => return,
                    Some((distance, _)) if distance > reach => {}
                    Some((_, item)) if node.is_leaf && stack.len() >= base => reach = visit(item, reach),
                    Some((_, at)) => next = self.nodes.get(at as usize),
                }
            }
        }
    }
}

impl Node {
    #[inline(always)]
    fn boxes<S: Simd>(&self, simd: S) -> [Vec3x8<S>; 2] {
        [Vec3x8::load(simd, &self.min), Vec3x8::load(simd, &self.max)]
    }
}
