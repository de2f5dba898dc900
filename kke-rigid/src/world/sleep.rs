//! Falling asleep and waking.

use super::RigidWorld;
use crate::ballast::Heft;
use crate::body::Slot;
use crate::events::RigidEvent;
use crate::manifold::NONE;
use crate::pairs::Drift;
use kke_core::{Aabb, BodyId, Motion, Result, Velocity};

/// Islands are not kept from step to step, but found this often, and only while some body is ready to sleep.
const STEPS_BETWEEN_CHECKS: u64 = 4;

impl RigidWorld {
    /// Whether a body is dynamic and asleep.
    pub fn is_asleep(&self, body: BodyId) -> Result<bool> {
        Ok(self.body(body)?.is_asleep())
    }

    /// Wakes a sleeping body, and all that sleep with it.
    pub fn wake(&mut self, body: BodyId) -> Result<()> {
        self.wake_slot(self.slot(body)?);
        Ok(())
    }

    /// Makes an inactive body dynamic, and wakes any other.
    pub fn activate(&mut self, body: BodyId) -> Result<()> {
        self.activate_slot(self.slot(body)?);
        Ok(())
    }

    /// Stops a dynamic body and puts it to sleep, with the dynamic bodies that it touches or is joined to.
    pub fn put_to_sleep(&mut self, body: BodyId) -> Result<()> {
        let slot = self.slot(body)?;
        if self.bodies[slot as usize].is_dynamic() && self.bodies[slot as usize].is_awake {
            self.tidy_awake();
            let Self { scratch, broad, pairs, joints, awake, .. } = self;
            scratch.islands.start(self.bodies.len(), awake.iter().map(|&slot| (slot, true)));
            let touching =
                pairs.active.iter().chain(pairs.loose()).filter(|pair| pair.manifold != NONE).map(|pair| pair.slots);
            let moves =
                |slot: &Slot| broad.proxies[*slot as usize].is_awake && broad.proxies[*slot as usize].is_dynamic;
            let links = touching.chain(joints.awake().map(|(_, slots)| slots));
            links.filter(|slots| slots.iter().all(moves)).for_each(|slots| scratch.islands.join(slots));
            let root = scratch.islands.root(slot);
            self.sleep_islands(|_, island| island == root);
        }
        Ok(())
    }

    pub(super) fn fall_asleep(&mut self) {
        let Self { scratch, solver, pairs, joints, awake, .. } = self;
        if !self.steps.is_multiple_of(STEPS_BETWEEN_CHECKS) || !scratch.moved.iter().any(|moved| moved.is_drowsy) {
            return;
        }
        let (islands, seats) = (&mut scratch.islands, solver.seats());
        islands
            .start(self.bodies.len(), awake.iter().zip(&scratch.moved).map(|(&slot, moved)| (slot, moved.is_drowsy)));
        let touching = pairs.active.iter().filter(|pair| pair.manifold != NONE).map(|pair| pair.slots);
        for slots in touching.chain(joints.awake().map(|(_, slots)| slots)) {
            // A kinematic body that moves keeps its load awake. One that has stopped is only ground.
            let binds = |slot: Slot| {
                let seat = seats[slot as usize];
                seat.is_dynamic || seat.is_awake() && self.bodies[slot as usize].still_for == 0.0
            };
            if binds(slots[0]) && binds(slots[1]) {
                islands.join(slots);
            }
        }
        self.sleep_islands(|islands, root| !islands.is_restless(root));
    }

    fn sleep_islands(&mut self, sleeps: impl Fn(&crate::islands::Islands, Slot) -> bool) {
        for at in 0..self.awake.len() {
            let (slot, root) = (self.awake[at], self.scratch.islands.root(self.awake[at]));
            if sleeps(&self.scratch.islands, root) {
                self.stop(slot);
                self.broad.set_awake(slot, false);
                if slot != root {
                    self.bodies[slot as usize].next_asleep =
                        std::mem::replace(&mut self.bodies[root as usize].next_asleep, slot);
                }
                if self.bodies[slot as usize].is_dynamic() {
                    self.events.push(RigidEvent::FellAsleep(self.bodies[slot as usize].id));
                }
            }
        }
    }

