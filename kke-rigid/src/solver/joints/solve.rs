//! The passes over a bundle of joints.

use super::{Bundle, DRIVE, LOWER, Turning, UPPER};
use crate::solver::lanes::{Side, Twists, inverse};
use crate::solver::packing::Group;
use crate::solver::rows::RowsMut;
use crate::solver::softness::Softness;
use kke_core::Vec3;
use kke_core::simd::{self, Lanes, Mat3x8, Select, Simd, SimdBase, Vec3x8, f32x8};

impl Bundle {
    /// Aims every equation, and applies the impulses that it starts with.
    #[inline(always)]
    pub fn start<S: Simd>(&mut self, simd: S, group: &Group, rows: &mut RowsMut<'_>) {
        let (sides, zero) = (Side::both(simd, rows.responses, group), Vec3x8::splat(simd, Vec3::ZERO));
        sides[0].inverse_mass.store(&mut self.inverse_masses[0]);
        sides[1].inverse_mass.store(&mut self.inverse_masses[1]);
        self.follow(&sides, &Twists { linear: [zero; 2], angular: [zero; 2] }, true);
        let softened = self.rows[DRIVE].mass.load(simd) * self.drive_give.load(simd) + 1.0;
        self.drive_pull.firmness.store(self.drive_pull.firmness.load(simd) / softened);

        let mut velocity = Twists::gather(simd, rows.velocities, group);
        for (turning, _) in
            [(&mut self.lock, self.has.lock), (&mut self.motor, self.has.motor)].into_iter().filter(|part| part.1)
        {
            turning.start(&sides, &mut velocity);
        }
        self.apply_at_anchors(1.0, true, &mut velocity);
        velocity.scatter(rows.velocities, group);
    }

    /// Drives the motors, and pulls the joints back together, softly.
    #[inline(always)]
    pub fn push<S: Simd>(
        &mut self,
        simd: S,
        group: &Group,
        velocities: &mut [Lanes],
        stiff: Softness,
        substep_rate: f32,
    ) {
        let mut velocity = Twists::gather(simd, velocities, group);
        if self.has.rows[DRIVE] {
            let (drive, pull) = (&mut self.rows[DRIVE], &self.drive_pull);
            let bias = pull.rate.load(simd) * drive.error.load(simd) - pull.speed.load(simd);
            drive.solve(bias, pull.firmness.load(simd), &self.inverse_masses, &mut velocity);
        }
        if self.has.motor {
            let (motor, pull) = (&mut self.motor.block, &self.motor_pull);
            let excess = Vec3x8::splat(simd, Vec3::NEG_X) * pull.speed.load(simd);
            let wanted = motor.wanted(excess, pull.rate.load(simd), pull.firmness.load(simd), &velocity);
            let share = simd::min(self.motor_limit.load(simd) / wanted.length(), f32x8::splat(simd, 1.0));
            motor.set(wanted * share, &mut velocity);
        }
        self.hold(stiff, substep_rate, &mut velocity);
        velocity.scatter(velocities, group);
    }

    /// Follows the bodies to where they have moved, and takes back the speed that pulling gave them.
    #[inline(always)]
    pub fn relax<S: Simd>(&mut self, simd: S, group: &Group, rows: &mut RowsMut<'_>, substep_rate: f32) {
        let (sides, shift) = (Side::both(simd, rows.responses, group), Twists::gather(simd, rows.shifts, group));
        // The next substep repeats this one's change of velocity, which must then be along the new directions.
        let mut start = Twists::gather(simd, rows.starts, group);
        self.apply_at_anchors(1.0, self.has.travel, &mut start);
        self.follow(&sides, &shift, self.has.travel);
        self.apply_at_anchors(-1.0, self.has.travel, &mut start);
        start.scatter(rows.starts, group);

        let mut velocity = Twists::gather(simd, rows.velocities, group);
        let mut angular = Vec3x8::load(simd, &self.total_angular_impulse);
        for (turning, _) in
            [(&mut self.lock, self.has.lock), (&mut self.motor, self.has.motor)].into_iter().filter(|part| part.1)
        {
            (Vec3x8::load(simd, &turning.first_error) + turning.block.turning(&shift)).store(&mut turning.block.error);
        }
        self.hold(Softness::RIGID, substep_rate, &mut velocity);
        velocity.scatter(rows.velocities, group);

        let mut linear = Vec3x8::load(simd, &self.total_impulse);
        linear += Mat3x8::load(simd, &self.held).apply(Vec3x8::load(simd, &self.point.impulse));
        for (turning, _) in
            [(&self.lock, self.has.lock), (&self.motor, self.has.motor)].into_iter().filter(|part| part.1)
        {
            angular += Mat3x8::load(simd, &turning.axes).apply(Vec3x8::load(simd, &turning.block.impulse));
        }
        for (row, _) in self.rows.iter().zip(self.has.rows).filter(|part| part.1) {
            linear += Vec3x8::load(simd, &row.direction) * row.impulse.load(simd);
            angular += Vec3x8::load(simd, &row.axis) * row.impulse.load(simd);
        }
        linear.store(&mut self.total_impulse);
        angular.store(&mut self.total_angular_impulse);
    }

