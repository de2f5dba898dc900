//! Checks the world's books against brute force, for tests and fuzzing.

use super::RigidWorld;
use crate::body::Slot;
use crate::pairs::{self, Pair};
use kke_core::{Motion, Velocity};
use std::collections::BTreeSet;

fn ensure(holds: bool, rule: &'static str) -> Result<(), &'static str> {
    holds.then_some(()).ok_or(rule)
}

impl RigidWorld {
    /// The first internal rule that does not hold. It takes quadratic time.
    #[doc(hidden)]
    pub fn audit(&self) -> Result<(), &'static str> {
        self.audit_bodies()?;
        // Pairs are brought up to date when a step begins, so a copy is taken that far.
        let mut world = self.clone();
        world.pairs.sift(&world.broad, 0.0);
        world.pairs.discover(
            world.settings.simd,
            &mut world.broad,
            &world.bodies,
            |slots| self.joints.shields(slots),
            &mut world.events,
        );
        world.audit_pairs()
    }

    fn audit_bodies(&self) -> Result<(), &'static str> {
        let trees = self.broad.trees();
        ensure(trees[0].len() + trees[1].len() == self.ids.len(), "the trees hold the live bodies")?;
        let mut ring_members = BTreeSet::new();
        for body in self.live_bodies() {
            let (slot, proxy) = (body.id.index() as Slot, &self.broad.proxies[body.id.index()]);
            ensure(body.transform().validate().is_ok() && body.velocity.validate().is_ok(), "the state is finite")?;
            ensure(
                proxy.is_awake == body.is_awake && proxy.is_dynamic == body.is_dynamic(),
                "a proxy has its body's flags",
            )?;
            ensure(proxy.bounds.contains(&body.bounds()), "a body is within its box")?;
            let mut is_found = false;
            trees[usize::from(body.is_awake)].overlapping(&body.bounds(), |found| is_found |= found == slot);
            ensure(is_found, "a query finds a body in its tree")?;
            ensure(!body.is_awake || self.awake.contains(&slot), "an awake body is listed")?;
            ensure(
                !body.is_awake || matches!(body.motion, Motion::Dynamic | Motion::Kinematic),
                "what is fixed is not awake",
            )?;
            ensure(body.is_awake || body.velocity == Velocity::ZERO, "what is not awake is at rest")?;
            let is_in_ring = body.is_asleep() && self.bodies[body.next_asleep as usize].is_asleep();
            ensure(body.next_asleep == slot || is_in_ring, "only sleepers share a ring")?;
            ensure(ring_members.insert(body.next_asleep), "rings close")?;
            ensure(self.joints.of(slot).count() == body.joint_count as usize, "a body counts its joints")?;
        }
        for (id, joint) in self.joints.arena.iter() {
            ensure(joint.def.bodies.iter().all(|&body| self.contains(body)), "a joint's bodies are live")?;
            let [a, b] = joint.slots();
            ensure(self.joints.of(a).any(|entry| entry == (b, id)), "a joint is listed under its bodies")?;
            let [a, b] = [a, b].map(|slot| &self.bodies[slot as usize]);
            ensure(!(a.is_dynamic() && b.is_dynamic()) || a.is_awake == b.is_awake, "joined bodies sleep together")?;
        }
        Ok(())
    }

    fn audit_pairs(&self) -> Result<(), &'static str> {
        let active: BTreeSet<_> = self.pairs.active.iter().map(Pair::key).collect();
        ensure(active.len() == self.pairs.active.len(), "no pair is there twice")?;
        let mut expected = BTreeSet::new();
        for (a, b) in self.live_bodies().flat_map(|a| self.live_bodies().map(move |b| (a, b))) {
            let slots = [a, b].map(|body| body.id.index() as Slot);
            let [first, second] = slots.map(|slot| &self.broad.proxies[slot as usize].bounds);
            if slots[0] < slots[1]
                && (a.is_awake || b.is_awake)
                && first.overlaps(second)
                && pairs::can_meet(a, b)
                && !self.joints.shields(slots)
            {
                expected.insert(slots);
            }
        }
        ensure(active == expected, "the pairs are those whose boxes overlap")?;
        let is_at_rest =
            |&slot: &Slot| self.ids.handle_at(slot as usize).is_some() && !self.bodies[slot as usize].is_awake;
        ensure(
            self.pairs.parked().all(|pair| pair.slots.iter().all(is_at_rest)),
            "parked pairs are between live bodies at rest",
        )?;
        let chained: Vec<_> = self
            .pairs
            .active
            .iter()
            .chain(self.pairs.parked())
            .flat_map(|pair| self.pairs.manifolds.chain(pair.manifold))
            .collect();
        ensure(chained.len() == self.pairs.manifolds.in_use(), "no manifold leaks")?;
        ensure(BTreeSet::from_iter(&chained).len() == chained.len(), "no manifold is shared")
    }
}
