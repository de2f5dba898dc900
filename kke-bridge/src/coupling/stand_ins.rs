//! The shapes that stand in the soft world for things of the host's that are not bodies.

use kke_core::Result;
use kke_fem::{ShapeContact, ShapeId, SoftBody, SoftWorld};

/// Shapes by the key of what each stands for, in the order of the keys.
#[derive(Clone, Debug)]
pub(crate) struct StandIns<Key>(pub Vec<(Key, ShapeId)>);

impl<Key> Default for StandIns<Key> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<Key: Copy + Ord> StandIns<Key> {
    pub fn get(&self, key: Key) -> Option<ShapeId> {
        self.0.binary_search_by_key(&key, |entry| entry.0).ok().map(|at| self.0[at].1)
    }

    pub fn get_or_add(&mut self, key: Key, add: impl FnOnce() -> Result<ShapeId>) -> Result<ShapeId> {
        match self.0.binary_search_by_key(&key, |entry| entry.0) {
            Ok(at) => Ok(self.0[at].1),
            Err(at) => add().inspect(|&shape| self.0.insert(at, (key, shape))),
        }
    }

    /// Removes the others from the soft world too.
    pub fn retain(&mut self, soft: &mut SoftWorld, mut stays: impl FnMut(&SoftWorld, Key, ShapeId) -> bool) {
        self.0.retain(|&(key, shape)| {
            let stays = stays(soft, key, shape);
            if !stays {
                soft.remove_shape(shape).ok();
            }
            stays
        });
    }
}

/// Those of the last step.
pub(super) fn contacts_of(soft: &SoftWorld, shape: ShapeId) -> &[ShapeContact] {
    let all = soft.shape_contacts();
    &all[all.partition_point(|contact| contact.shape < shape)..all.partition_point(|contact| contact.shape <= shape)]
}

/// The mass with which a deformable resists a push, in kg.
pub(super) fn resisting_mass(body: &SoftBody) -> f32 {
    if body.is_pinned() { f32::INFINITY } else { body.mass() }
}
