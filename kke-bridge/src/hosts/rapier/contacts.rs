//! Reading what a step's contacts did.

use super::handles::{PerBody, owner};
use super::host::{Extras, RapierHost};
use kke_core::{BodyId, Contact, Vec3, Velocity};
use rapier3d::prelude::{
    ColliderSet, ContactManifold, ContactPair, FrictionModel, IntegrationParameters, RigidBodySet,
};

/// Lists the reported contacts of the bodies that just moved.
pub(super) fn gather(host: &RapierHost, contacts: &mut Vec<Contact>) {
    let reader = ContactReader {
        extras: &host.extras,
        velocities_before: &host.velocities_before,
        parameters: host.world.integration_parameters,
    };
    for &body in &host.moved {
        for pair in pairs_of(host, body) {
            // A pair of two moving bodies is met twice, and counts for its first.
            let first = host.collider_id(pair.collider1);
            if first == body || host.moved.binary_search(&first).is_err() {
                contacts
                    .extend(reader.read(&host.world.bodies, &host.world.colliders, pair).map(|(_, contact)| contact));
            }
        }
    }
}

/// The pairs in which a body touches something that is still there, or nearly does.
pub(super) fn pairs_of(host: &RapierHost, body: BodyId) -> impl Iterator<Item = &ContactPair> {
    let colliders = host.colliders_of(body).unwrap_or_default();
    colliders.into_iter().flat_map(|collider| host.world.contact_pairs_with(collider)).filter(|pair| {
        let is_there = |collider| host.world.colliders.contains(collider);
        pair.has_any_active_contact() && is_there(pair.collider1) && is_there(pair.collider2)
    })
}

/// What reading a contact needs beside Rapier's bodies, so that it can also be done while Rapier steps.
pub(super) struct ContactReader<'a> {
    pub extras: &'a PerBody<Extras>,
    pub velocities_before: &'a PerBody<Velocity>,
    pub parameters: IntegrationParameters,
}

impl ContactReader<'_> {
    /// Each manifold that pushed, with its number, if either body reports contacts.
    pub fn read(
        &self,
        set: &RigidBodySet,
        colliders: &ColliderSet,
        pair: &ContactPair,
    ) -> impl Iterator<Item = (usize, Contact)> {
        let bodies = [pair.collider1, pair.collider2].map(|collider| owner(colliders, collider));
        let reports = bodies.map(|body| self.extras.get_or_default(body).reports_contacts);
        let manifolds = if reports.contains(&true) { pair.solver_manifolds() } else { &[] };
        let is_mesh = |collider| colliders.get(collider).is_some_and(|found| found.shape().as_trimesh().is_some());
        manifolds.iter().enumerate().filter_map(move |(at, manifold)| {
            let contact = self.contact(set, bodies, reports, manifold)?;
            let mut parts = [(pair.collider1, manifold.subshape1), (pair.collider2, manifold.subshape2)].into_iter();
            Some((at, contact.with_triangle(parts.find(|part| is_mesh(part.0)).map(|part| part.1))))
        })
    }

    fn contact(
        &self,
        set: &RigidBodySet,
        bodies: [BodyId; 2],
        reports: [bool; 2],
        manifold: &ContactManifold,
    ) -> Option<Contact> {
        let (mut push, mut centers, mut friction) = (0.0, [Vec3::ZERO; 2], Vec3::ZERO);
        let parameters = &self.parameters;
        for anchors in &manifold.data.solver_contacts {
            let solved = &manifold.points.get(anchors.contact_indices()[0] as usize)?.data;
            let (first, second) = manifold.data.solver_contact_world_points(anchors, set);
            push += solved.impulse;
            centers = [centers[0] + first * solved.impulse, centers[1] + second * solved.impulse];
            // The simplified model solves one friction for the patch, and writes it to every point.
            let so_far = if parameters.friction_model == FrictionModel::Coulomb { friction } else { Vec3::ZERO };
            friction = so_far + solved.warmstart_tangent_world;
        }
        if push <= 0.0 {
            return None;
        }
        let centers = centers.map(|center| center / push);
        let center = |body| RapierHost::body_handle(body).map_or(Vec3::ZERO, |handle| set[handle].center_of_mass());
        let before = bodies.map(|body| self.velocities_before.get_or_default(body));
        let velocities = [0, 1].map(|side| before[side].at_offset(centers[side] - center(bodies[side])));
        // After a bounce the two have parted. The point stays on the one that was struck.
        let is_slower = velocities[1].length_squared() < velocities[0].length_squared();
        let on_second = if reports[0] == reports[1] { is_slower } else { reports[1] };
        let normal = manifold.data.normal;
        let friction = (friction * parameters.num_solver_iterations as f32)
            .clamp_length_max(manifold.data.friction.max(0.0) * push);
        let contact = Contact::new(bodies, centers[usize::from(on_second)], normal);
        Some(
            contact
                .with_impulse(normal * push - friction)
                .with_approach_speed((velocities[0] - velocities[1]).dot(normal)),
        )
    }
}
