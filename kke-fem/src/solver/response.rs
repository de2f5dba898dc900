//! A body's part in the solve: how its material really gives way to the impulses found so far.

use super::constraint::Row;
use super::member::HasConstraint;
use super::partition::Partition;
use super::placement::sign;
use crate::body::{ContactSite, SoftBody, motion};
use crate::collision::Anchor;
use crate::solid::MaterialPoint;
use kke_core::{Mat3, SimdLevel, Vec3};

/// Impulses that have changed by this share are handed to the body even if it is too stiff to move, for its stress.
const NOTABLE: f32 = 0.1;

/// A change that would deform the body by less than this share of the rounds' tolerance waits for the next step.
/// The delay causes a slow sway, which must stay well below the speed of sleep.
const NEGLIGIBLE: f32 = 0.1;

/// Solves the deformation for the impulses carried over from the last step.
pub(super) fn warm_start(body: &mut SoftBody, constraints: &[impl HasConstraint], level: SimdLevel) {
    let (softest, response) = (softest_response(body), &mut body.response);
    response.sites.clear();
    for &(constraint, side) in &response.constraints {
        let constraint = constraints[constraint as usize].constraint();
        response.sites.extend(constraint.rows.iter().map(|row| {
            let contact = &constraint.contacts[row.contact as usize];
            let point = match contact.anchors[side] {
                Anchor::Soft(point) => point,
                Anchor::Rigid(_) => MaterialPoint::new([], []),
            };
            let (pending, node_inverse_mass) = (contact.impulse * sign(side), row.node_inverse_mass[side]);
            let axis = (row.range == Row::BILATERAL).then_some(row.normal);
            ContactSite { point, node_inverse_mass, axis, applied: Vec3::ZERO, velocity: Vec3::ZERO, pending }
        }));
    }
    if response.softness == 0.0 {
        response.softness = softest;
    }
    apply_pending(body, level, |_, _| ());
}

/// Solves it again if the sweeps have changed the impulses enough to matter, and learns the body's softness.
pub(super) fn correct(body: &mut SoftBody, partition: &Partition, level: SimdLevel) {
    let response = &mut body.response;
    response.residual = 0.0;
    let set = response.constraints.first().map(|&(constraint, _)| partition.set_of(constraint));
    let Some(set) = set.filter(|set| set.running) else { return };
    let (mut sites, mut largest, mut changed, mut total) = (response.sites.iter_mut(), 0.0_f32, 0.0, 0.0);
    for &(constraint, side) in &response.constraints {
        for (impulse, site) in partition.impulses(constraint).zip(sites.by_ref()) {
            site.pending = impulse * sign(side) - site.applied;
            largest = largest.max((site.pending * site.node_inverse_mass).length_squared());
            (changed, total) = (changed + site.pending.length_squared(), total + impulse.length_squared());
        }
    }
    let softness = response.softness;
    if largest.sqrt() * softness <= NEGLIGIBLE * set.tolerance && changed <= NOTABLE * NOTABLE * total {
        return;
    }
    let (mut work, mut energy, mut residual) = (0.0, 0.0, 0.0_f32);
    apply_pending(body, level, |site, change| {
        residual = residual.max((change - site.pending * (softness * site.node_inverse_mass)).length_squared());
        if site.pending != Vec3::ZERO && site.node_inverse_mass > 0.0 {
            work += change.dot(site.pending);
            energy += change.length_squared() / site.node_inverse_mass;
        }
    });
    body.response.residual = residual.sqrt();
    if work > 0.0 {
        // This quotient is one step of power iteration nearer to the softest mode than Rayleigh's.
        let least = softness * if body.response.residual > 4.0 * set.tolerance { 0.2 } else { 0.8 };
        body.response.softness = (energy / work).max(least).min(8.0 * softest_response(body));
    }
}

fn softest_response(body: &SoftBody) -> f32 {
    body.factor.as_ref().map_or(1.0, |kept| kept.softest_response)
}

/// `observe` sees each site with the change in its velocity.
fn apply_pending(body: &mut SoftBody, level: SimdLevel, mut observe: impl FnMut(&ContactSite, Vec3)) {
    let to_world = Mat3::from_quat(body.frame.pose.rotation);
    let to_body = to_world.transpose();
    for site in body.response.sites.iter().filter(|site| site.pending != Vec3::ZERO) {
        let impulse = to_body * site.pending;
        site.point.terms().for_each(|(node, weight)| body.integrator.add_impulse(node, impulse * weight));
    }
    motion::solve(body, level);
    for site in &mut body.response.sites {
        let velocity = to_world * site.point.sample(&body.deformation.velocity);
        // A body that has failed is taken out after the step, and must not spread NaN before that.
        let velocity = if velocity.length_squared() < 1e12 { velocity } else { Vec3::ZERO };
        let change = velocity - site.velocity;
        observe(site, site.axis.map_or(change, |axis| change.project_onto_normalized(axis)));
        (site.velocity, site.applied) = (velocity, site.applied + site.pending);
    }
}
