//! Deformables. They collide with rigid bodies and props. The calls that read one also take a rigid body that a
//! fragment of one has become.

use crate::prelude::*;
use crate::soft_assets::{EmbeddingId, SoftAssetId};
use kke::fem::{self, Holder, SoftBody};

/// What a new deformable needs.
#[def(fem::SoftBodyDef)]
struct SoftBodyDef {
    #[required]
    #[apart]
    asset: SoftAssetId,
    transform: Transform,
    /// A pinned body's frame keeps this velocity.
    velocity: Velocity,
    /// What it collides with. Default: everything.
    groups: Groups,
    /// Whether it collides with itself when it folds. Default: no.
    self_collision: bool,
    /// Whether it cracks where the stress passes its material's strength. Default: yes.
    #[default(true)]
    breakable: bool,
    /// Any number of yours. Fragments inherit it.
    user_data: u64,
}

/// Adds a deformable, in its rest shape.
#[export]
fn kke_world_add_soft_body(world: WorldId, def: &SoftBodyDef) -> Result<BodyId> {
    let mut body = fem::SoftBodyDef::new(&def.asset.get()?);
    def.copy_to(&mut body);
    Ok(BodyId::new(world, world.write()?.add_soft_body(&body)?))
}

/// Every deformable. A prop is among them while it flexes.
#[export]
fn kke_world_get_soft_bodies(world: WorldId, bodies: &mut List<BodyId>) -> Result {
    bodies.fill(world.read()?.soft_bodies().map(|(body, _)| BodyId::new(world, body)))
}

/// The deformables that are awake, and so must be redrawn.
#[export]
fn kke_world_get_awake_soft_bodies(world: WorldId, bodies: &mut List<BodyId>) -> Result {
    bodies.fill(world.read()?.awake_soft_bodies().map(|(body, _)| BodyId::new(world, body)))
}

fn read<T>(body: BodyId, look: impl FnOnce(&SoftBody) -> Result<T>) -> Result<T> {
    let world = body.world.read()?;
    match body.within(body.world, &world)?.any().rigid().and_then(|rigid| world.soft_rubble(rigid)) {
        Some(rubble) => look(rubble),
        None => look(world.soft_body(body.soft()?)?),
    }
}

/// A deformable's mesh and faces, as a new id to destroy. It has another after each crack.
#[export]
fn kke_body_acquire_soft_asset(body: BodyId) -> Result<SoftAssetId> {
    read(body, |body| Ok(SoftAssetId::create(body.asset().clone())))
}

/// Where each vertex of a deformable is, in world space.
#[export]
fn kke_body_get_positions(body: BodyId, positions: &mut List<Vec3>) -> Result {
    read(body, |body| positions.fill(body.positions()))
}

/// The velocity of each vertex, in m/s.
#[export]
fn kke_body_get_velocities(body: BodyId, velocities: &mut List<Vec3>) -> Result {
    read(body, |body| velocities.fill(body.velocities()))
}

/// Writes where embedded vertices are in the world. A fragment writes only its own, so all can fill one array.
#[export]
fn kke_body_deform(body: BodyId, embedding: EmbeddingId, #[lenient] drawn: &mut [Vertex]) -> Result {
    let (mut positions, mut normals): (Vec<_>, Vec<_>) =
        drawn.iter().map(|vertex| (vertex.position, vertex.normal)).unzip();
    let embedding = embedding.read()?;
    if !embedding.has_normals {
        normals.clear();
    }
    read(body, |body| Ok(body.deform(&embedding.ties, &mut positions, &mut normals)?))?;
    drawn.iter_mut().zip(vertices(&positions, &normals)).for_each(|(callers, vertex)| *callers = vertex);
    Ok(())
}

/// The stress in a tet, in Pa, in the axes of the rest shape. Tension is positive.
#[record(fem::Stress)]
struct Stress {
    /// The xx, yy and zz components.
    normal: Vec3,
    /// The yz, zx and xy components.
    shear: Vec3,
    /// What decides whether a metal yields.
    #[apart]
    von_mises: f32,
    /// What decides whether a brittle solid cracks.
    #[apart]
    tension: f32,
    reserved: [u32; 2],
}

