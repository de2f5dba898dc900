//! Keeps points and links out of colliders, and then inside their limits, which always have the last word.

use super::Solver;
use super::chase::limit_swing;
use super::state::{Obstacle, Probe};
use crate::wide::{Registers, TINY, VecLanes, VectorOps, clamp};
use kke_core::Vec3;
use kke_core::simd::{Select, Simd, SimdBase, SimdFloat, SimdMask, Vec3x8, f32x8, mask32x8, max, min};

/// Decides which way to go where every way is as good. Oblique, so that no bone is likely to lie along it.
const TIE_BREAK: Vec3 = Vec3::new(0.36e-4, 0.48e-4, -0.8e-4);

/// Bones take back much of a push on a link as they regain their length, so the two take turns.
const LINK_ROUNDS: usize = 3;

/// How to tell on which side of a collider a point belongs.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sweep {
    /// The side it came from, so that nothing passes through however fast it is.
    OverTime,
    /// The side that its parent is on, for a point with no past.
    AlongBone,
}

/// A point must move `depth` along `normal`, in the lanes of `hit`.
struct Touch<S: Simd> {
    hit: mask32x8<S>,
    normal: Vec3x8<S>,
    depth: f32x8<S>,
}

impl<S: Simd> Solver<'_, S> {
    /// Moves new characters' points out of the colliders that their pose puts them in, giving them no speed.
    #[inline(always)]
    pub(super) fn start_outside_colliders(&mut self, usable: mask32x8<S>) {
        let simd = self.simd;
        let fresh = usable & self.group.body.warmth.load(simd).simd_eq(simd.all(0.0));
        if self.scratch.obstacles.is_empty() || !fresh.any_true() {
            return;
        }
        self.interpolate();
        self.resolve_contacts(Sweep::AlongBone);
        for (particle, probe) in self.group.particles.iter_mut().zip(&self.scratch.probes) {
            simd.vectors(&probe.offset).store_where(fresh, &mut particle.offset);
            simd.vectors(&probe.offset).store_where(fresh, &mut particle.previous_offset);
        }
    }

    #[inline(always)]
    pub(super) fn resolve_contacts(&mut self, sweep: Sweep) {
        if self.scratch.obstacles.is_empty() && self.layout.links.is_empty() {
            return;
        }
        self.place_obstacles();
        let rounds = if self.layout.links.is_empty() || self.scratch.obstacles.is_empty() { 1 } else { LINK_ROUNDS };
        for _ in 0..rounds {
            if sweep == Sweep::OverTime {
                self.push_links_out();
            }
            self.push_points_out(sweep);
        }
    }

    #[inline(always)]
    fn push_points_out(&mut self, sweep: Sweep) {
        let (simd, metre) = (self.simd, self.metre());
        let (probes, obstacles) = (&mut self.scratch.probes, &self.scratch.obstacles);
        for (at, point) in self.layout.points.iter().enumerate() {
            let Some(parent) = point.parent else { continue };
            let (probe, parent) = (&probes[at], &probes[parent]);
            let span = simd.vectors(&probe.target) - simd.vectors(&parent.target);
            let (length, parent_offset) = (span.length(), simd.vectors(&parent.offset));
            let allowed = length + length * probe.strain.load(simd);
            let (start, before) = (parent.position(simd), probe.position_before(simd));
            let mut bone = (span + (simd.vectors(&probe.offset) - parent_offset)).with_length(allowed);
            for obstacle in obstacles {
                if obstacle.layers & point.layers == 0 {
                    continue;
                }
                let touch = match sweep {
                    Sweep::AlongBone if !obstacle.is_plane => {
                        obstacle.beside(start, start + bone, metre * point.radius)
                    }
                    _ => obstacle.swept(before, start + bone, metre * point.radius),
                };
                if let Some(touch) = touch {
                    bone = Vec3x8::select(touch.hit, touch.swing_clear(bone, allowed), bone);
                }
            }
            (parent_offset + (limit_swing(point, bone, allowed, span, length) - span)).store(&mut probes[at].offset);
        }
    }

    #[inline(always)]
    fn place_obstacles(&mut self) {
        let (on_body, in_world) = self.scratch.obstacles.split_at_mut(self.layout.colliders.len());
        let tracks = self.scratch.probes[self.layout.particle_count()..].chunks_exact(2);
        for (obstacle, ends) in on_body.iter_mut().zip(tracks) {
            obstacle.points = [ends[0].target, ends[1].target];
            obstacle.points_before = [ends[0].target_before, ends[1].target_before];
        }
        for obstacle in in_world {
            obstacle.points_before = obstacle.points;
        }
    }

    /// Treats the place on each link that was nearest to a collider as one more point.
    #[inline(always)]
    fn push_links_out(&mut self) {
        let (simd, metre) = (self.simd, self.metre());
        let probes = &mut self.scratch.probes;
        for link in &self.layout.links {
            let [a, b] = link.points;
            let (first, second) = (&self.layout.points[a], &self.layout.points[b]);
            let start = probes[a].position_before(simd);
            let across = probes[b].position_before(simd) - start;
            for obstacle in &self.scratch.obstacles {
                if obstacle.is_plane || obstacle.layers & first.layers & second.layers == 0 {
                    continue;
                }
                let middle = start + across * 0.5;
                let on_axis = middle - from_axis(&obstacle.points_before, middle);
                let share = clamp((on_axis - start).dot(across) / across.length_squared(), 0.0, 1.0);
                let rest = simd.all(1.0) - share;
                let place = probes[a].position(simd) * rest + probes[b].position(simd) * share;
                let radius = metre * first.radius.min(second.radius);
                let Some(touch) = obstacle.swept(start + across * share, place, radius) else { continue };
                let push = touch.normal * (touch.depth / (share * share + rest * rest));
                (simd.vectors(&probes[a].offset) + push * rest).store_where(touch.hit, &mut probes[a].offset);
                (simd.vectors(&probes[b].offset) + push * share).store_where(touch.hit, &mut probes[b].offset);
            }
        }
    }
}

