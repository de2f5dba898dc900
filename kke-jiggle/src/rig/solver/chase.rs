//! The fixed step: points coast, and are then blended and clamped towards the animation.

use super::Solver;
use super::state::{Particle, Probe};
use super::timing::STEP;
use crate::rig::layout::{Point, Response};
use crate::wide::{Registers, TINY, VectorOps, clamp};
use kke_core::simd::{Select, Simd, SimdBase, SimdMask, Vec3x8, f32x8, mask32x8, max, min};

/// Gravity and the air take this many steps to reach full strength after a reset.
const WARMING_STEPS: f32 = 32.0;
/// Softening fades out at this share of a bone's length from the pose.
const SOFT_REACH: f32 = 0.35;

/// What the world does to a point in one step.
#[derive(Clone, Copy)]
struct Weather<S: Simd> {
    fall: Vec3x8<S>,
    wind: Vec3x8<S>,
    strength: f32x8<S>,
}

impl<S: Simd> Solver<'_, S> {
    /// Sets the probes to a step that ends `ago` seconds before the frame does.
    #[inline(always)]
    pub(super) fn begin_step(&mut self, ago: f32) {
        for at in 0..self.group.tracks.len() {
            let target = self.track_at(at, ago);
            let probe = &mut self.scratch.probes[at];
            target.store(&mut probe.target);
            probe.target_before = self.group.tracks[at].at_step;
        }
        for (probe, particle) in self.scratch.probes.iter_mut().zip(&self.group.particles) {
            (probe.offset, probe.offset_before, probe.strain) = (particle.offset, particle.offset, particle.strain);
            probe.recoil = Default::default();
        }
    }

    #[inline(always)]
    pub(super) fn chase_targets(&mut self) {
        let (simd, weather) = (self.simd, self.weather());
        let (probes, particles) = (&mut self.scratch.probes, &self.group.particles);
        for (at, point) in self.layout.points.iter().enumerate() {
            let Some(parent_at) = point.parent else { continue };
            let (probe, parent) = (&probes[at], &probes[parent_at]);
            let span = simd.vectors(&probe.target) - simd.vectors(&parent.target);
            let length = span.length();
            let (before, parent_offset) = (simd.vectors(&probe.offset_before), simd.vectors(&parent.offset));

            let coasted = weather.coast(&point.response, &particles[at], probe);
            let swung = (coasted - before) - (parent_offset - simd.vectors(&parent.offset_before));
            let bone = span + pull_back(&point.response, coasted - parent_offset, swung, length * SOFT_REACH);
            let reached = max(bone.length(), simd.all(TINY));
            let strain = (reached - length) / max(length, simd.all(TINY)) * point.stretch_kept;
            let strain = clamp(strain, 1.0 / point.max_stretch - 1.0, point.max_stretch - 1.0);
            let allowed = length + length * strain;
            let offset = parent_offset + (limit_swing(point, bone * (allowed / reached), allowed, span, length) - span);

            let recoil = simd.vectors(&parent.recoil) + (coasted - offset) * point.recoil;
            recoil.store(&mut probes[parent_at].recoil);
            offset.store(&mut probes[at].offset);
            probes[at].strain.store(strain);
        }
        let (first, growth) = (self.layout.points.len(), self.group.body.growth.load(simd));
        for ((zone, probe), particle) in self.layout.zones.iter().zip(&mut probes[first..]).zip(&particles[first..]) {
            let (coasted, reach) = (weather.coast(&zone.response, particle, probe), growth * zone.max_offset);
            let offset = pull_back(&zone.response, coasted, coasted - simd.vectors(&probe.offset_before), reach);
            offset.with_length(min(offset.length(), reach)).store(&mut probe.offset);
        }
    }

    #[inline(always)]
    fn weather(&self) -> Weather<S> {
        let (simd, [gravity, wind]) = (self.simd, &self.scratch.setting.weather);
        let warmth = self.group.body.warmth.load(simd);
        let strength = warmth * warmth * (simd.all(3.0) - warmth * 2.0);
        let fall = simd.vectors(gravity) * (self.metre() * strength * (STEP * STEP));
        Weather { fall, wind: simd.vectors(wind) * STEP, strength }
    }

    /// Draws tied points together where they are further apart than animated.
    #[inline(always)]
    pub(super) fn pull_links(&mut self) {
        let (simd, probes) = (self.simd, &mut self.scratch.probes);
        for link in &self.layout.links {
            let [a, b] = link.points;
            let (first, second) = (simd.vectors(&probes[a].offset), simd.vectors(&probes[b].offset));
            let animated = simd.vectors(&probes[b].target) - simd.vectors(&probes[a].target);
            let gap = animated + (second - first);
            let pull = gap.with_length(max(gap.length() - animated.length(), simd.all(0.0)) * (0.5 * link.stiffness));
            (first + pull).store(&mut probes[a].offset);
            (second - pull).store(&mut probes[b].offset);
        }
    }

    /// Keeps the step's result in the lanes that are stepping.
    #[inline(always)]
    pub(super) fn end_step(&mut self, stepping: mask32x8<S>) {
        let simd = self.simd;
        // Adding and removing this rounds away what would otherwise decay into slow subnormal numbers.
        let grain = self.metre() * 1e-6;
        let grain = Vec3x8::new(grain, grain, grain);
        let mut fastest = simd.all(0.0);
        for (particle, probe) in self.group.particles.iter_mut().zip(&self.scratch.probes) {
            let (offset, before) = (simd.vectors(&probe.offset) + grain - grain, simd.vectors(&probe.offset_before));
            let moved = (offset - before) + (simd.vectors(&probe.target) - simd.vectors(&probe.target_before));
            fastest = max(fastest, moved.length_squared());
            (moved + simd.vectors(&probe.recoil)).store_where(stepping, &mut particle.velocity);
            offset.store_where(stepping, &mut particle.offset);
            before.store_where(stepping, &mut particle.previous_offset);
            let strain = particle.strain.load(simd);
            particle.previous_strain.store(stepping.select(strain, particle.previous_strain.load(simd)));
            particle.strain.store(stepping.select(probe.strain.load(simd), strain));
        }
        for (track, probe) in self.group.tracks.iter_mut().zip(&self.scratch.probes) {
            simd.vectors(&probe.target).store_where(stepping, &mut track.at_step);
        }
        let warmth = self.group.body.warmth.load(simd);
        self.group.body.warmth.store(stepping.select(min(warmth + 1.0 / WARMING_STEPS, simd.all(1.0)), warmth));
        self.count_quiet_step(stepping, fastest);
    }
}

