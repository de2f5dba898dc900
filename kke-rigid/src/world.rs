//! The world: a pipeline, the arrays that it steps, and one method for each thing that a game does with them.

use crate::body::{Bodies, Body, BodyArrays, BodyColumns, BodyRecord, Slot, TriangleMaterials};
use crate::collide::ShapePart;
use crate::debug::{self, DebugLine, DebugView};
use crate::edit::{bodies, forces, joints};
use crate::events::{RigidEvent, RopeId};
use crate::joint::{JointDef, JointId, JointState, Motor};
use crate::pipeline::Pipeline;
use crate::query::{BodyPoint, Filter, Neighbourhood, Queries, QueryBuffers, ShapeHit};
use crate::ragdoll::Ragdoll;
use crate::rope::{Rope, RopeDef, Ropes};
use crate::scene::Scene;
use crate::settings::RigidSettings;
use crate::sleep::wake;
use crate::stand_in::StandIn;
use crate::step::{SHORTEST_STEP, Stepper};
use crate::vehicle::{Controls, Fleet, Vehicle, VehicleDef, VehicleId};
use kke_core::{
    Aabb, Arena, Blast, BodyDef, BodyId, BodyState, Contact, Error, Groups, LockedAxes, MassProperties, Material,
    Motion, RagdollId, Ray, RayHit, Result, Shape, StateHash, Tie, Touch, Transform, Vec3, Velocity, Wind, check,
    geometry, parallel,
};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Rigid bodies and the joints between them.
///
/// A call that returns an error has changed nothing. A clone continues exactly as the original does.
#[derive(Clone, Debug)]
pub struct RigidWorld {
    pub(crate) pipeline: Pipeline,
    pub(crate) state: BodyColumns,
    pub(crate) ragdolls: Arena<RagdollId, Ragdoll>,
    pub(crate) fleet: Fleet,
    pub(crate) ropes: Ropes,
    /// By the body of each character.
    pub(crate) stand_ins: BTreeMap<BodyId, StandIn>,
    pub(crate) query_buffers: QueryBuffers,
}

impl Default for RigidWorld {
    fn default() -> Self {
        Self::from_parts(Scene::default(), Stepper::default(), BodyColumns::default())
    }
}

impl RigidWorld {
    /// An empty world.
    pub fn new(settings: RigidSettings) -> Result<Self> {
        settings.validate()?;
        Ok(Self::from_parts(Scene { settings, ..Scene::default() }, Stepper::default(), BodyColumns::default()))
    }

    /// The settings in force.
    pub fn settings(&self) -> &RigidSettings {
        &self.pipeline.scene.settings
    }

    /// Replaces the settings. Changing gravity or turning sleep off wakes every body.
    pub fn set_settings(&mut self, settings: RigidSettings) -> Result<()> {
        bodies::set_settings(&mut self.pipeline.scene, settings)
    }

    /// Advances by `dt` seconds, from 0 to 1. A step of zero does nothing.
    ///
    /// Keep `dt` the same from step to step; [`FixedClock`](kke_core::FixedClock) does that for any frame rate.
    pub fn step(&mut self, dt: f32) -> Result<()> {
        check::time_step(dt)?;
        if dt < SHORTEST_STEP {
            return self.pipeline.step(&mut self.state.arrays(), dt);
        }
        if !self.fleet.vehicles.is_empty() {
            self.drive(dt);
        }
        self.ropes.blow(&mut self.pipeline.scene, &self.state.arrays(), dt);
        self.pipeline.step(&mut self.state.arrays(), dt)?;
        if !self.ropes.all.is_empty() {
            self.snap_ropes(dt);
        }
        Ok(())
    }

    /// What happened in the last step, in an order that is the same in every run.
    pub fn events(&self) -> &[RigidEvent] {
        self.pipeline.events()
    }

    /// The last step's contacts that pushed, for pairs in which a body reports contacts.
    pub fn contacts(&self) -> &[Contact] {
        self.pipeline.contacts()
    }

    /// The bodies that the last step moved, those that fell asleep in it included.
    pub fn moved_bodies(&self) -> &[BodyId] {
        self.pipeline.moved_bodies()
    }

