//! Describing a character.

use kke_core::{Groups, Result, Vec3, check};

/// Everything that a new [`Character`](crate::Character) needs. Lengths are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CharacterDef {
    /// Where its feet start.
    pub position: Vec3,
    /// The direction of its head. Default: Y.
    pub up: Vec3,
    /// Of its capsule. Default: 0.3.
    pub radius: f32,
    /// From its feet to the top of its head. Default: 1.8.
    pub height: f32,
    /// Its height when it crouches. Default: 1.1.
    pub crouch_height: f32,
    /// With which it weighs on dynamic bodies and resists their blows, in kg. Default: 70.
    pub mass: f32,
    /// The steepest slope that it stands on, in radians. Default: 50°.
    pub max_slope: f32,
    /// The highest step that it walks up. Default: 0.35.
    pub step_height: f32,
    /// The deepest drop over which its feet keep to the ground. Default: 0.35.
    pub snap_distance: f32,
    /// With which it pushes dynamic bodies, in N. Default: 400.
    pub push_force: f32,
    /// What it collides with. Default: everything.
    pub groups: Groups,
    /// Any number of the game's, which its body carries.
    pub user_data: u64,
}

impl CharacterDef {
    /// An adult with its feet at `position`.
    pub fn new(position: impl Into<Vec3>) -> Self {
        Self {
            position: position.into(),
            up: Vec3::Y,
            radius: 0.3,
            height: 1.8,
            crouch_height: 1.1,
            mass: 70.0,
            max_slope: 50_f32.to_radians(),
            step_height: 0.35,
            snap_distance: 0.35,
            push_force: 400.0,
            groups: Groups::ALL,
            user_data: 0,
        }
    }

    kke_core::setters! {
        with_up => up: Vec3 as into,
        with_radius => radius: f32,
        with_height => height: f32,
        with_crouch_height => crouch_height: f32,
        with_mass => mass: f32,
        with_max_slope => max_slope: f32,
        with_step_height => step_height: f32,
        with_snap_distance => snap_distance: f32,
        with_push_force => push_force: f32,
        with_groups => groups: Groups,
        with_user_data => user_data: u64,
    }

    /// Refuses what cannot be simulated.
    pub fn validate(&self) -> Result<()> {
        check::point("position", self.position)?;
        check::direction("up", self.up)?;
        check::positive("radius", self.radius)?;
        check::that("height", self.height, self.height >= 2.0 * self.radius, "at least twice the radius")?;
        let fits = (2.0 * self.radius..=self.height).contains(&self.crouch_height);
        check::that("crouch height", self.crouch_height, fits, "from twice the radius to the full height")?;
        check::positive("mass", self.mass)?;
        check::that("max slope", self.max_slope, (0.0..=1.55).contains(&self.max_slope), "from 0 to 1.55 radians")?;
        check::that(
            "step height",
            self.step_height,
            (0.0..=self.height).contains(&self.step_height),
            "from 0 to the height",
        )?;
        check::that("snap distance", self.snap_distance, (0.0..=1e3).contains(&self.snap_distance), "from 0 to 1000")?;
        check::non_negative("push force", self.push_force)
    }

    /// The gap that the capsule keeps from everything, so that a cast never starts in an overlap.
    pub(super) fn skin(&self) -> f32 {
        self.radius / 30.0
    }

    /// How far a deformable may reach into the skin before the character gives way. Their own solver sees to less.
    pub(super) fn soft_slop(&self) -> f32 {
        0.5 * self.skin()
    }

    /// A lighter body bounces off the character as off a wall, in kg.
    pub(super) fn least_pushing_mass(&self) -> f32 {
        0.25 * self.mass
    }

    /// The part of a vector that is not along `up`.
    pub(super) fn level(&self, vector: Vec3) -> Vec3 {
        vector - self.up * self.up.dot(vector)
    }
}
