//! Giving bodies what a cloth gave their stand-ins, and having them sleep and wake with it.

use super::hung::{Hung, load_on};
use kke_core::{AnyBody, BodyId, Motion, Result, RigidHost, Vec3, Velocity, math};
use kke_fem::{Cloth, ClothCollider, Reaction, SoftWorld};

/// A sleeping body wakes if it would be accelerated by this much, in m/s². It is also what counts as bearing one.
const WAKING: f32 = 0.5;
/// A smaller change of speed, in m/s, is given as a force alone, under which the body can fall asleep.
const LEAST_BLOW: f32 = 0.02;
/// A body that a cloth bears lets it sleep below this many m/s.
const STILL_SPEED: f32 = 0.1;

/// A body that has been stiffened loses its motion against the cloth at this rate, in 1/s. With its borrowed inertia and
/// little weight it would otherwise swing on and on.
const STIFFENED_DAMPING: f32 = 20.0;

/// A load is remembered as it fades at this rate, in 1/s. A bouncing one that found its ties unprepared would sink too far
/// each time, and be thrown ever higher.
const FORGETTING: f32 = 1.0;

/// `count` tells how many cloths share a body.
pub(super) fn deliver(
    host: &mut dyn RigidHost,
    soft: &mut SoftWorld,
    hung: &mut Hung,
    count: impl Fn(AnyBody) -> usize,
    dt: f32,
) {
    let old = hung.loads.len();
    let pushed = hung.work.colliders.iter().zip(hung.work.solver.reactions());
    for (collider, reaction) in pushed.filter(|(collider, _)| collider.mass.mass > 0.0) {
        let force = reaction.total[0] / dt;
        let load = force.length().max(load_on(&hung.loads[..old], collider.body) / (1.0 + FORGETTING * dt));
        hung.loads.extend((load > 1e-3).then_some((collider.body, load)));
        let is_balanced =
            (force / collider.mass.mass + collider.acceleration).length() < WAKING * count(collider.body) as f32;
        // A push that an engine refuses is not finite, and is better lost.
        match collider.body {
            AnyBody::Rigid(body) => push_rigid(host, (body, collider), &hung.cloth, reaction, is_balanced, dt).ok(),
            _ => push_deformable(soft, collider, reaction, is_balanced),
        };
    }
    hung.loads.drain(..old);
}

fn push_rigid(
    host: &mut dyn RigidHost,
    (body, collider): (BodyId, &ClothCollider),
    cloth: &Cloth,
    Reaction { mut total, mut at_once, .. }: Reaction,
    is_balanced: bool,
    dt: f32,
) -> Result<()> {
    let (state, mass) = (host.state(body)?, host.mass_properties(body)?);
    let is_left_alone = if state.awake { total == [Vec3::ZERO; 2] } else { is_balanced };
    if is_left_alone {
        return Ok(());
    }
    let borrowed = collider.mass.mass - mass.mass;
    if borrowed > 0.0 {
        let mean = cloth.velocities().sum::<Vec3>() / cloth.velocities().len() as f32;
        total[0] -= (state.velocity.linear - mean) * (borrowed * (STIFFENED_DAMPING * dt).min(0.5));
    }
    // A blow would lift a body off its supports.
    if at_once[0].length() > LEAST_BLOW * mass.mass && collider.acceleration != Vec3::ZERO {
        host.set_velocity(body, mass.transformed(&state.transform).kicked(state.velocity, at_once[0], at_once[1]))?;
    } else {
        at_once = [Vec3::ZERO; 2];
    }
    host.apply_wrench(body, (total[0] - at_once[0]) / dt, (total[1] - at_once[1]) / dt, dt)
}

fn push_deformable(
    soft: &mut SoftWorld,
    collider: &ClothCollider,
    reaction: Reaction,
    is_balanced: bool,
) -> Option<()> {
    let id = collider.body.soft().filter(|&id| !is_balanced || soft.is_asleep(id) == Ok(false))?;
    let mass = soft.body(id).ok()?.mass_properties().transformed(&collider.transform);
    let change = Velocity::new(reaction.total[0] / mass.mass, math::inverse_or_zero(mass.inertia) * reaction.total[1]);
    soft.accelerate(id, change).ok()
}

/// Puts the bodies that a cloth at rest bears to sleep, and tells whether all of them are.
pub(super) fn settle(host: &mut dyn RigidHost, soft: &SoftWorld, hung: &Hung) -> bool {
    hung.loads.iter().all(|&(body, load)| match body {
        AnyBody::Rigid(body) => {
            let (Ok(state), Ok(mass)) = (host.state(body), host.mass_properties(body)) else { return true };
            let is_still = state.velocity.linear.length().max(0.2 * state.velocity.angular.length()) < STILL_SPEED;
            let sleeps = |host: &mut dyn RigidHost| {
                host.put_to_sleep(body).and(host.state(body)).is_ok_and(|state| !state.awake)
            };
            !state.awake || is_still && (load < WAKING * mass.mass || sleeps(host))
        }
        _ => body.soft().is_none_or(|id| soft.is_asleep(id) != Ok(false)),
    })
}

/// Wakes the bodies that a cloth was bearing, since it may do so no longer.
pub(super) fn release(host: &mut dyn RigidHost, soft: &mut SoftWorld, hung: &Hung) {
    for &(body, _) in &hung.loads {
        if let Some((body, Ok(state))) = body.rigid().map(|body| (body, host.state(body))) {
            (state.motion == Motion::Dynamic).then(|| host.set_velocity(body, state.velocity));
        }
        body.soft().map(|id| soft.wake(id));
    }
}
