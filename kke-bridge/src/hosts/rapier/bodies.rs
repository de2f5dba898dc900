//! Adding, reading and changing bodies.

use super::from_rapier::{self, is_awake};
use super::handles::{Found, Subject};
use super::host::{Extras, RapierHost};
use super::{callbacks, contacts, joint_models, shapes, to_rapier, tree};
use kke_core::{
    Aabb, BodyDef, BodyId, BodyState, Contact, Error, Groups, JointLoad, JointModel, MassProperties, Material, Motion,
    Result, RigidHost, Shape, ShapePart, Touch, Transform, Vec3, Velocity, check,
};
use rapier3d::prelude::{self as rapier, Pose};
use std::collections::BTreeSet;

impl RigidHost for RapierHost {
    fn gravity(&self) -> Vec3 {
        self.world.gravity
    }

    fn set_gravity(&mut self, gravity: Vec3) -> Result<()> {
        check::vector("gravity", gravity)?;
        self.edit().gravity = gravity;
        self.world.bodies.iter_mut().for_each(|(_, body)| body.wake_up(true));
        Ok(())
    }

    fn step_count(&self) -> Option<u64> {
        Some(self.steps)
    }

    fn add_body(&mut self, def: &BodyDef) -> Result<BodyId> {
        def.validate()?;
        let shape = to_rapier::shape(&def.shape)?;
        tree::list_all(self);
        self.are_all_watched &= !def.reports_contacts;
        let id = Self::body_id(self.edit().insert(to_rapier::body(def), to_rapier::collider(def, shape.clone())).0);
        *self.extras.entry(id) = Extras {
            material: Some(def.material),
            reports_contacts: def.reports_contacts,
            inactive: def.motion == Motion::Inactive,
            added_by_kke: true,
            is_watched: false,
            is_hooked: to_rapier::needs_hook(&def.material),
        };
        self.shapes.remember(id, shape, def.shape.clone());
        tree::refresh_bounds(self, id).map(|()| id)
    }

    fn remove_body(&mut self, body: BodyId) -> Result<()> {
        wake_with_neighbours(self, body)?;
        match Subject::of(body) {
            Subject::Body(handle) => drop(self.world.remove_body(handle)),
            Subject::LoneCollider(handle) => drop(self.world.remove_collider(handle)),
        }
        self.shapes.forget(body);
        Ok(())
    }

    fn state(&self, id: BodyId) -> Result<BodyState> {
        let body = match self.find(id)? {
            Found::Body(body) => body,
            Found::LoneCollider(_, lone) => {
                return Ok(BodyState::new(Motion::Static, from_rapier::transform(lone.position())));
            }
        };
        let motion = match body.body_type() {
            rapier::RigidBodyType::Fixed if self.extras.get_or_default(id).inactive => Motion::Inactive,
            rapier::RigidBodyType::Fixed => Motion::Static,
            kinematic if kinematic.is_kinematic() => Motion::Kinematic,
            _ => Motion::Dynamic,
        };
        Ok(BodyState::new(motion, from_rapier::transform(body.position()))
            .with_velocity(from_rapier::velocity(body))
            .with_velocity_before(self.velocities_before.get_or_default(id))
            .with_awake(is_awake(body)))
    }

    fn mass_properties(&self, body: BodyId) -> Result<MassProperties> {
        Ok(match self.find(body)? {
            Found::Body(body) => from_rapier::mass(&body.mass_properties().local_mprops),
            Found::LoneCollider(..) => MassProperties::ZERO,
        })
    }

    fn shape(&self, body: BodyId) -> Result<Option<Shape>> {
        let is_dynamic = self.state(body)?.motion == Motion::Dynamic;
        Ok(self.shapes.whole(body, self.obstacles_of(body)?, is_dynamic))
    }

