//! Rigid bodies, and the calls that also take a deformable.

use super::World;
use crate::boundary::{Code, Error, Fields, Flat, Read, Result, Type, Value};
use crate::values::{Place, Poses, groups_over, material_over};
use kke::core::{AnyBody, BodyDef, BodyId, LockedAxes, Material, Motion, Shape, Vec3, Velocity, check};

words!(Motion: Dynamic, Kinematic, Static, Inactive);

impl Read for BodyDef {
    fn read(value: Value) -> Result<Self> {
        let mut fields = Fields::of(value)?;
        let mut def = match fields.required("shape")? {
            shape @ (Shape::HalfSpace { .. } | Shape::Surface(_)) => Self::fixed(shape),
            shape => Self::new(shape),
        };
        (def.transform, def.velocity) = (fields.transform()?, fields.velocity()?);
        options!(fields => def: motion, material, groups, reports_contacts, sensor, linear_damping, angular_damping);
        options!(fields => def: rolling_resistance, gravity_scale, locked_axes, can_sleep, asleep, user_data);
        fields.with("mass", |mass| {
            let is_number = mass.kind() != Type::OBJECT;
            def.mass = if is_number { def.clone().with_mass(mass.read()?).mass } else { mass.read()? };
            Ok(())
        })?;
        fields.finish(def)
    }
}

impl Read for LockedAxes {
    fn read(value: Value) -> Result<Self> {
        let (mut fields, mut axes) = (Fields::of(value)?, Self::NONE);
        options!(fields => axes: translation, rotation);
        fields.finish(axes)
    }
}

impl World {
    /// Leaves out the bodies that are gone.
    fn poses_of(&self, bodies: &[BodyId], alpha: f32) -> Result<Poses> {
        check::fraction("alpha", alpha)?;
        let (host, mut poses) = (self.host(), Poses::with_capacity(bodies.len()));
        for &body in bodies {
            // At 1 they are the very bits of `transform`, with no blend to round them.
            if let Ok(pose) = if alpha == 1.0 { host.transform(body) } else { host.interpolated_transform(body, alpha) }
            {
                poses.push(body, pose);
            }
        }
        Ok(poses)
    }

    fn center_of(&self, body: AnyBody) -> Result<Vec3> {
        Ok(self.transform(body)?.point(self.mass_properties(body)?.center))
    }

    fn remove(&mut self, body: AnyBody) -> Result<()> {
        if let Some(soft) = body.soft() {
            self.remove_soft_body(soft)?;
        } else if let Some(cloth) = body.cloth() {
            self.remove_cloth(cloth)?;
        } else if let Some(rigid) = body.rigid() {
            self.remove_body(rigid)?;
            self.characters.remove(&rigid);
        }
        Ok(())
    }
}

