//! Displacing skin by the zones, after skinning.

use bytemuck::{Pod, Zeroable};
use kke_core::Vec3;

/// How one skin zone moves the skin in this frame, in model space. It is two `vec4`s, ready for a uniform buffer.
///
/// ```wgsl
/// let apart = (position - zone.center) / zone.radius;
/// let near = max(1.0 - dot(apart, apart), 0.0);
/// displaced += zone.offset * near * near;
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct ZoneOffset {
    /// Where the animation has the zone's centre.
    pub center: Vec3,
    /// Skin further from the centre than this stays still.
    pub radius: f32,
    /// How far skin at the centre moves.
    pub offset: Vec3,
    pub(super) padding: f32,
}

impl ZoneOffset {
    /// How far the skin at `position` moves.
    #[inline]
    pub fn at(&self, position: Vec3) -> Vec3 {
        self.offset * crate::falloff(position - self.center, self.radius)
    }
}

/// Displaces skinned `positions`, as vectors or as arrays, on the CPU. Vertices that coincide stay together.
pub fn apply_zones<P: Copy + Into<Vec3> + From<Vec3>>(
    zones: impl IntoIterator<Item = ZoneOffset>,
    positions: &mut [P],
) {
    let moving: smallvec::SmallVec<[ZoneOffset; 32]> =
        zones.into_iter().filter(|zone| zone.offset != Vec3::ZERO).collect();
    if moving.is_empty() {
        return;
    }
    for position in positions {
        let skinned: Vec3 = (*position).into();
        *position = moving.iter().fold(skinned, |moved, zone| moved + zone.at(skinned)).into();
    }
}
