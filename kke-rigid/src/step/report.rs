//! What a step tells the game, apart from events.

use crate::body::{Bodies, Body, BodyArrays};
use crate::events::RigidEvent;
use crate::manifold::Manifold;
use crate::scene::Scene;
use crate::solver::ManifoldImpulses;
use kke_core::{BodyId, Contact, Shape, Vec3, math};

/// Bodies touch when they push or come this near, in metres, and until they are twice as far.
const TOUCH_GAP: f32 = 1e-3;

#[derive(Clone, Debug, Default)]
pub(crate) struct StepReport {
    pub contacts: Vec<Contact>,
    pub moved: Vec<BodyId>,
    /// Whether any body was slowed to the greatest speed.
    pub was_too_fast: bool,
    /// Whether any body's motion overflowed.
    pub was_not_finite: bool,
}

impl StepReport {
    pub fn clear(&mut self) {
        self.contacts.clear();
        self.moved.clear();
        (self.was_too_fast, self.was_not_finite) = (false, false);
    }

    /// Turns the solver's impulses into contacts, and sends the events for touches and hits.
    pub fn add_contacts(&mut self, scene: &mut Scene, state: &BodyArrays<'_>, reports: &[ManifoldImpulses]) {
        let Scene { bodies, pairs, events, settings, .. } = scene;
        let bodies = Bodies::new(bodies, state);
        for reports in reports.chunk_by(|a, b| a.pair == b.pair) {
            let pair = &mut pairs.active[reports[0].pair as usize];
            let (a, b, first) = (bodies.at(pair.slots[0]), bodies.at(pair.slots[1]), self.contacts.len());
            let manifold = |report: &ManifoldImpulses| &pairs.manifolds.items[report.manifold as usize];
            for report in reports {
                if let Some(contact) = contact(report, manifold(report), [&a, &b]) {
                    self.contacts.push(contact);
                }
            }
            let (contacts, gap) = (&self.contacts[first..], if pair.has_begun { 2.0 * TOUCH_GAP } else { TOUCH_GAP });
            let touches =
                !contacts.is_empty() || reports.iter().any(|report| manifold(report).least_separation() < gap);
            pair.set_touching(touches, |slot| bodies.record(slot).id, events);
            let fastest = contacts.iter().max_by(|a, b| a.approach_speed.total_cmp(&b.approach_speed));
            if let Some(hit) = fastest.filter(|contact| contact.approach_speed >= settings.hit_speed) {
                events.push(RigidEvent::Hit(*hit));
            }
        }
    }
}

#[inline]
fn contact(report: &ManifoldImpulses, manifold: &Manifold, [a, b]: [&Body; 2]) -> Option<Contact> {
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
            .with_approach_speed(report.approach_speed)
            .with_triangle(matches!(a.shape, Shape::Surface(_)).then_some(manifold.triangle)),
    )
}
