//! Ragdolls for a game that has no rigid engine: each part is a stiff box of two bricks.

use super::SoftWorld;
use super::attachments::{Attachment, AttachmentId, End};
use super::joint::Joint;
use crate::{SoftAsset, SoftBody, SoftBodyDef, SolidDef};
use kke_core::{
    Material, RagdollDef, RagdollId, RagdollPart, RagdollPhysics, Result, SoftBodyId, TetMesh, Transform, Vec3,
    Velocity, check, math,
};

/// Half a box's width over its capsule's radius. Any wider, and the corners of neighbours would overlap at rest.
const WIDTH: f32 = 0.8;
/// A motor at full strength exerts this many times the torque of the weight that hangs on its joint.
const MUSCLE: f32 = 2.0;
const STANDARD_GRAVITY: f32 = 9.81;

#[derive(Clone, Debug)]
pub(super) struct Ragdoll {
    bodies: Vec<SoftBodyId>,
    limbs: Vec<Limb>,
}

kke_core::store!(Ragdoll { bodies, limbs } where Self::check_parts);

#[derive(Clone, Copy, Debug)]
struct Limb {
    /// The child and the parent.
    parts: [usize; 2],
    attachment: AttachmentId,
    /// In N·m.
    friction: f32,
    muscle: f32,
}

kke_core::store!(Limb { parts, attachment, friction, muscle });

impl Ragdoll {
    fn check_parts(&self) -> Result<()> {
        self.limbs
            .iter()
            .flat_map(|limb| limb.parts)
            .try_for_each(|part| check::index("ragdoll part", part, self.bodies.len()))
    }
}

fn body_of(def: &RagdollDef, part: &RagdollPart, place: Transform, velocity: Vec3) -> Result<SoftBody> {
    let half = Vec3::splat(WIDTH * part.radius) + Vec3::Y * part.half_height;
    let material = Material::elastic(part.mass / (8.0 * half.element_product()), 1e10, 0.3)
        .with_friction(def.material.friction)
        .with_restitution(def.material.restitution);
    let asset = SoftAsset::new(SolidDef::new(TetMesh::cuboid(half, [1, 2, 1])?, material))?;
    let body = SoftBodyDef::new(&asset).with_transform(place).with_velocity(velocity);
    SoftBody::new(&body.with_groups(def.groups).with_user_data(def.user_data))
}

/// The torque about `anchor` of a part and all that hangs from it, if they were held out level.
fn weight_beyond(def: &RagdollDef, first: usize, anchor: Vec3) -> f32 {
    let lineage =
        |part: usize| std::iter::successors(Some(part), |&part| def.parts[part].joint.map(|joint| joint.parent));
    let beyond = (first..def.parts.len()).filter(|&part| lineage(part).any(|ancestor| ancestor == first));
    beyond
        .map(|part| &def.parts[part])
        .map(|part| part.mass * STANDARD_GRAVITY * part.rest.position.distance(anchor))
        .sum()
}

impl SoftWorld {
    /// The body of each part of a ragdoll.
    pub fn ragdoll_bodies(&self, ragdoll: RagdollId) -> Result<&[SoftBodyId]> {
        Ok(&self.ragdolls.get(ragdoll)?.bodies)
    }

    /// The same, if none has been removed and `parts` has a sound transform for each.
    fn bodies_for(&self, ragdoll: RagdollId, parts: &[Transform]) -> Result<Vec<SoftBodyId>> {
        let bodies = self.ragdoll_bodies(ragdoll)?;
        check::length("ragdoll parts", parts.len(), bodies.len())?;
        parts.iter().try_for_each(Transform::validate)?;
        bodies.iter().map(|&id| self.body(id).map(|_| id)).collect()
    }
}

impl RagdollPhysics for SoftWorld {
    fn ragdoll_rank(&self) -> u32 {
        50
    }

