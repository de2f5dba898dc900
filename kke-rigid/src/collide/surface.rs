//! Casts and distances between a convex shape and the triangles of a surface.
//!
//! Most are settled eight triangles at a time: any shape against a face, and a sphere or a capsule against an edge too.
//! The rest are left to a test of one triangle.

use super::convex::TOUCHING;
use super::gjk::SLIDING;
use super::probe::{Cast, Probe};
use super::types::{Impact, Nearest, ShapePart};
use super::wheel;
use kke_core::geometry::{Facet, Trianglex8};
use kke_core::simd::{self, Select, Simd, SimdBase, SimdMask, Vec3x8, f32x8};
use kke_core::{Aabb, SimdLevel, Surface, Vec3, dispatch};

/// An axis that is nearer to a triangle than this, in metres, gives no sure normal in single precision.
const NEAREST_AXIS: f32 = 0.01;
/// A cast has arrived once it is this near, in metres.
const ARRIVED: f32 = 2e-5;

/// The first hit so far.
struct First {
    limit: f32,
    /// With its triangle's index and corners.
    hit: Option<(Impact, u32, [Vec3; 3])>,
}

impl First {
    #[inline]
    fn offer(&mut self, time: f32, point: Vec3, normal: Vec3, index: u32, facet: &Facet) {
        if time < self.limit || time == self.limit && self.hit.is_none() {
            let impact = Impact { time, point, normal, part: ShapePart::Whole };
            (self.limit, self.hit) = (time, Some((impact, index, facet.corners)));
        }
    }
}

/// Eight triangles, and when the shape may be touching each.
struct Block<'a, S: Simd> {
    surface: &'a Surface,
    index: u32,
    /// In the surface's frame, and from where the shape starts.
    placed: Trianglex8<S>,
    triangles: Trianglex8<S>,
    normals: Vec3x8<S>,
    enter: f32x8<S>,
    leave: f32x8<S>,
    /// Those that are not settled yet.
    lanes: u64,
}

impl<S: Simd> Block<'_, S> {
    #[inline(always)]
    fn triangle(&self, lane: usize) -> (u32, Facet) {
        (self.surface.triangle_of(self.index, lane), self.placed.facet(self.normals, lane))
    }

    /// Narrows the times to those at which a gap that closes by `closing` over the whole travel is shut.
    #[inline(always)]
    fn narrow(&mut self, gap: f32x8<S>, closing: f32x8<S>) {
        let zero = f32x8::splat(gap.simd, 0.0);
        let (time, closes) = (gap / closing, closing.simd_gt(zero));
        self.enter = closes.select(simd::max(time, self.enter), self.enter);
        self.leave = closing.simd_lt(zero).select(simd::min(time, self.leave), self.leave);
        self.lanes &= (closes | gap.simd_le(zero)).to_bitmask();
    }

    /// Drops the triangles that cannot be met before the first hit.
    #[inline(always)]
    fn drop_late(&mut self, first: &First, origin: Vec3) {
        let (simd, limit) = (self.enter.simd, f32x8::splat(self.enter.simd, first.limit));
        self.lanes &= self.enter.simd_le(simd::min(self.leave, limit)).to_bitmask();
        if let Some((Impact { point, normal, .. }, ..)) = first.hit {
            // Until that hit, the shape is wholly above the plane that it comes down on.
            let level = f32x8::splat(simd, normal.dot(point - origin) + 0.5 * ARRIVED);
            self.lanes &= self.triangles.extent(Vec3x8::splat(simd, normal)).simd_gt(level).to_bitmask();
        }
    }
}

/// Casts at one triangle, between two shares of the travel.
type CastAtOne<'a> = &'a dyn Fn(&Facet, [f32; 2]) -> Option<Impact>;

