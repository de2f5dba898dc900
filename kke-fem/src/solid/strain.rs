//! Strain, stress and point loads, one element at a time.

use super::brick::{self, Brick};
use super::discretised::Solid;
use super::element::{ElementType, MAX_OTHER_NODES, Strain, lame};
use super::tet::{EDGES, Tet};
use crate::node_vectors::{NodeVectors, lane_of};
use crate::stress::Stress;
use kke_core::simd::LANES;
use kke_core::{Mat3, Quat, Vec3, math};
use smallvec::SmallVec;

/// The stress at each corner of an element, in its own frame. A linear tet has one for all four.
pub(crate) type CornerStress = SmallVec<[Stress; 8]>;

/// The strain that `displacement` gives an element whose frame has turned by `rotation`.
pub(crate) fn of_element(solid: &Solid, element: usize, displacement: &NodeVectors, rotation: Option<Quat>) -> Strain {
    let (nodes, lane) = (solid.nodes(element), element % LANES);
    let (batch, first) = (solid.batches.batch(element / LANES, nodes.len()), displacement.at(nodes[0]));
    let (mut gradient, mut modes) = (Mat3::ZERO, Strain::ZERO.modes);
    for (other, &node) in nodes[1..].iter().enumerate() {
        let relative = displacement.at(node) - first;
        gradient += math::outer(relative, lane_of(&batch.gradients[other], lane));
        for (mode, weights) in modes.iter_mut().zip(batch.mode_weights.chunks(nodes.len() - 1)) {
            *mode += relative * weights[other].0[lane];
        }
    }
    if let Some(rotation) = rotation {
        let back = turn(math::conjugate(rotation));
        gradient = back + gradient + back * gradient;
        modes = modes.map(|mode| mode + back * mode);
    }
    Strain { mean: (gradient + gradient.transpose()) * 0.5, modes }
}

pub(crate) fn corner_stress(solid: &Solid, element: usize, strain: &Strain) -> CornerStress {
    let material = solid.material(element);
    let (mu, lambda) = lame(material);
    let mean = strain.mean * (2.0 * mu) + Mat3::IDENTITY * (lambda * volume_change(strain.mean));
    match solid.element_type {
        ElementType::Tet => [mean].into_iter().map(Stress::from_matrix).collect(),
        ElementType::Brick => {
            let cell = Brick::new(&solid.corners(element));
            let added = (0..8).map(|corner| cell.mode_stress(material, &strain.modes, brick::corner(corner)));
            added.map(|added| Stress::from_matrix(mean + added)).collect()
        }
        ElementType::QuadraticTet => {
            let tet = Tet::new(&solid.corners(element));
            (0..4).map(|at| Stress::from_matrix(mean + tet.mode_stress(material, &strain.modes, at))).collect()
        }
    }
}

/// For each tet of an element, the stress at its corner of greatest tension, that tension, and where it rests.
pub(crate) fn tet_stress(
    solid: &Solid,
    element: usize,
    stress: CornerStress,
) -> impl Iterator<Item = (Stress, f32, Vec3)> {
    let nodes = solid.nodes(element);
    let tension: SmallVec<[f32; 8]> = stress.iter().map(Stress::tension).collect();
    solid.def.mesh.tets()[element * solid.element_type.tets()..][..solid.element_type.tets()].iter().map(move |tet| {
        let tet = tet.map(|vertex| solid.node_of_vertex[vertex as usize]);
        let own = (0..stress.len()).filter(|&corner| tet.contains(&nodes[corner]));
        let worst = own.max_by(|&a, &b| tension[a].total_cmp(&tension[b])).unwrap_or(0);
        let point = match solid.element_type {
            ElementType::Tet => tet.iter().map(|&node| solid.rest.at(node)).sum::<Vec3>() / 4.0,
            ElementType::Brick | ElementType::QuadraticTet => solid.rest.at(nodes[worst]),
        };
        (stress[worst], tension[worst], point)
    })
}

