//! The mesh that is drawn for a deformable, and for each fragment of one.

use super::surface::{Polygon, Surface, Vertex};
use bevy::platform::collections::HashSet;
use kke::core::{Aabb, Result, Shape, TriMesh, Vec3, geometry};
use kke::fem::{Embedding, SoftAsset};
use std::sync::Arc;

/// No edge is divided below this share of the model's longest side.
const FINEST: f32 = 1.0 / 48.0;
/// This share of that side counts as no distance. A crack's two lips lie so far apart, so that each follows its own tet.
const TOLERANCE: f32 = 1e-4;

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
    /// The same, for rays.
    shape: Shape,
    /// The bounds of each triangle of the surface, and the tet that it stays with unless a crack crosses it.
    homes: Vec<(Aabb, u32)>,
    outer_faces: HashSet<[[u32; 3]; 3]>,
    /// In metres.
    tolerance: f32,
}

impl SoftModel {
    pub(super) fn new(asset: &Arc<SoftAsset>, mesh: &TriMesh) -> Result<Self> {
        let (tets, size) = (asset.mesh(), mesh.bounds().size().max_element());
        let cell = bevy::math::ops::cbrt(6.0 * tets.volumes().sum::<f32>() / tets.tets().len() as f32);
        let surface = Surface::refined(mesh, (0.75 * cell).max(FINEST * size));
        let corners = surface.triangles.iter().map(|&(it, _)| surface.corners(it).map(|vertex| vertex.position));
        let centroids = Vec::from_iter(corners.clone().map(|[a, b, c]| (a + b + c) / 3.0));
        let homes = Embedding::new(asset, &centroids, &[])?;
        Ok(Self {
            whole: SoftSkin::new(asset, &surface)?,
            shape: Shape::mesh(mesh)?,
            homes: corners.map(Aabb::of_points).zip(homes.tets().iter().copied()).collect(),
            outer_faces: faces(asset).map(face_key).collect(),
            tolerance: TOLERANCE * size,
            surface,
        })
    }

    /// The model's surface up to the cracks of a fragment, and those cracks up to that surface.
    pub(super) fn skin_of(&self, fragment: &Arc<SoftAsset>) -> Result<Arc<SoftSkin>> {
        let cracks = Vec::from_iter(faces(fragment).filter(|&face| !self.outer_faces.contains(&face_key(face))));
        let mut skin = self.outside_of(fragment, &cracks)?;
        cracks.iter().for_each(|&crack| self.add_crack(crack, &mut skin, true));
        if skin.triangles.is_empty() {
            // It is a corner of a cell that the model does not fill.
            faces(fragment).for_each(|face| self.add_crack(face, &mut skin, false));
        }
        SoftSkin::new(fragment, &skin)
    }

    fn outside_of(&self, fragment: &SoftAsset, cracks: &[[Vec3; 3]]) -> Result<Surface> {
        let is_own = |tet: &u32| fragment.source_tets().binary_search(tet).is_ok();
        let reaches = Vec::from_iter(cracks.iter().map(|&crack| Aabb::of_points(crack).grown(self.tolerance)));
        let (mut skin, mut cut) =
            (Surface { vertices: self.surface.vertices.clone(), triangles: Vec::new() }, Vec::new());
        for (&(triangle, slot), (bounds, home)) in self.surface.triangles.iter().zip(&self.homes) {
            if reaches.iter().any(|reach| reach.overlaps(bounds)) {
                let whole = Polygon(self.surface.corners(triangle).into());
                cut.extend(whole.divided(cracks, self.tolerance).into_iter().map(|piece| (piece, slot)));
            } else if is_own(home) {
                skin.triangles.push((triangle, slot));
            }
        }
        let centroids = Vec::from_iter(cut.iter().map(|(piece, _)| piece.centroid()));
        let homes = Embedding::new(&self.whole.asset, &centroids, &[])?;
        for (((mut piece, slot), centroid), home) in cut.into_iter().zip(centroids).zip(homes.tets()) {
            if is_own(home) {
                piece.0.iter_mut().for_each(|it| it.position = it.position.move_towards(centroid, self.tolerance));
                skin.add(&piece, slot);
            }
        }
        Ok(skin)
    }

    /// A crack looks like the model's nearest triangle. A cell may stick out of a round model, and that part is trimmed off.
    fn add_crack(&self, [a, b, c]: [Vec3; 3], skin: &mut Surface, is_trimmed: bool) {
        let triangles = self.surface.triangles.iter().zip(&self.homes);
        let distance = |bounds: &Aabb| bounds.center().distance_squared(a);
        let Some((&(nearest, slot), _)) =
            triangles.clone().min_by(|x, y| distance(&x.1.0).total_cmp(&distance(&y.1.0)))
        else {
            return;
        };
        let (like, normal) = (self.surface.corners(nearest)[0], (b - a).cross(c - a).normalize_or(Vec3::Y));
        let (tangent, lip) = (normal.any_orthonormal_vector().extend(1.0), normal * -self.tolerance);
        let face = Polygon([a, b, c].map(|at| Vertex { position: at + lip, normal, tangent, ..like }).into());
        let reach = Aabb::of_points([a, b, c]).grown(self.tolerance);
        let near = triangles.filter(|(_, (bounds, _))| is_trimmed && bounds.overlaps(&reach));
        let blades = Vec::from_iter(near.map(|(&(it, _), _)| self.surface.corners(it).map(|vertex| vertex.position)));
        let pieces = face.divided(&blades, self.tolerance);
        for piece in pieces.iter().filter(|piece| !is_trimmed || self.contains(piece.centroid())) {
            skin.add(piece, slot);
        }
    }

    /// From inside, the first face in any direction is seen from behind. Several are tried, since a model may have holes.
    fn contains(&self, point: Vec3) -> bool {
        let is_from_behind = |direction: &Vec3| {
            geometry::raycast(&self.shape, point, *direction, f32::MAX)
                .is_some_and(|hit| hit.normal.dot(*direction) > 0.0)
        };
        Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).filter(is_from_behind).count() >= 3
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
