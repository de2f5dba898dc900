//! Finds the groups of joints that are solved directly, and orders each so that its matrix is narrow.
//!
//! An iterative solver passes a load along a chain one link at a time, so a light chain stretches under a heavy load.
//! Here "chain" is any connected group of joints without many loops: a rope, a tree, a bridge or a ladder.

use super::def::{JointDef, JointKind};
use super::state::{Joint, JointId};
use crate::body::{BodyRecords, Slot};
use kke_core::Arena;
use std::collections::VecDeque;
use std::ops::Range;

/// A group is left to the iterative solver if its joints are coupled to more than this many others on average, as the
/// joints of a net are.
const WIDEST: usize = 16;
const UNSEEN: u32 = u32::MAX;

#[derive(Clone, Debug)]
pub(crate) struct Chain {
    pub joints: Range<usize>,
    pub bodies: Range<usize>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ChainJoint {
    pub id: JointId,
    /// Indices into the chain's bodies.
    pub bodies: [u32; 2],
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Chains {
    pub chains: Vec<Chain>,
    pub joints: Vec<ChainJoint>,
    /// A body that is not dynamic is listed once for each of its joints.
    pub bodies: Vec<Slot>,
    /// By slot, the chain that a dynamic body was last in, and the first of its joints that held it.
    homes: Vec<[u32; 2]>,
    search: Search,
}

impl Chains {
    /// Groups the `awake` joints, and marks those that are in a chain. `joints_of` lists a body's joints.
    pub fn find<I: Iterator<Item = (Slot, JointId)>>(
        &mut self,
        awake: &[JointId],
        arena: &mut Arena<JointId, Joint>,
        records: &BodyRecords,
        joints_of: impl Fn(Slot) -> I,
    ) {
        self.chains.clear();
        self.joints.clear();
        self.bodies.clear();
        self.search.visits.resize(records.items.len(), 0);
        self.search.first_joints.resize(records.items.len(), UNSEEN);
        self.homes.resize(records.items.len(), [UNSEEN; 2]);
        awake.iter().for_each(|&id| arena[id].is_in_chain = false);
        let before = self.search.round;
        for &id in awake {
            let start = arena[id].slots().into_iter().find(|&slot| records[slot].is_dynamic());
            let Some(start) = start.filter(|&slot| self.search.visits[slot as usize] <= before) else { continue };
            let graph = Graph { arena, records, joints_of: &joints_of };
            if self.search.order(start, &graph) {
                self.add(arena, records);
            }
        }
    }

    /// The chain that a dynamic body is in, and the first of its joints that holds it.
    pub fn home_of(&self, slot: Slot) -> Option<(usize, usize)> {
        let [at, joint] = self.homes.get(slot as usize)?.map(|index| index as usize);
        let chain = self.chains.get(at)?;
        let ends = self.joints[chain.joints.clone()].get(joint)?.bodies;
        ends.iter().any(|&end| self.bodies[chain.bodies.start + end as usize] == slot).then_some((at, joint))
    }

    /// Makes a chain of what the search has ordered.
    fn add(&mut self, arena: &mut Arena<JointId, Joint>, records: &BodyRecords) {
        let (first_joint, first_body) = (self.joints.len(), self.bodies.len());
        for (&id, at) in self.search.joints.iter().zip(0..) {
            arena[id].is_in_chain = true;
            let bodies = arena[id].slots().map(|slot| {
                let first = self.search.first_joints[slot as usize] as usize;
                match self.joints[first_joint..].get(first).filter(|_| records[slot].is_dynamic()) {
                    Some(earlier) => earlier.bodies[usize::from(arena[earlier.id].slots()[1] == slot)],
                    None => {
                        self.bodies.push(slot);
                        self.homes[slot as usize] = [self.chains.len() as u32, at];
                        (self.bodies.len() - 1 - first_body) as u32
                    }
                }
            });
            self.joints.push(ChainJoint { id, bodies });
        }
        self.chains.push(Chain { joints: first_joint..self.joints.len(), bodies: first_body..self.bodies.len() });
    }
}

/// Whether a joint holds anything rigidly.
fn is_rigid(def: &JointDef) -> bool {
    match def.kind {
        JointKind::Spring | JointKind::Filter => false,
        JointKind::Distance | JointKind::Pulley => def.limit.is_some(),
        _ => true,
    }
}

struct Graph<'a, F> {
    arena: &'a Arena<JointId, Joint>,
    records: &'a BodyRecords,
    joints_of: &'a F,
}

/// The buffers of a search through one group.
#[derive(Clone, Debug, Default)]
struct Search {
    /// Counts up by two for each traversal.
    round: u64,
    /// By slot: `round - 1` once a traversal has queued the body, and `round` once it has listed its joints.
    visits: Vec<u64>,
    queue: VecDeque<Slot>,
    joints: Vec<JointId>,
    /// By slot, the first of `joints` that holds the body.
    first_joints: Vec<u32>,
}

impl Search {
    /// Orders the joints of a body's group, and tells whether they are to be solved directly.
    fn order<I: Iterator<Item = (Slot, JointId)>>(
        &mut self,
        start: Slot,
        graph: &Graph<'_, impl Fn(Slot) -> I>,
    ) -> bool {
        let end = self.traverse(start, graph, VecDeque::pop_front);
        let mut joints = self.joints.iter().map(|&id| &graph.arena[id]);
        let has_no_choice = joints.any(|joint| joint.def.kind.needs_direct_solver() || joint.compliance > 0.0);
        if !has_no_choice && (self.joints.len() < 2 || self.is_like_a_ragdoll(graph.arena, graph.records)) {
            return false;
        }
        // Breadth first is reverse Cuthill-McKee, which suits ladders. Depth first suits trees.
        [VecDeque::pop_front, VecDeque::pop_back].into_iter().any(|next| {
            self.traverse(end, graph, next);
            self.joints.reverse();
            self.measure_envelope(graph.arena, graph.records) <= WIDEST * self.joints.len()
        }) || has_no_choice
    }

