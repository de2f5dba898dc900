//! The passes over all particles and constraints, eight at a time. A point is a position and an inverse mass.

use super::anchors::Anchors;
use super::tethers::{FAR, TetherBlock, Tethers};
use super::weave::{Edges, Hinges};
use kke_core::Vec3;
use kke_core::glam::Vec4;
use kke_core::simd::{self, LANES, Lanes, Select, Simd, SimdBase, SimdMask, Vec3x8, f32x8};

/// What the air or the water does to eight particles in each substep.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Drift {
    /// Unit vectors across the cloth.
    pub normal: [Lanes; 3],
    /// How far the fluid moves.
    pub flow: [Lanes; 3],
    /// The share of the motion against it that is lost along the cloth, and the further share across.
    pub along: Lanes,
    pub across: Lanes,
    /// The share of gravity that each feels.
    pub weight: Lanes,
}

#[inline(always)]
fn load<S: Simd>(simd: S, points: &[Vec4], at: &[u32; LANES]) -> (Vec3x8<S>, f32x8<S>) {
    let [a, b, c, d, e, f, g, h] = at;
    let row = |at: &u32| points[*at as usize].as_ref();
    let [x, y, z, w] = simd::gather_points(simd, [row(a), row(b), row(c), row(d), row(e), row(f), row(g), row(h)]);
    (Vec3x8::new(x, y, z), w)
}

#[inline(always)]
fn store<S: Simd>(points: &mut [Vec4], at: &[u32; LANES], position: Vec3x8<S>, inverse_mass: f32x8<S>) {
    let rows = simd::spread_points([position.x, position.y, position.z, inverse_mass]);
    for lane in 0..LANES {
        rows[lane].store_array(points[at[lane] as usize].as_mut());
    }
}

const IN_ORDER: [u32; LANES] = [0, 1, 2, 3, 4, 5, 6, 7];

/// Moves each particle on as it last moved, and by `fall` metres for gravity.
#[inline(always)]
pub(super) fn advance<S: Simd>(simd: S, points: &mut [Vec4], last: &mut [Vec4], drifts: &[Drift], fall: Vec3) {
    let blocks = points.as_chunks_mut::<LANES>().0.iter_mut().zip(last.as_chunks_mut::<LANES>().0);
    for ((points, last), drift) in blocks.zip(drifts) {
        let ((position, inverse_mass), (before, _)) = (load(simd, points, &IN_ORDER), load(simd, last, &IN_ORDER));
        *last = *points;
        let travel = position - before + Vec3x8::splat(simd, fall) * drift.weight.load(simd);
        let (against, normal) = (travel - Vec3x8::load(simd, &drift.flow), Vec3x8::load(simd, &drift.normal));
        let drag = against * drift.along.load(simd) + normal * (against.dot(normal) * drift.across.load(simd));
        store(points, &IN_ORDER, position + (travel - drag), inverse_mass);
    }
}

