//! The public face of a world.

use super::attachments::AttachmentDef;
use super::events::SoftEvent;
use super::ids::{AttachmentId, ObjectId, ShapeId};
use super::ragdoll::Ragdoll;
use super::scene::Scene;
use super::settings::SoftSettings;
use super::shape_def::{ShapeContact, ShapeDef, ShapeImpulse, Support};
use super::step::Pipeline;
use super::{edits, sleep};
use crate::body::{SoftBody, SoftBodyDef};
use kke_core::{
    Arena, Blast, Groups, MassProperties, RagdollId, Result, Shape, SoftBodyId, StateHash, Transform, Vec3, Velocity,
    check,
};

/// Deformable bodies that collide with each other and with outside shapes.
///
/// A clone is a full snapshot: it continues bit for bit as the original does, and shares its assets.
#[derive(Clone, Debug, Default)]
pub struct SoftWorld {
    pub(crate) settings: SoftSettings,
    pub(crate) scene: Scene,
    pub(crate) ragdolls: Arena<RagdollId, Ragdoll>,
    pub(crate) pipeline: Pipeline,
}

impl SoftWorld {
    /// An empty world.
    pub fn new(settings: SoftSettings) -> Result<Self> {
        check::vector("gravity", settings.gravity)?;
        Ok(Self { settings, ..Self::default() })
    }

    /// How it runs.
    pub fn settings(&self) -> &SoftSettings {
        &self.settings
    }

    /// Changes how it runs. Other gravity, or an end to sleep, wakes everything.
    pub fn set_settings(&mut self, settings: SoftSettings) -> Result<()> {
        check::vector("gravity", settings.gravity)?;
        if settings.gravity != self.settings.gravity || !settings.sleep {
            sleep::wake_all(&mut self.scene);
        }
        self.settings = settings;
        Ok(())
    }

    /// Changes gravity, in m/s². If it differs, everything that sleeps wakes.
    pub fn set_gravity(&mut self, gravity: impl Into<Vec3>) -> Result<()> {
        self.set_settings(self.settings.with_gravity(gravity))
    }

    /// What happened in the last step, in a fixed order.
    pub fn events(&self) -> &[SoftEvent] {
        &self.pipeline.events
    }

    /// Moves everything by `-offset` metres, waking nothing, so that `offset` becomes the origin.
    pub fn shift_origin(&mut self, offset: impl Into<Vec3>) -> Result<()> {
        let offset = offset.into();
        check::point("the new origin", offset)?;
        edits::shift(&mut self.scene, -offset);
        Ok(())
    }

    /// A fingerprint of every body and shape. It is the same for any thread count and SIMD level.
    pub fn state_hash(&self) -> u64 {
        let mut hash = StateHash::default();
        for (id, body) in self.bodies() {
            hash.bits(id.to_bits());
            body.hash(&mut hash);
        }
        self.scene.shapes.entries.iter().for_each(|(_, shape)| hash.body(&shape.def.transform, &shape.def.velocity));
        hash.finish()
    }

    /// Adds a body, awake and in its rest shape.
    pub fn add_body(&mut self, def: &SoftBodyDef) -> Result<SoftBodyId> {
        Ok(self.scene.bodies.insert(SoftBody::new(def)?))
    }

    /// Adds a body as it is, awake: one that was taken out, or that was stepped alone.
    pub fn insert_body(&mut self, body: SoftBody) -> Result<SoftBodyId> {
        body.check_sound()?;
        Ok(self.scene.bodies.insert(body))
    }

    /// Takes a body out, with its attachments, and wakes what it touched.
    pub fn remove_body(&mut self, id: SoftBodyId) -> Result<SoftBody> {
        edits::remove_body(&mut self.scene, id)
    }

    /// A body, to read.
    pub fn body(&self, id: SoftBodyId) -> Result<&SoftBody> {
        Ok(&self.scene.bodies.get(id)?.body)
    }

    /// Every body, in the order of the handles' indices.
    pub fn bodies(&self) -> impl Iterator<Item = (SoftBodyId, &SoftBody)> {
        self.scene.bodies.slots.iter().map(|(id, _)| (id, &self.scene.bodies[id].body))
    }

    /// The bodies that the next step will move. Sleeping ones cost this nothing.
    pub fn awake_bodies(&self) -> impl ExactSizeIterator<Item = (SoftBodyId, &SoftBody)> {
        self.scene.bodies.awake().iter().map(|entry| (entry.id, &entry.body))
    }

    /// Whether a body sleeps.
    pub fn is_asleep(&self, id: SoftBodyId) -> Result<bool> {
        Ok(self.scene.bodies.get(id)?.island.is_some())
    }

