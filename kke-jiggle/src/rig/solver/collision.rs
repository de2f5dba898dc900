//! Where a point or a bone meets one collider.

use super::state::{ColliderWork, PointWork};
use crate::wide::{Registers, TINY, VecLanes, VectorOps, clamp};
use kke_core::Vec3;
use kke_core::simd::{Select, Simd, SimdBase, SimdFloat, SimdMask, Vec3x8, f32x8, mask32x8, max, min};

/// The way out for a point that lies exactly on a collider's axis. It is oblique, so that few bones lie along it.
const TIE_BREAK: Vec3 = Vec3::new(0.36e-4, 0.48e-4, -0.8e-4);

/// A point must move `depth` along `normal`, in the lanes of `hit`.
pub(super) struct Penetration<S: Simd> {
    pub hit: mask32x8<S>,
    pub normal: Vec3x8<S>,
    pub depth: f32x8<S>,
}

impl ColliderWork {
    /// Whether it is on one of these layers, and near in some lane.
    #[inline(always)]
    pub fn may_meet(&self, layers: u32) -> bool {
        self.layers & layers != 0 && self.far_lanes != u8::MAX
    }

    /// How far along the segment between two moving points this capsule passes nearest, unless it is out of reach.
    #[inline(always)]
    pub fn share_in_path<S: Simd>(&self, [first, second]: [&PointWork; 2], radius: f32x8<S>) -> Option<f32x8<S>> {
        let simd = radius.simd;
        let (start_before, start) = (first.position_before(simd), first.position(simd));
        let (along_before, along) = (second.position_before(simd) - start_before, second.position(simd) - start);
        let mut share = simd.all(0.5);
        let mut in_reach = mask32x8::splat(simd, true);
        // It finds in turn the time at which a place is nearest, and the place that is nearest at that time.
        for round in 0..2 {
            let from = from_axis(&self.points_before, start_before + along_before * share);
            let path = from_axis(&self.points, start + along * share) - from;
            let time = clamp(-from.dot(path) / path.length_squared(), 0.0, 1.0);
            if round == 0 {
                let reach = radius + self.radius.load(simd) + along.length() * 0.5;
                in_reach = (from + path * time).length_squared().simd_lt(reach * reach);
                if !in_reach.any_true() {
                    return None;
                }
            }
            let axis_start = lerp(simd.vectors(&self.points_before[0]), simd.vectors(&self.points[0]), time);
            let axis = lerp(simd.vectors(&self.points_before[1]), simd.vectors(&self.points[1]), time) - axis_start;
            let nearest =
                nearest_share(lerp(start_before, start, time) - axis_start, lerp(along_before, along, time), axis);
            // The others keep the middle, which is clear, as they would if no lane were in reach.
            share = in_reach.select(nearest, share);
        }
        Some(share)
    }

    /// Where a ball of `radius` meets this on its way from `before` to `now`, if it does in any lane.
    #[inline(always)]
    pub fn swept<S: Simd>(&self, before: Vec3x8<S>, now: Vec3x8<S>, radius: f32x8<S>) -> Option<Penetration<S>> {
        let simd = radius.simd;
        let reach = radius + self.radius.load(simd);
        if self.is_plane {
            let on_plane = simd.vectors(&self.points[0]);
            let normal = (simd.vectors(&self.points[1]) - on_plane).normalized();
            return Penetration::new(mask32x8::splat(simd, true), normal, now - on_plane, reach);
        }
        let (from, to) = (from_axis(&self.points_before, before), from_axis(&self.points, now));
        let path = to - from;
        let (speed, closing) = (max(path.length_squared(), simd.all(TINY * TINY)), -from.dot(path));
        let hit = (from + path * clamp(closing / speed, 0.0, 1.0)).length_squared().simd_lt(reach * reach);
        if !hit.any_true() {
            return None;
        }
        let hit = hit & !mask32x8::from_bitmask(simd, self.far_lanes.into());
        let outside = from.length_squared() - reach * reach;
        let entry =
            clamp(outside / (closing + max(closing * closing - speed * outside, simd.all(0.0)).sqrt()), 0.0, 1.0);
        let entry = outside.simd_gt(simd.all(0.0)).select(entry, simd.all(0.0));
        let side = from + path * entry;
        let side = Vec3x8::select(side.length().simd_gt(reach * 1e-5), side, Vec3x8::splat(simd, TIE_BREAK));
        Penetration::new(hit, side.normalized(), to, reach)
    }

