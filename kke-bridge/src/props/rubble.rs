//! Keeping the number of loose bodies within the budget, without losing the heap.

use super::store::{PieceData, Store};
use crate::{PieceId, PieceState};
use kke_core::{Limit, Motion, Ray, RigidHost, Velocity};
use std::cmp::Reverse;

/// Settled pieces from this size up are frozen and not made debris, in metres.
const SOLID_SIZE: f32 = 0.15;
/// Slower than this counts as settled, in m/s.
const SETTLED_SPEED: f32 = 0.15;
/// A piece that is still flying is not retired until the budget is exceeded by this share.
const TOLERATED_EXCESS: f32 = 0.1;
/// How far ahead of a moving body pieces are kept, in seconds of its travel.
const LOOK_AHEAD: f32 = 0.03;
/// The most pieces that are kept for that.
const MOST_SPARED: usize = 500;

/// A loose piece, and how readily it is given up: resting before moving, and then by `priority`.
struct Candidate {
    piece: PieceId,
    is_resting: bool,
    priority: f32,
}

pub(super) fn keep_budgets(store: &mut Store, host: &mut dyn RigidHost) {
    for bounds in std::mem::take(&mut store.disturbed) {
        for piece in store.pieces_in(host, &bounds) {
            if store.pieces[piece].state == PieceState::Frozen && !lies_on_static(store, host, piece) {
                store.set_free(host, piece);
            }
        }
    }
    if store.loose > store.budgets.rubble {
        store.reach_limit(Limit::Rubble);
        thin_out(store, host);
    }
    if store.frozen > store.budgets.frozen {
        store.reach_limit(Limit::Frozen);
        let frozen = store.pieces.iter().filter(|(_, data)| data.state == PieceState::Frozen);
        let mut frozen: Vec<_> =
            frozen.map(|(piece, data)| (data.fragment.mass_properties().mass.to_bits(), piece)).collect();
        frozen.sort_unstable();
        frozen.truncate(store.frozen - store.budgets.frozen);
        frozen.into_iter().for_each(|(_, piece)| retire(store, host, piece));
    }
}

fn thin_out(store: &mut Store, host: &mut dyn RigidHost) {
    let loose = store.pieces.iter().filter(|(_, data)| data.is_loose_rubble());
    let spared = in_the_way(store, host);
    let loose = loose.filter(|(piece, _)| spared.binary_search(piece).is_err());
    let mut candidates: Vec<_> = loose.filter_map(|(piece, data)| candidate(store, host, piece, data)).collect();
    candidates.sort_by(|a, b| b.is_resting.cmp(&a.is_resting).then(b.priority.total_cmp(&a.priority)));
    let tolerated = store.budgets.rubble + (store.budgets.rubble as f32 * TOLERATED_EXCESS) as usize;
    for Candidate { piece, is_resting, .. } in candidates {
        let is_solid = store.pieces[piece].fragment.size() >= SOLID_SIZE && store.budgets.frozen > 0;
        if store.loose <= if is_resting { store.budgets.rubble } else { tolerated } {
            break;
        } else if !(is_resting && is_solid) {
            retire(store, host, piece);
        } else if lies_on_static(store, host, piece) {
            freeze(store, host, piece);
        }
    }
}

/// The pieces that the game's own moving bodies are about to touch, and their neighbours, in order. Taking one would
/// change a body's course.
fn in_the_way(store: &Store, host: &dyn RigidHost) -> Vec<PieceId> {
    let mut awake = Vec::new();
    host.awake_bodies(&mut awake);
    let paths = awake.into_iter().filter(|&body| store.piece_of(body).is_none()).filter_map(|body| {
        let state = host.state(body).ok().filter(|state| state.velocity.linear.length() > SETTLED_SPEED)?;
        let bounds = host.shape_bounds(body).ok()??.transformed(&state.transform);
        Some(bounds.swept(state.velocity.linear * LOOK_AHEAD).grown(SOLID_SIZE))
    });
    let mut pieces = Vec::from_iter(paths.flat_map(|path| store.pieces_in(host, &path)));
    keep_heaviest(store, &mut pieces);
    let neighbours = Vec::from_iter(pieces.iter().flat_map(|&piece| store.neighbours(host, piece)));
    pieces.extend(neighbours);
    keep_heaviest(store, &mut pieces);
    pieces
}

