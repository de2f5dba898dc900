//! The step, and the questions that every world answers.

use super::Bridge;
use crate::handover::Engines;
use kke_core::{Aabb, AnyBody, Blast, PhysicsWorld, Ray, RayHit, Result, RigidHost, Stats, check};
use kke_fem::SoftBody;

impl<H: RigidHost> PhysicsWorld for Bridge<H> {
    fn step(&mut self, dt: f32) -> Result<()> {
        check::time_step(dt)?;
        if dt == 0.0 {
            return Ok(());
        }
        self.timer.start();
        self.apply_fields(dt);
        self.timer.lap("fields");
        self.step_deformables(dt)?;
        self.host.step(dt)?;
        self.timer.skip();
        self.breakables.step(&mut self.host, &self.soft, &self.coupling.pushes, dt, &mut self.timer);
        self.change_states();
        self.timer.lap("coupling");
        self.events.clear();
        std::mem::swap(&mut self.events, &mut self.breakables.events);
        self.commands.clear();
        std::mem::swap(&mut self.commands, &mut self.breakables.commands);
        Ok(())
    }

    fn raycast(&self, ray: &Ray) -> Option<RayHit> {
        kke_core::raycast_all(&[&self.host, &self.soft], ray).map(|(_, hit)| hit)
    }

    /// Bodies are pushed at once, and what the blast breaks comes apart in the next step.
    fn blast(&mut self, blast: &Blast) -> Result<usize> {
        blast.validate()?;
        self.breakables.load_by_blast(&mut self.host, blast, &|_| true);
        kke_core::blast_all(&mut [&mut self.host, &mut self.soft], blast)
    }

    fn query_bounds(&self, bounds: &Aabb, found: &mut Vec<AnyBody>) {
        kke_core::query_bounds_all(&[&self.host, &self.soft], bounds, found);
    }

    fn stats(&self) -> Stats {
        let mut stats = kke_core::stats_all(&[&self.host, &self.soft]);
        stats.limits_reached.extend(&self.breakables.limits_reached);
        stats.phases.extend(self.timer.phases());
        stats
    }

    fn set_timings(&mut self, enabled: bool) {
        self.host.set_timings(enabled);
        self.soft.set_timings(enabled);
        self.timer.set_enabled(enabled);
    }
}

/// The phases of a step.
impl<H: RigidHost> Bridge<H> {
    fn apply_fields(&mut self, dt: f32) {
        for field in self.fields.drain(..) {
            self.breakables.apply_field(&mut self.host, &field, dt);
            field.push_deformables(&mut self.soft, dt);
        }
    }

    fn step_deformables(&mut self, dt: f32) -> Result<()> {
        self.breakables.drop_stiffened(&mut self.soft);
        self.coupling.was_edited |= !self.events.is_empty() || !self.breakables.events.is_empty();
        if self.coupling.was_edited {
            self.handover.catch_up(&self.host);
        }
        if self.soft.settings().gravity != self.host.gravity() {
            self.soft.set_gravity(self.host.gravity())?;
        }
        self.coupling.mirror(&mut self.host, &mut self.soft, dt);
        self.timer.lap("coupling");
        self.soft.step(dt)?;
        self.timer.skip();
        self.coupling.push_back(&mut self.host, &self.soft, dt);
        self.timer.lap("coupling");
        Ok(())
    }

    /// Props that bend turn deformable, and small fragments of deformables turn rigid.
    fn change_states(&mut self) {
        for (id, impulse) in self.breakables.refunds.drain(..) {
            self.soft.body(id).map(SoftBody::mass).and_then(|mass| self.soft.add_velocity(id, impulse / mass)).ok();
        }
        let settings = self.coupling.settings;
        let most_awake = if settings.enabled { settings.awake_deformables } else { 0 };
        self.breakables.flex(&mut self.host, &mut self.soft, most_awake);
        self.breakables.may_flex = self.soft.awake_bodies().len() < most_awake;

        let mut events = std::mem::take(&mut self.breakables.events);
        let (contacts, moved) = self.breakables.last_step();
        let mut engines = Engines { host: &mut self.host, soft: &mut self.soft, events: &mut events };
        self.handover.step(&mut engines, contacts, moved, &settings, self.breakables.budgets.rubble);
        self.breakables.events = events;
    }
}
