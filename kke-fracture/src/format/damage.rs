//! Fragments, the loads that wait on them, and the outcomes of breaks.

use super::asset::check_bond;
use crate::bake::{Cut, PatternRevision};
use crate::damage::{
    BondGraph, Charge, ConnectionId, Dent, ExternalBond, Face, Falloff, Fold, Fragment, Hinge, Load, Outcome,
    PatchForce, Region, Reshaping, Strike, Striker,
};
use crate::{Blade, BladeShape, Bore, Breakable, Hit, Puncture};
use kke_core::codec::{each, ensure};
use kke_core::{Hull, Result, Vec3, check, record, schema, stored_handles};
use std::sync::Arc;

stored_handles!(ConnectionId);

schema! {
    struct SavedFragment for fragment: Fragment {
        1: asset: Option<Arc<Breakable>> => fragment.asset();
        2: graph: BondGraph => fragment.graph();
        3: hull: Option<Arc<Hull>> = None => fragment.hull();
    }
    restored by |SavedFragment { asset, graph, hull }| Ok(match asset {
        Some(asset) => Fragment::of_asset(asset, graph),
        None => Fragment::of_graph(graph).with_hull(hull),
    })
}

record!(BondGraph { 1: chunks, 2: bonds, 3: external } where check_graph);
record!(ExternalBond { 1: chunk, 2: connection, 3: face });
record!(Face { 1: centroid, 2: normal, 3: area, 4: spread, 5: strength, 6: fracture_energy });

fn check_graph(graph: &BondGraph) -> Result<()> {
    check::not_empty("chunks", graph.chunks.len())?;
    graph.bonds.iter().try_for_each(|bond| check_bond(bond, graph.chunks.len()))?;
    graph.external.iter().try_for_each(|bond| check::index("chunk", bond.chunk as usize, graph.chunks.len()))
}

record!(enum Load {
    0 => Strike(1: strike),
    1 => Steady(1: forces),
    2 => Blast(1: blast),
    3 => Field { 1: region, 2: stress, 3: releases_anchors },
    4 => Snap { 1: point, 2: normal },
    5 => Shatter(1: point),
    6 => Charge(1: charge),
    7 => Ram { 1: points, 2: direction, 3: depth },
    8 => Blade(1: blade),
});
record!(Strike {
    1: point, 2: direction, 3: striker, 4: forces, 5: is_backed, 6: travel = Vec3::ZERO
} where |strike: &mut Strike| -> Result<()> {
    strike.travel = if strike.travel == Vec3::ZERO { strike.direction } else { strike.travel };
    Ok(())
});
record!(Charge { 1: center, 2: tnt, 3: groups });
record!(Striker { 1: energy, 2: speed, 3: radius, 4: young });
record!(PatchForce { 1: point, 2: normal, 3: force, 4: radius });
record!(Region { 1: transform, 2: half_extents, 3: is_round, 4: falloff });
record!(enum Falloff { 0 => None, 1 => Linear, 2 => Smooth });

schema! {
    struct SavedOutcome for outcome: Outcome {
        1: reshapings: Vec<Reshaping> => outcome.reshapings;
        /// One by one, since a small number then takes one byte.
        2: labels: Vec<u32> => each(|| &outcome.labels);
        3: held: Vec<bool> => outcome.held;
        4: places: Vec<u32> = Vec::new() => outcome.places;
    }
    restored by |SavedOutcome { reshapings, labels, held, places }| {
        check::not_empty("islands", held.len())?;
        labels.iter().try_for_each(|&label| check::index("island", label as usize, held.len()))?;
        ensure(places.is_empty() || places.len() == labels.len(), "each chunk must have one place")?;
        Ok(Outcome { reshapings, labels, places, held })
    }
}

record!(enum Reshaping {
    0 => CutByIndex { 1: chunk, 2: hit },
    1 => DentByStrike { 1: chunk, 2: strike },
    2 => Cut(1: center, 2: cut),
    3 => Dent(1: dent),
    4 => Fold(1: fold),
    5 => Puncture(1: puncture),
    6 => Slice(1: blade),
});
record!(enum Cut {
    0 => Around(1: hit, 2: revision),
    1 => Bore(1: bore),
    2 => Plane { 1: point, 2: normal, 3: seed },
});
record!(Bore { 1: point, 2: direction, 3: radius, 4: corners, 5: seed });
record!(Blade { 1: shape, 2: kerf, 3: speed, 4: groups });
record!(enum BladeShape {
    0 => Plane { 1: point, 2: normal },
    1 => Sweep { 1: from, 2: to },
    2 => Opening { 1: outline, 2: depth },
});
record!(Puncture { 1: point, 2: direction, 3: radius, 4: depth });
record!(Dent { 1: point, 2: direction, 3: depth, 4: flat, 5: slope, 6: reach, 7: is_creased });
record!(Fold { 1: axis, 2: hinges, 3: length, 4: base, 5: stretch });
record!(Hinge { 1: point, 2: rotation });
record!(Hit { 1: point, 2: direction, 3: severity, 4: seed, 5: pieces });
record!(enum PatternRevision { 1 => First });
