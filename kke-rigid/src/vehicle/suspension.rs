//! Finding the ground under a wheel.

use super::def::{VehicleDef, WheelDef};
use crate::body::Body;
use crate::collide::ShapePart;
use crate::query::{Filter, Queries};
use kke_core::{Aabb, AnyBody, BodyId, Ray, Shape, SoftFooting, Transform, Vec3, math};

/// A steeper surface than this cosine is a wall, which the chassis must meet.
pub(super) const LEAST_COSINE: f32 = 0.2;
/// The cast starts this many radii above the end of the travel, to find how far a wheel is past it.
const OVERSHOOT: f32 = 0.5;
/// Ground with this much friction lets a tyre grip in full.
const FULL_GRIP: f32 = 0.5;

/// Where a wheel would stand, in world space.
#[derive(Clone, Copy, Debug)]
pub(super) struct Footing {
    pub body: AnyBody,
    pub point: Vec3,
    pub normal: Vec3,
    /// Of the suspension, in metres. It may be past the travel.
    pub compression: f32,
    /// The share of its friction that a tyre has there.
    pub grip: f32,
}

/// Finds the bodies that any of the wheels can meet, which speeds up their casts.
pub(super) fn look_around<'a>(queries: &Queries<'a>, chassis: &Body, def: &VehicleDef) -> Queries<'a> {
    let reach = |wheel: &WheelDef| Vec3::splat(wheel.travel + (1.0 + OVERSHOOT) * wheel.radius + wheel.width);
    let bounds =
        def.wheels.iter().fold(Aabb::EMPTY, |all, wheel| all.union(&Aabb::around(wheel.position, reach(wheel))));
    let ignored = [chassis.id];
    queries.around(
        bounds.transformed(&chassis.transform()),
        &Filter::new().with_groups(chassis.groups).with_ignore(&ignored),
    )
}

/// Sweeps the wheel down its suspension. `axle` is a unit vector in world space.
pub(super) fn footing(
    queries: &Queries,
    chassis: &Body,
    def: &VehicleDef,
    wheel: &WheelDef,
    axle: Vec3,
    ignored: &[BodyId],
) -> Option<Footing> {
    let frame = chassis.transform();
    let (up, top) = (frame.vector(def.up), wheel.travel + OVERSHOOT * wheel.radius);
    let (start, length) = (frame.point(wheel.position) + up * top, top + wheel.travel);
    let filter = Filter::new().with_groups(chassis.groups).with_ignore(ignored);
    let (tread, place) =
        (Shape::cylinder(0.5 * wheel.width, wheel.radius), Transform::new(start, math::arc(Vec3::Y, axle)));
    let hit = queries.cast_shape(&tread, place, up * -length, &filter).ok()??;

    let (body, drop, point, normal, part) = if hit.share > 0.0 && hit.normal.dot(up) > LEAST_COSINE {
        // A flat tread touches along a line, of which the cast gives either end.
        (hit.body, hit.share * length, hit.point - axle * (hit.point - start).dot(axle), hit.normal, hit.part)
    } else {
        // The side of the wheel is in a wall, or its top in its own vehicle's load. The ground may still be under it.
        let ray = Ray::new(start, -up).with_max_distance(length + wheel.radius);
        let hit = queries.cast_ray(&ray, &filter).filter(|hit| hit.normal.dot(up) > LEAST_COSINE)?;
        (hit.body, hit.distance - wheel.radius, hit.point, hit.normal, hit.part)
    };
    let ground = queries.bodies.get(body).ok()?;
    let material =
        if let ShapePart::Triangle { index, .. } = part { ground.material_of(index) } else { &ground.material };
    Some(Footing { body: body.into(), point, normal, compression: top - drop, grip: grip(material.friction) })
}

/// The same on a deformable, whose own engine has found it.
pub(super) fn soft_footing(chassis: &Body, def: &VehicleDef, wheel: &WheelDef, on: &SoftFooting) -> Option<Footing> {
    let (frame, SoftFooting { body, normal, compression, friction, .. }) = (chassis.transform(), *on);
    let point = frame.point(wheel.position + def.up * compression) - normal * wheel.radius;
    let footing = Footing { body: body.into(), point, normal, compression, grip: grip(friction) };
    (normal.dot(frame.vector(def.up)) > LEAST_COSINE).then_some(footing)
}

fn grip(friction: f32) -> f32 {
    (friction / FULL_GRIP).min(1.0)
}
