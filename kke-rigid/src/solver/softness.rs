//! A damped spring, in the form that an impulse solver uses (Catto, *Soft Constraints*, GDC 2011).

use std::f32::consts::TAU;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Softness {
    /// The speed asked for, for each metre or radian of error.
    pub rate: f32,
    /// The share of the rigid impulse that is applied. The rest of the impulse so far is let go.
    pub firmness: f32,
}

impl Softness {
    pub const RIGID: Self = Self { rate: 0.0, firmness: 1.0 };

    /// From a natural frequency and a damping ratio, whatever the mass.
    pub fn from_hertz(hertz: f32, damping_ratio: f32, substep: f32) -> Self {
        let omega = TAU * hertz;
        Self::from_spring(omega * omega, 2.0 * damping_ratio * omega, 1.0, substep)
    }

    /// From N/m and N·s/m, on an effective mass in kg.
    pub fn from_spring(stiffness: f32, damping: f32, mass: f32, substep: f32) -> Self {
        let resistance = damping + substep * stiffness;
        if resistance > 0.0 {
            Self { rate: stiffness / resistance, firmness: 1.0 / (1.0 + mass / (substep * resistance)) }
        } else {
            Self::default()
        }
    }
}