/// The stress in each tet of a deformable.
#[export]
fn kke_body_get_stresses(body: BodyId, stresses: &mut List<Stress>) -> Result {
    let record = |stress: fem::Stress| Stress {
        von_mises: stress.von_mises(),
        tension: stress.tension(),
        ..Stress::mirror(&stress)
    };
    read(body, |body| stresses.fill(body.stresses().map(record)))
}

/// How a deformable is strained.
#[record]
struct SoftState {
    /// How far any point is from its rest shape, in metres.
    deflection: f32,
    /// In joules.
    kinetic_energy: f32,
    /// What it would give back by springing to rest, in joules.
    elastic_energy: f32,
    is_pinned: bool,
    /// Whether any of it has deformed for good.
    has_yielded: bool,
    reserved: [u32; 4],
}

/// How a deformable is strained.
#[export]
fn kke_body_get_soft_state(body: BodyId) -> Result<SoftState> {
    read(body, |body| {
        Ok(SoftState {
            deflection: body.deflection(),
            kinetic_energy: body.kinetic_energy(),
            elastic_energy: body.elastic_energy(),
            is_pinned: body.is_pinned(),
            has_yielded: body.has_yielded(),
            ..Default::default()
        })
    })
}

/// Puts each vertex of a deformable at a point in world space.
#[export]
fn kke_body_set_positions(body: BodyId, positions: &[Vec3]) -> Result {
    Ok(body.world.write()?.soft_mut().set_positions(body.soft()?, positions)?)
}

/// Sets whether a deformable cracks where the stress passes its material's strength.
#[export]
fn kke_body_set_breakable(body: BodyId, breakable: bool) -> Result {
    Ok(body.world.write()?.soft_mut().set_breakable(body.soft()?, breakable)?)
}

/// Pushes one vertex with a force in N, throughout the next step.
#[export]
fn kke_body_apply_vertex_force(body: BodyId, vertex: u32, force: Vec3) -> Result {
    Ok(body.world.write()?.apply_vertex_force(body.soft()?, vertex, force)?)
}

/// Moves a pinned vertex to a point in world space during the next step.
#[export]
fn kke_body_move_pin(body: BodyId, vertex: u32, target: Vec3) -> Result {
    Ok(body.world.write()?.move_pin(body.soft()?, vertex, target)?)
}

/// A ball joint on a deformable. Three that are not in line make a weld.
#[handle(fem::AttachmentId)]
struct AttachmentId {
    world: WorldId,
}

/// What a new attachment needs.
#[def(fem::AttachmentDef = fem::AttachmentDef::new(fem::SoftBodyId::from_bits(0), Holder::World, Vec3::ZERO))]
struct AttachmentDef {
    /// The deformable that is held.
    #[required]
    #[apart]
    body: BodyId,
    /// Another deformable that holds it. Default: null, for the world.
    #[optional]
    #[apart]
    holder: BodyId,
    /// In world space. Each body is taken by its material nearest to here.
    #[required]
    point: Vec3,
    /// The force at which it lets go, in N. Default: infinite.
    #[unbounded]
    strength: f32,
    /// Whether the two still collide. Default: no.
    collides: bool,
}

/// Ties a point of a deformable to the world or to another deformable.
#[export]
fn kke_world_add_attachment(world: WorldId, def: &AttachmentDef) -> Result<AttachmentId> {
    let (mut physics, mut attachment) = (world.write()?, def.mirrored());
    attachment.body = def.body.within(world, &physics)?.soft()?;
    if !def.holder.world.is_null() {
        attachment.holder = Holder::Body(def.holder.within(world, &physics)?.soft()?);
    }
    Ok(AttachmentId::new(world, physics.add_attachment(&attachment)?))
}

/// Removes an attachment.
#[export]
fn kke_attachment_remove(attachment: AttachmentId) -> Result {
    Ok(attachment.world.write()?.remove_attachment(attachment.handle())?)
}

/// Moves the point of an attachment to the world, which drags the deformable after it.
#[export]
fn kke_attachment_move(attachment: AttachmentId, point: Vec3) -> Result {
    Ok(attachment.world.write()?.move_attachment(attachment.handle(), point)?)
}

/// The force with which an attachment holds its deformable, in N.
#[export]
fn kke_attachment_get_force(attachment: AttachmentId) -> Result<Vec3> {
    Ok(attachment.world.read()?.attachment_force(attachment.handle())?)
}
