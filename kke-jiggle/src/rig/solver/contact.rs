//! Keeps chains out of colliders. The angle limit is applied afterwards, so a collider cannot break it.

use super::collision::from_axis;
use super::limit::limit_swing;
use super::state::{Bundle, ColliderWork, PointWork, Scratch};
use super::world;
use crate::rig::layout::{Layout, Point};
use crate::wide::{Registers, VectorOps, clamp};
use kke_core::simd::{Simd, SimdMask, Vec3x8, f32x8, mask32x8};
use std::ops::Range;

/// Restoring the bones' lengths undoes much of a push on a link, so the two are solved in turn this many times.
const LINK_ROUNDS: usize = 3;

/// The radius of a bone over that of its point. It is thinner, so that a chain rests on a round collider by its points.
const BONE_RADIUS: f32 = 0.5;
/// A collider that is nearer than this share of a bone to a chain's root acts here, since the root cannot give way.
const LEAST_LEVER: f32 = 0.2;

/// How to tell on which side of a collider a point belongs.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum SideRule {
    /// The side it came from, so that nothing passes through however fast it is.
    Swept,
    /// The side that its parent is on, for a point that has just been placed.
    SameAsParent,
}

#[inline(always)]
pub(super) fn solve<S: Simd>(simd: S, layout: &Layout, bundle: &Bundle, scratch: &mut Scratch, rule: SideRule) {
    if scratch.colliders.is_empty() && layout.links.is_empty() {
        return;
    }
    place_body_colliders(layout, scratch);
    let length_scale = bundle.length_scale(simd, layout);
    if rule == SideRule::Swept {
        let (points, in_world) = (&mut scratch.points, &mut scratch.colliders[layout.colliders.len()..]);
        let margin = length_scale * layout.largest_radius;
        world::find_near(simd, &points[..layout.points.len()], margin, scratch.inputs.usable_lanes, in_world);
        push_bones_out(layout, points, in_world, length_scale);
    }
    let rounds = if layout.links.is_empty() || scratch.colliders.is_empty() { 1 } else { LINK_ROUNDS };
    for _ in 0..rounds {
        if rule == SideRule::Swept {
            push_links_out(layout, scratch, length_scale);
        }
        let (all, lanes) = (0..layout.points.len(), mask32x8::splat(simd, true));
        push_points_out(layout, &mut scratch.points, all, lanes, &scratch.colliders, length_scale, rule);
    }
}

/// Gives the bones that end at the points of `range` their length again, clear of colliders and within their limits.
#[inline(always)]
pub(super) fn push_points_out<S: Simd>(
    layout: &Layout,
    points: &mut [PointWork],
    range: Range<usize>,
    lanes: mask32x8<S>,
    colliders: &[ColliderWork],
    length_scale: f32x8<S>,
    rule: SideRule,
) {
    let simd = length_scale.simd;
    for (at, point) in range.clone().zip(&layout.points[range]) {
        let Some(parent) = point.parent else { continue };
        let (work, parent) = (&points[at], &points[parent]);
        let span = simd.vectors(&work.target) - simd.vectors(&parent.target);
        let (length, parent_offset) = (span.length(), simd.vectors(&parent.offset));
        let allowed = length + length * work.strain.load(simd);
        let (start, before) = (parent.position(simd), work.position_before(simd));
        let mut bone = (span + (simd.vectors(&work.offset) - parent_offset)).with_length(allowed);
        for collider in colliders {
            if !collider.may_meet(point.layers) {
                continue;
            }
            let penetration = match rule {
                SideRule::SameAsParent if !collider.is_plane => {
                    collider.on_parent_side(start, start + bone, length_scale * point.radius)
                }
                _ => collider.swept(before, start + bone, length_scale * point.radius),
            };
            if let Some(penetration) = penetration {
                bone = Vec3x8::select(penetration.hit, penetration.swing_clear(bone, allowed), bone);
            }
        }
        (parent_offset + (limit_swing(point, bone, allowed, span, length) - span))
            .store_where(lanes, &mut points[at].offset);
    }
}

