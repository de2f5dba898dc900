//! Parting a damaged graph into its islands.

use super::damaged::{Damaged, Reshaping};
use super::fragment::Fragment;
use crate::{Blade, BladeShape};
use kke_core::{Hull, Vec3};
use std::sync::Arc;

/// A fragment that fills this share of its hull is convex.
const CONVEX: f32 = 0.98;
const MOST_CORNERS: usize = 48;

/// Chunks that still hang together after a break.
#[derive(Debug)]
#[non_exhaustive]
pub struct Island {
    /// They, in the frame of the fragment that they came from.
    pub fragment: Fragment,
    /// Away from its fresh cracks: of length 1 if they are all on one side, and 0 if they surround it.
    pub way_out: Vec3,
    /// Whether it is what filled a bullet's hole.
    pub is_plug: bool,
}

/// One fragment for each island of `damaged`, which came from `fragment`. Together they have its mass.
pub fn split(fragment: &Fragment, damaged: Damaged) -> Vec<Island> {
    if damaged.islands.count() == 1 && !damaged.is_reshaped() {
        return vec![Island { fragment: fragment.rebonded(damaged.graph), way_out: Vec3::ZERO, is_plug: false }];
    }
    let ways_out = ways_out(&damaged);
    let are_plugs =
        Vec::from_iter(damaged.islands.iter().map(|members| damaged.plugs.contains(&(members[0] as usize))));
    let blade = match damaged.reshapings.last() {
        Some(Reshaping::Slice(blade)) if damaged.islands.count() > 1 => Some(blade),
        _ => None,
    };
    let island = |((graph, way_out), is_plug)| {
        let fragment = Fragment::of_graph(graph);
        let hull = blade.and_then(|blade| one_hull(&fragment, blade));
        Island { fragment: fragment.with_hull(hull), way_out, is_plug }
    };
    damaged.graph.divide(&damaged.islands).into_iter().zip(ways_out).zip(are_plugs).map(island).collect()
}

/// The hull of what a blade has cut off, if it fills that. It slides on the cut, where its chunks' edges would catch.
fn one_hull(fragment: &Fragment, blade: &Blade) -> Option<Arc<Hull>> {
    let (chunks, center) = (fragment.chunks(), fragment.mass_properties().center);
    // However small an opening is, it must stay open.
    if chunks.len() < 2 || matches!(blade.shape, BladeShape::Opening { .. }) && !blade.surrounds(center) {
        return None;
    }
    let corners =
        Vec::from_iter(chunks.iter().flat_map(|chunk| chunk.hulls()).flat_map(|hull| hull.vertices()).copied());
    let volume: f32 = chunks.iter().map(|chunk| chunk.volume()).sum();
    // A hull of a few corners is inside the true one, and rules most things out for far less.
    let filled = |most: usize| Hull::simplified(&corners, most).ok().filter(|hull| volume > CONVEX * hull.volume());
    filled(6).and_then(|_| filled(MOST_CORNERS)).map(Arc::new)
}

/// For each island, the mean of its fresh cracks' normals, turned into the island.
fn ways_out(Damaged { islands, broken_bonds, .. }: &Damaged) -> Vec<Vec3> {
    let mut sums = vec![(Vec3::ZERO, f32::MIN_POSITIVE); islands.count()];
    for bond in broken_bonds {
        let [from, to] = bond.chunks.map(|chunk| islands.labels()[chunk as usize] as usize);
        for (island, inwards) in [(from, -bond.normal), (to, bond.normal)].into_iter().filter(|_| from != to) {
            sums[island].0 += inwards * bond.area;
            sums[island].1 += bond.area;
        }
    }
    sums.into_iter().map(|(sum, area)| sum / area).collect()
}
