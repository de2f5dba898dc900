//! From the animated poses and the placements to where each track is now.

use super::Solver;
use super::state::{BoneWork, Obstacle};
use crate::rig::Placement;
use crate::rig::layout::Gauge;
use crate::wide::{Mat3x8, Registers, VectorOps, set_lane};
use bytemuck::Zeroable;
use kke_core::simd::{Quatx8, Select, Simd, SimdBase, SimdMask, Vec3x8, f32x8, mask32x8};
use kke_core::{BoneTransform, Transform, Vec3};

/// Sums of squared distances stay below this, so that nothing later overflows.
const SANE: f32 = 1e16;

impl<S: Simd> Solver<'_, S> {
    /// Leaves each track's position in its probe's `target`. Returns the lanes that hold a character with good input.
    #[inline(always)]
    pub(super) fn read(&mut self, poses: &[BoneTransform], placements: &[Placement]) -> mask32x8<S> {
        let simd = self.simd;
        let placed = mask32x8::from_bitmask(simd, self.read_placements(placements));
        for (lane, pose) in poses.chunks_exact(self.layout.bone_count).enumerate().take(8) {
            for (bone, work) in self.layout.bones.iter().zip(&mut self.scratch.bones[1..]) {
                work.set_local(lane, &pose[bone.index]);
            }
        }
        self.compose_bones();

        let mut spread = simd.all(0.0);
        for (track, probe) in self.layout.tracks.iter().zip(&mut self.scratch.probes) {
            let bone = &self.scratch.bones[track.slot];
            let mut target = simd.vectors(&bone.position);
            if track.local != Vec3::ZERO {
                target += Mat3x8::load(simd, &bone.axes).apply(Vec3x8::splat(simd, track.local));
            }
            spread += target.length_squared();
            target.store(&mut probe.target);
        }
        let mut growth = simd.all(0.0);
        for anchor in &self.layout.anchors {
            growth += self.growth_of(anchor) * (1.0 / self.layout.anchors.len() as f32);
        }
        for (at, collider) in self.layout.colliders.iter().enumerate() {
            let radius = self.growth_of(&collider.gauge) * collider.radius;
            spread += radius * radius;
            let obstacle = &mut self.scratch.obstacles[at];
            (obstacle.is_plane, obstacle.layers) = (collider.is_plane, collider.layers);
            obstacle.radius.store(radius);
        }
        let usable = placed & (spread + growth).simd_lt(simd.all(SANE));

        let (body, model) = (&mut self.group.body, &self.scratch.bones[0]);
        body.refused.store(usable.select(simd.all(0.0), simd.all(1.0)));
        body.growth.store(usable.select(growth, body.growth.load(simd)));
        body.scale.store(usable.select(model.scale[0].load(simd), body.scale.load(simd)));
        for (kept, new) in body.rotation.iter_mut().zip(&model.rotation) {
            kept.store(usable.select(new.load(simd), kept.load(simd)));
        }
        usable
    }

    /// Puts placements and surroundings into each character's frame of reference. Returns a bit for each good one.
    #[inline(always)]
    fn read_placements(&mut self, placements: &[Placement]) -> u64 {
        let (surroundings, scratch) = (self.frame.surroundings, &mut *self.scratch);
        let on_body = self.layout.colliders.len();
        scratch.obstacles.resize(on_body + surroundings.colliders.len(), Obstacle::zeroed());
        let mut good = 0;
        for (lane, placement) in placements.iter().enumerate().take(8) {
            good |= u64::from(placement.validate().is_ok()) << lane;
            let (mut model, mut gravity, mut wind) = (placement.transform, surroundings.gravity, surroundings.wind);
            if let Some(frame) = &placement.frame {
                (model, gravity, wind) =
                    (frame.local_transform(&model), frame.local_vector(gravity), frame.local_vector(wind));
            }
            scratch.bones[0].set_local(lane, &BoneTransform::new(Vec3::ZERO, model.rotation, [placement.scale; 3]));
            let setting = &mut scratch.setting;
            set_lane(&mut setting.origin, lane, model.position);
            set_lane(&mut setting.weather[0], lane, gravity);
            set_lane(&mut setting.weather[1], lane, wind);
            setting.weight.0[lane] = placement.weight;
            setting.carried.0[lane] = f32::from(placement.frame.is_some());

            let around = Transform::new(placement.transform.position, placement.frame.unwrap_or_default().rotation);
            for (collider, obstacle) in surroundings.colliders.iter().zip(&mut scratch.obstacles[on_body..]) {
                let [first, second] = collider.vectors;
                let first = around.local_point(first);
                let second = match collider.is_plane {
                    true => first + around.local_vector(second.normalize()) * (1.0 + first.length()),
                    false => around.local_point(second),
                };
                set_lane(&mut obstacle.points[0], lane, first);
                set_lane(&mut obstacle.points[1], lane, second);
                obstacle.radius.0[lane] = collider.radius;
                (obstacle.is_plane, obstacle.layers) = (collider.is_plane, collider.layers);
            }
        }
        good
    }

    #[inline(always)]
    fn compose_bones(&mut self) {
        let (simd, bones) = (self.simd, &mut self.scratch.bones);
        let [x, y, z] = Mat3x8::from_rotation(Quatx8::load(simd, &bones[0].rotation)).0;
        let scale = bones[0].scale[0].load(simd);
        Mat3x8([x * scale, y * scale, z * scale]).store(&mut bones[0].axes);
        for (at, bone) in self.layout.bones.iter().enumerate() {
            let (axes, position) =
                (Mat3x8::load(simd, &bones[bone.parent].axes), simd.vectors(&bones[bone.parent].position));
            let work = &mut bones[at + 1];
            (position + axes.apply(simd.vectors(&work.translation))).store(&mut work.position);
            axes.then_child(Quatx8::load(simd, &work.rotation), simd.vectors(&work.scale)).store(&mut work.axes);
        }
    }

    #[inline(always)]
    fn growth_of(&self, gauge: &Gauge) -> f32x8<S> {
        Mat3x8::load(self.simd, &self.scratch.bones[gauge.slot].axes).norm() * gauge.inverse_rest_norm
    }
}

impl BoneWork {
    #[inline(always)]
    fn set_local(&mut self, lane: usize, local: &BoneTransform) {
        for (field, value) in self.rotation.iter_mut().zip(local.rotation.to_array()) {
            field.0[lane] = value;
        }
        set_lane(&mut self.translation, lane, local.translation);
        set_lane(&mut self.scale, lane, local.scale);
    }
}
