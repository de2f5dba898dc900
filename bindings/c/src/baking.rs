//! Baking, which makes a mesh breakable. It runs on the thread that calls it, and any number of threads may bake.

use crate::meshes::MeshId;
use crate::models::ModelId;
use crate::prelude::*;
use crate::shapes::ShapeId;
use kke::fracture::{self, Breakable};

/// A model that has been cut into bonded chunks. It never changes, and any number of props may share it.
#[object(Arc<Breakable>)]
struct BreakableId;

/// What is known of one of a mesh's material slots.
#[def(fracture::Slot = fracture::Slot::new())]
struct SlotDef {
    /// The material's name, which may say what it is: "Glass", "DarkWood", "M_Brick_01".
    #[optional]
    name: Text,
    /// What its triangles are made of, whatever its name and its look suggest.
    kind: Option<Kind>,
    /// Its physical values, if not those of its kind.
    material: Option<Material>,
    /// Its base colour, from which cracks take theirs.
    color: Option<Vec4>,
    /// From 0 to 1. Under 0.9 it is taken for glass.
    opacity: Option<f32>,
    /// From 0 to 1. Over 0.7 it is taken for metal, if another slot is under 0.5.
    metalness: Option<f32>,
    #[apart]
    texture_width: u32,
    #[apart]
    texture_height: u32,
    /// Its base colour texture, as rows of sRGB pixels of four bytes. Default: none.
    #[apart]
    texture: Slice<u8>,
}

impl SlotDef {
    fn native(self) -> Result<fracture::Slot> {
        let texture = || fracture::Texture::new(self.texture_width, self.texture_height, &*self.texture);
        Ok(if self.texture.is_empty() { self.mirrored() } else { self.mirrored().with_texture(texture()?) })
    }
}

/// How a part is fixed to the rest of its prop.
#[choice(fracture::Fastening)]
enum Fastening {
    /// It is one with the parts of the same material that it touches, as a welded panel is.
    Integral,
    /// Sealant or putty all round, as for a pane.
    Glazing,
    /// As for a wheel or a bumper.
    Bolts,
    /// As for a door or a lid.
    Hinges,
}

/// A named run of a mesh's triangles.
#[def(fracture::Node = fracture::Node::new("", 0..0))]
struct NodeDef {
    /// It may say what the part is made of, and whether it is a wheel or a door.
    #[required]
    name: Text,
    #[required]
    #[apart]
    first_triangle: u32,
    #[required]
    #[apart]
    triangle_count: u32,
    /// What it is made of, whatever its name and its slots say.
    kind: Option<Kind>,
    /// How it is held on, whatever its name says.
    fastening: Option<Fastening>,
}

impl Cast<fracture::Node> for NodeDef {
    fn cast(&self) -> fracture::Node {
        let (mut node, first) = (self.mirrored(), self.first_triangle as usize);
        node.triangles = first..first.saturating_add(self.triangle_count.cast());
        node
    }
}

/// Where the cracks run.
#[choice]
enum Pattern {
    /// As the kind has them.
    OfKind,
    /// Long cells along each part's grain, with ragged ends.
    Splinters,
    /// Rough cells in clusters of about three.
    Chunks,
    /// Cells twice as long as they are wide, with clean edges.
    Shards,
    /// Rays and rings around the hit, cut when it is hit.
    Radial,
    /// No cracks.
    Uncut,
    /// As the definition's `cells` say.
    Cells,
}

/// A pattern of Voronoi cells of your own.
#[value(fracture::Cells = fracture::Cells::new(0.3))]
struct Cells {
    /// The side of a cube as large as a cell, in metres.
    size: f32,
    /// How many times longer than wide a cell is, from 1 to 20.
    stretch: f32,
    /// From 0 for flat cracks to 1 for rough ones.
    roughness: f32,
    /// Whether each part is cut on its own, is weak across its long axis, and breaks with ragged ends.
    has_grain: bool,
    /// About how many cells make a cluster.
    cluster_size: u32,
    /// How many times stronger bonds are inside a cluster.
    cluster_strength: f32,
}

/// What loose pieces collide as.
#[choice(fracture::PieceCollider)]
enum PieceCollider {
    Hull,
    Box,
    Sphere,
    None,
}

/// How to bake a prop.
#[def(fracture::BakeOptions = fracture::BakeOptions::default())]
struct BakeOptions {
    /// What it is made of, where its slots and nodes say nothing else. Default: wood.
    #[required]
    kind: Kind,
    /// The model's name, which says what it weighs, and whether it is hollow or planted. Default: null.
    #[optional]
    name: Text,
    #[apart]
    pattern: Pattern,
    /// For the pattern of that name.
    #[apart]
    cells: Cells,
    /// Replaces the kind's material.
    material: Option<Material>,
    /// Multiplies the size of the pieces. Default: 1.
    chunk_scale: f32,
    /// Multiplies strength, yield stress and fracture energy. Default: 1.
    toughness: f32,
    /// The most box cells in the tets on which it flexes. Default: 80.
    cell_budget: u32,
    /// Chooses the cracks. Default: 1.
    seed: u64,
    /// The mesh's material slots, by index.
    #[apart]
    slots: Slice<SlotDef>,
    /// The named parts of the mesh. Where they overlap, the later one counts.
    nodes: Slice<NodeDef>,
    /// Maps cracks for a texture of yours that repeats every so many metres. Default: 0, to take after the prop's look.
    crack_texture_size: f32,
    /// A model that is longer, in metres, is refused. Default: 0, for any size.
    #[unbounded]
    max_size: f32,
    /// Hollows it to walls this thick, in metres. Infinity keeps it solid. Default: 0, for the kind and the name to decide.
    #[unbounded]
    wall_thickness: f32,
    /// In kg. Default: 0, for the name or else the volume to decide.
    mass: f32,
    piece_collider: PieceCollider,
    /// Scales the mesh along each axis before it is cut. A negative factor mirrors it. Default: 1.
    scale: Vec3,
    /// A piece number for each triangle, where an artist has cut the model.
    pieces: Slice<u32>,
    /// Whether tall thin props, posts and signs are held at the foot. Default: yes.
    anchor_tall: bool,
    /// Which way is up in the model. Default: Y.
    up: Vec3,
}

