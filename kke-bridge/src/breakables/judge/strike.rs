//! Hits.

use super::{Judge, Verdict};
use crate::breakables::cracks::Cracks;
use crate::breakables::dent;
use crate::breakables::load::{self, Strike};
use crate::stress::{Impact, Spring};
use kke_core::Vec3;
use kke_fracture::Hit;

/// How often the stress is solved again as cracks run.
const STRIKE_ROUNDS: usize = 3;
/// What it takes to break a chunk of 1 m again, in J/kg. Its worst flaws have parted already, and a smaller one
/// has fewer left, so the energy goes as one over the root of the size (Bond 1952).
const REBREAK: f32 = 20.0;
/// The same for glass, and for the first break of any prop.
const FIRST_BREAK: f32 = 5.0;
/// A chunk that is struck whole is cut no finer than this severity gives: the parts can break again.
const FINEST: f32 = 3.0;
/// An uncut prop that a hit takes to this share of its local strength is checked as a whole too.
const CLOSE_CALL: f32 = 0.3;
/// A hole weakens the wall around it at most this many times.
const SHARPEST_NOTCH: f32 = 10.0;
/// The share of a breaking hit that goes into crushing, heat and throwing pieces about.
const WASTED_SHARE: f32 = 0.2;

impl Judge<'_> {
    pub(super) fn strike(&self, strike: &Strike) -> Verdict {
        let assembly = &self.fragment.assembly;
        let chunk = assembly.chunk_at(strike.point);
        let slab = assembly.slab(chunk);
        let energy = strike.striker.energy;

        let mut first = None;
        let mut verdict = self.fragment.network().map_or(Verdict::holds(0.0), |network| {
            let loads = load::on_network(&strike.pushes, Vec3::ZERO, assembly, network);
            self.crack(network, &loads, STRIKE_ROUNDS, energy, |compliance| {
                let impact = Impact::new(&strike.striker, &slab, compliance);
                first.get_or_insert(impact);
                let force = impact.force * self.notch_factor(chunk, &impact);
                move |spring: &Spring| force * impact.fade(spring.face.centroid.distance(strike.point))
            })
        });
        let impact = first.unwrap_or_else(|| Impact::new(&strike.striker, &slab, 0.0));

        if slab.material.yield_stress < slab.material.strength {
            verdict.dent =
                dent::strike(self.continuum, self.fragment, chunk, strike, &mut verdict.cracks).unwrap_or(0.0);
        } else if let Some(severity) = self.severity(chunk, strike, &impact, energy - verdict.absorbed) {
            let mut cracks = verdict.cracks.take().unwrap_or_else(|| Cracks::new(assembly));
            let fineness = if impact.chips || self.is_glass(chunk) { severity } else { severity.min(FINEST) };
            let hit = Hit::new(strike.point, strike.direction).with_severity(fineness).with_seed(self.seed);
            self.break_chunk(&mut cracks, chunk, &hit, impact.hole_radius);
            verdict = Verdict::of(Some(cracks), verdict.usage.max(severity), strike.point);
        }
        if verdict.dent == 0.0 {
            let stored_at_failure = energy / (verdict.usage * verdict.usage);
            verdict.absorbed = (verdict.absorbed + stored_at_failure + WASTED_SHARE * energy).min(energy);
        }
        Verdict { point: strike.point, ..verdict }
    }

    /// How much more a pierced wall feels of a hit: the hole is a crack, and lowers its strength to Griffith's stress.
    fn notch_factor(&self, chunk: usize, impact: &Impact) -> f32 {
        let (slab, is_glass) = (self.fragment.assembly.slab(chunk), self.is_glass(chunk));
        let chunk = &self.fragment.assembly.chunks[chunk];
        if impact.severity <= 1.0 || impact.chips || !chunk.is_plate() || chunk.grain().is_some() || is_glass {
            return 1.0;
        }
        let material = slab.material;
        let griffith = (material.young * material.fracture_energy / (std::f32::consts::PI * slab.length)).sqrt();
        (material.strength / griffith).clamp(1.0, SHARPEST_NOTCH)
    }

    /// How far a hit overloads the chunk under it, if it breaks it. `energy` is what the bonds have left.
    fn severity(&self, index: usize, strike: &Strike, impact: &Impact, energy: f32) -> Option<f32> {
        let assembly = &self.fragment.assembly;
        let (chunk, slab, is_glass) = (&assembly.chunks[index], assembly.slab(index), self.is_glass(index));
        let is_spared = impact.chips || is_glass && (self.fragment.whole.is_some() || assembly.is_held());
        let per_kg = if is_glass || self.fragment.whole.is_some() { FIRST_BREAK } else { REBREAK } / slab.length.sqrt();
        let one_crack = slab.material.fracture_energy * slab.volume / slab.length;
        if !chunk.can_recut()
            || energy < one_crack.max(if is_spared { 0.0 } else { per_kg * chunk.mass_properties().mass })
        {
            return None;
        }
        let mut severity = impact.severity;
        if (CLOSE_CALL..=1.0).contains(&severity)
            && let Some(Ok(response)) = self.model_of_uncut().map(|model| model.impact(&strike.on_solid(chunk)))
        {
            severity = response.peak_tension() / slab.material.strength;
        }
        (severity > 1.0).then_some(severity)
    }
}
