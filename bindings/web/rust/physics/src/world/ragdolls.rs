//! Ragdolls in a world.

use super::World;
use crate::assets::Built;
use crate::skeletons::Fitted;
use crate::values::Transforms;
use kke::core::{RagdollId, RagdollPhysics, Vec3};

calls!(
    fn add_ragdoll(world: &mut World, def: Built<Fitted>, parts: Transforms, velocity: Option<Vec3>) {
        world.add_ragdoll(&def.def, &parts.0, velocity.unwrap_or_default())?
    }

    fn remove_ragdoll(world: &mut World, ragdoll: RagdollId) {
        world.remove_ragdoll(ragdoll)?
    }

    fn ragdoll_parts(world: &mut World, ragdoll: RagdollId) {
        let mut parts = Vec::new();
        world.ragdoll_parts(ragdoll, &mut parts)?;
        Transforms(parts)
    }

    fn set_ragdoll_parts(world: &mut World, ragdoll: RagdollId, parts: Transforms) {
        world.set_ragdoll_parts(ragdoll, &parts.0)?
    }

    fn ragdoll_bodies(world: &mut World, ragdoll: RagdollId) {
        world.ragdoll_bodies(ragdoll)?
    }

    fn drive_ragdoll(world: &mut World, ragdoll: RagdollId, targets: Transforms, strength: f32) {
        world.drive_ragdoll(ragdoll, &targets.0, strength)?
    }
);