    /// Wakes a body and its island.
    pub fn wake(&mut self, id: SoftBodyId) -> Result<()> {
        edits::wake_body(&mut self.scene, id)
    }

    /// See [`SoftBody::set_transform`]. Like all that follow, it wakes the body.
    pub fn set_transform(&mut self, id: SoftBodyId, transform: impl Into<Transform>) -> Result<()> {
        edits::set_transform(&mut self.scene, id, transform.into())
    }

    /// See [`SoftBody::set_velocity`].
    pub fn set_velocity(&mut self, id: SoftBodyId, velocity: impl Into<Velocity>) -> Result<()> {
        edits::change_body(&mut self.scene, id, |body| body.set_velocity(velocity))
    }

    /// Adds to the motion of a body's frame.
    pub fn add_velocity(&mut self, id: SoftBodyId, change: impl Into<Velocity>) -> Result<()> {
        let (now, change) = (self.body(id)?.velocity(), change.into());
        self.set_velocity(id, Velocity::new(now.linear + change.linear, now.angular + change.angular))
    }

    /// The same for an awake body, as gravity or buoyancy does it: the body may still fall asleep.
    pub fn accelerate(&mut self, id: SoftBodyId, change: impl Into<Velocity>) -> Result<()> {
        let (is_asleep, change, body) = (self.is_asleep(id)?, change.into(), &mut self.scene.bodies[id].body);
        let now = body.velocity();
        if is_asleep {
            Ok(())
        } else {
            body.set_velocity(Velocity::new(now.linear + change.linear, now.angular + change.angular))
        }
    }

    /// Sets what a body collides with.
    pub fn set_groups(&mut self, id: SoftBodyId, groups: Groups) -> Result<()> {
        self.wake(id)?;
        self.scene.bodies[id].body.groups = groups;
        Ok(())
    }

    /// See [`SoftBody::set_breakable`]. It does not wake the body.
    pub fn set_breakable(&mut self, id: SoftBodyId, breakable: bool) -> Result<()> {
        self.scene.bodies.get_mut(id)?.body.set_breakable(breakable);
        Ok(())
    }

    /// See [`SoftBody::set_positions`].
    pub fn set_positions(&mut self, id: SoftBodyId, positions: &[Vec3]) -> Result<()> {
        edits::change_body(&mut self.scene, id, |body| body.set_positions(positions))?;
        self.scene.forget_pairs(ObjectId::Body(id));
        Ok(())
    }

    /// An impulse in N·s: see [`SoftBody::apply_impulse_at`].
    pub fn apply_impulse_at(&mut self, id: SoftBodyId, impulse: impl Into<Vec3>, point: impl Into<Vec3>) -> Result<()> {
        edits::change_body(&mut self.scene, id, |body| body.apply_impulse_at(impulse, point))
    }

    /// A force in N: see [`SoftBody::apply_force_at`].
    pub fn apply_force_at(&mut self, id: SoftBodyId, force: impl Into<Vec3>, point: impl Into<Vec3>) -> Result<()> {
        edits::change_body(&mut self.scene, id, |body| body.apply_force_at(force, point))
    }

    /// A force in N: see [`SoftBody::apply_vertex_force`].
    pub fn apply_vertex_force(&mut self, id: SoftBodyId, vertex: u32, force: impl Into<Vec3>) -> Result<()> {
        edits::change_body(&mut self.scene, id, |body| body.apply_vertex_force(vertex, force))
    }

    /// See [`SoftBody::move_pin`].
    pub fn move_pin(&mut self, id: SoftBodyId, vertex: u32, target: impl Into<Vec3>) -> Result<()> {
        edits::change_body(&mut self.scene, id, |body| body.move_pin(vertex, target))
    }

    /// Blasts one body, whatever its groups. Returns whether any of it was in reach, and wakes it only then.
    pub fn blast_body(&mut self, id: SoftBodyId, blast: &Blast) -> Result<bool> {
        blast.validate()?;
        let reached = self.scene.bodies.get_mut(id)?.body.blast(blast, self.settings.gravity);
        if reached {
            self.wake(id)?;
        }
        Ok(reached)
    }

    /// Adds a shape. It wakes a body only by moving against it.
    pub fn add_shape(&mut self, def: &ShapeDef) -> Result<ShapeId> {
        self.scene.shapes.insert(def)
    }

    /// Takes a shape out, with its attachments, and wakes the bodies near it.
    pub fn remove_shape(&mut self, id: ShapeId) -> Result<()> {
        edits::remove_shape(&mut self.scene, id)
    }

