//! A cylinder that moves across its axis, as a wheel does, against the edges of a triangle.
//!
//! Seen along the axis, this is a circle against what lies of each edge between the cylinder's ends. GJK would take
//! dozens of rounds to close in on the curve.

use super::gjk::SLIDING;
use super::probe::Cast;
use super::types::{Impact, ShapePart};
use kke_core::geometry::Facet;
use kke_core::{Shape, Vec3};

/// The first touch of an edge, if there is one by `limit`. `None` for any other cast, or one that may start in overlap.
#[inline]
pub(super) fn cast_at_rim(cast: &Cast<'_>, facet: &Facet, limit: f32) -> Option<Option<Impact>> {
    let Cast { probe, skin, .. } = cast;
    let (&Shape::Cylinder { half_height, radius }, true) = (probe.shape, *skin == 0.0) else { return None };
    let travel = probe.inverse_axes.vector(cast.travel);
    let up = probe.inverse_axes.vector(facet.normal);
    let depth = half_height * up.y.abs() + radius * up.with_y(0.0).length();
    let is_clear_of_plane = facet.normal.dot(probe.position - facet.corners[0]).abs() > depth;
    if travel.y.abs() > 1e-5 * travel.length() || !is_clear_of_plane {
        return None;
    }
    let [a, b, c] = facet.corners.map(|corner| probe.inverse_axes.vector(corner - probe.position));
    let touches =
        [[a, b], [b, c], [c, a]].into_iter().filter_map(|edge| at_edge(edge, half_height, radius, travel.with_y(0.0)));
    let first = touches.filter(|touch| (0.0..=limit).contains(&touch.time)).min_by(|a, b| a.time.total_cmp(&b.time));
    Some(first.map(|touch| Impact {
        point: probe.position + probe.turned(touch.point),
        normal: probe.turned(touch.normal),
        ..touch
    }))
}

/// In the cylinder's frame.
fn at_edge([from, to]: [Vec3; 2], half_height: f32, radius: f32, travel: Vec3) -> Option<Impact> {
    if from.y.min(to.y) > half_height || from.y.max(to.y) < -half_height {
        return None;
    }
    let along = to - from;
    let clipped = |end: Vec3| match end.y.abs() > half_height {
        true => end + along * ((half_height.copysign(end.y) - end.y) / along.y),
        false => end,
    };
    let (ends, least_closing) = ([clipped(from), clipped(to)], SLIDING * travel.length());
    let impact = |time, point, normal| Impact { time, point, normal, part: ShapePart::Whole };

    // The tread meets the edge between its ends.
    let span = (ends[1] - ends[0]).with_y(0.0);
    if let Some(normal) = Vec3::Y.cross(span).try_normalize() {
        let normal = normal * -normal.dot(ends[0]).signum();
        let (gap, closing) = (-normal.dot(ends[0]) - radius, -normal.dot(travel));
        let share = (travel * (gap / closing) - ends[0]).dot(span) / span.length_squared();
        if gap >= 0.0 && closing > least_closing && (0.0..=1.0).contains(&share) {
            return Some(impact(gap / closing, ends[0].lerp(ends[1], share), normal));
        }
    }
    let at_end = |(end, corner): (Vec3, Vec3)| {
        let middle = end.dot(travel) / travel.length_squared();
        let passing = travel * middle - end.with_y(0.0);
        let early = ((radius * radius - passing.length_squared()) / travel.length_squared()).sqrt();
        let inwards = (passing - travel * early) / radius;
        // Where the cylinder's end cuts the edge, its rim crosses it, and the normal is square to both.
        let across = along.cross(Vec3::Y.cross(inwards)).try_normalize().filter(|_| end != corner);
        let normal = across.map_or(inwards, |across| across * across.dot(inwards).signum());
        (-inwards.dot(travel) > least_closing).then(|| impact(middle - early, end, normal))
    };
    ends.into_iter().zip([from, to]).filter_map(at_end).min_by(|a, b| a.time.total_cmp(&b.time))
}
