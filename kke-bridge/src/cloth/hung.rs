//! One cloth of a world, and its ties to props.

use crate::props::store::Store;
use crate::{Marker, MarkerId};
use kke_core::{AnyBody, RigidHost, Transform};
use kke_fem::{Cloth, ClothCollider, ClothSolver, Layer};

#[derive(Clone, Debug)]
pub(crate) struct Hung {
    pub cloth: Cloth,
    /// While it sleeps, a fingerprint of the bodies around it.
    pub asleep_among: Option<u64>,
    /// For each pin on a prop, its vertex and the marker that keeps it with the right piece. Sorted.
    pub markers: Vec<(u32, MarkerId)>,
    /// The force that it has lately put on each body, in N. Sorted.
    pub loads: Vec<(AnyBody, f32)>,
    pub work: Work,
}

/// What a step reuses.
#[derive(Debug, Default)]
pub(crate) struct Work {
    pub solver: ClothSolver,
    pub neighbours: Vec<AnyBody>,
    pub colliders: Vec<ClothCollider>,
    pub layer: Layer,
    /// Whether it tore; `None` if it did not step.
    pub outcome: Option<bool>,
}

impl Clone for Work {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Hung {
    pub fn new(cloth: Cloth) -> Self {
        Self { cloth, asleep_among: None, markers: Vec::new(), loads: Vec::new(), work: Work::default() }
    }

    pub fn is_asleep(&self) -> bool {
        self.asleep_among.is_some() && self.cloth.is_at_rest()
    }

    /// Gives each pin that is on a prop a new marker.
    pub fn mark_pins(&mut self, store: &mut Store) {
        self.remove_markers(store);
        for pin in self.cloth.pins() {
            let marker = |piece| Marker { piece, place: Transform::at(pin.point) };
            let marker = pin.body.and_then(|body| store.piece_of(body)).map(marker);
            self.markers.extend(marker.map(|marker| (pin.vertex, store.markers.add(marker))));
        }
        self.markers.sort_unstable();
    }

    pub fn remove_markers(&mut self, store: &mut Store) {
        // A marker goes with the piece that it is on.
        self.markers.drain(..).for_each(|(_, marker)| _ = store.markers.remove(marker));
    }

    /// Hands each pin on a prop to the piece that is there now, and lets go of those whose bodies are gone.
    pub fn follow_ties(&mut self, host: &dyn RigidHost, store: &Store) {
        self.cloth.update_pins(|pin| {
            if let Ok(at) = self.markers.binary_search_by_key(&pin.vertex, |&(vertex, _)| vertex) {
                let Ok(Marker { piece, place }) = store.markers.all.get(self.markers[at].1) else { return false };
                let Some(body) = store.pieces.get(*piece).ok().and_then(|data| data.body) else { return false };
                (pin.body, pin.point) = (Some(body), place.position);
            }
            pin.body.is_none_or(|body| host.state(body).is_ok())
        });
    }
}

/// A body's entry among a cloth's loads, or zero.
pub(super) fn load_on(loads: &[(AnyBody, f32)], body: AnyBody) -> f32 {
    loads.binary_search_by_key(&body, |load| load.0).map_or(0.0, |at| loads[at].1)
}
