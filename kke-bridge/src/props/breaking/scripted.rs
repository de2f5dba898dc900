//! Breaks that the game asks for, or that another world has decided.

use super::breaker::Breaker;
use super::parting::{self, Parting};
use crate::props::commands::Blow;
use crate::props::life::Owners;
use crate::props::loads::{Collision, PendingLoad, Source, inverse_mass_at};
use crate::props::store::Store;
use crate::{BreakCommand, Damage, DamageReport, Event, PieceId, PropId};
use kke_core::{Material, Motion, Result, RigidHost, Vec3};
use kke_fracture::Blade;
use kke_fracture::damage::{FractureCommand, Load, Strike, Striker, replay};

pub(crate) fn damage(breaker: &mut Breaker, piece: PieceId, damage: &Damage) -> Result<DamageReport> {
    let Owners { host, store, flexing, .. } = &mut breaker.owners;
    damage.validate()?;
    let piece = successor(store, *host, piece, damage.point)?;
    flexing.end(store, *host, piece);
    let data = &mut store.pieces[piece];
    let Some(body) = data.body.filter(|_| damage.energy > 0.0) else {
        return Ok(DamageReport { gave: false, onward: Some(*damage).filter(|_| damage.energy > 0.0) });
    };
    let (state, normal) = (host.state(body)?, damage.direction.normalize());
    let (point, direction) = (state.transform.local_point(damage.point), state.transform.local_vector(normal));
    let point = data.fragment.bounds().nearest(point);
    let world_point = state.transform.point(point);

    // The striker lodges at first: its momentum pushes the piece, and the energy left over is what damages it.
    let striker_mass = 2.0 * damage.energy / (damage.speed * damage.speed);
    let mass = 1.0 / (1.0 / striker_mass + inverse_mass_at(*host, body, &state, world_point, normal));
    let impulse = mass * damage.speed;
    if state.motion == Motion::Dynamic {
        let spread = data.fragment.mass_properties().transformed(&state.transform);
        host.set_velocity(body, spread.pushed(state.velocity, normal * impulse, world_point))?;
    }
    if store.props[data.prop].def.invulnerable {
        return Ok(DamageReport::default());
    }

    let chunk = data.graph().chunk_at(point) as u32;
    let worn = data.wear.iter().position(|&(worn, _)| worn == chunk).filter(|_| damage.accumulates);
    let energy = damage.energy * mass / striker_mass + worn.map_or(0.0, |at| data.wear.swap_remove(at).1);
    let striker = Striker { energy, speed: damage.speed, radius: damage.radius, young: Material::STEEL.young };
    let collision = Collision { striker: None, point: world_point, normal, mass, speed: damage.speed, impulse };
    let pending = PendingLoad::new(piece, Load::Strike(Strike::by(striker, point, direction)));
    let effects = breaker.break_by(&[&[PendingLoad { collision: Some(collision), ..pending }]], false).swap_remove(0);

    let evaluation = effects.evaluation;
    if let (Ok(data), true) =
        (breaker.owners.store.pieces.get_mut(piece), damage.accumulates && evaluation.exit.is_none())
    {
        // Cracks that part nothing leave the chunk as worn as it was; a dent or a hole has used the energy up.
        let is_punctured = matches!(evaluation.commands[..], [FractureCommand::Puncture(_)]);
        if !effects.gave || data.dent == 0.0 && !is_punctured {
            data.wear.push((chunk, energy));
        }
    }
    let left = (1.0 - evaluation.absorbed / energy).max(0.0);
    let onward = evaluation.exit.filter(|_| left > 0.0).map(|exit| Damage {
        point: state.transform.point(exit.point) + normal * 1e-3,
        energy: damage.energy * left,
        speed: (damage.speed * left.sqrt()).max(Damage::SLOWEST),
        ..*damage
    });
    Ok(DamageReport { gave: effects.gave, onward })
}

/// The piece itself or, if it has broken since the last step, the parts that it is in now.
fn successors(store: &Store, piece: PieceId) -> Result<Vec<PieceId>> {
    let parts_of = |piece: PieceId| {
        store.events.iter().find_map(|event| match event {
            Event::Broke(report) if report.piece == piece && !report.pieces.is_empty() => Some(&report.pieces),
            _ => None,
        })
    };
    let (mut open, mut found) = (vec![piece], Vec::new());
    while let Some(candidate) = open.pop() {
        match store.pieces.contains(candidate) {
            true => found.push(candidate),
            false => open.extend(parts_of(candidate).into_iter().flatten()),
        }
    }
    if found.is_empty() { store.pieces.get(piece).map(|_| found) } else { Ok(found) }
}

