//! Pieces that are too small or too many for bodies, as particles.

use super::{Breakables, PieceId, PieceState};
use crate::Event;
use kke_core::codec::ensure;
use kke_core::{Blast, Limit, Motion, Quat, Ray, Result, RigidHost, Transform, Vec3, Velocity, check, math};
use std::mem::take;

/// The share of its speed that a particle keeps in a bounce, off and along the surface.
const BOUNCE: f32 = 0.2;
const SKID: f32 = 0.5;
/// A particle that lands slower than this stays, in m/s.
const RESTING_SPEED: f32 = 0.4;
/// A particle at rest checks for its floor once in this many steps.
const FLOOR_CHECK_STEPS: usize = 16;

/// A debris particle, ready to upload. Draw it as its piece's mesh, or as any chip of its size.
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Debris {
    /// Its centre of mass, in world space, in metres.
    pub center: Vec3,
    /// The longest side of the piece, in metres.
    pub size: f32,
    /// The quaternion, as x, y, z and w.
    pub rotation: [f32; 4],
    /// In m/s.
    pub velocity: Vec3,
    /// Seconds until it is removed, for fading it out.
    pub life: f32,
    /// In rad/s.
    pub spin: Vec3,
    /// The piece's [`index`](PieceId::index).
    pub piece: u32,
}

kke_core::store!(words Debris);

#[derive(Clone, Copy, Debug)]
struct Flight {
    piece: PieceId,
    /// How high its centre lies above a floor.
    clearance: f32,
    is_resting: bool,
    has_moved: bool,
}

kke_core::store!(Flight { piece, clearance, is_resting, has_moved });

#[derive(Clone, Debug, Default)]
pub(crate) struct DebrisField {
    particles: Vec<Debris>,
    flights: Vec<Flight>,
    /// By piece index.
    slot_of_piece: Vec<u32>,
    steps: usize,
}

kke_core::store!(DebrisField { particles, flights, steps; slot_of_piece });

impl DebrisField {
    pub fn particles(&self) -> &[Debris] {
        &self.particles
    }

    pub fn flying(&self) -> usize {
        self.flights.iter().filter(|flight| !flight.is_resting).count()
    }

    pub(super) fn moved(&self) -> impl Iterator<Item = PieceId> {
        self.flights.iter().filter(|flight| flight.has_moved).map(|flight| flight.piece)
    }

    fn slot(&self, piece: PieceId) -> Option<usize> {
        let slot = *self.slot_of_piece.get(piece.index())? as usize;
        (self.flights.get(slot)?.piece == piece).then_some(slot)
    }

    /// The frame of a particle's piece, whose centre of mass is at `center`.
    pub(super) fn transform(&self, piece: PieceId, center: Vec3) -> Transform {
        self.slot(piece).map_or(Transform::IDENTITY, |slot| {
            let rotation = Quat::from_array(self.particles[slot].rotation);
            Transform::new(self.particles[slot].center - math::rotate(rotation, center), rotation)
        })
    }

    fn add(&mut self, particle: Debris, flight: Flight) {
        if self.slot_of_piece.len() <= flight.piece.index() {
            self.slot_of_piece.resize(flight.piece.index() + 1, u32::MAX);
        }
        self.slot_of_piece[flight.piece.index()] = self.particles.len() as u32;
        self.particles.push(particle);
        self.flights.push(flight);
    }

    pub(super) fn remove(&mut self, piece: PieceId) {
        let Some(slot) = self.slot(piece) else { return };
        self.particles.swap_remove(slot);
        self.flights.swap_remove(slot);
        if let Some(moved) = self.flights.get(slot) {
            self.slot_of_piece[moved.piece.index()] = slot as u32;
        }
    }

    /// Checks particles that were read from bytes, and finds them their slots.
    pub(super) fn restore(&mut self, is_debris: impl Fn(PieceId) -> bool) -> Result<()> {
        check::length("debris", self.flights.len(), self.particles.len())?;
        self.steps %= FLOOR_CHECK_STEPS;
        for (particle, flight) in take(&mut self.particles).into_iter().zip(take(&mut self.flights)) {
            ensure(is_debris(flight.piece) && self.slot(flight.piece).is_none(), "a particle must have its own piece")?;
            self.add(particle, flight);
        }
        Ok(())
    }

    pub(super) fn reserve(&mut self, particles: usize) {
        self.particles.reserve(particles);
        self.flights.reserve(particles);
    }

