//! Balls against the faces of a jelly.
//!
//! Contacts are found at the start of a step, while a ball is known to be outside, and hold for the whole of it; so
//! no speed takes a ball through. What is left over at the end is undone by moving the ball alone.

use super::step::Floor;
use super::surface::{Foot, entry_into};
use super::{Ball, JELLY_STEP, Jelly, JellySettings};
use kke_core::simd::Simd;
use kke_core::{Aabb, Vec3};

/// Faces this many cells beyond a ball's reach may still move into it during a step.
const SLACK: f32 = 0.2;
/// The share of its radius by which a ball may overlap the surface at the end of a step.
const OVERLAP: f32 = 0.03;
/// Up the jelly's own Y, but along no line of the lattice.
const SOUNDING: Vec3 = Vec3::new(0.028, 0.999_39, 0.021);

/// The balls near one jelly in this step, and where they touch it.
#[derive(Clone, Debug)]
pub(super) struct Contacts {
    visitors: Vec<Visitor>,
    points: Vec<Contact>,
    feet: Vec<Foot>,
    /// How many balls it bore when it was last awake.
    load: usize,
}

kke_core::store!(Contacts { visitors, load; points, feet });

/// A ball as one jelly sees it, relative to the jelly's origin. Jellies work on copies, so they can run in parallel.
#[derive(Clone, Debug)]
struct Visitor {
    ball: usize,
    start: Vec3,
    travel: Vec3,
    push: Vec3,
    radius: f32,
    inverse_mass: f32,
    was_quiet: bool,
    is_touching: bool,
    /// The ground's normal, if it rests there and so cannot give way downwards.
    support: Vec3,
}

kke_core::store!(Visitor { ball, start, travel, push, radius, inverse_mass, was_quiet, is_touching, support });

#[derive(Clone, Debug)]
struct Contact {
    visitor: usize,
    particles: [usize; 4],
    weights: [f32; 4],
    /// Weights times inverse masses.
    mobilities: [f32; 4],
    /// The inverse mass of the touched point.
    mobility: f32,
    normal: Vec3,
    /// From the touched point to the ball, at the start of the step.
    away: Vec3,
}

impl Contacts {
    pub fn new() -> Self {
        Self {
            visitors: Vec::with_capacity(32),
            points: Vec::with_capacity(512),
            feet: Vec::with_capacity(128),
            load: 0,
        }
    }

    /// Whether a moving ball is about to touch.
    pub fn disturb_sleep(&self) -> bool {
        self.points.iter().any(|contact| !self.visitors[contact.visitor].was_quiet)
    }

    pub fn touching(&self) -> usize {
        self.visitors.iter().filter(|visitor| visitor.is_touching).count()
    }

    pub fn note_load(&mut self) {
        self.load = self.touching();
    }

    /// Hands the step's pushes to the balls themselves.
    pub fn push_balls(&self, balls: &mut [Ball]) {
        self.visitors.iter().for_each(|visitor| balls[visitor.ball].push(visitor.push));
    }
}

impl Jelly {
    pub(super) fn find_visitors(&mut self, balls: &[Ball], settings: &JellySettings) {
        let bounds = self.bounds().grown(self.cell() + self.fastest_travel);
        let path = |ball: &Ball| Aabb::of_points([ball.previous, ball.position]).grown(ball.radius);
        let near = balls.iter().enumerate().filter(|(_, ball)| path(ball).overlaps(&bounds));
        self.contacts.visitors.clear();
        self.contacts.visitors.extend(near.map(|(at, ball)| {
            let ground = settings.ground.filter(|ground| ground.distance(ball.position) < ball.radius);
            let support = ground.map_or(Vec3::ZERO, |ground| ground.normal);
            let sunk = ground.map_or(0.0, |ground| ball.radius - ground.distance(ball.position));
            Visitor {
                ball: at,
                start: ball.previous - self.origin,
                travel: ball.velocity * JELLY_STEP + support * sunk,
                push: Vec3::ZERO,
                radius: ball.radius,
                inverse_mass: ball.inverse_mass,
                was_quiet: ball.was_quiet,
                is_touching: false,
                support,
            }
        }));
    }

