//! Giving soft tissue a bone of its own.

use super::Skin;
use crate::{ChainDef, falloff, into_bone};
use kke_core::{BoneTransform, Result, Skeleton, Vec3, check, math};

/// A bone to add under a patch of skin. Positions and lengths are in model space, at rest.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SoftBoneDef {
    /// The new bone's name.
    pub name: String,
    /// The bone that it hangs from.
    pub parent: usize,
    /// The point inside the body about which it turns.
    pub pivot: Vec3,
    /// The point on the skin that moves most.
    pub tip: Vec3,
    /// Skin further from the tip than this is left alone.
    pub radius: f32,
    /// The bones that give up weight to it, so that an arm nearby keeps its own. Default: the parent.
    pub donors: Vec<usize>,
    /// The share of their weight that they give up at the tip, from 0 to 1. Default: 0.9.
    pub strength: f32,
}

impl SoftBoneDef {
    /// A bone under `parent` that runs from `pivot` to `tip`.
    pub fn new(
        name: impl Into<String>,
        parent: usize,
        pivot: impl Into<Vec3>,
        tip: impl Into<Vec3>,
        radius: f32,
    ) -> Self {
        let (name, pivot, tip) = (name.into(), pivot.into(), tip.into());
        Self { name, parent, pivot, tip, radius, donors: vec![parent], strength: 0.9 }
    }

    kke_core::setters! {
        with_donors => donors: Vec<usize> as into,
        with_strength => strength: f32,
    }
}

/// What [`add_soft_bone`] made.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SoftBone {
    /// A chain of the new bone alone, which is its `root`, with default settings.
    pub chain: ChainDef,
    /// How many vertices now have weight on it.
    pub vertices: usize,
}

/// Appends a bone to the skeleton, and moves the skin near it onto it. Nothing changes at rest.
///
/// Each vertex keeps the sum of its weights, and at most four bones. The new bone's inverse bind matrix is the
/// inverse of its entry in [`Skeleton::rest_in_model`]. Poses need one more bone from now on.
pub fn add_soft_bone(skeleton: &mut Skeleton, skins: &mut [Skin], def: &SoftBoneDef) -> Result<SoftBone> {
    let bone_count = skeleton.bone_count();
    check::index("parent bone", def.parent, bone_count)?;
    def.donors.iter().try_for_each(|&donor| check::index("donor bone", donor, bone_count))?;
    check::point("the soft bone's pivot", def.pivot)?;
    check::point("the soft bone's tip", def.tip)?;
    check::positive("the soft bone's radius", def.radius)?;
    check::fraction("the soft bone's strength", def.strength)?;
    skins.iter().try_for_each(|skin| skin.validate(skeleton))?;

    let into_parent = into_bone(skeleton, def.parent)?;
    let direction = check::direction("the soft bone", into_parent * (def.tip - def.pivot))?;
    let translation = into_parent * (def.pivot - skeleton.rest_in_model()[def.parent].translation);
    let rest = BoneTransform::new(translation, math::arc(Vec3::Y, direction), Vec3::ONE);
    let bone = skeleton.add_bone(def.name.clone(), def.parent, rest)?;

    let mut vertices = 0;
    for skin in skins {
        for ((&position, bones), weights) in skin.positions.iter().zip(&mut *skin.bones).zip(&mut *skin.weights) {
            // Level around the tip, so that the tissue moves as a whole and not as a spike.
            let near = falloff(position - def.tip, def.radius).sqrt();
            let share = def.strength * near * near * (3.0 - 2.0 * near);
            vertices += usize::from(share > 0.0 && donate(bones, weights, &def.donors, share, bone as u16));
        }
    }
    Ok(SoftBone { chain: ChainDef::new(bone).with_tip(def.tip - def.pivot), vertices })
}

/// Moves `share` of the donors' weight on one vertex to `receiver`, and returns whether any moved.
fn donate(bones: &mut [u16; 4], weights: &mut [f32; 4], donors: &[usize], share: f32, receiver: u16) -> bool {
    let gives = [0, 1, 2, 3].map(|slot| weights[slot] > 0.0 && donors.contains(&bones[slot].into()));
    let givers = || (0..4).filter(|&slot| gives[slot]);
    let Some(weakest) = givers().min_by(|&a, &b| weights[a].total_cmp(&weights[b])) else { return false };
    // With all four slots in use, a donor makes room: no other bone may lose anything.
    let slot = match (weights.iter().position(|&weight| weight == 0.0), givers().find(|&slot| slot != weakest)) {
        (Some(free), _) => free,
        (None, Some(other)) => {
            weights[other] += std::mem::take(&mut weights[weakest]);
            weakest
        }
        (None, None) if share >= 0.5 => {
            bones[weakest] = receiver;
            return true;
        }
        (None, None) => return false,
    };
    bones[slot] = receiver;
    for giver in givers().filter(|&giver| giver != slot) {
        let given = weights[giver] * share;
        weights[giver] -= given;
        weights[slot] += given;
    }
    true
}
