//! Cutting props cleanly.

use crate::convert::ToKke;
use crate::{CollisionGroups, Physics, PhysicsError};
use bevy::prelude::*;

/// A clean cut, in world space. It goes through any material, so the game decides what may be cut.
#[derive(Clone, Debug, PartialEq)]
pub struct Blade(kke::bridge::Blade);

impl Blade {
    /// Cuts right through, along the plane through a point.
    pub fn plane(point: Vec3, normal: Vec3) -> Self {
        Self(kke::bridge::Blade::plane(point.to_kke(), normal.to_kke()))
    }

    /// Cuts where a straight edge has passed between two positions of its ends, and notches what stops it.
    pub fn sweep(from: [Vec3; 2], to: [Vec3; 2]) -> Self {
        Self(kke::bridge::Blade::sweep(from.map(Vec3::to_kke), to.map(Vec3::to_kke)))
    }

    /// Cuts around a flat polygon of up to 64 corners, as far as `depth` on both sides, and pushes the plug out.
    pub fn opening(outline: impl IntoIterator<Item = Vec3>, depth: Vec3) -> Self {
        Self(kke::bridge::Blade::opening(outline.into_iter().map(Vec3::to_kke), depth.to_kke()))
    }

    /// Sets the width of the slot that a sweep leaves, in metres. Default: 0.002.
    #[must_use]
    pub fn with_kerf(self, kerf: f32) -> Self {
        Self(self.0.with_kerf(kerf))
    }

    /// Sets how fast the two sides part, or a plug leaves, in m/s. Default: 0, and 4 for an opening.
    #[must_use]
    pub fn with_speed(self, speed: f32) -> Self {
        Self(self.0.with_speed(speed))
    }

    /// Sets what [`Physics::cut_all`] acts on. Default: everything.
    #[must_use]
    pub fn with_groups(self, groups: CollisionGroups) -> Self {
        Self(self.0.with_groups(groups.into()))
    }
}

/// Cutting. It acts at once, and [`Broke`](crate::Broke) names the new pieces at the end of the next step.
impl Physics {
    /// Cuts one piece, or all the pieces of a prop. Returns how many pieces that is in afterwards.
    pub fn cut(&mut self, entity: Entity, blade: &Blade) -> Result<usize, PhysicsError> {
        let pieces = match self.prop(entity) {
            Ok(prop) => self.world.pieces_of(prop)?.map(|piece| piece.id()).collect(),
            Err(_) => vec![self.piece(entity)?.id()],
        };
        pieces.into_iter().map(|piece| Ok(self.world.cut(piece, &blade.0)?.len())).sum()
    }

    /// Cuts every piece, rope and cloth that the blade reaches, and returns how many that was.
    pub fn cut_all(&mut self, blade: &Blade) -> Result<usize, PhysicsError> {
        Ok(self.world.cut_all(&blade.0)?)
    }
}
