//! A blade's cut through a bond graph.

use super::bond_graph::{BondGraph, nearest_chunk};
use super::damaged::{Damaged, Reshaping};
use crate::bake::slicing::{self, Blade, Incision, Interior, Part, Sliced};
use crate::{Bond, Islands};
use kke_core::{Aabb, Result, parallel};

/// Cuts the chunks that the blade enters, and breaks every bond that crosses the cut.
pub(super) fn slice(damaged: &mut Damaged, blade: &Blade, anchors: &[Aabb]) -> Result<()> {
    blade.validate()?;
    let incisions = Incision::all_of(blade);
    if incisions.iter().fold(false, |has_cut, incision| incise(damaged, incision, anchors) | has_cut) {
        damaged.reshapings.push(Reshaping::Slice(blade.clone()));
    }
    Ok(())
}

/// The parts of one old chunk, with their indices in the graph.
struct Family {
    parts: Vec<Part>,
    indices: Vec<u32>,
    is_cut: bool,
}

/// Returns whether a chunk was cut.
fn incise(damaged: &mut Damaged, incision: &Incision, anchors: &[Aabb]) -> bool {
    let graph = &mut damaged.graph;
    let old_bonds = std::mem::take(&mut graph.bonds);
    let families = cut_chunks(graph, incision);
    let mut is_inside = vec![false; graph.chunks.len()];
    for (part, &index) in families.iter().flat_map(|family| family.parts.iter().zip(&family.indices)) {
        is_inside[index as usize] = part.cell == Some(incision.inner_cell());
    }
    for &bond in &old_bonds {
        let [a, b] = bond.chunks.map(|chunk| &families[chunk as usize]);
        if !a.is_cut && !b.is_cut {
            graph.bonds.push(bond);
            continue;
        }
        let in_graph = |bond: Bond| {
            let [first, second] = bond.chunks.map(|part| part as usize);
            Bond { chunks: [a.indices[first], b.indices[second]], ..bond }
        };
        graph.bonds.extend(slicing::inherit(&bond, [&a.parts, &b.parts], incision).into_iter().map(in_graph));
    }
    if incision.interior == Interior::Plug {
        bond_crumbs(graph, &old_bonds, &families, &is_inside);
    }
    let can_be_held = |index: u32| incision.interior == Interior::Half || !is_inside[index as usize];
    for family in families.iter().filter(|family| family.is_cut) {
        hold_again(graph, family, &can_be_held, anchors);
    }

    damaged.break_bonds(|bond| is_inside[bond.chunks[0] as usize] != is_inside[bond.chunks[1] as usize]);
    damaged.broken_external.extend(damaged.graph.external.extract_if(.., |bond| !can_be_held(bond.chunk)));
    if matches!(incision.interior, Interior::Dust(_)) {
        damaged.free_plugs((0..is_inside.len()).filter(|&chunk| is_inside[chunk]).collect());
    }
    families.iter().any(|family| family.is_cut)
}

/// The first part of each chunk takes its place, so that no index changes. The bonds among them are added.
fn cut_chunks(graph: &mut BondGraph, incision: &Incision) -> Vec<Family> {
    let sliced = parallel::map(&graph.chunks, 32, |chunk| slicing::slice(chunk, incision, || chunk.sheet_thickness()));
    let family = |(sliced, index): (Sliced, u32)| match sliced {
        Sliced::Whole { is_inside } => {
            let (chunk, cell) = (graph.chunks[index as usize].clone(), is_inside.then(|| incision.inner_cell()));
            Family { parts: vec![Part { chunk, cell }], indices: vec![index], is_cut: false }
        }
        Sliced::Parts(parts, bonds) => {
            let indices = Vec::from_iter(std::iter::once(index).chain(graph.chunks.len() as u32..).take(parts.len()));
            graph.chunks[index as usize] = parts[0].chunk.clone();
            graph.chunks.extend(parts[1..].iter().map(|part| part.chunk.clone()));
            let in_graph = |bond: Bond| Bond { chunks: bond.chunks.map(|part| indices[part as usize]), ..bond };
            graph.bonds.extend(bonds.into_iter().map(in_graph));
            Family { parts, indices, is_cut: true }
        }
    };
    sliced.into_iter().zip(0..).map(family).collect()
}

/// Bonds the parts on one side of the cut that still share a face, but that no bond has been found to connect.
fn bond_crumbs(graph: &mut BondGraph, old_bonds: &[Bond], families: &[Family], is_inside: &[bool]) {
    let is_on_one_side = |[a, b]: &[u32; 2]| is_inside[*a as usize] == is_inside[*b as usize];
    let islands = Islands::of(graph.chunks.len(), graph.bonds.iter().map(|bond| bond.chunks).filter(is_on_one_side));
    let are_apart = |[a, b]: &[u32; 2]| islands.labels()[*a as usize] != islands.labels()[*b as usize];
    for bond in old_bonds {
        let [first, second] = bond.chunks.map(|chunk| &families[chunk as usize].indices);
        let pairs = first.iter().flat_map(|&a| second.iter().map(move |&b| [a, b]));
        for chunks in pairs.filter(is_on_one_side).filter(are_apart) {
            let shared = slicing::inherit_exactly(bond, chunks.map(|chunk| &*graph.chunks[chunk as usize]));
            graph.bonds.extend(shared.map(|bond| Bond { chunks, ..bond }));
        }
    }
}

/// Hands what held a chunk from outside on to its parts.
fn hold_again(graph: &mut BondGraph, family: &Family, can_be_held: &dyn Fn(u32) -> bool, anchors: &[Aabb]) {
    let (old, heirs) =
        (family.indices[0], Vec::from_iter(family.indices.iter().copied().filter(|&at| can_be_held(at))));
    if heirs.is_empty() {
        return;
    }
    let was_anchored = graph.external.extract_if(.., |bond| bond.chunk == old && bond.is_anchor()).count() > 0;
    let chunks = Vec::from_iter(heirs.iter().map(|&heir| graph.chunks[heir as usize].clone()));
    for bond in graph.external.iter_mut().filter(|bond| bond.chunk == old) {
        bond.chunk = heirs[nearest_chunk(&chunks, bond.face.centroid)];
    }
    let held = graph.external.len();
    graph.anchor(heirs.iter().map(|&heir| heir as usize).filter(|_| was_anchored), anchors);
    // A field anchors chunks with no box. The lowest of their parts cannot be told, so the heaviest stays.
    if was_anchored && graph.external.len() == held && anchors.is_empty() {
        let heaviest = (0..heirs.len()).max_by_key(|&heir| chunks[heir].mass_properties().mass.to_bits());
        graph.anchor_where(|index, _| heaviest.map(|heir| heirs[heir] as usize) == Some(index));
    }
}
