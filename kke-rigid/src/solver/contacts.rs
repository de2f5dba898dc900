//! The contacts of one node, and the loops over their bundles.

use super::Problem;
use super::bundle::{Bundle, BundleMut, Point, Roll, Tuning};
use super::packing::{Group, Link, Packer};
use super::rows::RowsMut;
use crate::manifold::Manifolds;
use bytemuck::Zeroable;
use kke_core::{SimdLevel, Vec3, dispatch};

/// What one manifold did over a step.
#[derive(Clone, Copy, Debug)]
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
        grow(&mut self.bundles, self.groups.len());
        grow(&mut self.points, self.groups.iter().map(|group| usize::from(group.points)).sum());
        grow(&mut self.rolls, self.groups.iter().filter(|group| group.rolls).count());
        let tuning = Tuning::new(problem);
        dispatch!(problem.settings.simd, simd => for bundle in self.iter_mut() {
            bundle.prepare(simd, rows, problem.manifolds, &tuning);
        });
    }

    pub fn push(&mut self, rows: &mut RowsMut<'_>, problem: &Problem<'_>) {
        let tuning = Tuning::new(problem);
        dispatch!(problem.settings.simd, simd => for bundle in self.iter_mut() {
            bundle.push(simd, rows.velocities, &tuning);
        });
    }

    pub fn relax(&mut self, rows: &mut RowsMut<'_>, problem: &Problem<'_>, is_last: bool) {
        let tuning = Tuning::new(problem);
        dispatch!(problem.settings.simd, simd => for bundle in self.iter_mut() {
            bundle.relax(simd, rows.velocities, rows.shifts, &tuning, is_last);
        });
    }

    pub fn bounce(&mut self, rows: &mut RowsMut<'_>, problem: &Problem<'_>) {
        dispatch!(problem.settings.simd, simd => for bundle in self.iter_mut() {
            if bundle.group.bounces {
                bundle.bounce(simd, rows.velocities);
            }
        });
    }

    pub fn store(&self, level: SimdLevel, manifolds: &mut Manifolds, reports: &mut Vec<Report>) {
        let (mut points, mut rolls) = (&self.points[..], self.rolls.iter());
        dispatch!(level, simd => for (group, bundle) in self.groups.iter().zip(&self.bundles) {
            let own;
            (own, points) = points.split_at(usize::from(group.points));
            bundle.store(simd, group, own, if group.rolls { rolls.next() } else { None }, manifolds);
            bundle.report(group, own, reports);
        });
    }

    #[inline(always)]
    fn iter_mut(&mut self) -> impl Iterator<Item = BundleMut<'_>> {
        let (mut points, mut rolls) = (&mut self.points[..], self.rolls.iter_mut());
        self.groups.iter_mut().zip(&mut self.bundles).map(move |(group, bundle)| {
            let own;
            (own, points) = std::mem::take(&mut points).split_at_mut(usize::from(group.points));
            BundleMut { roll: if group.rolls { rolls.next() } else { None }, group, bundle, points: own }
        })
    }
}

fn grow<T: Zeroable + Clone>(items: &mut Vec<T>, len: usize) {
    if items.len() < len {
        items.resize(len, T::zeroed());
    }
}
