//! The stress in props as they stand, for overlays and sounds. It changes nothing, and a step does not use it.

use super::Props;
use super::store::PieceData;
use super::structures::WeightCheck;
use crate::{PieceId, PieceState};
use kke_core::{Contact, Result, RigidHost, Transform, Vec3};
use kke_fracture::damage::{BondStress, PatchForce};

/// A loose piece stands on a point that is this near, in metres, and whose normal is within 60° of straight up.
const SUPPORT_GAP: f32 = 0.005;
const SUPPORT_COSINE: f32 = 0.5;

impl Props {
    /// `dt` is the length of the last step.
    pub fn bond_stresses(&self, host: &dyn RigidHost, dt: f32, found: &mut Vec<BondStress>) {
        let (connections, mut joined) = (&self.structures.connections, Vec::new());
        if let Some(WeightCheck { mut network, pieces, .. }) =
            WeightCheck::begin(&self.store, host, connections, connections.pieces().collect())
        {
            network.prepare(usize::MAX);
            found.extend(BondStress::in_network(&network, network.weight(host.gravity())));
            joined = pieces;
        }
        let mut contacts = Vec::new();
        host.contacts(&mut contacts);
        for (piece, data) in self.store.pieces.iter() {
            if data.body.is_none() || !data.fragment.has_bonds() || joined.binary_search(&piece).is_ok() {
                continue;
            }
            let Some(frame) = self.store.frame(host, piece) else { continue };
            let forces = local_forces(data, &frame, host, &contacts, dt);
            let bonds = data.fragment.bond_stresses(&forces, frame.local_vector(host.gravity()));
            found.extend(bonds.into_iter().map(|bond| bond.transformed(&frame)));
        }
    }

    /// One for each of the piece's chunks.
    pub fn chunk_stresses(&self, host: &dyn RigidHost, piece: PieceId, dt: f32) -> Result<Vec<f32>> {
        let (data, mut contacts) = (self.store.pieces.get(piece)?, Vec::new());
        let Some(frame) = self.store.frame(host, piece) else { return Ok(vec![0.0; data.fragment.chunks().len()]) };
        if data.state == PieceState::Free {
            host.contacts(&mut contacts);
        }
        let conditions = self.store.prop_of(piece).model.conditions().with_gravity(frame.local_vector(host.gravity()));
        Ok(data.fragment.chunk_stresses(&local_forces(data, &frame, host, &contacts, dt), &conditions))
    }
}

fn local_forces(
    data: &PieceData,
    frame: &Transform,
    host: &dyn RigidHost,
    contacts: &[Contact],
    dt: f32,
) -> Vec<PatchForce> {
    let local = |force: PatchForce| PatchForce {
        point: frame.local_point(force.point),
        normal: frame.local_vector(force.normal),
        force: frame.local_vector(force.force),
        ..force
    };
    forces_on(data, host, contacts, dt).into_iter().map(local).collect()
}

/// What presses on a piece, in world space.
fn forces_on(data: &PieceData, host: &dyn RigidHost, contacts: &[Contact], dt: f32) -> Vec<PatchForce> {
    let patch = |point, force: Vec3, radius| PatchForce { point, normal: force.normalize_or_zero(), force, radius };
    let Some(body) = data.body else { return Vec::new() };
    if data.state == PieceState::Held {
        return data.resting.iter().map(|load| patch(load.point, load.force, 0.0)).collect();
    }
    if data.state == PieceState::Free && host.state(body).is_ok_and(|state| state.awake) {
        let own = contacts.iter().filter(|contact| contact.bodies.contains(&body)).map(|contact| contact.onto(body));
        return own.map(|contact| patch(contact.point, contact.impulse / dt, data.fragment.size())).collect();
    }
    // A host reports no forces on a sleeping body, so its supports share its weight.
    let (mut supports, up) = (Vec::new(), -host.gravity().normalize_or_zero());
    host.touches(body, &mut supports);
    supports.retain(|touch| touch.gap < SUPPORT_GAP && touch.normal.dot(up) > SUPPORT_COSINE);
    let share = -host.gravity() * data.mass() / supports.len() as f32;
    supports.iter().map(|touch| patch(touch.point, share, 0.0)).collect()
}