    /// Moves everything by `-offset` metres, waking nothing, so that `offset` becomes the origin.
    pub fn shift_origin(&mut self, offset: impl Into<Vec3>) -> Result<()> {
        let offset = offset.into();
        self.edit(|scene, state| bodies::shift_origin(scene, state, offset))?;
        self.pipeline.stepper.report.contacts.iter_mut().for_each(|contact| contact.point -= offset);
        self.fleet.shift_origin(offset);
        self.stand_ins.values_mut().for_each(|stand_in| stand_in.shift_origin(offset));
        Ok(())
    }

    /// A fingerprint of every body's place and motion, for checking that two runs agree.
    pub fn state_hash(&self) -> u64 {
        let mut hash = StateHash::default();
        for body in self.all_bodies().iter() {
            hash.bits(body.id.to_bits());
            hash.body(&body.transform(), &body.velocity);
        }
        hash.finish()
    }
}

/// # Bodies
impl RigidWorld {
    /// Adds a body.
    pub fn add_body(&mut self, def: &BodyDef) -> Result<BodyId> {
        self.reserve_rows(1);
        self.pipeline.add_body(&mut self.state.arrays(), def)
    }

    /// Removes a body and its joints, and wakes what rested on it.
    pub fn remove_body(&mut self, body: BodyId) -> Result<()> {
        self.stand_ins.remove(&body);
        self.edit(|scene, state| bodies::remove(scene, state, body))
    }

    /// Removes all of these bodies or, if any handle is stale, none. A body may be named twice.
    pub fn remove_bodies(&mut self, bodies: &[BodyId]) -> Result<()> {
        self.edit(|scene, state| bodies::remove_all(scene, state, bodies))?;
        bodies.iter().for_each(|body| _ = self.stand_ins.remove(body));
        Ok(())
    }

    /// Whether the handle names a body.
    pub fn contains(&self, body: BodyId) -> bool {
        self.pipeline.scene.bodies.ids.contains(body)
    }

    /// Every body.
    pub fn bodies(&self) -> impl Iterator<Item = BodyId> {
        self.pipeline.scene.bodies.ids.iter().map(|(id, ())| id)
    }

    /// Where a body is and how it moves.
    pub fn state(&self, body: BodyId) -> Result<BodyState> {
        let body = self.body(body)?;
        let state = BodyState::new(body.motion, body.transform()).with_awake(body.is_awake);
        Ok(state.with_velocity(body.velocity).with_velocity_before(body.velocity_before))
    }

    /// Where a body's frame is.
    pub fn transform(&self, body: BodyId) -> Result<Transform> {
        self.body(body).map(|body| body.transform())
    }

    /// Where to draw a body `alpha` of the way through the last step, from 0 to 1: see [`FixedClock::alpha`](kke_core::FixedClock::alpha).
    pub fn interpolated_transform(&self, body: BodyId, alpha: f32) -> Result<Transform> {
        check::fraction("the share of a step", alpha)?;
        self.body(body).map(|body| body.transform_at(alpha))
    }

    /// How a body moves.
    pub fn velocity(&self, body: BodyId) -> Result<Velocity> {
        self.body(body).map(|body| body.velocity)
    }

    /// A box around a body, in world space.
    pub fn bounds(&self, body: BodyId) -> Result<Aabb> {
        self.body(body).map(|body| body.bounds())
    }

    /// A body's mass, in its own frame; zero if its shape has no volume.
    pub fn mass_properties(&self, body: BodyId) -> Result<MassProperties> {
        self.record(body).map(|body| body.mass)
    }

    /// A body's shape.
    pub fn shape(&self, body: BodyId) -> Result<&Shape> {
        self.record(body).map(|body| &body.shape)
    }

    /// What a body is made of.
    pub fn material(&self, body: BodyId) -> Result<Material> {
        self.record(body).map(|body| body.material)
    }

    /// What a body collides with.
    pub fn groups(&self, body: BodyId) -> Result<Groups> {
        self.record(body).map(|body| body.groups)
    }

    /// The game's number for a body.
    pub fn user_data(&self, body: BodyId) -> Result<u64> {
        self.record(body).map(|body| body.user_data)
    }

    /// Replaces the game's number for a body.
    pub fn set_user_data(&mut self, body: BodyId, user_data: u64) -> Result<()> {
        self.pipeline.scene.bodies.get_mut(body).map(|body| body.user_data = user_data)
    }

