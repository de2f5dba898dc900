//! Lets heavy things rest on light ones.
//!
//! Sweeps pass a load through a light frame only a little at a time. So a slow frame that a much heavier one squeezes
//! is solved with a share of that load's mass. Its weight stays true, and so does every force at rest.

use super::set::Seat;
use super::{Frame, Link};
use kke_core::Vec3;

/// Masses this many times apart are lopsided.
const LOPSIDED: f32 = 8.0;
/// A squeezed frame gets the mass that its load would accelerate by this much, in m/s².
const ACCELERATION: f32 = 30.0;
/// A faster frame, in m/s, would carry off momentum that it was never given.
const FASTEST: f32 = 0.5;

/// What pressed on a frame in the last step.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Load {
    /// The sum of its links' impulses, and of their sizes.
    net: Vec3,
    gross: f32,
    /// The mass of the heaviest frame that moves and touches it.
    heaviest: f32,
}

/// Makes the frames that need it heavier.
pub(super) fn add(frames: &mut [Frame], loads: &mut Vec<Load>, seats: &[Seat], links: &[impl AsRef<Link>], dt: f32) {
    let mass = |frame: &Frame| if frame.inverse_mass > 0.0 { 1.0 / frame.inverse_mass } else { 0.0 };
    loads.clear();
    loads.resize(frames.len(), Load::default());
    for seat in seats {
        let (impulse, [a, b]) = (links[seat.link as usize].as_ref().impulse, seat.frames.map(|at| at as usize));
        for (own, other, impulse) in [(a, b, impulse), (b, a, -impulse)] {
            let Load { net, gross, heaviest } = &mut loads[own];
            (*net, *gross, *heaviest) = (*net + impulse, *gross + impulse.length(), heaviest.max(mass(&frames[other])));
        }
    }
    for (frame, load) in frames.iter_mut().zip(&*loads) {
        let (own, before) = (mass(frame), frame.velocity.linear - frame.fall);
        let wanted = (0.5 * (load.gross - load.net.length()) / (dt * ACCELERATION)).min(load.heaviest);
        // About twice its radius of gyration.
        let reach = (12.0 * frame.inverse_mass / kke_core::math::trace(frame.inverse_inertia)).sqrt();
        let is_slow = before.length() + reach * frame.velocity.angular.length() < FASTEST;
        if own > 0.0 && wanted > own && load.heaviest > LOPSIDED * own && is_slow {
            let share = own / wanted;
            frame.inverse_mass *= share;
            frame.inverse_inertia *= share;
            frame.velocity.linear = before + frame.fall * share;
        }
    }
}
