//! Meshes and points that ride in a jelly.

use super::Jelly;
use super::lattice::Lattice;
use kke_core::{Error, Result, Vec3, check, limits};

/// Vertices that follow a jelly: its rounded surface, a mesh of your own, or any points, such as fruit set in it.
///
/// It fits any jelly with the same numbers of cells.
#[derive(Clone, Debug)]
pub struct JellyMesh {
    cells: [usize; 3],
    anchors: Vec<Anchor>,
    rest_normals: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    /// Working memory: each particle as drawn, and how the jelly's axes run there.
    places: Vec<Vec3>,
    slopes: Vec<[Vec3; 3]>,
}

/// A place in the lattice.
#[derive(Clone, Debug)]
struct Anchor {
    cell: usize,
    /// Of the cell's corners.
    weights: [f32; 8],
}

impl JellyMesh {
    /// Sets `points` in the jelly. They are in its own space at rest, with the middle of its base at the origin, and
    /// may lie a little outside it.
    pub fn new(jelly: &Jelly, points: impl IntoIterator<Item = impl Into<Vec3>>) -> Result<Self> {
        let mut anchors = Vec::new();
        for point in points {
            let point = point.into();
            check::point("a point in a jelly", point)?;
            check::at_most("vertices", anchors.len() + 1, limits::VERTICES)?;
            anchors.push(Anchor::new(&jelly.lattice, point));
        }
        let (rest_normals, triangles, positions, normals, places, slopes) = Default::default();
        let mut mesh =
            Self { cells: jelly.lattice.cells, anchors, rest_normals, triangles, positions, normals, places, slopes };
        mesh.update(jelly, 1.0)?;
        Ok(mesh)
    }

    /// Sets a mesh of your own in the jelly, with one normal for each position. Hard edges and seams are kept.
    pub fn with_normals(
        jelly: &Jelly,
        positions: impl IntoIterator<Item = impl Into<Vec3>>,
        normals: impl IntoIterator<Item = impl Into<Vec3>>,
    ) -> Result<Self> {
        let mut mesh = Self::new(jelly, positions)?;
        mesh.rest_normals = normals.into_iter().take(mesh.anchors.len() + 1).map(Into::into).collect();
        check::length("normals", mesh.rest_normals.len(), mesh.anchors.len())?;
        mesh.rest_normals.iter().try_for_each(|&normal| check::vector("normal", normal))?;
        mesh.update(jelly, 1.0)?;
        Ok(mesh)
    }

    /// The jelly's own block, with its edges rounded to `radius` metres and each cell split `splits` times (1 to 16).
    pub fn rounded(jelly: &Jelly, radius: f32, splits: u32) -> Result<Self> {
        let size = jelly.def.size;
        check::that(
            "the rounding",
            radius,
            radius > 0.0 && radius <= 0.5 * size.min_element(),
            "above 0, and at most half the shortest side",
        )?;
        check::that("splits", splits as f32, (1..=16).contains(&splits), "from 1 to 16")?;
        let surface = super::rounded::rounded_block(size, jelly.def.cells.map(|cells| cells * splits), radius)?;
        Ok(Self { triangles: surface.triangles, ..Self::with_normals(jelly, surface.positions, surface.normals)? })
    }

    /// Moves the vertices to where the jelly was `alpha` of the way through its last step; 1 is its latest state.
    pub fn update(&mut self, jelly: &Jelly, alpha: f32) -> Result<()> {
        check::fraction("alpha", alpha)?;
        let lattice = &*jelly.lattice;
        if lattice.cells != self.cells {
            return Err(Error::Invalid { what: "the jelly", reason: "the mesh was made for one with other cells" });
        }
        self.places.clear();
        self.places.extend((0..lattice.count).map(|at| jelly.previous.get(at).lerp(jelly.positions.get(at), alpha)));
        let (offsets, places) = (lattice.corner_offsets(), &self.places);
        self.positions.clear();
        self.positions.extend(self.anchors.iter().map(|anchor| jelly.origin + anchor.blend(&offsets, |at| places[at])));
        if self.rest_normals.is_empty() {
            return Ok(());
        }
        // Slopes at the particles, unlike those within each cell, are continuous, so the shading is smooth.
        self.slopes.clear();
        self.slopes.extend((0..lattice.count).map(|at| slopes_at(lattice, places, at)));
        self.normals.clear();
        self.normals.extend(self.anchors.iter().zip(&self.rest_normals).map(|(anchor, &normal)| {
            crate::carry_normal([0, 1, 2].map(|axis| anchor.blend(&offsets, |at| self.slopes[at][axis])), normal)
        }));
        Ok(())
    }

    /// In world space, in metres, as of the last update.
    pub fn positions(&self) -> &[Vec3] {
        &self.positions
    }

    /// Unit vectors in world space, as of the last update. Empty for bare points.
    pub fn normals(&self) -> &[Vec3] {
        &self.normals
    }

    /// Those of a [`rounded`](Self::rounded) surface, counter-clockwise from outside. Otherwise empty.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }
}

impl Anchor {
    fn new(lattice: &Lattice, point: Vec3) -> Self {
        let in_cells = (point - lattice.rest.get(0)) / lattice.cell_size;
        let cell = [0, 1, 2].map(|axis| (in_cells[axis] as usize).min(lattice.cells[axis] - 1));
        let within = in_cells - Vec3::from_array(cell.map(|steps| steps as f32));
        let weight =
            |corner: usize, axis: usize| if corner >> axis & 1 == 1 { within[axis] } else { 1.0 - within[axis] };
        Self {
            cell: (0..3).map(|axis| cell[axis] * lattice.strides[axis]).sum(),
            weights: std::array::from_fn(|corner| (0..3).map(|axis| weight(corner, axis)).product()),
        }
    }

    #[inline]
    fn blend(&self, offsets: &[usize; 8], value_at: impl Fn(usize) -> Vec3) -> Vec3 {
        offsets.iter().zip(self.weights).map(|(offset, weight)| value_at(self.cell + offset) * weight).sum()
    }
}

fn slopes_at(lattice: &Lattice, places: &[Vec3], at: usize) -> [Vec3; 3] {
    let coordinates = lattice.coordinates(at);
    [0, 1, 2].map(|axis| {
        let (back, on) = (usize::from(coordinates[axis] > 0), usize::from(coordinates[axis] < lattice.cells[axis]));
        let stride = lattice.strides[axis];
        (places[at + on * stride] - places[at - back * stride]) / ((back + on) as f32 * lattice.cell_size[axis])
    })
}