impl Cast<'_> {
    /// Where the shape first comes within its skin of a triangle, up to the share `limit` of its travel.
    pub fn first_hit(&self, surface: &Surface, limit: f32, at_one: CastAtOne<'_>) -> Option<Impact> {
        let mut first = First { limit, hit: None };
        surface.block_tree().sweep(&self.bounds, self.travel, limit, |block, _| {
            dispatch!(SimdLevel::Widest, simd => self.at_block(simd, surface, block, &mut first, at_one));
            first.limit
        });
        let (impact, index, corners) = first.hit?;
        Some(Impact { part: ShapePart::on_triangle(index, corners, impact.point), ..impact })
    }

    #[inline(always)]
    fn at_block<S: Simd>(&self, simd: S, surface: &Surface, index: u32, first: &mut First, at_one: CastAtOne<'_>) {
        let (placed, origin) = (surface.block(simd, index), self.probe.position);
        let (enter, leave) = simd::Sweep::new(&self.bounds, self.travel).times(placed.bounds(), first.limit);
        let lanes = enter.simd_le(leave).to_bitmask();
        if lanes == 0 {
            return;
        }
        let ((normals, with_area), triangles) = (placed.normals(), placed.seen_from(Vec3x8::splat(simd, origin)));
        let mut block = Block { surface, index, placed, triangles, normals, enter, leave, lanes: lanes & with_area };
        self.at_faces(&mut block, first);
        block.drop_late(first, origin);
        if block.lanes == 0 {
            return;
        }
        match self.probe.round {
            Some((half, radius)) => self.round_at_rims(&mut block, half, radius + self.skin, first),
            None => {
                let (room, back) = (self.skin + TOUCHING, Vec3x8::splat(simd, -self.travel));
                self.probe.for_each_face(
                    &triangles,
                    #[inline(always)]
                    |axis, gap| block.narrow(gap - room, axis.dot(back)),
                );
                self.probe.for_each_edge(
                    &triangles,
                    normals,
                    #[inline(always)]
                    |axis, gap| block.narrow(gap - room, axis.dot(back)),
                );
            }
        }
        block.drop_late(first, origin);
        while let Some(lane) = simd::least_of(block.enter, block.lanes) {
            let ((triangle, facet), times) = (block.triangle(lane), [block.enter[lane], first.limit]);
            let hit = wheel::cast_at_rim(self, &facet, first.limit).unwrap_or_else(|| at_one(&facet, times));
            if let Some(Impact { time, point, normal, .. }) = hit {
                first.offer(time, point, normal, triangle, &facet);
            }
            block.lanes &= !(1 << lane);
            block.drop_late(first, origin);
        }
    }

    /// Settles the triangles whose plane the shape stays clear of, or first touches within their rim.
    #[inline(always)]
    fn at_faces<S: Simd>(&self, block: &mut Block<'_, S>, first: &mut First) {
        let (simd, zero) = (block.enter.simd, f32x8::splat(block.enter.simd, 0.0));
        let (up, travel) = (self.probe.ups(&block.triangles, block.normals), Vec3x8::splat(simd, self.travel));
        let lowest = self.probe.lowest(up) - up * self.skin;
        let (gap, closing) = (up.dot(lowest - block.triangles.0[0]), -up.dot(travel));
        // A shape that lies on a surface is a little inside it, and must not meet the edges of the next triangles.
        let is_outside = gap.simd_gt(zero - TOUCHING);
        let slides = is_outside & closing.simd_le(zero + SLIDING * self.travel.length());
        block.lanes &= !slides.to_bitmask();

        let time = is_outside.select(simd::max(gap / closing, zero), zero);
        let point = lowest + travel * time - up * simd::min(gap, zero);
        let hits = block.lanes & (is_outside & block.triangles.are_under(point, block.normals)).to_bitmask();
        if let Some(lane) = simd::least_of(time, hits) {
            let (triangle, facet) = block.triangle(lane);
            first.offer(time[lane], self.probe.position + point.lane(lane), up.lane(lane), triangle, &facet);
        }
        // GJK must start while the cores are still apart.
        let early = if self.probe.round.is_some() { time } else { is_outside.select((gap - TOUCHING) / closing, zero) };
        (block.enter, block.lanes) = (simd::max(early, block.enter), block.lanes & !hits);
    }

    /// Conservative advancement of a sphere or a capsule. It leaves the triangles that its axis comes too near.
    #[inline(always)]
    fn round_at_rims<S: Simd>(&self, block: &mut Block<'_, S>, half: Vec3, radius: f32, first: &mut First) {
        let (simd, zero, length) = (block.enter.simd, f32x8::splat(block.enter.simd, 0.0), self.travel.length());
        let (travel, mut time) = (Vec3x8::splat(simd, self.travel), block.enter);
        let mut advancing = if radius > 2.0 * NEAREST_AXIS { block.lanes } else { 0 };
        for _ in 0..24 {
            if advancing == 0 {
                return;
            }
            let nearest = block.triangles.seen_from(travel * time).nearest_to_segment(block.normals, half);
            advancing &= nearest.distance.simd_gt(zero + NEAREST_AXIS).to_bitmask();
            let (gap, closing) = (nearest.distance - radius, -nearest.normal.dot(travel));
            let misses = closing.simd_le(zero + SLIDING * length) | gap.simd_gt(closing * (-time + first.limit));
            let arrives = gap.simd_le(time * (4.0 * f32::EPSILON * length) + ARRIVED);
            let ahead = simd::max(gap, zero) / closing;
            // In a graze, closing the last of the gap would carry the shape far past the point that was found.
            let arrival = time + simd::min(ahead, zero + 5.0 * ARRIVED / length);
            if let Some(lane) = simd::least_of(arrival, advancing & (arrives & !misses).to_bitmask()) {
                let (triangle, facet) = block.triangle(lane);
                let point = self.probe.position + self.travel * time[lane] + nearest.point.lane(lane);
                first.offer(arrival[lane], point, nearest.normal.lane(lane), triangle, &facet);
            }
            time += ahead;
            block.lanes &= !(advancing & (arrives | misses | time.simd_gt(zero + first.limit)).to_bitmask());
            advancing &= block.lanes;
        }
    }
}

