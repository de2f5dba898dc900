//! The links of one large island, or of several small ones, laid out for the sweeps.

use super::coupling::{Coupling, Touch, sign};
use super::sweep::{Group, RowBatch, System, packed, unpacked};
use super::{Frame, Link, Row, ballast};
use crate::field::set_lane;
use kke_core::simd::{LANES, Lanes};
use kke_core::{SimdLevel, Vec3, Velocity, dispatch, parallel};

/// Sweeps stop at changes below this, in m/s, plus a share of the first.
const SWEEP_TOLERANCE: (f32, f32) = (3e-4, 0.01);
/// The same for rounds.
const ROUND_TOLERANCE: (f32, f32) = (2e-3, 0.02);
/// Small sets can afford more sweeps than large ones: this many batches in all, within bounds.
const BATCH_BUDGET: usize = 3000;
const SWEEPS: (usize, usize) = (12, 200);
/// How many groups back a link looks for a free lane.
const OPEN_GROUPS: usize = 8;
const BATCHES_FOR_THREADS: usize = 96;

/// Where a link is.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Seat {
    pub link: u32,
    pub rows: usize,
    /// Where each side's touches start in its body, if it is one.
    pub touches: [Option<(u32, u32)>; 2],
    pub frames: [u32; 2],
    pub batch: usize,
    pub lane: usize,
}

