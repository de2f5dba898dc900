//! One frame of eight characters, each in a SIMD lane. No lane's result depends on another's.

mod chase;
mod contact;
mod follow;
mod read;
mod sleep;
mod state;
mod timing;
mod write;

pub(super) use state::{Group, Scratch};
pub(super) use timing::{Timeline, Timing};

use super::layout::Layout;
use super::{Placement, Surroundings};
use contact::Sweep;
use kke_core::simd::{Simd, SimdMask, f32x8};
use kke_core::{BoneTransform, SimdLevel};

/// What all the characters of one update have in common.
pub(super) struct Frame<'a> {
    pub layout: &'a Layout,
    pub surroundings: &'a Surroundings<'a>,
    /// Whether the world's colliders differ from those of the last frame.
    pub colliders_changed: bool,
    pub timing: Timing,
    pub simd_level: SimdLevel,
}

/// Turns the animated `poses` of up to eight characters, which lie end to end, into jiggled ones.
pub(super) fn update(
    frame: &Frame,
    group: &mut Group,
    scratch: &mut Scratch,
    poses: &mut [BoneTransform],
    placements: &[Placement],
) {
    kke_core::dispatch!(frame.simd_level, simd => {
        Solver { simd, frame, layout: frame.layout, group, scratch }.run(poses, placements);
    });
}

struct Solver<'a, S: Simd> {
    simd: S,
    frame: &'a Frame<'a>,
    layout: &'a Layout,
    group: &'a mut Group,
    scratch: &'a mut Scratch,
}

impl<S: Simd> Solver<'_, S> {
    #[inline(always)]
    fn run(&mut self, poses: &mut [BoneTransform], placements: &[Placement]) {
        let usable = self.read(poses, placements);
        let following = self.follow(usable);
        self.start_outside_colliders(usable);
        let stepping = following & !self.asleep();
        if stepping.any_true() {
            for steps_after in (0..self.frame.timing.steps).rev() {
                self.begin_step(self.frame.timing.seconds_before_end(steps_after));
                self.chase_targets();
                self.pull_links();
                self.resolve_contacts(Sweep::OverTime);
                self.end_step(stepping);
            }
            self.settle(stepping);
        }
        self.interpolate();
        self.resolve_contacts(Sweep::OverTime);
        self.blend(usable);
        self.write(poses, usable);
    }

    /// What a metre in the settings is on each character.
    #[inline(always)]
    fn metre(&self) -> f32x8<S> {
        self.group.body.growth.load(self.simd) * self.layout.proportion
    }
}
