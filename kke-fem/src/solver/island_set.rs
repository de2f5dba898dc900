//! The constraints of one large island, or of several small ones, laid out for the sweeps.

use super::constraint::{Constraint, Row, SolverBody};
use super::mass_scaling::{self, Compression};
use super::member::{HasConstraint, Member};
use super::placement::{Placement, sign};
use super::sweep::{LaneGroup, RowBatch, System, packed, unpacked};
use crate::node_vectors::set_lane;
use kke_core::simd::{LANES, Lanes};
use kke_core::{SimdLevel, Vec3, Velocity, dispatch, parallel};

/// Sweeps stop at changes below this, in m/s, plus a share of the first.
const SWEEP_TOLERANCE: (f32, f32) = (3e-4, 0.01);
/// The same for rounds.
const ROUND_TOLERANCE: (f32, f32) = (2e-3, 0.02);
/// The absolute part of that, for a set with a dynamic shape. The error that the usual one leaves is enough to keep a
/// heavy shape rocking on a light body for ever.
const ROUND_TOLERANCE_WITH_SHAPES: f32 = 5e-4;
/// Small sets can afford more sweeps than large ones: this many batches in all, within bounds.
const BATCH_BUDGET: usize = 3000;
const SWEEPS: (usize, usize) = (12, 200);
/// How many groups back a constraint looks for a free lane.
const OPEN_GROUPS: usize = 8;
const BATCHES_FOR_THREADS: usize = 96;
/// The turn of a frame in a step is taken to first order, which holds up to this many radians.
const LARGEST_TURN: f32 = 0.5;

#[derive(Debug, Default)]
pub(super) struct IslandSet {
    pub placements: Vec<Placement>,
    pub frames: Vec<SolverBody>,
    /// The same after mass scaling.
    scaled: Vec<SolverBody>,
    compressions: Vec<Compression>,
    pub system: System,
    /// Whether it needs another round.
    pub running: bool,
    /// In m/s, for rounds.
    pub tolerance: f32,
    /// How each frame moves after the solve.
    pub solved: Vec<Velocity>,
}

impl IslandSet {
    pub fn clear(&mut self) {
        self.placements.clear();
        self.frames.clear();
        self.frames.push(SolverBody::default());
    }

    /// Fills the groups, with constraints of like length together, and applies the last step's impulses.
    pub fn pack(&mut self, constraints: &[impl HasConstraint], dt: f32, level: SimdLevel) {
        self.scaled.clone_from(&self.frames);
        mass_scaling::apply(&mut self.scaled, &mut self.compressions, &self.placements, constraints, dt);
        let System { groups, batches, velocities, .. } = &mut self.system;
        groups.clear();
        velocities.clear();
        velocities.extend(self.scaled.iter().map(|frame| packed(frame.velocity)));
        self.placements.sort_unstable_by_key(|placement| (std::cmp::Reverse(placement.rows), placement.constraint));
        let mut batch_count = 0;
        for (placement, number) in self.placements.iter_mut().zip(0..) {
            let is_free = |group: &LaneGroup| {
                group.frames[0][LANES - 1] == 0
                    && !group.frames.as_flattened().iter().any(|frame| placement.frames.contains(frame))
            };
            let open = (groups.len().saturating_sub(OPEN_GROUPS)..groups.len()).find(|&at| is_free(&groups[at]));
            let open = open.unwrap_or_else(|| {
                groups.push(LaneGroup { batches: batch_count..batch_count + placement.rows, ..LaneGroup::default() });
                batch_count += placement.rows;
                groups.len() - 1
            });
            let group = &mut groups[open];
            (placement.batch, placement.lane) = (group.batches.start, group.len());
            group.placements[placement.lane] = number;
            for (side, &index) in placement.frames.iter().enumerate() {
                let frame = &self.scaled[index as usize];
                (group.frames[side][placement.lane], group.inverse_masses[side].0[placement.lane]) =
                    (index, frame.inverse_mass);
                (0..3).for_each(|at| {
                    set_lane(&mut group.inverse_inertias[side][at], placement.lane, frame.inverse_inertia.col(at))
                });
            }
        }
        batches.resize(batch_count, RowBatch::default());
        for_each_group(groups, batches, &|group, batches| {
            batches.fill(RowBatch::default());
            for (lane, &placement) in group.placements[..group.len()].iter().enumerate() {
                lay_rows(
                    constraints[self.placements[placement as usize].constraint as usize].constraint(),
                    lane,
                    batches,
                );
            }
        });
        dispatch!(level, simd => self.system.warm_start(simd));
        (self.running, self.tolerance) = (true, 0.0);
    }

