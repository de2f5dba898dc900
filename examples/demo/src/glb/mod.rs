//! Writes a [`Replay`] as a binary glTF file.

mod animation;
mod container;
mod geometry;
mod skin;

use std::collections::HashMap;
use std::sync::Arc;

use kke::core::{Aabb, Transform};
use kke::glam::Vec3;
use serde_json::{Value, json};

use self::animation::Animation;
use self::container::Container;
use self::geometry::{Materials, add_mesh};
use crate::replay::{Replay, Role};
use crate::shapes;
use crate::surface::Surface;

/// The first frame alone: one node for each actor in it.
pub fn still(replay: &Replay) -> Vec<u8> {
    let mut file = Container::default();
    let mut materials = Materials::default();
    for actor in replay.actors.iter().filter(|actor| !actor.mesh.triangles.is_empty()) {
        if let Some(pose) = actor.pose(0) {
            let mesh = add_mesh(&mut file, &mut materials, &replay.surfaces, actor, &[]);
            file.push("nodes", node(&actor.name, mesh, pose));
        }
    }
    file.finish()
}

/// Every frame as one animation, above a ground. An actor is scaled to nothing in the frames that do not show it,
/// and deforms through morph targets, or through its bones if it has any.
pub fn animated(replay: &Replay) -> Vec<u8> {
    let mut file = Container::default();
    let mut materials = Materials::default();
    let mut animation = Animation::new(replay);
    let mut shared_meshes = HashMap::new();
    for actor in replay.actors.iter().filter(|actor| !actor.mesh.triangles.is_empty()) {
        if let Some(rigging) = &actor.rigging {
            skin::add_rigged_actor(&mut file, &mut materials, &mut animation, replay, (actor, rigging));
            continue;
        }
        let Some(&(first_frame, first_pose)) = actor.poses.first() else { continue };
        let shapes = animation.shapes_to_keep(actor);
        let mut add = || add_mesh(&mut file, &mut materials, &replay.surfaces, actor, &shapes);
        let key = (Arc::as_ptr(&actor.mesh), actor.palette);
        let mesh = if shapes.is_empty() { *shared_meshes.entry(key).or_insert_with(add) } else { add() };
        let mut node = node(&actor.name, mesh, first_pose);
        if first_frame > 0 {
            node["scale"] = json!([0, 0, 0]);
        }
        let node = file.push("nodes", node);
        animation.add_actor(&mut file, node, actor, &shapes);
    }
    add_ground(&mut file, replay);
    animation.finish(&mut file);
    file.finish()
}

fn node(name: &str, mesh: usize, pose: Transform) -> Value {
    let (translation, rotation) = (pose.position.to_array(), pose.rotation.normalize().to_array());
    json!({ "name": name, "mesh": mesh, "translation": translation, "rotation": rotation })
}

/// A slab under the subjects, wide enough for what falls off them.
fn add_ground(file: &mut Container, replay: &Replay) {
    let subjects = replay.appearances(0).filter(|appearance| appearance.actor.role == Role::Subject);
    let bounds = Aabb::of_points(subjects.flat_map(|subject| subject.world_positions().collect::<Vec<_>>()));
    let reach = 3.0 * bounds.size().max_element();
    if reach.is_finite() && reach > 0.0 {
        let half_extents = Vec3::new(reach, 0.002 * reach, reach);
        let mut stage = Replay::default();
        let palette = stage.add_surfaces([Surface::plain("ground", [0.35, 0.34, 0.32])]);
        stage.add_actor("ground", shapes::cuboid(half_extents), palette, Role::Extra);
        let mesh = add_mesh(file, &mut Materials::default(), &stage.surfaces, &stage.actors[0], &[]);
        file.push("nodes", node("ground", mesh, Transform::at(bounds.center().with_y(-half_extents.y))));
    }
}
