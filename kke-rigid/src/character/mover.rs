//! Moves a capsule through the world by casting it and sliding along what it meets.

use super::capsule::{Capsule, TOLERANCE};
use super::contacts::Ground;
use crate::query::ShapeHit;
use kke_core::{BodyId, Vec3};

const MOST_SLIDES: usize = 6;
/// Enough to find the way through a doorway that is a centimetre higher than the character.
const MOST_LIFTS: usize = 7;
/// A step of the game is walked in strides of at most a third of the radius, so that each meets one stair at a time.
const MOST_STRIDES: f32 = 16.0;

pub(super) struct Mover<'a> {
    pub capsule: Capsule<'a>,
    /// Where the feet are.
    pub position: Vec3,
    pub hits: &'a mut Vec<ShapeHit>,
}

impl Mover<'_> {
    /// Moves with `platform`, as far as other rigid bodies allow. Deformables ride along too, or give way.
    pub fn ride(&mut self, platform: BodyId, travel: Vec3) {
        let faces = std::mem::take(&mut self.capsule.faces.list);
        self.capsule.ignore[1] = platform;
        self.slide(travel);
        (self.capsule.ignore[1], self.capsule.faces.list) = (self.capsule.ignore[0], faces);
    }

    /// Gives way to what has moved into the capsule.
    pub fn leave_overlaps(&mut self) {
        for _ in 0..MOST_SLIDES {
            let Some(found) = self.capsule.deepest_overlap(self.position, 2.0 * self.clearance()) else { return };
            self.position += found.normal * (self.capsule.def.skin() - found.distance);
        }
    }

    /// As [`ride`](Self::ride), through the world's next step. What moves is then somewhere else, and is not in the way.
    pub fn ride_ahead(&mut self, platform: BodyId, travel: Vec3) {
        self.capsule.sees_moving = false;
        self.ride(platform, travel);
        self.capsule.sees_moving = true;
    }

    /// Gives way to kinematic bodies other than `platform`, where they will be in `dt` seconds. Returns how far that was.
    pub fn give_way_ahead(&mut self, platform: Option<BodyId>, dt: f32) -> Vec3 {
        let (def, start) = (self.capsule.def, self.position);
        for _ in 0..MOST_SLIDES {
            let Some(found) = self.capsule.deepest_overlap_ahead(self.position, platform, dt) else { break };
            let (depth, rise) = (def.skin() - found.distance + self.clearance(), def.up.dot(found.normal));
            // An edge that rises under the foot lifts it, as a step would.
            let is_underfoot = platform.is_some() && rise > 0.1;
            self.ride_ahead(found.body, if is_underfoot { def.up * (depth / rise) } else { found.normal * depth });
        }
        self.position - start
    }

    /// Walks by a level `travel` from `ground`, and returns the ground that the feet end on.
    pub fn walk(&mut self, travel: Vec3, mut ground: Ground) -> Option<Ground> {
        let start = self.position;
        let strides = (3.0 * travel.length() / self.capsule.def.radius).ceil().clamp(1.0, MOST_STRIDES);
        let stride = travel / strides;
        for left in (0..strides as u8).rev() {
            let Some(next) = self.stride(stride, &ground) else {
                self.slide_level(stride * f32::from(left), Vec3::ZERO);
                return None;
            };
            ground = next;
        }
        // Following the last hair of a surface that gives way under it would never let either come to rest.
        let is_standing = travel == Vec3::ZERO && ground.deformable.is_some();
        if is_standing && self.position.distance(start) < self.capsule.def.soft_slop() {
            self.position = start;
        }
        Some(ground)
    }

    /// Moves through the air by a level `travel` and a `rise`. Returns the ground if it lands.
    pub fn fly(&mut self, travel: Vec3, rise: f32) -> Option<Ground> {
        self.slide_level(travel, Vec3::ZERO);
        if rise < 0.0 {
            return self.descend(-rise, None);
        }
        self.slide(self.capsule.def.up * rise);
        None
    }

    /// The part of a walking velocity that leads into the first deformable which has stood in its way.
    pub fn push_into_deformable(&self, walk: Vec3) -> Option<Vec3> {
        let hit = self.hits.iter().find(|hit| self.capsule.faces.of(hit).is_some())?;
        let away = -self.capsule.def.level(hit.normal).try_normalize()?;
        (away.dot(walk) > 1e-3).then(|| away * away.dot(walk))
    }

    fn stride(&mut self, stride: Vec3, ground: &Ground) -> Option<Ground> {
        let (def, start, slope) = (self.capsule.def, self.position, self.slope(ground.normal));
        if self.slide_level(stride, slope) {
            let (level_end, level_hits) = (self.position, self.hits.len());
            let step = self.step_up(start, stride, ground);
            self.hits.truncate(level_hits);
            if step.is_some() {
                return step;
            }
            self.position = level_end;
        }
        let (level_end, hits) = (self.position, self.hits.len());
        let depth = def.snap_distance + TOLERANCE + def.up.dot(level_end - start).max(0.0) - slope.dot(stride).min(0.0);
        // Sliding down a steep face to the floor is a fall, and takes time.
        let found = self.descend(depth, Some(stride)).filter(|_| self.is_within_stride(start, stride));
        self.hits.truncate(hits);
        if found.is_none() {
            self.position = level_end;
        }
        found
    }

    /// Tries the stride again from `start`: up, forwards and down. It counts if it gets further than the feet are now.
    fn step_up(&mut self, start: Vec3, stride: Vec3, ground: &Ground) -> Option<Ground> {
        let def = self.capsule.def;
        let shortfall = |position: Vec3| def.level(stride - (position - start)).length();
        let to_beat = shortfall(self.position);
        // On a ramp, a step is measured from where the ramp meets it.
        let ramp = self.capsule.floor_behind(ground.point, start).map_or(Vec3::ZERO, |normal| self.slope(normal));
        let base = def.up.dot(ground.point - start).max(0.0) + def.step_height + TOLERANCE;
        let is_low_enough =
            |step: &Ground| def.up.dot(step.point - start) <= base + ramp.dot(step.point - ground.point).max(0.0);
        self.cross_lifted(start, stride, base + ramp.length() * def.radius);
        if shortfall(self.position) >= to_beat {
            return None;
        }
        let first_hit = self.hits.len();
        let step = self.descend(def.up.dot(self.position - start) + def.snap_distance + TOLERANCE, Some(stride));
        // What slid back down a steep face ends where it would have anyway, but for the clearance.
        let margin = if self.hits.len() > first_hit { 3.0 * self.clearance() } else { 0.0 };
        let gains = shortfall(self.position) + margin < to_beat && self.is_within_stride(start, stride);
        step.filter(|step| gains && is_low_enough(step) && !self.capsule.is_flimsy(step, start))
    }

    /// Rises from `start` by `height` and moves by `stride`. Under a lintel it bisects for a height that clears both ends.
    fn cross_lifted(&mut self, start: Vec3, stride: Vec3, mut height: f32) {
        let (def, head) = (self.capsule.def, self.capsule.height - self.capsule.def.radius);
        let (mut best, mut change) = (None::<Vec3>, height);
        for round in 0..MOST_LIFTS {
            self.position = start;
            self.lift(height);
            let first_hit = self.hits.len();
            self.slide_level(stride, Vec3::ZERO);
            best = best.filter(|best| stride.dot(*best - self.position) >= 0.0).or(Some(self.position));
            let hits = &self.hits[first_hit..];
            // At the full height, the front of a lintel is as upright as a wall.
            let is_overhead = |hit: &ShapeHit| match round {
                0 => def.up.dot(hit.point - start) > head + TOLERANCE,
                _ => def.up.dot(hit.normal) < -0.01,
            };
            change *= 0.5;
            if hits.iter().any(is_overhead) {
                height -= change;
            } else if round > 0 && hits.iter().any(|hit| def.up.dot(hit.normal) > 0.01) {
                height += change;
            } else {
                break;
            }
        }
        self.position = best.unwrap_or(start);
    }

    /// Moves by a level `travel`, up what can be walked on and along what cannot. Tells whether it met any of the latter.
    ///
    /// Steep slopes count as upright walls, so that walking into one does not climb it.
    fn slide_level(&mut self, travel: Vec3, mut slope: Vec3) -> bool {
        let (def, mut walls) = (self.capsule.def, Planes::default());
        let (mut direction, mut share, mut met_wall) = (travel, 1.0, false);
        for _ in 0..MOST_SLIDES {
            let climb = slope.dot(direction).max(0.0);
            let Some(hit) = self.advance((direction + def.up * climb) * share) else { break };
            self.hits.push(hit);
            share *= 1.0 - hit.share;
            if self.capsule.is_walkable(hit.normal) {
                slope = self.slope(hit.normal);
                continue;
            }
            met_wall = true;
            // A ceiling over a ramp is a wall across the ramp.
            let overhead = if climb > 0.0 { slope * def.up.dot(hit.normal).min(0.0) } else { Vec3::ZERO };
            let Some(wall) = (def.level(hit.normal) + overhead).try_normalize() else { break };
            direction = walls.clip(travel, wall);
        }
        met_wall
    }

    /// Moves by `travel`, along whatever is in the way.
    fn slide(&mut self, travel: Vec3) {
        let (mut planes, mut direction, mut share) = (Planes::default(), travel, 1.0);
        for _ in 0..MOST_SLIDES {
            let Some(hit) = self.advance(direction * share) else { break };
            self.hits.push(hit);
            (direction, share) = (planes.clip(travel, hit.normal), share * (1.0 - hit.share));
        }
    }

    /// Rises by `height`, or to the first ceiling. Seams in a wall that it only grazes do not stop it.
    fn lift(&mut self, mut height: f32) {
        let up = self.capsule.def.up;
        for _ in 0..MOST_SLIDES {
            let Some(graze) = self.advance(up * height).filter(|hit| up.dot(hit.normal) > -0.05) else { break };
            height *= 1.0 - graze.share;
        }
    }

    /// Sinks by `depth` along whatever is too steep, and stops on the first ground.
    fn descend(&mut self, depth: f32, stride: Option<Vec3>) -> Option<Ground> {
        let (up, mut planes) = (self.capsule.def.up, Planes::default());
        let (mut direction, mut depth) = (-up, depth);
        for _ in 0..MOST_SLIDES {
            let hit = self.advance(direction * depth)?;
            if let Some(ground) = self.capsule.ground_at(self.position, &hit, stride) {
                // The clearance goes straight up, or standing on a slope would creep down it.
                self.position += (up - hit.normal) * self.clearance();
                return Some(ground);
            }
            self.hits.push(hit);
            (direction, depth) = (planes.clip(-up, hit.normal), depth * (1.0 - hit.share));
            // Steep faces that hold it up between them are ground too, or it could never leave.
            let normal = (up + direction).normalize_or_zero();
            if planes.len > 1 && self.capsule.is_walkable(normal) {
                return Some(self.capsule.as_ground(&hit, normal));
            }
        }
        None
    }

    /// Moves as far along `travel` as is free, and returns what stopped it.
    fn advance(&mut self, travel: Vec3) -> Option<ShapeHit> {
        if travel.length_squared() < 1e-14 {
            return None;
        }
        let hit = self.capsule.cast(self.position, travel);
        self.position += hit.map_or(travel, |hit| travel * hit.share + hit.normal * self.clearance());
        hit
    }

    /// How far it backs off from a hit, in metres, so that rounding does not make it meet the same surface again.
    fn clearance(&self) -> f32 {
        (0.01 * self.capsule.def.skin()).max(2.0 * f32::EPSILON * self.position.abs().max_element())
    }

    /// The gradient of a walkable plane: the rise for a level travel is their dot product.
    fn slope(&self, normal: Vec3) -> Vec3 {
        -self.capsule.def.level(normal) / self.capsule.def.up.dot(normal).max(0.01)
    }

    fn is_within_stride(&self, start: Vec3, stride: Vec3) -> bool {
        self.capsule.def.level(self.position - start).length() <= stride.length() + 10.0 * self.clearance()
    }
}

/// The normals of the surfaces that one move has met.
#[derive(Default)]
struct Planes {
    normals: [Vec3; MOST_SLIDES],
    len: usize,
}

impl Planes {
    /// Adds a plane, and returns what is left of `travel` along it that enters none of the others.
    fn clip(&mut self, travel: Vec3, normal: Vec3) -> Vec3 {
        let earlier = &self.normals[..self.len];
        let entered = |direction: Vec3| earlier.iter().find(|plane| plane.dot(direction) < -1e-3 * travel.length());
        let mut direction = travel - normal * normal.dot(travel).min(0.0);
        if let Some(other) = entered(direction) {
            let crease = other.cross(normal).normalize_or_zero();
            let along = crease * crease.dot(travel);
            direction = if entered(along).is_some() { Vec3::ZERO } else { along };
        }
        self.normals[self.len] = normal;
        self.len += 1;
        direction
    }
}