    /// Takes a shape out and lets what sleeps on it sleep on: for the stand-in of a thing that is still there.
    pub fn release_shape(&mut self, id: ShapeId) -> Result<()> {
        edits::release_shape(&mut self.scene, id)
    }

    /// A shape, with its present transform and velocity.
    pub fn shape(&self, id: ShapeId) -> Result<&ShapeDef> {
        Ok(&self.scene.shapes.entries.get(id)?.def)
    }

    /// Whether a dynamic shape sleeps, with the bodies that it touches.
    pub fn is_shape_asleep(&self, id: ShapeId) -> Result<bool> {
        Ok(self.scene.shapes.entries.get(id)?.island.is_some())
    }

    /// Wakes a dynamic shape and its island.
    pub fn wake_shape(&mut self, id: ShapeId) -> Result<()> {
        edits::wake_shape(&mut self.scene, id)
    }

    /// Says where a shape is and how it moves. Repeating the state of one at rest wakes nothing.
    pub fn set_shape_state(
        &mut self,
        id: ShapeId,
        transform: impl Into<Transform>,
        velocity: impl Into<Velocity>,
    ) -> Result<()> {
        edits::set_shape_state(&mut self.scene, id, transform.into(), velocity.into())
    }

    /// Exchanges what a shape collides as, and wakes nothing: for a window that slides over a large terrain.
    pub fn set_shape_geometry(&mut self, id: ShapeId, shape: Shape) -> Result<()> {
        edits::set_shape_geometry(&mut self.scene, id, shape)
    }

    /// Makes a shape dynamic, or with `None` static or kinematic. Its contacts keep their impulses.
    pub fn set_shape_mass(&mut self, id: ShapeId, mass: Option<MassProperties>) -> Result<()> {
        self.scene.shapes.set_mass(id, mass)
    }

    /// Replaces the points at which a dynamic shape leans on other things. Give each pair of shapes to one of the two.
    pub fn set_shape_supports(&mut self, id: ShapeId, supports: &[Support]) -> Result<()> {
        self.scene.shapes.set_supports(id, supports)
    }

    /// What each shape that deformables pushed got in the last step, in the order of their handles.
    pub fn shape_impulses(&self) -> &[ShapeImpulse] {
        &self.pipeline.shape_impulses
    }

    /// Where each body pushed on each shape that [reports contacts](ShapeDef::reports_contacts) in the last step,
    /// in the order of the shapes' handles. A shape's contacts add up to its [impulse](Self::shape_impulses).
    pub fn shape_contacts(&self) -> &[ShapeContact] {
        &self.pipeline.shape_contacts
    }

    /// Adds an attachment, and wakes both sides.
    pub fn add_attachment(&mut self, def: &AttachmentDef) -> Result<AttachmentId> {
        edits::add_attachment(&mut self.scene, def)
    }

    /// Fixes a shape that has the body's own axes to the material nearest to `point`, so that it also turns with that.
    /// Each lever is one of the axes and a length in metres. Short ones make the solver slow to converge.
    #[doc(hidden)]
    pub fn weld(&mut self, body: SoftBodyId, shape: ShapeId, point: Vec3, levers: [(usize, f32); 2]) -> Result<()> {
        super::weld::add(&mut self.scene, body, shape, point, levers)
    }

    /// Replaces the pairs that do not collide. They are not saved, so kke-bridge gives them before each step.
    #[doc(hidden)]
    pub fn set_unmet_pairs(&mut self, pairs: impl Iterator<Item = (SoftBodyId, crate::Holder)>) {
        self.scene.set_unmet_pairs(pairs);
    }

    /// Removes an attachment, and wakes both sides.
    pub fn remove_attachment(&mut self, id: AttachmentId) -> Result<()> {
        edits::remove_attachment(&mut self.scene, id)
    }

    /// Moves the point of an attachment to [`Holder::World`](crate::Holder::World), which drags the body after it.
    pub fn move_attachment(&mut self, id: AttachmentId, point: impl Into<Vec3>) -> Result<()> {
        edits::move_attachment(&mut self.scene, id, point.into())
    }

    /// The force with which an attachment holds its body, in N.
    pub fn attachment_force(&self, id: AttachmentId) -> Result<Vec3> {
        Ok(self.scene.attachments.get(id)?.force)
    }

    /// The body of each part of a ragdoll.
    pub fn ragdoll_bodies(&self, ragdoll: RagdollId) -> Result<&[SoftBodyId]> {
        Ok(&self.ragdolls.get(ragdoll)?.bodies)
    }
}
