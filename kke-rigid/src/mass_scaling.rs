//! Mass scaling, which lets heavy things rest on light ones.
//!
//! An iterative solver passes a load through a light body only a little at a time, and a soft contact is as weak as
//! its lighter body. So while a slow body is squeezed by a much heavier one, the solver treats it as having a share of
//! that load's mass. Its weight stays true, so every force at rest does, and a free body is never affected.

use crate::body::{BodiesMut, Body, BodyMut, BodyRecord, BodyRecords, Slot};
use crate::broad::Proxy;
use crate::manifold::NONE;
use crate::mass_ratio::MassExponents;
use crate::pairs::Pairs;
use kke_core::BodyId;

/// A squeezed body gets the mass that its load would accelerate by this much, in m/s².
const ACCELERATION: f32 = 30.0;
/// A faster body, in m/s, would carry off momentum that it was never given.
const FASTEST: f32 = 1.0;
/// A slower one keeps this share of its scale through a step without load. A scale that came and went with a
/// swaying load would pump the sway.
const KEPT_SHARE: f32 = 0.98;
const LARGEST_SCALE: f32 = 1e6;

#[derive(Clone, Debug, Default)]
pub(crate) struct MassScaling {
    /// The indices of this step's touching pairs whose masses have a high ratio.
    pub high_ratio_pairs: Vec<u32>,
    /// Each body whose mass is scaled or should be, with a factor that it needs.
    pub needs: Vec<(Slot, f32)>,
    /// Bodies whose scale has just dropped sharply, with the share that is left.
    pub reduced: Vec<(Slot, f32)>,
    /// Bodies that will bear a load from another engine in the next step, with the mass in kg that they need for it.
    pub requests: Vec<(BodyId, f32)>,
}

impl MassScaling {
    /// Sets each body's mass scale for the next step, from the loads of this one.
    pub fn update(&mut self, bodies: &mut BodiesMut<'_>, proxies: &mut [Proxy], pairs: &Pairs, substeps: u32, dt: f32) {
        let per_substep = substeps as f32 / dt;
        for pair in self.high_ratio_pairs.drain(..).map(|pair| &pairs.active[pair as usize]) {
            let [a, b] = &pair.slots.map(|slot| bodies.at(slot));
            let pushed: f32 = pairs.manifolds.of(pair.manifold).flat_map(|manifold| manifold.impulses).sum();
            for (light, heavy) in [(a, b), (b, a)].into_iter().filter(|(light, _)| is_slow(light)) {
                // What changed its velocity did not squeeze it.
                let spent =
                    light.mass.mass * light.mass_scale * light.velocity.linear.distance(light.velocity_before.linear);
                let mass = ((pushed - spent) * per_substep / ACCELERATION).min(heavy.mass.mass * heavy.mass_scale);
                self.needs.extend((mass > light.mass.mass).then(|| (light.id.index() as Slot, mass / light.mass.mass)));
            }
        }
        self.needs.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        self.needs.dedup_by_key(|need| need.0);
        self.needs.retain_mut(|(slot, needed)| {
            let (body, needed) = (&mut bodies.at_mut(*slot), std::mem::replace(needed, 1.0));
            let kept = if is_slow(&body.get()) { body.mass_scale * KEPT_SHARE } else { 0.0 };
            let needed = needed.max(kept);
            // The scale stiffens contacts, so it holds steady while the load is roughly the same.
            let is_steady = needed > kept.max(1.0) && (0.3..1.5).contains(&(needed / body.mass_scale));
            if body.is_awake && !is_steady {
                self.reduced.extend((needed < 0.7 * body.mass_scale).then_some((*slot, needed / body.mass_scale)));
                body.mass_scale = needed;
                proxies[*slot as usize].mass_exponents = MassExponents::of(body);
            }
            body.is_awake && body.mass_scale > 1.0
        });
    }

    /// Raises the scales that were asked for. From then on they fall as any other does.
    pub fn raise_requested(&mut self, bodies: &mut BodyRecords, proxies: &mut [Proxy]) {
        for (id, mass) in self.requests.drain(..) {
            let Some(body) = bodies.get_mut(id).ok().filter(|body| body.is_dynamic() && body.is_awake) else {
                continue;
            };
            let scale = (mass / body.mass.mass).clamp(1.0, LARGEST_SCALE);
            body.mass_scale = body.mass_scale.max(scale);
            proxies[id.index()].mass_exponents = MassExponents::of(body);
            self.needs.push((body.slot(), scale));
            // It has only seemed to drop, when the body was set moving.
            self.reduced.retain(|entry| entry.0 != body.slot());
        }
    }

    /// Gives a body that the game has set moving its true mass again.
    pub fn reset_if_fast(&mut self, body: &mut BodyMut<'_>) {
        if body.mass_scale > 1.0 && !is_slow(&body.get()) {
            self.reduced.push((body.id.index() as Slot, std::mem::replace(&mut body.mass_scale, 1.0).recip()));
        }
    }

    /// Scales down the warm start of bodies whose scale has dropped. Impulses sized for the larger mass would throw them.
    pub fn scale_warm_starts(&mut self, pairs: &mut Pairs) {
        if self.reduced.is_empty() {
            return;
        }
        self.reduced.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        self.reduced.dedup_by_key(|entry| entry.0);
        let share =
            |slot: Slot| self.reduced.binary_search_by_key(&slot, |entry| entry.0).map_or(1.0, |at| self.reduced[at].1);
        for pair in pairs.active.iter().filter(|pair| pair.manifold != NONE) {
            let share = share(pair.slots[0]).min(share(pair.slots[1]));
            if share < 1.0 {
                pairs.manifolds.scale_impulses(pair.manifold, share);
            }
        }
        self.reduced.clear();
    }

    /// Tracks a body again that fell asleep with a scaled mass.
    pub fn note_waking(&mut self, body: &BodyRecord) {
        self.needs.extend((body.mass_scale > 1.0).then_some((body.id.index() as Slot, 1.0)));
    }
}

/// Spin counts too, since the scale multiplies inertia.
fn is_slow(body: &Body) -> bool {
    body.velocity.linear.length() + body.velocity.angular.length() * body.extent.outer_radius < FASTEST
}