    /// Moves a body there at once, through anything in the way. To carry and push, see [`move_to`](Self::move_to).
    pub fn set_transform(&mut self, body: BodyId, transform: impl Into<Transform>) -> Result<()> {
        let transform = transform.into();
        transform.validate()?;
        self.edit(|scene, state| bodies::change(scene, state, body, |body| body.set_transform(transform)))
    }

    /// Gives a body another shape and mass. Its frame stays where it is, and so do its joints.
    pub fn set_shape(&mut self, body: BodyId, shape: Shape, mass: MassProperties) -> Result<()> {
        self.edit(|scene, state| bodies::set_shape(scene, state, body, shape, mass))
    }

    /// Changes what moves a body.
    pub fn set_motion(&mut self, body: BodyId, motion: Motion) -> Result<()> {
        self.edit(|scene, state| bodies::set_motion(scene, state, body, motion))
    }

    /// Changes a body's friction and restitution. Its mass stays as it is.
    pub fn set_material(&mut self, body: BodyId, material: Material) -> Result<()> {
        material.validate()?;
        self.edit(|scene, state| bodies::change(scene, state, body, |body| body.material = material))
    }

    /// Gives each triangle of a mesh or a height field the material that its entry of `indices` picks.
    ///
    /// They last until the body's shape is replaced. [`TriMesh::slot`](kke_core::TriMesh::slot) gives a model's own indices.
    pub fn set_triangle_materials(&mut self, body: BodyId, materials: &[Material], indices: &[u32]) -> Result<()> {
        let materials = Arc::new(TriangleMaterials { materials: materials.to_vec(), indices: indices.to_vec() });
        self.edit(|scene, state| {
            bodies::change_finish(scene, state, body, |finish| finish.triangle_materials = Some(materials))
        })
    }

    /// What the part of a body that a query found is made of.
    pub fn material_of_part(&self, body: BodyId, part: ShapePart) -> Result<Material> {
        self.record(body).map(|body| {
            if let ShapePart::Triangle { index, .. } = part { *body.material_of(index) } else { body.material }
        })
    }

    /// What each of a contact's two bodies is made of where they touch.
    pub fn materials_of_contact(&self, contact: &Contact) -> Result<[Material; 2]> {
        let [first, second] = contact.bodies.map(|body| {
            self.record(body).map(|body| contact.triangle.map_or(body.material, |triangle| *body.material_of(triangle)))
        });
        Ok([first?, second?])
    }

    /// What a body is made of at the nearest point to `point`, such as where a character stands.
    pub fn material_at(&self, body: BodyId, point: impl Into<Vec3>) -> Result<Material> {
        let (body, point) = (self.body(body)?, point.into());
        check::point("the point", point)?;
        let nearest = geometry::nearest_surface(&body.shape, body.local_point(point.as_dvec3()), f32::MAX);
        Ok(nearest.map_or(body.material, |nearest| *body.material_of(nearest.part)))
    }

    /// Makes a body a conveyor: its surface drags what touches it along at this velocity, in m/s in the body's frame.
    pub fn set_surface_velocity(&mut self, body: BodyId, velocity: impl Into<Vec3>) -> Result<()> {
        self.edit(|scene, state| bodies::change_finish(scene, state, body, |finish| finish.velocity = velocity.into()))
    }

    /// Makes a body solid only on the side that faces this way in its frame, or with `None` on all sides again.
    ///
    /// Bodies and characters pass through it from any other side. Queries still see all of it.
    pub fn set_one_way(&mut self, body: BodyId, solid_side: Option<Vec3>) -> Result<()> {
        let side = solid_side.map(|side| check::direction("the solid side", side)).transpose()?;
        self.edit(|scene, state| bodies::change_finish(scene, state, body, |finish| finish.one_way = side))
    }

    /// Changes what a body collides with.
    pub fn set_groups(&mut self, body: BodyId, groups: Groups) -> Result<()> {
        self.edit(|scene, state| bodies::change(scene, state, body, |body| body.groups = groups))
    }

    /// Turns the reporting of a body's contacts on or off.
    pub fn set_reports_contacts(&mut self, body: BodyId, reports: bool) -> Result<()> {
        self.edit(|scene, state| bodies::change(scene, state, body, |body| body.reports_contacts = reports))
    }

