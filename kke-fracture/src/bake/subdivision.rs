//! Giving a chunk's mesh more vertices, and moving them.

use crate::Chunk;
use crate::bake::look::{MeshBuilder, Vertex};
use kke_core::{Hull, MassProperties, Mat3, Result, Vec3};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Refinement stops when one call has added this many triangles.
const MOST_NEW_TRIANGLES: usize = 12_000;

/// A mesh whose edges are split by the points that they join, so that both sides of a UV seam follow.
pub(super) struct Subdivision {
    mesh: MeshBuilder,
    point_of_vertex: Vec<u32>,
    points: u32,
    shell_starts: Vec<u32>,
    /// The new point between two points in this round, and the share of the way at which it lies.
    middle_points: FxHashMap<[u32; 2], (u32, f32)>,
    middle_vertices: FxHashMap<[u32; 2], u32>,
}

impl Subdivision {
    pub fn of(chunk: &Chunk) -> Self {
        Self {
            mesh: MeshBuilder::copy_of(&chunk.mesh),
            point_of_vertex: chunk.point_of_vertex.clone(),
            points: chunk.point_of_vertex.iter().max().map_or(0, |last| last + 1),
            shell_starts: chunk.shell_starts.clone(),
            middle_points: FxHashMap::default(),
            middle_vertices: FxHashMap::default(),
        }
    }

    fn position(&self, vertex: u32) -> Vec3 {
        self.mesh.vertices[vertex as usize].position
    }

    #[inline]
    fn corners(&self, [a, b, c]: [u32; 3]) -> [Vec3; 3] {
        [self.position(a), self.position(b), self.position(c)]
    }

    #[inline]
    fn point(&self, vertex: u32) -> u32 {
        self.point_of_vertex[vertex as usize]
    }

    fn length_squared(&self, [a, b, _]: [u32; 3]) -> f32 {
        self.position(a).distance_squared(self.position(b))
    }

    /// The points of a triangle's first edge, lower first.
    fn ends(&self, [a, b, _]: [u32; 3]) -> [u32; 2] {
        let (a, b) = (self.point(a), self.point(b));
        [a.min(b), a.max(b)]
    }

    /// The triangle turned so that its longest edge among those `allowed` comes first, and what that said of it.
    #[inline(always)]
    fn longest_first<T>(&self, [a, b, c]: [u32; 3], allowed: impl Fn([u32; 3]) -> Option<T>) -> Option<([u32; 3], T)> {
        let (mut longest, mut greatest) = (None, -1.0);
        for turn in [[a, b, c], [b, c, a], [c, a, b]] {
            if let Some(answer) = allowed(turn)
                && self.length_squared(turn) > greatest
            {
                (longest, greatest) = (Some((turn, answer)), self.length_squared(turn));
            }
        }
        longest
    }

    fn triangle_count(&self) -> usize {
        self.mesh.triangles.len()
    }

    /// Splits the wanted triangles until none has an edge over `edge`.
    pub fn refine(&mut self, edge: f32, is_wanted: impl Fn([Vec3; 3]) -> bool) {
        let limit = self.triangle_count() + MOST_NEW_TRIANGLES;
        let mut first_fresh = 0;
        while self.triangle_count() < limit {
            // A triangle that the last round left whole has been looked at already.
            let fresh = self.mesh.triangles.iter().filter(|[a, b, c]| *a.max(b).max(c) >= first_fresh);
            let long_edges = Vec::from_iter(fresh.filter_map(|&triangle| {
                let (turn, ()) = self.longest_first(triangle, |_| Some(()))?;
                let is_split = self.length_squared(turn) > edge * edge && is_wanted(self.corners(triangle));
                is_split.then(|| (self.ends(turn), 0.5))
            }));
            if long_edges.is_empty() {
                return;
            }
            first_fresh = self.mesh.vertices.len() as u32;
            self.split(long_edges);
        }
    }

