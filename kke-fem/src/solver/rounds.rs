//! The step of bodies against their constraints, which a world and the free-standing solver both run.

use super::constraint::Approach;
use super::member::{HasConstraint, Member};
use super::partition::Partition;
use super::placement::sign;
use super::{bounce, response, sweep};
use crate::body::{SolvedMotion, motion};
use kke_core::{DisjointSets, SimdLevel, Vec3, Velocity, parallel};

const MOST_ROUNDS: usize = 6;
/// A thread is worth waking for this many tets.
const TETS_PER_TASK: usize = 900;

/// What a step is asked to do.
#[derive(Clone, Copy)]
pub(crate) struct Conditions {
    pub dt: f32,
    pub gravity: Vec3,
    pub simd: SimdLevel,
    /// The fewest bodies that are worth a thread's while.
    pub grain: usize,
}

impl Conditions {
    pub fn new(dt: f32, gravity: Vec3, simd: SimdLevel, bodies: &[impl Member]) -> Self {
        let tets: usize = bodies.iter().map(|member| member.body().asset.mesh().tets().len()).sum();
        Self { dt, gravity, simd, grain: (TETS_PER_TASK * bodies.len() / tets.max(1)).max(1) }
    }
}

/// Its members are the bodies, and after them the rigid things that contacts can move.
#[derive(Debug, Default)]
pub(crate) struct Solver {
    partition: Partition,
    /// For each member.
    pub motions: Vec<SolvedMotion>,
}

impl Solver {
    /// Solves the constraints' impulses and the deformation of bodies that have been [prepared](motion::prepare).
    pub fn solve(
        &mut self,
        bodies: &mut [impl Member],
        constraints: &mut [impl HasConstraint],
        members: usize,
        conditions: &Conditions,
    ) {
        let (Conditions { dt, gravity, simd, grain }, partition) = (*conditions, &mut self.partition);
        let shared = &*constraints;
        partition.rebuild(bodies, shared, members);
        parallel::for_each(bodies, grain, |_, member| {
            motion::begin(member.body_mut(), gravity, simd);
            response::warm_start(member.body_mut(), shared, simd);
        });
        for round in 0..MOST_ROUNDS {
            parallel::for_each(partition.sets_mut(), 1, |_, set| {
                if round == 0 {
                    set.pack(shared, dt, simd);
                }
                if set.running {
                    set.round(shared, bodies, dt, simd);
                }
            });
            if round == 0 {
                partition.index_placements();
            }
            parallel::for_each(bodies, grain, |_, member| response::correct(member.body_mut(), partition, simd));
            for set in partition.sets_mut() {
                let mut sides = set.placements.iter().flat_map(|placement| placement.sides(bodies));
                set.running = set.running && sides.any(|(_, response, _)| response.residual > set.tolerance);
            }
            if !partition.sets().iter().any(|set| set.running) {
                break;
            }
        }
        self.store_impulses(bodies, constraints, conditions);
        let constraints = &*constraints;
        parallel::for_each(self.partition.sets_mut(), 4, |_, set| set.depenetrate(constraints, simd));
        self.collect_motions(constraints, members);
    }

    /// Moves the bodies as the last solve says.
    pub fn move_bodies(&self, bodies: &mut [impl Member], constraints: &[impl HasConstraint], conditions: &Conditions) {
        parallel::for_each(bodies, 4 * conditions.grain, |index, member| {
            let own = std::mem::take(&mut member.body_mut().response.constraints);
            let barriers =
                own.iter().flat_map(|&(at, _)| constraints[at as usize].constraint().barriers(conditions.dt));
            let crack = motion::finish(member.body_mut(), &self.motions[index], barriers, conditions.simd);
            member.body_mut().response.constraints = own;
            member.end_step(crack, conditions.dt);
        });
    }

    /// Which members the last solve joined, and what it did to each.
    pub fn islands(&mut self) -> (&mut DisjointSets, &[SolvedMotion]) {
        (&mut self.partition.islands, &self.motions)
    }

    fn store_impulses(&self, bodies: &[impl Member], constraints: &mut [impl HasConstraint], conditions: &Conditions) {
        parallel::for_each(constraints, 8 * conditions.grain, |index, constraint| {
            let (index, constraint) = (index as u32, constraint.constraint_mut());
            (constraint.impulse, constraint.moments) = (Vec3::ZERO, [Vec3::ZERO; 2]);
            if constraint.is_active() {
                let (set, placement) = (self.partition.set_of(index), self.partition.placement(index));
                let after = placement.frames.map(|at| sweep::unpacked(set.system.velocities[at as usize]));
                let yielding =
                    |row: usize| placement.sides(bodies).map(|(side, _, sites)| sites[row].velocity * sign(side)).sum();
                for (row, impulse) in self.partition.impulses(index).enumerate() {
                    constraint.contacts[constraint.rows[row].contact as usize].impulse = impulse;
                    constraint.add_impulse(row, impulse);
                }
                constraint.rebound = constraint.impact_properties.and_then(|properties| {
                    bounce::follow_impact(constraint, properties, after, yielding, conditions.dt)
                });
            } else {
                constraint.approach = Approach::default();
            }
        });
    }

    fn collect_motions(&mut self, constraints: &[impl HasConstraint], members: usize) {
        self.motions.clear();
        self.motions.resize(members, SolvedMotion::default());
        for set in self.partition.sets() {
            for ((frame, solved), &depenetration) in set.frames.iter().zip(&set.solved).zip(&set.system.velocities) {
                if let Some(member) = frame.member.filter(|_| frame.inverse_mass > 0.0) {
                    let change =
                        Velocity::new(solved.linear - frame.velocity.linear, solved.angular - frame.velocity.angular);
                    let motion = &mut self.motions[member as usize];
                    (motion.change, motion.depenetration) = (change, sweep::unpacked(depenetration));
                }
            }
        }
        for constraint in constraints.iter().map(HasConstraint::constraint).filter(|constraint| constraint.is_active())
        {
            let Some(rebound) = &constraint.rebound else { continue };
            for side in 0..2 {
                if let Some(motion) = constraint.frames[side].member.map(|member| &mut self.motions[member as usize]) {
                    motion.bounce.linear += rebound.velocities[side].linear;
                    motion.bounce.angular += rebound.velocities[side].angular;
                    motion.impact_energy += rebound.energies[side];
                }
            }
        }
    }
}
