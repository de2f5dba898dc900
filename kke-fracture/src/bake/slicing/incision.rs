//! A convex region that a blade cuts around, and the convex cells into which that divides space.

use super::blade::{Blade, BladeShape};
use crate::bake::cut::Wall;
use crate::geometry::{DVec2, DVec3, Edge, Plane, Triangulator, area_vector, loop_area_vector};

/// A sweep with less area cuts nothing, in m².
const LEAST_AREA: f64 = 1e-8;

/// What becomes of the material inside an incision.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Interior {
    /// It is the other side of a plane, and keeps its anchors.
    Half,
    /// It comes loose from everything.
    Plug,
    /// It is the kerf around this plane, and is lost.
    Dust(Plane),
}

pub(crate) struct Incision {
    /// The last is the interior.
    pub(super) cells: Vec<Vec<Wall>>,
    pub interior: Interior,
}

impl Incision {
    /// Those that together make a blade's cut. It must be valid.
    pub fn all_of(blade: &Blade) -> Vec<Self> {
        match &blade.shape {
            BladeShape::Plane { point, normal } => {
                vec![Self::around(&[Plane::through(point.as_dvec3(), normal.as_dvec3().normalize())], Interior::Half)]
            }
            BladeShape::Sweep { from, to } => {
                let (corners, kerf) = ([from[0], from[1], to[1], to[0]].map(DVec3::from), f64::from(blade.kerf));
                let normal = loop_area_vector(&corners).normalize_or_zero();
                let is_flat = (corners[1] - corners[0]).dot(normal).abs() < 0.25 * kerf;
                // A twisted sweep is two triangles, so that it meets the sweeps before and after it exactly.
                let [a, b, c, d] = corners;
                let polygons = match is_flat && is_convex(&corners, normal) {
                    true => vec![corners.to_vec()],
                    false => vec![vec![a, b, c], vec![a, c, d]],
                };
                polygons.iter().filter_map(|polygon| Self::slot(polygon, kerf)).collect()
            }
            BladeShape::Opening { outline, depth } => {
                let (mut outline, depth) = (Vec::from_iter(outline.iter().map(|at| at.as_dvec3())), depth.as_dvec3());
                if loop_area_vector(&outline).dot(depth) < 0.0 {
                    outline.reverse();
                }
                let normal = loop_area_vector(&outline).normalize();
                let ends = [Plane::through(outline[0] + depth, normal), Plane::through(outline[0] - depth, -normal)];
                let prism = |polygon: Vec<DVec3>| {
                    Self::around(&Vec::from_iter(sides(&polygon, depth).chain(ends)), Interior::Plug)
                };
                convex_parts(outline.clone(), depth.normalize()).into_iter().map(prism).collect()
            }
        }
    }

    fn around(planes: &[Plane], interior: Interior) -> Self {
        let walls = numbered(planes.iter().copied());
        Self { cells: beyond_each(&walls).chain([walls.clone()]).collect(), interior }
    }

    /// The ligament beyond the slot is divided along the slot's middle, so that a bond has its true section.
    fn slot(polygon: &[DVec3], kerf: f64) -> Option<Self> {
        let normal = Some(loop_area_vector(polygon)).filter(|area| area.length() > LEAST_AREA)?.normalize();
        let middle = Plane::through(polygon.iter().sum::<DVec3>() / polygon.len() as f64, normal);
        // Half a kerf all round leaves no film between one sweep and the next.
        let planes = sides(polygon, normal).chain([middle, middle.flipped()]).map(|plane| plane.moved_out(0.5 * kerf));
        let mut walls = numbered(planes.chain([middle]));
        let halving = walls.pop()?;
        let (limits, faces) = walls.split_at(walls.len() - 2);
        let mut cells = Vec::new();
        for (half, face) in [halving.other_side(), halving].into_iter().zip(faces) {
            cells.extend(beyond_each(limits).map(|cell| [cell, vec![half]].concat()));
            cells.push([limits, &[face.other_side()]].concat());
        }
        cells.push(walls);
        Some(Self { cells, interior: Interior::Dust(middle) })
    }

    /// The number of the cell that is its interior.
    pub fn inner_cell(&self) -> usize {
        self.cells.len() - 1
    }
}

fn numbered(planes: impl Iterator<Item = Plane>) -> Vec<Wall> {
    planes.zip(0..).map(|(plane, number)| Wall { plane, key: 2 * number }).collect()
}

/// Cells that fill the space outside a convex region: each is beyond one wall, and within those before it.
fn beyond_each(walls: &[Wall]) -> impl Iterator<Item = Vec<Wall>> {
    (0..walls.len()).map(|wall| [&walls[..wall], &[walls[wall].other_side()]].concat())
}

fn edges(polygon: &[DVec3]) -> impl Iterator<Item = (DVec3, DVec3)> {
    polygon.iter().copied().zip(polygon.iter().copied().cycle().skip(1))
}

/// The planes along `axis` through the sides of a polygon that is anticlockwise around it.
fn sides(polygon: &[DVec3], axis: DVec3) -> impl Iterator<Item = Plane> {
    edges(polygon).filter_map(move |(from, to)| Some(Plane::through(from, (to - from).cross(axis).try_normalize()?)))
}

fn is_convex(polygon: &[DVec3], axis: DVec3) -> bool {
    sides(polygon, axis).all(|side| polygon.iter().all(|&corner| side.distance(corner) < 1e-5))
}

/// A polygon that is anticlockwise around a unit `axis`, or its triangles if it is concave.
fn convex_parts(polygon: Vec<DVec3>, axis: DVec3) -> Vec<Vec<DVec3>> {
    if is_convex(&polygon, axis) {
        return vec![polygon];
    }
    let (count, across, mut triangulator) =
        (polygon.len() as u32, axis.any_orthonormal_vector(), Triangulator::default());
    let outline = Vec::from_iter((0..count).map(|corner| Edge::new(corner, (corner + 1) % count)));
    let place =
        |corner: u32| DVec2::from([across, axis.cross(across)].map(|along| polygon[corner as usize].dot(along)));
    triangulator.fill(&outline, place);
    let triangles = triangulator.triangles().map(|triangle| triangle.map(|corner| polygon[corner as usize]));
    triangles.filter(|&triangle| area_vector(triangle).dot(axis) > LEAST_AREA).map(Vec::from).collect()
}