    /// Changes the axes along or about which a body cannot move.
    pub fn set_locked_axes(&mut self, body: BodyId, locked_axes: LockedAxes) -> Result<()> {
        self.edit(|scene, state| bodies::change(scene, state, body, |body| body.locked_axes = locked_axes))
    }

    /// Changes the factor on a body's gravity.
    pub fn set_gravity_scale(&mut self, body: BodyId, scale: f32) -> Result<()> {
        check::finite("gravity scale", scale)?;
        self.pipeline.scene.bodies.get_mut(body)?.gravity_scale = scale;
        self.wake(body)
    }

    /// Changes the rates at which a body loses speed and spin, in 1/s.
    pub fn set_damping(&mut self, body: BodyId, linear: f32, angular: f32) -> Result<()> {
        check::non_negative("linear damping", linear)?;
        check::non_negative("angular damping", angular)?;
        self.pipeline
            .scene
            .bodies
            .get_mut(body)
            .map(|body| (body.linear_damping, body.angular_damping) = (linear, angular))
    }
}

/// # Forces and velocities
impl RigidWorld {
    /// Replaces the velocity of a dynamic or kinematic body. Others stay at rest.
    pub fn set_velocity(&mut self, body: BodyId, velocity: impl Into<Velocity>) -> Result<()> {
        self.edit(|scene, state| forces::set_velocity(scene, state, body, velocity.into()))
    }

    /// Has a kinematic body reach `target` in the next step, of `dt` seconds, and stop there.
    /// It carries and pushes what is in its way.
    pub fn move_to(&mut self, body: BodyId, target: impl Into<Transform>, dt: f32) -> Result<()> {
        self.edit(|scene, state| forces::move_to(scene, state, body, target.into(), dt))
    }

    /// Gives a body an impulse in N·s through its centre of mass. This and all pushes activate an inactive body.
    pub fn apply_impulse(&mut self, body: BodyId, impulse: impl Into<Vec3>) -> Result<()> {
        self.edit(|scene, state| forces::apply_impulse(scene, state, body, impulse.into(), Vec3::ZERO))
    }

    /// Gives a body an impulse in N·s at a point in world space.
    pub fn apply_impulse_at(&mut self, body: BodyId, impulse: impl Into<Vec3>, point: impl Into<Vec3>) -> Result<()> {
        let (impulse, arm) = (impulse.into(), self.arm(body, point.into())?);
        self.edit(|scene, state| forces::apply_impulse(scene, state, body, impulse, arm.cross(impulse)))
    }

    /// Gives a body an angular impulse in N·m·s.
    pub fn apply_angular_impulse(&mut self, body: BodyId, impulse: impl Into<Vec3>) -> Result<()> {
        self.edit(|scene, state| forces::apply_impulse(scene, state, body, Vec3::ZERO, impulse.into()))
    }

    /// Pushes a body through its centre of mass, in N, throughout the next step.
    pub fn apply_force(&mut self, body: BodyId, force: impl Into<Vec3>) -> Result<()> {
        forces::apply_wrench(&mut self.pipeline.scene, body, force.into(), Vec3::ZERO)
    }

    /// Pushes a body at a point in world space, in N, throughout the next step.
    pub fn apply_force_at(&mut self, body: BodyId, force: impl Into<Vec3>, point: impl Into<Vec3>) -> Result<()> {
        let (force, arm) = (force.into(), self.arm(body, point.into())?);
        forces::apply_wrench(&mut self.pipeline.scene, body, force, arm.cross(force))
    }

    /// Turns a body, in N·m, throughout the next step.
    pub fn apply_torque(&mut self, body: BodyId, torque: impl Into<Vec3>) -> Result<()> {
        forces::apply_wrench(&mut self.pipeline.scene, body, Vec3::ZERO, torque.into())
    }

    /// Pushes the dynamic and inactive bodies whose centres of mass are in reach, and returns how many those were.
    pub fn blast(&mut self, blast: &Blast) -> Result<usize> {
        self.edit(|scene, state| forces::blast(scene, state, blast))
    }
}

/// # Sleep
impl RigidWorld {
    /// Whether a body is dynamic and asleep.
    pub fn is_asleep(&self, body: BodyId) -> Result<bool> {
        self.record(body).map(|body| body.is_asleep())
    }

