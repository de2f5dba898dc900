//! What deformables are made from: a mesh of tetrahedra, or tets, and a real material.

use crate::baking::BreakableId;
use crate::prelude::*;
use kke::core::{self, TetMesh};
use kke::fem::{self, SoftAsset};

/// Tets that never change.
#[object(TetMesh)]
struct TetMeshId;

/// From positions in metres and four indices for each tet, the first three counter-clockwise as seen from the fourth.
#[export]
fn kke_tet_mesh_create(positions: &[Vec3], indices: &[u32]) -> Result<TetMeshId> {
    Ok(TetMeshId::create(TetMesh::new(positions.iter().copied(), corners(indices)?.iter().copied())?))
}

/// How many cells lie along each axis.
#[value]
struct CellCounts {
    x: u32,
    y: u32,
    z: u32,
}

impl Cast<[u32; 3]> for CellCounts {
    fn cast(&self) -> [u32; 3] {
        [self.x, self.y, self.z]
    }
}

impl Cast<CellCounts> for [u32; 3] {
    fn cast(&self) -> CellCounts {
        let [x, y, z] = *self;
        CellCounts { x, y, z }
    }
}

/// A box around the origin, from half of each side. A cell is six tets.
#[export]
fn kke_tet_mesh_create_cuboid(half_extents: Vec3, cells: CellCounts) -> Result<TetMeshId> {
    Ok(TetMeshId::create(TetMesh::cuboid(half_extents, cells.cast())?))
}

/// A ball around the origin, `rings` cells deep from its surface to its centre.
#[export]
fn kke_tet_mesh_create_sphere(radius: f32, rings: u32) -> Result<TetMeshId> {
    Ok(TetMeshId::create(TetMesh::sphere(radius, rings)?))
}

/// The tets that a bake fitted to a model, as a new id to destroy. They make any model a deformable.
#[export]
fn kke_breakable_acquire_tets(breakable: BreakableId) -> Result<TetMeshId> {
    Ok(TetMeshId::create(breakable.read()?.tets().clone()))
}

/// The share of each of those tets that holds material.
#[export]
fn kke_breakable_get_tet_fill(breakable: BreakableId, fill: &mut List<f32>) -> Result {
    fill.copy(breakable.read()?.tet_fill())
}

/// The position of each vertex.
#[export]
fn kke_tet_mesh_get_positions(mesh: TetMeshId, positions: &mut List<Vec3>) -> Result {
    positions.copy(mesh.read()?.positions())
}

/// Four vertex indices for each tet.
#[export]
fn kke_tet_mesh_get_indices(mesh: TetMeshId, indices: &mut List<u32>) -> Result {
    indices.copy(mesh.read()?.tets().as_flattened())
}

/// How a mesh is turned into finite elements.
#[choice(fem::Element)]
enum Element {
    /// Slender for a mesh of box cells, and otherwise linear.
    Automatic,
    /// Cheap, but far too stiff where a part is only a few tets thick.
    Linear,
    /// Bends correctly when one cell thick. On an irregular mesh it costs about ten times as much.
    Slender,
}

/// A mesh, and what it is made of.
#[def(fem::SolidDef = fem::SolidDef::new(TetMesh::cuboid(Vec3::ONE, [1; 3]).expect("a box"), core::Material::RUBBER))]
struct SolidDef {
    #[required]
    #[apart]
    mesh: TetMeshId,
    /// That of every tet. Default: rubber.
    #[required]
    #[apart]
    #[default(core::Material::RUBBER.cast())]
    material: Material,
    /// One for each tet, in its place. Default: none.
    materials: Slice<Material>,
    /// The share of each tet that holds material. Default: none, for all full.
    fill: Slice<f32>,
    /// Vertices that are held in the body's frame.
    pins: Slice<u32>,
    /// A number for each tet. No crack parts tets that have the same one. Default: none.
    crack_groups: Slice<u32>,
    element: Element,
    /// Viscosity over stiffness, in seconds. It slows wobbling and leaves rigid motion alone. Default: 0.
    damping: f32,
    /// How slowly the material flows past its yield stress, in seconds. Default: 0, at once.
    creep_time: f32,
    /// The largest permanent strain. Default: 0.5.
    plastic_limit: f32,
}

/// A solid that is ready to simulate. Any number of deformables may share it.
#[object(Arc<SoftAsset>)]
struct SoftAssetId;

/// Builds the elements and the outer surface.
#[export]
fn kke_soft_asset_create(def: &SolidDef) -> Result<SoftAssetId> {
    let mut solid = fem::SolidDef::new(def.mesh.get()?, def.material.cast());
    def.copy_to(&mut solid);
    if solid.materials.is_empty() {
        solid.materials.push(def.material.cast());
    }
    Ok(SoftAssetId::create(SoftAsset::new(solid)?))
}

/// Factors the stiffness for steps of `dt` seconds now, so that the first step need not.
#[export]
fn kke_soft_asset_prepare(asset: SoftAssetId, dt: f32) -> Result {
    Ok(asset.get()?.prepare(dt)?)
}

/// The rest shape, as a new id to destroy.
#[export]
fn kke_soft_asset_acquire_mesh(asset: SoftAssetId) -> Result<TetMeshId> {
    Ok(TetMeshId::create(asset.read()?.mesh().clone()))
}

/// Three vertex indices for each triangle of the outside.
#[export]
fn kke_soft_asset_get_exterior_faces(asset: SoftAssetId, indices: &mut List<u32>) -> Result {
    indices.copy(asset.read()?.exterior_faces().as_flattened())
}

/// The number that each tet has in the unbroken asset.
#[export]
fn kke_soft_asset_get_source_tets(asset: SoftAssetId, tets: &mut List<u32>) -> Result {
    tets.copy(asset.read()?.source_tets())
}

pub struct Embedding {
    pub ties: fem::Embedding,
    pub has_normals: bool,
}

/// The vertices of a finer mesh of yours, each tied to a tet. It serves all bodies of an asset, and their fragments.
#[object(Embedding)]
struct EmbeddingId;

/// From positions in the asset's own frame, with a normal for each or with none at all.
#[export]
fn kke_embedding_create(asset: SoftAssetId, positions: &[Vec3], normals: &[Vec3]) -> Result<EmbeddingId> {
    let ties = fem::Embedding::new(&*asset.get()?, positions, normals)?;
    Ok(EmbeddingId::create(Embedding { ties, has_normals: !normals.is_empty() }))
}

/// The source tet of each vertex, which says which fragment it stays with.
#[export]
fn kke_embedding_get_tets(embedding: EmbeddingId, tets: &mut List<u32>) -> Result {
    tets.copy(embedding.read()?.ties.tets())
}
