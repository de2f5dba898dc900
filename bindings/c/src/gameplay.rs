//! The damage of a prop, what is fixed to it, and its copy on another machine.

use crate::pieces::PieceId;
use crate::prelude::*;
use crate::props::PropId;
use kke::bridge;

/// How damaged a prop is.
#[record(bridge::PropDamage)]
struct PropDamage {
    /// The share of its mass that is still in one piece: 1 until something comes off, and 0 once it is gone.
    intact_share: f32,
    /// How many pieces it is in, debris included.
    pieces: u32,
    /// How often it or a piece of it has been broken, cracked, holed, dented or cut.
    breaks: u32,
    /// The furthest that one hit has dented or bent any of those pieces, in metres.
    dent: f32,
    reserved: [u32; 4],
}

/// How damaged a prop is.
#[export]
fn kke_prop_get_damage(prop: PropId) -> Result<PropDamage> {
    Ok(prop.world.read()?.prop_damage(prop.handle())?.cast())
}

/// For each chunk of a piece, its stress over the stress at which it gives. `dt` is the length of the last step.
#[export]
fn kke_piece_get_chunk_stresses(piece: PieceId, dt: f32, stresses: &mut List<f32>) -> Result {
    stresses.copy(&piece.world.read()?.chunk_stresses(piece.handle(), dt)?)
}

/// The load on a bond, as a line in world space.
#[record]
struct BondStress {
    from: Vec3,
    to: Vec3,
    /// Its worst stress over the stress at which it fails.
    utilization: f32,
    reserved: [u32; 1],
}

/// The same for every bond in the world. It solves every prop afresh, so it is for a debug view.
#[export]
fn kke_world_get_bond_stresses(world: WorldId, dt: f32, stresses: &mut List<BondStress>) -> Result {
    let mut found = Vec::new();
    world.read()?.bond_stresses(dt, &mut found)?;
    stresses.fill(found.iter().map(|bond| BondStress {
        from: bond.ends[0],
        to: bond.ends[1],
        utilization: bond.utilization,
        ..Default::default()
    }))
}

/// A place on a prop, for a decal, a flame or a sound. It follows the part that it is on, and goes stale with it.
#[handle(bridge::MarkerId)]
struct MarkerId {
    world: WorldId,
}

/// Marks a place on a piece, given in world space.
#[export]
fn kke_piece_add_marker(piece: PieceId, place: Transform) -> Result<MarkerId> {
    let place: kke::core::Transform = place.cast();
    Ok(MarkerId::new(piece.world, piece.world.write()?.add_marker(piece.handle(), place)?))
}

/// Removes a marker.
#[export]
fn kke_marker_remove(marker: MarkerId) -> Result {
    Ok(marker.world.write()?.remove_marker(marker.handle())?)
}

/// The piece that a marker is on now.
#[export]
fn kke_marker_get_piece(marker: MarkerId) -> Result<PieceId> {
    Ok(PieceId::new(marker.world, marker.world.read()?.marker(marker.handle())?.piece))
}

/// Where a marker is, in world space.
#[export]
fn kke_marker_get_transform(marker: MarkerId) -> Result<Transform> {
    Ok(marker.world.read()?.marker_transform(marker.handle())?.cast())
}

/// The piece of a prop that has this `number` in its info, or a null id if it is gone.
#[export]
fn kke_prop_find_piece(prop: PropId, number: u32) -> Result<PieceId> {
    let piece = prop.world.read()?.find_piece(prop.handle(), number)?;
    Ok(piece.map(|piece| PieceId::new(prop.world, piece)).unwrap_or_default())
}

/// All that a client which joins late needs to know of a prop, as bytes.
#[export]
fn kke_prop_save_state(prop: PropId, bytes: &mut List<u8>) -> Result {
    bytes.copy(&prop.world.read()?.prop_state(prop.handle())?.save()?)
}

/// Makes a prop as another world's is. It must have the same asset, scale and anchors.
#[export]
fn kke_prop_load_state(prop: PropId, state: &[u8]) -> Result {
    let state = bridge::PropState::load(state)?;
    Ok(prop.world.write()?.set_prop_state(prop.handle(), &state)?)
}