    /// Wakes a sleeping body, and all that sleep with it.
    pub fn wake(&mut self, body: BodyId) -> Result<()> {
        self.slot(body).map(|slot| wake::body(&mut self.pipeline.scene, slot))
    }

    /// Makes an inactive body dynamic, and wakes any other.
    pub fn activate(&mut self, body: BodyId) -> Result<()> {
        self.slot(body).map(|slot| wake::activate(&mut self.pipeline.scene, slot))
    }

    /// Stops a dynamic body and puts it to sleep, with the dynamic bodies that it touches or is joined to.
    ///
    /// It does nothing if sleep is turned off, for the world or for one of those bodies.
    pub fn put_to_sleep(&mut self, body: BodyId) -> Result<()> {
        let (slot, Pipeline { scene, stepper, .. }) = (self.slot(body)?, &mut self.pipeline);
        stepper.islands.sleep_around(scene, &mut self.state.arrays(), slot);
        Ok(())
    }
}

/// # Joints
impl RigidWorld {
    /// Joins two bodies.
    pub fn add_joint(&mut self, def: &JointDef) -> Result<JointId> {
        self.edit(|scene, state| joints::add(scene, state, def))
    }

    /// Removes a joint.
    pub fn remove_joint(&mut self, joint: JointId) -> Result<()> {
        self.edit(|scene, state| joints::remove(scene, state, joint))
    }

    /// Every joint.
    pub fn joints(&self) -> impl Iterator<Item = JointId> {
        self.pipeline.scene.joints.arena.iter().map(|(id, _)| id)
    }

    /// The joints of one body.
    pub fn joints_of(&self, body: BodyId) -> Result<impl Iterator<Item = JointId>> {
        Ok(self.pipeline.scene.joints.of(self.slot(body)?).map(|(_, id)| id))
    }

    /// A joint's definition, with its frames made local.
    pub fn joint(&self, joint: JointId) -> Result<&JointDef> {
        self.pipeline.scene.joints.arena.get(joint).map(|joint| &joint.def)
    }

    /// How a joint stands, and what it carries.
    pub fn joint_state(&self, joint: JointId) -> Result<JointState> {
        self.pipeline.scene.joints.arena.get(joint).map(|joint| joint.state(&self.all_bodies()))
    }

    /// Redefines a joint, which keeps its handle.
    pub fn set_joint(&mut self, joint: JointId, def: &JointDef) -> Result<()> {
        self.edit(|scene, state| joints::redefine(scene, state, joint, def))
    }

    /// Replaces a joint's motor. Setting the motor that it already has wakes nothing.
    pub fn set_motor(&mut self, joint: JointId, motor: Option<Motor>) -> Result<()> {
        self.edit(|scene, state| joints::set_motor(scene, state, joint, motor))
    }

    /// Hands each joint of `body` to the body that `successor` picks for its anchor, which is given in `body`'s frame.
    /// Every successor has that same frame. A joint that would join a body to itself is removed.
    pub fn move_joints(&mut self, body: BodyId, successor: impl FnMut(Vec3) -> BodyId) -> Result<()> {
        self.edit(|scene, state| joints::transfer(scene, state, body, successor))
    }
}

/// # Queries
impl RigidWorld {
    /// The nearest surface along a ray, from outside or inside. Sensors let it through.
    pub fn raycast(&self, ray: &Ray) -> Option<RayHit> {
        self.raycast_with(ray, &Filter::new())
    }

    /// The nearest surface along a ray, of the bodies that both the ray and the filter accept.
    pub fn raycast_with(&self, ray: &Ray, filter: &Filter<'_>) -> Option<RayHit> {
        let body = self.queries().raycast(ray, filter);
        let wheel =
            self.fleet.cast_ray(&self.queries(), ray, filter, body.map_or(ray.max_distance, |hit| hit.distance));
        wheel.map(|hit| RayHit::new(ray, hit.body.into(), hit.distance, hit.normal)).or(body)
    }

    /// Casts many rays, in parallel, and replaces `hits` by one answer for each.
    pub fn raycast_batch(&self, rays: &[Ray], filter: &Filter<'_>, hits: &mut Vec<Option<RayHit>>) {
        hits.clear();
        hits.resize(rays.len(), None);
        parallel::for_each(hits, 128, |index, hit| *hit = self.raycast_with(&rays[index], filter));
    }

