//! What happens past the yield stress and the strength.

use super::problem::StepContext;
use super::state::Deformation;
use crate::solid::{Solid, Strain, strain};
use crate::stress::Stress;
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

/// Lets overloaded elements flow, and returns the worst place where the strength is passed.
///
/// An impact shorter than the step is smeared over it, and leaves too little strain. The stress is
/// therefore scaled up until the body holds `impact_energy`, in joules.
pub(crate) fn yield_and_crack(state: &mut Deformation, step: &StepContext, impact_energy: f32) -> Option<Crack> {
    let solid = step.solid;
    if solid.load_per_strain == 0.0 {
        return None;
    }
    if !state.is_corotational() && impact_energy == 0.0 {
        let drift = dispatch!(step.simd, simd => state.displacement.farthest_from(simd, &state.summarised_at));
        if state.summary.load + solid.load_per_strain * 4.0 * drift / solid.least_height < 1.0 {
            return None;
        }
    }
    state.summarise(solid, step.simd);
    let gain = (impact_energy / state.summary.energy.max(1e-8 * impact_energy)).sqrt().max(1.0);
    if state.summary.load * gain < 1.0 {
        return None;
    }
    for element in (0..solid.elements()).filter(|&element| solid.material(element).yield_stress.is_finite()) {
        flow(state, step, element, gain);
    }
    worst_crack(state, solid, gain)
}

/// Where `gain` times the stress is furthest past the strength, if it is anywhere.
pub(crate) fn worst_crack(state: &Deformation, solid: &Solid, gain: f32) -> Option<Crack> {
    let (mut worst, mut crack) = (1.0, None);
    for element in (0..solid.elements()).filter(|&element| solid.material(element).strength.is_finite()) {
        let material = solid.material(element);
        // A material that yields before it cracks has absorbed the impact by flowing.
        let gain = if material.yield_stress < material.strength { 1.0 } else { gain };
        let corners = strain::true_stress(solid, element, &state.elastic_strain(solid, element));
        let at_most = |stress: &Stress| stress.normal.element_sum() / 3.0 + stress.von_mises() / 1.5;
        if corners.iter().all(|stress| at_most(stress) * gain <= worst * material.strength) {
            continue;
        }
        for (stress, tension, point) in strain::tet_stress(solid, element, corners) {
            if tension * gain > worst * material.strength {
                worst = tension * gain / material.strength;
                crack = Some(Crack { element, point, normal: stress.tension_direction(), gain });
            }
        }
    }
    crack
}

/// Returns one element's stress to the yield surface, along its deviator (a radial return).
fn flow(state: &mut Deformation, step: &StepContext, element: usize, gain: f32) {
    let (solid, strain) = (step.solid, state.elastic_strain(step.solid, element));
    let overload = strain::section_stress(solid, element, &strain) * gain / solid.material(element).yield_stress;
    if overload <= 1.0 {
        return;
    }
    let rate = step.dt / (step.dt + solid.def.creep_time);
    // In an impact the excess energy is absorbed at the yield stress, which takes more strain.
    let share = if gain > 1.0 { gain * 0.5 * (overload - 1.0 / overload) } else { 1.0 - 1.0 / overload };
    let before = state.plastic.get(&solid.batches, element);
    let after = before.plus(&strain.deviator().scaled(share * rate));
    let (from, to) = (equivalent(solid, element, &before), equivalent(solid, element, &after));
    let allowed = if to > solid.def.plastic_limit.max(from) {
        ((solid.def.plastic_limit - from) / (to - from)).max(0.0)
    } else {
        1.0
    };
    if allowed > 0.0 {
        state.known_energy = None;
        state.plastic.set(&solid.batches, element, &before.plus(&strain.deviator().scaled(share * rate * allowed)));
    }
}

/// The greatest stress that pulls across a plane in an element, in Pa.
pub(crate) fn tension_across(state: &Deformation, solid: &Solid, element: usize, normal: Vec3) -> f32 {
    let across = |stress: &Stress| stress.traction(normal).dot(normal);
    strain::true_stress(solid, element, &state.elastic_strain(solid, element)).iter().map(across).fold(0.0, f32::max)
}

/// The uniaxial strain that a plastic strain amounts to.
fn equivalent(solid: &Solid, element: usize, plastic: &Strain) -> f32 {
    strain::peak_von_mises(solid, element, plastic) / (3.0 * solid.material(element).shear_modulus())
}
