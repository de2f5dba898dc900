//! Triangles as an artist left them.

use crate::{Aabb, Error, Result, Transform, check, limits};
use glam::{Vec2, Vec3};

/// An indexed triangle mesh with optional attributes. Front faces wind counter-clockwise.
///
/// Every number is finite and every index in range; the mesh may be open, overlapping or in many
/// parts. An attribute that is absent reads as an empty slice.
///
/// ```
/// let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
/// let mesh = kke_core::TriMesh::new(corners, [[0, 1, 2]])?.with_uvs([[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]])?;
/// assert_eq!(mesh.uvs().len(), 3);
/// # Ok::<(), kke_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct TriMesh {
    pub(crate) positions: Vec<Vec3>,
    pub(crate) triangles: Vec<[u32; 3]>,
    pub(crate) normals: Vec<Vec3>,
    pub(crate) uvs: Vec<Vec2>,
    pub(crate) tangents: Vec<[f32; 4]>,
    pub(crate) colors: Vec<[f32; 4]>,
    pub(crate) slots: Vec<u32>,
    pub(crate) skinned: bool,
}

impl TriMesh {
    /// From positions in metres and three vertex indices per triangle.
    pub fn new(
        positions: impl IntoIterator<Item = impl Into<Vec3>>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
    ) -> Result<Self> {
        let positions = check::collect("vertices", positions.into_iter().map(Into::into), limits::VERTICES)?;
        let triangles = check::collect("triangles", triangles, limits::TRIANGLES)?;
        let (normals, uvs, tangents, colors, slots) = Default::default();
        let mesh = Self { positions, triangles, normals, uvs, tangents, colors, slots, skinned: false };
        mesh.validate().map(|()| mesh)
    }

    pub(crate) fn validate(&self) -> Result<()> {
        check::not_empty("the mesh", self.triangles.len())?;
        check::points("a vertex position", &self.positions)?;
        let highest = self.triangles.as_flattened().iter().fold(0, |highest, &index| index.max(highest));
        check::index("vertex", highest as usize, self.positions.len())?;
        self.check_attribute("vertex normals", &self.normals)?;
        self.check_attribute("vertex UVs", &self.uvs)?;
        self.check_attribute("vertex tangents", &self.tangents)?;
        self.check_attribute("vertex colours", &self.colors)?;
        self.check_slots()
    }

    fn check_slots(&self) -> Result<()> {
        if self.slots.is_empty() {
            Ok(())
        } else {
            check::length("material slots", self.slots.len(), self.triangles.len())
        }
    }

    /// Adds a normal per vertex.
    pub fn with_normals(self, normals: impl IntoIterator<Item = impl Into<Vec3>>) -> Result<Self> {
        Ok(Self { normals: self.attribute("vertex normals", normals)?, ..self })
    }

    /// Adds texture coordinates per vertex, with (0, 0) at a texture's first pixel.
    ///
    /// Exporters write NaN for faces that are not mapped. Coordinates that are not finite become (0, 0).
    pub fn with_uvs(self, uvs: impl IntoIterator<Item = impl Into<Vec2>>) -> Result<Self> {
        let uvs = uvs.into_iter().map(Into::into).map(|uv: Vec2| if uv.is_finite() { uv } else { Vec2::ZERO });
        Ok(Self { uvs: self.attribute("vertex UVs", uvs)?, ..self })
    }

    /// Adds a tangent per vertex, with its handedness last. One that is not finite, as on an unmapped face, becomes +X.
    pub fn with_tangents(self, tangents: impl IntoIterator<Item = impl Into<[f32; 4]>>) -> Result<Self> {
        let mapped = |tangent: [f32; 4]| {
            if tangent.iter().all(|part| part.is_finite()) { tangent } else { [1.0, 0.0, 0.0, 1.0] }
        };
        let tangents = tangents.into_iter().map(Into::into).map(mapped);
        Ok(Self { tangents: self.attribute("vertex tangents", tangents)?, ..self })
    }

    /// Adds a linear RGBA colour per vertex.
    pub fn with_colors(self, colors: impl IntoIterator<Item = impl Into<[f32; 4]>>) -> Result<Self> {
        Ok(Self { colors: self.attribute("vertex colours", colors)?, ..self })
    }

    /// Adds a material slot per triangle: an index into the host's own list of materials.
    pub fn with_slots(self, slots: impl IntoIterator<Item = u32>) -> Result<Self> {
        let mesh = Self { slots: check::collect("material slots", slots, limits::TRIANGLES)?, ..self };
        mesh.check_slots().map(|()| mesh)
    }

    /// Says whether bones move this mesh, in which case it cannot be made breakable.
    #[must_use]
    pub fn with_skinned(self, skinned: bool) -> Self {
        Self { skinned, ..self }
    }

