//! Gives a cut surface its attributes back.
//!
//! Cutting carries none along: each outer face knows its source triangle, which is interpolated here.

use super::{MeshBuilder, Vertex};
use crate::asset::Substance;
use crate::bake::cut::{Facet, Form};
use crate::geometry::{Bounds, FaceOrigin, NONE};
use kke_core::{Result, TriMesh, Vec3};

/// What vertices at one point must have in common to be one vertex.
#[derive(Clone, Copy, PartialEq)]
enum VertexKey {
    Unused,
    Corner(u32),
    Within(FaceOrigin),
    Interior(Vec3),
}

/// The render mesh of a form that was cut from `source`, and the point of the form that each vertex draws.
pub(crate) fn dress(form: &Form, source: &TriMesh, substance: &Substance) -> Result<(TriMesh, Vec<u32>)> {
    let mut builder = MeshBuilder::like(source);
    let [_, has_uvs, has_tangents, _] = builder.has;
    builder.has = [true, has_uvs || substance.paint.is_tiled, has_tangents, true];
    builder.vertices.reserve(3 * form.facets.len());
    builder.triangles.reserve_exact(form.facets.len());
    builder.slots.reserve_exact(form.facets.len());
    let point_of_vertex = Vec::with_capacity(2 * form.facets.len());
    let mut writer =
        AttributeWriter { builder, point_of_vertex, latest: vec![[(VertexKey::Unused, NONE); 2]; form.points.len()] };

    let (axis, has_grain) = (substance.axis.as_vec3(), substance.pattern.has_grain());
    let paint = &substance.paint;
    let palette =
        if paint.swatches.is_empty() { Vec::new() } else { paint.palette(&Bounds::of(form.points.iter().copied())) };
    for face in form.facets.chunk_by(|a, b| a.surface == b.surface && a.normal == b.normal) {
        if let Some(triangle) = face[0].surface.source_triangle() {
            writer.add_skin(face, form, source, triangle);
            continue;
        }
        let [a, b, c] = form.corners(&face[0]);
        let brush = paint.brush(&palette, ((a + b + c) / 3.0).as_vec3(), face[0].normal, axis, has_grain);
        writer.add(face, substance.interior_slot, |writer, point| {
            writer.vertex(point, VertexKey::Interior(face[0].normal), || brush(form.points[point as usize].as_vec3()))
        });
    }
    Ok((writer.builder.finish()?, writer.point_of_vertex))
}

struct AttributeWriter {
    builder: MeshBuilder,
    point_of_vertex: Vec<u32>,
    /// The latest corner of the source and the latest other vertex at each point.
    latest: Vec<[(VertexKey, u32); 2]>,
}

impl AttributeWriter {
    #[inline]
    fn add(&mut self, face: &[Facet], slot: u32, vertex_at: impl Fn(&mut Self, u32) -> u32) {
        for facet in face {
            let mut triangle = facet.points;
            triangle.iter_mut().for_each(|corner| *corner = vertex_at(self, *corner));
            self.builder.triangles.push(triangle);
            self.builder.slots.push(slot);
        }
    }

    #[inline]
    fn vertex(&mut self, point: u32, key: VertexKey, make: impl FnOnce() -> Vertex) -> u32 {
        let known = &mut self.latest[point as usize][usize::from(matches!(key, VertexKey::Corner(_)))];
        if known.0 != key {
            *known = (key, self.builder.push(make()));
            self.point_of_vertex.push(point);
        }
        known.1
    }

    fn add_skin(&mut self, face: &[Facet], form: &Form, source: &TriMesh, triangle: usize) {
        let (Facet { surface, normal, .. }, has_normals) = (face[0], !source.normals().is_empty());
        let is_as_drawn = has_normals && matches!(surface, FaceOrigin::Skin(_));
        let indices @ [a, b, c] = source.triangles()[triangle];
        // Most triangles are uncut, and most of their corners have been written already.
        let corners = || [Vertex::of(source, a), Vertex::of(source, b), Vertex::of(source, c)];
        self.add(face, source.slot(triangle), |writer, point| {
            let place = form.points[point as usize];
            match indices
                .into_iter()
                .find(|&corner| is_as_drawn && source.positions()[corner as usize] == place.as_vec3())
            {
                Some(corner) => writer.vertex(point, VertexKey::Corner(corner), || Vertex::of(source, corner)),
                None => {
                    writer.vertex(point, VertexKey::Within(surface), || match Vertex::interpolate(&corners(), place) {
                        vertex if is_as_drawn => vertex,
                        vertex if has_normals => vertex.facing(normal),
                        vertex => Vertex { normal, ..vertex },
                    })
                }
            }
        });
    }
}
