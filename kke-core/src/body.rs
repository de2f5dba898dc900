//! Describing a rigid body.

use crate::{Groups, MassProperties, Material, Result, Shape, Transform, Velocity, check};

/// What moves a rigid body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Motion {
    /// Forces and contacts do. It sleeps when it comes to rest.
    #[default]
    Dynamic,
    /// Nothing does, until it is activated and becomes dynamic.
    Inactive,
    /// The game does. It pushes dynamic bodies and feels nothing.
    Kinematic,
    /// Nothing does.
    Static,
}

/// Everything that a new rigid body needs.
///
/// ```
/// use kke_core::{BodyDef, Material, Shape};
/// let ball = BodyDef::new(Shape::sphere(0.1)).with_material(Material::STEEL).with_velocity([8.0, 0.0, 0.0]);
/// assert!(ball.validate().is_ok());
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BodyDef {
    /// What collides, in the body's frame.
    pub shape: Shape,
    /// Default: dynamic.
    pub motion: Motion,
    /// Where the body's frame starts.
    pub transform: Transform,
    /// How it moves at the start.
    pub velocity: Velocity,
    /// Gives density, friction and restitution, and the stiffness with which it strikes breakables.
    /// Default: 1000 kg/m³, friction 0.6, no bounce, as stiff as stone.
    pub material: Material,
    /// Overrides the mass that shape and density give.
    pub mass: Option<MassProperties>,
    /// What it collides with. Default: everything.
    pub groups: Groups,
    /// Whether its contacts appear in [`RigidHost::contacts`](crate::RigidHost::contacts). Default: no.
    pub reports_contacts: bool,
    /// Any number of the game's.
    pub user_data: u64,
}

impl BodyDef {
    /// A dynamic body at the origin.
    pub fn new(shape: Shape) -> Self {
        Self {
            shape,
            motion: Motion::Dynamic,
            transform: Transform::IDENTITY,
            velocity: Velocity::ZERO,
            material: Material::elastic(1000.0, 3e10, 0.3),
            mass: None,
            groups: Groups::ALL,
            reports_contacts: false,
            user_data: 0,
        }
    }

    /// A static body at the origin.
    pub fn fixed(shape: Shape) -> Self {
        Self::new(shape).with_motion(Motion::Static)
    }

    crate::setters! {
        with_motion => motion: Motion,
        with_transform => transform: Transform as into,
        with_velocity => velocity: Velocity as into,
        with_material => material: Material,
        with_mass_properties => mass: MassProperties as Some,
        with_groups => groups: Groups,
        with_reports_contacts => reports_contacts: bool,
        with_user_data => user_data: u64,
    }

    /// Sets the mass in kg, spread evenly through the shape.
    #[must_use]
    pub fn with_mass(self, mass: f32) -> Self {
        let unit = self.shape.mass_properties(1.0);
        self.with_mass_properties(unit.scaled(mass / unit.mass))
    }

    /// The mass given, or else that of the shape filled with the material.
    pub fn mass_properties(&self) -> MassProperties {
        self.mass.unwrap_or_else(|| self.shape.mass_properties(self.material.density))
    }

    /// Refuses what no engine could simulate.
    pub fn validate(&self) -> Result<()> {
        self.shape.validate()?;
        self.transform.validate()?;
        self.velocity.validate()?;
        self.material.validate()?;
        match self.motion {
            Motion::Dynamic | Motion::Inactive => self.mass_properties().validate(),
            Motion::Kinematic | Motion::Static => self.mass.map_or(Ok(()), |mass| check::finite("mass", mass.mass)),
        }
    }
}
