//! Keeps the bones of different chains from passing through each other.
//!
//! Two bones are only held apart on the side where the animation has them, and by at most three quarters of its gap. So the
//! animated pose is always allowed, and chains cannot stay tangled.

use super::collision::nearest_share;
use super::contact::{SideRule, push_points_out};
use super::state::{Bundle, PointWork, Scratch};
use crate::rig::layout::Layout;
use crate::wide::{Registers, TINY, VectorOps, clamp};
use kke_core::simd::{Select, Simd, SimdBase, SimdMask, Vec3x8, f32x8, mask32x8, max, min};

/// Lengths and limits undo part of a push, so they are solved in turn, this many times at most.
const ROUNDS: usize = 6;
/// Bones touch in a step if they come within this many times the sum of their radii, which allows for sliding.
const NEAR: f32 = 1.5;
/// The least by which two bones give way, in all. It keeps a touch beside their roots from flinging their ends.
const LEAST_GIVE: f32 = 0.1;

#[inline(always)]
pub(super) fn solve<S: Simd>(simd: S, layout: &Layout, bundle: &Bundle, scratch: &mut Scratch) {
    if layout.meeting_chains.is_empty() {
        return;
    }
    let (scale, points) = (bundle.length_scale(simd, layout), &mut scratch.points);
    for (chain, stored) in layout.chains.iter().zip(&mut scratch.chain_bounds) {
        let [low, high] = bounds(simd, &points[chain.clone()]);
        low.store(&mut stored[0]);
        high.store(&mut stored[1]);
    }
    for &[first, second] in &layout.meeting_chains {
        let ([low, high], [other_low, other_high]) = (&scratch.chain_bounds[first], &scratch.chain_bounds[second]);
        let gap = greater(simd.vectors(low) - simd.vectors(other_high), simd.vectors(other_low) - simd.vectors(high));
        let mut lanes = max(gap.x, max(gap.y, gap.z)).simd_lt(scale * (2.0 * layout.largest_radius));
        for _ in 0..ROUNDS {
            if !lanes.any_true() {
                break;
            }
            lanes = part_chains(layout, points, [first, second], scale, lanes);
        }
    }
}

/// Returns those of the `lanes` in which they touched.
#[inline(always)]
fn part_chains<S: Simd>(
    layout: &Layout,
    points: &mut [PointWork],
    pair: [usize; 2],
    scale: f32x8<S>,
    lanes: mask32x8<S>,
) -> mask32x8<S> {
    let (first, second) = (&layout.chains[pair[0]], &layout.chains[pair[1]]);
    let mut touched = mask32x8::splat(scale.simd, false);
    for a in first.clone() {
        for b in second.clone() {
            if let (Some(above_a), Some(above_b)) = (layout.points[a].parent, layout.points[b].parent) {
                let reach = scale * (layout.points[a].radius + layout.points[b].radius);
                touched |= part_bones(layout, points, [above_a, a, above_b, b], reach, lanes);
            }
        }
    }
    if touched.any_true() {
        for chain in [first, second] {
            push_points_out(layout, points, chain.clone(), touched, &[], scale, SideRule::Swept);
        }
    }
    touched
}

/// The box around a chain's way through the step.
#[inline(always)]
fn bounds<S: Simd>(simd: S, points: &[PointWork]) -> [Vec3x8<S>; 2] {
    let [mut low, mut high] = [points[0].position(simd); 2];
    for point in points {
        let (now, before) = (point.position(simd), point.position_before(simd));
        (low, high) = (lesser(low, lesser(now, before)), greater(high, greater(now, before)));
    }
    [low, high]
}

#[inline(always)]
fn lesser<S: Simd>(a: Vec3x8<S>, b: Vec3x8<S>) -> Vec3x8<S> {
    Vec3x8::new(min(a.x, b.x), min(a.y, b.y), min(a.z, b.z))
}

#[inline(always)]
fn greater<S: Simd>(a: Vec3x8<S>, b: Vec3x8<S>) -> Vec3x8<S> {
    Vec3x8::new(max(a.x, b.x), max(a.y, b.y), max(a.z, b.z))
}

/// Parts two bones where they were nearest as the step began. `ends` holds the start and the end of each.
#[inline(always)]
fn part_bones<S: Simd>(
    layout: &Layout,
    points: &mut [PointWork],
    ends: [usize; 4],
    reach: f32x8<S>,
    lanes: mask32x8<S>,
) -> mask32x8<S> {
    let (simd, one) = (reach.simd, reach.simd.all(1.0));
    let (start, other_start) = (points[ends[0]].position_before(simd), points[ends[2]].position_before(simd));
    let along = points[ends[1]].position_before(simd) - start;
    let other_along = points[ends[3]].position_before(simd) - other_start;
    let share = nearest_share(start - other_start, along, other_along);
    let from_other_start = start - other_start + along * share;
    let other_share = clamp(from_other_start.dot(other_along) / other_along.length_squared(), 0.0, 1.0);
    let before = from_other_start - other_along * other_share;

    let weights = [one - share, share, other_share - one, -other_share];
    let [mut animated, mut offset] = [simd.zero_vectors(); 2];
    for (&end, weight) in ends.iter().zip(weights) {
        animated += simd.vectors(&points[end].target) * weight;
        offset += simd.vectors(&points[end].offset) * weight;
    }
    let (normal, path) = (before.normalized(), animated + offset - before);
    let gap = min(reach, animated.dot(normal) * 0.75);
    let depth = gap - (animated + offset).dot(normal);
    let time = clamp(-before.dot(path) / max(path.length_squared(), simd.all(TINY * TINY)), 0.0, 1.0);
    let passes_near = (before + path * time).length_squared().simd_lt(reach * reach * (NEAR * NEAR));
    let hit = lanes & passes_near & min(gap, depth).simd_gt(simd.all(0.0));
    if !hit.any_true() {
        return hit;
    }
    let (mut moves, mut give) = (weights, simd.all(0.0));
    for (&end, moves) in ends.iter().zip(&mut moves) {
        *moves = mask32x8::splat(simd, layout.points[end].parent.is_some()).select(*moves, simd.all(0.0));
        give += *moves * *moves;
    }
    let push = normal * (depth / max(give, simd.all(LEAST_GIVE)));
    for (&end, moves) in ends.iter().zip(moves) {
        (simd.vectors(&points[end].offset) + push * moves).store_where(hit, &mut points[end].offset);
    }
    hit
}