    /// Takes the particles to be at the start of the step, with the velocities that they will coast at.
    #[inline(always)]
    pub(super) fn find_contacts<S: Simd>(&mut self, simd: S) {
        self.contacts.points.clear();
        let (slack, own_travel) = (SLACK * self.cell(), self.fastest_travel);
        for at in 0..self.contacts.visitors.len() {
            let Visitor { start, travel, radius, .. } = self.contacts.visitors[at];
            let bounds = self.local_bounds.grown(radius + own_travel + slack);
            let Some(entry) = entry_into(&bounds, start, travel, 1.0) else { continue };
            let reach = radius + travel.length() * (1.0 - entry) + own_travel + slack;
            self.surface.refresh(simd, &self.lattice, &self.positions);
            self.surface.feet_near(
                simd,
                self.lattice.quads.len(),
                start + travel * entry,
                reach,
                &mut self.contacts.feet,
            );
            for foot in 0..self.contacts.feet.len() {
                let contact = self.contact(at, self.contacts.feet[foot], travel * entry, slack);
                self.contacts.points.extend(contact);
            }
        }
    }

    /// `foot` is as seen from `lead` along the visitor's way.
    #[inline(always)]
    fn contact(&self, visitor: usize, foot: Foot, lead: Vec3, slack: f32) -> Option<Contact> {
        let Visitor { travel, radius, .. } = self.contacts.visitors[visitor];
        let (particles, weights) = (self.lattice.quads[foot.quad].map(|at| at as usize), foot.weights());
        let own_travel: Vec3 = (0..4).map(|corner| self.velocities.get(particles[corner]) * weights[corner]).sum();
        let (from, path) = (foot.away, travel - lead - own_travel);
        // A face is a wall, but an edge is only met if the ball's path really comes that close.
        let side = if foot.is_on_edge() { side_of_approach(from, path, radius) } else { from };
        let normal = side.try_normalize()?;
        if normal.dot(from + path) > radius + slack {
            return None;
        }
        let inverse_share_mass = self.lattice.total_shares() / self.def.mass;
        let inverse_mass =
            |at: usize| if at < self.first_free() { 0.0 } else { self.lattice.inverse_shares[at] * inverse_share_mass };
        let mobilities: [f32; 4] = std::array::from_fn(|corner| weights[corner] * inverse_mass(particles[corner]));
        let mobility = (0..4).map(|corner| mobilities[corner] * weights[corner]).sum();
        Some(Contact { visitor, particles, weights, mobilities, mobility, normal, away: from - lead })
    }

    /// One pass over the contacts. A sleeping jelly does not give way.
    #[inline(always)]
    pub(super) fn solve_contacts(&mut self, floor: &Floor, friction: f32) {
        let giving = f32::from(!self.is_asleep());
        for contact in &self.contacts.points {
            let ball = &mut self.contacts.visitors[contact.visitor];
            let places = contact.particles.map(|at| self.positions.get(at));
            let touched: Vec3 = (0..4).map(|corner| places[corner] * contact.weights[corner]).sum();
            let away = ball.start + ball.travel + ball.push - touched;
            let depth = ball.radius - away.dot(contact.normal);
            if depth <= 0.0 {
                continue;
            }
            let slide = (away - contact.away).reject_from_normalized(contact.normal);
            let correction = contact.normal * depth - slide.clamp_length_max(friction * depth);
            let into_ground = contact.normal.dot(ball.support).min(0.0);
            let mobility = ball.inverse_mass * (1.0 - into_ground * into_ground).max(0.01) + contact.mobility * giving;
            let impulse = correction / mobility;
            ball.push += (impulse - ball.support * impulse.dot(ball.support).min(0.0)) * ball.inverse_mass;
            ball.is_touching = true;
            let bears = f32::from(contact.normal.dot(floor.normal) > 0.5);
            for (corner, &at) in contact.particles.iter().enumerate() {
                let place = places[corner] - impulse * (contact.mobilities[corner] * giving);
                // What is pressed as flat as it goes passes the rest of the blow on to the plate or the ground.
                let lift = (floor.height_under(self.lattice.rest.get(at).y) - place.dot(floor.normal)).max(0.0);
                self.positions.set(at, place + floor.normal * lift);
                ball.push += floor.normal * (lift * contact.weights[corner] * bears);
            }
        }
    }

