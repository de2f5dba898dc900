//! The stiffness of one spring between two rigid nodes.

use super::block::{self, Block, Six};
use super::factor::Factor;
use super::ordering::Sparsity;
use kke_core::glam::{DMat3, DVec3};
use std::sync::Arc;

#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub from: usize,
    /// `None` for the ground.
    pub to: Option<usize>,
    /// From the centre of each of the two to the face.
    pub arms: [DVec3; 2],
    /// Against a shift, in N/m.
    pub stiffness: f64,
    /// That against a turn, over `stiffness`.
    pub turning: DMat3,
}

impl Link {
    pub fn ends(&self) -> Option<[usize; 2]> {
        Some([self.from, self.to?])
    }

    /// The load on one end for a motion of one end, but for its sign. An end is 0 or 1.
    #[inline]
    pub fn coupling(&self, loaded: usize, moved: usize) -> Block {
        let (own, other) = (self.arms[loaded], self.arms[moved]);
        // The force along each axis, and the torque about it.
        let force = |axis: DVec3| block::join(axis * self.stiffness, other.cross(axis) * self.stiffness);
        let torque = |axis: DVec3, turning: DVec3| {
            let lever = axis.cross(own) * self.stiffness;
            block::join(lever, turning * self.stiffness + other.cross(lever))
        };
        let ([x, y, z], DMat3 { x_axis, y_axis, z_axis }) = (DVec3::AXES, self.turning);
        Block([force(x), force(y), force(z), torque(x, x_axis), torque(y, y_axis), torque(z, z_axis)])
    }

    pub fn add_to(&self, matrix: &mut Factor) {
        matrix.diagonal_mut(self.from).add_scaled(&self.coupling(0, 0), 1.0);
        if let Some(to) = self.to {
            matrix.diagonal_mut(to).add_scaled(&self.coupling(1, 1), 1.0);
            matrix.subtract_between([self.from, to], &self.coupling(0, 1));
        }
    }

    /// Adds the loads that it takes to give its ends these motions.
    #[inline]
    pub fn add_loads(&self, motions: &[Six], loads: &mut [Six]) {
        let (shift, turn) = block::part(&motions[self.from]);
        let (other_shift, other_turn) = self.to.map_or((DVec3::ZERO, DVec3::ZERO), |to| block::part(&motions[to]));
        let force = (shift + turn.cross(self.arms[0]) - other_shift - other_turn.cross(self.arms[1])) * self.stiffness;
        let torque = self.turning * ((turn - other_turn) * self.stiffness);
        block::add_scaled(&mut loads[self.from], &block::join(force, torque + self.arms[0].cross(force)), 1.0);
        if let Some(to) = self.to {
            block::add_scaled(&mut loads[to], &block::join(force, torque + self.arms[1].cross(force)), -1.0);
        }
    }
}

/// The stiffness matrix, not yet factored.
pub(super) fn assemble(pattern: Arc<Sparsity>, links: impl Iterator<Item = Link>) -> Factor {
    let mut matrix = Factor::new(pattern);
    matrix.clear(&mut { usize::MAX });
    links.for_each(|link| link.add_to(&mut matrix));
    matrix
}
