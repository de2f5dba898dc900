//! What the solver needs beside the logical state to go on bit for bit.

use super::mesh_order;
use crate::body::{Extent, SoftBody};
use crate::collision::{Anchor, ContactPoint, ShapeSearch};
use crate::deformation::Safeguards;
use crate::node_vectors::NodeVectors;
use crate::solid::{MaterialPoint, Solid, StrainSummary};
use crate::solver::{Approach, Constraint, HasConstraint};
use crate::world::SoftWorld;
use crate::world::ids::ObjectId;
use crate::world::pairs::{ContactCache, Pair, PairKey, PairType};
use crate::world::scene::Scene;
use kke_core::codec::{Packer, Read, Unpacker, broken, ensure};
use kke_core::{Result, SoftBodyId, check, pack};

/// Raise this with any change to what is packed here, or to the numbering of nodes, faces or edges.
pub(super) const REVISION: u32 = 2;

pack!(NodeVectors(_));
pack!(StrainSummary { energy, rotation, strain, load, correction });
pack!(Safeguards { start_velocity, last_change, line_search_steps, tangled_steps });
pack!(Extent { bounds, radius, deflection, speed, travel });

/// The nodes that only fill up a panel. They hold zeros, whose signs reach the state's hash.
fn padding(solid: &Solid) -> impl Iterator<Item = u32> {
    mesh_order::points(solid).into_iter().zip(0..).filter(|(point, _)| point.is_none()).map(|(_, node)| node)
}

pub(super) fn pack_body(body: &SoftBody, out: &mut Packer) {
    let state = &body.deformation;
    padding(&body.asset.solid).for_each(|node| out.put(&[state.displacement.at(node), state.velocity.at(node)]));
    // The lanes that fill up the last batch take part in deciding when its rotations have converged.
    state.rotations.last().into_iter().for_each(|last| out.put(last));
    out.put(&state.arms);
    out.put(&state.node_rotations);
    out.put(&state.summarised_at);
    out.put(&(state.inertia, state.inverse_inertia, state.summary));
    out.put(&(state.rotations_frozen, state.warp_error, state.known_energy));
    out.put(&body.integrator.safeguards);
    out.put(&(body.dt, body.extent, body.response.softness, body.deformed_boundary.is_current));
}

pub(super) fn unpack_body(body: &mut SoftBody, input: &mut Unpacker) -> Read<()> {
    let (solid, state) = (&body.asset.solid, &mut body.deformation);
    for node in padding(solid) {
        state.displacement.set(node, input.take()?);
        state.velocity.set(node, input.take()?);
    }
    if let Some(last) = state.rotations.last_mut() {
        *last = input.take()?;
    }
    (state.arms, state.node_rotations, state.summarised_at) = input.take()?;
    (state.inertia, state.inverse_inertia, state.summary) = input.take()?;
    (state.rotations_frozen, state.warp_error, state.known_energy) = input.take()?;
    body.integrator.safeguards = input.take()?;
    let has_boundary: bool;
    (body.dt, body.extent, body.response.softness, has_boundary) = input.take()?;

    let (panels, Safeguards { start_velocity, last_change, tangled_steps, .. }) =
        (solid.panels(), &body.integrator.safeguards);
    let fits = [state.arms.len(), state.summarised_at.len()] == [panels; 2]
        && state.node_rotations.len() == if state.is_corotational() { panels } else { 0 }
        && [start_velocity, last_change].iter().all(|vectors| [0, panels].contains(&vectors.len()));
    ensure(fits && *tangled_steps < u32::MAX, "a body's cache must fit its mesh")?;
    check::time_step(body.dt)?;
    if has_boundary {
        body.refresh_boundary();
    }
    Ok(())
}

pack!(MaterialPoint { nodes, weights, len });
pack!(enum Anchor { 0 => Rigid(point), 1 => Soft(point) });
pack!(ContactPoint { key, anchors, normal, impulse });
pack!(Approach { speed, compression, parting, returned, has_bounced, normal, arms });
pack!(Constraint { contacts, impulse, approach; rows, frames, is_deep, impact_properties, moments, rebound });
pack!(ShapeSearch { clear; places, nearest });
pack!(ContactCache { place, margin, deformed, shape_search; older, weld });
pack!(enum ObjectId { 0 => Body(id), 1 => Shape(id), 2 => Ground });
pack!(enum PairType { 0 => Contact, 1 => Attachment(id), 2 => Support });
pack!(PairKey { objects, pair_type });
pack!(Pair { key, state });

