//! The world behind kke-core's traits.

use crate::edit::forces;
use crate::joint;
use crate::manifold::NONE;
use crate::pipeline::Pipeline;
use crate::ragdoll::Ragdoll;
use crate::scene::Scene;
use crate::world::RigidWorld;
use kke_core::{
    Aabb, AnyBody, Blast, BodyDef, BodyId, BodyState, CharacterModel, CharacterMotion, Contact, Groups, JointModel,
    Limit, MassProperties, Material, Motion, PhysicsWorld, RagdollDef, RagdollId, RagdollPhysics, Ray, RayHit, Result,
    RigidHost, Shape, SoftFace, SoftFooting, Stats, Touch, Transform, Vec3, Velocity, WheelModel, Wind, check,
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
        self.queries().for_each_near(bounds, |body| {
            found.extend(body.bounds().overlaps(bounds).then_some(AnyBody::Rigid(body.id)))
        });
    }

    fn stats(&self) -> Stats {
        let (mut stats, Pipeline { scene, stepper, .. }) = (Stats::default(), &self.pipeline);
        stats.bodies = scene.bodies.ids.len();
        stats.awake_bodies = scene.broad.trees()[1].len();
        stats.contacts =
            scene.pairs.active.iter().filter(|pair| pair.manifold != NONE).count() + scene.pairs.sleeping_count();
        stats.limits_reached.extend(stepper.report.was_too_fast.then_some(Limit::MaxSpeed));
        stats.limits_reached.extend(stepper.report.was_not_finite.then_some(Limit::Overflow));
        stats.phases.extend(stepper.timer.phases());
        stats
    }

    fn set_timings(&mut self, enabled: bool) {
        self.pipeline.stepper.timer.set_enabled(enabled);
    }
}

impl RigidHost for RigidWorld {
    fn gravity(&self) -> Vec3 {
        self.settings().gravity
    }

    fn set_gravity(&mut self, gravity: Vec3) -> Result<()> {
        self.set_settings(self.settings().with_gravity(gravity))
    }

    fn joint_loads(&self, found: &mut Vec<kke_core::JointLoad>) {
        let scene = &self.pipeline.scene;
        let reported =
            scene.joints.awake().filter(|(_, slots)| slots.iter().any(|&slot| scene.bodies[slot].reports_contacts));
        found.extend(reported.filter_map(|(id, _)| {
            let (bodies, state) = (scene.joints.arena[id].def.bodies, self.joint_state(id).ok()?);
            Some(kke_core::JointLoad::new(bodies, state.frames.map(|frame| frame.position), state.force, state.torque))
        }));
        self.fleet.loads(&self.queries(), found);
    }

    fn step_count(&self) -> Option<u64> {
        Some(self.pipeline.stepper.steps)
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
        found.extend_from_slice(self.contacts());
    }

    fn moved_bodies(&self, found: &mut Vec<BodyId>) {
        found.extend_from_slice(self.moved_bodies());
    }

