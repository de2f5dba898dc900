//! The character. It has no cache.

use super::v1;
use crate::character::{Character, CharacterDef, Ground, Push};
use crate::collide::ShapePart;
use crate::query::ShapeHit;
use crate::stand_in::{Stance, StandIn};
use kke_core::{Stored, Vec3, record};

impl Stored for Character {
    const TAG: [u8; 4] = *b"CHAR";
    type Format1 = v1::Character;
}

record!(CharacterDef {
    1: position, 2: up, 3: radius, 4: height, 5: crouch_height, 6: mass, 7: max_slope, 8: step_height,
    9: snap_distance, 10: push_force, 11: groups, 12: user_data
} where Self::validate);
record!(Ground { 1: body, 2: point, 3: normal, 4: deformable = None });
record!(enum ShapePart { 0 => Whole, 1 => Compound { 1: index }, 2 => Triangle { 1: index, 2: barycentric } });
record!(ShapeHit { 1: body, 2: share, 3: point, 4: normal, 5: part = ShapePart::Whole });
record!(Push { 1: body, 2: point, 3: impulse });
record!(Character {
    1: def, 2: body, 3: position, 4: velocity, 5: momentum, 6: ground, 7: foothold, 8: is_crouching, 9: hits,
    10: knockback = Vec3::ZERO, 11: pushes = Vec::new(), 12: sinking = 0.0; context
});

record!(enum Stance { 0 => Airborne, 1 => Standing, 2 => Pushing, 3 => Sinking });
record!(StandIn { 1: model, 2: stance, 3: motion, 4: faces } where Self::validate);
