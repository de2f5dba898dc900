//! The forces between a character and deformables.

use super::capsule::shape_at;
use super::contacts::Ground;
use super::def::CharacterDef;
use super::faces;
use super::pushing::{BRAKING, Velocities};
use crate::bounds;
use crate::stand_in::{Stance, StandIn};
use kke_core::{BodyId, CharacterModel, CharacterMotion, Legs, Mat3, Quat, Shape, Vec3};

/// Below this speed, in m/s, its knees still the motion of its ground at this rate, in 1/s, so that both come to rest.
const SWAY: f32 = 0.05;
const KNEE_DAMPING: f32 = 60.0;

/// How the deformable under a character carried it in the world's last step, of `dt` seconds.
///
/// One that stands sways with its ground. One that walks keeps its balance, or it would stagger and slip off every rim.
pub(super) fn carried(def: &CharacterDef, stand_in: &StandIn, ground: &Ground, walk: Vec3, dt: f32) -> CharacterMotion {
    let motion = stand_in.motion;
    let Some(face) = faces::under(&stand_in.faces, ground).filter(|_| walk != Vec3::ZERO) else { return motion };
    CharacterMotion {
        shift: motion.shift + def.level(face.velocity * dt - motion.shift),
        velocity: motion.velocity + def.level(face.velocity - motion.velocity),
        ..motion
    }
}

/// Changes a character's velocities by what deformables did to it in that step.
pub(super) fn take_in(def: &CharacterDef, stand_in: &StandIn, ground: Option<Ground>, own: &mut Velocities, dt: f32) {
    let CharacterMotion { velocity, impulse, .. } = stand_in.motion;
    match (stand_in.stance, ground) {
        (Stance::Airborne, _) => own.momentum += impulse / def.mass,
        (Stance::Standing, Some(_)) if impulse != Vec3::ZERO => own.knockback = def.level(velocity - own.momentum),
        (Stance::Sinking, Some(ground)) => {
            let CharacterMotion { shift, velocity, .. } = carried(def, stand_in, &ground, own.walk, dt);
            // The legs take up a bounce: it rises only as fast as its ground lifts it.
            let lifted = if impulse == Vec3::ZERO { 0.0 } else { def.up.dot(shift) / dt };
            own.momentum = def.level(velocity) + def.up * def.up.dot(velocity).min(lifted.max(0.0));
            if own.momentum.length() < SWAY {
                own.momentum /= 1.0 + KNEE_DAMPING * dt;
            }
        }
        _ => {}
    }
}

/// How a character goes through the world's next step.
pub(super) struct Course {
    /// Where its feet start from, and their velocity.
    pub feet: Vec3,
    pub velocity: Vec3,
    pub ground: Option<Ground>,
    /// How its ground moves.
    pub ground_velocity: Vec3,
    /// The level velocity with which it wants to walk into a deformable.
    pub push: Option<Vec3>,
    /// Where its feet will end, and how far they may go in the step after.
    pub end: Vec3,
    pub stride: f32,
}

impl Course {
    /// For a character that has just been put there.
    pub fn at_rest(feet: Vec3) -> Self {
        let zero = Vec3::ZERO;
        Self { feet, velocity: zero, ground: None, ground_velocity: zero, push: None, end: feet, stride: 0.0 }
    }

    pub fn stance(&self) -> Stance {
        match self.ground {
            None => Stance::Airborne,
            Some(Ground { deformable: Some(_), .. }) => Stance::Sinking,
            Some(_) if self.push.is_some() => Stance::Pushing,
            Some(_) => Stance::Standing,
        }
    }

    pub fn model(&self, def: &CharacterDef, height: f32, body: BodyId) -> CharacterModel {
        let shape = Shape::capsule(0.5 * height - def.radius, def.radius);
        let margin = def.step_height.max(def.snap_distance) + 0.5 * def.radius + 2.0 * self.stride;
        let feet =
            self.ground.filter(|ground| ground.deformable.is_some()).map_or(self.feet, |on| self.footing(def, &on));
        CharacterModel {
            body,
            transform: shape_at(def, height, feet).1,
            mass: def.mass,
            velocity: self.velocity,
            legs: matches!(self.stance(), Stance::Standing | Stance::Pushing).then(|| self.legs(def)),
            reach: bounds::tight(&shape, &shape_at(def, height, self.end).1).grown(margin),
            shape,
        }
    }

    /// On the edge of a step the round end of the capsule would slip off, so its weight goes on the tread.
    fn footing(&self, def: &CharacterDef, ground: &Ground) -> Vec3 {
        let on_tread = ground.point + (ground.normal - def.up) * def.radius;
        let inwards = def.level(on_tread - self.feet).reject_from_normalized(ground.normal);
        if inwards.length() < 0.5 * def.radius { self.feet } else { on_tread + inwards / 3.0 }
    }

    fn legs(&self, def: &CharacterDef) -> Legs {
        let (push, grip) = (self.push.unwrap_or_default(), BRAKING * def.mass);
        let ahead = push.try_normalize().unwrap_or_else(|| def.up.any_orthonormal_vector());
        Legs {
            velocity: self.ground_velocity + push,
            axes: Quat::from_mat3(&Mat3::from_cols(ahead, def.up, ahead.cross(def.up))),
            forces: Vec3::new(if self.push.is_some() { def.push_force } else { grip }, f32::MAX, grip),
        }
    }
}
