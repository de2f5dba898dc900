//! Connecting props wherever they touch.

use super::connections::Connections;
use crate::props::flex::Flexing;
use crate::props::store::Store;
use crate::{JoinDef, PieceId, PieceState, PropId};
use kke_core::{Motion, Result, RigidHost};
use kke_fracture::damage::{BondGraph, ExternalBond, Face, Mortar, shared_faces};
use std::sync::Arc;

/// Returns how many connections were made.
pub(crate) fn join(
    store: &mut Store,
    host: &mut dyn RigidHost,
    connections: &mut Connections,
    flexing: &mut Flexing,
    props: &[PropId],
    def: &JoinDef,
) -> Result<usize> {
    def.validate()?;
    props.iter().try_for_each(|&prop| store.props.get(prop).map(drop))?;
    let (mut props, mortar) = (props.to_vec(), Mortar { gap: def.gap, strength: def.strength });
    props.sort_unstable();
    props.dedup();
    let members = props.iter().flat_map(|&prop| store.props[prop].pieces.iter().copied());
    let mut members = Vec::from_iter(members.filter(|&piece| store.pieces[piece].body.is_some()));
    members.sort_unstable();

    let mut new_bonds = vec![Vec::new(); members.len()];
    for (index, &piece) in members.iter().enumerate() {
        let (Some(frame), data) = (store.frame(host, piece), &store.pieces[piece]) else { continue };
        let bounds = data.fragment.bounds().transformed(&frame).grown(def.gap);
        for other in store.pieces_in(host, &bounds).into_iter().filter(|&other| other > piece) {
            let (Ok(other_index), Some(other_frame)) = (members.binary_search(&other), store.frame(host, other)) else {
                continue;
            };
            if store.pieces[other].prop == data.prop || connections.between(store, [piece, other]).next().is_some() {
                continue;
            }
            let (other_in_own, own_in_other) =
                (frame.local_transform(&other_frame), other_frame.local_transform(&frame));
            for (chunks, face) in shared_faces(&data.fragment, &store.pieces[other].fragment, &other_in_own, &mortar) {
                let connection = Some(connections.ends.insert([piece, other]));
                let facing_back = Face { normal: -face.normal, ..face }.transformed(&own_in_other);
                new_bonds[index].push(ExternalBond { chunk: chunks[0], connection, face });
                new_bonds[other_index].push(ExternalBond { chunk: chunks[1], connection, face: facing_back });
            }
        }
    }

    let count = new_bonds.iter().map(Vec::len).sum::<usize>() / 2;
    for (piece, bonds) in members.into_iter().zip(new_bonds).filter(|(_, bonds)| !bonds.is_empty()) {
        flexing.end(store, host, piece);
        hold(store, host, connections, piece, |graph| graph.external.extend(bonds));
    }
    Ok(count)
}

/// Has `add_bonds` give a rigid piece external bonds, and makes it static.
pub(crate) fn hold(
    store: &mut Store,
    host: &mut dyn RigidHost,
    connections: &mut Connections,
    piece: PieceId,
    add_bonds: impl FnOnce(&mut BondGraph),
) {
    let data = &mut store.pieces[piece];
    let mut graph = data.graph().clone();
    add_bonds(&mut graph);
    if graph.is_held() && data.body.is_some_and(|body| host.set_motion(body, Motion::Static).is_ok()) {
        data.set_fragment(Arc::new(data.fragment.rebonded(graph)));
        store.set_state(piece, PieceState::Held);
        connections.touch(piece);
    }
}
