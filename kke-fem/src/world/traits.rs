//! The traits that every world has. Queries see the bodies only: shapes are their own engine's to answer for.

use super::edits;
use super::facade::SoftWorld;
use super::pairs::{Pair, PairType};
use super::ragdoll::Ragdoll;
use crate::body::SHORTEST_STEP;
use crate::solver::{Conditions, HasConstraint};
use kke_core::{
    Aabb, AnyBody, Blast, Limit, PhysicsWorld, RagdollDef, RagdollId, RagdollPhysics, Ray, RayHit, Result, Stats,
    Transform, Vec3, check, parallel,
};

impl PhysicsWorld for SoftWorld {
    fn step(&mut self, dt: f32) -> Result<()> {
        check::time_step(dt)?;
        let Self { settings, scene, pipeline, .. } = self;
        if dt >= SHORTEST_STEP {
            let grain = Conditions::new(dt, settings.gravity, settings.simd, scene.bodies.awake()).grain;
            parallel::with_helper(scene.bodies.awake_count >= 2 * grain, || pipeline.step(scene, settings, dt));
        }
        Ok(())
    }

    fn raycast(&self, ray: &Ray) -> Option<RayHit> {
        ray.is_valid().then(|| self.scene.bodies.raycast(ray))?
    }

    fn blast(&mut self, blast: &Blast) -> Result<usize> {
        blast.validate()?;
        let mut pushed = 0;
        for id in self.scene.bodies.overlapping(&Aabb::around(blast.center, Vec3::splat(blast.radius))) {
            pushed += usize::from(blast.groups.meets(self.body(id)?.groups) && self.blast_body(id, blast)?);
        }
        Ok(pushed)
    }

    fn query_bounds(&self, bounds: &Aabb, found: &mut Vec<AnyBody>) {
        found.extend(self.scene.bodies.overlapping(bounds).into_iter().map(AnyBody::Soft));
    }

    fn stats(&self) -> Stats {
        let (mut stats, bodies) = (Stats::default(), &self.scene.bodies);
        (stats.bodies, stats.awake_bodies) = (bodies.entries.len(), bodies.awake_count);
        let touches = |pair: &&Pair| pair.key.pair_type == PairType::Contact && pair.constraint().impulse != Vec3::ZERO;
        stats.contacts = self.scene.pairs.iter().filter(touches).count();
        let cracks_wait = bodies.awake().iter().any(|entry| entry.crack.is_some());
        stats.limits_reached.extend(cracks_wait.then_some(Limit::CracksPerStep));
        stats.phases.extend(self.pipeline.timer.phases());
        stats
    }

    fn set_timings(&mut self, enabled: bool) {
        self.pipeline.timer.set_enabled(enabled);
    }
}

impl RagdollPhysics for SoftWorld {
    fn ragdoll_rank(&self) -> u32 {
        50
    }

    fn add_ragdoll(&mut self, def: &RagdollDef, parts: &[Transform], velocity: Vec3) -> Result<RagdollId> {
        Ok(self.ragdolls.insert(Ragdoll::new(&mut self.scene, def, parts, velocity)?))
    }

    fn remove_ragdoll(&mut self, ragdoll: RagdollId) -> Result<()> {
        for body in self.ragdolls.remove(ragdoll)?.bodies {
            // A part may have been removed by hand already.
            _ = edits::remove_body(&mut self.scene, body);
        }
        Ok(())
    }

    fn ragdoll_parts(&self, ragdoll: RagdollId, parts: &mut Vec<Transform>) -> Result<()> {
        let (ragdoll, bodies) = (self.ragdolls.get(ragdoll)?, &self.scene.bodies);
        ragdoll.check_whole(bodies)?;
        parts.clear();
        parts.extend(ragdoll.bodies.iter().map(|&id| bodies[id].body.transform()));
        Ok(())
    }

    fn set_ragdoll_parts(&mut self, ragdoll: RagdollId, parts: &[Transform]) -> Result<()> {
        self.ragdolls.get(ragdoll)?.set_pose(&mut self.scene, parts)
    }

    fn push_ragdoll(&mut self, ragdoll: RagdollId, part: usize, impulse: Vec3, point: Vec3) -> Result<()> {
        let bodies = self.ragdoll_bodies(ragdoll)?;
        check::index("ragdoll part", part, bodies.len())?;
        self.apply_impulse_at(bodies[part], impulse, point)
    }

    fn drive_ragdoll(&mut self, ragdoll: RagdollId, targets: &[Transform], strength: f32) -> Result<()> {
        self.ragdolls.get(ragdoll)?.drive(&mut self.scene, targets, strength)
    }

    fn is_ragdoll_asleep(&self, ragdoll: RagdollId) -> Result<bool> {
        self.ragdoll_bodies(ragdoll)?.iter().try_fold(true, |all, &id| Ok(all & self.is_asleep(id)?))
    }
}