    /// Several meshes as one. An attribute is kept if all of them have it.
    pub fn merged(meshes: &[&Self]) -> Result<Self> {
        fn joined<T: Copy>(meshes: &[&TriMesh], of: impl Fn(&TriMesh) -> &[T]) -> Vec<T> {
            let lists: Vec<&[T]> = meshes.iter().map(|mesh| of(mesh)).collect();
            if lists.iter().any(|list| list.is_empty()) { Vec::new() } else { lists.concat() }
        }
        check::not_empty("the list of meshes", meshes.len())?;
        let total =
            |count: fn(&Self) -> usize| meshes.iter().fold(0, |sum: usize, mesh| sum.saturating_add(count(mesh)));
        check::at_most("vertices", total(|mesh| mesh.positions.len()), limits::VERTICES)?;
        check::at_most("triangles", total(|mesh| mesh.triangles.len()), limits::TRIANGLES)?;
        let (mut triangles, mut slots, mut first) = (Vec::new(), Vec::new(), 0);
        for mesh in meshes {
            triangles.extend(mesh.triangles.iter().map(|triangle| triangle.map(|vertex| vertex + first)));
            slots.extend((0..mesh.triangles.len()).map(|triangle| mesh.slot(triangle)));
            first += mesh.positions.len() as u32;
        }
        Ok(Self {
            positions: joined(meshes, Self::positions),
            triangles,
            normals: joined(meshes, Self::normals),
            uvs: joined(meshes, Self::uvs),
            tangents: joined(meshes, Self::tangents),
            colors: joined(meshes, Self::colors),
            slots,
            skinned: meshes.iter().any(|mesh| mesh.skinned),
        })
    }

    /// The same mesh, moved and turned.
    pub fn transformed(&self, transform: impl Into<Transform>) -> Result<Self> {
        let transform = transform.into();
        transform.validate()?;
        let (transform, mut mesh) = (transform.normalized(), self.clone());
        mesh.positions.iter_mut().for_each(|position| *position = transform.point(*position));
        mesh.positions.iter().try_for_each(|&position| check::point("a vertex position", position))?;
        mesh.normals.iter_mut().for_each(|normal| *normal = transform.vector(*normal));
        for [tangent @ .., _] in &mut mesh.tangents {
            *tangent = transform.vector(Vec3::from(*tangent)).into();
        }
        Ok(mesh)
    }

    fn attribute<T: bytemuck::Pod>(
        &self,
        what: &'static str,
        values: impl IntoIterator<Item = impl Into<T>>,
    ) -> Result<Vec<T>> {
        let values = check::collect(what, values.into_iter().map(Into::into), limits::VERTICES)?;
        self.check_attribute(what, &values).map(|()| values)
    }

    fn check_attribute<T: bytemuck::Pod>(&self, what: &'static str, values: &[T]) -> Result<()> {
        if !values.is_empty() {
            check::length(what, values.len(), self.positions.len())?;
        }
        let finite = bytemuck::cast_slice::<T, f32>(values).iter().fold(true, |all, value| all & value.is_finite());
        if finite { Ok(()) } else { Err(Error::NotFinite { what }) }
    }

    /// In metres.
    pub fn positions(&self) -> &[Vec3] {
        &self.positions
    }

    /// Three vertex indices each.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// One per vertex, or none.
    pub fn normals(&self) -> &[Vec3] {
        &self.normals
    }

    /// One per vertex, or none.
    pub fn uvs(&self) -> &[Vec2] {
        &self.uvs
    }

    /// One per vertex, or none.
    pub fn tangents(&self) -> &[[f32; 4]] {
        &self.tangents
    }

    /// One per vertex, or none.
    pub fn colors(&self) -> &[[f32; 4]] {
        &self.colors
    }

    /// One per triangle, or none if every triangle is in slot 0.
    pub fn slots(&self) -> &[u32] {
        &self.slots
    }

    /// The material slot of a triangle.
    pub fn slot(&self, triangle: usize) -> u32 {
        self.slots.get(triangle).copied().unwrap_or(0)
    }

    /// Whether bones move this mesh.
    pub fn is_skinned(&self) -> bool {
        self.skinned
    }

    /// The three corners of each triangle.
    pub fn corners(&self) -> impl ExactSizeIterator<Item = [Vec3; 3]> {
        self.triangles.iter().map(|triangle| triangle.map(|vertex| self.positions[vertex as usize]))
    }

    /// The bounds of the vertices that triangles use.
    pub fn bounds(&self) -> Aabb {
        Aabb::of_points(self.corners().flatten())
    }

