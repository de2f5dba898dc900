//! Rigid bodies: kke, Rapier and Box3D on the same shapes, each at its defaults (four substeps in all three).

mod asleep;
mod chain;
mod characters;
pub mod engines;

mod pyramid;
mod ragdolls;
mod rubble;
mod shatter;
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
    Scene { name: "chain", about: "20 chains of 30 links, each with 1,000 times a link on its end", rows: chain::rows },
    Scene {
        name: "character-crowd",
        about: "200 characters cross a mesh level of stairs and ramps",
        rows: characters::rows,
    },
    Scene { name: "asleep", about: "800 and 80,000 cubes, all asleep", rows: asleep::rows },
];
