//! Gives a cut surface its attributes back.
//!
//! Cutting carries none along: each outer face knows its source triangle, which is interpolated here.

use super::{MeshBuilder, Vertex};
use crate::cut::{Facet, Form};
use crate::geometry::{DVec3, NONE, Surface};
use crate::substance::Substance;
use kke_core::{Result, TriMesh, Vec3};

/// What vertices at one point must have in common to be one vertex.
#[derive(Clone, Copy, PartialEq)]
enum Likeness {
    Unused,
    Corner(u32),
    Within(Surface),
    Interior(Vec3),
}

/// The render mesh of a form that was cut from `source`, and the point of the form that each vertex draws.
pub(crate) fn dress(form: &Form, source: &TriMesh, substance: &Substance) -> Result<(TriMesh, Vec<u32>)> {
    let mut builder = MeshBuilder::like(source);
    let [has_normals, has_uvs, has_tangents, _] = builder.has;
    builder.has = [true, has_uvs || substance.paint.is_tiled, has_tangents, true];
    builder.vertices.reserve(2 * form.facets.len());
    builder.slots = form
        .facets
        .iter()
        .map(|facet| facet.surface.source_triangle().map_or(substance.interior_slot, |at| source.slot(at)))
        .collect();
    let (axis, has_grain) = (substance.axis.as_vec3(), substance.pattern.has_grain());
    let mut point_of_vertex = Vec::with_capacity(2 * form.facets.len());
    // The latest corner of the source and the latest other vertex at each point.
    let mut latest = vec![[(Likeness::Unused, NONE); 2]; form.points.len()];

    let mut vertex_at = |facet: &Facet, point: u32| {
        let place = form.points[point as usize];
        let (position, corners) = (place.as_vec3(), facet.surface.source_triangle().map(|at| source.triangles()[at]));
        let can_share = has_normals && matches!(facet.surface, Surface::Skin(_));
        let corner =
            corners.filter(|_| can_share).into_iter().flatten().find(|&at| source.positions()[at as usize] == position);
        let likeness = match (corner, corners) {
            (Some(corner), _) => Likeness::Corner(corner),
            (None, Some(_)) => Likeness::Within(facet.surface),
            (None, None) => Likeness::Interior(facet.normal),
        };
        let known = &mut latest[point as usize][usize::from(corner.is_none())];
        if known.0 != likeness {
            let vertex = match (corner, corners) {
                (Some(corner), _) => Vertex::of(source, corner),
                (None, Some(corners)) => match interpolate(source, corners, place) {
                    vertex if can_share => vertex,
                    vertex if has_normals => vertex.facing(facet.normal),
                    vertex => Vertex { normal: facet.normal, ..vertex },
                },
                (None, None) => substance.paint.vertex(position, facet.normal, axis, has_grain),
            };
            *known = (likeness, builder.push(vertex));
            point_of_vertex.push(point);
        }
        known.1
    };
    let triangles = form.facets.iter().map(|facet| facet.points.map(|point| vertex_at(facet, point))).collect();
    builder.triangles = triangles;
    Ok((builder.finish()?, point_of_vertex))
}

fn interpolate(source: &TriMesh, corners: [u32; 3], place: DVec3) -> Vertex {
    let corners = corners.map(|corner| Vertex::of(source, corner));
    let [a, b, c] = corners.map(|corner| corner.position.as_dvec3() - place);
    let normal = (b - a).cross(c - a);
    // A closed seam can leave a point just outside its triangle, and a triangle without area has no inside.
    let weights = DVec3::new(b.cross(c).dot(normal), c.cross(a).dot(normal), a.cross(b).dot(normal)).max(DVec3::ZERO);
    let total = weights.element_sum();
    let weights = if total > 0.0 { weights / total } else { DVec3::X };
    Vertex { position: place.as_vec3(), ..Vertex::blend(&corners, weights.as_vec3().to_array()) }
}
