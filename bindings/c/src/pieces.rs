//! Pieces.

use crate::meshes::MeshId;
use crate::prelude::*;
use crate::props::PropId;
use kke::bridge;

/// Something to draw: a whole prop, or a part of one that moves on its own.
#[handle(bridge::PieceId)]
struct PieceId {
    world: WorldId,
}

/// Everything that there is to draw of the props, debris included.
#[export]
fn kke_world_get_pieces(world: WorldId, pieces: &mut List<PieceId>) -> Result {
    pieces.fill(world.read()?.pieces().map(|piece| PieceId::new(world, piece.id())))
}

/// The pieces of one prop.
#[export]
fn kke_prop_get_pieces(prop: PropId, pieces: &mut List<PieceId>) -> Result {
    pieces.fill(prop.world.read()?.pieces_of(prop.handle())?.map(|piece| PieceId::new(prop.world, piece.id())))
}

/// Removes one piece, and lets go of what it held. A prop that has no other is lost.
#[export]
fn kke_piece_remove(piece: PieceId) -> Result {
    Ok(piece.world.write()?.remove_piece(piece.handle())?)
}

/// The piece that a body stands for, or a null id.
#[export]
fn kke_body_get_piece(body: BodyId) -> Result<PieceId> {
    let world = body.world.read()?;
    let piece = world.piece_of(body.within(body.world, &world)?.any());
    Ok(piece.map(|piece| PieceId::new(body.world, piece)).unwrap_or_default())
}

/// Whether an id names a piece. One that is null or stale is no error here.
#[export]
fn kke_piece_is_valid(#[lenient] piece: PieceId) -> Result<bool> {
    Ok(piece.world.read().is_ok_and(|world| world.piece(piece.handle()).is_ok()))
}

/// The state that a piece is in, from the dearest to the cheapest.
#[choice(bridge::PieceState)]
enum PieceState {
    /// A dynamic body, awake or asleep.
    Free,
    /// A static body that anchors or a structure hold.
    Held,
    /// Settled rubble, which is a static body until something disturbs it.
    Frozen,
    /// A particle that nothing can touch.
    Debris,
}

/// A piece as it is now.
#[record]
struct PieceInfo {
    prop: PropId,
    /// Null for debris.
    body: BodyId,
    state: PieceState,
    /// Its prop's.
    user_data: u64,
    /// Where to draw its mesh.
    transform: Transform,
    /// Of its mesh, in the prop's own space.
    bounds: Aabb,
    /// In the prop's own space.
    mass_properties: MassProperties,
    /// What its heaviest chunk is made of.
    made_of: Kind,
    chunk_count: u32,
    /// The furthest that one hit has dented or bent it, in metres.
    dent: f32,
    /// Names it within its prop, in every world that has seen the same breaks. The whole prop is 0.
    number: u32,
    reserved: [u32; 8],
}

/// Describes a piece.
#[export]
fn kke_piece_get_info(piece: PieceId) -> Result<PieceInfo> {
    let (world, physics) = (piece.world, piece.world.read()?);
    let piece = physics.piece(piece.handle())?;
    Ok(PieceInfo {
        prop: PropId::new(world, piece.prop()),
        body: piece.body().map(|body| BodyId::new(world, body)).unwrap_or_default(),
        state: piece.state().cast(),
        user_data: piece.user_data(),
        transform: piece.transform().cast(),
        bounds: piece.bounds().cast(),
        mass_properties: piece.mass_properties().cast(),
        made_of: piece.kind().cast(),
        chunk_count: piece.chunk_count().cast(),
        dent: piece.dent(),
        number: piece.number(),
        ..Default::default()
    })
}

/// What to draw for a piece, in the prop's own space, as a new id to destroy. An event says when it has another.
#[export]
fn kke_piece_acquire_mesh(piece: PieceId) -> Result<MeshId> {
    Ok(MeshId::create(piece.world.read()?.piece(piece.handle())?.mesh().clone()))
}
