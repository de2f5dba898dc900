//! Impacts.

use super::evaluation::{Evaluation, Exit};
use super::propagation::propagate;
use super::{metal, perforation};
use crate::damage::grading::{GradedNetwork, MOST_BONDS_STRUCK};
use crate::damage::stress::{Impact, Slab, Spring, Striker};
use crate::damage::{Conditions, FractureCommand, Fragment, Strike, load};
use crate::{Chunk, Hit};
use kke_core::Vec3;

/// How often the stress is solved again as cracks run.
const ROUNDS: usize = 3;
/// An uncut prop that a strike takes to this share of its local strength is checked as a whole too.
const CLOSE_CALL: f32 = 0.3;
/// A board that a blunt strike leaves under this utilization is not splintered under it either.
const SPLINTERING: f32 = 0.7;
/// An anchored chunk is torn out by a striker that is this many times as heavy, and has this many times the energy.
const OVERWHELMING: f32 = 3.0;
/// How far an anchor slips before it lets go, in metres.
const ANCHOR_SLIP: f32 = 0.01;

pub(super) fn evaluate(fragment: &Fragment, strike: &Strike, conditions: &Conditions) -> Evaluation {
    let chunk = &fragment.chunks()[fragment.graph().chunk_at(strike.point)];
    match perforation::evaluate(fragment, strike, conditions.seed) {
        Some(hole) if !hole.commands.is_empty() || chunk.grain().is_some() => hole,
        // What has no hole cut in it is dented or shattered, though by no more than it takes from the bullet.
        Some(through) => {
            let energy = if chunk.is_ductile() { through.absorbed } else { strike.striker.energy };
            Evaluation { commands: on_the_whole(fragment, &strike.with_energy(energy), conditions).commands, ..through }
        }
        // It lodges between the fibres.
        None if perforation::is_projectile(strike) && chunk.grain().is_some() => Evaluation::holds(0.0),
        None => {
            let Striker { energy, speed, .. } = strike.striker;
            let damped = fragment.damped(energy, speed);
            if energy <= damped {
                return Evaluation::holds(0.0);
            }
            let evaluation = on_the_whole(fragment, &strike.with_energy(energy - damped), conditions);
            // A bullet that cannot pierce a wall may still knock a piece out of it, and is spent in that.
            if perforation::is_projectile(strike) && strike.travel.dot(strike.direction) >= perforation::RICOCHET {
                return Evaluation { absorbed: energy, exit: None, ..evaluation };
            }
            Evaluation { absorbed: evaluation.absorbed + damped, ..evaluation }
        }
    }
}

/// A strike that the fragment has time to answer by bending.
fn on_the_whole(fragment: &Fragment, strike: &Strike, conditions: &Conditions) -> Evaluation {
    let (index, energy) = (fragment.graph().chunk_at(strike.point), strike.striker.energy);
    let evaluation = if fragment.chunks()[index].is_ductile() {
        let (of_metal, force) = metal::strike(fragment, strike, conditions);
        // Bolted parts come off at the force that the metal puts up. One that is struck itself then takes no more.
        let (bolts, _) = in_bonds(fragment, index, strike, force);
        let is_body = fragment.chunks()[index].mass_properties().mass > 0.5 * fragment.mass_properties().mass;
        match (bolts.commands.is_empty(), is_body) {
            (true, _) => of_metal,
            (false, true) => of_metal.and(bolts),
            (false, false) => with_losses(fragment, index, strike, bolts),
        }
    } else if let Some(plug) = perforation::punch_plug(fragment, strike, conditions.seed) {
        // The wall cracks by what it takes from the striker, and no more.
        let (cracks, _) = in_bonds(fragment, index, &strike.with_energy(plug.absorbed), f32::INFINITY);
        Evaluation { absorbed: plug.absorbed, ..plug.and(cracks) }
    } else {
        with_losses(fragment, index, strike, brittle(fragment, index, strike, conditions))
    };
    let lets_go = |command: &FractureCommand| {
        matches!(command, FractureCommand::Sever(..) | FractureCommand::BreakExternalBond(_))
    };
    let evaluation = match tear_out(fragment, strike) {
        Some(torn) if fragment.chunks()[index].is_ductile() && !evaluation.commands.iter().any(lets_go) => torn,
        Some(torn) if !fragment.chunks()[index].is_ductile() => {
            // It can store no more than its anchor bears.
            Evaluation { absorbed: evaluation.absorbed.min(torn.absorbed), ..evaluation }.and(torn)
        }
        _ => evaluation,
    };
    Evaluation { point: strike.point, absorbed: evaluation.absorbed.min(energy), ..evaluation }
}