    /// Takes a body out of the step. The broad phase is left to the caller.
    pub(super) fn stop(&mut self, slot: Slot) {
        let body = &mut self.bodies[slot as usize];
        self.awake_has_changed |= std::mem::take(&mut body.is_awake);
        (body.velocity, body.velocity_before, body.stops_after_step) = (Velocity::ZERO, Velocity::ZERO, false);
        (body.center_before, body.rotation_before) = (body.center, body.rotation);
        (body.force, body.torque, body.stillness) = Default::default();
        self.pairs.drifts[slot as usize] = Drift::default();
        self.solver.unseat(slot);
    }

    /// Wakes a dynamic or kinematic body, the ring that it sleeps in, and whatever is joined to those.
    pub(super) fn wake_slot(&mut self, first: Slot) {
        self.scratch.to_wake.push(first);
        while let Some(slot) = self.scratch.to_wake.pop() {
            let body = &mut self.bodies[slot as usize];
            body.still_for = 0.0;
            if body.is_awake || !matches!(body.motion, Motion::Dynamic | Motion::Kinematic) {
                continue;
            }
            body.is_awake = true;
            self.ballast.note_waking(body);
            self.scratch.to_wake.push(std::mem::replace(&mut body.next_asleep, slot));
            if body.is_dynamic() {
                self.events.push(RigidEvent::Woke(body.id));
            }
            if body.joint_count > 0 {
                let joined = self.joints.of(slot).map(|(other, _)| other);
                self.scratch.to_wake.extend(joined.filter(|&other| self.bodies[other as usize].is_asleep()));
            }
            self.awake.push(slot);
            self.awake_has_changed = true;
            self.broad.set_awake(slot, true);
            self.pairs.unpark(slot, false);
        }
    }

    pub(super) fn activate_slot(&mut self, slot: Slot) {
        let body = &mut self.bodies[slot as usize];
        if body.motion != Motion::Inactive {
            return self.wake_slot(slot);
        }
        (body.motion, self.broad.proxies[slot as usize].is_dynamic) = (Motion::Dynamic, true);
        self.broad.proxies[slot as usize].heft = Heft::of(body);
        self.events.push(RigidEvent::Activated(body.id));
        self.broad.set_awake(slot, true);
        self.pairs.unpark(slot, false);
        self.start(slot);
    }

    /// Brings a body that was in no ring into the step, and wakes what is joined to it.
    pub(super) fn start(&mut self, slot: Slot) {
        let body = &mut self.bodies[slot as usize];
        (body.is_awake, body.still_for) = (true, 0.0);
        self.awake.push(slot);
        self.awake_has_changed = true;
        self.wake_joined(slot);
    }

    pub(super) fn wake_joined(&mut self, slot: Slot) {
        let asleep = |world: &Self| {
            world.joints.of(slot).map(|(other, _)| other).find(|&other| world.bodies[other as usize].is_asleep())
        };
        while self.bodies[slot as usize].joint_count > 0
            && let Some(other) = asleep(self)
        {
            self.wake_slot(other);
        }
    }

    /// Wakes the dynamic bodies whose boxes touch `bounds`.
    pub(super) fn wake_within(&mut self, bounds: &Aabb) {
        let mut sleepers = std::mem::take(&mut self.scratch.disturbed);
        self.broad
            .resting()
            .overlapping(bounds, |slot| sleepers.extend(self.bodies[slot as usize].is_asleep().then_some(slot)));
        sleepers.drain(..).for_each(|slot| self.wake_slot(slot));
        self.scratch.disturbed = sleepers;
    }

    pub(super) fn tidy_awake(&mut self) {
        if std::mem::take(&mut self.awake_has_changed) {
            self.awake.retain(|&slot| self.bodies[slot as usize].is_awake);
            self.awake.sort_unstable();
            self.awake.dedup();
            self.joints.list_awake(&self.awake, &self.bodies);
        }
    }
}
