//! Setting off an explosion among bodies, props, debris, cloth and deformables.

use super::shelter::Shelter;
use crate::PieceState;
use crate::cloth::Cloths;
use crate::props::Props;
use crate::props::breaking::Explosion;
use kke_core::{Aabb, AnyBody, BodyId, Motion, Result, RigidHost, Vec3, Velocity};
use kke_fem::SoftWorld;

/// Pushes what is not sheltered, and queues the loads on props for the next step. Returns how many bodies it pushed.
pub(super) fn explode(
    host: &mut dyn RigidHost,
    soft: &mut SoftWorld,
    props: &mut Props,
    cloths: &mut Cloths,
    explosion: Explosion,
) -> Result<usize> {
    let (Props { store, queue, .. }, gravity) = (props, host.gravity());
    let (bounds, mut found) = (Aabb::around(explosion.center(), Vec3::splat(explosion.reach())), Vec::new());
    kke_core::query_bounds_all(&[&*host, soft], &bounds, &mut found);
    found.sort_unstable();

    let mut shelter = Shelter::new(host, store, explosion);
    found.retain(|&body| match body {
        AnyBody::Rigid(body) => {
            let can_feel = store.piece_of(body).is_some() || can_move(host, body);
            can_feel && host.groups(body).is_ok_and(|groups| explosion.groups().meets(groups)) && shelter.exposes(body)
        }
        _ => body.soft().and_then(|id| soft.body(id).ok()).is_some_and(|deformable| {
            explosion.groups().meets(deformable.groups()) && shelter.is_clear(deformable.bounds().center(), body)
        }),
    });
    let debris_kicks =
        Vec::from_iter(store.debris.flights.iter().zip(store.debris.particles()).map(|(flight, particle)| {
            let fragment = &store.pieces[flight.piece].fragment;
            let size = Aabb::around(particle.center, fragment.bounds().size() * 0.5);
            let kick = explosion.kick_body(&size, 0.5, fragment.mass_properties().mass, particle.center, gravity)?;
            shelter.is_clear(particle.center, BodyId::from_bits(u64::MAX).into()).then_some(kick)
        }));
    let mut pushed = push_cloths(cloths, &mut shelter, &explosion, gravity);
    let mut debris_kicks = debris_kicks.into_iter();
    store.debris.push(|_, _| debris_kicks.next().flatten());

    for body in found.iter().filter_map(|body| body.rigid()) {
        if let Some((piece, frame)) = store.piece_of(body).and_then(|piece| Some((piece, store.frame(host, piece)?))) {
            let (local, data) = (explosion.seen_from(&frame), &store.pieces[piece]);
            if data.fragment.bounds().nearest(local.center()).distance(local.center()) >= local.reach() {
                continue;
            }
            if !store.prop_of(piece).def.invulnerable && (!data.is_shard() || data.fragment.main_chunk().can_recut()) {
                queue.push(piece, local.load());
            }
            if data.state == PieceState::Frozen {
                store.set_free(host, piece);
            }
        }
        pushed += usize::from(can_move(host, body) && push(host, body, &explosion)?);
    }
    for id in found.into_iter().filter_map(AnyBody::soft) {
        let deformable = soft.body(id)?;
        let (bounds, mass) = (deformable.bounds(), deformable.mass());
        // Its vertices are pushed as a blast would push them that gave its middle the same speed.
        if let Some(blast) = explosion.as_blast(&bounds, mass) {
            pushed += usize::from(soft.blast_body(id, &blast)?);
        }
    }
    Ok(pushed)
}

/// Returns how many it pushed.
fn push_cloths(cloths: &mut Cloths, shelter: &mut Shelter, explosion: &Explosion, gravity: Vec3) -> usize {
    /// Particles within this many metres share one line of sight.
    const SIGHT: f32 = 0.3;
    let (bounds, mut count) = (Aabb::around(explosion.center(), Vec3::splat(explosion.reach())), 0);
    for (id, hung) in cloths.all.iter_mut().filter(|(_, hung)| hung.cloth.is_near(&bounds)) {
        let (areal_mass, mut seen) =
            (hung.cloth.fabric().areal_mass / (1.001 - hung.cloth.fabric().porosity), (Vec3::MAX, false));
        let is_pushed = explosion.groups().meets(hung.cloth.groups())
            && hung.cloth.kick(|point, _| {
                if point.distance(seen.0) > SIGHT {
                    seen = (point, shelter.is_clear(point, id.into()));
                }
                match explosion {
                    Explosion::Blast(blast) => blast.kick(point, gravity).filter(|_| seen.1),
                    Explosion::Charge(charge) => seen.1.then(|| charge.kick(point, areal_mass)),
                }
            });
        count += usize::from(is_pushed);
    }
    count
}

fn can_move(host: &dyn RigidHost, body: BodyId) -> bool {
    host.state(body).is_ok_and(|state| matches!(state.motion, Motion::Dynamic | Motion::Inactive))
}

/// Returns whether the body was within reach.
fn push(host: &mut dyn RigidHost, body: BodyId, explosion: &Explosion) -> Result<bool> {
    let (state, mass, Some(shape)) = (host.state(body)?, host.mass_properties(body)?, host.shape(body)?) else {
        return Ok(false);
    };
    let (frame, bounds) = (state.transform, shape.bounds());
    let fill = shape.mass_properties(1.0).mass / bounds.size().element_product();
    let kick = explosion.seen_from(&frame).kick_body(
        &bounds,
        fill,
        mass.mass,
        mass.center,
        frame.local_vector(host.gravity()),
    );
    let Some(kick) = kick else { return Ok(false) };
    if state.motion == Motion::Inactive {
        host.set_motion(body, Motion::Dynamic)?;
    }
    host.set_velocity(body, Velocity::new(state.velocity.linear + frame.vector(kick), state.velocity.angular))
        .map(|()| true)
}
