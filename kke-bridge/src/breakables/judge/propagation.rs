//! Cracks running through a network of bonds.

use super::{Judge, Verdict};
use crate::breakables::cracks::Cracks;
use crate::stress::{Loads, Network, Spring};
use kke_core::Vec3;

/// A running crack is sharper than a chunk can resolve, and fails bonds at this share of their strength.
const CRACK_TIP: f32 = 0.7;

impl Judge<'_> {
    /// Breaks the springs that the loads overstress, worst first while `energy` lasts, and solves again
    /// without those that opened, so that a crack runs on until the piece parts or the load is shed.
    ///
    /// `scale` turns the network's compliance into the factor on the loads at each spring.
    pub(super) fn crack<Scale: Fn(&Spring) -> f32>(
        &self,
        intact: &Network,
        loads: &Loads,
        rounds: usize,
        mut energy: f32,
        mut scale: impl FnMut(f32) -> Scale,
    ) -> Verdict {
        let springs = intact.springs();
        let (mut broken, mut open) = (vec![false; springs.len()], vec![false; springs.len()]);
        let (mut cracked, mut verdict) = (None, Verdict::holds(0.0));
        for round in 0..rounds {
            let network = cracked.as_ref().unwrap_or(intact);
            let response = network.solve(loads.clone());
            let scale = scale(response.work);
            let usages = network.strains(&response).zip(springs).map(|(s, spring)| (s.usage * scale(spring), s.opens));
            let mut usages: Vec<_> = usages.enumerate().filter(|&(index, _)| !broken[index]).collect();
            let worst = usages.iter().fold(0.0, |worst: f32, (_, (usage, _))| worst.max(*usage));
            let tip = if round == 0 { 1.0 } else { CRACK_TIP };
            // A lasting load rises slowly, so only the worst place fails, and that relieves the others.
            let threshold = if energy.is_finite() { tip } else { tip.max(CRACK_TIP * worst) };
            usages.retain(|(_, (usage, _))| *usage > threshold);
            usages.sort_by(|(_, a), (_, b)| b.0.total_cmp(&a.0));
            if round == 0 {
                verdict.usage = worst;
                verdict.point = usages.first().map_or(Vec3::ZERO, |&(index, _)| springs[index].face.centroid);
            }

            let mut opened = false;
            for (index, (_, opens)) in usages {
                if springs[index].face.toughness() <= energy {
                    energy -= springs[index].face.toughness();
                    broken[index] = true;
                    open[index] = opens || energy.is_infinite();
                    opened |= open[index];
                }
            }
            if !opened || round + 1 == rounds || self.has_parted(springs, &open) {
                break;
            }
            cracked = Some(intact.opened(|spring| open[spring]));
        }
        let cracks = broken.contains(&true).then(|| {
            let mut cracks = Cracks::new(&self.fragment.assembly);
            cracks.break_springs(broken.into_iter());
            cracks
        });
        Verdict::of(cracks, verdict.usage, verdict.point)
    }

    /// Whether the open cracks leave no part with most of the mass, so that the load has no path left.
    fn has_parted(&self, springs: &[Spring], open: &[bool]) -> bool {
        let chunks = &self.fragment.assembly.chunks;
        let ground = chunks.len();
        let closed = springs.iter().zip(open).filter(|(_, open)| !**open);
        let mut islands = kke_fracture::Islands::default();
        islands.find(ground + 1, closed.map(|(spring, _)| [spring.from as u32, spring.to.unwrap_or(ground) as u32]));
        let mass = |members: &[u32]| {
            members.iter().filter_map(|&c| chunks.get(c as usize)).map(|c| c.mass_properties().mass).sum()
        };
        islands.iter().map(mass).all(|mass: f32| mass < 0.8 * self.fragment.mass.mass)
    }
}
