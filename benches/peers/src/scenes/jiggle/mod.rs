//! Secondary motion: kke-jiggle against a spring-bone library, and its jelly against Rapier's soft bodies.

mod crowd;
mod jelly;

use crate::harness::Scene;

pub const SCENES: &[Scene] = &[
    Scene { name: "jiggle-crowd", about: "1,000 runners of 64 bones, with 8 jiggle points each", rows: crowd::rows },
    Scene { name: "jelly", about: "10 balls fall on a jelly of 320 particles", rows: jelly::rows },
];