    /// Takes in how the bodies have deformed, and sweeps.
    pub fn round(&mut self, constraints: &[impl HasConstraint], bodies: &[impl Member], dt: f32, level: SimdLevel) {
        let System { groups, batches, velocities, .. } = &mut self.system;
        for_each_group(groups, batches, &|group, batches| {
            for placement in
                group.placements[..group.len()].iter().map(|&placement| &self.placements[placement as usize])
            {
                set_material_response(
                    placement,
                    constraints[placement.constraint as usize].constraint(),
                    bodies,
                    placement
                        .frames
                        .map(|at| (unpacked(velocities[at as usize]).angular * dt).clamp_length_max(LARGEST_TURN)),
                    batches,
                );
            }
        });
        let first_change = self.sweep(level);
        if self.tolerance == 0.0 {
            let has_shapes = self.frames.iter().any(|frame| frame.member.is_some_and(|at| at as usize >= bodies.len()));
            let least = if has_shapes { ROUND_TOLERANCE_WITH_SHAPES } else { ROUND_TOLERANCE.0 };
            self.tolerance = least + ROUND_TOLERANCE.1 * first_change;
        }
    }

    fn sweep(&mut self, level: SimdLevel) -> f32 {
        let most = (BATCH_BUDGET / self.system.batches.len()).clamp(SWEEPS.0, SWEEPS.1);
        dispatch!(level, simd => self.system.solve(simd, most, |first| SWEEP_TOLERANCE.0 + SWEEP_TOLERANCE.1 * first))
    }

    /// Keeps the frames' velocities in `solved`, and leaves in their place those that undo deep overlaps.
    pub fn depenetrate(&mut self, constraints: &[impl HasConstraint], level: SimdLevel) {
        self.solved.clear();
        self.solved.extend(self.system.velocities.iter().map(|&velocity| unpacked(velocity)));
        self.system.velocities.fill(Lanes::ZERO);
        let constraint = |placement: &Placement| constraints[placement.constraint as usize].constraint();
        if !self.placements.iter().any(|placement| constraint(placement).is_deep) {
            return;
        }
        for placement in &self.placements {
            for (row, batch) in constraint(placement).rows.iter().zip(&mut self.system.batches[placement.batch..]) {
                let allowance =
                    if row.range == Row::UNILATERAL { row.allowance.max(0.0) - row.depenetration } else { 0.0 };
                set_lane(&mut batch.bias, placement.lane, row.normal * allowance);
                set_lane(&mut batch.impulse, placement.lane, Vec3::ZERO);
                // Each row is softened by its frames' inverse mass, so that a body that is squeezed from two sides is not flung.
                batch.compliance.0[placement.lane] =
                    0.5 * placement.frames.iter().map(|&at| self.scaled[at as usize].inverse_mass).sum::<f32>();
                batch.friction.0[placement.lane] = 0.0;
                if row.compliance > 0.0 {
                    // A spring does not resist being moved out of the way.
                    batch.range.iter_mut().for_each(|bound| bound.0[placement.lane] = 0.0);
                }
            }
        }
        dispatch!(level, simd => self.system.solve(simd, 4, |first| 0.1 * first));
    }
}

/// Tells a constraint's lane of a group's batches how its bodies have deformed. `turns` is how far each
/// side's frame turns in the step.
fn set_material_response(
    placement: &Placement,
    constraint: &Constraint,
    bodies: &[impl Member],
    turns: [Vec3; 2],
    batches: &mut [RowBatch],
) {
    let (mut sides, lane) = (placement.sides(bodies), placement.lane % LANES);
    let sides = [sides.next(), sides.next()];
    for (index, (row, batch)) in constraint.rows.iter().zip(batches).enumerate() {
        let (mut bias, mut total_compliance) = (row.normal * row.allowance, row.compliance);
        for &(side, response, sites) in sides.iter().flatten() {
            let compliance = response.softness * row.node_inverse_mass[side];
            // The frame turns during the step, and takes the deformation with it.
            let velocity = sites[index].velocity + turns[side].cross(sites[index].velocity);
            bias += (velocity - sites[index].applied * compliance) * sign(side);
            total_compliance += compliance;
        }
        set_lane(&mut batch.bias, lane, bias);
        batch.compliance.0[lane] = total_compliance;
    }
}

fn lay_rows(constraint: &Constraint, lane: usize, batches: &mut [RowBatch]) {
    for (row, batch) in constraint.rows.iter().zip(batches) {
        set_lane(&mut batch.arms[0], lane, row.arms[0]);
        set_lane(&mut batch.arms[1], lane, row.arms[1]);
        set_lane(&mut batch.normal, lane, row.normal);
        set_lane(&mut batch.impulse, lane, constraint.contacts[row.contact as usize].impulse);
        batch.friction.0[lane] = row.friction;
        [batch.range[0].0[lane], batch.range[1].0[lane]] = row.range;
    }
}

/// Calls `work` with each group and its own batches.
fn for_each_group(
    groups: &[LaneGroup],
    batches: &mut [RowBatch],
    work: &(impl Fn(&LaneGroup, &mut [RowBatch]) + Sync),
) {
    match groups {
        [] => {}
        [group] => work(group, batches),
        [first, ..] => {
            let ((low, high), is_large) = (groups.split_at(groups.len() / 2), batches.len() >= BATCHES_FOR_THREADS);
            let (low_batches, high_batches) = batches.split_at_mut(high[0].batches.start - first.batches.start);
            parallel::join(
                is_large,
                || for_each_group(low, low_batches, work),
                || for_each_group(high, high_batches, work),
            );
        }
    }
}
