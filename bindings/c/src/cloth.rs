//! Cloth. A cloth is a body that has bounds, groups and user data, sleeps, and takes an impulse at a point.

use crate::meshes::MeshId;
use crate::prelude::*;
use crate::ropes::Tie;
use kke::fem;

/// What a cloth is made of. Forces are for each metre of width. Start from `kke_fabric_from_preset`.
#[value(fem::Fabric = fem::Fabric::default())]
struct Fabric {
    /// In kg/m^2.
    areal_mass: f32,
    /// Against stretching, in N/m.
    stiffness: f32,
    /// Against shearing and gathering, in N/m.
    shear: f32,
    /// Against bending, in N m.
    bending: f32,
    /// The tension at which it tears, in N/m.
    #[unbounded]
    strength: f32,
    /// How far it keeps from what it touches, in metres.
    margin: f32,
    friction: f32,
    /// The share of it that is holes.
    porosity: f32,
}

/// The fabrics that kke knows.
#[choice]
enum FabricPreset {
    Cotton,
    Silk,
    Canvas,
    Leather,
    Net,
}

/// The values of a known fabric.
#[export]
fn kke_fabric_from_preset(preset: FabricPreset) -> Result<Fabric> {
    let fabric = match preset {
        FabricPreset::Cotton => fem::Fabric::COTTON,
        FabricPreset::Silk => fem::Fabric::SILK,
        FabricPreset::Canvas => fem::Fabric::CANVAS,
        FabricPreset::Leather => fem::Fabric::LEATHER,
        FabricPreset::Net => fem::Fabric::NET,
    };
    Ok(fabric.cast())
}

/// What a new cloth needs.
#[def(fem::ClothDef)]
struct ClothDef {
    /// Its shape at rest. Vertices at one place move as one.
    #[required]
    #[apart]
    mesh: MeshId,
    transform: Transform,
    /// Default: cotton.
    fabric: Fabric,
    #[apart]
    ties: Slice<Tie>,
    /// For a cape: how far each vertex may stray from its skinned position, in metres. Default: none.
    #[apart]
    leashes: Slice<f32>,
    /// A coarser mesh is refined to this many. Default: 200.
    #[default(200)]
    least_triangles: u32,
    /// Whether it collides with itself, and with other cloths that do. Default: no.
    self_collision: bool,
    /// How much of the wind reaches it, from 0 to 1. Default: 1.
    #[default(1.0)]
    exposure: f32,
    /// What it collides with. Default: everything.
    groups: Groups,
    /// Any number of yours.
    user_data: u64,
}

/// Adds a cloth, with its ties.
#[export]
fn kke_world_add_cloth(world: WorldId, def: &ClothDef) -> Result<BodyId> {
    let mut physics = world.write()?;
    let ties = def.ties.iter().map(|tie| tie.within(world, &physics)).collect::<Result<Vec<_>>>()?;
    let mut cloth = fem::ClothDef::new(def.mesh.get()?).with_ties(ties).with_leashes(def.leashes.to_vec());
    def.copy_to(&mut cloth);
    Ok(BodyId::new(world, physics.add_cloth(&cloth)?))
}

/// Every cloth.
#[export]
fn kke_world_get_cloths(world: WorldId, cloths: &mut List<BodyId>) -> Result {
    cloths.fill(world.read()?.cloths().map(|cloth| BodyId::new(world, cloth)))
}

/// What to draw for a cloth, as a new id to destroy. Your vertices come first. It has another after each cut or tear.
#[export]
fn kke_body_acquire_cloth_mesh(body: BodyId) -> Result<MeshId> {
    Ok(MeshId::create(body.world.read()?.cloth(body.cloth()?)?.mesh().clone().into()))
}

/// Where that mesh's vertices are, in world space.
#[export]
fn kke_body_get_cloth_vertices(body: BodyId, drawn: &mut List<Vertex>) -> Result {
    let (mut positions, mut normals) = (Vec::new(), Vec::new());
    body.world.read()?.cloth(body.cloth()?)?.deform(&mut positions, &mut normals);
    drawn.fill(vertices(&positions, &normals))
}

/// Holds more of a cloth, where it is now.
#[export]
fn kke_body_tie_cloth(body: BodyId, tie: Tie) -> Result {
    let mut physics = body.world.write()?;
    let tie = tie.within(body.world, &physics)?;
    Ok(physics.tie_cloth(body.cloth()?, &tie)?)
}

/// Lets go of a cloth's vertices that are held within bounds, and gives how many those were.
#[export]
fn kke_body_untie_cloth(body: BodyId, bounds: Aabb) -> Result<u32> {
    Ok(body.world.write()?.untie_cloth(body.cloth()?, &bounds.cast())?.cast())
}

/// Gives a cloth that has leashes the skinned position of each of your vertices, in world space, for the next step.
#[export]
fn kke_body_skin_cloth(body: BodyId, skinned: &[Vec3]) -> Result {
    Ok(body.world.write()?.set_cloth_skin(body.cloth()?, skinned)?)
}
