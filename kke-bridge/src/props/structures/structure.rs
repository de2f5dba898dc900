//! What a step does for structures.

use super::connections::Connections;
use super::weight_check::WeightCheck;
use crate::props::commands::CommandLog;
use crate::props::loads::LoadQueue;
use crate::props::store::Store;
use crate::{PieceId, PieceState};
use kke_core::RigidHost;
use std::mem::take;
use std::sync::Arc;

#[derive(Clone, Debug, Default)]
pub(crate) struct Structures {
    pub connections: Connections,
    /// Pieces whose structures have changed since they were weighed. Some may have gone.
    pub unweighed: Vec<PieceId>,
    /// Clones of the world share it until one of them goes on.
    pub weighing: Option<Arc<WeightCheck>>,
}

impl Structures {
    pub fn is_busy(&self) -> bool {
        self.connections.has_changed || !self.unweighed.is_empty() || self.weighing.is_some()
    }

    /// After a change, frees what has no path to an anchor. In the steps after that, weighs what is left.
    pub fn step(&mut self, store: &mut Store, host: &mut dyn RigidHost, queue: &mut LoadQueue, log: &mut CommandLog) {
        if self.connections.has_changed {
            self.cut_off_unsupported(store);
            self.drop_severed_bonds(store, host, log);
            self.connections.has_changed = false;
            self.unweighed.append(&mut self.connections.touched);
            self.unweighed.retain(|&piece| store.pieces.get(piece).is_ok_and(|data| data.state == PieceState::Held));
            self.unweighed.sort_unstable();
            self.unweighed.dedup();
        } else if let Some(mut check) = self.weighing.take().map(Arc::unwrap_or_clone) {
            if check.advance() {
                check.finish(store, host, &mut self.connections, queue);
            } else {
                self.weighing = Some(Arc::new(check));
            }
        } else if !self.unweighed.is_empty() {
            let pieces = self.connections.structures(store, &take(&mut self.unweighed)).concat();
            self.weighing = WeightCheck::begin(store, host, &self.connections, pieces).map(Arc::new);
        }
    }

    /// Severs every connection of the changed structures that have no anchor.
    fn cut_off_unsupported(&mut self, store: &Store) {
        let is_anchored = |&piece: &PieceId| store.pieces[piece].graph().is_anchored();
        let structures = self.connections.structures(store, &self.connections.touched);
        let adrift = structures.iter().filter(|members| !members.iter().any(is_anchored)).flatten();
        let bonds = adrift.flat_map(|&piece| &store.pieces[piece].graph().external);
        self.connections.sever(bonds.filter_map(|bond| bond.connection));
    }

    /// Takes the bonds of severed connections out of their pieces, and frees those that have none left.
    fn drop_severed_bonds(&mut self, store: &mut Store, host: &mut dyn RigidHost, log: &mut CommandLog) {
        let mut loosened = take(&mut self.connections.loosened);
        loosened.sort_unstable();
        loosened.dedup();
        for piece in loosened {
            let Ok(data) = store.pieces.get_mut(piece) else { continue };
            let mut graph = data.graph().clone();
            graph.external.retain(|bond| bond.connection.is_none_or(|id| self.connections.ends.contains(id)));
            let falls = !graph.is_held() && data.state == PieceState::Held;
            data.set_fragment(Arc::new(data.fragment.rebonded(graph)));
            if falls {
                store.set_free(host, piece);
                log.push_fall(store, host, piece);
            }
        }
    }
}
