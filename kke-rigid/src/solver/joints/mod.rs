//! Joints in the solver. Anchors follow their bodies every substep; the axes of turning hold for the step.

mod build;
mod equations;

use super::rows::{RowsMut, Twist};
use super::softness::Softness;
use crate::joint::{Impulses, Joint};
use equations::{Block, Ends, Row};
use kke_core::simd::Lanes;
use kke_core::{Mat3, Vec3};

const DRIVE: usize = 0;
const LOWER: usize = 1;
const UPPER: usize = 2;
const SWING: usize = 3;

/// What the anchors may do.
#[derive(Clone, Copy, Debug)]
enum Linkage {
    Pinned,
    /// Slide along the first of these axes, which turn with the first body.
    Rail(Mat3),
    Tether,
}

#[derive(Clone, Debug)]
pub(super) struct Constraint {
    body_rows: [usize; 2],
    /// Turn the world's axes into each body's scaled ones.
    to_scaled: [Mat3; 2],
    inverse_masses: [Vec3; 2],
    linkage: Linkage,
    /// From each centre of mass to its anchor, and from the first anchor to the second, when the step began.
    arms: [Vec3; 2],
    gap: Vec3,
    substep_rate: f32,

    point: Option<Block>,
    /// A lock, or a ball joint's motor.
    turn: Option<Block>,
    turn_is_motor: bool,
    turn_axes: Mat3,
    first_turn_error: Vec3,
    rows: [Option<Row>; 4],
    /// For a row that turns: its axis, and its error when the step began. For one that does not: its target.
    row_starts: [(Vec3, f32); 4],

    impulse: Vec3,
    angular_impulse: Vec3,
}

impl Constraint {
    /// Drives the motor, and pulls the joint back together, softly.
    pub fn push(&mut self, rows: &mut RowsMut<'_>) {
        let mut ends = self.ends(rows.velocities);
        if let Some(drive) = &mut self.rows[DRIVE] {
            drive.solve(drive.softness, &mut ends);
        }
        if let Some(motor) = self.turn.as_mut().filter(|_| self.turn_is_motor) {
            motor.solve(motor.softness, &mut ends);
        }
        self.hold(&mut ends, |softness| softness);
        self.put_back(&ends, rows.velocities);
    }

    /// Follows the bodies to where they have moved, and takes back the speed that pulling gave them.
    pub fn relax(&mut self, rows: &mut RowsMut<'_>) {
        let (mut ends, shifts) = (self.ends(rows.velocities), self.body_rows.map(|row| *Twist::of(&rows.shifts[row])));
        // The next substep repeats this one's change of velocity, which must then be along the new directions.
        let mut starts = self.ends(rows.starts);
        self.apply_along_anchors(1.0, &mut starts);
        self.follow_anchors(&shifts);
        self.apply_along_anchors(-1.0, &mut starts);
        self.put_back(&starts, rows.starts);
        if let Some(turn) = &mut self.turn {
            turn.error = self.first_turn_error + turn.measure(&shifts);
        }
        if matches!(self.linkage, Linkage::Pinned) {
            for (row, (_, first_error)) in self.rows.iter_mut().zip(self.row_starts) {
                row.iter_mut().for_each(|row| row.error = first_error + row.measure(&shifts));
            }
        }
        self.hold(&mut ends, |_| Softness::RIGID);
        self.put_back(&ends, rows.velocities);

        self.impulse +=
            self.point.as_ref().and_then(|point| Some(point.directions? * point.impulse)).unwrap_or_default();
        self.angular_impulse += self.turn.as_ref().map_or(Vec3::ZERO, |turn| self.turn_axes * turn.impulse);
        for (row, (axis, _)) in self.rows.iter().zip(self.row_starts) {
            let Some(row) = row else { continue };
            self.impulse += row.direction * row.impulse;
            self.angular_impulse += axis * row.impulse;
        }
    }

    pub fn store(&self, joint: &mut Joint, dt: f32) {
        let of_block = |block: &Option<Block>| block.as_ref().map_or(Vec3::ZERO, |block| block.impulse);
        let rows = self.rows.each_ref().map(|row| row.as_ref().map_or(0.0, |row| row.impulse));
        let impulses = Impulses { point: of_block(&self.point), turn: self.turn_axes * of_block(&self.turn), rows };
        let is_sound = (self.impulse + self.angular_impulse).is_finite();
        (joint.impulses, joint.force, joint.torque) =
            if is_sound { (impulses, self.impulse / dt, self.angular_impulse / dt) } else { Default::default() };
    }

