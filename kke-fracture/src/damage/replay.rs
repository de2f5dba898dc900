//! Repeating a break on another copy of a fragment, in this release or a later one.

use super::bond_graph::BondGraph;
use super::conditions::Conditions;
use super::damaged::{Damaged, Reshaping};
use super::fragment::Fragment;
use super::{released_dent, slicing};
use crate::Islands;
use crate::bake::{Cut, PatternRevision};
use kke_core::{Aabb, Error, Result, Vec3};

const UNFIT: Error = Error::Invalid { what: "the command", reason: "it is for a prop of another asset" };

/// A chunk's centre is stored in this many steps along each side of its fragment's bounds.
const STEPS: u32 = 1 << 10;
/// An island whose chunks have moved by more than this many of those steps is another asset's.
const MOST_MOVED: f32 = 64.0;

/// How a break ended: which chunks were cut or dented, and which stayed together. It holds no geometry.
///
/// Cuts name the revision of their crack pattern, and chunks are known by their place as well as by their index. So
/// it gives the same islands after the patterns or the slicer have been improved.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    pub(crate) reshapings: Vec<Reshaping>,
    /// The island of each chunk.
    pub(crate) labels: Vec<u32>,
    /// The centre of each chunk, packed. Format 1 had none.
    pub(crate) places: Vec<u32>,
    /// Whether each island is held.
    pub(crate) held: Vec<bool>,
}

impl Outcome {
    /// That of `damaged`, which came from `fragment`.
    pub fn of(fragment: &Fragment, damaged: &Damaged) -> Self {
        Self::new(fragment, &damaged.graph, damaged.reshapings.clone(), damaged.islands.labels().to_vec())
    }

    /// That of a fragment which stays whole, and is held or free as it is now.
    pub fn unbroken(fragment: &Fragment) -> Self {
        Self::new(fragment, fragment.graph(), Vec::new(), vec![0; fragment.chunks().len()])
    }

    /// How many islands it leaves.
    pub fn island_count(&self) -> usize {
        self.held.len()
    }

    fn new(fragment: &Fragment, graph: &BondGraph, reshapings: Vec<Reshaping>, labels: Vec<u32>) -> Self {
        let mut held = vec![false; labels.iter().max().map_or(0, |&last| last as usize + 1)];
        graph.external.iter().for_each(|bond| held[labels[bond.chunk as usize] as usize] = true);
        Self { reshapings, labels, places: places(graph, &fragment.bounds()), held }
    }

    /// The island of each chunk of `graph`: by index if the chunks are where they were, and else by the nearest.
    fn labels_of(&self, graph: &BondGraph, bounds: &Aabb) -> Result<Vec<u32>> {
        let places = places(graph, bounds);
        if places == self.places || self.places.is_empty() && places.len() == self.labels.len() {
            return Ok(self.labels.clone());
        }
        let label = |place: &u32| {
            let apart = self.places.iter().map(|&other| unpacked(other).distance(unpacked(*place)));
            let (apart, &label) = apart.zip(&self.labels).min_by(|a, b| a.0.total_cmp(&b.0)).ok_or(UNFIT)?;
            if apart <= MOST_MOVED { Ok(label) } else { Err(UNFIT) }
        };
        places.iter().map(label).collect()
    }
}

fn places(graph: &BondGraph, bounds: &Aabb) -> Vec<u32> {
    let scale = (STEPS - 1) as f32 / bounds.size().max_element();
    let centers = graph.chunks.iter().map(|chunk| (chunk.mass_properties().center - bounds.min) * scale);
    centers.map(|at| at.to_array().iter().fold(0, |packed, &along| packed * STEPS + along as u32 % STEPS)).collect()
}

fn unpacked(place: u32) -> Vec3 {
    Vec3::from([place / STEPS / STEPS, place / STEPS, place].map(|along| (along % STEPS) as f32))
}

/// Does to `fragment` what was done to another copy of it, whatever its bonds would bear here.
///
/// The islands come in the order of the outcome's. It refuses an outcome that is of another fragment.
pub fn replay(fragment: &Fragment, outcome: &Outcome, conditions: &Conditions) -> Result<Damaged> {
    let mut damaged = Damaged::new(fragment.graph().clone());
    for reshaping in &outcome.reshapings {
        match *reshaping {
            Reshaping::Cut(center, ref how) => {
                let chunks = damaged.graph.chunks.iter().map(|chunk| chunk.mass_properties().center.distance(center));
                let (nearest, _) = chunks.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).ok_or(UNFIT)?;
                damaged.cut(nearest, how, conditions.anchors);
            }
            Reshaping::Dent(dent) => damaged.dent_by(dent)?,
            Reshaping::Fold(ref fold) => damaged.fold_by(fold.clone())?,
            Reshaping::Puncture(puncture) => damaged.puncture_by(puncture)?,
            Reshaping::Slice(ref blade) => slicing::slice(&mut damaged, blade, conditions.anchors)?,
            Reshaping::CutByIndex { chunk, hit } if chunk < damaged.graph.chunks.len() => {
                damaged.cut(chunk, &Cut::Around(hit, PatternRevision::First), conditions.anchors);
            }
            Reshaping::DentByStrike { chunk, ref strike } if chunk < fragment.chunks().len() => {
                released_dent::strike(&mut damaged, fragment, chunk, strike, conditions);
            }
            Reshaping::CutByIndex { .. } | Reshaping::DentByStrike { .. } => return Err(UNFIT),
        }
    }
    let labels = outcome.labels_of(&damaged.graph, &fragment.bounds())?;
    damaged.islands = Islands::labelled(labels.clone(), outcome.island_count()).ok_or(UNFIT)?;

    let label = |chunk: u32| labels[chunk as usize] as usize;
    damaged.break_bonds(|bond| label(bond.chunks[0]) != label(bond.chunks[1]));
    let Damaged { graph, broken_external, .. } = &mut damaged;
    broken_external.extend(graph.external.extract_if(.., |bond| !outcome.held[label(bond.chunk)]));
    // An island that a field or a structure held there is anchored here.
    let mut lacks_hold = outcome.held.clone();
    graph.external.iter().for_each(|bond| lacks_hold[label(bond.chunk)] = false);
    graph.anchor_where(|index, _| lacks_hold[label(index as u32)]);
    Ok(damaged)
}
