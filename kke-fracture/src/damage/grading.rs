//! A network that is fine at a load and ever coarser away from it, so that its solve costs the same however many chunks
//! there are. Only the sum of a load and its moment reach far (Saint-Venant), so the far chunks may move as lumps.

use super::bond_graph::BondGraph;
use super::fragment::Fragment;
use super::load::PatchForce;
use super::stress::{Face, Network, NodeLoads, Spring, halve};
use crate::{Bond, Chunk, Islands};
use kke_core::{MassProperties, Vec3};
use rustc_hash::FxHashMap;
use std::borrow::Cow;

/// With more bonds than this, a strike on the whole network takes over a few milliseconds.
pub(super) const MOST_BONDS_STRUCK: usize = 600;
/// The same for loads that are rare, and may be worst anywhere.
pub(super) const MOST_BONDS: usize = 2500;
/// So many chunks around the focus stay nodes of their own.
const FINE: usize = 32;
/// Each shell around those ends at this many times the chunks that it began at.
const SHELL_GROWTH: usize = 3;
/// The lumps of the first shell and of the last, and of each other.
const LUMPS: [usize; 2] = [16, 8];
/// A bond with less than this share of its material's strength is a joint.
const JOINT_STRENGTH: f32 = 0.5;
/// A chunk with no more bonds than this is in something slender.
const NECK: u32 = 2;
/// A face that wraps round a lump counts with at least this share of its area.
const LEAST_FLATNESS: f32 = 0.5;

/// A fragment's network, in lumps if it is large.
pub(super) struct GradedNetwork<'a> {
    graph: &'a BondGraph,
    pub network: Cow<'a, Network>,
    lumping: Option<Lumping>,
}

struct Lumping {
    /// By chunk.
    node_of: Vec<u32>,
    /// In the order of [`BondGraph::springs`]. `None` within a lump.
    spring_of: Vec<Option<u32>>,
}

impl<'a> GradedNetwork<'a> {
    /// It is fine around `focus`, and everywhere if there are at most `most_bonds`. `None` if there are none.
    pub fn around(fragment: &'a Fragment, focus: Vec3, most_bonds: usize) -> Option<Self> {
        let graph = fragment.graph();
        let lumps = (graph.bonds.len() > most_bonds).then(|| lumps(graph, focus));
        match lumps.filter(|lumps| 2 * lumps.count() <= graph.chunks.len()) {
            Some(lumps) => Some(Self::of_lumps(graph, &lumps)),
            None => Self::whole(fragment),
        }
    }

    /// With a node for each chunk.
    pub fn whole(fragment: &'a Fragment) -> Option<Self> {
        Some(Self { graph: fragment.graph(), network: Cow::Borrowed(fragment.network()?), lumping: None })
    }

    pub fn has_lumps(&self) -> bool {
        self.lumping.is_some()
    }

    fn of_lumps(graph: &'a BondGraph, lumps: &Islands) -> Self {
        let node = |chunk: usize| lumps.labels()[chunk] as usize;
        let (mut seams, mut seam_between) = (Vec::<Seam>::new(), FxHashMap::default());
        let mut enter = |spring: Spring| {
            let spring = upwards(Spring { from: node(spring.from), to: spring.to.map(node), ..spring });
            let at = spring.to.map_or(seams.len(), |to| *seam_between.entry([spring.from, to]).or_insert(seams.len()));
            match seams.get_mut(at) {
                Some(seam) => seam.add(spring.face),
                None => seams.push(Seam::new(spring)),
            }
            at as u32
        };
        let crosses = |[a, b]: [u32; 2]| node(a as usize) != node(b as usize);
        let of_bonds = graph.bonds.iter().map(|bond| crosses(bond.chunks).then(|| graph.spring_of(bond)));
        let springs = of_bonds.chain(graph.external_springs().map(Some));
        let spring_of = springs.map(|spring| spring.map(&mut enter)).collect();

        let mass = |&chunk: &u32| graph.chunks[chunk as usize].mass_properties();
        let nodes = lumps.iter().map(|members| MassProperties::combined(members.iter().map(mass)));
        let network = Network::new(nodes.collect(), seams.into_iter().map(Seam::flattened).collect());
        let lumping = Lumping { node_of: lumps.labels().to_vec(), spring_of };
        Self { graph, network: Cow::Owned(network), lumping: Some(lumping) }
    }

