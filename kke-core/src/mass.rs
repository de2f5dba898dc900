//! Mass, centre of mass and inertia.

use crate::{Error, Result, Transform, Velocity, check, math};
use glam::{Mat3, Vec3};

/// How a body's mass is spread, in the body's own frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MassProperties {
    /// In kg.
    pub mass: f32,
    /// The centre of mass, in metres.
    pub center: Vec3,
    /// The inertia tensor about the centre of mass, in kg·m².
    pub inertia: Mat3,
}

impl MassProperties {
    /// No mass at all.
    pub const ZERO: Self = Self { mass: 0.0, center: Vec3::ZERO, inertia: Mat3::ZERO };

    /// The properties of several parts held together.
    pub fn combined(parts: impl IntoIterator<Item = Self>) -> Self {
        parts.into_iter().fold(Self::ZERO, |a, b| {
            let mass = a.mass + b.mass;
            if mass <= 0.0 {
                return a;
            }
            let share = b.mass / mass;
            let apart = b.center - a.center;
            let parallel_axis = Mat3::IDENTITY * apart.length_squared() - math::outer(apart, apart);
            let inertia = a.inertia + b.inertia + parallel_axis * (a.mass * share);
            Self { mass, center: a.center + apart * share, inertia }
        })
    }

    /// The same shape at `factor` times the density.
    #[must_use]
    pub fn scaled(&self, factor: f32) -> Self {
        Self { mass: self.mass * factor, center: self.center, inertia: self.inertia * factor }
    }

    /// As seen from outside a frame that is placed at `transform`.
    #[must_use]
    pub fn transformed(&self, transform: &Transform) -> Self {
        let inertia = math::rotate_tensor(transform.rotation, self.inertia);
        Self { mass: self.mass, center: transform.point(self.center), inertia }
    }

    /// In joules, for a velocity in the same axes.
    pub fn kinetic_energy(&self, velocity: &Velocity) -> f32 {
        0.5 * (self.mass * velocity.linear.length_squared() + velocity.angular.dot(self.inertia * velocity.angular))
    }

    /// In kg·m²/s about a point, for a velocity in the same axes.
    pub fn angular_momentum(&self, velocity: &Velocity, about: Vec3) -> Vec3 {
        (self.center - about).cross(velocity.linear * self.mass) + self.inertia * velocity.angular
    }

    /// The velocity after an impulse in N·s at a point, all in the same frame as these properties.
    pub fn pushed(&self, velocity: Velocity, impulse: Vec3, point: Vec3) -> Velocity {
        self.kicked(velocity, impulse, (point - self.center).cross(impulse))
    }

    /// The velocity after an impulse in N·s through the centre of mass, and an angular one in N·m·s.
    pub fn kicked(&self, velocity: Velocity, impulse: Vec3, angular: Vec3) -> Velocity {
        Velocity::new(
            velocity.linear + impulse / self.mass,
            velocity.angular + math::inverse_or_zero(self.inertia) * angular,
        )
    }

    /// Refuses a mass or an inertia that is not above zero.
    pub fn validate(&self) -> Result<()> {
        check::positive("mass", self.mass)?;
        check::point("centre of mass", self.center)?;
        if !self.inertia.is_finite() {
            return Err(Error::NotFinite { what: "inertia" });
        }
        check::positive("inertia", self.inertia.x_axis.x.min(self.inertia.y_axis.y).min(self.inertia.z_axis.z))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_cubes_make_a_bar() {
        let cube = MassProperties { mass: 1.0, center: Vec3::ZERO, inertia: Mat3::IDENTITY * (1.0 / 6.0) };
        let bar = MassProperties::combined([3.0, 4.0].map(|x| cube.transformed(&Transform::at([x, 0.0, 0.0]))));
        assert_eq!((bar.mass, bar.center), (2.0, Vec3::new(3.5, 0.0, 0.0)));
        assert!(bar.inertia.abs_diff_eq(Mat3::from_diagonal(Vec3::new(2.0, 5.0, 5.0) * (2.0 / 12.0)), 1e-6));
    }
}
