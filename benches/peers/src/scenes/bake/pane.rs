//! The cut that glass gets at the moment of a hit.

use kke_core::TriMesh;
use kke_fracture::{BakeOptions, Hit, Kind, bake, recut};

use crate::harness::{Row, Run, Scene, Settings, Stopwatch};

pub const SCENE: Scene = Scene {
    name: "cut-pane",
    about: "a 1 m pane cut into about 60 shards, with meshes, hulls and bonds; no peer",
    rows,
};

const HITS: u64 = 50;

fn rows(_: Settings) -> Vec<Row> {
    vec![Row::new("kke", run)]
}

fn run() -> Run {
    let pane = bake(&TriMesh::cuboid([0.5, 0.5, 0.003])?, &BakeOptions::new(Kind::Glass))?;
    let (mut stopwatch, mut shards) = (Stopwatch::default(), 0);
    for seed in 0..HITS {
        let hit = Hit::new([0.05, 0.1, 0.0], [0.0, 0.0, -1.0]).with_pieces(64).with_seed(seed);
        shards += stopwatch.time(|| recut(&pane.chunks()[0], &hit, &[])).ok_or("the pane stayed whole")?.chunks.len();
    }
    Ok(stopwatch.finish().with("shards", shards as f64 / HITS as f64))
}