/// Where a shape is nearest to a surface, if that is within `reach`. `bounds` are the shape's.
pub(super) fn nearest(
    surface: &Surface,
    probe: &Probe<'_>,
    bounds: &Aabb,
    mut reach: f32,
    on_one: &dyn Fn(&Facet) -> Nearest,
) -> Option<Nearest> {
    let mut best = None;
    surface.block_tree().near_box(bounds, reach.max(0.0) + TOUCHING, |block, _| {
        dispatch!(SimdLevel::Widest, simd => {
            let placed = surface.block(simd, block);
            let (normals, with_area) = placed.normals();
            let mut lanes = with_area & placed.touching(&bounds.grown(reach.max(0.0) + TOUCHING));
            let mut offer = |found: Nearest, lane: usize, facet: Facet| {
                if found.distance <= reach {
                    (best, reach) = (Some((found, surface.triangle_of(block, lane), facet.corners)), found.distance);
                }
            };
            if let Some((half, radius)) = probe.round.filter(|_| lanes != 0) {
                let found = placed.seen_from(Vec3x8::splat(simd, probe.position)).nearest_to_segment(normals, half);
                let sure = lanes & found.distance.simd_gt(f32x8::splat(simd, NEAREST_AXIS)).to_bitmask();
                if let Some(lane) = simd::least_of(found.distance, sure) {
                    let (distance, point) = (found.distance[lane] - radius, probe.position + found.point.lane(lane));
                    let found = Nearest { distance, point, normal: found.normal.lane(lane), part: ShapePart::Whole };
                    offer(found, lane, placed.facet(normals, lane));
                }
                lanes &= !sure;
            }
            for lane in simd::lanes(lanes) {
                let facet = placed.facet(normals, lane);
                offer(on_one(&facet), lane, facet);
            }
        });
        reach.max(0.0) + TOUCHING
    });
    let (found, index, corners) = best?;
    Some(Nearest { part: ShapePart::on_triangle(index, corners, found.point), ..found })
}
