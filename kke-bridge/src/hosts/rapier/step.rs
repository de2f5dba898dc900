//! Stepping Rapier.

use super::from_rapier::{self, is_awake};
use super::host::RapierHost;
use super::{callbacks, contacts};
use kke_core::{Contact, RigidHost, Vec3};
use rapier3d::prelude::{ActiveEvents, PhysicsWorld, RigidBody, RigidBodyAdditionalMassProps, RigidBodyHandle};

/// How far ahead a fast body looks for contacts at most, in metres.
const LOOK_AHEAD: f32 = 10.0;

pub(super) fn step(host: &mut RapierHost, dt: f32) {
    host.steps += 1;
    host.timer.start();
    host.world.integration_parameters.dt = dt;
    let has_passes = host.world.integration_parameters.max_ccd_substeps > 1;
    if has_passes {
        watch_reporting_bodies(host);
    }
    note_awake_bodies(host);
    look_ahead_of_fast_bodies(host, dt);
    have_solver_graph_rebuilt(host);
    let own_masses = add_inertia(host);
    let of_all_passes = step_under_wrenches(host);
    take_inertia_back(host, own_masses);
    host.unlisted = Vec::new().into();
    host.timer.lap("rapier");
    add_woken_bodies(host);
    let mut list = std::mem::take(&mut host.contacts);
    list.clear();
    if has_passes {
        list.extend(of_all_passes);
    } else {
        contacts::gather(host, &mut list);
    }
    host.contacts = list;
    host.timer.lap("rapier contacts");
}

/// When Rapier divides a step for its CCD, each pass overwrites the impulses of the last. Only a force event sees them all.
fn watch_reporting_bodies(host: &mut RapierHost) {
    if std::mem::replace(&mut host.are_all_watched, true) {
        return;
    }
    for handle in Vec::from_iter(host.world.colliders.iter().map(|(handle, _)| handle)) {
        let (body, events) = (host.collider_id(handle), host.world.colliders[handle].active_events());
        if host.extras.get_or_default(body).reports_contacts && !events.contains(ActiveEvents::CONTACT_FORCE_EVENTS) {
            host.world.colliders[handle].set_active_events(events | ActiveEvents::CONTACT_FORCE_EVENTS);
            host.extras.entry(body).is_watched = true;
        }
    }
}

fn note_awake_bodies(host: &mut RapierHost) {
    host.moved.drain(..).for_each(|body| host.velocities_before.remove(body));
    let mut awake = std::mem::take(&mut host.moved);
    host.awake_bodies(&mut awake);
    for handle in awake.iter().filter_map(|&body| RapierHost::body_handle(body)) {
        *host.velocities_before.entry(RapierHost::body_id(handle)) = from_rapier::velocity(&host.world.bodies[handle]);
    }
    (host.moved, host.edited) = (awake, false);
}

/// Makes the stiffened bodies heavier, with a force that cancels the added weight. Returns what to put back.
fn add_inertia(host: &mut RapierHost) -> Vec<(RigidBodyHandle, RigidBodyAdditionalMassProps)> {
    let mut own_masses = Vec::new();
    for (handle, mass) in host.stiffened.drain(..) {
        let is_light = |body: &&mut RigidBody| body.is_dynamic() && 0.0 < body.mass() && body.mass() < mass;
        let Some(body) = host.world.bodies.get_mut(handle).filter(is_light) else { continue };
        let (properties, extra) = (body.mass_properties(), mass - body.mass());
        let own = properties.additional_local_mprops.as_deref().copied().unwrap_or_default();
        let heavier = match own {
            RigidBodyAdditionalMassProps::Mass(own) => RigidBodyAdditionalMassProps::Mass(own + extra),
            RigidBodyAdditionalMassProps::MassProps(own) => {
                let mut more = properties.local_mprops;
                more.set_mass(extra, true);
                RigidBodyAdditionalMassProps::MassProps(own + more)
            }
        };
        set_additional(body, heavier);
        host.wrenches.push((handle, [host.world.gravity * (-extra * body.gravity_scale()), Vec3::ZERO]));
        own_masses.push((handle, own));
    }
    own_masses
}

fn take_inertia_back(host: &mut RapierHost, own_masses: Vec<(RigidBodyHandle, RigidBodyAdditionalMassProps)>) {
    for (handle, own) in own_masses.into_iter().rev() {
        let body = &mut host.world.bodies[handle];
        set_additional(body, own);
        body.recompute_mass_properties_from_colliders(&host.world.colliders);
    }
}

fn set_additional(body: &mut RigidBody, mass: RigidBodyAdditionalMassProps) {
    match mass {
        RigidBodyAdditionalMassProps::Mass(mass) => body.set_additional_mass(mass, false),
        RigidBodyAdditionalMassProps::MassProps(properties) => body.set_additional_mass_properties(properties, false),
    }
}

/// Rapier's forces last until they are reset, so the game's own are put back after the step.
fn step_under_wrenches(host: &mut RapierHost) -> impl Iterator<Item = Contact> + use<> {
    for (handle, wrench) in &mut host.wrenches {
        if let Some(body) = host.world.bodies.get_mut(*handle) {
            let [force, torque] = std::mem::replace(wrench, [body.user_force(), body.user_torque()]);
            body.add_force(force, false);
            body.add_torque(torque, false);
        }
    }
    let contacts = callbacks::run(host, PhysicsWorld::step_with_events);
    for (handle, [force, torque]) in host.wrenches.drain(..).rev() {
        if let Some(body) = host.world.bodies.get_mut(handle) {
            body.reset_forces(false);
            body.reset_torques(false);
            body.add_force(force, false);
            body.add_torque(torque, false);
        }
    }
    contacts
}

/// Rapier's sweeps miss moving targets, so kke's bodies use predictive contacts, and only while they are fast.
fn look_ahead_of_fast_bodies(host: &mut RapierHost, dt: f32) {
    let usual_reach = host.world.integration_parameters.prediction_distance();
    let ours = host.moved.iter().filter(|&&body| host.extras.get_or_default(body).added_by_kke);
    for handle in ours.filter_map(|&body| RapierHost::body_handle(body)) {
        let body = &host.world.bodies[handle];
        let reach = if body.linvel().length() * dt > usual_reach { LOOK_AHEAD } else { 0.0 };
        if body.soft_ccd_prediction() != reach {
            host.world.bodies[handle].set_soft_ccd_prediction(reach);
        }
    }
}

/// Among broken pieces Rapier's step-to-step upkeep of its solver graph can lose track of a contact, which its own
/// debug check then reports. Borrowing any body mutably makes it build the graph anew.
fn have_solver_graph_rebuilt(host: &mut RapierHost) {
    let ours = host.moved.iter().find(|&&body| host.extras.get_or_default(body).added_by_kke);
    if let Some(handle) = ours.and_then(|&body| RapierHost::body_handle(body)) {
        host.world.bodies.get_mut(handle);
    }
}

fn add_woken_bodies(host: &mut RapierHost) {
    let awake = host.world.islands.active_bodies().filter(|&handle| is_awake(&host.world.bodies[handle]));
    host.moved.extend(awake.map(RapierHost::body_id).filter(|&body| host.velocities_before.get(body).is_none()));
    host.moved.sort_unstable();
}
