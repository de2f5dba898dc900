//! Mass scaling, which lets heavy things rest on light ones.
//!
//! Sweeps pass a load through a light frame only a little at a time. So a slow frame that a much heavier one squeezes
//! is solved with a share of that load's mass. Its weight stays true, and so does every force at rest.

use super::constraint::SolverBody;
use super::member::HasConstraint;
use super::placement::Placement;
use kke_core::Vec3;

/// A frame is scaled only under one that is this many times as heavy.
const MASS_RATIO: f32 = 8.0;
/// A squeezed frame gets the mass that its load would accelerate by this much, in m/s².
const ACCELERATION: f32 = 30.0;
/// A frame that is faster than this, in m/s, is not scaled, since the added mass would add momentum.
const FASTEST: f32 = 0.5;

/// What pressed on a frame in the last step.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Compression {
    /// The sum of its constraints' impulses, and of their sizes.
    net: Vec3,
    gross: f32,
    /// The mass of the heaviest frame that moves and touches it.
    heaviest: f32,
    /// Whether a joint holds it. It may then swing with its load however slowly, and more mass would change the period.
    is_jointed: bool,
}

/// Makes the frames that need it heavier.
pub(super) fn apply(
    frames: &mut [SolverBody],
    compressions: &mut Vec<Compression>,
    placements: &[Placement],
    constraints: &[impl HasConstraint],
    dt: f32,
) {
    let mass = |frame: &SolverBody| if frame.inverse_mass > 0.0 { 1.0 / frame.inverse_mass } else { 0.0 };
    compressions.clear();
    compressions.resize(frames.len(), Compression::default());
    for placement in placements {
        let constraint = constraints[placement.constraint as usize].constraint();
        let (impulse, [a, b], is_joint) =
            (constraint.impulse, placement.frames.map(|at| at as usize), constraint.is_joint());
        for (own, other, impulse) in [(a, b, impulse), (b, a, -impulse)] {
            let Compression { net, gross, heaviest, is_jointed } = &mut compressions[own];
            *is_jointed |= is_joint;
            (*net, *gross, *heaviest) = (*net + impulse, *gross + impulse.length(), heaviest.max(mass(&frames[other])));
        }
    }
    for (frame, load) in frames.iter_mut().zip(&*compressions) {
        let (own, before) = (mass(frame), frame.velocity.linear - frame.gravity_gain);
        let wanted = (0.5 * (load.gross - load.net.length()) / (dt * ACCELERATION)).min(load.heaviest);
        // About twice its radius of gyration.
        let reach = (12.0 * frame.inverse_mass / kke_core::math::trace(frame.inverse_inertia)).sqrt();
        let is_slow = before.length() + reach * frame.velocity.angular.length() < FASTEST;
        if own > 0.0 && wanted > own && load.heaviest > MASS_RATIO * own && is_slow && !load.is_jointed {
            let share = own / wanted;
            frame.inverse_mass *= share;
            frame.inverse_inertia *= share;
            frame.velocity.linear = before + frame.gravity_gain * share;
        }
    }
}
