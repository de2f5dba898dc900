//! What hits and breaks cost.

use criterion::{BatchSize, Criterion};
use kke::prelude::*;
use std::sync::Arc;

/// A prop at rest, and the hit to give it.
fn bench_hit(criterion: &mut Criterion, name: &str, kind: Kind, half_extents: [f32; 3], energy: f32, breaks: bool) {
    let asset = Arc::new(bake(&TriMesh::cuboid(half_extents).unwrap(), &BakeOptions::new(kind)).unwrap());
    let mut world = World::new();
    world.add_prop(&PropDef::new(asset)).unwrap();
    let piece = world.pieces().next().unwrap().id();
    let hit = Damage::new([0.1, 0.2, -half_extents[2]], Vec3::Z, energy).with_speed(10.0).with_radius(0.1);
    criterion.bench_function(name, |bencher| {
        let strike = |world: &mut World| assert_eq!(world.damage(piece, &hit), Ok(breaks));
        bencher.iter_batched_ref(|| world.clone(), strike, BatchSize::LargeInput);
    });
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    bench_hit(&mut criterion, "breaking/a wall holds", Kind::Stone, [1.5, 1.0, 0.15], 20.0, false);
    bench_hit(&mut criterion, "breaking/a wall breaks", Kind::Stone, [1.5, 1.0, 0.15], 2e4, true);
    bench_hit(&mut criterion, "breaking/a pane shatters", Kind::Glass, [0.5, 0.5, 0.003], 20.0, true);
    bench_hit(&mut criterion, "breaking/a tank dents", Kind::Metal, [0.5; 3], 1e3, true);
    criterion.final_summary();
}