/// The one of those that is nearest to a point.
pub(crate) fn successor(store: &Store, host: &dyn RigidHost, piece: PieceId, point: Vec3) -> Result<PieceId> {
    let distance = |&part: &PieceId| {
        let view = store.view(host, part).ok();
        view.map_or(f32::MAX, |view| view.data.fragment.distance_to(view.transform().local_point(point)))
    };
    Ok(successors(store, piece)?.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(piece))
}

/// Returns the pieces that it is in afterwards.
pub(crate) fn cut(breaker: &mut Breaker, piece: PieceId, blade: &Blade) -> Result<Vec<PieceId>> {
    blade.validate()?;
    cut_each(breaker, successors(breaker.owners.store, piece)?, blade);
    let mut parts = successors(breaker.owners.store, piece)?;
    parts.reverse();
    Ok(parts)
}

/// Returns how many pieces it cut.
pub(crate) fn cut_all(breaker: &mut Breaker, blade: &Blade) -> Result<usize> {
    blade.validate()?;
    let Owners { host, store, .. } = &breaker.owners;
    let mut pieces = match blade.bounds() {
        Some(bounds) => store.pieces_in(*host, &bounds),
        None => store.pieces.iter().map(|(piece, _)| piece).collect(),
    };
    pieces.retain(|&piece| blade.groups.meets(store.prop_of(piece).def.groups));
    Ok(cut_each(breaker, pieces, blade))
}

fn cut_each(breaker: &mut Breaker, pieces: Vec<PieceId>, blade: &Blade) -> usize {
    let Owners { host, store, .. } = &breaker.owners;
    let load = |piece: PieceId| {
        let frame = store.frame(*host, piece).filter(|_| !store.prop_of(piece).def.invulnerable)?;
        Some(PendingLoad::new(piece, Load::Blade(blade.seen_from(&frame))))
    };
    let loads = Vec::from_iter(pieces.into_iter().filter_map(load));
    breaker.break_by(&Vec::from_iter(loads.chunks(1)), false).iter().filter(|effects| effects.gave).count()
}

pub(crate) fn shatter(breaker: &mut Breaker, prop: PropId) -> Result<()> {
    let store = &*breaker.owners.store;
    let pieces = store.pieces_of(prop)?.filter(|(_, data)| data.body.is_some());
    let breakable = pieces.filter(|(_, data)| data.fragment.has_bonds() || !data.is_rubble);
    let loads: Vec<_> = breakable.map(|(id, data)| PendingLoad::new(id, Load::Shatter(data.center()))).collect();
    breaker.break_by(&Vec::from_iter(loads.chunks(1)), store.is_swamped());
    Ok(())
}

/// Repeats another world's break. Returns whether the piece was there.
pub(crate) fn follow(breaker: &mut Breaker, prop: PropId, command: &BreakCommand) -> Result<bool> {
    let Owners { host, store, flexing, .. } = &mut breaker.owners;
    let model = &store.props.get(prop)?.model;
    let found = store.pieces_of(prop)?.find(|(_, data)| data.serial == command.serial);
    let Some((piece, data)) = found.filter(|&(piece, _)| store.frame(*host, piece).is_some()) else { return Ok(false) };
    let damaged = replay(&data.fragment, &command.outcome, &model.conditions())?;

    flexing.end(store, *host, piece);
    store.props[prop].next_serial = command.next_serial;
    let Blow { point, energy, cause, direction } = command.blow.unwrap_or_default();
    let source = Source { cause, body: None, direction };
    let parting = Parting { point, energy, source, velocities: command.velocities.clone(), ..Parting::default() };
    if command.blow.is_none() && damaged.islands().count() == 1 {
        breaker.log.push(store, BreakCommand { prop, ..command.clone() });
        parting::weaken(&mut breaker.owners, breaker.queue, piece, damaged, &parting);
    } else {
        breaker.part(piece, damaged, &parting);
    }
    Ok(true)
}
