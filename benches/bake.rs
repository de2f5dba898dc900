//! Baking, cutting at a hit, and finding islands.
#![allow(missing_docs)]

use criterion::{Criterion, criterion_group, criterion_main};
use kke::core::TriMesh;
use kke::fracture::{BakeOptions, Hit, Islands, Kind, bake, guess_kind, recut};
use std::hint::black_box;

fn cube() -> TriMesh {
    TriMesh::cuboid([0.5; 3]).unwrap()
}

fn baking(criterion: &mut Criterion) {
    let mesh = cube();
    for &kind in Kind::ALL {
        let options = BakeOptions::new(kind).with_name(if kind == Kind::Wood { "crate" } else { "" });
        criterion.bench_function(&format!("bake/{kind}"), |bencher| bencher.iter(|| bake(&mesh, &options).unwrap()));
    }
    criterion.bench_function("bake/guess", |bencher| bencher.iter(|| guess_kind(black_box("SM_Prop_WineBarrel_01"))));
}

fn breaking(criterion: &mut Criterion) {
    let pane = bake(&TriMesh::cuboid([0.5, 0.5, 0.003]).unwrap(), &Kind::Glass.into()).unwrap();
    let block = bake(&cube(), &Kind::Stone.into()).unwrap();
    for (name, chunk) in [("recut/pane", &pane.chunks()[0]), ("recut/stone", &block.chunks()[0])] {
        let hit = Hit::new(chunk.mass_properties().center, [0.0, 0.0, -1.0]).with_severity(4.0);
        criterion.bench_function(name, |bencher| bencher.iter(|| recut(chunk, &hit, &[]).unwrap()));
    }
    let mut islands = Islands::default();
    let holding = || block.bonds().iter().step_by(3).map(|bond| bond.chunks);
    criterion.bench_function("islands/block", |bencher| bencher.iter(|| islands.find(block.chunks().len(), holding())));
}

criterion_group!(benches, baking, breaking);
criterion_main!(benches);
