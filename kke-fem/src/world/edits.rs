//! Changes from outside that touch more than one part of a scene, and wake what they concern.

use super::attachments::{Attachment, AttachmentDef, End, Holder};
use super::ids::{AttachmentId, ObjectId, ShapeId};
use super::scene::Scene;
use super::sleep::{self, STILL_SPEED};
use crate::body::{SoftBody, check_rigid_state};
use kke_core::{Error, Result, Shape, SoftBodyId, Transform, Vec3, Velocity, check, math};

/// A shape that has moved less than this, in metres, counts as not having moved.
const UNMOVED: f32 = 1e-4;
/// One that is put further than this from where the last step left it has been teleported, and not just corrected.
const TELEPORT: f32 = 0.05;

/// Wakes the body unless `change` fails.
pub(super) fn change_body(
    scene: &mut Scene,
    id: SoftBodyId,
    change: impl FnOnce(&mut SoftBody) -> Result<()>,
) -> Result<()> {
    let entry = scene.bodies.get_mut(id)?;
    change(&mut entry.body)?;
    entry.still_for = 0.0;
    let bounds = entry.body.bounds();
    scene.bodies.tree.update(id.index() as u32, &bounds);
    sleep::wake(scene, ObjectId::Body(id));
    Ok(())
}

pub(super) fn set_transform(scene: &mut Scene, id: SoftBodyId, transform: Transform) -> Result<()> {
    change_body(scene, id, |body| body.set_transform(transform))?;
    scene.note_teleport(ObjectId::Body(id));
    Ok(())
}

pub(super) fn wake_shape(scene: &mut Scene, id: ShapeId) -> Result<()> {
    scene.shapes.entries.get(id)?;
    sleep::wake(scene, ObjectId::Shape(id));
    Ok(())
}

pub(super) fn wake_body(scene: &mut Scene, id: SoftBodyId) -> Result<()> {
    change_body(scene, id, |_| Ok(()))
}

pub(super) fn remove_body(scene: &mut Scene, id: SoftBodyId) -> Result<SoftBody> {
    wake_body(scene, id)?;
    while let Some(&attachment) = scene.bodies[id].attachments.last() {
        remove_attachment(scene, attachment)?;
    }
    scene.forget_pairs(ObjectId::Body(id));
    scene.bodies.remove(id)
}

pub(super) fn remove_shape(scene: &mut Scene, id: ShapeId) -> Result<()> {
    sleep::wake_near(scene, scene.shapes.entries.get(id)?.bounds());
    sleep::wake(scene, ObjectId::Shape(id));
    release_shape(scene, id)
}

pub(super) fn release_shape(scene: &mut Scene, id: ShapeId) -> Result<()> {
    while let Some(&attachment) = scene.shapes.entries.get(id)?.attachments.last() {
        remove_attachment(scene, attachment)?;
    }
    scene.shapes.remove(id)
}

pub(super) fn set_shape_geometry(scene: &mut Scene, id: ShapeId, geometry: Shape) -> Result<()> {
    geometry.validate()?;
    let shape = scene.shapes.entries.get_mut(id)?;
    shape.def.shape = geometry;
    scene.shapes.tree.update(id.index() as u32, &shape.bounds());
    let asleep = scene.islands.iter_mut().flat_map(|(_, island)| &mut island.pairs);
    let pairs = scene.pairs.iter_mut().chain(asleep).filter(|pair| pair.key.objects[1] == ObjectId::Shape(id));
    // They search again, but keep their impulses and the side that each vertex is on.
    pairs.for_each(|pair| pair.state.1.margin = 0.0);
    Ok(())
}