    /// The forces and the weight.
    pub fn loads(&self, forces: &[PatchForce], gravity: Vec3) -> NodeLoads {
        let mut loads = self.network.weight(gravity);
        let on_chunks = forces.iter().flat_map(|force| force.on_chunks(self.graph));
        on_chunks.for_each(|(chunk, force, torque)| self.add_load(&mut loads, chunk, force, torque));
        loads
    }

    /// Adds a force through a chunk's centre and a torque about it.
    pub fn add_load(&self, loads: &mut NodeLoads, chunk: usize, force: Vec3, torque: Vec3) {
        let Some(node) = self.lumping.as_ref().map(|lumping| lumping.node_of[chunk] as usize) else {
            return loads.add(chunk, force, torque);
        };
        let lever = self.graph.chunks[chunk].mass_properties().center - self.network.nodes()[node].center;
        loads.add(node, force, torque + lever.cross(force));
    }

    /// The bonds within lumps that the stress on their seams overloads, the worst first. `utilizations` are by spring.
    ///
    /// Left whole, the lumps around a hit would jam in each other and stop a striker that chunks let through.
    pub fn crushed_bonds(&self, utilizations: &[f32]) -> Vec<usize> {
        let Some(Lumping { node_of, spring_of }) = &self.lumping else { return Vec::new() };
        let mut sums = vec![(0.0, f32::MIN_POSITIVE); self.network.nodes().len()];
        for (Spring { from, to, face, .. }, utilization) in self.network.springs().iter().zip(utilizations) {
            for node in to.iter().flat_map(|to| [*from, *to]) {
                sums[node] = (sums[node].0 + utilization * face.strength * face.area, sums[node].1 + face.area);
            }
        }
        let within = self.graph.bonds.iter().enumerate().filter(|&(index, _)| spring_of[index].is_none());
        let overloads = within.map(|(index, bond)| {
            let (force, area) = sums[node_of[bond.chunks[0] as usize] as usize];
            (index, force / (area * bond.strength))
        });
        let mut crushed = Vec::from_iter(overloads.filter(|&(_, overload)| overload > 1.0));
        crushed.sort_by(|a, b| b.1.total_cmp(&a.1));
        crushed.into_iter().map(|(index, _)| index).collect()
    }

    /// Passes a mark on each of its springs on to those of the graph.
    pub fn ungraded(&self, marked: Vec<bool>) -> Vec<bool> {
        let Some(Lumping { spring_of, .. }) = &self.lumping else { return marked };
        spring_of.iter().map(|spring| spring.is_some_and(|spring| marked[spring as usize])).collect()
    }
}

/// No lump takes in a place where things give first: a joint between parts, a neck, or the edge of what is held.
fn lumps(graph: &BondGraph, point: Vec3) -> Islands {
    let centers = Vec::from_iter(graph.chunks.iter().map(|chunk| chunk.mass_properties().center.as_dvec3()));
    let mut order = Vec::from_iter(0..centers.len());
    order.sort_by_cached_key(|&chunk| centers[chunk].distance_squared(point.as_dvec3()).to_bits());
    let (mut region_of, mut start) = (Vec::from_iter(0..centers.len()), FINE);
    while start < order.len() {
        let end = if 2 * SHELL_GROWTH * start < order.len() { SHELL_GROWTH * start } else { order.len() };
        let most = (end - start).div_ceil(LUMPS[usize::from(start > FINE && end < order.len())]);
        halve(&mut order[start..end], &centers, most, &mut region_of);
        start = end;
    }
    let mut is_held = vec![false; centers.len()];
    graph.external.iter().for_each(|bond| is_held[bond.chunk as usize] = true);
    let mut bonds = vec![0; centers.len()];
    graph.bonds.iter().flat_map(|bond| bond.chunks).for_each(|chunk| bonds[chunk as usize] += 1);
    let is_within = |bond: &&Bond| {
        let [a, b] = bond.chunks.map(|chunk| chunk as usize);
        let is_alike = region_of[a] == region_of[b] && is_held[a] == is_held[b];
        is_alike && bonds[a].min(bonds[b]) > NECK && !is_joint(bond, [a, b].map(|at| &*graph.chunks[at]))
    };
    Islands::of(centers.len(), graph.bonds.iter().filter(is_within).map(|bond| bond.chunks))
}