fn brittle(fragment: &Fragment, index: usize, strike: &Strike, conditions: &Conditions) -> Evaluation {
    let (chunk, slab) = (&fragment.chunks()[index], fragment.graph().slab(index));
    let (evaluation, impact) = match as_board(fragment, &slab, strike, conditions) {
        Some((board, _)) if board.utilization < SPLINTERING && strike.striker.radius > slab.thickness => return board,
        Some((board, impact)) if board.commands.is_empty() => (board, impact),
        board => {
            let (bonds, impact) = in_bonds(fragment, index, strike, f32::INFINITY);
            (bonds.and(board.map(|(board, _)| board).unwrap_or_default()), impact)
        }
    };
    let left = strike.striker.energy - evaluation.absorbed;
    let Some(severity) = severity(fragment, index, strike, &impact, left, conditions) else { return evaluation };

    let fineness = if impact.chips { severity } else { severity.min(slab.model.finest_cut) };
    let hit = Hit::new(strike.point, strike.direction).with_severity(fineness).with_seed(conditions.seed);
    let mut punched =
        Evaluation::of(vec![FractureCommand::Punch(index as u32, hit, impact.hole_radius)], severity, strike.point);
    punched.absorbed = 3.0 * slab.one_crack();
    if chunk.is_plate() && !impact.chips {
        // Whatever the shards are, the striker's way is cleared.
        punched
            .commands
            .push(FractureCommand::KnockOut(strike.point, 1.2 * strike.striker.radius.min(impact.hole_radius)));
        punched.exit = Some(Exit { point: strike.point + strike.direction * slab.thickness, is_perforation: false });
    }
    evaluation.and(punched)
}

/// The cracks that run through the bonds under a force of at most `limit` newtons, and the impact before they do.
fn in_bonds(fragment: &Fragment, index: usize, strike: &Strike, limit: f32) -> (Evaluation, Impact) {
    let (graph, slab, mut on_intact) = (fragment.graph(), fragment.graph().slab(index), None);
    let network = GradedNetwork::around(fragment, strike.point, MOST_BONDS_STRUCK);
    let evaluation = network.map_or(Evaluation::holds(0.0), |network| {
        propagate(
            fragment,
            &network,
            &network.loads(&strike.forces, Vec3::ZERO),
            ROUNDS,
            strike.striker.energy,
            |compliance| {
                let impact = Impact::new(&strike.striker, &slab, compliance);
                on_intact.get_or_insert(impact);
                let force = impact.force.min(limit) * notch_factor(&graph.chunks[index], &slab, &impact);
                move |spring: &Spring| force * impact.fade(spring.face.centroid.distance(strike.point))
            },
        )
    });
    (evaluation, on_intact.unwrap_or_else(|| Impact::new(&strike.striker, &slab, 0.0)))
}

/// A single board by its sections, since the bonds between its splinters are far weaker than it is along its grain.
fn as_board(
    fragment: &Fragment,
    slab: &Slab,
    strike: &Strike,
    conditions: &Conditions,
) -> Option<(Evaluation, Impact)> {
    let beam = fragment.is_board().then(|| fragment.long_beam(conditions.anchors))??;
    let forces = load::bear_directly(&strike.forces, fragment.graph());
    let worst = beam.bend(load::on_beam(&forces, Vec3::ZERO, fragment.graph(), &beam));
    let impact = Impact::new(&strike.striker, slab, worst.compliance);
    let utilization = worst.utilization * impact.force * impact.fade(worst.point.distance(strike.point));
    let snap = (utilization > 1.0).then_some(FractureCommand::Sever(worst.point, beam.axis()));
    Some((Evaluation::of(Vec::from_iter(snap), utilization, worst.point), impact))
}

