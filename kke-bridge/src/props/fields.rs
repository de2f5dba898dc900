//! Applying a field to props and to the host's bodies.

use super::breaking::{Breaker, CROWD};
use super::life::Owners;
use super::loads::PendingLoad;
use super::store::Store;
use super::structures::hold;
use crate::{Effect, Field, PieceId, PieceState};
use kke_core::{BodyId, Motion, Result, Velocity};
use kke_fracture::damage::{Load, Region};

pub(crate) fn apply(breaker: &mut Breaker, field: &Field, dt: f32) {
    let bounds = field.region().bounds();
    if field.stress() > 0.0 || field.has(Effect::Activate) || field.has(Effect::Anchor) {
        let pieces = breaker.owners.store.pieces_in(breaker.owners.host, &bounds);
        let loads =
            Vec::from_iter(pieces.into_iter().filter_map(|piece| change_bonds(&mut breaker.owners, piece, field)));
        breaker.break_by(&Vec::from_iter(loads.chunks(1)), loads.len() > CROWD);
    }
    let mut bodies = Vec::new();
    breaker.owners.host.query_bounds(&bounds, &mut bodies);
    bodies.sort_unstable();
    for body in bodies.into_iter().filter_map(|body| body.rigid()) {
        // A body that refuses is left as it was.
        affect_body(&mut breaker.owners, body, field, dt).ok();
    }
    affect_debris(breaker.owners.store, field, dt);
}

/// The effects that change what holds a piece. Returns the load that breaks bonds, if there is one.
fn change_bonds(owners: &mut Owners, piece: PieceId, field: &Field) -> Option<PendingLoad> {
    let Owners { host, store, connections, flexing } = owners;
    let def = &store.prop_of(piece).def;
    let frame = store.frame(*host, piece).filter(|_| field.groups.meets(def.groups))?;
    let (region, stress) = (field.region().seen_from(&frame), if def.invulnerable { 0.0 } else { field.stress() });
    if field.has(Effect::Anchor) {
        flexing.end(store, *host, piece);
        hold(store, *host, connections, piece, |graph| {
            graph.anchor_where(|_, chunk| region.weight(chunk.mass_properties().center).is_some());
        });
    }
    let releases_anchors = field.has(Effect::Activate);
    (stress > 0.0 || releases_anchors)
        .then(|| PendingLoad::new(piece, Load::Field { region, stress, releases_anchors }))
}

fn affect_body(owners: &mut Owners, body: BodyId, field: &Field, dt: f32) -> Result<()> {
    let Owners { host, store, .. } = owners;
    let (state, mass, piece) = (host.state(body)?, host.mass_properties(body)?, store.piece_of(body));
    let center = state.transform.point(piece.map_or(mass.center, |piece| store.pieces[piece].center()));
    if field.region().weight(center).is_none() || !field.groups.meets(host.groups(body)?) {
        return Ok(());
    }
    let is_within = |piece| lies_within(store, piece, &field.region().seen_from(&state.transform));
    match piece {
        Some(piece) if field.has(Effect::Remove) && is_within(piece) => {
            owners.discard(piece);
            return Ok(());
        }
        Some(piece) if field.has(Effect::Activate) && store.pieces[piece].state == PieceState::Frozen => {
            store.set_free(*host, piece);
        }
        _ if field.has(Effect::Activate) && state.motion == Motion::Inactive => {
            host.set_motion(body, Motion::Dynamic)?
        }
        _ => {}
    }
    if host.state(body)?.motion == Motion::Dynamic {
        if let Some(kick) = field.kick(center, host.mass_properties(body)?.mass, dt) {
            host.set_velocity(body, Velocity::new(state.velocity.linear + kick, state.velocity.angular))?;
        }
        if field.has(Effect::Sleep) {
            host.put_to_sleep(body)?;
        }
    }
    Ok(())
}

fn lies_within(store: &Store, piece: PieceId, region: &Region) -> bool {
    store.pieces[piece].fragment.chunks().iter().all(|chunk| region.weight(chunk.mass_properties().center).is_some())
}

fn affect_debris(store: &mut Store, field: &Field, dt: f32) {
    let (Store { pieces, props, debris, .. }, mut removed) = (&mut *store, Vec::new());
    debris.push(|piece, particle| {
        let data = &pieces[piece];
        field.region().weight(particle.center).filter(|_| field.groups.meets(props[data.prop].def.groups))?;
        removed.extend(field.has(Effect::Remove).then_some(piece));
        field.kick(particle.center, data.mass(), dt)
    });
    removed.into_iter().for_each(|piece| drop(store.forget(piece)));
}
