//! Catches the tunnelling that speculative contacts miss.
//!
//! Contacts are made ahead, along each body's path. A body that a hit sends somewhere else within the step has no
//! contacts there, so a point inside it is traced against what stands still, and the body is moved back in front of that.

use crate::body::{Bodies, Body, BodyArrays, BodyRecords, Slot};
use kke_core::geometry::{self, Bvh};
use kke_core::{Aabb, Shape, Vec3, math};

/// Moves a body back along its last step if it has passed through something, and tells whether it had.
pub(crate) fn hold_back(
    records: &BodyRecords,
    state: &mut BodyArrays<'_>,
    slot: Slot,
    resting: &Bvh,
    is_joined: impl Fn(Slot) -> bool,
) -> bool {
    let bodies = Bodies::new(records, state);
    let shift = rewind(&bodies.at(slot), &bodies, resting, is_joined);
    shift.inspect(|shift| state.centers[slot as usize] += shift.as_dvec3()).is_some()
}

/// How far to move a body back so that its inner point has passed through nothing in the last step.
fn rewind(body: &Body, bodies: &Bodies<'_>, resting: &Bvh, is_joined: impl Fn(Slot) -> bool) -> Option<Vec3> {
    let arm = body.extent.inner_point - body.mass.center;
    let start = body.center_before + math::rotate(body.rotation_before, arm).as_dvec3();
    let path = (body.center + math::rotate(body.rotation, arm).as_dvec3() - start).as_vec3();
    let (direction, length, clearance) = (path.try_normalize()?, path.length(), 0.5 * body.extent.inner_radius);
    let mut allowed = length;
    resting.sweep(&Aabb::around(start.as_vec3(), Vec3::ZERO), direction, length + clearance, |slot, reach| {
        let other = bodies.at(slot);
        if body.is_sensor || other.is_sensor || !body.groups.meets(other.groups) {
            return reach;
        }
        let origin = other.local_point(start);
        let local_direction = math::unrotate(other.rotation, direction);
        let Some(hit) = geometry::raycast(&other.shape, origin, local_direction, reach) else { return reach };
        let facing = -hit.normal.dot(local_direction);
        let is_leaving = facing < 0.0 && !matches!(other.shape, Shape::Surface(_));
        if is_leaving || !other.is_solid_towards(-direction) || body.joint_count > 0 && is_joined(slot) {
            return reach;
        }
        allowed = allowed.min((hit.distance - clearance / facing.abs().max(0.2)).max(0.0));
        hit.distance
    });
    (allowed < length).then(|| direction * (allowed - length))
}
