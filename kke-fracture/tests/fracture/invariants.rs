//! What must hold for every baked prop, measured by brute force.

use kke_core::glam::DVec3;
use kke_core::{Hull, TriMesh, Vec3};
use kke_fracture::{Bond, Breakable, Chunk, Islands};
use std::collections::BTreeMap;
use std::sync::Arc;

pub fn volume(mesh: &TriMesh) -> f64 {
    let origin = mesh.positions()[0].as_dvec3();
    let corners = mesh.corners().map(|corners| corners.map(|corner| corner.as_dvec3() - origin));
    corners.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

/// The area of the triangles whose slot passes the test.
pub fn area(mesh: &TriMesh, is_counted: impl Fn(u32) -> bool) -> f64 {
    let counted = mesh.corners().enumerate().filter(|(index, _)| is_counted(mesh.slot(*index)));
    counted.map(|(_, corners)| corners.map(DVec3::from)).map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum()
}

/// Whether every edge is run along as often one way as the other.
pub fn is_closed(mesh: &TriMesh) -> bool {
    let mut balance = BTreeMap::new();
    for corners in mesh.corners().map(|corners| corners.map(|corner| corner.to_array().map(f32::to_bits))) {
        for side in 0..3 {
            let (from, to) = (corners[side], corners[(side + 1) % 3]);
            *balance.entry((from.min(to), from.max(to))).or_insert(0) += from.cmp(&to) as i32;
        }
    }
    balance.values().all(|&sum| sum == 0)
}

/// Whether two hulls overlap by more than `depth` along every face normal and every pair of edges.
fn overlap_by(a: &Hull, b: &Hull, depth: f32) -> bool {
    let span = |hull: &Hull, axis: Vec3| {
        let heights = hull.vertices().iter().map(|vertex| vertex.dot(axis));
        heights.fold((f32::MAX, f32::MIN), |(low, high), height| (low.min(height), high.max(height)))
    };
    let overlaps = |axis: Vec3| (span(a, axis).1 - span(b, axis).0).min(span(b, axis).1 - span(a, axis).0) > depth;
    let edges = |hull: &Hull| -> Vec<Vec3> {
        let sides = hull.triangles().flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]).filter(|[from, to]| from < to);
        sides.map(|[from, to]| hull.vertices()[to as usize] - hull.vertices()[from as usize]).collect()
    };
    let by_edges = || {
        let others = edges(b);
        edges(a).iter().all(|own| others.iter().filter_map(|&other| own.cross(other).try_normalize()).all(overlaps))
    };
    a.bounds().overlaps(&b.bounds())
        && a.planes().iter().chain(b.planes()).all(|plane| overlaps(plane.normal))
        && by_edges()
}

/// Whether the hulls of two chunks overlap by more than a millimetre.
pub fn collide(first: &Chunk, second: &Chunk) -> bool {
    first.hulls().iter().any(|a| second.hulls().iter().any(|b| overlap_by(a, b, 1e-3)))
}

/// Closed pieces that weigh `mass` kg, hang together and would not push each other apart.
pub fn check_pieces(chunks: &[Arc<Chunk>], bonds: &[Bond], mass: f32) -> Result<(), String> {
    let ensure = |holds: bool, fault: &dyn Fn() -> String| if holds { Ok(()) } else { Err(fault()) };
    for (index, chunk) in chunks.iter().enumerate() {
        ensure(is_closed(chunk.mesh()), &|| format!("chunk {index} is open"))?;
        ensure(chunk.mass_properties().validate().is_ok() && chunk.thickness() > 0.0, &|| {
            format!("chunk {index} has no mass")
        })?;
        ensure(!chunk.hulls().is_empty(), &|| format!("chunk {index} has no hull"))?;
        for (other, neighbour) in chunks[..index].iter().enumerate() {
            ensure(!collide(chunk, neighbour), &|| format!("the hulls of chunks {other} and {index} overlap"))?;
        }
    }
    let sum: f32 = chunks.iter().map(|chunk| chunk.mass_properties().mass).sum();
    ensure((sum / mass - 1.0).abs() < 1e-3, &|| format!("the pieces weigh {sum} kg, not {mass} kg"))?;
    for bond in bonds {
        let is_sound = bond.area > 0.0 && bond.strength > 0.0 && bond.normal.is_normalized() && bond.spread.is_finite();
        ensure(is_sound && bond.chunks[0] < bond.chunks[1], &|| format!("{bond:?} makes no sense"))?;
    }
    ensure(bonds.is_sorted_by(|a, b| a.chunks < b.chunks), &|| "a pair has two bonds".to_owned())?;
    let islands = Islands::default().find(chunks.len(), bonds.iter().map(|bond| bond.chunks));
    ensure(islands == 1, &|| format!("the bonds leave {islands} islands"))
}

pub fn check(prop: &Breakable) -> Result<(), String> {
    check_pieces(prop.chunks(), prop.bonds(), prop.mass_properties().mass)
}
