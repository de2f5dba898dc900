//! A game's own model of a rope: the line down its middle, and its vertices bent along a rope.

use super::def::RopeDef;
use kke_core::geometry::nearest_on_segment;
use kke_core::{Error, Quat, Result, TriMesh, Vec3, check, math};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A tube is sliced this many times along its length.
const SLICES: usize = 256;

impl RopeDef {
    /// A rope that lies where a model of one does, and is as thick. The mesh is a tube in one piece, in world space.
    pub fn from_mesh(mesh: &TriMesh) -> Result<Self> {
        let graph = Graph::new(mesh);
        let furthest = |from: usize| {
            let distances = graph.distances(from);
            (0..distances.len())
                .filter(|&at| distances[at] < f32::MAX)
                .max_by(|&a, &b| distances[a].total_cmp(&distances[b]))
        };
        let ends = furthest(graph.edges[0][0]).and_then(|end| Some([furthest(end)?, end])).unwrap_or_default();
        let [from_start, from_end] = ends.map(|end| graph.distances(end));
        if graph.edges.iter().any(|edge| from_start[edge[0]] == f32::MAX) {
            return Err(Error::Invalid { what: "the rope's mesh", reason: "it is in several pieces" });
        }
        // Measured from both ends, a slice is square to the tube although each end is only one point of a rim.
        let length = from_start[ends[1]];
        let along = |vertex: usize| (0.5 + 0.5 * (from_start[vertex] - from_end[vertex]) / length) * SLICES as f32;
        let mut slices = vec![Vec::new(); SLICES];
        for &[from, to] in graph.edges.iter().filter(|edge| along(edge[0]) < along(edge[1])) {
            let (low, high, [start, end]) = (along(from), along(to), [from, to].map(|at| graph.points[at]));
            for (at, slice) in slices.iter_mut().enumerate().take((high + 0.5) as usize).skip((low + 0.5) as usize) {
                slice.push(start + (end - start) * ((at as f32 + 0.5 - low) / (high - low)));
            }
        }
        slices.retain(|slice| !slice.is_empty());
        let middles = Vec::from_iter(slices.iter().map(|slice| slice.iter().sum::<Vec3>() / slice.len() as f32));
        let to_line = |point: &Vec3| {
            middles
                .windows(2)
                .map(|pair| nearest_on_segment(*point, [pair[0], pair[1]]).distance(*point))
                .reduce(f32::min)
        };
        let mut radii =
            Vec::from_iter(slices.iter().filter_map(|slice| slice.iter().take(8).filter_map(to_line).reduce(f32::max)));
        radii.sort_by(f32::total_cmp);
        let def = Self::new(middles.iter().copied())
            .with_radius(radii.get(radii.len() / 2).map_or(0.0, |radius| radius.max(1e-3)));
        def.validate().map(|()| def)
    }
}

/// The edges of a mesh whose seams are welded, each both ways.
struct Graph {
    points: Vec<Vec3>,
    /// Sorted.
    edges: Vec<[usize; 2]>,
}

impl Graph {
    fn new(mesh: &TriMesh) -> Self {
        let (welded, mut points) = (mesh.welded(), vec![Vec3::ZERO; mesh.positions().len()]);
        welded.iter().zip(mesh.positions()).for_each(|(&at, &point)| points[at as usize] = point);
        let faces = mesh.triangles().iter().map(|triangle| triangle.map(|vertex| welded[vertex as usize] as usize));
        let mut edges = Vec::from_iter(faces.flat_map(|[a, b, c]| [[a, b], [b, c], [c, a], [b, a], [c, b], [a, c]]));
        edges.sort_unstable();
        edges.dedup();
        Self { points, edges }
    }

    /// Along edges, by Dijkstra's search.
    fn distances(&self, source: usize) -> Vec<f32> {
        let (mut distances, mut queue) = (vec![f32::MAX; self.points.len()], BinaryHeap::from([Reverse((0, source))]));
        while let Some(Reverse((bits, from))) = queue.pop() {
            if distances[from] == f32::MAX {
                distances[from] = f32::from_bits(bits);
                let edges = self.edges[self.edges.partition_point(|edge| edge[0] < from)..].iter();
                let further = |to: usize| (distances[from] + self.points[from].distance(self.points[to])).to_bits();
                queue.extend(edges.take_while(|edge| edge[0] == from).map(|&[_, to]| Reverse((further(to), to))));
            }
        }
        distances
    }
}

/// Bends a game's own mesh along a rope.
#[derive(Clone, Debug)]
pub struct RopeSkin {
    /// For each vertex: its link, and its position and normal in that link's frame.
    vertices: Vec<(usize, Vec3, Vec3)>,
    links: usize,
}

impl RopeSkin {
    /// Binds a mesh in world space to a rope's [segments](crate::RigidWorld::rope_segments) as they lie now.
    pub fn new(mesh: &TriMesh, segments: &[[Vec3; 2]]) -> Result<Self> {
        check::not_empty("the rope", segments.len()).and(check::points("a segment", segments.as_flattened()))?;
        let (rotations, normals) =
            (rotations(segments), mesh.normals().iter().chain([&Vec3::ZERO].into_iter().cycle()));
        let vertices = mesh.positions().iter().zip(normals).map(|(&point, &normal)| {
            let distance = |&link: &usize| nearest_on_segment(point, segments[link]).distance_squared(point);
            let link = (0..segments.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
            let [offset, normal] = [point - segments[link][0], normal].map(|own| math::unrotate(rotations[link], own));
            (link, offset, normal)
        });
        Ok(Self { vertices: vertices.collect(), links: segments.len() })
    }

    /// Replaces the lists by the mesh's positions and normals on the same rope's segments, in world space.
    pub fn deform(&self, segments: &[[Vec3; 2]], positions: &mut Vec<Vec3>, normals: &mut Vec<Vec3>) -> Result<()> {
        check::length("segments", segments.len(), self.links)?;
        let rotations = rotations(segments);
        positions.clear();
        positions
            .extend(self.vertices.iter().map(|&(link, at, _)| segments[link][0] + math::rotate(rotations[link], at)));
        normals.clear();
        normals.extend(self.vertices.iter().map(|&(link, _, normal)| math::rotate(rotations[link], normal)));
        Ok(())
    }
}

/// Links twist freely, so each is drawn turned as little as may be from the one before.
fn rotations(segments: &[[Vec3; 2]]) -> Vec<Quat> {
    let turn = |rotation: &mut Quat, &[start, end]: &[Vec3; 2]| {
        let axis = math::rotate(*rotation, Vec3::Y);
        *rotation = math::normalize(math::compose(math::arc(axis, (end - start).normalize_or(axis)), *rotation));
        Some(*rotation)
    };
    segments.iter().scan(Quat::IDENTITY, turn).collect()
}
