//! The contacts of one node, and the loops over their bundles.

use super::Problem;
use super::bundle::{Bundle, BundleMut, Order, Point, Roll, Tuning};
use super::packing::{Group, Link, Packer};
use super::rows::RowsMut;
use crate::manifold::Manifolds;
use bytemuck::Zeroable;
use kke_core::{SimdLevel, Vec3, dispatch};

/// What one manifold did over a step.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Report {
    pub pair: u32,
    pub manifold: u32,
    /// Along the normal, at each point.
    pub impulses: [f32; 4],
    pub friction_impulse: Vec3,
    /// Of the fastest point that pushed, when the step began.
    pub approach_speed: f32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Contacts {
    packer: Packer,
    groups: Vec<Group>,
    /// These three only grow, so that a step does not have to clear them.
    bundles: Vec<Bundle>,
    points: Vec<Point>,
    rolls: Vec<Roll>,
}

impl Contacts {
    pub fn clear(&mut self) {
        self.packer.clear();
        self.groups.clear();
    }

    #[inline]
    pub fn add(&mut self, points: u8, rolls: bool, link: Link) {
        self.packer.add(points, rolls, link);
    }

    pub fn can_bounce(&self) -> bool {
        self.groups.iter().any(|group| group.bounces)
    }

    /// Builds the bundles, and applies the last step's impulses.
    pub fn prepare(&mut self, rows: &mut RowsMut<'_>, problem: &Problem<'_>) {
        self.packer.pack(rows.first, rows.velocities.len(), &mut self.groups);
        let (mut points, mut rolls) = (0, 0);
        for group in &mut self.groups {
            (group.first_point, group.roll) = (points, rolls);
            (points, rolls) = (points + u32::from(group.points), rolls + u32::from(group.rolls));
        }
        grow(&mut self.bundles, self.groups.len());
        grow(&mut self.points, points as usize);
        grow(&mut self.rolls, rolls as usize);
        let tuning = Tuning::new(problem);
        dispatch!(problem.settings.simd, simd => for at in 0..self.groups.len() {
            self.bundle(at).prepare(simd, rows, problem.manifolds, &tuning);
        });
    }

    pub fn push(&mut self, rows: &mut RowsMut<'_>, problem: &Problem<'_>, substep: u32) {
        let (tuning, order) = (Tuning::new(problem), Order::of(substep));
        dispatch!(problem.settings.simd, simd => for at in order.over(self.groups.len()) {
            self.bundle(at).push(simd, rows.velocities, &tuning, order);
        });
    }

    pub fn relax(&mut self, rows: &mut RowsMut<'_>, problem: &Problem<'_>, substep: u32) {
        let (tuning, order) = (Tuning::new(problem), Order::of(substep));
        let is_last = substep + 1 == problem.settings.substeps;
        dispatch!(problem.settings.simd, simd => for at in order.over(self.groups.len()) {
            self.bundle(at).relax(simd, rows.velocities, rows.shifts, &tuning, order, is_last);
        });
    }

    pub fn bounce(&mut self, rows: &mut RowsMut<'_>, problem: &Problem<'_>) {
        dispatch!(problem.settings.simd, simd => for at in 0..self.groups.len() {
            if self.groups[at].bounces {
                self.bundle(at).bounce(simd, rows.velocities);
            }
        });
    }

    pub fn store(&self, level: SimdLevel, manifolds: &mut Manifolds, reports: &mut [Report]) {
        dispatch!(level, simd => for (group, bundle) in self.groups.iter().zip(&self.bundles) {
            let points = &self.points[group.first_point as usize..][..usize::from(group.points)];
            bundle.store(simd, group, points, self.rolls.get(group.roll as usize).filter(|_| group.rolls), manifolds);
            bundle.report(simd, group, points, reports);
        });
    }

    #[inline(always)]
    fn bundle(&mut self, at: usize) -> BundleMut<'_> {
        let group = &mut self.groups[at];
        let points = &mut self.points[group.first_point as usize..][..usize::from(group.points)];
        BundleMut {
            roll: self.rolls.get_mut(group.roll as usize).filter(|_| group.rolls),
            group,
            bundle: &mut self.bundles[at],
            points,
        }
    }
}

fn grow<T: Zeroable + Clone>(items: &mut Vec<T>, len: usize) {
    if items.len() < len {
        items.resize(len, T::zeroed());
    }
}