    /// A rectangle in the plane of X and Y that faces +Z, of so many cells along each, with UVs from 0 to 1.
    pub fn grid(half_extents: impl Into<Vec2>, cells: [u32; 2]) -> Result<Self> {
        let (half, [columns, rows]) = (half_extents.into(), cells);
        check::positive("a half extent", half.x).and(check::positive("a half extent", half.y))?;
        let count = (columns as usize).saturating_mul(rows as usize);
        check::not_empty("the grid", count).and(check::at_most("cells", count, limits::TRIANGLES / 2))?;
        let share = |column: u32, row: u32| Vec2::new(column as f32 / columns as f32, row as f32 / rows as f32);
        let uvs = Vec::from_iter((0..=rows).flat_map(|row| (0..=columns).map(move |column| share(column, row))));
        let triangles = (0..rows).flat_map(|row| (0..columns).map(move |column| [column, row])).flat_map(|[x, y]| {
            let [a, b, c, d] = [[x, y], [x, y + 1], [x + 1, y + 1], [x + 1, y]].map(|[x, y]| y * (columns + 1) + x);
            // Diagonals that alternate favour no direction.
            if (x + y) % 2 == 0 { [[a, b, c], [a, c, d]] } else { [[a, b, d], [b, c, d]] }
        });
        let positions = uvs.iter().map(|uv| ((uv * 2.0 - 1.0) * half * Vec2::new(1.0, -1.0)).extend(0.0));
        Self::new(positions, triangles)?.with_uvs(uvs.iter().copied())
    }

    /// For each vertex, a number that it shares with those at the same place, to a hundredth of a millimetre. The numbers
    /// count up from zero in the order of first use.
    #[doc(hidden)]
    pub fn welded(&self) -> Vec<u32> {
        let mut numbers = std::collections::BTreeMap::new();
        let number = |position: &Vec3| {
            let next = numbers.len() as u32;
            *numbers.entry(position.to_array().map(|along| libm::round(f64::from(along) * 1e5) as i64)).or_insert(next)
        };
        self.positions.iter().map(number).collect()
    }

    /// A flat-shaded box around the origin, each face mapped to the whole texture.
    pub fn cuboid(half_extents: impl Into<Vec3>) -> Result<Self> {
        const SQUARE: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
        let half_extents = half_extents.into();
        check::vector("half extents", half_extents)?;
        check::positive("a half extent", half_extents.min_element())?;
        let normals = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z];
        let positions = normals.into_iter().flat_map(|normal| {
            let across = Vec3::new(normal.z, normal.x, normal.y);
            let up = normal.cross(across);
            SQUARE.map(|uv| (normal + across * (2.0 * uv.x - 1.0) + up * (2.0 * uv.y - 1.0)) * half_extents)
        });
        let triangles = (0..24).step_by(4).flat_map(|at| [[at, at + 1, at + 2], [at, at + 2, at + 3]]);
        Self::new(positions, triangles)?
            .with_normals(normals.into_iter().flat_map(|normal| [normal; 4]))?
            .with_uvs(SQUARE.repeat(6))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_fault_is_named() {
        let corners = [Vec3::ZERO, Vec3::X, Vec3::Y];
        assert_eq!(TriMesh::new(corners, []), Err(Error::Empty { what: "the mesh" }));
        assert_eq!(
            TriMesh::new(corners, [[0, 1, 7]]),
            Err(Error::IndexOutOfRange { what: "vertex", index: 7, len: 3 })
        );
        assert_eq!(TriMesh::new([Vec3::NAN; 3], [[0, 1, 2]]), Err(Error::NotFinite { what: "a vertex position" }));
        let mesh = TriMesh::new(corners, [[0, 1, 2]]).unwrap();
        assert_eq!(mesh.clone().with_normals([Vec3::NAN; 3]), Err(Error::NotFinite { what: "vertex normals" }));
        assert_eq!(mesh.clone().with_uvs([Vec2::NAN; 3]).unwrap().uvs(), [Vec2::ZERO; 3]);
        assert!(matches!(mesh.with_normals([Vec3::Z]), Err(Error::LengthMismatch { expected: 3, found: 1, .. })));
    }

    #[test]
    fn merging_keeps_corners_slots_and_shared_attributes() {
        let cube = TriMesh::cuboid([1.0; 3]).unwrap();
        let other = cube.transformed([5.0, 0.0, 0.0]).unwrap().with_slots([2; 12]).unwrap();
        let merged = TriMesh::merged(&[&cube, &other.clone().with_uvs([Vec2::ZERO; 0]).unwrap()]).unwrap();
        assert!(merged.corners().eq(cube.corners().chain(other.corners())));
        assert_eq!((merged.slot(11), merged.slot(12), merged.normals().len(), merged.uvs().len()), (0, 2, 48, 0));
    }

    #[test]
    fn a_cuboid_faces_outwards() {
        let mesh = TriMesh::cuboid([1.0, 2.0, 3.0]).unwrap();
        let volume: f32 = mesh.corners().map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum();
        assert_eq!(volume, 48.0);
    }
}
