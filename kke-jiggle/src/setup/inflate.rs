//! Reshaping skin at rest.

use super::Skin;
use crate::falloff;
use kke_core::{Result, Vec3, check};

/// A swelling of the skin. Positions and lengths are in model space, at rest.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct InflateDef {
    /// Where the swelling is greatest.
    pub center: Vec3,
    /// A point inside the body, away from which the skin is pushed. It may be the centre.
    pub origin: Vec3,
    /// Skin further from the centre than this is left alone.
    pub radius: f32,
    /// How far the skin nearest to the centre moves. Negative values shrink.
    pub distance: f32,
    /// Moves a vertex only by its share of weight on these bones. Default: none, which moves every vertex.
    pub bones: Vec<usize>,
}

impl InflateDef {
    /// Pushes the skin around `center` away from `origin`.
    pub fn new(center: impl Into<Vec3>, origin: impl Into<Vec3>, radius: f32, distance: f32) -> Self {
        Self { center: center.into(), origin: origin.into(), radius, distance, bones: Vec::new() }
    }

    kke_core::setters! { with_bones => bones: Vec<usize> as into }
}

/// Swells or shrinks the skin near a point, and returns how many vertices moved.
///
/// Where a vertex goes depends on its position and never on its normal, so those that are split for flat shading
/// or at a seam stay together.
pub fn inflate(skins: &mut [Skin], def: &InflateDef) -> Result<usize> {
    /// Skin that only grazes the edge of the swelling is not pulled out to the full distance.
    const LEAST_PEAK: f32 = 0.1;

    check::point("the centre of a swelling", def.center)?;
    check::point("the origin of a swelling", def.origin)?;
    check::positive("the radius of a swelling", def.radius)?;
    check::that("the distance of a swelling", def.distance, def.distance.abs() <= 1e6, "within 1e6")?;

    let share = |skin: &Skin, vertex| if def.bones.is_empty() { 1.0 } else { skin.weight_on(vertex, &def.bones) };
    let strength =
        |skin: &Skin, vertex: usize| share(skin, vertex) * falloff(skin.positions[vertex] - def.center, def.radius);
    let strengths = skins.iter().flat_map(|skin| (0..skin.positions.len()).map(move |vertex| strength(skin, vertex)));
    let height = def.distance / strengths.fold(LEAST_PEAK, f32::max);

    let mut moved = 0;
    for skin in skins {
        for vertex in 0..skin.positions.len() {
            if height * strength(skin, vertex) == 0.0 {
                continue;
            }
            let (position, height) = (skin.positions[vertex], height * share(skin, vertex));
            let push = |place: Vec3| {
                let outwards = place - def.origin;
                // Shrinking stops short of the origin, where the skin would turn inside out.
                outwards.normalize_or_zero()
                    * (height * falloff(place - def.center, def.radius)).max(-0.9 * outwards.length())
            };
            skin.positions[vertex] += push(position);
            if let Some(normal) = skin.normals.get_mut(vertex) {
                let nudge = 0.01 * def.radius;
                let [x, y, z] = Vec3::AXES
                    .map(|axis| axis + (push(position + axis * nudge) - push(position - axis * nudge)) / (2.0 * nudge));
                *normal = crate::carry_normal([x, y, z], *normal);
            }
            moved += 1;
        }
    }
    Ok(moved)
}
