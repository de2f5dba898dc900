//! What hair and cloth need besides their chains: ties, and a body to hang over.

use super::trunk::{Trunk, distance_to_line};
use super::{ChainKind, Setup};
use crate::Collider;
use kke_core::{BoneRoles, Skeleton, Vec3};

/// The layer of the colliders on the body.
pub(super) const DRAPING_LAYER: u32 = 1 << 31;

/// Ties a skirt's strands into a ring, in their order around the hips.
pub(super) fn tie_skirt(setup: &mut Setup, roles: &BoneRoles, trunk: &Trunk) {
    let strands = setup.def.chains.iter().zip(&setup.kinds).filter(|&(_, &kind)| kind == ChainKind::Skirt);
    let mut roots: Vec<usize> = strands.map(|(chain, _)| chain.root).collect();
    let bearing = |root: usize| {
        let apart = trunk.position(root) - trunk.hips;
        libm::atan2f(apart.dot(roles.left), apart.dot(roles.forward))
    };
    roots.sort_by(|&a, &b| bearing(a).total_cmp(&bearing(b)));
    setup.def = std::mem::take(&mut setup.def).with_ring(&roots);
}

/// Fits capsules under the skin of a humanoid that has hair or cloth. None reaches a chain in the rest pose.
pub(super) fn add_body_colliders(setup: &mut Setup, skeleton: &Skeleton, roles: &BoneRoles, trunk: &Trunk) {
    let draping = setup.def.chains.iter().filter(|chain| chain.layers & DRAPING_LAYER != 0);
    let points: Vec<(Vec3, f32)> = draping
        .flat_map(|chain| {
            skeleton.subtree(chain.root).map(|bone| (trunk.position(bone), chain.settings.radius)).enumerate()
        })
        .map(|(depth, (position, radius_m))| (position, if depth == 0 { 0.0 } else { radius_m * trunk.metre }))
        .collect();
    if points.is_empty() {
        return;
    }
    let mut add = |bone: usize, skinned_to: &[usize], ends: [Vec3; 2], usual_radius_m: f32| {
        let radius = trunk.girth(skinned_to, ends).unwrap_or(usual_radius_m * trunk.metre);
        let radius =
            points.iter().map(|&(point, margin)| distance_to_line(point, ends) - margin).fold(radius, f32::min);
        let capsule = Collider::capsule(ends[0], ends[1], radius.max(0.0));
        setup.def.colliders.push(capsule.on_bone(bone).with_layers(DRAPING_LAYER));
    };
    let (torso, along) = (trunk.bones().collect::<Vec<_>>(), |share: f32| trunk.hips.lerp(trunk.shoulders, share));
    add(roles.pelvis, &torso[..torso.len().min(2)], [trunk.hips, along(0.4)], 0.09);
    add(roles.chest, &torso[1..], [along(0.5), along(0.85)], 0.1);
    add(roles.chest, &[], roles.arms.map(|arm| trunk.position(arm.upper)), 0.05);
    if let Some(head) = roles.head {
        let skull = trunk.middle_of(head).unwrap_or(trunk.position(head) + roles.up * (0.07 * trunk.metre));
        add(head, &[head], [skull; 2], 0.085);
        add(roles.neck.unwrap_or(roles.chest), &[], [trunk.shoulders, trunk.position(head)], 0.05);
    }
    for leg in roles.legs {
        add(leg.upper, &[leg.upper], [leg.upper, leg.lower].map(|bone| trunk.position(bone)), 0.065);
        if let Some(foot) = leg.end {
            add(leg.lower, &[leg.lower], [leg.lower, foot].map(|bone| trunk.position(bone)), 0.045);
        }
    }
}