    /// Solves the limits and the locks. What is solved last holds best.
    #[inline(always)]
    fn hold<S: Simd>(&mut self, softness: Softness, substep_rate: f32, velocity: &mut Twists<S>) {
        let simd = velocity.linear[0].x.simd;
        let zero = f32x8::splat(simd, 0.0);
        let (rate, firmness) = (zero + softness.rate, zero + softness.firmness);
        for (limit, _) in self.rows.iter_mut().zip(self.has.rows).skip(LOWER).filter(|part| part.1) {
            let error = limit.error.load(simd);
            let is_clear = error.simd_gt(zero) & limit.bounds[0].load(simd).simd_eq(zero);
            let bias = is_clear.select(zero + substep_rate, rate) * error;
            limit.solve(bias, is_clear.select(zero + 1.0, firmness), &self.inverse_masses, velocity);
        }
        if self.has.lock {
            let wanted = self.lock.block.wanted(Vec3x8::new(zero, zero, zero), rate, firmness, velocity);
            self.lock.block.set(wanted, velocity);
        }
        let held = Mat3x8::load(simd, &self.held);
        let parting = held.transposed().apply(velocity.linear[1] - velocity.linear[0]);
        let change = self.point.set(self.point.wanted(parting, rate, firmness, velocity), velocity);
        velocity.shove(&self.inverse_masses, held.apply(change));
    }

    /// Aims the equations between the anchors, and measures the rows, for bodies that have moved by `shift`.
    #[inline(always)]
    fn follow<S: Simd>(&mut self, sides: &[Side<S>; 2], shift: &Twists<S>, aims_rows: bool) {
        let simd = shift.linear[0].x.simd;
        let turns = [sides[0].unscaled(shift.angular[0]), sides[1].unscaled(shift.angular[1])];
        let first_arms = [Vec3x8::load(simd, &self.arms[0]), Vec3x8::load(simd, &self.arms[1])];
        let mut arms = [turned(first_arms[0], turns[0]), turned(first_arms[1], turns[1])];
        let moved = (shift.linear[1] - shift.linear[0]) + (arms[1] - first_arms[1]) - (arms[0] - first_arms[0]);
        let (gap, mut held) = (Vec3x8::load(simd, &self.gap) + moved, Mat3x8::load(simd, &self.first_held));
        let (is_rail, is_tether) = (self.is_rail.load(simd), self.is_tether.load(simd));
        let mut travel = Vec3x8::splat(simd, Vec3::ZERO);
        if self.has.travel {
            arms[0] += gap * is_rail;
            for axis in &mut held.0 {
                *axis = turned(*axis, turns[0] * is_rail);
            }
            let scale = inverse(gap.length());
            let line = Vec3x8::select(scale.simd_gt(travel.x), gap * scale, Vec3x8::splat(simd, Vec3::Y));
            travel = turned(Vec3x8::load(simd, &self.rail), turns[0]) + line * is_tether;
        }

        let (mobility, Mat3x8([x, y, z])) = (sides[0].inverse_mass + sides[1].inverse_mass, held);
        for (levers, axis) in self.point.levers.iter_mut().zip(held.0) {
            levers.set(sides, arms[0].cross(axis), arms[1].cross(axis));
        }
        self.point.weigh(held.transposed().times(Mat3x8([x.times(mobility), y.times(mobility), z.times(mobility)])));
        held.transposed().apply(gap).store(&mut self.point.error);
        held.store(&mut self.held);

        let only_turns = -(is_rail + is_tether) + 1.0;
        for (kind, row) in self.rows.iter_mut().enumerate().filter(|(kind, _)| self.has.rows[*kind]) {
            let direction = if kind == UPPER { -travel } else { travel };
            if aims_rows {
                let axis = Vec3x8::load(simd, &row.axis);
                direction.store(&mut row.direction);
                row.levers.set(sides, axis + arms[0].cross(direction), axis + arms[1].cross(direction));
                row.mass
                    .store(inverse(direction.dot(direction.times(mobility)) + row.levers.coupling(simd, &row.levers)));
            }
            row.error.store(row.offset.load(simd) + direction.dot(gap) + shift.about(&row.levers) * only_turns);
        }
    }

    #[inline(always)]
    fn apply_at_anchors<S: Simd>(&self, factor: f32, with_rows: bool, velocity: &mut Twists<S>) {
        let simd = velocity.linear[0].x.simd;
        let impulse = Vec3x8::load(simd, &self.point.impulse) * factor;
        self.point.turn(impulse, velocity);
        velocity.shove(&self.inverse_masses, Mat3x8::load(simd, &self.held).apply(impulse));
        for (row, _) in self.rows.iter().zip(self.has.rows).filter(|part| part.1 && with_rows) {
            row.apply(row.impulse.load(simd) * factor, &self.inverse_masses, velocity);
        }
    }
}

impl Turning {
    #[inline(always)]
    fn start<S: Simd>(&mut self, sides: &[Side<S>; 2], velocity: &mut Twists<S>) {
        let simd = velocity.linear[0].x.simd;
        for (levers, axis) in self.block.levers.iter_mut().zip(&self.axes) {
            levers.set(sides, Vec3x8::load(simd, axis), Vec3x8::load(simd, axis));
        }
        self.block.weigh(Mat3x8([Vec3x8::splat(simd, Vec3::ZERO); 3]));
        self.block.error = self.first_error;
        self.block.turn(Vec3x8::load(simd, &self.block.impulse), velocity);
    }
}

/// `vector` turned about `turn` by its length, as [`crate::integrate`] turns a body.
#[inline(always)]
fn turned<S: Simd>(vector: Vec3x8<S>, turn: Vec3x8<S>) -> Vec3x8<S> {
    let square = turn.dot(turn);
    let gibbs = turn * (((square * (17.0 / 40320.0) + 1.0 / 240.0) * square + 1.0 / 24.0) * square + 0.5);
    let across = gibbs.cross(vector);
    vector + (across + gibbs.cross(across)) * (f32x8::splat(square.simd, 2.0) / (gibbs.dot(gibbs) + 1.0))
}
