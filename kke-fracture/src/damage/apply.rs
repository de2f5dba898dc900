//! Carrying fracture commands out.

use super::bond_graph::{BondGraph, ExternalBond};
use super::command::FractureCommand;
use super::conditions::Conditions;
use super::damaged::Damaged;
use super::fragment::Fragment;
use super::slicing;
use crate::Hit;
use crate::bake::{Cut, PatternRevision};
use kke_core::{Aabb, Result, Vec3, check};
use std::sync::Arc;

/// A plane cuts the chunks whose middles lie within this share of their own extent from it. The rest go to one side.
const SEVERED: f32 = 0.45;
/// A beam snaps at its clamp, but the crack may lie just inside that. What reaches into an anchor by less than this share of
/// the beam's length then comes out of it.
const SOCKET: f32 = 0.05;

/// Carries out commands on a copy of a fragment's graph: first those that name a bond, and then the rest in order.
///
/// This is where chunks are cut, so it is the costly step. It refuses an index that is out of range.
pub fn apply(fragment: &Fragment, commands: &[FractureCommand], conditions: &Conditions) -> Result<Damaged> {
    let mut damaged = Damaged::new(fragment.graph().clone());
    break_named_bonds(&mut damaged, commands)?;
    // If an earlier command has cut the chunk, the part of it that is meant is the one at the point.
    let find = |damaged: &Damaged, chunk: u32, point: Vec3| -> Result<usize> {
        check::index("chunk", chunk as usize, fragment.chunks().len())?;
        let is_as_it_was = Arc::ptr_eq(&damaged.graph.chunks[chunk as usize], &fragment.chunks()[chunk as usize]);
        Ok(if is_as_it_was { chunk as usize } else { damaged.graph.chunk_at(point) })
    };
    for command in commands {
        match *command {
            FractureCommand::BreakBond(_) | FractureCommand::BreakExternalBond(_) => {}
            FractureCommand::BreakAll => damaged.loosen(&vec![true; damaged.graph.chunks.len()]),
            FractureCommand::KnockOut(point, radius) => knock_out(&mut damaged, point, radius),
            FractureCommand::Cut(chunk, ref hit) => {
                let chunk = find(&damaged, chunk, hit.point)?;
                cut(&mut damaged, chunk, hit, conditions);
            }
            FractureCommand::Punch(chunk, ref hit, radius) => {
                let chunk = find(&damaged, chunk, hit.point)?;
                punch(&mut damaged, chunk, hit, radius, conditions);
            }
            FractureCommand::Bore(ref chunks, bore) => {
                for &chunk in chunks {
                    let chunk = find(&damaged, chunk, bore.point)?;
                    damaged.cut(chunk, &Cut::Bore(bore), conditions.anchors);
                }
                damaged.free_plugs(Vec::new());
            }
            FractureCommand::Sever(point, normal) => sever(&mut damaged, point, normal, conditions)?,
            FractureCommand::Dent(dent) => damaged.dent_by(dent)?,
            FractureCommand::Fold(ref fold) => damaged.fold_by(fold.clone())?,
            FractureCommand::Puncture(puncture) => damaged.puncture_by(puncture)?,
            FractureCommand::Slice(ref blade) => slicing::slice(&mut damaged, blade, conditions.anchors)?,
        }
    }
    damaged.islands = damaged.graph.islands();
    Ok(damaged)
}