    fn shape_bounds(&self, body: BodyId) -> Result<Option<Aabb>> {
        if self.shape_part(body, &[]).is_some() {
            return Ok(shapes::bounds(self.obstacles_of(body)?));
        }
        Ok(self.shape(body)?.map(|shape| shape.bounds()))
    }

    fn shape_part(&self, body: BodyId, regions: &[Aabb]) -> Option<ShapePart> {
        let to_body = self.state(body).ok().filter(|state| state.motion != Motion::Dynamic)?.transform.inverse();
        self.shapes.part(body, self.obstacles_of(body).ok()?, regions.iter().map(|region| region.transformed(&to_body)))
    }

    fn gravity_scale(&self, body: BodyId) -> Result<f32> {
        Ok(if let Found::Body(body) = self.find(body)? { body.gravity_scale() } else { 1.0 })
    }

    fn joint_models(&self, body: BodyId, found: &mut Vec<JointModel>) {
        if let Some(handle) = Self::body_handle(body).filter(|_| self.find(body).is_ok()) {
            joint_models::list(&self.world, handle, found);
        }
    }

    fn joint_loads(&self, found: &mut Vec<JointLoad>) {
        joint_models::loads(&self.world, found);
    }

    fn material(&self, body: BodyId) -> Result<Material> {
        let collider = self.solids_of(body)?.next();
        Ok(self.extras.get_or_default(body).material.unwrap_or_else(|| {
            let usual = BodyDef::new(Shape::sphere(1.0)).material;
            collider.map_or(usual, |(_, collider)| {
                let density = Some(collider.density()).filter(|&density| check::positive("density", density).is_ok());
                usual
                    .with_density(density.unwrap_or(usual.density))
                    .with_friction(collider.friction().max(0.0))
                    .with_restitution(collider.restitution().clamp(0.0, 1.0))
            })
        }))
    }

    fn groups(&self, body: BodyId) -> Result<Groups> {
        let each = self.obstacles_of(body)?.map(from_rapier::groups);
        Ok(each.fold(Groups::NONE, |a, b| Groups { member: a.member | b.member, accepts: a.accepts | b.accepts }))
    }

    fn set_shape(&mut self, body: BodyId, shape: Shape, mass: MassProperties) -> Result<()> {
        BodyDef::new(shape.clone()).with_motion(self.state(body)?.motion).with_mass_properties(mass).validate()?;
        let converted = to_rapier::shape(&shape)?;
        let solids: Vec<_> = self.solids_of(body)?.map(|(handle, _)| handle).collect();
        let (&kept, others) =
            solids.split_first().ok_or(Error::Empty { what: "the body's list of solid colliders" })?;
        wake_with_neighbours(self, body)?;
        let world = self.edit();
        others.iter().for_each(|&other| drop(world.remove_collider(other)));
        let collider = &mut world.colliders[kept];
        collider.set_shape(converted.clone());
        collider.set_position_wrt_parent(Pose::IDENTITY);
        collider.set_mass_properties(to_rapier::mass(&mass));
        if let Some(handle) = collider.parent() {
            world.bodies[handle].set_additional_mass(0.0, false);
            world.bodies[handle].recompute_mass_properties_from_colliders(&world.colliders);
        }
        self.shapes.remember(body, converted, shape);
        tree::refresh_bounds(self, body)
    }

    fn set_motion(&mut self, body: BodyId, motion: Motion) -> Result<()> {
        if self.state(body)?.motion == motion {
            return Ok(());
        }
        if matches!(motion, Motion::Dynamic | Motion::Inactive) {
            self.mass_properties(body)?.validate()?;
        }
        self.edit_body(body)?.set_body_type(to_rapier::body_type(motion), true);
        self.extras.entry(body).inactive = motion == Motion::Inactive;
        wake_with_neighbours(self, body)?;
        renew_colliders(self, body)
    }