fn is_joint(bond: &Bond, [a, b]: [&Chunk; 2]) -> bool {
    a.cluster() != b.cluster() && bond.strength < JOINT_STRENGTH * a.material().strength.max(b.material().strength)
}

/// The same spring, from the lower node to the higher.
fn upwards(spring: Spring) -> Spring {
    let Some(to) = spring.to.filter(|&to| to < spring.from) else { return spring };
    Spring { from: to, to: Some(spring.from), face: Face { normal: -spring.face.normal, ..spring.face }, ..spring }
}

/// The faces between two lumps.
struct Seam {
    spring: Spring,
    /// The sum of their normals, each times its area.
    facing: Vec3,
    /// The sum of their areas, each over its strength. A crack finds the weak ones.
    weakness: f32,
}

impl Seam {
    fn new(spring: Spring) -> Self {
        let Face { normal, area, strength, .. } = spring.face;
        Self { spring, facing: normal * area, weakness: area / strength }
    }

    fn add(&mut self, face: Face) {
        self.facing += face.normal * face.area;
        self.weakness += face.area / face.strength;
        self.spring.face = Face::combined([self.spring.face, face]).unwrap_or(face);
    }

    /// A jagged seam bears what its outline does, and takes the work of all its faces to break.
    fn flattened(self) -> Spring {
        let face = self.spring.face;
        let area = self.facing.length().max(LEAST_FLATNESS * face.area);
        let (normal, fracture_energy) = (self.facing.normalize_or(face.normal), face.toughness() / area);
        Spring {
            face: Face { normal, area, fracture_energy, strength: face.area / self.weakness, ..face },
            ..self.spring
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{BakeOptions, Kind, bake};
    use kke_core::{Aabb, TriMesh};

    /// The compliance and the worst utilization under a force on the top of a stone beam that is clamped at one end.
    fn answer(network: &GradedNetwork, point: Vec3) -> [f32; 2] {
        let force = PatchForce { point, normal: Vec3::NEG_Y, force: Vec3::NEG_Y * 1e3, radius: 0.0 };
        let response = network.network.solve(network.loads(&[force], Vec3::ZERO));
        [response.work, network.network.stresses(&response).fold(0.0, |worst, stress| stress.utilization.max(worst))]
    }

    #[test]
    fn lumps_give_and_strain_about_as_their_chunks_do() {
        let options = BakeOptions::new(Kind::Stone).solid().with_chunk_scale(0.35);
        let asset = bake(&TriMesh::cuboid([1.0, 0.25, 0.25]).unwrap(), &options).unwrap();
        let beam = Fragment::new(&asset.into(), &[Aabb::around(Vec3::NEG_X, Vec3::new(0.02, 1.0, 1.0))]);
        for along in [-0.3, 0.3, 0.9] {
            let point = Vec3::new(along, 0.25, 0.0);
            let [work, worst] = answer(&GradedNetwork::whole(&beam).unwrap(), point);
            for focus in [point, Vec3::new(-0.9, 0.25, 0.0)] {
                let graded = GradedNetwork::around(&beam, focus, 0).unwrap();
                let [graded_work, graded_worst] = answer(&graded, point);
                assert!(graded.network.nodes().len() < beam.chunks().len() / 5);
                assert!((graded_worst / worst - 1.0).abs() < 0.15, "{graded_worst} for {worst}");
                assert!(focus != point || (graded_work / work - 1.0).abs() < 0.05, "{graded_work} for {work}");
            }
        }
    }
}
