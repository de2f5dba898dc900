//! What a game reads back.

use super::Bridge;
use crate::{Debris, Event, Piece, PieceId, PiecePose, PropId};
use kke_core::{AnyBody, RayHit, Result, RigidHost, Vec3};
use kke_fracture::Kind;

/// The prop, piece and material that a ray hit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PieceHit {
    /// The prop.
    pub prop: PropId,
    /// The piece.
    pub piece: PieceId,
    /// What it is made of at that spot.
    pub kind: Kind,
    /// The prop's user data.
    pub user_data: u64,
}

/// Reading the results.
impl<H: RigidHost> Bridge<H> {
    /// What happened in the last step, and in the calls since the step before it.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Everything there is to draw of the breakables, debris included.
    pub fn pieces(&self) -> impl Iterator<Item = Piece<'_>> {
        self.breakables.piece_ids().filter_map(|piece| self.piece(piece).ok())
    }

    /// One piece.
    pub fn piece(&self, piece: PieceId) -> Result<Piece<'_>> {
        self.breakables.piece(&self.host, piece)
    }

    /// The piece that a body stands for, if it is one.
    pub fn piece_of(&self, body: impl Into<AnyBody>) -> Option<PieceId> {
        let body = body.into();
        body.rigid().map_or_else(|| self.breakables.piece_of_soft(body.soft()?), |body| self.breakables.piece_of(body))
    }

    /// What a ray hit, if it was a breakable.
    pub fn piece_hit(&self, hit: &RayHit) -> Option<PieceHit> {
        let piece = self.piece(self.piece_of(hit.body)?).ok()?;
        let kind = self.breakables.kind_at(&self.host, piece.id(), hit.point)?;
        Some(PieceHit { prop: piece.prop(), piece: piece.id(), kind, user_data: piece.user_data() })
    }

    /// Replaces `poses` by those of the pieces that the last step moved or added.
    pub fn moved_poses(&self, poses: &mut Vec<PiecePose>) {
        let added = self.events.iter().filter_map(|event| match *event {
            Event::PieceAdded(piece) | Event::PieceRetired(piece) => Some(piece),
            _ => None,
        });
        let pieces = self.breakables.moved_pieces().chain(added).filter_map(|piece| self.piece(piece).ok());
        poses.clear();
        poses.extend(pieces.map(|piece| piece.pose()));
        poses.sort_unstable_by_key(|pose| pose.piece);
        poses.dedup_by_key(|pose| pose.piece);
    }

    /// The pieces that are bending and moved in the last step. Refresh their vertices with [`flexed_mesh`](Self::flexed_mesh).
    pub fn flexed_pieces(&self) -> impl Iterator<Item = PieceId> {
        self.breakables.flexed_pieces()
    }

    /// Replaces the lists by the positions and normals of a piece's mesh as it is bent now, in the piece's frame.
    pub fn flexed_mesh(&self, piece: PieceId, positions: &mut Vec<Vec3>, normals: &mut Vec<Vec3>) -> Result<()> {
        self.breakables.flexed_mesh(&self.soft, piece, positions, normals)
    }

    /// The pieces that are particles.
    pub fn debris(&self) -> &[Debris] {
        self.breakables.debris.particles()
    }
}
