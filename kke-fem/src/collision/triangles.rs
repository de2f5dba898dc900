//! A body against a triangle mesh or a height field, which collides on both sides.

use super::features::Ridge;
use super::{Feature, Search};
use crate::solid::Site;
use kke_core::geometry::{Facet, nearest_on_triangle};
use kke_core::{Surface, Vec3};
use smallvec::SmallVec;

/// Planes whose normals have a cosine above this are one to a vertex.
const SAME_PLANE: f32 = 0.995;
/// A vertex in a corner touches this many planes at most.
const MOST_PLANES: usize = 3;

/// A triangle, seen from a vertex.
#[derive(Clone, Copy)]
struct Near {
    point: Vec3,
    normal: Vec3,
    distance: f32,
    middle: Vec3,
}

impl Search<'_> {
    pub(super) fn triangles(&mut self, mesh: &Surface) {
        for &(node, tet) in &self.surface.skin.vertices {
            self.vertex_on_triangles(mesh, node, tet);
        }
        mesh.tree().overlapping(&self.bounds.transformed(&self.body).grown(self.margin), |group| {
            for (triangle, facet) in mesh.facets_of(group) {
                (0..3).for_each(|side| {
                    self.mesh_edge(&facet, 3 * triangle + side as u32, side, mesh.wing(triangle, side))
                });
            }
        });
    }

    fn vertex_on_triangles(&mut self, mesh: &Surface, node: u32, tet: u32) {
        let vertex = self.node(node);
        // A vertex that has slipped through a triangle is sent back to the side that the rest of its tet is on.
        let inner = self.body.point(self.surface.tet_center(tet));
        let mut planes = SmallVec::<[Near; 8]>::new();
        mesh.tree().near(vertex, self.margin.max(0.25 * self.surface.cell_size), |group, reach| {
            for (_, Facet { corners, normal }) in mesh.facets_of(group) {
                let point = nearest_on_triangle(vertex, corners);
                let (distance, height) = (point.distance(vertex), (vertex - point).dot(normal));
                let over_face = distance - height.abs() <= 1e-3 * self.surface.cell_size;
                let side = (inner - point).dot(normal).signum();
                let normal = if over_face { normal * side } else { (vertex - point) / distance };
                if distance <= reach && (vertex - point).dot(normal) <= self.margin {
                    let near = Near { point, normal, distance, middle: corners.into_iter().sum::<Vec3>() / 3.0 };
                    let rank = planes.partition_point(|other| other.distance <= distance);
                    if rank < planes.inline_size() {
                        planes.truncate(planes.inline_size() - 1);
                        planes.insert(rank, near);
                    }
                }
            }
            reach
        });
        let mut kept = SmallVec::<[Near; MOST_PLANES]>::new();
        for near in planes {
            // A triangle that lies in or behind a plane that is kept already would only snag.
            let stands_out = |plane: &Near| {
                let offset = near.middle - plane.point;
                plane.normal.dot(near.normal) < SAME_PLANE && offset.dot(plane.normal) > 0.02 * offset.length()
            };
            if kept.len() < MOST_PLANES && kept.iter().all(stands_out) {
                self.add(Feature::Vertex.key(node, kept.len() as u32), Site::node(node), near.point, near.normal);
                kept.push(near);
            }
        }
    }

    /// One side of a triangle against the body's edges, and its first corner against the body's faces.
    fn mesh_edge(&mut self, facet: &Facet, name: u32, side: usize, wing: Option<Vec3>) {
        let [from, to, near] = [0, 1, 2].map(|step| facet.corners[(side + step) % 3]);
        if wing.is_some_and(|far| (far - from).dot(facet.normal).abs() < 0.02 * far.distance(from)) {
            return;
        }
        let local = |point: Vec3| self.body.local_point(point);
        let ridge = Ridge { ends: [from, to].map(local), wings: [near, wing.unwrap_or(near)].map(local) };
        let (surface, tip) = (self.surface, ridge.ends[0]);
        // Each triangle brings its own copy of a shared edge, the other way round.
        if wing.is_none() || from.to_array() < to.to_array() {
            surface.meet_ridge(
                &ridge,
                self.margin,
                |_| true,
                |edge, along, met| {
                    self.add(
                        Feature::Edge.key(edge, name),
                        met.site,
                        from.lerp(to, along),
                        -self.body.vector(met.normal),
                    );
                },
            );
        }
        let neighbours = [ridge.ends[1], ridge.wings[0], ridge.wings[1]].map(|other| (other - tip).normalize_or_zero());
        let leads = |normal: Vec3| neighbours.iter().all(|towards| towards.dot(normal) > -0.1);
        let is_new =
            || !self.found.iter().any(|found| matches!(found.anchors[1], super::Anchor::Rigid(at) if at == from));
        if self.bounds.nearest(tip).distance(tip) <= self.margin
            && is_new()
            && let Some(met) = surface.meet_point(tip, self.margin, leads, |_, _| true)
        {
            self.add(Feature::OtherVertex.key(0, name), met.site, from, -self.body.vector(met.normal));
        }
    }
}