    /// Splits the edges of wanted triangles that cross a place along a unit `axis`, unless an end is within `margin` of it.
    pub fn split_at(&mut self, axis: Vec3, place: f32, margin: f32, is_wanted: impl Fn([Vec3; 3]) -> bool) {
        let heights = Vec::from_iter(self.mesh.vertices.iter().map(|vertex| vertex.position.dot(axis) - place));
        let mut crossings = Vec::new();
        for &[a, b, c] in &self.mesh.triangles {
            let is_above = |vertex: u32| heights[vertex as usize] > 0.0;
            if is_above(a) == is_above(b) && is_above(b) == is_above(c) {
                continue;
            }
            for turn in [[a, b, c], [b, c, a], [c, a, b]] {
                let [from, to] = self.in_order(turn).map(|vertex| heights[vertex as usize]);
                if from.min(to) < -margin && from.max(to) > margin && is_wanted(self.corners(turn)) {
                    crossings.push((self.ends(turn), from / (from - to)));
                }
            }
        }
        if !crossings.is_empty() {
            self.split(crossings);
        }
    }

    /// Replaces the wanted triangles outside `slot` by a cone in it, from their outline to `apex`, so that the surface
    /// stays closed. `paint` makes its vertices from those of the outline. Says whether there was such a triangle.
    pub fn sink(
        &mut self,
        is_wanted: impl Fn([Vec3; 3]) -> bool,
        apex: Vec3,
        slot: u32,
        paint: impl Fn(Vertex) -> Vertex,
    ) -> bool {
        let turns = |[a, b, c]: [u32; 3]| [[a, b], [b, c], [c, a]];
        let is_sunk =
            |surface: &Self, triangle: [u32; 3], own: u32| own != slot && is_wanted(surface.corners(triangle));
        let sunk =
            self.mesh.triangles.iter().zip(&self.mesh.slots).filter(|&(&triangle, &own)| is_sunk(self, triangle, own));
        let edges = sunk.flat_map(|(triangle, _)| turns(triangle.map(|vertex| self.point_of_vertex[vertex as usize])));
        let (edges, tip) = (Vec::from_iter(edges), self.points);
        self.points += 1;
        self.replace_triangles(|surface, triangle, own| {
            if !is_sunk(surface, triangle, own) {
                surface.mesh.triangles.push(triangle);
                return own;
            }
            for ends in turns(triangle) {
                let [from, to] = ends.map(|vertex| surface.point_of_vertex[vertex as usize]);
                if !edges.contains(&[to, from]) {
                    let [a, b] = ends.map(|vertex| paint(surface.mesh.vertices[vertex as usize]));
                    let normal = (b.position - a.position).cross(apex - a.position).normalize_or(a.normal);
                    let corners = [a, b, Vertex { position: apex, ..a }];
                    let wall = corners.map(|corner| surface.mesh.push(Vertex { normal, ..corner }));
                    surface.point_of_vertex.extend([from, to, tip]);
                    surface.mesh.triangles.push(wall);
                }
            }
            slot
        });
        !edges.is_empty()
    }

    /// The chunk that it was made from, in its new shape.
    pub fn into_chunk(self, old: &Chunk, hulls: Vec<Arc<Hull>>, mass: MassProperties) -> Result<Chunk> {
        let (mesh, point_of_vertex, shell_starts) =
            (Arc::new(self.mesh.finish()?), self.point_of_vertex, self.shell_starts);
        Ok(Chunk {
            bounds: mesh.bounds(),
            mesh,
            hulls,
            mass,
            point_of_vertex,
            shell_starts,
            crack_planes: Vec::new(),
            ..old.clone()
        })
    }

    /// The vertices of a triangle's first edge, in the order of their points.
    fn in_order(&self, [a, b, _]: [u32; 3]) -> [u32; 2] {
        if self.point(a) <= self.point(b) { [a, b] } else { [b, a] }
    }

    /// Splits each edge at a share of the way from its first point to its second.
    fn split(&mut self, edges: Vec<([u32; 2], f32)>) {
        self.middle_points.clear();
        self.middle_vertices.clear();
        self.middle_points.reserve(edges.len());
        self.middle_vertices.reserve(edges.len());
        let mut is_split_at = vec![false; self.points as usize];
        for (ends, share) in edges {
            let fresh = self.points + self.middle_points.len() as u32;
            self.middle_points.entry(ends).or_insert((fresh, share));
            ends.into_iter().for_each(|point| is_split_at[point as usize] = true);
        }
        self.points += self.middle_points.len() as u32;
        self.replace_triangles(|surface, triangle, slot| {
            match triangle.iter().filter(|&&vertex| is_split_at[surface.point(vertex) as usize]).count() {
                0 | 1 => surface.mesh.triangles.push(triangle),
                _ => surface.push_split(triangle, &is_split_at),
            }
            slot
        });
    }

