//! Pushing bodies. An impulse acts at once, and a force throughout the next step. Either wakes the body.

use crate::bodies::LockedAxes;
use crate::prelude::*;

/// Gives a rigid body an impulse in N s through its centre of mass.
#[export]
fn kke_body_apply_impulse(body: BodyId, impulse: Vec3) -> Result {
    Ok(body.world.write()?.apply_impulse(body.rigid()?, impulse)?)
}

/// Gives a body an impulse in N s, at a point in world space.
#[export]
fn kke_body_apply_impulse_at(body: BodyId, impulse: Vec3, point: Vec3) -> Result {
    Ok(body.world.write()?.apply_impulse_at(body.any(), impulse, point)?)
}

/// Gives a rigid body an angular impulse in N m s.
#[export]
fn kke_body_apply_angular_impulse(body: BodyId, impulse: Vec3) -> Result {
    Ok(body.world.write()?.apply_angular_impulse(body.rigid()?, impulse)?)
}

/// Pushes a rigid body with a force in N through its centre of mass.
#[export]
fn kke_body_apply_force(body: BodyId, force: Vec3) -> Result {
    Ok(body.world.write()?.apply_force(body.rigid()?, force)?)
}

/// Pushes a body with a force in N, at a point in world space.
#[export]
fn kke_body_apply_force_at(body: BodyId, force: Vec3, point: Vec3) -> Result {
    Ok(body.world.write()?.apply_force_at(body.any(), force, point)?)
}

/// Turns a rigid body with a torque in N m.
#[export]
fn kke_body_apply_torque(body: BodyId, torque: Vec3) -> Result {
    Ok(body.world.write()?.apply_torque(body.rigid()?, torque)?)
}

/// Has a kinematic body reach `target` in the next step, of `dt` seconds, carrying and pushing what is in its way.
#[export]
fn kke_body_move_to(body: BodyId, target: Transform, dt: f32) -> Result {
    Ok(body.world.write()?.move_to(body.rigid()?, target.cast(), dt)?)
}

/// Changes the factor on a rigid body's gravity.
#[export]
fn kke_body_set_gravity_scale(body: BodyId, scale: f32) -> Result {
    Ok(body.world.write()?.set_gravity_scale(body.rigid()?, scale)?)
}

/// Changes the rates at which a rigid body loses speed and spin, in 1/s.
#[export]
fn kke_body_set_damping(body: BodyId, linear: f32, angular: f32) -> Result {
    Ok(body.world.write()?.set_damping(body.rigid()?, linear, angular)?)
}

/// Changes the axes along or about which a rigid body cannot move.
#[export]
fn kke_body_set_locked_axes(body: BodyId, locked_axes: LockedAxes) -> Result {
    Ok(body.world.write()?.set_locked_axes(body.rigid()?, locked_axes.cast())?)
}
