//! What the damage models ask of a chunk's shape and material.

use crate::Chunk;
use kke_core::{Hull, Vec3, geometry};

impl Chunk {
    /// Whether it yields before it cracks.
    pub(crate) fn is_ductile(&self) -> bool {
        self.material().yield_stress < self.material().strength
    }

    /// The share of what its mesh encloses that is material.
    pub(crate) fn solid_share(&self) -> f32 {
        let origin = self.bounds().center();
        let arm = |vertex: u32| self.mesh().positions()[vertex as usize] - origin;
        let sixfold: f32 = self.mesh().triangles().iter().map(|&[a, b, c]| arm(a).dot(arm(b).cross(arm(c)))).sum();
        if sixfold > 0.0 { (6.0 * self.volume() / sixfold).min(1.0) } else { 1.0 }
    }

    /// The thickness of its wall, if it is sheet metal around a hollow that its mesh does not show.
    pub(crate) fn sheet_thickness(&self) -> Option<f32> {
        (self.is_ductile() && self.solid_share() < 0.8).then_some(self.thickness())
    }

    /// Whether it is a plate that fills its hulls, as a pane does and a bottle does not.
    pub(crate) fn is_flat(&self) -> bool {
        self.is_plate() && self.volume() > 0.5 * self.hulls().iter().map(|hull| hull.volume()).sum::<f32>()
    }

    /// How far a point is outside its hulls: never more than the true distance.
    pub(crate) fn distance_to(&self, point: Vec3) -> f32 {
        let beyond = |hull: &Hull| hull.planes().iter().map(|plane| plane.distance(point)).fold(f32::MIN, f32::max);
        let to_hulls = self.hulls().iter().map(|hull| beyond(hull)).fold(f32::MAX, f32::min);
        to_hulls.max(self.bounds().nearest(point).distance(point))
    }

    /// Where a line meets its own surface, which its hulls only come near, and how far behind that the far side is.
    pub(crate) fn walls(&self, point: Vec3, direction: Vec3) -> (Vec3, f32) {
        let back = self.bounds().size().length();
        let origin = point - direction * back;
        let crossings = self.mesh().corners().filter_map(|corners @ [a, b, c]| {
            let is_entry = (b - a).cross(c - a).dot(direction) < 0.0;
            Some((geometry::raycast_triangle(corners, origin, direction, f32::MAX)? - back, is_entry))
        });
        let crossings: Vec<(f32, bool)> = crossings.collect();
        let entries = crossings.iter().filter(|(_, is_entry)| *is_entry).map(|&(along, _)| along);
        let entry =
            entries.min_by(|a, b| a.abs().total_cmp(&b.abs())).filter(|along| along.abs() < 0.1 * back).unwrap_or(0.0);
        let exits = crossings.iter().filter(|&&(along, is_entry)| !is_entry && along > entry).map(|&(along, _)| along);
        let point = point + direction * entry;
        (point, exits.reduce(f32::min).map_or_else(|| self.depth_along(point, direction), |exit| exit - entry))
    }

    /// How far its hulls reach past a point.
    pub(crate) fn depth_along(&self, point: Vec3, direction: Vec3) -> f32 {
        let corners = self.hulls().iter().flat_map(|hull| hull.vertices());
        corners.map(|&corner| (corner - point).dot(direction)).fold(1e-6, f32::max)
    }
}