    pub(super) fn shift(&mut self, by: Vec3) {
        self.particles.iter_mut().for_each(|particle| particle.center += by);
    }

    pub(super) fn blast(&mut self, blast: &Blast, gravity: Vec3) {
        self.push(|_, particle| blast.kick(particle.center, gravity));
    }

    /// Adds to the velocity of each particle for which `kick` gives something.
    pub(super) fn push(&mut self, mut kick: impl FnMut(PieceId, &Debris) -> Option<Vec3>) {
        for (particle, flight) in self.particles.iter_mut().zip(&mut self.flights) {
            if let Some(kick) = kick(flight.piece, particle) {
                particle.velocity += kick;
                flight.is_resting = false;
            }
        }
    }

    fn step(&mut self, host: &dyn RigidHost, dt: f32) {
        self.steps = (self.steps + 1) % FLOOR_CHECK_STEPS;
        let gravity = host.gravity();
        for (slot, (particle, flight)) in self.particles.iter_mut().zip(&mut self.flights).enumerate() {
            particle.life -= dt;
            if flight.is_resting && slot % FLOOR_CHECK_STEPS == self.steps {
                let below = Ray::new(particle.center, gravity).with_max_distance(particle.size);
                flight.is_resting = !below.is_valid() || host.raycast(&below).is_some();
            }
            flight.has_moved = !flight.is_resting;
            if flight.has_moved {
                particle.velocity += gravity * dt;
                flight.is_resting = particle.fly(host, flight.clearance, dt);
            }
        }
    }
}

impl Debris {
    /// Moves on by one ray, and says whether it has come to rest.
    fn fly(&mut self, host: &dyn RigidHost, clearance: f32, dt: f32) -> bool {
        let travel = self.velocity * dt;
        let Some(hit) = host.raycast(&Ray::new(self.center, travel).with_max_distance(travel.length() + clearance))
        else {
            self.center += travel;
            let turned = math::compose(math::exp(self.spin * dt), Quat::from_array(self.rotation));
            self.rotation = math::normalize(turned).to_array();
            return false;
        };
        let into = hit.normal * self.velocity.dot(hit.normal);
        self.center += travel.normalize_or_zero() * (hit.distance - clearance).max(0.0);
        self.velocity = (self.velocity - into) * SKID - into * BOUNCE;
        self.spin *= SKID;
        let is_still = |state: kke_core::BodyState| state.motion == Motion::Static || !state.awake;
        let rests = self.velocity.length() < RESTING_SPEED
            && hit.normal.dot(host.gravity()) < 0.0
            && hit.body.rigid().and_then(|body| host.state(body).ok()).is_some_and(is_still);
        if rests {
            (self.velocity, self.spin) = (Vec3::ZERO, Vec3::ZERO);
        }
        rests
    }
}

impl Breakables {
    /// Makes a particle of a piece that has no body.
    pub(super) fn make_debris(&mut self, piece: PieceId, transform: Transform, velocity: Velocity) {
        self.set_state(piece, PieceState::Debris);
        let fragment = &self.pieces[piece].fragment;
        let particle = Debris {
            center: transform.point(fragment.mass.center),
            size: fragment.size(),
            rotation: transform.rotation.to_array(),
            velocity: velocity.linear,
            life: self.budgets.debris_lifetime,
            spin: velocity.angular,
            piece: piece.index() as u32,
        };
        let clearance = (0.5 * fragment.main_chunk().thickness()).max(1e-3);
        self.debris.add(particle, Flight { piece, clearance, is_resting: velocity == Velocity::ZERO, has_moved: true });
        self.events.push(Event::PieceRetired(piece));
    }

    pub(super) fn step_debris(&mut self, host: &dyn RigidHost, dt: f32) {
        self.debris.step(host, dt);
        let DebrisField { particles, flights, .. } = &self.debris;
        let excess = particles.len().saturating_sub(self.budgets.debris);
        let expired = particles.iter().filter(|particle| particle.life <= 0.0).count();
        if excess == 0 && expired == 0 {
            return;
        }
        let mut by_age: Vec<_> =
            flights.iter().zip(particles).map(|(f, p)| (p.life, self.pieces[f.piece].born, f.piece)).collect();
        by_age.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
        if excess > expired {
            self.reach_limit(Limit::Debris);
        }
        for (.., piece) in by_age.into_iter().take(excess.max(expired)) {
            self.forget_piece(piece);
        }
    }
}
