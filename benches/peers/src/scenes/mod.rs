//! The scenes, in families. A family's module has `pub const SCENES: &[Scene]`, and a cargo feature of its name.

// rigid

// soft

#[cfg(feature = "bake")]
mod bake;

// jiggle

// world

use crate::harness::Scene;

const FAMILIES: &[&[Scene]] = &[
    // rigid

    // soft
    #[cfg(feature = "bake")]
    bake::SCENES,
    // jiggle

    // world
];

/// Every scene of this build.
pub fn all() -> impl Iterator<Item = &'static Scene> {
    FAMILIES.iter().copied().flatten()
}
