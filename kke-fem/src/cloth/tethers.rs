//! How far each particle may be from those that are held, measured along the cloth.

use super::weave::Weave;
use kke_core::Vec3;
use kke_core::simd::{LANES, Lanes};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Besides its nearest anchor, each particle is tethered to this many that lie far apart.
pub(super) const FAR: usize = 4;
/// The length of a tether that is not there.
const NONE: f32 = 1e15;

/// The tethers of eight particles: to the nearest anchor of each, and to the far ones.
#[derive(Clone, Debug)]
pub(super) struct TetherBlock {
    pub nearest: [u32; LANES],
    pub nearest_lengths: Lanes,
    pub far_lengths: [Lanes; FAR],
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Tethers {
    /// The particle of each anchor.
    pub(super) anchors: Vec<u32>,
    /// The width of cloth that each holds, in metres.
    pub(super) widths: Vec<f32>,
    /// Indices of anchors.
    pub(super) far: Vec<u32>,
    pub(super) blocks: Vec<TetherBlock>,
    /// For each particle, whether its tethers pull from several sides. If not, the cloth there slides off what presses on it.
    pub(super) is_braced: Vec<bool>,
}

impl Tethers {
    /// A tie on its own grips this much cloth, in metres, as a knot or a reinforced corner does.
    const GRIP: f32 = 0.15;

    /// Cloth slides if a move along it shortens every tether by this share of the move.
    const SLIDING: f32 = 0.4;

    pub fn new(weave: &Weave, anchors: Vec<u32>) -> Self {
        if anchors.is_empty() {
            return Self::default();
        }
        let map = Map::new(weave);
        let (mut far, mut far_lengths) = (Vec::new(), Vec::new());
        let mut gaps = Vec::from_iter(anchors.iter().map(|_| f32::MAX));
        // Each is the furthest from those before it. The first is the furthest from the first anchor.
        let first = weave.rest[anchors[0] as usize];
        let mut next = furthest(anchors.iter().map(|&particle| weave.rest[particle as usize].distance(first)));
        while far.len() < FAR.min(anchors.len()) {
            let lengths = map.march(&anchors[next..=next]).0;
            gaps.iter_mut().zip(&anchors).for_each(|(gap, &particle)| *gap = gap.min(lengths[particle as usize]));
            gaps[next] = -1.0;
            far.push(next as u32);
            far_lengths.push(lengths);
            next = furthest(gaps.iter().copied());
        }
        let (mut lengths, nearest) = map.march(if anchors.len() > FAR { &anchors } else { &[] });
        lengths
            .iter_mut()
            .zip(&nearest)
            .filter(|(_, anchor)| far.contains(anchor))
            .for_each(|(length, _)| *length = NONE);
        let eight = |lengths: &[f32], block: usize| Lanes(lengths.as_chunks().0[block]);
        let blocks = (0..weave.rest.len() / LANES).map(|block| TetherBlock {
            nearest: nearest.as_chunks().0[block],
            nearest_lengths: eight(&lengths, block),
            far_lengths: std::array::from_fn(|at| {
                far_lengths.get(at).map_or(Lanes([NONE; LANES]), |to| eight(to, block))
            }),
        });
        let mut tethers =
            Self { widths: map.widths(&anchors), blocks: blocks.collect(), anchors, far, is_braced: Vec::new() };
        let is_braced = |particle: u32| {
            let (at, others) = (particle as usize, map.fan(particle).as_flattened().iter());
            !others.map(|&other| other as usize).any(|other| {
                let gain = Self::SLIDING * weave.rest[at].distance(weave.rest[other]);
                far_lengths.iter().all(|lengths| lengths[at] == NONE || lengths[at] - lengths[other] > gain)
            })
        };
        tethers.is_braced = (0..weave.rest.len() as u32).map(is_braced).collect();
        tethers
    }

    /// The anchor and the length of each of a particle's tethers.
    pub(super) fn of(&self, particle: u32) -> impl Iterator<Item = (usize, f32)> {
        let (block, lane) = (&self.blocks[particle as usize / LANES], particle as usize % LANES);
        let far = self.far.iter().zip(&block.far_lengths).map(move |(&anchor, lengths)| (anchor, lengths.0[lane]));
        let all = far.chain([(block.nearest[lane], block.nearest_lengths.0[lane])]);
        all.filter(|&(_, length)| length < NONE).map(|(anchor, length)| (anchor as usize, length))
    }
}

fn furthest(distances: impl Iterator<Item = f32>) -> usize {
    distances.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(at, _)| at)
}

