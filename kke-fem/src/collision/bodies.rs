//! One deformable against another, and against itself.

use super::features::Ridge;
use super::{Anchor, Contact, Feature};
use crate::SoftBody;
use crate::asset::SkinEdge;
use crate::solid::Site;
use kke_core::{Aabb, Transform, Vec3};

/// A vertex presses on a face only if the cosine between their normals is below this.
const OPPOSED: f32 = -0.2;

/// Appends the contacts between two bodies.
pub(crate) fn between_bodies(first: &SoftBody, second: &SoftBody, margin: f32, found: &mut Vec<Contact>) {
    let first_in_second = second.pose.local_transform(&first.pose);
    let (first_bent, second_bent) = (first.is_corotational(), second.is_corotational());
    // Creases are enough between bodies that keep their shape; a bent one can bulge anywhere.
    let edges = |edge: &SkinEdge| edge.sharp || second_bent;
    press(first, second, &first_in_second, margin, Some(edges), |key, site, other, normal| {
        found.push(Contact::new(key, [Anchor::Soft(site), Anchor::Soft(other)], normal));
    });
    let edges = first_bent.then_some(|edge: &SkinEdge| !edge.sharp);
    press(second, first, &first_in_second.inverse(), margin, edges, |key, site, other, normal| {
        let key = key | Feature::OtherVertex.key(0, 0);
        found.push(Contact::new(key, [Anchor::Soft(other), Anchor::Soft(site)], -first_in_second.vector(normal)));
    });
}

/// The vertices and creases of `body` against the faces and the chosen edges of `other`. Normals are in `other`'s frame.
fn press(
    body: &SoftBody,
    other: &SoftBody,
    place: &Transform,
    margin: f32,
    edges: Option<impl Fn(&SkinEdge) -> bool>,
    mut add: impl FnMut(u64, Site, Site, Vec3),
) {
    let (own, surface, reach) = (body.surface(), other.surface(), other.extent.bounds.grown(margin));
    let rotation = kke_core::Mat3::from_quat(place.rotation);
    let position = |node: u32| place.position + rotation * own.arms.at(node);
    for &(node, _) in &own.skin.vertices {
        let point = position(node);
        if reach.nearest(point) == point {
            let facing = rotation * own.normals[node as usize];
            if let Some(met) = surface.meet_point(point, margin, |normal| normal.dot(facing) < OPPOSED, |_, _| true) {
                add(Feature::Vertex.key(node, 0), Site::node(node), met.site, met.normal);
            }
        }
    }
    let Some(wanted) = edges else { return };
    for &index in &own.skin.sharp_edges {
        let edge = &own.skin.edges[index as usize];
        let [from, to] = edge.ends.map(position);
        if reach.overlaps(&Aabb::new(from.min(to), from.max(to))) {
            surface.meet_ridge(&Ridge::of(edge, position), margin, &wanted, |other_edge, along, met| {
                add(
                    Feature::Edge.key(index, other_edge),
                    Site::new(edge.ends, [1.0 - along, along]),
                    met.site,
                    met.normal,
                );
            });
        }
    }
}

/// Appends the contacts of a body's vertices with faces that have come far nearer than they are at rest.
pub(crate) fn within_body(body: &SoftBody, margin: f32, found: &mut Vec<Contact>) {
    let (surface, rest) = (body.surface(), &body.asset.solid.rest);
    for &(node, _) in &surface.skin.vertices {
        let (facing, home) = (surface.normals[node as usize], rest.at(node));
        let is_stranger = |face: u32, distance: f32| {
            let corners = surface.skin.faces[face as usize].map(|corner| rest.at(corner));
            let apart = kke_core::geometry::nearest_on_triangle(home, corners).distance(home);
            apart > 2.0 * distance + 0.3 * surface.cell_size
        };
        let opposes = |normal: Vec3| normal.dot(facing) < OPPOSED;
        if let Some(met) = surface.meet_point(surface.arms.at(node), margin, opposes, is_stranger) {
            let anchors = [Anchor::Soft(Site::node(node)), Anchor::Soft(met.site)];
            found.push(Contact::new(Feature::Vertex.key(node, 0), anchors, met.normal));
        }
    }
}
