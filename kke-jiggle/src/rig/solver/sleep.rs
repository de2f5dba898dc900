//! A character that is still stops being stepped. Distances are in metres on a body of 1.8 m.

use super::{Group, Solver};
use crate::wide::{Registers, VectorOps};
use kke_core::simd::{Select, Simd, SimdBase, SimdMask, f32x8, mask32x8};

/// A step is quiet if no point moves further than this in it.
const QUIET: f32 = 5e-6;
/// About what rounding moves a point.
const QUIETEST: f32 = 1e-7;
const QUIET_STEPS_TO_SLEEP: f32 = 30.0;
/// The animation wakes a character by moving this far.
const WAKING: f32 = 2e-5;
/// Points that all fall asleep this near to the pose are put on it exactly.
const ON_THE_POSE: f32 = 2e-4;
/// A change of gravity in m/s², or of wind in m/s, that wakes a character.
const CHANGE_OF_WEATHER: f32 = 0.01;

impl Group {
    pub fn is_asleep(&self, lane: usize) -> bool {
        self.body.quiet_steps.0[lane] >= QUIET_STEPS_TO_SLEEP
    }
}

impl<S: Simd> Solver<'_, S> {
    #[inline(always)]
    pub(super) fn asleep(&self) -> mask32x8<S> {
        self.group.body.quiet_steps.load(self.simd).simd_ge(self.simd.all(QUIET_STEPS_TO_SLEEP))
    }

    /// Wakes the lanes whose tracks or surroundings have changed.
    #[inline(always)]
    pub(super) fn wake(&mut self, usable: mask32x8<S>, moved_squared: f32x8<S>) {
        let (simd, waking) = (self.simd, self.metre() * WAKING);
        let (body, setting) = (&mut self.group.body, &self.scratch.setting);
        let mut woken = moved_squared.simd_gt(waking * waking) | mask32x8::splat(simd, self.frame.colliders_changed);
        for (known, present) in body.weather.iter_mut().zip(&setting.weather) {
            let change = (simd.vectors(present) - simd.vectors(known)).length_squared();
            let changed = usable & change.simd_gt(simd.all(CHANGE_OF_WEATHER * CHANGE_OF_WEATHER));
            simd.vectors(present).store_where(changed, known);
            woken |= changed;
        }
        if !self.frame.surroundings.colliders.is_empty() {
            // A vehicle may carry a still character into them.
            woken |= setting.carried.load(simd).simd_gt(simd.all(0.0));
        }
        body.quiet_steps.store((usable & woken).select(simd.all(0.0), body.quiet_steps.load(simd)));
    }

    /// Counts a step in which the fastest point moved by the root of `moved_squared`.
    #[inline(always)]
    pub(super) fn count_quiet_step(&mut self, stepping: mask32x8<S>, moved_squared: f32x8<S>) {
        // A heavily damped point is slow while it is still far from rest.
        let quiet = (0.5 * ON_THE_POSE * self.layout.slowest_creep).clamp(QUIETEST, QUIET);
        let (simd, quiet) = (self.simd, self.metre() * quiet);
        let body = &mut self.group.body;
        let is_quiet = moved_squared.simd_le(quiet * quiet) & body.warmth.load(simd).simd_ge(simd.all(1.0));
        let count = body.quiet_steps.load(simd);
        body.quiet_steps.store(stepping.select(is_quiet.select(count + 1.0, simd.all(0.0)), count));
    }

    /// Stills the lanes that have just fallen asleep.
    #[inline(always)]
    pub(super) fn settle(&mut self, stepping: mask32x8<S>) {
        let (simd, dozing) = (self.simd, stepping & self.asleep());
        if !dozing.any_true() {
            return;
        }
        let (near, mut on_pose) = (self.metre() * ON_THE_POSE, dozing);
        for particle in &self.group.particles {
            on_pose &= simd.vectors(&particle.offset).length_squared().simd_le(near * near);
        }
        for particle in &mut self.group.particles {
            simd.zero_vectors().store_where(on_pose, &mut particle.offset);
            simd.vectors(&particle.offset).store_where(dozing, &mut particle.previous_offset);
            let strain = on_pose.select(simd.all(0.0), particle.strain.load(simd));
            particle.strain.store(strain);
            particle.previous_strain.store(dozing.select(strain, particle.previous_strain.load(simd)));
        }
    }
}
