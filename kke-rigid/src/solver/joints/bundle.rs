//! Eight joints, a lane to each.

use super::equations::{Block, Row};
use crate::joint::{Impulses, Joint, JointKind};
use crate::solver::lanes::{PairVelocities, Side, Vectors};
use crate::solver::softness::Softness;
use bytemuck::Zeroable;
use kke_core::simd::{Lanes, Mat3x8, Simd, Vec3x8, lane_of, set_lane};
use kke_core::{Mat3, Vec3};

/// The indices of a joint's single rows.
pub(super) const DRIVE: usize = 0;
pub(super) const LOWER: usize = 1;
pub(super) const UPPER: usize = 2;
pub(super) const SWING: usize = 3;

/// Eight joints of any kinds. What a joint lacks is zero in its lane, and so gives no impulse.
#[derive(Clone, Copy, Debug, Zeroable)]
pub(super) struct Bundle {
    pub has: Parts,
    pub inverse_masses: [Vectors; 2],
    /// From each centre of mass to its anchor, and from the first anchor to the second, when the step began.
    pub arms: [Vectors; 2],
    pub gap: Vectors,
    /// The directions in which the anchors are held together, as the step began and as they are now.
    pub first_locked_axes: [Vectors; 3],
    pub locked_axes: [Vectors; 3],
    pub point: Block,

    /// The axis of a slider, which turns with the first body.
    pub slider_axis: Vectors,
    /// 1 for a slider, and 1 for a joint that acts along the line between its anchors.
    pub is_slider: Lanes,
    pub is_distance: Lanes,

    pub lock: AngularBlock,
    /// Of a ball joint.
    pub motor: AngularBlock,
    pub motor_drive: Drive,
    /// What its spring adds to the identity, in the matrix that scales its impulse.
    pub motor_softening: [Vectors; 3],
    pub motor_limit: Lanes,
    pub rows: [Row; 4],
    pub drive: Drive,
    /// A spring's compliance, as an inverse mass.
    pub drive_compliance: Lanes,

    pub total_impulse: Vectors,
    pub total_angular_impulse: Vectors,
}

/// What any lane of a bundle has. The rest is skipped.
#[derive(Clone, Copy, Debug, Zeroable)]
pub(super) struct Parts {
    /// A slider, a distance joint or a spring.
    pub travel: bool,
    pub lock: bool,
    pub motor: bool,
    pub motor_spring: bool,
    pub rows: [bool; 4],
}

/// Equations on the relative rotation.
#[derive(Clone, Copy, Debug, Zeroable)]
pub(super) struct AngularBlock {
    pub axes: [Vectors; 3],
    pub first_error: Vectors,
    pub block: Block,
}

/// The softness and the target speed of a motor or a spring.
#[derive(Clone, Copy, Debug, Zeroable)]
pub(super) struct Drive {
    pub bias_rate: Lanes,
    pub mass_coefficient: Lanes,
    pub speed: Lanes,
}

impl Bundle {
    /// Makes every lane zero. What no lane has used since the last time still is.
    pub fn clear(&mut self) {
        let has = std::mem::replace(&mut self.has, Parts::zeroed());
        if has.travel || has.lock || has.motor || has.motor_spring || has.rows.contains(&true) {
            return bytemuck::write_zeroes(self);
        }
        (self.arms, self.gap, self.first_locked_axes, self.point.impulse) = Zeroable::zeroed();
        (self.total_impulse, self.total_angular_impulse) = Zeroable::zeroed();
    }

    pub fn store(&self, lane: usize, joint: &mut Joint, dt: f32) {
        let AngularBlock { axes, block, .. } = if joint.def.kind == JointKind::Ball { &self.motor } else { &self.lock };
        let turns = axes.iter().zip(&block.impulse).filter(|_| self.has.lock || self.has.motor);
        let turn: Vec3 = turns.map(|(axis, impulse)| lane_of(axis, lane) * impulse.0[lane]).sum();
        let rows = std::array::from_fn(|row| if self.has.rows[row] { self.rows[row].impulse.0[lane] } else { 0.0 });
        let impulses = Impulses { point: lane_of(&self.point.impulse, lane), turn, rows };
        let (force, torque) =
            (lane_of(&self.total_impulse, lane) / dt, lane_of(&self.total_angular_impulse, lane) / dt);
        (joint.impulses, joint.force, joint.torque) =
            if (force + torque).is_finite() { (impulses, force, torque) } else { Default::default() };
    }
}

impl AngularBlock {
    pub fn set(&mut self, lane: usize, axes: Mat3, error: Vec3, joint: &Joint) {
        set_axes(&mut self.axes, lane, axes);
        set_lane(&mut self.first_error, lane, error);
        set_lane(&mut self.block.impulse, lane, axes.mul_transpose_vec3(joint.impulses.turn));
    }

    #[inline(always)]
    pub fn start<S: Simd>(&mut self, sides: &[Side<S>; 2], velocity: &mut PairVelocities<S>) {
        let simd = velocity.linear[0].x.simd;
        for (jacobian, axis) in self.block.jacobians.iter_mut().zip(&self.axes) {
            jacobian.set(sides, Vec3x8::load(simd, axis), Vec3x8::load(simd, axis));
        }
        self.block.compute_mass(Mat3x8([Vec3x8::splat(simd, Vec3::ZERO); 3]));
        self.block.error = self.first_error;
        self.block.apply_angular(Vec3x8::load(simd, &self.block.impulse), velocity);
    }
}

impl Drive {
    pub fn set(&mut self, lane: usize, Softness { bias_rate, mass_coefficient }: Softness, speed: f32) {
        (self.bias_rate.0[lane], self.mass_coefficient.0[lane], self.speed.0[lane]) =
            (bias_rate, mass_coefficient, speed);
    }
}

#[inline]
pub(super) fn set_axes([x, y, z]: &mut [Vectors; 3], lane: usize, axes: Mat3) {
    set_lane(x, lane, axes.x_axis);
    set_lane(y, lane, axes.y_axis);
    set_lane(z, lane, axes.z_axis);
}
