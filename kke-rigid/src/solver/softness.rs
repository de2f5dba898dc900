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
        let (softness, give) = Self::of_massless_spring(omega * omega, 2.0 * damping_ratio * omega, substep);
        Self { firmness: softness.firmness / (1.0 + give), ..softness }
    }

    /// From N/m and N·s/m, with how far it gives way, as an inverse mass. On a mass, divide the firmness by
    /// `1 + mass × give`.
    pub fn of_massless_spring(stiffness: f32, damping: f32, substep: f32) -> (Self, f32) {
        let resistance = damping + substep * stiffness;
        let give = 1.0 / (substep * resistance);
        if give.is_finite() { (Self { rate: stiffness / resistance, firmness: 1.0 }, give) } else { Default::default() }
    }
}
