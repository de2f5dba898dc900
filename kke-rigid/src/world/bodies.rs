//! Adding, reading, changing and removing bodies.

use super::RigidWorld;
use crate::body::{Body, Slot};
use crate::broad;
use crate::pairs::Drift;
use kke_core::{
    Aabb, BodyDef, BodyId, BodyState, Groups, LockedAxes, MassProperties, Material, Motion, Result, Shape, Transform,
    Velocity, check,
};

impl RigidWorld {
    /// Adds a body.
    pub fn add_body(&mut self, def: &BodyDef) -> Result<BodyId> {
        def.shape.validate()?;
        check_fit(def.motion, &def.shape, &def.mass_properties())?;
        def.validate()?;
        let id = self.ids.insert(());
        let (slot, body) = (id.index() as Slot, Body::new(id, def));
        match self.bodies.get_mut(id.index()) {
            Some(removed) => *removed = body,
            None => self.bodies.push(body),
        }
        self.pairs.add_body(id);
        let sleeps = def.asleep && def.can_sleep && self.settings.sleep;
        if def.motion == Motion::Dynamic && !sleeps || def.motion == Motion::Kinematic {
            self.bodies[id.index()].set_velocity(def.velocity, self.settings.max_speed);
            self.start(slot);
        }
        self.broad.reset(&mut self.bodies[id.index()], self.planned_dt);
        self.pairs.drifts[id.index()] = Drift::ahead_of(&self.bodies[id.index()]);
        if def.motion == Motion::Static {
            self.wake_within(&self.bodies[id.index()].bounds());
        }
        Ok(id)
    }

    /// Removes a body and its joints, and wakes what rested on it.
    pub fn remove_body(&mut self, body: BodyId) -> Result<()> {
        let slot = self.slot(body)?;
        while let Some((_, joint)) = { self.joints.of(slot).next() } {
            self.detach_joint(joint);
        }
        self.disturb(slot);
        self.stop(slot);
        self.broad.remove(slot);
        // What is left holds no shared shape, and is passed over by every loop.
        let removed = &mut self.bodies[slot as usize];
        (removed.shape, removed.motion) = (Shape::sphere(0.0), Motion::Static);
        self.ids.remove(body)
    }

    /// Removes all of these bodies or, if any handle is stale, none. A body may be named twice.
    pub fn remove_bodies(&mut self, bodies: &[BodyId]) -> Result<()> {
        bodies.iter().try_for_each(|&body| self.slot(body).map(drop))?;
        bodies.iter().try_for_each(|&body| if self.contains(body) { self.remove_body(body) } else { Ok(()) })
    }

    /// Whether the handle names a body.
    pub fn contains(&self, body: BodyId) -> bool {
        self.ids.contains(body)
    }

    /// Every body.
    pub fn bodies(&self) -> impl Iterator<Item = BodyId> {
        self.ids.iter().map(|(id, ())| id)
    }

    /// Where a body is and how it moves.
    pub fn state(&self, body: BodyId) -> Result<BodyState> {
        let body = self.body(body)?;
        let state = BodyState::new(body.motion, body.transform()).with_awake(body.is_awake);
        Ok(state.with_velocity(body.velocity).with_velocity_before(body.velocity_before))
    }

    /// Where a body's frame is.
    pub fn transform(&self, body: BodyId) -> Result<Transform> {
        self.body(body).map(Body::transform)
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
        self.body(body).map(Body::bounds)
    }

    /// A body's mass, in its own frame; zero if its shape has no volume.
    pub fn mass_properties(&self, body: BodyId) -> Result<MassProperties> {
        self.body(body).map(|body| body.mass)
    }

    /// A body's shape.
    pub fn shape(&self, body: BodyId) -> Result<&Shape> {
        self.body(body).map(|body| &body.shape)
    }

    /// What a body is made of.
    pub fn material(&self, body: BodyId) -> Result<Material> {
        self.body(body).map(|body| body.material)
    }

    /// What a body collides with.
    pub fn groups(&self, body: BodyId) -> Result<Groups> {
        self.body(body).map(|body| body.groups)
    }

    /// The game's number for a body.
    pub fn user_data(&self, body: BodyId) -> Result<u64> {
        self.body(body).map(|body| body.user_data)
    }

    /// Replaces the game's number for a body.
    pub fn set_user_data(&mut self, body: BodyId, user_data: u64) -> Result<()> {
        self.body_mut(body).map(|body| body.user_data = user_data)
    }

    /// Moves a body there at once, through anything in the way. To carry and push, see [`move_to`](Self::move_to).
    pub fn set_transform(&mut self, body: BodyId, transform: impl Into<Transform>) -> Result<()> {
        let transform = transform.into();
        transform.validate()?;
        self.change(body, |body| body.set_transform(transform))
    }