impl Probe {
    #[inline(always)]
    fn position<S: Simd>(&self, simd: S) -> Vec3x8<S> {
        simd.vectors(&self.target) + simd.vectors(&self.offset)
    }

    #[inline(always)]
    fn position_before<S: Simd>(&self, simd: S) -> Vec3x8<S> {
        simd.vectors(&self.target_before) + simd.vectors(&self.offset_before)
    }
}

impl Obstacle {
    /// Where a ball of `radius` meets this on its way from `before` to `now`, if it does in any lane.
    #[inline(always)]
    fn swept<S: Simd>(&self, before: Vec3x8<S>, now: Vec3x8<S>, radius: f32x8<S>) -> Option<Touch<S>> {
        let simd = radius.simd;
        let reach = radius + self.radius.load(simd);
        if self.is_plane {
            let on_plane = simd.vectors(&self.points[0]);
            let normal = (simd.vectors(&self.points[1]) - on_plane).normalized();
            return Touch::new(mask32x8::splat(simd, true), normal, now - on_plane, reach);
        }
        let (from, to) = (from_axis(&self.points_before, before), from_axis(&self.points, now));
        let path = to - from;
        let (speed, closing) = (max(path.length_squared(), simd.all(TINY * TINY)), -from.dot(path));
        let hit = (from + path * clamp(closing / speed, 0.0, 1.0)).length_squared().simd_lt(reach * reach);
        if !hit.any_true() {
            return None;
        }
        let outside = from.length_squared() - reach * reach;
        let entry =
            clamp(outside / (closing + max(closing * closing - speed * outside, simd.all(0.0)).sqrt()), 0.0, 1.0);
        let entry = outside.simd_gt(simd.all(0.0)).select(entry, simd.all(0.0));
        let side = from + path * entry;
        let side = Vec3x8::select(side.length().simd_gt(reach * 1e-5), side, Vec3x8::splat(simd, TIE_BREAK));
        Touch::new(hit, side.normalized(), to, reach)
    }

    /// The way out for a ball at `place` whose bone starts at `parent`: on the parent's side of the axis.
    #[inline(always)]
    fn beside<S: Simd>(&self, parent: Vec3x8<S>, place: Vec3x8<S>, radius: f32x8<S>) -> Option<Touch<S>> {
        let simd = radius.simd;
        let (reach, start) = (radius + self.radius.load(simd), simd.vectors(&self.points[0]));
        let axis = (simd.vectors(&self.points[1]) - start).normalized();
        let parent_side = parent - start - axis * (parent - start).dot(axis);
        let own_side = from_axis(&self.points, place);
        let crossed = own_side.dot(parent_side).simd_le(simd.all(0.0)) & parent_side.length().simd_gt(reach * 1e-3);
        let side = Vec3x8::select(crossed, parent_side, own_side) + Vec3x8::splat(simd, TIE_BREAK) * reach;
        Touch::new(own_side.length_squared().simd_lt(reach * reach), side.normalized(), own_side, reach)
    }
}

impl<S: Simd> Touch<S> {
    /// For a point at `place` that must be `reach` along `normal`.
    #[inline(always)]
    fn new(near: mask32x8<S>, normal: Vec3x8<S>, place: Vec3x8<S>, reach: f32x8<S>) -> Option<Self> {
        let depth = reach - place.dot(normal);
        let hit = near & depth.simd_gt(reach.simd.all(0.0));
        hit.any_true().then_some(Self { hit, normal, depth })
    }

    /// Turns a bone until its end is clear, or as near to that as its `length` allows.
    #[inline(always)]
    fn swing_clear(&self, bone: Vec3x8<S>, length: f32x8<S>) -> Vec3x8<S> {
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
fn from_axis<S: Simd>(ends: &[VecLanes; 2], place: Vec3x8<S>) -> Vec3x8<S> {
    let simd = place.x.simd;
    let start = simd.vectors(&ends[0]);
    let (axis, from_start) = (simd.vectors(&ends[1]) - start, place - start);
    from_start - axis * clamp(from_start.dot(axis) / axis.length_squared(), 0.0, 1.0)
}