    fn add_ragdoll(&mut self, def: &RagdollDef, parts: &[Transform], velocity: Vec3) -> Result<RagdollId> {
        def.validate()?;
        def.validate_parts(parts)?;
        let bodies = def.parts.iter().zip(parts).map(|(part, &place)| body_of(def, part, place, velocity));
        let bodies = Vec::from_iter(bodies.collect::<Result<Vec<_>>>()?.into_iter().map(|body| self.enter(body)));
        let mut limbs = Vec::new();
        for (child, part) in def.parts.iter().enumerate() {
            let Some(joint) = part.joint else { continue };
            let parts = [child, joint.parent];
            let frames = parts.map(|part| def.parts[part].rest.local_transform(&joint.frame));
            let lever = part.half_height + part.radius;
            let friction = def.joint_friction * part.mass * STANDARD_GRAVITY * lever;
            let rotations = frames.map(|frame| math::normalize(frame.rotation));
            let attachment = self.insert_attachment(Attachment {
                ends: [0, 1].map(|side| End::Frame { body: bodies[parts[side]], point: frames[side].position }),
                strength: f32::INFINITY,
                collides: false,
                force: Vec3::ZERO,
                joint: Some(Joint { frames: rotations, limit: joint.limit, lever, torque: friction, target: None }),
            });
            // A leg also carries the body, which does not hang from it.
            let load = weight_beyond(def, child, joint.frame.position).max(def.mass() * STANDARD_GRAVITY * lever);
            limbs.push(Limb { parts, attachment, friction, muscle: MUSCLE * load });
        }
        Ok(self.ragdolls.insert(Ragdoll { bodies, limbs }))
    }

    fn remove_ragdoll(&mut self, ragdoll: RagdollId) -> Result<()> {
        for body in self.ragdolls.remove(ragdoll)?.bodies {
            // A part may have been removed by hand already.
            _ = self.remove_body(body);
        }
        Ok(())
    }

    fn ragdoll_parts(&self, ragdoll: RagdollId, parts: &mut Vec<Transform>) -> Result<()> {
        let bodies = self.ragdoll_bodies(ragdoll)?;
        bodies.iter().try_for_each(|&id| self.body(id).map(|_| ()))?;
        parts.clear();
        parts.extend(bodies.iter().map(|&id| self.entry(id).body.transform()));
        Ok(())
    }

    fn set_ragdoll_parts(&mut self, ragdoll: RagdollId, parts: &[Transform]) -> Result<()> {
        for (id, &place) in self.bodies_for(ragdoll, parts)?.into_iter().zip(parts) {
            self.set_transform(id, place)?;
            self.set_velocity(id, Velocity::ZERO)?;
        }
        Ok(())
    }

    fn push_ragdoll(&mut self, ragdoll: RagdollId, part: usize, impulse: Vec3, point: Vec3) -> Result<()> {
        let bodies = self.ragdoll_bodies(ragdoll)?;
        check::index("ragdoll part", part, bodies.len())?;
        self.apply_impulse_at(bodies[part], impulse, point)
    }

    fn drive_ragdoll(&mut self, ragdoll: RagdollId, targets: &[Transform], strength: f32) -> Result<()> {
        check::fraction("strength", strength)?;
        let (bodies, mut changed) = (self.bodies_for(ragdoll, targets)?, false);
        for limb in &self.ragdolls[ragdoll].limbs {
            let Ok(Attachment { joint: Some(joint), .. }) = self.attachments.get_mut(limb.attachment) else { continue };
            let target = (strength > 0.0)
                .then(|| math::normalize(joint.relative(limb.parts.map(|part| targets[part].rotation))));
            let drive = (target, limb.friction + strength * limb.muscle);
            changed |= drive != (joint.target, joint.torque);
            (joint.target, joint.torque) = drive;
        }
        bodies.into_iter().filter(|_| changed).try_for_each(|id| self.wake(id))
    }

    fn is_ragdoll_asleep(&self, ragdoll: RagdollId) -> Result<bool> {
        self.ragdoll_bodies(ragdoll)?.iter().try_fold(true, |all, &id| Ok(all & self.is_asleep(id)?))
    }
}
