//! Checks a scene's lists against brute force, for tests and fuzzing.

use crate::body::{Bodies, Slot};
use crate::pairs::{self, Pair};
use crate::scene::Scene;
use kke_core::{Motion, Velocity};
use std::collections::BTreeSet;

fn ensure(holds: bool, rule: &'static str) -> Result<(), &'static str> {
    holds.then_some(()).ok_or(rule)
}

/// The first rule that does not hold.
pub(crate) fn check(scene: &Scene, bodies: Bodies<'_>) -> Result<(), &'static str> {
    check_bodies(scene, bodies)?;
    // Pairs are brought up to date when a step begins, so a copy is taken that far.
    let mut copy = scene.clone();
    copy.pairs.refresh(&copy.broad.proxies, &copy.broad.is_changed, 0.0);
    let is_joined = |slots| scene.joints.disables_collision(slots);
    copy.pairs.discover(copy.settings.simd, &mut copy.broad, &bodies, is_joined, &mut copy.events);
    check_pairs(&copy, bodies)
}

fn check_bodies(scene: &Scene, bodies: Bodies<'_>) -> Result<(), &'static str> {
    let trees = scene.broad.trees();
    ensure(trees[0].len() + trees[1].len() == scene.bodies.ids.len(), "the trees hold the live bodies")?;
    let mut ring_members = BTreeSet::new();
    for body in bodies.iter() {
        let (slot, proxy) = (body.slot(), &scene.broad.proxies[body.id.index()]);
        ensure(body.transform().validate().is_ok() && body.velocity.validate().is_ok(), "the state is finite")?;
        ensure(
            proxy.is_awake == body.is_awake && proxy.is_dynamic == body.is_dynamic(),
            "a proxy has its body's flags",
        )?;
        ensure(proxy.bounds.contains(&body.bounds()), "a body is within its box")?;
        let mut is_found = false;
        trees[usize::from(body.is_awake)].overlapping(&body.bounds(), |found| is_found |= found == slot);
        ensure(is_found, "a query finds a body in its tree")?;
        ensure(!body.is_awake || scene.awake.slots.contains(&slot), "an awake body is listed")?;
        ensure(
            !body.is_awake || matches!(body.motion, Motion::Dynamic | Motion::Kinematic),
            "what is fixed is not awake",
        )?;
        ensure(body.is_awake || body.velocity == Velocity::ZERO, "what is not awake is at rest")?;
        let is_in_ring = body.is_asleep() && scene.bodies[body.next_asleep].is_asleep();
        ensure(body.next_asleep == slot || is_in_ring, "only sleepers share a ring")?;
        ensure(ring_members.insert(body.next_asleep), "rings close")?;
        ensure(scene.joints.of(slot).count() == body.joint_count as usize, "a body counts its joints")?;
    }
    for (id, joint) in scene.joints.arena.iter() {
        ensure(joint.def.bodies.iter().all(|&body| scene.bodies.ids.contains(body)), "a joint's bodies are live")?;
        let [a, b] = joint.slots();
        ensure(scene.joints.of(a).any(|entry| entry == (b, id)), "a joint is listed under its bodies")?;
        let [a, b] = [a, b].map(|slot| &scene.bodies[slot]);
        ensure(!(a.is_dynamic() && b.is_dynamic()) || a.is_awake == b.is_awake, "joined bodies sleep together")?;
    }
    Ok(())
}

fn check_pairs(scene: &Scene, bodies: Bodies<'_>) -> Result<(), &'static str> {
    let active: BTreeSet<_> = scene.pairs.active.iter().map(Pair::key).collect();
    ensure(active.len() == scene.pairs.active.len(), "no pair is there twice")?;
    let mut expected = BTreeSet::new();
    for (a, b) in bodies.iter().flat_map(|a| bodies.iter().map(move |b| (a, b))) {
        let slots = [a, b].map(|body| body.slot());
        let [first, second] = slots.map(|slot| &scene.broad.proxies[slot as usize].bounds);
        if slots[0] < slots[1]
            && (a.is_awake || b.is_awake)
            && first.overlaps(second)
            && pairs::can_collide(&a, &b)
            && !scene.joints.disables_collision(slots)
        {
            expected.insert(slots);
        }
    }
    ensure(active == expected, "the pairs are those whose boxes overlap")?;
    let is_at_rest = |&slot: &Slot| scene.bodies.ids.handle_at(slot as usize).is_some() && !scene.bodies[slot].is_awake;
    ensure(
        scene.pairs.sleeping().all(|pair| pair.slots.iter().all(is_at_rest)),
        "sleeping pairs are between live bodies at rest",
    )?;
    let chained: Vec<_> = scene
        .pairs
        .active
        .iter()
        .chain(scene.pairs.sleeping())
        .flat_map(|pair| scene.pairs.manifolds.chain(pair.manifold))
        .collect();
    ensure(chained.len() == scene.pairs.manifolds.in_use(), "no manifold leaks")?;
    ensure(BTreeSet::from_iter(&chained).len() == chained.len(), "no manifold is shared")
}
