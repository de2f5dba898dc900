//! Shots, blows and explosions.

use crate::convert::{ToBevy, ToKke, setters};
use crate::{Hit, Physics, PhysicsError};
use bevy::prelude::*;
use kke::bridge::{Charge, PieceId};
use kke::core::{AnyBody, Blast, PhysicsWorld};

/// A shot that has gone through a wall starts again this far behind it, in metres.
const PAST_THE_WALL: f32 = 0.01;

/// A hit at a point, such as a hitscan bullet or the blow of an axe. It acts as a steel ball would.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Damage {
    /// The way that it travels.
    pub direction: Dir3,
    /// In joules. A pistol bullet has about 500, a rifle bullet 2,000 and a sledgehammer 300.
    pub energy: f32,
    /// In m/s. For the same energy, a slower hit is heavier: it pushes more and spreads further. Default: 350.
    pub speed: f32,
    /// In metres. Default: 0.005.
    pub radius: f32,
    /// Whether hits on the same chunk add up until it gives. Default: yes.
    pub accumulates: bool,
}

impl Damage {
    /// A bullet of `energy` joules.
    pub fn new(direction: Dir3, energy: f32) -> Self {
        Self::of(direction, &kke::bridge::Damage::new([0.0; 3], direction.to_kke(), energy))
    }

    setters! {
        with_speed => speed: f32,
        with_radius => radius: f32,
        with_accumulates => accumulates: bool,
    }

    fn of(
        direction: Dir3,
        &kke::bridge::Damage { energy, speed, radius, accumulates, .. }: &kke::bridge::Damage,
    ) -> Self {
        Self { direction, energy, speed, radius, accumulates }
    }
}

/// What [`Damage`] did.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Strike {
    /// Whether a prop was holed, cracked, dented or broken.
    pub gave: bool,
    /// If it went through: the ray on which it flies on, and what is left of it.
    pub onward: Option<(Ray3d, Damage)>,
}

/// Damage. It acts at once, and the pieces get their entities at the end of the next step.
impl Physics {
    /// Strikes what a query hit. A prop may break, and any other body is only pushed.
    ///
    /// You may cast all of a shotgun's rays first. A hit on a piece that has since broken lands on what is there now.
    pub fn strike(&mut self, hit: &Hit, damage: Damage) -> Result<Strike, PhysicsError> {
        self.strike_body(hit.body, hit.piece, hit.point, damage)
    }

    /// Strikes an entity at a point in world space.
    pub fn strike_at(&mut self, entity: Entity, point: Vec3, damage: Damage) -> Result<Strike, PhysicsError> {
        let body = self.body(entity)?;
        self.strike_body(body, self.world.piece_of(body), point, damage)
    }

    /// Sets off `tnt` kg of TNT: 0.2 for a grenade, 1 for a rocket. It pushes by exposed area, so a cup flies and a
    /// boulder barely moves, and walls shelter. Returns how many bodies it pushed.
    pub fn detonate(&mut self, center: Vec3, tnt: f32) -> Result<usize, PhysicsError> {
        Ok(self.world.detonate(&Charge::new(center.to_kke(), tnt))?)
    }

    /// As [`detonate`](Self::detonate), but gives everything the same speed whatever it weighs: `speed` m/s at the
    /// centre, and none at `radius` metres.
    pub fn blast(&mut self, center: Vec3, radius: f32, speed: f32) -> Result<usize, PhysicsError> {
        Ok(self.world.blast(&Blast::new(center.to_kke(), radius, speed))?)
    }

    fn strike_body(
        &mut self,
        body: AnyBody,
        piece: Option<PieceId>,
        point: Vec3,
        Damage { direction, energy, speed, radius, accumulates }: Damage,
    ) -> Result<Strike, PhysicsError> {
        let damage = kke::bridge::Damage::new(point.to_kke(), direction.to_kke(), energy);
        let damage = damage.with_speed(speed).with_radius(radius).with_accumulates(accumulates);
        let Some(piece) = piece else { return Ok(self.lodge(body, &damage).map(|()| Strike::default())?) };
        let report = self.world.strike(piece, &damage)?;
        let ray = |from: kke::core::Vec3| Ray3d::new(from.to_bevy() + direction * PAST_THE_WALL, direction);
        Ok(Strike {
            gave: report.gave,
            onward: report.onward.map(|left| (ray(left.point), Damage::of(direction, &left))),
        })
    }

    /// The striker stays in the body, and the two share its momentum.
    fn lodge(&mut self, body: AnyBody, damage: &kke::bridge::Damage) -> kke::core::Result<()> {
        for (what, value) in [("the energy", damage.energy), ("the speed", damage.speed)] {
            if !(value >= 0.0 && value.is_finite()) {
                return Err(kke::core::Error::OutOfRange { what, value, expected: "finite and not negative" });
            }
        }
        let (striker, target) = (2.0 * damage.energy / damage.speed.powi(2), self.world.mass_properties(body)?.mass);
        let momentum = damage.speed / (striker.recip() + target.recip());
        self.world.apply_impulse_at(body, damage.direction.normalize() * momentum, damage.point)
    }
}
