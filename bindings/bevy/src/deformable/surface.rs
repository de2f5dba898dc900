//! Triangles with all that is drawn of them, and how to divide them.

use bevy::platform::collections::HashMap;
use kke::core::{Aabb, Result, TriMesh, Vec2, Vec3, glam::Vec4};

#[derive(Clone, Copy)]
pub(super) struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
    pub tangent: Vec4,
    pub color: Vec4,
}

impl Vertex {
    fn of(mesh: &TriMesh, index: usize) -> Self {
        Self {
            position: mesh.positions()[index],
            normal: mesh.normals().get(index).copied().unwrap_or(Vec3::Y),
            uv: mesh.uvs().get(index).copied().unwrap_or_default(),
            tangent: mesh.tangents().get(index).map_or(Vec4::X, |&tangent| tangent.into()),
            color: mesh.colors().get(index).map_or(Vec4::ONE, |&color| color.into()),
        }
    }

    fn lerp(self, other: Self, share: f32) -> Self {
        Self {
            position: self.position * (1.0 - share) + other.position * share,
            normal: self.normal.lerp(other.normal, share).normalize_or(self.normal),
            uv: self.uv.lerp(other.uv, share),
            tangent: self.tangent.lerp(other.tangent, share).with_w(self.tangent.w),
            color: self.color.lerp(other.color, share),
        }
    }
}

/// Triangles, each with its material slot, over a list of vertices of which they may use only some.
#[derive(Clone, Default)]
pub(super) struct Surface {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<([u32; 3], u32)>,
}

impl Surface {
    /// Halves every edge until none is longer than `limit`. A box has vertices only at its corners, and could not bend.
    ///
    /// An edge is halved by its length alone, so the triangles on its two sides agree and no gap opens.
    pub fn refined(mesh: &TriMesh, limit: f32) -> Self {
        let vertices = (0..mesh.positions().len()).map(|index| Vertex::of(mesh, index)).collect();
        let (mut surface, mut midpoints) = (Self { vertices, triangles: Vec::new() }, HashMap::new());
        let mut open = Vec::from_iter(mesh.triangles().iter().enumerate().map(|(index, &it)| (it, mesh.slot(index))));
        while let Some(([a, b, c], slot)) = open.pop() {
            let vertices = &mut surface.vertices;
            let length =
                |&[from, to, _]: &[u32; 3]| vertices[from as usize].position.distance(vertices[to as usize].position);
            let longest =
                [[b, c, a], [c, a, b]].into_iter().fold([a, b, c], |x, y| if length(&y) > length(&x) { y } else { x });
            if length(&longest) <= limit {
                surface.triangles.push((longest, slot));
                continue;
            }
            let [from, to, apex] = longest;
            let middle = *midpoints.entry([from.min(to), from.max(to)]).or_insert_with(|| {
                vertices.push(vertices[from as usize].lerp(vertices[to as usize], 0.5));
                vertices.len() as u32 - 1
            });
            open.extend([([from, middle, apex], slot), ([middle, to, apex], slot)]);
        }
        surface
    }

    pub fn corners(&self, triangle: [u32; 3]) -> [Vertex; 3] {
        triangle.map(|corner| self.vertices[corner as usize])
    }

    pub fn add(&mut self, polygon: &Polygon, slot: u32) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(&polygon.0);
        self.triangles.extend((first + 2..self.vertices.len() as u32).map(|last| ([first, last - 1, last], slot)));
    }

    /// With only the vertices that are used.
    pub fn to_mesh(&self) -> Result<TriMesh> {
        let (mut used, mut numbers) = (Vec::new(), HashMap::new());
        let mut number = |vertex: u32| {
            *numbers.entry(vertex).or_insert_with(|| {
                used.push(self.vertices[vertex as usize]);
                used.len() as u32 - 1
            })
        };
        let triangles = Vec::from_iter(self.triangles.iter().map(|(corners, _)| corners.map(&mut number)));
        TriMesh::new(used.iter().map(|vertex| vertex.position), triangles)?
            .with_normals(used.iter().map(|vertex| vertex.normal))?
            .with_uvs(used.iter().map(|vertex| vertex.uv))?
            .with_tangents(used.iter().map(|vertex| vertex.tangent))?
            .with_colors(used.iter().map(|vertex| vertex.color))?
            .with_slots(self.triangles.iter().map(|&(_, slot)| slot))
    }
}

/// Flat and convex.
pub(super) struct Polygon(pub Vec<Vertex>);

impl Polygon {
    pub fn centroid(&self) -> Vec3 {
        self.0.iter().map(|vertex| vertex.position).sum::<Vec3>() / self.0.len() as f32
    }

    /// Its pieces, none of which crosses any of `blades` by more than `tolerance`.
    pub fn divided(self, blades: &[[Vec3; 3]], tolerance: f32) -> Vec<Self> {
        let mut pieces = vec![self];
        for &blade @ [a, b, c] in blades {
            let (reach, normal) = (Aabb::of_points(blade).grown(tolerance), (b - a).cross(c - a).normalize_or_zero());
            for at in 0..pieces.len() {
                let positions = pieces[at].0.iter().map(|vertex| vertex.position);
                let passes = |side: f32| positions.clone().any(|point| side * normal.dot(point - a) > tolerance);
                if passes(1.0) && passes(-1.0) && reach.overlaps(&Aabb::of_points(positions)) {
                    pieces.push(pieces[at].behind(a, -normal));
                    pieces[at] = pieces[at].behind(a, normal);
                }
            }
        }
        pieces
    }

    /// What of it lies behind a plane.
    fn behind(&self, origin: Vec3, normal: Vec3) -> Self {
        let mut kept = Vec::new();
        for (&from, &to) in self.0.iter().zip(self.0.iter().cycle().skip(1)) {
            let [start, end] = [from, to].map(|vertex| normal.dot(vertex.position - origin));
            kept.extend((start <= 0.0).then_some(from));
            kept.extend((start * end < 0.0).then(|| from.lerp(to, start / (start - end))));
        }
        Self(kept)
    }
}
