//! Small models, each standing on y = 0.

use kke::prelude::*;
use std::sync::Arc;

pub fn baked(mesh: &TriMesh, options: BakeOptions) -> Arc<Breakable> {
    Arc::new(bake(mesh, &options).unwrap())
}

/// A box between two corners.
pub fn slab(min: [f32; 3], max: [f32; 3]) -> TriMesh {
    let bounds = Aabb::new(min, max);
    TriMesh::cuboid(bounds.size() * 0.5).unwrap().transformed(bounds.center()).unwrap()
}

pub fn block_mesh([x, y, z]: [f32; 3]) -> TriMesh {
    slab([-x / 2.0, 0.0, -z / 2.0], [x / 2.0, y, z / 2.0])
}

pub fn block(kind: Kind, size: [f32; 3]) -> Arc<Breakable> {
    baked(&block_mesh(size), BakeOptions::new(kind).solid())
}

/// A top of 1.2 x 0.8 m, 0.7 m up on four legs.
pub fn table() -> Arc<Breakable> {
    let legs = [[-0.55, -0.35], [-0.55, 0.35], [0.55, -0.35], [0.55, 0.35]];
    let legs = legs.map(|[x, z]| slab([x - 0.03, 0.0, z - 0.03], [x + 0.03, 0.7, z + 0.03]));
    let top = slab([-0.6, 0.7, -0.4], [0.6, 0.73, 0.4]);
    baked(&TriMesh::merged(&legs.iter().chain([&top]).collect::<Vec<_>>()).unwrap(), BakeOptions::new(Kind::Wood))
}

/// An outline of radii and heights, turned about Y.
pub fn turned(outline: &[[f32; 2]]) -> TriMesh {
    const SIDES: u32 = 16;
    let ring = |&[radius, y]: &[f32; 2]| {
        let angles = (0..SIDES).map(|side| side as f32 / SIDES as f32 * std::f32::consts::TAU);
        angles.map(move |angle| [radius * angle.cos(), y, -radius * angle.sin()])
    };
    let quads = (0..(outline.len() as u32 - 1) * SIDES).flat_map(|at| {
        let next = at - at % SIDES + (at + 1) % SIDES;
        [[at, next, next + SIDES], [at, next + SIDES, at + SIDES]]
    });
    TriMesh::new(outline.iter().flat_map(ring), quads).unwrap()
}

/// An open pot, 0.4 m tall, with a wall of 1 cm and a mouth of radius 0.13 m.
pub fn vase(kind: Kind) -> Arc<Breakable> {
    let outline =
        [[0.0, 0.0], [0.12, 0.0], [0.18, 0.2], [0.14, 0.4], [0.13, 0.4], [0.17, 0.2], [0.11, 0.012], [0.0, 0.012]];
    baked(&turned(&outline), BakeOptions::new(kind))
}

/// A stone wall from x = 0, for building with.
pub fn wall(width: f32, height: f32) -> Arc<Breakable> {
    baked(&slab([0.0, 0.0, -0.15], [width, height, 0.15]), BakeOptions::new(Kind::Stone).with_anchor_tall(false))
}

/// An anchor that grips whatever stands on y = 0.
pub fn footing() -> [Aabb; 1] {
    [Aabb::new([-100.0, -1.0, -100.0], [100.0, 0.01, 100.0])]
}
