//! Metal under a striker: rigid up to a force, and from there plastic, with a force that grows with the depth.

use crate::damage::{Dent, Fragment};
use kke_core::Vec3;
use std::f32::consts::PI;

/// Less than this share of the prop's size cannot be seen, and is not worth a new mesh.
const LEAST_VISIBLE: f32 = 1e-3;
/// One dent takes at most this share of the way to the far wall, so that no number of them passes it.
const DEEPEST: f32 = 0.4;
/// A thing whose far side is nearer than this share of its width is a plate. Both its faces move, by at most as much.
const PLATE: f32 = 0.1;
/// A patch whose radius is over this share of a hollow thing's width crushes it, and does not dent it.
const WIDE: f32 = 0.3;

/// The place on a chunk where something presses.
pub(super) struct Indentation {
    point: Vec3,
    direction: Vec3,
    /// The radius of the striker's curve, and that of its patch if it crushes.
    radius: f32,
    flat: f32,
    sheet: Option<f32>,
    /// How deep it is already, and how much deeper one dent may make it, in metres.
    depth: f32,
    room: f32,
    /// How far behind it the metal may move.
    behind: f32,
    least: f32,
    /// The force at which it gives now, in N, and how that grows, in N/m.
    onset: f32,
    slope: f32,
}

impl Indentation {
    /// Under a surface of curvature `radius` that touches over `patch` metres around `point`.
    pub fn new(fragment: &Fragment, point: Vec3, direction: Vec3, radius: f32, patch: f32) -> Self {
        let chunk = &fragment.chunks()[fragment.graph().chunk_at(point)];
        let size = chunk.bounds().size();
        let width = size.element_sum() - size.max_element() - size.min_element();
        let (stress, sheet) = (chunk.material().yield_stress, chunk.sheet_thickness());
        let crushes = sheet.is_some() && patch > WIDE * width;
        let (point, far) = match crushes {
            true => (point, size.dot(direction.abs()).min(chunk.depth_along(point, direction))),
            false => chunk.walls(point, direction),
        };
        let (depth, is_plate) = (chunk.plastic.depth_at(point, direction), far < PLATE * width && !crushes);
        let (room, behind) = match is_plate && chunk.plastic.depth_at(point, direction) < 2.0 * PLATE * width {
            true => ((PLATE * width - depth).max(0.0), f32::MAX),
            false => (DEEPEST * far, far),
        };
        let (onset, slope) = match sheet.or(chunk.is_plate().then_some(chunk.thickness())) {
            // A box column's mean crushing force (Wierzbicki and Abramowicz 1983). It rises as the folds pack.
            Some(wall) if crushes => {
                let force = 13.06 * stress * wall * libm::cbrtf(wall * wall * width);
                (force * (far + depth) / far, force * (far + depth) / (far * far))
            }
            // A wall folds at its plastic moment, and then stretches as a membrane.
            Some(wall) if wall < 6.0 * radius => (PI * stress * wall * (0.5 * wall + depth), PI * stress * wall),
            // A solid resists with three times its yield stress over the striker's cap (Tabor 1951).
            _ => (6.0 * PI * radius * stress * depth, 6.0 * PI * radius * stress),
        };
        let (flat, least) = (if crushes { patch } else { 0.0 }, LEAST_VISIBLE * fragment.size());
        Self { point, direction, radius, flat, sheet, depth, room, behind, least, onset, slope }
    }

    /// The force at which it begins to give, in N.
    pub fn onset(&self) -> f32 {
        self.onset
    }

    /// How much deeper a force makes it.
    pub fn depth_by_force(&self, force: f32) -> f32 {
        ((force - self.onset) / self.slope).clamp(0.0, self.room)
    }

    /// How much deeper some joules make it.
    pub fn depth_by_energy(&self, energy: f32) -> f32 {
        self.depth_by_force((self.onset * self.onset + 2.0 * self.slope * energy).sqrt())
    }

    /// The work of making it so much deeper, in joules.
    pub fn work(&self, deeper: f32) -> f32 {
        (self.onset + 0.5 * self.slope * deeper) * deeper
    }

    /// The most that it puts up while it is made so much deeper, in N.
    pub fn force(&self, deeper: f32) -> f32 {
        self.onset + 2.0 * self.work(deeper) / deeper.max(1e-9)
    }

    /// The same under a blow of so many joules. There is no limit if the dent has no room for them.
    pub fn most_force(&self, energy: f32) -> f32 {
        let deeper = self.depth_by_energy(energy);
        if deeper < self.room { self.force(deeper) } else { f32::INFINITY }
    }

    /// The dent, if it can be seen.
    pub fn dent(&self, deeper: f32) -> Option<Dent> {
        let (point, direction, total) = (self.point, self.direction, self.depth + deeper);
        // The striker's own cap, and around it the wall that is drawn in.
        let bowl = (2.0 * self.radius * total).sqrt() + self.sheet.map_or(0.0, |wall| 1.5 * total + 10.0 * wall);
        let (slope, reach) = match self.flat > 0.0 {
            true => (0.5 * self.flat, 4.0 * total),
            false => (bowl, bowl.max(2.5 * deeper)),
        };
        let (reach, is_creased) = (reach.min(self.behind), self.sheet.is_some());
        (deeper > self.least).then_some(Dent {
            point,
            direction,
            depth: deeper,
            flat: self.flat,
            slope,
            reach,
            is_creased,
        })
    }
}
