//! The forces between a character and dynamic bodies.

use super::capsule::Capsule;
use super::contacts::{Ground, Push};
use super::def::CharacterDef;
use crate::body::Body;
use crate::edit::forces;
use crate::query::ShapeHit;
use crate::world::RigidWorld;
use kke_core::{Result, Vec3};

/// How quickly a character that was knocked back stops on the ground, in m/s²: shoes with a friction of 0.8.
pub(super) const BRAKING: f32 = 8.0;
/// A body that comes slower than this, in m/s, only leans on the character.
const SLOWEST_BLOW: f32 = 0.05;

/// The three velocities that move a character, in m/s.
pub(super) struct Velocities {
    /// What the game asks for.
    pub walk: Vec3,
    /// Of its ground, or of its flight.
    pub momentum: Vec3,
    /// What is left of the blows that it took. It is level.
    pub knockback: Vec3,
}

/// Lists the heavy bodies that would run into the character within `dt`, and shares their momentum with it.
///
/// In the solver the character's body is kinematic, and would stop a lorry dead. After this the two move together.
pub(super) fn take_blows(
    capsule: &mut Capsule<'_>,
    feet: Vec3,
    ground: Option<Ground>,
    velocities: &mut Velocities,
    dt: f32,
    pushes: &mut Vec<Push>,
) {
    let half_height = 0.5 * capsule.height - capsule.def.radius;
    let (def, Velocities { walk, momentum, knockback }) = (capsule.def, velocities);
    let (own, center) = (*walk + *momentum + *knockback, feet + def.up * (0.5 * capsule.height));
    let travel = |body: &Body| {
        let is_heavy = body.is_dynamic() && body.is_awake && body.mass.mass >= def.least_pushing_mass();
        let is_underfoot = ground.is_some_and(|ground| ground.body == body.id);
        (is_heavy && !is_underfoot).then(|| (own - body.velocity_at(center)) * dt)
    };
    capsule.cast_at_each(feet, own.length() * dt, travel, |body, hit| {
        // On the ground, the legs bear what comes from above.
        let normal = if ground.is_some() { def.level(hit.normal) } else { hit.normal };
        let (is_sideways, normal) = (normal.length() > 0.3, normal.normalize_or_zero());
        // A flat front meets the capsule along a line, and pushes at the height of its own centre.
        let wanted = def.up.dot(body.center.as_vec3() - center).clamp(-half_height, half_height);
        let is_flat = def.up.dot(hit.normal).abs() < 0.01;
        let point = hit.point + def.up * if is_flat { wanted - def.up.dot(hit.point - center) } else { 0.0 };
        let approach = normal.dot(body.velocity_at(point) - *momentum);
        if !is_sideways || approach < SLOWEST_BLOW {
            return;
        }
        let facing = def.level(normal).normalize_or_zero();
        *walk -= facing * facing.dot(*walk).min(0.0);
        let closing = approach - normal.dot(*walk + *knockback);
        if closing > 0.0 {
            let impulse = normal * (closing / (1.0 / def.mass + inverse_mass_at(body, point, normal)));
            *knockback += def.level(impulse) / def.mass;
            *momentum += (impulse - def.level(impulse)) / def.mass;
            pushes.push(Push { body: body.id, point, impulse });
        }
    });
}

/// Pushes the dynamic bodies that are in the way.
pub(super) fn push_obstacles(
    world: &mut RigidWorld,
    def: &CharacterDef,
    hits: &[ShapeHit],
    ground: Option<Ground>,
    walk: Vec3,
    dt: f32,
) -> Result<()> {
    for (index, hit) in hits.iter().enumerate() {
        let (body, Some(away)) = (world.body(hit.body)?, (-def.level(hit.normal)).try_normalize()) else { continue };
        let is_underfoot = ground.is_some_and(|ground| ground.body == hit.body);
        if !body.is_dynamic() || is_underfoot || hits[..index].iter().any(|earlier| earlier.body == hit.body) {
            continue;
        }
        // No more than brings the point up to walking speed, so that a cup is not shot across the room.
        let needed = away.dot(walk - body.velocity_at(hit.point)) / (inverse_mass_at(&body, hit.point, away) * dt);
        if needed > 0.0 {
            world.apply_force_at(hit.body, away * needed.min(def.push_force), hit.point)?;
        }
    }
    Ok(())
}

/// Loads a dynamic body with the character's weight.
pub(super) fn weigh_on(world: &mut RigidWorld, def: &CharacterDef, ground: &Ground, is_moving: bool) -> Result<()> {
    let body = world.body(ground.body)?;
    // What sleeps under a character that stands still has already settled under its weight.
    if !body.is_dynamic() || !(body.is_awake || is_moving) {
        return Ok(());
    }
    // A pebble would be shot out from under the full weight, which has no inertia here.
    let weight = world.settings().gravity * def.mass.min(10.0 * body.mass.mass);
    let torque = world.arm(ground.body, ground.point)?.cross(weight);
    forces::apply_weight(&mut world.pipeline.scene, ground.body, weight, torque)
}

/// The change of a point's speed along a unit `direction`, for a unit impulse there.
fn inverse_mass_at(body: &Body, point: Vec3, direction: Vec3) -> f32 {
    let arm = (point.as_dvec3() - body.center).as_vec3();
    direction.dot(body.response(direction, arm.cross(direction)).at_offset(arm))
}
