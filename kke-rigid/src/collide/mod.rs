//! The narrow phase: where two shapes touch, or will within a step. It keeps nothing between calls.
//!
//! Throughout, `a` is the larger shape and stands still in its own frame, `b` is placed in that frame by a
//! pose and moves along a travel, and normals point from `a` to `b`.

mod clip;
mod convex;
mod facet;
mod parts;
mod patch;
mod round;
mod sat;

pub(crate) use patch::{Patch, PatchPoint};

use convex::{Separation, TOUCHING};
use kke_core::{Shape, SimdLevel, Transform, Vec3};
use parts::PartPair;

/// Two shapes, and how the second moves.
#[derive(Clone, Copy)]
pub(crate) struct Encounter<'a> {
    pub a: &'a Shape,
    pub b: &'a Shape,
    pub pose: Transform,
    pub travel: Vec3,
}

/// Shapes are at least `distance` apart along `axis`, or in every direction if that is zero.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Gap {
    pub axis: Vec3,
    pub distance: f32,
}

/// The first touch of a moving shape.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Impact {
    /// The share of the travel before it.
    pub time: f32,
    pub point: Vec3,
    pub normal: Vec3,
}

/// The buffers of one thread's narrow phase.
#[derive(Clone, Debug, Default)]
pub(crate) struct Collider {
    pub simd: SimdLevel,
    sat: sat::Scratch,
    polygon: clip::Polygon,
    touches: Vec<patch::Touch>,
    points: Vec<PatchPoint>,
    merged: Vec<PatchPoint>,
    patches: Vec<Patch>,
}

impl Collider {
    /// The patches that come within `reach` on the way, or else how far apart the shapes are now.
    pub fn patches(&mut self, encounter: &Encounter<'_>, reach: f32) -> Result<&[Patch], Gap> {
        // Looking further than needed lets a pair go unchecked for longer.
        let horizon = 2.0 * reach;
        let is_convex = |shape: &Shape| !matches!(shape, Shape::Compound(_) | Shape::Surface(_));
        let has_one_axis =
            matches!(encounter.a, Shape::HalfSpace { .. }) || is_convex(encounter.a) && is_convex(encounter.b);
        let mut gap = Gap {
            axis: Vec3::ZERO,
            distance: if is_convex(encounter.a) && is_convex(encounter.b) { f32::MAX } else { horizon },
        };
        self.touches.clear();
        self.points.clear();
        parts::for_each(encounter, horizon, &mut |pair| {
            let now = self.touch(pair, reach);
            gap.distance = gap.distance.min(now.distance);
            gap.axis = if has_one_axis { now.normal } else { Vec3::ZERO };
        });
        if self.touches.is_empty() {
            return Err(gap);
        }
        self.merge_touches(encounter.travel, reach);
        Ok(&self.patches)
    }

    /// Whether the shapes overlap where they are.
    pub fn overlap(&mut self, encounter: &Encounter<'_>) -> bool {
        let mut overlap = false;
        parts::for_each(encounter, 0.0, &mut |pair| {
            overlap = overlap || self.separation(pair, &pair.pose, Vec3::ZERO, 0.0).distance <= 0.0;
        });
        overlap
    }

    /// Where `b` first comes within `skin` of `a`. Parts that it starts on and moves along or away from do not count.
    pub fn cast(&mut self, encounter: &Encounter<'_>, skin: f32) -> Option<Impact> {
        let mut first: Option<Impact> = None;
        parts::for_each(encounter, skin + TOUCHING, &mut |pair| {
            let start = self.separation(pair, &pair.pose, Vec3::ZERO, f32::MAX);
            let (time, pose, separation) = self.advance(pair, start, skin, f32::MAX);
            let arrives = separation.distance - skin <= TOUCHING;
            let separation = pair.facet.map_or(separation, |facet| facet.smoothed(pair, &pose, separation));
            let closing = -separation.normal.dot(pair.travel);
            if arrives && closing > 1e-4 * pair.travel.length() && first.is_none_or(|first| time < first.time) {
                self.points.clear();
                self.add_points(pair, &pose, &separation);
                let on_b = self.points.iter().min_by(|a, b| a.separation.total_cmp(&b.separation));
                let on_a =
                    on_b.map_or(separation.witness, |point| point.position) - separation.normal * separation.distance;
                first =
                    Some(Impact { time, point: pair.place.point(on_a), normal: pair.place.vector(separation.normal) });
            }
        });
        first
    }

    /// Records the contact of two convex parts, if they make one, and returns their separation at the start.
    fn touch(&mut self, pair: &PartPair<'_>, reach: f32) -> Separation {
        let start = self.separation(pair, &pair.pose, pair.travel, reach);
        let least_gap = |gap: f32, normal: Vec3, time: f32| gap + (normal.dot(pair.travel) * (1.0 - time)).min(0.0);
        if least_gap(start.distance, start.normal, 0.0) >= reach {
            return start;
        }
        // The nearest features now say little about where a fast body lands, so the contact is made where it does.
        let is_fast = pair.travel.length_squared() > reach * reach;
        let (time, pose, found) = if is_fast { self.advance(pair, start, 0.0, reach) } else { (0.0, pair.pose, start) };
        if least_gap(found.distance, found.normal, time) >= reach {
            return start;
        }
        let separation = pair.facet.map_or(found, |facet| facet.smoothed(pair, &pose, found));
        let (normal, first) = (separation.normal, self.points.len());
        self.add_points(pair, &pose, &separation);
        pair.drop_points_off_cylinder_line(&pose, normal, &mut self.points, first);
        let mut kept = first;
        for at in first..self.points.len() {
            let PatchPoint { position, separation } = self.points[at];
            // A point far deeper than the parts overlap lies beside a triangle, not under it.
            if least_gap(separation, normal, time) < reach && separation > found.distance.min(0.0) - reach - TOUCHING {
                let position = pair.place.point(position - pair.travel * time);
                self.points[kept] = PatchPoint { position, separation: separation - normal.dot(pair.travel) * time };
                kept += 1;
            }
        }
        self.points.truncate(kept);
        self.touches.extend(patch::Touch::new(pair.place.vector(normal), time, &self.points, first));
        start
    }

    /// Conservative advancement (Mirtich 1996): moves `b` up to each separating plane, until it touches or misses.
    fn advance(
        &mut self,
        pair: &PartPair<'_>,
        start: Separation,
        skin: f32,
        reach: f32,
    ) -> (f32, Transform, Separation) {
        let (mut time, mut pose, mut separation) = (0.0, pair.pose, start);
        for _ in 0..16 {
            let (gap, closing) = (separation.distance - skin, -separation.normal.dot(pair.travel));
            if gap <= TOUCHING || gap >= closing * (1.0 - time) {
                break;
            }
            time += (gap - 0.25 * TOUCHING) / closing;
            pose.position = pair.pose.position + pair.travel * time;
            separation = self.separation(pair, &pose, pair.travel * (1.0 - time), reach);
        }
        (time, pose, separation)
    }
}
