//! What the solver keeps from step to step, so that a loaded world goes on bit for bit.

use crate::body::{BodyRecord, BodyRecords};
use crate::broad::{BroadPhase, Proxy, Tree};
use crate::joint::Impulses;
use crate::manifold::{Manifold, ManifoldHeader, Manifolds, NONE};
use crate::mass_ratio::MassExponents;
use crate::mass_scaling::MassScaling;
use crate::pairs::{Pair, Pairs, StepMotion};
use crate::pipeline::Pipeline;
use crate::rest::{Movement, RestTracker};
use crate::scene::Scene;
use crate::solver::{Cuts, Solver};
use crate::step::Stepper;
use kke_core::codec::{Packer, Read, Unpacker, ensure};
use kke_core::{Result, check, pack};

/// Raise it with any change to what is packed here, or to what that means.
pub(super) const REVISION: u32 = 4;

pack!(Movement(_));
pack!(RestTracker { displacement, mean_velocity, mean_speed, slow_for });
pack!(Impulses { point, turn, rows });

pack!(MassExponents { own, solved });
pack!(Proxy { bounds, paired_bounds, is_awake, was_awake, is_dynamic, mass_exponents });
pack!(Tree { boxes, changes });
pack!(BroadPhase { proxies, changed, trees; is_changed, found });

pack!(words Manifold);
pack!(ManifoldHeader { next, points, rolls });
pack!(Manifolds { items, headers, free });
pack!(StepMotion { shift, turn, velocity, turn_speed });
pack!(Pair { slots, axis, slack, manifold, is_sensor, second_is_sensor, reports, has_begun, is_tangled });
pack!(Pairs { active, manifolds, motions, sleeping, detached, ids, reused_ids; stale, refresh });

pack!(MassScaling { needs, reduced, requests; high_ratio_pairs });
pack!(Cuts { planes, age });

pub(super) fn pack(Pipeline { scene, stepper, .. }: &Pipeline, out: &mut Packer) {
    for (id, ()) in scene.bodies.ids.iter() {
        let body = &scene.bodies.items[id.index()];
        out.put(&(body.mass_scale, body.bounds_clearance, body.rest));
    }
    scene.joints.arena.iter().for_each(|(_, joint)| out.put(&joint.impulses));
    out.put(&scene.broad);
    out.put(&scene.pairs);
    out.put(&scene.mass_scaling);
    out.put(stepper.solver.cuts());
}

/// Fills in a scene that has its logical state, and checks all that a step relies on.
pub(super) fn unpack(scene: &mut Scene, stepper: &mut Stepper, input: &mut Unpacker) -> Read<()> {
    for (id, ()) in scene.bodies.ids.iter() {
        let body = &mut scene.bodies.items[id.index()];
        (body.mass_scale, body.bounds_clearance, body.rest) = input.take()?;
    }
    for (_, joint) in scene.joints.arena.iter_mut() {
        joint.impulses = input.take()?;
    }
    (scene.broad, scene.pairs, scene.mass_scaling) = input.take()?;
    let (cuts, slots): (Cuts, _) = (input.take()?, scene.bodies.items.len());

    ensure(cuts.is_valid(), "regions must be cut along axes")?;
    stepper.solver = Solver::with_cuts(cuts);
    scene.mass_scaling.needs.iter().try_for_each(|&(slot, _)| check::index("body", slot as usize, slots))?;
    restore_broad_phase(&mut scene.broad, &scene.bodies)?;
    Ok(check_pairs(&scene.pairs, slots)?)
}

/// Checks the proxies against the bodies, and marks the changed ones again.
fn restore_broad_phase(broad: &mut BroadPhase, bodies: &BodyRecords) -> Result<()> {
    let slots = bodies.items.len();
    let is_complete = broad.proxies.len() == slots && broad.changed.iter().all(|&slot| (slot as usize) < slots);
    ensure(is_complete, "each body must have a box")?;
    broad.is_changed = vec![false; slots];
    std::mem::take(&mut broad.changed).into_iter().for_each(|slot| broad.mark(slot));
    let agrees =
        |(body, proxy): (&BodyRecord, &Proxy)| (proxy.is_awake, proxy.is_dynamic) == (body.is_awake, body.is_dynamic());
    let holds_its_bodies = |is_awake: bool| {
        let live = bodies.ids.iter().map(|(id, ())| id.index());
        broad.trees()[usize::from(is_awake)].holds_only(live.filter(|&slot| bodies.items[slot].is_awake == is_awake))
    };
    let is_sound =
        bodies.items.iter().zip(&broad.proxies).all(agrees) && holds_its_bodies(false) && holds_its_bodies(true);
    ensure(is_sound, "each body must be in its tree")
}

fn check_pairs(pairs: &Pairs, slots: usize) -> Result<()> {
    let is_sound = pairs.all().map(Pair::key).all(|[low, high]| low != high && (high as usize) < slots)
        && pairs.reused_ids.iter().all(|id| id.index() < slots)
        && [pairs.ids.len(), pairs.motions.len()] == [slots; 2];
    ensure(is_sound, "a pair must be of two bodies")?;
    check_chains(&pairs.manifolds, pairs.all().map(|pair| pair.manifold))
}

/// Checks that the chains at `firsts` and the free list hold each manifold once.
fn check_chains(manifolds: &Manifolds, firsts: impl Iterator<Item = u32>) -> Result<()> {
    const RULE: &str = "each manifold must be free or belong to one pair";
    ensure(manifolds.headers.len() == manifolds.items.len(), RULE)?;
    let mut is_taken = vec![false; manifolds.items.len()];
    let mut take = |at: u32| {
        ensure(is_taken.get_mut(at as usize).map(|taken| std::mem::replace(taken, true)) == Some(false), RULE)
    };
    manifolds.free.iter().try_for_each(|&at| take(at))?;
    for mut at in firsts {
        while at != NONE {
            take(at)?;
            let (header, len) = (manifolds.headers[at as usize], manifolds.items[at as usize].len);
            ensure((1..=4).contains(&len) && u32::from(header.points) == len, "a manifold must have 1 to 4 points")?;
            at = header.next;
        }
    }
    Ok(())
}