    /// Gives a body another shape and mass. Its frame stays where it is, and so do its joints.
    pub fn set_shape(&mut self, body: BodyId, shape: Shape, mass: MassProperties) -> Result<()> {
        shape.validate()?;
        check_fit(self.body(body)?.motion, &shape, &mass)?;
        self.change(body, |body| body.set_shape(shape, mass))
    }

    /// Changes what moves a body.
    pub fn set_motion(&mut self, body: BodyId, motion: Motion) -> Result<()> {
        let (slot, old) = (self.slot(body)?, self.body(body)?);
        check_fit(motion, &old.shape, &old.mass)?;
        self.disturb(slot);
        self.bodies[slot as usize].motion = motion;
        self.bodies[slot as usize].stops_after_step = false;
        if matches!(motion, Motion::Dynamic | Motion::Kinematic) {
            self.start(slot)
        } else {
            self.stop(slot)
        }
        self.enter_afresh(slot);
        Ok(())
    }

    /// Changes a body's friction and restitution. Its mass stays as it is.
    pub fn set_material(&mut self, body: BodyId, material: Material) -> Result<()> {
        material.validate()?;
        self.change(body, |body| body.material = material)
    }

    /// Changes what a body collides with.
    pub fn set_groups(&mut self, body: BodyId, groups: Groups) -> Result<()> {
        self.change(body, |body| body.groups = groups)
    }

    /// Turns the reporting of a body's contacts on or off.
    pub fn set_reports_contacts(&mut self, body: BodyId, reports: bool) -> Result<()> {
        self.change(body, |body| body.reports_contacts = reports)
    }

    /// Changes the axes along or about which a body cannot move.
    pub fn set_locked_axes(&mut self, body: BodyId, locked_axes: LockedAxes) -> Result<()> {
        self.change(body, |body| body.locked_axes = locked_axes)
    }

    /// Changes the factor on a body's gravity.
    pub fn set_gravity_scale(&mut self, body: BodyId, scale: f32) -> Result<()> {
        check::finite("gravity scale", scale)?;
        self.body_mut(body)?.gravity_scale = scale;
        self.wake(body)
    }

    /// Changes the rates at which a body loses speed and spin, in 1/s.
    pub fn set_damping(&mut self, body: BodyId, linear: f32, angular: f32) -> Result<()> {
        check::non_negative("linear damping", linear)?;
        check::non_negative("angular damping", angular)?;
        self.body_mut(body).map(|body| (body.linear_damping, body.angular_damping) = (linear, angular))
    }

    /// Makes a change after which the body's contacts must be found again.
    pub(super) fn change(&mut self, body: BodyId, edit: impl FnOnce(&mut Body)) -> Result<()> {
        let slot = self.slot(body)?;
        self.disturb(slot);
        edit(&mut self.bodies[slot as usize]);
        self.enter_afresh(slot);
        Ok(())
    }

    /// Wakes a body that is about to change, and whatever may rest on it or hang from it.
    fn disturb(&mut self, slot: Slot) {
        if !self.bodies[slot as usize].is_dynamic() {
            self.wake_within(&self.broad.proxies[slot as usize].bounds.clone());
            self.wake_joined(slot);
        }
        self.pairs.unpark(slot, true);
        self.wake_slot(slot);
    }

    fn enter_afresh(&mut self, slot: Slot) {
        let (body, before) = (&mut self.bodies[slot as usize], self.broad.proxies[slot as usize].bounds);
        body.set_velocity(body.velocity, self.settings.max_speed);
        body.ballast = 1.0;
        self.broad.reset(body, self.planned_dt);
        self.pairs.drifts[slot as usize] = Drift::ahead_of(body);
        let after = self.broad.proxies[slot as usize].bounds;
        if !body.is_awake && !before.contains(&after) {
            self.wake_within(&after);
        }
    }

    /// Makes room for where an awake body's velocity will take it.
    pub(super) fn plan_ahead(&mut self, slot: Slot) {
        let (body, drift) = (&mut self.bodies[slot as usize], &mut self.pairs.drifts[slot as usize]);
        *drift = Drift { shift: drift.shift, turn: drift.turn, ..Drift::ahead_of(body) };
        if let Some(bounds) = broad::refreshed_bounds(body, &self.broad.proxies[slot as usize].bounds, self.planned_dt)
        {
            self.broad.move_one(slot, &bounds);
        }
    }
}

/// Refuses a body that is to yield to forces but cannot.
fn check_fit(motion: Motion, shape: &Shape, mass: &MassProperties) -> Result<()> {
    if !matches!(motion, Motion::Dynamic | Motion::Inactive) {
        return Ok(());
    }
    if matches!(shape, Shape::HalfSpace { .. } | Shape::Surface(_)) {
        return Err(kke_core::Error::Invalid {
            what: "the shape",
            reason: "a half-space, mesh or height field cannot be dynamic",
        });
    }
    mass.validate()
}