/// The faces around each particle.
struct Map<'a> {
    rest: &'a [Vec3],
    starts: Vec<usize>,
    /// The other two corners of each.
    fans: Vec<[u32; 2]>,
}

impl<'a> Map<'a> {
    fn new(weave: &'a Weave) -> Self {
        let mut corners = Vec::from_iter(weave.faces.iter().flat_map(|&[a, b, c]| [[a, b, c], [b, c, a], [c, a, b]]));
        corners.sort_unstable();
        let starts = (0..=weave.rest.len() as u32).map(|particle| corners.partition_point(|face| face[0] < particle));
        Self { rest: &weave.rest, starts: starts.collect(), fans: corners.iter().map(|&[_, b, c]| [b, c]).collect() }
    }

    fn fan(&self, particle: u32) -> &[[u32; 2]] {
        &self.fans[self.starts[particle as usize]..self.starts[particle as usize + 1]]
    }

    /// Anchors that are neighbours share the cloth between them.
    fn widths(&self, anchors: &[u32]) -> Vec<f32> {
        let mut is_anchor = vec![false; self.rest.len()];
        anchors.iter().for_each(|&particle| is_anchor[particle as usize] = true);
        let width = |&particle: &u32| {
            let others = self.fan(particle).as_flattened().iter().filter(|&&other| is_anchor[other as usize]);
            let distances = others.map(|&other| self.rest[other as usize].distance(self.rest[particle as usize]));
            distances.reduce(f32::min).unwrap_or(Tethers::GRIP)
        };
        anchors.iter().map(width).collect()
    }

    /// For each particle, the distance to the nearest source and that one's index.
    ///
    /// It is Dijkstra's search, in which a path may also cross a face in a straight line.
    fn march(&self, sources: &[u32]) -> (Vec<f32>, Vec<u32>) {
        let (mut lengths, mut nearest) = (vec![NONE; self.rest.len()], vec![0; self.rest.len()]);
        let mut queue = BinaryHeap::new();
        for (&particle, source) in sources.iter().zip(0..) {
            (lengths[particle as usize], nearest[particle as usize]) = (0.0, source);
            queue.push(Reverse((0, particle)));
        }
        while let Some(Reverse((bits, particle))) = queue.pop() {
            let (from, length) = (particle as usize, f32::from_bits(bits));
            let fan = if length > lengths[from] { &[] } else { self.fan(particle) };
            for [beside, to] in fan.iter().flat_map(|&[b, c]| [[b, c], [c, b]]).map(|pair| pair.map(|at| at as usize)) {
                let corners = [from, beside, to].map(|at| self.rest[at]);
                let is_reached = lengths[beside] < NONE && nearest[beside] == nearest[from];
                let straight = is_reached.then(|| across_face(corners, [length, lengths[beside]])).flatten();
                let found = straight.unwrap_or(length + corners[0].distance(corners[2]));
                if found < 0.9999 * lengths[to] {
                    let direct = corners[2].distance(self.rest[sources[nearest[from] as usize] as usize]);
                    if direct < 0.9999 * lengths[to] {
                        (lengths[to], nearest[to]) = (found.max(direct), nearest[from]);
                        queue.push(Reverse((lengths[to].to_bits(), to as u32)));
                    }
                }
            }
        }
        (lengths, nearest)
    }
}

/// The distance to a face's third corner from a source at these distances from the other two, if it sees through their edge.
fn across_face([a, b, c]: [Vec3; 3], [to_a, to_b]: [f32; 2]) -> Option<f32> {
    let (along, length) = (b - a).normalize_and_length();
    let (corner_x, corner_y) = ((c - a).dot(along), (c - a).cross(along).length());
    let source_x = ((to_a - to_b) * (to_a + to_b) + length * length) / (2.0 * length);
    let source_y = (to_a * to_a - source_x * source_x).sqrt();
    let crossing = source_x + (corner_x - source_x) * source_y / (source_y + corner_y);
    let (x, y) = (corner_x - source_x, corner_y + source_y);
    (0.0..=length).contains(&crossing).then(|| (x * x + y * y).sqrt())
}
