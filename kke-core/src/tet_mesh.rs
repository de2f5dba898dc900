//! Volumes made of tetrahedra.

use crate::{Error, Result, check, limits};
use glam::Vec3;

/// A tetrahedral mesh in which every tet has a volume above zero.
#[derive(Clone, Debug, PartialEq)]
pub struct TetMesh {
    positions: Vec<Vec3>,
    tets: Vec<[u32; 4]>,
}

impl TetMesh {
    /// The six tets of a box around its 0-7 diagonal. Bits 0, 1 and 2 of a corner are its x, y and z.
    pub const CELL: [[usize; 4]; 6] =
        [[0, 1, 3, 7], [0, 3, 2, 7], [0, 2, 6, 7], [0, 6, 4, 7], [0, 4, 5, 7], [0, 5, 1, 7]];

    /// From positions in metres and four indices per tet, with the first three counter-clockwise
    /// as seen from the fourth.
    pub fn new(
        positions: impl IntoIterator<Item = impl Into<Vec3>>,
        tets: impl IntoIterator<Item = [u32; 4]>,
    ) -> Result<Self> {
        let mesh = Self { positions: positions.into_iter().map(Into::into).collect(), tets: Vec::from_iter(tets) };
        check::not_empty("the tet mesh", mesh.tets.len())?;
        check::at_most("tets", mesh.tets.len(), limits::TETS)?;
        mesh.positions.iter().try_for_each(|&position| check::point("a vertex position", position))?;
        for &vertex in mesh.tets.as_flattened() {
            check::index("vertex", vertex as usize, mesh.positions.len())?;
        }
        if mesh.volumes().any(|volume| volume <= 0.0) {
            return Err(Error::Invalid { what: "a tet", reason: "it is flat or inside out" });
        }
        Ok(mesh)
    }

    /// In metres.
    pub fn positions(&self) -> &[Vec3] {
        &self.positions
    }

    /// Four vertex indices each.
    pub fn tets(&self) -> &[[u32; 4]] {
        &self.tets
    }

    /// The volume of each tet, in m³.
    pub fn volumes(&self) -> impl ExactSizeIterator<Item = f32> {
        self.tets.iter().map(|tet| {
            let [a, b, c, d] = tet.map(|vertex| self.positions[vertex as usize]);
            (b - a).cross(c - a).dot(d - a) / 6.0
        })
    }
}
