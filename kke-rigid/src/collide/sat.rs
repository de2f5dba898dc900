//! The separating axis test between two polytopes, eight axes at a time.
//!
//! Pairs of edges are tested on the Gauss map (Gregorius, *The Separating Axis Test*, GDC 2013). Before that, an
//! edge is dropped if some point of the other polytope lies behind both its faces by more than the best overlap
//! so far: no axis between those two normals can then do better. That leaves about a tenth of the pairs.

use super::convex::{Feature, Separation, nearest_of_edges};
use crate::bounds::Placement;
use kke_core::geometry::Polytope;
use kke_core::simd::{self, LANES, Lanes, Select, Simd, SimdBase, SimdMask, Vec3x8, f32x8};
use kke_core::{SimdLevel, Transform, Vec3, dispatch};

/// How much better, in metres, an axis must be to beat one that gives a steadier contact.
pub(super) const PREFERENCE: f32 = 3e-5;

/// The gap that a pair of edges must have to beat the best face.
#[inline(always)]
pub(super) fn gap_to_beat(of_face: f32) -> f32 {
    of_face + PREFERENCE + 0.01 * of_face.abs()
}

#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    /// For each block of faces, which ones each of two points is in front of.
    in_front: Vec<u16>,
    candidates: [Vec<u16>; 2],
    /// Of the candidates of `a`, each with the edge's direction.
    arcs: Vec<[Vec3; 4]>,
}

/// The best axis, or any that keeps the two `reach` apart throughout `travel`.
pub(super) fn separation(
    level: SimdLevel,
    scratch: &mut Scratch,
    polytopes: [&Polytope<'_>; 2],
    pose: &Transform,
    travel: Vec3,
    reach: f32,
) -> Separation {
    dispatch!(level, simd => search(simd, scratch, polytopes, pose, travel, reach))
}

#[inline(always)]
fn search<S: Simd>(
    simd: S,
    scratch: &mut Scratch,
    [a, b]: [&Polytope<'_>; 2],
    pose: &Transform,
    travel: Vec3,
    reach: f32,
) -> Separation {
    let b_in_a = Placement::new(pose);
    let a_in_b = b_in_a.inverse();
    let stays_apart = |found: &Separation| found.distance + found.normal.dot(travel).min(0.0) >= reach;

    let (face, distance) = best_face(simd, a, b.vertices, &a_in_b);
    let mut of_a =
        Separation { normal: a.planes[face].normal, distance, witness: Vec3::ZERO, feature: Feature::FaceOfA(face) };
    if stays_apart(&of_a) {
        return of_a;
    }
    let (face, distance) = best_face(simd, b, a.vertices, &b_in_a);
    let normal = -b_in_a.vector(b.planes[face].normal);
    let mut of_b = Separation { normal, distance, witness: Vec3::ZERO, feature: Feature::FaceOfB(face) };
    if stays_apart(&of_b) {
        return of_b;
    }
    of_a.witness = b_in_a.point(b.vertices[b.support(a_in_b.vector(-of_a.normal))]);
    let deepest_of_a = a.vertices[a.support(of_b.normal)];
    of_b.witness = deepest_of_a + of_b.normal * of_b.distance;
    let best = if of_b.distance > of_a.distance + PREFERENCE { of_b } else { of_a };

    let floor = best.distance.min(0.0);
    let Scratch { in_front, candidates: [edges_of_a, edges_of_b], arcs } = scratch;
    let edges_of_a = facing_edges(simd, a, [of_a.witness, b_in_a.point(b.center)], floor, in_front, edges_of_a);
    let probes = [a_in_b.point(deepest_of_a), a_in_b.point(a.center)];
    let edges_of_b = facing_edges(simd, b, probes, floor, in_front, edges_of_b);
    let to_beat = gap_to_beat(best.distance);
    arcs.clear();
    arcs.extend(edges_of_a.iter().map(|&edge| arc(a, edge)).map(|[a0, a1, on_a]| [a0, a1, on_a, a0.cross(a1)]));
    let Some(([of_a, of_b], normal)) = best_edges(simd, arcs, b, edges_of_b, &b_in_a, to_beat) else { return best };
    let edges = [usize::from(edges_of_a[of_a]), of_b];
    // Nearly parallel edges give a noisy axis, so its gap is measured afresh.
    let lowest = b_in_a.point(b.vertices[b.support(a_in_b.vector(-normal))]);
    let distance = normal.dot(lowest - a.vertices[a.support(normal)]);
    if distance <= to_beat {
        return best;
    }
    let witness = nearest_of_edges([a, b], edges, pose)[1];
    Separation { normal, distance, witness, feature: Feature::Edges(edges[0], edges[1]) }
}

/// The face that `vertices` are furthest in front of. `place` takes the polytope to their frame.
#[inline(always)]
fn best_face<S: Simd>(simd: S, polytope: &Polytope<'_>, vertices: &[Vec3], place: &Placement) -> (usize, f32) {
    let (mut best, mut best_block) = (f32x8::splat(simd, f32::MIN), f32x8::splat(simd, 0.0));
    for (block, [normals @ .., offsets]) in polytope.blocks.iter().enumerate() {
        let normal = place.vectors(Vec3x8::load(simd, normals));
        let mut lowest = normal.dot(Vec3x8::splat(simd, vertices[0]));
        // In pairs, so that each minimum does not wait for the one before.
        for &[first, second] in vertices.as_rchunks().1 {
            let (first, second) = (normal.dot(Vec3x8::splat(simd, first)), normal.dot(Vec3x8::splat(simd, second)));
            lowest = simd::min(lowest, simd::min(first, second));
        }
        let gap = lowest - offsets.load(simd) - normal.dot(Vec3x8::splat(simd, place.position));
        best_block = gap.simd_gt(best).select(f32x8::splat(simd, block as f32), best_block);
        best = simd::max(gap, best);
    }
    let lane = highest_lane(best);
    ((best_block[lane] as usize * LANES + lane).min(polytope.planes.len() - 1), best[lane])
}

#[inline(always)]
fn highest_lane<S: Simd>(values: f32x8<S>) -> usize {
    values.simd_ge(f32x8::splat(values.simd, simd::highest(values))).to_bitmask().trailing_zeros() as usize % LANES
}

/// The edges for which each probe is above `floor` over at least one of the two faces.
#[inline(always)]
fn facing_edges<'a, S: Simd>(
    simd: S,
    polytope: &Polytope<'_>,
    probes: [Vec3; 2],
    floor: f32,
    in_front: &mut Vec<u16>,
    found: &'a mut Vec<u16>,
) -> &'a [u16] {
    in_front.clear();
    for [normals @ .., offsets] in polytope.blocks {
        let (normal, level) = (Vec3x8::load(simd, normals), offsets.load(simd) + floor);
        let first = normal.dot(Vec3x8::splat(simd, probes[0])).simd_gt(level).to_bitmask();
        let second = normal.dot(Vec3x8::splat(simd, probes[1])).simd_gt(level).to_bitmask();
        in_front.push((first | second << 8) as u16);
    }
    if found.len() < polytope.edges.len() {
        found.resize(polytope.edges.len(), 0);
    }
    let (found, in_front, mut count) = (&mut found[..], &in_front[..], 0);
    for (index, edge) in polytope.edges.iter().enumerate() {
        let seen = |face: u16| in_front[face as usize / LANES] >> (face as usize % LANES);
        found[count] = index as u16;
        count += usize::from((seen(edge.faces[0]) | seen(edge.faces[1])) & 0x101 == 0x101);
    }
    &found[..count]
}

