//! A block with rounded edges.

use kke_core::{Result, Vec3, check, limits};
use std::collections::BTreeMap;

/// The tangents of 15°, 30° and 45°: each face bends through half of an edge, in equal angles.
const BEND: [f32; 3] = [0.267_949_2, 0.577_350_3, 1.0];

/// A closed surface with shared vertices.
#[derive(Default)]
pub(super) struct RoundedBlock {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

/// With the middle of its base at the origin, and each side cut into `divisions`.
pub(super) fn rounded_block(size: Vec3, divisions: [u32; 3], radius: f32) -> Result<RoundedBlock> {
    let [x, y, z] = divisions.map(|count| u64::from(count) + 2 * BEND.len() as u64);
    check::at_most("triangles", usize::try_from(4 * (x * y + y * z + z * x)).unwrap_or(usize::MAX), limits::TRIANGLES)?;
    let flat = size * 0.5 - radius;
    // For each line of the grid: where it is on the flat core, and how far it leans out from there.
    let lines: [Vec<(f32, f32)>; 3] = [0, 1, 2].map(|axis| {
        let (flat, spacing) = (flat[axis], size[axis] / divisions[axis] as f32);
        // These follow the lattice, so that the surface reaches the bottom of a dent.
        let inner = (1..divisions[axis]).map(|step| step as f32 * spacing - 0.5 * size[axis]);
        let inner = inner.filter(|place| place.abs() < flat - 0.05 * spacing);
        let across = [-flat].into_iter().chain(inner).chain((flat > 0.0).then_some(flat)).map(|place| (place, 0.0));
        BEND.iter().rev().map(|&lean| (-flat, -lean)).chain(across).chain(BEND.map(|lean| (flat, lean))).collect()
    });

    let (mut block, mut known) = (RoundedBlock::default(), BTreeMap::new());
    let mut vertex = |block: &mut RoundedBlock, place: [usize; 3]| {
        *known.entry(place).or_insert_with(|| {
            let [x, y, z] = [0, 1, 2].map(|axis| lines[axis][place[axis]]);
            let normal = Vec3::new(x.1, y.1, z.1).normalize();
            block.normals.push(normal);
            block.positions.push(Vec3::new(x.0, y.0 + 0.5 * size.y, z.0) + normal * radius);
            block.positions.len() as u32 - 1
        })
    };
    for axis in 0..3 {
        let (next, last) = ((axis + 1) % 3, (axis + 2) % 3);
        for (level, u, v) in [(0, last, next), (lines[axis].len() - 1, next, last)] {
            for row in 1..lines[v].len() {
                for column in 1..lines[u].len() {
                    let [a, b, c, d] = [(1, 1), (0, 1), (0, 0), (1, 0)].map(|(back_u, back_v)| {
                        let mut place = [level; 3];
                        (place[u], place[v]) = (column - back_u, row - back_v);
                        vertex(&mut block, place)
                    });
                    block.triangles.extend([[a, b, c], [a, c, d]]);
                }
            }
        }
    }
    Ok(block)
}
