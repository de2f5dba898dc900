//! A baked asset. All of it is logical state: a later release may bake the same model otherwise.

use super::v1;
use crate::asset::{Paint, PastDent, PlasticHistory, Substance, Swatch, fingerprint};
use crate::geometry::Plane;
use crate::{Bond, Breakable, Cells, Chunk, Kind, Pattern, PieceCollider};
use kke_core::codec::ensure;
use kke_core::format::Identified;
use kke_core::{AssetId, Result, Shape, Stored, check, record};

impl Stored for Breakable {
    const TAG: [u8; 4] = *b"BRKB";
    type Format1 = v1::Breakable;
}

impl Identified for Breakable {
    type Format1 = v1::Breakable;

    fn identify(&self) -> AssetId {
        self.id
    }
}

record!(Breakable {
    1: mesh, 2: collider, 3: mass, 4: bounds, 5: kind, 6: chunks, 7: bonds, 8: tets, 9: tet_fill, 10: is_anchored,
    11: up, 12: interior_slot, 13: id = NO_ID
} where restore);
record!(Chunk {
    1: mesh, 2: hulls, 3: mass, 4: volume, 5: bounds, 6: thickness, 7: is_plate, 8: cluster, 9: is_whole,
    10: substance, 11: point_of_vertex, 12: shell_starts, 13: crack_planes, 20: plastic = PlasticHistory::default(),
    21: notch = None
} where check_chunk);
record!(PlasticHistory { 1: dents, 2: rotation });
record!(PastDent { 1: bottom, 2: direction, 3: depth, 4: radius });
record!(Bond { 1: chunks, 2: area, 3: centroid, 4: normal, 5: spread, 6: strength, 7: fracture_energy });
record!(Substance {
    1: kind, 2: material, 3: pattern, 4: axis, 5: paint, 6: interior_slot, 7: piece_collider, 8: prop_size
} where check_substance);
record!(Paint {
    1: color,
    2: opacity,
    3: mottle,
    4: center,
    5: uv,
    6: uv_per_metre,
    7: is_tiled,
    8: swatches = Vec::new()
});
record!(Swatch { 1: position, 2: color, 3: uv });
record!(Plane { 1: normal, 2: offset });
record!(Cells {
    1: size, 2: stretch, 3: roughness, 4: has_grain, 5: cluster_size, 6: cluster_strength
} where Self::validate);
record!(enum Kind { 0 => Wood, 1 => Stone, 2 => Glass, 3 => Ceramic, 4 => Metal });
record!(enum Pattern { 0 => Cells(1: cells), 1 => Radial, 2 => Uncut });
record!(enum PieceCollider { 0 => Hull, 1 => Box, 2 => Sphere, 3 => None });

/// Format 1 held none.
const NO_ID: AssetId = AssetId::from_bits(0);

fn restore(breakable: &mut Breakable) -> Result<()> {
    if breakable.id == NO_ID {
        breakable.id = fingerprint(&breakable.chunks, &breakable.bonds);
    }
    check_breakable(breakable)
}

fn check_breakable(breakable: &Breakable) -> Result<()> {
    check::not_empty("the list of chunks", breakable.chunks.len())?;
    breakable.bonds.iter().try_for_each(|bond| check_bond(bond, breakable.chunks.len()))?;
    breakable.mass.validate()?;
    breakable.collider.validate()?;
    ensure(matches!(breakable.collider, Shape::Hull(_) | Shape::Compound(_)), "a prop must collide as hulls")?;
    check::points("a prop's bounds", &[breakable.bounds.min, breakable.bounds.max])?;
    check::direction("a prop's up", breakable.up)?;
    check::length("tet fill", breakable.tet_fill.len(), breakable.tets.tets().len())?;
    breakable.tet_fill.iter().try_for_each(|&fill| check::positive("tet fill", fill))
}

fn check_chunk(chunk: &Chunk) -> Result<()> {
    check::not_empty("a chunk's list of hulls", chunk.hulls.len())?;
    check::positive("a chunk's mass", chunk.mass.mass)?;
    check::positive("a chunk's volume", chunk.volume)?;
    check::positive("a chunk's thickness", chunk.thickness)?;
    check::points("a chunk's bounds", &[chunk.bounds.min, chunk.bounds.max, chunk.mass.center])?;
    ensure(chunk.mass.inertia.is_finite(), "a chunk's inertia must be finite")?;
    let vertices = chunk.mesh.positions().len();
    check::length("a chunk's points", chunk.point_of_vertex.len(), vertices)?;
    // Cutting leaves gaps in the numbers, but none so wide that a table of them would fill the memory.
    let highest = chunk.point_of_vertex.iter().fold(0, |highest, &point| point.max(highest));
    check::index("point", highest as usize, 16 * vertices + 1024)?;
    ensure(
        chunk.crack_planes.iter().chain(&chunk.notch).all(|wall| wall.normal.is_finite() && wall.offset.is_finite()),
        "a crack must be finite",
    )
}

pub(super) fn check_bond(bond: &Bond, chunks: usize) -> Result<()> {
    bond.chunks.iter().try_for_each(|&chunk| check::index("chunk", chunk as usize, chunks))?;
    check::non_negative("a bond's area", bond.area)?;
    check::points("a bond's face", &[bond.centroid, bond.normal])?;
    ensure(bond.chunks[0] != bond.chunks[1] && bond.spread.is_finite(), "a bond must be a face between two chunks")
}

fn check_substance(substance: &Substance) -> Result<()> {
    check::positive("a prop's size", substance.prop_size as f32)?;
    ensure(substance.axis.is_normalized() && substance.interior_slot < u32::MAX, "a part must have an axis and a slot")
}