impl<S: Simd> Weather<S> {
    /// The offset that a particle would reach if nothing held it.
    #[inline(always)]
    fn coast(&self, response: &Response, particle: &Particle, probe: &Probe) -> Vec3x8<S> {
        let simd = self.strength.simd;
        let velocity = simd.vectors(&particle.velocity);
        let velocity =
            velocity + (self.wind - velocity) * (self.strength * response.air_drag) + self.fall * response.gravity;
        simd.vectors(&probe.offset_before)
            + (velocity - (simd.vectors(&probe.target) - simd.vectors(&probe.target_before)))
    }
}

/// What drag and stiffness leave of an `error` from the pose, of which `swung` is new in this step.
#[inline(always)]
fn pull_back<S: Simd>(response: &Response, error: Vec3x8<S>, swung: Vec3x8<S>, soft_reach: f32x8<S>) -> Vec3x8<S> {
    let simd = soft_reach.simd;
    let error = error - swung * response.drag;
    let nearness = max(simd.all(1.0) - error.length_squared() / (soft_reach * soft_reach), simd.all(0.0));
    error * (nearness * (response.stiffness * response.soften) + (1.0 - response.stiffness))
}

/// Turns `bone` back to within the point's angle limit of the animated `span`. Both lengths are given.
#[inline(always)]
pub(super) fn limit_swing<S: Simd>(
    point: &Point,
    bone: Vec3x8<S>,
    bone_length: f32x8<S>,
    span: Vec3x8<S>,
    span_length: f32x8<S>,
) -> Vec3x8<S> {
    let simd = bone_length.simd;
    // A bone pulled onto its parent has lost its length, and a cosine cannot tell small angles apart.
    let collapsed = bone.length_squared().simd_lt(bone_length * bone_length * 0.25);
    let (across, along) = (span.cross(bone), span.dot(bone));
    let beyond = match point.limit_cos > 0.9 {
        true => along.simd_le(simd.all(0.0)) | across.length().simd_gt(along * (point.limit_sin / point.limit_cos)),
        false => along.simd_lt(bone_length * span_length * point.limit_cos),
    };
    if !(beyond | collapsed).any_true() {
        return bone;
    }
    let direction = span * (simd.all(1.0) / max(span_length, simd.all(TINY)));
    let sideways = across.cross(direction);
    let on_limit = (direction * point.limit_cos + sideways.normalized() * point.limit_sin) * bone_length;
    let has_side = sideways.length().simd_gt(bone_length * span_length * 1e-5 + TINY) & !collapsed;
    Vec3x8::select(beyond | collapsed, Vec3x8::select(has_side, on_limit, direction * bone_length), bone)
}
