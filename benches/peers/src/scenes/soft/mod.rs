//! Finite-element bodies: kke-fem against Rapier's soft bodies, on the same linear tets.

mod block;
mod cantilever;
mod engines;
mod heaps;
mod statics;

use crate::harness::Scene;

pub const SCENES: &[Scene] = &[
    Scene { name: "cantilever", about: "a beam of 480 tets sags under its weight", rows: cantilever::rows },
    Scene { name: "soft-props", about: "32 boxes of 480 tets land on an edge", rows: heaps::props },
    Scene { name: "soft-pile", about: "64 boxes of 162 tets fall into a pile", rows: heaps::pile },
    Scene { name: "soft-4k", about: "a box of 4,800 tets on the ground", rows: block::medium },
    Scene { name: "soft-48k", about: "a box of 48,000 tets on the ground", rows: block::large },
];
