//! Eight manifolds, a lane to each. Normals are solved point by point, and friction once for the patch.
//!
//! Directions and levers hold for the whole step, so a separation is linear in the bodies' motion.

mod prepare;
mod solve;
mod store;

use super::Problem;
use super::packing::Group;
use super::softness::Softness;
use bytemuck::Zeroable;
use kke_core::simd::{self, LANES, Lanes, Select, Simd, SimdBase, Vec3x8, f32x8};

/// Contacts are far overdamped, so that an overlap closes without throwing anything.
const DAMPING_RATIO: f32 = 20.0;

type Vectors = [Lanes; 3];

/// The angular part of a constraint's row, for each body, in scaled units.
#[derive(Clone, Copy, Debug, Zeroable)]
struct Levers([Vectors; 2]);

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

/// The velocities, or motions, of both bodies of each lane.
#[derive(Clone, Copy)]
struct Twists<S: Simd> {
    linear: [Vec3x8<S>; 2],
    angular: [Vec3x8<S>; 2],
}

impl<S: Simd> Twists<S> {
    #[inline(always)]
    fn gather(simd: S, rows: &[Lanes], group: &Group) -> Self {
        let [ax, ay, az, au, av, aw, ..] = simd::gather(simd, pick(&group.rows[0], |row| &rows[row]));
        let [bx, by, bz, bu, bv, bw, ..] = simd::gather(simd, pick(&group.rows[1], |row| &rows[row]));
        Self {
            linear: [Vec3x8::new(ax, ay, az), Vec3x8::new(bx, by, bz)],
            angular: [Vec3x8::new(au, av, aw), Vec3x8::new(bu, bv, bw)],
        }
    }

    #[inline(always)]
    fn scatter(&self, rows: &mut [Lanes], group: &Group) {
        for side in 0..2 {
            let (linear, angular) = (self.linear[side], self.angular[side]);
            let zero = f32x8::splat(linear.x.simd, 0.0);
            let lanes = simd::transpose([linear.x, linear.y, linear.z, angular.x, angular.y, angular.z, zero, zero]);
            for lane in 0..LANES {
                rows[group.rows[side][lane] as usize].store(lanes[lane]);
            }
        }
    }

    #[inline(always)]
    fn along(&self, direction: Vec3x8<S>) -> f32x8<S> {
        direction.dot(self.linear[1] - self.linear[0])
    }

    #[inline(always)]
    fn about(&self, Levers([a, b]): &Levers) -> f32x8<S> {
        let simd = self.linear[0].x.simd;
        Vec3x8::load(simd, b).dot(self.angular[1]) - Vec3x8::load(simd, a).dot(self.angular[0])
    }

    #[inline(always)]
    fn turn(&mut self, Levers([a, b]): &Levers, impulse: f32x8<S>) {
        self.angular[0] -= Vec3x8::load(impulse.simd, a) * impulse;
        self.angular[1] += Vec3x8::load(impulse.simd, b) * impulse;
    }

    #[inline(always)]
    fn shove(&mut self, [a, b]: &[Vectors; 2], impulse: Vec3x8<S>) {
        self.linear[0] -= times(Vec3x8::load(impulse.x.simd, a), impulse);
        self.linear[1] += times(Vec3x8::load(impulse.x.simd, b), impulse);
    }
}

impl Bundle {
    /// The change of relative velocity for a unit impulse along each axis, turning aside.
    #[inline(always)]
    fn mobility<S: Simd>(&self, simd: S) -> Vec3x8<S> {
        Vec3x8::load(simd, &self.inverse_masses[0]) + Vec3x8::load(simd, &self.inverse_masses[1])
    }
}

#[inline(always)]
fn pick<'a>(at: &[u32; LANES], row: impl Fn(usize) -> &'a Lanes) -> [&'a Lanes; LANES] {
    let row = |lane: usize| row(at[lane] as usize);
    [row(0), row(1), row(2), row(3), row(4), row(5), row(6), row(7)]
}

#[inline(always)]
fn times<S: Simd>(a: Vec3x8<S>, b: Vec3x8<S>) -> Vec3x8<S> {
    Vec3x8::new(a.x * b.x, a.y * b.y, a.z * b.z)
}

/// `1 / value`, or zero where nothing can move.
#[inline(always)]
fn inverse<S: Simd>(value: f32x8<S>) -> f32x8<S> {
    let zero = f32x8::splat(value.simd, 0.0);
    value.simd_gt(zero + 1e-18).select((zero + 1.0) / value, zero)
}
