//! An actor as a skinned mesh, with its bones and their animation.

use kke::core::BoneTransform;
use kke::glam::{Mat4, Quat};
use serde_json::{Value, json};

use super::animation::Animation;
use super::container::{Container, Usage};
use super::geometry::{Materials, add_mesh};
use crate::replay::{Actor, Replay, Rigging, Shape};

pub(super) fn add_rigged_actor(
    file: &mut Container,
    materials: &mut Materials,
    animation: &mut Animation,
    replay: &Replay,
    (actor, rigging): (&Actor, &Rigging),
) {
    let (skeleton, first_node) = (&rigging.skeleton, file.count("nodes"));
    let joints = first_node..first_node + skeleton.bone_count();
    for (bone, name) in skeleton.names().iter().enumerate() {
        let children = skeleton.children(bone).iter().map(|child| first_node + child);
        let first_pose = rigging.poses.first().unwrap_or(skeleton.rest());
        let node = file.push("nodes", node(name, &first_pose[bone], children.collect()));
        let keys = || rigging.poses.iter().map(|pose| pose[bone]).enumerate();
        animation.add_changes(
            file,
            (node, "translation", "LINEAR"),
            keys().map(|(at, key)| (at, key.translation.into())).collect(),
        );
        animation.add_changes(
            file,
            (node, "scale", "LINEAR"),
            keys().map(|(at, key)| (at, key.scale.into())).collect(),
        );
        animation.add_rotations(file, node, keys().map(|(at, key)| (at, key.rotation)));
    }
    let roots = joints.clone().zip(skeleton.parents()).filter(|(_, parent)| parent.is_none()).map(|(node, _)| node);
    file.push("nodes", node(&format!("{} armature", actor.name), &rigging.root, roots.collect()));

    let inverse_binds = skeleton.rest_in_model().iter().map(|rest| Mat4::from(rest.inverse()));
    let inverse_binds =
        inverse_binds.map(|matrix| if matrix.is_finite() { matrix } else { Mat4::IDENTITY }.to_cols_array());
    let inverse_binds = file.add_floats(inverse_binds, Usage::KeyValues);
    let skin = file.push("skins", json!({ "joints": joints.collect::<Value>(), "inverseBindMatrices": inverse_binds }));

    let target =
        |positions: &Vec<_>| Shape { frame: 0, positions: positions.clone(), normals: actor.mesh.normals.clone() };
    let targets: Vec<Shape> = rigging.targets.iter().map(target).collect();
    let mesh = add_mesh(file, materials, &replay.surfaces, actor, &targets.iter().collect::<Vec<_>>());
    let node = file.push("nodes", json!({ "name": actor.name, "mesh": mesh, "skin": skin }));
    if !targets.is_empty() {
        let weights = file.add_floats(rigging.target_weights.iter().map(|&weight| [weight]), Usage::KeyValues);
        animation.add_channel(file, (node, "weights", "LINEAR"), 0..rigging.poses.len(), weights);
    }
}

/// The joints and the weights of `vertices`. The standard wants no joint twice, and none without weight.
pub(super) fn add_influences(file: &mut Container, rigging: &Rigging, vertices: &[usize], attributes: &mut Value) {
    let (mut all_bones, mut all_weights) = (Vec::new(), Vec::new());
    for &vertex in vertices {
        let (mut bones, mut weights, mut used) = ([0; 4], [0.0; 4], 0);
        for (&bone, weight) in
            rigging.bones[vertex].iter().zip(rigging.weights[vertex]).filter(|&(_, weight)| weight > 0.0)
        {
            let slot = bones[..used].iter().position(|&known| known == bone).unwrap_or(used);
            (bones[slot], weights[slot], used) = (bone, weights[slot] + weight, used.max(slot + 1));
        }
        let total: f32 = weights.iter().sum();
        all_bones.push(bones);
        all_weights.push(weights.map(|weight| weight / total));
    }
    attributes["JOINTS_0"] = file.add_joints(&all_bones).into();
    attributes["WEIGHTS_0"] = file.add_floats(all_weights, Usage::Attribute).into();
}

fn node(name: &str, transform: &BoneTransform, children: Vec<usize>) -> Value {
    let (translation, scale) = (transform.translation.to_array(), transform.scale.to_array());
    let rotation = Quat::normalize(transform.rotation).to_array();
    let mut node = json!({ "name": name, "translation": translation, "rotation": rotation, "scale": scale });
    if !children.is_empty() {
        node["children"] = children.into();
    }
    node
}
