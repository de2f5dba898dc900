//! Places on props that stay with their piece as it bends and breaks.

use crate::{MarkerId, PieceId};
use kke_core::{Arena, Result, Transform, Vec3};
use kke_fracture::damage::Damaged;
use std::collections::BTreeSet;

/// A place on a piece, for a decal, a flame or a handle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Marker {
    /// The piece that it is on now.
    pub piece: PieceId,
    /// Where, in the space of that piece's mesh.
    pub place: Transform,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Markers {
    pub all: Arena<MarkerId, Marker>,
    /// Each marker after its piece.
    by_piece: BTreeSet<(PieceId, MarkerId)>,
}

impl Markers {
    pub fn new(all: Arena<MarkerId, Marker>) -> Self {
        Self { by_piece: all.iter().map(|(id, marker)| (marker.piece, id)).collect(), all }
    }

    pub fn add(&mut self, marker: Marker) -> MarkerId {
        let id = self.all.insert(marker);
        self.by_piece.insert((marker.piece, id));
        id
    }

    pub fn remove(&mut self, id: MarkerId) -> Result<()> {
        self.all.remove(id).map(|marker| _ = self.by_piece.remove(&(marker.piece, id)))
    }

    /// Moves a piece's markers with its dents and folds.
    pub fn deform(&mut self, piece: PieceId, damaged: &Damaged) {
        for id in self.on(piece) {
            self.all[id].place = damaged.moved(self.all[id].place);
        }
    }

    /// Takes a piece's markers off it, to be given to [`attach`](Self::attach).
    pub fn detach(&mut self, piece: PieceId) -> Vec<MarkerId> {
        let markers = self.on(piece);
        markers.iter().for_each(|&id| _ = self.by_piece.remove(&(piece, id)));
        markers
    }

    /// Puts each on the piece that is at its place, or removes it if there is none.
    pub fn attach(&mut self, markers: Vec<MarkerId>, piece_at: impl Fn(Vec3) -> Option<PieceId>) {
        for id in markers {
            match piece_at(self.all[id].place.position) {
                Some(piece) => {
                    self.all[id].piece = piece;
                    self.by_piece.insert((piece, id));
                }
                None => drop(self.all.remove(id)),
            }
        }
    }

    pub fn remove_all_on(&mut self, piece: PieceId) {
        let markers = self.detach(piece);
        self.attach(markers, |_| None);
    }

    fn on(&self, piece: PieceId) -> Vec<MarkerId> {
        let [first, last] = [0, u64::MAX].map(|bits| (piece, MarkerId::from_bits(bits)));
        self.by_piece.range(first..=last).map(|&(_, id)| id).collect()
    }
}
