//! Props, their pieces, and what waits to happen to them.

use super::cache;
use crate::props::Props;
use crate::props::commands::CommandLog;
use crate::props::flex::{Flexing, FlexingPiece};
use crate::props::loads::{Collision, PendingLoad, Source};
use crate::props::recording::Recorder;
use crate::props::store::{DebrisField, Flight, Markers, PieceData, Prop, PropModel, Store};
use crate::props::structures::Connections;
use crate::{Budgets, Debris, Event, Marker, MarkerId, PieceId, PieceState, PropDef, PropId};
use kke_core::codec::{Cache, Read, ensure, within_limits};
use kke_core::{Aabb, Arena, BodyId, Result, RigidHost, Vec3, check, record, schema, stored_handles};
use kke_fem::SoftWorld;
use std::mem::take;
use std::sync::Arc;

stored_handles!(PropId, PieceId, MarkerId);

schema! {
    pub(super) struct SavedProps for props: Props {
        1: budgets: Budgets => props.store.budgets;
        /// In simulated seconds.
        2: time: f64 => props.store.time;
        3: props: Arena<PropId, Prop> => props.store.props;
        4: pieces: Arena<PieceId, PieceData> => props.store.pieces;
        5: debris: DebrisField => props.store.debris;
        /// Those since the last step.
        6: events: Vec<Event> => props.store.events;
        7: moved: Vec<BodyId> => props.store.moved;
        8: disturbed: Vec<Aabb> => props.store.disturbed;
        9: unarmed: Vec<PieceId> => props.lifecycle.unarmed;
        10: lost: Vec<PropId> => props.lifecycle.lost;
        11: loads: Vec<PendingLoad> => props.queue.loads;
        12: log: CommandLog => props.log;
        13: connections: Connections => props.structures.connections;
        14: needs_weighing: bool => !props.structures.unweighed.is_empty() || props.structures.weighing.is_some();
        15: flexing: Flexing => props.flexing;
        16: recorder: Option<Recorder> => props.recorder;
        17: cache: Cache = Cache::default() => cache::of(props);
        18: markers: Arena<MarkerId, Marker> = Arena::default() => props.store.markers.all;
    }
}

impl SavedProps {
    /// Checks what a step relies on, and builds the tables that were left out.
    pub(super) fn restore(self, host: &dyn RigidHost, soft: &SoftWorld) -> Read<Props> {
        let Self { budgets, time, props, pieces, debris, events, moved, disturbed, log, flexing, recorder, .. } = self;
        ensure(time >= 0.0 && time.is_finite(), "the time must be finite")?;
        let mut store = Store { budgets, time, props, pieces, debris, events, moved, disturbed, ..Store::default() };
        index_pieces(&mut store, host)?;
        store.markers = Markers::new(self.markers);
        let marked = store.markers.all.iter().map(|(_, marker)| marker.piece);
        let mut listed =
            self.connections.pieces().chain(marked).chain(flexing.pieces.iter().map(|flexing| flexing.piece));
        listed.try_for_each(|piece| store.pieces.get(piece).map(drop))?;
        drop(listed);
        for flexing in &flexing.pieces {
            // So that the next prop to flex shares the deformable's asset, as it would have.
            soft.body(flexing.soft).map(|body| store.prop_of(flexing.piece).model.adopt(body.asset())).ok();
        }

        let mut props = Props { store, log, flexing, recorder, ..Props::default() };
        (props.lifecycle.unarmed, props.lifecycle.lost, props.queue.loads) = (self.unarmed, self.lost, self.loads);
        // Only the cache says which structures these are for.
        let joined = |is_due: bool| Vec::from_iter(self.connections.pieces().filter(|_| is_due));
        let (touched, unweighed) = (joined(self.connections.has_changed), joined(self.needs_weighing));
        (props.structures.connections, props.structures.unweighed) =
            (Connections { touched, ..self.connections }, unweighed);
        props.store.props.iter().for_each(|(_, prop)| props.lifecycle.shared.offer(prop));
        cache::restore(&mut props, &self.cache)?;
        Ok(props)
    }
}

