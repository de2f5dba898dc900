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

fn merged(parts: impl IntoIterator<Item = TriMesh>) -> TriMesh {
    TriMesh::merged(&Vec::from_iter(parts).iter().collect::<Vec<_>>()).unwrap()
}

/// A seat 0.45 m up, with a back.
pub fn chair() -> Arc<Breakable> {
    let legs = [[-0.19, -0.19], [-0.19, 0.19], [0.19, -0.19], [0.19, 0.19]];
    let legs = legs.map(|[x, z]| slab([x - 0.02, 0.0, z - 0.02], [x + 0.02, 0.43, z + 0.02]));
    let boards = [slab([-0.22, 0.43, -0.22], [0.22, 0.46, 0.22]), slab([-0.22, 0.46, -0.22], [-0.195, 0.9, 0.22])];
    baked(&merged(legs.into_iter().chain(boards)), BakeOptions::new(Kind::Wood).with_name("chair"))
}

pub fn crate_of(side: f32) -> Arc<Breakable> {
    baked(&block_mesh([side; 3]), BakeOptions::new(Kind::Wood).with_name("crate"))
}

/// Two posts, two rails and seven pickets, 2 m along z.
pub fn fence(kind: Kind) -> Arc<Breakable> {
    let posts = [-0.96, 0.96].map(|z| slab([-0.04, 0.0, z - 0.04], [0.04, 1.2, z + 0.04]));
    let rails = [0.3, 0.9].map(|y| slab([-0.02, y, -0.92], [0.02, y + 0.08, 0.92]));
    let pickets =
        (-3..=3).map(|number| number as f32 * 0.24).map(|z| slab([0.02, 0.1, z - 0.05], [0.04, 1.15, z + 0.05]));
    baked(&merged(posts.into_iter().chain(rails).chain(pickets)), BakeOptions::new(kind).with_anchor_tall(false))
}

/// A steel tube that is planted in the ground.
pub fn pole(radius: f32, wall: f32, height: f32) -> Arc<Breakable> {
    let outline = [[0.0, 0.0], [radius, 0.0], [radius, height], [0.0, height]];
    baked(&turned(&outline), BakeOptions::new(Kind::Metal).with_wall_thickness(wall))
}

pub fn tank(size: [f32; 3], wall: f32) -> Arc<Breakable> {
    baked(&block_mesh(size), BakeOptions::new(Kind::Metal).with_wall_thickness(wall).with_anchor_tall(false))
}

/// An upright sheet that faces x and is held along its four edges.
pub fn framed(options: BakeOptions, thickness: f32, side: f32) -> PropDef {
    let edges = [[0.0, 0.0], [side, 0.0], [0.5 * side, -0.5 * side], [0.5 * side, 0.5 * side]].map(|[y, z]| {
        let half = if z == 0.0 { [1.0, 0.005, side] } else { [1.0, side, 0.005] };
        Aabb::around(Vec3::new(0.0, y, z), Vec3::from(half))
    });
    PropDef::new(baked(&block_mesh([thickness, side, side]), options.solid())).with_anchors(edges).with_arm_after(0.0)
}

/// What a closed mesh encloses, in m³.
pub fn volume(mesh: &TriMesh) -> f32 {
    let corners = mesh.corners().map(|corners| corners.map(|corner| corner.as_dvec3()));
    corners.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum::<f64>() as f32
}
