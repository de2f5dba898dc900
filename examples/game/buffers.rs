//! What a renderer keeps of the breakables. Each `Vec` stands for a buffer on the GPU.

use kke::bridge::PiecePose;
use kke::prelude::*;
use std::sync::Arc;

#[derive(Default)]
pub struct Buffers {
    /// By the index of the piece.
    instances: Vec<Option<(Arc<TriMesh>, PiecePose)>>,
    moved: Vec<PiecePose>,
    pub debris: Vec<u8>,
}

impl Buffers {
    /// Call it after every step, since events last only until the next.
    pub fn follow(&mut self, world: &World) {
        for event in world.events() {
            match *event {
                Event::PieceAdded(id) | Event::PieceReshaped(id) | Event::PieceRemoved(id) => {
                    self.instances.resize(self.instances.len().max(id.index() + 1), None);
                    // A piece may come and go within one step.
                    let piece = world.piece(id).ok();
                    self.instances[id.index()] = piece.map(|piece| (piece.mesh().clone(), piece.pose()));
                }
                _ => {}
            }
        }
        world.moved_poses(&mut self.moved);
        for moved in &self.moved {
            if let Some((_, pose)) = &mut self.instances[moved.piece as usize] {
                *pose = *moved;
            }
        }
        self.debris.clear();
        self.debris.extend_from_slice(bytemuck::cast_slice(world.debris()));
    }

    pub fn instances(&self) -> impl Iterator<Item = &(Arc<TriMesh>, PiecePose)> {
        self.instances.iter().flatten()
    }
}
