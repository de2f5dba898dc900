//! Loads that last.

use super::{Judge, Verdict};
use crate::breakables::cracks::Cracks;
use crate::breakables::load::{self, Push};
use crate::stress::Spring;
use kke_core::Vec3;
use kke_fem::StressModel;
use kke_fracture::Hit;

/// How often the stress is solved again as cracks run.
const STEADY_ROUNDS: usize = 8;

impl Judge<'_> {
    pub(super) fn steady(&self, pushes: &[Push]) -> Verdict {
        let assembly = &self.fragment.assembly;
        let verdict = self.fragment.network().map_or(Verdict::holds(0.0), |network| {
            let loads = load::on_network(pushes, self.gravity, assembly, network);
            self.crack(network, &loads, STEADY_ROUNDS, f32::INFINITY, |_| |_: &Spring| 1.0)
        });
        if verdict.cracks.is_some() {
            return verdict;
        }
        // Glass has no bonds to judge it by until it is cut.
        let on_glass = pushes.iter().filter_map(|push| {
            let chunk = assembly.chunk_at(push.point);
            let is_pane = self.is_glass(chunk) && assembly.holds(chunk);
            is_pane.then(|| (push.force.length() / assembly.slab(chunk).capacity(), push.point, push.normal))
        });
        match on_glass.chain(self.steady_on_uncut(pushes)).max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((usage, point, direction)) if usage > 1.0 => {
                let mut cracks = Cracks::new(assembly);
                let hit = Hit::new(point, direction).with_severity(usage).with_seed(self.seed);
                self.break_chunk(&mut cracks, assembly.chunk_at(point), &hit, f32::INFINITY);
                Verdict::of(Some(cracks), usage, point)
            }
            worst => Verdict::holds(worst.map_or(0.0, |(usage, ..)| usage).max(verdict.usage)),
        }
    }

    /// The share of its strength that an uncut prop uses, where, and the way in which it is pushed.
    fn steady_on_uncut(&self, pushes: &[Push]) -> Option<(f32, Vec3, Vec3)> {
        let response = self.under_load(self.model_of_uncut()?, pushes)?;
        let direction = pushes.first().map_or(self.gravity, |push| push.normal);
        Some((response.peak_tension() / self.fragment.material().strength, response.peak_point(), direction))
    }

    pub(super) fn under_load(&self, model: &StressModel, pushes: &[Push]) -> Option<kke_fem::Response> {
        let forces: Vec<_> = pushes.iter().flat_map(|push| push.on_solid(&self.fragment.assembly)).collect();
        model.load(&kke_fem::Load::new(&forces).with_gravity(self.gravity)).ok()
    }
}
