//! One step, phase by phase.

use super::RigidWorld;
use crate::events::RigidEvent;
use crate::integrate::{self, Moved};
use crate::solver::Problem;
use crate::{body, broad, continuous};
use kke_core::{Motion, Result, check, parallel};

/// With fewer awake bodies, a step is over before another thread could start.
const BODIES_FOR_THREADS: usize = 200;
/// A shorter step, in seconds, counts as none: its rate would overflow.
pub(crate) const SHORTEST_STEP: f32 = 1e-7;

impl RigidWorld {
    /// Advances by `dt` seconds, from 0 to 1. A step of zero does nothing.
    ///
    /// Keep `dt` the same from step to step; [`FixedClock`](kke_core::FixedClock) does that for any frame rate.
    pub fn step(&mut self, dt: f32) -> Result<()> {
        check::time_step(dt)?;
        if dt >= SHORTEST_STEP {
            // Entering the pool once keeps each phase from having to wake it.
            parallel::join(self.awake.len() >= BODIES_FOR_THREADS, || self.run_phases(dt), || {});
        }
        Ok(())
    }

    fn run_phases(&mut self, dt: f32) {
        self.timer.start();
        self.begin(dt);
        if !self.awake.is_empty() || self.broad.has_changes() {
            self.find_contacts(dt);
            self.solve(dt);
            self.move_bodies(dt);
            self.ballast.update(&mut self.bodies, &mut self.broad.proxies, &self.pairs, self.settings.substeps, dt);
            self.report_contacts();
            self.fall_asleep();
            self.break_joints();
            self.timer.lap("rigid sleep and events");
        }
        self.events.publish();
    }

    fn begin(&mut self, dt: f32) {
        self.steps += 1;
        self.contacts.clear();
        self.moved.clear();
        (self.was_too_fast, self.was_not_finite) = (false, false);
        self.tidy_awake();
        if std::mem::replace(&mut self.planned_dt, dt) < dt {
            (0..self.awake.len()).for_each(|at| self.plan_ahead(self.awake[at]));
        }
    }

    /// A contact may wake an island, whose own contacts must then join this same step.
    fn find_contacts(&mut self, dt: f32) {
        self.pairs.sift(&self.broad, dt);
        self.timer.lap("rigid pairs");
        loop {
            let is_shielded = |slots| self.joints.shields(slots);
            self.pairs.discover(self.settings.simd, &mut self.broad, &self.bodies, is_shielded, &mut self.events);
            self.timer.lap("rigid broad phase");
            self.narrow.run(
                &mut self.pairs,
                &self.bodies,
                &self.settings,
                dt,
                &mut self.events,
                &mut self.scratch.disturbed,
            );
            while let Some(slot) = self.scratch.disturbed.pop() {
                match self.bodies[slot as usize].motion {
                    Motion::Inactive => self.activate_slot(slot),
                    _ => self.wake_slot(slot),
                }
            }
            self.timer.lap("rigid narrow phase");
            if !self.broad.has_changes() {
                return self.tidy_awake();
            }
        }
    }

    fn solve(&mut self, dt: f32) {
        self.ballast.ease_impulses(&mut self.pairs);
        let (lopsided, reports) = (&mut self.ballast.lopsided, &mut self.scratch.reports);
        self.solver.arrange(&self.awake, &self.broad.proxies, &self.pairs, &self.joints, lopsided, reports);
        self.timer.lap("rigid regions");
        let (manifolds, settings) = (&self.pairs.manifolds, &self.settings);
        self.solver.solve(&Problem { bodies: &self.bodies, manifolds, joints: &self.joints, settings, dt });
        self.timer.lap("rigid solver");
    }

    fn move_bodies(&mut self, dt: f32) {
        let Self { bodies, awake, broad, solver, settings, pairs, joints, scratch, .. } = self;
        let super::Scratch { moved, reports, broken, .. } = scratch;
        moved.resize(awake.len(), Moved::default());
        let advance = |body: &mut body::Body, moved: &mut Moved| {
            *moved = integrate::advance(body, solver.outcome(body.id.index() as body::Slot), broad, settings, dt);
        };
        let store = || {
            solver.store_contacts(settings, &mut pairs.manifolds, reports);
            solver.store_joints(joints, dt, broken);
        };
        parallel::join(awake.len() >= BODIES_FOR_THREADS, store, || body::for_each_in(bodies, awake, moved, &advance));

        let mut any_box_moved = false;
        for (&slot, moved) in awake.iter().zip(moved) {
            let is_shielded = |other| joints.shields([slot, other]);
            if moved.strayed
                && let Some(setback) = continuous::setback(&bodies[slot as usize], bodies, broad.resting(), is_shielded)
            {
                bodies[slot as usize].center += setback.as_dvec3();
                moved.drift.turn = f32::MAX;
                moved.bounds = Some(broad::padded_bounds(&mut bodies[slot as usize], dt));
            }
            if let Some(bounds) = &moved.bounds {
                broad.move_many(slot, bounds);
                any_box_moved = true;
            }
            pairs.drifts[slot as usize] = moved.drift;
            self.moved.extend(self.ids.handle_at(slot as usize));
            self.was_too_fast |= moved.was_too_fast;
            self.was_not_finite |= moved.was_not_finite;
        }
        if any_box_moved {
            broad.refit();
        }
        self.timer.lap("rigid motion");
    }

    fn break_joints(&mut self) {
        while let Some(joint) = self.scratch.broken.pop() {
            let bodies = self.joints.arena[joint].def.bodies;
            self.detach_joint(joint);
            self.events.push(RigidEvent::JointBroke { joint, bodies });
        }
    }
}
