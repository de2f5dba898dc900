//! Strain, stress and point loads, one element at a time.

use super::brick::{self, Brick};
use super::element::{Kind, MAX_SPOKES, Strain, lame};
use super::{Solid, tet::Tet};
use crate::Stress;
use crate::field::{Field, lane_of};
use kke_core::simd::LANES;
use kke_core::{Mat3, Quat, Vec3, math};
use smallvec::SmallVec;

/// The stress at each corner of an element, in its own frame. A linear tet has one for all four.
pub(crate) type CornerStress = SmallVec<[Stress; 8]>;

impl Solid {
    /// Where an element's corners rest, from the centre of mass.
    pub fn corners(&self, element: usize) -> SmallVec<[Vec3; 8]> {
        self.nodes(element)[..self.kind.corners()].iter().map(|&node| self.rest.at(node)).collect()
    }

    /// The strain that `displacement` gives an element whose frame has turned by `rotation`.
    pub fn strain(&self, element: usize, displacement: &Field, rotation: Option<Quat>) -> Strain {
        let (nodes, lane) = (self.nodes(element), element % LANES);
        let (batch, hub) = (self.batches.batch(element / LANES, nodes.len()), displacement.at(nodes[0]));
        let (mut gradient, mut modes) = (Mat3::ZERO, Strain::ZERO.modes);
        for (spoke, &node) in nodes[1..].iter().enumerate() {
            let relative = displacement.at(node) - hub;
            gradient += math::outer(relative, lane_of(&batch.gradients[spoke], lane));
            for (mode, weights) in modes.iter_mut().zip(batch.mode_weights.chunks(nodes.len() - 1)) {
                *mode += relative * weights[spoke].0[lane];
            }
        }
        if let Some(rotation) = rotation {
            let back = turn(math::conjugate(rotation));
            gradient = back + gradient + back * gradient;
            modes = modes.map(|mode| mode + back * mode);
        }
        Strain { mean: (gradient + gradient.transpose()) * 0.5, modes }
    }

    pub fn corner_stress(&self, element: usize, strain: &Strain) -> CornerStress {
        let material = self.material(element);
        let (mu, lambda) = lame(material);
        let mean = strain.mean * (2.0 * mu) + Mat3::IDENTITY * (lambda * swelling(strain.mean));
        match self.kind {
            Kind::Tet => [mean].into_iter().map(Stress::from_matrix).collect(),
            Kind::Brick => {
                let cell = Brick::new(&self.corners(element));
                let added = (0..8).map(|corner| cell.mode_stress(material, &strain.modes, brick::corner(corner)));
                added.map(|added| Stress::from_matrix(mean + added)).collect()
            }
            Kind::QuadraticTet => {
                let tet = Tet::new(&self.corners(element));
                (0..4).map(|at| Stress::from_matrix(mean + tet.mode_stress(material, &strain.modes, at))).collect()
            }
        }
    }

    /// For each tet of an element, the stress at its corner of greatest tension, that tension, and where it rests.
    pub fn tet_stress(&self, element: usize, stress: CornerStress) -> impl Iterator<Item = (Stress, f32, Vec3)> {
        let nodes = self.nodes(element);
        let tension: SmallVec<[f32; 8]> = stress.iter().map(Stress::tension).collect();
        self.def.mesh.tets()[element * self.kind.tets()..][..self.kind.tets()].iter().map(move |tet| {
            let tet = tet.map(|vertex| self.node_of_vertex[vertex as usize]);
            let own = (0..stress.len()).filter(|&corner| tet.contains(&nodes[corner]));
            let worst = own.max_by(|&a, &b| tension[a].total_cmp(&tension[b])).unwrap_or(0);
            let point = match self.kind {
                Kind::Tet => tet.iter().map(|&node| self.rest.at(node)).sum::<Vec3>() / 4.0,
                Kind::Brick | Kind::QuadraticTet => self.rest.at(nodes[worst]),
            };
            (stress[worst], tension[worst], point)
        })
    }

    /// The largest von Mises stress in an element.
    pub fn peak_von_mises(&self, element: usize, strain: &Strain) -> f32 {
        self.corner_stress(element, strain).iter().map(Stress::von_mises).fold(0.0, f32::max)
    }

    /// Adds the forces that hold an element at `strain`.
    pub fn add_holding_forces(&self, element: usize, strain: &Strain, forces: &mut Field) {
        let nodes = self.nodes(element);
        for (&node, force) in nodes[1..].iter().zip(self.batches.form(element).holding_forces(strain)) {
            forces.add_at(node, force);
            forces.add_at(nodes[0], -force);
        }
    }

    /// Gives each node in the middle of an edge the mean of the edge's ends.
    pub fn straighten_edges(&self, field: &mut Field) {
        for nodes in (0..self.elements()).map(|element| self.nodes(element)) {
            for (&middle, [a, b]) in nodes[self.kind.corners()..].iter().zip(super::tet::EDGES) {
                field.set(middle, field.at(nodes[a]).midpoint(field.at(nodes[b])));
            }
        }
    }

    /// An element's nodes, each with its weight at `point`, which is taken from the centre of mass.
    pub fn weights(&self, element: usize, point: Vec3) -> impl Iterator<Item = (u32, f32)> {
        let (corners, mut weights) = (self.corners(element), [0.0; MAX_SPOKES + 1]);
        match self.kind {
            Kind::Tet => weights[..4].copy_from_slice(&Tet::new(&corners).weights(point)),
            Kind::Brick => weights[..8].copy_from_slice(&Brick::new(&corners).weights(point)),
            Kind::QuadraticTet => weights = Tet::new(&corners).quadratic_weights(point),
        }
        self.nodes(element).iter().copied().zip(weights)
    }
}

/// `R - I`, with the digits of a small rotation kept.
fn turn(rotation: Quat) -> Mat3 {
    let skew = math::skew(rotation.xyz());
    (skew * rotation.w + skew * skew) * 2.0
}

/// `det(I + strain) - 1`.
fn swelling(strain: Mat3) -> f32 {
    let trace = math::trace(strain);
    trace + 0.5 * (trace * trace - math::trace(strain * strain)) + strain.determinant()
}
