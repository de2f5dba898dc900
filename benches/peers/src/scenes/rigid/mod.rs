//! Rigid bodies: kke, Rapier and Box3D on the same shapes, each at its defaults (four substeps in all three).

mod asleep;
mod casts;
mod chain;
mod characters;
mod convex_mesh;
pub mod engines;
mod joint_grid;
mod many_pyramids;
mod one_point;
mod pyramid;
mod ragdolls;
mod rain;
mod rubble;
mod shatter;
mod sleeping_world;
mod terrain;
mod trees;
mod tumbler;
mod vehicles;
mod voronoi;

use crate::harness::Scene;

pub const SCENES: &[Scene] = &[
    Scene { name: "pyramid", about: "2,870 cubes in 20 layers", rows: pyramid::rows },
    Scene { name: "rubble-800", about: "800 Voronoi cells dropped as a cloud", rows: rubble::rows_800 },
    Scene { name: "rubble-8000", about: "8,000 Voronoi cells dropped as a cloud", rows: rubble::rows_8000 },
    Scene { name: "rubble-sleep", about: "rubble-800 with sleep on, from three seeds", rows: rubble::rows_sleep },
    Scene { name: "rubble-memory", about: "what rubble-800 holds, shapes included", rows: rubble::rows_memory },
    Scene { name: "rubble-save", about: "rubble-800 saved as bytes and loaded", rows: rubble::rows_snapshot },
    Scene { name: "shatter", about: "200 cells of a wall, spawned touching, no gravity", rows: shatter::rows },
    Scene { name: "ragdolls", about: "100 humanoid ragdolls dropped in a heap", rows: ragdolls::rows },
    Scene {
        name: "chain",
        about: "20 chains of 30 links, each with 1,000 times a link on its end",
        rows: chain::rows_hinged,
    },
    Scene { name: "ball-chain", about: "the same chains on ball joints", rows: chain::rows_free },
    Scene {
        name: "character-crowd",
        about: "200 characters cross a mesh level of stairs and ramps",
        rows: characters::rows,
    },
    Scene { name: "asleep", about: "800 and 80,000 cubes, all asleep", rows: asleep::rows },
    Scene { name: "vehicles", about: "100 cars drive on a height field", rows: vehicles::rows },
    Scene { name: "one-point", about: "1,000 cubes spawned at one point", rows: one_point::rows },
    Scene { name: "mixed-terrain", about: "1,600 bodies fall on 80,000 triangles", rows: convex_mesh::rows_fine },
    Scene { name: "tumbler-1000", about: "1,000 cubes turn in a drum", rows: tumbler::rows_1000 },
    Scene { name: "long-casts", about: "1,000 balls cast 40 m over 80,000 triangles", rows: casts::rows_long },
    Scene { name: "joint-grid", about: "Box3D's net of 100 x 100 balls", rows: joint_grid::rows },
    Scene { name: "many-pyramids", about: "Box3D's 196 pyramids of 55 cubes", rows: many_pyramids::rows },
    Scene { name: "rain", about: "Box3D's rain of 300 ragdolls on meshes", rows: rain::rows },
    Scene { name: "tumbler", about: "Box3D's washer, with 8,000 cubes", rows: tumbler::rows_8000 },
    Scene { name: "trees", about: "Box3D's 50 trunks of 22 hulls fall on a mesh", rows: trees::rows },
    Scene { name: "convex-mesh", about: "Jolt's 1,764 convex shapes on 20,000 triangles", rows: convex_mesh::rows },
    Scene { name: "sleeping-world", about: "100 balls roll among 100,000 sleeping cubes", rows: sleeping_world::rows },
    Scene { name: "ray-casts", about: "Box3D's 14,278 rays at a wavy field", rows: casts::rows_rays },
    Scene { name: "shape-casts", about: "the same casts with balls, capsules and boxes", rows: casts::rows_shapes },
];
