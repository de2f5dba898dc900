//! What things are made of.

use crate::{Result, check};

/// A solid's handbook values. Start from a preset and change what differs.
///
/// ```
/// let oak = kke_core::Material::WOOD.with_density(750.0).with_strength(100e6);
/// assert!(oak.validate().is_ok());
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// In kg/m³.
    pub density: f32,
    /// Young's modulus, in Pa.
    pub young: f32,
    /// Poisson's ratio, from 0 to 0.49.
    pub poisson: f32,
    /// The tensile stress at which it cracks, in Pa; infinite if it never does.
    pub strength: f32,
    /// The work to open a crack, in J/m².
    pub fracture_energy: f32,
    /// The von Mises stress at which it deforms for good, in Pa; infinite if it never does.
    pub yield_stress: f32,
    /// Coulomb's coefficient.
    pub friction: f32,
    /// The share of its speed that it keeps in a bounce.
    pub restitution: f32,
}

impl Material {
    /// Softwood, along the grain.
    pub const WOOD: Self = Self::elastic(600.0, 1e10, 0.3).brittle(80e6, 3000.0).surface(0.6, 0.1);
    /// Limestone or concrete.
    pub const STONE: Self = Self::elastic(2500.0, 3e10, 0.2).brittle(4e6, 100.0).surface(0.7, 0.05);
    /// Annealed soda-lime glass.
    pub const GLASS: Self = Self::elastic(2500.0, 7e10, 0.22).brittle(45e6, 8.0).surface(0.5, 0.1);
    /// Fired earthenware.
    pub const CERAMIC: Self = Self::elastic(2300.0, 5e10, 0.22).brittle(25e6, 20.0).surface(0.6, 0.1);
    /// Mild steel.
    pub const STEEL: Self = Self { yield_stress: 250e6, ..Self::elastic(7870.0, 2e11, 0.29).surface(0.5, 0.15) };
    /// Soft rubber.
    pub const RUBBER: Self = Self::elastic(1100.0, 1e6, 0.47).surface(0.9, 0.6);
    /// Firm gelatine.
    pub const JELLY: Self = Self::elastic(1000.0, 1e4, 0.45).surface(0.6, 0.1);
    /// Laid rope of a natural fibre, over its whole section. One 2 cm thick weighs 0.25 kg a metre and bears 31 kN.
    pub const ROPE: Self = Self { strength: 1e8, ..Self::elastic(800.0, 1e9, 0.3).surface(0.7, 0.0) };

    /// A material that neither cracks nor yields, from kg/m³, Young's modulus in Pa and Poisson's ratio.
    pub const fn elastic(density: f32, young: f32, poisson: f32) -> Self {
        Self {
            density,
            young,
            poisson,
            strength: f32::INFINITY,
            fracture_energy: 0.0,
            yield_stress: f32::INFINITY,
            friction: 0.6,
            restitution: 0.0,
        }
    }

    const fn brittle(self, strength: f32, fracture_energy: f32) -> Self {
        Self { strength, fracture_energy, ..self }
    }

    const fn surface(self, friction: f32, restitution: f32) -> Self {
        Self { friction, restitution, ..self }
    }

    crate::setters! {
        with_density => density: f32,
        with_young => young: f32,
        with_poisson => poisson: f32,
        with_strength => strength: f32,
        with_fracture_energy => fracture_energy: f32,
        with_yield_stress => yield_stress: f32,
        with_friction => friction: f32,
        with_restitution => restitution: f32,
    }

    /// The shear modulus μ, in Pa.
    pub fn shear_modulus(&self) -> f32 {
        self.young / (2.0 * (1.0 + self.poisson))
    }

    /// Refuses values that no solid has.
    pub fn validate(&self) -> Result<()> {
        check::positive("density", self.density)?;
        check::positive("Young's modulus", self.young)?;
        check::that("Poisson's ratio", self.poisson, (0.0..=0.49).contains(&self.poisson), "from 0 to 0.49")?;
        for (what, limit) in [("strength", self.strength), ("yield stress", self.yield_stress)] {
            if limit != f32::INFINITY {
                check::positive(what, limit)?;
            }
        }
        check::non_negative("fracture energy", self.fracture_energy)?;
        check::non_negative("friction", self.friction)?;
        check::fraction("restitution", self.restitution)
    }
}
