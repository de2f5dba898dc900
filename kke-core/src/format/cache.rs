//! What the solvers' caches hold of this crate. A change here needs a new revision in every crate that has a cache.

use crate::codec::{broken, ensure};
use crate::geometry::bvh::{Bvh, NOWHERE, Node};
use crate::simd::{LANES, Lanes};
use crate::{
    Aabb, AnyBody, BodyState, BoneTransform, Contact, Groups, MassProperties, Motion, Transform, Velocity, pack,
};

pack!(words Lanes);
pack!(Aabb { min, max });
pack!(Transform { position, rotation });
pack!(Velocity { linear, angular });
pack!(BoneTransform { rotation, translation, scale });
pack!(MassProperties { mass, center, inertia });
pack!(enum Motion { 0 => Dynamic, 1 => Inactive, 2 => Kinematic, 3 => Static });
pack!(Groups { member, accepts });
pack!(BodyState { motion, transform, velocity, velocity_before, awake });
pack!(Contact { bodies, point, normal, impulse, approach_speed, triangle });
pack!(enum AnyBody { 0 => Rigid(id), 1 => Soft(id), 2 => Jelly(id), 3 => Ball(id), 4 => Cloth(id) });

pack!(Node { min, max, children, parent, len, is_leaf });
pack!(Bvh { nodes, root, places, len; scratch } where check_links);

fn check_links(tree: &Bvh) -> crate::Result<()> {
    const RULE: &str = "the links of a tree must agree";
    let mut open = Vec::from_iter((!tree.nodes.is_empty()).then_some((tree.root, NOWHERE, 1)));
    let (mut nodes, mut items) = (0, 0);
    while let Some((at, parent, depth)) = open.pop() {
        let is_sound = |node: &&Node| node.parent == parent && usize::from(node.len) <= LANES && depth < 15;
        let node = tree.nodes.get(at as usize).filter(is_sound).ok_or(broken(RULE))?;
        ensure(node.is_leaf || node.len > 0, RULE)?;
        for (&child, place) in node.children[..usize::from(node.len)].iter().zip(at * LANES as u32..) {
            ensure(!node.is_leaf || tree.places.get(child as usize) == Some(&place), RULE)?;
            open.extend((!node.is_leaf).then_some((child, place, depth + 1)));
            items += usize::from(node.is_leaf);
        }
        nodes += 1;
    }
    let placed = tree.places.iter().filter(|&&place| place != NOWHERE).count();
    ensure(nodes == tree.nodes.len() && items == tree.len && placed == tree.len, RULE)
}
