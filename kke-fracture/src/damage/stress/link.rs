//! The stiffness of one spring between two rigid nodes.

use super::block::{self, Block, Six};
use super::factor::{Factor, Sparsity};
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
    pub fn coupling(&self, loaded: usize, moved: usize) -> Block {
        let [a, b] = [loaded, moved].map(|end| skew(self.arms[end]));
        let quarters = [[DMat3::IDENTITY, -b], [a, self.turning - a * b]];
        Block::from_quarters(quarters.map(|row| row.map(|quarter| quarter * self.stiffness)))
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
    let mut matrix = Factor::zero(pattern);
    for link in links {
        matrix.diagonal_mut(link.from).add_scaled(&link.coupling(0, 0), 1.0);
        if let Some(to) = link.to {
            matrix.diagonal_mut(to).add_scaled(&link.coupling(1, 1), 1.0);
            matrix.subtract_between([link.from, to], &link.coupling(0, 1));
        }
    }
    matrix
}

fn skew(v: DVec3) -> DMat3 {
    DMat3::from_cols(DVec3::new(0.0, v.z, -v.y), DVec3::new(-v.z, 0.0, v.x), DVec3::new(v.y, -v.x, 0.0))
}
