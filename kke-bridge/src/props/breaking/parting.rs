//! Replacing a piece by the islands that its cracks leave.

use super::burst::{Burst, Part};
use super::explosion::Explosion;
use crate::props::commands::{Blow, BreakCommand, CommandLog};
use crate::props::life::Owners;
use crate::props::loads::{LoadQueue, Source};
use crate::props::store::{PieceData, Store};
use crate::{Break, Event, PieceId, PieceState};
use kke_core::{AnyBody, BodyId, Motion, RigidHost, Rng, Transform, Vec3, Velocity};
use kke_fracture::Blade;
use kke_fracture::damage::{self, Damaged, Island, Outcome, nearest_chunk};
use std::sync::Arc;

/// The fastest that the plug of a hole flies, in m/s.
const PLUG_SPEED: f32 = 10.0;

/// How a piece comes apart, in its own frame.
#[derive(Default)]
pub(super) struct Parting {
    pub point: Vec3,
    /// What the break took, in joules.
    pub energy: f32,
    pub source: Source,
    pub burst: Option<Burst>,
    /// The velocity of a bullet, some of which the plugs of its hole take.
    pub ejection: Vec3,
    /// One that has pushed the piece as a whole, and now pushes each part by its own place.
    pub explosion: Option<Explosion>,
    pub blade: Option<Blade>,
    /// Of each part, where a command has settled them.
    pub velocities: Vec<Velocity>,
}

/// Splits a piece or keeps it whole, as `damaged` has it, and reports that in an event and a command. Returns the parts.
pub(super) fn part(
    owners: &mut Owners,
    queue: &mut LoadQueue,
    log: &mut CommandLog,
    piece: PieceId,
    damaged: Damaged,
    parting: &Parting,
) -> Vec<PieceId> {
    let Some(frame) = owners.store.frame(owners.host, piece) else { return Vec::new() };
    let data = &owners.store.pieces[piece];
    let mut report = Break {
        prop: data.prop,
        piece,
        point: frame.point(parting.point),
        kind: data.kind_at(parting.point),
        size: data.fragment.size(),
        energy: parting.energy,
        pieces: Vec::new(),
        user_data: owners.store.prop_of(piece).def.user_data,
        cause: parting.source.cause,
        instigator: parting.source.body,
        direction: frame.vector(parting.source.direction),
    };
    let outcome = Outcome::of(&data.fragment, &damaged);
    let Source { cause, direction, .. } = parting.source;
    let blow = Blow { point: parting.point, energy: parting.energy, cause, direction };
    let mut command = BreakCommand::new(owners.store, piece, outcome, Some(blow));
    owners.store.markers.deform(piece, &damaged);
    let prop = &mut owners.store.props[report.prop];
    (prop.is_armed, prop.breaks) = (true, prop.breaks.wrapping_add(1));
    if damaged.islands().count() == 1 {
        weaken(owners, queue, piece, damaged, parting);
        log.push_whole(owners.store, owners.host, piece, command);
    } else {
        owners.connections.sever(damaged.broken_connections());
        owners.store.disturb_frozen_around(owners.host, piece);
        let data = &mut owners.store.pieces[piece];
        data.dent = data.dent.max(damaged.dent());
        let parts = moving_parts(owners.store, owners.host, piece, damaged, parting);
        command.velocities.extend(parts.iter().map(|part| part.velocity));
        let lift = way_out_of_the_level(owners.store, owners.host, piece);
        report.pieces = replace(owners, queue, piece, parts, Transform::new(frame.position + lift, frame.rotation));
        log.push(owners.store, command);
    }
    let parts = report.pieces.clone();
    owners.store.events.push(Event::Broke(report));
    parts
}

/// Keeps the piece, with fewer bonds or another shape.
pub(super) fn weaken(owners: &mut Owners, queue: &mut LoadQueue, piece: PieceId, damaged: Damaged, parting: &Parting) {
    let Owners { host, store, connections, .. } = owners;
    connections.sever(damaged.broken_connections());
    store.renumber(piece);
    let (data, is_reshaped) = (&mut store.pieces[piece], damaged.is_reshaped());
    (data.dent, data.sustained) = (data.dent.max(damaged.dent()), Default::default());
    let Some(Island { fragment, .. }) = damage::split(&data.fragment, damaged).pop() else { return };
    if data.graph().is_anchored() && !fragment.graph().is_anchored() && fragment.graph().is_held() {
        connections.touch(piece);
    }
    data.set_fragment(Arc::new(fragment));
    if let (true, Some(body), Some(shape)) = (is_reshaped, data.body, data.fragment.collider()) {
        // If the host will not have the new shape, the old one serves.
        host.set_shape(body, shape, data.fragment.mass_properties()).ok();
        data.wear.clear();
        store.events.push(Event::PieceReshaped(piece));
    }
    if data.state == PieceState::Held && !data.graph().is_held() {
        let (fragment, center, body) = (data.fragment.clone(), data.center(), data.body);
        store.set_free(*host, piece);
        if let (Some(body), Some(frame)) = (body, store.frame(*host, piece)) {
            let kick = parting
                .explosion
                .map(|explosion| explosion.kick_part(&fragment, center, frame.local_vector(host.gravity())));
            if let Some(velocity) = parting.velocities.first().copied().or(kick.map(Velocity::from)) {
                host.set_velocity(body, frame.velocity(velocity)).ok();
            }
        }
    }
    queue.push_own_weight(store, piece);
}

