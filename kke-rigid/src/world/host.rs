//! The world behind kke-core's traits.

use super::RigidWorld;
use crate::manifold::NONE;
use kke_core::{
    Aabb, AnyBody, Blast, BodyDef, BodyId, BodyState, Contact, Groups, Limit, MassProperties, Material, Motion,
    PhysicsWorld, Ray, RayHit, Result, RigidHost, Shape, Stats, Touch, Transform, Vec3, Velocity,
};

impl PhysicsWorld for RigidWorld {
    fn step(&mut self, dt: f32) -> Result<()> {
        self.step(dt)
    }

    fn raycast(&self, ray: &Ray) -> Option<RayHit> {
        self.raycast(ray)
    }

    fn blast(&mut self, blast: &Blast) -> Result<usize> {
        self.blast(blast)
    }

    fn query_bounds(&self, bounds: &Aabb, found: &mut Vec<AnyBody>) {
        self.for_each_near(bounds, |body| {
            found.extend(body.bounds().overlaps(bounds).then_some(AnyBody::Rigid(body.id)))
        });
    }

    fn stats(&self) -> Stats {
        let mut stats = Stats::default();
        stats.bodies = self.ids.len();
        stats.awake_bodies = self.broad.trees()[1].len();
        stats.contacts =
            self.pairs.active.iter().filter(|pair| pair.manifold != NONE).count() + self.pairs.parked_count();
        stats.limits_reached.extend(self.was_too_fast.then_some(Limit::MaxSpeed));
        stats.limits_reached.extend(self.was_not_finite.then_some(Limit::Overflow));
        stats.phases.extend(self.timer.phases());
        stats
    }

    fn set_timings(&mut self, enabled: bool) {
        self.timer.set_enabled(enabled);
    }
}

impl RigidHost for RigidWorld {
    fn gravity(&self) -> Vec3 {
        self.settings.gravity
    }

    fn add_body(&mut self, def: &BodyDef) -> Result<BodyId> {
        self.add_body(def)
    }

    fn remove_body(&mut self, body: BodyId) -> Result<()> {
        self.remove_body(body)
    }

    fn state(&self, body: BodyId) -> Result<BodyState> {
        self.state(body)
    }

    fn mass_properties(&self, body: BodyId) -> Result<MassProperties> {
        self.mass_properties(body)
    }

    fn shape(&self, body: BodyId) -> Result<Option<Shape>> {
        self.body(body).map(|body| (!body.is_sensor).then(|| body.shape.clone()))
    }

    fn material(&self, body: BodyId) -> Result<Material> {
        self.material(body)
    }

    fn groups(&self, body: BodyId) -> Result<Groups> {
        self.groups(body)
    }

    fn set_shape(&mut self, body: BodyId, shape: Shape, mass: MassProperties) -> Result<()> {
        self.set_shape(body, shape, mass)
    }

    fn set_motion(&mut self, body: BodyId, motion: Motion) -> Result<()> {
        self.set_motion(body, motion)
    }

    fn set_transform(&mut self, body: BodyId, transform: Transform) -> Result<()> {
        self.set_transform(body, transform)
    }

    fn set_velocity(&mut self, body: BodyId, velocity: Velocity) -> Result<()> {
        self.set_velocity(body, velocity)
    }

    fn contacts(&self, found: &mut Vec<Contact>) {
        found.extend_from_slice(&self.contacts);
    }

    fn moved_bodies(&self, found: &mut Vec<BodyId>) {
        found.extend_from_slice(&self.moved);
    }

    fn awake_bodies(&self, found: &mut Vec<BodyId>) {
        let first = found.len();
        found.extend(
            self.awake.iter().map(|&slot| &self.bodies[slot as usize]).filter(|body| body.is_awake).map(|body| body.id),
        );
        if self.awake_has_changed {
            let mut listed = found.split_off(first);
            listed.sort_unstable();
            listed.dedup();
            found.append(&mut listed);
        }
    }

    fn touches(&self, body: BodyId, found: &mut Vec<Touch>) {
        // A stale handle touches nothing.
        self.touches(body, found).unwrap_or_default();
    }

    fn apply_wrench(&mut self, body: BodyId, force: Vec3, torque: Vec3, _dt: f32) -> Result<()> {
        self.press(body, force, torque)
    }

    fn set_groups(&mut self, body: BodyId, groups: Groups) -> Result<()> {
        self.set_groups(body, groups)
    }

    fn put_to_sleep(&mut self, body: BodyId) -> Result<()> {
        self.put_to_sleep(body)
    }

    fn move_joints(&mut self, body: BodyId, heir: &mut dyn FnMut(Vec3) -> BodyId) -> Result<()> {
        self.move_joints(body, heir)
    }

    fn shift_origin(&mut self, offset: Vec3) -> Result<()> {
        self.shift_origin(offset)
    }
}