fn index_pieces(store: &mut Store, host: &dyn RigidHost) -> Result<()> {
    for piece in Vec::from_iter(store.pieces.iter().map(|(piece, _)| piece)) {
        let PieceData { prop, body, .. } = store.pieces[piece];
        store.props.get(prop)?;
        // A body that the host has lost could have any index.
        store.index(piece, body.filter(|&body| host.state(body).is_ok()));
    }
    let debris = &mut store.debris;
    check::length("debris", debris.flights.len(), debris.particles.len())?;
    for (particle, flight) in take(&mut debris.particles).into_iter().zip(take(&mut debris.flights)) {
        let piece = store.pieces.get(flight.piece).ok().filter(|data| data.state == PieceState::Debris);
        let is_its_own = piece.is_some_and(|data| data.body.is_none()) && debris.slot(flight.piece).is_none();
        ensure(is_its_own, "a particle must have its own piece")?;
        debris.add(particle, flight);
    }
    Ok(())
}

record!(Budgets {
    1: breaks_per_step, 2: rubble, 3: frozen, 4: debris, 5: debris_size, 6: debris_lifetime, 7: viewer
} where |budgets: &mut Budgets| {
    Budgets { viewer: budgets.viewer.map(|viewer| within_limits(viewer.into()).position), ..*budgets }.validate()
});

record!(Prop {
    1: def, 2: model, 3: intact, 4: is_armed, 5: breaks, 6: next_serial, 7: history = None; pieces
} where |prop: &mut Prop| {
    // Format 1 held no history, but a prop that still has its first serial has none to hold.
    prop.history = prop.history.take().or((prop.next_serial == 1 && prop.breaks == 0).then(Vec::new));
    ensure(prop.def.scale != Vec3::ONE || Arc::ptr_eq(&prop.def.asset, &prop.model.asset), "a prop must have one asset")
});
record!(PropDef {
    1: asset, 2: transform, 3: velocity, 4: arm_after, 5: allow_toppling, 6: anchors, 7: invulnerable, 8: groups,
    9: user_data, 10: scale = Vec3::ONE
} where |def: &mut PropDef| def.clone().with_transform(within_limits(def.transform)).validate());
record!(PropModel { 1: asset, 2: anchors; stress, soft, embedding });

record!(PieceData {
    1: prop, 2: serial, 3: fragment, 4: state, 5: body, 6: is_rubble, 7: born, 8: wear, 9: dent, 10: is_flexing,
    11: stays_rigid = false, 12: number = serial; sustained, resting, crushing_force
} where |data: &mut PieceData| -> Result<()> {
    data.set_fragment(data.fragment.clone());
    Ok(())
});
record!(Marker { 1: piece, 2: place } where |marker: &mut Marker| within_limits(marker.place).validate());
record!(enum PieceState { 0 => Free, 1 => Held, 2 => Frozen, 3 => Debris });

record!(DebrisField { 1: particles, 2: flights; slot_of_piece, steps });
record!(Debris { 1: center, 2: size, 3: rotation, 4: velocity, 5: life, 6: spin, 7: piece });
record!(Flight { 1: piece, 2: clearance, 3: is_resting, 4: has_moved });

record!(PendingLoad {
    1: piece,
    2: load,
    3: collision = None,
    4: is_by_game,
    5: steps_waited,
    6: is_detail = false,
    7: due = 0.0,
    8: source = Source::default()
});
record!(Source { 1: cause, 2: body, 3: direction });
record!(Collision { 1: striker, 2: point, 3: normal, 4: mass, 5: speed, 6: impulse });
record!(CommandLog { 1: commands, 2: is_follower });
record!(Connections { 1: ends, 2: loosened, 3: has_changed; touched });

record!(Flexing {
    1: pieces, 2: requested, 3: retired, 4: has_room, 5: harnesses = Vec::new(), 6: retired_lugs = Vec::new()
} where |flexing: &mut Flexing| {
    let mut pieces = Vec::from_iter(flexing.pieces.iter().map(|flexing| flexing.piece));
    pieces.sort_unstable();
    ensure(pieces.is_sorted_by(|a, b| a < b), "a piece must flex as one deformable")
});
record!(FlexingPiece {
    1: piece,
    2: soft,
    3: embedding,
    4: velocity,
    5: bent_at,
    6: has_moved,
    7: started_at = f64::MIN
});
