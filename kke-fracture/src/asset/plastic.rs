//! What metal remembers of its past.

use kke_core::Vec3;

/// A chunk remembers this many dents, and then forgets the shallowest.
const MOST_DENTS: usize = 24;

/// The bottom of a dent, where the metal has hardened.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PastDent {
    pub bottom: Vec3,
    pub direction: Vec3,
    /// From the surface as it was baked, in metres.
    pub depth: f32,
    pub radius: f32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct PlasticHistory {
    pub dents: Vec<PastDent>,
    /// How far its hinges have turned in all, in radians.
    pub rotation: f32,
}

impl PlasticHistory {
    /// How deep the surface at `point` has been pushed in along `direction` already, in metres.
    pub fn depth_at(&self, point: Vec3, direction: Vec3) -> f32 {
        let depth = |dent: &PastDent| {
            let nearness = 1.0 - dent.bottom.distance_squared(point) / (dent.radius * dent.radius);
            dent.depth * nearness.max(0.0) * dent.direction.dot(direction).max(0.0)
        };
        self.dents.iter().map(depth).fold(0.0, f32::max)
    }

    /// Whether it has had more dents than it remembers, or as many.
    pub fn is_battered(&self) -> bool {
        self.dents.len() >= MOST_DENTS
    }

    pub fn add(&mut self, dent: PastDent) {
        self.dents.push(dent);
        self.dents.sort_by(|a, b| b.depth.total_cmp(&a.depth));
        self.dents.truncate(MOST_DENTS);
    }
}
