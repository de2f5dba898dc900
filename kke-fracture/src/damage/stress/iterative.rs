//! Conjugate gradients, for networks whose factor would grow much faster than they do.
//!
//! The preconditioner has two levels (Nicolaides 1987): each node alone, and clusters of nodes as rigid bodies. The
//! clusters carry a load across the whole in one iteration, so the number of iterations hardly grows with the nodes.

use super::block::{self, Block, Six};
use super::factor::Factor;
use super::link::{self, Link};
use super::ordering::Sparsity;
use crate::Islands;
use kke_core::glam::DVec3;
use std::sync::Arc;

/// It stops when the energy of the error is about this share of the solution's.
const TOLERANCE: f64 = 1e-7;
/// A solid needs under 100.
const MOST_ITERATIONS: usize = 600;

#[derive(Clone, Debug)]
pub(super) struct Iterative {
    links: Vec<Link>,
    /// Of each node's own stiffness.
    inverses: Vec<Block>,
    /// Each node's cluster, and its offset from that one's centre. `None` if cracks have opened all round it.
    places: Vec<Option<(usize, DVec3)>>,
    clusters: Factor,
}

impl Iterative {
    /// No cluster reaches across a link that `is_open`, so that what a crack frees can move by itself.
    pub fn new(centers: &[DVec3], links: Vec<Link>, is_open: impl Fn(usize) -> bool) -> Self {
        let closed = || links.iter().enumerate().filter(|&(index, _)| !is_open(index)).map(|(_, link)| link);
        let (places, count) = cluster(centers, closed);
        let coarse = Vec::from_iter(links.iter().filter_map(|link| between_clusters(link, &places)));
        let pattern = Sparsity::new(count, coarse.iter().filter_map(Link::ends));
        let mut clusters = link::assemble(Arc::new(pattern), coarse.into_iter());
        clusters.advance(usize::MAX);

        let mut own = vec![Block::default(); centers.len()];
        for link in &links {
            own[link.from].add_scaled(&link.coupling(0, 0), 1.0);
            link.to.into_iter().for_each(|to| own[to].add_scaled(&link.coupling(1, 1), 1.0));
        }
        Self { inverses: own.iter().map(Block::inverse).collect(), links, places, clusters }
    }

    /// The motions under the loads, and how many iterations they took.
    pub fn solve(&self, loads: &[Six]) -> (Vec<Six>, usize) {
        let dot = |a: &[Six], b: &[Six]| a.iter().zip(b).map(|(a, b)| block::dot(a, b)).sum::<f64>();
        let add = |sum: &mut [Six], more: &[Six], scale: f64| {
            sum.iter_mut().zip(more).for_each(|(sum, more)| block::add_scaled(sum, more, scale));
        };
        let (mut motions, mut residual) = (vec![[0.0; 6]; loads.len()], loads.to_vec());
        let (mut direction, mut spare) = (motions.clone(), motions.clone());
        self.precondition(&residual, &mut direction);
        let (mut error, mut energy, mut iterations) = (dot(&residual, &direction), 0.0, 0);
        while error > TOLERANCE * energy && iterations < MOST_ITERATIONS {
            spare.fill([0.0; 6]);
            self.links.iter().for_each(|link| link.add_loads(&direction, &mut spare));
            let step = error / dot(&direction, &spare);
            if !step.is_finite() {
                break;
            }
            add(&mut motions, &direction, step);
            add(&mut residual, &spare, -step);
            self.precondition(&residual, &mut spare);
            let left = dot(&residual, &spare);
            add(&mut spare, &direction, left / error);
            std::mem::swap(&mut direction, &mut spare);
            (energy, error, iterations) = (energy + step * error, left, iterations + 1);
        }
        (motions, iterations)
    }

    fn precondition(&self, loads: &[Six], motions: &mut [Six]) {
        let mut on_clusters = vec![[0.0; 6]; self.clusters.pattern().nodes()];
        for (load, place) in loads.iter().zip(&self.places) {
            let (Some((cluster, offset)), (force, torque)) = (*place, block::part(load)) else { continue };
            block::add_scaled(&mut on_clusters[cluster], &block::join(force, torque + offset.cross(force)), 1.0);
        }
        let of_clusters = self.clusters.solve(&on_clusters);
        for (node, motion) in motions.iter_mut().enumerate() {
            *motion = self.inverses[node].mix_rows(&loads[node]);
            if let Some((cluster, offset)) = self.places[node] {
                let (shift, turn) = block::part(&of_clusters[cluster]);
                block::add_scaled(motion, &block::join(shift + turn.cross(offset), turn), 1.0);
            }
        }
    }
}

/// The place of each node, and the number of clusters: about twice the root of that of the nodes, which makes their
/// factor cost as much as a few iterations.
fn cluster<'a, Links: Iterator<Item = &'a Link>>(
    centers: &[DVec3],
    closed: impl Fn() -> Links,
) -> (Vec<Option<(usize, DVec3)>>, usize) {
    let (mut order, mut region_of) = (Vec::from_iter(0..centers.len()), vec![0; centers.len()]);
    halve(&mut order, centers, (centers.len().isqrt() * 2 / 3).max(4), &mut region_of);
    let within = closed().filter_map(Link::ends).filter(|&[a, b]| region_of[a] == region_of[b]);
    let islands = Islands::of(centers.len(), within.map(|ends| ends.map(|end| end as u32)));
    let mut is_attached = vec![false; centers.len()];
    closed().flat_map(|link| link.to.into_iter().chain([link.from])).for_each(|node| is_attached[node] = true);

    let (mut places, mut count) = (vec![None; centers.len()], 0);
    for members in islands.iter().filter(|members| is_attached[members[0] as usize]) {
        let middle = members.iter().map(|&node| centers[node as usize]).sum::<DVec3>() / members.len() as f64;
        members.iter().for_each(|&node| places[node as usize] = Some((count, centers[node as usize] - middle)));
        count += 1;
    }
    (places, count)
}

/// Halves the nodes across their longest side until at most `most` are left, and names those by one of them.
pub(crate) fn halve(nodes: &mut [usize], centers: &[DVec3], most: usize, region_of: &mut [usize]) {
    if nodes.len() <= most {
        return nodes.iter().for_each(|&node| region_of[node] = nodes[0]);
    }
    let axis = crate::geometry::Bounds::of(nodes.iter().map(|&node| centers[node])).size().max_position();
    nodes.sort_by(|&a, &b| centers[a][axis].total_cmp(&centers[b][axis]));
    let (low, high) = nodes.split_at_mut(nodes.len() / 2);
    halve(low, centers, most, region_of);
    halve(high, centers, most, region_of);
}

/// `None` for a link within a cluster. A node that is in none counts as the ground.
fn between_clusters(link: &Link, places: &[Option<(usize, DVec3)>]) -> Option<Link> {
    let end = |node: usize, arm: DVec3| places[node].map(|(cluster, offset)| (cluster, arm + offset));
    match (end(link.from, link.arms[0]), link.to.and_then(|to| end(to, link.arms[1]))) {
        (Some((from, near)), Some((to, far))) => {
            (from != to).then_some(Link { from, to: Some(to), arms: [near, far], ..*link })
        }
        (one, other) => one.or(other).map(|(from, arm)| Link { from, to: None, arms: [arm, DVec3::ZERO], ..*link }),
    }
}
