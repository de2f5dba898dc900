//! The questions that can be asked about two shapes.

use super::convex::{Separation, TOUCHING};
use super::dispatch::ConvexTests;
use super::exact;
use super::parts::{self, PartPair};
use super::patch::{PartContact, Patch, PatchBuilder};
use super::seams::{Crossing, Found, Seams};
use super::types::{Gap, Impact, Nearest, PatchPoint, ShapePair};
use kke_core::{Shape, SimdLevel, Transform, Vec3};

/// A plane that a body ends the step nearer to than this, in metres, may still stop it: gravity bends its path as far.
const CLEARANCE: f32 = 4e-3;

/// The buffers of one thread's narrow phase.
#[derive(Clone, Debug, Default)]
pub(crate) struct CollisionContext {
    tests: ConvexTests,
    builder: PatchBuilder,
}

impl CollisionContext {
    pub fn set_simd(&mut self, level: SimdLevel) {
        self.tests.simd = level;
    }

    /// The patches that come within `reach` on the way, or else how far apart the shapes are now.
    pub fn patches(&mut self, shapes: &ShapePair<'_>, reach: f32, seams: Option<Seams>) -> Result<&[Patch], Gap> {
        let is_convex = |shape: &Shape| !matches!(shape, Shape::Compound(_) | Shape::Surface(_));
        let has_one_axis = matches!(shapes.a, Shape::HalfSpace { .. }) || is_convex(shapes.a) && is_convex(shapes.b);
        let mut gap = Gap { axis: Vec3::ZERO, distance: f32::MAX };
        self.builder.contacts.clear();
        self.builder.points.clear();
        let others = parts::for_each(shapes, reach, &mut |pair| {
            let now = self.add_contact(pair, reach, seams);
            gap.distance = gap.distance.min(now.distance);
            gap.axis = if has_one_axis { now.normal } else { Vec3::ZERO };
        });
        if self.builder.contacts.is_empty() {
            return Err(Gap { distance: gap.distance.min(others), ..gap });
        }
        Ok(self.builder.merge(shapes.travel, reach))
    }

    /// Whether the shapes overlap where they are.
    pub fn overlap(&mut self, shapes: &ShapePair<'_>) -> bool {
        let mut overlap = false;
        parts::for_each(shapes, 0.0, &mut |pair| {
            overlap = overlap || self.tests.separation(pair, &pair.pose, Vec3::ZERO, 0.0).distance <= 0.0;
        });
        overlap
    }

    /// Where `b` first comes within `skin` of `a`, up to the share `limit` of its travel.
    pub fn cast(&mut self, shapes: &ShapePair<'_>, skin: f32, limit: f32) -> Option<Impact> {
        exact::cast(&mut self.tests, shapes, skin, limit)
    }

    /// Where the shapes are nearest, if that is within `reach`.
    pub fn nearest(&mut self, shapes: &ShapePair<'_>, reach: f32) -> Option<Nearest> {
        exact::nearest(&mut self.tests, shapes, reach)
    }

    /// Records the contact of two convex parts, if they make one, and returns their separation at the start.
    fn add_contact(&mut self, pair: &PartPair<'_>, reach: f32, seams: Option<Seams>) -> Separation {
        let start = pair.separation.unwrap_or_else(|| self.tests.separation(pair, &pair.pose, pair.travel, reach));
        let least_gap = |gap: f32, normal: Vec3, time: f32| gap + (normal.dot(pair.travel) * (1.0 - time)).min(0.0);
        if least_gap(start.distance, start.normal, 0.0) >= reach {
            return start;
        }
        // The nearest features now say little about where a fast body lands, so the contact is made where it does.
        let is_fast = pair.travel.length_squared() > reach * reach;
        let (mut time, mut pose, mut found) =
            if is_fast { self.advance(pair, start, reach) } else { (0.0, pair.pose, start) };
        if least_gap(found.distance, found.normal, time) >= reach {
            return start;
        }
        let mut separation = pair.facet.map_or(found, |facet| facet.smoothed(&pair.b, &pose, found));
        let first = self.builder.points.len();
        self.tests.add_points(pair, &pose, &separation, &mut self.builder.points);
        let travel_left = pair.travel * (1.0 - time);
        if let Some(seams) = seams.filter(|_| self.builder.points.len() > first)
            && let Some(crossing) = seams.crossing(pair, &Found { nearest: found, pushing: separation, travel_left })
        {
            self.builder.points.truncate(first);
            let Crossing::Face(face) = crossing else { return start };
            (time, pose.position, found, separation) = (1.0, pose.position + travel_left, face, face);
            self.tests.add_points(pair, &pose, &separation, &mut self.builder.points);
        }
        // Past the nearest point of a near miss, the plane is one that the body has not come through.
        let approach = -separation.normal.dot(pair.travel) * time;
        let approach = if found.distance > 0.0 { approach.max(0.0) } else { approach };
        let normal = separation.normal;
        pair.drop_points_off_cylinder_line(&pose, normal, &mut self.builder.points, first);
        let mut kept = first;
        for at in first..self.builder.points.len() {
            let PatchPoint { position, separation } = self.builder.points[at];
            // A point far deeper than the parts overlap lies beside a triangle, not under it.
            if least_gap(separation, normal, time) < reach && separation > found.distance.min(0.0) - reach - TOUCHING {
                let position = pair.place.point(position - pair.travel * time);
                self.builder.points[kept] = PatchPoint { position, separation: separation + approach };
                kept += 1;
            }
        }
        self.builder.points.truncate(kept);
        self.builder.contacts.extend(PartContact::new(
            pair.place.vector(normal),
            time,
            pair.facet.map_or(0, |facet| facet.index),
            &self.builder.points,
            first,
        ));
        start
    }

    /// Conservative advancement (Mirtich 1996): moves `b` up to each separating plane, until it contacts or misses.
    fn advance(&mut self, pair: &PartPair<'_>, start: Separation, reach: f32) -> (f32, Transform, Separation) {
        let (mut time, mut pose, mut separation) = (0.0, pair.pose, start);
        for _ in 0..16 {
            let (gap, closing) = (separation.distance, -separation.normal.dot(pair.travel));
            if gap <= TOUCHING || gap - closing * (1.0 - time) >= CLEARANCE.min(0.5 * gap) {
                break;
            }
            time = (time + (gap - 0.25 * TOUCHING) / closing).min(1.0);
            pose.position = pair.pose.position + pair.travel * time;
            separation = self.tests.separation(pair, &pose, pair.travel * (1.0 - time), reach);
        }
        (time, pose, separation)
    }
}
