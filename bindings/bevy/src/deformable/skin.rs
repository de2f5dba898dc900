//! The mesh that is drawn for a deformable, and for each fragment of one.

use bevy::platform::collections::{HashMap, HashSet};
use kke::core::{Result, TriMesh, Vec2, Vec3, glam::Vec4};
use kke::fem::{Embedding, SoftAsset};
use std::sync::Arc;

/// No edge is divided below this share of the model's longest side.
const FINEST: f32 = 1.0 / 48.0;

#[derive(Clone, Copy)]
struct Vertex {
    position: Vec3,
    normal: Vec3,
    uv: Vec2,
    tangent: Vec4,
    color: Vec4,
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

    fn midpoint(self, other: Self) -> Self {
        Self {
            position: self.position.midpoint(other.position),
            normal: (self.normal + other.normal).normalize_or(self.normal),
            uv: self.uv.midpoint(other.uv),
            tangent: self.tangent.midpoint(other.tangent).with_w(self.tangent.w),
            color: self.color.midpoint(other.color),
        }
    }
}

/// Triangles, each with its material slot, over a list of vertices of which they may use only some.
#[derive(Clone, Default)]
struct Surface {
    vertices: Vec<Vertex>,
    triangles: Vec<([u32; 3], u32)>,
}

impl Surface {
    /// Halves every edge until none is longer than `limit`. A box has vertices only at its corners, and could not bend.
    ///
    /// An edge is halved by its length alone, so the triangles on its two sides agree and no gap opens.
    fn refined(mesh: &TriMesh, limit: f32) -> Self {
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
                vertices.push(vertices[from as usize].midpoint(vertices[to as usize]));
                vertices.len() as u32 - 1
            });
            open.extend([([from, middle, apex], slot), ([middle, to, apex], slot)]);
        }
        surface
    }

    fn centroid(&self, corners: [u32; 3]) -> Vec3 {
        corners.iter().map(|&corner| self.vertices[corner as usize].position).sum::<Vec3>() / 3.0
    }

    /// With only the vertices that are used.
    fn to_mesh(&self) -> Result<TriMesh> {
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

/// A mesh that is tied to the tets of one asset.
pub(super) struct SoftSkin {
    pub asset: Arc<SoftAsset>,
    pub mesh: Arc<TriMesh>,
    pub embedding: Embedding,
}

impl SoftSkin {
    fn new(asset: &Arc<SoftAsset>, surface: &Surface) -> Result<Arc<Self>> {
        let mesh = Arc::new(surface.to_mesh()?);
        Ok(Arc::new(Self {
            embedding: Embedding::new(asset, mesh.positions(), mesh.normals())?,
            asset: asset.clone(),
            mesh,
        }))
    }
}

/// What all instances of a deformable model share.
pub(crate) struct SoftModel {
    pub(super) whole: Arc<SoftSkin>,
    surface: Surface,
    /// The tet that each triangle of the surface stays with.
    homes: Vec<u32>,
    outer_faces: HashSet<[[u32; 3]; 3]>,
}

impl SoftModel {
    pub(super) fn new(asset: &Arc<SoftAsset>, mesh: &TriMesh) -> Result<Self> {
        let tets = asset.mesh();
        let cell = bevy::math::ops::cbrt(6.0 * tets.volumes().sum::<f32>() / tets.tets().len() as f32);
        let surface = Surface::refined(mesh, (0.75 * cell).max(FINEST * mesh.bounds().size().max_element()));
        let centroids = Vec::from_iter(surface.triangles.iter().map(|&(corners, _)| surface.centroid(corners)));
        Ok(Self {
            whole: SoftSkin::new(asset, &surface)?,
            homes: Embedding::new(asset, &centroids, &[])?.tets().to_vec(),
            outer_faces: faces(asset).map(face_key).collect(),
            surface,
        })
    }

    /// The model's triangles that lie in a fragment, and the faces of its cracks, which look like the nearest of those.
    pub(super) fn skin_of(&self, fragment: &Arc<SoftAsset>) -> Result<Arc<SoftSkin>> {
        let mut surface = self.surface.clone();
        let mut homes = self.homes.iter();
        surface
            .triangles
            .retain(|_| homes.next().is_some_and(|home| fragment.source_tets().binary_search(home).is_ok()));
        let outside = if surface.triangles.is_empty() { &self.surface.triangles } else { &surface.triangles }.clone();
        for [a, b, c] in faces(fragment).filter(|&face| !self.outer_faces.contains(&face_key(face))) {
            let distance = |corners: [u32; 3]| self.surface.vertices[corners[0] as usize].position.distance_squared(a);
            let Some(&(nearest, slot)) = outside.iter().min_by(|x, y| distance(x.0).total_cmp(&distance(y.0))) else {
                break;
            };
            let (like, normal) = (surface.vertices[nearest[0] as usize], (b - a).cross(c - a).normalize_or(Vec3::Y));
            let (tangent, first) = (normal.any_orthonormal_vector().extend(1.0), surface.vertices.len() as u32);
            surface.vertices.extend([a, b, c].map(|position| Vertex { position, normal, tangent, ..like }));
            surface.triangles.push(([first, first + 1, first + 2], slot));
        }
        SoftSkin::new(fragment, &surface)
    }
}

fn faces(asset: &SoftAsset) -> impl Iterator<Item = [Vec3; 3]> {
    asset.exterior_faces().iter().map(|face| face.map(|vertex| asset.mesh().positions()[vertex as usize]))
}

/// A fragment numbers its vertices anew, but keeps their coordinates.
fn face_key(corners: [Vec3; 3]) -> [[u32; 3]; 3] {
    let mut key = corners.map(|corner| corner.to_array().map(f32::to_bits));
    key.sort_unstable();
    key
}