/// Adds to the work of the cracks what the fragment had stored when it gave, and what is wasted in setting it going.
fn with_losses(fragment: &Fragment, index: usize, strike: &Strike, evaluation: Evaluation) -> Evaluation {
    let Striker { energy, speed, .. } = strike.striker;
    let stored = energy / (evaluation.utilization * evaluation.utilization).max(1.0);
    let in_motion = energy.min(0.5 * fragment.mass_properties().mass * speed * speed);
    let wasted = fragment.chunks()[index].fracture_model().wasted_share * in_motion;
    Evaluation { absorbed: evaluation.absorbed + stored + wasted, ..evaluation }
}

/// Releases the anchored chunks in the way of a striker that overwhelms them. A stump must not stop a car.
fn tear_out(fragment: &Fragment, strike: &Strike) -> Option<Evaluation> {
    let (graph, Striker { energy, speed, radius, .. }) = (fragment.graph(), strike.striker);
    let reach = 1.5 * radius.max(strike.patch_radius());
    let is_in_the_way =
        |chunk: &Chunk| chunk.bounds().size().max_element() < 4.0 * reach && chunk.distance_to(strike.point) < reach;
    let anchors = graph.external.iter().zip(0..).filter(|(bond, _)| bond.is_anchor());
    let anchors: Vec<_> = anchors.filter(|(bond, _)| is_in_the_way(&graph.chunks[bond.chunk as usize])).collect();
    let struck = graph.chunk_at(strike.point) as u32;
    anchors.iter().find(|(bond, _)| bond.chunk == struck)?;

    let chunks = || anchors.iter().map(|(bond, _)| bond.chunk as usize);
    let mass: f32 = chunks().map(|chunk| graph.chunks[chunk].mass_properties().mass).sum();
    let work: f32 = chunks().map(|chunk| graph.slab(chunk).shearing_force() * ANCHOR_SLIP).sum();
    let commands = anchors.iter().map(|&(_, index)| FractureCommand::BreakExternalBond(index));
    let commands = commands
        .chain((!graph.chunks[struck as usize].is_ductile()).then_some(FractureCommand::KnockOut(strike.point, 0.0)));
    (2.0 * energy / (speed * speed) > OVERWHELMING * mass && energy > OVERWHELMING * work)
        .then(|| Evaluation { absorbed: work, ..Evaluation::of(commands.collect(), energy / work, strike.point) })
}

/// How much more a pierced wall feels of a strike: the hole is a crack, and lowers its strength to Griffith's stress.
fn notch_factor(chunk: &Chunk, slab: &Slab, impact: &Impact) -> f32 {
    if impact.severity <= 1.0 || impact.chips || !chunk.is_plate() {
        return 1.0;
    }
    let material = slab.material;
    let griffith = (material.young * material.fracture_energy / (std::f32::consts::PI * slab.length)).sqrt();
    (material.strength / griffith).clamp(1.0, slab.model.notch_sensitivity)
}

/// How far a strike overloads the chunk under it, if it breaks it. `energy` is what the bonds have left of it.
fn severity(
    fragment: &Fragment,
    index: usize,
    strike: &Strike,
    impact: &Impact,
    energy: f32,
    conditions: &Conditions,
) -> Option<f32> {
    let (chunk, slab, is_intact) =
        (&fragment.chunks()[index], fragment.graph().slab(index), fragment.asset().is_some());
    // A chip, or a hole in a pane, leaves most of the chunk as it was, and costs only its cracks.
    let is_local = impact.chips || slab.model.is_cut_at_the_hit && (is_intact || fragment.graph().is_held());
    let in_bulk = if is_local { 0.0 } else { slab.breaking_energy(is_intact) * chunk.mass_properties().mass };
    if !chunk.can_recut() || energy < slab.one_crack().max(in_bulk) {
        return None;
    }
    let continuum =
        conditions.continuum.filter(|_| fragment.is_uncut() && (CLOSE_CALL..=1.0).contains(&impact.severity));
    let as_a_whole = continuum.and_then(|continuum| continuum.under_strike(strike, chunk));
    let severity = as_a_whole.map_or(impact.severity, |peak| peak.tension / slab.material.strength);
    (severity > 1.0).then_some(severity)
}
