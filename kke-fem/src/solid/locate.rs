//! Finding the material at a point, and naming it by nodes and weights.

use super::discretised::Solid;
use super::tet::Tet;
use crate::node_vectors::NodeVectors;
use kke_core::geometry::{Bvh, nearest_on_triangle};
use kke_core::{Aabb, Vec3};

/// A point that moves as a weighted sum of up to four nodes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct MaterialPoint {
    pub nodes: [u32; 4],
    pub weights: [f32; 4],
    pub len: u8,
}

impl MaterialPoint {
    #[inline]
    pub fn new<const N: usize>(nodes: [u32; N], weights: [f32; N]) -> Self {
        let mut site = Self { nodes: [0; 4], weights: [0.0; 4], len: N as u8 };
        site.nodes[..N].copy_from_slice(&nodes);
        site.weights[..N].copy_from_slice(&weights);
        site
    }

    #[inline]
    pub fn node(node: u32) -> Self {
        Self::new([node], [1.0])
    }

    #[inline]
    pub fn first_node(&self) -> u32 {
        self.nodes[0]
    }

    #[inline(always)]
    pub fn terms(&self) -> impl Iterator<Item = (u32, f32)> {
        (0..usize::from(self.len).min(4)).map(|at| (self.nodes[at], self.weights[at]))
    }

    /// The value of a field here.
    #[inline(always)]
    pub fn sample(&self, field: &NodeVectors) -> Vec3 {
        let mut sum = Vec3::ZERO;
        for (node, weight) in self.terms() {
            sum += field.at(node) * weight;
        }
        sum
    }
}

/// The tet that holds a point of the rest shape, or else the nearest, and its point nearest to that one.
/// Points are taken from the centre of mass.
pub(crate) fn nearest_at_rest(solid: &Solid, point: Vec3) -> (usize, Vec3) {
    let corners = |tet: usize| solid.tet_nodes(tet).map(|node| solid.rest.at(node));
    let tets = 0..solid.def.mesh.tets().len();
    let tree = solid.tet_tree.get_or_init(|| Bvh::new(tets.map(|tet| Aabb::of_points(corners(tet)))));
    let mut found = (0, corners(0)[0]);
    tree.near(point, f32::MAX, |tet, reach| {
        let (nearest, tet) = (nearest_in_tet(corners(tet as usize), point), tet as usize);
        match nearest.distance(point) {
            0.0 => (found = (tet, nearest), -1.0).1,
            distance if distance < reach => (found = (tet, nearest), distance).1,
            _ => reach,
        }
    });
    found
}

/// The barycentric weights in a tet of a point of the rest shape, which may lie outside it.
pub(crate) fn tet_weights(solid: &Solid, tet: usize, point: Vec3) -> [f32; 4] {
    Tet::new(&solid.tet_nodes(tet).map(|node| solid.rest.at(node))).weights(point)
}

/// The tet and the weights of the material point nearest to `point` when the nodes are at `arms`.
pub(crate) fn nearest_deformed(solid: &Solid, arms: &NodeVectors, point: Vec3) -> (usize, [f32; 4]) {
    let corners = |tet: usize| solid.tet_nodes(tet).map(|node| arms.at(node));
    let (mut best, mut reach) = ((0, [0.25; 4]), f32::MAX);
    for tet in 0..solid.def.mesh.tets().len() {
        let corners = corners(tet);
        if Aabb::of_points(corners).nearest(point).distance(point) < reach {
            let nearest = nearest_in_tet(corners, point);
            let weights = Tet::new(&corners).weights(nearest);
            if nearest.distance(point) < reach && weights.iter().all(|weight| weight.abs() < 2.0) {
                (best, reach) = ((tet, weights), nearest.distance(point));
            }
        }
    }
    best
}

fn nearest_in_tet(corners: [Vec3; 4], point: Vec3) -> Vec3 {
    let weights = Tet::new(&corners).weights(point);
    let face = |opposite: usize| [1, 2, 3].map(|step| corners[(opposite + step) % 4]);
    let in_view = (0..4).filter(|&corner| weights[corner] < 0.0).map(|corner| nearest_on_triangle(point, face(corner)));
    in_view.min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point))).unwrap_or(point)
}
