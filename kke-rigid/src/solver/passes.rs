//! Hands the constraints to the nodes of the region tree, and runs each pass over that tree.

use super::body_row::{BodyRow, node_of};
use super::bundle::ContactTuning;
use super::direct::{ChainSolver, Load};
use super::node::{Node, Pass};
use super::packing::Constraint;
use super::problem::Problem;
use super::regions::{Cuts, Leaf, Regions};
use super::report::ManifoldImpulses;
use super::rows::{Rows, RowsMut};
use crate::body::Slot;
use crate::broad::Proxy;
use crate::joint::{JointId, Joints};
use crate::manifold::{Manifolds, NONE};
use crate::pairs::Pairs;
use crate::settings::RigidSettings;
use kke_core::parallel;
use kke_core::simd::Lanes;

/// The most contacts that are solved with one chain. Each widens its matrix.
const MOST_LOADS: usize = 48;
/// A link whose joint bears this many N for each of its kg would be pulled through what it runs over.
const TAUT: f32 = 1000.0;

#[derive(Debug, Default)]
pub(crate) struct Solver {
    regions: Regions,
    /// The tree in order: leaves at even indices, and each inner node between its halves.
    nodes: Vec<Node>,
    rows: Rows,
    /// One for each of the awake chains, and then spare ones.
    chains: Vec<ChainSolver>,
    /// The manifolds between bodies of very unequal mass, in a step that has chains, each with its node and its bodies.
    unequal: Vec<(u32, usize, [Slot; 2])>,
}

/// Only the cuts between regions outlast a step.
impl Clone for Solver {
    fn clone(&self) -> Self {
        Self::with_cuts(self.cuts().clone())
    }
}

impl Solver {
    pub fn with_cuts(cuts: Cuts) -> Self {
        Self { regions: Regions::new(cuts), ..Self::default() }
    }

    pub fn cuts(&self) -> &Cuts {
        &self.regions.cuts
    }

    /// The row of each body in the last solve, by slot.
    pub fn body_rows(&self) -> &[BodyRow] {
        &self.regions.body_rows
    }

    /// Hands each awake body, contact and joint to its node, and lists the pairs of very unequal mass. Adds a
    /// blank report for each manifold that needs one, in the order of the pairs.
    pub fn arrange(
        &mut self,
        awake: &[Slot],
        proxies: &[Proxy],
        pairs: &Pairs,
        problem: &Problem<'_>,
        high_ratio_pairs: &mut Vec<u32>,
        reports: &mut Vec<ManifoldImpulses>,
    ) {
        let Self { regions, nodes, rows, unequal, .. } = self;
        rows.resize(regions.assign(awake, proxies, nodes));
        // Handing out takes one thread, so the others fill the rows meanwhile.
        parallel::join(
            regions.node_count() > 1,
            || hand_out(pairs, problem.joints, &regions.body_rows, nodes, unequal, high_ratio_pairs, reports),
            || load(regions.leaves(), rows.all(), problem),
        );
    }

    pub fn solve(&mut self, problem: &Problem<'_>) {
        let nodes = &mut self.nodes[..self.regions.node_count()];
        visit(nodes, self.rows.all(), problem, Pass::Prepare);
        let found = &problem.joints.chains;
        self.chains.resize_with(found.chains.len().max(self.chains.len()), ChainSolver::default);
        let chains = &mut self.chains[..found.chains.len()];
        hand_out_loads(&self.unequal, nodes, problem, chains);
        for (solver, chain) in chains.iter_mut().zip(&found.chains) {
            let (joints, slots) = (&found.joints[chain.joints.clone()], &found.bodies[chain.bodies.clone()]);
            with_loads(solver, nodes, problem, |solver| {
                solver.prepare(joints, slots, &self.regions.body_rows, &self.rows, problem)
            });
        }
        let has_driven_chain = chains.iter().any(|chain| chain.is_driven);
        for substep in 0..problem.settings.substeps {
            if substep > 0 {
                self.rows.repeat_last_change();
            }
            chains.iter_mut().for_each(|chain| with_loads(chain, nodes, problem, |chain| chain.push(&mut self.rows)));
            if has_driven_chain {
                visit(nodes, self.rows.all(), problem, Pass::PushJoints);
                for chain in chains.iter_mut().filter(|chain| chain.is_driven) {
                    with_loads(chain, nodes, problem, |chain| chain.spread(&mut self.rows));
                }
            }
            visit(nodes, self.rows.all(), problem, Pass::Substep { number: substep, pushes_joints: !has_driven_chain });
            for chain in chains.iter_mut() {
                with_loads(chain, nodes, problem, |chain| chain.relax(&mut self.rows, problem.joints));
            }
        }
        for pass in 0..nodes.iter().map(|node| node.contacts.bounce_passes()).max().unwrap_or(0) {
            visit(nodes, self.rows.all(), problem, Pass::Bounce(pass));
        }
    }

    /// An awake body's velocity and its motion over the step: linear, then angular in the scaled units of the rows.
    #[inline]
    pub fn outcome(&self, slot: Slot) -> [&Lanes; 2] {
        let row = self.regions.body_rows[slot as usize].row();
        [&self.rows.velocities[row], &self.rows.shifts[row]]
    }

