//! Whether a structure bears its own weight.

use super::connections::Connections;
use crate::props::loads::{LoadQueue, PendingLoad};
use crate::props::store::Store;
use crate::{Cause, PieceId};
use kke_core::RigidHost;
use kke_fracture::damage::stress::{Network, Spring};
use kke_fracture::damage::{ExternalBond, Face, Load};

/// Products of 6x6 blocks that one step spends on the factor: about a millisecond.
const WORK_PER_STEP: usize = 15_000;
/// Connections at this share of the worst one's utilization fail with it.
const FAIL_TOGETHER: f32 = 0.6;

/// A solve of every connection under the structure's weight, which may take several steps.
#[derive(Clone, Debug)]
pub(crate) struct WeightCheck {
    pub network: Network,
    /// The piece of each node.
    pub pieces: Vec<PieceId>,
    /// How many steps have worked on it.
    pub steps: u32,
}

impl WeightCheck {
    /// `pieces` must be whole structures.
    pub fn begin(
        store: &Store,
        host: &dyn RigidHost,
        connections: &Connections,
        mut pieces: Vec<PieceId>,
    ) -> Option<Self> {
        pieces.sort_unstable();
        pieces.dedup();
        let (mut nodes, mut springs) = (Vec::new(), Vec::new());
        for (from, &piece) in pieces.iter().enumerate() {
            let (frame, fragment) = (store.frame(host, piece)?, &store.pieces[piece].fragment);
            nodes.push(fragment.mass_properties().transformed(&frame));
            let end = |bond: &ExternalBond| pieces.binary_search(&connections.across(piece, bond)?).ok();
            let faces = fragment.graph().external.iter().map(|bond| (end(bond), bond.face));
            let mut faces: Vec<_> = faces.filter(|(to, _)| to.is_none_or(|to| to > from)).collect();
            faces.sort_by_key(|&(to, _)| to);
            let (young, envelope) = (fragment.material().young, fragment.main_chunk().fracture_model().envelope);
            springs.extend(faces.chunk_by(|a, b| a.0 == b.0).filter_map(|faces| {
                let (to, face) = (faces[0].0, Face::combined(faces.iter().map(|&(_, face)| face))?.transformed(&frame));
                let face = if to.is_none() { Face { strength: f32::INFINITY, ..face } } else { face };
                Some(Spring { from, to, face, young, envelope })
            }));
        }
        (!pieces.is_empty()).then(|| Self { network: Network::unfactored(nodes, springs), pieces, steps: 0 })
    }

    /// Does one step's work on the factor, and says whether that is ready.
    pub fn advance(&mut self) -> bool {
        self.steps = self.steps.saturating_add(1);
        self.network.prepare(WORK_PER_STEP)
    }

    /// Severs the connections that fail in tension, and crushes the smaller piece where one fails under pressure.
    pub fn finish(self, store: &Store, host: &dyn RigidHost, connections: &mut Connections, queue: &mut LoadQueue) {
        let Self { network, pieces, .. } = self;
        let response = network.solve(network.weight(host.gravity()));
        let worst = network.stresses(&response).fold(0.0, |worst, stress| stress.utilization.max(worst));
        for (spring, stress) in network.springs().iter().zip(network.stresses(&response)) {
            let Some(to) = spring.to.filter(|_| stress.utilization > (FAIL_TOGETHER * worst).max(1.0)) else {
                continue;
            };
            let ends = [pieces[spring.from], pieces[to]];
            let [Ok(a), Ok(b)] = ends.map(|end| store.pieces.get(end)) else { continue };
            let is_vulnerable = |piece: PieceId| !store.prop_of(piece).def.invulnerable;
            let smaller = if a.mass() <= b.mass() { ends[0] } else { ends[1] };
            if !stress.opens && is_vulnerable(smaller) {
                let crush = PendingLoad::new(smaller, Load::Shatter(store.pieces[smaller].center()));
                queue.loads.push(crush.by(Cause::Overload, None));
            } else if ends.into_iter().any(is_vulnerable) {
                connections.sever(Vec::from_iter(connections.between(store, ends)));
            }
        }
    }
}