    /// Gives each triangle and its slot to `push`, which adds those that take its place and returns their slot.
    fn replace_triangles(&mut self, mut push: impl FnMut(&mut Self, [u32; 3], u32) -> u32) {
        let (triangles, slots) = (std::mem::take(&mut self.mesh.triangles), std::mem::take(&mut self.mesh.slots));
        self.mesh.triangles.reserve(triangles.len() + 2 * self.middle_points.len());
        self.mesh.slots.reserve(self.mesh.triangles.capacity());
        let mut shell = 0;
        for ((triangle, slot), index) in triangles.into_iter().zip(slots).zip(0..) {
            if self.shell_starts.get(shell) == Some(&index) {
                self.shell_starts[shell] = self.mesh.triangles.len() as u32;
                shell += 1;
            }
            let slot = push(self, triangle, slot);
            self.mesh.slots.resize(self.mesh.triangles.len(), slot);
        }
    }

    fn push_split(&mut self, triangle: [u32; 3], is_split_at: &[bool]) {
        let middle_of = |turn: [u32; 3]| {
            let ends = self.ends(turn);
            let may_be_split = ends.iter().all(|&point| is_split_at.get(point as usize) == Some(&true));
            may_be_split.then(|| self.middle_points.get(&ends).copied())?
        };
        let Some((turn @ [a, b, c], (point, share))) = self.longest_first(triangle, middle_of) else {
            return self.mesh.triangles.push(triangle);
        };
        let ends = [a.min(b), a.max(b)];
        let weights = if self.in_order(turn) == ends { [1.0 - share, share] } else { [share, 1.0 - share] };
        let middle = *self.middle_vertices.entry(ends).or_insert_with(|| {
            self.point_of_vertex.push(point);
            self.mesh.push(Vertex::blend(
                &[self.mesh.vertices[ends[0] as usize], self.mesh.vertices[ends[1] as usize]],
                weights,
            ))
        });
        self.push_split([a, middle, c], is_split_at);
        self.push_split([middle, b, c], is_split_at);
    }

    /// Moves every vertex, and returns the mean shift of the surface.
    pub fn displace(&mut self, shift: &dyn Fn(Vec3) -> Vec3, step: f32) -> Vec3 {
        let mut fields: Vec<Option<(Vec3, Mat3)>> = vec![None; self.points as usize];
        for (vertex, &point) in self.mesh.vertices.iter_mut().zip(&self.point_of_vertex) {
            let (moved, gradient) = *fields[point as usize].get_or_insert_with(|| {
                let here = shift(vertex.position);
                let slope = |axis: Vec3| {
                    if here == Vec3::ZERO {
                        axis
                    } else {
                        axis + (shift(vertex.position + axis * step) - shift(vertex.position - axis * step))
                            / (2.0 * step)
                    }
                };
                (here, Mat3::from_cols(slope(Vec3::X), slope(Vec3::Y), slope(Vec3::Z)))
            });
            if moved != Vec3::ZERO {
                let Mat3 { x_axis: x, y_axis: y, z_axis: z } = gradient;
                vertex.position += moved;
                vertex.normal =
                    (Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * vertex.normal).normalize_or(vertex.normal);
                vertex.tangent = (gradient * vertex.tangent).normalize_or(vertex.tangent);
            }
        }
        let (sum, area) = self.mesh.triangles.iter().fold((Vec3::ZERO, 0.0), |(sum, total), triangle| {
            let [a, b, c] = self.corners(*triangle);
            let moved = triangle.iter().filter_map(|&vertex| fields[self.point_of_vertex[vertex as usize] as usize]);
            let area = (b - a).cross(c - a).length();
            (sum + moved.map(|field| field.0).sum::<Vec3>() * (area / 3.0), total + area)
        });
        if area > 0.0 { sum / area } else { Vec3::ZERO }
    }
}
