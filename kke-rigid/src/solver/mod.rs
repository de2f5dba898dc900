//! The constraint solver: soft steps with relaxation (Catto, *Solver2D*, 2024), eight constraints at a time.
//!
//! Bodies are split into regions by a k-d tree. A leaf owns the constraints within its region, and an inner node
//! those that cross its cut. Subtrees share no body, so they run on any threads with the same result, and a leaf's
//! data stays in cache from one pass to the next.

mod bundle;
mod contacts;
mod joints;
mod lanes;
mod node;
mod packing;
mod regions;
mod rows;
mod softness;

pub(crate) use contacts::Report;
pub(crate) use regions::Seat;

use crate::body::{Body, Slot};
use crate::broad::Proxy;
use crate::joint::{JointId, Joints};
use crate::manifold::{Manifolds, NONE};
use crate::pairs::Pairs;
use crate::settings::RigidSettings;
use kke_core::parallel;
use kke_core::simd::Lanes;
use node::{Node, Pass};
use packing::Link;
use regions::Regions;
use rows::{Rows, RowsMut};

/// What the solver reads.
#[derive(Clone, Copy)]
pub(crate) struct Problem<'a> {
    pub bodies: &'a [Body],
    pub manifolds: &'a Manifolds,
    pub joints: &'a Joints,
    pub settings: &'a RigidSettings,
    pub dt: f32,
}

impl Problem<'_> {
    fn substep(&self) -> f32 {
        self.dt / self.settings.substeps as f32
    }
}

#[derive(Debug, Default)]
pub(crate) struct Solver {
    regions: Regions,
    /// The tree in order: leaves at even indices, and each inner node between its halves.
    nodes: Vec<Node>,
    rows: Rows,
}

kke_core::store!(Solver { regions; nodes, rows });

/// Only the regions outlast a step.
impl Clone for Solver {
    fn clone(&self) -> Self {
        Self { regions: self.regions.clone(), ..Self::default() }
    }
}

impl Solver {
    /// Where each body sits in the last solve.
    pub fn seats(&self) -> &[Seat] {
        &self.regions.seats
    }

    pub fn unseat(&mut self, slot: Slot) {
        if let Some(seat) = self.regions.seats.get_mut(slot as usize) {
            *seat = Seat::FIXED;
        }
    }

    /// Hands each awake body, contact and joint to its node, and lists the pairs of very unequal mass. Adds a
    /// blank report for each manifold that needs one, in the order of the pairs.
    pub fn arrange(
        &mut self,
        awake: &[Slot],
        proxies: &[Proxy],
        pairs: &Pairs,
        joints: &Joints,
        lopsided: &mut Vec<u32>,
        reports: &mut Vec<Report>,
    ) {
        let rows = self.regions.assign(awake, proxies, &mut self.nodes);
        self.rows.resize(rows);
        let seats = &self.regions.seats;
        for (index, pair) in pairs.active.iter().enumerate().filter(|(_, pair)| pair.manifold != NONE) {
            let seats = pair.slots.map(|slot| seats[slot as usize]);
            let Some(node) = regions::node_of(seats) else { continue };
            if seats[0].heft.is_lopsided_with(seats[1].heft) {
                lopsided.push(index as u32);
            }

            for manifold in pairs.manifolds.chain(pair.manifold) {
                let (kind, report) =
                    (pairs.manifolds.links[manifold], if pair.reports { reports.len() as u32 } else { NONE });
                if pair.reports {
                    reports.push(Report { pair: index as u32, manifold: manifold as u32, ..Report::default() });
                }
                self.nodes[node].contacts.add(kind.points, kind.rolls, Link { member: manifold as u32, seats, report });
            }
        }
        for (id, slots) in joints.awake() {
            let seats = slots.map(|slot| seats[slot as usize]);
            if let Some(node) = regions::node_of(seats) {
                self.nodes[node].joints.add(id, joints.arena[id].def.kind, seats);
            }
        }
    }

    pub fn solve(&mut self, problem: &Problem<'_>) {
        let nodes = &mut self.nodes[..self.regions.node_count()];
        visit(nodes, self.rows.all(), problem, Pass::Prepare);
        for substep in 0..problem.settings.substeps {
            if substep > 0 {
                self.rows.repeat_last_change();
            }
            visit(nodes, self.rows.all(), problem, Pass::Substep(substep));
        }
        if nodes.iter().any(|node| node.contacts.can_bounce()) {
            visit(nodes, self.rows.all(), problem, Pass::Bounce);
        }
    }

    /// A seated body's velocity and its motion over the step: linear, then angular as [`rows`] scales it.
    #[inline]
    pub fn outcome(&self, slot: Slot) -> [&Lanes; 2] {
        let row = self.regions.seats[slot as usize].row();
        [&self.rows.velocities[row], &self.rows.shifts[row]]
    }

    /// Keeps the impulses for the next step, and fills in the reports.
    pub fn store_contacts(&self, settings: &RigidSettings, manifolds: &mut Manifolds, reports: &mut [Report]) {
        for node in &self.nodes[..self.regions.node_count()] {
            node.contacts.store(settings.simd, manifolds, reports);
        }
    }

    /// Keeps the joints' impulses, and appends the joints that they overload.
    pub fn store_joints(&self, joints: &mut Joints, dt: f32, broken: &mut Vec<JointId>) {
        for node in &self.nodes[..self.regions.node_count()] {
            node.joints.store(joints, dt, broken);
        }
    }
}

/// Runs a pass over a subtree: down through the cuts, in the leaves, and back up.
fn visit(nodes: &mut [Node], mut rows: RowsMut<'_>, problem: &Problem<'_>, pass: Pass) {
    let (low, rest) = nodes.split_at_mut(nodes.len() / 2);
    let Some((node, high)) = rest.split_first_mut() else { return };
    node.before_halves(&mut rows, problem, pass);
    if let Some(first_high) = high.first() {
        let (low_rows, high_rows) = rows.split_at(first_high.first_row);
        parallel::join(true, || visit(low, low_rows, problem, pass), || visit(high, high_rows, problem, pass));
    }
    node.after_halves(&mut rows, problem, pass);
}
