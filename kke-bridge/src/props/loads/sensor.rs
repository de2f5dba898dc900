//! Turns contacts and the forces in joints into strikes and sustained loads.
//!
//! Almost every contact is neither. So a first pass only adds up forces and picks the few pieces that need evaluating,
//! and a second looks closely at the contacts of those.

use super::contacts::{PieceContact, Surroundings, Touches};
use super::impacts::{LEAST_STRIKE_SPEED, Loading};
use super::queue::LoadQueue;
use crate::coupling::SoftPush;
use crate::props::flex;
use crate::props::store::{PieceData, RestingLoad, Store};
use crate::{PieceId, PieceState};
use kke_core::{BodyId, Contact, JointLoad, JointModel, Motion, RigidHost, Vec3};

/// A free piece is not evaluated until its contacts add up to this many times its weight.
const LEAST_LOAD_OVER_WEIGHT: f32 = 1.5;
/// A lone chunk cannot break again for this long after it is made, in seconds.
const GRACE: f64 = 8.0 / 60.0;
/// Until then, only a hit of this many m/s is looked at.
const JAMMING_SPEED: f32 = 4.0;

/// Buffers that a step reuses.
#[derive(Clone, Debug, Default)]
pub(crate) struct LoadSensor {
    loaded: Vec<PieceId>,
    /// The pieces to look at closely, and whether for a strike.
    picked: Vec<(PieceId, bool)>,
    /// By the index of the body. All false between steps.
    is_picked: Vec<bool>,
    on_pieces: Vec<PieceContact>,
    joints: Vec<JointLoad>,
    models: Vec<JointModel>,
    touches: Touches,
}

impl LoadSensor {
    /// Queues the loads among a step's contacts, its joints and the pushes of its deformables.
    pub fn sense(
        &mut self,
        store: &mut Store,
        around: Surroundings,
        (contacts, pushes): (&[Contact], &[SoftPush]),
        dt: f32,
        queue: &mut LoadQueue,
    ) {
        self.on_pieces.clear();
        self.on_pieces.extend(pushes.iter().filter_map(|push| PieceContact::of_push(store, around, push)));
        self.joints.clear();
        around.host.joint_loads(&mut self.joints);
        for joint in &self.joints {
            for piece in joint.bodies.map(|body| store.piece_of(body)).into_iter().flatten() {
                flex::note_joint(&mut store.pieces[piece], around.host, joint, &mut self.models);
            }
            self.on_pieces.extend(PieceContact::of_joint(store, around.host, joint, dt));
        }
        self.pick(store, around.host, contacts, dt);
        self.gather(store, contacts);
        self.touches.forget();
        for (&(piece, is_struck), contacts) in
            self.picked.iter().zip(self.on_pieces.chunk_by(|a, b| a.piece == b.piece))
        {
            let Some(frame) = store.frame(around.host, piece) else { continue };
            let is_fresh = is_fresh(&store.pieces[piece], store.time);
            let loading = Loading { around, data: &store.pieces[piece], frame, contacts, dt, is_fresh };
            if is_struck {
                loading.strikes(&mut self.touches, &mut queue.loads);
            } else {
                queue.loads.push(loading.sustained(&mut self.touches));
            }
        }
    }