/// The islands, each moving as that bit of the piece did.
fn moving_parts(store: &Store, host: &dyn RigidHost, piece: PieceId, damaged: Damaged, parting: &Parting) -> Vec<Part> {
    let data = &store.pieces[piece];
    let state = data.body.and_then(|body| host.state(body).ok());
    let frame = state.map_or(Transform::IDENTITY, |state| state.transform);
    let moving = state.filter(|state| state.motion == Motion::Dynamic).map(|state| state.velocity);
    let whole = frame.local_velocity(moving.unwrap_or_default());
    let gravity = frame.local_vector(host.gravity());
    let kick =
        |point: Vec3| parting.explosion.map_or(Vec3::ZERO, |blast| blast.kick_part(&data.fragment, point, gravity));
    let pushed = |blast: Explosion| blast.kick_body(&data.fragment.bounds(), 0.5, data.mass(), data.center(), gravity);
    let kicked_already = moving.and(parting.explosion).and_then(pushed).unwrap_or_default();

    let parts =
        damage::split(&data.fragment, damaged).into_iter().map(|Island { fragment, way_out, is_plug, .. }| {
            let center = fragment.mass_properties().center;
            let ejection = if is_plug { parting.ejection.clamp_length_max(PLUG_SPEED) } else { Vec3::ZERO };
            let parted = parting.blade.as_ref().map_or(ejection, |blade| blade.kick(center));
            let linear = whole.at_offset(center - data.center()) + kick(center) - kicked_already + parted;
            Part { fragment, way_out, is_plug, velocity: Velocity::new(linear, whole.angular) }
        });
    let mut parts: Vec<Part> = parts.collect();
    if let Some(burst) = parting.burst {
        burst.throw(&mut parts, parting.point, Rng::new(u64::from(store.prop_of(piece).breaks)));
    }
    parts.iter_mut().zip(&parting.velocities).for_each(|(part, &velocity)| part.velocity = velocity);
    parts
}

/// The shift that takes a dynamic body out of what is static. A thin part that began behind a triangle would fall through.
fn way_out_of_the_level(store: &Store, host: &dyn RigidHost, piece: PieceId) -> Vec3 {
    let (mut near, mut touches) = (Vec::new(), Vec::new());
    let Some((body, bounds)) = store.pieces[piece].body.zip(store.bounds_of(host, piece)) else { return Vec3::ZERO };
    host.query_bounds(&bounds, &mut near);
    let is_static = |&other: &BodyId| host.state(other).is_ok_and(|state| state.motion == Motion::Static);
    for other in near.into_iter().filter_map(AnyBody::rigid).filter(is_static) {
        host.touches_between(body, other, &mut touches);
    }
    touches.iter().fold(Vec3::ZERO, |lift, touch| lift + touch.normal * (-touch.gap - lift.dot(touch.normal)).max(0.0))
}

/// The heaviest part, or the heaviest that is held, keeps the body. Joints go to the part that they were on.
fn replace(
    Owners { host, store, connections, .. }: &mut Owners,
    queue: &mut LoadQueue,
    piece: PieceId,
    mut parts: Vec<Part>,
    frame: Transform,
) -> Vec<PieceId> {
    let markers = store.markers.detach(piece);
    let Some(old) = store.forget(piece) else { return Vec::new() };
    let rank = |part: &Part| (part.fragment.graph().is_held(), part.fragment.mass_properties().mass.to_bits());
    parts.sort_by_key(|part| std::cmp::Reverse(rank(part)));

    let (mut pieces, mut lasting, mut inherited) = (Vec::with_capacity(parts.len()), Vec::new(), old.body);
    for Part { fragment, velocity, is_plug, .. } in parts {
        let new = PieceData::new(old.prop, Arc::new(fragment), store.time);
        // A plug would jam in its hole.
        let state = if is_plug { PieceState::Debris } else { new.state };
        let data = PieceData { is_rubble: true, dent: old.dent, state, ..new };
        let new = store.add_part(*host, data, inherited.take(), frame, frame.velocity(velocity));
        connections.hand_over(piece, new, &store.pieces[new].graph().external);
        queue.push_own_weight(store, new);
        pieces.push(new);
        lasting.extend((!is_plug && !markers.is_empty()).then_some(new));
    }
    let distance = |part: PieceId, point: Vec3| store.pieces[part].fragment.distance_to(point);
    store.markers.attach(markers, |point| {
        lasting.iter().copied().min_by(|&a, &b| distance(a, point).total_cmp(&distance(b, point)))
    });
    if let Some(body) = old.body {
        host.move_joints(body, &mut |anchor| body_nearest(store, &pieces, anchor).unwrap_or(body)).ok();
    }
    pieces
}

fn body_nearest(store: &Store, pieces: &[PieceId], point: Vec3) -> Option<BodyId> {
    let with_bodies = pieces.iter().map(|&piece| &store.pieces[piece]).filter(|data| data.body.is_some());
    let (chunks, bodies): (Vec<_>, Vec<_>) =
        with_bodies.flat_map(|data| data.fragment.chunks().iter().map(|chunk| (chunk.clone(), data.body))).unzip();
    *bodies.get(nearest_chunk(&chunks, point))?
}
