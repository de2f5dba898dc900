//! Baking, and the `Breakable` of src/bake.ts.

use crate::assets::{Asset, Built};
use crate::boundary::{Code, Error, Fields, Flat, Read, Result, Type, Value};
use crate::values::{Scale, material_over};
use kke::core::{Stored, TriMesh, check, limits};
use kke::fracture::{
    self, BakeError, BakeOptions, Bond, Breakable, Cells, Chunk, Fastening, Kind, Node, Pattern, PieceCollider, Slot,
    Texture,
};
use std::sync::Arc;

words!(Kind: Wood, Stone, Glass, Ceramic, Metal);
words!(Fastening: Integral, Glazing, Bolts, Hinges);
words!(PieceCollider: Hull, Box, Sphere, None);

impl Read for BakeOptions {
    fn read(value: Value) -> Result<Self> {
        let mut fields = Fields::of(value)?;
        let name: String = fields.optional("name")?.unwrap_or_default();
        let kind = fields.optional("kind")?.or_else(|| fracture::guess_kind(&name)).unwrap_or_default();
        let mut options = Self::new(kind).with_name(name);
        options!(fields => options: slots, nodes, mass, toughness, chunk_scale, seed, wall_thickness, pattern);
        options!(fields => options: crack_texture_size, piece_collider, cell_budget, max_size, anchor_tall, up);
        fields.with("material", |value| {
            material_over(kind.material(), value).map(|material| options.material = Some(material))
        })?;
        fields.with("pieces", |value| value.read().map(|Flat(pieces)| options.pieces = pieces))?;
        Scale(options.scale) = fields.optional("scale")?.unwrap_or(Scale(options.scale));
        fields.finish(options)
    }
}

impl Read for Slot {
    fn read(value: Value) -> Result<Self> {
        let (mut fields, mut slot) = (Fields::of(value)?, Self::new());
        options!(fields => slot: name, kind, color, texture, opacity, metalness);
        fields.with("material", |value| {
            let over = |kind: Kind| material_over(kind.material(), value);
            slot.kind.map_or_else(|| value.read(), over).map(|material| slot.material = Some(material))
        })?;
        fields.finish(slot)
    }
}

impl Read for Texture {
    fn read(value: Value) -> Result<Self> {
        let mut fields = Fields::of(value)?;
        let Flat::<Vec<u8>>(pixels) = fields.required("data")?;
        Ok(Self::new(fields.required("width")?, fields.required("height")?, pixels)?)
    }
}

impl Read for Node {
    fn read(value: Value) -> Result<Self> {
        let mut fields = Fields::of(value)?;
        let [start, end] = fields.required("triangles")?;
        let mut node = Self::new(fields.required::<String>("name")?, start..end);
        options!(fields => node: kind, fastening);
        fields.finish(node)
    }
}

impl Read for Pattern {
    fn read(value: Value) -> Result<Self> {
        if value.kind() != Type::OBJECT {
            let presets = [Self::SPLINTERS, Self::CHUNKS, Self::SHARDS, Self::Radial, Self::Uncut];
            return Ok(presets[value.choice(&["splinters", "chunks", "shards", "radial", "uncut"])?]);
        }
        let mut fields = Fields::of(value)?;
        let mut cells = Cells::new(fields.required("size")?);
        options!(fields => cells: stretch, roughness, has_grain, cluster_size, cluster_strength);
        fields.finish(Self::Cells(cells))
    }
}

impl From<BakeError> for Error {
    fn from(error: BakeError) -> Self {
        match error {
            BakeError::Input(error) => error.into(),
            BakeError::SeveralThings { .. } => {
                Self::new(Code::SeveralThings, &error.to_string().replace("split_props", "splitProps"))
            }
            _ => Self::new(Code::Bake, &error),
        }
    }
}

impl Asset for Arc<Breakable> {
    const TYPE: &str = "Breakable";

    fn build(source: Value) -> Result<Self> {
        let asset = Breakable::load(&source.read::<Flat<Vec<u8>>>()?.0)?;
        // JavaScript gets a list with an entry for each.
        check::at_most("material slots", asset.interior_slot() as usize, limits::PARTS)?;
        Ok(Self::new(asset))
    }

    fn is_shared(&self) -> bool {
        Self::strong_count(self) > 1
    }
}

/// The kind that most of each slot's area is of.
fn slot_kinds(asset: &Breakable) -> Vec<Option<Kind>> {
    let mut areas = vec![[0.0_f32; Kind::ALL.len()]; asset.interior_slot() as usize];
    for chunk in asset.chunks() {
        let kind = Kind::ALL.iter().position(|&kind| kind == chunk.kind()).unwrap_or_default();
        for (triangle, [a, b, c]) in chunk.mesh().corners().enumerate() {
            if let Some(areas) = areas.get_mut(chunk.mesh().slot(triangle) as usize) {
                areas[kind] += (b - a).cross(c - a).length();
            }
        }
    }
    let largest = |areas: &[f32; Kind::ALL.len()]| {
        let shown = Kind::ALL.iter().zip(areas).filter(|(_, area)| **area > 0.0);
        shown.max_by(|a, b| a.1.total_cmp(b.1)).map(|(&kind, _)| kind)
    };
    areas.iter().map(largest).collect()
}

writes! {
    Breakable: |asset| object!(
        ..asset.mass_properties() => mass, center;
        id: format!("{:016x}", asset.id().to_bits()),
        kind: asset.kind(),
        slot_kinds: slot_kinds(asset),
        bounds: asset.bounds(),
        chunk_count: asset.chunks().len(),
        interior_slot: asset.interior_slot(),
        is_anchored: asset.is_anchored(),
    ),
    Chunk: |chunk| object!(
        ..chunk.mass_properties() => mass, center;
        mesh: **chunk.mesh(),
        kind: chunk.kind(),
        bounds: chunk.bounds(),
        cluster: chunk.cluster(),
    ),
    Bond: |bond| object!(..bond => chunks, area, centroid, normal, strength),
}

calls!(
    fn bake(mesh: TriMesh, options: BakeOptions) {
        Flat(fracture::bake(&mesh, &options)?.save()?)
    }

    fn guess_kind(name: String) {
        fracture::guess_kind(&name)
    }

    fn guess_slot_kind(slot: Slot, model_name: String) {
        slot.guess_kind(&model_name)
    }

    fn split_props(mesh: TriMesh) {
        fracture::split_props(&mesh)
    }

    fn breakable_facts(bytes: Built<Arc<Breakable>>) {
        &**bytes
    }

    fn breakable_mesh(asset: Built<Arc<Breakable>>) {
        &**asset.mesh()
    }

    fn breakable_chunks(asset: Built<Arc<Breakable>>) {
        Vec::from_iter(asset.chunks().iter().map(|chunk| &**chunk))
    }

    fn breakable_bonds(asset: Built<Arc<Breakable>>) {
        asset.bonds()
    }
);