    fn set_transform(&mut self, body: BodyId, transform: Transform) -> Result<()> {
        transform.validate()?;
        match self.find(body)? {
            Found::Body(_) => self.edit_body(body)?.set_position(to_rapier::pose(transform), true),
            Found::LoneCollider(handle, _) => self.world.colliders[handle].set_position(to_rapier::pose(transform)),
        }
        wake_with_neighbours(self, body)?;
        tree::refresh_bounds(self, body)
    }

    fn set_velocity(&mut self, body: BodyId, velocity: Velocity) -> Result<()> {
        velocity.validate()?;
        if matches!(self.state(body)?.motion, Motion::Dynamic | Motion::Kinematic) {
            to_rapier::set_velocity(self.edit_body(body)?, velocity);
        }
        Ok(())
    }

    fn contacts(&self, found: &mut Vec<Contact>) {
        found.extend(self.contacts.iter().filter(|contact| contact.bodies.iter().all(|&body| self.find(body).is_ok())));
    }

    fn moved_bodies(&self, found: &mut Vec<BodyId>) {
        found.extend(self.moved.iter().filter(|&&body| self.find(body).is_ok()));
    }

    fn put_to_sleep(&mut self, body: BodyId) -> Result<()> {
        self.find(body)?;
        let (mut pending, mut group) = (vec![body], BTreeSet::new());
        while let Some(id) = pending.pop() {
            let Ok(Found::Body(member)) = self.find(id) else { continue };
            if member.is_dynamic() && is_awake(member) && group.insert(id) {
                // This is how Rapier says that a body cannot sleep.
                if member.activation().normalized_linear_threshold < 0.0 {
                    return Ok(());
                }
                pending.extend(neighbours(self, id)?);
            }
        }
        group.into_iter().try_for_each(|id| self.edit_body(id).map(rapier::RigidBody::sleep))
    }

    fn awake_bodies(&self, found: &mut Vec<BodyId>) {
        let is_awake = |&handle: &rapier::RigidBodyHandle| self.world.bodies.get(handle).is_some_and(is_awake);
        if self.edited {
            found.extend(self.world.bodies.iter().map(|(handle, _)| handle).filter(is_awake).map(Self::body_id));
        } else {
            found.extend(self.world.islands.active_bodies().filter(is_awake).map(Self::body_id));
        }
    }

    fn touches(&self, body: BodyId, found: &mut Vec<Touch>) {
        for pair in contacts::pairs_of(self, body) {
            let bodies = [pair.collider1, pair.collider2].map(|collider| self.collider_id(collider));
            let other = bodies[usize::from(bodies[0] == body)];
            for data in pair.solver_manifolds().iter().map(|manifold| &manifold.data) {
                found.extend(data.solver_contacts.iter().map(|anchors| {
                    let (first, second) = data.solver_contact_world_points(anchors, &self.world.bodies);
                    let (point, normal) = if bodies[0] == body { (first, -data.normal) } else { (second, data.normal) };
                    Touch::new(other, point, normal, (second - first).dot(data.normal))
                }));
            }
        }
    }

    fn stiffen(&mut self, body: BodyId, mass: f32) -> bool {
        self.stiffened.extend(Self::body_handle(body).filter(|_| mass.is_finite()).map(|handle| (handle, mass)));
        true
    }

    fn apply_wrench(&mut self, body: BodyId, force: Vec3, torque: Vec3, dt: f32) -> Result<()> {
        check::vector("force", force)?;
        check::vector("torque", torque)?;
        check::time_step(dt)?;
        let state = self.state(body)?;
        if let Some(handle) = Self::body_handle(body).filter(|_| state.motion == Motion::Dynamic) {
            // Waking a body that is awake would restart its wait for sleep.
            if !state.awake {
                self.edit_body(body)?;
            }
            self.wrenches.push((handle, [force, torque]));
        }
        Ok(())
    }

    fn set_groups(&mut self, body: BodyId, groups: Groups) -> Result<()> {
        wake_with_neighbours(self, body)?;
        for collider in self.colliders_of(body)? {
            self.world.colliders[collider].set_collision_groups(to_rapier::groups(groups));
        }
        Ok(())
    }