    /// Lists the rigid joints that can be reached from `start` through dynamic bodies. Returns the last body.
    fn traverse<I: Iterator<Item = (Slot, JointId)>>(
        &mut self,
        start: Slot,
        graph: &Graph<'_, impl Fn(Slot) -> I>,
        next: fn(&mut VecDeque<Slot>) -> Option<Slot>,
    ) -> Slot {
        let mut last = start;
        self.round += 2;
        self.joints.clear();
        self.queue.push_back(start);
        while let Some(slot) = next(&mut self.queue) {
            (last, self.visits[slot as usize]) = (slot, self.round);
            for (other, id) in (graph.joints_of)(slot).filter(|&(_, id)| is_rigid(&graph.arena[id].def)) {
                let visit = &mut self.visits[other as usize];
                self.joints.extend((*visit != self.round).then_some(id));
                if *visit < self.round - 1 && graph.records[other].is_dynamic() {
                    *visit = self.round - 1;
                    self.queue.push_back(other);
                }
            }
        }
        last
    }

    /// A loose group of limited joints between like masses is ruled by its limits, which are solved iteratively anyway.
    fn is_like_a_ragdoll(&self, arena: &Arena<JointId, Joint>, records: &BodyRecords) -> bool {
        let (mut lightest, mut heaviest) = (f32::MAX, 0.0_f32);
        let are_limbs = self.joints.iter().map(|&id| &arena[id]).all(|joint| {
            let [a, b] = joint.slots().map(|slot| &records[slot]);
            (lightest, heaviest) =
                (lightest.min(a.mass.mass).min(b.mass.mass), heaviest.max(a.mass.mass).max(b.mass.mass));
            let is_limited = joint.def.limit.is_some() || joint.def.swing_limit.is_some();
            is_limited
                && matches!(joint.def.kind, JointKind::Ball | JointKind::Hinge)
                && a.is_dynamic()
                && b.is_dynamic()
        });
        are_limbs && self.joints.len() <= 32 && heaviest < 100.0 * lightest
    }

    /// Finds each body's first joint, and returns how many blocks the factor of the matrix will have.
    fn measure_envelope(&mut self, arena: &Arena<JointId, Joint>, records: &BodyRecords) -> usize {
        let dynamic = |id: JointId| arena[id].slots().into_iter().filter(|&slot| records[slot].is_dynamic());
        for (at, &id) in self.joints.iter().enumerate().rev() {
            dynamic(id).for_each(|slot| self.first_joints[slot as usize] = at as u32);
        }
        let first_coupled = |&id| dynamic(id).map(|slot| self.first_joints[slot as usize]).fold(UNSEEN, u32::min);
        self.joints.iter().map(first_coupled).enumerate().map(|(at, first)| at + 1 - first as usize).sum()
    }
}
