//! The places at which a cloth is held, within a step.

use super::collider::{ClothCollider, ClothPush, Proxy};
use super::state::Cloth;
use kke_core::glam::Vec4;
use kke_core::{AnyBody, Error, Result, Vec3};

/// A particle that is held has this many times its inertia, so that its neighbours' pull is not lost on it.
pub(super) const HELD_INERTIA: f32 = 8.0;

#[derive(Clone, Copy, Debug)]
enum Holder {
    /// At a point from the cloth's origin.
    World(Vec3),
    /// A proxy, and a point in its frame.
    Body(usize, Vec3),
    /// Where the skin is as the step begins and ends.
    Skin([Vec3; 2]),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Anchors {
    holders: Vec<Holder>,
    /// Where each is in this substep, and the share of a tether's excess that its particle is to take up.
    pub points: Vec<Vec4>,
    /// What the particles' tethers have given each in this substep, in kg·m.
    pub pulls: Vec<Vec3>,
    /// All that each has been given in this step.
    pub loads: Vec<Vec3>,
}

impl Anchors {
    pub fn prepare(&mut self, cloth: &Cloth, colliders: &[ClothCollider], proxies: &[Proxy]) -> Result<()> {
        self.holders.clear();
        for pin in &cloth.pins {
            let find = |body| colliders.iter().position(|collider| collider.body == AnyBody::Rigid(body));
            let missing =
                Error::Invalid { what: "the colliders", reason: "a body that the cloth is tied to is missing" };
            self.holders.push(match pin.body {
                Some(body) => Holder::Body(find(body).ok_or(missing)?, pin.point),
                None => Holder::World(pin.point - cloth.origin),
            });
        }
        let path = |vertex: usize| [&cloth.skin.before, &cloth.skin.after].map(|skin| skin[vertex] - cloth.origin);
        self.holders.extend(cloth.held_by_skin().map(|vertex| Holder::Skin(path(vertex))));
        self.points.clear();
        // All tethers pull on a body at once, so each may move it only by its part (Tonge, Benevolenski and Voroshilov 2012).
        self.points.extend(self.holders.iter().map(|holder| match *holder {
            Holder::Body(at, point) => {
                let inverse_mass = proxies[at].greatest_inverse_mass_at(proxies[at].frame.point(point));
                Vec4::W / (1.0 + cloth.weave.mass * inverse_mass)
            }
            _ => Vec4::W,
        }));
        for list in [&mut self.pulls, &mut self.loads] {
            list.clear();
            list.resize(self.holders.len(), Vec3::ZERO);
        }
        self.place(proxies, 0.0);
        Ok(())
    }

    /// Moves them to where they are `share` of the way through the step.
    pub fn place(&mut self, proxies: &[Proxy], share: f32) {
        for (point, holder) in self.points.iter_mut().zip(&self.holders) {
            let place = match *holder {
                Holder::World(point) => point,
                Holder::Body(at, point) => proxies[at].frame.point(point),
                Holder::Skin([before, after]) => before + (after - before) * share,
            };
            *point = place.extend(point.w);
        }
    }

    /// The proxy that one is on.
    pub fn proxy(&self, anchor: usize) -> Option<usize> {
        if let Holder::Body(at, _) = self.holders[anchor] { Some(at) } else { None }
    }

    /// Where one is, with the nudges that its body has had.
    pub fn position(&self, anchor: usize, proxies: &[Proxy]) -> Vec3 {
        let point = self.points[anchor].truncate();
        point + self.proxy(anchor).map_or(Vec3::ZERO, |at| proxies[at].shift_at(point))
    }

    /// The speed of the fastest, in m/s.
    pub fn top_speed(&self, proxies: &[Proxy], dt: f32) -> f32 {
        let speeds = self.holders.iter().zip(&self.points).map(|(holder, point)| match *holder {
            Holder::World(_) => 0.0,
            Holder::Body(at, _) => proxies[at].travel_at(point.truncate(), 1.0).length(),
            Holder::Skin([before, after]) => before.distance(after) / dt,
        });
        speeds.fold(0.0, f32::max)
    }

    pub fn nudge(&mut self, anchor: usize, nudge: Vec3, proxies: &mut [Proxy]) {
        self.loads[anchor] += nudge;
        if let Some(at) = self.proxy(anchor) {
            proxies[at].nudge(nudge, self.points[anchor].truncate());
        }
    }

    /// Brings each one's particle and body together, once the body has been given what the tethers pulled.
    pub fn hold(&mut self, particles: &[u32], points: &mut [Vec4], proxies: &mut [Proxy]) {
        for anchor in 0..particles.len() {
            let pull = std::mem::take(&mut self.pulls[anchor]);
            self.nudge(anchor, pull, proxies);
        }
        for (anchor, &particle) in particles.iter().enumerate() {
            let (point, target) = (&mut points[particle as usize], self.position(anchor, proxies));
            let gap = point.truncate() - target;
            let body =
                self.proxy(anchor).map_or(0.0, |at| proxies[at].inverse_mass_at(target, gap.normalize_or_zero()));
            if point.w > 0.0 {
                let nudge = gap / (point.w + body);
                *point = (target + nudge * body).extend(point.w);
                self.nudge(anchor, nudge, proxies);
            }
        }
    }

    /// What those on bodies gave them in the step.
    pub fn pushes(&self, colliders: &[ClothCollider], substep: f32) -> impl Iterator<Item = ClothPush> {
        self.holders.iter().zip(&self.loads).filter_map(move |(holder, load)| match *holder {
            Holder::Body(at, point) => Some(ClothPush { body: colliders[at].body, point, impulse: load / substep }),
            _ => None,
        })
    }
}