    /// Multibody joints stay where they are: Rapier cannot move a link.
    fn move_joints(&mut self, body: BodyId, heir: &mut dyn FnMut(Vec3) -> BodyId) -> Result<()> {
        self.find(body)?;
        let Some(old) = Self::body_handle(body) else { return Ok(()) };
        let mut moves = Vec::new();
        for (first, second, handle, joint) in self.world.impulse_joints_with(old) {
            let anchor = if first == old { joint.data.local_anchor1() } else { joint.data.local_anchor2() };
            let new = heir(anchor);
            self.find(new)?;
            let new = Self::body_handle(new).unwrap_or(old);
            moves.push((handle, [first, second].map(|end| if end == old { new } else { end })));
        }
        for (joint, [first, second]) in moves.into_iter().filter(|(_, [first, second])| first != second) {
            self.edit().impulse_joints.set_bodies(joint, first, second, true);
        }
        Ok(())
    }

    fn shift_origin(&mut self, offset: Vec3) -> Result<()> {
        check::point("the offset", offset)?;
        if self.world.soft_bodies().next().is_some() {
            return Err(Error::Invalid { what: "the world", reason: "Rapier's own soft bodies cannot be shifted" });
        }
        let shifted = |pose: &Pose| Pose::from_parts(pose.translation - offset, pose.rotation);
        let world = self.edit();
        let mut sleepers = Vec::new();
        for (handle, body) in world.bodies.iter_mut() {
            let target = shifted(body.next_position());
            body.set_position(shifted(body.position()), false);
            if body.is_kinematic() && target != *body.position() {
                body.set_next_kinematic_position(target);
            }
            sleepers.extend(body.is_sleeping().then_some(handle));
        }
        world.colliders.iter_mut().for_each(|(_, collider)| collider.set_position(shifted(collider.position())));
        // Rapier wakes whatever was moved when it takes the changes in, so let it do that now and undo the waking.
        _ = callbacks::run(self, rapier::PhysicsWorld::detect_collisions);
        sleepers.into_iter().for_each(|handle| self.world.bodies[handle].sleep());
        self.world.ccd_solver.invalidate_fixed_targets_cache();
        self.contacts.iter_mut().for_each(|contact| contact.point -= offset);
        Ok(())
    }
}

/// Drops the contacts of one of kke's own bodies. Rapier 0.36 goes on solving those of a body that has turned fixed.
fn renew_colliders(host: &mut RapierHost, body: BodyId) -> Result<()> {
    let Some(parent) = RapierHost::body_handle(body).filter(|_| host.extras.get_or_default(body).added_by_kke) else {
        return Ok(());
    };
    for handle in host.colliders_of(body)? {
        let world = host.edit();
        if let Some(collider) = world.remove_collider(handle) {
            world.insert_collider(collider, Some(parent));
        }
    }
    tree::refresh_bounds(host, body)
}

/// What a body touches or is joined to.
fn neighbours(host: &RapierHost, body: BodyId) -> Result<Vec<BodyId>> {
    host.find(body)?;
    let touched = contacts::pairs_of(host, body).flat_map(|pair| [pair.collider1, pair.collider2]);
    let joints = RapierHost::body_handle(body).into_iter().flat_map(|handle| host.world.impulse_joints_with(handle));
    let joined = joints.flat_map(|(first, second, ..)| [first, second]).map(RapierHost::body_id);
    Ok(touched.map(|collider| host.collider_id(collider)).chain(joined).filter(|&other| other != body).collect())
}

/// Rapier would wake them too, but only in its next step.
fn wake_with_neighbours(host: &mut RapierHost, body: BodyId) -> Result<()> {
    for handle in neighbours(host, body)?.into_iter().chain([body]).filter_map(RapierHost::body_handle) {
        host.edit().wake_up(handle, true);
    }
    Ok(())
}
