//! A world's settings. To change one, get them all into a struct that started from its defaults, and set them again.

use crate::prelude::*;
use kke::{bridge, fem, rigid};

/// Gravity, in m/s^2.
#[export]
fn kke_world_get_gravity(world: WorldId) -> Result<Vec3> {
    Ok(world.read()?.gravity())
}

/// Sets gravity for rigid bodies, deformables and debris alike. A change wakes everything.
#[export]
fn kke_world_set_gravity(world: WorldId, gravity: Vec3) -> Result {
    Ok(world.write()?.set_gravity(gravity)?)
}

/// How rigid bodies are simulated. The defaults suit things of 1 cm to 10 m, at 60 steps a second.
#[def(rigid::RigidSettings = rigid::RigidSettings::new())]
struct RigidSettings {
    /// Solver steps in each step, from 1 to 64. More make stacks and joints stiffer. Default: 4.
    substeps: u32,
    /// How stiff contacts are, in Hz. Default: 40.
    contact_hertz: f32,
    /// How fast bodies that overlap may be pushed apart, in m/s. Default: 2.
    max_push_speed: f32,
    /// Slower impacts do not bounce, in m/s. Default: 1.
    #[unbounded]
    bounce_speed: f32,
    /// Slower impacts give no hit event, in m/s. Default: 1.
    #[unbounded]
    hit_speed: f32,
    /// An inactive body that is hit this fast becomes dynamic, in m/s. Default: 1.
    #[unbounded]
    activation_speed: f32,
    /// Whether bodies fall asleep. Default: yes.
    sleep: bool,
    /// A body is still while no point of it is faster than this, in m/s. Default: 0.05.
    sleep_speed: f32,
    /// Bodies that touch fall asleep once all have been still for this many seconds. Default: 0.5.
    sleep_time: f32,
    /// No body is faster, in m/s. Default: 1000.
    max_speed: f32,
    /// How fast a body that rocks slowly to and fro loses its speed while sleep is on, in 1/s. Default: 6.
    rocking_damping: f32,
}

/// How rigid bodies are simulated.
#[export]
fn kke_world_get_rigid_settings(world: WorldId) -> Result<RigidSettings> {
    Ok(world.read()?.rigid_settings().cast())
}

/// Changes how rigid bodies are simulated.
#[export]
fn kke_world_set_rigid_settings(world: WorldId, settings: &RigidSettings) -> Result {
    let mut world = world.write()?;
    let mut all = world.rigid_settings();
    settings.copy_to(&mut all);
    Ok(world.set_rigid_settings(all)?)
}

/// How deformables are simulated.
#[def(fem::SoftSettings = fem::SoftSettings::new())]
struct SoftSettings {
    /// Whether those that have come to rest sleep. Default: yes.
    sleep: bool,
    /// How many cracks may open in one step. The others wait. Default: 8.
    cracks_per_step: u32,
}

/// How deformables are simulated.
#[export]
fn kke_world_get_soft_settings(world: WorldId) -> Result<SoftSettings> {
    Ok(world.read()?.soft_settings().cast())
}

/// Changes how deformables are simulated.
#[export]
fn kke_world_set_soft_settings(world: WorldId, settings: &SoftSettings) -> Result {
    let mut world = world.write()?;
    let mut all = world.soft_settings();
    settings.copy_to(&mut all);
    Ok(world.set_soft_settings(all)?)
}

/// How deformables and rigid bodies meet.
#[def(bridge::CouplingSettings = bridge::CouplingSettings::new())]
struct CouplingSettings {
    /// When off, deformables pass through every rigid body, the ground included. Default: on.
    enabled: bool,
    /// Scales what rigid bodies receive. Only 1, the default, keeps momentum.
    push_scale: f32,
    /// Deformables that may be awake. Past it props do not flex, and any fragment may become rubble. Default: 64.
    awake_deformables: u32,
    /// Fragments of deformables that may become rigid rubble in one step. Default: 6.
    handovers_per_step: u32,
}

/// How deformables and rigid bodies meet.
#[export]
fn kke_world_get_coupling(world: WorldId) -> Result<CouplingSettings> {
    Ok(world.read()?.coupling().cast())
}

/// Changes how deformables and rigid bodies meet, from the next step on.
#[export]
fn kke_world_set_coupling(world: WorldId, settings: &CouplingSettings) -> Result {
    Ok(world.write()?.set_coupling(settings.cast())?)
}

/// How much a world may break and hold. A budget costs detail, and never changes whether a prop gives.
#[def(bridge::Budgets = bridge::Budgets::new())]
struct Budgets {
    /// Pieces that may break in full detail in one step. The rest get their finer cracks later. Default: 8.
    breaks_per_step: u32,
    /// Broken pieces that are dynamic bodies. Default: 800.
    rubble: u32,
    /// Settled pieces that are kept as static bodies once the rubble budget is full. Default: 20,000.
    frozen: u32,
    /// Debris particles. Past it the oldest goes. Default: 4,000.
    debris: u32,
    /// A loose piece shorter than this, in metres, is debris from the start. Default: 0.015.
    debris_size: f32,
    /// How long debris lasts, in seconds. It may be infinite. Default: 10.
    #[unbounded]
    debris_lifetime: f32,
    /// Where the player is. Of pieces that are otherwise alike, the furthest goes first.
    viewer: Option<Vec3>,
}

/// The limits on breaking, rubble and debris.
#[export]
fn kke_world_get_budgets(world: WorldId) -> Result<Budgets> {
    Ok(world.read()?.budgets().cast())
}

/// Changes those limits, from the next step on.
#[export]
fn kke_world_set_budgets(world: WorldId, budgets: &Budgets) -> Result {
    Ok(world.write()?.set_budgets(budgets.cast())?)
}