    /// As [`raycast_with`](Self::raycast_with), and also tells which triangle or part was hit.
    pub fn cast_ray(&self, ray: &Ray, filter: &Filter<'_>) -> Option<BodyPoint> {
        let body = self.queries().cast_ray(ray, filter);
        self.fleet.cast_ray(&self.queries(), ray, filter, body.map_or(ray.max_distance, |hit| hit.distance)).or(body)
    }

    /// Appends every surface that a ray crosses, on its way in and on its way out, nearest first.
    pub fn cast_ray_all(&self, ray: &Ray, filter: &Filter<'_>, hits: &mut Vec<BodyPoint>) {
        self.queries().cast_ray_all(ray, filter, hits);
    }

    /// Moves a shape from `start` along `travel`, without turning, to the first body in its way.
    ///
    /// A body that it starts on or in stops it only if the travel leads further in. The shape may not be a half-space,
    /// mesh or height field.
    pub fn cast_shape(
        &self,
        shape: &Shape,
        start: impl Into<Transform>,
        travel: impl Into<Vec3>,
        filter: &Filter<'_>,
    ) -> Result<Option<ShapeHit>> {
        self.queries().cast_shape(shape, start, travel, filter)
    }

    /// As [`cast_shape`](Self::cast_shape), but appends the first touch of every body on the way, nearest first.
    pub fn cast_shape_all(
        &self,
        shape: &Shape,
        start: impl Into<Transform>,
        travel: impl Into<Vec3>,
        filter: &Filter<'_>,
        hits: &mut Vec<ShapeHit>,
    ) -> Result<()> {
        self.queries().cast_shape_all(shape, start.into(), travel.into(), filter, hits)
    }

    /// The nearest point of any body's surface, if one is within `max_distance` metres, which may be infinite.
    pub fn closest_point(
        &self,
        point: impl Into<Vec3>,
        max_distance: f32,
        filter: &Filter<'_>,
    ) -> Result<Option<BodyPoint>> {
        self.queries().closest_point(point.into(), max_distance, filter)
    }

    /// The point of any body that is nearest to a placed shape, if one is within `max_distance` metres of it.
    ///
    /// The shape may not be a half-space, mesh or height field.
    pub fn closest_to_shape(
        &self,
        shape: &Shape,
        place: impl Into<Transform>,
        max_distance: f32,
        filter: &Filter<'_>,
    ) -> Result<Option<BodyPoint>> {
        self.queries().closest_to_shape(shape, place.into(), max_distance, filter)
    }

    /// Appends the bodies that a placed shape overlaps. The shape may not be a half-space, mesh or height field.
    pub fn overlaps(
        &self,
        shape: &Shape,
        place: impl Into<Transform>,
        filter: &Filter<'_>,
        found: &mut Vec<BodyId>,
    ) -> Result<()> {
        self.queries().overlaps(shape, place, filter, found)
    }

    /// Appends the bodies whose bounds touch `bounds`.
    pub fn bodies_in(&self, bounds: &Aabb, filter: &Filter<'_>, found: &mut Vec<BodyId>) {
        self.queries().bodies_in(bounds, filter, found);
    }

    /// Appends the points at which a body touches others, or nearly does, whether it is awake or asleep.
    pub fn touches(&self, body: BodyId, found: &mut Vec<Touch>) -> Result<()> {
        self.queries().touches(body, found)
    }

    /// Appends lines that show the world as the solver sees it.
    pub fn debug_lines(&self, view: &DebugView, lines: &mut Vec<DebugLine>) {
        debug::draw(&self.pipeline.scene, self.all_bodies(), view, lines);
    }

    /// The body of each of a ragdoll's parts.
    pub fn ragdoll_bodies(&self, ragdoll: RagdollId) -> Result<&[BodyId]> {
        self.ragdolls.get(ragdoll).map(|ragdoll| &ragdoll.bodies[..])
    }

    /// The first internal rule that does not hold. It takes quadratic time.
    #[doc(hidden)]
    pub fn audit(&self) -> Result<(), &'static str> {
        crate::audit::check(&self.pipeline.scene, self.all_bodies())
    }
}