    /// Keeps the impulses for the next step, and fills in the reports.
    pub fn store_contacts(
        &self,
        settings: &RigidSettings,
        manifolds: &mut Manifolds,
        reports: &mut [ManifoldImpulses],
    ) {
        for node in &self.nodes[..self.regions.node_count()] {
            node.contacts.store(settings.simd, manifolds, reports);
        }
    }

    /// Keeps the joints' impulses, and appends the joints that they overload.
    pub fn store_joints(&self, joints: &mut Joints, dt: f32, broken: &mut Vec<JointId>) {
        for node in &self.nodes[..self.regions.node_count()] {
            node.joints.store(joints, dt, broken);
        }
        self.chains[..joints.chains.chains.len()].iter().for_each(|chain| chain.store(joints, dt, broken));
    }
}

fn hand_out(
    pairs: &Pairs,
    joints: &Joints,
    body_rows: &[BodyRow],
    nodes: &mut [Node],
    unequal: &mut Vec<(u32, usize, [Slot; 2])>,
    high_ratio_pairs: &mut Vec<u32>,
    reports: &mut Vec<ManifoldImpulses>,
) {
    unequal.clear();
    for (index, pair) in pairs.active.iter().enumerate().filter(|(_, pair)| pair.manifold != NONE) {
        let body_rows = pair.slots.map(|slot| body_rows[slot as usize]);
        let Some(node) = node_of(body_rows) else { continue };
        let is_high_ratio = body_rows[0].mass_exponents.is_high_ratio_with(body_rows[1].mass_exponents);
        if is_high_ratio {
            high_ratio_pairs.push(index as u32);
        }
        if !joints.chains.chains.is_empty() && (is_high_ratio || body_rows.iter().any(|row| !row.is_dynamic)) {
            unequal.extend(pairs.manifolds.chain(pair.manifold).map(|at| (at as u32, node, pair.slots)));
        }

        for manifold in pairs.manifolds.chain(pair.manifold) {
            let (header, report) =
                (pairs.manifolds.headers[manifold], if pair.reports { reports.len() as u32 } else { NONE });
            if pair.reports {
                reports.push(ManifoldImpulses {
                    pair: index as u32,
                    manifold: manifold as u32,
                    ..ManifoldImpulses::default()
                });
            }
            nodes[node].contacts.add(
                header.points,
                header.rolls,
                Constraint { member: manifold as u32, body_rows, report },
            );
        }
    }
    for (id, slots) in joints.awake() {
        let body_rows = slots.map(|slot| body_rows[slot as usize]);
        if let Some(node) = node_of(body_rows).filter(|_| joints.arena[id].is_iterated()) {
            nodes[node].joints.add(id, joints.arena[id].def.kind, body_rows);
        }
    }
}

fn load(leaves: &[Leaf], mut rows: RowsMut<'_>, problem: &Problem<'_>) {
    if let [leaf] = leaves {
        return rows.load(&leaf.slots, problem);
    }
    let (low, high) = leaves.split_at(leaves.len() / 2);
    let (low_rows, high_rows) = rows.split_at(high[0].first_row);
    parallel::join(true, || load(low, low_rows, problem), || load(high, high_rows, problem));
}

/// Gives each chain the manifolds in which one of its bodies meets a much heavier one, or is drawn over a fixed one.
fn hand_out_loads(
    unequal: &[(u32, usize, [Slot; 2])],
    nodes: &[Node],
    problem: &Problem<'_>,
    chains: &mut [ChainSolver],
) {
    chains.iter_mut().for_each(|chain| chain.loads.clear());
    for &(manifold, node, slots) in unequal {
        let masses = slots
            .map(|slot| problem.bodies.record(slot))
            .map(|it| if it.is_dynamic() { it.mass.mass } else { f32::MAX });
        let (light, found) = (usize::from(masses[1] < masses[0]), &problem.joints.chains);
        let tension = |chain: usize, joint: usize| {
            problem.joints.arena[found.joints[found.chains[chain].joints.start + joint].id].force.length()
        };
        if let Some((chain, joint)) = found.home_of(slots[light])
            && (masses[1 - light] < f32::MAX || tension(chain, joint) > TAUT * masses[light])
            && let loads = &mut chains[chain].loads
            && loads.len() < MOST_LOADS
            && let Some((bundle, lane)) = nodes[node].contacts.find(manifold)
        {
            let len = problem.manifolds.headers[manifold as usize].points.into();
            loads.insert(
                loads.partition_point(|load| load.joint <= joint),
                Load::new(joint, slots, [node, bundle, lane], len),
            );
        }
    }
}

/// Runs one of a chain's passes, between reading its loads from their bundles and writing them back.
fn with_loads(chain: &mut ChainSolver, nodes: &mut [Node], problem: &Problem<'_>, pass: impl FnOnce(&mut ChainSolver)) {
    for load in &mut chain.loads {
        let [node, bundle, lane] = load.place;
        load.points = nodes[node].contacts.bundle(bundle).read_lane(lane, &ContactTuning::new(problem));
    }
    pass(chain);
    for load in &mut chain.loads {
        let [node, bundle, lane] = load.place;
        nodes[node].contacts.bundle(bundle).write_lane(
            lane,
            load.points.impulses,
            std::mem::take(&mut load.given_once),
        );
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