    pub(super) fn wake_if_load_changed(&mut self) {
        if self.contacts.touching() != self.contacts.load {
            self.wake();
        }
    }

    /// Moves out any ball that ends the step in the jelly: one squeezed there, or one that was put there.
    #[inline(always)]
    pub(super) fn expel<S: Simd>(&mut self, simd: S, balls: &mut [Ball]) {
        for at in 0..self.contacts.visitors.len() {
            let ball = &mut balls[self.contacts.visitors[at].ball];
            if !ball.bounds().overlaps(&self.bounds()) {
                continue;
            }
            self.surface.refresh(simd, &self.lattice, &self.positions);
            let center = ball.position - self.origin;
            let outside =
                if self.holds(simd, center) { self.through_nearest_face(simd, center, ball.radius) } else { center };
            let mut place = self.clear_of_surface(simd, outside, ball.radius);
            if place != center && self.holds(simd, place) {
                place = self.above_folds(simd, place, ball.radius);
            }
            let moved = place - center;
            ball.position += moved;
            // A free jelly would have to take the opposite momentum, so its ball keeps what it has.
            if let Some(outwards) = moved.try_normalize().filter(|_| self.def.pinned) {
                ball.velocity += outwards * (-ball.velocity.dot(outwards)).clamp(0.0, moved.length() / JELLY_STEP);
            }
        }
    }

    /// Whether a ray upwards from `point` leaves the surface more often than it enters.
    #[inline(always)]
    fn holds<S: Simd>(&self, simd: S, point: Vec3) -> bool {
        let direction = self.def.transform.vector(SOUNDING);
        self.local_bounds.nearest(point) == point && self.surface.crossings(simd, point, direction).exits > 0
    }

    /// The base is no way out.
    #[inline(always)]
    fn through_nearest_face<S: Simd>(&mut self, simd: S, center: Vec3, radius: f32) -> Vec3 {
        let across = self.local_bounds.size().length();
        self.surface.feet_near(simd, self.lattice.quads.len(), center, across, &mut self.contacts.feet);
        let base_quads = self.lattice.base_quads();
        let away = nearest(self.contacts.feet.iter().filter(|foot| foot.quad >= base_quads)).unwrap_or_default();
        center - away - away.normalize_or_zero() * radius
    }

    /// Straight up past every face, for where the surface is too folded for anything shorter.
    #[inline(always)]
    fn above_folds<S: Simd>(&self, simd: S, center: Vec3, radius: f32) -> Vec3 {
        let direction = self.def.transform.vector(SOUNDING);
        center + direction * (self.surface.crossings(simd, center, direction).furthest + radius)
    }

    #[inline(always)]
    fn clear_of_surface<S: Simd>(&mut self, simd: S, mut center: Vec3, radius: f32) -> Vec3 {
        let least = radius * (1.0 - OVERLAP);
        for _ in 0..4 {
            self.surface.feet_near(simd, self.lattice.quads.len(), center, least * 0.999, &mut self.contacts.feet);
            let Some(away) = nearest(self.contacts.feet.iter()) else { break };
            center += away.normalize_or(self.up()) * least - away;
        }
        center
    }
}

fn nearest<'a>(feet: impl Iterator<Item = &'a Foot>) -> Option<Vec3> {
    feet.map(|foot| foot.away).min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
}

/// Where a point that starts at `from` and moves by `path` first comes within `radius` of the origin, or nearest.
#[inline(always)]
fn side_of_approach(from: Vec3, path: Vec3, radius: f32) -> Vec3 {
    let (closing, outside) = (-from.dot(path), from.length_squared() - radius * radius);
    if closing <= 0.0 || outside <= 0.0 {
        return from;
    }
    let spare = closing * closing - path.length_squared() * outside;
    let share = if spare > 0.0 { outside / (closing + spare.sqrt()) } else { closing / path.length_squared() };
    from + path * share.min(1.0)
}
