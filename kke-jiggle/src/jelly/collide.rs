//! Balls against the faces of a jelly.
//!
//! Contacts are found at the start of a step, while a ball is known to be outside, and are kept for the whole step,
//! so a ball cannot tunnel at any speed. Overlap that remains at the end is undone by moving the ball alone.

use super::contact::{BallContact, NearbyBall};
use super::faces::{ClosestPoint, entry_into};
use super::floor::Floor;
use super::{Ball, JELLY_STEP, Jelly, JellySettings};
use kke_core::simd::Simd;
use kke_core::{Aabb, Vec3};

/// Faces this many cells beyond a ball's reach may still move into it during a step.
const MARGIN: f32 = 0.2;
/// The share of its radius by which a ball may overlap the surface at the end of a step.
const ALLOWED_OVERLAP: f32 = 0.03;
/// Nearly the jelly's own Y. It is tilted so that the ray of the inside test does not run along the lattice's edges.
const INSIDE_TEST_DIRECTION: Vec3 = Vec3::new(0.028, 0.999_39, 0.021);

impl Jelly {
    pub(super) fn find_nearby_balls(&mut self, balls: &[Ball], settings: &JellySettings) {
        let bounds = self.bounds().grown(self.cell() + self.max_travel);
        let path = |ball: &Ball| Aabb::of_points([ball.previous, ball.position]).grown(ball.radius);
        let near = balls.iter().enumerate().filter(|(_, ball)| path(ball).overlaps(&bounds));
        self.contacts.balls.clear();
        self.contacts.balls.extend(near.map(|(at, ball)| {
            let ground = settings.ground.filter(|ground| ground.distance(ball.position) < ball.radius);
            let support = ground.map_or(Vec3::ZERO, |ground| ground.normal);
            let sunk = ground.map_or(0.0, |ground| ball.radius - ground.distance(ball.position));
            NearbyBall {
                index: at,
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

    /// The particles must be where the step starts, and their velocities must already include gravity.
    #[inline(always)]
    pub(super) fn find_contacts<S: Simd>(&mut self, simd: S) {
        self.contacts.points.clear();
        let (margin, own_travel) = (MARGIN * self.cell(), self.max_travel);
        for at in 0..self.contacts.balls.len() {
            let NearbyBall { start, travel, radius, .. } = self.contacts.balls[at];
            let bounds = self.local_bounds.grown(radius + own_travel + margin);
            let Some(entry) = entry_into(&bounds, start, travel, 1.0) else { continue };
            let reach = radius + travel.length() * (1.0 - entry) + own_travel + margin;
            self.faces.refresh(simd, &self.lattice, &self.positions);
            self.faces.find_closest_points(
                simd,
                self.lattice.quads.len(),
                start + travel * entry,
                reach,
                &mut self.contacts.closest_points,
            );
            for closest in 0..self.contacts.closest_points.len() {
                let contact = self.contact(at, self.contacts.closest_points[closest], travel * entry, margin);
                self.contacts.points.extend(contact);
            }
        }
    }

    /// The contact with a face, if the ball may reach it. `closest` was found after moving the ball on by `lead`.
    #[inline(always)]
    fn contact(&self, ball_index: usize, closest: ClosestPoint, lead: Vec3, margin: f32) -> Option<BallContact> {
        let NearbyBall { travel, radius, .. } = self.contacts.balls[ball_index];
        let (particles, weights) = (self.lattice.quads[closest.quad].map(|at| at as usize), closest.weights());
        let own_travel: Vec3 = (0..4).map(|corner| self.velocities.get(particles[corner]) * weights[corner]).sum();
        let (from, path) = (closest.away, travel - lead - own_travel);
        // At an edge, the normal is taken where the ball's path first reaches it, so that a near miss is no contact.
        let side = if closest.is_on_edge() { side_of_approach(from, path, radius) } else { from };
        let normal = side.try_normalize()?;
        if normal.dot(from + path) > radius + margin {
            return None;
        }
        let weighted_inverse_masses: [f32; 4] =
            std::array::from_fn(|corner| weights[corner] * self.inverse_mass_of(particles[corner]));
        let inverse_mass = (0..4).map(|corner| weighted_inverse_masses[corner] * weights[corner]).sum();
        Some(BallContact {
            ball_index,
            particles,
            weights,
            weighted_inverse_masses,
            inverse_mass,
            normal,
            away: from - lead,
        })
    }

    /// One pass over the contacts. A sleeping jelly does not give way.
    #[inline(always)]
    pub(super) fn solve_contacts(&mut self, floor: &Floor, friction: f32) {
        let jelly_moves = f32::from(!self.is_asleep());
        for contact in &self.contacts.points {
            let ball = &mut self.contacts.balls[contact.ball_index];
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
            let inverse_mass =
                ball.inverse_mass * (1.0 - into_ground * into_ground).max(0.01) + contact.inverse_mass * jelly_moves;
            let impulse = correction / inverse_mass;
            ball.push += (impulse - ball.support * impulse.dot(ball.support).min(0.0)) * ball.inverse_mass;
            ball.is_touching = true;
            let is_on_top = f32::from(contact.normal.dot(floor.normal) > 0.5);
            for (corner, &at) in contact.particles.iter().enumerate() {
                let place = places[corner] - impulse * (contact.weighted_inverse_masses[corner] * jelly_moves);
                let lift = floor.place_above(&mut self.positions, &self.lattice, at, place);
                ball.push += floor.normal * (lift * contact.weights[corner] * is_on_top);
            }
        }
    }

    pub(super) fn wake_if_contacts_changed(&mut self) {
        if self.contacts.touching() != self.contacts.touching_when_awake {
            self.wake();
        }
    }

    /// Moves out any ball that ends the step in the jelly: one squeezed there, or one that was put there.
    #[inline(always)]
    pub(super) fn depenetrate<S: Simd>(&mut self, simd: S, balls: &mut [Ball]) {
        for at in 0..self.contacts.balls.len() {
            let ball = &mut balls[self.contacts.balls[at].index];
            if !ball.bounds().overlaps(&self.bounds()) {
                continue;
            }
            self.faces.refresh(simd, &self.lattice, &self.positions);
            let center = ball.position - self.origin;
            let outside =
                if self.contains(simd, center) { self.through_nearest_face(simd, center, ball.radius) } else { center };
            let mut place = self.clear_of_surface(simd, outside, ball.radius);
            if place != center && self.contains(simd, place) {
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
    fn contains<S: Simd>(&self, simd: S, point: Vec3) -> bool {
        let direction = self.def.transform.vector(INSIDE_TEST_DIRECTION);
        self.local_bounds.nearest(point) == point && self.faces.crossings(simd, point, direction).exits > 0
    }

    /// A place for a ball that is inside, just beyond the nearest face that is not part of the base.
    #[inline(always)]
    fn through_nearest_face<S: Simd>(&mut self, simd: S, center: Vec3, radius: f32) -> Vec3 {
        let across = self.local_bounds.size().length();
        self.faces.find_closest_points(
            simd,
            self.lattice.quads.len(),
            center,
            across,
            &mut self.contacts.closest_points,
        );
        let base_quads = self.lattice.base_quads();
        let away = nearest(self.contacts.closest_points.iter().filter(|closest| closest.quad >= base_quads))
            .unwrap_or_default();
        center - away - away.normalize_or_zero() * radius
    }

    /// A place straight up past every face. It is the last resort, where the surface is folded over itself.
    #[inline(always)]
    fn above_folds<S: Simd>(&self, simd: S, center: Vec3, radius: f32) -> Vec3 {
        let direction = self.def.transform.vector(INSIDE_TEST_DIRECTION);
        center + direction * (self.faces.crossings(simd, center, direction).furthest + radius)
    }

    #[inline(always)]
    fn clear_of_surface<S: Simd>(&mut self, simd: S, mut center: Vec3, radius: f32) -> Vec3 {
        let least = radius * (1.0 - ALLOWED_OVERLAP);
        for _ in 0..4 {
            self.faces.find_closest_points(
                simd,
                self.lattice.quads.len(),
                center,
                least * 0.999,
                &mut self.contacts.closest_points,
            );
            let Some(away) = nearest(self.contacts.closest_points.iter()) else { break };
            center += away.normalize_or(self.up()) * least - away;
        }
        center
    }
}

fn nearest<'a>(closest_points: impl Iterator<Item = &'a ClosestPoint>) -> Option<Vec3> {
    closest_points.map(|closest| closest.away).min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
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
