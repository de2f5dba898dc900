//! Picks the triangles of a surface that a shape may touch within a step, so that only those are tested one by one.

use super::convex::{Feature, Separation, TOUCHING};
use super::probe::Probe;
use kke_core::geometry::Facet;
use kke_core::simd::{self, Simd, SimdBase, SimdMask, Vec3x8, f32x8};
use kke_core::{Aabb, Shape, Surface, Vec3};

/// A triangle that has passed.
pub(super) struct Candidate {
    pub index: u32,
    pub facet: Facet,
    /// The best separating plane, if sifting has found it already.
    pub separation: Option<Separation>,
}

pub(super) struct Sieve<'a> {
    pub probe: Probe<'a>,
    /// Around all that the shape may come near, in the surface's frame.
    pub bounds: Aabb,
    pub travel: Vec3,
    pub reach: f32,
}

/// The widest gaps found so far between the shape and each triangle: at the start, and throughout the travel.
struct Gaps<S: Simd> {
    now: f32x8<S>,
    least: f32x8<S>,
    travel: Vec3x8<S>,
    reach: f32x8<S>,
}

impl<S: Simd> Gaps<S> {
    #[inline(always)]
    fn widen(&mut self, axis: Vec3x8<S>, gap: f32x8<S>) {
        self.now = simd::max(gap, self.now);
        self.least = simd::max(gap + simd::min(axis.dot(self.travel), f32x8::splat(gap.simd, 0.0)), self.least);
    }

    /// The lanes that stay out of reach.
    #[inline(always)]
    fn clear(&self) -> u64 {
        self.least.simd_gt(self.reach).to_bitmask()
    }
}

impl Sieve<'_> {
    /// Visits the triangles of a block that may come within reach. Returns how near the others within the bounds are.
    #[inline(always)]
    pub fn sift<S: Simd>(&self, simd: S, surface: &Surface, block: u32, visit: &mut dyn FnMut(Candidate)) -> f32 {
        let (Self { probe, reach, .. }, zero) = (self, f32x8::splat(simd, 0.0));
        let placed = surface.block(simd, block);
        let near = placed.touching(&self.bounds);
        if near == 0 {
            return f32::MAX;
        }
        let (normals, with_area) = placed.normals();
        let near = near & with_area;
        let (triangles, travel) =
            (placed.seen_from(Vec3x8::splat(simd, probe.position)), Vec3x8::splat(simd, self.travel));
        let mut normal = probe.ups(&triangles, normals);
        let mut witness = probe.lowest(normal);
        let mut distance = normal.dot(witness - triangles.0[0]);
        let mut gaps = Gaps { now: zero + f32::MIN, least: zero + f32::MIN, travel, reach: zero + *reach };
        gaps.widen(normal, distance);
        let (mut known, mut on_face) = (0, u64::MAX);
        match probe.round {
            _ if near & !gaps.clear() == 0 => {}
            Some((half, radius)) => {
                let nearest = triangles.nearest_to_segment(normals, half);
                (normal, distance) = (nearest.normal, nearest.distance - radius);
                witness = nearest.point + normal * distance;
                (known, on_face) =
                    (nearest.distance.simd_gt(zero + TOUCHING).to_bitmask(), nearest.is_on_face.to_bitmask());
                gaps.widen(normal, distance);
            }
            None => {
                probe.for_each_face(
                    &triangles,
                    #[inline(always)]
                    |axis, gap| gaps.widen(axis, gap),
                );
                if near & !gaps.clear() != 0 {
                    probe.for_each_edge(
                        &triangles,
                        normals,
                        #[inline(always)]
                        |axis, gap| gaps.widen(axis, gap),
                    );
                }
                // A cylinder collides as a prism, whose lowest point is another.
                if !matches!(probe.shape, Shape::Cylinder { .. }) {
                    known = (triangles.are_under(witness, normals) & distance.simd_gt(zero - TOUCHING)).to_bitmask();
                }
            }
        }
        let clear = gaps.clear();
        for lane in simd::lanes(near & !clear) {
            let (facet, normal) = (placed.facet(normals, lane), normal.lane(lane));
            let face = Feature::FaceOfA(usize::from(normal.dot(facet.normal) < 0.0));
            let separation = (known >> lane & 1 == 1).then_some(Separation {
                normal,
                distance: distance[lane],
                witness: probe.position + witness.lane(lane),
                feature: if on_face >> lane & 1 == 1 { face } else { Feature::Points },
            });
            visit(Candidate { index: surface.triangle_of(block, lane), facet, separation });
        }
        simd::least_of(gaps.now, near & clear).map_or(f32::MAX, |lane| gaps.now[lane])
    }
}
