//! Ground made of triangles.

use kke_core::{Shape, TriMesh, Vec3, geometry};
use std::f32::consts::TAU;

/// Triangles over rows of points.
pub struct Sheet {
    points: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
}

impl Sheet {
    /// It faces up if each row runs along Z and the rows follow each other along X.
    pub fn new(points: impl IntoIterator<Item = Vec3>, row: u32) -> Self {
        let points = Vec::from_iter(points);
        let quads = (0..points.len() as u32 - row).filter(|at| at % row != row - 1);
        let triangles = quads.flat_map(|at| [[at, at + 1, at + row], [at + 1, at + row + 1, at + row]]).collect();
        Self { points, triangles }
    }

    /// Square cells of `side` metres around the origin, with `height` at each X and Z.
    pub fn field([along_x, along_z]: [u32; 2], side: f32, height: impl Fn(f32, f32) -> f32) -> Self {
        let across = |cells: u32| (0..=cells).map(move |at| (at as f32 - 0.5 * cells as f32) * side);
        let level = across(along_x).flat_map(|x| across(along_z).map(move |z| (x, z)));
        Self::new(level.map(|(x, z)| Vec3::new(x, height(x, z), z)), along_z + 1)
    }

    /// A field of 1 m cells whose height is the product of a wave along X and one along Z, in cycles a metre.
    pub fn waves(cells: [u32; 2], amplitude: f32, [along_x, along_z]: [f32; 2]) -> Self {
        Self::field(cells, 1.0, |x, z| amplitude * (TAU * along_x * x).sin() * (TAU * along_z * z).sin())
    }

    /// 80,000 triangles of rolling ground, 200 m square.
    pub fn hills() -> Self {
        Self::field([200; 2], 1.0, hill_height)
    }

    pub fn joined(mut self, other: Self) -> Self {
        let first = self.points.len() as u32;
        self.points.extend(other.points);
        self.triangles.extend(other.triangles.iter().map(|corners| corners.map(|at| first + at)));
        self
    }

    pub fn shape(self) -> Shape {
        Shape::mesh(&TriMesh::new(self.points, self.triangles).expect("a sound mesh")).expect("a mesh with triangles")
    }
}

pub fn hill_height(x: f32, z: f32) -> f32 {
    1.5 * (0.11 * x).sin() * (0.09 * z).cos() + 0.15 * (0.7 * x + 0.4 * z).sin()
}

/// `None` for a point under or beside the ground.
pub fn height_above(ground: &Shape, point: Vec3) -> Option<f32> {
    geometry::raycast(ground, point, Vec3::NEG_Y, f32::MAX).map(|hit| hit.distance)
}
