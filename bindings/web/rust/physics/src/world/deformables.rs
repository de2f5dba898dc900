//! Deformables in a world.

use super::World;
use crate::assets::Built;
use crate::boundary::{Code, Error, Fields, Flat, Read, Result, Value};
use crate::solids::Embedded;
use kke::core::{AnyBody, SoftBodyId, Vec3};
use kke::fem::{AttachmentDef, AttachmentId, Holder, SoftAsset, SoftBody, SoftBodyDef, Stress};
use std::sync::Arc;

impl Read for SoftBodyDef {
    fn read(value: Value) -> Result<Self> {
        let mut fields = Fields::of(value)?;
        let mut def = Self::new(&*fields.required::<Built<Arc<SoftAsset>>>("asset")?);
        (def.transform, def.velocity) = (fields.transform()?, fields.velocity()?);
        options!(fields => def: groups, self_collision, breakable, user_data);
        fields.finish(def)
    }
}

impl Read for AttachmentDef {
    fn read(value: Value) -> Result<Self> {
        let mut fields = Fields::of(value)?;
        let holder = fields.optional("holder")?.map_or(Holder::World, Holder::Body);
        let mut def = Self::new(fields.required("body")?, holder, fields.required::<Vec3>("point")?);
        options!(fields => def: strength, collides);
        fields.finish(def)
    }
}

#[derive(Clone, Copy)]
enum Measure {
    VonMises,
    Tension,
}

words!(Measure: VonMises, Tension);

impl World {
    /// A deformable, or the fragment of one that a rigid body stands for.
    fn drawn(&self, body: AnyBody) -> Result<&SoftBody> {
        if let Some(soft) = body.soft() {
            return Ok(self.soft_body(soft)?);
        }
        self.transform(body)?;
        let plain = || Error::new(Code::Type, &"it is neither a deformable nor the rubble of one").within("body");
        body.rigid().and_then(|body| self.soft_rubble(body)).ok_or_else(plain)
    }

    /// Leaves out props that flex, which are drawn as pieces.
    fn own_deformables<'a>(&self, all: impl Iterator<Item = (SoftBodyId, &'a SoftBody)>) -> Vec<SoftBodyId> {
        all.map(|(id, _)| id).filter(|&id| self.piece_of(id).is_none()).collect()
    }
}

calls!(
    fn add_soft_body(world: &mut World, def: SoftBodyDef) {
        world.add_soft_body(&def)?
    }

    fn soft_bodies(world: &mut World) {
        world.own_deformables(world.soft_bodies())
    }

    fn awake_soft_bodies(world: &mut World) {
        world.own_deformables(world.awake_soft_bodies())
    }

    fn soft_rubble(world: &mut World) {
        Vec::from_iter(world.bodies().filter(|&body| world.soft_rubble(body).is_some()))
    }

    fn soft_mesh(world: &mut World, body: AnyBody) {
        &**world.drawn(body)?.asset()
    }

    fn soft_positions(world: &mut World, body: AnyBody) {
        Flat::from_iter(world.drawn(body)?.positions())
    }

    fn soft_stresses(world: &mut World, body: AnyBody, measure: Measure) {
        let measure = |stress: Stress| match measure {
            Measure::VonMises => stress.von_mises(),
            Measure::Tension => stress.tension(),
        };
        Flat::from_iter(world.drawn(body)?.stresses().map(measure))
    }

    fn deform(world: &mut World, body: AnyBody, embedding: Built<Embedded>) {
        embedding.deformed(world.drawn(body)?)?
    }

    fn apply_vertex_force(world: &mut World, body: SoftBodyId, vertex: u32, force: Vec3) {
        world.apply_vertex_force(body, vertex, force)?
    }

    fn move_pin(world: &mut World, body: SoftBodyId, vertex: u32, target: Vec3) {
        world.move_pin(body, vertex, target)?
    }

    fn add_attachment(world: &mut World, def: AttachmentDef) {
        world.add_attachment(&def)?
    }

    fn remove_attachment(world: &mut World, attachment: AttachmentId) {
        world.remove_attachment(attachment)?
    }

    fn move_attachment(world: &mut World, attachment: AttachmentId, point: Vec3) {
        world.move_attachment(attachment, point)?
    }

    fn attachment_force(world: &mut World, attachment: AttachmentId) {
        world.attachment_force(attachment)?
    }
);
