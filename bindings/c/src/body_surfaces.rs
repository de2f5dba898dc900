//! How bodies meet: groups, friction, conveyors and one-way platforms.

use crate::prelude::*;

/// What a body collides with.
#[export]
fn kke_body_get_groups(body: BodyId) -> Result<Groups> {
    Ok(body.world.read()?.groups(body.any())?.cast())
}

/// Changes what a body collides with.
#[export]
fn kke_body_set_groups(body: BodyId, groups: Groups) -> Result {
    Ok(body.world.write()?.set_groups(body.any(), groups.cast())?)
}

/// What a body is made of.
#[export]
fn kke_body_get_material(body: BodyId) -> Result<Material> {
    Ok(body.world.read()?.material(body.any())?.cast())
}

/// Changes a rigid body's friction and restitution. Its mass stays as it is.
#[export]
fn kke_body_set_material(body: BodyId, material: Material) -> Result {
    Ok(body.world.write()?.set_material(body.rigid()?, material.cast())?)
}

/// Gives each triangle of a mesh or a height field the material that its entry of `indices` picks.
#[export]
fn kke_body_set_triangle_materials(body: BodyId, materials: &[Material], indices: &[u32]) -> Result {
    Ok(body.world.write()?.set_triangle_materials(body.rigid()?, &materials.cast(), indices)?)
}

/// What a rigid body is made of at its nearest point to `point`, such as where a ray hit.
#[export]
fn kke_body_get_material_at(body: BodyId, point: Vec3) -> Result<Material> {
    Ok(body.world.read()?.material_at(body.rigid()?, point)?.cast())
}

/// Makes a rigid body a conveyor, which drags what touches it along at this velocity, in m/s in its own frame.
#[export]
fn kke_body_set_surface_velocity(body: BodyId, velocity: Vec3) -> Result {
    Ok(body.world.write()?.set_surface_velocity(body.rigid()?, velocity)?)
}

/// Makes a rigid body solid only on the side that faces this way in its frame. Zero makes it solid all round again.
#[export]
fn kke_body_set_one_way(body: BodyId, solid_side: Vec3) -> Result {
    Ok(body.world.write()?.set_one_way(body.rigid()?, (solid_side != Vec3::ZERO).then_some(solid_side))?)
}

/// Sets whether a rigid body's contacts are listed after a step.
#[export]
fn kke_body_set_reports_contacts(body: BodyId, reports: bool) -> Result {
    Ok(body.world.write()?.set_reports_contacts(body.rigid()?, reports)?)
}

/// With false, deformables pass through this rigid body.
#[export]
fn kke_body_set_mirrored(body: BodyId, mirrored: bool) -> Result {
    Ok(body.world.write()?.set_mirrored(body.rigid()?, mirrored)?)
}
