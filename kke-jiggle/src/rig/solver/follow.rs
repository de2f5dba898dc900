//! Joins this frame's tracks to the last, telling motion from teleports, pauses and first frames.

use super::Solver;
use super::timing::STEP;
use crate::wide::{Registers, VectorOps, set_lanes};
use kke_core::simd::{Select, Simd, SimdBase, SimdMask, Vec3x8, f32x8, mask32x8, max};

/// The largest squared distances, over all tracks, by which a character has moved.
struct Moves<S: Simd> {
    since_frame: f32x8<S>,
    since_step: f32x8<S>,
    /// From where its velocity would have taken it.
    unexpected: f32x8<S>,
}

impl<S: Simd> Solver<'_, S> {
    /// Updates the tracks, and returns the lanes whose motion over this frame is known.
    #[inline(always)]
    pub(super) fn follow(&mut self, usable: mask32x8<S>) -> mask32x8<S> {
        let (simd, timing) = (self.simd, self.frame.timing);
        let (zero, one, two) = (simd.all(0.0), simd.all(1.0), simd.all(2.0));
        let (body, setting) = (&self.group.body, &self.scratch.setting);
        let origin = simd.vectors(&setting.origin);
        let shift = origin - simd.vectors(&body.origin);
        let same_frame = setting.carried.load(simd).simd_eq(body.carried.load(simd));
        let known =
            if timing.after_pause { zero } else { (usable & same_frame).select(body.frames_known.load(simd), zero) };

        let moves = self.measure_moves(shift);
        let far = self.metre() * self.layout.teleport_distance;
        let teleported = known.simd_eq(two) & moves.unexpected.simd_gt(far * far);
        let known = teleported.select(zero, known);
        self.wake(usable, moves.since_step);
        if teleported.any_true() {
            self.restart(teleported);
        }

        let timed = known.simd_gt(zero) & mask32x8::splat(simd, timing.dt > 0.0);
        let starting = timed & known.simd_eq(one);
        // A first velocity that is very high may be a teleport. The next frame will tell.
        let doubted = starting & moves.since_frame.simd_gt(far * far);
        self.advance_tracks(shift, usable, timed);
        if starting.any_true() || timing.skips_steps() {
            self.give_first_velocity(starting);
            self.skip_to(timing.steps, if timing.skips_steps() { timed } else { starting });
            self.skip_to(0, doubted);
        }

        let body = &mut self.group.body;
        origin.store_where(usable, &mut body.origin);
        body.carried.store(usable.select(self.scratch.setting.carried.load(simd), body.carried.load(simd)));
        body.frames_known.store(usable.select(timed.select(two, max(known, one)), zero));
        timed & !doubted
    }

    #[inline(always)]
    fn measure_moves(&self, shift: Vec3x8<S>) -> Moves<S> {
        let (simd, zero) = (self.simd, self.simd.all(0.0));
        let mut moves = Moves { since_frame: zero, since_step: zero, unexpected: zero };
        for (track, probe) in self.group.tracks.iter().zip(&self.scratch.probes) {
            let target = simd.vectors(&probe.target);
            let travel = target - simd.vectors(&track.at_frame) + shift;
            let unexpected = travel - simd.vectors(&track.velocity) * self.frame.timing.dt;
            moves.since_frame = max(moves.since_frame, travel.length_squared());
            moves.since_step = max(moves.since_step, (target - simd.vectors(&track.at_step) + shift).length_squared());
            moves.unexpected = max(moves.unexpected, unexpected.length_squared());
        }
        moves
    }

    /// Puts the particles back on the pose, keeping what has been read of this frame.
    #[inline(always)]
    fn restart(&mut self, lanes: mask32x8<S>) {
        let read = self.group.body;
        for lane in set_lanes(lanes) {
            self.group.reset(lane);
        }
        let body = &mut self.group.body;
        (body.rotation, body.scale, body.growth) = (read.rotation, read.scale, read.growth);
    }

    /// Where a lane is not `timed`, its particles are carried to the new place and feel nothing.
    #[inline(always)]
    fn advance_tracks(&mut self, shift: Vec3x8<S>, usable: mask32x8<S>, timed: mask32x8<S>) {
        let (simd, timing) = (self.simd, self.frame.timing);
        let per_second = if timing.dt > 0.0 { 1.0 / timing.dt } else { 0.0 };
        for (track, probe) in self.group.tracks.iter_mut().zip(&mut self.scratch.probes) {
            let target = simd.vectors(&probe.target);
            let moved = target - simd.vectors(&track.at_frame);
            let velocity = (moved + shift) * per_second;
            let change = velocity - simd.vectors(&track.velocity);
            change.store(&mut probe.velocity_change);
            velocity.store_where(timed, &mut track.velocity);
            (simd.vectors(&track.at_step) + Vec3x8::select(timed, -shift, moved))
                .store_where(usable, &mut track.at_step);
            target.store_where(usable, &mut track.at_frame);
        }
    }

    /// Gives particles the velocity that their body turns out to have, so that they do not feel it as a jolt.
    #[inline(always)]
    fn give_first_velocity(&mut self, starting: mask32x8<S>) {
        let simd = self.simd;
        for (particle, probe) in self.group.particles.iter_mut().zip(&self.scratch.probes) {
            let velocity = simd.vectors(&particle.velocity) + simd.vectors(&probe.velocity_change) * STEP;
            velocity.store_where(starting, &mut particle.velocity);
        }
        for probe in &mut self.scratch.probes {
            simd.zero_vectors().store_where(starting, &mut probe.velocity_change);
        }
    }

    /// Carries particles along, unfelt, to where only `steps_left` steps of this frame remain.
    #[inline(always)]
    fn skip_to(&mut self, steps_left: u32, lanes: mask32x8<S>) {
        for at in 0..self.group.tracks.len() {
            let target = self.track_at(at, self.frame.timing.seconds_before_end(steps_left));
            target.store_where(lanes, &mut self.group.tracks[at].at_step);
        }
    }

    /// Where a track was, `ago` seconds before the end of the frame.
    #[inline(always)]
    pub(super) fn track_at(&self, at: usize, ago: f32) -> Vec3x8<S> {
        let (simd, track) = (self.simd, &self.group.tracks[at]);
        let bend = simd.vectors(&self.scratch.probes[at].velocity_change) * self.frame.timing.bend(ago);
        simd.vectors(&track.at_frame) - (simd.vectors(&track.velocity) + bend) * ago
    }
}