pub(super) fn pack_world(SoftWorld { scene, pipeline, .. }: &SoftWorld, out: &mut Packer) {
    scene.bodies.entries.iter().for_each(|entry| out.put(&entry.id));
    out.put(&scene.bodies.tree);
    out.put(&scene.shapes.tree);
    out.put(&scene.shapes.moving);
    out.put(&scene.pairs);
    scene.islands.iter().for_each(|(_, island)| out.put(&island.pairs));
    out.put(&(pipeline.steps, pipeline.is_cold));
}

pub(super) fn unpack_world(SoftWorld { scene, pipeline, .. }: &mut SoftWorld, input: &mut Unpacker) -> Read<()> {
    for slot in 0..scene.bodies.entries.len() {
        let id: SoftBodyId = input.take()?;
        let from = *scene.bodies.slots.get(id)? as usize;
        let is_in_place = scene.bodies[id].island.is_none() == (slot < scene.bodies.awake_count);
        ensure(from >= slot && is_in_place, "each body must come once, and those that are awake first")?;
        scene.bodies.swap(slot, from);
    }
    (scene.bodies.tree, scene.shapes.tree, scene.shapes.moving, scene.pairs) = input.take()?;
    for (_, island) in scene.islands.iter_mut() {
        island.pairs = input.take()?;
    }
    (pipeline.steps, pipeline.is_cold) = input.take()?;
    Ok(check_world(scene)?)
}

/// Makes the trees and the list of moving shapes from the logical state. The next step finds the pairs and their impulses.
pub(super) fn rebuild_world(world: &mut SoftWorld) {
    let Scene { bodies, shapes, .. } = &mut world.scene;
    world.pipeline.is_cold = true;
    bodies.entries.iter().for_each(|entry| bodies.tree.insert(entry.id.index() as u32, entry.body.bounds()));
    for id in Vec::from_iter(shapes.entries.iter().map(|(id, _)| id)) {
        shapes.tree.insert(id.index() as u32, shapes.entries[id].bounds());
        shapes.list_if_moving(id);
    }
    bodies.tree.rebuild();
    shapes.tree.rebuild();
}

fn check_world(scene: &Scene) -> Result<()> {
    let Scene { bodies, shapes, .. } = scene;
    ensure(bodies.tree.holds_only(bodies.slots.iter().map(|(id, _)| id.index())), "each body must be in the tree")?;
    ensure(shapes.tree.holds_only(shapes.entries.iter().map(|(id, _)| id.index())), "each shape must be in the tree")?;
    ensure(shapes.moving.is_sorted_by(|a, b| a < b), "moving shapes must be in order")?;
    shapes.moving.iter().try_for_each(|&id| shapes.entries.get(id).map(drop))?;
    let asleep = scene.islands.iter().flat_map(|(_, island)| &island.pairs);
    // A pair may outlive what it was between, and is then dropped unread.
    let is_live = |pair: &&Pair| pair.key.objects.iter().all(|&object| scene.contains(object));
    scene.pairs.iter().chain(asleep).filter(is_live).try_for_each(|pair| check_anchors(scene, pair))
}

fn check_anchors(scene: &Scene, pair: &Pair) -> Result<()> {
    let contacts = &pair.constraint().contacts;
    for (anchor, object) in contacts.iter().flat_map(|contact| contact.anchors.into_iter().zip(pair.key.objects)) {
        match (anchor, object) {
            (Anchor::Soft(point), ObjectId::Body(id)) => {
                let nodes = scene.bodies[id].body.asset.solid.node_inverse_mass.len();
                point.nodes.iter().try_for_each(|&node| check::index("node", node as usize, nodes))?;
            }
            (Anchor::Soft(_), _) => return Err(broken("only a body has nodes")),
            (Anchor::Rigid(_), _) => {}
        }
    }
    Ok(())
}