#[inline(always)]
fn place_body_colliders(layout: &Layout, scratch: &mut Scratch) {
    let targets = scratch.points[layout.particle_count()..].chunks_exact(2);
    for (collider, ends) in scratch.colliders.iter_mut().zip(targets) {
        collider.points = [ends[0].target, ends[1].target];
        collider.points_before = [ends[0].target_before, ends[1].target_before];
    }
}

/// Treats the place on each link that is nearest to a collider as one more point.
#[inline(always)]
fn push_links_out<S: Simd>(layout: &Layout, scratch: &mut Scratch, length_scale: f32x8<S>) {
    let simd = length_scale.simd;
    let (points, (on_body, in_world)) = (&mut scratch.points, scratch.colliders.split_at(layout.colliders.len()));
    for link in &layout.links {
        let [a, b] = link.points;
        let (first, second) = (&layout.points[a], &layout.points[b]);
        let start = points[a].position_before(simd);
        let across = points[b].position_before(simd) - start;
        let (layers, radius) = (first.layers & second.layers, length_scale * first.radius.min(second.radius));
        for collider in on_body {
            if collider.is_plane || collider.layers & layers == 0 {
                continue;
            }
            // A limb stays near its skirt, so the place that was nearest when the step began is good enough.
            let middle = start + across * 0.5;
            let on_axis = middle - from_axis(&collider.points_before, middle);
            let share = clamp((on_axis - start).dot(across) / across.length_squared(), 0.0, 1.0);
            push_segment_out(points, [a, b], share, start + across * share, 1.0, collider, radius);
        }
        for collider in in_world {
            if !collider.is_plane
                && collider.may_meet(layers)
                && let Some(share) = collider.share_in_path([&points[a], &points[b]], radius)
            {
                push_segment_out(points, [a, b], share, start + across * share, 1.0, collider, radius);
            }
        }
    }
}

/// Keeps what is thin, such as a blade, from passing between the points of a chain. Only the world's colliders need it.
#[inline(always)]
fn push_bones_out<S: Simd>(
    layout: &Layout,
    points: &mut [PointWork],
    in_world: &[ColliderWork],
    length_scale: f32x8<S>,
) {
    for collider in in_world.iter().filter(|collider| !collider.is_plane && collider.may_meet(u32::MAX)) {
        for (at, point) in layout.points.iter().enumerate() {
            let Point { parent: Some(parent), radius, layers, .. } = *point else { continue };
            let radius = length_scale * (radius * BONE_RADIUS);
            if collider.may_meet(layers)
                && let Some(share) = collider.share_in_path([&points[parent], &points[at]], radius)
            {
                let is_free = layout.points[parent].parent.is_some();
                let share = if is_free { share } else { clamp(share, LEAST_LEVER, 1.0) };
                let start = points[parent].position_before(share.simd);
                let before = start + (points[at].position_before(share.simd) - start) * share;
                push_segment_out(points, [parent, at], share, before, is_free.into(), collider, radius);
            }
        }
    }
}

/// Moves two points until the place `share` of the way between them is clear.
///
/// That place was at `before` when the step began. `first_moves` is 0 if the first point is pinned, and else 1.
#[inline(always)]
fn push_segment_out<S: Simd>(
    points: &mut [PointWork],
    [a, b]: [usize; 2],
    share: f32x8<S>,
    before: Vec3x8<S>,
    first_moves: f32,
    collider: &ColliderWork,
    radius: f32x8<S>,
) {
    let simd = share.simd;
    let rest = simd.all(1.0) - share;
    let place = points[a].position(simd) * rest + points[b].position(simd) * share;
    let Some(penetration) = collider.swept(before, place, radius) else { return };
    let rest = rest * first_moves;
    let push = penetration.normal * (penetration.depth / (share * share + rest * rest));
    (simd.vectors(&points[a].offset) + push * rest).store_where(penetration.hit, &mut points[a].offset);
    (simd.vectors(&points[b].offset) + push * share).store_where(penetration.hit, &mut points[b].offset);
}
