//! What every world can do, and asking several at once.

use crate::{Aabb, AnyBody, Blast, Ray, RayHit, Result, Stats};

/// A simulation that a game steps and asks questions of.
pub trait PhysicsWorld {
    /// Advances by `dt` seconds. A step of zero does nothing.
    fn step(&mut self, dt: f32) -> Result<()>;

    /// The nearest hit along the ray.
    fn raycast(&self, ray: &Ray) -> Option<RayHit>;

    /// Pushes and wakes what is in reach, and returns how many bodies that was.
    fn blast(&mut self, blast: &Blast) -> Result<usize>;

    /// Appends every body whose bounds touch `bounds`.
    fn query_bounds(&self, bounds: &Aabb, found: &mut Vec<AnyBody>);

    /// What the world holds, and what the last step ran into.
    fn stats(&self) -> Stats;

    /// Turns the timing of phases in [`Stats`] on or off. It starts off.
    fn set_timings(&mut self, _enabled: bool) {}
}

/// The nearest hit in any of `worlds`, with the index of the one that answered.
pub fn raycast_all(worlds: &[&dyn PhysicsWorld], ray: &Ray) -> Option<(usize, RayHit)> {
    worlds.iter().enumerate().fold(None, |nearest: Option<(usize, RayHit)>, (index, world)| {
        let reach = nearest.map_or(ray.max_distance, |(_, hit)| hit.distance);
        world.raycast(&ray.with_max_distance(reach)).map(|hit| (index, hit)).or(nearest)
    })
}

/// Blasts each of `worlds`, and returns how many bodies were pushed in all.
pub fn blast_all(worlds: &mut [&mut dyn PhysicsWorld], blast: &Blast) -> Result<usize> {
    worlds.iter_mut().map(|world| world.blast(blast)).sum()
}

/// Appends every body of `worlds` whose bounds touch `bounds`.
pub fn query_bounds_all(worlds: &[&dyn PhysicsWorld], bounds: &Aabb, found: &mut Vec<AnyBody>) {
    worlds.iter().for_each(|world| world.query_bounds(bounds, found));
}

/// The stats of `worlds`, added up.
pub fn stats_all(worlds: &[&dyn PhysicsWorld]) -> Stats {
    let mut total = Stats::default();
    worlds.iter().for_each(|world| total += world.stats());
    total
}
