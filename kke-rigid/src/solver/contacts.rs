//! The contacts of one node, and the loops over their bundles.

use super::bundle::{self, Bundle, BundleMut, ContactTuning, Order, Point, Roll};
use super::packing::{Constraint, Group, Packer};
use super::problem::Problem;
use super::report::ManifoldImpulses;
use super::rows::RowsMut;
use crate::manifold::Manifolds;
use bytemuck::Zeroable;
use kke_core::{SimdLevel, dispatch};

#[derive(Clone, Debug, Default)]
pub(super) struct NodeContacts {
    packer: Packer,
    groups: Vec<Group>,
    /// These three only grow, so that a step does not have to clear them.
    bundles: Vec<Bundle>,
    points: Vec<Point>,
    rolls: Vec<Roll>,
}

impl NodeContacts {
    pub fn clear(&mut self) {
        self.packer.clear();
        self.groups.clear();
    }

    #[inline]
    pub fn add(&mut self, points: u8, rolls: bool, constraint: Constraint) {
        self.packer.add(points, rolls, constraint);
    }

    pub fn bounce_passes(&self) -> u8 {
        self.groups.iter().map(|group| group.bounces).max().unwrap_or(0)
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
        let tuning = ContactTuning::new(problem);
        dispatch!(problem.settings.simd, simd => for at in 0..self.groups.len() {
            bundle::prepare(&mut self.bundle(at), simd, rows, problem.manifolds, &tuning);
        });
    }

    pub fn push(&mut self, rows: &mut RowsMut<'_>, problem: &Problem<'_>, substep: u32) {
        let (tuning, order) = (ContactTuning::new(problem), Order::of(substep));
        dispatch!(problem.settings.simd, simd => for at in 0..self.groups.len() {
            bundle::push(&mut self.bundle(at), simd, rows.velocities, &tuning, order);
        });
    }

    pub fn relax(&mut self, rows: &mut RowsMut<'_>, problem: &Problem<'_>, substep: u32) {
        let (tuning, order) = (ContactTuning::new(problem), Order::of(substep));
        let is_last = substep + 1 == problem.settings.substeps;
        dispatch!(problem.settings.simd, simd => for at in 0..self.groups.len() {
            bundle::relax(&mut self.bundle(at), simd, rows.velocities, rows.shifts, &tuning, order, is_last);
        });
    }

    pub fn bounce(&mut self, rows: &mut RowsMut<'_>, problem: &Problem<'_>, pass: u8) {
        dispatch!(problem.settings.simd, simd => for at in 0..self.groups.len() {
            if self.groups[at].bounces > pass {
                bundle::bounce(&mut self.bundle(at), simd, rows.velocities, pass == 0);
            }
        });
    }

    pub fn store(&self, level: SimdLevel, manifolds: &mut Manifolds, reports: &mut [ManifoldImpulses]) {
        dispatch!(level, simd => for (group, bundle) in self.groups.iter().zip(&self.bundles) {
            let points = &self.points[group.first_point as usize..][..usize::from(group.points)];
            bundle::store(bundle, simd, group, points, self.rolls.get(group.roll as usize).filter(|_| group.rolls), manifolds);
            bundle::report(bundle, simd, group, points, reports);
        });
    }

    /// The bundle and the lane of a manifold.
    pub fn find(&self, manifold: u32) -> Option<(usize, usize)> {
        let lane_in = |group: &Group| group.members[..usize::from(group.len)].iter().position(|&at| at == manifold);
        self.groups.iter().enumerate().find_map(|(at, group)| Some((at, lane_in(group)?)))
    }

    #[inline(always)]
    pub fn bundle(&mut self, at: usize) -> BundleMut<'_> {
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
