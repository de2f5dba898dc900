//! The stages of a hit, in their order.

use super::breaking::{self, Breaker, Collisions};
use super::commands::CommandLog;
use super::flex::Flexing;
use super::life::{Lifecycle, Owners};
use super::loads::{LoadQueue, LoadSensor, Surroundings};
use super::movers::Movers;
use super::recording::Recorder;
use super::rubble;
use super::store::Store;
use super::structures::Structures;
use crate::coupling::SoftPush;
use kke_core::{PhaseTimer, RigidHost};
use kke_fem::SoftWorld;

/// The props of one world: the state of each stage.
#[derive(Clone, Debug, Default)]
pub(crate) struct Props {
    pub store: Store,
    pub lifecycle: Lifecycle,
    pub movers: Movers,
    pub sensor: LoadSensor,
    pub queue: LoadQueue,
    pub collisions: Collisions,
    pub log: CommandLog,
    pub structures: Structures,
    pub flexing: Flexing,
    pub recorder: Option<Recorder>,
}

impl Props {
    /// Readies static pieces for the bodies that the next step will bring to them, and spares that step the rubble that
    /// would be retired after it.
    pub fn look_ahead(&mut self, host: &mut dyn RigidHost, dt: f32) {
        if self.store.is_swamped() {
            rubble::keep_budgets(&mut self.store, host);
        }
        self.movers.look_ahead(&mut self.store, host, &mut self.queue, dt);
    }

    /// Answers the step that the two engines have just taken.
    pub fn step(
        &mut self,
        host: &mut dyn RigidHost,
        soft: &SoftWorld,
        pushes: &[SoftPush],
        dt: f32,
        timer: &mut PhaseTimer,
    ) {
        self.store.time += f64::from(dt);
        self.store.limits_reached.clear();
        self.store.moved.clear();
        host.moved_bodies(&mut self.store.moved);
        let (lifecycle, owners) = self.lifecycle(host);
        lifecycle.drop_lost(owners);
        self.lifecycle.arm_settled(&mut self.store, host, &mut self.queue);

        self.collisions.read(host, dt);
        let (around, contacts) = (Surroundings { host, soft }, &self.collisions.contacts[..]);
        self.sensor.sense(&mut self.store, around, (contacts, pushes), dt, &mut self.queue);
        timer.lap("loads");

        breaking::drain_queue(&mut self.breaker(host));
        timer.lap("breaks");

        if !self.log.is_follower {
            self.structures.step(&mut self.store, host, &mut self.queue, &mut self.log);
        }
        timer.lap("structures");

        rubble::keep_budgets(&mut self.store, host);
        rubble::step_debris(&mut self.store, host, dt);
        self.recorder.iter_mut().for_each(|recorder| recorder.record_frame(&self.store, host));
        timer.lap("rubble");
    }

    pub fn is_at_rest(&self) -> bool {
        let is_weighing = !self.log.is_follower && self.structures.is_busy();
        self.queue.loads.is_empty() && !is_weighing && self.store.debris.flying() == 0
    }

    pub fn lifecycle<'a>(&'a mut self, host: &'a mut dyn RigidHost) -> (&'a mut Lifecycle, Owners<'a>) {
        let Self { lifecycle, store, structures, flexing, .. } = self;
        (lifecycle, Owners { host, store, connections: &mut structures.connections, flexing })
    }

    pub fn breaker<'a>(&'a mut self, host: &'a mut dyn RigidHost) -> Breaker<'a> {
        let Self { store, structures, flexing, queue, log, collisions, .. } = self;
        let owners = Owners { host, store, connections: &mut structures.connections, flexing };
        Breaker { owners, queue, log, collisions }
    }
}
