//! The stress in each bond and in each chunk, for overlays and sounds.

use super::grading::GradedNetwork;
use super::stress::{Network, NodeLoads};
use super::{Conditions, Fragment, PatchForce, load};
use kke_core::{Transform, Vec3};

/// How hard one bond works, as a line to draw.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BondStress {
    /// The centres of the two parts that it joins. An anchor ends at its own face.
    pub ends: [Vec3; 2],
    /// Its worst stress over the stress at which it fails.
    pub utilization: f32,
}

impl BondStress {
    /// One for each spring of a network that is ready to solve.
    #[doc(hidden)]
    pub fn in_network(network: &Network, loads: NodeLoads) -> Vec<Self> {
        let (response, center) = (network.solve(loads), |node: usize| network.nodes()[node].center);
        let bonds = network.springs().iter().zip(network.stresses(&response)).map(|(spring, stress)| Self {
            ends: [center(spring.from), spring.to.map_or(spring.face.centroid, center)],
            utilization: stress.utilization,
        });
        bonds.collect()
    }

    /// The same as seen from outside a frame.
    pub fn transformed(self, frame: &Transform) -> Self {
        Self { ends: self.ends.map(|end| frame.point(end)), ..self }
    }
}

impl Fragment {
    /// The stress in each of its bonds under its weight and `forces`, all in its own frame.
    pub fn bond_stresses(&self, forces: &[PatchForce], gravity: Vec3) -> Vec<BondStress> {
        GradedNetwork::whole(self).map_or_else(Vec::new, |whole| {
            let forces = load::bear_directly(forces, self.graph());
            BondStress::in_network(&whole.network, whole.loads(&forces, gravity))
        })
    }

    /// For each chunk, its worst stress over the stress at which it gives, under the fragment's weight and `forces`.
    pub fn chunk_stresses(&self, forces: &[PatchForce], conditions: &Conditions) -> Vec<f32> {
        let (graph, mut worst) = (self.graph(), vec![0.0f32; self.chunks().len()]);
        let (forces, beam) = (load::bear_directly(forces, graph), self.long_beam(conditions.anchors));
        // As in `evaluate`, a board goes by its sections alone.
        if let Some(whole) = GradedNetwork::whole(self).filter(|_| beam.is_none() || !self.is_board()) {
            let network = &whole.network;
            let response = network.solve(whole.loads(&forces, conditions.gravity));
            for (spring, stress) in network.springs().iter().zip(network.stresses(&response)) {
                for chunk in spring.to.into_iter().chain([spring.from]) {
                    worst[chunk] = worst[chunk].max(stress.utilization);
                }
            }
        }
        let Some(beam) = beam else { return worst };
        for (point, utilization) in beam.utilizations(load::on_beam(&forces, conditions.gravity, graph, &beam)) {
            for (chunk, worst) in self.chunks().iter().zip(&mut worst) {
                let gap = (chunk.bounds().nearest(point) - point).dot(beam.axis()).abs();
                *worst = worst.max(if gap < 0.5 * beam.pitch() { utilization } else { 0.0 });
            }
        }
        worst
    }
}