    /// The way out for a ball at `place` whose bone starts at `parent`: on the parent's side of the axis.
    #[inline(always)]
    pub fn on_parent_side<S: Simd>(
        &self,
        parent: Vec3x8<S>,
        place: Vec3x8<S>,
        radius: f32x8<S>,
    ) -> Option<Penetration<S>> {
        let simd = radius.simd;
        let (reach, start) = (radius + self.radius.load(simd), simd.vectors(&self.points[0]));
        let axis = (simd.vectors(&self.points[1]) - start).normalized();
        let parent_side = parent - start - axis * (parent - start).dot(axis);
        let own_side = from_axis(&self.points, place);
        let crossed = own_side.dot(parent_side).simd_le(simd.all(0.0)) & parent_side.length().simd_gt(reach * 1e-3);
        let side = Vec3x8::select(crossed, parent_side, own_side) + Vec3x8::splat(simd, TIE_BREAK) * reach;
        Penetration::new(own_side.length_squared().simd_lt(reach * reach), side.normalized(), own_side, reach)
    }
}

impl<S: Simd> Penetration<S> {
    /// For a point at `place` that must be `reach` along `normal`.
    #[inline(always)]
    fn new(near: mask32x8<S>, normal: Vec3x8<S>, place: Vec3x8<S>, reach: f32x8<S>) -> Option<Self> {
        let depth = reach - place.dot(normal);
        let hit = near & depth.simd_gt(reach.simd.all(0.0));
        hit.any_true().then_some(Self { hit, normal, depth })
    }

    /// Turns a bone until its end is clear, or as near to that as its `length` allows.
    #[inline(always)]
    pub fn swing_clear(&self, bone: Vec3x8<S>, length: f32x8<S>) -> Vec3x8<S> {
        let simd = length.simd;
        let sideways = self.normal.cross(bone).cross(self.normal);
        let any_way = self.normal.cross(Vec3x8::splat(simd, TIE_BREAK)).cross(self.normal);
        let sideways = Vec3x8::select(sideways.length().simd_gt(length * 1e-4), sideways, any_way);
        let height = min(bone.dot(self.normal) + self.depth, length);
        let spread = max(length * length - height * height, simd.all(0.0)).sqrt();
        (self.normal * height + sideways.with_length(spread)).with_length(length)
    }
}

/// To `place` from the nearest point on the line between `ends`.
#[inline(always)]
pub(super) fn from_axis<S: Simd>(ends: &[VecLanes; 2], place: Vec3x8<S>) -> Vec3x8<S> {
    let simd = place.x.simd;
    let start = simd.vectors(&ends[0]);
    let (axis, from_start) = (simd.vectors(&ends[1]) - start, place - start);
    from_start - axis * clamp(from_start.dot(axis) / axis.length_squared(), 0.0, 1.0)
}

#[inline(always)]
fn lerp<S: Simd>(from: Vec3x8<S>, to: Vec3x8<S>, share: f32x8<S>) -> Vec3x8<S> {
    from + (to - from) * share
}

/// How far along the segment from `start` to `start + along` it is nearest to that from the origin to `axis`.
#[inline(always)]
pub(super) fn nearest_share<S: Simd>(start: Vec3x8<S>, along: Vec3x8<S>, axis: Vec3x8<S>) -> f32x8<S> {
    let across = along.cross(axis);
    let on_line = start + along * clamp(axis.cross(start).dot(across) / across.length_squared(), 0.0, 1.0);
    let on_axis = axis * clamp(on_line.dot(axis) / axis.length_squared(), 0.0, 1.0);
    clamp((on_axis - start).dot(along) / along.length_squared(), 0.0, 1.0)
}
