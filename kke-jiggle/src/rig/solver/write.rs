//! From the points to the pose that is drawn.

use super::Solver;
use super::chase::limit_swing;
use crate::rig::layout::TurnedBone;
use crate::wide::{Mat3x8, Registers, TINY, VectorOps, lane_of, set_lanes};
use kke_core::simd::{Quatx8, Simd, SimdBase, SimdFloat, Vec3x8, f32x8, mask32x8};
use kke_core::{BoneTransform, Quat};

impl<S: Simd> Solver<'_, S> {
    /// Sets the probes to the end of the frame. Offsets are interpolated, not positions, so nothing trails the body.
    #[inline(always)]
    pub(super) fn interpolate(&mut self) {
        let (simd, alpha, probes) = (self.simd, self.frame.timing.alpha, &mut self.scratch.probes);
        for (probe, track) in probes.iter_mut().zip(&self.group.tracks) {
            (probe.target, probe.target_before) = (track.at_frame, track.at_step);
        }
        for (probe, particle) in probes.iter_mut().zip(&self.group.particles) {
            let (previous, strain) = (simd.vectors(&particle.previous_offset), particle.previous_strain.load(simd));
            (previous + (simd.vectors(&particle.offset) - previous) * alpha).store(&mut probe.offset);
            probe.strain.store(strain + (particle.strain.load(simd) - strain) * alpha);
            probe.offset_before = particle.offset;
        }
    }

    /// Works out each particle's `shown` offset, within the limits of this frame's pose.
    #[inline(always)]
    pub(super) fn blend(&mut self, usable: mask32x8<S>) {
        let (simd, weight) = (self.simd, self.scratch.setting.weight.load(self.simd));
        let (probes, particles) = (&mut self.scratch.probes, &mut self.group.particles);
        for (at, point) in self.layout.points.iter().enumerate() {
            let Some(parent_at) = point.parent else { continue };
            let (probe, parent, blend) = (&probes[at], &probes[parent_at], weight * point.response.blend);
            let span = simd.vectors(&probe.target) - simd.vectors(&parent.target);
            let (length, strain) = (span.length(), probe.strain.load(simd) * blend);
            let allowed = length + length * strain;
            let bone = span + (simd.vectors(&probe.offset) - simd.vectors(&parent.offset)) * blend;
            let bone = limit_swing(point, bone.with_length(allowed), allowed, span, length);
            let deviation = Vec3x8::select(blend.simd_gt(simd.all(0.0)), bone - span, simd.zero_vectors());
            (simd.vectors(&particles[parent_at].shown) + deviation).store_where(usable, &mut particles[at].shown);
            deviation.store(&mut probes[at].deviation);
            probes[at].strain.store(strain);
        }
        let first = self.layout.points.len();
        for ((zone, probe), particle) in self.layout.zones.iter().zip(&probes[first..]).zip(&mut particles[first..]) {
            (simd.vectors(&probe.offset) * (weight * zone.response.blend)).store_where(usable, &mut particle.shown);
        }
    }

    /// Turns and stretches the bones to follow their points. A bone that needs neither keeps its very bits.
    #[inline(always)]
    pub(super) fn write(&mut self, poses: &mut [BoneTransform], usable: mask32x8<S>) {
        let simd = self.simd;
        for (at, bone) in self.layout.turned.iter().enumerate() {
            let changed = usable & self.turn(at, bone);
            let (work, index) = (&self.scratch.bones[bone.slot], self.layout.bones[bone.slot - 1].index);
            let rotation = Quatx8::load(simd, &work.rotation);
            let size = simd.vectors(&work.translation).length_squared() + rotation.xyz.length_squared() + rotation.w;
            // A parent scaled to nothing cannot be undone; its chain is out of sight, and is left as animated.
            for lane in set_lanes(changed & size.simd_lt(simd.all(f32::MAX))) {
                let [x, y, z, w] = &work.rotation;
                poses[lane * self.layout.bone_count + index] = BoneTransform {
                    rotation: Quat::from_xyzw(x.0[lane], y.0[lane], z.0[lane], w.0[lane]),
                    translation: lane_of(&work.translation, lane),
                    scale: lane_of(&work.scale, lane),
                };
            }
        }
    }

    /// Replaces a bone's transforms with the jiggled ones, and returns the lanes in which they differ.
    #[inline(always)]
    fn turn(&mut self, at: usize, bone: &TurnedBone) -> mask32x8<S> {
        let (simd, layout, scratch) = (self.simd, self.layout, &*self.scratch);
        let work = &scratch.bones[bone.slot];
        let parent_axes = Mat3x8::load(simd, &scratch.bones[layout.bones[bone.slot - 1].parent].axes);
        let into_parent = parent_axes.inverse();

        let (mut strain, mut deviation) = (simd.all(0.0), simd.all(0.0));
        for end in &scratch.probes[bone.ends.clone()] {
            strain += end.strain.load(simd);
            deviation += simd.vectors(&end.deviation).length_squared();
        }
        let stretch = strain * (1.0 / bone.ends.len() as f32) + 1.0;
        let mut scale = simd.vectors(&work.scale).times(along_and_across(bone.stretch_axis, stretch));
        let mut translation = simd.vectors(&work.translation);
        if let Some(parent) = bone.parent {
            // Scale is inherited, so each bone first undoes that of the one before.
            let undone = simd.all(1.0) / scratch.turns[parent].stretch.load(simd);
            scale = scale.times(along_and_across(bone.inherited_axis, undone));
            translation = into_parent.apply(self.shown_span(layout.turned[parent].point, bone.point));
            deviation += scratch.turns[parent].deviation.load(simd);
        }

        // The sum of the shortest arcs to each end, in which longer branches weigh more.
        let animated = Quatx8::load(simd, &work.rotation).normalize();
        let mut swing = Quatx8 { xyz: simd.zero_vectors(), w: simd.all(TINY) };
        for end in bone.ends.clone() {
            let track = &layout.tracks[end];
            let local = match track.slot == bone.slot {
                true => Vec3x8::splat(simd, track.local),
                false => simd.vectors(&scratch.bones[track.slot].translation),
            };
            let (from, to) = (animated.rotate(local.times(scale)), into_parent.apply(self.shown_span(bone.point, end)));
            swing.xyz += from.cross(to);
            swing.w += (from.length_squared() * to.length_squared()).sqrt() + from.dot(to);
        }
        let rotation = swing.normalize() * animated;

        let (work, turn) = (&mut self.scratch.bones[bone.slot], &mut self.scratch.turns[at]);
        parent_axes.then_child(rotation, scale).store(&mut work.axes);
        rotation.store(&mut work.rotation);
        translation.store(&mut work.translation);
        scale.store(&mut work.scale);
        turn.stretch.store(stretch);
        turn.deviation.store(deviation);
        deviation.simd_gt(simd.all(0.0))
    }

    /// From one point to its child, as drawn.
    #[inline(always)]
    fn shown_span(&self, from: usize, to: usize) -> Vec3x8<S> {
        let (simd, probes) = (self.simd, &self.scratch.probes);
        simd.vectors(&probes[to].target) - simd.vectors(&probes[from].target) + simd.vectors(&probes[to].deviation)
    }
}

/// A scale of `stretch` along `axis` that keeps the volume.
#[inline(always)]
fn along_and_across<S: Simd>(axis: usize, stretch: f32x8<S>) -> Vec3x8<S> {
    let across = stretch.simd.all(1.0) / stretch.sqrt();
    match axis {
        0 => Vec3x8::new(stretch, across, across),
        1 => Vec3x8::new(across, stretch, across),
        _ => Vec3x8::new(across, across, stretch),
    }
}