impl BakeOptions {
    fn native(&self) -> Result<fracture::BakeOptions> {
        let mut options = self.mirrored();
        options.slots = self.slots.values().map(SlotDef::native).collect::<Result<_>>()?;
        options.pattern = match self.pattern {
            Pattern::OfKind => None,
            Pattern::Splinters => Some(fracture::Pattern::SPLINTERS),
            Pattern::Chunks => Some(fracture::Pattern::CHUNKS),
            Pattern::Shards => Some(fracture::Pattern::SHARDS),
            Pattern::Radial => Some(fracture::Pattern::Radial),
            Pattern::Uncut => Some(fracture::Pattern::Uncut),
            Pattern::Cells => Some(fracture::Pattern::Cells(self.cells.cast())),
        };
        Ok(options)
    }
}

/// What a name suggests.
#[record]
struct KindGuess {
    /// False for what should not break, and for a name that says nothing.
    found: bool,
    kind: Kind,
    reserved: [u32; 2],
}

/// The kind of prop that an English name or a path suggests, such as wood for "SM_Prop_Crate_01".
#[export]
fn kke_guess_kind(name: &str) -> Result<KindGuess> {
    let kind = fracture::guess_kind(name);
    Ok(KindGuess { found: kind.is_some(), kind: kind.unwrap_or_default().cast(), ..Default::default() })
}

/// Makes a mesh breakable. The same mesh and options give the same bytes on every machine.
#[export]
fn kke_mesh_bake(mesh: MeshId, options: &BakeOptions) -> Result<BreakableId> {
    Ok(BreakableId::create(fracture::bake(&*mesh.get()?, &options.native()?)?.into()))
}

/// The same for a model, whose own name, parts and materials fill in what `options` leaves out.
#[export]
fn kke_model_bake(model: ModelId, options: &BakeOptions) -> Result<BreakableId> {
    let (model, mut options) = (model.read()?, options.native()?);
    options.slots.resize(model.materials.len().max(options.slots.len()), fracture::Slot::new());
    for (slot, material) in options.slots.iter_mut().zip(&model.materials) {
        if slot.name.is_empty() {
            slot.name.clone_from(&material.name);
        }
        slot.color.get_or_insert(material.color.to_array());
        slot.opacity.get_or_insert(material.color.w);
        // With a map, the factor is left at 1 whatever the thing is made of.
        slot.metalness.get_or_insert(if material.has_metallic_roughness_map { 0.0 } else { material.metallic });
    }
    let room = (fracture::MAX_SURFACES as usize).saturating_sub(options.nodes.len());
    let named = model.parts.iter().filter(|part| !part.name.is_empty()).take(room);
    options.nodes.splice(0..0, named.map(|part| fracture::Node::new(&part.name, part.triangles.clone())));
    if options.name.is_empty() {
        options.name.clone_from(&model.name);
    }
    Ok(BreakableId::create(fracture::bake(&model.tri_mesh()?, &options)?.into()))
}

/// What a bake made.
#[record]
struct BreakableInfo {
    /// Tells it from other assets, on every machine and in every release.
    asset_id: u64,
    /// What most of it is made of.
    kind: Kind,
    chunk_count: u32,
    bond_count: u32,
    /// The material slot of the faces that cracks open: one past the model's own.
    interior_slot: u32,
    /// Whether it is tall enough to be held at the foot.
    is_anchored: bool,
    bounds: Aabb,
    mass_properties: MassProperties,
    reserved: [u32; 6],
}

/// Describes a breakable.
#[export]
fn kke_breakable_get_info(breakable: BreakableId) -> Result<BreakableInfo> {
    let asset = breakable.get()?;
    Ok(BreakableInfo {
        asset_id: asset.id().to_bits(),
        kind: asset.kind().cast(),
        chunk_count: asset.chunks().len().cast(),
        bond_count: asset.bonds().len().cast(),
        interior_slot: asset.interior_slot(),
        is_anchored: asset.is_anchored(),
        bounds: asset.bounds().cast(),
        mass_properties: asset.mass_properties().cast(),
        ..Default::default()
    })
}

/// The intact prop's mesh, as a new id to destroy.
#[export]
fn kke_breakable_acquire_mesh(breakable: BreakableId) -> Result<MeshId> {
    Ok(MeshId::create(breakable.read()?.mesh().clone()))
}

/// What the intact prop collides as, as a new id to destroy.
#[export]
fn kke_breakable_acquire_collider(breakable: BreakableId) -> Result<ShapeId> {
    Ok(ShapeId::create(breakable.read()?.collider().clone()))
}
