//! The peak force of a hit, and what it does to the chunk under it.
//!
//! A hit is over long before a step is, so impulse over step says nothing of its force. The force is
//! found from energy instead: the one at which body and contact together have stored all of it.

use kke_core::Material;
use std::f32::consts::PI;

/// The contact crushes at about this multiple of the tensile strength.
const HARDNESS: f32 = 70.0;
/// A cube takes this much more than beam theory allows it, as a multiple.
const ARCHING: f32 = 3.0;
/// Cracks under a small striker run about this many of its radii deep.
const CONE_DEPTH: f32 = 20.0;

/// What hits, as the thing that is hit feels it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Striker {
    /// ½·m·v², with the reduced mass and the closing speed, in joules.
    pub energy: f32,
    /// In m/s.
    pub speed: f32,
    /// Of the surfaces where they meet, in metres.
    pub radius: f32,
    /// Young's modulus, in Pa.
    pub young: f32,
}

kke_core::store!(Striker { energy, speed, radius, young });

/// A chunk, as a plate or a block.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slab {
    pub material: Material,
    pub thickness: f32,
    pub length: f32,
    pub volume: f32,
}

impl Slab {
    pub fn is_thin(&self) -> bool {
        self.thickness * 6.0 < self.length
    }

    /// Width over length: 1 for a pane or a cube, and less for a plank.
    fn aspect(&self) -> f32 {
        (self.volume / (self.thickness * self.length * self.length)).clamp(0.02, 1.0)
    }

    /// The point force that breaks it: three-point bending, which a stocky chunk partly escapes by arching.
    pub fn capacity(&self) -> f32 {
        let arching = 1.0 + ARCHING * self.thickness / self.length;
        self.material.strength * self.thickness * self.thickness * self.aspect() * arching / 1.5
    }

    /// How far its middle gives under a point force, in m/N.
    fn compliance(&self) -> f32 {
        let span = self.length / self.thickness;
        0.13 * span * span / (self.material.young * self.thickness * self.aspect())
    }

    fn sound_speed(&self) -> f32 {
        (self.material.young / self.material.density).sqrt()
    }

    /// Force over speed at a point of an endless plate, 8√(Dρt) (Zener 1941).
    pub fn impedance(&self) -> f32 {
        let Material { young, density, poisson, .. } = self.material;
        8.0 * self.thickness * self.thickness * (young * density / (12.0 * (1.0 - poisson * poisson))).sqrt()
    }

    /// The stress of the wave that a sudden change of speed sends through it, in Pa per m/s.
    pub fn wave_impedance(&self) -> f32 {
        self.material.density * self.sound_speed()
    }
}

/// One hit on one chunk.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Impact {
    /// The peak, in newtons.
    pub force: f32,
    /// How far the load spreads before the hit is over, in metres.
    pub reach: f32,
    /// The peak force over the one that breaks the chunk itself.
    pub severity: f32,
    /// How far from the hit the chunk comes apart if it does break, in metres.
    pub hole_radius: f32,
    /// Whether the striker is so small that it takes a chip, and leaves the rest of the chunk.
    pub chips: bool,
}

impl Impact {
    /// `compliance` is that of the body around the chunk, in m/N.
    pub fn new(striker: &Striker, slab: &Slab, compliance: f32) -> Self {
        // A light striker has left before a wide plate has bent, and meets its inertia instead.
        let (on_rigid, on_plate) = (peak_force(striker, slab, 0.0), striker.speed * slab.impedance());
        let quick = on_rigid * on_plate / libm::hypotf(on_rigid, on_plate);
        let slow = peak_force(striker, slab, compliance + slab.compliance());
        let force = if slab.is_thin() { slow.max(quick) } else { slow };

        let duration = 4.0 * striker.energy / (striker.speed * force);
        let sound_travel = slab.sound_speed() * duration;
        let reach = sound_travel.min(2.0 * (sound_travel * slab.thickness).sqrt());

        let depth = slab.thickness.min(CONE_DEPTH * striker.radius);
        let chips = depth < slab.thickness;
        let capacity = if chips { slab.material.strength * depth * depth / 1.5 } else { f32::INFINITY };
        let severity = force / slab.capacity().min(capacity);
        let hole_radius = if slab.is_thin() && !chips {
            reach * (0.25 * severity).min(1.0)
        } else {
            reach.min(0.6 * depth * severity.sqrt())
        };
        Self { force, reach, severity, hole_radius: hole_radius.max(1.5 * striker.radius), chips }
    }

    /// The share of the load that arrives `distance` away.
    pub fn fade(&self, distance: f32) -> f32 {
        let near = (self.reach / distance).min(1.0);
        near * near
    }
}

/// Solves U = ½CF² + 0.4·F^(5/3)·k^(-2/3), with Hertz's k = (4/3)·E*·√R.
fn peak_force(striker: &Striker, slab: &Slab, compliance: f32) -> f32 {
    let Material { young, poisson, strength, yield_stress, .. } = slab.material;
    let contact_modulus = 1.0 / ((1.0 - poisson * poisson) / young + 0.91 / striker.young);
    let hertz = libm::cbrtf(4.0 / 3.0 * contact_modulus * striker.radius.sqrt());
    let hardness = (HARDNESS * strength).min(3.0 * yield_stress);
    let linear = 0.5 * (compliance + 1.0 / (2.0 * PI * striker.radius * hardness));
    let curved = 0.4 / (hertz * hertz);
    // Either term alone overestimates, and Newton's method comes down a convex curve without overshoot.
    let mut force = (striker.energy / linear).sqrt().min(libm::powf(striker.energy / curved, 0.6));
    for _ in 0..4 {
        let root = libm::cbrtf(force);
        let (a, b) = (linear * force, curved * root * root);
        force -= ((a + b) * force - striker.energy) / (2.0 * a + 5.0 / 3.0 * b);
    }
    force
}

#[cfg(test)]
mod tests {
    use super::*;

    const BLOCK: Slab =
        Slab { material: Material::elastic(7870.0, 2e11, 0.3), thickness: 1.0, length: 1.0, volume: 1.0 };

    #[test]
    fn a_ball_on_a_massive_block_gives_the_force_of_a_simulated_hertz_contact() {
        let (mass, speed, radius) = (0.1f64, 2.0f64, 0.015f64);
        let stiffness = 4.0 / 3.0 * (2e11 / 1.82) * radius.sqrt();
        let (mut depth, mut closing) = (0.0f64, speed);
        while closing > 0.0 {
            depth += closing * 1e-9;
            closing -= stiffness * depth.powf(1.5) / mass * 1e-9;
        }
        let striker = Striker { energy: 0.2, speed: 2.0, radius: 0.015, young: 2e11 };
        let ratio = f64::from(peak_force(&striker, &BLOCK, 0.0)) / (stiffness * depth.powf(1.5));
        assert!((ratio - 1.0).abs() < 0.01, "{ratio}");
    }

    #[test]
    fn a_soft_body_acts_as_a_spring() {
        let striker = Striker { energy: 50.0, speed: 1.0, radius: 0.1, young: 2e11 };
        assert!((peak_force(&striker, &BLOCK, 1e-4) / 1000.0 - 1.0).abs() < 0.01);
    }
}
