//! Eight manifolds, a lane to each. Normals are solved point by point, and friction once for the patch.
//!
//! Directions and levers hold for the whole step, so a separation is linear in the bodies' motion.

mod prepare;
mod solve;
mod store;

use super::Problem;
use super::lanes::{Levers, Vectors};
use super::packing::Group;
use super::softness::Softness;
use bytemuck::Zeroable;
use kke_core::simd::{Lanes, Simd, Vec3x8};

/// Contacts are far overdamped, so that an overlap closes without throwing anything.
const DAMPING_RATIO: f32 = 20.0;

#[derive(Clone, Copy, Debug, Zeroable)]
pub(super) struct Bundle {
    normal: Vectors,
    inverse_masses: [Vectors; 2],
    rate: Lanes,
    firmness: Lanes,

    friction: Lanes,
    tangents: [Vectors; 2],
    slide_levers: [Levers; 2],
    /// The inverse of the symmetric 2 x 2 block, and a single mass that is safe in any direction.
    slide_mass: [Lanes; 4],
    slide_impulses: [Lanes; 2],
    slide_totals: [Lanes; 2],
    twist: Turn,
}

/// A constraint on spin alone.
#[derive(Clone, Copy, Debug, Zeroable)]
struct Turn {
    levers: Levers,
    mass: Lanes,
    impulse: Lanes,
}

#[derive(Clone, Copy, Debug, Zeroable)]
pub(super) struct Point {
    levers: Levers,
    mass: Lanes,
    separation: Lanes,
    impulse: Lanes,
    first_separation: Lanes,
    total: Lanes,
    /// From the centre of friction.
    distance: Lanes,
    approach_speed: Lanes,
    bounce_speed: Lanes,
}

#[derive(Clone, Copy, Debug, Zeroable)]
pub(super) struct Roll {
    lever: Lanes,
    /// About each tangent.
    turns: [Turn; 2],
}

pub(super) struct BundleMut<'a> {
    pub group: &'a mut Group,
    pub bundle: &'a mut Bundle,
    pub points: &'a mut [Point],
    pub roll: Option<&'a mut Roll>,
}

/// Every other substep runs backwards. In one fixed order the first point of each patch takes more than its share,
/// and a tall stack leans.
#[derive(Clone, Copy)]
pub(super) struct Order {
    is_backwards: bool,
}

impl Order {
    pub fn of(substep: u32) -> Self {
        Self { is_backwards: substep % 2 == 1 }
    }

    #[inline(always)]
    pub fn over(self, len: usize) -> impl Iterator<Item = usize> {
        (0..len).map(move |at| if self.is_backwards { len - 1 - at } else { at })
    }
}

pub(super) struct Tuning {
    between_moving: Softness,
    /// Stiffer, so that nothing is pressed into the ground.
    against_fixed: Softness,
    substep_rate: f32,
    max_push_speed: f32,
    bounce_speed: f32,
}

impl Tuning {
    pub fn new(problem: &Problem<'_>) -> Self {
        let (substep, settings) = (problem.substep(), problem.settings);
        let softness = |hertz: f32| Softness::from_hertz(hertz.min(0.25 / substep), DAMPING_RATIO, substep);
        Self {
            between_moving: softness(settings.contact_hertz),
            against_fixed: softness(2.0 * settings.contact_hertz),
            substep_rate: 1.0 / substep,
            max_push_speed: settings.max_push_speed,
            bounce_speed: settings.bounce_speed,
        }
    }
}

impl Bundle {
    /// The change of relative velocity for a unit impulse along each axis, turning aside.
    #[inline(always)]
    fn mobility<S: Simd>(&self, simd: S) -> Vec3x8<S> {
        Vec3x8::load(simd, &self.inverse_masses[0]) + Vec3x8::load(simd, &self.inverse_masses[1])
    }
}
