//! The questions that every world answers. They see the bodies only: shapes are their own engine's to answer for.

use super::SoftWorld;
use kke_core::{Aabb, AnyBody, Blast, Limit, PhysicsWorld, Ray, RayHit, Result, SoftBodyId, Stats, Vec3, check};

impl SoftWorld {
    /// The bodies whose bounds touch `bounds`, in the order of their handles.
    fn bodies_in(&self, bounds: &Aabb) -> smallvec::SmallVec<[SoftBodyId; 16]> {
        let mut found = smallvec::SmallVec::new();
        self.body_tree.overlapping(bounds, |item| {
            found.extend(
                self.slots.handle_at(item as usize).filter(|&id| self.entry(id).body.bounds().overlaps(bounds)),
            );
        });
        found.sort_unstable();
        found
    }
}

impl PhysicsWorld for SoftWorld {
    fn step(&mut self, dt: f32) -> Result<()> {
        check::time_step(dt)?;
        if dt >= crate::body::SHORTEST_STEP {
            // Entering the pool once keeps each phase from having to wake it.
            kke_core::parallel::join(self.awake >= 2 * self.grain(), || self.advance(dt), || {});
        }
        Ok(())
    }

    fn raycast(&self, ray: &Ray) -> Option<RayHit> {
        if !ray.is_valid() {
            return None;
        }
        let mut nearest = None;
        self.body_tree.sweep(&Aabb::new(ray.origin, ray.origin), ray.direction, ray.max_distance, |item, reach| {
            let Some(id) = self.slots.handle_at(item as usize) else { return reach };
            let body = &self.entry(id).body;
            let hit = ray.accepts(AnyBody::Soft(id), body.groups).then(|| body.raycast(ray, reach)).flatten();
            nearest = hit.map(|(distance, normal)| RayHit::new(ray, AnyBody::Soft(id), distance, normal)).or(nearest);
            hit.map_or(reach, |(distance, _)| distance)
        });
        nearest
    }

    fn blast(&mut self, blast: &Blast) -> Result<usize> {
        blast.validate()?;
        let mut pushed = 0;
        for id in self.bodies_in(&Aabb::around(blast.center, Vec3::splat(blast.radius))) {
            pushed += usize::from(blast.groups.meets(self.entry(id).body.groups) && self.blast_body(id, blast)?);
        }
        Ok(pushed)
    }

    fn query_bounds(&self, bounds: &Aabb, found: &mut Vec<AnyBody>) {
        found.extend(self.bodies_in(bounds).into_iter().map(AnyBody::Soft));
    }

    fn stats(&self) -> Stats {
        let mut stats = Stats::default();
        (stats.bodies, stats.awake_bodies) = (self.entries.len(), self.awake);
        let touching = |pair: &&super::pairs::Pair| {
            pair.key.bond == super::pairs::Bond::Touch && pair.as_ref().impulse != Vec3::ZERO
        };
        stats.contacts = self.pairs.iter().filter(touching).count();
        stats.limits_reached.extend(self.cracks_waiting.then_some(Limit::CracksPerStep));
        stats.phases.extend(self.timer.phases());
        stats
    }

    fn set_timings(&mut self, enabled: bool) {
        self.timer.set_enabled(enabled);
    }
}
