//! Fragments, for an engine that has its own rigid bodies and uses no world. Everything is in the prop's own space.

use crate::baking::BreakableId;
use crate::meshes::MeshId;
use crate::prelude::*;
use crate::shapes::ShapeId;
use kke::core::{self, check};
use kke::fracture::{self, damage};

#[derive(Clone)]
pub struct Fragment {
    pub bonded: Arc<damage::Fragment>,
    /// Those of its prop, which every later evaluation needs.
    pub anchors: Arc<[core::Aabb]>,
}

/// Bonded chunks that move as one: a whole prop, or a part of a broken one. It never changes, so instances share it.
#[object(Fragment)]
struct FragmentId;

/// An intact prop. The chunks that reach into one of `anchors` are held fast.
#[export]
fn kke_fragment_create(breakable: BreakableId, anchors: &[Aabb]) -> Result<FragmentId> {
    let anchors: Vec<core::Aabb> = anchors.cast();
    anchors.iter().try_for_each(|anchor| check::points("an anchor's corners", &[anchor.min, anchor.max]))?;
    let bonded = Arc::new(damage::Fragment::new(&breakable.get()?, &anchors));
    Ok(FragmentId::create(Fragment { bonded, anchors: anchors.into() }))
}

/// What a body for a fragment needs.
#[record]
struct FragmentInfo {
    /// Whether an anchor holds it, so that its body is static.
    is_held: bool,
    chunk_count: u32,
    mass_properties: MassProperties,
    bounds: Aabb,
    /// That of its heaviest chunk.
    material: Material,
    reserved: [u32; 7],
}

/// Describes a fragment.
#[export]
fn kke_fragment_get_info(fragment: FragmentId) -> Result<FragmentInfo> {
    let fragment = fragment.get()?.bonded;
    Ok(FragmentInfo {
        is_held: fragment.graph().is_held(),
        chunk_count: fragment.chunks().len().cast(),
        mass_properties: fragment.mass_properties().cast(),
        bounds: fragment.bounds().cast(),
        material: fragment.material().cast(),
        ..Default::default()
    })
}

/// What to draw, as a new id to destroy.
#[export]
fn kke_fragment_acquire_mesh(fragment: FragmentId) -> Result<MeshId> {
    Ok(MeshId::create(fragment.read()?.bonded.mesh().clone()))
}

/// What it collides as, as a new id to destroy. That is null if its chunks were baked not to collide.
#[export]
fn kke_fragment_acquire_collider(fragment: FragmentId) -> Result<ShapeId> {
    Ok(fragment.read()?.bonded.collider().map(ShapeId::create).unwrap_or_default())
}

/// Whether a blunt strike of `energy` joules at `speed` m/s is too weak to be worth evaluating.
#[export]
fn kke_fragment_shrugs_off(fragment: FragmentId, energy: f32, speed: f32) -> Result<bool> {
    Ok(fragment.read()?.bonded.shrugs_off(energy, speed))
}

/// One chunk of a fragment.
#[record]
struct Chunk {
    made_of: Kind,
    /// Chunks with the same number are bonded more strongly, as a plank or a lump of stone is.
    cluster: u32,
    /// Of its material, in m^3.
    volume: f32,
    mass_properties: MassProperties,
    bounds: Aabb,
    reserved: [u32; 6],
}

/// Its chunks.
#[export]
fn kke_fragment_get_chunks(fragment: FragmentId, chunks: &mut List<Chunk>) -> Result {
    chunks.fill(fragment.read()?.bonded.chunks().iter().map(|chunk| Chunk {
        made_of: chunk.kind().cast(),
        cluster: chunk.cluster(),
        volume: chunk.volume(),
        mass_properties: chunk.mass_properties().cast(),
        bounds: chunk.bounds().cast(),
        ..Default::default()
    }))
}

/// The closed surface of one chunk, as a new id to destroy.
#[export]
fn kke_fragment_acquire_chunk_mesh(fragment: FragmentId, chunk: u32) -> Result<MeshId> {
    Ok(MeshId::create(at("chunk", fragment.read()?.bonded.chunks(), chunk)?.mesh().clone()))
}

/// The face over which two chunks hold each other.
#[record(fracture::Bond)]
struct Bond {
    #[apart]
    chunk_a: u32,
    #[apart]
    chunk_b: u32,
    /// In m^2.
    area: f32,
    centroid: Vec3,
    /// Of length 1, from the first chunk to the second.
    normal: Vec3,
    /// The tensile stress at which it breaks, in Pa.
    strength: f32,
    /// The work to break it, in J/m^2.
    fracture_energy: f32,
    reserved: [u32; 5],
}

/// The bonds that are still whole.
#[export]
fn kke_fragment_get_bonds(fragment: FragmentId, bonds: &mut List<Bond>) -> Result {
    let record =
        |bond: &fracture::Bond| Bond { chunk_a: bond.chunks[0], chunk_b: bond.chunks[1], ..Bond::mirror(bond) };
    bonds.fill(fragment.read()?.bonded.graph().bonds.iter().map(record))
}
