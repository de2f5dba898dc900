//! The joints of one node, eight at a time. Anchors follow their bodies every substep; the axes of turning hold for the
//! step.

mod build;
mod equations;
mod solve;

use super::lanes::Vectors;
use super::packing::{Group, Link, Packer};
use super::rows::RowsMut;
use super::softness::Softness;
use super::{Problem, Seat};
use crate::joint::{Impulses, Joint, JointId, JointKind, Joints};
use crate::manifold::NONE;
use bytemuck::Zeroable;
use equations::{Block, Row};
use kke_core::simd::{Lanes, lane_of};
use kke_core::{Vec3, dispatch};

const DRIVE: usize = 0;
const LOWER: usize = 1;
const UPPER: usize = 2;
const SWING: usize = 3;

#[derive(Clone, Debug, Default)]
pub(super) struct Constraints {
    ids: Vec<JointId>,
    packer: Packer,
    groups: Vec<Group>,
    bundles: Vec<Bundle>,
}

/// Eight joints of any kinds. What a joint lacks is zero in its lane, and so gives no impulse.
#[derive(Clone, Copy, Debug, Zeroable)]
struct Bundle {
    has: Parts,
    inverse_masses: [Vectors; 2],
    /// From each centre of mass to its anchor, and from the first anchor to the second, when the step began.
    arms: [Vectors; 2],
    gap: Vectors,
    /// The directions in which the anchors are held together, as the step began and as they are now.
    first_held: [Vectors; 3],
    held: [Vectors; 3],
    point: Block,

    /// The axis of a slider, which turns with the first body.
    rail: Vectors,
    /// 1 for a slider, and 1 for a joint that acts along the line between its anchors.
    is_rail: Lanes,
    is_tether: Lanes,

    lock: Turning,
    /// Of a ball joint.
    motor: Turning,
    motor_pull: Pull,
    motor_limit: Lanes,
    rows: [Row; 4],
    drive_pull: Pull,
    /// How far a spring gives way, as an inverse mass.
    drive_give: Lanes,

    total_impulse: Vectors,
    total_angular_impulse: Vectors,
}

/// What any lane of a bundle has. The rest is skipped.
#[derive(Clone, Copy, Debug, Zeroable)]
struct Parts {
    /// A rail or a tether.
    travel: bool,
    lock: bool,
    motor: bool,
    rows: [bool; 4],
}

/// Equations on the relative rotation.
#[derive(Clone, Copy, Debug, Zeroable)]
struct Turning {
    axes: [Vectors; 3],
    first_error: Vectors,
    block: Block,
}

/// How a motor or a spring makes for its target.
#[derive(Clone, Copy, Debug, Zeroable)]
struct Pull {
    rate: Lanes,
    firmness: Lanes,
    speed: Lanes,
}

impl Constraints {
    pub fn clear(&mut self) {
        self.ids.clear();
        self.packer.clear();
        self.groups.clear();
    }

    pub fn add(&mut self, id: JointId, kind: JointKind, seats: [Seat; 2]) {
        let class = match kind {
            JointKind::Ball => 0,
            JointKind::Hinge => 1,
            JointKind::Fixed => 2,
            JointKind::Slider | JointKind::Distance | JointKind::Spring => 3,
        };
        self.packer.add_joint(class, Link { member: self.ids.len() as u32, seats, report: NONE });
        self.ids.push(id);
    }

    /// Builds the bundles, and applies the impulses that the joints ended the last step with.
    pub fn prepare(&mut self, rows: &mut RowsMut<'_>, problem: &Problem<'_>) {
        self.packer.pack(rows.first, rows.velocities.len(), &mut self.groups);
        self.bundles.resize_with(self.groups.len().max(self.bundles.len()), Bundle::zeroed);
        for (group, bundle) in self.groups.iter().zip(&mut self.bundles) {
            bytemuck::write_zeroes(bundle);
            for (lane, id) in members(&self.ids, group) {
                bundle.set_joint(lane, &problem.joints.arena[id], problem);
            }
            dispatch!(problem.settings.simd, simd => bundle.start(simd, group, rows));
        }
    }

    pub fn push(&mut self, rows: &mut RowsMut<'_>, problem: &Problem<'_>) {
        let substep = problem.substep();
        let stiff = Softness::from_hertz(0.25 / substep, 2.0, substep);
        dispatch!(problem.settings.simd, simd => for (group, bundle) in self.groups.iter().zip(&mut self.bundles) {
            bundle.push(simd, group, rows.velocities, stiff, 1.0 / substep);
        });
    }

    pub fn relax(&mut self, rows: &mut RowsMut<'_>, problem: &Problem<'_>) {
        let substep_rate = 1.0 / problem.substep();
        dispatch!(problem.settings.simd, simd => for (group, bundle) in self.groups.iter().zip(&mut self.bundles) {
            bundle.relax(simd, group, rows, substep_rate);
        });
    }

    /// Keeps the impulses for the next step, and appends the joints that they overload.
    pub fn store(&self, joints: &mut Joints, dt: f32, broken: &mut Vec<JointId>) {
        for (group, bundle) in self.groups.iter().zip(&self.bundles) {
            for (lane, id) in members(&self.ids, group) {
                let joint = &mut joints.arena[id];
                bundle.store(lane, joint, dt);
                broken.extend(joint.is_overloaded().then_some(id));
            }
        }
    }
}

fn members(ids: &[JointId], group: &Group) -> impl Iterator<Item = (usize, JointId)> {
    group.members[..usize::from(group.len)].iter().map(|&member| ids[member as usize]).enumerate()
}

impl Bundle {
    fn store(&self, lane: usize, joint: &mut Joint, dt: f32) {
        let Turning { axes, block, .. } = if joint.def.kind == JointKind::Ball { &self.motor } else { &self.lock };
        let turn: Vec3 =
            axes.iter().zip(&block.impulse).map(|(axis, impulse)| lane_of(axis, lane) * impulse.0[lane]).sum();
        let rows = std::array::from_fn(|row| self.rows[row].impulse.0[lane]);
        let impulses = Impulses { point: lane_of(&self.point.impulse, lane), turn, rows };
        let (force, torque) =
            (lane_of(&self.total_impulse, lane) / dt, lane_of(&self.total_angular_impulse, lane) / dt);
        (joint.impulses, joint.force, joint.torque) =
            if (force + torque).is_finite() { (impulses, force, torque) } else { Default::default() };
    }
}
