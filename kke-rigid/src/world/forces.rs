//! Setting bodies in motion.

use super::RigidWorld;
use crate::body::Slot;
use kke_core::{Aabb, Blast, BodyId, Error, Motion, Result, Transform, Vec3, Velocity, check, math};

impl RigidWorld {
    /// Replaces the velocity of a dynamic or kinematic body. Others stay at rest.
    pub fn set_velocity(&mut self, body: BodyId, velocity: impl Into<Velocity>) -> Result<()> {
        let (slot, velocity) = (self.slot(body)?, velocity.into());
        velocity.validate()?;
        self.launch(slot, velocity);
        Ok(())
    }

    /// Has a kinematic body reach `target` in the next step, of `dt` seconds, and stop there.
    /// It carries and pushes what is in its way.
    pub fn move_to(&mut self, body: BodyId, target: impl Into<Transform>, dt: f32) -> Result<()> {
        let (slot, moved, target) = (self.slot(body)?, self.body(body)?, target.into());
        target.validate()?;
        check::positive("time step", dt)?;
        if moved.motion != Motion::Kinematic {
            return Err(Error::Invalid { what: "the body", reason: "only a kinematic one can be moved to a target" });
        }
        let rotation = math::normalize(target.rotation);
        let center = target.position.as_dvec3() + math::rotate(rotation, moved.mass.center).as_dvec3();
        let turn = math::log(math::compose(rotation, math::conjugate(moved.rotation)));
        // What is left of a target already reached is rounding, which would keep the body's load awake.
        let beyond_rounding = |motion: Vec3| if motion.length_squared() < 1e-12 { Vec3::ZERO } else { motion / dt };
        self.set_velocity(
            body,
            Velocity::new(beyond_rounding((center - moved.center).as_vec3()), beyond_rounding(turn)),
        )?;
        self.bodies[slot as usize].stops_after_step = self.bodies[slot as usize].is_awake;
        Ok(())
    }

    /// Gives a body an impulse in N·s through its centre of mass. This and all pushes activate an inactive body.
    pub fn apply_impulse(&mut self, body: BodyId, impulse: impl Into<Vec3>) -> Result<()> {
        self.kick(body, impulse.into(), Vec3::ZERO)
    }

    /// Gives a body an impulse in N·s at a point in world space.
    pub fn apply_impulse_at(&mut self, body: BodyId, impulse: impl Into<Vec3>, point: impl Into<Vec3>) -> Result<()> {
        let impulse = impulse.into();
        self.kick(body, impulse, self.arm(body, point.into())?.cross(impulse))
    }

    /// Gives a body an angular impulse in N·m·s.
    pub fn apply_angular_impulse(&mut self, body: BodyId, impulse: impl Into<Vec3>) -> Result<()> {
        self.kick(body, Vec3::ZERO, impulse.into())
    }

    /// Pushes a body through its centre of mass, in N, throughout the next step.
    pub fn apply_force(&mut self, body: BodyId, force: impl Into<Vec3>) -> Result<()> {
        self.press(body, force.into(), Vec3::ZERO)
    }

    /// Pushes a body at a point in world space, in N, throughout the next step.
    pub fn apply_force_at(&mut self, body: BodyId, force: impl Into<Vec3>, point: impl Into<Vec3>) -> Result<()> {
        let force = force.into();
        self.press(body, force, self.arm(body, point.into())?.cross(force))
    }

    /// Turns a body, in N·m, throughout the next step.
    pub fn apply_torque(&mut self, body: BodyId, torque: impl Into<Vec3>) -> Result<()> {
        self.press(body, Vec3::ZERO, torque.into())
    }

    /// Pushes the dynamic and inactive bodies whose centres of mass are in reach, and returns how many those were.
    pub fn blast(&mut self, blast: &Blast) -> Result<usize> {
        blast.validate()?;
        let mut kicks = Vec::new();
        self.for_each_near(&Aabb::around(blast.center, Vec3::splat(blast.radius)), |body| {
            if body.yields() && blast.groups.meets(body.groups) {
                kicks.extend(
                    blast
                        .kick(body.center.as_vec3(), self.settings.gravity)
                        .map(|kick| (body.id.index() as Slot, kick)),
                );
            }
        });
        for &(slot, kick) in &kicks {
            self.add_velocity(slot, kick.into());
        }
        Ok(kicks.len())
    }

    /// A steady load, which unlike a push lets the body fall asleep.
    pub(crate) fn weigh_on(&mut self, body: BodyId, force: Vec3, point: Vec3) -> Result<()> {
        let still_for = self.body(body).map(|body| if body.is_awake { body.still_for } else { 0.0 })?;
        self.apply_force_at(body, force, point)?;
        self.bodies[body.index()].still_for = still_for;
        Ok(())
    }

    fn arm(&self, body: BodyId, point: Vec3) -> Result<Vec3> {
        check::point("the point", point)?;
        self.body(body).map(|body| (point.as_dvec3() - body.center).as_vec3())
    }

    fn kick(&mut self, id: BodyId, impulse: Vec3, angular_impulse: Vec3) -> Result<()> {
        let body = self.body(id)?;
        check::vector("impulse", impulse)?;
        check::vector("angular impulse", angular_impulse)?;
        if body.yields() {
            let change = body.response(impulse, angular_impulse);
            change.validate()?;
            self.add_velocity(id.index() as Slot, change);
        }
        Ok(())
    }

    pub(super) fn press(&mut self, id: BodyId, force: Vec3, torque: Vec3) -> Result<()> {
        let body = self.body(id)?;
        let (force, torque) = (body.force + force, body.torque + torque);
        check::vector("force", force)?;
        check::vector("torque", torque)?;
        if body.yields() {
            self.activate_slot(id.index() as Slot);
            (self.bodies[id.index()].force, self.bodies[id.index()].torque) = (force, torque);
        }
        Ok(())
    }

    fn add_velocity(&mut self, slot: Slot, change: Velocity) {
        self.activate_slot(slot);
        let now = self.bodies[slot as usize].velocity;
        self.launch(slot, Velocity::new(now.linear + change.linear, now.angular + change.angular));
    }

    fn launch(&mut self, slot: Slot, velocity: Velocity) {
        if velocity != Velocity::ZERO || self.bodies[slot as usize].is_dynamic() {
            self.wake_slot(slot);
        }
        let body = &mut self.bodies[slot as usize];
        if body.is_awake {
            body.set_velocity(velocity, self.settings.max_speed);
            body.stops_after_step = false;
            self.ballast.shed_if_fast(body);
            self.plan_ahead(slot);
        }
    }
}