pub(super) fn set_shape_state(scene: &mut Scene, id: ShapeId, transform: Transform, velocity: Velocity) -> Result<()> {
    check_rigid_state(&transform, &velocity)?;
    let shape = scene.shapes.entries.get_mut(id)?;
    let (old_bounds, step) = (shape.bounds(), shape.def.transform.local_transform(&transform));
    let distance = step.position.length() + 2.0 * step.rotation.xyz().length() * shape.radius();
    let has_moved = distance > UNMOVED;
    shape.def.transform = Transform::new(transform.position, math::normalize(transform.rotation));
    shape.def.velocity = velocity;
    let (bounds, is_moving) = (shape.bounds(), shape.top_speed() > STILL_SPEED);
    scene.shapes.tree.update(id.index() as u32, &bounds);
    // A moving shape wakes what it touches during the step. One that was at rest has been teleported.
    if has_moved && scene.shapes.moving.binary_search(&id).is_err() {
        sleep::wake_near(scene, old_bounds);
        sleep::wake_near(scene, bounds);
    }
    if has_moved || is_moving {
        sleep::wake(scene, ObjectId::Shape(id));
    }
    if distance > TELEPORT {
        scene.note_teleport(ObjectId::Shape(id));
    }
    scene.shapes.list_if_moving(id);
    Ok(())
}

pub(super) fn add_attachment(scene: &mut Scene, def: &AttachmentDef) -> Result<AttachmentId> {
    if def.strength != f32::INFINITY {
        check::positive("an attachment's strength", def.strength)?;
    }
    let soft_end = |id: SoftBodyId| -> Result<End> {
        let body = &scene.bodies.get(id)?.body;
        let (tet, weights) = body.material_near(def.point)?;
        Ok(End::Soft { body: id, tet: body.asset.source_tets()[tet], weights })
    };
    let held = soft_end(def.body)?;
    let holder = match def.holder {
        Holder::Body(other) if other == def.body => {
            return Err(Error::Invalid { what: "the attachment", reason: "a body cannot hold itself" });
        }
        Holder::Body(other) => soft_end(other)?,
        Holder::Shape(shape) => {
            End::Shape { shape, point: scene.shapes.entries.get(shape)?.def.transform.local_point(def.point) }
        }
        Holder::World => End::World(def.point),
    };
    let AttachmentDef { strength, collides, .. } = *def;
    Ok(insert_attachment(
        scene,
        Attachment { ends: [held, holder], strength, collides, force: Vec3::ZERO, joint: None, play: None },
    ))
}

pub(super) fn insert_attachment(scene: &mut Scene, attachment: Attachment) -> AttachmentId {
    let (ends, id) = (attachment.ends, scene.attachments.insert(attachment));
    for end in ends {
        sleep::wake(scene, end.object());
        scene.attachments_of(end.object()).into_iter().for_each(|list| list.push(id));
    }
    id
}

pub(super) fn remove_attachment(scene: &mut Scene, id: AttachmentId) -> Result<()> {
    for end in scene.attachments.remove(id)?.ends {
        sleep::wake(scene, end.object());
        scene.attachments_of(end.object()).into_iter().for_each(|list| list.retain(|&other| other != id));
    }
    Ok(())
}

pub(super) fn move_attachment(scene: &mut Scene, id: AttachmentId, point: Vec3) -> Result<()> {
    check::point("an attachment's point", point)?;
    let [held, End::World(target)] = &mut scene.attachments.get_mut(id)?.ends else {
        return Err(Error::Invalid { what: "the attachment", reason: "it is not to the world" });
    };
    *target = point;
    let held = held.object();
    sleep::wake(scene, held);
    Ok(())
}

/// Moves every point that is given in world space, and wakes nothing.
pub(super) fn shift(Scene { bodies, shapes, attachments, .. }: &mut Scene, shift: Vec3) {
    for entry in &mut bodies.entries {
        entry.body.shift(shift);
        bodies.tree.set(entry.id.index() as u32, &entry.body.bounds());
    }
    for (id, shape) in shapes.entries.iter_mut() {
        shape.def.transform.position += shift;
        shapes.tree.set(id.index() as u32, &shape.bounds());
        let on_ground = shape.supports.iter_mut().filter(|support| support.other == ObjectId::Ground);
        on_ground.for_each(|support| support.points[1] += shift);
    }
    bodies.tree.refit();
    shapes.tree.refit();
    for (_, attachment) in attachments.iter_mut() {
        if let End::World(point) = &mut attachment.ends[1] {
            *point += shift;
        }
    }
}
