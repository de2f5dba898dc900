//! The scenes, in families. A family's module has `pub const SCENES: &[Scene]`, and a cargo feature.

#[cfg(feature = "bake")]
mod bake;
#[cfg(feature = "soft")]
mod cloth;
#[cfg(feature = "jiggle")]
mod jiggle;
#[cfg(feature = "rigid")]
mod rigid;
#[cfg(feature = "soft")]
mod soft;
#[cfg(feature = "world")]
mod world;

use crate::harness::Scene;

const FAMILIES: &[&[Scene]] = &[
    #[cfg(feature = "rigid")]
    rigid::SCENES,
    #[cfg(feature = "soft")]
    soft::SCENES,
    #[cfg(feature = "soft")]
    cloth::SCENES,
    #[cfg(feature = "bake")]
    bake::SCENES,
    #[cfg(feature = "jiggle")]
    jiggle::SCENES,
    #[cfg(feature = "world")]
    world::SCENES,
];

/// Every scene of this build.
pub fn all() -> impl Iterator<Item = &'static Scene> {
    FAMILIES.iter().copied().flatten()
}
