//! Updates eight characters at once, each in a SIMD lane. No lane's result depends on another's.

mod collision;
mod contact;
mod crossing;
mod frame;
mod limit;
mod read;
mod sleep;
mod state;
mod step;
mod targets;
mod timing;
mod world;
mod write;

pub(crate) use frame::Frame;
pub(crate) use state::{Bundle, Scratch};
pub(crate) use timing::{Timeline, Timing};

use super::Placement;
use crate::wide::{Registers, VectorOps};
use contact::SideRule;
use kke_core::BoneTransform;
use kke_core::simd::{Simd, SimdBase, SimdMask, mask32x8};

/// Turns the animated `poses` of up to eight characters, which lie end to end, into jiggled ones.
pub(super) fn update(
    frame: &Frame,
    bundle: &mut Bundle,
    scratch: &mut Scratch,
    poses: &mut [BoneTransform],
    placements: &[Placement],
) {
    kke_core::dispatch!(frame.simd_level, simd => run(simd, frame, bundle, scratch, poses, placements));
}

#[inline(always)]
fn run<S: Simd>(
    simd: S,
    frame: &Frame,
    bundle: &mut Bundle,
    scratch: &mut Scratch,
    poses: &mut [BoneTransform],
    placements: &[Placement],
) {
    let on_body = frame.layout.colliders.len();
    let usable = read::read_poses(simd, frame, bundle, scratch, poses, placements);
    let motion_known = targets::update(simd, frame, bundle, scratch, usable);
    start_outside_colliders(simd, frame, bundle, scratch, usable);
    let stepping = motion_known & !sleep::asleep(simd, bundle);
    if stepping.any_true() {
        for steps_after in (0..frame.timing.steps).rev() {
            let ago = frame.timing.seconds_before_end(steps_after);
            step::begin(simd, frame, bundle, scratch, ago);
            world::advance(simd, &mut scratch.colliders[on_body..], ago);
            step::pull_towards_targets(simd, frame.layout, bundle, scratch);
            step::solve_links(simd, frame.layout, &mut scratch.points);
            crossing::solve(simd, frame.layout, bundle, scratch);
            contact::solve(simd, frame.layout, bundle, scratch, SideRule::Swept);
            let fastest = step::end(simd, frame.layout, bundle, scratch, stepping);
            sleep::count_quiet_step(simd, frame.layout, bundle, stepping, fastest);
        }
        sleep::stop_new_sleepers(simd, frame.layout, bundle, stepping);
    } else if frame.timing.steps > 0 {
        // As the steps would have, so that what a lane draws does not depend on whether its neighbours sleep.
        world::advance(simd, &mut scratch.colliders[on_body..], frame.timing.seconds_before_end(0));
    }
    write::interpolate(simd, frame.timing.alpha, bundle, &mut scratch.points);
    world::advance(simd, &mut scratch.colliders[on_body..], 0.0);
    contact::solve(simd, frame.layout, bundle, scratch, SideRule::Swept);
    write::blend(simd, frame.layout, bundle, scratch, usable);
    write::write_poses(simd, frame.layout, scratch, poses, usable);
}

/// Moves new characters' points out of the colliders that their pose puts them in, giving them no speed.
#[inline(always)]
fn start_outside_colliders<S: Simd>(
    simd: S,
    frame: &Frame,
    bundle: &mut Bundle,
    scratch: &mut Scratch,
    usable: mask32x8<S>,
) {
    let is_new = usable & bundle.characters.fade_in.load(simd).simd_eq(simd.all(0.0));
    if scratch.colliders.is_empty() || !is_new.any_true() {
        return;
    }
    write::interpolate(simd, frame.timing.alpha, bundle, &mut scratch.points);
    contact::solve(simd, frame.layout, bundle, scratch, SideRule::SameAsParent);
    for (particle, work) in bundle.particles.iter_mut().zip(&scratch.points) {
        simd.vectors(&work.offset).store_where(is_new, &mut particle.offset);
        simd.vectors(&work.offset).store_where(is_new, &mut particle.previous_offset);
    }
}