fn break_named_bonds(damaged: &mut Damaged, commands: &[FractureCommand]) -> Result<()> {
    let Damaged { graph, broken_bonds, broken_external, work, .. } = damaged;
    let (mut holds, mut external_holds) = (vec![true; graph.bonds.len()], vec![true; graph.external.len()]);
    let breaks = |holds: &mut [bool], index: u32| {
        check::index("bond", index as usize, holds.len()).map(|()| std::mem::take(&mut holds[index as usize]))
    };
    for command in commands {
        match *command {
            FractureCommand::BreakBond(index) if breaks(&mut holds, index)? => {
                let bond = graph.bonds[index as usize];
                *work += bond.area * bond.fracture_energy;
                broken_bonds.push(bond);
            }
            FractureCommand::BreakExternalBond(index) if breaks(&mut external_holds, index)? => {
                let bond = graph.external[index as usize];
                *work += bond.face.toughness();
                broken_external.push(bond);
            }
            _ => {}
        }
    }
    let (mut holds, mut external_holds) = (holds.into_iter(), external_holds.into_iter());
    graph.bonds.retain(|_| holds.next() == Some(true));
    graph.external.retain(|_| external_holds.next() == Some(true));
    Ok(())
}

fn cut(damaged: &mut Damaged, chunk: usize, hit: &Hit, conditions: &Conditions) -> Vec<usize> {
    if !damaged.graph.chunks[chunk].can_recut() {
        return Vec::new();
    }
    damaged.cut(chunk, &Cut::Around(*hit, PatternRevision::NEWEST), conditions.anchors)
}

fn punch(damaged: &mut Damaged, chunk: usize, hit: &Hit, radius: f32, conditions: &Conditions) {
    // Cracked glass stays together only where a frame holds it.
    let falls_apart = damaged.graph.chunks[chunk].fracture_model().is_cut_at_the_hit && !damaged.graph.holds(chunk);
    let parts = cut(damaged, chunk, hit, conditions);
    let mut loose = vec![false; damaged.graph.chunks.len()];
    for part in parts {
        loose[part] = falls_apart || damaged.graph.chunks[part].mass_properties().center.distance(hit.point) < radius;
    }
    loose[damaged.graph.chunk_at(hit.point)] = true;
    damaged.loosen(&loose);
}

fn knock_out(damaged: &mut Damaged, point: Vec3, radius: f32) {
    let mut loose =
        Vec::from_iter(damaged.graph.chunks.iter().map(|chunk| radius > 0.0 && chunk.distance_to(point) < radius));
    loose[damaged.graph.chunk_at(point)] = true;
    damaged.loosen(&loose);
}

fn sever(damaged: &mut Damaged, point: Vec3, normal: Vec3, conditions: &Conditions) -> Result<()> {
    check::point("a crack's point", point)?;
    let normal = check::direction("a crack's normal", normal)?;
    for index in 0..damaged.graph.chunks.len() {
        let bounds = damaged.graph.chunks[index].bounds();
        if (bounds.center() - point).dot(normal).abs() < SEVERED * bounds.size().dot(normal.abs()) {
            damaged.cut(index, &Cut::Plane { point, normal, seed: conditions.seed }, conditions.anchors);
        }
    }
    let chunks = damaged.graph.chunks.iter();
    let sides: Vec<bool> = chunks.map(|chunk| (chunk.mass_properties().center - point).dot(normal) > 0.0).collect();
    damaged.break_bonds(|bond| sides[bond.chunks[0] as usize] != sides[bond.chunks[1] as usize]);

    let Damaged { graph: BondGraph { chunks, external, .. }, broken_external, .. } = damaged;
    let length = chunks.iter().fold(Aabb::EMPTY, |all, chunk| all.union(&chunk.bounds())).size().dot(normal.abs());
    let is_pulled_out = |bond: &mut ExternalBond| {
        let outwards = if sides[bond.chunk as usize] { normal } else { -normal };
        let mut holding =
            conditions.anchors.iter().filter(|anchor| anchor.overlaps(&chunks[bond.chunk as usize].bounds()));
        let is_behind = |anchor: &Aabb| {
            let center = (anchor.center() - point).dot(outwards);
            center < 0.0 && center + 0.5 * anchor.size().dot(normal.abs()) < SOCKET * length
        };
        bond.is_anchor() && holding.clone().next().is_some() && holding.all(is_behind)
    };
    broken_external.extend(external.extract_if(.., is_pulled_out));
    Ok(())
}
