//! A body against a convex shape: its vertices and edges by the shape's distance, and its faces by the shape's corners.

use super::contact_point::Feature;
use super::features;
use super::search::Search;
use crate::solid::MaterialPoint;
use kke_core::geometry::{SurfacePoint, nearest_surface};
use kke_core::{Shape, Vec3};

/// An edge whose distance to the shape changes by less than this per metre lies flat on it.
const FLAT: f32 = 0.05;
/// How many points stand for each rim of a cylinder.
const RIM_POINTS: u32 = 16;

/// The distance to the shape at a share of the way along an edge, and its rate of change with that share.
#[derive(Clone, Copy)]
struct Tangent {
    along: f32,
    distance: f32,
    slope: f32,
    normal: Vec3,
}

pub(super) fn half_space(search: &mut Search, normal: Vec3) {
    let (local_normal, height) = (search.body.local_vector(normal), search.body.position.dot(normal));
    for &(node, _) in &search.surface.boundary.vertices {
        let gap = height + search.surface.arms.at(node).dot(local_normal);
        if gap <= search.margin {
            search.add(
                Feature::Vertex.key(node, 0),
                MaterialPoint::node(node),
                search.body.point(search.surface.arms.at(node)) - normal * gap,
                normal,
            );
        }
    }
}

pub(super) fn collide(search: &mut Search, shape: &Shape, nearest: &mut Vec<Option<SurfacePoint>>) {
    nearest.clear();
    nearest.resize(search.surface.normals.len(), None);
    for &(node, tet) in &search.surface.boundary.vertices {
        let found = nearest_surface(shape, search.node(node), search.margin + 2.0 * search.surface.cell_size);
        nearest[node as usize] = found;
        let facing = search.body.vector(search.surface.normals[node as usize]);
        // A vertex that is flush with a side of the shape must not be caught by it. One in a fold may face any way, but
        // has its material in front of the shape.
        let counts = |found: &SurfacePoint| {
            found.normal.dot(facing) < 0.2
                || found.distance.abs() > 0.01 * search.surface.cell_size
                || found.normal.dot(search.body.point(search.surface.tet_center(tet)) - found.point) > 0.0
        };
        if let Some(found) = found.filter(|found| found.distance <= search.margin && counts(found)) {
            search.add(Feature::Vertex.key(node, search.part), MaterialPoint::node(node), found.point, found.normal);
        }
    }
    for (edge, index) in search.surface.boundary.edges.iter().zip(0..) {
        if let [Some(first), Some(second)] = edge.ends.map(|node| nearest[node as usize]) {
            deepest_on_edge(search, shape, index, edge.ends, [first, second]);
        }
    }
    corners(search, shape);
}

/// The distance to a convex shape is convex along an edge, so tangents from both ends close in on its least value.
fn deepest_on_edge(search: &mut Search, shape: &Shape, index: u32, mut ends: [u32; 2], mut at_ends: [SurfacePoint; 2]) {
    if at_ends[0].normal == at_ends[1].normal {
        return;
    }
    let (mut start, mut span) = (search.node(ends[0]), search.node(ends[1]) - search.node(ends[0]));
    if at_ends[0].normal.dot(span).abs() > at_ends[1].normal.dot(span).abs() {
        ends.reverse();
        at_ends.reverse();
        (start, span) = (start + span, -span);
    }
    let tangent = |along, at: SurfacePoint| Tangent {
        along,
        distance: at.distance,
        slope: at.normal.dot(span),
        normal: at.normal,
    };
    let (mut low, mut high, flat) = (tangent(0.0, at_ends[0]), tangent(1.0, at_ends[1]), FLAT * span.length());
    if low.slope >= flat || high.slope < low.slope.max(0.0) + flat {
        return;
    }
    for refinements_left in (0..5).rev() {
        let rise = high.distance - low.distance + low.slope * low.along - high.slope * high.along;
        let along = (rise / (low.slope - high.slope)).max(low.along).min(high.along);
        let floor = low.distance + low.slope * (along - low.along);
        let Some(found) = nearest_surface(shape, start + span * along, f32::MAX).filter(|_| floor <= search.margin)
        else {
            return;
        };
        if found.distance - floor > 0.01 * flat + 0.1 * floor.max(0.0) && refinements_left > 0 {
            let middle = tangent(along, found);
            *(if middle.slope < flat && middle.slope < 0.5 * high.slope { &mut low } else { &mut high }) = middle;
        } else if along > 0.01 && along < 0.99 {
            // The blend of the two normals that is square to the edge.
            let blend = (low.normal * high.slope - high.normal * low.slope) / (high.slope - low.slope);
            let Some(normal) = blend.try_normalize().filter(|_| blend.length() > 0.3) else { return };
            let point = start + span * along - normal * (floor.max(found.distance.min(0.0)) / blend.length());
            return search.add(
                Feature::Edge.key(index, search.part),
                MaterialPoint::new(ends, [1.0 - along, along]),
                point,
                normal,
            );
        } else {
            return;
        }
    }
}

fn corners(search: &mut Search, shape: &Shape) {
    match *shape {
        Shape::Sphere { radius } => corner(search, 0, Vec3::ZERO, Vec3::ZERO, radius),
        Shape::Capsule { half_height, radius } => {
            corner(search, 0, Vec3::Y * half_height, Vec3::ZERO, radius);
            corner(search, 1, Vec3::Y * -half_height, Vec3::ZERO, radius);
        }
        Shape::Cuboid { half_extents } => {
            for index in 0..8 {
                let signs = Vec3::from_array([1, 2, 4].map(|bit| if index & bit == 0 { -1.0 } else { 1.0 }));
                corner(search, index, signs * half_extents, signs, 0.0);
            }
        }
        Shape::Cylinder { half_height, radius } => {
            for index in 0..2 * RIM_POINTS {
                let (sin, cos) = libm::sincosf(std::f32::consts::TAU * index as f32 / RIM_POINTS as f32);
                let outwards = Vec3::new(cos, if index < RIM_POINTS { 1.0 } else { -1.0 }, sin);
                corner(search, index, outwards * Vec3::new(radius, half_height, radius), outwards, 0.0);
            }
        }
        Shape::Hull(ref hull) => {
            let center = hull.polytope().center;
            (0..).zip(hull.vertices()).for_each(|(index, &point)| corner(search, index, point, point - center, 0.0));
        }
        _ => {}
    }
}

/// A corner of the shape that sticks out along `outwards`, or the centre of a ball of it.
fn corner(search: &mut Search, index: u32, point: Vec3, outwards: Vec3, radius: f32) {
    let (local, outwards) = (search.body.local_point(point), search.body.local_vector(outwards));
    let reach = search.margin + radius;
    if search.bounds.nearest(local).distance(local) > reach {
        return;
    }
    let opposes = |normal: Vec3| radius > 0.0 || normal.dot(outwards) < 0.0;
    if let Some(found) = features::point_contact(&search.surface, local, reach, opposes, |_, _| true) {
        let normal = -search.body.vector(found.normal);
        search.add(Feature::OtherVertex.key(index, search.part), found.site, point + normal * radius, normal);
    }
}