/// The largest von Mises stress in an element.
pub(crate) fn peak_von_mises(solid: &Solid, element: usize, strain: &Strain) -> f32 {
    corner_stress(solid, element, strain).iter().map(Stress::von_mises).fold(0.0, f32::max)
}

/// The von Mises stress that is set against the yield stress.
///
/// A brick that bends yields from its faces inwards, and gives way only at its plastic moment, which is 1.5 times that of
/// first yield. With a mean stress `n` and a bending stress `m`, a rectangle does so at `(n/σ)² + m/1.5σ = 1`.
pub(crate) fn section_stress(solid: &Solid, element: usize, strain: &Strain) -> f32 {
    let peak = peak_von_mises(solid, element, strain);
    if solid.element_type != ElementType::Brick {
        return peak;
    }
    let mean = 2.0 * lame(solid.material(element)).0 * Stress::from_matrix(strain.mean).von_mises();
    let third = peak_von_mises(solid, element, &Strain { mean: Mat3::ZERO, ..*strain }) / 3.0;
    peak.min(third + (third * third + mean * mean).sqrt())
}

/// [`corner_stress`], less what the faces of a ductile brick have shed by yielding before the whole of it does.
pub(crate) fn true_stress(solid: &Solid, element: usize, strain: &Strain) -> CornerStress {
    let (material, mut corners) = (solid.material(element), corner_stress(solid, element, strain));
    if material.yield_stress < material.strength {
        let peak = corners.iter().map(Stress::von_mises).fold(0.0, f32::max);
        if peak > material.yield_stress {
            let share = section_stress(solid, element, strain).max(material.yield_stress) / peak;
            corners.iter_mut().for_each(|stress| *stress = stress.scaled(share));
        }
    }
    corners
}

/// Adds the forces that hold an element at `strain`.
pub(crate) fn add_holding_forces(solid: &Solid, element: usize, strain: &Strain, forces: &mut NodeVectors) {
    let nodes = solid.nodes(element);
    for (&node, force) in nodes[1..].iter().zip(solid.batches.coefficients(element).holding_forces(strain)) {
        forces.add_at(node, force);
        forces.add_at(nodes[0], -force);
    }
}

/// Gives each node in the middle of an edge the mean of the edge's ends.
pub(crate) fn straighten_edges(solid: &Solid, field: &mut NodeVectors) {
    for nodes in (0..solid.elements()).map(|element| solid.nodes(element)) {
        for (&middle, [a, b]) in nodes[solid.element_type.corners()..].iter().zip(EDGES) {
            field.set(middle, field.at(nodes[a]).midpoint(field.at(nodes[b])));
        }
    }
}

/// An element's nodes, each with its weight at `point`, which is taken from the centre of mass.
pub(crate) fn shape_functions(solid: &Solid, element: usize, point: Vec3) -> impl Iterator<Item = (u32, f32)> {
    let (corners, mut weights) = (solid.corners(element), [0.0; MAX_OTHER_NODES + 1]);
    match solid.element_type {
        ElementType::Tet => weights[..4].copy_from_slice(&Tet::new(&corners).weights(point)),
        ElementType::Brick => weights[..8].copy_from_slice(&Brick::new(&corners).weights(point)),
        ElementType::QuadraticTet => weights = Tet::new(&corners).quadratic_weights(point),
    }
    solid.nodes(element).iter().copied().zip(weights)
}

/// `R - I`, with the digits of a small rotation kept.
fn turn(rotation: Quat) -> Mat3 {
    let skew = math::skew(rotation.xyz());
    (skew * rotation.w + skew * skew) * 2.0
}

/// `det(I + strain) - 1`.
fn volume_change(strain: Mat3) -> f32 {
    let trace = math::trace(strain);
    trace + 0.5 * (trace * trace - math::trace(strain * strain)) + strain.determinant()
}