/// Draws each particle back by the mean excess of its tethers, which are `scale` times their length at rest. Each counts
/// by its excess, so that one which is just coming taut changes nothing.
#[inline(always)]
pub(super) fn tether<S: Simd>(simd: S, points: &mut [Vec4], tethers: &Tethers, anchors: &mut Anchors, scale: f32) {
    let (zero, one) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
    let mut far_pulls = [Vec3x8::splat(simd, Vec3::ZERO); FAR];
    for (points, block) in points.as_chunks_mut::<LANES>().0.iter_mut().zip(&tethers.blocks) {
        let TetherBlock { nearest, nearest_lengths, far_lengths } = block;
        let (position, inverse_mass) = load(simd, points, &IN_ORDER);
        let (anchor, share) = load(simd, &anchors.points, nearest);
        let (to_nearest, mut taut) = excess(position - anchor, nearest_lengths.load(simd) * scale, share);
        let (is_nearest_taut, mut to_far) = (taut.simd_gt(zero).to_bitmask(), [Vec3x8::splat(simd, Vec3::ZERO); FAR]);
        for ((to_far, &anchor), lengths) in to_far.iter_mut().zip(&tethers.far).zip(far_lengths) {
            let anchor = anchors.points[anchor as usize];
            let from = position - Vec3x8::splat(simd, anchor.truncate());
            let (pull, beyond) = excess(from, lengths.load(simd) * scale, f32x8::splat(simd, anchor.w));
            (*to_far, taut) = (pull, taut + beyond);
        }
        if !taut.simd_gt(zero).any_true() {
            continue;
        }
        let mean = one / (taut + 1e-12);
        let mass = inverse_mass.simd_gt(zero).select(mean / inverse_mass, zero);
        let mut total = to_nearest;
        for (pull, to_far) in far_pulls.iter_mut().zip(to_far) {
            *pull += to_far * mass;
            total += to_far;
        }
        store(points, &IN_ORDER, position - total * mean, inverse_mass);
        let mut pulls = [Lanes::ZERO; 3];
        (to_nearest * mass).store(&mut pulls);
        for lane in (0..LANES).filter(|lane| is_nearest_taut >> lane & 1 == 1) {
            anchors.pulls[nearest[lane] as usize] += simd::lane_of(&pulls, lane);
        }
    }
    for (&anchor, pull) in tethers.far.iter().zip(far_pulls) {
        anchors.pulls[anchor as usize] += pull.sum();
    }
}

/// How far `from` is beyond `length`, and a share of that part of it times the same.
#[inline(always)]
fn excess<S: Simd>(from: Vec3x8<S>, length: f32x8<S>, share: f32x8<S>) -> (Vec3x8<S>, f32x8<S>) {
    let distance = from.length();
    let beyond = simd::max(distance - length, f32x8::splat(length.simd, 0.0));
    (from * (beyond * beyond * share / (distance + 1e-9)), beyond)
}

/// `rate` is one over the substep's square. An edge that is gathered has at least the compliance `gathered`, in m/N.
#[inline(always)]
pub(super) fn stretch<S: Simd>(simd: S, points: &mut [Vec4], edges: &[Edges], rate: f32, gathered: f32) {
    let (gathered, tiny) = (f32x8::splat(simd, gathered), f32x8::splat(simd, 1e-9));
    for Edges { particles: [first, second], values: [rest, compliance] } in edges {
        let ((a, weight_a), (b, weight_b)) = (load(simd, points, first), load(simd, points, second));
        let (along, rest, compliance) = (b - a, rest.load(simd), compliance.load(simd));
        let length = simd::max(along.length(), tiny);
        let compliance = length.simd_lt(rest).select(simd::max(compliance, gathered), compliance);
        let nudge = along * ((length - rest) / ((weight_a + weight_b + compliance * rate) * length));
        store(points, first, a + nudge * weight_a, weight_a);
        store(points, second, b - nudge * weight_b, weight_b);
    }
}

#[inline(always)]
pub(super) fn bend<S: Simd>(simd: S, points: &mut [Vec4], hinges: &[Hinges], rate: f32) {
    let tiny = f32x8::splat(simd, 1e-9);
    for Hinges { particles, values: [weights @ .., rest, compliance] } in hinges {
        let [a, b, c, d] = particles;
        let corners = [load(simd, points, a), load(simd, points, b), load(simd, points, c), load(simd, points, d)];
        let (mut fold, mut inverse_mass) = (Vec3x8::splat(simd, Vec3::ZERO), compliance.load(simd) * rate);
        for (&(position, own), weight) in corners.iter().zip(weights) {
            fold += (position - corners[0].0) * weight.load(simd);
            inverse_mass += own * weight.load(simd) * weight.load(simd);
        }
        let length = simd::max(fold.length(), tiny);
        let nudge = fold * ((length - rest.load(simd)) / (inverse_mass * length));
        for corner in 0..4 {
            let (position, own) = corners[corner];
            store(points, &particles[corner], position - nudge * (own * weights[corner].load(simd)), own);
        }
    }
}
