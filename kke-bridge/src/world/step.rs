//! The step, and the questions that every world answers.

use super::bridge::Bridge;
use crate::cloth::Stage;
use crate::coupling::Engines;
use crate::props::{Props, fields};
use kke_core::{Aabb, AnyBody, Blast, Error, PhysicsWorld, Ray, RayHit, Result, RigidHost, Stats, check};
use kke_fem::SoftBody;

impl<H: RigidHost> PhysicsWorld for Bridge<H> {
    fn step(&mut self, dt: f32) -> Result<()> {
        check::time_step(dt)?;
        if dt == 0.0 {
            return Ok(());
        }
        self.check_host_is_in_step()?;
        self.share_gravity()?;
        self.timer.start();
        self.apply_fields(dt);
        self.waters.push(&mut self.host, &mut self.soft, &mut self.props.store, dt);
        self.timer.lap("fields");
        self.props.look_ahead(&mut self.host, dt);
        self.timer.lap("loads");
        self.step_cloths(dt);
        self.timer.lap("cloth");
        self.step_deformables(dt)?;
        self.host.step(dt)?;
        self.host_steps = self.host.step_count();
        self.timer.skip();
        self.cloths.buffers.pushes.extend(&self.coupling.pushes.list);
        self.props.step(&mut self.host, &self.soft, &self.cloths.buffers.pushes, dt, &mut self.timer);
        self.change_states();
        self.coupling.inform_characters(&mut self.host, &self.soft);
        self.timer.lap("coupling");
        let (cloths, stage) = self.cloth_stage();
        cloths.settle(stage, dt);
        self.timer.lap("cloth");
        self.events.clear();
        std::mem::swap(&mut self.events, &mut self.props.store.events);
        self.commands.clear();
        std::mem::swap(&mut self.commands, &mut self.props.log.commands);
        Ok(())
    }

    fn raycast(&self, ray: &Ray) -> Option<RayHit> {
        let solid = kke_core::raycast_all(&[&self.host, &self.soft], ray).map(|(_, hit)| hit);
        self.cloths.raycast(&ray.with_max_distance(solid.map_or(ray.max_distance, |hit| hit.distance))).or(solid)
    }

    /// Bodies are pushed at once, and what the blast breaks comes apart in the next step. Walls shelter.
    fn blast(&mut self, blast: &Blast) -> Result<usize> {
        self.blast_occluded(blast)
    }

    fn query_bounds(&self, bounds: &Aabb, found: &mut Vec<AnyBody>) {
        kke_core::query_bounds_all(&[&self.host, &self.soft], bounds, found);
        self.cloths.query_bounds(bounds, found);
    }

    fn stats(&self) -> Stats {
        let mut stats = kke_core::stats_all(&[&self.host, &self.soft]);
        stats.bodies += self.cloths.all.len();
        stats.awake_bodies += self.cloths.awake_count();
        stats.limits_reached.extend(&self.props.store.limits_reached);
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
    /// Contacts of a step that the bridge did not see are lost, so props would silently not break.
    /// It is reported once, and the world then goes on.
    fn check_host_is_in_step(&mut self) -> Result<()> {
        let expected = std::mem::replace(&mut self.host_steps, self.host.step_count());
        if expected == self.host_steps {
            return Ok(());
        }
        Err(Error::Invalid { what: "the host", reason: "it was stepped on its own: step the world, which steps it" })
    }

    /// There is one gravity. A change on either engine reaches the other, and the host's wins if both have changed.
    fn share_gravity(&mut self) -> Result<()> {
        let (of_host, of_soft) = (self.host.gravity(), self.soft.settings().gravity);
        if of_host == self.gravity && of_soft != of_host {
            self.host.set_gravity(of_soft)?;
        } else if of_soft != of_host {
            self.soft.set_gravity(of_host)?;
        }
        if std::mem::replace(&mut self.gravity, self.host.gravity()) != self.gravity {
            self.cloths.wake_all();
        }
        Ok(())
    }

    fn apply_fields(&mut self, dt: f32) {
        for field in self.fields.drain(..) {
            fields::apply(&mut self.props.breaker(&mut self.host), &field, dt);
            field.push_deformables(&mut self.soft, dt);
            for (_, hung) in self.cloths.all.iter_mut().filter(|(_, hung)| field.groups.meets(hung.cloth.groups())) {
                let mass = hung.cloth.mass();
                hung.cloth.kick(|point, _| field.kick(point, mass, dt));
            }
        }
    }

    fn step_cloths(&mut self, dt: f32) {
        let was_edited = self.coupling.was_edited || !self.events.is_empty() || !self.props.store.events.is_empty();
        let stage = Stage { host: &mut self.host, soft: &mut self.soft, store: &mut self.props.store };
        self.cloths.step(stage, &self.waters, was_edited, dt);
    }

    fn step_deformables(&mut self, dt: f32) -> Result<()> {
        self.props.flexing.remove_retired(&mut self.soft);
        self.coupling.was_edited |= !self.events.is_empty() || !self.props.store.events.is_empty();
        if self.coupling.was_edited {
            self.handover.catch_up(&self.host);
        }
        self.coupling.mirror(&mut self.host, &mut self.soft, &self.props.flexing.harnesses, dt);
        self.timer.lap("coupling");
        self.soft.step(dt)?;
        self.timer.skip();
        self.coupling.push_back(&mut self.host, &mut self.soft, dt);
        self.timer.lap("coupling");
        Ok(())
    }

    /// Props that bend turn deformable, and small fragments of deformables turn rigid.
    fn change_states(&mut self) {
        for (id, impulse) in self.props.collisions.refunds.drain(..) {
            self.soft.body(id).map(SoftBody::mass).and_then(|mass| self.soft.add_velocity(id, impulse / mass)).ok();
        }
        let settings = self.coupling.settings;
        let most_awake = if settings.enabled { settings.awake_deformables } else { 0 };
        let Props { store, flexing, queue, collisions, .. } = &mut self.props;
        flexing.step(store, &mut self.host, &mut self.soft, queue, most_awake);

        let mut engines = Engines { host: &mut self.host, soft: &mut self.soft, events: &mut store.events };
        self.handover.step(&mut engines, &collisions.contacts, &store.moved, &settings, store.budgets.rubble);
    }
}
