//! Lets heavy things rest on light ones.
//!
//! An iterative solver passes a load through a light body only a little at a time, and a soft contact is as weak as
//! its lighter body. So while a slow body is squeezed by a much heavier one, the solver treats it as having a share of
//! that load's mass. Its weight stays true, so every force at rest does, and a free body is never affected.

use crate::body::{Body, Slot};
use crate::broad::Proxy;
use crate::manifold::NONE;
use crate::pairs::Pairs;

/// Masses this many powers of two apart are lopsided.
const LOPSIDED: i8 = 3;
/// A squeezed body gets the mass that its load would accelerate by this much, in m/s².
const ACCELERATION: f32 = 30.0;
/// A faster body, in m/s, would carry off momentum that it was never given.
const FASTEST: f32 = 1.0;
/// A slower one keeps this share of its ballast through a step without load. Ballast that came and went with a
/// swaying load would pump the sway.
const KEPT_SHARE: f32 = 0.98;

/// The exponents of a body's own mass and of the one that the solver uses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Heft {
    own: i8,
    solved: i8,
}

kke_core::store!(Heft { own, solved });

impl Heft {
    /// Of a body that nothing moves, which is lopsided with nothing.
    pub const FIXED: Self = Self { own: 100, solved: -100 };

    pub fn of(body: &Body) -> Self {
        let exponent = |mass: f32| ((mass.to_bits() >> 23) as i32 - 127).clamp(-90, 90) as i8;
        if body.is_dynamic() {
            Self { own: exponent(body.mass.mass), solved: exponent(body.mass.mass * body.ballast) }
        } else {
            Self::FIXED
        }
    }

    #[inline]
    pub fn is_lopsided_with(self, other: Self) -> bool {
        (self.solved >= other.own.saturating_add(LOPSIDED)) | (other.solved >= self.own.saturating_add(LOPSIDED))
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Ballast {
    /// The indices of this step's touching pairs that are lopsided.
    pub lopsided: Vec<u32>,
    /// Each body that has ballast or needs some, with a factor that it needs.
    needs: Vec<(Slot, f32)>,
    /// Bodies that have just lost much of their ballast, with the share that is left.
    lightened: Vec<(Slot, f32)>,
}

kke_core::store!(Ballast { needs, lightened; lopsided });

impl Ballast {
    /// Sets each body's ballast for the next step, from the loads of this one.
    pub fn update(&mut self, bodies: &mut [Body], proxies: &mut [Proxy], pairs: &Pairs, substeps: u32, dt: f32) {
        let per_substep = substeps as f32 / dt;
        for pair in self.lopsided.drain(..).map(|pair| &pairs.active[pair as usize]) {
            let [a, b] = pair.slots.map(|slot| &bodies[slot as usize]);
            let pushed: f32 = pairs.manifolds.of(pair.manifold).flat_map(|manifold| manifold.impulses).sum();
            for (light, heavy) in [(a, b), (b, a)].into_iter().filter(|(light, _)| is_slow(light)) {
                // What changed its velocity did not squeeze it.
                let spent =
                    light.mass.mass * light.ballast * light.velocity.linear.distance(light.velocity_before.linear);
                let mass = ((pushed - spent) * per_substep / ACCELERATION).min(heavy.mass.mass * heavy.ballast);
                self.needs.extend((mass > light.mass.mass).then(|| (light.id.index() as Slot, mass / light.mass.mass)));
            }
        }
        self.needs.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        self.needs.dedup_by_key(|need| need.0);
        self.needs.retain_mut(|(slot, needed)| {
            let (body, needed) = (&mut bodies[*slot as usize], std::mem::replace(needed, 1.0));
            let kept = if is_slow(body) { body.ballast * KEPT_SHARE } else { 0.0 };
            let needed = needed.max(kept);
            // Ballast stiffens contacts, so it holds steady while the load is roughly the same.
            let is_steady = needed > kept.max(1.0) && (0.3..1.5).contains(&(needed / body.ballast));
            if body.is_awake && !is_steady {
                self.lightened.extend((needed < 0.7 * body.ballast).then_some((*slot, needed / body.ballast)));
                body.ballast = needed;
                proxies[*slot as usize].heft = Heft::of(body);
            }
            body.is_awake && body.ballast > 1.0
        });
    }

    /// Takes the ballast off a body that the game has set moving.
    pub fn shed_if_fast(&mut self, body: &mut Body) {
        if body.ballast > 1.0 && !is_slow(body) {
            self.lightened.push((body.id.index() as Slot, std::mem::replace(&mut body.ballast, 1.0).recip()));
        }
    }

    /// The impulses that a step starts from were sized for the ballast. On the bare body they would be a shot.
    pub fn ease_impulses(&mut self, pairs: &mut Pairs) {
        if self.lightened.is_empty() {
            return;
        }
        self.lightened.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        self.lightened.dedup_by_key(|entry| entry.0);
        let share = |slot: Slot| {
            self.lightened.binary_search_by_key(&slot, |entry| entry.0).map_or(1.0, |at| self.lightened[at].1)
        };
        for pair in pairs.active.iter().filter(|pair| pair.manifold != NONE) {
            let share = share(pair.slots[0]).min(share(pair.slots[1]));
            if share < 1.0 {
                pairs.manifolds.scale_impulses(pair.manifold, share);
            }
        }
        self.lightened.clear();
    }

    /// The bodies that it watches.
    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        self.needs.iter().map(|need| need.0)
    }

    /// Watches a body again that slept with ballast.
    pub fn note_waking(&mut self, body: &Body) {
        self.needs.extend((body.ballast > 1.0).then_some((body.id.index() as Slot, 1.0)));
    }
}

/// Spin counts too: ballast multiplies inertia.
fn is_slow(body: &Body) -> bool {
    body.velocity.linear.length() + body.velocity.angular.length() * body.extent.outer_radius < FASTEST
}