impl Seat {
    /// Each side that is a body, with its coupling and its touches in this link.
    pub fn sides<'a>(
        &self,
        bodies: &'a [impl AsRef<Coupling>],
    ) -> impl Iterator<Item = (usize, &'a Coupling, &'a [Touch])> {
        self.touches.into_iter().enumerate().filter_map(move |(side, touches)| {
            let (body, start) = touches?;
            let coupling = bodies[body as usize].as_ref();
            Some((side, coupling, &coupling.touches[start as usize..][..self.rows]))
        })
    }

    /// Tells its lane of a group's batches how its bodies have deformed.
    fn take_in(&self, link: &Link, bodies: &[impl AsRef<Coupling>], batches: &mut [RowBatch]) {
        let (mut sides, lane) = (self.sides(bodies), self.lane % LANES);
        let sides = [sides.next(), sides.next()];
        for (index, (row, batch)) in link.rows.iter().zip(batches).enumerate() {
            let (mut bias, mut total_give) = (row.normal * row.allowance, 0.0);
            for &(side, coupling, touches) in sides.iter().flatten() {
                let give = coupling.softness * row.node_lightness[side];
                bias += (touches[index].velocity - touches[index].felt * give) * sign(side);
                total_give += give;
            }
            set_lane(&mut batch.bias, lane, bias);
            batch.give.0[lane] = total_give;
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Set {
    pub seats: Vec<Seat>,
    pub frames: Vec<Frame>,
    /// The same with their ballast.
    laden: Vec<Frame>,
    loads: Vec<ballast::Load>,
    pub system: System,
    /// Whether it needs another round.
    pub running: bool,
    /// In m/s, for rounds.
    pub tolerance: f32,
    /// How each frame moves after the solve.
    pub solved: Vec<Velocity>,
}

impl Set {
    pub fn clear(&mut self) {
        self.seats.clear();
        self.frames.clear();
        self.frames.push(Frame::default());
    }

    /// Fills the groups, with links of like length together, and applies the last step's impulses.
    pub fn pack(&mut self, links: &[impl AsRef<Link> + Sync], dt: f32, level: SimdLevel) {
        self.laden.clone_from(&self.frames);
        ballast::add(&mut self.laden, &mut self.loads, &self.seats, links, dt);
        let System { groups, batches, velocities, .. } = &mut self.system;
        groups.clear();
        velocities.clear();
        velocities.extend(self.laden.iter().map(|frame| packed(frame.velocity)));
        self.seats.sort_unstable_by_key(|seat| (std::cmp::Reverse(seat.rows), seat.link));
        let mut batch_count = 0;
        for (seat, number) in self.seats.iter_mut().zip(0..) {
            let is_free = |group: &Group| {
                group.frames[0][LANES - 1] == 0
                    && !group.frames.as_flattened().iter().any(|frame| seat.frames.contains(frame))
            };
            let open = (groups.len().saturating_sub(OPEN_GROUPS)..groups.len()).find(|&at| is_free(&groups[at]));
            let open = open.unwrap_or_else(|| {
                groups.push(Group { batches: batch_count..batch_count + seat.rows, ..Group::default() });
                batch_count += seat.rows;
                groups.len() - 1
            });
            let group = &mut groups[open];
            (seat.batch, seat.lane) = (group.batches.start, group.len());
            group.seats[seat.lane] = number;
            for (side, &index) in seat.frames.iter().enumerate() {
                let frame = &self.laden[index as usize];
                (group.frames[side][seat.lane], group.inverse_masses[side].0[seat.lane]) = (index, frame.inverse_mass);
                (0..3).for_each(|at| {
                    set_lane(&mut group.inverse_inertias[side][at], seat.lane, frame.inverse_inertia.col(at))
                });
            }
        }
        batches.resize(batch_count, RowBatch::default());
        for_each_group(groups, batches, &|group, batches| {
            batches.fill(RowBatch::default());
            for (lane, &seat) in group.seats[..group.len()].iter().enumerate() {
                lay_rows(links[self.seats[seat as usize].link as usize].as_ref(), lane, batches);
            }
        });
        dispatch!(level, simd => self.system.warm_start(simd));
        (self.running, self.tolerance) = (true, 0.0);
    }

    /// Takes in how the bodies have deformed, and sweeps.
    pub fn round(
        &mut self,
        links: &[impl AsRef<Link> + Sync],
        bodies: &[impl AsRef<Coupling> + Sync],
        level: SimdLevel,
    ) {
        for_each_group(&self.system.groups, &mut self.system.batches, &|group, batches| {
            for seat in group.seats[..group.len()].iter().map(|&seat| &self.seats[seat as usize]) {
                seat.take_in(links[seat.link as usize].as_ref(), bodies, batches);
            }
        });
        let first_change = self.sweep(level);
        if self.tolerance == 0.0 {
            self.tolerance = ROUND_TOLERANCE.0 + ROUND_TOLERANCE.1 * first_change;
        }
    }

    fn sweep(&mut self, level: SimdLevel) -> f32 {
        let most = (BATCH_BUDGET / self.system.batches.len()).clamp(SWEEPS.0, SWEEPS.1);
        dispatch!(level, simd => self.system.solve(simd, most, |first| SWEEP_TOLERANCE.0 + SWEEP_TOLERANCE.1 * first))
    }

    /// Keeps the frames' velocities in `solved`, and leaves in their place those that undo deep overlaps.
    pub fn shove(&mut self, links: &[impl AsRef<Link>], level: SimdLevel) {
        self.solved.clear();
        self.solved.extend(self.system.velocities.iter().map(|&velocity| unpacked(velocity)));
        self.system.velocities.fill(Lanes::ZERO);
        let rows = |seat: &Seat| links[seat.link as usize].as_ref().rows.iter();
        if !self.seats.iter().flat_map(rows).any(|row| row.shove > 0.0) {
            return;
        }
        for seat in &self.seats {
            for (row, batch) in rows(seat).zip(&mut self.system.batches[seat.batch..]) {
                let allowance = if row.range == Row::PUSHES { row.allowance.max(0.0) - row.shove } else { 0.0 };
                set_lane(&mut batch.bias, seat.lane, row.normal * allowance);
                set_lane(&mut batch.impulse, seat.lane, Vec3::ZERO);
                // The frames' own lightness softens each row, so that a squeezed body is not flung.
                batch.give.0[seat.lane] =
                    0.5 * seat.frames.iter().map(|&at| self.laden[at as usize].inverse_mass).sum::<f32>();
                batch.friction.0[seat.lane] = 0.0;
            }
        }
        dispatch!(level, simd => self.system.solve(simd, 4, |first| 0.1 * first));
    }
}

fn lay_rows(link: &Link, lane: usize, batches: &mut [RowBatch]) {
    for (row, batch) in link.rows.iter().zip(batches) {
        set_lane(&mut batch.arms[0], lane, row.arms[0]);
        set_lane(&mut batch.arms[1], lane, row.arms[1]);
        set_lane(&mut batch.normal, lane, row.normal);
        set_lane(&mut batch.impulse, lane, link.contacts[row.contact as usize].impulse);
        batch.friction.0[lane] = row.friction;
        [batch.range[0].0[lane], batch.range[1].0[lane]] = row.range;
    }
}

/// Calls `work` with each group and its own batches.
fn for_each_group(groups: &[Group], batches: &mut [RowBatch], work: &(impl Fn(&Group, &mut [RowBatch]) + Sync)) {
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
