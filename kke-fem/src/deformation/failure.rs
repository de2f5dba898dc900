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

kke_core::store!(Crack { element, point, normal, gain });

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
        for element in (0..solid.elements()).filter(|&element| solid.material(element).yield_stress.is_finite()) {
            self.flow(step, element, gain);
        }
        self.worst_crack(solid, gain)
    }

    /// Where `gain` times the stress is furthest past the strength, if it is anywhere.
    pub fn worst_crack(&self, solid: &Solid, gain: f32) -> Option<Crack> {
        let (mut worst, mut crack) = (1.0, None);
        for element in (0..solid.elements()).filter(|&element| solid.material(element).strength.is_finite()) {
            let material = solid.material(element);
            // What yields first has taken an impact by flowing.
            let gain = if material.yield_stress < material.strength { 1.0 } else { gain };
            let corners = solid.corner_stress(element, &self.elastic_strain(solid, element));
            let at_most = |stress: &Stress| stress.normal.element_sum() / 3.0 + stress.von_mises() / 1.5;
            if corners.iter().all(|stress| at_most(stress) * gain <= worst * material.strength) {
                continue;
            }
            for (stress, tension, point) in solid.tet_stress(element, corners) {
                if tension * gain > worst * material.strength {
                    worst = tension * gain / material.strength;
                    crack = Some(Crack { element, point, normal: stress.tension_direction(), gain });
                }
            }
        }
        crack
    }

    /// A radial return of one element.
    fn flow(&mut self, step: &Step, element: usize, gain: f32) {
        let (solid, strain) = (step.solid, self.elastic_strain(step.solid, element));
        let overload = solid.peak_von_mises(element, &strain) * gain / solid.material(element).yield_stress;
        if overload <= 1.0 {
            return;
        }
        let rate = step.dt / (step.dt + solid.def.creep_time);
        // In an impact the excess energy is absorbed at the yield stress, which takes more strain.
        let share = if gain > 1.0 { gain * 0.5 * (overload - 1.0 / overload) } else { 1.0 - 1.0 / overload };
        let before = self.plastic.get(&solid.batches, element);
        let after = before.plus(&strain.deviator().scaled(share * rate));
        let (from, to) = (equivalent(solid, element, &before), equivalent(solid, element, &after));
        let allowed = if to > solid.def.plastic_limit.max(from) {
            ((solid.def.plastic_limit - from) / (to - from)).max(0.0)
        } else {
            1.0
        };
        if allowed > 0.0 {
            self.watch.energy = None;
            self.plastic.set(&solid.batches, element, &before.plus(&strain.deviator().scaled(share * rate * allowed)));
        }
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
