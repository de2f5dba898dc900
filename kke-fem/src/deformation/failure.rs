//! What happens past the yield stress and the strength.

use super::{Deformation, Step};
use crate::Stress;
use crate::solid::{Solid, Strain};
use kke_core::{Vec3, dispatch};

/// Where a crack starts, in the rest shape.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Crack {
    pub element: usize,
    /// From the centre of mass.
    pub point: Vec3,
    pub normal: Vec3,
    /// The factor by which the true stress exceeds the simulated one.
    pub gain: f32,
}

impl Deformation {
    /// Lets overloaded elements flow, and returns the worst place where the strength is passed.
    ///
    /// An impact shorter than the step is smeared over it, and leaves too little strain. The stress is
    /// therefore scaled up until the body holds `impact_energy`, in joules.
    pub fn yield_and_crack(&mut self, step: &Step, impact_energy: f32) -> Option<Crack> {
        let solid = step.solid;
        if solid.load_per_strain == 0.0 {
            return None;
        }
        if !self.is_corotational() && impact_energy == 0.0 {
            let drift = dispatch!(step.simd, simd => self.displacement.farthest_from(simd, &self.surveyed));
            if self.survey.load + solid.load_per_strain * 4.0 * drift / solid.finest < 1.0 {
                return None;
            }
        }
        self.resurvey(solid, step.simd);
        let gain = (impact_energy / self.survey.energy.max(1e-8 * impact_energy)).sqrt().max(1.0);
        if self.survey.load * gain < 1.0 {
            return None;
        }
        let (mut worst, mut crack) = (1.0, None);
        for element in 0..solid.elements() {
            let (material, strain) = (solid.material(element), self.elastic_strain(solid, element));
            let mut factor = gain;
            if material.yield_stress.is_finite() {
                factor *= self.flow(step, element, &strain, gain);
            }
            if material.strength.is_finite() {
                for (stress, tension, point) in solid.tet_stress(element, solid.corner_stress(element, &strain)) {
                    if tension * factor > worst * material.strength {
                        worst = tension * factor / material.strength;
                        crack = Some(Crack { element, point, normal: stress.tension_direction(), gain });
                    }
                }
            }
        }
        crack
    }

    /// A radial return of one element. Returns the share of its stress that remains.
    fn flow(&mut self, step: &Step, element: usize, strain: &Strain, gain: f32) -> f32 {
        let (solid, limit) = (step.solid, step.solid.material(element).yield_stress);
        let overload = solid.peak_von_mises(element, strain) * gain / limit;
        if overload <= 1.0 {
            return 1.0;
        }
        let rate = step.dt / (step.dt + solid.def.creep_time);
        // In an impact the excess energy is absorbed at the yield stress, which takes more strain.
        let share = if gain > 1.0 { gain * 0.5 * (overload - 1.0 / overload) } else { 1.0 - 1.0 / overload };
        let before = self.plastic.get(&solid.batches, element);
        let after = before.plus(&strain.deviator().scaled(share * rate));
        let (from, to) = (equivalent(solid, element, &before), equivalent(solid, element, &after));
        let allowed = if to > solid.def.plastic_limit.max(from) { ((solid.def.plastic_limit - from) / (to - from)).max(0.0) } else { 1.0 };
        if allowed > 0.0 {
            self.plastic.set(&solid.batches, element, &before.plus(&strain.deviator().scaled(share * rate * allowed)));
        }
        1.0 - (1.0 - 1.0 / overload) * rate * allowed
    }

    /// The greatest stress that pulls across a plane in an element, in Pa.
    pub fn tension_across(&self, solid: &Solid, element: usize, normal: Vec3) -> f32 {
        let across = |stress: &Stress| stress.traction(normal).dot(normal);
        solid.corner_stress(element, &self.elastic_strain(solid, element)).iter().map(across).fold(0.0, f32::max)
    }
}

/// The uniaxial strain that a plastic strain amounts to.
fn equivalent(solid: &Solid, element: usize, plastic: &Strain) -> f32 {
    solid.peak_von_mises(element, plastic) / (3.0 * solid.material(element).shear_modulus())
}