/// # Vehicles
impl RigidWorld {
    /// Puts wheels on a dynamic body. The springs are set so that it stands as it is now, with the mass that it has now.
    pub fn add_vehicle(&mut self, def: &VehicleDef) -> Result<VehicleId> {
        def.validate()?;
        let chassis = self.record(def.chassis)?;
        if !chassis.is_dynamic() {
            return Err(Error::Invalid { what: "the chassis", reason: "it must be dynamic" });
        }
        let vehicle = Vehicle::new(def.clone(), &chassis.mass, &chassis.shape.bounds());
        self.wake(def.chassis).map(|()| self.fleet.vehicles.insert(vehicle))
    }

    /// Takes the wheels away, and leaves the chassis. Removing the chassis removes its vehicle too, in the next step.
    pub fn remove_vehicle(&mut self, vehicle: VehicleId) -> Result<()> {
        let chassis = self.fleet.vehicles.remove(vehicle)?.def.chassis;
        if self.contains(chassis) { self.wake(chassis) } else { Ok(()) }
    }

    /// Every vehicle.
    pub fn vehicles(&self) -> impl Iterator<Item = VehicleId> {
        self.fleet.vehicles.iter().map(|(id, _)| id)
    }

    /// A vehicle, with its wheels, its gear and its speed.
    pub fn vehicle(&self, vehicle: VehicleId) -> Result<&Vehicle> {
        self.fleet.vehicles.get(vehicle)
    }

    /// Sets what a vehicle's driver does, from the next step on.
    pub fn set_controls(&mut self, vehicle: VehicleId, controls: Controls) -> Result<()> {
        let Vehicle { def, controls: old, .. } = self.fleet.vehicles.get_mut(vehicle)?;
        controls.validate(def.engine.gears.len())?;
        let (chassis, has_changed) = (def.chassis, std::mem::replace(old, controls) != controls);
        if has_changed && self.contains(chassis) { self.wake(chassis) } else { Ok(()) }
    }

    /// Takes a wheel off a vehicle, and returns the body that it becomes.
    pub fn detach_wheel(&mut self, vehicle: VehicleId, wheel: usize) -> Result<BodyId> {
        let mut fleet = std::mem::take(&mut self.fleet);
        let def = fleet.detach(vehicle, wheel, &self.queries());
        self.fleet = fleet;
        let body = self.add_body(&def?)?;
        self.pipeline.scene.events.push(RigidEvent::WheelCameOff { vehicle, wheel: wheel as u32, body });
        self.wake(self.fleet.vehicles[vehicle].def.chassis).map(|()| body)
    }

    fn drive(&mut self, dt: f32) {
        let mut fleet = std::mem::take(&mut self.fleet);
        fleet.knock_obstacles(self, dt);
        fleet.solve(&self.queries(), self.settings(), self.pipeline.stepper.steps, dt);
        fleet.push(&mut self.pipeline.scene);
        self.fleet = fleet;
        for (vehicle, wheel) in std::mem::take(&mut self.fleet.failed_wheels) {
            // A wheel that is past the limits of the world is simply gone.
            self.detach_wheel(vehicle, wheel).ok();
        }
    }
}

/// # Ropes
impl RigidWorld {
    /// Adds a rope, with its ties.
    pub fn add_rope(&mut self, def: &RopeDef) -> Result<RopeId> {
        def.validate()?;
        self.reserve_rows(def.link_count() + 1);
        let rope = self.edit(|scene, state| Rope::add(scene, state, def))?;
        Ok(self.ropes.all.insert(rope))
    }

    /// Removes a rope with all its strands, and lets go of what it held.
    pub fn remove_rope(&mut self, rope: RopeId) -> Result<()> {
        self.ropes.all.remove(rope)?.remove(&mut self.pipeline.scene, &mut self.state.arrays())
    }

    /// Every rope.
    pub fn ropes(&self) -> impl Iterator<Item = RopeId> {
        self.ropes.all.iter().map(|(id, _)| id)
    }

    /// A rope, with its links.
    pub fn rope(&self, rope: RopeId) -> Result<&Rope> {
        self.ropes.all.get(rope)
    }

    /// The rope that a body is a link of, if it is one.
    pub fn rope_of(&self, body: BodyId) -> Option<RopeId> {
        self.ropes.all.iter().find(|(_, rope)| rope.links.contains(&body)).map(|(id, _)| id)
    }

