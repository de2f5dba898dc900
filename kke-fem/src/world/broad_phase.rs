//! Finding which things are near enough to each other to look at.

use super::ids::{ObjectId, ShapeId};
use super::pairs::{Pair, PairKey, PairType};
use super::scene::Scene;
use crate::body::SoftBody;
use crate::solver::rows::CONTACT_MARGIN;
use kke_core::Aabb;

/// More bodies than this do not fit around one. They lie in each other, as when a script spawns hundreds at one point.
const CROWDED: usize = 20;
/// Such a body meets only so many of them, the nearest, until it has worked free.
const PAIRS_IN_A_CROWD: usize = 2;

/// Lists that are refilled in every step.
#[derive(Debug, Default)]
pub(super) struct BroadPhase {
    keys: Vec<PairKey>,
    last_pairs: Vec<Pair>,
    /// Pairs that have ended, kept for their memory.
    spare_pairs: Vec<Pair>,
}

impl BroadPhase {
    /// Makes the scene's pairs those of everything near something that moves. One that goes on keeps its contacts.
    pub fn update_pairs(&mut self, scene: &mut Scene, dt: f32) {
        self.keys.clear();
        (0..scene.bodies.awake_count).for_each(|slot| pairs_of_body(scene, slot, dt, &mut self.keys));
        scene.shapes.moving.iter().for_each(|&id| pairs_of_shape(scene, id, &mut self.keys));
        self.keys.sort_unstable();
        self.keys.dedup();
        self.keys.retain(|key| scene.unmet.binary_search(key).is_err());

        scene.pairs.sort_unstable_by_key(|pair| pair.key);
        std::mem::swap(&mut scene.pairs, &mut self.last_pairs);
        let mut last = self.last_pairs.drain(..).peekable();
        for &key in &self.keys {
            self.spare_pairs.extend(std::iter::from_fn(|| last.next_if(|pair| pair.key < key)));
            scene.pairs.push(last.next_if(|pair| pair.key == key).unwrap_or_else(|| {
                let mut state = self.spare_pairs.pop().map(|pair| pair.state).unwrap_or_default();
                state.0.clear();
                state.1.reset();
                Pair { key, state }
            }));
        }
        self.spare_pairs.extend(last);
    }
}

/// Everything that a body can touch within `dt`.
pub(super) fn swept_bounds(body: &SoftBody, dt: f32) -> Aabb {
    body.bounds().grown(body.top_speed() * dt + CONTACT_MARGIN * body.asset.solid.cell_size)
}

fn pairs_of_body(Scene { bodies, shapes, attachments, .. }: &Scene, slot: usize, dt: f32, keys: &mut Vec<PairKey>) {
    let entry = &bodies.entries[slot];
    let (own, reach, groups) = (ObjectId::Body(entry.id), swept_bounds(&entry.body, dt), entry.body.groups);
    keys.extend(entry.attachments.iter().map(|&id| PairKey::attachment(id, &attachments[id])));
    if entry.body.self_collision && entry.body.is_corotational() {
        keys.push(PairKey::contact(own, own));
    }
    let mut add_contact = |other: ObjectId| {
        let mut held_by = entry.attachments.iter().map(|&id| &attachments[id]);
        if !held_by.any(|attachment| !attachment.collides && attachment.ends.iter().any(|end| end.object() == other)) {
            keys.push(PairKey::contact(own, other));
        }
    };
    let mut alike = 0;
    bodies.for_each_near(&reach, |_, other| {
        alike += usize::from(is_pressed_to(&bodies.entries[other].body, &entry.body))
    });
    let mut nearest = [(u32::MAX, usize::MAX); PAIRS_IN_A_CROWD];
    bodies.for_each_near(&reach, |other, other_slot| {
        let body = &bodies.entries[other_slot].body;
        if other_slot <= slot || !groups.meets(body.groups) {
            return;
        }
        if alike <= CROWDED || !is_pressed_to(body, &entry.body) {
            return add_contact(ObjectId::Body(other));
        }
        let distance = body.bounds().center().distance_squared(reach.center());
        nearest[PAIRS_IN_A_CROWD - 1] = nearest[PAIRS_IN_A_CROWD - 1].min((distance.to_bits(), other_slot));
        nearest.sort_unstable();
    });
    let nearest = nearest.into_iter().filter_map(|(_, slot)| bodies.entries.get(slot));
    nearest.for_each(|other| add_contact(ObjectId::Body(other.id)));
    shapes.tree.overlapping(&reach, |item| {
        let shape = shapes.entries.handle_at(item as usize);
        shape
            .filter(|&shape| groups.meets(shapes.entries[shape].def.groups))
            .map(ObjectId::Shape)
            .map(&mut add_contact);
    });
}

/// Whether `other` is about as large as `body`, and as near as it can be without overlapping it, or nearer.
fn is_pressed_to(other: &SoftBody, body: &SoftBody) -> bool {
    let [a, b] = [other, body].map(|body| body.extent.bounds.size().min_element());
    a < 2.0 * b && b < 2.0 * a && other.frame.pose.position.distance(body.frame.pose.position) < 0.6 * (a + b)
}

/// A moving shape's supports and attachments, and the sleeping bodies that it may wake.
fn pairs_of_shape(scene: &Scene, id: ShapeId, keys: &mut Vec<PairKey>) {
    let (shape, own, bodies) = (&scene.shapes.entries[id], ObjectId::Shape(id), &scene.bodies);
    keys.extend(shape.attachments.iter().map(|&id| PairKey::attachment(id, &scene.attachments[id])));
    if shape.member.is_some() {
        let supporters = shape.supports.iter().map(|support| support.other).filter(|&other| scene.contains(other));
        keys.extend(supporters.map(|other| PairKey { objects: [own, other], pair_type: PairType::Support }));
    }
    if let Some(reach) = scene.shapes.tree.get(id.index() as u32).filter(|_| bodies.awake_count < bodies.entries.len())
    {
        bodies.for_each_near(&reach, |body, slot| {
            if slot >= bodies.awake_count && shape.def.groups.meets(bodies.entries[slot].body.groups) {
                keys.push(PairKey::contact(ObjectId::Body(body), own));
            }
        });
    }
}