    /// Solves the limits and the locks. What is solved last holds best.
    #[inline]
    fn hold(&mut self, ends: &mut Ends, soften: impl Fn(Softness) -> Softness) {
        for limit in self.rows[LOWER..].iter_mut().flatten() {
            let is_clear = limit.error > 0.0 && limit.bounds[0] == 0.0;
            limit.solve(
                if is_clear { Softness { rate: self.substep_rate, firmness: 1.0 } } else { soften(limit.softness) },
                ends,
            );
        }
        if let Some(lock) = self.turn.as_mut().filter(|_| !self.turn_is_motor) {
            lock.solve(soften(lock.softness), ends);
        }
        if let Some(point) = &mut self.point {
            point.solve(soften(point.softness), ends);
        }
    }

    /// Aims the equations that act between the anchors, for bodies that have moved by `shifts`.
    #[inline]
    fn follow_anchors(&mut self, shifts: &[Twist; 2]) {
        let turns = [0, 1].map(|side| self.to_scaled[side].mul_transpose_vec3(shifts[side].angular));
        let mut arms = [turned(self.arms[0], turns[0]), turned(self.arms[1], turns[1])];
        let gap =
            self.gap + (shifts[1].linear - shifts[0].linear) + (arms[1] - self.arms[1]) - (arms[0] - self.arms[0]);
        let (locked, direction) = match self.linkage {
            Linkage::Pinned => (Mat3::IDENTITY, None),
            Linkage::Tether => (Mat3::ZERO, Some(gap.normalize_or(Vec3::Y))),
            Linkage::Rail(axes) => {
                arms[0] += gap;
                let [x, y, z] = [axes.x_axis, axes.y_axis, axes.z_axis].map(|axis| turned(axis, turns[0]));
                (Mat3::from_cols(Vec3::ZERO, y, z), Some(x))
            }
        };
        let lever = |side: usize, direction: Vec3| self.to_scaled[side] * arms[side].cross(direction);
        let mobility = self.inverse_masses[0] + self.inverse_masses[1];
        if let Some(point) = &mut self.point {
            let levers = |side| {
                Mat3::from_cols(lever(side, locked.x_axis), lever(side, locked.y_axis), lever(side, locked.z_axis))
            };
            point.aim(Some(locked), [levers(0), levers(1)], mobility);
            point.error = locked.mul_transpose_vec3(gap);
        }
        let Some(direction) = direction else { return };
        for (kind, (row, (_, target))) in self.rows.iter_mut().zip(self.row_starts).enumerate() {
            let (Some(row), sign) = (row, if kind == UPPER { -1.0 } else { 1.0 }) else { continue };
            row.aim(direction * sign, [lever(0, direction * sign), lever(1, direction * sign)], mobility);
            row.error = sign * (direction.dot(gap) - target);
        }
    }

    #[inline]
    fn apply_along_anchors(&self, factor: f32, ends: &mut Ends) {
        self.point.iter().for_each(|point| point.apply(point.impulse * factor, ends));
        if !matches!(self.linkage, Linkage::Pinned) {
            self.rows.iter().flatten().for_each(|row| row.apply(row.impulse * factor, ends));
        }
    }

    #[inline]
    fn ends(&self, rows: &[Lanes]) -> Ends {
        Ends { twists: self.body_rows.map(|row| *Twist::of(&rows[row])), inverse_masses: self.inverse_masses }
    }

    #[inline]
    fn put_back(&self, ends: &Ends, rows: &mut [Lanes]) {
        for (row, twist) in self.body_rows.into_iter().zip(ends.twists) {
            *Twist::of_mut(&mut rows[row]) = twist;
        }
    }
}

/// `vector` turned about `turn` by its length.
#[inline]
fn turned(vector: Vec3, turn: Vec3) -> Vec3 {
    crate::integrate::turned(vector, turn * (0.5 * crate::integrate::tangent_ratio(turn.length_squared())))
}
