//! The stress in each bond, for a debug view.

use super::stress::{Network, NodeLoads};
use super::{Fragment, PatchForce, load};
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
        self.network().map_or_else(Vec::new, |network| {
            let forces = load::bear_directly(forces, self.graph());
            BondStress::in_network(network, load::on_network(&forces, gravity, self.graph(), network))
        })
    }
}
