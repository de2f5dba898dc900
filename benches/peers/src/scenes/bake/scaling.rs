//! How a bake grows with the mesh.

use std::f32::consts::{PI, TAU};

use kke_core::{TriMesh, Vec3};
use kke_fracture::{Kind, bake};

use crate::harness::{Row, Run, Scene, Settings, Stopwatch};

pub const SCENE: Scene = Scene { name: "bake-scaling", about: "one stone boulder at three resolutions; no peer", rows };

fn rows(_: Settings) -> Vec<Row> {
    [("kke-1k", 16), ("kke-10k", 50), ("kke-100k", 158)].map(|(name, rings)| Row::new(name, move || run(rings))).into()
}

fn run(rings: u32) -> Run {
    let (mesh, mut stopwatch) = (boulder(rings)?, Stopwatch::default());
    let prop = stopwatch.time(|| bake(&mesh, &Kind::Stone.into()))?;
    Ok(stopwatch.finish().with("triangles", mesh.triangles().len() as f64).with("chunks", prop.chunks().len() as f64))
}

/// A lumpy ball a metre across, of 4 × `rings`² triangles.
fn boulder(rings: u32) -> kke_core::Result<TriMesh> {
    let row = 2 * rings + 1;
    let directions = (0..row * (rings + 1)).map(|at| {
        let (down, around) = (PI * (at / row) as f32 / rings as f32, TAU * (at % row) as f32 / (row - 1) as f32);
        Vec3::new(down.sin() * around.sin(), down.cos(), down.sin() * around.cos())
    });
    let positions = directions.clone().map(|out| out * (0.5 + 0.08 * (5.0 * out.x).sin() * (4.0 * out.y).cos()));
    let quads = (0..row * rings).filter(|at| at % row != row - 1);
    TriMesh::new(positions, quads.flat_map(|at| [[at, at + row, at + 1], [at + 1, at + row, at + row + 1]]))?
        .with_normals(directions)
}
