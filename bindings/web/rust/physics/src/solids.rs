//! The `SoftAsset` and the `Embedding` of src/soft.ts.

use crate::assets::{Asset, Built};
use crate::boundary::{Fields, Flat, Read, Result, Type, Value};
use crate::meshes::Vertices;
use kke::core::{Material, TetMesh, Vec3};
use kke::fem::{Element, Embedding, SoftAsset, SoftBody, SolidDef};
use std::sync::Arc;

words!(Element: Automatic, Linear, Slender);

impl Read for TetMesh {
    fn read(value: Value) -> Result<Self> {
        let mut fields = Fields::of(value)?;
        if let Some(Flat::<Vec<Vec3>>(positions)) = fields.optional("positions")? {
            return Ok(Self::new(positions, fields.required::<Flat<Vec<[u32; 4]>>>("tets")?.0)?);
        }
        let mesh = match fields.optional("radius")? {
            Some(radius) => Self::sphere(radius, fields.required("rings")?)?,
            None => Self::cuboid(fields.required::<Vec3>("half_extents")?, fields.required("cells")?)?,
        };
        fields.finish(mesh)
    }
}

impl Asset for Arc<SoftAsset> {
    const TYPE: &str = "SoftAsset";

    fn build(source: Value) -> Result<Self> {
        let mut fields = Fields::of(source)?;
        let mut def = SolidDef::new(fields.required("mesh")?, Material::JELLY);
        let material: Value = fields.required("material")?;
        let is_list = material.kind() == Type::LIST;
        def.materials = if is_list { material.read_as("material")? } else { vec![material.read_as("material")?] };
        Flat(def.pins) = fields.optional("pins")?.unwrap_or_default();
        Flat(def.fill) = fields.optional("fill")?.unwrap_or_default();
        Flat(def.crack_groups) = fields.optional("crack_groups")?.unwrap_or_default();
        options!(fields => def: element, damping, creep_time, plastic_limit);
        Ok(SoftAsset::new(fields.finish(def)?)?)
    }

    fn is_shared(&self) -> bool {
        Self::strong_count(self) > 1
    }
}

pub struct Embedded {
    embedding: Embedding,
    has_normals: bool,
}

impl Asset for Embedded {
    const TYPE: &str = "Embedding";

    fn build(source: Value) -> Result<Self> {
        let mut fields = Fields::of(source)?;
        let asset: Built<Arc<SoftAsset>> = fields.required("asset")?;
        let Vertices { positions, normals } = fields.required("mesh")?;
        Ok(Self { embedding: Embedding::new(&asset, &positions, &normals)?, has_normals: !normals.is_empty() })
    }
}

impl Embedded {
    pub fn deformed(&self, body: &SoftBody) -> Result<Vertices> {
        let mut positions = vec![Vec3::ZERO; self.embedding.tets().len()];
        let mut normals = if self.has_normals { positions.clone() } else { Vec::new() };
        body.deform(&self.embedding, &mut positions, &mut normals)?;
        Ok(Vertices { positions, normals })
    }
}

writes! {
    SoftAsset: |asset| object!(
        positions: Flat(asset.mesh().positions()),
        tets: Flat(asset.mesh().tets()),
        exterior_faces: Flat(asset.exterior_faces()),
        exterior_face_tets: Flat(asset.exterior_face_tets()),
        source_tets: Flat(asset.source_tets()),
    ),
}

calls!(
    fn tet_mesh_positions(mesh: TetMesh) {
        Flat(mesh.positions())
    }

    fn soft_asset_mass(def: Built<Arc<SoftAsset>>) {
        def.mass_properties().mass
    }

    fn soft_asset_mesh(asset: Built<Arc<SoftAsset>>) {
        &**asset
    }

    fn embedding_tets(embedding: Built<Embedded>) {
        Flat(embedding.embedding.tets())
    }
);
