//! Which pieces are connected to which.

use crate::PieceId;
use crate::props::store::Store;
use kke_core::Arena;
use kke_fracture::damage::{ConnectionId, ExternalBond};
use std::mem::replace;

#[derive(Clone, Debug, Default)]
pub(crate) struct Connections {
    pub ends: Arena<ConnectionId, [PieceId; 2]>,
    /// Pieces that still have external bonds for connections that are gone.
    pub loosened: Vec<PieceId>,
    /// Whether supports must be checked again.
    pub has_changed: bool,
    /// The pieces whose structures that is for. Some may have gone since.
    pub touched: Vec<PieceId>,
}

impl Connections {
    /// Every piece that a connection ends in, once for each.
    pub fn pieces(&self) -> impl Iterator<Item = PieceId> {
        self.ends.iter().flat_map(|(_, ends)| *ends)
    }

    /// Has the structure that a piece is in checked again.
    pub fn touch(&mut self, piece: PieceId) {
        self.has_changed = true;
        self.touched.push(piece);
    }

    /// The pieces of each structure that one of `seeds` is in.
    pub fn structures(&self, store: &Store, seeds: &[PieceId]) -> Vec<Vec<PieceId>> {
        let mut is_found = vec![false; store.pieces.slot_count()];
        let mut finds = |piece: &PieceId| store.pieces.contains(*piece) && !replace(&mut is_found[piece.index()], true);
        let around = |&seed: &PieceId| {
            let (mut members, mut visited) = (Vec::from_iter(Some(seed).filter(&mut finds)), 0);
            while let Some(&piece) = members.get(visited) {
                let external = store.pieces[piece].graph().external.iter();
                members.extend(external.filter_map(|bond| self.across(piece, bond)).filter(&mut finds));
                visited += 1;
            }
            (members.len() > 1).then_some(members)
        };
        seeds.iter().filter_map(around).collect()
    }

    /// The piece at the other end of one of `piece`'s external bonds.
    pub fn across(&self, piece: PieceId, bond: &ExternalBond) -> Option<PieceId> {
        self.ends.get(bond.connection?).ok()?.iter().copied().find(|&end| end != piece)
    }

    pub fn between<'a>(&'a self, store: &'a Store, [piece, other]: [PieceId; 2]) -> impl Iterator<Item = ConnectionId> {
        let external = store.pieces[piece].graph().external.iter();
        external.filter(move |bond| self.across(piece, bond) == Some(other)).filter_map(|bond| bond.connection)
    }

    pub fn sever(&mut self, connections: impl IntoIterator<Item = ConnectionId>) {
        for connection in connections {
            for piece in self.ends.remove(connection).into_iter().flatten() {
                self.loosened.push(piece);
                self.touch(piece);
            }
        }
    }

    /// Moves the ends of connections from a piece that has split to the part that has their bonds.
    pub fn hand_over(&mut self, from: PieceId, to: PieceId, external: &[ExternalBond]) {
        for connection in external.iter().filter_map(|bond| bond.connection) {
            self.touch(to);
            match self.ends.get_mut(connection) {
                Ok(ends) => ends.iter_mut().filter(|end| **end == from).for_each(|end| *end = to),
                Err(_) => self.loosened.push(to),
            }
        }
    }

    /// Makes a piece one end of connections that were made before their pieces.
    pub fn claim(&mut self, piece: PieceId, external: &[ExternalBond]) {
        for connection in external.iter().filter_map(|bond| bond.connection) {
            self.ends[connection] = [self.ends[connection][1], piece];
            self.touch(piece);
        }
    }
}
