//! Bringing a recording to life.

use super::playback::Recording;
use crate::props::store::{PieceData, Prop, Store};
use crate::props::structures::Connections;
use crate::{PieceId, PieceState, PropId};
use kke_core::{Result, RigidHost, Transform, check};
use kke_fracture::damage::ConnectionId;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Makes live props of what a recording shows at `time`, moved by `placement`.
pub(crate) fn resume(
    store: &mut Store,
    host: &mut dyn RigidHost,
    connections: &mut Connections,
    recording: &Recording,
    time: f32,
    placement: Transform,
) -> Result<Vec<PropId>> {
    check::finite("time", time)?;
    placement.validate()?;
    let (frame, share) = recording.frame_at(time);
    let props = recording.props.iter().map(|prop| {
        let def = prop.def.clone().with_transform(placement * prop.def.transform);
        let new = Prop::new(def, prop.model.clone(), prop.intact.clone());
        store.props.insert(Prop { is_armed: true, breaks: prop.breaks, ..new })
    });
    let props: Vec<_> = props.collect();

    // Each recorded connection, with the new one and how many of its ends have been met.
    let mut renamed: BTreeMap<ConnectionId, (ConnectionId, usize)> = BTreeMap::new();
    for track in recording.tracks.iter().filter(|track| track.frames.contains(&frame)) {
        let mut graph = track.fragment.graph().clone();
        for connection in graph.external.iter_mut().filter_map(|bond| bond.connection.as_mut()) {
            let unclaimed = || (connections.ends.insert([PieceId::from_bits(u64::MAX); 2]), 0);
            let (new, ends) = renamed.entry(*connection).or_insert_with(unclaimed);
            (*connection, *ends) = (*new, *ends + 1);
        }
        let fragment = if graph.is_held() { Arc::new(track.fragment.rebonded(graph)) } else { track.fragment.clone() };
        let data = PieceData { is_rubble: track.is_rubble, ..PieceData::new(props[track.prop], fragment, store.time) };
        let velocity = placement.velocity(recording.velocity(track, frame));
        let piece = store.add_part(host, data, None, placement * track.between(frame, share), velocity);
        if store.pieces[piece].state == PieceState::Held {
            connections.claim(piece, &store.pieces[piece].graph().external);
        }
    }
    // Connections to props that were not recorded hold nothing now.
    connections.sever(renamed.into_values().filter(|&(_, ends)| ends < 2).map(|(connection, _)| connection));
    Ok(props)
}