    /// Replaces `segments` by the two ends of each link, in order. Where one does not start at the end of the one before,
    /// the rope has parted.
    pub fn rope_segments(&self, rope: RopeId, segments: &mut Vec<[Vec3; 2]>) -> Result<()> {
        let rope = self.rope(rope)?;
        segments.clear();
        rope.segments(&self.pipeline.scene, &self.all_bodies(), segments);
        Ok(())
    }

    /// The most that any part of a rope bore in the last step, in N.
    pub fn rope_tension(&self, rope: RopeId) -> Result<f32> {
        Ok(self.rope(rope)?.tautest(&self.pipeline.scene).map_or(0.0, |(_, tension)| tension))
    }

    /// Ties a rope where it is now. Remove the joint to untie it.
    pub fn tie_rope(&mut self, rope: RopeId, tie: &Tie) -> Result<JointId> {
        self.reserve_rows(1);
        self.ropes.all.get_mut(rope)?.tie(&mut self.pipeline.scene, &mut self.state.arrays(), tie)
    }

    /// Cuts the ropes of these groups wherever `crossing` gives a share of the way along a line, at the nearest end of a link.
    /// Returns how many ropes it parted.
    pub fn cut_ropes(&mut self, groups: Groups, crossing: impl Fn([Vec3; 2]) -> Option<f32>) -> usize {
        self.ropes.cut(&mut self.pipeline.scene, &mut self.state.arrays(), groups, &crossing)
    }

    /// Sets the wind that blows on ropes. A change wakes them.
    pub fn set_wind(&mut self, wind: Wind) -> Result<()> {
        wind.validate()?;
        if std::mem::replace(&mut self.ropes.wind, wind) != wind {
            let links = Vec::from_iter(self.ropes.all.iter().flat_map(|(_, rope)| &rope.links).copied());
            links.into_iter().for_each(|link| _ = self.wake(link));
        }
        Ok(())
    }

    fn snap_ropes(&mut self, dt: f32) {
        let mut ropes = std::mem::take(&mut self.ropes);
        for snap in ropes.find_snaps(&self.pipeline.scene, &self.queries(), dt) {
            self.edit(|scene, state| ropes.snap(scene, state, snap));
        }
        self.ropes = ropes;
    }
}

impl RigidWorld {
    pub(crate) fn from_parts(scene: Scene, stepper: Stepper, state: BodyColumns) -> Self {
        Self {
            pipeline: Pipeline { scene, stepper, last_seen: None },
            state,
            ragdolls: Arena::default(),
            fleet: Fleet::default(),
            ropes: Ropes::default(),
            stand_ins: BTreeMap::new(),
            query_buffers: QueryBuffers::default(),
        }
    }

    #[inline]
    pub(crate) fn all_bodies(&self) -> Bodies<'_> {
        Bodies::of_columns(&self.pipeline.scene.bodies, &self.state)
    }

    #[inline]
    pub(crate) fn body(&self, id: BodyId) -> Result<Body<'_>> {
        self.all_bodies().get(id)
    }

    #[inline]
    pub(crate) fn queries(&self) -> Queries<'_> {
        let Scene { broad, joints, .. } = &self.pipeline.scene;
        Queries { bodies: self.all_bodies(), broad, joints, buffers: &self.query_buffers, near: Neighbourhood::NONE }
    }

    #[inline]
    pub(crate) fn edit<T>(&mut self, edit: impl FnOnce(&mut Scene, &mut BodyArrays<'_>) -> T) -> T {
        edit(&mut self.pipeline.scene, &mut self.state.arrays())
    }

    /// Makes sure that the arrays have rows for this many more bodies.
    pub(crate) fn reserve_rows(&mut self, bodies: usize) {
        self.state.grow_to(self.pipeline.scene.bodies.ids.len() + bodies);
    }

    /// From a body's centre of mass to a point in world space.
    pub(crate) fn arm(&self, body: BodyId, point: Vec3) -> Result<Vec3> {
        check::point("the point", point)?;
        self.body(body).map(|body| (point.as_dvec3() - body.center).as_vec3())
    }

    fn record(&self, id: BodyId) -> Result<&BodyRecord> {
        self.pipeline.scene.bodies.get(id)
    }

    fn slot(&self, id: BodyId) -> Result<Slot> {
        self.pipeline.scene.bodies.slot(id)
    }
}
