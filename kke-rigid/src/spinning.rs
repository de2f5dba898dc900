//! Catches the tips of fast-spinning bodies that have swept through something thin.
//!
//! Contacts follow the tangent of each point's path, which a tip that turns far in one step leaves. So the step is played
//! again by conservative advancement, and the two bodies are put as they were when they met. The next step makes the hit.

use crate::body::{Bodies, BodiesMut, Body, Slot};
use crate::broad::BroadPhase;
use crate::collide::CollisionContext;
use crate::query;
use kke_core::glam::DVec3;
use kke_core::{Aabb, Motion, Quat, Shape, Transform, Vec3, math};

/// A loose body that reaches less far than this, in metres, is traced only against what cannot move. Nobody sees one
/// shard of a cloud pass through another, and tracing them all would cost more than the rest of the step.
const LONG: f32 = 0.25;
/// A loose body is traced against at most this many that can move, and one with a joint or a driver against this many.
/// Where there are more, it is in such a cloud.
const MOST_TRACED: [usize; 2] = [8, 128];
/// A pair that starts nearer than this, in metres, has a true contact, and is left to the solver.
const TOUCHING: f32 = 1e-3;

/// How a body moved in the last step.
#[derive(Clone, Copy)]
struct Path {
    slot: Slot,
    center: DVec3,
    rotation: Quat,
    shift: Vec3,
    turn: Vec3,
}

impl Path {
    /// `turn` is needed where it may be over half a turn.
    fn of(body: &Body, turn: Option<Vec3>) -> Self {
        let slot = body.slot();
        if !body.is_awake {
            return Self { slot, center: body.center, rotation: body.rotation, shift: Vec3::ZERO, turn: Vec3::ZERO };
        }
        let (center, rotation) = (body.center_before, body.rotation_before);
        let turn = turn.unwrap_or_else(|| math::log(math::compose(body.rotation, math::conjugate(rotation))));
        Self { slot, center, rotation, shift: (body.center - center).as_vec3(), turn }
    }

    /// The centre of mass and the rotation, a share of the way through.
    fn at(&self, share: f32) -> (DVec3, Quat) {
        (self.center + (self.shift * share).as_dvec3(), math::compose(math::exp(self.turn * share), self.rotation))
    }

    /// Where it would end if it went on from that share as a part of `carrier`.
    fn carried_from(&self, share: f32, carrier: &Self) -> (DVec3, Quat) {
        let ((center, rotation), rest) = (self.at(share), math::exp(carrier.turn * (1.0 - share)));
        let arm = math::rotate(rest, (center - carrier.at(share).0).as_vec3());
        (carrier.center + (carrier.shift + arm).as_dvec3(), math::compose(rest, rotation))
    }
}

/// Where a spinning body first met another that it then swept through.
pub(crate) struct Meeting {
    paths: [Path; 2],
    share: f32,
}

impl Meeting {
    /// `turn_of` gives the turn of each awake body that spun fast in the last step.
    pub fn find(
        context: &mut CollisionContext,
        bodies: &Bodies<'_>,
        broad: &BroadPhase,
        slot: Slot,
        turn_of: impl Fn(Slot) -> Option<Vec3>,
        is_joined: impl Fn(Slot) -> bool,
    ) -> Option<Self> {
        let body = &bodies.at(slot);
        let own = Path::of(body, turn_of(slot));
        let reach = Aabb::around(own.center.as_vec3(), Vec3::splat(body.extent.outer_radius)).swept(own.shift);
        let is_guided = body.joint_count > 0 || !body.is_dynamic();
        let meets_moving = body.extent.sweep_radius >= LONG || is_guided;
        let (mut first, mut left) = (None::<Self>, if meets_moving { MOST_TRACED[usize::from(is_guided)] } else { 0 });
        for tree in broad.trees().into_iter().take(1 + usize::from(meets_moving)) {
            tree.overlapping(&reach, |other_slot| {
                let other = &bodies.at(other_slot);
                let can_meet = if other.is_dynamic() { left > 0 && other_slot != slot } else { body.is_dynamic() };
                let passes = |body: &Body| body.is_sensor || body.is_one_way();
                if !can_meet
                    || passes(body)
                    || passes(other)
                    || !body.groups.meets(other.groups)
                    || is_joined(other_slot)
                {
                    return;
                }
                left -= usize::from(other.is_dynamic());
                let paths = [own, Path::of(other, other.is_awake.then(|| turn_of(other_slot)).flatten())];
                let limit = first.as_ref().map_or(1.0, |first| first.share);
                if let Some(share) = share_before_crossing(context, [body, other], &paths, limit) {
                    first = Some(Self { paths, share });
                }
            });
        }
        first
    }

    /// Puts the two as they were when they met, and returns those that this has moved.
    ///
    /// Nothing holds a kinematic body back, so it takes the other along.
    pub fn restore(self, bodies: &mut BodiesMut<'_>) -> [Option<Slot>; 2] {
        [0, 1].map(|side| {
            let (own, other) = (&self.paths[side], &self.paths[1 - side]);
            let is_carried = bodies.at(other.slot).motion == Motion::Kinematic;
            let (center, rotation) = if is_carried { own.carried_from(self.share, other) } else { own.at(self.share) };
            let body = bodies.at_mut(own.slot);
            (body.is_dynamic() && body.is_awake).then(|| {
                // The spin turns back with the body, which keeps its energy.
                let spin = math::unrotate(*body.rotation, body.velocity.angular);
                (*body.center, *body.rotation) = (center, math::normalize(rotation));
                body.velocity.angular = math::rotate(*body.rotation, spin);
                own.slot
            })
        })
    }
}

/// The share of the step, below `limit`, at which `body` meets `other` on its way through it.
fn share_before_crossing(
    context: &mut CollisionContext,
    [body, other]: [&Body; 2],
    [own, others]: &[Path; 2],
    limit: f32,
) -> Option<f32> {
    let lever_of_other = (own.center - others.center).length() as f32 + body.extent.outer_radius;
    let travel = own.shift.distance(others.shift)
        + own.turn.length() * body.extent.sweep_radius
        + others.turn.length() * other.extent.sweep_radius.min(lever_of_other);
    let is_thin = other.extent.inner_radius < travel || matches!(other.shape, Shape::Surface(_) | Shape::Compound(_));
    // A mesh cannot be the shape that is placed, so then the two change places.
    let is_swapped = matches!(body.shape, Shape::Surface(_) | Shape::HalfSpace { .. });
    let (placed, fixed, paths) = if is_swapped { (other, body, [others, own]) } else { (body, other, [own, others]) };
    let place_at = |share: f32| {
        let (center, rotation) =
            if fixed.is_awake { paths[0].carried_from(share, paths[1]) } else { paths[0].at(share) };
        Transform::new(center.as_vec3() - math::rotate(rotation, placed.mass.center), rotation)
    };
    let (thickness, mut share, mut free_until) = (placed.extent.inner_radius, 0.0, 0.0);
    // The samples lie close enough that a crossing is half the placed body's thickness deep in one of them.
    while is_thin && share < limit {
        let near = query::nearest_on(context, fixed, &placed.shape, &place_at(share), travel * (limit - share))?;
        if share == 0.0 && near.distance < TOUCHING {
            return None;
        } else if near.distance < -0.5 * thickness {
            return (free_until < limit).then_some(free_until);
        } else if near.distance > 0.0 {
            free_until = share + near.distance / travel;
        }
        share += (near.distance.max(thickness) / travel).max(1.0 / 256.0);
    }
    None
}
