//! Finding and drawing the pieces of props.

use super::World;
use crate::boundary::Flat;
use crate::meshes::{self, Vertices};
use crate::values::Poses;
use kke::bridge::{Debris, Piece, PieceId, PieceState, PropId};
use kke::core::{AnyBody, Quat, Transform};

words!(PieceState: Free, Held, Frozen, Debris);

impl World {
    /// The handle of the piece that has each index, since Rust's buffers name pieces by index alone.
    fn piece_ids(&self, indices: impl Iterator<Item = u32>) -> Vec<PieceId> {
        let mut indices = indices.peekable();
        if indices.peek().is_none() {
            return Vec::new();
        }
        let mut by_index = Vec::new();
        for id in self.pieces().map(|piece| piece.id()) {
            by_index.resize(by_index.len().max(id.index() + 1), id);
            by_index[id.index()] = id;
        }
        indices.map(|index| by_index[index as usize]).collect()
    }
}

struct Particles<'a>(Vec<PieceId>, &'a [Debris]);

/// All of a particle but its last word, which is the index of its piece.
fn numbers_of(&particle: &Debris) -> [f32; 15] {
    let [numbers @ .., _]: [f32; 16] = bytemuck::cast(particle);
    numbers
}

writes! {
    Piece<'_>: |piece| object!(
        ..piece.transform() => position, rotation;
        id: piece.id(),
        number: piece.number(),
        prop: piece.prop(),
        state: piece.state(),
        body: piece.body(),
        mesh_key: meshes::key_of(piece.mesh()),
        kind: piece.kind(),
        mass: piece.mass_properties().mass,
        center: piece.mass_properties().center,
        bounds: piece.bounds(),
        chunk_count: piece.chunk_count(),
        dent: piece.dent(),
        user_data: piece.user_data(),
    ),
    Particles<'_>: |debris| object!(
        ids: crate::handles::flat(debris.0.iter().copied()),
        particles: Flat::from_iter(debris.1.iter().map(numbers_of)),
    ),
}

calls!(
    fn pieces(world: &mut World, prop: Option<PropId>) {
        match prop {
            Some(prop) => Vec::from_iter(world.pieces_of(prop)?),
            None => Vec::from_iter(world.pieces()),
        }
    }

    fn piece(world: &mut World, piece: PieceId) {
        world.piece(piece)?
    }

    fn piece_of(world: &mut World, body: AnyBody) {
        world.piece_of(body)
    }

    fn piece_mesh(world: &mut World, piece: PieceId) {
        &**world.piece(piece)?.mesh()
    }

    fn piece_poses(world: &mut World) {
        Poses::from_iter(world.pieces().map(|piece| (piece.id(), piece.transform())))
    }

    fn moved_piece_poses(world: &mut World) {
        let mut poses = Vec::new();
        world.moved_poses(&mut poses);
        let transforms = poses.iter().map(|pose| Transform::new(pose.position, Quat::from_array(pose.rotation)));
        Poses::from_iter(world.piece_ids(poses.iter().map(|pose| pose.piece)).into_iter().zip(transforms))
    }

    fn flexed_pieces(world: &mut World) {
        Vec::from_iter(world.flexed_pieces())
    }

    fn flexed_mesh(world: &mut World, piece: PieceId) {
        let mut vertices = Vertices::default();
        world.flexed_mesh(piece, &mut vertices.positions, &mut vertices.normals)?;
        vertices
    }

    fn debris(world: &mut World) {
        Particles(world.piece_ids(world.debris().iter().map(|particle| particle.piece)), world.debris())
    }

    fn bond_stresses(world: &mut World, dt: f32) {
        let mut bonds = Vec::new();
        world.bond_stresses(dt, &mut bonds)?;
        Flat::from_iter(bonds.iter().map(|bond| {
            let [from, to] = bond.ends;
            [from.x, from.y, from.z, to.x, to.y, to.z, bond.utilization]
        }))
    }

    fn chunk_stresses(world: &mut World, piece: PieceId, dt: f32) {
        Flat(world.chunk_stresses(piece, dt)?)
    }

    fn piece_chunks(world: &mut World, piece: PieceId) {
        Vec::from_iter(world.piece(piece)?.chunks().iter().map(|chunk| &**chunk))
    }

    fn find_piece(world: &mut World, prop: PropId, number: u32) {
        world.find_piece(prop, number)?
    }

    fn remove_piece(world: &mut World, piece: PieceId) {
        world.remove_piece(piece)?
    }
);