/// Leaves as many of the loose ones as can be spared, each once and in order.
fn keep_heaviest(store: &Store, pieces: &mut Vec<PieceId>) {
    pieces.sort_unstable();
    pieces.dedup();
    if pieces.len() > MOST_SPARED {
        pieces.retain(|&piece| store.pieces[piece].is_loose_rubble());
        pieces.sort_by_cached_key(|&piece| Reverse(store.pieces[piece].mass().to_bits()));
        pieces.truncate(MOST_SPARED);
        pieces.sort_unstable();
    }
}

/// The oldest of the resting go first, or else the smallest; and either sooner when far from the viewer.
fn candidate(store: &Store, host: &dyn RigidHost, piece: PieceId, data: &PieceData) -> Option<Candidate> {
    let state = host.state(data.body?).ok()?;
    let (age, size) = ((store.time - data.born) as f32, data.fragment.size());
    let speed = |velocity: Velocity| velocity.linear.length() + 0.5 * size * velocity.angular.length();
    let is_resting =
        !state.awake || age > 0.25 && speed(state.velocity).max(speed(state.velocity_before)) < SETTLED_SPEED;
    let center = state.transform.point(data.fragment.mass_properties().center);
    let remoteness = store.budgets.viewer.map_or(1.0, |viewer| 1.0 + viewer.distance(center));
    Some(Candidate {
        piece,
        is_resting,
        priority: remoteness * if is_resting { age } else { 1.0 / data.fragment.mass_properties().mass },
    })
}

/// Whether something static is close under the piece. Freezing only these builds the heap from the ground up.
fn lies_on_static(store: &Store, host: &dyn RigidHost, piece: PieceId) -> bool {
    let (Some(frame), data) = (store.frame(host, piece), &store.pieces[piece]) else { return false };
    let (Some(body), Some(down)) = (data.body, host.gravity().try_normalize()) else { return true };
    let Ok(Some(shape)) = host.shape(body) else { return false };
    let lowest = frame.point(shape.support(frame.local_vector(down)));
    let center = frame.point(data.fragment.mass_properties().center);
    [center, lowest - down * 0.02].into_iter().any(|origin| {
        let reach = (lowest - origin).dot(down) + 0.05;
        let ray = Ray::new(origin, down).with_max_distance(reach).with_ignore(kke_core::AnyBody::Rigid(body));
        let below = host.raycast(&ray).and_then(|hit| host.state(hit.body.rigid()?).ok());
        below.is_some_and(|state| state.motion == Motion::Static)
    })
}

fn freeze(store: &mut Store, host: &mut dyn RigidHost, piece: PieceId) {
    if store.pieces[piece].body.is_some_and(|body| host.set_motion(body, Motion::Static).is_ok()) {
        store.set_state(piece, PieceState::Frozen);
    }
}

/// Takes a piece's body away, and lets it go on as debris.
fn retire(store: &mut Store, host: &mut dyn RigidHost, piece: PieceId) {
    store.disturb_frozen_around(host, piece);
    let Some((body, Ok(state))) = store.pieces[piece].body.map(|body| (body, host.state(body))) else { return };
    if host.remove_body(body).is_ok() {
        store.pieces[piece].body = None;
        store.make_debris(piece, state.transform, state.velocity);
    }
}

/// Moves the debris, and removes what has outlived its time or is over the budget.
pub(super) fn step_debris(store: &mut Store, host: &dyn RigidHost, dt: f32) {
    store.debris.step(host, dt);
    let (particles, flights) = (&store.debris.particles, &store.debris.flights);
    let excess = particles.len().saturating_sub(store.budgets.debris);
    let expired = particles.iter().filter(|particle| particle.life <= 0.0).count();
    if excess == 0 && expired == 0 {
        return;
    }
    let ages = flights.iter().zip(particles);
    let mut by_age: Vec<_> =
        ages.map(|(flight, particle)| (particle.life, store.pieces[flight.piece].born, flight.piece)).collect();
    by_age.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
    if excess > expired {
        store.reach_limit(Limit::Debris);
    }
    for (.., piece) in by_age.into_iter().take(excess.max(expired)) {
        store.forget(piece);
    }
}
