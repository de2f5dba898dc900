//! Making something from a model once, for all its instances.

use super::Revisions;
use crate::PhysicsError;
use bevy::ecs::entity::EntityHashMap;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::tasks::{AsyncComputeTaskPool, TaskPool};
use std::sync::{Arc, OnceLock};

/// Beyond this many results, the half that was asked for longest ago is dropped. A game that gives each instance a
/// seed or a mass of its own would otherwise keep them all for as long as the mesh.
const CAPACITY: usize = 512;

#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Key {
    /// Each mesh, its revision, and the bits of its place.
    pub(super) meshes: Vec<(AssetId<Mesh>, u32, [u32; 12])>,
    /// As text, since settings hold floats, and a NaN must equal itself to be refused only once.
    pub(super) settings: String,
}

type Job<T> = Arc<OnceLock<Result<T, PhysicsError>>>;

#[derive(Resource)]
pub(crate) struct Cache<T: Send + Sync + 'static> {
    /// With the count of requests when each was last asked for.
    jobs: HashMap<Key, (Job<T>, u64)>,
    awaited: EntityHashMap<Job<T>>,
    requests: u64,
}

impl<T: Send + Sync> Default for Cache<T> {
    fn default() -> Self {
        Self { jobs: default(), awaited: default(), requests: 0 }
    }
}

impl<T: Clone + Send + Sync> Cache<T> {
    pub fn get_or_make(&mut self, key: Key, make: impl FnOnce() -> Result<T, PhysicsError>) -> Result<T, PhysicsError> {
        self.job(key).0.get_or_init(make).clone()
    }

    /// Whether work for an entity is under way. Asking for no more until it is done keeps a scale that is being
    /// animated from starting a bake in every step.
    pub fn is_working_for(&self, entity: Entity) -> bool {
        self.awaited.get(&entity).is_some_and(|job| job.get().is_none())
    }

    /// The result, or `None` until it is there. The first request calls `prepare`, and runs what that returns on
    /// another thread.
    pub fn get_or_start<W>(
        &mut self,
        entity: Entity,
        key: Key,
        prepare: impl FnOnce() -> Result<W, PhysicsError>,
    ) -> Result<Option<T>, PhysicsError>
    where
        W: FnOnce() -> Result<T, PhysicsError> + Send + 'static,
    {
        let (job, is_new) = self.job(key);
        if is_new {
            let (job, pool) = (job.clone(), AsyncComputeTaskPool::get_or_init(TaskPool::default));
            match prepare() {
                Ok(work) => pool.spawn(async move { _ = job.set(work()) }).detach(),
                Err(error) => _ = job.set(Err(error)),
            }
        }
        let result = job.get().cloned().transpose();
        self.awaited.insert(entity, job);
        result
    }

    fn job(&mut self, key: Key) -> (Job<T>, bool) {
        self.requests += 1;
        let is_new = !self.jobs.contains_key(&key);
        let (job, last_request) = self.jobs.entry(key).or_default();
        *last_request = self.requests;
        (job.clone(), is_new)
    }
}

/// Drops what was made from meshes that are gone or have changed, and what is over the capacity.
pub(crate) fn forget_unused<T: Send + Sync>(
    mut cache: ResMut<Cache<T>>,
    revisions: Res<Revisions>,
    pending: Query<(), With<crate::Pending>>,
) {
    let Cache { jobs, awaited, .. } = &mut *cache;
    awaited.retain(|_, job| job.get().is_none());
    if revisions.is_changed() {
        jobs.retain(|key, _| key.meshes.iter().all(|(mesh, revision, _)| revisions.get(mesh) == Some(revision)));
    }
    // A level that is loading may be waiting for any of them.
    if jobs.len() > CAPACITY && pending.is_empty() {
        let mut requests = Vec::from_iter(jobs.values().map(|&(_, last_request)| last_request));
        let oldest_kept = *requests.select_nth_unstable(jobs.len() - CAPACITY / 2).1;
        jobs.retain(|_, &mut (_, last_request)| last_request >= oldest_kept);
    }
}
