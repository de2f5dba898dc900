//! Ragdolls for a game that has no rigid engine: each part is a stiff box of two bricks.

use super::attachments::{Attachment, End};
use super::bodies::Bodies;
use super::edits;
use super::ids::AttachmentId;
use super::joint::AngularJoint;
use super::scene::Scene;
use crate::asset::SoftAsset;
use crate::body::{SoftBody, SoftBodyDef};
use crate::solid::SolidDef;
use kke_core::{
    Material, RagdollDef, RagdollPart, Result, SoftBodyId, TetMesh, Transform, Vec3, Velocity, check, math,
};

/// Half a box's width over its capsule's radius. Any wider, and the corners of neighbours would overlap at rest.
const WIDTH: f32 = 0.8;
/// A motor at full strength exerts this many times the torque of the weight that hangs on its joint.
const MOTOR_STRENGTH: f32 = 2.0;
const STANDARD_GRAVITY: f32 = 9.81;

#[derive(Clone, Debug)]
pub(crate) struct Ragdoll {
    pub bodies: Vec<SoftBodyId>,
    pub joints: Vec<DrivenJoint>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct DrivenJoint {
    /// The child and the parent.
    pub parts: [usize; 2],
    pub attachment: AttachmentId,
    /// In N·m.
    pub friction: f32,
    pub motor_torque: f32,
}

impl Ragdoll {
    /// Adds its bodies and attachments to the scene.
    pub fn new(scene: &mut Scene, def: &RagdollDef, parts: &[Transform], velocity: Vec3) -> Result<Self> {
        def.validate()?;
        def.validate_parts(parts)?;
        let bodies = def.parts.iter().zip(parts).map(|(part, &place)| body_of(def, part, place, velocity));
        let bodies =
            Vec::from_iter(bodies.collect::<Result<Vec<_>>>()?.into_iter().map(|body| scene.bodies.insert(body)));
        let mut joints = Vec::new();
        for (child, part) in def.parts.iter().enumerate() {
            let Some(joint) = part.joint else { continue };
            let parts = [child, joint.parent];
            let frames = parts.map(|part| def.parts[part].rest.local_transform(&joint.frame));
            let lever = part.half_height + part.radius;
            let friction = def.joint_friction * part.mass * STANDARD_GRAVITY * lever;
            let rotations = frames.map(|frame| math::normalize(frame.rotation));
            let attachment = edits::insert_attachment(
                scene,
                Attachment {
                    ends: [0, 1].map(|side| End::Frame { body: bodies[parts[side]], point: frames[side].position }),
                    strength: f32::INFINITY,
                    collides: false,
                    force: Vec3::ZERO,
                    play: None,
                    joint: Some(AngularJoint {
                        frames: rotations,
                        limit: joint.limit,
                        lever,
                        torque: friction,
                        target: None,
                    }),
                },
            );
            // A leg also carries the body, which does not hang from it.
            let load = weight_beyond(def, child, joint.frame.position).max(def.mass() * STANDARD_GRAVITY * lever);
            joints.push(DrivenJoint { parts, attachment, friction, motor_torque: MOTOR_STRENGTH * load });
        }
        Ok(Self { bodies, joints })
    }

    /// Refuses a ragdoll that has lost a body.
    pub fn check_whole(&self, bodies: &Bodies) -> Result<()> {
        self.bodies.iter().try_for_each(|&id| bodies.get(id).map(drop))
    }

    fn check_pose(&self, bodies: &Bodies, parts: &[Transform]) -> Result<()> {
        check::length("ragdoll parts", parts.len(), self.bodies.len())?;
        parts.iter().try_for_each(Transform::validate)?;
        self.check_whole(bodies)
    }

    /// Puts each part in its place, at rest.
    pub fn set_pose(&self, scene: &mut Scene, parts: &[Transform]) -> Result<()> {
        self.check_pose(&scene.bodies, parts)?;
        self.bodies.iter().zip(parts).try_for_each(|(&id, &place)| {
            edits::set_transform(scene, id, place)?;
            edits::change_body(scene, id, |body| body.set_velocity(Velocity::ZERO))
        })
    }

    /// Points the motors at a pose. It wakes only if that changes them.
    pub fn drive(&self, scene: &mut Scene, targets: &[Transform], strength: f32) -> Result<()> {
        check::fraction("strength", strength)?;
        self.check_pose(&scene.bodies, targets)?;
        let mut changed = false;
        for driven in &self.joints {
            let Ok(Attachment { joint: Some(joint), .. }) = scene.attachments.get_mut(driven.attachment) else {
                continue;
            };
            let target = (strength > 0.0)
                .then(|| math::normalize(joint.relative(driven.parts.map(|part| targets[part].rotation))));
            let drive = (target, driven.friction + strength * driven.motor_torque);
            changed |= drive != (joint.target, joint.torque);
            (joint.target, joint.torque) = drive;
        }
        self.bodies.iter().filter(|_| changed).try_for_each(|&id| edits::wake_body(scene, id))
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
