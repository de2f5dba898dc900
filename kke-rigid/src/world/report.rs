//! Turns the solver's impulses into contacts and events.

use super::RigidWorld;
use crate::body::Body;
use crate::events::RigidEvent;
use crate::manifold::Manifold;
use crate::solver::Report;
use kke_core::{Contact, Vec3, math};

/// Bodies touch when they push or come this near, in metres, and until they are twice as far.
const TOUCH_GAP: f32 = 1e-3;

impl RigidWorld {
    pub(super) fn report_contacts(&mut self) {
        let reports = &mut self.scratch.reports;

        for reports in reports.chunk_by(|a, b| a.pair == b.pair) {
            let pair = &mut self.pairs.active[reports[0].pair as usize];
            let (bodies, first) = (pair.slots.map(|slot| &self.bodies[slot as usize]), self.contacts.len());
            let manifold = |report: &Report| &self.pairs.manifolds.items[report.manifold as usize];
            for report in reports {
                if let Some(contact) = contact(report, manifold(report), bodies) {
                    self.contacts.push(contact);
                }
            }
            let (contacts, gap) = (&self.contacts[first..], if pair.has_begun { 2.0 * TOUCH_GAP } else { TOUCH_GAP });
            let touches =
                !contacts.is_empty() || reports.iter().any(|report| manifold(report).least_separation() < gap);
            self.events.set_touching(pair, |slot| self.bodies[slot as usize].id, touches);
            let fastest = contacts.iter().max_by(|a, b| a.approach_speed.total_cmp(&b.approach_speed));
            if let Some(hit) = fastest.filter(|contact| contact.approach_speed >= self.settings.hit_speed) {
                self.events.push(RigidEvent::Hit(*hit));
            }
        }
        reports.clear();
    }
}

#[inline]
fn contact(report: &Report, manifold: &Manifold, [a, b]: [&Body; 2]) -> Option<Contact> {
    let pushed = Some(report.impulses.iter().sum::<f32>()).filter(|&pushed| pushed > 0.0 && pushed.is_finite())?;
    let weighted = |along: [f32; 4]| (0..4).map(|point| along[point] * report.impulses[point]).sum::<f32>();
    let anchor = Vec3::from(manifold.anchors.map(weighted)) / pushed;
    // The point stays with the body that asked, so that it lies on that body where the step has left it.
    let (body, arm) = if a.reports_contacts { (a, anchor + manifold.offset) } else { (b, anchor) };
    let rolls = body.extent.rolling_radius > 0.0;
    let arm = if rolls { arm } else { math::rotate(body.rotation, math::unrotate(body.rotation_before, arm)) };
    let contact = Contact::new([a.id, b.id], (body.center + arm.as_dvec3()).as_vec3(), manifold.normal);
    Some(
        contact
            .with_impulse(manifold.normal * pushed + report.friction_impulse)
            .with_approach_speed(report.approach_speed),
    )
}