/// An edge as its two faces' normals and one of its ends.
#[inline(always)]
fn arc(polytope: &Polytope<'_>, edge: u16) -> [Vec3; 3] {
    let edge = &polytope.edges[edge as usize];
    let normal = |side: usize| polytope.planes[edge.faces[side] as usize].normal;
    [normal(0), normal(1), polytope.vertices[edge.vertices[0] as usize]]
}

/// The arc of `a` and the edge of `b` whose axis has the widest gap above `to_beat`, and that axis.
#[inline(always)]
fn best_edges<S: Simd>(
    simd: S,
    arcs_of_a: &[[Vec3; 4]],
    b: &Polytope<'_>,
    edges_of_b: &[u16],
    b_in_a: &Placement,
    to_beat: f32,
) -> Option<([usize; 2], Vec3)> {
    // Gaps are compared as signed squares, which saves a root.
    let (mut winner, mut to_beat, zero) = (None, to_beat * to_beat.abs(), f32x8::splat(simd, 0.0));
    for batch in edges_of_b.chunks(LANES) {
        let mut arcs = [[Lanes::ZERO; 3]; 3];
        for (lane, &edge) in batch.iter().enumerate() {
            for (lanes, vector) in arcs.iter_mut().zip(arc(b, edge)) {
                [lanes[0].0[lane], lanes[1].0[lane], lanes[2].0[lane]] = vector.to_array();
            }
        }
        let (b0, b1) = (b_in_a.vectors(Vec3x8::load(simd, &arcs[0])), b_in_a.vectors(Vec3x8::load(simd, &arcs[1])));
        let on_b = b_in_a.vectors(Vec3x8::load(simd, &arcs[2])) + Vec3x8::splat(simd, b_in_a.position);
        let (along_b, out_of_b) = (b0.cross(b1), b0 + b1);
        let shortest = along_b.dot(along_b) * 1e-8;
        let (mut best, mut best_edge) = (f32x8::splat(simd, to_beat), zero);
        let mut number = zero;
        for &[a0, a1, on_a, along_a] in arcs_of_a {
            let (along_a, a0, a1) = (Vec3x8::splat(simd, along_a), Vec3x8::splat(simd, a0), Vec3x8::splat(simd, a1));
            let (side0, side1) = (a0.dot(along_b), a1.dot(along_b));
            let axis = a0 * side1.abs() + a1 * side0.abs();
            let (gap, length_squared) = (axis.dot(on_b - Vec3x8::splat(simd, on_a)), axis.dot(axis));
            let score = gap * gap.abs() / length_squared;
            let arcs_cross = simd::max(simd::max(side0 * side1, b0.dot(along_a) * b1.dot(along_a)), axis.dot(out_of_b))
                .simd_lt(zero);
            let wins = arcs_cross & length_squared.simd_gt(shortest) & score.simd_gt(best);
            best = wins.select(score, best);
            (best_edge, number) = (wins.select(number, best_edge), number + 1.0);
        }
        let lane = highest_lane(best);
        if best[lane] > to_beat {
            to_beat = best[lane];
            winner = Some((best_edge[lane] as usize, batch[lane], along_b.lane(lane)));
        }
    }
    let (edge_of_a, edge_of_b, along_b) = winner?;
    let [a0, a1, ..] = arcs_of_a[edge_of_a];
    let axis = a0 * a1.dot(along_b).abs() + a1 * a0.dot(along_b).abs();
    Some(([edge_of_a, edge_of_b as usize], axis.try_normalize()?))
}
