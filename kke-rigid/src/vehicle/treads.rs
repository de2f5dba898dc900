//! Wheels as things that rays and bodies meet. What meets a wheel meets its chassis.

use super::def::VehicleDef;
use super::fleet::Fleet;
use super::state::Vehicle;
use super::suspension::LEAST_COSINE;
use crate::body::Body;
use crate::collide::ShapePart;
use crate::query::{self, BodyPoint, Filter, Queries};
use crate::world::RigidWorld;
use kke_core::{Aabb, BodyId, Ray, Shape, Transform, Vec3, geometry, math};

/// A body that moves meets this share of a wheel's radius, and one that does not this share. The wheel rolls over the rest.
const SOLID_SHARES: [f32; 2] = [0.8, 0.5];
/// A normal whose cosine to the axle is above this meets the wheel's side.
const SIDE: f32 = 0.7;
/// The share of an overlap that is undone in one step.
const RECOVERY: f32 = 0.3;

/// An impulse between a wheel and a body, as the chassis gets it.
#[derive(Clone, Copy, Debug)]
struct Knock {
    bodies: [BodyId; 2],
    point: Vec3,
    impulse: Vec3,
}

impl Fleet {
    /// Keeps bodies out of the wheels for `dt` seconds. The fleet must have been taken out of `world`.
    pub fn knock_obstacles(&mut self, world: &mut RigidWorld, dt: f32) {
        for (_, vehicle) in self.vehicles.iter() {
            vehicle.find_obstacles(&world.queries(), dt, &mut self.obstacles);
            for (wheel, body) in self.obstacles.drain(..) {
                let Some(knock) = vehicle.knock(wheel, body, &world.queries(), dt) else { continue };
                for (body, impulse) in knock.bodies.into_iter().zip([knock.impulse, -knock.impulse]) {
                    // An impulse that has overflowed is left out.
                    world.apply_impulse_at(body, impulse, knock.point).ok();
                }
            }
        }
    }

    /// The nearest wheel along a ray, within `reach`.
    pub fn cast_ray(&self, queries: &Queries, ray: &Ray, filter: &Filter<'_>, mut reach: f32) -> Option<BodyPoint> {
        let mut nearest = None;
        for (_, vehicle) in self.vehicles.iter().filter(|_| ray.is_valid()) {
            let Ok(chassis) = &queries.bodies.get(vehicle.def.chassis) else { continue };
            let to_center = chassis.center.as_vec3() - ray.origin;
            let passes = to_center.distance(ray.direction * to_center.dot(ray.direction).clamp(0.0, reach));
            let is_near = passes <= vehicle.reach + chassis.mass.center.length();
            if !is_near || !filter.sees(chassis) || !ray.accepts(chassis.id.into(), chassis.groups) {
                continue;
            }
            for (tread, place) in (0..vehicle.wheels.len()).filter_map(|wheel| tread(vehicle, chassis, wheel, 1.0)) {
                let (origin, direction) = (place.local_point(ray.origin), place.local_vector(ray.direction));
                let Some(hit) = geometry::raycast(&tread, origin, direction, reach) else { continue };
                let (body, point, normal) = (chassis.id, ray.at(hit.distance), place.vector(hit.normal));
                nearest = Some(BodyPoint { body, distance: hit.distance, point, normal, part: ShapePart::Whole });
                reach = hit.distance;
            }
        }
        nearest
    }
}

impl Vehicle {
    /// Appends each wheel, with each body that may meet it in a step of `dt` seconds.
    fn find_obstacles(&self, queries: &Queries, dt: f32, found: &mut Vec<(usize, BodyId)>) {
        let Ok(chassis) = &queries.bodies.get(self.def.chassis) else { return };
        let reach = Vec3::splat(self.reach + chassis.velocity.linear.length() * dt);
        // A fixed wall stops the chassis before a wheel that lies under that.
        let (bounds, left) = (chassis.shape.bounds(), self.def.left());
        let sticks_out = |at: Vec3| (at - bounds.nearest(at)).dot(left).abs() > 1e-3;
        let mut visit = |body: &Body| {
            let meets = body.id != chassis.id && !body.is_sensor && chassis.groups.meets(body.groups);
            if meets && !queries.joints.disables_collision([body.slot(), chassis.slot()]) {
                let wheels = self.def.wheels.iter().enumerate();
                let exposed = wheels.filter(|(_, wheel)| body.is_dynamic() || sticks_out(wheel.position));
                found.extend(exposed.map(|(wheel, _)| (wheel, body.id)));
            }
        };
        let around = Aabb::around(chassis.transform().position, reach);
        match chassis.is_awake {
            true => queries.for_each_near(&around, &mut visit),
            false => queries.for_each_awake_near(&around, &mut visit),
        }
    }

    /// What keeps a body out of a wheel for `dt` seconds, unless the wheel can roll over it.
    fn knock(&self, wheel: usize, body: BodyId, queries: &Queries, dt: f32) -> Option<Knock> {
        let [chassis, body] = &[queries.bodies.get(self.def.chassis).ok()?, queries.bodies.get(body).ok()?];
        let (tread, place) = tread(self, chassis, wheel, SOLID_SHARES[usize::from(!body.is_dynamic())])?;
        let closing_at = |point: Vec3| body.velocity_at(point) - chassis.velocity_at(point);
        let reach = closing_at(place.position).length() * dt;
        let own = &self.def.wheels[wheel];
        if place.position.distance(body.center.as_vec3()) > body.extent.outer_radius + own.radius + own.width + reach {
            return None;
        }
        let BodyPoint { distance, point, normal, .. } =
            queries.buffers.with(|context| query::nearest_on(context, body, &tread, &place, reach))?;
        let is_steep = normal.dot(math::rotate(chassis.rotation, self.def.up)) < LEAST_COSINE;
        let is_in_the_way = is_steep && (body.is_dynamic() || normal.dot(place.vector(Vec3::Y)).abs() > SIDE);
        let excess = closing_at(point).dot(normal) - distance.max(RECOVERY * distance) / dt;
        // What lies deep in a wheel is what it has rolled onto.
        (is_in_the_way && excess > 0.0 && distance > -0.25 * own.width).then(|| {
            let mobility = |body: &Body| {
                let arm = (point.as_dvec3() - body.center).as_vec3();
                body.response(normal, arm.cross(normal)).at_offset(arm).dot(normal)
            };
            let total: f32 = [chassis, body].into_iter().filter(|body| body.is_dynamic()).map(mobility).sum();
            Knock { bodies: [chassis.id, body.id], point, impulse: normal * (excess / total) }
        })
    }
}

impl VehicleDef {
    pub(crate) fn reach(&self) -> f32 {
        let reaches = self.wheels.iter().map(|it| it.position.length() + it.travel + it.radius + it.width);
        reaches.fold(0.0, f32::max)
    }
}

/// A wheel that is still on, with this share of its radius.
fn tread(vehicle: &Vehicle, chassis: &Body, wheel: usize, share: f32) -> Option<(Shape, Transform)> {
    let (own, state) = (&vehicle.def.wheels[wheel], &vehicle.wheels[wheel]);
    state.is_attached.then(|| {
        let middle = chassis.transform().point(own.position + vehicle.def.up * state.compression);
        let place = Transform::new(middle, math::arc(Vec3::Y, vehicle.axle(chassis, wheel)));
        (Shape::cylinder(0.5 * own.width, share * own.radius), place)
    })
}
