//! Triangle meshes.

use crate::prelude::*;
use kke::core::TriMesh;

/// Indexed triangles that never change. Front faces wind counter-clockwise.
#[object(Arc<TriMesh>)]
struct MeshId;

/// The arrays of a new mesh. All but the positions and the indices may be empty.
#[def]
struct MeshDef {
    /// In metres.
    #[required]
    positions: Slice<Vec3>,
    /// Three for each triangle.
    #[required]
    indices: Slice<u32>,
    /// One for each vertex.
    normals: Slice<Vec3>,
    /// One for each vertex, with (0, 0) at a texture's first pixel. Any that is not finite becomes (0, 0).
    #[lenient]
    uvs: Slice<Vec2>,
    /// One for each vertex. Any that is not finite becomes +X.
    #[lenient]
    tangents: Slice<Vec4>,
    /// One for each vertex.
    colors: Slice<Vec4>,
    /// One for each triangle: an index into your own list of materials.
    slots: Slice<u32>,
    /// Whether bones move it, in which case it cannot be made breakable.
    is_skinned: bool,
}

/// Copies a mesh. It may be open, overlapping or in many parts.
#[export]
fn kke_mesh_create(def: &MeshDef) -> Result<MeshId> {
    let mut mesh = TriMesh::new(def.positions.values(), corners(&def.indices)?.iter().copied())?;
    if !def.normals.is_empty() {
        mesh = mesh.with_normals(def.normals.values())?;
    }
    if !def.uvs.is_empty() {
        mesh = mesh.with_uvs(def.uvs.values())?;
    }
    if !def.tangents.is_empty() {
        mesh = mesh.with_tangents(def.tangents.iter().map(Vec4::cast))?;
    }
    if !def.colors.is_empty() {
        mesh = mesh.with_colors(def.colors.iter().map(Vec4::cast))?;
    }
    if !def.slots.is_empty() {
        mesh = mesh.with_slots(def.slots.values())?;
    }
    Ok(MeshId::create(mesh.with_skinned(def.is_skinned).into()))
}

/// A flat-shaded box around the origin, from half of each side.
#[export]
fn kke_mesh_create_cuboid(half_extents: Vec3) -> Result<MeshId> {
    Ok(MeshId::create(TriMesh::cuboid(half_extents)?.into()))
}

/// Makes a mesh of each of the things in it that do not touch, such as the cups of a tea set. Destroy each.
#[export]
fn kke_mesh_split(mesh: MeshId, things: &mut List<MeshId>) -> Result {
    let found = kke::fracture::split_props(&*mesh.get()?);
    things.create(found.len(), || Ok(found.into_iter().map(|thing| MeshId::create(thing.into()))))
}

/// What a mesh has.
#[record]
struct MeshInfo {
    /// The same for ids that share one mesh, as intact props of one asset do. It is unique while you hold such an id.
    key: u64,
    vertex_count: u32,
    triangle_count: u32,
    bounds: Aabb,
    reserved: [u32; 6],
}

/// A mesh's size, and its key for instancing.
#[export]
fn kke_mesh_get_info(mesh: MeshId) -> Result<MeshInfo> {
    let mesh = mesh.get()?;
    Ok(MeshInfo {
        key: Arc::as_ptr(&mesh).addr() as u64,
        vertex_count: mesh.positions().len().cast(),
        triangle_count: mesh.triangles().len().cast(),
        bounds: mesh.bounds().cast(),
        ..Default::default()
    })
}

/// The position of each vertex.
#[export]
fn kke_mesh_get_positions(mesh: MeshId, positions: &mut List<Vec3>) -> Result {
    positions.copy(mesh.read()?.positions())
}

/// Three vertex indices for each triangle.
#[export]
fn kke_mesh_get_indices(mesh: MeshId, indices: &mut List<u32>) -> Result {
    indices.copy(mesh.read()?.triangles().as_flattened())
}

/// The normal of each vertex, or none at all.
#[export]
fn kke_mesh_get_normals(mesh: MeshId, normals: &mut List<Vec3>) -> Result {
    normals.copy(mesh.read()?.normals())
}

/// The texture coordinates of each vertex, or none at all.
#[export]
fn kke_mesh_get_uvs(mesh: MeshId, uvs: &mut List<Vec2>) -> Result {
    uvs.copy(mesh.read()?.uvs())
}

/// The tangent of each vertex, or none at all.
#[export]
fn kke_mesh_get_tangents(mesh: MeshId, tangents: &mut List<Vec4>) -> Result {
    tangents.fill(mesh.read()?.tangents().iter().map(Cast::cast))
}

/// The colour of each vertex, or none at all.
#[export]
fn kke_mesh_get_colors(mesh: MeshId, colors: &mut List<Vec4>) -> Result {
    colors.fill(mesh.read()?.colors().iter().map(Cast::cast))
}

/// The material slot of each triangle.
#[export]
fn kke_mesh_get_slots(mesh: MeshId, slots: &mut List<u32>) -> Result {
    let mesh = mesh.get()?;
    slots.fill((0..mesh.triangles().len()).map(|triangle| mesh.slot(triangle)))
}