    fn awake_bodies(&self, found: &mut Vec<BodyId>) {
        let (first, Scene { bodies, awake, .. }) = (found.len(), &self.pipeline.scene);
        found.extend(awake.slots.iter().map(|&slot| &bodies[slot]).filter(|body| body.is_awake).map(|body| body.id));
        if awake.has_changed {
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

    fn touches_between(&self, body: BodyId, other: BodyId, found: &mut Vec<Touch>) {
        self.queries().touches_between(body, other, found).unwrap_or_default();
    }

    fn joint_models(&self, body: BodyId, found: &mut Vec<JointModel>) {
        let (Ok(own), joints) = (self.body(body), &self.pipeline.scene.joints) else { return };
        for joint in joints.of(body.index() as _).map(|(_, id)| &joints.arena[id]) {
            found.push(joint::model(&joint.def, joint.state(&self.all_bodies()).frames));
        }
        let center = self.mass_properties(body).map_or(Vec3::ZERO, |mass| mass.center);
        found.extend(JointModel::of_locked_axes(body, own.transform().point(center), own.locked_axes));
    }

    fn gravity_scale(&self, body: BodyId) -> Result<f32> {
        self.body(body).map(|body| body.gravity_scale)
    }

    fn apply_wrench(&mut self, body: BodyId, force: Vec3, torque: Vec3, _dt: f32) -> Result<()> {
        forces::apply_weight(&mut self.pipeline.scene, body, force, torque)
    }

    fn stiffen(&mut self, body: BodyId, mass: f32) -> bool {
        self.pipeline.scene.mass_scaling.requests.extend(mass.is_finite().then_some((body, mass)));
        true
    }

    fn set_groups(&mut self, body: BodyId, groups: Groups) -> Result<()> {
        self.set_groups(body, groups)
    }

    fn put_to_sleep(&mut self, body: BodyId) -> Result<()> {
        self.put_to_sleep(body)
    }

    fn move_joints(&mut self, body: BodyId, successor: &mut dyn FnMut(Vec3) -> BodyId) -> Result<()> {
        self.move_joints(body, successor)
    }

    fn set_wind(&mut self, wind: Wind) -> Result<()> {
        self.set_wind(wind)
    }

    fn cut_ropes(&mut self, groups: Groups, crossing: &dyn Fn([Vec3; 2]) -> Option<f32>) -> usize {
        self.cut_ropes(groups, crossing)
    }

    fn characters(&self, found: &mut Vec<CharacterModel>) {
        found.extend(self.stand_ins.values().map(|stand_in| stand_in.model.clone()));
    }

    fn inform_character(&mut self, body: BodyId, motion: CharacterMotion, faces: &[SoftFace]) {
        if let Some(stand_in) = self.stand_ins.get_mut(&body) {
            stand_in.motion = motion;
            faces.clone_into(&mut stand_in.faces);
        }
    }

    fn wheels(&self, found: &mut Vec<WheelModel>) {
        self.fleet.models(&self.all_bodies(), self.settings().gravity, found);
    }

    fn inform_wheel(&mut self, key: (u64, u32), footing: SoftFooting) {
        self.fleet.inform(key, footing);
    }

    fn shift_origin(&mut self, offset: Vec3) -> Result<()> {
        self.shift_origin(offset)
    }
}

impl RagdollPhysics for RigidWorld {
    fn ragdoll_rank(&self) -> u32 {
        100
    }

    fn add_ragdoll(&mut self, def: &RagdollDef, parts: &[Transform], velocity: Vec3) -> Result<RagdollId> {
        self.reserve_rows(parts.len());
        let ragdoll = self.edit(|scene, state| Ragdoll::add(scene, state, def, parts, velocity))?;
        Ok(self.ragdolls.insert(ragdoll))
    }

    fn remove_ragdoll(&mut self, ragdoll: RagdollId) -> Result<()> {
        self.ragdolls.remove(ragdoll)?.remove(&mut self.pipeline.scene, &mut self.state.arrays())
    }

    fn ragdoll_parts(&self, ragdoll: RagdollId, parts: &mut Vec<Transform>) -> Result<()> {
        self.ragdolls.get(ragdoll)?.read_parts(self.all_bodies(), parts)
    }

    fn set_ragdoll_parts(&mut self, ragdoll: RagdollId, parts: &[Transform]) -> Result<()> {
        self.ragdolls.get(ragdoll)?.set_parts(&mut self.pipeline.scene, &mut self.state.arrays(), parts)
    }

    fn push_ragdoll(&mut self, ragdoll: RagdollId, part: usize, impulse: Vec3, point: Vec3) -> Result<()> {
        let bodies = self.ragdoll_bodies(ragdoll)?;
        check::index("ragdoll part", part, bodies.len())?;
        self.apply_impulse_at(bodies[part], impulse, point)
    }

    fn drive_ragdoll(&mut self, ragdoll: RagdollId, targets: &[Transform], strength: f32) -> Result<()> {
        self.ragdolls.get(ragdoll)?.drive(&mut self.pipeline.scene, &mut self.state.arrays(), targets, strength)
    }

    fn is_ragdoll_asleep(&self, ragdoll: RagdollId) -> Result<bool> {
        Ok(self.ragdoll_bodies(ragdoll)?.iter().filter_map(|&body| self.body(body).ok()).all(|body| !body.is_awake))
    }
}
