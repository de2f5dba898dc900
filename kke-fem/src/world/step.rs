//! The phases of a step.

use super::narrow::Scene;
use super::pairs::{Bond, Party};
use super::{ShapeImpulse, SoftWorld};
use crate::solver::Conditions;
use kke_core::{Vec3, Velocity, parallel};

/// A thread is worth waking for this many elements.
const ELEMENTS_PER_TASK: usize = 900;
/// The trees are tightened, and rebuilt, at these intervals of steps.
const REFIT_STEPS: u64 = 8;
const REBUILD_STEPS: u64 = 256;

impl SoftWorld {
    pub(super) fn advance(&mut self, dt: f32) {
        self.timer.start();
        self.events.clear();
        self.impulses.clear();
        self.remove_runaways();
        if self.awake == 0 && self.moving_shapes.is_empty() {
            return;
        }
        let members = self.collide(dt);
        self.timer.lap("soft collide");
        let conditions =
            Conditions { dt, gravity: self.settings.gravity, simd: self.settings.simd, grain: self.grain() };
        self.solver.0.solve(&mut self.entries[..self.awake], &mut self.pairs, members, &conditions);
        self.timer.lap("soft solve");
        self.move_bodies(&conditions);
        self.move_shapes(dt);
        self.report_impulses();
        let overloaded = self.weigh_attachments(dt);
        if self.settings.sleep {
            let sleepers = self.find_sleepers(dt);
            self.put_to_sleep(sleepers);
        }
        self.timer.lap("soft move");
        self.remove_runaways();
        self.break_attachments(overloaded);
        self.open_cracks();
        self.tend_trees();
        self.timer.lap("soft crack");
    }

    /// Finds all contacts, waking what is touched. Returns how many bodies and dynamic shapes the step moves.
    fn collide(&mut self, dt: f32) -> usize {
        let mut prepared = 0;
        for &id in &self.moving_shapes {
            self.shapes[id].member = None;
        }
        loop {
            self.prepare_bodies(prepared, dt);
            prepared = self.awake;
            let members = self.prepare_shapes(dt);
            self.find_pairs(dt);
            let (grain, awake) = (self.grain(), &mut self.entries[..self.awake]);
            if awake.iter().any(|entry| entry.needs_surface) {
                parallel::for_each(awake, 4 * grain, |_, entry| {
                    if std::mem::take(&mut entry.needs_surface) {
                        entry.body.refresh_surface();
                    }
                });
            }
            let scene = Scene {
                entries: &self.entries,
                slots: &self.slots,
                shapes: &self.shapes,
                attachments: &self.attachments,
                gravity: self.settings.gravity,
                dt,
            };
            parallel::for_each(&mut self.pairs, 4 * grain, |_, pair| scene.update(pair));
            if !self.wake_touched() {
                return members;
            }
        }
    }

    fn prepare_bodies(&mut self, first: usize, dt: f32) {
        for entry in &mut self.entries[first..self.awake] {
            entry.body.fetch_factor(dt, self.settings.simd);
            entry.body.accelerate(self.settings.gravity);
            self.body_tree.update(entry.id.index() as u32, &Self::reach_of(entry, dt));
        }
    }

    /// Numbers the dynamic shapes after the bodies, and gives gravity to those that had no number yet.
    fn prepare_shapes(&mut self, dt: f32) -> usize {
        let mut members = self.awake;
        for &id in &self.moving_shapes {
            let shape = &mut self.shapes[id];
            if shape.def.mass.is_some() {
                if shape.member.replace(members as u32).is_none() {
                    shape.def.velocity.linear += self.settings.gravity * (shape.def.gravity_scale * dt);
                }
                members += 1;
            }
            self.shape_tree.update(id.index() as u32, &shape.bounds().grown(shape.top_speed() * dt));
        }
        members
    }

    /// The fewest bodies that are worth a thread's while.
    pub(super) fn grain(&self) -> usize {
        let nodes_of = |entry: &super::bodies::Entry| entry.body.asset.mesh().tets().len();
        let elements: usize = self.entries[..self.awake].iter().map(nodes_of).sum();
        (ELEMENTS_PER_TASK * self.awake / elements.max(1)).max(1)
    }

    fn move_bodies(&mut self, conditions: &Conditions) {
        let (outcomes, awake) = (&self.solver.0.outcomes, &mut self.entries[..self.awake]);
        parallel::for_each(awake, 4 * conditions.grain, |member, entry| {
            entry.crack = entry.body.advance(&outcomes[member], conditions.simd).or(entry.crack);
            entry.kin =
                entry.kin.map(|(parent, grace)| (parent, grace - conditions.dt)).filter(|(_, grace)| *grace > 0.0);
        });
        for entry in awake.iter().filter(|entry| entry.body.is_sound()) {
            self.body_tree.update(entry.id.index() as u32, &entry.body.bounds());
        }
    }

    fn move_shapes(&mut self, dt: f32) {
        let sum = |a: Velocity, b: Velocity| Velocity::new(a.linear + b.linear, a.angular + b.angular);
        for &id in &self.moving_shapes {
            let shape = &mut self.shapes[id];
            let outcome = shape.member.map(|member| self.solver.0.outcomes[member as usize]).unwrap_or_default();
            let (before, velocity) = (shape.def.transform, sum(shape.def.velocity, outcome.change));
            shape.advance(sum(velocity, outcome.shove), dt);
            shape.def.velocity = sum(velocity, outcome.bounce);
            if shape.def.transform.validate().and(shape.def.velocity.validate()).is_err() {
                (shape.def.transform, shape.def.velocity) = (before, Velocity::ZERO);
            }
            self.shape_tree.update(id.index() as u32, &shape.bounds());
        }
    }

    fn report_impulses(&mut self) {
        for (order, pair) in self.pairs.iter().enumerate().filter(|(_, pair)| pair.key.bond != Bond::Support) {
            let link = pair.as_ref();
            if let (Party::Shape(shape), true) =
                (pair.key.parties[1], link.impulse != Vec3::ZERO && link.impulse.is_finite())
            {
                // The pair's number stands in for the user data until the sort, to fix the order of the sums.
                self.impulses.push(ShapeImpulse {
                    shape,
                    user_data: order as u64,
                    linear: -link.impulse,
                    angular: -link.moments[1],
                });
            }
        }
        self.impulses.sort_unstable_by_key(|impulse| (impulse.shape, impulse.user_data));
        self.impulses.dedup_by(|next, sum| {
            if next.shape == sum.shape {
                (sum.linear, sum.angular) = (sum.linear + next.linear, sum.angular + next.angular);
            }
            next.shape == sum.shape
        });
        self.impulses.iter_mut().for_each(|impulse| impulse.user_data = self.shapes[impulse.shape].def.user_data);
    }

    fn tend_trees(&mut self) {
        self.steps += 1;
        for (tree, has_moved) in
            [(&mut self.body_tree, self.awake > 0), (&mut self.shape_tree, !self.moving_shapes.is_empty())]
        {
            if self.steps % REBUILD_STEPS == 1 {
                tree.rebuild();
            } else if has_moved && self.steps.is_multiple_of(REFIT_STEPS) {
                tree.refit();
            }
        }
    }
}
