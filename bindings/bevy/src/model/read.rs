//! Reading Bevy's meshes as kke's.

use crate::PhysicsError;
use crate::drawing::Layout;
use bevy::math::Affine3A;
use bevy::mesh::{MeshVertexAttribute, PrimitiveTopology, VertexAttributeValues as Values};
use bevy::prelude::*;
use kke::core::TriMesh;

pub(super) fn has_triangles(mesh: &Mesh) -> bool {
    matches!(mesh.primitive_topology(), PrimitiveTopology::TriangleList | PrimitiveTopology::TriangleStrip)
}

fn attribute(mesh: &Mesh, attribute: MeshVertexAttribute) -> Option<&Values> {
    mesh.try_attribute_option(attribute).ok().flatten()
}

/// Which of the attributes that survive a cut a mesh has.
pub(super) fn layout(mesh: &Mesh) -> Layout {
    Layout {
        has_uvs: attribute(mesh, Mesh::ATTRIBUTE_UV_0).is_some(),
        has_tangents: attribute(mesh, Mesh::ATTRIBUTE_TANGENT).is_some(),
        has_colors: attribute(mesh, Mesh::ATTRIBUTE_COLOR).is_some(),
        is_flipped: false,
    }
}

/// A mesh at `place`, facing outwards also if that mirrors it.
pub(super) fn tri_mesh(mesh: &Mesh, place: Affine3A) -> Result<TriMesh, PhysicsError> {
    let indices = mesh.try_indices_option().map_err(|_| PhysicsError::UnreadableMesh)?;
    let positions =
        attribute(mesh, Mesh::ATTRIBUTE_POSITION).and_then(Values::as_float3).ok_or(PhysicsError::NoMesh)?;
    let indices: Vec<u32> = match indices {
        Some(indices) => indices.iter().map(|index| index as u32).collect(),
        None => (0..positions.len() as u32).collect(),
    };
    let (matrix, handedness) = (Mat3::from(place.matrix3), place.matrix3.determinant().signum());
    let wound = |corners: &[u32], is_reversed: bool| {
        if is_reversed != (handedness < 0.0) { [1, 0, 2] } else { [0, 1, 2] }.map(|corner| corners[corner])
    };
    let triangles: Vec<[u32; 3]> = match mesh.primitive_topology() {
        PrimitiveTopology::TriangleList => indices.chunks_exact(3).map(|corners| wound(corners, false)).collect(),
        _ => indices.windows(3).enumerate().map(|(index, corners)| wound(corners, index % 2 == 1)).collect(),
    };

    let mut read = TriMesh::new(positions.iter().map(|&at| place.transform_point3(at.into()).to_array()), triangles)?;
    if let Some(Values::Float32x3(normals)) = attribute(mesh, Mesh::ATTRIBUTE_NORMAL) {
        let turn = matrix.inverse().transpose();
        read = read.with_normals(normals.iter().map(|&it| (turn * Vec3::from(it)).normalize_or(Vec3::Y).to_array()))?;
    }
    if let Some(Values::Float32x2(uvs)) = attribute(mesh, Mesh::ATTRIBUTE_UV_0) {
        read = read.with_uvs(uvs.iter().copied())?;
    }
    if let Some(Values::Float32x4(tangents)) = attribute(mesh, Mesh::ATTRIBUTE_TANGENT) {
        let turned = |&[x, y, z, w]: &[f32; 4]| (matrix * vec3(x, y, z)).normalize_or(Vec3::X).extend(w * handedness);
        read = read.with_tangents(tangents.iter().map(|tangent| turned(tangent).to_array()))?;
    }
    if let Some(Values::Float32x4(colors)) = attribute(mesh, Mesh::ATTRIBUTE_COLOR) {
        read = read.with_colors(colors.iter().copied())?;
    }
    Ok(read)
}

/// Several meshes as one, each in its slot. An attribute that only some have is filled in for the rest.
pub(super) fn merged(meshes: Vec<TriMesh>, slots: &[u32]) -> kke::core::Result<TriMesh> {
    let layouts = Vec::from_iter(meshes.iter().map(Layout::of));
    let filled = meshes.into_iter().zip(slots).map(|(mut mesh, &slot)| {
        let (vertices, triangles) = (mesh.positions().len(), mesh.triangles().len());
        if mesh.uvs().is_empty() && layouts.iter().any(|layout| layout.has_uvs) {
            mesh = mesh.with_uvs(vec![[0.0; 2]; vertices])?;
        }
        if mesh.tangents().is_empty() && layouts.iter().any(|layout| layout.has_tangents) {
            mesh = mesh.with_tangents(vec![[1.0, 0.0, 0.0, 1.0]; vertices])?;
        }
        if mesh.colors().is_empty() && layouts.iter().any(|layout| layout.has_colors) {
            mesh = mesh.with_colors(vec![[1.0; 4]; vertices])?;
        }
        mesh.with_slots(vec![slot; triangles])
    });
    TriMesh::merged(&Vec::from_iter(&filled.collect::<kke::core::Result<Vec<_>>>()?))
}