    fn pick(&mut self, store: &mut Store, host: &dyn RigidHost, contacts: &[Contact], dt: f32) {
        let Self { loaded, picked, on_pieces, .. } = self;
        loaded.clear();
        picked.clear();
        let time = store.time;
        let mut feel = |piece: PieceId, data: &mut PieceData, load: RestingLoad, approach_speed: f32| {
            let is_driven = || load.by.rigid().is_some_and(|by| host.state(by).is_ok_and(|by| by.awake));
            let (is_shard, force) = (data.is_shard(), load.force.length());
            if approach_speed > LEAST_STRIKE_SPEED
                && (!is_fresh(data, time) || approach_speed > JAMMING_SPEED && is_driven())
            {
                picked.push((piece, true));
            }
            if is_shard && Some(force) < data.crushing_force {
                return;
            }
            if data.sustained.add(load.point, force, time, dt) {
                loaded.push(piece);
                add_sleepers(data, host, time, dt);
            }
            // In the step in which a body falls asleep it is both remembered and reported.
            // The sleepers come first, so a floor under many moving things does not look through all their loads.
            if data.resting.iter().take_while(|old| old.is_asleep).any(|old| old.by == load.by) {
                data.resting.retain(|old| !old.is_asleep || old.by != load.by);
            }
            data.resting.extend((data.state == PieceState::Held).then_some(load));
        };
        for contact in contacts.iter().filter(|contact| contact.impulse != Vec3::ZERO) {
            for (side, sign) in [(0, -1.0), (1, 1.0)] {
                if let Some(piece) = store.piece_of(contact.bodies[side]) {
                    let load =
                        RestingLoad::new(contact.bodies[1 - side].into(), contact.point, contact.impulse * (sign / dt));
                    feel(piece, &mut store.pieces[piece], load, contact.approach_speed);
                }
            }
        }
        for &PieceContact { piece, by, point, impulse, approach_speed, is_joint, .. } in &*on_pieces {
            let load = RestingLoad { is_joint, ..RestingLoad::new(by, point, impulse / dt) };
            feel(piece, &mut store.pieces[piece], load, approach_speed);
        }

        let least_per_kg = LEAST_LOAD_OVER_WEIGHT * host.gravity().length();
        // A load on a prop that cannot break yet stays due.
        loaded.retain(|&piece| store.prop_of(piece).can_be_broken_by_contact());
        for &piece in &*loaded {
            let PieceData { sustained, fragment, state, body, .. } = &mut store.pieces[piece];
            let threshold =
                if *state == PieceState::Held { 0.0 } else { least_per_kg * fragment.mass_properties().mass };
            let frame = || Some(host.state((*body)?).ok()?.transform);
            if *state != PieceState::Frozen && sustained.is_due(dt, threshold, fragment.size(), frame) {
                picked.push((piece, false));
            }
        }
        picked.retain(|&(piece, _)| store.prop_of(piece).can_be_broken_by_contact());
        picked.sort_unstable_by_key(|&(piece, is_struck)| (piece, !is_struck));
        picked.dedup_by(|&mut (piece, _), &mut (struck, _)| {
            // Its sustained load gives way to the strike, and is due again.
            (piece == struck).then(|| store.pieces[piece].sustained.held = Default::default()).is_some()
        });
    }

    /// Leaves the contacts of the picked pieces in `on_pieces`, in the order of those.
    fn gather(&mut self, store: &Store, contacts: &[Contact]) {
        let Self { picked, is_picked, on_pieces, .. } = self;
        is_picked.resize(store.piece_of_body.len(), false);
        let bodies = || picked.iter().filter_map(|&(piece, _)| store.pieces[piece].body);
        bodies().for_each(|body| is_picked[body.index()] = true);
        let is_wanted = |body: &BodyId| is_picked.get(body.index()) == Some(&true);
        for contact in contacts.iter().filter(|contact| !picked.is_empty() && contact.bodies.iter().any(is_wanted)) {
            on_pieces.extend(PieceContact::of_contact(store, contact));
        }
        bodies().for_each(|body| is_picked[body.index()] = false);
        on_pieces.retain(|contact| picked.binary_search_by_key(&contact.piece, |&(piece, _)| piece).is_ok());
        on_pieces.sort_by_key(|contact| contact.piece);
    }
}

fn is_fresh(data: &PieceData, time: f64) -> bool {
    data.is_shard() && time - data.born < GRACE
}

/// A host reports no contacts of a body that sleeps on a static one. So a held piece keeps the last forces of those that
/// have fallen asleep where they were, and adds them to this step's.
fn add_sleepers(data: &mut PieceData, host: &dyn RigidHost, time: f64, dt: f32) {
    let is_asleep_there = |load: &RestingLoad| {
        let body = load.by.rigid()?;
        let state = host.state(body).ok().filter(|state| !state.awake && state.motion == Motion::Dynamic)?;
        let bounds = host.shape_bounds(body).ok()??.transformed(&state.transform);
        Some(load.is_joint || bounds.nearest(load.point).distance(load.point) < 0.02)
    };
    data.resting.retain(|load| is_asleep_there(load) == Some(true));
    for load in &mut data.resting {
        load.is_asleep = true;
        data.sustained.add(load.point, load.force.length(), time, dt);
    }
}