calls!(
    fn add_body(world: &mut World, def: BodyDef) {
        world.add_body(&def)?
    }

    fn remove_body(world: &mut World, body: AnyBody) {
        world.remove(body)?
    }

    fn bodies(world: &mut World) {
        Vec::from_iter(world.bodies())
    }

    fn poses(world: &mut World, bodies: Option<Vec<BodyId>>, alpha: f32) {
        bodies.iter().flatten().try_for_each(|&body| world.host().transform(body).map(drop))?;
        world.poses_of(&bodies.unwrap_or_else(|| world.bodies().collect()), alpha)?
    }

    fn moved_poses(world: &mut World, alpha: f32) {
        world.poses_of(world.moved_bodies(), alpha)?
    }

    fn transform(world: &mut World, body: AnyBody) {
        world.transform(body)?
    }

    fn set_transform(world: &mut World, body: AnyBody, transform: Place) {
        if body.rigid().is_some_and(|body| world.characters.contains_key(&body)) {
            return Err(Error::new(Code::Value, &"it is a character's, which teleportCharacter moves").within("body"));
        }
        let transform = transform.or(world.transform(body)?);
        world.set_transform(body, transform)?
    }

    fn move_to(world: &mut World, body: BodyId, target: Place, dt: f32) {
        let target = target.or(world.transform(body)?);
        world.move_to(body, target, dt)?
    }

    fn velocity(world: &mut World, body: AnyBody) {
        world.velocity(body)?
    }

    fn set_velocity(world: &mut World, body: AnyBody, linear: Option<Vec3>, angular: Option<Vec3>) {
        let now = world.velocity(body)?;
        world.set_velocity(body, Velocity::new(linear.unwrap_or(now.linear), angular.unwrap_or(now.angular)))?
    }

    fn apply_impulse(world: &mut World, body: AnyBody, impulse: Vec3, point: Option<Vec3>) {
        match (body, point) {
            (AnyBody::Rigid(body), None) => world.apply_impulse(body, impulse)?,
            _ => {
                let point = point.map_or_else(|| world.center_of(body), Ok)?;
                world.apply_impulse_at(body, impulse, point)?;
            }
        }
    }

    fn apply_force(world: &mut World, body: AnyBody, force: Vec3, point: Option<Vec3>) {
        match (body, point) {
            (AnyBody::Rigid(body), None) => world.apply_force(body, force)?,
            _ => {
                let point = point.map_or_else(|| world.center_of(body), Ok)?;
                world.apply_force_at(body, force, point)?;
            }
        }
    }

    fn apply_angular_impulse(world: &mut World, body: BodyId, impulse: Vec3) {
        world.apply_angular_impulse(body, impulse)?
    }

    fn apply_torque(world: &mut World, body: BodyId, torque: Vec3) {
        world.apply_torque(body, torque)?
    }

    fn bounds(world: &mut World, body: AnyBody) {
        world.bounds(body)?
    }

    fn mass_properties(world: &mut World, body: AnyBody) {
        world.mass_properties(body)?
    }

    fn material(world: &mut World, body: AnyBody, point: Option<Vec3>) {
        match body.rigid().zip(point) {
            Some((body, point)) => world.material_at(body, point)?,
            None => world.material(body)?,
        }
    }

    fn set_material(world: &mut World, body: BodyId, material: Value) {
        let material = material_over(world.material(body)?, material).map_err(|error| error.within("material"))?;
        world.set_material(body, material)?
    }

    fn set_triangle_materials(world: &mut World, body: BodyId, materials: Vec<Material>, indices: Flat<Vec<u32>>) {
        world.set_triangle_materials(body, &materials, &indices.0)?
    }

    fn motion(world: &mut World, body: BodyId) {
        world.state(body)?.motion
    }

    fn set_motion(world: &mut World, body: BodyId, motion: Motion) {
        world.set_motion(body, motion)?
    }

    fn set_shape(world: &mut World, body: BodyId, shape: Shape, mass: Option<f32>) {
        let def = BodyDef::new(shape).with_material(world.material(body)?);
        let def = if let Some(mass) = mass { def.with_mass(mass) } else { def };
        world.set_shape(body, def.shape.clone(), def.mass_properties())?
    }

    fn groups(world: &mut World, body: AnyBody) {
        world.groups(body)?
    }

    fn set_groups(world: &mut World, body: AnyBody, groups: Value) {
        let groups = groups_over(world.groups(body)?, groups).map_err(|error| error.within("groups"))?;
        world.set_groups(body, groups)?
    }

    fn user_data(world: &mut World, body: AnyBody) {
        world.user_data(body)?
    }

    fn set_user_data(world: &mut World, body: BodyId, user_data: u64) {
        world.set_user_data(body, user_data)?
    }

    fn set_reports_contacts(world: &mut World, body: BodyId, reports: bool) {
        world.set_reports_contacts(body, reports)?
    }

    fn set_locked_axes(world: &mut World, body: BodyId, locked_axes: LockedAxes) {
        world.set_locked_axes(body, locked_axes)?
    }

    fn set_gravity_scale(world: &mut World, body: BodyId, scale: f32) {
        world.set_gravity_scale(body, scale)?
    }

    fn set_damping(world: &mut World, body: BodyId, linear: f32, angular: f32) {
        world.set_damping(body, linear, angular)?
    }

    fn set_surface_velocity(world: &mut World, body: BodyId, velocity: Vec3) {
        world.set_surface_velocity(body, velocity)?
    }

    fn set_one_way(world: &mut World, body: BodyId, solid_side: Option<Vec3>) {
        world.set_one_way(body, solid_side)?
    }

    fn is_asleep(world: &mut World, body: AnyBody) {
        world.is_asleep(body)?
    }

    fn wake(world: &mut World, body: AnyBody) {
        match body {
            AnyBody::Rigid(body) => world.activate(body)?,
            _ => world.wake(body)?,
        }
    }

    fn put_to_sleep(world: &mut World, body: BodyId) {
        world.put_to_sleep(body)?
    }
);
