//! The joints of one node, and the loops over their bundles.

use super::bundle::Bundle;
use super::{build, solve};
use crate::joint::{JointId, JointKind, Joints};
use crate::manifold::NONE;
use crate::solver::body_row::BodyRow;
use crate::solver::packing::{Constraint, Group, Packer};
use crate::solver::problem::Problem;
use crate::solver::rows::RowsMut;
use crate::solver::softness::Softness;
use bytemuck::Zeroable;
use kke_core::dispatch;

#[derive(Clone, Debug, Default)]
pub(in crate::solver) struct NodeJoints {
    ids: Vec<JointId>,
    packer: Packer,
    groups: Vec<Group>,
    bundles: Vec<Bundle>,
}

impl NodeJoints {
    pub fn clear(&mut self) {
        self.ids.clear();
        self.packer.clear();
        self.groups.clear();
    }

    pub fn add(&mut self, id: JointId, kind: JointKind, body_rows: [BodyRow; 2]) {
        let class = match kind {
            JointKind::Ball => 0,
            JointKind::Hinge => 1,
            JointKind::Fixed => 2,
            _ => 3,
        };
        self.packer.add_joint(class, Constraint { member: self.ids.len() as u32, body_rows, report: NONE });
        self.ids.push(id);
    }

    /// Builds the bundles, and applies the impulses that the joints ended the last step with.
    pub fn prepare(&mut self, rows: &mut RowsMut<'_>, problem: &Problem<'_>) {
        self.packer.pack(rows.first, rows.velocities.len(), &mut self.groups);
        self.bundles.resize_with(self.groups.len().max(self.bundles.len()), Bundle::zeroed);
        for (group, bundle) in self.groups.iter().zip(&mut self.bundles) {
            bundle.clear();
            build::fetch(members(&self.ids, group).map(|(_, id)| &problem.joints.arena[id]), problem);
            for (lane, id) in members(&self.ids, group) {
                build::set_joint(bundle, lane, &problem.joints.arena[id], problem);
            }
            dispatch!(problem.settings.simd, simd => solve::start(bundle, simd, group, rows));
        }
    }

    pub fn push(&mut self, rows: &mut RowsMut<'_>, problem: &Problem<'_>) {
        let substep = problem.substep();
        let stiff = Softness::from_hertz(0.25 / substep, 2.0, substep);
        dispatch!(problem.settings.simd, simd => for (group, bundle) in self.groups.iter().zip(&mut self.bundles) {
            solve::push(bundle, simd, group, rows.velocities, stiff, 1.0 / substep);
        });
    }

    pub fn relax(&mut self, rows: &mut RowsMut<'_>, problem: &Problem<'_>) {
        let substep_rate = 1.0 / problem.substep();
        dispatch!(problem.settings.simd, simd => for (group, bundle) in self.groups.iter().zip(&mut self.bundles) {
            solve::relax(bundle, simd, group, rows, substep_rate);
        });
    }

    /// Keeps the impulses for the next step, and appends the joints that they overload.
    pub fn store(&self, joints: &mut Joints, dt: f32, broken: &mut Vec<JointId>) {
        for (group, bundle) in self.groups.iter().zip(&self.bundles) {
            for (lane, id) in members(&self.ids, group) {
                let joint = &mut joints.arena[id];
                bundle.store(lane, joint, dt);
                broken.extend((!joint.is_in_chain && joint.is_overloaded()).then_some(id));
            }
        }
    }
}

fn members(ids: &[JointId], group: &Group) -> impl Iterator<Item = (usize, JointId)> {
    group.members[..usize::from(group.len)].iter().map(|&member| ids[member as usize]).enumerate()
}
